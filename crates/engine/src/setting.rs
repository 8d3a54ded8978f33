//! What holds for every principal on an object: its rules, its bindings, and the inputs that are missing.

use std::collections::BTreeSet;

use foldhash::HashMap;
use grantmap_model::{AttributeKey, ObjectId, ObjectKind, PolicyKind, Snapshot, Topic, names};

use crate::{
    Principal, PrincipalType,
    graph::Graph,
    rules::{self, Held, Rights, Shape},
};

/// A fact about an object, or the lack of one, that bears on everyone's access to it and to all beneath it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Circumstance {
    GrantsMissing,
    OwnerMissing,
    BindingsMissing,
    Unbound,
    BoundReadOnly,
    DenyPolicy,
}

pub(crate) fn circumstances(snapshot: &Snapshot, id: ObjectId, hive: bool, mut found: impl FnMut(Circumstance, Held)) {
    let object = &snapshot[id];
    if matches!(object.kind, ObjectKind::Metastore | ObjectKind::Mount | ObjectKind::CloudIdentity) {
        return;
    }
    // Entitlements and instance profiles are recorded on their holders, so they are as whole as those lists.
    let is_on_holders = object.kind == ObjectKind::InstanceProfile
        || (object.kind == ObjectKind::ClusterPolicy && snapshot[object.name].starts_with(names::UNRESTRICTED_POLICY));
    let grants_known = snapshot.is_complete(id, object.kind.grants_topic())
        && (!is_on_holders
            || [Topic::Users, Topic::Groups].into_iter().all(|list| snapshot.is_complete(ObjectId::METASTORE, list)));
    if !grants_known {
        found(Circumstance::GrantsMissing, rules::grantable(hive, object.kind));
    }
    // A Hive object may have no owner, and only a full list of its grants shows who holds OWN (HM-11).
    let owner_known = object.kind.has_permissions()
        || if hive { grants_known } else { !object.attribute(AttributeKey::Owner).is_empty() }
        || object.grants.iter().any(|grant| snapshot[grant.privilege] == *rules::OWN);
    if !owner_known {
        found(Circumstance::OwnerMissing, rules::ownership(hive, object.kind).weakened());
    }
    if object.details().policies.iter().any(|policy| policy.kind == PolicyKind::Deny) {
        found(Circumstance::DenyPolicy, Held::maybe(Rights::DENIED_MANAGE));
    }
    if object.parent == ObjectId::METASTORE && snapshot.attribute(id, AttributeKey::Isolation).ends_with("ISOLATED") {
        let bindings = &object.details().bindings;
        let workspaces: Vec<_> = snapshot[ObjectId::METASTORE].attributes_of(AttributeKey::Workspace).collect();
        let is_ours = |workspace| workspaces.is_empty() || workspaces.iter().any(|ours| ours.value == workspace);
        let all_read_only =
            bindings.iter().filter(|binding| is_ours(binding.workspace)).map(|binding| binding.read_only).min();
        match all_read_only {
            None if bindings.is_empty() && !snapshot.is_complete(id, Topic::Bindings) => {
                found(Circumstance::BindingsMissing, Held::maybe(Rights::UNBOUND));
            }
            None => found(Circumstance::Unbound, Held::sure(Rights::UNBOUND)),
            Some(true) => found(Circumstance::BoundReadOnly, Held::sure(Rights::READ_ONLY)),
            Some(false) => {}
        }
    }
}

/// Which doubts apply to a principal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Standing {
    /// It may be in groups whose members are unknown.
    Open,
    /// All its groups are known.
    Listed,
    /// A sharing recipient, whom no grant or ownership can reach.
    Outside,
}

impl Standing {
    pub fn of(principal: &Principal) -> Self {
        match principal.kind {
            PrincipalType::Recipient => Self::Outside,
            _ if principal.all_groups_listed => Self::Listed,
            _ => Self::Open,
        }
    }
}

/// Objects with equal settings differ only by the facts that name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Setting {
    pub shape: Shape,
    /// What everyone holds here, by [`Standing`].
    pub ambient: [Held; 3],
    /// A Hive view whose reader also needs access to some of its sources (HM-13).
    pub checks_reader: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    distinct: Vec<Setting>,
    numbers: HashMap<Setting, u32>,
    of_object: Vec<u32>,
    stretches: Vec<Stretch>,
}

/// Consecutive siblings with one setting. It starts where the one before it ends.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    pub end: u32,
    pub setting: u32,
    /// From 0 for the metastore to 3 for what is in a schema. Any other object is a stretch by itself.
    pub depth: u8,
    pub checks_reader: bool,
    /// On the first of a schema's stretches, if there are several and none checks its reader.
    pub rest: Option<Box<Rest>>,
}

/// A schema's further stretches. Its tables and views take turns, yet mostly get one verdict.
#[derive(Clone, Debug)]
pub(crate) struct Rest {
    pub stretches: usize,
    /// Each once.
    pub settings: Vec<u32>,
}

