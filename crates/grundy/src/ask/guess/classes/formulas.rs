//! Formulas for values: an entry of the bank, or one more step over one or two entries.

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use num_integer::Integer;

use super::bank::{Bank, OPERATORS, POINTS, Row, combine, hash};
use super::periodic;
use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::base::error::Result;

/// Of the formulas that fit the 64 points, so many of the shortest are judged.
const MOST_JUDGED: usize = 24;
const MOST_MATCHES: usize = 2000;
const LARGEST_FACTOR: i64 = 12;
const LARGEST_CONSTANT: i64 = 32;
/// The keys of a look-up are below this.
const KEYS: usize = 32;

pub(super) fn short(finder: &mut Finder) -> Result<()> {
    search(finder, &[2, 3, 4], false)
}

pub(super) fn long(finder: &mut Finder) -> Result<()> {
    search(finder, &[5], false)
}

pub(super) fn longest(finder: &mut Finder) -> Result<()> {
    search(finder, &[5], true)
}

fn search(finder: &mut Finder, costs: &[usize], goes_deep: bool) -> Result<()> {
    let Some(mut bank) = Bank::new(finder, &|point| finder.is_on_diagonal(point)) else { return Ok(()) };
    if bank.target.iter().all(|&cell| cell == bank.target[0]) {
        return Ok(());
    }
    let known = finder.found.len();
    for &cost in costs {
        bank.grow(cost, finder)?;
        let mut matches = Vec::new();
        if goes_deep {
            under_a_feature(&mut bank, finder, &mut matches)?;
            by_operator(&bank, cost + 2, finder, &mut matches)?;
        } else {
            by_inverse(&bank, finder, &mut matches)?;
            by_operator(&bank, cost + 1, finder, &mut matches)?;
            by_feature(&mut bank, finder, &mut matches)?;
            by_lookup(&bank, finder, &mut matches)?;
        }
        matches.sort_by_cached_key(Expr::size);
        matches.dedup();
        for core in matches.into_iter().take(MOST_JUDGED) {
            // A longer core is worth judging only if it might need fewer clauses.
            if finder.found[known..].iter().all(|law| law.expr.size() > core.size() + 4)
                && finder.found.len() < known + 4
            {
                finder.offer(core, None)?;
            }
        }
        if finder.found.len() > known {
            break;
        }
    }
    Ok(())
}

/// The same for every affine image of a row. `None` for a constant one.
fn shape(row: &Row) -> Option<u64> {
    let mut steps = row.map(|value| value.wrapping_sub(row[0]));
    let sign = steps.iter().find(|&&step| step != 0)?.signum();
    let mut divisor = 0;
    for step in &steps {
        divisor = if divisor == 1 { break } else { step.gcd(&divisor) };
    }
    if sign * divisor != 1 {
        steps = steps.map(|step| step / (sign * divisor));
    }
    Some(hash(&steps))
}

/// `start` plus the affine image of an entry that gives `wanted`, if its numbers are small.
fn plus_image(start: Expr, bank: &Bank, entry: usize, wanted: &Row) -> Option<Expr> {
    let (row, wanted) = (bank.rows[entry].map(i64::from), wanted.map(i64::from));
    let other = (1..POINTS).find(|&place| row[place] != row[0])?;
    let (rise, run) = (wanted[other] - wanted[0], row[other] - row[0]);
    let common = rise.gcd(&run) * run.signum();
    let (factor, divisor) = (rise / common, run / common);
    let constant = divisor * wanted[0] - factor * row[0];
    if factor.abs().max(divisor) > LARGEST_FACTOR || constant.abs() > LARGEST_CONSTANT {
        return None;
    }
    Some(match (divisor, start.number()) {
        (1, Some(_)) => bank.expr(entry).affine(factor, constant),
        (1, None) => start.plus_times(factor, bank.expr(entry)).plus(constant),
        // The division is exact, so rounding down does the work of a small constant.
        _ if (1 - divisor..0).contains(&constant) => {
            start.plus_times(1, bank.expr(entry).affine(factor, 0).over(divisor))
        }
        _ => start.plus_times(1, bank.expr(entry).affine(factor, constant).over(divisor)),
    })
}

