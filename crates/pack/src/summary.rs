//! The statements that open the workbook and make up most of the report.

use std::collections::BTreeMap;

use grantmap_engine::{
    CoverageState, PrincipalType, Sheet, ShiftKind,
    findings::{Role, Severity},
    words::{Count, capital, counted, number, sentence},
};
use grantmap_model::{ObjectId, ObjectKind};
use grantmap_review::{Standing, Status};

use crate::{
    completeness::moment,
    contents::{Answers, Listed},
    facts::Evidence,
};

/// What a passed check means, and what it does not.
pub const WHAT_IT_PROVES: [&str; 3] = [
    "A passed check shows that the files are the ones in the manifest, and that the workbook and the report follow \
     from the packed facts. It does not show that those facts were true of the workspace.",
    "Whoever can change the files can change the manifest too, so keep the manifest's own hash somewhere else, such as \
     in a ticket or an email, and compare it.",
    "The names of reviewers and signers are typed, not authenticated.",
];

pub(crate) struct Section {
    pub title: &'static str,
    /// A label and a value each.
    pub lines: Vec<[String; 2]>,
}

fn line(label: &str, value: impl Into<String>) -> [String; 2] {
    [label.to_owned(), value.into()]
}

/// "3 high, 1 low", without the kinds of which there are none.
fn tally<'a>(counts: impl IntoIterator<Item = (&'a str, impl Count)>) -> String {
    let some = counts.into_iter().filter(|&(_, count)| count.widened() > 0);
    let each: Vec<_> = some.map(|(word, count)| format!("{} {}", number(count), word.replace('_', " "))).collect();
    if each.is_empty() { "None".to_owned() } else { each.join(", ") }
}

pub(crate) fn sheet(sections: &[Section]) -> Sheet<'_> {
    let rows = sections.iter().flat_map(|section| {
        section.lines.iter().map(|[label, value]| vec![section.title.into(), label.into(), value.into()])
    });
    Sheet::new(&["section", "item", "value"], rows)
}

pub(crate) const COVER: &str = "Pack";
pub(crate) const COLLECTION: &str = "Completeness";
pub(crate) const FINDINGS: &str = "Findings";
pub(crate) const PEOPLE: &str = "People";
pub(crate) const CHANGES: &str = "Changes";
pub(crate) const SIGN_OFF: &str = "Sign-off";

pub(crate) fn sections(answers: &Answers, lists: &[Listed]) -> Vec<Section> {
    let list = |Listed { name, holds, size }: &Listed| match *size {
        None => line(name, holds),
        Some((rows, 1)) => line(name, format!("{}. {holds}", counted(rows, "row"))),
        Some((rows, tabs)) => {
            line(name, format!("{} rows, on {tabs} sheets because of Excel's limit. {holds}", number(rows)))
        }
    };
    let checking = ["How to check", "What that shows", "The manifest", "Names"].into_iter();
    let how = "Run “grantmap verify” on the pack, or drop it on Grantmap's Evidence page. “sha256sum --check manifest.sha256” checks the hashes alone.";
    let sections = [
        (COVER, answers.cover()),
        ("Scope", answers.scope()),
        ("Method", answers.method()),
        (COLLECTION, answers.collection()),
        (FINDINGS, answers.findings()),
        (PEOPLE, answers.people()),
        (CHANGES, answers.changes()),
        ("Sheets of the workbook", lists.iter().map(list).collect()),
        (
            "Checking this pack",
            checking.zip([how].into_iter().chain(WHAT_IT_PROVES)).map(|(label, text)| line(label, text)).collect(),
        ),
        (SIGN_OFF, answers.sign_off()),
    ];
    sections.into_iter().map(|(title, lines)| Section { title, lines }).collect()
}

