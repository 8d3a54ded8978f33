//! Turns a snapshot's facts into edges.

use foldhash::HashMap;
use grantmap_model::{
    AttributeKey, GroupScope, LinkKind, Object, ObjectId, ObjectKind, PolicyKind, Snapshot, Sym, names,
};
use petgraph::graph::DiGraph;

use super::{Edge, Graph, Relation};
use crate::{
    PrincipalId, PrincipalType,
    directory::{Directory, Realm, generated_for},
    rules::{self, Held, Rights},
};

impl Graph {
    pub fn new(snapshot: &Snapshot, directory: &Directory) -> Self {
        let (objects, principals) = (snapshot.objects.len(), directory.principals.len());
        let grants: usize = snapshot.objects.iter().map(|object| object.grants.len()).sum();
        // Sized once, with room for views: growing would leave the old copy in the browser's memory.
        let mut edges = DiGraph::with_capacity(
            objects + principals,
            grants + objects * 5 / 2 + principals * 2 + snapshot.memberships.len(),
        );
        for _ in 0..objects + principals {
            edges.add_node(());
        }
        let graph = Self {
            edges,
            object_count: objects as u32,
            rights: vec![Held::NONE],
            groups: directory
                .principals
                .iter()
                .enumerate()
                .filter(|(_, found)| found.is_group)
                .map(|(at, _)| at)
                .collect(),
            members: vec![Default::default(); principals],
            rights_by_holder: vec![Default::default(); principals],
            closures_as_bits: 0.into(),
            open: HashMap::default(),
        };
        let model = snapshot.attribute(ObjectId::METASTORE, AttributeKey::PrivilegeModel);
        let mut wiring = Wiring {
            graph,
            snapshot,
            directory,
            inherits: matches!(model, "" | "1.0"),
            own: snapshot.strings.find(rules::OWN),
            conferred: HashMap::default(),
        };
        wiring.add_admins();
        for id in snapshot.object_ids() {
            wiring.add_object(id);
        }
        wiring.add_memberships();
        wiring.graph.mark_open_groups(directory);
        wiring.graph
    }
}

struct Wiring<'a> {
    graph: Graph,
    snapshot: &'a Snapshot,
    directory: &'a Directory,
    /// UC-6
    inherits: bool,
    own: Option<Sym>,
    conferred: HashMap<(bool, ObjectKind, Sym), Held>,
}

