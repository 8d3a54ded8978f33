//! A column, or a whole schema, as one principal would get it.

use std::ops::Range;

use foldhash::HashSet;
use grantmap_model::{ObjectId, Topic};
use grantmap_sql::{Condition, Passage};
use serde::{Deserialize, Serialize};

use super::{
    Basis, Sensitivity,
    guards::Guard,
    outcome::{Cause, Seen, Sight},
    spread::Spread,
    viewers::{Viewer, is_everyone},
};
use crate::{
    Action, Engine, LineageKind, ObjectRef, Page, Phrase, PrincipalId, Verdict,
    lineage::{Node, Step, carries},
};

keywords! {
    /// What a reader gets of a column's values.
    Level {
        /// Two masks or two row filters apply, so the query fails.
        Fails = "fails",
        Masked = "masked",
        Unknown = "unknown",
        /// Raw, but not in every row.
        Filtered = "filtered",
        Raw = "raw",
    }
}

impl Level {
    pub(super) fn of(sight: Sight) -> Self {
        match sight {
            Sight::Fails => Self::Fails,
            Sight::Masked => Self::Masked,
            Sight::Unknown => Self::Unknown,
            Sight::NoRows | Sight::RowsUnknown | Sight::SomeRows => Self::Filtered,
            Sight::Raw => Self::Raw,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exposure {
    pub column: String,
    pub level: Level,
    /// Empty for a plain column that nothing protects.
    pub reason: Phrase,
    /// Present if it is sensitive itself, or is made from a column that is.
    pub sensitivity: Option<Sensitivity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableAsSeen {
    pub table: ObjectRef,
    /// Of reading it directly. `None` is no access.
    pub verdict: Option<Verdict>,
    /// Empty where it cannot be read.
    pub columns: Vec<Exposure>,
}

impl Engine {
    /// What the principal gets in a column, supposing that it can query the table.
    pub fn exposure(&self, principal: PrincipalId, table: ObjectId, column: &str) -> Exposure {
        self.expose(Viewer::Principal(principal), &self.node(table, column))
    }

    /// Every table and view in `scope`, as the principal would get it.
    pub fn view_as(&self, principal: PrincipalId, scope: ObjectId, window: Range<usize>) -> Page<TableAsSeen> {
        Page::of(self.tables_in(scope), window, |table| {
            let verdict = self.direct(principal, table, Action::Read);
            let readable = (verdict > Some(Verdict::Blocked)).then(|| self.nodes_of(table));
            let columns = readable.into_iter().flatten().map(|node| self.expose(Viewer::Principal(principal), &node));
            TableAsSeen { table: self.object_ref(table), verdict, columns: columns.collect() }
        })
    }

    /// Of several sources, the one that shows the most.
    pub(super) fn expose(&self, viewer: Viewer, node: &Node) -> Exposure {
        let steps = self.walk_up(node, &mut HashSet::default(), carries);
        let mut met = HashSet::default();
        let upstream = [node].into_iter().chain(steps.iter().map(|step| &step.from)).filter(|&node| met.insert(node));
        let look = |spread: &Spread| {
            let place = spread.places.iter().position(|place| place.node == *node)?;
            let seen = spread.run([viewer].into_iter(), &[]).seen(place, 0)?;
            Some((seen.sight, self.exposure_reason(spread, &seen, viewer)))
        };
        let sources = upstream.filter_map(|node| self.source_at(node));
        let of_sources =
            sources.filter_map(|source| Some((look(&Spread::along(self, &source, steps.clone()))?, source)));
        let most = of_sources.max_by_key(|((sight, _), source)| (*sight, std::cmp::Reverse(source.basis)));
        let column = node.column.to_string();
        if let Some(((sight, reason), source)) = most {
            return Exposure { column, level: Level::of(sight), reason, sensitivity: Some(self.sensitivity(&source)) };
        }
        // A hash or a comparison of plain columns is a value like any other, unless it is there to hold something back.
        let is_dynamic = steps.iter().any(|step| step.edge.flow.when.depends_on_reader());
        let seen = look(&Spread::new(self, node, steps, Vec::new()))
            .filter(|(sight, _)| *sight != Sight::Masked || is_dynamic);
        let (sight, reason) = seen.filter(|seen| seen.0 != Sight::Raw).unwrap_or((Sight::Raw, Phrase::default()));
        Exposure { column, level: Level::of(sight), reason, sensitivity: None }
    }

    fn exposure_reason(&self, spread: &Spread, seen: &Seen, viewer: Viewer) -> Phrase {
        let source = &spread.places[0].node;
        match seen.cause {
            Some(Cause::Step(at)) => self.step_reason(&spread.steps[at], seen.sight),
            Some(Cause::Guard(place, at)) => {
                self.guard_reason(&spread.places[place].node, &spread.places[place].guards[at], seen.sight)
            }
            None if spread.basis == Some(Basis::Unknown) => {
                phrase!["Nothing is known of what ", self.column_ref(source), " holds."]
            }
            None => match spread.exempt().into_iter().find(|test| self.passes(viewer, test) == Some(true)) {
                Some(test) => phrase![format!("The mask exempts {}.", test.name)],
                None if spread.guards().any(|guard| guard.is_mask) => {
                    phrase!["The mask on ", self.column_ref(source), " does not hold it back."]
                }
                None if self.snapshot.covered(source.table, Topic::ColumnMasks).is_none() => {
                    phrase!["No mask is known on the way, but column masks were not loaded."]
                }
                None => phrase!["Nothing masks it on the way."],
            },
        }
    }

    fn step_reason(&self, step: &Step, sight: Sight) -> Phrase {
        let (table, flow) = (self.object_ref(step.to.table), &step.edge.flow);
        match (sight, self.lineage_problem(step.to.table)) {
            (Sight::Unknown, _) if step.edge.kind == LineageKind::Recorded => {
                phrase![
                    "Lineage shows ",
                    self.column_ref(&step.from),
                    " flowing into ",
                    table,
                    ", but not in what form."
                ]
            }
            (Sight::Unknown, Some(problem)) => {
                phrase!["The query of ", table, format!(" cannot be followed: {problem}.")]
            }
            (Sight::Unknown, _) if step.edge.kind == LineageKind::Copy && flow.passage == Passage::Same => {
                phrase![table, " holds what its maker saw, and the maker's groups are not known."]
            }
            _ => phrase!["The query of ", table, effect(sight, &[&flow.when, &flow.rows])],
        }
    }

    fn guard_reason(&self, node: &Node, guard: &Guard, sight: Sight) -> Phrase {
        let noun = if guard.is_mask { "mask" } else { "row filter" };
        let on = if guard.is_mask { phrase![self.column_ref(node)] } else { phrase![self.object_ref(node.table)] };
        if sight == Sight::Fails {
            return phrase![format!("Two different {noun}s apply to "), on, ", so the query fails (UC-59)."];
        }
        let function = guard
            .function
            .map_or_else(|| phrase![&self.snapshot[guard.function_name]], |id| phrase![self.object_ref(id)]);
        let policy = if guard.policy.is_empty() {
            String::new()
        } else {
            format!(", from policy {},", &self.snapshot[guard.policy])
        };
        let subject = phrase![format!("The {noun} "), function, " on ", on, policy];
        if guard.function.is_none() {
            return subject.then(" is not loaded, so its outcome is unknown.");
        }
        let mut conditions: Vec<&Condition> = guard.returned.flows.iter().map(|flow| &flow.when).collect();
        conditions.extend([&guard.applies].into_iter().chain((!guard.is_mask).then_some(&guard.returned.condition)));
        subject.then(effect(sight, &conditions))
    }
}

/// " hides the value. It tests for a, b."
fn effect(sight: Sight, conditions: &[&Condition]) -> String {
    let effect = match sight {
        Sight::Unknown if conditions.iter().any(|it| it.depends_on_reader()) => {
            " turns on something that is not known about the reader."
        }
        Sight::Unknown => " has an expression that cannot be judged.",
        Sight::NoRows => " lets no row through.",
        Sight::RowsUnknown => " decides the rows in a way that cannot be worked out.",
        Sight::SomeRows => " lets only some rows through.",
        Sight::Fails | Sight::Masked | Sight::Raw => " hides the value.",
    };
    let mut names: Vec<&str> = Vec::new();
    for condition in conditions {
        condition.each_test(&mut |test, _| names.extend((!is_everyone(test)).then_some(&*test.name)));
    }
    names.sort_unstable();
    names.dedup();
    if names.is_empty() { effect.to_owned() } else { format!("{effect} It tests for {}.", names.join(", ")) }
}
