//! The interpreter that tests hold compiled rules to. It walks the syntax tree, and tries each number for each set.

pub mod samples;
pub mod tree;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{Binary, Comparison, Expr, Family, Item, Loop, Program, Unary};

/// The parts that a move leaves, in rising order.
pub type Parts = Vec<Vec<i64>>;

fn is_prime(number: i128) -> bool {
    number > 1 && (2..).take_while(|factor| factor * factor <= number).all(|factor| number % factor != 0)
}

/// `None` for any fault.
pub fn evaluate(expr: &Expr, variables: &[i64]) -> Option<i64> {
    let wide = |expr: &Expr| evaluate(expr, variables).map(i128::from);
    let floor = |a: i128, b: i128| (b != 0).then(|| (a * b.signum()).div_euclid(b.abs()));
    let value = match expr {
        Expr::Number(number) => (*number).into(),
        Expr::Variable { slot, .. } => variables[*slot].into(),
        Expr::Unary(op, a) => match (op, wide(a)?) {
            (Unary::Minus, a) => -a,
            (Unary::Not, a) => (a == 0).into(),
            (Unary::Abs, a) => a.abs(),
            (Unary::Isqrt, a) => a.checked_isqrt()?,
            (Unary::Isprime, a) => is_prime(a).into(),
            (Unary::Popcount, a) => a.abs().count_ones().into(),
        },
        Expr::Binary(op, a, b) => match (op, wide(a)?) {
            (Binary::And, 0) => 0,
            (Binary::Or, a) if a != 0 => a,
            (Binary::And | Binary::Or, _) => wide(b)?,
            (Binary::Add, a) => a + wide(b)?,
            (Binary::Subtract, a) => a - wide(b)?,
            (Binary::Multiply, a) => a * wide(b)?,
            (Binary::Divide, a) => floor(a, wide(b)?)?,
            (Binary::Remainder, a) => a - floor(a, wide(b)?)? * wide(b)?,
            (Binary::Power, a @ -1..=1) => {
                wide(b).filter(|&b| b >= 0).map(|b| if b == 0 { 1 } else { a.pow(2 - b as u32 % 2) })?
            }
            (Binary::Power, a) => a.checked_pow(wide(b)?.try_into().ok()?)?,
            (Binary::Min, a) => a.min(wide(b)?),
            (Binary::Max, a) => a.max(wide(b)?),
            (Binary::Gcd, a) => num_integer::gcd(a, wide(b)?),
            (Binary::Xor, a) => a ^ wide(b)?,
        },
        Expr::Chain(first, links) => {
            let mut a = wide(first)?;
            for (sign, next) in links {
                let b = wide(next)?;
                let holds = match sign {
                    Comparison::Less => a < b,
                    Comparison::AtMost => a <= b,
                    Comparison::Equal => a == b,
                    Comparison::Unequal => a != b,
                    Comparison::AtLeast => a >= b,
                    Comparison::Greater => a > b,
                };
                if !holds {
                    return Some(0);
                }
                a = b;
            }
            1
        }
    };
    value.try_into().ok()
}

/// `heap` bounds an endless family.
fn members(item: &Item, variables: &[i64], heap: i64) -> Option<Vec<i64>> {
    let value = |expr: &Expr| evaluate(expr, variables);
    Some(match item {
        Item::One(only) => vec![value(only)?],
        Item::Range(least, most) => (value(least)?..=value(most)?).collect(),
        Item::Divisors(of) => value(of).map(|of| (1..=of.abs()).filter(|divisor| of % divisor == 0).collect())?,
        Item::Family { family, base, to } => {
            let (base, to) = (
                base.as_ref().map_or(Some(1), value).filter(|&base| base > 0)?,
                to.as_ref().map_or(Some(heap), value)?,
            );
            let is_square = |number: i64| number.isqrt().pow(2) == number;
            let belongs = |&k: &i64| match family {
                Family::Squares => is_square(k),
                Family::Cubes => (1..=k.isqrt()).any(|root| root.pow(3) == k),
                Family::Primes => is_prime(k.into()),
                Family::Fibonacci => is_square(5 * k * k + 4) || is_square(5 * k * k - 4),
                Family::Triangular => is_square(8 * k + 1),
                Family::Powers => (0..63).any(|exponent| base.checked_pow(exponent) == Some(k)),
            };
            (1..=to).filter(belongs).collect()
        }
    })
}

/// `variables`, with each member of the loop's set after them.
fn bindings(each: &Loop, variables: &[i64], is_take: bool) -> Option<Vec<Vec<i64>>> {
    let union = |items: &[Item]| {
        items
            .iter()
            .map(|item| members(item, variables, variables[0]))
            .collect::<Option<Vec<_>>>()
            .map(|each| each.concat())
    };
    let (listed, excluded) = (union(&each.set.items)?, union(&each.set.all_but)?);
    let set: BTreeSet<i64> = match is_take {
        true => (1..=variables[0])
            .filter(|k| listed.contains(k) || (!each.set.all_but.is_empty() && !excluded.contains(k)))
            .collect(),
        false => listed.into_iter().collect(),
    };
    Some(set.into_iter().map(|member| [variables, &[member]].concat()).collect())
}

pub fn options(program: &Program, position: &[i64]) -> Option<BTreeSet<Parts>> {
    let mut options = BTreeSet::new();
    for clause in &program.clauses {
        let mut all = vec![position.to_vec()];
        for each in &clause.loops {
            all = all
                .iter()
                .map(|variables| bindings(each, variables, program.is_take))
                .collect::<Option<Vec<_>>>()?
                .concat();
        }
        for variables in all {
            if clause.guard.as_ref().map_or(Some(1), |guard| evaluate(guard, &variables))? == 0 {
                continue;
            }
            let copies =
                clause.each.as_ref().map_or(Some(vec![variables.clone()]), |each| bindings(each, &variables, false))?;
            let parts = copies.iter().flat_map(|variables| {
                clause.parts.iter().map(|part| part.iter().map(|expr| evaluate(expr, variables)).collect())
            });
            let mut parts: Parts = parts.collect::<Option<_>>()?;
            parts.sort();
            options.extend(parts.iter().flatten().all(|&coordinate| coordinate >= 0).then_some(parts));
        }
    }
    Some(options)
}

/// `None` if play can reach a fault or a cycle.
pub fn value(program: &Program, position: &[i64], known: &mut HashMap<Vec<i64>, Option<u64>>) -> Option<u64> {
    if let Some(&value) = known.get(position) {
        return value;
    }
    known.insert(position.into(), None);
    let xor = |parts: &Parts| parts.iter().try_fold(0, |xor, part| Some(xor ^ value(program, part, known)?));
    let values: Vec<u64> = options(program, position)?.iter().map(xor).collect::<Option<_>>()?;
    let mex = crate::mex(values).to_u64();
    known.insert(position.into(), mex);
    mex
}

/// The syntax tree of a typed rule, whatever it amounts to.
pub fn program(text: &str) -> Option<Arc<Program>> {
    text.parse::<crate::Rule>().unwrap().0.program()
}
