//! Finds where a law may give a wanted value along a line of positions that is too long to visit.
//!
//! The formula is worked out on a whole stretch of the line at once, with bounds in place of numbers. A stretch whose
//! bounds leave out the wanted value is passed over, and any other is halved. So no place is ever missed.

use std::ops::RangeInclusive;

use super::formula::{Evaluator, Expr, Known, Op, Scope};
use super::law::Law;
use crate::base::error::{ErrorKind, Result};
use crate::base::job::Work;
use crate::engine::typed::Progression;

/// A stretch of this many steps is visited.
const SHORT: i128 = 8;
/// Of the calls of the law that are followed.
const DEEPEST: usize = 400;

/// Bounds on a number at step k of a stretch: `scale` times the number is from `slope*k + low` to `slope*k + high`.
/// The slope keeps the bounds on such a difference as `n - n/3` tight.
#[derive(Clone, Copy)]
struct Band {
    slope: i128,
    low: i128,
    high: i128,
    scale: i128,
}

/// An operation gives `None`, which means that nothing is known, where its numbers would overflow.
impl Band {
    fn flat(low: i128, high: i128) -> Option<Self> {
        Some(Self { slope: 0, low, high, scale: 1 })
    }

    fn times(self, factor: i128) -> Option<Self> {
        let (a, b) = (self.low.checked_mul(factor)?, self.high.checked_mul(factor)?);
        Some(Self { slope: self.slope.checked_mul(factor)?, low: a.min(b), high: a.max(b), ..self })
    }

    fn plus(self, other: Self) -> Option<Self> {
        let (a, b) = (self.times(other.scale)?, other.times(self.scale)?);
        Some(Self {
            slope: a.slope.checked_add(b.slope)?,
            low: a.low.checked_add(b.low)?,
            high: a.high.checked_add(b.high)?,
            scale: self.scale.checked_mul(other.scale)?,
        })
    }

    fn minus(self, other: Self) -> Option<Self> {
        self.plus(other.times(-1)?)
    }

    /// Rounded down, by a positive divisor.
    fn over(self, divisor: i128) -> Option<Self> {
        let scale = self.scale.checked_mul(divisor)?;
        Some(Self { low: self.low.checked_sub(scale - self.scale)?, scale, ..self })
    }
}

/// The coordinates at one turn of a line.
pub(super) fn at_turn(line: Progression, turn: u64) -> Vec<i64> {
    line.first.iter().zip(line.steps).map(|(first, step)| first + step * turn as i64).collect()
}

/// Some positions in a row: the coordinates at steps 0 to `last`.
struct Stretch {
    coordinates: Vec<Band>,
    last: i128,
}

impl Stretch {
    fn of(line: Progression, turns: &RangeInclusive<u64>) -> Self {
        let coordinate = |(&first, &step): (&i64, &i64)| {
            let start = i128::from(first) + i128::from(step) * i128::from(*turns.start());
            Band { slope: step.into(), low: start, high: start, scale: 1 }
        };
        let coordinates = line.first.iter().zip(line.steps).map(coordinate).collect();
        Self { coordinates, last: (turns.end() - turns.start()).into() }
    }

    /// The least and the most that a number may be.
    fn ends(&self, band: Band) -> Option<(i128, i128)> {
        let rise = band.slope.checked_mul(self.last)?;
        let (low, high) = (band.low.checked_add(rise.min(0))?, band.high.checked_add(rise.max(0))?);
        Some((low.checked_add(band.scale - 1)?.div_euclid(band.scale), high.div_euclid(band.scale)))
    }
}

/// What a test may come to on a stretch.
#[derive(Clone, Copy)]
struct Truth {
    may_hold: bool,
    may_fail: bool,
}

impl Truth {
    const UNKNOWN: Self = Self { may_hold: true, may_fail: true };

    fn opposite(self) -> Self {
        Self { may_hold: self.may_fail, may_fail: self.may_hold }
    }

    fn or(self, other: Self) -> Self {
        Self { may_hold: self.may_hold || other.may_hold, may_fail: self.may_fail && other.may_fail }
    }
}

pub(super) struct Sieve<'a> {
    pub law: &'a Law,
    pub evaluator: &'a mut Evaluator,
    pub work: &'a mut Work,
    /// The wanted value. Under a condition it is not used, and the P-positions are wanted.
    pub target: i128,
    /// How many more stretches may be tested.
    pub tests: u64,
}

