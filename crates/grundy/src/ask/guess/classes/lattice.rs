//! Tables of tuples that repeat along each of their axes, or along the diagonal.

use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::ask::guess::table::{Point, Tabulation};
use crate::base::error::Result;

const MOST_ENTRIES: i64 = 1024;

pub(super) fn constant(finder: &mut Finder) -> Result<()> {
    let mut values = Vec::from_iter(finder.fitted.entries().map(|(_, cell)| cell));
    values.sort_unstable();
    let Some(&usual) = values.get(values.len() / 2) else { return Ok(()) };
    // Where the losing positions all lie on faces, the classes of conditions say so in fewer words.
    if values[0] == values[values.len() - 1] || !finder.fitted.is_outcomes {
        finder.offer_any(usual.into(), None)?;
    }
    Ok(())
}

/// From `start` on, a step of `period` along an axis adds `saltus`.
#[derive(Clone, Copy)]
struct Repetition {
    start: i64,
    period: i64,
    saltus: i64,
}

pub(super) fn propose(finder: &mut Finder) -> Result<()> {
    let plain = Vec::from_iter((0..finder.fitted.arity()).map(Expr::Variable));
    let mut views = vec![plain.clone()];
    if plain.len() == 2 {
        let smaller = Op::Min.of(plain.clone());
        views.push(vec![smaller.clone(), Op::Abs.of([Op::Subtract.of(plain.clone())])]);
        views.push(vec![smaller, Op::Max.of(plain)]);
    }
    for axes in views {
        if let Some(core) = in_view(finder, &axes)?
            && finder.offer(core, None)?
        {
            break;
        }
    }
    Ok(())
}

/// The law, if the table repeats when these expressions are taken as its coordinates.
fn in_view(finder: &mut Finder, axes: &[Expr]) -> Result<Option<Expr>> {
    let table = finder.fitted.clone();
    let mut view = Tabulation::empty(&vec![0; axes.len()], &table.sides, table.is_outcomes);
    for (point, cell) in table.entries() {
        let mut seen = Point::default();
        for (coordinate, axis) in seen.iter_mut().zip(axes) {
            *coordinate = finder.evaluate(axis, &point)?.unwrap_or(0);
        }
        if view.get(&seen).is_some_and(|other| other != cell) {
            return Ok(None);
        }
        view.set(seen, cell);
    }
    let (mut index, mut rise, mut count) = (Expr::Number(0), Expr::Number(0), 1);
    for (axis, coordinate) in axes.iter().enumerate() {
        finder.work.spend((20 * view.len() * view.sides[axis]) as u64)?;
        let Some(Repetition { start, period, saltus }) = repetition(&view, axis) else { return Ok(None) };
        let (x, past) = (|| coordinate.clone(), coordinate.clone().plus(-start));
        let place = match (start, period) {
            (0, _) => x().modulo(period),
            (_, 1) => Op::Min.of([x(), start.into()]),
            _ => x().below(start).choose(x(), past.clone().modulo(period).plus(start)),
        };
        index = if start + period == 1 { index } else { index.times(start + period).plus_times(1, place) };
        rise = rise.plus_times(saltus, if start == 0 { past } else { Op::Max.of([past, 0.into()]) }.over(period));
        count *= start + period;
        if count > MOST_ENTRIES {
            return Ok(None);
        }
    }
    let mut entries = vec![0; count as usize];
    for (point, cell) in table.entries() {
        if let (Some(place), Some(risen)) = (finder.evaluate(&index, &point)?, finder.evaluate(&rise, &point)?) {
            entries[place as usize] = cell - risen;
        }
    }
    Ok(Some(match table.is_outcomes {
        true => index.flagged(&Vec::from_iter(entries.iter().map(|&cell| cell == 1))),
        false => rise.plus_times(1, index.pick(&entries)),
    }))
}

fn repetition(view: &Tabulation, axis: usize) -> Option<Repetition> {
    let side = view.sides[axis] as i64;
    for period in 1..=side / 4 {
        let mut steps = Vec::new();
        for (mut point, cell) in view.entries() {
            point[axis] += period;
            steps.extend(view.get(&point).map(|next| (point[axis] - period, next - cell)));
        }
        let Some(&(_, saltus)) = steps.iter().max_by_key(|(coordinate, _)| coordinate) else { continue };
        let start =
            steps.iter().filter(|(_, step)| *step != saltus).map(|(coordinate, _)| coordinate + 1).max().unwrap_or(0);
        if start + period <= side / 3 && (saltus == 0 || !view.is_outcomes) {
            return Some(Repetition { start, period, saltus });
        }
    }
    None
}
