//! What a review's log comes to: which entries stand, and which conflict. The order of merging never matters.

use std::{borrow::Cow, collections::BTreeMap};

use foldhash::HashSet;
use grantmap_engine::{EntitlementKey, Row, Sheet, keywords};
use serde::{Deserialize, Serialize};

use crate::{Act, Choice, Entry, Review};

keywords! {
    Status {
        Undecided = "undecided",
        /// Reviewers who had not seen each other's decision chose differently, or one decided their own access.
        Conflict = "conflict",
        Keep = "keep",
        Revoke = "revoke",
        Change = "change",
    }
}

impl Status {
    pub(crate) fn of(standing: &[Decision]) -> Self {
        match standing {
            [] => Self::Undecided,
            [first, others @ ..] if others.iter().any(|other| other.choice != first.choice) => Self::Conflict,
            [first, ..] => [Self::Keep, Self::Revoke, Self::Change][first.choice as usize],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub choice: Choice,
    pub by: String,
    pub at: String,
    pub reason: String,
    pub ticket: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignOff {
    pub by: String,
    pub at: String,
    pub snapshot_sha256: String,
    pub items: u64,
    pub undecided: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine {
    pub by: String,
    pub at: String,
    pub what: String,
    pub reason: String,
    /// Why it does not count, if it does not.
    pub void: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weight {
    Counts,
    Undone,
    /// The signer had not seen it. It is kept and shown, but changes nothing.
    Late,
}

pub(crate) struct Ledger<'a> {
    pub entries: &'a [Entry],
    pub weights: &'a [Weight],
}

impl<'a> Ledger<'a> {
    /// Of the entries on one item, those that count and that no later one of their kind has replaced, oldest first.
    fn standing(&self, history: &[u32]) -> Vec<&'a Entry> {
        let counted = || {
            history
                .iter()
                .map(|&at| at as usize)
                .filter(|&at| self.weights[at] == Weight::Counts)
                .map(|at| &self.entries[at])
        };
        let is_replaced = |entry: &Entry| counted().any(|later| later.seen.contains(&entry.stamp.id));
        let mut standing: Vec<_> = counted().filter(|entry| !is_replaced(entry)).collect();
        standing.sort_by_key(|entry| entry.order());
        standing
    }

    pub fn decisions(&self, history: &[u32]) -> Vec<Decision> {
        let decision = |Entry { stamp, act, .. }: &Entry| {
            let Act::Decide { choice, reason, ticket } = act.clone() else { return None };
            Some(Decision { choice, by: stamp.by.clone(), at: stamp.at.clone(), reason, ticket })
        };
        self.standing(history).into_iter().filter_map(decision).collect()
    }

    pub fn reviewer(&self, history: &[u32]) -> Option<&'a str> {
        let reviewer =
            |entry: &'a Entry| if let Act::Assign { reviewer } = &entry.act { Some(&**reviewer) } else { None };
        self.standing(history).into_iter().rev().find_map(reviewer)
    }
}

pub(crate) const DECISION_HEADER: [&str; 5] = ["decision", "reviewer", "decided_at", "reason", "ticket"];

pub(crate) fn decision_cells(decision: Decision) -> [Cow<'static, str>; 5] {
    let Decision { choice, by, at, reason, ticket } = decision;
    [choice.keyword().into(), by.into(), at.into(), reason.into(), ticket.into()]
}

pub(crate) const KEY_HEADER: [&str; 4] = ["principal", "kind", "privilege", "on"];

pub(crate) fn key_cells(key: &EntitlementKey) -> Row<'static> {
    vec![key.holder.clone().into(), key.kind.keyword().into(), key.what.clone().into(), key.on.clone().into()]
}

impl Review {
    /// The first, if copies were signed apart.
    fn signing(&self) -> Option<&Entry> {
        self.entries.iter().filter(|entry| matches!(entry.act, Act::SignOff { .. })).min_by_key(|entry| entry.order())
    }

