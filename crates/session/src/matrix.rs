//! A screenful of the matrix.

use grantmap_engine::{MatrixQuery, ObjectRef, Progress, Viewport};
use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{Answer, Refusal, Session, Span};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatrixWindow {
    pub query: MatrixQuery,
    pub rows: Span,
    pub columns: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Window {
    pub viewport: Viewport,
    /// The catalog and schema that hold the first column. Each comes with the index of its own column, which has scrolled away.
    pub above: Vec<(ObjectRef, usize)>,
}

impl Answer for MatrixWindow {
    type Reply = Progress<Window>;

    fn answer(self, Session { engine, matrix, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        let [rows, columns] = [self.rows, self.columns].map(|span| span.range().start as u32..span.range().end as u32);
        let viewport = match matrix.viewport(engine, &self.query, rows, columns) {
            Progress::Working(share) => return Ok(Progress::Working(share)),
            Progress::Done(viewport) => viewport,
        };
        let upward =
            viewport.columns.first().into_iter().flat_map(|first| engine.snapshot().lineal(first.object.id).skip(1));
        let mut locate = |id| {
            // Columns are in tree order, which is the order of ids.
            let (mut low, mut high) = (0, viewport.first_column);
            while low < high {
                let middle = low.midpoint(high);
                match matrix.viewport(engine, &self.query, 0..0, middle..middle + 1) {
                    Progress::Done(probe) if probe.columns.iter().any(|it| it.object.id < id) => low = middle + 1,
                    _ => high = middle,
                }
            }
            low as usize
        };
        let mut above: Vec<_> =
            upward.filter(|&id| id != ObjectId::METASTORE).map(|id| (engine.object_ref(id), locate(id))).collect();
        above.reverse();
        Ok(Progress::Done(Window { viewport, above }))
    }

    fn is_final(reply: &Self::Reply) -> bool {
        matches!(reply, Progress::Done(_))
    }
}
