//! Finds repetition in a table. Nothing here is a proof: see `theorem`.

use super::{Table, each_width};

/// G(n + period) = G(n) + saltus, for n from the preperiod on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub preperiod: usize,
    pub period: usize,
    pub saltus: u32,
}

impl Pattern {
    /// The shortest pattern that holds for at least the last `run` pairs of heaps among the first `len`,
    /// taken back as far as it goes. It has a saltus only if `rising`.
    pub fn find(table: &Table, len: usize, run: usize, rising: bool) -> Option<Self> {
        let period = each_width!(table, values => {
            let values = &values[..len];
            if rising {
                let step = |back: usize| u64::from(values[len - 1 - back]).wrapping_sub(values[len - 2 - back].into());
                least_shift(len.checked_sub(1)?, run.saturating_sub(1), step)
            } else {
                least_shift(len, run, |back| values[len - 1 - back].into())
            }
        })?;
        let saltus = table.get(len - 1).checked_sub(table.get((len - 1).checked_sub(period)?))?;
        if saltus > 0 && !rising {
            return None;
        }
        let fails = |&heap: &usize| table.get(heap + period).checked_sub(table.get(heap)) != Some(saltus);
        let preperiod = (0..len - period).rfind(fails).map_or(0, |heap| heap + 1);
        Some(Self { preperiod, period, saltus })
    }

    /// The pattern, if any, that holds over the last half of the first `len` heaps, and for three periods.
    pub fn observe(table: &Table, len: usize, rising: bool) -> Option<Self> {
        // Such a pattern holds for a third of the table. By Fine and Wilf's theorem, no shorter one does.
        let pattern = Self::find(table, len, (len / 3).max(1), rising)?;
        (pattern.preperiod <= len / 2 && pattern.preperiod + 3 * pattern.period <= len).then_some(pattern)
    }

    /// The heaps that must be stored for the pattern to give all the others.
    pub fn end(self) -> usize {
        self.preperiod + self.period
    }
}

/// The least shift at which the first `run` of `len` items occur again, in linear time and no memory.
///
/// A rolling hash looks for a short start of the run, which is cheap to hash. Where only the start
/// recurs, the search goes on with a start twice as long as what matched.
#[inline]
fn least_shift(len: usize, run: usize, item: impl Fn(usize) -> u64) -> Option<usize> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let last_shift = len.checked_sub(run)?;
    let (mut shift, mut width) = (1, run.min(256));
    while shift <= last_shift {
        let hash_from = |start: usize| {
            (start..start + width).fold(0u64, |hash, place| hash.wrapping_mul(BASE).wrapping_add(item(place)))
        };
        let (wanted, mut hash) = (hash_from(0), hash_from(shift));
        let leaving = (0..width).fold(1u64, |power, _| power.wrapping_mul(BASE));
        let matched = loop {
            if hash == wanted {
                match (0..run).find(|&place| item(place) != item(place + shift)) {
                    None => return Some(shift),
                    Some(matched) if matched >= width => break matched,
                    Some(_) => {}
                }
            }
            if shift == last_shift {
                return None;
            }
            hash = hash
                .wrapping_mul(BASE)
                .wrapping_add(item(shift + width).wrapping_sub(item(shift).wrapping_mul(leaving)));
            shift += 1;
        };
        (shift, width) = (shift + 1, run.min(2 * matched));
    }
    None
}
