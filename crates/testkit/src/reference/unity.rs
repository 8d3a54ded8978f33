//! Unity Catalog.

use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Policy, PolicyKind, Sym, Topic};

use super::{Action, Judgement, Maybe, Model::Unity, No, Question, Truth, Yes, any};

impl Question<'_> {
    pub(super) fn unity(&self, action: Action) -> Option<Judgement> {
        let is_storage = matches!(self.kind(self.object), ObjectKind::ExternalLocation | ObjectKind::StorageCredential);
        let (privilege, also) = match (action, self.kind(self.object)) {
            (Action::Manage, _) => return Some(self.unity_manage()),
            (Action::Read, _) if self.is_table_like() => (self.holds("SELECT"), Yes),
            (Action::Write, _) if self.is_table_like() && !self.is_read_only() => {
                let in_part = any(self.levels().map(|id| self.recorded(Unity, id, &["INSERT", "UPDATE", "DELETE"])));
                (self.holds("MODIFY").or(in_part.and(Maybe)), self.holds("SELECT"))
            }
            (Action::Read, ObjectKind::Volume) => (self.holds("READ_VOLUME"), Yes),
            (Action::Write, ObjectKind::Volume) => (self.holds("WRITE_VOLUME"), Yes),
            (Action::Execute, ObjectKind::Function) => (self.holds("EXECUTE"), Yes),
            (Action::Read, _) if is_storage => (self.holds("READ_FILES"), Yes),
            (Action::Write, _) if is_storage => (self.holds("WRITE_FILES"), self.holds("READ_FILES")),
            _ => return None,
        };
        let gates = if is_storage { Yes } else { self.use_catalog().and(self.use_schema()) };
        Some(Judgement { privilege, everything: privilege.and(also).and(gates).and(self.binding(action)) })
    }

    fn unity_manage(&self) -> Judgement {
        let admin = self.recorded_owner(Unity, ObjectId::METASTORE).unwrap_or(No);
        let (mut privilege, mut everything) = (admin, No);
        for id in self.levels() {
            let granted = self.recorded(Unity, id, &["MANAGE"]).or(self.unseen_grants(id));
            let held = granted.or(self.owns(id)).or(self.by_policy(id, "MANAGE"));
            let gates = match self.kind(id).container() {
                ObjectKind::Schema => self.use_catalog().and(self.use_schema()),
                ObjectKind::Catalog => self.use_catalog(),
                _ => Yes,
            };
            privilege = privilege.or(held);
            everything = everything.or(held.and(gates));
        }
        let denied =
            Truth::maybe_if(self.facts.lineal(self.object).any(|id| self.policies(id, PolicyKind::Deny).count() > 0));
        Judgement { privilege, everything: admin.or(everything.and(denied.not())) }
    }

    fn owns(&self, id: ObjectId) -> Truth {
        self.recorded_owner(Unity, id).unwrap_or(Maybe)
    }

    fn granted_on(&self, id: ObjectId, privilege: &str) -> Truth {
        let recorded = self.recorded(Unity, id, &[privilege, "ALL_PRIVILEGES"]);
        recorded.or(self.unseen_grants(id)).or(self.by_policy(id, privilege))
    }

    fn policies(&self, id: ObjectId, kind: PolicyKind) -> impl Iterator<Item = &Policy> {
        self.facts[id].details().policies.iter().filter(move |policy| policy.kind == kind)
    }

    fn by_policy(&self, id: ObjectId, privilege: &str) -> Truth {
        let is_among = |names: &[Sym]| any(names.iter().map(|&name| self.viewer.acts_as(Unity, &self.facts[name])));
        let gives_it = |policy: &&Policy| policy.privileges.iter().any(|&given| &self.facts[given] == privilege);
        any(self.policies(id, PolicyKind::Grant).filter(gives_it).map(|policy| is_among(&policy.to))).and(Maybe)
    }

    fn inheritance(&self) -> Truth {
        let model = self.facts.attribute(ObjectId::METASTORE, AttributeKey::PrivilegeModel);
        if matches!(model, "" | "1.0") { Yes } else { Maybe }
    }

    /// A data privilege, from the object, its owner or above.
    fn holds(&self, privilege: &str) -> Truth {
        any(self.levels().map(|id| match self.kind(id) {
            ObjectKind::Catalog | ObjectKind::Schema => self.granted_on(id, privilege).and(self.inheritance()),
            _ => self.granted_on(id, privilege).or(self.owns(id)),
        }))
    }

    fn gate(&self, kind: ObjectKind, privilege: &str) -> Truth {
        let usage = |id| self.recorded(Unity, id, &["USAGE"]).and(Maybe);
        any(self.level(kind).map(|id| self.granted_on(id, privilege).or(self.owns(id)).or(usage(id))))
    }

    fn use_catalog(&self) -> Truth {
        self.gate(ObjectKind::Catalog, "USE_CATALOG")
    }

    fn use_schema(&self) -> Truth {
        let on_catalog = any(self.level(ObjectKind::Catalog).map(|id| self.granted_on(id, "USE_SCHEMA")));
        self.gate(ObjectKind::Schema, "USE_SCHEMA").or(on_catalog.and(self.inheritance()))
    }

    fn is_read_only(&self) -> bool {
        let is_borrowed = |id| {
            let kind = self.facts.attribute(id, AttributeKey::Type);
            matches!(kind, "FOREIGN" | "FOREIGN_CATALOG" | "DELTASHARING_CATALOG")
        };
        self.facts.is_view(self.object) || self.levels().any(is_borrowed)
    }

    fn binding(&self, action: Action) -> Truth {
        let facts = self.facts;
        let isolated = |&id: &ObjectId| facts.attribute(id, AttributeKey::Isolation) == "ISOLATED";
        let Some(catalog) = self.level(ObjectKind::Catalog).filter(isolated) else { return Yes };
        let ours: Vec<_> =
            facts[ObjectId::METASTORE].attributes_of(AttributeKey::Workspace).map(|it| it.value).collect();
        let is_bound = facts[catalog].details().bindings.iter().any(|binding| {
            (ours.is_empty() || ours.contains(&binding.workspace)) && !(binding.read_only && action == Action::Write)
        });
        let are_loaded = facts.is_complete(catalog, Topic::Bindings) || !facts[catalog].details().bindings.is_empty();
        Truth::of(is_bound).or(Truth::maybe_if(!are_loaded))
    }
}
