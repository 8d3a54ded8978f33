//! Each place in storage, with the tables on it and the ways in.

use std::{collections::BTreeSet, ops::Range};

use grantmap_model::{AttributeKey, ObjectId, ObjectKind};
use serde::{Deserialize, Serialize};

use super::{Doubt, Opening, WayKind, address};
use crate::{
    Action, Engine, LookupError, ObjectRef, Page, Phrase, PrincipalRef, Row, Sheet, Truth, evaluate::Crowd,
    graph::PlaceId, search::Terms,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LocationSummary {
    /// [`Engine::location`] takes it back.
    pub address: String,
    /// The mounts and external locations that point here.
    pub names: Vec<ObjectRef>,
    pub tables: u64,
    /// Each kind of way that is open or may be, with how many users and service principals surely and possibly have it.
    pub kinds: Vec<(WayKind, [u64; 2])>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenWay {
    pub kind: WayKind,
    /// The mount, cluster, scope or other object that opens it, if one does.
    pub source: Option<ObjectRef>,
    pub text: Phrase,
    pub writes: bool,
    /// The input that would decide whether it reaches this place.
    pub missing: Option<String>,
    /// How many users and service principals have it.
    pub allowed: u64,
    /// How many more may have it.
    pub unknown: u64,
    /// The first few of them, those who surely have it first.
    pub examples: Vec<(PrincipalRef, Truth)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub summary: LocationSummary,
    /// By kind, widest first.
    pub ways: Page<OpenWay>,
}

/// A secret scope whose identity is not known, or an identity whose reach is not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum IdentityGap {
    Scope(String),
    Identity(String),
}

const MOST_EXAMPLES: usize = 8;
const MOST_WAYS: usize = 200;

/// A way into one place, or into part of it. External tables count as one, which has no opening.
struct Entrance<'a> {
    kind: WayKind,
    opening: Option<&'a Opening>,
    crowd: Crowd,
}

impl Engine {
    fn listed_places(&self) -> impl Iterator<Item = (PlaceId, &str)> {
        let places = (0..).map(PlaceId).zip(self.storage.places.iter().map(String::as_str));
        places.filter(|&(id, place)| {
            let is_own_folder =
                |at: usize| self.storage.stored.contains_key(&self.storage.ways[self.storage.openings[at].way].source);
            let is_opened = self.graph.openings_into(id).any(|at| !is_own_folder(at));
            let is_whole_cloud = place.starts_with(address::CLOUD) && place.matches('/').count() < 2;
            let has_tables = self.graph.tables_in(id).next().is_some();
            match place.starts_with(address::DBFS) {
                true => has_tables && place != address::UNLISTED_MOUNTS && address::container(place) == place,
                false => !is_whole_cloud && (is_opened || address::container(place) == place),
            }
        })
    }

    /// The mounts' sources, external locations, places that roles name, and containers that hold tables, by address.
    pub fn locations(&self, text: &str, window: Range<usize>) -> Page<LocationSummary> {
        let terms = Terms::new(text);
        let matching = self.listed_places().filter(|(_, place)| terms.fit_text(&address::display(place)));
        Page::of(matching, window, |(id, _)| self.summarise(id, &self.entrances(id)))
    }

    fn find_place(&self, address: &str) -> Result<PlaceId, LookupError> {
        let found = address::place(address).and_then(|place| self.storage.places.binary_search(&place).ok());
        let missing =
            || LookupError::NotFound { what: "location".to_owned(), name: address.to_owned(), near: Vec::new() };
        found.map(|at| PlaceId(at as u32)).ok_or_else(missing)
    }

    pub fn location(&self, address: &str) -> Result<Location, LookupError> {
        let id = self.find_place(address)?;
        let entrances = self.entrances(id);
        Ok(Location {
            summary: self.summarise(id, &entrances),
            ways: Page::of(&entrances, 0..MOST_WAYS, |entrance| self.open_way(entrance)),
        })
    }

    /// The tables and volumes at a location, each with its own address.
    pub fn tables_at(&self, address: &str, window: Range<usize>) -> Result<Page<(ObjectRef, String)>, LookupError> {
        let tables: Vec<ObjectId> = self.graph.tables_in(self.find_place(address)?).collect();
        let row = |table| (self.object_ref(table), self.snapshot.attribute(table, AttributeKey::Location).to_owned());
        Ok(Page::of(tables.into_iter().rev(), window, row))
    }

    pub fn identity_gaps(&self) -> BTreeSet<IdentityGap> {
        let gap = |opening: &Opening| {
            let way = &self.storage.ways[opening.way];
            match opening.doubt? {
                Doubt::IdentityMissing if way.kind == WayKind::SessionCredential => {
                    Some(IdentityGap::Scope(self.snapshot.full_name(way.source)))
                }
                Doubt::RolesMissing => Some(IdentityGap::Identity(way.identity.clone())),
                _ => None,
            }
        };
        self.storage.openings.iter().filter_map(gap).collect()
    }

    /// Every way into every location.
    pub fn open_ways(&self) -> impl Iterator<Item = (LocationSummary, Vec<OpenWay>)> {
        self.listed_places().map(|(id, _)| {
            let entrances = self.entrances(id);
            (self.summarise(id, &entrances), entrances.iter().map(|entrance| self.open_way(entrance)).collect())
        })
    }