impl Sieve<'_> {
    /// Short ranges of the line's turns, rising, and whether they hold every wanted position. They do not if the tests
    /// run out, or if there would be more than `most`.
    pub fn pieces(&mut self, line: Progression, most: usize) -> Result<(Vec<RangeInclusive<u64>>, bool)> {
        let (law, mut pieces, mut open) = (self.law, Vec::new(), vec![0..=line.count - 1]);
        while let Some(turns) = open.pop() {
            if self.tests == 0 || pieces.len() == most || line.first.len() != law.arity() {
                return Ok((pieces, false));
            }
            let stretch = Stretch::of(line, &turns);
            if stretch.last <= SHORT {
                pieces.push(turns);
            } else if self.law_may_give(&stretch, 0)? {
                let (first, last) = turns.into_inner();
                let middle = first + (last - first) / 2;
                open.extend([middle + 1..=last, first..=middle]);
            }
        }
        Ok((pieces, true))
    }

    fn law_may_give(&mut self, on: &Stretch, depth: usize) -> Result<bool> {
        if self.tests == 0 || depth == DEEPEST {
            return Ok(true);
        }
        self.tests -= 1;
        self.work.spend(3000)?;
        let law = self.law;
        self.may_give(&law.expr, on, depth)
    }

    /// For a part of the formula whose result is that of the whole.
    fn may_give(&mut self, expr: &Expr, on: &Stretch, depth: usize) -> Result<bool> {
        let is_condition = self.law.is_condition();
        Ok(match (expr, expr.operands()) {
            (Expr::Apply(Op::If, _), [test, then, otherwise]) => {
                let Truth { may_hold, may_fail } = self.truth(test, on);
                (may_hold && self.may_give(then, on, depth)?) || (may_fail && self.may_give(otherwise, on, depth)?)
            }
            (Expr::Apply(Op::And, _), [a, b]) if is_condition => {
                self.may_give(a, on, depth)? && self.may_give(b, on, depth)?
            }
            (Expr::Apply(Op::Or, _), [a, b]) if is_condition => {
                self.may_give(a, on, depth)? || self.may_give(b, on, depth)?
            }
            (Expr::Apply(Op::Own, _), [heap]) => match (self.ends(heap, on), on.ends(on.coordinates[0])) {
                (Some((low, high)), Some((_, top))) if (0..top).contains(&high) => {
                    self.heaps_may_give(low.max(0), high, depth)?
                }
                _ => true,
            },
            _ if is_condition => self.truth(expr, on).may_hold,
            _ => self.ends(expr, on).is_none_or(|(low, high)| (low..=high).contains(&self.target)),
        })
    }

    fn heaps_may_give(&mut self, low: i128, high: i128, depth: usize) -> Result<bool> {
        if high - low > SHORT {
            let coordinates = vec![Band { slope: 1, low, high: low, scale: 1 }];
            return self.law_may_give(&Stretch { coordinates, last: high - low }, depth + 1);
        }
        for heap in low..=high {
            match self.evaluator.at(&[heap as u64], self.work) {
                Ok(value) if self.law.is_condition() && value == 0 => {}
                Ok(value) if !self.law.is_condition() && value != self.target => {}
                Err(error) if !matches!(error.kind(), ErrorKind::Input | ErrorKind::Size) => return Err(error),
                _ => return Ok(true),
            }
        }
        Ok(false)
    }

    fn truth(&mut self, test: &Expr, on: &Stretch) -> Truth {
        let known = match (test, test.operands()) {
            (Expr::Apply(Op::Not, _), [a]) => Some(self.truth(a, on).opposite()),
            (Expr::Apply(Op::Or, _), [a, b]) => Some(self.truth(a, on).or(self.truth(b, on))),
            (Expr::Apply(Op::And, _), [a, b]) => {
                Some(self.truth(a, on).opposite().or(self.truth(b, on).opposite()).opposite())
            }
            (Expr::Apply(Op::In, _), [member, list]) => self.membership(member, list, on),
            (Expr::Apply(Op::NotIn, _), [member, list]) => self.membership(member, list, on).map(Truth::opposite),
            (Expr::Apply(op, _), [a, b]) if op.is_comparison() => self.comparison(*op, a, b, on),
            _ => self.comparison(Op::Unequal, test, &0.into(), on),
        };
        known.unwrap_or(Truth::UNKNOWN)
    }

    fn comparison(&mut self, op: Op, a: &Expr, b: &Expr, on: &Stretch) -> Option<Truth> {
        if let (Op::Equal, Some(left), Some(right)) = (op, a.as_op(Op::List), b.as_op(Op::List)) {
            let may_hold = left.iter().zip(right).all(|(a, b)| self.truth(&a.clone().equals(b.clone()), on).may_hold);
            return Some(Truth { may_hold, may_fail: true });
        }
        let (low, high) = on.ends(self.band(a, on)?.minus(self.band(b, on)?)?)?;
        let mut signs = low.signum() as i64..=high.signum() as i64;
        let may_hold = signs.clone().any(|sign| op.on_words(sign, 0) == Some(1));
        Some(Truth { may_hold, may_fail: signs.any(|sign| op.on_words(sign, 0) == Some(0)) })
    }

    fn membership(&mut self, member: &Expr, list: &Expr, on: &Stretch) -> Option<Truth> {
        if let Some([bound, ..]) = list.as_op(Op::Terms)
            && bound == member
        {
            let (low, high) = self.ends(member, on)?;
            return Some(Truth { may_hold: self.length(list, low - 1)? < self.length(list, high)?, may_fail: true });
        }
        let mut truth = Truth { may_hold: false, may_fail: true };
        for entry in list.as_op(Op::List)? {
            truth = truth.or(self.comparison(Op::Equal, member, entry, on)?);
        }
        Some(truth)
    }

    /// The length of `terms(…)` or `digits(…)` with another first argument. It never falls as that rises.
    fn length(&mut self, list: &Expr, number: i128) -> Option<i128> {
        let Expr::Apply(op @ (Op::Terms | Op::Digits), arguments) = list else { return None };
        let rest = &arguments[1..];
        if rest.iter().any(Expr::has_variable) {
            return None;
        }
        let call = Op::Len.of([op.of([&[i64::try_from(number).ok()?.into()], rest].concat())]);
        let value = Scope { variables: &mut Vec::new(), known: Known::Nothing, work: self.work }.value(&call);
        value.ok()?.small().map(i128::from)
    }

    fn ends(&mut self, expr: &Expr, on: &Stretch) -> Option<(i128, i128)> {
        on.ends(self.band(expr, on)?)
    }

    fn band(&mut self, expr: &Expr, on: &Stretch) -> Option<Band> {
        let (op, operands) = match expr {
            Expr::Number(number) => return Band::flat((*number).into(), (*number).into()),
            Expr::Variable(axis) => return Some(on.coordinates[*axis]),
            Expr::Large(_) => return None,
            Expr::Apply(op, operands) => (*op, &operands[..]),
        };
        match (op, operands) {
            (Op::If, [test, then, otherwise]) => match self.truth(test, on) {
                Truth { may_fail: false, .. } => self.band(then, on),
                Truth { may_hold: false, .. } => self.band(otherwise, on),
                _ => {
                    let (a, b) = (self.ends(then, on)?, self.ends(otherwise, on)?);
                    Band::flat(a.0.min(b.0), a.1.max(b.1))
                }
            },
            (Op::Len, [list]) => {
                let (low, high) = self.ends(list.operands().first()?, on)?;
                Band::flat(self.length(list, low)?, self.length(list, high)?)
            }
            (Op::Index, [list, index]) => {
                let (low, high) = self.ends(index, on)?;
                let entries = list.as_op(Op::List)?.get(low.try_into().ok()?..=high.try_into().ok()?)?;
                let numbers: Vec<i64> = entries.iter().map(Expr::number).collect::<Option<_>>()?;
                Band::flat((*numbers.iter().min()?).into(), (*numbers.iter().max()?).into())
            }
            (_, [a]) => of_one(op, self.band(a, on)?, on),
            (_, [first, rest @ ..]) if rest.len() == 1 || matches!(op, Op::Min | Op::Max | Op::Xor) => {
                let mut result = self.band(first, on)?;
                for next in rest {
                    result = of_two(op, result, self.band(next, on)?, on)?;
                }
                Some(result)
            }
            _ => None,
        }
    }
}