    pub fn sign_off(&self) -> Option<SignOff> {
        let Entry { stamp, act, .. } = self.signing()?;
        let Act::SignOff { snapshot_sha256, items, undecided } = act.clone() else { return None };
        Some(SignOff { by: stamp.by.clone(), at: stamp.at.clone(), snapshot_sha256, items, undecided })
    }

    /// By entry.
    pub(crate) fn weights(&self) -> Vec<Weight> {
        let signing = self.signing();
        let is_late = |entry: &Entry| {
            signing.is_some_and(|it| it.stamp.id != entry.stamp.id && !it.seen.contains(&entry.stamp.id))
        };
        let undone = self.entries.iter().filter(|entry| !is_late(entry)).filter_map(|entry| match &entry.act {
            Act::Undo { entry } => Some(entry),
            _ => None,
        });
        let undone: HashSet<_> = undone.collect();
        let weight = |entry: &Entry| match entry.act {
            _ if is_late(entry) => Weight::Late,
            Act::Decide { .. } | Act::Assign { .. } if undone.contains(&entry.stamp.id) => Weight::Undone,
            _ => Weight::Counts,
        };
        self.entries.iter().map(weight).collect()
    }

    /// The items that have a decision, by name, each with all that stand.
    pub fn decided(&self) -> Vec<(&EntitlementKey, Status, Vec<Decision>)> {
        let mut histories: BTreeMap<&EntitlementKey, Vec<u32>> = BTreeMap::new();
        for (at, entry) in (0..).zip(&self.entries) {
            entry.items.iter().for_each(|item| histories.entry(item).or_default().push(at));
        }
        let ledger = Ledger { entries: &self.entries, weights: &self.weights() };
        let decisions = histories.into_iter().map(|(key, history)| (key, ledger.decisions(&history)));
        decisions.filter(|(_, all)| !all.is_empty()).map(|(key, all)| (key, Status::of(&all), all)).collect()
    }

    /// One row for each decision that stands. It needs no snapshot, and so knows nothing of undecided items.
    pub fn decisions_sheet(&self) -> Sheet<'_> {
        let rows = self.decided().into_iter().flat_map(|(key, status, decisions)| {
            decisions
                .into_iter()
                .map(move |it| [key_cells(key), vec![status.keyword().into()], decision_cells(it).into()].concat())
        });
        Sheet::new(&[&KEY_HEADER[..], &["status"], &DECISION_HEADER].concat(), rows)
    }

    /// Every entry, newest first, whether it counts or not.
    pub fn log(&self) -> Vec<LogLine> {
        let mut weighed: Vec<_> = self.entries.iter().zip(self.weights()).collect();
        weighed.sort_by_key(|(entry, _)| std::cmp::Reverse(entry.order()));
        let line = |(Entry { stamp, act, items, .. }, weight): (&Entry, Weight)| {
            let these = match &items[..] {
                [one] => format!("{}: {}", one.holder, one.words()),
                many => format!("{} items", many.len()),
            };
            let (what, reason) = match act {
                Act::Decide { choice, reason, ticket } if ticket.is_empty() => {
                    (format!("{choice} {these}"), reason.clone())
                }
                Act::Decide { choice, reason, ticket } => (format!("{choice} {these}"), format!("{reason} ({ticket})")),
                Act::Assign { reviewer } => (format!("assign to {reviewer} {these}"), String::new()),
                Act::Undo { .. } => ("undo".to_owned(), String::new()),
                Act::SignOff { snapshot_sha256, .. } => ("sign off".to_owned(), format!("snapshot {snapshot_sha256}")),
            };
            let void = [None, Some("undone"), Some("not signed")][weight as usize].map(str::to_owned);
            LogLine { by: stamp.by.clone(), at: stamp.at.clone(), what, reason, void }
        };
        weighed.into_iter().map(line).collect()
    }
}
