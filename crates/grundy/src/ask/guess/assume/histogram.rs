//! How often a law gives each value, on a range of heaps that is too long to visit.
//!
//! The law is worked out on a whole arithmetic progression at once, with each number a linear function of the place k
//! in it. Where that fails, as for `n%3` on all heaps, the progression is split by residue or cut in two.

use std::collections::{BTreeMap, HashMap};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::ask::guess::formula::{Evaluator, Expr, Known, Op, Scope};
use crate::ask::guess::law::Law;
use crate::base::error::{Error, Result};
use crate::base::job::Work;

const MOST_PROGRESSIONS: usize = 200_000;
const DEEPEST: usize = 400;
const LARGEST_VALUE: usize = 1 << 20;
/// A shorter progression is visited.
const SHORTEST: u32 = 4;

/// `slope * k + start`
#[derive(Clone, PartialEq, Eq, Hash)]
struct Linear {
    slope: BigInt,
    start: BigInt,
}

impl Linear {
    fn constant(start: impl Into<BigInt>) -> Self {
        Self { slope: BigInt::ZERO, start: start.into() }
    }

    fn at(&self, k: &BigInt) -> BigInt {
        &self.slope * k + &self.start
    }

    fn plus_times(&self, factor: &BigInt, other: &Self) -> Self {
        Self { slope: &self.slope + factor * &other.slope, start: &self.start + factor * &other.start }
    }
}

/// Why an expression is not linear on a progression.
enum Obstacle {
    /// It may be on each residue of k.
    Residues(BigInt),
    /// It may be before this k, and from it on.
    Cut(BigInt),
    /// It needs the law's values at these heaps.
    Calls(Linear),
    Hopeless,
    Failed(Error),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Attempt<T = Linear> = std::result::Result<T, Obstacle>;
type Histogram = BTreeMap<BigInt, BigInt>;

struct Counter<'a> {
    law: &'a Law,
    evaluator: Evaluator,
    known: HashMap<(Linear, BigInt), Histogram>,
    work: &'a mut Work,
}

/// The heaps `heaps.at(k)` for k below `count`.
struct Progression<'a> {
    heaps: &'a Linear,
    count: &'a BigInt,
    /// The heaps of a call of the law, and the value that it is supposed to give.
    call: Option<(&'a Linear, &'a BigInt)>,
}

impl Law {
    /// How many of the heaps from `least` to `most` have each value, if the law's form lets that be worked out without
    /// visiting them. Under a condition, a P-position counts as the value 0, and any other as 1.
    pub(crate) fn histogram(&self, least: &BigUint, most: &BigUint, work: &mut Work) -> Result<Option<Vec<BigInt>>> {
        if self.arity() != 1 || least > most || self.expr.has(Op::Each) {
            return Ok(None);
        }
        let mut counter = Counter { law: self, evaluator: self.evaluator(), known: HashMap::new(), work };
        let heaps = Linear { slope: BigInt::one(), start: least.clone().into() };
        let histogram = match counter.count(&heaps, &(most - least + 1u32).into(), 0) {
            Ok(histogram) => histogram,
            Err(Obstacle::Failed(error)) => return Err(error),
            Err(_) => return Ok(None),
        };
        let mut counts = Vec::new();
        for (value, count) in histogram {
            let value = if self.is_condition() { Some(value.is_zero().into()) } else { value.to_usize() };
            let Some(value) = value.filter(|&value| value < LARGEST_VALUE) else { return Ok(None) };
            counts.resize(counts.len().max(value + 1), BigInt::ZERO);
            counts[value] += count;
        }
        Ok(Some(counts))
    }
}

