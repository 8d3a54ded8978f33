//! Joins BrickHound's edges to its vertices, for its latest run.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use grantmap_model::{
    AttributeKey, Builder, Extent, GrantBasis, GroupScope, Identity, IdentityKind, Membership, ObjectId, ObjectKind,
    Origin, Topic, names,
};

use crate::facts::is_built_in;

#[derive(Clone, Copy)]
pub enum Node {
    Principal { kind: IdentityKind, is_in_account: bool },
    Object { kind: ObjectKind, is_view: bool },
}

pub struct Vertex {
    pub id: String,
    pub node: Node,
    pub name: String,
    pub display_name: String,
    pub owner: String,
    pub active: Option<bool>,
    pub origin: Origin,
}

pub struct Edge {
    pub source: String,
    pub target: String,
    /// `None` for a membership.
    pub privilege: Option<String>,
    pub is_inherited: bool,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Graph {
    /// A run's id starts with its date and time.
    pub runs: BTreeMap<String, (Vec<Vertex>, Vec<Edge>)>,
}

impl Graph {
    pub fn join(mut self, builder: &mut Builder) {
        let Some((_, (vertices, edges))) = self.runs.pop_last() else { return };
        for (vertices, edges) in self.runs.values() {
            let origins = vertices.iter().map(|vertex| vertex.origin).chain(edges.iter().map(|edge| edge.origin));
            origins.for_each(|origin| skip(builder, origin, "an earlier run"));
        }
        let mut principals: HashMap<&str, Identity> = HashMap::default();
        let mut objects: HashMap<&str, ObjectId> = HashMap::default();
        for vertex in &vertices {
            match vertex.node {
                Node::Principal { kind, is_in_account } if !vertex.name.is_empty() => {
                    let identity = add_principal(builder, vertex, kind, is_in_account);
                    principals.insert(&vertex.id, identity);
                    principals.entry(&vertex.name).or_insert(identity);
                }
                Node::Object { kind, is_view } if let Some(id) = add_object(builder, vertex, kind, is_view) => {
                    objects.insert(&vertex.id, id);
                }
                _ => skip(builder, vertex.origin, "no usable name, or built in"),
            }
        }
        let mut groups = HashSet::default();
        for Edge { source, target, privilege, is_inherited, origin } in &edges {
            let (origin, holder) = (*origin, principals.get(&**source));
            let topic = match (privilege, objects.get(&**target), holder.zip(principals.get(&**target))) {
                (Some(privilege), Some(&id), _) => {
                    let name = holder.map_or(source.clone(), |holder| builder[holder.name].to_owned());
                    let basis = if *is_inherited { GrantBasis::LevelUnknown } else { GrantBasis::Stated };
                    builder.grant(id, &name, privilege, basis, origin);
                    builder[id].kind.grants_topic()
                }
                (None, _, Some((member, group))) => {
                    let (member_kind, member_scope) = (Some(member.kind), member.scope);
                    let membership = Membership {
                        group: group.name,
                        group_scope: group.scope,
                        member: member.name,
                        member_kind,
                        member_scope,
                        indirect: false,
                        origin,
                    };
                    builder.memberships().push(membership);
                    if groups.insert((group.name, group.scope)) {
                        builder.identities().push(Identity { members: Some(Extent::Partial), ..*group });
                    }
                    Topic::Memberships
                }
                _ => {
                    skip(builder, origin, "an end of it is not a principal or data object in brickhound_vertices");
                    continue;
                }
            };
            builder.cover(ObjectId::METASTORE, topic, Extent::Partial, Origin(origin.0, 0));
            builder
                .source_mut(origin.0)
                .note("BrickHound passes over calls that fail, so other grants and members may exist.");
        }
    }
}

fn skip(builder: &mut Builder, Origin(source, row): Origin, reason: &str) {
    let source = builder.source_mut(source);
    source.rows_used = source.rows_used.saturating_sub(1);
    source.skip(row, reason);
}

fn add_principal(builder: &mut Builder, vertex: &Vertex, kind: IdentityKind, is_in_account: bool) -> Identity {
    let is_group = kind == IdentityKind::Group;
    let identity = Identity {
        name: builder.principal(&vertex.name),
        kind,
        scope: if is_group && is_in_account { GroupScope::Account } else { GroupScope::Unstated },
        display_name: builder.text(if is_group { "" } else { &vertex.display_name }),
        active: vertex.active.filter(|_| !is_group),
        origin: vertex.origin,
        ..Identity::default()
    };
    builder.identities().push(identity);
    identity
}

fn add_object(builder: &mut Builder, vertex: &Vertex, kind: ObjectKind, is_view: bool) -> Option<ObjectId> {
    let in_parts = |text: &str| {
        let parts = names::split(text);
        let part = |at: usize| parts.get(at).map_or("", String::as_str);
        let depth = std::iter::successors(Some(kind), |kind| Some(kind.container()))
            .position(|kind| kind == ObjectKind::Metastore);
        (Some(parts.len()) == depth && !parts.contains(&String::new()) && !is_built_in(part(0), part(1)))
            .then_some(parts)
    };
    let id = match in_parts(&vertex.name).or_else(|| in_parts(&vertex.id).filter(|parts| parts.len() > 1)).as_deref() {
        _ if kind == ObjectKind::Metastore => ObjectId::METASTORE,
        Some([name]) => builder.object(ObjectId::METASTORE, kind, name),
        Some([catalog, schema]) => builder.schema(catalog, schema),
        Some([catalog, schema, name]) => builder.leaf(kind, [catalog, schema, name]),
        _ => return None,
    };
    builder.attribute(id, AttributeKey::Owner, &vertex.owner, vertex.origin);
    builder.attribute(id, AttributeKey::Type, if is_view { "VIEW" } else { "" }, vertex.origin);
    Some(id)
}