impl Wiring<'_> {
    fn hold(&mut self, holder: PrincipalId, object: ObjectId, relation: Relation, held: Held, fact: usize) {
        let known = &mut self.graph.rights;
        let rights = known.iter().position(|&other| other == held).unwrap_or_else(|| {
            known.push(held);
            known.len() - 1
        });
        let edge = Edge { relation, rights: rights as u16, fact: fact as u32 };
        self.graph.edges.add_edge(self.graph.node(holder), object.0.into(), edge);
    }

    fn join(&mut self, member: PrincipalId, group: PrincipalId, relation: Relation, fact: usize) {
        let edge = Edge { relation, rights: 0, fact: fact as u32 };
        self.graph.edges.add_edge(self.graph.node(member), self.graph.node(group), edge);
    }

    fn confers(&mut self, hive: bool, kind: ObjectKind, privilege: Sym) -> Held {
        *self.conferred.entry((hive, kind, privilege)).or_insert_with(|| {
            let held = rules::confers(hive, kind, &self.snapshot[privilege]);
            let manage = Rights::MANAGE_TOP.or(Rights::MANAGE_SCHEMA);
            match kind {
                ObjectKind::Catalog if !hive && !self.inherits => held.weakened_but(manage.or(Rights::USE_CATALOG)),
                ObjectKind::Schema if !hive && !self.inherits => held.weakened_but(manage.or(Rights::USE_SCHEMA)),
                _ => held,
            }
        })
    }

    fn add_admins(&mut self) {
        for (id, principal) in (0..).map(PrincipalId).zip(&self.directory.principals) {
            if principal.account_admin {
                self.hold(id, ObjectId::METASTORE, Relation::Administers, Held::sure(Rights::ACCOUNT_ADMIN), 0);
            }
        }
        for root in self.snapshot.children(ObjectId::METASTORE).filter(|&id| self.snapshot.is_hive(id)) {
            let name = names::in_workspace(names::WORKSPACE_ADMINS, self.snapshot.workspace_of(root));
            let admins = self.directory.lookup(self.snapshot, &name, Realm::Workspace);
            if let Some(admins) = admins.filter(|id| self.directory.principals[id.index()].scope != GroupScope::Account)
            {
                self.hold(admins, root, Relation::Administers, Held::sure(Rights::WORKSPACE_ADMIN), 0);
            }
        }
    }

    // Out of line, so that a browser can swap in its optimised form while the loop over objects still runs.
    #[inline(never)]
    fn add_object(&mut self, id: ObjectId) {
        let (object, hive) = (&self.snapshot[id], self.snapshot.is_hive(id));
        if id != ObjectId::METASTORE {
            let contains = Edge { relation: Relation::Contains, rights: 0, fact: 0 };
            self.graph.edges.add_edge(object.parent.0.into(), id.0.into(), contains);
        }
        for (at, grant) in object.grants.iter().enumerate() {
            if let Some(holder) = self.directory.grantee(grant.principal, Realm::of_grants(hive, object.kind)) {
                let held = self.confers(hive, object.kind, grant.privilege);
                if object.kind == ObjectKind::Share {
                    self.add_share(holder, id, held);
                }
                self.hold(holder, id, Relation::Granted, held, at);
            }
        }
        if !object.grants.iter().any(|grant| Some(grant.privilege) == self.own) {
            self.add_owners(id, object, hive);
        }
        for (at, policy) in
            object.details().policies.iter().enumerate().filter(|(_, policy)| policy.kind == PolicyKind::Grant)
        {
            let held =
                policy.privileges.iter().fold(Held::NONE, |held, &name| held | self.confers(hive, object.kind, name));
            for holder in policy.to.iter().filter_map(|&name| self.directory.grantee(name, Realm::Account)) {
                self.hold(holder, id, Relation::ByPolicy, held.weakened(), at);
            }
        }
    }

    fn add_owners(&mut self, id: ObjectId, object: &Object, hive: bool) {
        let disputed = object.attributes_of(AttributeKey::Owner).nth(1).is_some();
        let held = rules::ownership(hive, object.kind);
        for (at, attribute) in
            object.attributes.iter().enumerate().filter(|(_, found)| found.key == AttributeKey::Owner)
        {
            if let Some(owner) = self.directory.grantee(attribute.value, Realm::of(hive)) {
                self.hold(owner, id, Relation::Owns, if disputed { held.weakened() } else { held }, at);
            }
        }
    }

    fn add_share(&mut self, recipient: PrincipalId, share: ObjectId, on_share: Held) {
        let held = Held::sure(Rights::SHARED).capped(on_share.any(Rights::SELECT));
        for link in self.snapshot[share].details().links.iter().filter(|link| link.kind == LinkKind::Shared) {
            self.hold(recipient, link.source, Relation::Unlocks, held, share.index());
        }
    }

    fn add_memberships(&mut self) {
        let principals = || (0..).map(PrincipalId).zip(&self.directory.principals);
        let workspace_users = self.directory.lookup(self.snapshot, names::WORKSPACE_USERS, Realm::Workspace);
        for (id, group) in principals() {
            let is_users = Some(id) == workspace_users && group.scope == GroupScope::Workspace;
            if group.is_everyone || is_users {
                for (member, principal) in principals().filter(|&(member, _)| member != id) {
                    if principal.kind != PrincipalType::Recipient && (group.is_everyone || principal.is_group) {
                        self.join(member, id, Relation::CountsAs, 0);
                    }
                }
            }
            let stands_for = generated_for(&self.snapshot[group.name]);
            if let Some(local) =
                stands_for.and_then(|name| self.directory.lookup(self.snapshot, name, Realm::Workspace))
            {
                self.join(local, id, Relation::StandsFor, 0);
            }
        }
        for (at, &(member, group)) in self.directory.memberships.iter().enumerate() {
            self.join(member, group, Relation::MemberOf, at);
        }
    }
}
