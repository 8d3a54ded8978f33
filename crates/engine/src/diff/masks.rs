//! Finds the tables in which some readers get other values or rows than before, though they still read them.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashMap;
use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Policy, Snapshot, Sym, Topic};
use grantmap_sql::{Condition, Holds};

use super::{
    NEW, OLD, SIDES,
    facts::{Fact, Finder, covers_as_much},
    pairing::{Pair, latest, pair_up},
    set::Set,
    structure::guards,
};
use crate::{
    Phrase,
    exposure::{Protection, Tests},
};

/// Those who get something else in a table if they read it in both states. Of several for one table, the first counts.
#[derive(Debug)]
pub(super) struct Remasked {
    pub table: u32,
    pub cause: u32,
    pub who: Arc<Set>,
}

/// Most tables share a few masks.
#[derive(Default)]
pub(super) struct Memo {
    causes: HashMap<String, u32>,
    /// By function of the new state.
    edits: HashMap<ObjectId, Option<u32>>,
    subjects: HashMap<([Condition; 2], Concern), Arc<Set>>,
    movers: HashMap<Tests, Vec<(u32, Arc<Set>)>>,
}

/// Whom a change to a protection concerns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Concern {
    /// All to whom it may apply in either state.
    Subjects,
    /// Those to whom it applies in one state more surely than in the other.
    Crossers,
}

const ANYONE: [Condition; 2] = [Condition::Always, Condition::Always];