impl Answers<'_> {
    pub fn estate_name(&self) -> &str {
        Some(&*self.evidence.engine.snapshot().name).filter(|name| !name.is_empty()).unwrap_or("Unnamed estate")
    }

    fn cover(&self) -> Vec<[String; 2]> {
        let Evidence { about, engine, review, .. } = self.evidence;
        let stated = Some(&about.statement.collected_at).filter(|time| !time.is_empty());
        let as_of =
            engine.snapshot().taken_at.as_deref().map(moment).or(stated.map(|time| moment(time) + ", as stated"));
        let narrower = review.filter(|review| review.scope != about.scope);
        let is_derived = !about.scope.is_everything() || about.has_pseudonyms;
        let derived = "The hash is of the whole snapshot with real names, which the pack's maker keeps. The packed one \
            is made from it, and its own hash is in the manifest.";
        let lines = [
            Some(line("Estate", self.estate_name())),
            Some(line("Scope", about.scope.title())),
            narrower.map(|review| line("Reviewed", format!("Only {}", review.scope))),
            Some(line("Facts as of", as_of.unwrap_or("Not recorded".to_owned()))),
            Some(line("Pack made", format!("{}, with {}", moment(&about.made_at), about.made_with))),
            Some(line("Snapshot SHA-256", &about.snapshot_sha256)),
            is_derived.then(|| line("Packed snapshot", derived)),
        ];
        lines.into_iter().flatten().collect()
    }

    fn scope(&self) -> Vec<[String; 2]> {
        let Evidence { about, engine, .. } = self.evidence;
        let (snapshot, mut kinds) = (engine.snapshot(), BTreeMap::<ObjectKind, u64>::new());
        let roots = if about.scope.is_everything() { vec![ObjectId::METASTORE] } else { about.scope.ids(engine) };
        for id in roots
            .into_iter()
            .flat_map(|root| snapshot.subtree(root))
            .map(ObjectId)
            .filter(|&id| id != ObjectId::METASTORE)
        {
            *kinds.entry(snapshot[id].kind).or_default() += 1;
        }
        let stand_ins = snapshot.object_ids().filter(|&id| engine.is_stand_in(id)).count();
        let noun = |kind: ObjectKind, count: u64| match (kind, kind.keyword().to_lowercase().replace('_', " ")) {
            (ObjectKind::Table, _) => {
                format!("{} or view{}", counted(count, "table"), if count == 1 { "" } else { "s" })
            }
            (ObjectKind::AnyFile | ObjectKind::AnonymousFunction, noun) => noun.to_uppercase(),
            (_, noun) if noun.ends_with('y') && count > 1 => {
                format!("{} {}ies", number(count), noun.trim_end_matches('y'))
            }
            (_, noun) => counted(count, &noun),
        };
        let objects: Vec<_> = kinds.into_iter().map(|(kind, count)| noun(kind, count)).collect();
        let principals = PrincipalType::ALL.iter().filter_map(|&kind| {
            let count = engine.principals().iter().filter(|it| it.kind == kind).count();
            let noun = if kind == PrincipalType::Unresolved {
                "unresolved name".to_owned()
            } else {
                kind.keyword().replace('_', " ")
            };
            (count > 0).then(|| counted(count, &noun))
        });
        let mut exclusions = Vec::new();
        if !about.scope.is_everything() {
            exclusions.push(
                "Every other object, apart from the catalogs and schemas above the scope. Copies of the scope's data that are kept elsewhere are not traced."
                    .to_owned(),
            );
        }
        exclusions.extend((stand_ins > 0).then(|| {
            format!(
                "Routes into the scope depend on {} outside it, each shown under a name such as outside_1.",
                counted(stand_ins, "object")
            )
        }));
        exclusions.extend((about.rules_narrowed > 0).then(|| {
            format!(
                "What is outside the scope was not checked for {} of the policy.",
                counted(about.rules_narrowed, "rule")
            )
        }));
        vec![
            line("Objects", objects.join(", ")),
            line("Principals", principals.collect::<Vec<_>>().join(", ")),
            line("Filters", "None: every principal, action, route and verdict."),
            line(
                "Exclusions",
                if exclusions.is_empty() {
                    "None, apart from the inputs that were not supplied.".to_owned()
                } else {
                    exclusions.join(" ")
                },
            ),
            line("People's names", if about.has_pseudonyms { "Replaced by pseudonyms." } else { "As recorded." }),
        ]
    }

    fn method(&self) -> Vec<[String; 2]> {
        let rules = match self.evidence.policy {
            Some(_) => "Grantmap's built-in rules, and the company's own in policy.toml",
            None => "Grantmap's built-in rules",
        };
        vec![
            line(
                "Facts",
                "Grants, owners, group members and settings were read from the inputs. No workspace was changed, and no access was tried.",
            ),
            line(
                "Answers",
                "An answer says whether a principal can read, write, execute or manage an object. It follows groups to any depth, inheritance, ownership, the USE privileges, denials and workspace bindings, by the rules in Databricks' documentation.",
            ),
            line(
                "Routes",
                "Direct is by the object's own privileges. View, storage and share go through another object. Escalation means that a principal can give itself the access, or act as someone who has it.",
            ),
            line(
                "Verdicts",
                "Allowed works. Blocked is granted, but something stops it. Unknown depends on an input that is missing. No answer means no access by anything that was loaded.",
            ),
            line(
                "Findings",
                format!("{rules}, as of {}. They claim no compliance with any standard.", self.evidence.about.day()),
            ),
        ]
    }

    fn collection(&self) -> Vec<[String; 2]> {
        let (coverage, [used, skipped]) = (&self.coverage, self.completeness.rows());
        let files = counted(self.evidence.about.inputs.len(), "file");
        let gaps: Vec<_> = coverage.gaps().map(|gap| format!("{}: {}.", gap.title, gap.detail)).collect();
        let lacking = coverage.items.iter().filter(|it| !it.decides_verdicts && it.state != CoverageState::Loaded);
        let lacking: Vec<_> = lacking.map(|it| it.title.to_lowercase()).collect();
        let or_none = |text: String| if text.is_empty() { "None".to_owned() } else { text };
        let rest = [
            line("Inputs", format!("{files}; {} used, {} skipped", counted(used, "row"), number(skipped))),
            line("Gaps that leave answers unknown", or_none(gaps.join(" "))),
            line("Other inputs not loaded in full", or_none(capital(&lacking.join(", ").replace('_', " ")))),
            line("Disagreements between inputs", number(self.evidence.engine.snapshot().disagreements.len())),
        ];
        self.completeness.collection.iter().cloned().chain(rest).collect()
    }

    fn findings(&self) -> Vec<[String; 2]> {
        let open = |severity: &Severity| {
            (severity.keyword(), self.findings.open().filter(|it| it.severity == *severity).count())
        };
        let mut lines = vec![
            line("Open", tally(Severity::ALL.iter().rev().map(open))),
            line("Accepted as exceptions", number(self.findings.accepted().count())),
        ];
        let from_outside = self.evidence.about.findings_from_outside.iter();
        lines.extend(from_outside.map(|it| line("Also open, on facts outside the scope", it)));
        lines.extend(
            self.findings
                .unchecked
                .iter()
                .map(|it| line("Not checked in full", format!("{}: {}.", it.rule.title(), it.reason))),
        );
        lines
    }

    fn people(&self) -> Vec<[String; 2]> {
        let holders = |role: &Role| (role.keyword(), self.privileged.iter().filter(|it| it.role == *role).count());
        let standing = |it: &Standing| {
            (it.keyword(), self.staff.concerns.iter().filter(|concern| concern.standing == *it).count())
        };
        let roster = match self.evidence.rosters {
            [] => "No HR roster was given, so leavers were not looked for.".to_owned(),
            _ => tally(Standing::ALL.iter().map(standing)),
        };
        vec![
            line("Privileged principals, by role", tally(Role::ALL.iter().map(holders))),
            line("Accounts against the HR roster", roster),
        ]
    }

    fn changes(&self) -> Vec<[String; 2]> {
        let (Some((_, summary)), Some(earlier)) = (&self.changes, self.evidence.earlier.map(|it| it.snapshot())) else {
            return vec![line("Compared with", "Nothing: no earlier snapshot was given.")];
        };
        let name = if earlier.name.is_empty() { "An earlier snapshot" } else { &earlier.name };
        let mut lines = vec![line(
            "Compared with",
            format!("{name}, {}", earlier.taken_at.as_deref().map_or("undated".to_owned(), moment)),
        )];
        lines.extend(ShiftKind::ALL.iter().map(|&effect| {
            let spread = summary.impact.of(effect);
            line(
                &sentence(effect.keyword()),
                format!("{}, for {}", counted(spread.rows, "answer"), counted(spread.principals, "principal")),
            )
        }));
        lines.push(line(
            "Facts that differ",
            format!("{}, and {}", number(summary.causes), counted(summary.columns, "column")),
        ));
        lines
            .extend(summary.coverage.iter().map(|it| line("Coverage differs", format!("{}: {}", it.title, it.detail))));
        lines
    }

    fn sign_off(&self) -> Vec<[String; 2]> {
        let Some(review) = self.evidence.review else { return vec![line("Review", "None was given.")] };
        let (decided, counts) = (review.decided(), self.campaign.as_ref().map(|campaign| campaign.summary().tally));
        let count = |status: &Status| {
            counts
                .as_ref()
                .map_or_else(|| decided.iter().filter(|it| it.1 == *status).count() as u64, |it| it.of(*status))
        };
        let mut lines = vec![
            line(
                "Review",
                format!("{}, started by {} at {}", review.name, review.started.by, moment(&review.started.at)),
            ),
            line("Objects reviewed", review.scope.title()),
            line("Items", tally(Status::ALL.iter().map(|status| (status.keyword(), count(status))))),
        ];
        if !self.follow_up.is_empty() {
            let outcomes = self.follow_up.chunk_by(|a, b| a.remains.aftermath == b.remains.aftermath);
            lines.push(line(
                "Revocations, in this snapshot",
                tally(outcomes.map(|same| (same[0].remains.aftermath.keyword(), same.len()))),
            ));
        }
        let Some(signed) = review.sign_off() else { return [lines, vec![line("Signed off", "Not yet.")]].concat() };
        let which = match self.campaign {
            _ if signed.snapshot_sha256 == self.evidence.about.snapshot_sha256 => {
                "the snapshot that this pack was made from"
            }
            Some(_) => "not this pack's snapshot byte for byte, but one with the same items",
            None => "another snapshot than this pack's",
        };
        let whole =
            format!("{} in the whole review, {} undecided", counted(signed.items, "item"), number(signed.undecided));
        lines.push(line("Signed off", format!("By {} at {}; {whole}", signed.by, moment(&signed.at))));
        lines.push(line("Snapshot signed", format!("{}, which is {which}", signed.snapshot_sha256)));
        lines
    }
}
