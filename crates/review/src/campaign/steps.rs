//! What a reviewer can do, and what is refused.

use std::{collections::BTreeSet, mem::discriminant};

use grantmap_engine::Engine;
use serde::{Deserialize, Serialize};

use super::Campaign;
use crate::{Act, Choice, Entry, Review, Stamp, Status, ledger::Weight, snapshot_sha256};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    Decide {
        choice: Choice,
        reason: String,
        ticket: String,
    },
    Assign {
        reviewer: String,
    },
    /// Takes back this reviewer's latest decision or assignment.
    Undo,
    SignOff,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorded {
    /// A review file with only the new entry, to be stored.
    pub file: String,
    pub items: u64,
    /// Items that were left alone, because they are the reviewer's own access.
    pub own: u64,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum StepError {
    #[error("Type your name first: every entry records who made it.")]
    Nameless,
    #[error("{0} signed this review off, so it is locked.")]
    Locked(String),
    #[error("This review is of another snapshot. Load that one to go on with it.")]
    OtherSnapshot,
    #[error("There is no item to decide.")]
    NoItems,
    #[error("That is {0}’s own access, so someone else must decide it.")]
    Own(String),
    #[error("Give a reason to {}.", ["keep privileged access", "revoke it", "change it, and say to what"][*.0 as usize])]
    Unreasoned(Choice),
    #[error("{0} has nothing to undo.")]
    NothingToUndo(String),
    #[error("Decisions conflict on {0} of the items. Decide those again before signing off.")]
    Conflicts(usize),
}

impl Campaign {
    /// `items` count only for a decision or an assignment.
    pub fn take(
        &mut self,
        engine: &Engine,
        mut stamp: Stamp,
        step: Step,
        items: &[u32],
    ) -> Result<Recorded, StepError> {
        stamp.by = stamp.by.trim().to_owned();
        self.check_open(&stamp)?;
        let (entry, own) = match step {
            Step::Decide { choice, reason, ticket } => {
                let (reason, ticket) = (reason.trim().to_owned(), ticket.trim().to_owned());
                let others = self.not_own(engine, &stamp.by, items)?;
                let is_privileged = || others.iter().any(|&item| self.items[item as usize].weighed.is_privileged);
                if reason.is_empty() && (choice != Choice::Keep || is_privileged()) {
                    return Err(StepError::Unreasoned(choice));
                }
                (
                    self.on_items(engine, stamp, Act::Decide { choice, reason, ticket }, &others),
                    items.len() - others.len(),
                )
            }
            Step::Assign { reviewer } => {
                let others = self.not_own(engine, reviewer.trim(), items)?;
                (
                    self.on_items(engine, stamp, Act::Assign { reviewer: reviewer.trim().to_owned() }, &others),
                    items.len() - others.len(),
                )
            }
            Step::Undo => (self.undoing(stamp)?, 0),
            Step::SignOff => (self.signing(engine, stamp)?, 0),
        };
        let recorded = Recorded {
            items: entry.items.len() as u64,
            own: own as u64,
            file: self.review.with(vec![entry.clone()]).write(),
        };
        self.review.entries.push(entry);
        self.catch_up(engine);
        Ok(recorded)
    }

    fn check_open(&self, stamp: &Stamp) -> Result<(), StepError> {
        match self.review.sign_off() {
            Some(signed) => Err(StepError::Locked(signed.by)),
            None if !self.is_of_this_snapshot() => Err(StepError::OtherSnapshot),
            None if stamp.by.is_empty() => Err(StepError::Nameless),
            None => Ok(()),
        }
    }

    fn not_own(&mut self, engine: &Engine, reviewer: &str, items: &[u32]) -> Result<Vec<u32>, StepError> {
        let is_other = |&item: &u32| {
            self.items.get(item as usize).is_some_and(|item| !self.reviewers.is_own(engine, reviewer, &item.weighed))
        };
        let others: Vec<u32> = items.iter().copied().filter(is_other).collect();
        match (items, &others[..]) {
            ([], _) => Err(StepError::NoItems),
            (_, []) => Err(StepError::Own(reviewer.to_owned())),
            _ => Ok(others),
        }
    }

    fn on_items(&self, engine: &Engine, stamp: Stamp, act: Act, items: &[u32]) -> Entry {
        let earlier: BTreeSet<u32> = items.iter().flat_map(|&item| self.history(item)).copied().collect();
        let earlier = earlier.into_iter().map(|at| &self.review.entries[at as usize]);
        let seen = earlier
            .filter(|entry| discriminant(&entry.act) == discriminant(&act))
            .map(|entry| entry.stamp.id.clone())
            .collect();
        let items =
            items.iter().map(|&item| engine.entitlement_key(self.items[item as usize].weighed.entitlement)).collect();
        Entry { stamp, act, seen, items }
    }

    fn undoing(&self, stamp: Stamp) -> Result<Entry, StepError> {
        let counted = self.review.entries.iter().zip(&self.weights).filter(|(_, weight)| **weight == Weight::Counts);
        let own = counted.map(|(entry, _)| entry).filter(|entry| entry.stamp.by == stamp.by && !entry.items.is_empty());
        let latest =
            own.max_by_key(|entry| &entry.stamp.at).ok_or_else(|| StepError::NothingToUndo(stamp.by.clone()))?;
        Ok(Entry { stamp, act: Act::Undo { entry: latest.stamp.id.clone() }, seen: BTreeSet::new(), items: Vec::new() })
    }

    fn signing(&self, engine: &Engine, stamp: Stamp) -> Result<Entry, StepError> {
        let count = |status| self.items.iter().filter(|item| item.status == status).count();
        if let conflicts @ 1.. = count(Status::Conflict) {
            return Err(StepError::Conflicts(conflicts));
        }
        let (items, undecided) = (self.items.len() as u64, count(Status::Undecided) as u64);
        let act = Act::SignOff { snapshot_sha256: snapshot_sha256(engine.snapshot()), items, undecided };
        Ok(Entry {
            stamp,
            act,
            seen: self.review.entries.iter().map(|entry| entry.stamp.id.clone()).collect(),
            items: Vec::new(),
        })
    }

    /// A review file for each reviewer, with the entries on their items. Each says whose the items are, so that it
    /// needs no roster. Unassigned items go to nobody.
    pub fn split(&self, engine: &Engine, stamp: &Stamp) -> Result<Vec<(String, Review)>, StepError> {
        self.check_open(stamp)?;
        let mut shares = vec![Vec::new(); self.reviewers.names.len()];
        (0..).zip(&self.items).for_each(|(number, item)| shares[item.reviewer as usize].push(number));
        let part = |(at, (reviewer, items)): (usize, (&String, Vec<u32>))| {
            let on_them: BTreeSet<u32> = items.iter().flat_map(|&item| self.history(item)).copied().collect();
            let mut entries: Vec<Entry> =
                on_them.into_iter().map(|at| self.review.entries[at as usize].clone()).collect();
            entries.extend(self.review.entries.iter().filter(|entry| matches!(entry.act, Act::Undo { .. })).cloned());
            let stamp = Stamp { id: format!("{}-{at}", stamp.id), ..stamp.clone() };
            entries.push(self.on_items(engine, stamp, Act::Assign { reviewer: reviewer.clone() }, &items));
            (reviewer.clone(), self.review.with(entries))
        };
        Ok(self
            .reviewers
            .names
            .iter()
            .zip(shares)
            .enumerate()
            .skip(1)
            .filter(|(_, (_, items))| !items.is_empty())
            .map(part)
            .collect())
    }
}