    pub fn storage_sheet(&self) -> Sheet<'_> {
        let rows = self.open_ways().flat_map(|(location, ways)| {
            ways.into_iter().map(move |way| {
                let cells = [
                    location.address.clone(),
                    location.tables.to_string(),
                    way.kind.to_string(),
                    if way.writes { "write" } else { "read" }.to_owned(),
                    way.allowed.to_string(),
                    way.unknown.to_string(),
                    way.text.to_string(),
                    way.missing.unwrap_or_default(),
                    way.kind.safer().to_owned(),
                ];
                cells.into_iter().map(Into::into).collect::<Row>()
            })
        });
        Sheet::new(&["location", "tables", "way", "action", "allowed", "unknown", "via", "missing", "safer"], rows)
    }

    fn entrances(&self, id: PlaceId) -> Vec<Entrance<'_>> {
        let individuals = Crowd::of(self.principal_ids().map(|principal| self.is_individual(principal).into()));
        let entrance = |kind, opening, crowd: &Crowd, cap| {
            let mut entrance = Entrance { kind, opening, crowd: Crowd::default() };
            entrance.crowd.add(crowd, cap);
            entrance.crowd.intersect(&individuals);
            entrance
        };
        let lineal = address::lineal(&self.storage.places[id.index()]);
        let around =
            lineal.filter_map(|above| self.storage.places.binary_search_by(|place| place.as_str().cmp(above)).ok());
        let prefix = format!("{}/", self.storage.places[id.index()]);
        let first_inside = self.storage.places.partition_point(|place| *place < prefix);
        let inside =
            (first_inside..self.storage.places.len()).take_while(|&at| self.storage.places[at].starts_with(&prefix));
        let openings = around
            .chain(inside)
            .flat_map(|at| self.graph.openings_into(PlaceId(at as u32)))
            .map(|at| &self.storage.openings[at]);
        let mut entrances: Vec<Entrance> = openings
            .map(|opening| (opening, &self.storage.ways[opening.way]))
            .filter(|(_, way)| way.kind != WayKind::ExternalTable)
            .map(|(opening, way)| {
                entrance(way.kind, Some(opening), self.crowd_of(way, Action::Read), opening.certainty(Action::Read))
            })
            .collect();

        let is_external = |&table: &ObjectId| {
            self.snapshot[table].kind == ObjectKind::Table
                && self.snapshot.attribute(table, AttributeKey::Type) == "EXTERNAL"
        };
        let mut external: Vec<_> =
            self.graph.tables_in(id).filter(is_external).map(|table| (table, Truth::Yes)).collect();
        if !external.is_empty() {
            external.reverse();
            let readers = self.readers_of_any(&external);
            entrances.push(entrance(WayKind::ExternalTable, None, &readers, Truth::Yes));
        }
        entrances.retain(|entrance| !entrance.crowd.possible.is_empty());
        let way = |entrance: &Entrance| entrance.opening.map(|opening| opening.way);
        entrances.sort_by_key(|entrance| {
            (way(entrance), entrance.opening.map(|opening| (opening.doubt.is_some(), !opening.writes)))
        });
        entrances.dedup_by_key(|entrance| way(entrance));
        entrances.sort_by_key(|entrance| {
            (entrance.kind, std::cmp::Reverse((entrance.crowd.sure.len(), entrance.crowd.possible.len())))
        });
        entrances
    }

    fn summarise(&self, id: PlaceId, entrances: &[Entrance]) -> LocationSummary {
        let place = &self.storage.places[id.index()];
        let is_name = |&other: &ObjectId| {
            matches!(self.snapshot[other].kind, ObjectKind::Mount | ObjectKind::ExternalLocation)
                && self.place_of(other).as_ref() == Some(place)
        };
        let tally = |alike: &[Entrance]| {
            let mut crowd = Crowd::default();
            alike.iter().for_each(|entrance| crowd.add(&entrance.crowd, Truth::Yes));
            (alike[0].kind, [crowd.sure.len(), crowd.possible.len()])
        };
        LocationSummary {
            address: address::display(place),
            names: self
                .snapshot
                .children(ObjectId::METASTORE)
                .filter(is_name)
                .map(|other| self.object_ref(other))
                .collect(),
            tables: self.graph.tables_in(id).count() as u64,
            kinds: entrances.chunk_by(|a, b| a.kind == b.kind).map(tally).collect(),
        }
    }

    fn open_way(&self, &Entrance { kind, opening, ref crowd }: &Entrance) -> OpenWay {
        let source = opening
            .map(|opening| self.storage.ways[opening.way].source)
            .filter(|&source| source != ObjectId::METASTORE);
        let first = |truth| crowd.iter().filter(move |&(_, found)| found == truth);
        let examples = first(Truth::Yes).chain(first(Truth::Maybe)).take(MOST_EXAMPLES);
        OpenWay {
            kind,
            source: source.map(|source| self.object_ref(source)),
            text: opening.map_or_else(
                || "Whoever may read an external table here reads its files by that table's name".into(),
                |opening| self.state_opening(opening),
            ),
            writes: opening.is_some_and(|opening| opening.writes),
            missing: opening.and_then(|opening| opening.doubt).map(|doubt| doubt.missing().to_owned()),
            allowed: crowd.sure.len(),
            unknown: crowd.possible.len() - crowd.sure.len(),
            examples: examples.map(|(principal, truth)| (self.principal_ref(principal), truth)).collect(),
        }
    }
}
