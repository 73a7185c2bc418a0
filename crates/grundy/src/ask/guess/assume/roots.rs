//! Solves for the places on a long line of moves at which a law may give a wanted value.
//!
//! These are only candidates, from several kinds of reasoning on the formula's shape. The caller checks each, so
//! none can be wrong, but some places may be missed.

use std::collections::BTreeSet;

use crate::ask::guess::formula::{Evaluator, Expr, Known, Op, Scope, Value};
use crate::ask::guess::law::Law;
use crate::base::error::Result;
use crate::base::job::Work;
use crate::engine::typed::Progression;

/// So many places at each end and in the middle are tried, which finds a value that is common.
const SCANNED: i64 = 512;
/// So many on each side of a root, since rounding and residues move it a little.
const AROUND: i64 = 24;
/// A line is cut into this many pieces, in each of which a function is taken to be monotone.
const PIECES: i64 = 32;
const MOST_LEVELS: usize = 4000;
const MOST_SOLUTIONS: usize = 32;

pub(super) struct Roots<'a> {
    pub law: &'a Law,
    pub evaluator: &'a mut Evaluator,
    pub work: &'a mut Work,
    /// Not used for a condition.
    pub target: i128,
}

/// The coordinates at a turn of a line.
type Path<'a> = &'a dyn Fn(i64) -> Vec<i64>;

