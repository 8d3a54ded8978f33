//! Route `storage`: the ways to a table's files that go around its grants (FA-1 to FA-15, HM-15, UC-62 to UC-68).
//!
//! A way is open to whoever meets its needs, which are ordinary verdicts on a cluster, a secret scope or the like. In
//! the graph, its source object opens places, and a place stores tables.

pub(crate) mod address;
mod build;
mod locations;
mod wording;

use std::sync::OnceLock;

use foldhash::HashMap;
use grantmap_model::ObjectId;

pub use self::locations::{IdentityGap, Location, LocationSummary, OpenWay};
use crate::{Action, Engine, PrincipalId, Reach, Route, Truth, Verdict, evaluate::Crowd, graph::PlaceId};

keywords! {
    WayKind {
        /// A mount or the DBFS root, from compute that does not isolate its users.
        Mount = "mount",
        /// The same behind table ACLs, for admins and holders of `ANY FILE`.
        GuardedMount = "guarded_mount",
        /// Another table that is registered on the same files.
        ExternalTable = "external_table",
        /// A credential or instance profile that a cluster, warehouse or job carries.
        ClusterCredential = "cluster_credential",
        /// A credential that a notebook can take from a secret scope.
        SessionCredential = "session_credential",
        /// A Unity Catalog external location, storage credential or volume.
        UnityCatalog = "unity_catalog",
        /// A principal's own role in the cloud.
        CloudRole = "cloud_role",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// This action on an object or, if there is none, the action that is asked about.
    Access(ObjectId, Option<Action>),
    Acting(PrincipalId),
}

/// Which of the tables in a place an opening reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Admits {
    All,
    /// An identity of unknown reach is not suspected of the storage that Unity Catalog manages.
    Unmanaged,
    /// `ANY FILE` never opens what Unity Catalog governs (HM-15).
    Hive,
    /// Hive tables whose files no Unity Catalog table or volume covers (UC-63).
    Unregistered,
}

/// Why it is not certain that a way reaches a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    MountsMissing,
    ClusterCreationMissing,
    PolicyTerms,
    IdentityMissing,
    RolesMissing,
    RoleTerms,
    RoleScope,
}

#[derive(Debug)]
pub(crate) struct Way {
    pub kind: WayKind,
    /// The mount, cluster, scope or other object that opens it.
    pub source: ObjectId,
    pub needs: Vec<Need>,
    /// The cloud identity that it acts with, or empty.
    pub identity: String,
    /// Who can take it, to read and to write.
    crowds: [OnceLock<Crowd>; 2],
}

/// A way reaches a place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opening {
    pub way: usize,
    pub place: PlaceId,
    pub writes: bool,
    pub doubt: Option<Doubt>,
    admits: Admits,
}

impl Opening {
    pub fn certainty(&self, action: Action) -> Truth {
        let serves = action == Action::Read || (action == Action::Write && self.writes);
        Truth::from(serves) & if self.doubt.is_some() { Truth::Maybe } else { Truth::Yes }
    }
}

/// Where a table's or a volume's files are.
#[derive(Debug)]
struct Stored {
    place: String,
    is_managed: bool,
    is_registered: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Storage {
    pub ways: Vec<Way>,
    pub openings: Vec<Opening>,
    /// By [`PlaceId`], sorted.
    places: Vec<String>,
    stored: HashMap<ObjectId, Stored>,
}

impl Engine {
    /// Where a table's or a volume's files are, behind any mount.
    pub(crate) fn stored_place(&self, id: ObjectId) -> Option<&str> {
        self.storage.stored.get(&id).map(|stored| &*stored.place)
    }

    fn admits(&self, admits: Admits, table: ObjectId) -> bool {
        let is_hive = self.settings.of(table).shape.hive;
        let stored = || self.storage.stored.get(&table);
        match admits {
            Admits::All => true,
            Admits::Unmanaged => is_hive || stored().is_some_and(|stored| !stored.is_managed),
            Admits::Hive => is_hive,
            Admits::Unregistered => is_hive && stored().is_some_and(|stored| !stored.is_registered),
        }
    }

