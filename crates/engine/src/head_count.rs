//! How many accounts reach each object: what a list of every answer rolls up to.

use grantmap_model::{ObjectId, ObjectKind};

use crate::{Action, Engine, Outcome, Route, Sheet, Verdict, evaluate::Sweep, graph::Relation, words::counted};

const HEADER: [&str; 7] = ["object", "can_read", "can_write", "can_execute", "unknown", "blocked", "other_routes"];
const ACTIONS: [Action; 3] = [Action::Read, Action::Write, Action::Execute];

/// By [`Verdict`].
type Heads = [i32; 3];

/// For each table, volume and function: how many users and service principals have each verdict on route `direct`.
pub struct HeadCounts {
    objects: Vec<ObjectId>,
    /// By action, then by object id.
    heads: [Vec<Heads>; ACTIONS.len()],
}

impl HeadCounts {
    /// With the other routes that lead to each. `unknown` and `blocked` are of reading or, for a function, of running it.
    pub fn sheet(self, engine: &Engine) -> Sheet<'_> {
        let rows = self.objects.into_iter().map(move |id| {
            let [read, write, execute] = self.heads.each_ref().map(|heads| heads[id.index()]);
            let main = if engine.supports(id, Action::Read) { read } else { execute };
            let allowed = [read, write, execute].map(|heads| heads[Verdict::Allowed as usize]);
            let counts = allowed.into_iter().chain([Verdict::Unknown, Verdict::Blocked].map(|it| main[it as usize]));
            let cells = [engine.snapshot.full_name(id)].into_iter().chain(counts.map(|count| count.to_string()));
            cells.chain([engine.other_routes(id)]).map(Into::into).collect()
        });
        Sheet::new(&HEADER, rows)
    }
}

impl Engine {
    pub fn head_counts(&self) -> HeadCounts {
        let is_listed =
            |&id: &ObjectId| self.snapshot[id].kind.container() == ObjectKind::Schema && !self.is_stand_in(id);
        let objects: Vec<ObjectId> = self.snapshot.object_ids().filter(is_listed).collect();
        HeadCounts { heads: ACTIONS.map(|action| self.heads(&objects, action)), objects }
    }

    /// By object id.
    fn heads(&self, objects: &[ObjectId], action: Action) -> Vec<Heads> {
        let is_account: Vec<bool> = self.principal_ids().map(|id| self.is_individual(id)).collect();
        let objects: Vec<ObjectId> = objects.iter().copied().filter(|&id| self.supports(id, action)).collect();
        let mut heads = vec![Heads::default(); self.snapshot.objects.len()];
        Sweep::new(self, action).run(self, &objects, |batch| {
            let has = |outcome: Outcome, verdict| i32::from(outcome.is_direct(verdict));
            let everyone = |verdict| {
                batch.shared.iter().zip(&is_account).map(|(&it, &counts)| has(it, verdict) & i32::from(counts)).sum()
            };
            let verdicts = [Verdict::Blocked, Verdict::Unknown, Verdict::Allowed];
            let shared: Heads = verdicts.map(everyone);
            batch.objects.iter().for_each(|id| heads[id.index()] = shared);
            for &(id, principal, outcome) in batch.exceptions.iter().filter(|it| is_account[it.1.index()]) {
                for (count, verdict) in heads[id.index()].iter_mut().zip(verdicts) {
                    *count += has(outcome, verdict) - has(batch.shared[principal.index()], verdict);
                }
            }
        });
        heads
    }

    fn other_routes(&self, id: ObjectId) -> String {
        let mut ways: Vec<usize> = self.openings_to(id, Action::Read).map(|(opening, _)| opening.way).collect();
        ways.sort_unstable();
        ways.dedup();
        let levels = self.snapshot.lineal(id).take(2);
        let shares =
            levels.flat_map(|level| self.graph.holdings_on(level)).filter(|it| it.edge.relation == Relation::Unlocks);
        let counts = [
            (Route::View, self.views_over(&[id]).len(), "view"),
            (Route::Storage, ways.len(), "way"),
            (Route::Share, shares.count(), "recipient"),
        ];
        let open = counts.iter().filter(|(_, count, _)| *count > 0);
        open.map(|&(route, count, noun)| format!("{route}: {}", counted(count, noun))).collect::<Vec<_>>().join("; ")
    }
}