/// Where the last operator can be undone, the other operand is looked up.
fn by_inverse(bank: &Bank, finder: &mut Finder, matches: &mut Vec<Expr>) -> Result<()> {
    let mut by_shape = HashMap::<u64, usize, FixedState>::default();
    for (entry, row) in bank.rows.iter().enumerate().rev() {
        finder.work.spend(600)?;
        by_shape.extend(shape(row).map(|shape| (shape, entry)));
    }
    let like = |row: &Row| by_shape.get(&shape(row)?).copied();
    let target = &bank.target;
    matches.extend(like(target).and_then(|entry| plus_image(0.into(), bank, entry, target)));
    let mut rest = [0; POINTS];
    for (a, row) in bank.rows.iter().enumerate().filter(|&(a, _)| !bank.entries[a].is_constant) {
        finder.work.spend(2000)?;
        if matches.len() > MOST_MATCHES {
            break;
        } else if combine(Op::Subtract, target, row, &mut rest) {
            matches.extend(like(&rest).and_then(|b| plus_image(bank.expr(a), bank, b, &rest)));
        }
        for shift in [0, 1, -1] {
            if combine(Op::Xor, &target.map(|cell| cell - shift), row, &mut rest) {
                matches.extend(bank.find(&rest).map(|b| bank.joined(Op::Xor, a, b).plus(shift.into())));
            }
        }
        let divides = target.iter().zip(row).all(|(cell, &value)| value > 0 && cell % value == 0);
        if divides && combine(Op::Divide, target, row, &mut rest) {
            matches.extend(bank.find(&rest).map(|b| bank.joined(Op::Multiply, a, b)));
        }
    }
    Ok(())
}

/// The points in an order in which a wrong formula soon fails: large and small values by turns.
fn telling_order(target: &Row) -> Vec<usize> {
    let mut places = Vec::from_iter(0..POINTS);
    places.sort_by_key(|&place| target[place]);
    (0..POINTS).map(|turn| places[if turn % 2 == 0 { POINTS - 1 - turn / 2 } else { turn / 2 }]).collect()
}

/// The constant that must be added to the values that `at` gives to make the target, if there is one.
#[inline]
fn offset(target: &Row, order: &[usize], mut at: impl FnMut(usize) -> Option<i64>) -> Option<i64> {
    let offset = i64::from(target[order[0]]) - at(order[0])?;
    (offset.abs() <= 2 && order[1..].iter().all(|&place| at(place) == Some(i64::from(target[place]) - offset)))
        .then_some(offset)
}

/// Calls `visit` with each operator and pair of entries that cost at most `most` together.
fn each_pair(bank: &Bank, most: usize, finder: &mut Finder, visit: &mut dyn FnMut(Op, usize, usize)) -> Result<()> {
    for a in bank.up_to(most - 1) {
        let partners = bank.up_to(most - bank.entries[a].cost);
        for (op, is_ordered) in OPERATORS {
            let partners = if is_ordered { 0 } else { a }..partners.end;
            finder.work.spend(30 * partners.len() as u64)?;
            partners.filter(|&b| bank.may_join(op, a, b)).for_each(|b| visit(op, a, b));
        }
    }
    Ok(())
}

fn by_operator(bank: &Bank, most: usize, finder: &mut Finder, matches: &mut Vec<Expr>) -> Result<()> {
    let order = telling_order(&bank.target);
    each_pair(bank, most, finder, &mut |op, a, b| {
        let at = |place: usize| op.on_words(bank.rows[a][place].into(), bank.rows[b][place].into());
        if let Some(offset) = offset(&bank.target, &order, at).filter(|_| matches.len() < 2 * MOST_MATCHES) {
            matches.push(bank.joined(op, a, b).plus(offset));
        }
    })
}

/// The offset at which a feature of `arguments` gives the target.
fn feature_offset(
    bank: &mut Bank,
    feature: usize,
    order: &[usize],
    arguments: &Row,
    finder: &mut Finder,
) -> Result<Option<i64>> {
    let mut stopped = Ok(());
    let at = |place: usize| {
        let value = bank.features[feature].at(arguments[place], finder).map_err(|error| stopped = Err(error));
        value.ok()?.map(i64::from)
    };
    let offset = offset(&bank.target, order, at);
    stopped.map(|()| offset)
}

fn by_feature(bank: &mut Bank, finder: &mut Finder, matches: &mut Vec<Expr>) -> Result<()> {
    let order = telling_order(&bank.target);
    for entry in 0..bank.entries.len() {
        finder.work.spend(500)?;
        let row = bank.rows[entry];
        for feature in 0..bank.features.len() {
            if bank.features[feature].takes(&bank.entries[entry])
                && let Some(offset) = feature_offset(bank, feature, &order, &row, finder)?
            {
                matches.push(bank.features[feature].of(bank.expr(entry)).plus(offset));
            }
        }
    }
    Ok(())
}

