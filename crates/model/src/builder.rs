//! Collects facts in any order, with names in any spelling.

mod drafts;
mod edit;

use std::ops::{Index, IndexMut};

use foldhash::HashMap;

use crate::{
    Attribute, AttributeKey, Column, Covered, Delegation, Extent, FORMAT_NAME, FORMAT_VERSION, Grant, GrantBasis,
    Identity, Membership, Object, ObjectId, ObjectKind, Origin, Snapshot, Source, SourceId, Strings, Sym, Topic,
    finish, names, references::Visitor,
};

/// A snapshot in the making. Its object ids are its own: [`Builder::finish`] renumbers them.
#[derive(Clone, Debug)]
pub struct Builder {
    /// Not yet in tree order, and with repeats.
    facts: Snapshot,
    /// A small map for each parent. Exports keep a schema's rows together, so its map stays in the processor's cache.
    ids: HashMap<ObjectId, HashMap<(ObjectKind, Sym), ObjectId>>,
    /// The last catalog, schema and leaf asked for. Exports are sorted, so this saves nearly every look-up.
    recent: [ObjectId; 3],
    /// The table that last received a column.
    growing: ObjectId,
    /// Drafts and removed objects, each with the object that took its facts, if any.
    merged: HashMap<ObjectId, Option<ObjectId>>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::from(Snapshot {
            format: FORMAT_NAME.to_owned(),
            version: FORMAT_VERSION,
            name: String::new(),
            taken_at: None,
            sources: Vec::new(),
            disagreements: Vec::new(),
            strings: Strings::default(),
            identities: Vec::new(),
            memberships: Vec::new(),
            delegations: Vec::new(),
            objects: vec![Object::default()],
        })
    }
}

impl From<Snapshot> for Builder {
    fn from(mut facts: Snapshot) -> Self {
        let hive = facts.child(ObjectId::METASTORE, ObjectKind::Catalog, names::HIVE_CATALOG);
        let hive_key = hive.map(|_| facts.strings.intern(names::HIVE_CATALOG));
        let mut ids: HashMap<_, HashMap<_, _>> = HashMap::default();
        for id in facts.object_ids().skip(1) {
            let name = hive_key.filter(|_| hive == Some(id)).unwrap_or(facts[id].name);
            ids.entry(facts[id].parent).or_default().insert((facts[id].kind, name), id);
        }
        Self { facts, ids, recent: [ObjectId::METASTORE; 3], growing: ObjectId::METASTORE, merged: HashMap::default() }
    }
}

impl Index<Sym> for Builder {
    type Output = str;

    fn index(&self, sym: Sym) -> &str {
        &self.facts[sym]
    }
}

impl Index<ObjectId> for Builder {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.facts[id]
    }
}

impl IndexMut<ObjectId> for Builder {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.facts.objects[id.index()]
    }
}

impl Builder {
    pub fn add_source(&mut self, source: Source) -> SourceId {
        self.facts.sources.push(source);
        SourceId(self.facts.sources.len() as u32 - 1)
    }

    pub fn source_mut(&mut self, id: SourceId) -> &mut Source {
        &mut self.facts.sources[id.0 as usize]
    }

    pub fn set_name(&mut self, name: &str) {
        name.clone_into(&mut self.facts.name);
    }