impl Finder<'_> {
    pub(super) fn masks(&mut self, table: u32, ids: [ObjectId; 2]) {
        let engines = self.engines;
        if engines[NEW].snapshot[ids[NEW]].kind != ObjectKind::Table {
            return;
        }
        if SIDES.iter().all(|&side| engines[side].settings.of(ids[side]).shape.read_only) {
            self.masks_in_query(table, ids);
        }
        if !SIDES.iter().any(|&side| engines[side].may_be_guarded(ids[side])) {
            return;
        }
        if guards(engines, ids, self.basis.is_recorded()).next().is_some() {
            let cause = self.cause(Fact::Guards(table));
            return self.remask(table, cause, ANYONE, Concern::Subjects);
        }
        let all = SIDES.map(|side| engines[side].protections(ids[side]));
        let keyed = SIDES.map(|side| {
            let snapshot = &engines[side].snapshot;
            let key = move |(level, policy): (ObjectId, &Policy)| (snapshot[level].kind, &snapshot[policy.name]);
            all[side].iter().map(move |it| ((&it.column, it.policy.map(key)), it))
        });
        for pair in pair_up(keyed) {
            self.protection(table, ids, pair);
        }
    }

    fn protection(&mut self, table: u32, ids: [ObjectId; 2], pair: Pair<&Protection>) {
        let applies = pair.map(|it| it.map_or(Condition::Never, |it| it.tests.applies.clone()));
        let [Some(old), Some(new)] = pair else {
            if let Some(cause) = self.cause_of_arrival(ids, pair) {
                self.remask(table, cause, applies, Concern::Subjects);
            }
            return;
        };
        let mut policy_cause = None;
        if let (Some((_, before)), Some((level, after))) = (old.policy, new.policy) {
            let terms = [terms(&self.engines[OLD].snapshot, before), terms(&self.engines[NEW].snapshot, after)];
            if terms[OLD] != terms[NEW] {
                let cause = self.mask_cause(self.policy_words(NEW, level, after).then(" changed"));
                if terms[OLD].call != terms[NEW].call {
                    return self.remask(table, cause, applies, Concern::Subjects);
                }
                policy_cause = Some(cause);
            }
        }
        if let Some(cause) = old.function.zip(new.function).and_then(|ids| self.cause_of_edit(ids.into())) {
            self.remask(table, cause, applies.clone(), Concern::Subjects);
        }
        if let Some(cause) = policy_cause {
            self.remask(table, cause, applies, Concern::Crossers);
        }
        self.remask_movers(table, &old.tests);
        if new.tests != old.tests {
            self.remask_movers(table, &new.tests);
        }
    }

    /// A view masks by the functions that it calls, and by what its own query asks about the reader.
    fn masks_in_query(&mut self, view: u32, ids: [ObjectId; 2]) {
        let engines = self.engines;
        if !SIDES.iter().all(|&side| engines[side].is_live_view(ids[side])) {
            return;
        }
        let called = SIDES.map(|side| engines[side].functions_called(ids[side]));
        let tests = |side: usize| engines[side].tests_in_view(ids[side], &called[side]);
        let masks = |side: usize| !called[side].is_empty() || !tests(side).decide.is_empty();
        let cause = match self.is_redefined(ids) {
            true => SIDES.into_iter().any(masks).then(|| self.redefinition(ids[NEW])),
            false => self.edit_among(&called),
        };
        match cause {
            Some(cause) => self.remask(view, cause, ANYONE, Concern::Subjects),
            None if self.marks.moves.is_empty() => {}
            None => self.remask_movers(view, &tests(OLD)),
        }
    }

    /// Why a policy covers something in one state only, unless the other's sources would not have shown that.
    fn cause_of_arrival(&mut self, ids: [ObjectId; 2], pair: Pair<&Protection>) -> Option<u32> {
        let (side, _) = latest(pair.map(|it| it.map(|_| ())));
        let (Protection { column, policy, .. }, engines) = (pair[side]?, self.engines);
        let ((level, policy), [has, lacks]) = ((*policy)?, [side, 1 - side].map(|side| &engines[side].snapshot));
        let twin_level = lacks.lineal(ids[1 - side]).find(|&id| lacks[id].kind == has[level].kind)?;
        let twin = lacks[twin_level].details().policies.iter().find(|it| lacks[it.name] == has[policy.name]);
        let is_shown = |topic| !self.basis.is_recorded() || covers_as_much(engines, ids, 1 - side, topic);
        let words = self.policy_words(side, level, policy);
        let words = match twin {
            None if is_shown(Topic::Policies) => words.then(if side == OLD { " was removed" } else { " was added" }),
            Some(twin) if terms(lacks, twin) != terms(has, policy) => words.then(" changed"),
            Some(_) if is_shown(Topic::Tags) && is_shown(Topic::Columns) => {
                let verb = if side == OLD { " no longer covers " } else { " now covers " };
                let part = if column.is_empty() { "the rows" } else { column };
                phrase![words, verb, part, " of ", engines[side].named(ids[side])]
            }
            _ => return None,
        };
        Some(self.mask_cause(words))
    }

    fn policy_words(&self, side: usize, level: ObjectId, policy: &Policy) -> Phrase {
        phrase![format!("Policy {} on ", &self.engines[side].snapshot[policy.name]), self.engines[side].named(level)]
    }

    /// An edit to the function, or to one that it calls.
    fn cause_of_edit(&mut self, functions: [ObjectId; 2]) -> Option<u32> {
        if let Some(&known) = self.memo.edits.get(&functions[NEW]) {
            return known;
        }
        let all =
            SIDES.map(|side| [vec![functions[side]], self.engines[side].functions_called(functions[side])].concat());
        let cause = self.edit_among(&all);
        *self.memo.edits.entry(functions[NEW]).or_insert(cause)
    }

    fn edit_among(&mut self, functions: &[Vec<ObjectId>; 2]) -> Option<u32> {
        let engines = self.engines;
        let named = SIDES.map(|side| functions[side].iter().map(move |&id| (engines[side].snapshot.path(id), id)));
        let mut in_both = pair_up(named).into_iter().filter_map(|[old, new]| Some([old?, new?]));
        let edited = in_both.find(|&ids| self.is_redefined(ids))?;
        Some(self.redefinition(edited[NEW]))
    }

    /// What only one state has loaded is not compared.
    fn is_redefined(&self, ids: [ObjectId; 2]) -> bool {
        [AttributeKey::Definition, AttributeKey::Parameters].into_iter().any(|key| {
            let [old, new] = SIDES.map(|side| self.engines[side].snapshot.attribute(ids[side], key));
            old != new && !old.is_empty() && !new.is_empty() && !old.split_whitespace().eq(new.split_whitespace())
        })
    }

    fn redefinition(&mut self, id: ObjectId) -> u32 {
        self.mask_cause(phrase!["The definition of ", self.engines[NEW].named(id), " changed"])
    }

    fn mask_cause(&mut self, words: Phrase) -> u32 {
        let key = words.to_string();
        if let Some(&cause) = self.memo.causes.get(&key) {
            return cause;
        }
        let cause = self.cause(Fact::Mask(self.marks.mask_words.len()));
        self.marks.mask_words.push(words);
        *self.memo.causes.entry(key).or_insert(cause)
    }

    fn remask(&mut self, table: u32, cause: u32, applies: [Condition; 2], concern: Concern) {
        let (engines, people) = (self.engines, self.people);
        let who = self.memo.subjects.entry((applies, concern)).or_insert_with_key(|(applies, _)| {
            let is_concerned = |&number: &u32| {
                let holds =
                    |side: usize| Some(engines[side].holds_for(people.judged_as(side, number)?, &applies[side]));
                match (SIDES.map(holds), concern) {
                    ([Some(old), Some(new)], Concern::Subjects) => old.max(new) != Holds::Never,
                    ([Some(old), Some(new)], Concern::Crossers) => old != new,
                    _ => false,
                }
            };
            Arc::new((0..people.pairs.len() as u32).filter(is_concerned).collect())
        });
        self.marks.remasked.push(Remasked { table, cause, who: who.clone() });
    }

    /// Those who joined or left a group that is tested for, and are treated differently for it.
    fn remask_movers(&mut self, table: u32, tests: &Tests) {
        let (engines, people, marks) = (self.engines, self.people, &self.marks);
        let movers = self.memo.movers.entry(tests.clone()).or_insert_with(|| {
            let groups = SIDES.into_iter().flat_map(|side| {
                tests.each().into_iter().filter_map(move |test| Some(people.number(side, engines[side].tested(test)?)))
            });
            let mut by_cause: BTreeMap<u32, Set> = BTreeMap::new();
            for &crowd in groups.filter_map(|group| marks.moves.get(&group)).flatten() {
                let crowd = &marks.crowds[crowd as usize];
                for number in crowd.who.iter() {
                    let treatment = |side: usize| Some(engines[side].treatment(people.judged_as(side, number)?, tests));
                    if treatment(OLD) != treatment(NEW) {
                        by_cause.entry(crowd.cause_of(number)).or_default().insert(number);
                    }
                }
            }
            by_cause.into_iter().map(|(cause, who)| (cause, Arc::new(who))).collect()
        });
        self.marks.remasked.extend(movers.iter().map(|(cause, who)| Remasked {
            table,
            cause: *cause,
            who: who.clone(),
        }));
    }
}

/// A policy as text, which is the same in both states if nobody changed it.
#[derive(PartialEq)]
struct Terms<'a> {
    call: Vec<&'a str>,
    scope: Vec<&'a str>,
    people: [Vec<&'a str>; 2],
}

fn terms<'a>(snapshot: &'a Snapshot, policy: &Policy) -> Terms<'a> {
    let text = |sym: &Sym| &snapshot[*sym];
    let matches = policy.match_columns.iter().flat_map(|it| [&it.alias, &it.condition]);
    let scope = [&policy.when, &policy.on_column].into_iter().chain(matches);
    let people = [&policy.to, &policy.except].map(|names| {
        let mut names: Vec<&str> = names.iter().map(text).collect();
        names.sort_unstable();
        names
    });
    Terms {
        call: [&policy.function].into_iter().chain(&policy.arguments).map(text).collect(),
        scope: scope.map(text).flat_map(str::split_whitespace).collect(),
        people,
    }
}
