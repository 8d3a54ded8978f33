//! Taking facts back, as a script does. Exports only ever add.

use super::Builder;
use crate::{AttributeKey, Extent, ObjectId, ObjectKind, Origin, Sym, Topic, finish, names};

impl Builder {
    /// Replaces every recorded value. An empty one leaves none.
    pub fn replace_attribute(&mut self, id: ObjectId, key: AttributeKey, value: &str, origin: Origin) {
        self[id].attributes.retain(|attribute| attribute.key != key);
        self.attribute(id, key, value, origin);
    }

    /// Replaces the object's own claims about `topic`.
    pub fn replace_cover(&mut self, id: ObjectId, topic: Topic, extent: Extent, origin: Origin) {
        self[id].details_mut().covered.retain(|claim| claim.topic != topic);
        self.cover(id, topic, extent, origin);
    }

    /// Removes the principal's grants of the privileges that `chosen` picks.
    pub fn revoke(&mut self, id: ObjectId, principal: &str, chosen: impl Fn(&str) -> bool) {
        let principal = self.facts.strings.find(&names::principal(principal));
        let (strings, object) = (&self.facts.strings, &mut self.facts.objects[id.index()]);
        object.grants.retain(|grant| Some(grant.principal) != principal || !chosen(&strings[grant.privilege]));
    }

    /// Removes a group with its members, its memberships and its grants.
    pub fn drop_group(&mut self, name: &str) {
        let Some(name) = self.facts.strings.find(&names::principal(name)) else { return };
        self.facts.identities.retain(|identity| identity.name != name);
        self.facts.memberships.retain(|fact| fact.group != name && fact.member != name);
        self.facts.delegations.retain(|fact| fact.holder != name && fact.target != name);
        self.facts.objects.iter_mut().for_each(|object| object.grants.retain(|grant| grant.principal != name));
    }

    /// Puts every table's columns in order, each once, so that positions can be relied on.
    pub fn settle_columns(&mut self) {
        for id in self.object_ids() {
            finish::merge_columns(&mut self.facts, id);
        }
    }

    /// Gives a column another name, or with `None` drops it, together with its tags, mask and recorded lineage.
    pub fn rename_column(&mut self, table: ObjectId, old: &str, new: Option<&str>) {
        let new = new.map(|name| self.text(name));
        let (strings, object) = (&self.facts.strings, &mut self.facts.objects[table.index()]);
        let stays = |name: &mut Sym| {
            let is_meant = names::same_column(&strings[*name], old);
            *name = new.filter(|_| is_meant).unwrap_or(*name);
            !is_meant || new.is_some()
        };
        object.columns.retain_mut(|column| stays(&mut column.name));
        if let Some(details) = &mut object.details {
            details.tags.retain_mut(|tag| stays(&mut tag.column));
            details.links.retain_mut(|link| stays(&mut link.column));
            details.guards.retain_mut(|guard| stays(&mut guard.column));
            details.guards.iter_mut().flat_map(|guard| &mut guard.arguments).for_each(|name| _ = stays(name));
        }
    }

    /// Whether it, or something that holds it, was dropped or merged.
    pub fn is_removed(&self, id: ObjectId) -> bool {
        self.lineal(id).any(|id| self.merged.contains_key(&id))
    }

    /// Removes the object and everything in it. Its name is free at once.
    pub fn drop_object(&mut self, id: ObjectId) {
        if self.free_name(id) {
            self.merged.insert(id, None);
        }
    }

    /// Adds the facts of an object that holds no others to `to`, and removes it.
    pub fn move_object(&mut self, from: ObjectId, to: ObjectId) {
        if self.free_name(from) {
            self.merge(from, to);
        }
    }

    fn free_name(&mut self, id: ObjectId) -> bool {
        let is_hive = self[id].kind == ObjectKind::Catalog && self.is_hive(id);
        let name = if is_hive { self.text(names::HIVE_CATALOG) } else { self[id].name };
        self.recent = [ObjectId::METASTORE; 3];
        let (parent, kind) = (self[id].parent, self[id].kind);
        self.ids.get_mut(&parent).is_some_and(|children| children.remove(&(kind, name)).is_some())
    }
}
