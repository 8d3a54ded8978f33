//! What an entitlement gives a privilege on. Gates are taken as open, since each person may pass them by another grant.

use foldhash::HashMap;
use grantmap_model::{ObjectId, ObjectKind, names};
use roaring::{MultiOps, RoaringBitmap};
use serde::{Deserialize, Serialize};

use crate::{
    Action, Engine, PrincipalId, Route, Truth,
    exposure::SensitiveTables,
    findings::Role,
    graph::{Holding, Relation},
    rules::{Held, Rights, Shape},
    words::number,
};

const GATES: Rights = Rights::USE_CATALOG.or(Rights::USE_SCHEMA);

/// Counts of tables, views, volumes, functions and the like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opens {
    /// By [`Action`].
    pub actions: [u32; 4],
    /// Those behind a gate that it opens.
    pub gated: u32,
    /// Those that it gives a privilege on and that hold sensitive columns, or copies of them.
    pub sensitive: u32,
    /// Those with a mask that lets its holder through.
    pub unmasked: u32,
}

impl Opens {
    pub fn count(&self, action: Action) -> u32 {
        self.actions[action as usize]
    }

    /// "read 40, write 12"
    pub fn words(&self) -> String {
        let counts = Action::ALL.iter().map(|&action| (action.keyword(), self.count(action)));
        let counts = counts.chain([("unmask", self.unmasked)]).filter(|&(_, count)| count > 0);
        let parts: Vec<_> = counts.map(|(verb, count)| format!("{verb} {}", number(count))).collect();
        match self.gated {
            _ if !parts.is_empty() => parts.join(", "),
            0 => "no data".to_owned(),
            gated => format!("a gate to {}", number(gated)),
        }
    }
}

/// The objects behind [`Opens`].
#[derive(Clone, Default)]
pub(super) struct Opened {
    pub actions: [RoaringBitmap; 4],
    pub gated: RoaringBitmap,
}

/// The objects in a scope that hold data, by the rules that they follow.
pub(super) struct Leaves(Vec<(Shape, RoaringBitmap)>);

impl Leaves {
    pub fn new(engine: &Engine, inside: &RoaringBitmap) -> Self {
        let mut by_shape: Vec<(Shape, RoaringBitmap)> = Vec::new();
        for id in inside {
            let shape = engine.settings.of(ObjectId(id)).shape;
            if shape.has_rows || !matches!(shape.kind, ObjectKind::Metastore | ObjectKind::Catalog | ObjectKind::Schema)
            {
                match by_shape.iter_mut().find(|(known, _)| *known == shape) {
                    Some((_, ids)) => _ = ids.insert(id),
                    None => by_shape.push((shape, [id].into())),
                }
            }
        }
        by_shape.iter_mut().for_each(|(_, ids)| _ = ids.optimize());
        Self(by_shape)
    }

    /// Adds what these rights, held on this object, open.
    pub fn open(&self, engine: &Engine, (object, held): (ObjectId, Held), opened: &mut Opened) {
        let (range, with_gates) = (engine.snapshot.subtree(object), held | Held::sure(GATES));
        for (shape, ids) in self.0.iter().filter(|(_, ids)| ids.range(range.clone()).next().is_some()) {
            let mut beneath = RoaringBitmap::new();
            beneath.insert_range(range.clone());
            beneath &= ids;
            for &action in Action::ALL {
                // Whoever manages an object could read it too, but that is the point of calling it `manage`.
                let other = if action == Action::Manage { Route::Escalation } else { Route::Share };
                if [Route::Direct, other].iter().any(|&route| shape.verdict(action, route, with_gates).is_some()) {
                    opened.actions[action as usize] |= &beneath;
                }
            }
            if held.any(GATES) != Truth::No {
                opened.gated |= beneath;
            }
        }
    }
}

impl Engine {
    /// The ids of these objects and of all in them. With none, of every object.
    pub(super) fn ids_within(&self, scope: &[ObjectId]) -> RoaringBitmap {
        let mut inside = RoaringBitmap::new();
        for &root in if scope.is_empty() { &[ObjectId::METASTORE] } else { scope } {
            inside.insert_range(self.snapshot.subtree(root));
        }
        inside
    }