    /// Of several times, the latest counts.
    pub fn taken_at(&mut self, rfc3339_utc: &str) {
        if self.facts.taken_at.as_deref().is_none_or(|known| known < rfc3339_utc) {
            self.facts.taken_at = Some(rfc3339_utc.to_owned());
        }
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> Sym {
        self.facts.strings.intern(text)
    }

    #[inline]
    pub fn principal(&mut self, name: &str) -> Sym {
        self.text(&names::principal(name))
    }

    #[inline]
    pub fn privilege(&mut self, name: &str) -> Sym {
        self.text(&names::privilege(name))
    }

    pub fn identities(&mut self) -> &mut Vec<Identity> {
        &mut self.facts.identities
    }

    pub fn memberships(&mut self) -> &mut Vec<Membership> {
        &mut self.facts.memberships
    }

    pub fn delegations(&mut self) -> &mut Vec<Delegation> {
        &mut self.facts.delegations
    }

    /// Finds or adds an object. `parent` must be of the kind that [`ObjectKind::container`] gives.
    #[inline]
    pub fn object(&mut self, parent: ObjectId, kind: ObjectKind, name: &str) -> ObjectId {
        let depth = match kind {
            ObjectKind::Catalog => 0,
            ObjectKind::Schema => 1,
            _ => 2,
        };
        let recent = &self[self.recent[depth]];
        if recent.parent != parent || recent.kind != kind || !self.facts.strings.is(recent.name, name) {
            self.recent[depth] = self.find_or_add(parent, kind, name);
        }
        self.recent[depth]
    }

    fn find_or_add(&mut self, parent: ObjectId, kind: ObjectKind, name: &str) -> ObjectId {
        debug_assert_eq!(self[parent].kind, kind.container());
        if kind == ObjectKind::Metastore {
            return ObjectId::METASTORE;
        }
        let name = names::lower(name);
        let sym = self.text(&name);
        let is_hive = kind == ObjectKind::Catalog && names::is_hive_catalog(&name);
        let key = if is_hive { self.text(names::HIVE_CATALOG) } else { sym };
        let objects = &mut self.facts.objects;
        let id = *self.ids.entry(parent).or_default().entry((kind, key)).or_insert_with(|| {
            objects.push(Object { parent, kind, name: sym, ..Object::default() });
            ObjectId(objects.len() as u32 - 1)
        });
        // Sources that imply the Hive catalog get Databricks' name for it, until one calls it by Spark's.
        if sym != key {
            self[id].name = sym;
        }
        id
    }

    #[inline]
    pub fn catalog(&mut self, name: &str) -> ObjectId {
        self.object(ObjectId::METASTORE, ObjectKind::Catalog, name)
    }

    #[inline]
    pub fn schema(&mut self, catalog: &str, name: &str) -> ObjectId {
        let catalog = self.catalog(catalog);
        self.object(catalog, ObjectKind::Schema, name)
    }

    /// A table, volume or function.
    #[inline]
    pub fn leaf(&mut self, kind: ObjectKind, [catalog, schema, name]: [&str; 3]) -> ObjectId {
        let schema = self.schema(catalog, schema);
        self.object(schema, kind, name)
    }

    pub fn find(&self, parent: ObjectId, kind: ObjectKind, name: &str) -> Option<ObjectId> {
        let name = names::lower(name);
        let is_hive = kind == ObjectKind::Catalog && names::is_hive_catalog(&name);
        let key = self.facts.strings.find(if is_hive { names::HIVE_CATALOG } else { &name })?;
        self.ids.get(&parent)?.get(&(kind, key)).copied()
    }

    /// Every object, parents before their children.
    pub fn object_ids(&self) -> impl Iterator<Item = ObjectId> + use<> {
        self.facts.object_ids()
    }

    pub fn full_name(&self, id: ObjectId) -> String {
        self.facts.full_name(id)
    }

    pub fn is_hive(&self, id: ObjectId) -> bool {
        self.facts.is_hive(id)
    }

    pub fn covered(&self, id: ObjectId, topic: Topic) -> Option<Covered> {
        self.facts.covered(id, topic)
    }

    pub fn lineal(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.facts.lineal(id)
    }

    /// Records a value, unless it is empty or already known.
    #[inline]
    pub fn attribute(&mut self, id: ObjectId, key: AttributeKey, value: &str, origin: Origin) {
        let value = match key {
            AttributeKey::Owner | AttributeKey::RunAs => self.principal(value),
            AttributeKey::Type | AttributeKey::Format | AttributeKey::Isolation => self.privilege(value),
            _ => self.text(value),
        };
        if !value.is_empty() && !self[id].attributes_of(key).any(|known| known.value == value) {
            push_sparingly(&mut self[id].attributes, Attribute { key, value, origin });
        }
    }

    #[inline]
    pub fn grant(&mut self, id: ObjectId, principal: &str, privilege: &str, basis: GrantBasis, origin: Origin) {
        let grant = Grant { principal: self.principal(principal), privilege: self.privilege(privilege), basis, origin };
        let grants = &mut self[id].grants;
        // Exports repeat an inherited grant on every table, so repeats go before the list is allowed to grow.
        if grants.len() >= 32 && grants.len() == grants.capacity() {
            finish::merge_grants(grants);
            grants.reserve(grants.len());
        }
        push_sparingly(grants, grant);
    }

    #[inline]
    pub fn column(&mut self, table: ObjectId, column: Column) {
        if self.growing != table {
            let done = std::mem::replace(&mut self.growing, table);
            // Short lists only: unsorted input comes back to a table, and must not copy a long list each time.
            if self[done].columns.len() <= 64 {
                self[done].columns.shrink_to_fit();
            }
            self[table].columns.reserve(16);
        }
        self[table].columns.push(column);
    }

    /// Records how much of `topic` a source holds for `scope` and everything beneath it.
    pub fn cover(&mut self, scope: ObjectId, topic: Topic, extent: Extent, origin: Origin) {
        let claims = &mut self[scope].details_mut().covered;
        if !claims.iter().any(|known| known.topic == topic && known.extent == extent) {
            push_sparingly(claims, Covered { topic, extent, origin });
        }
    }

    /// Adds all the facts of a saved snapshot.
    pub fn absorb(&mut self, mut other: Snapshot) {
        let mut renumber = Renumber { syms: Vec::new(), objects: vec![ObjectId::METASTORE], sources: Vec::new() };
        renumber.syms = other.strings.iter().map(|(_, text)| self.text(text)).collect();
        for object in &other.objects[1..] {
            let id = self.object(renumber.objects[object.parent.index()], object.kind, &other[object.name]);
            renumber.objects.push(id);
        }
        renumber.sources = other.sources.drain(..).map(|source| self.add_source(source)).collect();
        other.visit(&mut renumber);

        for (object, &id) in other.objects.into_iter().zip(&renumber.objects) {
            self.add_facts(id, object);
        }
        self.facts.identities.extend(other.identities);
        self.facts.memberships.extend(other.memberships);
        self.facts.delegations.extend(other.delegations);
        self.facts.disagreements.extend(other.disagreements);
        if let Some(time) = &other.taken_at {
            self.taken_at(time);
        }
        if self.facts.name.is_empty() {
            self.facts.name = other.name;
        }
    }

    fn add_facts(&mut self, id: ObjectId, object: Object) {
        self[id].attributes.extend(object.attributes);
        self[id].grants.extend(object.grants);
        self[id].columns.extend(object.columns);
        if let Some(details) = object.details {
            self[id].details_mut().append(*details);
        }
    }

    pub fn finish(mut self) -> Snapshot {
        self.drop_merged();
        drop(self.ids);
        finish::finish(self.facts)
    }
}

/// Most of these lists hold one or two items, and there are millions of them.
#[inline]
fn push_sparingly<T>(list: &mut Vec<T>, item: T) {
    if list.capacity() == 0 {
        list.reserve_exact(2);
    }
    list.push(item);
}

struct Renumber {
    syms: Vec<Sym>,
    objects: Vec<ObjectId>,
    sources: Vec<SourceId>,
}

impl Visitor for Renumber {
    fn sym(&mut self, sym: &mut Sym) {
        *sym = self.syms[sym.index()];
    }

    fn object(&mut self, object: &mut ObjectId) {
        *object = self.objects[object.index()];
    }

    fn source(&mut self, source: &mut SourceId) {
        *source = self.sources[source.0 as usize];
    }
}
