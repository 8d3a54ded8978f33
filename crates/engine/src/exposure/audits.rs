//! What the findings ask of a whole estate, answered without tracing every suspected column in it.

use grantmap_model::{ObjectId, ObjectKind};

use super::{Basis, Exposure, Level, RawExposure, Sensitivity, spread::Spread, viewers::Viewer};
use crate::{Action, Engine, PrincipalId, Truth, lineage::Node};

/// A sensitive column whose files someone outside the mask's exempt groups can read.
pub(crate) struct FileExposure {
    pub column: String,
    pub sensitivity: Sensitivity,
    pub reader: PrincipalId,
    pub certainty: Truth,
}

/// Whether some SQL may ask who its reader is.
pub(super) fn asks_who(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.contains("member") || text.contains("user")
}

impl Engine {
    /// The raw exposures of those sources that a mask is meant to protect.
    pub(crate) fn exposures_around_masks(&self) -> Vec<RawExposure> {
        if !self.snapshot.object_ids().any(|id| self.may_mask(id)) {
            return Vec::new();
        }
        let tables = self.tables_in(ObjectId::METASTORE);
        let tables = tables.filter(|&table| self.may_be_guarded(table) || !self.lineage_targets(table).is_empty());
        let sources = tables.flat_map(|table| self.candidates(table)).filter_map(|node| self.source_at(&node));
        let masked = sources.filter(|source| {
            source.basis != Basis::Unknown
                && (self.has_mask(&source.node) || !Spread::of(self, source).exempt().is_empty())
        });
        self.raw_exposures_of(masked.collect(), ObjectId::METASTORE).collect()
    }

    pub(super) fn has_guards(&self, id: ObjectId) -> bool {
        let details = self.snapshot[id].details();
        !details.guards.is_empty() || !details.policies.is_empty()
    }

    /// A mask is declared, is a function, or is a query that asks who the reader is.
    fn may_mask(&self, id: ObjectId) -> bool {
        let mut attributes = self.snapshot[id].attributes.iter();
        self.has_guards(id)
            || self.snapshot[id].kind == ObjectKind::Function
            || (self.has_query(id) && attributes.any(|attribute| asks_who(&self.snapshot[attribute.value])))
    }

    /// A table's sensitive columns, as someone in no special group gets them.
    fn sensitive_in(&self, table: ObjectId) -> impl Iterator<Item = (Node, Exposure)> {
        let nodes = if self.is_fed(table) { self.nodes_of(table).collect() } else { self.candidates(table) };
        let exposures = nodes.into_iter().map(|node| (node.clone(), self.expose(Viewer::Stranger, &node)));
        exposures.filter(|(_, seen)| seen.sensitivity.as_ref().is_some_and(|it| it.basis != Basis::Unknown))
    }

    /// Those that any reader of the table gets raw, or may.
    pub(crate) fn unmasked_in(&self, table: ObjectId) -> impl Iterator<Item = Exposure> {
        self.sensitive_in(table).map(|(_, seen)| seen).filter(|seen| seen.level >= Level::Unknown)
    }

    /// No mask applies to a table's files. With `masked_only`, columns that have none are left out.
    pub(crate) fn exposures_by_files(&self, table: ObjectId, masked_only: bool) -> Vec<FileExposure> {
        if self.openings_to(table, Action::Read).next().is_none() || (masked_only && !self.may_be_guarded(table)) {
            return Vec::new();
        }
        let crowd = self.storage_crowd(table, Action::Read);
        let expose = |(node, seen): (Node, Exposure)| {
            if !self.has_mask(&node) && (masked_only || seen.level < Level::Unknown) {
                return None;
            }
            let exempt = self.source_at(&node).map_or_default(|source| Spread::of(self, &source).exempt());
            let is_outside = |&id: &PrincipalId| {
                let is_someone = !self.principal(id).is_group || !self.principal(id).members_known;
                is_someone && exempt.iter().all(|test| self.passes(Viewer::Principal(id), test) != Some(true))
            };
            let reader = crowd.sure.iter().chain(&crowd.possible).map(PrincipalId).find(is_outside)?;
            Some(FileExposure {
                column: seen.column,
                sensitivity: seen.sensitivity?,
                reader,
                certainty: crowd.truth(reader),
            })
        };
        self.sensitive_in(table).filter_map(expose).collect()
    }
}
