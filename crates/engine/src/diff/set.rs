//! A set of principals, for the millions of small steps that a diff takes.
//!
//! Roaring bitmaps keep up to 4,096 numbers as a list, and compare lists a number at a time. That is the very size of
//! most groups, so this set turns to bits much sooner.

use std::{
    borrow::Borrow,
    ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign},
    sync::Arc,
};

use fixedbitset::FixedBitSet;

#[derive(Clone, Debug)]
pub(super) enum Set {
    /// Sorted.
    Few(Vec<u32>),
    /// With their count. The bits are shared, since many causes concern one group.
    Many(Arc<FixedBitSet>, usize),
}

const FEWEST_AS_BITS: usize = 24;
/// Bounds the memory that bits take, at four times that of a list.
const MOST_BITS_EACH: usize = 128;

fn suits_bits(count: usize, range: usize) -> bool {
    count >= FEWEST_AS_BITS && count * MOST_BITS_EACH >= range
}

impl Default for Set {
    fn default() -> Self {
        Self::Few(Vec::new())
    }
}

impl Set {
    fn of_sorted(ids: Vec<u32>) -> Self {
        let range = ids.last().map_or(0, |&last| last as usize + 1);
        if !suits_bits(ids.len(), range) {
            return Self::Few(ids);
        }
        let mut bits = FixedBitSet::with_capacity(range);
        ids.iter().for_each(|&id| bits.insert(id as usize));
        Self::Many(Arc::new(bits), ids.len())
    }

    fn of_bits(bits: Arc<FixedBitSet>, count: usize) -> Self {
        // Twice the count, so that a set near the limit does not turn to and fro.
        if suits_bits(count * 2, bits.len()) {
            return Self::Many(bits, count);
        }
        let mut ids = Vec::with_capacity(count);
        ids.extend(bits.ones().take(count).map(|id| id as u32));
        Self::Few(ids)
    }

    fn recounted(mut bits: Arc<FixedBitSet>, change: impl FnOnce(&mut FixedBitSet)) -> Self {
        change(Arc::make_mut(&mut bits));
        let count = bits.count_ones(..);
        Self::of_bits(bits, count)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Few(ids) => ids.len(),
            Self::Many(_, count) => *count,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn contains(&self, id: u32) -> bool {
        match self {
            Self::Few(ids) => ids.binary_search(&id).is_ok(),
            Self::Many(bits, _) => bits.contains(id as usize),
        }
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let (ids, bits) = match self {
            Self::Few(ids) => (&ids[..], None),
            Self::Many(bits, _) => (&[][..], Some(bits.ones())),
        };
        ids.iter().copied().chain(bits.into_iter().flatten().map(|id| id as u32))
    }

    pub fn insert(&mut self, id: u32) {
        match self {
            Self::Few(ids) => {
                let Err(at) = ids.binary_search(&id) else { return };
                ids.insert(at, id);
                *self = Self::of_sorted(std::mem::take(ids));
            }
            Self::Many(bits, _) if bits.contains(id as usize) => {}
            Self::Many(bits, count) => {
                Arc::make_mut(bits).grow_and_insert(id as usize);
                *count += 1;
            }
        }
    }

    /// Like [`Set::contains`], for `asked` questions in rising order.
    #[inline]
    fn finder(&self, asked: usize) -> impl FnMut(u32) -> bool {
        let mut rest = if let Self::Few(ids) = self { &ids[..] } else { &[] };
        let is_sparse = asked * 8 < rest.len();
        move |id| {
            if let Self::Many(bits, _) = self {
                return bits.contains(id as usize);
            }
            let is_before = |other: &u32| *other < id;
            let passed = match is_sparse {
                true => rest.partition_point(is_before),
                false => rest.iter().take_while(|other| is_before(other)).count(),
            };
            rest = &rest[passed..];
            rest.first() == Some(&id)
        }
    }

    /// The one that is quicker to walk comes first.
    fn by_size<'a>(&'a self, other: &'a Self) -> [&'a Self; 2] {
        let cost = |set: &Self| (matches!(set, Self::Many(..)), set.len());
        if cost(self) <= cost(other) { [self, other] } else { [other, self] }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        match self.by_size(other) {
            [Self::Many(ours, _), Self::Many(theirs, _)] => !ours.is_disjoint(theirs),
            [few, many] => few.iter().any(many.finder(few.len())),
        }
    }

    /// Those in both, or `None` if there is nobody.
    pub fn common(&self, other: &Self) -> Option<Self> {
        let both = match self.by_size(other) {
            [Self::Many(ours, _), Self::Many(theirs, _)] if ours.is_disjoint(theirs) => return None,
            [few @ Self::Many(ours, _), Self::Many(theirs, _)] if ours.is_subset(theirs) => few.clone(),
            [Self::Many(ours, _), Self::Many(theirs, _)] => {
                Self::recounted(ours.clone(), |it| it.intersect_with(theirs))
            }
            [Self::Few(ids), many] | [many, Self::Few(ids)] => {
                let mut is_in_many = many.finder(ids.len());
                Self::Few(ids.iter().copied().filter(|&id| is_in_many(id)).collect())
            }
        };
        (!both.is_empty()).then_some(both)
    }

