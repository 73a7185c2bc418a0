//! Tests a move's condition for a block of loop values at once, one operator over the whole block, so that choosing
//! the operator costs nothing and the loops vectorise.
//!
//! First the least and the most of every subexpression are worked out from the ends of the loop. If all fit in 32 bits
//! and no divisor can be 0, nothing can fail, and so no step needs a check. Otherwise the filter is not used.

use super::sets::Span;
use super::{Binary, Comparison, Compiled, Expr, Unary};
use crate::base::job::Work;

pub(crate) const BLOCK: usize = 256;
/// A longer condition is tested one value at a time, since its columns would leave the cache.
const MOST_STEPS: usize = 64;

/// The values of one subexpression, for each member of a block.
pub(crate) type Column = [i32; BLOCK];

/// Each step fills its own column, from the columns of earlier ones. The last gives the condition.
pub(super) struct Filter {
    steps: Vec<Step>,
}

enum Step {
    /// It does not change with the loop.
    Fixed(Compiled),
    /// The loop's own value.
    Member,
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    Test(Comparison, usize, usize),
}

impl Filter {
    /// `slot` is the loop's variable. `None` if it goes into an operator that has no step.
    pub fn new(condition: &Expr, slot: usize) -> Option<Self> {
        let mut filter = Self { steps: vec![Step::Member] };
        let last = filter.add(condition, slot)?;
        (last + 1 == filter.steps.len() && last < MOST_STEPS).then_some(filter)
    }

    fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    /// Returns the step that gives the expression.
    fn add(&mut self, expr: &Expr, slot: usize) -> Option<usize> {
        let step = match expr {
            _ if !expr.uses(slot) => Step::Fixed(expr.compile()),
            Expr::Number(_) | Expr::Variable { .. } => return Some(0),
            Expr::Unary(Unary::Isqrt | Unary::Isprime, _) | Expr::Binary(Binary::Power | Binary::Gcd, ..) => {
                return None;
            }
            Expr::Unary(op, a) => Step::Unary(*op, self.add(a, slot)?),
            Expr::Binary(op, a, b) => Step::Binary(*op, self.add(a, slot)?, self.add(b, slot)?),
            Expr::Chain(first, links) => {
                let (mut last, mut all) = (self.add(first, slot)?, None);
                for (sign, next) in links {
                    let before = std::mem::replace(&mut last, self.add(next, slot)?);
                    let holds = self.push(Step::Test(*sign, before, last));
                    all = Some(all.map_or(holds, |all| self.push(Step::Binary(Binary::And, all, holds))));
                }
                return all;
            }
        };
        Some(self.push(step))
    }

    /// Makes the columns ready for a loop over `members`. `None` if some step might fail.
    pub fn prepare(&self, variables: &[i64], members: Span, columns: &mut Vec<Column>) -> Option<()> {
        columns.resize(columns.len().max(self.steps.len()), [0; BLOCK]);
        let mut bounds = [(0, 0); MOST_STEPS];
        for (place, step) in self.steps.iter().enumerate() {
            let (least, most) = match step {
                Step::Fixed(compiled) => compiled.value(variables).map(|value| (value, value)).ok()?,
                Step::Member => members,
                Step::Unary(op, a) => unary_bounds(*op, bounds[*a]),
                Step::Binary(op, a, b) => binary_bounds(*op, bounds[*a], bounds[*b])?,
                Step::Test(..) => (0, 1),
            };
            let (fixed, _) = (i32::try_from(least).ok()?, i32::try_from(most).ok()?);
            if let Step::Fixed(_) = step {
                columns[place].fill(fixed);
            }
            bounds[place] = (least, most);
        }
        Some(())
    }

    /// Finds which of the `count` members from `first` on pass, and returns how many do. `passing` gets their
    /// distances from `first`, rising.
    pub fn apply(&self, first: i32, count: usize, columns: &mut [Column], passing: &mut Column, work: &Work) -> usize {
        self.at_best_level(first, count, columns, Some(passing), work)
    }

    /// The expression's own value at each of those members.
    pub fn values<'a>(&self, first: i32, count: usize, columns: &'a mut [Column], work: &Work) -> &'a Column {
        self.at_best_level(first, count, columns, None, work);
        &columns[self.steps.len() - 1]
    }

    fn at_best_level(
        &self,
        first: i32,
        count: usize,
        columns: &mut [Column],
        passing: Option<&mut Column>,
        work: &Work,
    ) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = work.level().as_avx2() {
            return fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || self.run(first, count, columns, passing),
            );
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = work;
        self.run(first, count, columns, passing)
    }

    #[inline(always)]
    fn run(&self, first: i32, count: usize, columns: &mut [Column], passing: Option<&mut Column>) -> usize {
        for (place, step) in self.steps.iter().enumerate() {
            let (before, after) = columns.split_at_mut(place);
            let out = &mut after[0][..count];
            match *step {
                Step::Fixed(_) => {}
                Step::Member => out.iter_mut().enumerate().for_each(|(turn, out)| *out = first + turn as i32),
                Step::Unary(op, a) => unary(op, out, &before[a]),
                Step::Binary(op, a, b) => binary(op, out, &before[a], &before[b]),
                Step::Test(sign, a, b) => test(sign, out, &before[a], &before[b]),
            }
        }
        let Some(passing) = passing else { return count };
        // Where few members pass, most groups are passed over by one test.
        const GROUP: usize = 32;
        let (holds, mut len) = (&mut columns[self.steps.len() - 1], 0);
        holds[count..count.next_multiple_of(GROUP)].fill(0);
        for (group, holds) in holds.as_chunks::<GROUP>().0[..count.div_ceil(GROUP)].iter().enumerate() {
            if holds.iter().fold(0, |any, holds| any | holds) == 0 {
                continue;
            }
            for (turn, &holds) in holds.iter().enumerate() {
                passing[len % BLOCK] = (group * GROUP + turn) as i32;
                len += usize::from(holds != 0);
            }
        }
        len
    }
}

