//! The items as rows: filtered, counted and spelled out.

use foldhash::HashMap;
use grantmap_engine::{
    Change, Engine, EntitlementKind, Opens, Phrase, PrincipalId, PrincipalRef, Row, Script, Sheet, Subject, Terms,
    Truth, findings::Severity,
};
use serde::{Deserialize, Serialize};

use super::{Campaign, Flag, Item};
use crate::{
    Decision, Review, SignOff, Status,
    ledger::{DECISION_HEADER, KEY_HEADER, Weight, decision_cells, key_cells},
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ItemFilter {
    pub text: String,
    pub status: Option<Status>,
    pub kind: Option<EntitlementKind>,
    pub flag: Option<Flag>,
    pub only_new: bool,
    /// Items of this reviewer, or of a group that they are in. Empty text stands for nobody.
    pub reviewer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemRow {
    pub holder: PrincipalRef,
    /// "SELECT on shop.gold"
    pub access: Phrase,
    pub source: String,
    pub opens: Opens,
    pub people: u32,
    pub risk: Severity,
    pub flags: Vec<Flag>,
    pub is_new: Option<Truth>,
    pub last_use: String,
    pub reviewer: String,
    pub status: Status,
    pub decisions: Vec<Decision>,
}

/// Counts of items, by [`Status`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally([u64; 5]);

impl Tally {
    pub fn of(&self, status: Status) -> u64 {
        self.0[status as usize]
    }

    pub fn all(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn decided(&self) -> u64 {
        self.all() - self.of(Status::Undecided) - self.of(Status::Conflict)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// Without its entries.
    pub review: Review,
    pub is_of_this_snapshot: bool,
    pub tally: Tally,
    /// By name. The empty name stands for nobody.
    pub reviewers: Vec<(String, Tally)>,
    pub sign_off: Option<SignOff>,
    /// Entries that the signer had not seen.
    pub late: u64,
}

/// Whether one typed word fits an item's holder, what it holds, or what that is on.
fn fitting<'a>(engine: &'a Engine, word: &str) -> impl FnMut(&Item) -> bool + use<'a> {
    let (principals, objects) = (engine.principals_matching(word, &[]), engine.objects_matching(word, &[]));
    let (terms, mut privileges) = (Terms::new(word), HashMap::default());
    move |item| {
        let entitlement = item.weighed.entitlement;
        let is_on_it = match entitlement.subject() {
            Subject::Object(id) => objects.binary_search(&id).is_ok(),
            Subject::Principal(id) => principals.binary_search(&id).is_ok(),
        };
        let what = engine.kind_and_what(entitlement).1;
        is_on_it
            || principals.binary_search(&entitlement.holder).is_ok()
            || *privileges.entry(what).or_insert_with(|| terms.fit_text(what))
    }
}

impl Campaign {
    pub fn summary(&self) -> Summary {
        let (mut tally, mut shares) = (Tally::default(), vec![Tally::default(); self.reviewers.names.len()]);
        for item in &self.items {
            tally.0[item.status as usize] += 1;
            shares[item.reviewer as usize].0[item.status as usize] += 1;
        }
        let mut reviewers: Vec<_> =
            self.reviewers.names.iter().cloned().zip(shares).filter(|(_, share)| share.all() > 0).collect();
        reviewers.sort_by(|a, b| a.0.cmp(&b.0));
        Summary {
            review: self.review.with(Vec::new()),
            is_of_this_snapshot: self.is_of_this_snapshot(),
            tally,
            reviewers,
            sign_off: self.review.sign_off(),
            late: self.weights.iter().filter(|&&weight| weight == Weight::Late).count() as u64,
        }
    }

    pub fn matching(&mut self, engine: &Engine, filter: &ItemFilter) -> Vec<u32> {
        let is_theirs: Option<Vec<bool>> = filter.reviewer.as_ref().map(|typed| {
            let meant = self.reviewers.meant_by(engine, typed).to_vec();
            let acts_as = |assigned: PrincipalId| {
                meant
                    .iter()
                    .any(|&id| id == assigned || (!engine.principal(id).is_group && engine.acts_as(id, assigned)))
            };
            self.reviewers
                .names
                .iter()
                .map(|name| name == typed || engine.principal_named(name).is_some_and(acts_as))
                .collect()
        });
        let mut words: Vec<_> = filter.text.split_whitespace().map(|word| fitting(engine, word)).collect();
        let fits = |(_, item): &(u32, &Item)| {
            filter.status.is_none_or(|status| status == item.status)
                && filter.kind.is_none_or(|kind| kind == engine.kind_and_what(item.weighed.entitlement).0)
                && filter.flag.is_none_or(|flag| item.flags.has(flag))
                && (!filter.only_new || item.is_new != Some(Truth::No))
                && is_theirs.as_ref().is_none_or(|by_reviewer| by_reviewer[item.reviewer as usize])
                && words.iter_mut().all(|fits| fits(item))
        };
        (0..).zip(&self.items).filter(fits).map(|(number, _)| number).collect()
    }

    pub fn status(&self, item: u32) -> Status {
        self.items[item as usize].status
    }

    pub fn row(&self, engine: &Engine, number: u32) -> ItemRow {
        let Item { weighed, risk, flags, is_new, reviewer, status, .. } = self.items[number as usize];
        ItemRow {
            holder: engine.principal_ref(weighed.entitlement.holder),
            access: engine.entitlement_phrase(weighed.entitlement),
            source: engine.entitlement_source(weighed.entitlement),
            opens: weighed.opens,
            people: weighed.people,
            risk,
            flags: flags.iter().collect(),
            is_new,
            last_use: engine.snapshot()[weighed.last_use].to_owned(),
            reviewer: self.reviewers.names[reviewer as usize].clone(),
            status,
            decisions: self.ledger().decisions(self.history(number)),
        }
    }

    /// The SQL that would revoke this item alone, if a what-if can try it.
    pub fn trial_sql(&self, engine: &Engine, item: u32) -> Option<String> {
        let changes = engine.revocation(&[self.items[item as usize].weighed.entitlement]);
        changes.iter().all(Change::can_be_tried).then(|| Script::of(&changes).sql)
    }

    /// A row for each item, and one more for each further decision that stands on it.
    pub fn sheet<'a>(&'a self, engine: &'a Engine) -> Sheet<'a> {
        const WEIGHED: [&str; 8] = ["opens", "people", "risk", "flags", "new", "last_use", "assigned_to", "status"];
        let rows = (0..self.items.len() as u32).flat_map(move |number| {
            let Item { weighed, risk, flags, is_new, reviewer, status, .. } = self.items[number as usize];
            let mut cells: Row = key_cells(&engine.entitlement_key(weighed.entitlement));
            cells.extend([
                weighed.opens.words().into(),
                weighed.people.to_string().into(),
                risk.keyword().into(),
                flags.iter().map(Flag::keyword).collect::<Vec<_>>().join(" ").into(),
                is_new.unwrap_or(Truth::Maybe).word().into(),
                engine.snapshot()[weighed.last_use].into(),
                self.reviewers.names[reviewer as usize].as_str().into(),
                status.keyword().into(),
            ]);
            let mut decisions: Vec<_> =
                self.ledger().decisions(self.history(number)).into_iter().map(decision_cells).collect();
            decisions.resize_with(decisions.len().max(1), Default::default);
            decisions.into_iter().map(move |decision| cells.iter().cloned().chain(decision).collect())
        });
        Sheet::new(&[&KEY_HEADER[..], &WEIGHED, &DECISION_HEADER].concat(), rows)
    }
}
