//! Sets with one bit for each principal. One that is empty may have no length either.

use fixedbitset::FixedBitSet;

use crate::{Engine, PrincipalId, Truth};

/// Those for whom an access works.
#[derive(Default)]
pub(crate) struct Able {
    pub sure: FixedBitSet,
    /// Includes `sure`. It may be absent if nothing is in doubt.
    pub possible: Option<FixedBitSet>,
}

impl Able {
    /// Adds some who can, no more surely than `truth`.
    pub fn add(&mut self, some: &FixedBitSet, truth: Truth) {
        if truth >= Truth::Maybe {
            self.possible.get_or_insert_with(|| self.sure.clone()).union_with(some);
        }
        if truth == Truth::Yes {
            self.sure.union_with(some);
        }
    }

    pub fn in_doubt(&self) -> FixedBitSet {
        let mut in_doubt = self.possible.clone().unwrap_or_default();
        in_doubt.difference_with(&self.sure);
        in_doubt
    }

    pub fn at_least_possible(&self) -> &FixedBitSet {
        self.possible.as_ref().unwrap_or(&self.sure)
    }
}

impl Engine {
    pub(crate) fn nobody(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.principals().len())
    }

    pub(crate) fn set_of(&self, principals: impl IntoIterator<Item = PrincipalId>) -> FixedBitSet {
        let mut set = self.nobody();
        set.extend(principals.into_iter().map(PrincipalId::index));
        set
    }
}
