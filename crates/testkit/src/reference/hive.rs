//! Hive table ACLs.

use grantmap_model::{ObjectId, ObjectKind, names::WORKSPACE_ADMINS};

use super::{Action, Judgement, Maybe, Model::Hive, Question, Truth, Yes, any};

impl Question<'_> {
    pub(super) fn hive(&self, action: Action) -> Option<Judgement> {
        let kind = self.kind(self.object);
        let holds_data = self.is_table_like() || kind == ObjectKind::AnyFile;
        let name = match action {
            Action::Read if holds_data => Some("SELECT"),
            Action::Write if holds_data && !self.facts.is_view(self.object) => Some("MODIFY"),
            Action::Execute if matches!(kind, ObjectKind::Function | ObjectKind::AnonymousFunction) => Some("SELECT"),
            Action::Manage => None,
            _ => return None,
        };
        // A container that is read or written stands in for a table inside it, which its owner does not own.
        let stands_in = name.is_some() && matches!(kind, ObjectKind::Catalog | ObjectKind::Schema);
        let owner = self.hive_owner(self.object).and(Truth::of(!stands_in));
        let owner_above = any(self.levels().map(|id| self.hive_owner(id))).and(Maybe);
        let granted = owner_above.or(any(name.map(|name| self.flows_down(self.object, &[name, "ALL_PRIVILEGES"]))));
        let denied = any(name.map(|name| self.flows_down(self.object, &[&format!("DENIED_{name}"), DENIED_ALL])));
        let gate = if stands_in || kind.container() == ObjectKind::Schema { self.usage() } else { Yes };

        let admin = self.viewer.acts_as(Hive, WORKSPACE_ADMINS);
        let everything = owner.or(granted.and(denied.not())).and(gate);
        Some(Judgement { privilege: admin.or(owner).or(granted), everything: admin.or(everything) })
    }

    fn flows_down(&self, to: ObjectId, privileges: &[&str]) -> Truth {
        let levels = self.facts.lineal(to).filter(|&id| id != ObjectId::METASTORE);
        any(levels.map(|id| self.recorded(Hive, id, privileges).or(self.unseen_grants(id))))
    }

    fn hive_owner(&self, id: ObjectId) -> Truth {
        if self.facts[id].grants.iter().any(|grant| &self.facts[grant.privilege] == "OWN") {
            return self.recorded(Hive, id, &["OWN"]);
        }
        self.recorded_owner(Hive, id).unwrap_or(Truth::No).or(self.unseen_grants(id))
    }

    fn usage(&self) -> Truth {
        let [schema, catalog] = [ObjectKind::Schema, ObjectKind::Catalog].map(|kind| self.level(kind));
        let [owns_schema, owns_catalog] = [schema, catalog].map(|id| any(id.map(|id| self.hive_owner(id))));
        let gate = schema.unwrap_or(self.object);
        let granted = self.flows_down(gate, &["USAGE", "USE", "ALL_PRIVILEGES"]).or(owns_catalog.and(Maybe));
        owns_schema.or(granted.and(self.flows_down(gate, &["DENIED_USAGE", DENIED_ALL]).not()))
    }
}

const DENIED_ALL: &str = "DENIED_ALL_PRIVILEGES";
