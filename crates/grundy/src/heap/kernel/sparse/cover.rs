//! Marks the options of many totals at once.
//!
//! Scattering marks is what vectors do badly, so each lane keeps its own set, as a bit in each of many byte planes.
//! A rank is split into a row and a column of 16. The tape has a line for each row, so a witness costs, for one row
//! and one vector of totals, a load, two shuffles that turn columns into bits, and two ors.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use crate::heap::kernel::vector::{BLANK, shuffle_lanes};

/// Totals in a block.
pub(super) const BLOCK: usize = 128;
/// Totals in a step, for the witnesses that are too small for a block.
pub(super) const STEP: usize = 32;
/// Witnesses that every row takes in turn, while their stretch of the tape is in the cache.
const BATCH: usize = 128;

/// A loop of at most four turns, written out. The web page is compiled for size, where a loop would stay a loop, and
/// its marks would leave the registers.
macro_rules! unrolled {
    ($turn:ident < $count:expr, $body:block) => {
        unrolled!($turn < $count, $body, 0 1 2 3)
    };
    ($turn:ident < $count:expr, $body:block, $($each:literal)*) => {{
        $(if let Some($turn) = Some($each).filter(|&turn: &usize| turn < $count) $body)*
    }};
}

/// For 16 ranks, and each total of a block: a byte for the lower eight and one for the upper.
pub(super) type Row = [[u8; BLOCK]; 2];

/// For a witness's column: the shuffles that give the two bytes from the other part's column.
const BITS: [[[u8; 16]; 2]; 16] = {
    let (mut tables, mut pair) = ([[[0; 16]; 2]; 16], 0);
    while pair < 256 {
        let xor = (pair / 16) ^ (pair % 16);
        tables[pair / 16][xor / 8][pair % 16] = 1 << (xor % 8);
        pair += 1;
    }
    tables
};

/// One part of a split. The other is the heap `distance` before the total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Witness {
    pub distance: usize,
    pub rank: u16,
}

/// A witness as one row of marks sees it, on a tape of some stride. The offset is from the total's cell in the first
/// line to the other part's.
///
/// ```text
/// | offset, with a sign: 48 | the tape's line: 7 | the witness's column: 4 | 00000 |
/// ```
#[derive(Clone, Copy)]
pub(super) struct Probe(i64);

impl Probe {
    pub fn new(witness: Witness, row: usize, stride: usize) -> Self {
        let rank = usize::from(witness.rank) ^ (16 * row);
        Self((((rank / 16 * stride) as i64 - witness.distance as i64) << 16) | (rank << 5) as i64)
    }

    #[inline(always)]
    fn offset(self) -> isize {
        (self.0 >> 16) as isize
    }

    fn line(self) -> usize {
        usize::from(self.0 as u16 >> 9)
    }

    #[inline(always)]
    fn column(self) -> usize {
        (self.0 as usize >> 5) % 16
    }
}

/// For each row of marks, the probes of the witnesses that can reach it.
#[derive(Default)]
pub(super) struct Probes {
    pub lists: Vec<Vec<Probe>>,
    /// The greatest distance.
    pub reach: usize,
    stride: usize,
}

impl Probes {
    pub fn new(rows: usize) -> Self {
        Self { lists: vec![Vec::new(); rows], reach: 0, stride: 0 }
    }

    pub fn push(&mut self, witness: Witness) {
        let rows = self.lists.len();
        for row in (0..rows).filter(|row| row ^ usize::from(witness.rank / 16) < rows) {
            self.push_in(row, witness);
        }
    }

    pub fn push_in(&mut self, row: usize, witness: Witness) {
        self.lists[row].push(Probe::new(witness, row, self.stride));
        self.reach = self.reach.max(witness.distance);
    }

    pub fn count(&self) -> usize {
        self.lists.iter().map(Vec::len).sum()
    }

    /// Fits the probes to `tape`, as it is now.
    pub fn aim(&mut self, tape: &Tape) {
        let change = tape.stride as i64 - std::mem::replace(&mut self.stride, tape.stride) as i64;
        if change != 0 {
            self.lists.iter_mut().flatten().for_each(|probe| probe.0 += (probe.line() as i64 * change) << 16);
        }
    }
}

