//! Principals against the tree of objects, a screenful at a time.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use grantmap_model::{ObjectId, ObjectKind};
use serde::{Deserialize, Serialize};

use crate::{
    Action, Answer, Engine, Filter, ObjectRef, Outcome, PrincipalId, PrincipalRef, PrincipalType, Progress, Reach,
    Route, Verdict, answer::allows, census::Census, queries::answers, search::Terms,
};

/// Which cells a matrix holds. An empty list allows every value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatrixFilter {
    pub action: Action,
    pub routes: Vec<Route>,
    pub verdicts: Vec<Verdict>,
    pub principal_types: Vec<PrincipalType>,
    /// Words that a principal's name or display name must hold.
    pub principal_text: String,
    /// Words that an object's full name must hold.
    pub object_text: String,
}

impl Default for MatrixFilter {
    fn default() -> Self {
        Self {
            action: Action::Read,
            routes: Vec::new(),
            verdicts: Vec::new(),
            principal_types: Vec::new(),
            principal_text: String::new(),
            object_text: String::new(),
        }
    }
}

keywords! {
    MatrixSort {
        Name = "name",
        /// Those who reach the most first.
        Reach = "reach",
    }
}

/// How the cells are arranged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatrixLayout {
    pub hide_empty_rows: bool,
    pub hide_empty_columns: bool,
    /// By name if absent.
    pub sort: Option<MatrixSort>,
    /// How far the tree is open: 0 shows catalogs, 1 schemas, 2 tables. If absent, as far as stays a short list.
    pub depth: Option<u8>,
    /// Keys of the catalogs and schemas that are closed although `depth` opens them, or the reverse.
    pub toggled: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatrixQuery {
    pub filter: MatrixFilter,
    pub layout: MatrixLayout,
}

/// An open catalog or schema keeps its own column, with its children after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatrixColumn {
    pub object: ObjectRef,
    /// 0 for a catalog, 1 for a schema, 2 for what is in a schema.
    pub depth: u8,
    /// `None` where there is nothing inside to open.
    pub open: Option<bool>,
    /// How many objects the column stands for: the 40 in "12 of 40".
    pub covers: u32,
}

/// How many objects of a catalog or schema have each verdict on route `direct`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub allowed: u32,
    pub blocked: u32,
    pub unknown: u32,
    /// Objects to which another route gives more than `direct` does. They may be counted as blocked or unknown too.
    pub indirect: u32,
}

impl Tally {
    #[inline]
    pub(crate) fn add_direct(&mut self, verdict: Option<Verdict>, count: u32) {
        match verdict {
            Some(Verdict::Allowed) => self.allowed += count,
            Some(Verdict::Blocked) => self.blocked += count,
            Some(Verdict::Unknown) => self.unknown += count,
            None => {}
        }
    }

