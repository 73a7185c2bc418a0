//! Marks the options of 64 totals at once.
//!
//! Scattering marks is what vectors do badly, so each lane keeps its own set, as a bit in each of
//! many byte planes. A rank is split into a row and a column of 16. Shuffles turn the column into a
//! bit and the row into a mask, and the mark is their outer product: an and-or for each plane.

use fearless_simd::{Level, dispatch, prelude::*};

use super::vector::{HIGH_BITS, LOW_BITS, load, look_up, shuffle_lanes};

/// Totals in a block.
pub(super) const BLOCK: usize = 64;
/// The row of a rare heap, which stays out of range under any xor, and so marks nothing.
const NO_ROW: u8 = 0x80;

/// For 16 ranks, and each total of a block: a byte for the lower eight and one for the upper.
pub(super) type Row = [[u8; BLOCK]; 2];

/// A heap that is tried as one part of a split.
#[derive(Clone, Copy, Debug)]
pub(super) struct Witness {
    pub heap: usize,
    /// Each fills four bytes, since a broadcast from memory is free only at that width.
    row: u32,
    column: u32,
}

impl Witness {
    pub fn new(heap: usize, rank: u16) -> Self {
        Self { heap, row: u32::from(rank / 16) * 0x0101_0101, column: u32::from(rank % 16) * 0x0101_0101 }
    }

    #[inline(always)]
    pub fn rank(self) -> usize {
        usize::from(self.row as u8) * 16 + usize::from(self.column as u8)
    }
}

/// The ranks of the latest heaps, with the rare ones blanked.
#[derive(Default)]
pub(super) struct Tape {
    first: usize,
    rows: Vec<u8>,
    columns: Vec<u8>,
}

impl Tape {
    pub fn bytes(&self) -> u64 {
        2 * self.rows.len() as u64
    }

    /// Makes the tape hold at least the last `reach` heaps of `values`. `ranked` gives the rank of a heap's
    /// value, and whether to keep it.
    pub fn catch_up(&mut self, level: Level, values: &[u16], reach: usize, ranked: impl Fn(u16, usize) -> (u16, bool)) {
        let needed = values.len().saturating_sub(reach);
        if needed < self.first || needed > self.first + self.rows.len() {
            self.first = needed.saturating_sub(reach / 4);
            self.rows.clear();
            self.columns.clear();
        } else if needed - self.first > reach / 2 + (1 << 14) {
            let stale = needed - self.first - reach / 4;
            self.rows.drain(..stale);
            self.columns.drain(..stale);
            self.first += stale;
        }
        let len = self.rows.len();
        let start = self.first + len;
        self.rows.resize(values.len() - self.first, 0);
        self.columns.resize(values.len() - self.first, 0);
        dispatch!(level, _ => record(ranked, start, &values[start..], &mut self.rows[len..], &mut self.columns[len..]));
    }

    /// Marks in `rows`, for each total of the block at `start`, the rank of each split into a witness
    /// and a common heap. A witness must be at least `BLOCK`, at most `start`, and within the tape's reach.
    pub fn cover(&self, level: Level, start: usize, witnesses: &[Witness], rows: &mut [Row]) {
        match shuffle_lanes(level) {
            _ if witnesses.is_empty() => {}
            None => self.cover_plainly(start, witnesses, rows),
            Some(_) => dispatch!(level, simd => self.passes(simd, start, witnesses, rows)),
        }
    }

    #[inline(always)]
    fn passes<S: Simd>(&self, simd: S, start: usize, witnesses: &[Witness], rows: &mut [Row]) {
        // As many rows in a pass as the registers hold.
        let most = if S::u8s::LEN == 64 { 12 } else { 5 };
        let each = rows.len().div_ceil(rows.len().div_ceil(most));
        for (pass, rows) in rows.chunks_mut(each).enumerate() {
            macro_rules! with_rows {
                ($($count:literal)*) => {
                    match rows.len() {
                        $($count if $count <= most => simd.vectorize(
                            #[inline(always)]
                            || self.pass::<S, $count>(simd, start, witnesses, pass * each, rows),
                        ),)*
                        _ => unreachable!("a pass has at most {most} rows"),
                    }
                };
            }
            with_rows!(1 2 3 4 5 6 7 8 9 10 11 12);
        }
    }

