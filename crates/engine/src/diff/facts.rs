//! Finds the facts that differ. One that a state's sources would not have shown is a matter of coverage, and no cause.

use foldhash::{HashMap, HashSet};
use grantmap_model::{AttributeKey, ObjectId, Topic};

use super::{
    Basis, NEW, OLD, SIDES,
    marks::{Bearing, Marks},
    masks::Memo,
    pairing::{Objects, People, latest},
    set::Set,
};
use crate::{
    Action, Engine, PrincipalId, Route, Truth,
    graph::{Holding, Relation},
    rules::{Held, Rights},
    setting::{Circumstance, circumstances},
};

/// A fact that differs. Where there is a side, it is the state that has the fact; other numbers are those of pairs.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fact {
    Holding(usize, Holding),
    Owner(u32),
    Membership(usize, PrincipalId, PrincipalId),
    Principal(usize, PrincipalId),
    Status(u32),
    Object(usize, ObjectId),
    Guards(u32),
    /// A position in [`Marks::mask_words`].
    Mask(usize),
    View(u32),
    Setting(u32),
    /// A position in that state's ways to files.
    Way(usize, usize),
    /// Some principals can act as `persona` in that state only.
    Leap {
        side: usize,
        persona: (usize, PrincipalId),
        first: u32,
        count: usize,
    },
}

/// Of a view: whether it is opened rather than needed, its number, and how surely.
type Source = (bool, Option<u32>, Truth);

pub(super) struct Finder<'a> {
    pub engines: [&'a Engine; 2],
    pub basis: Basis<'a>,
    pub people: &'a People,
    pub objects: &'a Objects,
    pub facts: Vec<Fact>,
    pub marks: Marks,
    /// How many facts each state has that the other's sources would not have shown.
    pub unseen: [usize; 2],
    pub memo: Memo,
    /// By the object that opens a way, and its holder: one cause for all that it opens.
    openers: HashMap<(Option<u32>, u32), u32>,
}

impl<'a> Finder<'a> {
    pub fn run(engines: [&'a Engine; 2], basis: Basis<'a>, people: &'a People, objects: &'a Objects) -> Self {
        let (facts, marks, unseen, memo, openers) = Default::default();
        let mut finder = Self { engines, basis, people, objects, facts, marks, unseen, memo, openers };
        finder.principals();
        finder.memberships();
        let mut buffers = Default::default();
        for (number, &pair) in (0..).zip(&objects.pairs) {
            if let [Some(old), Some(new)] = pair {
                finder.holdings(number, [old, new], &mut buffers);
                finder.setting(number, [old, new]);
                finder.masks(number, [old, new]);
            } else if objects.lineal(number).nth(1).is_some_and(|parent| !objects.ids(parent).contains(&None)) {
                let (side, id) = latest(pair);
                let cause = finder.cause(Fact::Object(side, id));
                finder.marks.rewired.insert(number, cause);
                finder.marks.add(number, Bearing::Existence, &finder.possible_audience(side, id), cause);
            }
        }
        finder.ways_to_files();
        finder.ways_to_identities();
        finder.marks.sort(objects.pairs.len());
        finder
    }

    pub fn cause(&mut self, fact: Fact) -> u32 {
        self.facts.push(fact);
        self.facts.len() as u32 - 1
    }

    fn members(&self, side: usize, holder: PrincipalId) -> &'a Set {
        self.people.members(self.engines[side], side, holder)
    }

    fn principals(&mut self) {
        let (arrivals, statuses) = (self.marks.crowd(), self.marks.crowd());
        self.marks.mark(0, Bearing::Existence, arrivals);
        self.marks.mark(0, Bearing::Rights(Held::sure(Rights::DEACTIVATED)), statuses);
        let with_status = self.engines.map(|engine| {
            engine.snapshot.identities.iter().filter(|it| it.active.is_some()).map(|it| it.name).collect::<HashSet<_>>()
        });
        for (number, &pair) in (0..).zip(&self.people.pairs) {
            let (side, id) = latest(pair);
            let (crowd, fact) = match pair {
                [Some(old), Some(new)] => {
                    let [old, new] = [self.engines[OLD].principal(old), self.engines[NEW].principal(new)];
                    if old.active == new.active
                        || !with_status[OLD].contains(&old.name)
                        || !with_status[NEW].contains(&new.name)
                    {
                        continue;
                    }
                    (statuses, Fact::Status(number))
                }
                _ if self.people.exists(1 - side, number) => continue,
                // No list of recipients is known to be whole; their shares tell what they gain or lose.
                _ if self.engines[side].principal(id).kind == crate::PrincipalType::Recipient => continue,
                _ => (arrivals, Fact::Principal(side, id)),
            };
            let cause = self.cause(fact);
            self.marks.crowds[crowd as usize].add(&[number].into(), cause);
        }
    }

