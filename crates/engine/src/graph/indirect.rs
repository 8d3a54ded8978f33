//! The edges of the routes that pass through storage or another identity.

use grantmap_model::ObjectId;
use petgraph::{
    Direction::{self, Incoming, Outgoing},
    graph::NodeIndex,
    visit::EdgeRef,
};

use super::{Edge, Graph, Relation};
use crate::{PrincipalId, storage::Need};

/// A position in the list of places in storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlaceId(pub u32);

impl PlaceId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Graph {
    fn first_place(&self) -> u32 {
        self.object_count + self.members.len() as u32
    }

    fn place_node(&self, place: PlaceId) -> NodeIndex {
        NodeIndex::from(self.first_place() + place.0)
    }

    fn connect(&mut self, from: NodeIndex, to: NodeIndex, relation: Relation, fact: usize) {
        self.edges.add_edge(from, to, Edge { relation, rights: 0, fact: fact as u32 });
    }

    /// The node at the other end of each such edge, and the edge's fact.
    fn related(&self, node: NodeIndex, direction: Direction, relation: Relation) -> impl Iterator<Item = (u32, usize)> {
        let edges = self.edges.edges_directed(node, direction).filter(move |edge| edge.weight().relation == relation);
        edges.map(move |edge| {
            let other = if direction == Incoming { edge.source() } else { edge.target() };
            (other.index() as u32, edge.weight().fact as usize)
        })
    }

    pub fn add_place(&mut self) -> PlaceId {
        PlaceId(self.edges.add_node(()).index() as u32 - self.first_place())
    }

    pub fn add_stored(&mut self, place: PlaceId, table: ObjectId) {
        self.connect(self.place_node(place), table.0.into(), Relation::Stores, 0);
    }

    pub fn add_opening(&mut self, source: ObjectId, place: PlaceId, opening: usize) {
        self.connect(source.0.into(), self.place_node(place), Relation::Opens, opening);
    }

    pub fn add_leap(&mut self, need: Need, target: PrincipalId, leap: usize) {
        let from = match need {
            Need::Access(object, _) => object.0.into(),
            Need::Acting(holder) => self.node(holder),
        };
        self.connect(from, self.node(target), Relation::LeadsTo, leap);
    }

    pub fn places_of(&self, table: ObjectId) -> impl Iterator<Item = PlaceId> {
        self.related(table.0.into(), Incoming, Relation::Stores).map(|(node, _)| PlaceId(node - self.first_place()))
    }

    /// Last table first.
    pub fn tables_in(&self, place: PlaceId) -> impl Iterator<Item = ObjectId> {
        self.related(self.place_node(place), Outgoing, Relation::Stores).map(|(node, _)| ObjectId(node))
    }

    pub fn openings_into(&self, place: PlaceId) -> impl Iterator<Item = usize> {
        self.related(self.place_node(place), Incoming, Relation::Opens).map(|(_, opening)| opening)
    }

    pub fn leaps_to(&self, target: PrincipalId) -> impl Iterator<Item = usize> {
        self.related(self.node(target), Incoming, Relation::LeadsTo).map(|(_, leap)| leap)
    }
}
