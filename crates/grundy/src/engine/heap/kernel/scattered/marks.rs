//! Marks the options of 64 heaps at once.
//!
//! Each lane keeps its own set, as a bit in each of many byte planes. A value is split into a row and a column of 16.
//! Shuffles turn the column into a bit and the row into a mask, and the mark is their outer product. The sparse kernel
//! has a line of tape for each row instead, which is faster, but too large for amounts that reach back to heap 0.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::engine::heap::kernel::vector::{HIGH_BITS, LOW_BITS, load, look_up};

/// Heaps in a block.
pub(super) const BLOCK: usize = 64;

/// For 16 values, and each heap of a block: a byte for the lower eight and one for the upper.
pub(super) type Row = [[u8; BLOCK]; 2];

/// The values of the latest heaps.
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

    /// Makes the tape hold at least the last `reach` heaps of `values`.
    pub fn catch_up(&mut self, values: &[u16], reach: usize) {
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
        let new = &values[self.first + self.rows.len()..];
        self.rows.extend(new.iter().map(|value| (value / 16) as u8));
        self.columns.extend(new.iter().map(|value| (value % 16) as u8));
    }

    /// Marks in `rows`, for each heap of the block at `start`, the value that taking each amount leaves.
    /// An amount must be at least `BLOCK`, at most `start`, and within the tape's reach.
    pub fn cover(&self, level: Level, start: usize, amounts: &[usize], rows: &mut [Row]) {
        dispatch!(level, simd => self.passes(simd, start, amounts, rows));
    }

    #[inline(always)]
    fn passes<S: Simd>(&self, simd: S, start: usize, amounts: &[usize], rows: &mut [Row]) {
        // As many rows in a pass as the registers hold.
        let most = if S::u8s::LEN == 64 { 12 } else { 5 };
        let each = rows.len().div_ceil(rows.len().div_ceil(most));
        for (pass, rows) in rows.chunks_mut(each).enumerate() {
            macro_rules! with_rows {
                ($($count:literal)*) => {
                    match rows.len() {
                        $($count if $count <= most => simd.vectorize(
                            #[inline(always)]
                            || self.pass::<S, $count>(simd, start, amounts, pass * each, rows),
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
        amounts: &[usize],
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
            for amount in amounts {
                let place = origin - amount;
                // One comparison, from which the compiler sees that both loads are in bounds.
                assert!(place <= last_place);
                let places = place..place + lanes;
                let row = load(simd, &tape_rows[places.clone()]);
                let column = load(simd, &tape_columns[places]);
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
}

/// Rough cycles that one amount costs in one block.
pub(super) fn amount_cost(lanes: Option<usize>, rows: usize) -> f64 {
    match lanes {
        Some(64) => (3 * rows + 10 * rows.div_ceil(12)) as f64 / 2.6,
        Some(lanes) => (5 * rows + 8 * rows.div_ceil(5)) as f64 / 3.0 * (BLOCK / lanes) as f64,
        None => 2.0 * BLOCK as f64,
    }
}

/// Turns the planes into words: `sets[w][lane]` becomes word w of that lane's set of values.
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