/// A common feature of an operator on two entries, which the bank has no room for.
fn under_a_feature(bank: &mut Bank, finder: &mut Finder, matches: &mut Vec<Expr>) -> Result<()> {
    let (order, mut row) = (telling_order(&bank.target), [0; POINTS]);
    let common = Vec::from_iter((0..bank.features.len()).filter(|&feature| bank.features[feature].is_common()));
    let is_fast = |bank: &Bank, entry: usize| !bank.entries[entry].is_slow;
    for a in bank.up_to(3) {
        for b in a + 1..bank.up_to(6 - bank.entries[a].cost.max(2)).end {
            for op in [Op::Add, Op::Subtract, Op::Xor, Op::BitOr, Op::BitAnd, Op::Min, Op::Max] {
                finder.work.spend(500)?;
                if !is_fast(bank, a) || !is_fast(bank, b) || !combine(op, &bank.rows[a], &bank.rows[b], &mut row) {
                    continue;
                }
                for &feature in &common {
                    if let Some(offset) = feature_offset(bank, feature, &order, &row, finder)? {
                        matches.push(bank.features[feature].of(bank.joined(op, a, b)).plus(offset));
                    }
                }
            }
        }
    }
    Ok(())
}

/// The value is some function of a residue, or of a slow entry, in which it must then soon repeat.
fn by_lookup(bank: &Bank, finder: &mut Finder, matches: &mut Vec<Expr>) -> Result<()> {
    let mut tried = 0;
    for (entry, row) in bank.rows.iter().enumerate() {
        let is_slow = bank.entries[entry].is_slow;
        let moduli = if is_slow {
            0..=0
        } else if bank.entries[entry].cost <= 3 {
            2..=12
        } else {
            continue;
        };
        for modulus in moduli {
            finder.work.spend(100)?;
            let mut entries = [None; KEYS];
            let agrees = |(&value, &cell): (&i32, &i32)| {
                let key = if is_slow { value } else { value.rem_euclid(modulus) };
                entries.get_mut(key as usize).is_some_and(|known| *known.get_or_insert(cell) == cell)
            };
            if tried < MOST_JUDGED && row.iter().zip(&bank.target).all(agrees) {
                tried += 1;
                let key = if is_slow { bank.expr(entry) } else { bank.expr(entry).modulo(modulus.into()) };
                matches.extend(looked_up(key, finder)?);
            }
        }
    }
    Ok(())
}

fn looked_up(key: Expr, finder: &mut Finder) -> Result<Option<Expr>> {
    let mut entries = [None; KEYS];
    for place in 0..finder.fitted.len() {
        let point = finder.fitted.point(place);
        let Some(cell) = finder.fitted.cell(place).filter(|_| !finder.is_on_rim(&point)) else { continue };
        let known = finder.evaluate(&key, &point)?.and_then(|key| entries.get_mut(usize::try_from(key).ok()?));
        if known.is_none_or(|known| *known.get_or_insert(cell) != cell) {
            return Ok(None);
        }
    }
    if let Some([_, Expr::Number(modulus @ ..32)]) = key.as_op(Op::Remainder) {
        let entries = Vec::from_iter(entries[..*modulus as usize].iter().map(|entry| entry.unwrap_or(0)));
        return Ok(Some(key.pick(&entries)));
    }
    let first = entries.iter().position(Option::is_some).unwrap_or(0);
    let seen = Vec::from_iter(entries[first..].iter().map_while(|entry| *entry));
    for (period, skipped) in (1..=6).flat_map(|period| (0..=3).map(move |skipped| (period, skipped))) {
        let rest = seen.get(skipped..).unwrap_or_default();
        if rest.len() < 2 * period + 2 || !super::runs::is_steady(rest, period) {
            continue;
        }
        let start = (first + skipped) as i64;
        let (law, _) = periodic::formula(&|key| seen[key as usize - first], start, period as i64, false);
        let early = Vec::from_iter(entries[..first + skipped].iter().map(|entry| entry.unwrap_or(seen[0])));
        let law =
            if skipped == 0 { law } else { Expr::Variable(0).below(start).choose(Expr::Variable(0).pick(&early), law) };
        return Ok(Some(law.substituted(&[key])));
    }
    Ok(None)
}
