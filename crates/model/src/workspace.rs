//! Keeps apart what each of several workspaces has for itself: its Hive metastore and its local groups (HM-1, UC-35).

use foldhash::HashMap;

use crate::{
    Attribute, AttributeKey, Builder, GroupScope, Identity, IdentityKind, ObjectId, Origin, Snapshot, Sym, names,
};

impl Snapshot {
    /// The workspace that has this object for itself. Empty if it is shared, or if there is only one.
    pub fn workspace_of(&self, id: ObjectId) -> &str {
        let top = self.lineal(id).take_while(|&level| level != ObjectId::METASTORE).last();
        top.map_or("", |top| self.attribute(top, AttributeKey::LocalTo))
    }
}

impl Builder {
    /// Adds a snapshot of only such things, naming each as [`names::in_workspace`] does.
    pub fn absorb_workspace(&mut self, workspace: &str, mut local: Snapshot) {
        // They exist even if the list of groups was refused, and their members are then unknown.
        for name in [names::WORKSPACE_USERS, names::WORKSPACE_ADMINS] {
            let (name, kind, scope) = (local.strings.intern(name), IdentityKind::Group, GroupScope::Workspace);
            local.identities.push(Identity { name, kind, scope, origin: Origin::default(), ..Identity::default() });
        }
        let mut renamed: HashMap<Sym, Sym> = HashMap::default();
        for group in local.identities.iter_mut().filter(|identity| identity.scope == GroupScope::Workspace) {
            let name = local.strings.intern(&names::in_workspace(&local.strings[group.name], workspace));
            renamed.insert(std::mem::replace(&mut group.name, name), name);
        }
        let rename = |name: &mut Sym| *name = renamed.get(name).copied().unwrap_or(*name);
        for fact in &mut local.memberships {
            for (name, scope) in [(&mut fact.group, fact.group_scope), (&mut fact.member, fact.member_scope)] {
                if scope == GroupScope::Workspace {
                    rename(name);
                }
            }
        }
        for root in local.children(ObjectId::METASTORE).collect::<Vec<_>>() {
            let own = if local[root].name.is_empty() { local.short_name(root) } else { &local[local[root].name] };
            let name = names::in_workspace(own, workspace);
            let object = &mut local.objects[root.index()];
            object.name = local.strings.intern(&name);
            let value = local.strings.intern(workspace);
            object.attributes.push(Attribute { key: AttributeKey::LocalTo, value, origin: Origin::default() });
        }
        for object in &mut local.objects {
            object.grants.iter_mut().for_each(|grant| rename(&mut grant.principal));
            let owners = object.attributes.iter_mut().filter(|attribute| attribute.key == AttributeKey::Owner);
            owners.for_each(|owner| rename(&mut owner.value));
        }
        self.absorb(local);
    }
}