impl Counter<'_> {
    fn count(&mut self, heaps: &Linear, count: &BigInt, depth: usize) -> Attempt<Histogram> {
        let key = (heaps.clone(), count.clone());
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let bytes = self.known.len() as u64 * (600 + count.bits());
        if depth > DEEPEST || self.known.len() > MOST_PROGRESSIONS || bytes > self.work.room() / 2 {
            return Err(Obstacle::Hopeless);
        }
        self.work.spend(20_000)?;
        let pieces = match self.whole(heaps, count, depth) {
            Ok(histogram) => return Ok(self.known.entry(key).or_insert(histogram).clone()),
            Err(Obstacle::Cut(k)) => {
                vec![(heaps.clone(), k.clone()), (Linear { start: heaps.at(&k), ..heaps.clone() }, count - k)]
            }
            Err(Obstacle::Residues(modulus)) => {
                let residues =
                    modulus.clone().min(count.clone()).to_usize().filter(|&residues| residues < MOST_PROGRESSIONS);
                let piece = |k: BigInt| {
                    (Linear { slope: &heaps.slope * &modulus, start: heaps.at(&k) }, (count - k).div_ceil(&modulus))
                };
                (0..residues.ok_or(Obstacle::Hopeless)?).map(|k| piece(k.into())).collect()
            }
            Err(obstacle) => return Err(obstacle),
        };
        let mut histogram = Histogram::new();
        for (heaps, count) in pieces {
            for (value, count) in self.count(&heaps, &count, depth + 1)? {
                *histogram.entry(value).or_default() += count;
            }
        }
        Ok(self.known.entry(key).or_insert(histogram).clone())
    }

    /// The histogram, if the progression need not be split.
    fn whole(&mut self, heaps: &Linear, count: &BigInt, depth: usize) -> Attempt<Histogram> {
        let (law, mut histogram) = (self.law, Histogram::new());
        if let Some(count) = count.to_u32().filter(|&count| count < SHORTEST) {
            for k in 0..count {
                let heap = heaps.at(&k.into()).to_biguint().ok_or(Obstacle::Hopeless)?;
                *histogram.entry(self.evaluator.at_large(&[heap], self.work)?).or_default() += 1;
            }
            return Ok(histogram);
        }
        let constant = |value: Linear| if value.slope.is_zero() { Ok(value.start) } else { Err(Obstacle::Hopeless) };
        let called = match self.linear(&law.expr, &Progression { heaps, count, call: None }) {
            Err(Obstacle::Calls(called)) => called,
            value => return Ok(Histogram::from([(constant(value?)?, count.clone())])),
        };
        for (given, times) in self.count(&called, count, depth + 1)? {
            let value = self.linear(&law.expr, &Progression { heaps, count, call: Some((&called, &given)) })?;
            *histogram.entry(constant(value)?).or_default() += times;
        }
        Ok(histogram)
    }

    fn linear(&mut self, expr: &Expr, on: &Progression) -> Attempt {
        let (op, operands) = match expr {
            Expr::Variable(_) => return Ok(on.heaps.clone()),
            Expr::Apply(op, operands) if expr.has_variable() || expr.has(Op::Own) => (*op, &operands[..]),
            _ => return self.concrete(expr).map(Linear::constant),
        };
        match (op, operands) {
            (Op::If, [test, then, otherwise]) => {
                let holds = self.holds(test, on)?;
                self.linear(if holds { then } else { otherwise }, on)
            }
            (Op::And | Op::Or, [a, b]) => {
                let decides = self.holds(a, on)? == (op == Op::Or);
                self.linear(if decides { a } else { b }, on)
            }
            (Op::Not, [a]) => Ok(Linear::constant(u8::from(!self.holds(a, on)?))),
            (Op::Own, [heap]) => match (self.linear(heap, on)?, on.call) {
                (heaps, None) => Err(Obstacle::Calls(heaps)),
                (heaps, Some((called, given))) if heaps == *called => Ok(Linear::constant(given.clone())),
                _ => Err(Obstacle::Hopeless),
            },
            (Op::Index, [list, index]) if list.as_op(Op::List).is_some() => {
                let place = self.steady(index, on, &|_, place| Ok(place))?;
                self.linear(
                    place.to_usize().and_then(|place| list.operands().get(place)).ok_or(Obstacle::Hopeless)?,
                    on,
                )
            }
            (Op::In | Op::NotIn, [member, list]) => {
                let mut is_member = false;
                let within_reach = match list.as_op(Op::Terms) {
                    Some([bound, rest @ ..]) if bound == member => {
                        let members = |last: Expr| Op::Len.of([Op::Terms.of([&[last], rest].concat())]);
                        vec![Op::Unequal.of([members(member.clone()), members(member.clone().plus(-1))])]
                    }
                    _ => list
                        .as_op(Op::List)
                        .ok_or(Obstacle::Hopeless)?
                        .iter()
                        .map(|entry| member.clone().equals(entry.clone()))
                        .collect(),
                };
                for test in within_reach {
                    is_member = is_member || self.holds(&test, on)?;
                }
                Ok(Linear::constant(u8::from(is_member == (op == Op::In))))
            }
            // These never fall as their argument rises, and rise seldom.
            (Op::BitLength, [a]) => self.stepwise(a, on, &|number| op.of([number])),
            (Op::Len, [Expr::Apply(list @ (Op::Terms | Op::Digits), inner)])
                if !inner[1..].iter().any(Expr::has_variable) =>
            {
                self.stepwise(&inner[0], on, &|number| op.of([list.of([&[number], &inner[1..]].concat())]))
            }
            (Op::OddPart, [a]) => {
                let a = self.linear(a, on)?;
                let twos = self.on_two(Op::Valuation, a.clone(), Linear::constant(2), on)?.start;
                let twos = twos.to_u32().ok_or(Obstacle::Hopeless)?;
                Ok(Linear { slope: a.slope >> twos, start: a.start >> twos })
            }
            // This is the lowest bit.
            (Op::BitAnd, [a, b]) if b.as_op(Op::Minus) == Some(std::slice::from_ref(a)) => {
                self.linear(&Op::Power.of([2.into(), Op::Valuation.of([a.clone(), 2.into()])]), on)
            }
            (Op::Minus, [a]) => Ok(Linear::constant(0).plus_times(&(-1).into(), &self.linear(a, on)?)),
            (Op::List | Op::Range | Op::Digits, _) => Err(Obstacle::Hopeless),
            (_, [a, b]) => {
                let (a, b) = (self.linear(a, on)?, self.linear(b, on)?);
                self.on_two(op, a, b, on)
            }
            (_, [a]) => match self.linear(a, on)? {
                a if a.slope.is_zero() => self.concrete(&op.of([a.start.into()])).map(Linear::constant),
                _ => Err(Obstacle::Hopeless),
            },
            _ => Err(Obstacle::Hopeless),
        }
    }

    fn on_two(&mut self, op: Op, a: Linear, b: Linear, on: &Progression) -> Attempt {
        let (zero, is_constant) = (Linear::constant(0), b.slope.is_zero());
        let at_start = |counter: &mut Self| counter.concrete(&op.of([a.start.clone().into(), b.start.clone().into()]));
        match op {
            _ if is_constant && a.slope.is_zero() => at_start(self).map(Linear::constant),
            Op::Add => Ok(a.plus_times(&BigInt::one(), &b)),
            Op::Subtract => Ok(a.plus_times(&(-1).into(), &b)),
            Op::Multiply if is_constant => Ok(zero.plus_times(&b.start, &a)),
            Op::Multiply if a.slope.is_zero() => Ok(zero.plus_times(&a.start, &b)),
            Op::Divide | Op::Remainder if is_constant && b.start.is_positive() => {
                let period = &b.start / a.slope.gcd(&b.start);
                let slope = if op == Op::Divide { &a.slope / &b.start } else { BigInt::ZERO };
                if period.is_one() {
                    Ok(Linear { slope, start: at_start(self)? })
                } else {
                    Err(Obstacle::Residues(period))
                }
            }
            // The first term decides, if the step has more factors of the base than it.
            Op::Valuation if is_constant && b.start > BigInt::one() => {
                let times = if a.start.is_zero() { None } else { at_start(self)?.to_u32() };
                match times.filter(|times| a.slope.is_multiple_of(&b.start.pow(times + 1))) {
                    Some(times) => Ok(Linear::constant(times)),
                    None => Err(Obstacle::Residues(b.start.clone())),
                }
            }
            _ if op.is_comparison() || op == Op::Min || op == Op::Max => {
                let sign = self.constant_on(&a.plus_times(&(-1).into(), &b), on, &|_, gap| Ok(gap.signum()))?;
                match op {
                    Op::Min | Op::Max => Ok(if sign.is_positive() == (op == Op::Max) { a } else { b }),
                    _ => self.concrete(&op.of([sign.into(), 0.into()])).map(Linear::constant),
                }
            }
            _ => Err(Obstacle::Hopeless),
        }
    }

    fn concrete(&mut self, expr: &Expr) -> Attempt<BigInt> {
        self.work.spend(1000)?;
        let value = Scope { variables: &mut Vec::new(), known: Known::Nothing, work: self.work }.value(expr);
        value.and_then(|value| value.big()).map_err(|_| Obstacle::Hopeless)
    }

    fn holds(&mut self, test: &Expr, on: &Progression) -> Attempt<bool> {
        Ok(!self.steady(test, on, &|_, value| Ok(value.signum()))?.is_zero())
    }

    fn stepwise(&mut self, argument: &Expr, on: &Progression, function: &dyn Fn(Expr) -> Expr) -> Attempt {
        let at = |counter: &mut Self, number: BigInt| match number.is_negative() {
            true => Ok(number.signum()),
            false => counter.concrete(&function(number.into())),
        };
        let value = self.steady(argument, on, &at)?;
        if value.is_negative() { Err(Obstacle::Hopeless) } else { Ok(Linear::constant(value)) }
    }

    fn steady(&mut self, expr: &Expr, on: &Progression, monotone: Monotone<Self>) -> Attempt<BigInt> {
        let argument = self.linear(expr, on)?;
        self.constant_on(&argument, on, monotone)
    }

    /// The one value of a monotone function on the progression. If it has several, where the first ends.
    fn constant_on(&mut self, argument: &Linear, on: &Progression, monotone: Monotone<Self>) -> Attempt<BigInt> {
        let (first, mut same, mut other) = (monotone(self, argument.start.clone())?, BigInt::ZERO, on.count - 1);
        if monotone(self, argument.at(&other))? == first {
            return Ok(first);
        }
        while &other - &same > BigInt::one() {
            self.work.spend(1000)?;
            let middle: BigInt = (&same + &other) / 2;
            if monotone(self, argument.at(&middle))? == first { same = middle } else { other = middle }
        }
        Err(Obstacle::Cut(other))
    }
}

type Monotone<'a, C> = &'a dyn Fn(&mut C, BigInt) -> Attempt<BigInt>;
