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
        self.merged.insert(draft, into);
    }

    /// Removes what was merged. Object ids from before no longer hold.
    pub fn drop_merged(&mut self) {
        let merged = std::mem::take(&mut self.merged);
        if merged.is_empty() {
            return;
        }
        let mut new_ids = vec![ObjectId::METASTORE; self.facts.objects.len()];
        for (place, id) in self.object_ids().filter(|id| !merged.contains_key(id)).enumerate() {
            new_ids[id.index()] = ObjectId(place as u32);
        }
        let renumber = |id: ObjectId| new_ids[merged.get(&id).unwrap_or(&id).index()];
        let mut old_ids = self.object_ids();
        self.facts.objects.retain(|_| old_ids.next().is_some_and(|id| !merged.contains_key(&id)));
        for object in &mut self.facts.objects {
            object.parent = renumber(object.parent);
            for link in object.details.iter_mut().flat_map(|details| &mut details.links) {
                link.source = renumber(link.source);
            }
        }
        let kept = std::mem::take(&mut self.ids).into_iter().filter(|(parent, _)| !merged.contains_key(parent));
        self.ids = kept.map(|(parent, children)| (renumber(parent), children)).collect();
        self.ids.values_mut().flat_map(|children| children.values_mut()).for_each(|id| *id = renumber(*id));
        self.recent = [ObjectId::METASTORE; 3];
        self.growing = ObjectId::METASTORE;
    }
}