/// The ranks of the latest heaps: each heap's column stands in the line of its row, and the rest is blank.
#[derive(Default)]
pub(super) struct Tape {
    cells: Vec<u8>,
    rows: usize,
    /// The cells in a line.
    stride: usize,
    first: usize,
    end: usize,
    /// The most that was ever asked for, so that a reach that comes and goes costs nothing.
    reach: usize,
    /// Whether the processor has byte shuffles.
    shuffles: bool,
}

impl Tape {
    pub fn bytes(&self) -> u64 {
        self.cells.len() as u64
    }

    /// The bytes that a tape with this reach can take.
    pub fn most_bytes(rows: usize, reach: usize) -> u64 {
        rows as u64 * Self::stride_for(reach) as u64
    }

    /// Lines that start at different places in a page do not evict each other.
    fn stride_for(needed: usize) -> usize {
        (needed + needed / 2).next_multiple_of(4096) + 4096 + 448
    }

    /// Makes the tape end with at least the last `reach` heaps of `values`, with room for `more`. `rank` is `None`
    /// for a heap to leave out. The heaps that it already has must not have changed.
    pub fn hold(
        &mut self,
        (level, rows): (Level, usize),
        values: &[u16],
        (reach, more): (usize, usize),
        rank: impl Fn(u16, usize) -> Option<u16>,
    ) {
        self.reach = self.reach.max(reach);
        let (kept, end) = (values.len().saturating_sub(self.reach), values.len() + more + BLOCK);
        let is_of_use = rows == self.rows && (self.first..=self.end).contains(&values.len().saturating_sub(reach));
        if !is_of_use || end - kept > self.stride - self.stride / 8 {
            let (first, stride) = (kept.saturating_sub(self.reach / 8), Self::stride_for(end - kept));
            self.cells = Vec::new();
            let (cells, shuffles) = (vec![BLANK; rows * stride], shuffle_lanes(level).is_some());
            *self = Self { cells, rows, stride, first, end: first, reach: self.reach, shuffles };
        } else if end - self.first > self.stride {
            let kept = kept.max(self.first);
            for line in self.cells.chunks_exact_mut(self.stride) {
                line.copy_within(kept - self.first..self.end - self.first, 0);
                line[self.end - kept..].fill(BLANK);
            }
            self.first = kept;
        }
        for (heap, &value) in values.iter().enumerate().skip(self.end) {
            if let Some(rank) = rank(value, heap) {
                self.cells[usize::from(rank / 16) * self.stride + heap - self.first] = rank as u8 % 16;
            }
        }
        self.end = values.len();
    }

    /// Adds heaps, for which there must be room.
    #[inline]
    pub fn extend(&mut self, ranks: &[u16]) {
        let (cells, stride) = (&mut self.cells[self.end - self.first..], self.stride);
        for (place, &rank) in ranks.iter().enumerate() {
            cells[usize::from(rank / 16) * stride + place] = rank as u8 % 16;
        }
        self.end += ranks.len();
    }

    /// Forgets the heaps from `end` on.
    pub fn truncate(&mut self, end: usize) {
        let end = end.clamp(self.first, self.end);
        for line in self.cells.chunks_exact_mut(self.stride.max(1)) {
            line[end - self.first..self.end - self.first].fill(BLANK);
        }
        self.end = end;
    }

    /// Marks one row of the block at `start` for one witness, if the tape goes back so far.
    pub fn cover_one(&self, level: Level, start: usize, witness: Witness, row: usize, marks: &mut [Row]) {
        if self.first + witness.distance <= start {
            let probe = Probe::new(witness, row, self.stride);
            dispatch!(level, simd => self.cover_block(simd, start, &[probe], &mut marks[row]));
        }
    }

    /// Marks in each row, for each total of the block at `start`, the rank of each split that the probes give.
    pub fn cover(&self, level: Level, start: usize, probes: &Probes, rows: &mut [Row]) {
        assert!(probes.stride == self.stride && self.first <= start.saturating_sub(probes.reach));
        let lists = &probes.lists;
        let batches = lists.iter().map(Vec::len).max().unwrap_or(0).div_ceil(BATCH);
        dispatch!(level, simd => {
            for batch in 0..batches {
                for (list, row) in lists.iter().zip(&mut *rows) {
                    let each = list.len().div_ceil(batches);
                    let probes = &list[list.len().min(batch * each)..list.len().min((batch + 1) * each)];
                    self.cover_block(simd, start, probes, row);
                }
            }
        });
    }