    /// Where a holding confers rights: on its object and, for a share, on what is shared.
    pub(super) fn conferred_by(&self, holding: Holding) -> impl Iterator<Item = (ObjectId, Held)> {
        let is_share = self.snapshot[holding.object].kind == ObjectKind::Share;
        let shared = is_share.then(|| self.graph.holdings_of(holding.holder)).into_iter().flatten();
        let shared = shared.filter(move |it| it.edge.relation == Relation::Unlocks && it.edge.fact == holding.object.0);
        std::iter::once(holding).chain(shared).map(|it| (it.object, it.held))
    }

    /// A principal and the groups that it is in, apart from those that everyone is in anyway.
    pub(super) fn own_ancestry(&self, principal: PrincipalId) -> impl Iterator<Item = PrincipalId> {
        self.graph.ancestry(principal).order.into_iter().filter(|&holder| !self.principal(holder).is_everyone)
    }
}

pub(super) struct Survey<'a> {
    engine: &'a Engine,
    inside: RoaringBitmap,
    leaves: Leaves,
    sensitive: SensitiveTables,
    /// What each principal's own holdings open, and whether one makes an admin.
    own: HashMap<PrincipalId, (Opened, bool)>,
    with_groups: HashMap<PrincipalId, (Opens, bool)>,
}

impl<'a> Survey<'a> {
    pub fn new(engine: &'a Engine, scope: &[ObjectId]) -> Self {
        let inside = engine.ids_within(scope);
        let (leaves, sensitive) = (Leaves::new(engine, &inside), engine.sensitive_tables(&inside));
        Self { engine, inside, leaves, sensitive, own: HashMap::default(), with_groups: HashMap::default() }
    }

    /// Whether the object is in the scope, or holds a part of it.
    pub fn is_near(&self, object: ObjectId) -> bool {
        self.inside.contains(object.0) || self.inside.range(self.engine.snapshot.subtree(object)).next().is_some()
    }

    fn count(&self, opened: &Opened, unmasked: u64) -> Opens {
        let sensitive = opened.actions.iter().map(|ids| ids & &self.sensitive.all).union();
        Opens {
            actions: opened.actions.each_ref().map(|ids| ids.len() as u32),
            gated: opened.gated.len() as u32,
            sensitive: sensitive.len() as u32,
            unmasked: unmasked as u32,
        }
    }

    pub fn of_holding(&self, holding: Holding) -> Opens {
        let mut opened = Opened::default();
        self.engine.conferred_by(holding).for_each(|rights| self.leaves.open(self.engine, rights, &mut opened));
        self.count(&opened, 0)
    }

    /// What acting as this principal opens, and whether it makes an admin.
    pub fn of_principal(&mut self, principal: PrincipalId) -> (Opens, bool) {
        if let Some(&known) = self.with_groups.get(&principal) {
            return known;
        }
        let (mut all, mut unmasked, mut is_admin) = (Opened::default(), RoaringBitmap::new(), false);
        for holder in self.engine.own_ancestry(principal) {
            let (own, is_own_admin) = self.own.entry(holder).or_insert_with(|| own(self.engine, &self.leaves, holder));
            all.actions.iter_mut().zip(&own.actions).for_each(|(all, own)| *all |= own);
            all.gated |= &own.gated;
            is_admin |= *is_own_admin;
            self.sensitive.unmasked_for.get(&holder).into_iter().for_each(|tables| unmasked |= tables);
        }
        let found = (self.count(&all, unmasked.len()), is_admin);
        self.with_groups.insert(principal, found);
        found
    }
}

fn own(engine: &Engine, leaves: &Leaves, holder: PrincipalId) -> (Opened, bool) {
    let (mut opened, mut is_admin) = (Opened::default(), engine.is_built_in(holder, names::WORKSPACE_ADMINS));
    for holding in engine.graph.holdings_of(holder) {
        leaves.open(engine, (holding.object, holding.held), &mut opened);
        is_admin |= engine.role(holding).is_some_and(|role| role <= Role::WorkspaceAdmin);
    }
    opened.actions.iter_mut().chain([&mut opened.gated]).for_each(|ids| _ = ids.optimize());
    (opened, is_admin)
}
