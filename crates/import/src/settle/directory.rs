//! Joins what SCIM and Terraform say by id, across files and pages.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use grantmap_model::{Builder, Delegation, Extent, Identity, IdentityKind, Membership, ObjectId, Origin, Sym, Topic};

/// A principal as a member list names it.
#[derive(Clone, Copy, Default)]
pub struct Reference {
    pub id: Sym,
    pub kind: Option<IdentityKind>,
    /// A label, except for a group, whose name it is.
    pub display: Sym,
}

/// A list of principals, or a page of one.
pub struct Page {
    pub kind: IdentityKind,
    /// How long the whole list is, if it says.
    pub total: Option<u64>,
    /// Each by its id, or by its name if it has none.
    pub entries: Vec<Sym>,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Directory {
    pub pages: Vec<Page>,
    /// A group's place among the identities, and its `members`.
    pub members: Vec<(usize, Vec<Reference>)>,
    /// A principal's place among the identities, one of its `groups`, and whether it is in that one indirectly.
    pub groups: Vec<(usize, Reference, bool)>,
    /// A group and a member, from a source that lists only some.
    pub pairs: Vec<(Reference, Reference, Origin)>,
    /// Roles whose target is still a group's id.
    pub group_roles: Vec<Delegation>,
}

impl Directory {
    pub fn join(self, builder: &mut Builder) {
        let complete = cover_lists(&self.pages, builder);

        let mut by_id: HashMap<Sym, Vec<Identity>> = HashMap::default();
        for identity in builder.identities().iter().filter(|identity| !identity.id.is_empty()) {
            by_id.entry(identity.id).or_default().push(*identity);
        }
        let find = |reference: Reference| {
            let same_id = by_id.get(&reference.id).into_iter().flatten();
            let found = same_id.copied().find(|identity| reference.kind.is_none_or(|kind| kind == identity.kind));
            let is_named_group = reference.kind == Some(IdentityKind::Group) && !reference.display.is_empty();
            found.or(is_named_group.then_some(Identity {
                name: reference.display,
                kind: IdentityKind::Group,
                ..Identity::default()
            }))
        };

        for role in self.group_roles {
            match find(Reference { id: role.target, kind: Some(IdentityKind::Group), ..Reference::default() }) {
                Some(group) => builder.delegations().push(Delegation { target: group.name, ..role }),
                None => builder.source_mut(role.origin.0).note(UNJOINED),
            }
        }

        let mut extents = Vec::new();
        for (place, members) in self.members {
            let group = builder.identities()[place];
            let found: Vec<Identity> = members.iter().copied().filter_map(find).collect();
            found.iter().for_each(|member| add(builder, &group, member, false, group.origin));
            let extent = if found.len() == members.len() { Extent::Complete } else { Extent::Partial };
            if extent == Extent::Partial {
                builder.source_mut(group.origin.0).note(UNJOINED);
            }
            builder.identities()[place].members = Some(extent);
            extents.push((extent, Origin(group.origin.0, 0)));
        }
        if let Some(&(extent, origin)) = extents.iter().min() {
            let has_all_groups = complete.get(&IdentityKind::Group).is_some_and(|&count| count <= extents.len());
            builder.cover(
                ObjectId::METASTORE,
                Topic::Memberships,
                if has_all_groups { extent } else { Extent::Partial },
                origin,
            );
        }

        // Seen from its members, a group is whole only if everyone who could be in it was listed.
        let is_everyone_listed =
            [IdentityKind::User, IdentityKind::ServicePrincipal].iter().all(|kind| complete.contains_key(kind));
        let extent = if is_everyone_listed { Extent::Complete } else { Extent::Partial };
        let mut seen = HashSet::default();
        let mut add_outside =
            |builder: &mut Builder, group: Identity, member: Option<Identity>, indirect, extent, origin: Origin| {
                match member {
                    Some(member) => add(builder, &group, &member, indirect, origin),
                    None => builder.source_mut(origin.0).note(UNJOINED),
                }
                if seen.insert((group.name, group.scope, extent)) {
                    builder.identities().push(Identity { members: Some(extent), origin, ..group });
                    builder.cover(ObjectId::METASTORE, Topic::Memberships, Extent::Partial, Origin(origin.0, 0));
                }
            };
        for (place, group, indirect) in self.groups {
            let member = builder.identities()[place];
            match find(group) {
                Some(group) => {
                    let extent = if member.kind == IdentityKind::Group { Extent::Partial } else { extent };
                    add_outside(builder, group, Some(member), indirect, extent, member.origin);
                }
                None => builder.source_mut(member.origin.0).note(UNJOINED),
            }
        }
        for (group, member, origin) in self.pairs {
            match find(group) {
                Some(group) => add_outside(builder, group, find(member), false, Extent::Partial, origin),
                None => builder.source_mut(origin.0).note(UNJOINED),
            }
        }
    }
}

const UNJOINED: &str =
    "Some entries name an id that no loaded list has. Add the lists of users, service principals and groups.";

fn add(builder: &mut Builder, group: &Identity, member: &Identity, indirect: bool, origin: Origin) {
    builder.memberships().push(Membership {
        group: group.name,
        group_scope: group.scope,
        member: member.name,
        member_kind: Some(member.kind),
        member_scope: member.scope,
        indirect,
        origin,
    });
}

/// Gives the kinds whose lists are whole, with their lengths.
fn cover_lists(pages: &[Page], builder: &mut Builder) -> BTreeMap<IdentityKind, usize> {
    let mut lists: HashMap<(IdentityKind, Option<u64>), HashSet<Sym>> = HashMap::default();
    for page in pages {
        lists.entry((page.kind, page.total)).or_default().extend(&page.entries);
    }
    let mut complete = BTreeMap::new();
    for page in pages {
        let length = lists[&(page.kind, page.total)].len();
        let extent = match page.total.filter(|&total| total > length as u64) {
            Some(total) => {
                let note = format!("The list has {total} entries, and the pages that were loaded hold {length}.");
                builder.source_mut(page.origin.0).note(&note);
                Extent::Partial
            }
            None => {
                complete.insert(page.kind, length);
                Extent::Complete
            }
        };
        let topic = match page.kind {
            IdentityKind::User => Topic::Users,
            IdentityKind::ServicePrincipal => Topic::ServicePrincipals,
            IdentityKind::Group => Topic::Groups,
        };
        builder.cover(ObjectId::METASTORE, topic, extent, Origin(page.origin.0, 0));
    }
    complete
}
