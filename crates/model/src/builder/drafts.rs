//! Facts whose catalog or schema is known only once every source has been read.

use super::Builder;
use crate::{Object, ObjectId, ObjectKind};

impl Builder {
    /// A catalog or schema that no name finds. It and all that is put in it must be merged before the finish.
    pub fn draft(&mut self, parent: ObjectId, kind: ObjectKind) -> ObjectId {
        self.facts.objects.push(Object { parent, kind, ..Object::default() });
        ObjectId(self.facts.objects.len() as u32 - 1)
    }

    /// Moves the facts of a draft, or of something in one, to an object that is no draft.
    pub fn merge(&mut self, draft: ObjectId, into: ObjectId) {
        let Object { parent, kind, name, .. } = self[draft];
        let facts = std::mem::replace(&mut self[draft], Object { parent, kind, name, ..Object::default() });
        self.add_facts(into, facts);
        self.merged.insert(draft, Some(into));
    }

    /// Removes what was merged or dropped, and redirects or removes the links to it. Object ids from before no longer hold.
    pub fn drop_merged(&mut self) {
        if self.merged.is_empty() {
            return;
        }
        let mut new_ids = vec![None; self.facts.objects.len()];
        for (place, id) in self.object_ids().filter(|&id| !self.is_removed(id)).enumerate() {
            new_ids[id.index()] = Some(ObjectId(place as u32));
        }
        let merged = std::mem::take(&mut self.merged);
        let renumber =
            |id: ObjectId| std::iter::successors(Some(id), |id| *merged.get(id)?).find_map(|id| new_ids[id.index()]);
        let mut stays = new_ids.iter().map(Option::is_some);
        self.facts.objects.retain(|_| stays.next() == Some(true));
        for object in &mut self.facts.objects {
            object.parent = renumber(object.parent).unwrap_or_default();
            if let Some(details) = &mut object.details {
                details.links.retain_mut(|link| renumber(link.source).map(|source| link.source = source).is_some());
            }
        }
        let old = std::mem::take(&mut self.ids).into_iter();
        self.ids = old.filter_map(|(parent, children)| Some((new_ids[parent.index()]?, children))).collect();
        for children in self.ids.values_mut() {
            children.retain(|_, id| renumber(*id).map(|new| *id = new).is_some());
        }
        self.recent = [ObjectId::METASTORE; 3];
        self.growing = ObjectId::METASTORE;
    }
}
