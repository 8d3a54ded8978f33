//! Sets of readers, each either sure or possible.

use std::{borrow::Cow, rc::Rc};

use foldhash::HashMap;
use grantmap_model::ObjectId;
use grantmap_sql::ReaderTest;
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use super::{outcome::Outcome, viewers::Class};
use crate::{
    Action, Engine, PrincipalId, PrincipalRef, Route, Truth, Verdict,
    evaluate::{Crowd, Sets},
    setting::Standing,
};

/// How many readers are named.
const NAMED: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Readers {
    /// Principals of every type, groups included.
    pub sure: u64,
    /// Others, for whom it turns on something that is not known.
    pub possible: u64,
    /// The first few: sure ones if there are any, and groups before people.
    pub named: Vec<PrincipalRef>,
}

impl Crowd {
    /// Those of it who get raw values, given how surely each class does.
    pub(super) fn seeing_raw(&self, classes: &[Class], raw: &[Truth]) -> Cow<'_, Self> {
        let mut left = Cow::Borrowed(self);
        for ((_, class), &raw) in classes.iter().zip(raw).filter(|it| *it.1 != Truth::Yes && !it.0.1.is_empty()) {
            left.to_mut().sure -= class;
            if raw == Truth::No {
                left.to_mut().possible -= class;
            }
        }
        left
    }
}

/// The counts and the first few of an audience, which are far smaller than it is.
#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub sure: u64,
    pub possible: u64,
    pub named: Vec<PrincipalId>,
}

/// Remembers the classes for each set of tests, since most columns share a few masks.
pub(super) struct Census<'a> {
    engine: &'a Engine,
    first: Vec<RoaringBitmap>,
    groups: RoaringBitmap,
    classes: HashMap<Vec<ReaderTest>, Rc<[Class]>>,
}

impl<'a> Census<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let groups = engine.principal_ids().filter(|&id| engine.principal(id).is_group).map(|id| id.0).collect();
        Self { engine, first: engine.first_classes(), groups, classes: HashMap::default() }
    }

    pub fn classes(&mut self, tests: Vec<ReaderTest>) -> Rc<[Class]> {
        self.classes.entry(tests).or_insert_with_key(|tests| self.engine.classes(&self.first, tests).into()).clone()
    }

    pub fn tally(&self, audience: &Crowd) -> Tally {
        let shown = if audience.sure.is_empty() { &audience.possible } else { &audience.sure };
        let people = shown.iter().filter(|&id| !self.groups.contains(id));
        let named = (shown & &self.groups).iter().chain(people).take(NAMED).map(PrincipalId).collect();
        Tally { sure: audience.sure.len(), possible: audience.possible.len() - audience.sure.len(), named }
    }
}

/// How surely each class gets raw values in a place.
pub(super) fn raw_by_class(outcome: &Outcome, place: usize, classes: &[Class]) -> Vec<Truth> {
    (0..classes.len()).map(|class| outcome.seen(place, class).map_or(Truth::No, |seen| seen.sight.is_raw())).collect()
}

impl Engine {
    /// Visits each table with those who can query it themselves. `tables` must be in tree order.
    pub(super) fn each_audience(&self, tables: &[ObjectId], mut visit: impl FnMut(ObjectId, &Crowd)) {
        let mut sets = Sets::new(self);
        for &table in tables {
            visit(table, &sets.able(table, Action::Read, &[Route::Direct, Route::Share]).into());
        }
    }

    /// Whether missing grants leave it open that someone who is named nowhere reads the table.
    pub(crate) fn stranger_may_read(&self, table: ObjectId) -> bool {
        let setting = self.settings.of(table);
        Verdict::truth(setting.shape.verdict(Action::Read, Route::Direct, setting.ambient[Standing::Listed as usize]))
            != Truth::No
    }

    pub(super) fn readers(&self, tally: &Tally) -> Readers {
        Readers {
            sure: tally.sure,
            possible: tally.possible,
            named: tally.named.iter().map(|&id| self.principal_ref(id)).collect(),
        }
    }
}
