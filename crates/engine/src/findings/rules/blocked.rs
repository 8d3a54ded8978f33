//! Grants that a missing gate, a binding or a denial keeps from working.
//!
//! A group's own verdict is the least that its members get. So members are asked only when the group is blocked,
//! once for each gate, and only until one is found who is blocked too.

use foldhash::{HashMap, HashSet};
use grantmap_model::{ObjectId, ObjectKind};

use super::levels::Levels;
use crate::{
    Action, Engine, Phrase, PrincipalId, Route, Truth, Verdict,
    findings::{
        Rule, Severity,
        audit::{Audit, Cause, Charge},
        people::People,
        report::Telling,
    },
    graph::{Holding, Relation},
    rules::{Condition, Held, Rights, Shape, Way},
    words::counted,
};

/// What a grant is for.
#[derive(Clone, Copy)]
struct Purpose {
    shape: Shape,
    action: Action,
    way: Way,
    /// For a grant on a container: what may yet be granted further down.
    assumed: Held,
}

impl Purpose {
    fn of(engine: &Engine, holding: Holding) -> Option<Self> {
        let own = engine.settings.of(holding.object).shape;
        let (inner, below): (&[ObjectKind], _) = match own.kind {
            ObjectKind::Catalog => (&[ObjectKind::Table, ObjectKind::Volume, ObjectKind::Function], Rights::USE_SCHEMA),
            ObjectKind::Schema => (&[ObjectKind::Table, ObjectKind::Volume, ObjectKind::Function], Rights::NONE),
            _ => (&[], Rights::NONE),
        };
        let assumed = if inner.is_empty() { Held::NONE } else { Held::sure(below.or(Rights::SELECT)) };
        let shapes = inner.iter().map(|&kind| Shape { kind, has_rows: kind == ObjectKind::Table, ..own });
        shapes.chain([own]).find_map(|shape| {
            Action::ALL.iter().find_map(|&action| {
                let mut ways = shape.ways(action, Route::Direct).iter();
                let &way = ways.find(|way| way[0].truth(holding.held) == Truth::Yes)?;
                Some(Self { shape, action, way, assumed })
            })
        })
    }

    fn is_blocked(&self, held: Held) -> bool {
        self.shape.verdict(self.action, Route::Direct, held | self.assumed) == Some(Verdict::Blocked)
    }

    /// The conditions that fail, apart from a broken view's, which has a rule of its own.
    fn unmet(&self, held: Held) -> impl Iterator<Item = &'static Condition> + use<> {
        let held = held | self.assumed;
        self.way.iter().filter(move |part| part.rights != Rights::BASE_REFUSED && part.truth(held) == Truth::No)
    }

    fn missing(&self, engine: &Engine, principal: PrincipalId, object: ObjectId) -> Vec<(&'static str, ObjectId)> {
        let grantable = self.unmet(engine.held(principal, object)).filter(|part| !part.stops);
        grantable.map(|part| (part.label, place(engine, object, part.rights))).collect()
    }
}

/// Where a condition would have to be met.
fn place(engine: &Engine, object: ObjectId, rights: Rights) -> ObjectId {
    let kind = match rights {
        Rights::USE_CATALOG | Rights::UNBOUND | Rights::READ_ONLY => ObjectKind::Catalog,
        Rights::USE_SCHEMA | Rights::DENIED_USAGE => ObjectKind::Schema,
        _ => return object,
    };
    engine.snapshot.lineal(object).find(|&id| engine.snapshot[id].kind == kind).unwrap_or(object)
}

pub(super) fn find(audit: &mut Audit) {
    let engine = audit.engine;
    let mut levels = Levels::new(engine.principals().len());
    let mut purposes = HashMap::default();
    let mut stopped = HashMap::default();
    for object in engine.snapshot.object_ids() {
        let holdings = || engine.graph.holdings_on(object);
        levels.enter(&engine.snapshot, object, holdings().map(|holding| (holding.holder, holding.held)));
        let setting = engine.settings.of(object);
        if setting.shape.kind == ObjectKind::Catalog {
            stopped.clear();
        }
        for holding in holdings().filter(|holding| holding.edge.relation == Relation::Granted) {
            let (holder, people) = (holding.holder, &audit.people);
            let purpose = purposes.entry((setting.shape, holding.held)).or_insert_with(|| Purpose::of(engine, holding));
            let Some(purpose) = purpose else { continue };
            let held_by = |principal| {
                let conferred = people.ancestry(principal).iter().flat_map(|&holder| levels.of(holder));
                conferred.fold(setting.ambient[engine.standing(principal) as usize], |all, (_, held)| all | held)
            };
            let held = held_by(holder);
            if !purpose.is_blocked(held) || people.is_defunct(holder) || engine.is_ownership(holding) {
                continue;
            }
            let mut gates: Vec<_> =
                purpose.unmet(held).map(|part| (place(engine, object, part.rights), part)).collect();
            gates.sort_by_key(|&(place, _)| place);
            let found = gates.into_iter().find_map(|(place, part)| {
                let is_stopped = |member| {
                    let held = held_by(member);
                    part.truth(held | purpose.assumed) == Truth::No && purpose.is_blocked(held)
                };
                let truth = *stopped
                    .entry((holder, place, part.rights))
                    .or_insert_with(|| stops_someone(engine, holder, is_stopped));
                (truth != Truth::No).then_some((Cause::Gate(part.rights, place), truth))
            });
            if let Some((cause, truth)) = found {
                let charge = Charge::new(Rule::BlockedGrant, Severity::Low, holder);
                audit.report(charge.because(cause).certain(truth == Truth::Yes), holding);
            }
        }
    }
}