    #[inline(always)]
    fn cover_block<S: Simd>(&self, simd: S, start: usize, probes: &[Probe], row: &mut Row) {
        if S::u8s::LEN == 64 {
            return self.pass::<S, S::u8s, 2>(simd, start, 0, probes, row);
        }
        for lane in (0..BLOCK).step_by(4 * S::u8s::LEN) {
            self.pass::<S, S::u8s, 4>(simd, start, lane, probes, row);
        }
    }

    /// The same for the step at `lane` of the block.
    #[inline(always)]
    pub fn cover_step<S: Simd>(&self, simd: S, start: usize, lane: usize, probes: &Probes, rows: &mut [Row]) {
        assert_eq!(probes.stride, self.stride);
        for (probes, row) in probes.lists.iter().zip(rows) {
            self.pass::<S, u8x32<S>, 1>(simd, start, lane, probes, row);
        }
    }

    #[inline(always)]
    fn pass<S: Simd, V, const VECTORS: usize>(
        &self,
        simd: S,
        start: usize,
        lane: usize,
        probes: &[Probe],
        row: &mut Row,
    ) where
        V: SimdInt<S, Element = u8, Block = u8x16<S>, ByteVector = V>,
    {
        let (lanes, origin) = (VECTORS * V::LEN, start + lane - self.first);
        let cells = &self.cells[..];
        let place = |probe: Probe| origin.wrapping_add_signed(probe.offset());
        if !self.shuffles {
            return probes.iter().for_each(|&probe| mark_plainly(&cells[place(probe)..][..lanes], probe, lane, row));
        }
        let Some(last_place) = cells.len().checked_sub(lanes) else { return };
        let mut marks = [[V::splat(simd, 0); VECTORS]; 2];
        for &probe in probes {
            let place = place(probe);
            // One comparison, from which the compiler sees that every load is in bounds.
            assert!(place <= last_place);
            let columns = &cells[place..place + lanes];
            let [low, high] = &BITS[probe.column()];
            let low = V::block_splat(u8x16::from_slice(simd, low));
            let high = V::block_splat(u8x16::from_slice(simd, high));
            unrolled!(vector < VECTORS, {
                let columns = V::from_slice(simd, &columns[vector * V::LEN..][..V::LEN]);
                marks[0][vector] |= low.swizzle_dyn_within_blocks(columns);
                marks[1][vector] |= high.swizzle_dyn_within_blocks(columns);
            });
        }
        unrolled!(plane < 2, {
            unrolled!(vector < VECTORS, {
                let bytes = &mut row[plane][lane + vector * V::LEN..][..V::LEN];
                (V::from_slice(simd, bytes) | marks[plane][vector]).store_slice(bytes);
            });
        });
    }
}

#[inline(never)]
fn mark_plainly(columns: &[u8], probe: Probe, first_lane: usize, [low, high]: &mut Row) {
    let (low, high) = (&mut low[first_lane..], &mut high[first_lane..]);
    for ((&column, low), high) in columns.iter().zip(low).zip(high) {
        let bits = (1u32 << (usize::from(column.min(16)) ^ probe.column())).to_le_bytes();
        (*low, *high) = (*low | bits[0], *high | bits[1]);
    }
}

/// Rough cycles that one probe costs in one block.
pub(super) fn probe_cost(level: Level) -> f64 {
    match shuffle_lanes(level) {
        Some(64) => 4.5,
        // There a shuffle is two instructions and a load, and every load is checked.
        Some(lanes) if cfg!(target_family = "wasm") => 3.0 * (BLOCK / lanes) as f64,
        Some(lanes) => 1.5 * (BLOCK / lanes) as f64,
        None => 1.5 * BLOCK as f64,
    }
}

/// Turns the step at `lane` into words: `sets[w][i]` becomes word w of the set of ranks of its total i.
#[inline(always)]
pub(super) fn gather(rows: &[Row], lane: usize, sets: &mut [[u64; STEP]]) {
    for (words, rows) in sets.iter_mut().zip(rows.chunks(4)) {
        let mut gathered = [0; STEP];
        for (place, [low, high]) in rows.iter().enumerate() {
            for ((word, &low), &high) in gathered.iter_mut().zip(&low[lane..][..STEP]).zip(&high[lane..][..STEP]) {
                *word |= u64::from(u16::from_le_bytes([low, high])) << (16 * place);
            }
        }
        *words = gathered;
    }
}
