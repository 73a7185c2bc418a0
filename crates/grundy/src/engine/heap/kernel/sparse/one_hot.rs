//! Marks options with no shuffles, from a tape whose cells have 16 bits, one for each column.
//!
//! Xor with a witness's column only permutes those bits. So the probes of one column are ored together as they stand,
//! and the marks are permuted when the column changes.

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u8x64, u16x32};

use super::cover::{BLOCK, Probe, Row, STEP};

/// For each bit of a column, the lower one of each two runs of bits that it swaps.
const LOWER_RUNS: [u16; 4] = [0x5555, 0x3333, 0x0f0f, 0x00ff];

/// Marks one row of the block whose first total has the cell `origin`. The probes in a list must have one column.
pub(super) fn cover_block(level: Level, cells: &[u8], origin: usize, lists: &[impl AsRef<[Probe]>], row: &mut Row) {
    for lane in (0..BLOCK).step_by(2 * STEP) {
        dispatch!(level, simd => pass::<_, true>(simd, cells, origin, lane, lists, row));
    }
}

/// The same for the step at `lane` of the block.
#[inline(never)]
pub(super) fn cover_step(level: Level, cells: &[u8], origin: usize, lane: usize, lists: &[Vec<Probe>], row: &mut Row) {
    dispatch!(level, simd => pass::<_, false>(simd, cells, origin, lane, lists, row));
}

/// Marks one step, or `TWO`. They are written out, since a build for size would keep a loop, and spill its marks.
#[inline(always)]
fn pass<S: Simd, const TWO: bool>(
    simd: S,
    cells: &[u8],
    origin: usize,
    lane: usize,
    lists: &[impl AsRef<[Probe]>],
    row: &mut Row,
) {
    let (cells, steps) = (cells.as_chunks::<2>().0, 1 + usize::from(TWO));
    let Some(last_place) = cells.len().checked_sub(steps * STEP) else { return };
    let (origin, none) = (origin + lane, u16x32::splat(simd, 0));
    // The marks, as they would be after an xor with `column`.
    let (mut first, mut second, mut column) = (none, none, 0);
    for list in lists.iter().map(AsRef::as_ref).filter(|list| !list.is_empty()) {
        let change = std::mem::replace(&mut column, list[0].column()) ^ column;
        (first, second) = (permuted(first, change), if TWO { permuted(second, change) } else { none });
        for probe in list {
            let place = probe.place(origin);
            assert!(place <= last_place);
            let bytes = cells[place..place + steps * STEP].as_flattened();
            first |= u8x64::from_slice(simd, &bytes[..2 * STEP]).bitcast::<u16x32<S>>();
            if TWO {
                second |= u8x64::from_slice(simd, &bytes[2 * STEP..]).bitcast::<u16x32<S>>();
            }
        }
    }
    add(simd, permuted(first, column), lane, row);
    if TWO {
        add(simd, permuted(second, column), lane + STEP, row);
    }
}

/// Moves bit i of each lane to bit i ^ `change`.
#[inline(always)]
fn permuted<S: Simd>(mut marks: u16x32<S>, mut change: usize) -> u16x32<S> {
    while change != 0 {
        let bit = change.trailing_zeros();
        let lower = LOWER_RUNS[bit as usize % 4];
        marks = ((marks & lower) << (1 << bit)) | ((marks >> (1 << bit)) & lower);
        change &= change - 1;
    }
    marks
}

#[inline(always)]
fn add<S: Simd>(simd: S, marks: u16x32<S>, lane: usize, [low, high]: &mut Row) {
    let (early, late) = marks.bitcast::<u8x64<S>>().split();
    let (low, high) = (&mut low[lane..][..STEP], &mut high[lane..][..STEP]);
    (u8x32::from_slice(simd, low) | early.unzip_low(late)).store_slice(low);
    (u8x32::from_slice(simd, high) | early.unzip_high(late)).store_slice(high);
}