    fn memberships(&mut self) {
        let number = |side, (member, group)| (self.people.number(side, group), self.people.number(side, member));
        let edges = SIDES.map(|side| {
            let mut all: Vec<_> = self.engines[side].directory.memberships.iter().map(|&it| number(side, it)).collect();
            all.sort_unstable();
            all.dedup();
            all
        });
        for side in SIDES {
            let (engine, other) = (self.engines[side], self.engines[1 - side]);
            let mut crowds: HashMap<PrincipalId, (u32, Set)> = HashMap::default();
            for &(group, member) in lacking(&edges[side], &edges[1 - side]) {
                let [groups, members] = [group, member].map(|number| self.people.pairs[number as usize]);
                let is_shown = groups[1 - side].is_some_and(|id| other.principal(id).members_known)
                    || other.snapshot.is_complete(ObjectId::METASTORE, Topic::Memberships);
                if self.basis.is_recorded() && !is_shown {
                    self.unseen[side] += 1;
                    continue;
                }
                let (Some(group_id), Some(member_id)) = (groups[side], members[side]) else { continue };
                if !self.people.exists(1 - side, member) && !engine.principal(member_id).is_group {
                    continue;
                }
                let cause = self.cause(Fact::Membership(side, member_id, group_id));
                for holder in engine.graph.ancestry(group_id).order {
                    let (crowd, moved) = crowds.entry(holder).or_insert_with(|| self.mark_holdings_of(side, holder));
                    let who = self.members(side, member_id) & &*moved;
                    self.marks.crowds[*crowd as usize].add(&who, cause);
                }
            }
        }
    }

    /// Also tells who acts as the group in this state only.
    fn mark_holdings_of(&mut self, side: usize, group: PrincipalId) -> (u32, Set) {
        let mut moved = self.members(side, group).clone();
        if let Some(twin) = self.people.pairs[self.people.number(side, group) as usize][1 - side] {
            moved -= self.members(1 - side, twin);
        }
        let crowd = self.marks.crowd();
        self.marks.moves.entry(self.people.number(side, group)).or_default().push(crowd);
        for holding in self.engines[side].graph.holdings_of(group).take_while(|_| !moved.is_empty()) {
            if let Some(object) = self.objects.number(side, holding.object).filter(|_| holding.held != Held::NONE) {
                self.marks.mark(object, Bearing::Rights(holding.held), crowd);
            }
        }
        (crowd, moved)
    }