    #[inline(always)]
    fn pass<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        start: usize,
        witnesses: &[Witness],
        first_row: usize,
        rows: &mut [Row],
    ) {
        const ONLY: [[u8; 16]; 16] = {
            let mut tables = [[0; 16]; 16];
            let mut row = 0;
            while row < 16 {
                tables[row][row] = 0xff;
                row += 1;
            }
            tables
        };
        let lanes = S::u8s::LEN;
        let first_row = S::u8s::splat(simd, first_row as u8);
        let (tape_rows, tape_columns) = (&self.rows[..], &self.columns[..self.rows.len()]);
        let last_place = tape_rows.len().checked_sub(lanes).expect("a tape holds a block");
        for lane in (0..BLOCK).step_by(lanes) {
            let mut planes = [[first_row; 2]; ROWS];
            for row in 0..ROWS {
                planes[row] = [load(simd, &rows[row][0][lane..]), load(simd, &rows[row][1][lane..])];
            }
            let origin = start + lane - self.first;
            for witness in witnesses {
                let place = origin - witness.heap;
                // One comparison, from which the compiler sees that both loads are in bounds.
                assert!(place <= last_place);
                let places = place..place + lanes;
                let row = load(simd, &tape_rows[places.clone()]) ^ S::u32s::splat(simd, witness.row).to_bytes();
                let column = load(simd, &tape_columns[places]) ^ S::u32s::splat(simd, witness.column).to_bytes();
                let row = (row - first_row).min(15);
                let (low, high) = (look_up(simd, &LOW_BITS, column), look_up(simd, &HIGH_BITS, column));
                for (planes, only) in planes.iter_mut().zip(&ONLY) {
                    let here = look_up(simd, only, row);
                    planes[0] |= low & here;
                    planes[1] |= high & here;
                }
            }
            for row in 0..ROWS {
                planes[row][0].store_slice(&mut rows[row][0][lane..lane + lanes]);
                planes[row][1].store_slice(&mut rows[row][1][lane..lane + lanes]);
            }
        }
    }

    fn cover_plainly(&self, start: usize, witnesses: &[Witness], rows: &mut [Row]) {
        for witness in witnesses {
            let place = start - self.first - witness.heap;
            let others = self.rows[place..place + BLOCK].iter().zip(&self.columns[place..]);
            for (lane, (&row, &column)) in others.enumerate() {
                let column = usize::from(column ^ witness.column as u8);
                if let Some(row) = rows.get_mut(usize::from(row ^ witness.row as u8)) {
                    row[column / 8 % 2][lane] |= 1 << (column % 8);
                }
            }
        }
    }
}

#[inline(always)]
fn record(
    ranked: impl Fn(u16, usize) -> (u16, bool),
    first: usize,
    values: &[u16],
    rows: &mut [u8],
    columns: &mut [u8],
) {
    for (place, ((row, column), &value)) in rows.iter_mut().zip(columns).zip(values).enumerate() {
        let (rank, is_kept) = ranked(value, first + place);
        *row = if is_kept { (rank / 16) as u8 } else { NO_ROW };
        *column = (rank % 16) as u8;
    }
}

/// Rough cycles that one witness costs in one block.
pub(super) fn witness_cost(lanes: Option<usize>, rows: usize) -> f64 {
    match lanes {
        Some(64) => (3 * rows + 10 * rows.div_ceil(12)) as f64 / 2.6,
        Some(lanes) => (5 * rows + 8 * rows.div_ceil(5)) as f64 / 3.0 * (BLOCK / lanes) as f64,
        None => 2.0 * BLOCK as f64,
    }
}

/// Turns the planes into words: `sets[w][lane]` becomes word w of that lane's set of ranks.
pub(super) fn gather(level: Level, rows: &[Row], sets: &mut [[u64; BLOCK]]) {
    dispatch!(level, _ => widen(rows, sets));
}

#[inline(always)]
fn widen(rows: &[Row], sets: &mut [[u64; BLOCK]]) {
    for (words, rows) in sets.iter_mut().zip(rows.chunks(4)) {
        let mut gathered = [0; BLOCK];
        for (byte, plane) in rows.as_flattened().iter().enumerate() {
            for (word, &bits) in gathered.iter_mut().zip(plane) {
                *word |= u64::from(bits) << (8 * byte);
            }
        }
        *words = gathered;
    }
}
