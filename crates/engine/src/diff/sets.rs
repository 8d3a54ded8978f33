//! Bitmaps compare two sets by walking both. Here one is often tiny, and looking up each of its members is quicker.

use roaring::RoaringBitmap;

fn lopsided<'a>(one: &'a RoaringBitmap, other: &'a RoaringBitmap) -> Option<[&'a RoaringBitmap; 2]> {
    const RATIO: u64 = 24;
    // A larger set is held as bits, in which the bitmap itself looks members up.
    const LONGEST_LIST: u64 = 4096;
    let (ours, theirs) = (one.len(), other.len());
    let is_lopsided = ours.min(theirs) * RATIO < ours.max(theirs) && ours.max(theirs) <= LONGEST_LIST;
    is_lopsided.then_some(if ours < theirs { [one, other] } else { [other, one] })
}

pub(super) fn overlap(one: &RoaringBitmap, other: &RoaringBitmap) -> bool {
    lopsided(one, other).map_or_else(|| !one.is_disjoint(other), |[few, many]| few.iter().any(|id| many.contains(id)))
}

pub(super) fn is_within(part: &RoaringBitmap, all: &RoaringBitmap) -> bool {
    if lopsided(part, all).is_some() { part.iter().all(|id| all.contains(id)) } else { part.is_subset(all) }
}

/// `None` if there is nobody.
pub(super) fn common(one: &RoaringBitmap, other: &RoaringBitmap) -> Option<RoaringBitmap> {
    let both = match lopsided(one, other) {
        Some([few, many]) => RoaringBitmap::from_sorted_iter(few.iter().filter(|&id| many.contains(id))).ok()?,
        None => one & other,
    };
    (!both.is_empty()).then_some(both)
}

/// Removes from `all` those who are in `wanted` too, and returns them.
pub(super) fn take(all: &mut RoaringBitmap, wanted: &RoaringBitmap) -> Option<RoaringBitmap> {
    let part = common(all, wanted)?;
    if part.len() == all.len() {
        all.clear();
    } else if part.len() < 16 {
        part.iter().for_each(|id| _ = all.remove(id));
    } else {
        *all -= &part;
    }
    Some(part)
}
