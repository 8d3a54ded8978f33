//! The facts that differ, as the changes that would lead from the old state to the new.

use super::{DiffView, NEW, OLD, facts::Fact};
use crate::Change;

impl DiffView<'_> {
    /// Revocations come first, since one may take away more than it names. What follows from other facts is left out.
    pub fn changes(self) -> Vec<Change> {
        let mut changes: Vec<Change> = self.diff.facts.iter().filter_map(|&fact| self.change(fact)).collect();
        changes.sort_by_key(|change| !matches!(change, Change::Revoke(_)));
        changes
    }

    fn change(self, fact: Fact) -> Option<Change> {
        let [old, new] = self.engines;
        Some(match fact {
            Fact::Holding(side, holding) => {
                let engine = self.engines[side];
                let recorded = engine.privilege_of(holding)?;
                let object = self.diff.objects.ids(self.diff.objects.number(side, holding.object)?)[OLD]?;
                let privilege = old.privilege(engine.recorded_name(holding.holder), recorded, object);
                match side {
                    OLD => Change::Revoke(privilege),
                    _ if recorded == privilege.privilege => Change::Grant(privilege),
                    _ => Change::Deny(privilege),
                }
            }
            Fact::Owner(object) => {
                let ids = self.diff.objects.ids(object);
                old.set_owner(ids[OLD]?, &new.snapshot[*new.owner_names(ids[NEW]?).first()?])
            }
            Fact::Membership(OLD, member, group) => Change::RemoveMember(old.member(member, group)),
            Fact::Membership(_, member, group) => Change::AddMember(new.member(member, group)),
            Fact::Object(..) | Fact::Guards(_) | Fact::Mask(_) | Fact::Principal(..) | Fact::Status(_) => {
                let words = self.words(fact);
                Change::Manual { step: words.to_string(), undo: format!("Take back this change: {words}") }
            }
            Fact::View(_) | Fact::Setting(_) | Fact::Way(..) | Fact::Leap { .. } => return None,
        })
    }
}
