//! Sensitive columns, where they leak, and what one principal gets in them.

use grantmap_engine::{
    Basis, Engine, PrincipalRef, RawExposure, SensitiveColumn, SensitivitySettings, TableAsSeen,
    picture::{Ink, Note},
};
use grantmap_model::{ObjectId, ObjectKind, Sym, Tag, names};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span};

impl Session {
    /// The page sends its settings with each request that they bear on, so a new worker needs no telling.
    pub(crate) fn engine_with(&mut self, settings: SensitivitySettings) -> &Engine {
        if *self.engine.sensitivity_settings() != settings {
            self.engine.set_sensitivity_settings(settings);
        }
        &self.engine
    }
}

/// A catalog, schema or table by its key, or with none the whole estate.
fn scope(engine: &Engine, key: &str) -> Result<ObjectId, Refusal> {
    Ok(if key.is_empty() { ObjectId::METASTORE } else { engine.find_object(key)? })
}

/// The columns at which sensitive data starts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SensitiveColumns {
    pub within: String,
    pub text: String,
    pub basis: Option<Basis>,
    pub span: Span,
    pub settings: SensitivitySettings,
}

impl Answer for SensitiveColumns {
    type Reply = Paged<SensitiveColumn>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let engine = session.engine_with(self.settings);
        let scope = scope(engine, &self.within)?;
        let mut page = engine.sensitive_columns(scope, &self.text, self.basis.as_slice(), self.span.range());
        page.rows.iter_mut().for_each(|row| row.places.truncate(1));
        Ok(self.span.paged(page))
    }
}

/// One of those columns, with its copies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Copies {
    pub table: String,
    pub column: String,
    pub settings: SensitivitySettings,
}

impl Answer for Copies {
    type Reply = Option<SensitiveColumn>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let engine = session.engine_with(self.settings);
        let table = engine.find_object(&self.table)?;
        let name = format!("{}.{}", engine.snapshot().full_name(table), self.column);
        let alike = engine.sensitive_columns(table, &name, &[], 0..usize::MAX).rows;
        Ok(alike.into_iter().find(|row| names::same_column(&row.sensitivity.source.column, &self.column)))
    }
}

/// What `grantmap check --no-raw` reports.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Leaks {
    pub within: String,
    pub span: Span,
    pub settings: SensitivitySettings,
}

/// Finding them takes seconds on a large estate, so this many are kept for the next pages.
const LEAKS_KEPT: usize = 2000;

impl Answer for Leaks {
    type Reply = Paged<RawExposure>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let wanted = self.span.range();
        let is_kept = |(asked, found): &(Self, Paged<RawExposure>)| {
            (&asked.within, &asked.settings) == (&self.within, &self.settings)
                && found.first <= wanted.start
                && wanted.end.min(found.total) <= found.first + found.items.len()
        };
        let (asked, found) = match session.leaks.take().filter(is_kept) {
            Some(kept) => kept,
            None => {
                let engine = session.engine_with(self.settings.clone());
                let all = engine.raw_exposures(scope(engine, &self.within)?);
                let first = wanted.start - wanted.start % LEAKS_KEPT;
                (
                    self,
                    Paged { total: all.len(), first, items: all.skip(first).take(LEAKS_KEPT + wanted.len()).collect() },
                )
            }
        };
        let items = found.items.iter().skip(wanted.start - found.first).take(wanted.len()).cloned().collect();
        let reply = Paged { total: found.total, first: wanted.start, items };
        session.leaks = Some((asked, found));
        Ok(reply)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ViewAs {
    pub principal: String,
    pub within: String,
    pub span: Span,
    pub settings: SensitivitySettings,
}

impl Answer for ViewAs {
    type Reply = (PrincipalRef, Paged<TableAsSeen>);

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let engine = session.engine_with(self.settings);
        let principal = engine.find_principal(&self.principal)?;
        let tables = engine.view_as(principal, scope(engine, &self.within)?, self.span.range());
        Ok((engine.principal_ref(principal), self.span.paged(tables)))
    }
}

/// The masks, filters and tags of an object and its columns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marks {
    pub key: String,
    pub settings: SensitivitySettings,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Mark {
    /// Empty for the object itself.
    pub column: String,
    pub note: Note,
    pub detail: String,
}

impl Answer for Marks {
    type Reply = Vec<Mark>;

    fn answer(self, session: &mut Session) -> Result<Vec<Mark>, Refusal> {
        let engine = session.engine_with(self.settings);
        let (id, snapshot) = (engine.find_object(&self.key)?, engine.snapshot());
        let mark = |column: Sym, ink, text, detail| Mark {
            column: snapshot[column].to_owned(),
            note: Note { ink, text },
            detail,
        };
        let tag = |tag: &Tag| {
            let text = match (&snapshot[tag.key], &snapshot[tag.value]) {
                (key, "") => format!("tag {key}"),
                (key, value) => format!("tag {key} = {value}"),
            };
            mark(tag.column, Ink::Plain, text, snapshot.describe(tag.origin))
        };
        let details = snapshot[id].details();
        let guards = details.guards.iter().map(|guard| {
            let (function, noun) =
                (&snapshot[guard.function], if guard.column.is_empty() { "row filter" } else { "mask" });
            let text = format!("{noun} {}", function.rsplit('.').next().unwrap_or(function));
            mark(guard.column, Ink::Masked, text, format!("{function} ({})", snapshot.describe(guard.origin)))
        });
        let policies = snapshot.lineal(id).flat_map(|level| &snapshot[level].details().policies).map(|policy| {
            mark(Sym::EMPTY, Ink::Plain, format!("policy {}", &snapshot[policy.name]), snapshot.describe(policy.origin))
        });
        let has_own_mask = |name: &str| details.guards.iter().any(|it| names::same_column(&snapshot[it.column], name));
        let columns = if snapshot[id].kind == ObjectKind::Table { engine.column_marks(id) } else { Vec::new() };
        let judged = columns.into_iter().filter_map(|column| {
            let note = column.remark().filter(|note| note.ink != Ink::Masked || !has_own_mask(&column.name))?;
            let detail = column.sensitivity.map_or_default(|it| format!("{}: {}", it.source, it.why));
            Some(Mark { column: column.name, note, detail })
        });
        Ok(judged.chain(guards).chain(policies).chain(details.tags.iter().map(tag)).collect())
    }
}
