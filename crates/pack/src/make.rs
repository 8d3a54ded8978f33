//! From an estate and what goes with it to the files of a pack.

use std::io::{self, Cursor, Write};

use grantmap_engine::Engine;
use grantmap_import::{DateOrder, Employee, Roster};
use grantmap_review::{AssignBy, Pseudonyms, Review, Scope, items_digest, snapshot_sha256};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{
    About, Error, Facts, InputFile, Statement, contents,
    facts::{Evidence, FORMAT_VERSION, follow},
    file, manifest,
};

pub(crate) const PROGRAM: &str = concat!("Grantmap ", env!("CARGO_PKG_VERSION"));

pub enum Naming {
    Real,
    /// All that is ordered has pseudonyms already.
    Hidden,
    Hide(Box<Pseudonyms>),
}

/// All that a pack is made of.
pub struct Order<'a> {
    /// It will go by the policy's sensitive tags and names.
    pub engine: &'a mut Engine,
    pub earlier: Option<&'a Engine>,
    pub policy: Option<&'a str>,
    pub review: Option<&'a Review>,
    pub rosters: &'a [Roster],
    pub date_order: Option<DateOrder>,
    /// Objects, as people type them. With none, it is the whole estate.
    pub scope: &'a [String],
    pub naming: Naming,
    pub inputs: Vec<InputFile>,
    pub statement: Statement,
    /// In RFC 3339.
    pub made_at: &'a str,
}

pub struct Pack {
    /// The manifest comes last.
    pub files: Vec<(&'static str, Vec<u8>)>,
    /// To be kept apart from the pack.
    pub manifest_sha256: String,
}

fn instant(text: &str) -> Result<String, Error> {
    grantmap_import::typed_instant(text).ok_or_else(|| Error::Time(text.to_owned()))
}

impl Order<'_> {
    /// `site` gives the app's files, as for [`grantmap_bundle::single_file`].
    pub fn make<B: AsRef<[u8]>>(mut self, site: impl Fn(&str) -> Option<B>) -> Result<Pack, Error> {
        follow(self.engine, self.policy)?;
        if !self.statement.collected_at.trim().is_empty() {
            self.statement.collected_at = instant(&self.statement.collected_at)?;
        }
        let (engine, made_at) = (&*self.engine, instant(self.made_at)?);
        let orders = self.rosters.iter().map(|roster| roster.calendar(self.date_order).map(|it| it.order));
        let about = About {
            grantmap_pack: FORMAT_VERSION,
            made_with: PROGRAM.to_owned(),
            made_at,
            scope: Scope::of(engine, self.scope)?,
            snapshot_sha256: snapshot_sha256(engine.snapshot()),
            has_pseudonyms: !matches!(self.naming, Naming::Real),
            rules_narrowed: 0,
            findings_from_outside: Vec::new(),
            date_order: self.date_order.or(orders.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().next()),
            statement: self.statement,
            inputs: self.inputs,
        };
        let keeps_managers = self.review.is_some_and(|review| review.assign_by == AssignBy::Manager);
        let rosters: Vec<Roster> = self.rosters.iter().map(|roster| sparing(roster, keeps_managers)).collect();
        let whole = Evidence {
            about: &about,
            engine,
            earlier: self.earlier,
            policy: self.policy,
            review: self.review,
            rosters: &rosters,
        };
        let pseudonyms = if let Naming::Hide(pseudonyms) = self.naming { Some(pseudonyms) } else { None };
        if about.scope.is_everything() && pseudonyms.is_none() {
            return Pack::of(whole, site);
        }

        let mut facts = if about.scope.is_everything() { whole.copied() } else { whole.cut()? };
        if let Some(mut pseudonyms) = pseudonyms {
            facts = facts.hidden(&mut pseudonyms);
        }
        let is_current = self.review.is_some_and(|review| review.items_digest == items_digest(engine, &review.scope));
        facts.with_evidence(|evidence| {
            // Its items were cut or renamed along with the facts, so it is still a review of them.
            let review = evidence.review.filter(|_| is_current).map(|review| {
                let mut review = review.clone();
                review.items_digest = items_digest(evidence.engine, &review.scope);
                review
            });
            Pack::of(Evidence { review: review.as_ref().or(evidence.review), ..evidence }, site)
        })
    }
}

