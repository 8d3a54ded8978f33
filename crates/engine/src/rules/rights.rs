//! Rights as bits, so that gathering them is one instruction per fact.

use std::ops::{BitOr, BitOrAssign};

use crate::Truth;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rights(u32);

impl Rights {
    pub const NONE: Self = Self(0);

    pub const SELECT: Self = Self(1);
    pub const MODIFY: Self = Self(1 << 1);
    pub const READ_FILES: Self = Self(1 << 2);
    pub const WRITE_FILES: Self = Self(1 << 3);
    pub const EXECUTE: Self = Self(1 << 4);
    pub const USE_CATALOG: Self = Self(1 << 5);
    /// Hive's `USAGE` too.
    pub const USE_SCHEMA: Self = Self(1 << 6);

    /// `MANAGE` or ownership, by the level where it is held, since the level decides which gates it needs.
    pub const MANAGE_TOP: Self = Self(1 << 7);
    pub const MANAGE_SCHEMA: Self = Self(1 << 8);
    pub const MANAGE_LEAF: Self = Self(1 << 9);
    /// Owns a Hive schema or catalog. Never more than `Maybe` (HM-12).
    pub const OWNS_ABOVE: Self = Self(1 << 10);

    pub const METASTORE_ADMIN: Self = Self(1 << 11);
    pub const ACCOUNT_ADMIN: Self = Self(1 << 12);
    pub const WORKSPACE_ADMIN: Self = Self(1 << 13);
    pub const SHARED: Self = Self(1 << 14);

    pub const DENIED_SELECT: Self = Self(1 << 15);
    pub const DENIED_MODIFY: Self = Self(1 << 16);
    pub const DENIED_USAGE: Self = Self(1 << 17);
    pub const DENIED_MANAGE: Self = Self(1 << 18);
    pub const UNBOUND: Self = Self(1 << 19);
    pub const READ_ONLY: Self = Self(1 << 20);
    pub const DEACTIVATED: Self = Self(1 << 21);
    /// A view's query cannot reach one of its base objects.
    pub const BASE_REFUSED: Self = Self(1 << 22);

    /// The table has a mask or row filter of its own.
    pub const GUARDED: Self = Self(1 << 23);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Rights that are certain (low half) and rights that are at least possible (high half).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Held(u64);

impl Held {
    pub const NONE: Self = Self(0);

    pub const fn sure(rights: Rights) -> Self {
        Self(rights.0 as u64 | (rights.0 as u64) << 32)
    }

    pub const fn maybe(rights: Rights) -> Self {
        Self::sure(rights).weakened()
    }

    /// The same rights, no longer certain.
    pub const fn weakened(self) -> Self {
        Self(self.0 >> 32 << 32)
    }

    /// The same rights, with only those in `kept` still certain.
    pub const fn weakened_but(self, kept: Rights) -> Self {
        Self(self.weakened().0 | self.0 & kept.0 as u64)
    }

    /// The same rights, held no more surely than `truth`.
    pub fn capped(self, truth: Truth) -> Self {
        match truth {
            Truth::Yes => self,
            Truth::Maybe => self.weakened(),
            Truth::No => Self::NONE,
        }
    }

    #[inline]
    pub fn any(self, rights: Rights) -> Truth {
        if self.0 as u32 & rights.0 != 0 {
            Truth::Yes
        } else if (self.0 >> 32) as u32 & rights.0 != 0 {
            Truth::Maybe
        } else {
            Truth::No
        }
    }

    /// Whether some right is possible without being certain.
    pub fn has_doubt(self) -> bool {
        self.0 as u32 != (self.0 >> 32) as u32
    }

    /// A well-spread number below 256.
    #[inline]
    pub fn slot(self) -> usize {
        (self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize
    }
}

impl BitOr for Held {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Held {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
