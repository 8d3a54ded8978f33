//! Turns collected facts into a snapshot: tree order, each fact once, and a list of where sources disagree.

use crate::{AttributeKey, Details, Disagreement, Grant, Identity, Object, ObjectId, Snapshot, Strings, Sym, column};

pub(crate) fn finish(mut facts: Snapshot) -> Snapshot {
    sort_into_tree_order(&mut facts);
    for id in facts.object_ids() {
        merge_object(&mut facts, id);
    }
    merge_identities(&mut facts);
    facts.memberships.sort_by_key(|fact| (fact.group, fact.group_scope, fact.member, fact.member_scope, fact.indirect));
    facts.memberships.dedup_by_key(|fact| (fact.group, fact.group_scope, fact.member, fact.member_scope));
    unique_by(&mut facts.delegations, |fact| (fact.holder, fact.kind, fact.target));
    unique_by(&mut facts.disagreements, |fact| (fact.subject.clone(), fact.field.clone(), fact.values[1].0.clone()));
    facts
}

/// Sorts by the key, and keeps the first fact recorded for each.
fn unique_by<T, K: Ord>(facts: &mut Vec<T>, key: impl Fn(&T) -> K) {
    facts.sort_by_key(&key);
    facts.dedup_by_key(|fact| key(fact));
}

pub(crate) fn merge_grants(grants: &mut Vec<Grant>) {
    grants.sort_unstable_by_key(|grant| (grant.principal, grant.privilege, grant.basis, grant.origin));
    grants.dedup_by_key(|grant| (grant.principal, grant.privilege));
}

fn sort_into_tree_order(facts: &mut Snapshot) {
    let mut by_parent: Vec<ObjectId> = facts.object_ids().skip(1).collect();
    by_parent.sort_by_key(|&id| facts[id].parent);
    let mut first_child = vec![u32::MAX; facts.objects.len()];
    let mut start = 0;
    for siblings in by_parent.chunk_by_mut(|&a, &b| facts[a].parent == facts[b].parent) {
        siblings.sort_by_cached_key(|&id| (facts[id].kind, &facts[facts[id].name]));
        first_child[facts[siblings[0]].parent.index()] = start;
        start += siblings.len() as u32;
    }

    let mut new_ids = vec![ObjectId::METASTORE; facts.objects.len()];
    let mut pending = vec![ObjectId::METASTORE];
    let mut next = 0;
    while let Some(id) = pending.pop() {
        new_ids[id.index()] = ObjectId(next);
        next += 1;
        let from_first = by_parent.get(first_child[id.index()] as usize..).unwrap_or_default();
        let count = from_first.iter().take_while(|&&child| facts[child].parent == id).count();
        pending.extend(from_first[..count].iter().rev());
    }

    for object in &mut facts.objects {
        object.parent = new_ids[object.parent.index()];
        for link in object.details.iter_mut().flat_map(|details| &mut details.links) {
            link.source = new_ids[link.source.index()];
        }
    }
    // Moved in place, because a second copy would stay in the browser's memory for good.
    for place in 0..new_ids.len() {
        while new_ids[place].index() != place {
            let target = new_ids[place].index();
            facts.objects.swap(place, target);
            new_ids.swap(place, target);
        }
    }
}

fn merge_object(facts: &mut Snapshot, id: ObjectId) {
    let Snapshot { objects, strings, .. } = facts;
    let object = &mut objects[id.index()];
    merge_grants(&mut object.grants);
    merge_attributes(object, strings);
    if let Some(details) = &mut object.details {
        merge_details(details, strings);
    }
    merge_columns(facts, id);
    for at in 1..facts[id].attributes.len() {
        let pair = [facts[id].attributes[at - 1], facts[id].attributes[at]];
        if let Some(field) = single_valued(pair[0].key).filter(|_| pair[0].key == pair[1].key) {
            facts.disagreements.push(Disagreement {
                subject: facts.full_name(id),
                field: field.to_owned(),
                values: pair.map(|attribute| (facts[attribute.value].to_owned(), attribute.origin)),
            });
        }
    }
}

