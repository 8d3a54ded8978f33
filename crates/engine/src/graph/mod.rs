//! The graph of principals and objects: the one source for closures, verdicts and explanations.

mod build;
mod closure;
mod indirect;

use std::sync::{OnceLock, atomic::AtomicUsize};

use fixedbitset::FixedBitSet;
use grantmap_model::ObjectId;
use petgraph::{
    Direction::{Incoming, Outgoing},
    graph::{DiGraph, NodeIndex},
    visit::EdgeRef,
};

pub(crate) use self::{
    closure::{Ancestry, packed},
    indirect::PlaceId,
};
use crate::{PrincipalId, Truth, rules::Held};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    /// Member to group. The fact is a position in the snapshot's memberships.
    MemberOf,
    /// A workspace group to the generated name that stands for it (UC-33).
    StandsFor,
    /// Any principal to a group of everyone. It speaks for that principal alone, not for its members.
    CountsAs,
    /// Parent to child.
    Contains,
    /// Principal to object. The fact is a position in the object's grants.
    Granted,
    /// Principal to object. The fact is a position in the object's attributes.
    Owns,
    /// Principal to object. The fact is a position in the object's policies.
    ByPolicy,
    /// Account admin to metastore, or `admins` to what Hive governs.
    Administers,
    /// Principal to object, around the object's own privileges. The fact is the id of the object that opens the way.
    Unlocks,
    /// Base object to the view that reads from it.
    Feeds(Truth),
    /// A mount, cluster, scope or the like to a place in storage. The fact is a position in the engine's openings.
    Opens,
    /// A place to a table whose files are there.
    Stores,
    /// A principal, job or pipeline to the identity that it leads to. The fact is a position in the engine's leaps.
    LeadsTo,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub relation: Relation,
    /// A position in [`Graph::rights`].
    rights: u16,
    pub fact: u32,
}

/// An edge from a principal to an object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Holding {
    pub holder: PrincipalId,
    pub object: ObjectId,
    pub held: Held,
    pub edge: Edge,
}

type RightsByObject = Box<[(u32, Held)]>;

/// Objects are the first nodes, by id; principals follow, and then places.
#[derive(Debug)]
pub(crate) struct Graph {
    // INVARIANT: a principal's edges to groups are added after its edges to objects. petgraph lists the newest edge
    // first, so a walk through groups never has to pass over their grants.
    edges: DiGraph<(), Edge>,
    object_count: u32,
    /// The few distinct values that edges confer.
    rights: Vec<Held>,
    /// By principal: whether it can have members.
    groups: FixedBitSet,
    members: Vec<OnceLock<Box<closure::Closure>>>,
    closures_as_bits: AtomicUsize,
    rights_by_holder: Vec<OnceLock<RightsByObject>>,
    /// Groups that anyone might be in, each with the group beneath it whose members are unknown.
    open: foldhash::HashMap<PrincipalId, PrincipalId>,
}

impl Graph {
    fn node(&self, principal: PrincipalId) -> NodeIndex {
        NodeIndex::from(self.object_count + principal.0)
    }

    fn principal_at(&self, node: NodeIndex) -> Option<PrincipalId> {
        (node.index() as u32)
            .checked_sub(self.object_count)
            .filter(|&id| (id as usize) < self.members.len())
            .map(PrincipalId)
    }

    /// What is held on this very object.
    #[inline]
    pub fn holdings_on(&self, object: ObjectId) -> impl Iterator<Item = Holding> {
        self.edges
            .edges_directed(object.0.into(), Incoming)
            .filter_map(move |edge| Some(self.holding(self.principal_at(edge.source())?, object, *edge.weight())))
    }

    /// What this very principal holds, last object first.
    #[inline]
    pub fn holdings_of(&self, holder: PrincipalId) -> impl Iterator<Item = Holding> {
        let on_objects = self.edges.edges(self.node(holder)).filter(|edge| self.principal_at(edge.target()).is_none());
        on_objects.map(move |edge| self.holding(holder, ObjectId(edge.target().index() as u32), *edge.weight()))
    }

    /// What those holdings confer, by object. A holder's edges lie all over the graph, so they are walked only once.
    pub fn rights_of(&self, holder: PrincipalId) -> &[(u32, Held)] {
        self.rights_by_holder[holder.index()].get_or_init(|| {
            let mut rights: Box<[_]> = self.holdings_of(holder).map(|it| (it.object.0, it.held)).collect();
            rights.sort_by_key(|&(object, _)| object);
            rights
        })
    }

    #[inline]
    pub fn holding(&self, holder: PrincipalId, object: ObjectId, edge: Edge) -> Holding {
        Holding { holder, object, held: self.rights[usize::from(edge.rights)], edge }
    }

    /// Records that whoever reads `view` reads `base`, as surely as `truth`.
    pub fn add_feed(&mut self, base: ObjectId, view: ObjectId, truth: Truth) {
        self.edges.add_edge(
            base.0.into(),
            view.0.into(),
            Edge { relation: Relation::Feeds(truth), rights: 0, fact: 0 },
        );
    }

    pub fn bases_of(&self, view: ObjectId) -> impl Iterator<Item = (ObjectId, Truth)> {
        self.edges.edges_directed(view.0.into(), Incoming).filter_map(|edge| feed(edge.source(), edge.weight()))
    }

    pub fn views_on(&self, base: ObjectId) -> impl Iterator<Item = (ObjectId, Truth)> {
        self.edges.edges_directed(base.0.into(), Outgoing).filter_map(|edge| feed(edge.target(), edge.weight()))
    }
}

fn feed(other_end: NodeIndex, edge: &Edge) -> Option<(ObjectId, Truth)> {
    match edge.relation {
        Relation::Feeds(truth) => Some((ObjectId(other_end.index() as u32), truth)),
        _ => None,
    }
}
