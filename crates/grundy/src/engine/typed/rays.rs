//! The values along *rays*: lines of options that run to the edge of the table, as a queen's moves do.
//!
//! Positions on one line share that far end, and each has the options of the one before and one more. So the set of
//! values on each ray is kept as a bitmap, and a position takes it in 64 values at a time.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::Progression;
use super::memo::{KNOWN, Stretch};

/// A shorter line is cheaper to mark afresh.
const SHORTEST: u64 = 32;
/// A line that ends within so many steps of the edge counts as a ray, as in `for x in 1..a-1`.
const MARGIN: i64 = 3;
const BYTES_IN_AN_ENTRY: u64 = 128;

#[derive(Default)]
struct Ray {
    /// How many of its cells, from the far end on, are in `values`.
    taken: usize,
    values: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Rays {
    /// By the place of the far end, and the step from there.
    rays: HashMap<(usize, isize), Ray, FixedState>,
    /// The values on the rays of the position that is being expanded.
    pub union: Vec<u64>,
    words: u64,
}

impl Rays {
    pub fn bytes(&self) -> u64 {
        BYTES_IN_AN_ENTRY * self.rays.len() as u64 + 16 * self.words
    }

    /// Adds the values of a line of single parts to the union, if it is a ray and they are all known. Returns the
    /// rough cycles that this took.
    pub fn take(&mut self, line: Progression, stretch: Stretch, cells: &[u32]) -> Option<u64> {
        let (count, axes) = (line.count as usize, || line.steps.iter().enumerate());
        let from_end = if line.count < SHORTEST {
            return None;
        } else if axes().any(|(axis, step)| line.last(axis) < step.saturating_mul(-MARGIN)) {
            Stretch { first: stretch.place(count - 1), stride: -stretch.stride }
        } else if axes().any(|(axis, step)| line.first[axis] < step.saturating_mul(MARGIN)) {
            stretch
        } else {
            return None;
        };
        let ray = self.rays.entry((from_end.first, from_end.stride)).or_default();
        let new = count.checked_sub(ray.taken)?;
        while ray.taken < count {
            let value = cells[from_end.place(ray.taken)].checked_sub(KNOWN)? as usize;
            // A bitmap that is longer than the line would save nothing.
            let words = Some(value / 64 + 1).filter(|&words| words <= count)?;
            if words > ray.values.len() {
                self.words += (words - ray.values.len()) as u64;
                ray.values.resize(words, 0);
            }
            ray.values[value / 64] |= 1 << (value % 64);
            ray.taken += 1;
        }
        self.union.resize(self.union.len().max(ray.values.len()), 0);
        self.union.iter_mut().zip(&ray.values).for_each(|(union, values)| *union |= values);
        Some((100 + 4 * new + ray.values.len()) as u64)
    }

    /// The least value that is not in the union, and that `is_marked` does not hold for.
    pub fn mex(&self, is_marked: impl Fn(usize) -> bool) -> u32 {
        let mut word = 0;
        loop {
            let mut missing = !self.union.get(word).copied().unwrap_or(0);
            while missing != 0 {
                let value = 64 * word + missing.trailing_zeros() as usize;
                if !is_marked(value) {
                    return value as u32;
                }
                missing &= missing - 1;
            }
            word += 1;
        }
    }
}
