//! What a script would do, found by running it on a copy of only the facts that it can touch.

mod give;
mod proposal;
mod remove;
mod slice;

use grantmap_model::{Builder, ObjectId};
use grantmap_sql::run_scripts;
use roaring::RoaringBitmap;

pub use self::proposal::{Goal, Proposal};
use crate::{Change, Diff, DiffView, Engine, Script, diff::Basis, rehearsal};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WhatIfError {
    #[error("{0}")]
    Unreadable(String),
    #[error("{}", .0.join("\n"))]
    NotUnderstood(Vec<String>),
    #[error("{0} is not in what was loaded, so nothing can be said about a change to it")]
    NotLoaded(String),
}

/// A script that is to be tried, with its manual steps as if done.
pub struct Trial {
    name: String,
    text: String,
}

impl Trial {
    pub fn new(name: &str, sql: &str) -> Self {
        Self { name: name.to_owned(), text: rehearsal(sql) }
    }

    pub fn of(changes: &[Change]) -> Self {
        Self::new("the change", &Script::of(changes).sql)
    }

    /// Unlike a script among the inputs, it may not hold a statement that cannot be applied.
    pub fn run(&self, builder: &mut Builder) -> Result<(), WhatIfError> {
        let script = grantmap_sql::Script::new(&self.name, &self.text);
        let script = script.map_err(|error| WhatIfError::Unreadable(error.to_string()))?;
        match &run_scripts(builder, &[script])[..] {
            [] => Ok(()),
            refusals => Err(WhatIfError::NotUnderstood(refusals.iter().map(ToString::to_string).collect())),
        }
    }
}

/// The part of an estate that some scripts touch, as it would be after them.
struct Rehearsal {
    after: Engine,
    /// The objects, as the whole estate numbers them, about which `after` is right.
    judged: RoaringBitmap,
}

/// Who gains and who loses. It borrows nothing, so it can be kept beside the engine.
#[derive(Debug)]
pub struct WhatIf {
    after: Engine,
    pub diff: Diff,
}

impl WhatIf {
    /// `engine` must be the one that made it.
    pub fn view<'a>(&'a self, engine: &'a Engine) -> DiffView<'a> {
        self.diff.view(engine, &self.after)
    }
}

impl Engine {
    pub fn what_if(&self, trials: &[Trial]) -> Result<WhatIf, WhatIfError> {
        Ok(self.compare_with(self.rehearse(trials, None)?))
    }

    fn compare_with(&self, Rehearsal { after, judged }: Rehearsal) -> WhatIf {
        WhatIf { diff: Diff::on(Basis::Rehearsed(&judged), [self, &after]), after }
    }

    /// The result is right about `watched` too.
    fn rehearse(&self, trials: &[Trial], watched: Option<ObjectId>) -> Result<Rehearsal, WhatIfError> {
        let named = self.named_by(trials);
        let mut touched = self.touched_by(trials, &named)?;
        touched.extend(watched.map(|id| id.0));
        let judged = self.with_dependants(touched);
        let mut builder = self.snapshot.excerpt(&self.slice(&judged, &named), true);
        trials.iter().try_for_each(|trial| trial.run(&mut builder))?;
        // Someone known only by a grant elsewhere still has what everyone has.
        let mentions = self.directory.unlisted().map(|(name, realm)| (builder.text(&self.snapshot[name]), realm));
        let mentions = mentions.collect();
        Ok(Rehearsal { after: Self::with_mentions(builder.finish(), mentions), judged })
    }
}
