//! The size of the estate, and where access is widest.

use grantmap_engine::{Counts, Progress, Widest, WidestSearch};
use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{Answer, Refusal, Session};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {}

impl Answer for Overview {
    type Reply = Counts;

    fn answer(self, session: &mut Session) -> Result<Counts, Refusal> {
        Ok(session.engine.counts())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WidestAccess {}

impl Answer for WidestAccess {
    type Reply = Progress<Widest>;

    fn answer(self, Session { engine, widest, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        const RANKED: usize = 8;
        Ok(widest.get_or_insert_with(|| WidestSearch::new(engine, ObjectId::METASTORE)).step(engine, RANKED))
    }

    fn is_final(reply: &Self::Reply) -> bool {
        matches!(reply, Progress::Done(_))
    }
}
