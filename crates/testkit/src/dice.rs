//! Random choices.

use fastrand::Rng;

/// A number below `count`, where low ones come up far more often.
pub fn skewed(rng: &mut Rng, count: usize) -> usize {
    let uniform = rng.f64();
    (uniform * uniform * count as f64) as usize
}

pub fn percent(rng: &mut Rng, chance: u32) -> bool {
    rng.u32(..100) < chance
}

pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.u32(..items.len() as u32) as usize]
}
