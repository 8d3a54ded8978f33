//! Who can reach which data in a snapshot, by which route, and why. It does no I/O, so the page's worker and the
//! command line run the same code.
//!
//! | To get | Call |
//! |---|---|
//! | Rows of answers | [`Engine::who_can`], [`Engine::what_can`], [`Engine::access`], then [`Engine::describe`] |
//! | A screenful of them | [`Engine::who_can_page`], [`Engine::what_can_page`], then [`Engine::vias`] |
//! | Why, or why not | [`Engine::explain`] |
//! | The matrix | [`Matrix::viewport`]; [`Engine::matrix_answers`] for its export |
//! | The overview | [`Engine::counts`], [`WidestSearch`] |
//! | A principal | [`Engine::groups_of`], [`Engine::members_of`], [`Engine::grants_to`], [`Engine::reach_tallies`], [`Engine::compare`] |
//! | An object | [`Engine::object_profile`], [`Engine::grants_affecting`], [`Engine::column_row`], [`unfold`] |
//! | Search and lists | [`Engine::search`], [`Engine::columns_page`], [`Engine::principals_matching`], [`Engine::objects_matching`] |
//! | Storage locations and the ways in | [`Engine::locations`], [`Engine::location`], [`Engine::open_ways`] |
//! | Lineage | [`Engine::lineage_sources`], [`Engine::lineage_targets`], [`Engine::column_links_into`], [`Engine::column_marks`]; at any distance, [`Engine::table_lineage`], [`Engine::column_lineage`] |
//! | Masks and sensitive data | [`Engine::exposure`], [`Engine::view_as`], [`Engine::sensitive_columns`], [`Engine::raw_exposures`] |
//! | CSV | [`Engine::answers_sheet`], [`Engine::grants_sheet`], [`Engine::columns_sheet`], then [`Sheet::write_csv`] |
//! | A graph, laid out | [`Engine::access_picture`], [`Engine::lineage_picture`] |
//! | What is wrong | [`Engine::findings`], [`Engine::privileged`], [`Engine::accounts`] |
//! | What changed between two snapshots | [`Diff::new`], then [`Diff::view`] |
//! | What a change would do | [`Engine::what_if`], [`Engine::propose`]; [`Script::of`] for its SQL |
//! | What could be revoked, and whether it was | [`Engine::weighed_entitlements`], [`Engine::revocation`], [`Engine::remains`] |
//! | The facts of some objects alone | [`Cut::new`], then [`Cut::snapshot`] |
//! | What was and was not loaded | [`Engine::coverage`] |

#[macro_use]
mod answer;
#[macro_use]
mod phrase;

mod census;
mod change;
mod coverage;
mod cut;
mod diff;
mod directory;
mod entitlements;
mod escalation;
mod evaluate;
mod explain;
mod export;
mod exposure;
pub mod findings;
mod graph;
mod head_count;
mod lineage;
mod lookup;
mod matrix;
mod overview;
pub mod picture;
mod profile;
mod queries;
mod rules;
mod schema;
mod search;
mod set_counter;
mod setting;
mod storage;
mod truth;
mod views;
mod what_if;
pub mod words;

use std::sync::OnceLock;

use grantmap_model::{Snapshot, Sym, names};

pub use crate::{
    answer::{Action, Answer, Filter, Outcome, PrincipalType, Route, Verdict},
    census::Progress,
    change::{Change, Member, Privilege, Script, Securable, rehearsal},
    coverage::{Coverage, CoverageItem, CoverageState},
    cut::Cut,
    diff::{
        Cause, CauseId, CauseKind, ColumnChange, ColumnEffect, CoverageChange, Diff, DiffSummary, DiffView, Impact,
        Shift, ShiftFilter, ShiftKind, ShiftRow, Spread,
    },
    directory::{Principal, PrincipalId},
    entitlements::{Aftermath, Entitlement, EntitlementKey, EntitlementKind, Opens, Remains, Subject, Weighed},
    evaluate::{Reach, Run},
    explain::{Check, Evidence, Explanation, Reasoning},
    export::{ANSWER_HEADER, Row, Sheet},
    exposure::{
        Basis, ColumnCopy, ColumnMark, Exposure, Level, RawExposure, Readers, SensitiveColumn, Sensitivity,
        SensitivitySettings, TableAsSeen,
    },
    head_count::HeadCounts,
    lineage::{ColumnLink, ColumnRef, Direction, Effect, LineageKind, TableLink},
    lookup::{LookupError, ObjectRef, PrincipalRef, split_key},
    matrix::{
        Cell, Matrix, MatrixColumn, MatrixFilter, MatrixLayout, MatrixQuery, MatrixRow, MatrixSort, Tally, Viewport,
    },
    overview::{Counts, Widest, WidestSearch},
    phrase::{Phrase, Span},
    profile::{Comparison, Difference, GrantRow, GroupPath, ObjectProfile},
    queries::{AnswerRow, Page},
    schema::{ColumnRow, NestedField, unfold},
    search::{Found, Hit, Terms},
    storage::{IdentityGap, Location, LocationSummary, OpenWay, WayKind},
    truth::Truth,
    what_if::{Goal, Proposal, Trial, WhatIf, WhatIfError},
};
use crate::{
    directory::{Directory, Realm},
    escalation::Escalation,
    graph::Graph,
    search::SearchIndex,
    setting::Settings,
    storage::Storage,
    views::Views,
};

/// A snapshot, ready for questions.
#[derive(Debug)]
pub struct Engine {
    snapshot: Snapshot,
    directory: Directory,
    graph: Graph,
    settings: Settings,
    views: Views,
    storage: Storage,
    escalation: Escalation,
    cohorts: OnceLock<Vec<evaluate::Cohort>>,
    search: OnceLock<SearchIndex>,
    lineage: OnceLock<lineage::Lineage>,
    exposures: exposure::Exposures,
}

impl Engine {
    pub fn new(snapshot: Snapshot) -> Self {
        Self::with_mentions(snapshot, Vec::new())
    }

    /// The names count as principals even if no fact has them.
    fn with_mentions(mut snapshot: Snapshot, mentions: Vec<(Sym, Realm)>) -> Self {
        // A generated group stands for one of these even where no fact names it (UC-33).
        for name in [names::WORKSPACE_ADMINS, names::WORKSPACE_USERS] {
            snapshot.strings.intern(name);
        }
        let directory = Directory::new(&snapshot, mentions);
        let graph = Graph::new(&snapshot, &directory);
        let settings = Settings::new(&snapshot, &graph);
        let mut engine = Self {
            snapshot,
            directory,
            graph,
            settings,
            views: Views::default(),
            storage: Storage::default(),
            escalation: Escalation::default(),
            cohorts: OnceLock::new(),
            search: OnceLock::new(),
            lineage: OnceLock::new(),
            exposures: exposure::Exposures::default(),
        };
        engine.connect_views();
        engine.connect_storage();
        engine.connect_escalation();
        engine.settings.find_stretches(&engine.snapshot);
        engine
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Indexed by [`PrincipalId`].
    pub fn principals(&self) -> &[Principal] {
        &self.directory.principals
    }

    #[inline]
    pub fn principal(&self, id: PrincipalId) -> &Principal {
        &self.directory.principals[id.index()]
    }

    pub fn principal_ids(&self) -> impl Iterator<Item = PrincipalId> + use<> {
        (0..self.principals().len() as u32).map(PrincipalId)
    }
}