/// Of someone who has neither left nor moved, only what tells that HR knows the account.
fn sparing(roster: &Roster, keeps_managers: bool) -> Roster {
    let spare = |employee: &Employee| {
        let Employee { row, login, name, status, last_day, earlier_department, moved_on, manager, .. } =
            employee.clone();
        let manager = if keeps_managers { manager } else { String::new() };
        if [last_day, earlier_department, moved_on].iter().all(String::is_empty)
            && employee.is_employed() != Some(false)
        {
            let name = if login.is_empty() { name } else { String::new() };
            let status = if employee.is_employed() == Some(true) { String::new() } else { status };
            return Employee { row, login, name, status, manager, ..Employee::default() };
        }
        Employee { manager, ..employee.clone() }
    };
    Roster { source: roster.source.clone(), employees: roster.employees.iter().map(spare).collect() }
}

impl Evidence<'_> {
    fn copied(&self) -> Facts {
        Facts {
            about: self.about.clone(),
            snapshot: self.engine.snapshot().clone(),
            earlier: self.earlier.map(|earlier| earlier.snapshot().clone()),
            policy: self.policy.map(str::to_owned),
            review: self.review.cloned(),
            rosters: self.rosters.to_vec(),
        }
    }
}

impl Facts {
    fn hidden(mut self, pseudonyms: &mut Pseudonyms) -> Self {
        self.snapshot = pseudonyms.hide_snapshot(self.snapshot, &mut self.rosters);
        self.earlier = self.earlier.map(|earlier| pseudonyms.hide_snapshot(earlier, &mut []));
        self.review = self.review.map(|review| pseudonyms.hide_review(review));
        let About { scope, statement, inputs, findings_from_outside, .. } = &mut self.about;
        let texts = inputs.iter_mut().map(|it| &mut it.name).chain(&mut scope.0).chain(&mut self.policy);
        texts
            .chain(findings_from_outside)
            .chain([&mut statement.rights])
            .for_each(|text| *text = pseudonyms.hide(text));
        statement.collected_by = match pseudonyms.hide(&statement.collected_by) {
            // It may be someone who has no account.
            same if same == statement.collected_by && !same.is_empty() => "Someone whose name is withheld".to_owned(),
            hidden => hidden,
        };
        self
    }
}

impl Pack {
    fn of<B: AsRef<[u8]>>(evidence: Evidence, site: impl Fn(&str) -> Option<B>) -> Result<Self, Error> {
        let (written, facts) = contents::write(evidence, || evidence.files())?;
        let facts = facts?;
        let embedded: Vec<(&str, &[u8])> = facts.iter().map(|(name, bytes)| (*name, &**bytes)).collect();
        let viewer = grantmap_bundle::single_file(site, &embedded)?.into_bytes();
        let mut files = vec![
            (file::VIEWER, viewer),
            (file::WORKBOOK, written.workbook),
            (file::REPORT, written.report.into_bytes()),
        ];
        files.extend(facts);
        let manifest = manifest::write(&files).into_bytes();
        let manifest_sha256 = manifest::sha256(&manifest);
        files.push((file::MANIFEST, manifest));
        Ok(Self { files, manifest_sha256 })
    }

    /// The largest files are packed already, so they are only stored.
    pub fn zip(&self) -> io::Result<Vec<u8>> {
        let mut zip =
            ZipWriter::new(Cursor::new(Vec::with_capacity(self.files.iter().map(|it| it.1.len() + 256).sum())));
        for (name, bytes) in &self.files {
            zip.start_file(name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}
