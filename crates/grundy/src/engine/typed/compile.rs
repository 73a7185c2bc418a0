//! Turns an expression into a tree of closures.

use super::expr::Value;
use super::{Binary, Comparison, Expr};

type Closure = dyn Fn(&[i64]) -> Value + Send + Sync;

/// An expression as a tree of closures.
pub(crate) enum Compiled {
    Number(i64),
    Variable(usize),
    Closure(Box<Closure>),
}

impl Compiled {
    fn of(closure: impl Fn(&[i64]) -> Value + Send + Sync + 'static) -> Self {
        Self::Closure(Box::new(closure))
    }

    fn pair(a: Self, b: Self, op: impl Fn(i64, i64) -> Value + Send + Sync + 'static) -> Self {
        match (a, b) {
            (Self::Variable(a), Self::Variable(b)) => Self::of(move |variables| op(variables[a], variables[b])),
            (a, Self::Number(b)) => Self::of(move |variables| op(a.value(variables)?, b)),
            (a, b) => Self::of(move |variables| op(a.value(variables)?, b.value(variables)?)),
        }
    }

    #[inline(always)]
    pub fn value(&self, variables: &[i64]) -> Value {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Variable(slot) => Ok(variables[*slot]),
            Self::Closure(closure) => closure(variables),
        }
    }
}

impl Expr {
    pub fn compile(&self) -> Compiled {
        // One closure for each operator and kind of operand, so that no choice is left for run time.
        macro_rules! each {
            ($op:expr, $kind:ident: $($name:ident)*, |$known:ident| $body:expr) => {
                match $op { $($kind::$name => { const $known: $kind = $kind::$name; $body })* }
            };
        }
        match self {
            Self::Number(number) => Compiled::Number(*number),
            Self::Variable { slot, .. } => Compiled::Variable(*slot),
            Self::Unary(op, a) => {
                let (op, a) = (*op, a.compile());
                Compiled::of(move |variables| op.apply(a.value(variables)?))
            }
            Self::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let (settles, a, b) = (*op == Binary::Or, a.compile(), b.compile());
                Compiled::of(move |variables| {
                    let first = a.value(variables)?;
                    if (first != 0) == settles { Ok(first) } else { b.value(variables) }
                })
            }
            Self::Binary(op, a, b) => {
                let (a, b) = (a.compile(), b.compile());
                each!(op, Binary: Or And Add Subtract Multiply Divide Remainder Power Min Max Gcd Xor, |OP| {
                    Compiled::pair(a, b, |a, b| OP.apply(a, b))
                })
            }
            Self::Chain(first, links) if links.len() == 1 => {
                let (a, b) = (first.compile(), links[0].1.compile());
                each!(links[0].0, Comparison: Less AtMost Equal Unequal AtLeast Greater, |SIGN| {
                    Compiled::pair(a, b, |a, b| Ok(SIGN.holds(a, b).into()))
                })
            }
            Self::Chain(first, links) => {
                let (first, links) =
                    (first.compile(), Vec::from_iter(links.iter().map(|(sign, next)| (*sign, next.compile()))));
                Compiled::of(move |variables| {
                    let mut last = first.value(variables)?;
                    for (sign, next) in &links {
                        let before = std::mem::replace(&mut last, next.value(variables)?);
                        if !sign.holds(before, last) {
                            return Ok(0);
                        }
                    }
                    Ok(1)
                })
            }
        }
    }
}
