//! Concerns, spelled out with what each account can still reach.

use grantmap_engine::{Action, Engine, ObjectRef, PrincipalRef, Sheet, Truth};
use serde::{Deserialize, Serialize};

use super::{Concern, Standing};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConcernRow {
    pub principal: PrincipalRef,
    pub standing: Standing,
    pub note: String,
    pub last_day: String,
    pub source: String,
    /// How many objects it can read by any route, and how many more it might.
    pub reads: [u64; 2],
    pub holds: u32,
    pub owns: u64,
    pub first_owned: Option<ObjectRef>,
    pub last_use: String,
    pub used_after_last_day: Truth,
}

impl Concern {
    pub fn row(&self, engine: &Engine) -> ConcernRow {
        let reach = engine.reach(self.principal, Action::Read);
        let count = |truth| {
            reach.runs().iter().filter(|run| run.outcome.truth() == truth).map(|run| run.objects.len() as u64).sum()
        };
        ConcernRow {
            principal: engine.principal_ref(self.principal),
            standing: self.standing,
            note: self.note.clone(),
            last_day: self.last_day.map_or_default(|day| day.to_string()),
            source: self.source.clone(),
            reads: [Truth::Yes, Truth::Maybe].map(count),
            holds: self.holds,
            owns: self.owns.len() as u64,
            first_owned: self.owns.first().map(|&id| engine.object_ref(id)),
            last_use: self.last_use.clone().unwrap_or_default(),
            used_after_last_day: self.used_after_last_day,
        }
    }

    pub fn sheet<'a>(engine: &'a Engine, concerns: impl Iterator<Item = &'a Self> + 'a) -> Sheet<'a> {
        let rows = concerns.map(|concern| {
            let row = concern.row(engine);
            let owned: Vec<_> = concern.owns.iter().map(|&id| engine.snapshot().full_name(id)).collect();
            vec![
                row.principal.name.into(),
                row.standing.keyword().into(),
                Truth::from(row.principal.active).word().into(),
                row.last_day.into(),
                row.last_use.into(),
                row.used_after_last_day.word().into(),
                row.reads[0].to_string().into(),
                row.reads[1].to_string().into(),
                row.holds.to_string().into(),
                owned.join(" ").into(),
                row.note.into(),
                row.source.into(),
            ]
        });
        let header = [
            "principal",
            "standing",
            "active",
            "last_day",
            "last_use",
            "used_after_last_day",
            "can_read",
            "might_read",
            "grants_and_groups",
            "owns",
            "note",
            "source",
        ];
        Sheet::new(&header, rows)
    }
}