    pub(crate) fn add(&mut self, outcome: Outcome, count: u32) {
        let direct = outcome.on(Route::Direct);
        self.add_direct(direct, count);
        self.indirect +=
            count * u32::from(outcome.truth() > Verdict::truth(direct) || (direct.is_none() && !outcome.is_none()));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cell {
    /// Draw `on(Route::Direct)`, and mark `best_indirect()` beside it: a denial and a way around it can both be true.
    Single(Outcome),
    RollUp(Tally),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatrixRow {
    pub principal: PrincipalRef,
    /// One for each of the viewport's columns.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    pub row_count: u32,
    pub column_count: u32,
    pub first_row: u32,
    pub first_column: u32,
    /// The depth in force, which `toggled` is relative to.
    pub depth: u8,
    pub columns: Vec<MatrixColumn>,
    pub rows: Vec<MatrixRow>,
}

/// The most columns that the tree opens to unasked.
const SHORT_LIST: usize = 120;
const MOST_CACHED_ROWS: usize = 256;

/// Keeps what one viewport can reuse from the last. It serves one engine.
#[derive(Default)]
pub struct Matrix {
    selection: Option<Selection>,
    arrangement: Option<Arrangement>,
    reaches: HashMap<(PrincipalId, Action), Reach>,
}

struct Selection {
    filter: MatrixFilter,
    principals: Vec<PrincipalId>,
    /// The objects with nothing inside, in tree order.
    leaves: Vec<ObjectId>,
    census: Option<Census>,
}

struct Arrangement {
    layout: MatrixLayout,
    rows: Vec<PrincipalId>,
    depth: u8,
    /// Each column, and whether it is open.
    columns: Vec<(ObjectId, Option<bool>)>,
    /// For each object id, how many selected leaves come before it.
    leaves_before: Vec<u32>,
}

impl MatrixFilter {
    fn answers(&self) -> Filter {
        let Self { action, routes, verdicts, principal_types, .. } = self.clone();
        Filter { actions: vec![action], routes, verdicts, principal_types }
    }
}

impl Matrix {
    /// The cells in a window. Hiding empty lines and sorting by reach take several calls on a large estate.
    pub fn viewport(
        &mut self,
        engine: &Engine,
        query: &MatrixQuery,
        rows: Range<u32>,
        columns: Range<u32>,
    ) -> Progress<Viewport> {
        if self.selection.as_ref().is_some_and(|selection| selection.filter != query.filter) {
            (self.selection, self.arrangement) = (None, None);
        }
        let selection = self.selection.get_or_insert_with(|| Selection::new(engine, &query.filter));
        let MatrixLayout { hide_empty_rows, hide_empty_columns, sort, .. } = query.layout;
        if (hide_empty_rows || hide_empty_columns || sort == Some(MatrixSort::Reach))
            && let Progress::Working(share) = selection.census(engine).step(engine)
        {
            return Progress::Working(share);
        }
        self.arrangement.take_if(|arrangement| arrangement.layout != query.layout);
        let arrangement = self.arrangement.get_or_insert_with(|| Arrangement::new(engine, selection, &query.layout));

        if self.reaches.len() > MOST_CACHED_ROWS {
            self.reaches.clear();
        }
        let (action, sieve) = (query.filter.action, query.filter.answers().sieve());
        let shown = window(&arrangement.columns, &columns);
        let ranges: Vec<_> = shown.iter().map(|&(id, _)| engine.snapshot.subtree(id)).collect();
        let leaves_in = |range: &Range<u32>| {
            arrangement.leaves_before[range.end as usize] - arrangement.leaves_before[range.start as usize]
        };
        let row = |&principal: &PrincipalId| {
            let reach = self.reaches.entry((principal, action)).or_insert_with(|| engine.reach(principal, action));
            let cell = |(&(id, open), range): (&(ObjectId, Option<bool>), &Range<u32>)| match open {
                None => Cell::Single(sieve.keep(reach.at(id))),
                Some(_) => Cell::RollUp(reach.within(range.clone()).fold(Tally::default(), |mut tally, run| {
                    tally.add(sieve.keep(run.outcome), leaves_in(&run.objects));
                    tally
                })),
            };
            MatrixRow {
                principal: engine.principal_ref(principal),
                cells: shown.iter().zip(&ranges).map(cell).collect(),
            }
        };
        let header = |(&(id, open), range)| MatrixColumn {
            object: engine.object_ref(id),
            depth: depth_of(engine, id),
            open,
            covers: leaves_in(range),
        };
        Progress::Done(Viewport {
            row_count: arrangement.rows.len() as u32,
            column_count: arrangement.columns.len() as u32,
            first_row: rows.start,
            first_column: columns.start,
            depth: arrangement.depth,
            columns: shown.iter().zip(&ranges).map(header).collect(),
            rows: window(&arrangement.rows, &rows).iter().map(row).collect(),
        })
    }
}

fn window<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    items.get(range.start as usize..items.len().min(range.end as usize)).unwrap_or_default()
}

fn depth_of(engine: &Engine, id: ObjectId) -> u8 {
    engine.snapshot.lineal(id).count().saturating_sub(2) as u8
}

impl Engine {
    /// Every answer that a matrix with this filter shows, whether its column is open or not.
    pub fn matrix_answers(&self, filter: &MatrixFilter) -> impl Iterator<Item = Answer> + use<'_> {
        let Selection { principals, leaves, .. } = Selection::new(self, filter);
        let (action, sieve) = (filter.action, filter.answers().sieve());
        principals.into_iter().flat_map(move |principal| {
            let reach = self.wanted_reach(&self.held_rights(principal), action, sieve);
            let selected = reach.objects().filter(|(object, _)| leaves.binary_search(object).is_ok());
            selected.flat_map(|(object, outcome)| answers(principal, object, action, outcome)).collect::<Vec<_>>()
        })
    }

    /// The objects with nothing inside, for which the action means something.
    pub(crate) fn leaves(&self, within: Range<u32>, action: Action) -> impl Iterator<Item = ObjectId> {
        let has_children =
            |id: ObjectId| self.snapshot.objects.get(id.index() + 1).is_some_and(|next| next.parent == id);
        let mut last = None;
        within.map(ObjectId).filter(move |&id| {
            let number = self.settings.number_of(id);
            last.take_if(|&mut (known, _)| known != number);
            let is_container = matches!(self.settings.of(id).shape.kind, ObjectKind::Catalog | ObjectKind::Schema);
            last.get_or_insert_with(|| (number, self.supports(id, action))).1
                && id != ObjectId::METASTORE
                && !(is_container && has_children(id))
        })
    }
}

impl Selection {
    fn new(engine: &Engine, filter: &MatrixFilter) -> Self {
        let terms = Terms::new(&filter.principal_text);
        let is_wanted = |&id: &PrincipalId| {
            allows(&filter.principal_types, engine.principal(id).kind) && terms.fit_principal(engine, id)
        };
        let mut fits = Terms::new(&filter.object_text).fitting_objects(engine);
        Self {
            filter: filter.clone(),
            principals: engine.principal_ids().filter(is_wanted).collect(),
            leaves: engine
                .leaves(engine.snapshot.subtree(ObjectId::METASTORE), filter.action)
                .filter(|&id| fits(id))
                .collect(),
            census: None,
        }
    }