impl Settings {
    pub fn new(snapshot: &Snapshot, graph: &Graph) -> Self {
        let mut doubtful: HashMap<ObjectId, Held> = HashMap::default();
        for holding in graph.open_groups().flat_map(|group| graph.holdings_of(group)) {
            *doubtful.entry(holding.object).or_default() |= holding.held.weakened();
        }
        let mut settings = Self { of_object: Vec::with_capacity(snapshot.objects.len()), ..Self::default() };
        for id in snapshot.object_ids() {
            let parent = (id != ObjectId::METASTORE).then(|| *settings.of(snapshot[id].parent));
            let shape = shape(snapshot, id, parent.map(|parent| parent.shape));
            let [mut open, mut listed, mut outside] = parent.map_or([Held::NONE; 3], |parent| parent.ambient);
            circumstances(snapshot, id, shape.hive, |_, held| listed |= held);
            outside |= Held::sure(Rights::GUARDED).capped((!snapshot[id].details().guards.is_empty()).into());
            open |= listed | doubtful.get(&id).copied().unwrap_or_default();
            let number = settings.number(Setting { shape, ambient: [open, listed, outside], checks_reader: false });
            settings.of_object.push(number);
        }
        settings
    }

    fn number(&mut self, setting: Setting) -> u32 {
        if let Some(&last) = self.of_object.last().filter(|&&last| self.distinct[last as usize] == setting) {
            return last;
        }
        *self.numbers.entry(setting).or_insert_with(|| {
            self.distinct.push(setting);
            self.distinct.len() as u32 - 1
        })
    }

    #[inline]
    pub fn of(&self, id: ObjectId) -> &Setting {
        &self.distinct[self.number_of(id) as usize]
    }

    pub fn numbered(&self, number: u32) -> &Setting {
        &self.distinct[number as usize]
    }

    #[inline]
    pub fn number_of(&self, id: ObjectId) -> u32 {
        self.of_object[id.index()]
    }

    pub fn change(&mut self, id: ObjectId, change: impl FnOnce(&mut Setting)) {
        let mut setting = *self.of(id);
        change(&mut setting);
        self.of_object[id.index()] = self.number(setting);
    }

    /// Call once the settings are final.
    pub fn find_stretches(&mut self, snapshot: &Snapshot) {
        let mut stretches: Vec<Stretch> = Vec::new();
        for id in snapshot.object_ids() {
            let (setting, checks_reader) = (self.number_of(id), self.of(id).checks_reader);
            let depth = match snapshot[id].kind {
                ObjectKind::Metastore => 0,
                ObjectKind::Schema => 2,
                kind if kind.container() == ObjectKind::Schema => 3,
                _ => 1,
            };
            match stretches.last_mut() {
                Some(last) if (depth, last.depth) == (3, 3) && last.setting == setting && !checks_reader => {
                    last.end += 1
                }
                _ => stretches.push(Stretch { end: id.0 + 1, setting, depth, checks_reader, rest: None }),
            }
        }
        for siblings in stretches.chunk_by_mut(|a, b| (a.depth, b.depth) == (3, 3)) {
            if siblings.len() > 1 && !siblings.iter().any(|stretch| stretch.checks_reader) {
                let settings: BTreeSet<u32> = siblings[1..].iter().map(|stretch| stretch.setting).collect();
                let rest = Rest { stretches: siblings.len() - 1, settings: settings.into_iter().collect() };
                siblings[0].rest = Some(Box::new(rest));
            }
        }
        self.stretches = stretches;
    }

    pub fn stretches(&self) -> &[Stretch] {
        &self.stretches
    }

    pub fn distinct_count(&self) -> usize {
        self.distinct.len()
    }
}

fn shape(snapshot: &Snapshot, id: ObjectId, parent: Option<Shape>) -> Shape {
    let kind = snapshot[id].kind;
    let stated_type = snapshot.attribute(id, AttributeKey::Type);
    let has_rows = match kind {
        ObjectKind::Table | ObjectKind::AnyFile => true,
        ObjectKind::Catalog | ObjectKind::Schema => {
            snapshot.subtree(id).len() == 1 && !snapshot.is_complete(id, Topic::Tables)
        }
        _ => false,
    };
    let is_read_only_type = stated_type.ends_with("VIEW")
        || matches!(stated_type, "FOREIGN" | "FOREIGN_CATALOG" | "DELTASHARING_CATALOG" | "READ_ONLY");
    Shape {
        hive: if snapshot[id].parent == ObjectId::METASTORE {
            snapshot.is_hive(id)
        } else {
            parent.is_some_and(|parent| parent.hive)
        },
        kind,
        has_rows,
        read_only: is_read_only_type || parent.is_some_and(|parent| parent.read_only),
    }
}
