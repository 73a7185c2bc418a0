//! Periods, and quasi-linear sequences: those that are linear on each residue of some modulus.

use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::base::error::Result;

/// The rotations of a period that are tried in search of plain arithmetic.
const MOST_SHIFTS: i64 = 64;

pub(super) fn propose(finder: &mut Finder) -> Result<()> {
    let table = &finder.fitted;
    let (start, end) = (table.first[0] + finder.near.min(table.len() as i64 / 3), table.last(0) + 1);
    // Where the last period failed, the next is likely to, which saves a walk along long runs.
    let mut suspect = start;
    for period in 1..=(end - start) / 2 {
        let table = &finder.fitted;
        // Two periods can show a repetition, but it takes three to show a steady rise.
        let may_rise = 3 * period <= end - start && !table.is_outcomes;
        let last = end - period * if may_rise { 2 } else { 1 };
        let fails = |&heap: &i64| match [0, 1, 2].map(|turns| table.at(heap + turns * period)) {
            [Some(a), Some(b), Some(c)] if may_rise => b - a != c - b,
            [a, b, c] => a != b || (may_rise && b != c),
        };
        let failure = (suspect.min(last)..last).chain(start..suspect.min(last)).find(fails);
        finder.work.spend(20 * failure.map_or(end - start, |heap| (heap - suspect).abs() + 1) as u64)?;
        if let Some(heap) = failure {
            suspect = heap;
            continue;
        }
        let (core, words) = formula(&|heap| table.at(heap).unwrap_or(0), start, period, table.is_outcomes);
        // A multiple of the period would fail where it does.
        return finder.offer_any(core, words).map(drop);
    }
    Ok(())
}

/// The formula in variable 0, and its words, for a sequence that is linear on each residue from `start` on.
pub(in super::super) fn formula(
    at: &dyn Fn(i64) -> i64,
    start: i64,
    period: i64,
    is_outcomes: bool,
) -> (Expr, Option<String>) {
    let heap = || Expr::Variable(0);
    // On each residue the value is `slope * (heap / period) + offset`.
    let (mut slopes, mut offsets) = (Vec::new(), Vec::new());
    for residue in 0..period {
        let first = start + (residue - start).rem_euclid(period);
        let slope = at(first + period) - at(first);
        slopes.push(slope);
        offsets.push(at(first).saturating_sub(slope.saturating_mul(first / period)));
    }
    let slope = slopes[0];
    if is_outcomes {
        let flags = Vec::from_iter(offsets.iter().map(|&cell| cell == 1));
        return (if period == 1 { offsets[0].into() } else { heap().modulo(period).flagged(&flags) }, None);
    } else if slopes.iter().any(|&other| other != slope) {
        let rise = Op::Multiply.of([by_residue(&slopes), heap().over(period)]);
        let words = format!("the values are linear on each residue modulo {period}");
        return (sum(rise, by_residue(&offsets)), Some(words));
    } else if slope == 0 {
        return (by_residue(&offsets), (period > 1).then(|| format!("the values repeat with period {period}")));
    }
    // The constants c for which the value is `(slope * heap + c) / period` on each residue.
    let least =
        |residue: i64| offsets[residue as usize].saturating_mul(period).saturating_sub(slope.saturating_mul(residue));
    let (low, high) = ((0..period).map(least).max().unwrap_or(0), (0..period).map(least).min().unwrap_or(0));
    if low < high.saturating_add(period) {
        return (heap().affine(slope, low).over(period), None);
    }
    let words = Some(format!("the values rise by {slope} every {period} heaps"));
    if slope % period != 0 {
        return (sum(heap().over(period).times(slope), by_residue(&offsets)), words);
    }
    let rest = Vec::from_iter((0..period).map(|residue| least(residue) / period));
    (sum(heap().times(slope / period), by_residue(&rest)), words)
}

fn sum(a: Expr, b: Expr) -> Expr {
    match b.number() {
        Some(number) => a.plus(number),
        None => Op::Add.of([a, b]),
    }
}

/// The shortest way to write `entries[heap % entries.len()]`.
fn by_residue(entries: &[i64]) -> Expr {
    let period = entries.len() as i64;
    let shifted = |shift: i64| {
        let mut rotated = entries.to_vec();
        rotated.rotate_right(shift as usize);
        Expr::Variable(0).plus(shift).modulo(period).pick(&rotated)
    };
    (0..period.min(MOST_SHIFTS)).map(shifted).min_by_key(Expr::size).unwrap_or(Expr::Number(0))
}