    fn census(&mut self, engine: &Engine) -> &mut Census {
        let Self { filter, principals, leaves, census } = self;
        census.get_or_insert_with(|| {
            Census::new(engine, filter.action, filter.answers().sieve(), principals.clone(), leaves.clone())
        })
    }
}

impl Arrangement {
    fn new(engine: &Engine, selection: &Selection, layout: &MatrixLayout) -> Self {
        let mut rows = selection.principals.clone();
        let mut shown = selection.leaves.clone();
        if let Some(census) = &selection.census {
            rows.retain(|id| !layout.hide_empty_rows || census.principals_with_any.contains(id.index()));
            shown.retain(|id| !layout.hide_empty_columns || census.objects_with_any.contains(id.index()));
            if layout.sort == Some(MatrixSort::Reach) {
                rows.sort_by_key(|id| std::cmp::Reverse(census.reach[id.index()]));
            }
        }
        let mut leaves_before = Vec::with_capacity(engine.snapshot.objects.len() + 1);
        for (count, leaf) in selection.leaves.iter().enumerate() {
            leaves_before.resize(leaf.index() + 1, count as u32);
        }
        leaves_before.resize(engine.snapshot.objects.len() + 1, selection.leaves.len() as u32);

        let is_short =
            |&depth: &u8| tree(engine, &shown, &|id| depth_of(engine, id) < depth, SHORT_LIST + 1).len() <= SHORT_LIST;
        let depth = layout.depth.or_else(|| [2, 1].into_iter().find(is_short)).unwrap_or(0);
        let toggled: HashSet<ObjectId> = layout.toggled.iter().filter_map(|key| engine.find_object(key).ok()).collect();
        let columns = tree(engine, &shown, &|id| (depth_of(engine, id) < depth) != toggled.contains(&id), usize::MAX);
        Self { layout: layout.clone(), rows, depth, columns, leaves_before }
    }
}

/// The leaves and their containers in tree order, without what is inside a closed one. Stops after `most`.
fn tree(
    engine: &Engine,
    leaves: &[ObjectId],
    is_open: &dyn Fn(ObjectId) -> bool,
    most: usize,
) -> Vec<(ObjectId, Option<bool>)> {
    let mut columns: Vec<(ObjectId, Option<bool>)> = Vec::new();
    let mut rest = leaves;
    while let Some(&leaf) = rest.first().filter(|_| columns.len() < most) {
        let last = columns.last().map_or(ObjectId::METASTORE, |&(id, _)| id);
        let next = engine.snapshot.lineal(leaf).take_while(|&id| id > last).last().unwrap_or(leaf);
        let open = (next != leaf).then(|| is_open(next));
        columns.push((next, open));
        rest = match open {
            None => &rest[1..],
            Some(true) => rest,
            Some(false) => {
                let end = engine.snapshot.subtree(next).end;
                &rest[rest.partition_point(|id| id.0 < end)..]
            }
        };
    }
    columns
}
