//! Which tables hold sensitive data, and whom their masks let through.

use foldhash::HashMap;
use roaring::RoaringBitmap;

use super::spread::Spread;
use crate::{Engine, PrincipalId};

#[derive(Default)]
pub(crate) struct SensitiveTables {
    /// Those where it starts, and those that it is copied to.
    pub all: RoaringBitmap,
    pub unmasked_for: HashMap<PrincipalId, RoaringBitmap>,
}

impl Engine {
    /// Only tables whose ids are `inside`.
    pub(crate) fn sensitive_tables(&self, inside: &RoaringBitmap) -> SensitiveTables {
        let mut found = SensitiveTables::default();
        for source in self.all_sources() {
            let spread = Spread::of(self, source);
            let tables = spread.copies().map(|(_, place)| place.node.table.0);
            let tables: RoaringBitmap = tables.filter(|&id| inside.contains(id)).collect();
            for exempt in spread.exempt().iter().filter_map(|test| self.principal_named(&test.name)) {
                *found.unmasked_for.entry(exempt).or_default() |= &tables;
            }
            found.all |= tables;
        }
        found
    }
}