impl Roots<'_> {
    /// Turns of the line, rising.
    pub fn candidates(&mut self, line: Progression) -> Result<Vec<i64>> {
        let (last, arity) = (line.count as i64 - 1, self.law.arity());
        let mut turns = BTreeSet::new();
        for start in [0, (last - SCANNED) / 2, last - SCANNED] {
            turns.extend(start..=start + SCANNED);
        }
        let moving = line.steps.iter().position(|&step| step != 0).filter(|_| line.first.len() == arity);
        if let Some(axis) = moving {
            let path =
                |turn: i64| Vec::from_iter(line.first.iter().zip(line.steps).map(|(first, step)| first + step * turn));
            let (first, end) = (line.first[axis], line.last(axis));
            let (low, high) = (first.min(end), first.max(end));
            let mut coordinates = round_numbers(low, high);
            coordinates.extend(self.by_digits(&path(0), &path(last), axis)?);
            if arity == 1 && self.law.expr.has(Op::Own) {
                coordinates.extend(self.by_descent(low, high)?);
            }
            turns.extend(
                coordinates
                    .into_iter()
                    .filter_map(|coordinate| coordinate.checked_sub(first)?.checked_div(line.steps[axis])),
            );
            for root in self.sign_changes(&path, 0, last)? {
                turns.extend(root.saturating_sub(AROUND)..=root.saturating_add(AROUND));
            }
        }
        Ok(turns.range(0..=last).copied().collect())
    }

    fn value(&mut self, expr: &Expr, position: &[i64]) -> Result<Option<Value>> {
        let variables = &mut position.iter().map(|&coordinate| Value::Small(coordinate)).collect();
        self.work.spend(500)?;
        Ok(Scope { variables, known: Known::Nothing, work: self.work }.value(expr).ok())
    }

    /// Pairs of expressions that are equal where something happens: a branch gives the target, or a test turns.
    fn equations(&self) -> Vec<(Expr, Expr)> {
        let target = Expr::from(num_bigint::BigInt::from(self.target));
        let (mut equations, mut open) = (Vec::new(), vec![&*self.law.expr]);
        while let Some(expr) = open.pop() {
            match expr {
                Expr::Apply(Op::If | Op::And | Op::Or | Op::Not, operands) => open.extend(operands),
                Expr::Apply(op, sides) if op.is_comparison() => equations.push((sides[0].clone(), sides[1].clone())),
                _ => equations.push((expr.clone(), target.clone())),
            }
        }
        equations.retain(|(a, b)| (a.has_variable() || b.has_variable()) && !a.has(Op::Own) && !b.has(Op::Own));
        equations
    }

    /// The turns at which the two sides of an equation change their order.
    fn sign_changes(&mut self, path: Path, first: i64, last: i64) -> Result<Vec<i64>> {
        let mut roots = Vec::new();
        let cuts = Vec::from_iter(
            (0..=PIECES)
                .map(|piece| first + (i128::from(last - first) * i128::from(piece) / i128::from(PIECES)) as i64),
        );
        for (a, b) in self.equations() {
            // A residue changes sign all the time, and the places around a root cover it.
            if a.as_op(Op::Remainder).is_some() {
                continue;
            }
            let mut order = |turn: i64| {
                let position = path(turn);
                Ok(self.value(&a, &position)?.zip(self.value(&b, &position)?).map(|(a, b)| a.order(&b)))
            };
            for piece in cuts.windows(2) {
                let (start, end) = (order(piece[0])?, order(piece[1])?);
                if start != end {
                    roots.push(first_where(piece[0], piece[1], &mut |turn| Ok(order(turn)? != start))?);
                }
            }
        }
        Ok(roots)
    }

    /// Values of one coordinate that suit a law on its digits: with the bits flipped that an xor needs, with its least
    /// parts taken away, or at a term of a sequence.
    fn by_digits(&mut self, start: &[i64], end: &[i64], axis: usize) -> Result<Vec<i64>> {
        let (mut coordinates, top) = (Vec::new(), if start[axis] > end[axis] { start } else { end });
        for (a, b) in self.equations().into_iter().filter(|(a, b)| a.has(Op::Xor) || b.has(Op::Xor)) {
            let (Some(Value::Small(a)), Some(Value::Small(b))) = (self.value(&a, top)?, self.value(&b, top)?) else {
                continue;
            };
            for (unit, shift) in itertools::iproduct!(1..=8, [0, 1, -1]) {
                let flipped = (top[axis].saturating_add(shift) / unit) ^ (a / unit) ^ (b / unit);
                coordinates.extend((0..unit).map(|rest| flipped.saturating_mul(unit).saturating_add(rest - shift)));
            }
        }
        let (law, mut lists) = (self.law, Vec::new());
        law.expr
            .walk(&mut |node| lists.extend(matches!(node, Expr::Apply(Op::Terms | Op::Zeckendorf, _)).then_some(node)));
        // The position that the move is made from is one step before the line.
        let mut origin = top.to_vec();
        origin[axis] = origin[axis].saturating_add(1);
        for list in lists {
            let Some(list) = self.value(list, &origin)? else { continue };
            let mut rest = origin[axis];
            for member in list.members().unwrap_or_default().iter().filter_map(Value::small) {
                rest = rest.saturating_sub(member);
                coordinates.extend([rest, member, member - 1]);
            }
        }
        Ok(coordinates)
    }

    /// Heaps from `low` to `high` at which a recursive law gives the target. Its calls map the range to a shorter one,
    /// and so on. The solutions in each range are those of its plain branches, and the heaps that call one in the next.
    fn by_descent(&mut self, low: i64, high: i64) -> Result<Vec<i64>> {
        let (law, mut calls) = (self.law, Vec::new());
        law.expr.walk(&mut |node| calls.extend(node.as_op(Op::Own).map(|arguments| &arguments[0])));
        let mut ranges = vec![(low, high)];
        while let Some(&(low, high)) =
            ranges.last().filter(|(low, high)| high - low > SCANNED && ranges.len() < MOST_LEVELS)
        {
            let mut ends = Vec::new();
            for (call, heap) in itertools::iproduct!(&calls, [low, high]) {
                ends.extend(self.value(call, &[heap])?.and_then(|end| end.small()));
            }
            match (ends.iter().min(), ends.iter().max()) {
                (Some(&least), Some(&most)) if most < high => {
                    ranges.push((least.saturating_sub(1).max(0), most.max(0)))
                }
                _ => break,
            }
        }
        let mut solutions = Vec::new();
        for (level, (low, high)) in ranges.into_iter().rev().enumerate() {
            let mut heaps = BTreeSet::from_iter((low..=high.min(low.saturating_add(SCANNED))).filter(|_| level == 0));
            let mut roots = self.sign_changes(&|heap| vec![heap], low, high)?;
            for (call, &solution) in itertools::iproduct!(&calls, &solutions) {
                let mut reaches = |heap: i64| {
                    Ok(self.value(call, &[heap])?.is_some_and(|to| to.order(&Value::Small(solution)).is_ge()))
                };
                roots.push(first_where(low, high, &mut reaches)?);
            }
            heaps.extend(roots.into_iter().flat_map(|root| root - 2..=root.saturating_add(AROUND)));
            solutions.clear();
            for &heap in heaps.range(low..=high) {
                let value = self.evaluator.at(&[heap as u64], self.work)?;
                if solutions.len() < MOST_SOLUTIONS
                    && if law.is_condition() { value != 0 } else { value == self.target }
                {
                    solutions.push(heap);
                }
            }
        }
        Ok(solutions)
    }
}

/// By bisection, the first number from `low` on at which a test holds, or else `high`.
fn first_where(mut low: i64, mut high: i64, holds: &mut dyn FnMut(i64) -> Result<bool>) -> Result<i64> {
    while low < high {
        let middle = low + (high - low) / 2;
        (low, high) = if holds(middle)? { (low, middle) } else { (middle + 1, high) };
    }
    Ok(low)
}

/// The multiples of each power of a small base that are nearest to the ends of a range, and their neighbours.
fn round_numbers(low: i64, high: i64) -> Vec<i64> {
    let mut numbers = Vec::new();
    for base in [2i64, 3, 5, 7, 10] {
        for power in
            std::iter::successors(Some(base), |power| power.checked_mul(base)).take_while(|&power| power <= high)
        {
            for multiple in [low / power + 1, low / power + 2, high / power - 1, high / power] {
                numbers.extend([-1, 0, 1].map(|shift| multiple.saturating_mul(power).saturating_add(shift)));
            }
        }
    }
    numbers
}
