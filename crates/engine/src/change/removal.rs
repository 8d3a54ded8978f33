//! The changes that take grants and ownerships away.

use grantmap_model::ObjectId;

use super::Change;
use crate::{
    Engine, PrincipalId, PrincipalType,
    directory::Realm,
    graph::{Holding, Relation},
};

impl Engine {
    /// Takes these holdings away, and nothing else. They are one principal's, in tree order.
    pub(crate) fn removals(&self, held: &[Holding]) -> Vec<Change> {
        let mut changes = Vec::new();
        for together in held.chunk_by(|a, b| a.object == b.object) {
            let Holding { holder, object, .. } = together[0];
            let (owned, granted): (Vec<Holding>, Vec<Holding>) =
                together.iter().partition(|&&it| self.is_ownership(it));
            let granted = granted.into_iter().filter(|holding| holding.edge.relation == Relation::Granted);
            let privileges: Vec<&str> = granted.filter_map(|holding| self.privilege_of(holding)).collect();
            let mut bystanders = Vec::new();
            for privilege in &privileges {
                let mut taken = self.privilege(self.recorded_name(holder), privilege, object);
                changes.push(Change::Revoke(taken.clone()));
                // REVOKE ALL PRIVILEGES takes single grants with it, and in Hive any REVOKE lifts a denial.
                taken.recorded.retain(|other| !privileges.contains(&&**other));
                bystanders.extend(Change::Revoke(taken).undo());
            }
            changes.extend(bystanders);
            changes.extend((!owned.is_empty()).then(|| self.handover(object, holder)));
        }
        changes
    }

    /// To the nearest other group that owns something above it.
    fn handover(&self, object: ObjectId, owner: PrincipalId) -> Change {
        let realm = Realm::of(self.settings.of(object).shape.hive);
        let above = self.snapshot.lineal(object).skip(1).filter(|&level| level != ObjectId::METASTORE);
        let mut owners =
            above.flat_map(|level| self.owner_names(level)).filter_map(|name| self.directory.grantee(name, realm));
        let is_fit = |&id: &PrincipalId| {
            id != owner && self.principal(id).kind == PrincipalType::Group && !self.principal(id).is_everyone
        };
        match owners.find(is_fit) {
            Some(group) => self.set_owner(object, self.recorded_name(group)),
            None => {
                let object = self.securable(object);
                Change::Manual {
                    step: format!("Choose a group to own {object}"),
                    undo: format!("Give {object} back to its earlier owner"),
                }
            }
        }
    }
}
