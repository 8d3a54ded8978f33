//! A set of principals, some of whom are in it only as `Maybe`.

use grantmap_model::ObjectId;
use roaring::RoaringBitmap;

use super::{Able, Sets};
use crate::{Action, Engine, PrincipalId, Route, Truth, graph::packed};

#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    pub sure: RoaringBitmap,
    /// Includes `sure`.
    pub possible: RoaringBitmap,
}

impl From<Able> for Crowd {
    fn from(able: Able) -> Self {
        let sure = packed(&able.sure);
        let possible = able.possible.filter(|possible| possible.as_slice() != able.sure.as_slice());
        Self { possible: possible.as_ref().map_or_else(|| sure.clone(), packed), sure }
    }
}

impl Crowd {
    /// Takes one truth for each principal, in order.
    pub fn of(truths: impl IntoIterator<Item = Truth>) -> Self {
        let (mut sure, mut possible) = (Vec::new(), Vec::new());
        for (at, truth) in truths.into_iter().enumerate().filter(|&(_, truth)| truth != Truth::No) {
            for (bytes, is_in) in [(&mut sure, truth == Truth::Yes), (&mut possible, true)] {
                bytes.resize(at / 8 + 1, 0_u8);
                bytes[at / 8] |= u8::from(is_in) << (at % 8);
            }
        }
        Self { sure: RoaringBitmap::from_lsb0_bytes(0, &sure), possible: RoaringBitmap::from_lsb0_bytes(0, &possible) }
    }

    pub fn truth(&self, principal: PrincipalId) -> Truth {
        Truth::from(self.sure.contains(principal.0)) | (Truth::Maybe & self.possible.contains(principal.0).into())
    }

    /// Adds the others, each no more surely than `cap`.
    pub fn add(&mut self, others: &Self, cap: Truth) {
        if cap >= Truth::Maybe {
            self.possible |= &others.possible;
        }
        if cap == Truth::Yes {
            self.sure |= &others.sure;
        }
    }

    pub fn intersect(&mut self, others: &Self) {
        self.sure &= &others.sure;
        self.possible &= &others.possible;
    }

    pub fn iter(&self) -> impl Iterator<Item = (PrincipalId, Truth)> {
        self.possible.iter().map(|id| (PrincipalId(id), Truth::Maybe | self.sure.contains(id).into()))
    }
}

impl Engine {
    /// Those who can do this on route `direct`.
    pub(crate) fn crowd_at(&self, object: ObjectId, action: Action) -> Crowd {
        Sets::new(self).able(object, action, &[Route::Direct]).into()
    }

    /// Whether the principal can sign in and act as `holder`.
    pub(crate) fn acts_now_as(&self, principal: PrincipalId, holder: PrincipalId) -> Truth {
        self.is_member(principal, holder) & self.principal(principal).active.into()
    }

    pub(crate) fn crowd_acting_as(&self, holder: PrincipalId) -> Crowd {
        if self.principal(holder).is_group {
            return Crowd::of(self.principal_ids().map(|principal| self.acts_now_as(principal, holder)));
        }
        let itself: RoaringBitmap = self.principal(holder).active.then_some(holder.0).into_iter().collect();
        Crowd { sure: itself.clone(), possible: itself }
    }
}