    /// Removes those who are in `wanted` too, and returns them.
    pub fn take(&mut self, wanted: &Self) -> Option<Self> {
        let part = self.common(wanted)?;
        if part.len() == self.len() {
            *self = Self::default();
        } else {
            *self -= &part;
        }
        Some(part)
    }
}

impl<T: Borrow<Set>> SubAssign<T> for Set {
    fn sub_assign(&mut self, other: T) {
        *self = match (std::mem::take(self), other.borrow()) {
            (same, other) if other.is_empty() => same,
            (Self::Few(mut ids), other) => {
                let mut is_in_other = other.finder(ids.len());
                ids.retain(|&id| !is_in_other(id));
                Self::Few(ids)
            }
            (Self::Many(bits, _), Self::Many(other, _)) => Self::recounted(bits, |it| it.difference_with(other)),
            (Self::Many(mut bits, mut count), Self::Few(ids)) => {
                let own = Arc::make_mut(&mut bits);
                for id in ids.iter().map(|&id| id as usize) {
                    if own.contains(id) {
                        own.remove(id);
                        count -= 1;
                    }
                }
                Self::of_bits(bits, count)
            }
        };
    }
}

impl<T: Borrow<Set>> BitOrAssign<T> for Set {
    fn bitor_assign(&mut self, other: T) {
        let with = |mut many: Self, ids: &[u32]| {
            ids.iter().for_each(|&id| many.insert(id));
            many
        };
        *self = match (std::mem::take(self), other.borrow()) {
            (nobody, other) if nobody.is_empty() => other.clone(),
            (Self::Many(bits, count), Self::Many(other, _)) if other.is_subset(&bits) => Self::Many(bits, count),
            (Self::Many(bits, _), Self::Many(other, _)) => Self::recounted(bits, |it| it.union_with(other)),
            (many @ Self::Many(..), Self::Few(ids)) => with(many, ids),
            (Self::Few(ids), many @ Self::Many(..)) => with(many.clone(), &ids),
            (few @ Self::Few(_), Self::Few(ids)) if ids.iter().copied().all(few.finder(ids.len())) => few,
            (Self::Few(mut ids), Self::Few(more)) => {
                ids.extend(more);
                ids.into_iter().collect()
            }
        };
    }
}

impl<T: Borrow<Set>> BitOr<T> for Set {
    type Output = Self;

    fn bitor(mut self, other: T) -> Self {
        self |= other;
        self
    }
}

impl<T: Borrow<Set>> Sub<T> for &Set {
    type Output = Set;

    fn sub(self, other: T) -> Set {
        let mut left = self.clone();
        left -= other;
        left
    }
}

impl<T: Borrow<Set>> BitAnd<T> for &Set {
    type Output = Set;

    fn bitand(self, other: T) -> Set {
        self.common(other.borrow()).unwrap_or_default()
    }
}

impl FromIterator<u32> for Set {
    fn from_iter<I: IntoIterator<Item = u32>>(ids: I) -> Self {
        let mut ids: Vec<u32> = ids.into_iter().collect();
        ids.sort();
        ids.dedup();
        Self::of_sorted(ids)
    }
}

impl From<[u32; 1]> for Set {
    fn from(only: [u32; 1]) -> Self {
        Self::Few(only.into())
    }
}

pub(super) fn union(sets: impl IntoIterator<Item = impl Borrow<Set>>) -> Set {
    sets.into_iter().fold(Set::default(), |all, set| all | set)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Set;

    #[test]
    fn every_form_of_set_agrees_with_a_plain_one() {
        let shapes =
            [(0, 1, 0), (7, 1, 1), (0, 3, 10), (0, 1, 30), (20, 1, 30), (0, 500, 40), (3, 2, 900), (0, 7, 3000)];
        let plain = shapes.map(|(first, step, count)| BTreeSet::from_iter((0..count).map(|at| first + at * step)));
        let check = |set: Set, expected: BTreeSet<u32>| {
            assert_eq!((set.len(), set.iter().collect::<Vec<_>>()), (expected.len(), Vec::from_iter(expected)));
        };
        for (one, other) in plain.iter().flat_map(|one| plain.iter().map(move |other| (one, other))) {
            let [ours, theirs] = [one, other].map(|ids| ids.iter().copied().collect::<Set>());
            check(&ours & &theirs, one & other);
            check(&ours - &theirs, one - other);
            check(ours.clone() | &theirs, one | other);
            assert_eq!(ours.overlaps(&theirs), !one.is_disjoint(other));
            assert!(other.iter().all(|id| ours.contains(*id) == one.contains(id)));
            let (mut left, mut grown) = (ours.clone(), ours.clone());
            check(left.take(&theirs).unwrap_or_default(), one & other);
            check(left, one - other);
            other.iter().rev().for_each(|&id| grown.insert(id));
            check(grown, one | other);
            check(ours, one.clone());
        }
    }
}