fn bit_length(number: i128) -> u32 {
    i128::BITS - number.leading_zeros()
}

/// The most times that `base` divides a number from `low` to `high`, which are positive.
fn most_factors(mut low: i128, mut high: i128, base: i128) -> u32 {
    let mut times = 0;
    while high / base > (low - 1) / base {
        (low, high, times) = ((low - 1) / base + 1, high / base, times + 1);
    }
    times
}

fn of_one(op: Op, a: Band, on: &Stretch) -> Option<Band> {
    let (low, high) = on.ends(a)?;
    match op {
        Op::Minus => a.times(-1),
        Op::Abs if low >= 0 => Some(a),
        Op::Abs if high <= 0 => a.times(-1),
        Op::Abs => Band::flat(0, high.max(low.checked_neg()?)),
        _ if low < 0 || high < low => None,
        Op::Isqrt => Band::flat(low.isqrt(), high.isqrt()),
        Op::BitLength => Band::flat(bit_length(low).into(), bit_length(high).into()),
        Op::OddPart if low > 0 => Band::flat(low >> most_factors(low, high, 2), high),
        Op::Popcount => {
            let free = bit_length(low ^ high);
            let fixed = (low >> free).count_ones();
            Band::flat(fixed.into(), (fixed + free).into())
        }
        _ => None,
    }
}

