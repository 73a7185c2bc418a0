//! What the bank's expressions are made of: the leaves, and the *features*, which are functions of one number.

use super::bank::{Entry, narrow};
use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::base::error::Result;

const UNKNOWN: i32 = i32::MIN;
const UNDEFINED: i32 = i32::MIN + 1;
const LONGEST_CACHE: i64 = 1 << 17;
const MOST_HINTS: usize = 3;

/// How a feature's result grows, and so what it may be applied to. A logarithm of a logarithm is taken only
/// as a feature of its own: it is all but constant in any table, so among many some would fit by chance.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Growth {
    /// As its argument does, which may be anything.
    Same,
    /// Not at all, and its argument may be anything.
    Bounded,
    /// As a logarithm of its argument, which is not slow.
    Slow,
    /// About as its argument does, which is not slow.
    Fast,
    /// As a power, so its argument is slow.
    Exponential,
}

pub(super) struct Feature {
    /// In variable 0.
    template: Expr,
    pub cost: usize,
    growth: Growth,
    /// Of its argument.
    most_cost: usize,
    /// Its results by argument, from `-cache_len / 4` on.
    cache: Vec<i32>,
    cache_len: usize,
}

impl Feature {
    pub fn of(&self, argument: Expr) -> Expr {
        self.template.substituted(&[argument])
    }

    pub fn takes(&self, argument: &Entry) -> bool {
        let suits = match self.growth {
            Growth::Same | Growth::Bounded => true,
            Growth::Slow | Growth::Fast => !argument.is_slow,
            Growth::Exponential => argument.is_slow,
        };
        suits && !argument.is_constant && argument.cost <= self.most_cost
    }

    /// Whether it is applied to expressions of any cost.
    pub fn is_common(&self) -> bool {
        self.most_cost == usize::MAX
    }

    pub fn is_slow(&self, argument: &Entry) -> bool {
        match self.growth {
            Growth::Same | Growth::Exponential => argument.is_slow,
            Growth::Bounded | Growth::Slow => true,
            Growth::Fast => false,
        }
    }

    #[inline]
    pub fn at(&mut self, argument: i32, finder: &mut Finder) -> Result<Option<i32>> {
        let place = (i64::from(argument) + self.cache_len as i64 / 4) as usize;
        match self.cache.get(place) {
            Some(&UNDEFINED) => Ok(None),
            None | Some(&UNKNOWN) => self.compute(argument, place, finder),
            Some(&known) => Ok(Some(known)),
        }
    }

    #[cold]
    fn compute(&mut self, argument: i32, place: usize, finder: &mut Finder) -> Result<Option<i32>> {
        // Past the cache, only what is quick is worth having.
        let is_dear = self.growth == Growth::Exponential || self.most_cost < 4 && self.growth != Growth::Same;
        if (place >= self.cache_len && is_dear) || (self.growth == Growth::Exponential && argument > 29) {
            return Ok(None);
        }
        let value = finder.evaluate(&self.template, &[argument.into()])?.and_then(narrow);
        if place < self.cache_len {
            self.cache.resize(self.cache_len, UNKNOWN);
            self.cache[place] = value.unwrap_or(UNDEFINED);
        }
        Ok(value)
    }

    /// Whether it is defined for every argument.
    pub fn apply(&mut self, arguments: &[i32], results: &mut [i32], finder: &mut Finder) -> Result<bool> {
        for (result, &argument) in results.iter_mut().zip(arguments) {
            match self.at(argument, finder)? {
                Some(value) => *result = value,
                None => return Ok(false),
            }
        }
        Ok(true)
    }
}

/// The rule's own numbers and their successors, where the bank would not have them anyway.
fn hinted(finder: &Finder) -> Vec<i64> {
    let mut numbers = Vec::new();
    for number in finder.hints.iter().copied().chain(finder.hints.iter().map(|hint| hint + 1)) {
        if number > 3 && !numbers.contains(&number) && numbers.len() < MOST_HINTS {
            numbers.push(number);
        }
    }
    numbers
}

