//! A review laid over a snapshot: its items, riskiest first, with their reviewers and decisions.

mod listing;
mod reviewers;
mod risk;
mod steps;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use grantmap_engine::{Engine, Entitlement, EntitlementKey, Truth, Weighed, findings::Severity};
use serde::{Deserialize, Serialize};

use self::reviewers::Reviewers;
pub use self::{
    listing::{ItemFilter, ItemRow, Summary, Tally},
    risk::Flag,
    steps::{Recorded, Step, StepError},
};
use crate::{
    AssignBy, Decision, FileError, Review, Scope, SnapshotId, Staff, Stamp, Status,
    digest::{fingerprint, sum},
    ledger::{Ledger, Weight},
    snapshot_sha256,
};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub engine: &'a Engine,
    /// Tells which items are new.
    pub earlier: Option<&'a Engine>,
    pub staff: &'a Staff,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub scope: Scope,
    pub assign_by: AssignBy,
}

struct Item {
    weighed: Weighed,
    fingerprint: u128,
    risk: Severity,
    flags: risk::Flags,
    /// `None` without an earlier snapshot.
    is_new: Option<Truth>,
    /// Positions among the reviewers: by the review's rule, and after assignments by hand.
    by_rule: u32,
    reviewer: u32,
    status: Status,
}

/// It serves the engine of the context that made it. Items are known by their positions.
pub struct Campaign {
    review: Review,
    items: Vec<Item>,
    numbers: HashMap<u128, u32>,
    reviewers: Reviewers,
    /// For each item that has entries, their positions.
    histories: HashMap<u32, Vec<u32>>,
    /// By entry. Entries beyond these have not been looked at yet.
    weights: Vec<Weight>,
    items_digest: String,
}

/// Each with its fingerprint. A scope that names nothing in this snapshot has none.
fn items_in(engine: &Engine, scope: &Scope) -> impl Iterator<Item = (Weighed, EntitlementKey, u128)> {
    let ids = scope.ids(engine);
    let all = if ids.is_empty() == scope.is_everything() { engine.weighed_entitlements(&ids) } else { Vec::new() };
    let mut met = HashSet::default();
    all.into_iter().filter_map(move |weighed| {
        let key = engine.entitlement_key(weighed.entitlement);
        let fingerprint = fingerprint(&key);
        // Hive may record one ownership twice.
        met.insert(fingerprint).then_some((weighed, key, fingerprint))
    })
}

/// The [`Review::items_digest`] of a review of this scope.
pub fn items_digest(engine: &Engine, scope: &Scope) -> String {
    sum(items_in(engine, scope).map(|(.., fingerprint)| fingerprint))
}

impl Campaign {
    pub fn start(context: Context, plan: Plan, started: Stamp) -> Self {
        let snapshot = context.engine.snapshot();
        let mut campaign = Self::preview(context, plan);
        campaign.review.started = started;
        campaign.review.snapshot = SnapshotId {
            name: snapshot.name.clone(),
            taken_at: snapshot.taken_at.clone(),
            sha256: snapshot_sha256(snapshot),
        };
        campaign
    }

    /// The items that a review would have. It is not for saving, so it spares the hash of the snapshot.
    pub fn preview(context: Context, Plan { name, scope, assign_by }: Plan) -> Self {
        let review = Review::new(name, Stamp::default(), scope, assign_by, SnapshotId::default());
        let mut campaign = Self::open(context, review);
        campaign.review.items_digest.clone_from(&campaign.items_digest);
        campaign
    }

    pub fn open(context: Context, review: Review) -> Self {
        let Context { engine, earlier, staff } = context;
        let held_earlier = earlier.map(|earlier| {
            (
                earlier,
                earlier.entitlements().map(|it| fingerprint(&earlier.entitlement_key(it))).collect::<HashSet<_>>(),
            )
        });
        let (mut reviewers, mut items) = (Reviewers::new(review.assign_by), Vec::new());
        for (weighed, key, fingerprint) in items_in(engine, &review.scope) {
            let is_new = held_earlier
                .as_ref()
                .map(|(earlier, held)| if held.contains(&fingerprint) { Truth::No } else { !earlier.might_hold(&key) });
            let (flags, by_rule) = (risk::Flags::of(engine, staff, &weighed), reviewers.by_rule(context, &weighed));
            let (risk, status) = (flags.risk(), Status::Undecided);
            items.push(Item { weighed, fingerprint, risk, flags, is_new, by_rule, reviewer: by_rule, status });
        }
        items.sort_by_key(|item| Reverse((item.risk, item.flags, item.is_new, risk::reach(&item.weighed))));
        let items_digest = sum(items.iter().map(|item| item.fingerprint));
        let numbers = items.iter().map(|item| item.fingerprint).zip(0..).collect();
        let (histories, weights) = (HashMap::default(), Vec::new());
        let mut campaign = Self { review, items, numbers, reviewers, histories, weights, items_digest };
        campaign.catch_up(engine);
        campaign
    }

    pub fn review(&self) -> &Review {
        &self.review
    }

    /// Whether the snapshot has the very items that the review was started on.
    pub fn is_of_this_snapshot(&self) -> bool {
        self.items_digest == self.review.items_digest
    }

    /// As [`Review::merge`].
    pub fn merge(&mut self, engine: &Engine, copies: impl IntoIterator<Item = Review>) -> Result<usize, FileError> {
        let added = self.review.merge(copies)?;
        self.catch_up(engine);
        Ok(added)
    }

    pub(crate) fn revoked(&self) -> impl Iterator<Item = (Entitlement, Decision)> {
        let revoked = (0..).zip(&self.items).filter(|(_, item)| item.status == Status::Revoke);
        revoked
            .filter_map(|(at, item)| Some((item.weighed.entitlement, self.ledger().decisions(self.history(at)).pop()?)))
    }

    fn ledger(&self) -> Ledger<'_> {
        Ledger { entries: &self.review.entries, weights: &self.weights }
    }

    fn history(&self, item: u32) -> &[u32] {
        self.histories.get(&item).map_or(&[], Vec::as_slice)
    }

    /// Judges again the items of each entry that is new, or that has come to count or ceased to.
    fn catch_up(&mut self, engine: &Engine) {
        let earlier = std::mem::replace(&mut self.weights, self.review.weights());
        let mut touched = Vec::new();
        for (at, entry) in
            self.review.entries.iter().enumerate().filter(|&(at, _)| earlier.get(at) != self.weights.get(at))
        {
            for &item in entry.items.iter().filter_map(|key| self.numbers.get(&fingerprint(key))) {
                self.histories.entry(item).or_default().extend((at >= earlier.len()).then_some(at as u32));
                touched.push(item);
            }
        }
        let ledger = Ledger { entries: &self.review.entries, weights: &self.weights };
        for number in touched {
            let (item, history) = (&mut self.items[number as usize], &self.histories[&number]);
            let decisions = ledger.decisions(history);
            let is_own = decisions.iter().any(|decision| self.reviewers.is_own(engine, &decision.by, &item.weighed));
            item.status = if is_own { Status::Conflict } else { Status::of(&decisions) };
            item.reviewer = ledger.reviewer(history).map_or(item.by_rule, |name| self.reviewers.number(name));
        }
    }
}