fn of_two(op: Op, a: Band, b: Band, on: &Stretch) -> Option<Band> {
    let ((a_low, a_high), (b_low, b_high)) = (on.ends(a)?, on.ends(b)?);
    let constant = (b_low == b_high).then_some(b_low);
    match (op, constant) {
        (Op::Add, _) => a.plus(b),
        (Op::Subtract, _) => a.minus(b),
        (Op::Multiply, Some(factor)) => a.times(factor),
        (Op::Multiply, None) if a_low == a_high => b.times(a_low),
        (Op::Divide, Some(divisor @ 1..)) => a.over(divisor),
        (Op::Remainder, Some(modulus @ 1..)) if a_low.div_euclid(modulus) == a_high.div_euclid(modulus) => {
            let multiple = a_low.checked_sub(a_low.rem_euclid(modulus))?;
            a.minus(Band::flat(multiple, multiple)?)
        }
        (Op::Remainder, _) if b_low > 0 => Band::flat(0, b_high - 1),
        (Op::Min | Op::Max, _) => match (on.ends(a.minus(b)?)?, op) {
            ((0.., _), Op::Max) | ((_, ..=0), Op::Min) => Some(a),
            ((0.., _) | (_, ..=0), _) => Some(b),
            (_, Op::Min) => Band::flat(a_low.min(b_low), a_high.min(b_high)),
            _ => Band::flat(a_low.max(b_low), a_high.max(b_high)),
        },
        (Op::Power, Some(2)) => {
            let (low, high) = on.ends(of_one(Op::Abs, a, on)?)?;
            Band::flat(low.checked_pow(2)?, high.checked_pow(2)?)
        }
        _ if a_low < 0 || b_low < 0 => None,
        (Op::Multiply, _) => Band::flat(a_low.checked_mul(b_low)?, a_high.checked_mul(b_high)?),
        (Op::Divide, _) if b_low > 0 => Band::flat(a_low / b_high, a_high / b_low),
        (Op::Power, _) if a_low > 0 => {
            Band::flat(a_low.checked_pow(b_low.try_into().ok()?)?, a_high.checked_pow(b_high.try_into().ok()?)?)
        }
        (Op::Valuation, Some(base @ 2..)) if a_low > 0 => Band::flat(0, most_factors(a_low, a_high, base).into()),
        (Op::Xor | Op::BitAnd | Op::BitOr, _) => {
            // Only the last bits change along the stretch.
            let free = 1i128.checked_shl(bit_length((a_low ^ a_high) | (b_low ^ b_high)))?.checked_sub(1)?;
            let bits = match op {
                Op::Xor => a_low ^ b_low,
                Op::BitAnd => a_low & b_low,
                _ => a_low | b_low,
            };
            Band::flat(bits & !free, bits | free)
        }
        _ => None,
    }
}
