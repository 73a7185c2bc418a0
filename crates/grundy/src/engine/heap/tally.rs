//! Counts and a checksum of a stretch of values, which can be joined to the next stretch.

use crc32fast::Hasher;

/// Larger values are not counted one by one.
const COUNTED: u32 = 1 << 16;
const CHUNK: usize = 2048;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub len: u64,
    /// How often each value occurs at even and at odd places. It means nothing once a value is too large.
    pub counts: Vec<[i64; 2]>,
    pub largest: u32,
    /// The first place of the largest value.
    pub largest_at: u64,
    /// Of the values as four bytes each, the lowest first.
    pub crc32: u32,
}

impl Tally {
    pub fn counts(&self) -> Option<&[[i64; 2]]> {
        (self.largest < COUNTED).then_some(&self.counts)
    }

    fn hasher(&self) -> Hasher {
        Hasher::new_with_initial_len(self.crc32, 4 * self.len)
    }

    pub fn add<T: Copy + Ord + Into<u32>>(&mut self, values: &[T]) {
        let (mut hasher, mut bytes) = (self.hasher(), [[0; 4]; CHUNK]);
        for chunk in values.chunks(CHUNK) {
            let largest = chunk.iter().copied().max().map_or(0, Into::into);
            if largest > self.largest {
                let place = chunk.iter().take_while(|&&value| value.into() < largest).count();
                (self.largest, self.largest_at) = (largest, self.len + place as u64);
            }
            bytes.iter_mut().zip(chunk).for_each(|(bytes, &value)| *bytes = value.into().to_le_bytes());
            hasher.update(bytes[..chunk.len()].as_flattened());
            if self.largest < COUNTED {
                self.counts.resize(self.largest as usize + 1, [0; 2]);
                count(&mut self.counts, chunk, (self.len % 2) as usize);
            }
            self.len += chunk.len() as u64;
        }
        self.crc32 = hasher.finalize();
    }

    /// Adds the stretch that follows.
    pub fn join(&mut self, next: &Self) {
        if next.largest > self.largest {
            (self.largest, self.largest_at) = (next.largest, self.len + next.largest_at);
        }
        self.counts.resize(self.counts.len().max(next.counts.len()), [0; 2]);
        let parity = (self.len % 2) as usize;
        for (counts, more) in self.counts.iter_mut().zip(&next.counts) {
            *counts = [counts[0] + more[parity], counts[1] + more[1 - parity]];
        }
        let mut hasher = self.hasher();
        hasher.combine(&next.hasher());
        (self.len, self.crc32) = (self.len + next.len, hasher.finalize());
    }

    /// Adds `len` values that repeat with `period`. `stretch` tallies those of one period, from place to place.
    pub fn join_cycles<E>(
        &mut self,
        len: u64,
        period: u64,
        mut stretch: impl FnMut(u64, u64) -> Result<Self, E>,
    ) -> Result<(), E> {
        let (mut cycles, start) = (len / period, stretch(0, len % period)?);
        if cycles > 0 {
            let mut doubled = start.clone();
            doubled.join(&stretch(len % period, period)?);
            while cycles > 0 {
                if cycles % 2 == 1 {
                    self.join(&doubled);
                }
                doubled.join(&doubled.clone());
                cycles /= 2;
            }
        }
        self.join(&start);
        Ok(())
    }
}

fn count<T: Copy + Into<u32>>(counts: &mut [[i64; 2]], values: &[T], parity: usize) {
    let (pairs, last) = values.as_chunks();
    for &[first, second] in pairs {
        counts[first.into() as usize][parity % 2] += 1;
        counts[second.into() as usize][1 - parity % 2] += 1;
    }
    last.iter().for_each(|&value| counts[value.into() as usize][parity % 2] += 1);
}