fn unary_bounds(op: Unary, (least, most): Span) -> Span {
    match op {
        Unary::Minus => (-most, -least),
        Unary::Abs => (0, most.max(-least)),
        _ => (0, 32),
    }
}

/// The bounds that it is given fit in 32 bits, so nothing here overflows.
fn binary_bounds(op: Binary, a: Span, b: Span) -> Option<Span> {
    Some(match op {
        Binary::Add => (a.0 + b.0, a.1 + b.1),
        Binary::Subtract => (a.0 - b.1, a.1 - b.0),
        Binary::Multiply => {
            let corners = [a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1];
            (corners.into_iter().min()?, corners.into_iter().max()?)
        }
        Binary::Divide | Binary::Remainder if b.0 < 1 => return None,
        Binary::Divide => (a.0.min(0), a.1.max(0)),
        Binary::Remainder => (0, b.1 - 1),
        Binary::Xor => {
            let end = (a.1.max(b.1).max(!a.0).max(!b.0) as u64 + 1).next_power_of_two() as i64;
            (if a.0.min(b.0) < 0 { -end } else { 0 }, end - 1)
        }
        // Each of these gives one of its operands.
        Binary::And | Binary::Or | Binary::Min | Binary::Max => (a.0.min(b.0), a.1.max(b.1)),
        Binary::Power | Binary::Gcd => return None,
    })
}

#[inline(always)]
fn map(out: &mut [i32], a: &Column, b: &Column, f: impl Fn(i32, i32) -> i32) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = f(a, b);
    }
}

#[inline(always)]
fn unary(op: Unary, out: &mut [i32], a: &Column) {
    match op {
        Unary::Minus => map(out, a, a, |a, _| -a),
        Unary::Not => map(out, a, a, |a, _| (a == 0).into()),
        Unary::Abs => map(out, a, a, |a, _| a.abs()),
        Unary::Popcount => map(out, a, a, |a, _| a.unsigned_abs().count_ones() as i32),
        Unary::Isqrt | Unary::Isprime => unreachable!("these have no step"),
    }
}

/// Rounds down, for a positive `b`. Processors divide many floats at once, and no integers.
///
/// The exact (a + ½)/b − ½ is less than ½ from the quotient, by at least 1/2b, which is far more than a float's error.
/// Adding 1.5 × 2^52 then rounds it to a whole number, which is the float's low bits.
#[inline(always)]
fn quotient(a: i32, b: i32) -> i32 {
    ((f64::from(a) + 0.5) / f64::from(b) - 0.5 + (3u64 << 51) as f64).to_bits() as i32
}

#[inline(always)]
fn binary(op: Binary, out: &mut [i32], a: &Column, b: &Column) {
    match op {
        Binary::Add => map(out, a, b, |a, b| a + b),
        Binary::Subtract => map(out, a, b, |a, b| a - b),
        Binary::Multiply => map(out, a, b, |a, b| a * b),
        Binary::Divide => map(out, a, b, quotient),
        Binary::Remainder => map(out, a, b, |a, b| a.wrapping_sub(quotient(a, b).wrapping_mul(b))),
        Binary::Xor => map(out, a, b, |a, b| a ^ b),
        Binary::And => map(out, a, b, |a, b| if a == 0 { 0 } else { b }),
        Binary::Or => map(out, a, b, |a, b| if a == 0 { b } else { a }),
        Binary::Min => map(out, a, b, i32::min),
        Binary::Max => map(out, a, b, i32::max),
        Binary::Power | Binary::Gcd => unreachable!("these have no step"),
    }
}

#[inline(always)]
fn test(sign: Comparison, out: &mut [i32], a: &Column, b: &Column) {
    match sign {
        Comparison::Less => map(out, a, b, |a, b| (a < b).into()),
        Comparison::AtMost => map(out, a, b, |a, b| (a <= b).into()),
        Comparison::Equal => map(out, a, b, |a, b| (a == b).into()),
        Comparison::Unequal => map(out, a, b, |a, b| (a != b).into()),
        Comparison::AtLeast => map(out, a, b, |a, b| (a >= b).into()),
        Comparison::Greater => map(out, a, b, |a, b| (a > b).into()),
    }
}
