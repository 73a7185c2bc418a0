//! Watches for a landmark to come round again, by a rolling hash of the last values.

use std::ops::Range;

use super::Trail;

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
/// The high bits of a hash that the filter reads.
const FILTER_BITS: u32 = 16;

pub(super) struct Lookout {
    /// Of the last values, as many as a landmark has.
    hash: u64,
    /// What a value has been multiplied by when it leaves them.
    leaving: u64,
    landmarks: Vec<u64>,
    filter: Box<[u64; 1 << FILTER_BITS >> 6]>,
}

fn hash(values: &[u16]) -> u64 {
    values.iter().fold(0, |hash, &value| hash.wrapping_mul(BASE).wrapping_add(value.into()))
}

/// The word and the bit of the filter. The last value has not reached the high bits of the hash itself.
fn place(hash: u64) -> (usize, u64) {
    let bits = hash.wrapping_mul(BASE) >> (64 - FILTER_BITS);
    (bits as usize / 64, 1 << (bits % 64))
}

impl Lookout {
    /// `values` end where the trail does.
    pub fn new(trail: &Trail, values: &[u16]) -> Self {
        let depth = trail.recurrence.depth;
        let mut lookout = Self {
            hash: hash(&values[values.len() - depth..]),
            leaving: (0..depth).fold(1, |power: u64, _| power.wrapping_mul(BASE)),
            landmarks: Vec::new(),
            filter: Box::new([0; _]),
        };
        trail.landmarks.iter().for_each(|landmark| lookout.watch_for(hash(landmark)));
        lookout
    }

    fn watch_for(&mut self, hash: u64) {
        let (word, bit) = place(hash);
        self.filter[word] |= bit;
        self.landmarks.push(hash);
    }

    /// Follows the trail, which has just marked the last of `values`.
    pub fn marked(&mut self, trail: &Trail, values: &[u16]) {
        if trail.landmarks.len() > self.landmarks.len() {
            self.watch_for(self.hash);
        } else {
            *self = Self::new(trail, values);
        }
    }

    /// Takes in `new` values. Gives the first landmark that they repeat, and the place after it.
    pub fn scan(&mut self, trail: &Trail, values: &[u16], new: Range<usize>) -> Option<(usize, usize)> {
        let (depth, mut hash) = (trail.recurrence.depth, self.hash);
        let pairs = values[new.clone()].iter().zip(&values[new.start - depth..]);
        for (place_after, (&came, &went)) in (new.start + 1..).zip(pairs) {
            let change = u64::from(came).wrapping_sub(u64::from(went).wrapping_mul(self.leaving));
            hash = hash.wrapping_mul(BASE).wrapping_add(change);
            let (word, bit) = place(hash);
            if self.filter[word] & bit != 0
                && let Some(landmark) = self.find(trail, hash, &values[place_after - depth..place_after])
            {
                return Some((landmark, place_after));
            }
        }
        self.hash = hash;
        None
    }

    #[cold]
    fn find(&self, trail: &Trail, hash: u64, window: &[u16]) -> Option<usize> {
        (0..self.landmarks.len()).find(|&place| self.landmarks[place] == hash && *trail.landmarks[place] == *window)
    }
}
