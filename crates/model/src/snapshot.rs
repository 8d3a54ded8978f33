//! The merged facts, and the look-ups that need no index.

use std::ops::{Index, Range};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AttributeKey, Covered, Delegation, Disagreement, Extent, Identity, Membership, Object, ObjectId, ObjectKind,
    Origin, Source, Strings, Sym, Topic, names,
    references::{References, Visitor},
};

/// Facts about one estate, as recorded. It never holds derived access.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Snapshot {
    pub(crate) format: String,
    pub(crate) version: u32,
    #[serde(default)]
    pub name: String,
    /// When the facts were read from the workspace, in RFC 3339 and UTC, if a source says.
    #[serde(default)]
    pub taken_at: Option<String>,
    pub sources: Vec<Source>,
    #[serde(default)]
    pub disagreements: Vec<Disagreement>,
    #[schemars(with = "Vec<String>")]
    pub strings: Strings,
    #[serde(default)]
    pub identities: Vec<Identity>,
    #[serde(default)]
    pub memberships: Vec<Membership>,
    #[serde(default)]
    pub delegations: Vec<Delegation>,
    /// The metastore first, then depth first, with siblings sorted by kind and name.
    #[serde(with = "crate::stored")]
    #[schemars(with = "crate::stored::Objects")]
    pub objects: Vec<Object>,
}

impl Index<Sym> for Snapshot {
    type Output = str;

    #[inline]
    fn index(&self, sym: Sym) -> &str {
        &self.strings[sym]
    }
}

impl Index<ObjectId> for Snapshot {
    type Output = Object;

    #[inline]
    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id.index()]
    }
}

impl Snapshot {
    pub fn object_ids(&self) -> impl DoubleEndedIterator<Item = ObjectId> + use<> {
        (0..self.objects.len() as u32).map(ObjectId)
    }

    /// The object, its parent, and so on up to the metastore.
    pub fn lineal(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(Some(id), |&id| (id != ObjectId::METASTORE).then(|| self[id].parent))
    }

    /// The ids of the object and of everything in it.
    pub fn subtree(&self, id: ObjectId) -> Range<u32> {
        let is_inside = |object: &Object| self.lineal(object.parent).any(|ancestor| ancestor == id);
        let after = &self.objects[id.index() + 1..];
        let inside = if after.first().is_some_and(is_inside) { after.partition_point(is_inside) } else { 0 };
        id.0..id.0 + 1 + inside as u32
    }

    pub fn children(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        let end = self.subtree(id).end;
        let within = move |next: u32| (next < end).then_some(ObjectId(next));
        std::iter::successors(within(id.0 + 1), move |&child| within(self.subtree(child).end))
    }

    /// The child of that kind and name, in any letter case. Either name of the Hive catalog finds it.
    pub fn child(&self, parent: ObjectId, kind: ObjectKind, name: &str) -> Option<ObjectId> {
        let name = names::lower(name);
        if kind == ObjectKind::Catalog && names::is_hive_catalog(&name) {
            let is_it = |&id: &ObjectId| self[id].kind == kind && names::is_hive_catalog(&self[self[id].name]);
            return self.children(parent).find(is_it);
        }
        let start = parent.index() + 1;
        let inside = &self.objects[start..self.subtree(parent).end as usize];
        let place = inside.partition_point(|object| {
            let child = self.lineal(object.parent).take_while(|&above| above != parent).last();
            let child = child.map_or(object, |child| &self[child]);
            (child.kind, &self[child.name]) < (kind, &*name)
        });
        let found = inside.get(place).filter(|found| found.kind == kind && self[found.name] == *name);
        found.map(|_| ObjectId((start + place) as u32))
    }

    /// The table, volume or function with this full name.
    pub fn find(&self, kind: ObjectKind, [catalog, schema, name]: [&str; 3]) -> Option<ObjectId> {
        let catalog = self.child(ObjectId::METASTORE, ObjectKind::Catalog, catalog)?;
        self.child(self.child(catalog, ObjectKind::Schema, schema)?, kind, name)
    }

    /// The names from the catalog down to the object. A part that no source names is empty.
    pub fn path(&self, id: ObjectId) -> Vec<&str> {
        let below_root = self.lineal(id).take_while(|&id| id != ObjectId::METASTORE);
        let mut parts: Vec<&str> = below_root.map(|id| &self[self[id].name]).collect();
        parts.reverse();
        parts
    }

    /// `catalog.schema.table`, without the parts that no source names.
    pub fn full_name(&self, id: ObjectId) -> String {
        let mut parts = self.path(id);
        if parts.last().is_none_or(|name| name.is_empty()) || !self[id].kind.is_securable() {
            return self.short_name(id).to_owned();
        }
        parts.retain(|part| !part.is_empty());
        parts.join(".")
    }

    /// The last part of the name, or words that stand in for it.
    pub fn short_name(&self, id: ObjectId) -> &str {
        match (self[id].kind, &self[self[id].name]) {
            (ObjectKind::Metastore, _) => match self.attribute(id, AttributeKey::DisplayName) {
                "" => "metastore",
                name => name,
            },
            (ObjectKind::AnyFile, "") => "ANY FILE",
            (ObjectKind::AnonymousFunction, "") => "ANONYMOUS FUNCTION",
            (ObjectKind::Catalog, "") => "(unnamed catalog)",
            (_, "") => "(unnamed schema)",
            (kind, name) if !kind.is_securable() => match self.attribute(id, AttributeKey::DisplayName) {
                "" => name,
                known => known,
            },
            (_, name) => name,
        }
    }

    pub fn attribute(&self, id: ObjectId, key: AttributeKey) -> &str {
        &self[self[id].attribute(key)]
    }

    /// Whether the workspace governs the object, by legacy table ACLs or by permissions, rather than Unity Catalog.
    pub fn is_hive(&self, id: ObjectId) -> bool {
        self.lineal(id).any(|id| self.is_hive_root(id))
    }

    fn is_hive_root(&self, id: ObjectId) -> bool {
        match self[id].kind {
            ObjectKind::Catalog => names::is_hive_catalog(names::split_workspace(&self[self[id].name]).0),
            kind => kind.is_of_workspace(),
        }
    }

    /// Plain, materialized and metric views.
    pub fn is_view(&self, id: ObjectId) -> bool {
        self[id].kind == ObjectKind::Table && self.attribute(id, AttributeKey::Type).ends_with("VIEW")
    }

    /// The claim that counts for this object; see [`Covered`].
    pub fn covered(&self, id: ObjectId, topic: Topic) -> Option<Covered> {
        for scope in self.lineal(id) {
            let claims = self[scope].details().covered.iter().filter(|claim| claim.topic == topic);
            let fullest = claims.max_by_key(|claim| claim.extent).copied();
            if fullest.is_some() || self.is_hive_root(scope) {
                return fullest;
            }
        }
        None
    }

    pub fn is_complete(&self, id: ObjectId, topic: Topic) -> bool {
        self.covered(id, topic).is_some_and(|claim| claim.extent == Extent::Complete)
    }

    /// "table_privileges.csv, row 12"
    pub fn describe(&self, Origin(source, row): Origin) -> String {
        let name = self.sources.get(source.0 as usize).map_or("", |source| &source.name);
        if row == 0 { name.to_owned() } else { format!("{name}, row {row}") }
    }

    pub(crate) fn visit(&mut self, visitor: &mut impl Visitor) {
        self.disagreements.visit(visitor);
        self.identities.visit(visitor);
        self.memberships.visit(visitor);
        self.delegations.visit(visitor);
        self.objects.visit(visitor);
    }
}