pub(crate) fn merge_columns(facts: &mut Snapshot, id: ObjectId) {
    for [kept, other] in column::merge(&mut facts.objects[id.index()].columns, &facts.strings) {
        facts.disagreements.push(Disagreement {
            subject: format!("{}.{}", facts.full_name(id), &facts[kept.name]),
            field: "type".to_owned(),
            values: [kept, other].map(|column| (facts[column.data_type].to_owned(), column.origin)),
        });
    }
}

/// The name of an attribute of which two values mean a real conflict, rather than two ways of printing one value.
fn single_valued(key: AttributeKey) -> Option<&'static str> {
    match key {
        AttributeKey::Owner => Some("owner"),
        AttributeKey::Type => Some("type"),
        AttributeKey::Location => Some("location"),
        AttributeKey::Definition => Some("definition"),
        AttributeKey::Isolation => Some("isolation"),
        _ => None,
    }
}

fn merge_attributes(object: &mut Object, strings: &Strings) {
    let attributes = &mut object.attributes;
    attributes.sort_by(|a, b| {
        let latest_first = || strings[b.value].cmp(&strings[a.value]);
        a.key
            .cmp(&b.key)
            .then_with(|| if a.key == AttributeKey::RefreshedAt { latest_first() } else { a.origin.cmp(&b.origin) })
    });
    let mut at = 1;
    while let Some(&attribute) = attributes.get(at) {
        let mut earlier = attributes[..at].iter().filter(|earlier| earlier.key == attribute.key);
        let words = |sym: Sym| strings[sym].split_whitespace();
        if earlier.any(|earlier| words(earlier.value).eq(words(attribute.value))) {
            attributes.remove(at);
        } else {
            at += 1;
        }
    }
}

fn merge_details(details: &mut Details, strings: &Strings) {
    let column = |name: Sym| strings[name].to_lowercase();
    unique_by(&mut details.covered, |claim| (claim.topic, claim.extent));
    unique_by(&mut details.bindings, |binding| (binding.workspace, binding.read_only));
    unique_by(&mut details.tags, |tag| (column(tag.column), tag.key, tag.value));
    unique_by(&mut details.guards, |guard| (column(guard.column), guard.function));
    unique_by(&mut details.policies, |policy| policy.name);
    unique_by(&mut details.links, |link| (link.kind, link.source, link.source_column, link.column));
    unique_by(&mut details.cloud_roles, |role| (role.place, role.writes, role.certain));
    details.usage.sort_by_key(|usage| (usage.principal, std::cmp::Reverse(&strings[usage.day])));
    details.usage.dedup_by_key(|usage| usage.principal);
}

fn merge_identities(facts: &mut Snapshot) {
    let Snapshot { identities, strings, disagreements, .. } = facts;
    let key = |identity: &Identity| (identity.name, identity.kind, identity.scope);
    identities.sort_by_key(key);
    identities.dedup_by(|other, kept| {
        if key(kept) != key(other) {
            return false;
        }
        if kept.active.zip(other.active).is_some_and(|(a, b)| a != b) {
            // Taking the account as active can only overstate its access.
            let (active, inactive) = if kept.active == Some(true) { (*kept, *other) } else { (*other, *kept) };
            disagreements.push(Disagreement {
                subject: strings[kept.name].to_owned(),
                field: "status".to_owned(),
                values: [("active".to_owned(), active.origin), ("deactivated".to_owned(), inactive.origin)],
            });
        }
        fill(&mut kept.display_name, other.display_name);
        fill(&mut kept.id, other.id);
        kept.active = kept.active.max(other.active);
        kept.from_provider = kept.from_provider.max(other.from_provider);
        kept.members = kept.members.max(other.members);
        kept.account_admin |= other.account_admin;
        kept.all_groups_listed |= other.all_groups_listed;
        true
    });
}

fn fill(kept: &mut Sym, other: Sym) {
    if kept.is_empty() {
        *kept = other;
    }
}
