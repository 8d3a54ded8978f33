//! Counts how many of a long series of sets each member is in, at the cost of about one pass over each set's words.

use fixedbitset::FixedBitSet;

/// One binary digit of every member's count. A second addend waits for a third, so that carries are rare.
struct Digit {
    sum: FixedBitSet,
    waiting: Option<FixedBitSet>,
}

/// Lowest digit first.
#[derive(Default)]
pub(crate) struct SetCounter(Vec<Digit>);

impl SetCounter {
    /// All sets must have one length.
    pub fn count(&mut self, mut set: FixedBitSet) {
        for Digit { sum, waiting } in &mut self.0 {
            let Some(other) = waiting.take() else { return *waiting = Some(set) };
            // A full adder: `set` becomes the carry.
            for ((sum, set), &other) in sum.as_mut_slice().iter_mut().zip(set.as_mut_slice()).zip(other.as_slice()) {
                let differ = *sum ^ *set;
                (*sum, *set) = (differ ^ other, (*sum & *set) | (differ & other));
            }
        }
        self.0.push(Digit { sum: set, waiting: None });
    }

    pub fn add_to(&self, counts: &mut [i32]) {
        for (place, Digit { sum, waiting }) in self.0.iter().enumerate() {
            waiting.iter().chain([sum]).flat_map(FixedBitSet::ones).for_each(|member| counts[member] += 1 << place);
        }
    }
}