pub(super) fn features(finder: &Finder) -> Vec<Feature> {
    use Growth::{Bounded, Exponential, Fast, Same, Slow};
    const ANY: usize = usize::MAX;
    let (table, x) = (&finder.fitted, || Expr::Variable(0));
    let (of, with) = (|op: Op| op.of([x()]), |op: Op, number: i64| op.of([x(), number.into()]));
    // With several coordinates there is more to try, and arithmetic is less likely.
    let (rare, simple) = if table.arity() == 1 { (1, 3) } else { (2, 2) };
    let mut all = vec![
        (x().plus(1), 1, Same, simple),
        (x().plus(-1), 1, Same, simple),
        (x().over(2), 1, Same, 3),
        (x().over(3), 1, Same, 2),
        (x().times(2), 1, Same, 2),
        (x().modulo(2), 1, Bounded, ANY),
        (x().modulo(3), 1, Bounded, ANY),
        (x().modulo(4), 1, Bounded, 4),
        (of(Op::Abs), 1, Same, ANY),
        (x().squared(), 1, Same, 3),
        (Op::Power.of([2.into(), x()]), 1, Exponential, 3),
        (of(Op::Popcount), 1, Slow, ANY),
        (of(Op::BitLength), 1, Slow, ANY),
        (with(Op::Valuation, 2), 1, Slow, ANY),
        (Op::Valuation.of([x().plus(1), 2.into()]), 1, Slow, ANY),
        (of(Op::OddPart), 1, Fast, ANY),
        (Op::BitAnd.of([x(), of(Op::Minus)]), 1, Fast, 4),
        (of(Op::Isqrt), 1, Slow, ANY),
        (Op::BitLength.of([of(Op::BitLength).plus(-1)]), rare + 2, Slow, 2),
        (Op::Isqrt.of([x().affine(8, 1)]).plus(-1).over(2), rare, Slow, 2),
        (Op::Len.of([of(Op::Factors)]), rare, Slow, simple),
        (Op::Len.of([of(Op::Exponents)]), rare, Slow, simple),
        (Op::Xor.of([of(Op::Exponents)]), rare, Slow, 2),
        (Op::Max.of([of(Op::Exponents)]), rare + 1, Slow, 2),
        (Op::Min.of([of(Op::Factors)]), rare, Fast, 2),
        (Op::Max.of([of(Op::Factors)]), rare, Fast, 2),
        (Op::Len.of([of(Op::Divisors)]), rare + 1, Slow, 2),
        (of(Op::Isprime), rare, Slow, 2),
        (of(Op::PrimePi), rare, Slow, 2),
        (of(Op::ZeckendorfZeros), rare, Slow, 2),
        (Op::Len.of([of(Op::Zeckendorf)]), rare, Slow, 2),
        (Op::Min.of([of(Op::Zeckendorf)]), rare, Fast, 2),
        (of(Op::ZeckendorfShift), rare + 1, Fast, 2),
        (Op::Len.of([of(Op::Terms)]), rare + 1, Slow, 2),
        (Op::Sum.of([of(Op::Digits)]), rare + 1, Slow, 1),
    ];
    for base in std::iter::once(3).chain(hinted(finder)) {
        if base > 3 {
            all.extend([(x().over(base), 1, Same, 1), (x().modulo(base), 1, Bounded, 3)]);
        }
        all.push((with(Op::Valuation, base), rare, Slow, 2));
        all.extend([Op::Len, Op::Sum].map(|op| (op.of([with(Op::Digits, base)]), rare + 1, Slow, 2)));
    }
    let largest = (0..table.arity()).map(|axis| table.last(axis)).max().unwrap_or(0);
    let afforded = (finder.work.room() / 16 / all.len() as u64).min(LONGEST_CACHE as u64) as i64;
    let cache_len = largest.saturating_mul(4).max(1 << 13).min(afforded) as usize;
    let feature = |(template, cost, growth, most_cost)| Feature {
        template,
        cost,
        growth,
        most_cost,
        cache: Vec::new(),
        cache_len,
    };
    all.into_iter().map(feature).collect()
}

/// Each leaf with its cost.
pub(super) fn leaves(finder: &Finder) -> Vec<(Expr, usize)> {
    let variables = Vec::from_iter((0..finder.fitted.arity()).map(Expr::Variable));
    let mut leaves = Vec::from_iter(variables.iter().cloned().chain((1..=4).map(Expr::Number)).map(|leaf| (leaf, 1)));
    leaves.extend(hinted(finder).into_iter().map(|number| (number.into(), 2)));
    if variables.len() == 1 {
        return leaves;
    }
    let of_all = |op: Op| op.of(variables.clone());
    let sum = variables[1..].iter().fold(variables[0].clone(), |sum, next| sum.plus_times(1, next.clone()));
    leaves.extend([sum, of_all(Op::Min), of_all(Op::Max), of_all(Op::Xor)].map(|leaf| (leaf, 2)));
    for shift in [1, -1] {
        leaves.push((Op::Xor.of(Vec::from_iter(variables.iter().map(|each| each.clone().plus(shift)))), 3));
    }
    if variables.len() == 2 {
        leaves.extend([Op::Abs.of([of_all(Op::Subtract)]), of_all(Op::Multiply)].map(|leaf| (leaf, 2)));
        return leaves;
    }
    let in_order = |place: usize| match place {
        0 => of_all(Op::Min),
        _ if place + 1 == variables.len() => of_all(Op::Max),
        _ => Op::Index.of([Op::Sorted.of([of_all(Op::List)]), Expr::Number(place as i64)]),
    };
    for place in 1..variables.len() {
        leaves.extend([in_order(place), in_order(place).plus_times(-1, in_order(place - 1))].map(|leaf| (leaf, 2)));
    }
    leaves
}