    fn holdings(&mut self, object: u32, ids: [ObjectId; 2], keys: &mut [Vec<(u32, Held, &'a str)>; 2]) {
        let (engines, people) = (self.engines, self.people);
        let key = |side: usize, holding: Holding| {
            let privilege = engines[side].privilege_of(holding).filter(|_| !engines[side].is_ownership(holding));
            (people.number(side, holding.holder), holding.held, privilege.unwrap_or_default())
        };
        for side in SIDES {
            keys[side].clear();
            keys[side].extend(engines[side].graph.holdings_on(ids[side]).map(|holding| key(side, holding)));
            keys[side].sort_unstable();
        }
        if keys[OLD] == keys[NEW] {
            return;
        }
        let mut owner = None;
        for side in SIDES {
            let engine = engines[side];
            for holding in engine.graph.holdings_on(ids[side]) {
                if keys[1 - side].binary_search(&key(side, holding)).is_ok() {
                    continue;
                }
                if self.basis.is_recorded() && !self.would_show(1 - side, holding, ids) {
                    self.unseen[side] += 1;
                    continue;
                }
                let holder = people.number(side, holding.holder);
                let cause = if engine.is_ownership(holding) {
                    *owner.get_or_insert_with(|| self.cause(Fact::Owner(object)))
                } else if holding.edge.relation == Relation::Unlocks {
                    let opener = (self.objects.number(side, ObjectId(holding.edge.fact)), holder);
                    let cause = self.openers.get(&opener).copied();
                    let cause = cause.unwrap_or_else(|| self.cause(Fact::Holding(side, holding)));
                    *self.openers.entry(opener).or_insert(cause)
                } else {
                    self.cause(Fact::Holding(side, holding))
                };
                if engine.snapshot[ids[side]].parent == ObjectId::METASTORE {
                    self.openers.insert((Some(object), holder), cause);
                }
                if holding.held != Held::NONE {
                    self.marks.add(object, Bearing::Rights(holding.held), &self.possible_members(side, holding), cause);
                }
            }
        }
    }

    fn possible_members(&self, side: usize, holding: Holding) -> Set {
        match self.engines[side].graph.opened_by(holding.holder) {
            Some(_) => self.people.everyone(),
            None => self.members(side, holding.holder).clone(),
        }
    }

    /// Whether the sources of the state that lacks the holding would have shown it.
    fn would_show(&self, lacks: usize, holding: Holding, ids: [ObjectId; 2]) -> bool {
        let (engine, other) = (self.engines[lacks], self.engines[1 - lacks]);
        let covers = |topic| covers_as_much(self.engines, ids, lacks, topic);
        let grants = engine.snapshot[ids[lacks]].kind.grants_topic();
        match holding.edge.relation {
            _ if other.is_ownership(holding) => {
                let mut is_known = ids[lacks] != ObjectId::METASTORE || !engine.owner_names(ids[lacks]).is_empty();
                let hive = engine.settings.of(ids[lacks]).shape.hive;
                circumstances(&engine.snapshot, ids[lacks], hive, |it, _| is_known &= it != Circumstance::OwnerMissing);
                is_known
            }
            Relation::Granted => covers(grants),
            Relation::ByPolicy => covers(Topic::Policies),
            Relation::Unlocks => {
                self.objects.number(1 - lacks, ObjectId(holding.edge.fact)).is_some() && covers(Topic::OtherGrants)
            }
            _ => ids[lacks] == ObjectId::METASTORE && engine.principals().iter().any(|it| it.account_admin),
        }
    }

    /// Those who hold the privilege of any rule here. Holding only a gate gives no row.
    fn possible_audience(&self, side: usize, id: ObjectId) -> Set {
        let engine = self.engines[side];
        let setting = engine.settings.of(id);
        let routes = Route::ALL.iter().flat_map(|&route| Action::ALL.iter().map(move |&action| (action, route)));
        let ways = routes.flat_map(|(action, route)| setting.shape.ways(action, route));
        let privileges = ways.fold(Rights::NONE, |all, way| all.or(way[0].rights));
        if engine.snapshot.subtree(id).len() > 1 || setting.ambient.iter().any(|held| held.any(privileges) != Truth::No)
        {
            return self.people.everyone();
        }
        engine.holdings_for(id, privileges).fold(Set::default(), |all, it| all | self.members(side, it.holder))
    }

    fn setting(&mut self, object: u32, ids: [ObjectId; 2]) {
        let settings = SIDES.map(|side| self.engines[side].settings.of(ids[side]));
        let is_view = SIDES.iter().any(|&side| settings[side].shape.read_only);
        if is_view && self.sources_differ(ids) {
            let cause = self.cause(Fact::View(object));
            self.marks.rewired.insert(object, cause);
            return self.marks.add(object, Bearing::Setting, &self.people.everyone(), cause);
        }
        if settings[OLD] == settings[NEW] {
            return;
        }
        let both_state =
            |key| SIDES.iter().all(|&side| !self.engines[side].snapshot.attribute(ids[side], key).is_empty());
        let above = SIDES.map(|side| self.engines[side].settings.of(self.engines[side].snapshot[ids[side]].parent));
        let is_inherited = object != 0 && SIDES.iter().all(|&side| above[side].ambient == settings[side].ambient);
        let differs = if self.basis.is_recorded() {
            let binding = settings.map(|it| [Rights::UNBOUND, Rights::READ_ONLY].map(|stop| it.ambient[0].any(stop)));
            let is_rebound = binding[OLD] != binding[NEW] && !binding.as_flattened().contains(&Truth::Maybe);
            (is_rebound && both_state(AttributeKey::Isolation))
                || (settings[OLD].shape.read_only != settings[NEW].shape.read_only && both_state(AttributeKey::Type))
        } else {
            !is_inherited || settings[OLD].shape != settings[NEW].shape
        };
        if differs {
            let cause = self.cause(Fact::Setting(object));
            self.marks.add(object, Bearing::Setting, &self.people.everyone(), cause);
        }
    }

    /// Whether a view opens or needs other sources than it did, or has stopped or started working.
    fn sources_differ(&self, ids: [ObjectId; 2]) -> bool {
        let [old, new] = SIDES.map(|side| {
            let (engine, view) = (self.engines[side], ids[side]);
            let opened = engine.graph.bases_of(view).map(|(base, truth)| (true, base, truth));
            let needed =
                engine.views.unshielded.get(&view).into_iter().flatten().map(|&(base, truth)| (false, base, truth));
            let mut sources: Vec<_> = opened
                .chain(needed)
                .map(|(opens, base, truth)| (opens, self.objects.number(side, base), truth))
                .collect();
            sources.sort_unstable();
            (engine.views.broken.contains_key(&view), sources)
        });
        let is_certain = |(is_broken, sources): &(bool, Vec<Source>)| {
            (*is_broken || !sources.is_empty()) && sources.iter().all(|it| it.1.is_some() && it.2 == Truth::Yes)
        };
        old != new && (!self.basis.is_recorded() || (is_certain(&old) && is_certain(&new)))
    }
}

/// Whether one state's sources hold a topic at least as fully as the other's.
pub(super) fn covers_as_much(engines: [&Engine; 2], ids: [ObjectId; 2], side: usize, topic: Topic) -> bool {
    let extent = |side: usize| engines[side].snapshot.covered(ids[side], topic).map(|claim| claim.extent);
    extent(side) >= extent(1 - side)
}

/// The items of one sorted list that another lacks.
fn lacking<'a, T: Ord>(ours: &'a [T], theirs: &'a [T]) -> impl Iterator<Item = &'a T> {
    let mut theirs = theirs.iter().peekable();
    ours.iter().filter(move |item| {
        while theirs.next_if(|other| other < item).is_some() {}
        theirs.peek() != Some(item)
    })
}
