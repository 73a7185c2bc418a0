//! Values with their counts, and a quick mex.

#[derive(Default)]
pub(super) struct Multiset {
    counts: Vec<u64>,
    /// A tree of bitmaps. Level 0 has the values present, and each higher one the full words below it.
    full: [Vec<u64>; 6],
    /// How many levels matter. The highest of them is one word, which is never full.
    levels: usize,
}

impl Multiset {
    /// No value that was ever added is as large as this.
    pub fn bound(&self) -> usize {
        self.counts.len()
    }

    pub fn bytes(&self) -> u64 {
        self.counts.len() as u64 * 9
    }

    fn make_room(&mut self, value: usize) {
        self.counts.resize(value + 1, 0);
        let mut words = value;
        for level in &mut self.full {
            words /= 64;
            level.resize(words + 1, 0);
        }
        self.levels = (self.counts.len().ilog2() as usize / 6 + 1).min(self.full.len());
    }

    #[inline]
    pub fn add(&mut self, value: usize) {
        if value >= self.counts.len() {
            self.make_room(value);
        }
        self.counts[value] += 1;
        let mut bit = value;
        for level in &mut self.full {
            level[bit / 64] |= 1 << (bit % 64);
            bit /= 64;
            if level[bit] != u64::MAX {
                break;
            }
        }
    }

    #[inline]
    pub fn remove(&mut self, value: usize) {
        self.counts[value] -= 1;
        if self.counts[value] > 0 {
            return;
        }
        let mut bit = value;
        for level in &mut self.full {
            let was_full = level[bit / 64] == u64::MAX;
            level[bit / 64] &= !(1 << (bit % 64));
            bit /= 64;
            if !was_full {
                break;
            }
        }
    }

    #[inline]
    pub fn mex(&self) -> usize {
        let levels = self.full[..self.levels].iter().rev();
        levels.fold(0, |word, level| word * 64 + level.get(word).map_or(0, |bits| bits.trailing_ones() as usize))
    }
}
