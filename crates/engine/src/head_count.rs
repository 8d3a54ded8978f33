//! How many accounts reach each object: what a list of every answer rolls up to.

use fixedbitset::FixedBitSet;
use grantmap_model::{ObjectId, ObjectKind};

use crate::{Action, Engine, Route, Sheet, evaluate::Sets, graph::Relation, words::counted};

const HEADER: [&str; 7] = ["object", "can_read", "can_write", "can_execute", "unknown", "blocked", "other_routes"];

/// The counts of `HEADER`. `unknown` and `blocked` are of reading or, for a function, of running it.
type Heads = [u32; 5];

/// For each table, volume and function: how many users and service principals have each verdict on route `direct`.
pub struct HeadCounts(Vec<(ObjectId, Heads)>);

impl HeadCounts {
    /// With the other routes that lead to each.
    pub fn sheet(self, engine: &Engine) -> Sheet<'_> {
        let rows = self.0.into_iter().map(move |(id, heads)| {
            let cells = [engine.snapshot.full_name(id)].into_iter().chain(heads.map(|count| count.to_string()));
            cells.chain([engine.other_routes(id)]).map(Into::into).collect()
        });
        Sheet::new(&HEADER, rows)
    }
}

impl Engine {
    pub fn head_counts(&self) -> HeadCounts {
        let is_listed =
            |&id: &ObjectId| self.snapshot[id].kind.container() == ObjectKind::Schema && !self.is_stand_in(id);
        let (mut sets, accounts) =
            (Sets::new(self), self.set_of(self.principal_ids().filter(|&id| self.is_individual(id))));
        let listed = self.snapshot.object_ids().filter(is_listed);
        HeadCounts(listed.map(|id| (id, self.heads(id, &mut sets, &accounts))).collect())
    }

    fn heads(&self, id: ObjectId, sets: &mut Sets, accounts: &FixedBitSet) -> Heads {
        let count = |set: &FixedBitSet| set.intersection_count(accounts) as u32;
        let main = if self.supports(id, Action::Read) { Action::Read } else { Action::Execute };
        let able = sets.able(id, main, &[Route::Direct]);
        let allowed = count(&able.sure);
        let [read, write, execute] = [Action::Read, Action::Write, Action::Execute].map(|action| match action {
            _ if action == main => allowed,
            _ if self.supports(id, action) => count(&sets.surely_able(id, action, Route::Direct)),
            _ => 0,
        });
        let unknown = able.possible.as_ref().map_or(0, |possible| count(possible) - allowed);
        [read, write, execute, unknown, count(&sets.blocked(id, main, Route::Direct, &able))]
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