/// Whether an active individual who acts as the holder is stopped. A group that gets through answers for its members.
fn stops_someone(engine: &Engine, holder: PrincipalId, is_stopped: impl Fn(PrincipalId) -> bool) -> Truth {
    if !engine.principal(holder).is_group {
        return Truth::Yes;
    }
    let mut truth = Truth::No;
    let mut seen = HashSet::default();
    let mut pending = vec![holder];
    while let Some(group) = pending.pop() {
        if !engine.principal(group).members_known {
            truth = Truth::Maybe;
        }
        for (member, edge) in engine.graph.direct_members(group) {
            let principal = engine.principal(member);
            if !principal.active || !is_stopped(member) {
                continue;
            }
            if !principal.is_group {
                return Truth::Yes;
            }
            if edge.relation != Relation::CountsAs && seen.insert(member) {
                pending.push(member);
            }
        }
    }
    truth
}

pub(in crate::findings) fn tell(telling: &Telling, rights: Rights, place: ObjectId) -> Phrase {
    let Telling { engine, finding, .. } = *telling;
    let is_group = finding.principal.is_some_and(|id| engine.principal(id).is_group);
    let lacking = |privilege: &str| {
        let whom = if is_group { " for members who lack " } else { " without " };
        phrase![whom, privilege, " on ", engine.named(place)]
    };
    let why = match rights {
        Rights::USE_CATALOG => lacking("USE CATALOG"),
        Rights::USE_SCHEMA if engine.settings.of(place).shape.hive => lacking("USAGE"),
        Rights::USE_SCHEMA => lacking("USE SCHEMA"),
        Rights::SELECT => lacking("SELECT"),
        Rights::READ_FILES => lacking("READ FILES"),
        Rights::UNBOUND => phrase![", because ", engine.named(place), " is not bound to this workspace"],
        Rights::READ_ONLY => phrase![", because ", engine.named(place), " is bound read-only"],
        _ => phrase![", because of a denial on ", engine.named(place), " or above it"],
    };
    let verb = if finding.cases.len() == 1 { ", which does not work" } else { ", which do not work" };
    phrase![telling.who(), " holds ", telling.holdings(), verb, why]
}

/// For a group: how many of its members the first grant fails. It asks each of them, so only details call it.
pub(in crate::findings) fn tell_members(telling: &Telling) -> Option<Phrase> {
    let engine = telling.engine;
    let holding = telling.held().next().filter(|holding| engine.principal(holding.holder).is_group)?;
    let purpose = Purpose::of(engine, holding)?;
    let members = engine.graph.members(holding.holder) & &People::new(engine).individuals;
    let blocked = members.iter().filter(|&member| purpose.is_blocked(engine.held(PrincipalId(member), holding.object)));
    let (blocked, all) = (counted(blocked.count(), "member"), members.len());
    Some(phrase![format!("It is blocked for {blocked} of {all} on "), engine.named(holding.object)])
}

/// The privileges that the holder itself lacks for a grant to work, each with the object to grant it on.
pub(in crate::findings) fn missing_gates(engine: &Engine, holding: Holding) -> Vec<(&'static str, ObjectId)> {
    Purpose::of(engine, holding).map_or_default(|purpose| purpose.missing(engine, holding.holder, holding.object))
}

pub(in crate::findings) fn missing_to_read(
    engine: &Engine,
    reader: PrincipalId,
    table: ObjectId,
) -> Vec<(&'static str, ObjectId)> {
    let (shape, action) = (engine.settings.of(table).shape, Action::Read);
    let purpose =
        shape.ways(action, Route::Direct).first().map(|&way| Purpose { shape, action, way, assumed: Held::NONE });
    purpose.map_or_default(|purpose| purpose.missing(engine, reader, table))
}