    /// The openings that reach a table's files, each with how surely.
    pub(crate) fn openings_to(&self, table: ObjectId, action: Action) -> impl Iterator<Item = (&Opening, Truth)> {
        let places = self.storage.stored.contains_key(&table).then(|| self.graph.places_of(table));
        let openings = places.into_iter().flatten().flat_map(|place| self.graph.openings_into(place));
        openings.map(|at| &self.storage.openings[at]).filter_map(move |opening| {
            let applies = self.storage.ways[opening.way].source != table && self.admits(opening.admits, table);
            Some((opening, opening.certainty(action))).filter(|&(_, truth)| applies && truth != Truth::No)
        })
    }

    pub(crate) fn meets(&self, principal: PrincipalId, need: Need, asked: Action) -> Truth {
        match need {
            Need::Access(object, action) => Verdict::truth(self.direct(principal, object, action.unwrap_or(asked))),
            Need::Acting(holder) => self.acts_now_as(principal, holder),
        }
    }

    pub(crate) fn crowd_meeting(&self, need: Need, asked: Action) -> Crowd {
        match need {
            Need::Access(object, action) => self.crowd_at(object, action.unwrap_or(asked)),
            Need::Acting(holder) => self.crowd_acting_as(holder),
        }
    }

    fn can_take(&self, principal: PrincipalId, way: &Way, action: Action) -> Truth {
        way.needs.iter().fold(Truth::Yes, |all, &need| all & self.meets(principal, need, action))
    }

    /// `action` is `read` or `write`.
    pub(crate) fn crowd_of<'a>(&self, way: &'a Way, action: Action) -> &'a Crowd {
        way.crowds[usize::from(action == Action::Write)].get_or_init(|| {
            let crowds = way.needs.iter().map(|&need| self.crowd_meeting(need, action));
            let all = crowds.reduce(|mut all, crowd| {
                all.intersect(&crowd);
                all
            });
            all.unwrap_or_default()
        })
    }

    /// The openings by which a principal reaches a table's files, surest first.
    pub(crate) fn ways_for<'a>(
        &'a self,
        principal: PrincipalId,
        table: ObjectId,
        action: Action,
    ) -> Vec<(&'a Opening, Truth)> {
        let taken = |(opening, truth): (&'a Opening, Truth)| {
            (opening, truth & self.can_take(principal, &self.storage.ways[opening.way], action))
        };
        let mut found: Vec<(&Opening, Truth)> =
            self.openings_to(table, action).map(taken).filter(|&(_, truth)| truth != Truth::No).collect();
        found.sort_by_key(|&(opening, truth)| {
            (std::cmp::Reverse(truth), self.storage.ways[opening.way].kind, opening.way)
        });
        found.dedup_by_key(|(opening, _)| opening.way);
        found
    }

    pub(crate) fn storage_crowd(&self, table: ObjectId, action: Action) -> Crowd {
        let mut crowd = Crowd::default();
        for (opening, truth) in self.openings_to(table, action) {
            crowd.add(self.crowd_of(&self.storage.ways[opening.way], action), truth);
        }
        crowd
    }

    /// The tables whose files a principal reaches, in tree order. `by_rights` is its reach for the same action.
    pub(crate) fn tables_reached_by_files(
        &self,
        principal: PrincipalId,
        action: Action,
        by_rights: &Reach,
    ) -> Vec<(ObjectId, Truth)> {
        let mut best: HashMap<(PlaceId, Admits, Option<ObjectId>), Truth> = HashMap::default();
        for openings in self.storage.openings.chunk_by(|a, b| a.way == b.way) {
            let way = &self.storage.ways[openings[0].way];
            let taken = match way.needs[..] {
                [Need::Access(object, None)] => Verdict::truth(by_rights.at(object).on(Route::Direct)),
                _ => self.can_take(principal, way, action),
            };
            let itself = self.storage.stored.contains_key(&way.source).then_some(way.source);
            for opening in openings.iter().filter(|opening| taken & opening.certainty(action) != Truth::No) {
                let known = best.entry((opening.place, opening.admits, itself)).or_default();
                *known = *known | (taken & opening.certainty(action));
            }
        }
        let tables = best.into_iter().flat_map(|((place, admits, itself), truth)| {
            let admitted =
                self.graph.tables_in(place).filter(move |&table| Some(table) != itself && self.admits(admits, table));
            admitted.map(move |table| (table, truth))
        });
        let mut tables: Vec<_> = tables.collect();
        tables.sort_unstable_by_key(|&(table, truth)| (table, std::cmp::Reverse(truth)));
        tables.dedup_by_key(|&mut (table, _)| table);
        tables
    }
}
