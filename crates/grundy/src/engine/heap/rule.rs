//! The rule of a heap game, apart from its name.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use super::{Amounts, Code, Digit, Run};
use crate::engine::coins::Turning;
use crate::engine::typed::Program;

/// Games that are the same have the same rule, so they share a table and get the best theorem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HeapRule {
    Subtraction(Amounts),
    TakeAndBreak(Code),
}

impl HeapRule {
    pub fn is_subtraction(&self) -> bool {
        matches!(self, Self::Subtraction(_))
    }

    pub fn is_nim(&self) -> bool {
        matches!(self, Self::Subtraction(amounts) if amounts.is_all_but() && amounts.listed().is_empty())
    }
}

impl From<Code> for HeapRule {
    fn from(code: Code) -> Self {
        let takes = |digit: &Digit| digit.bits() == Some(3);
        let all_but = !code.cycle().is_empty();
        if !code.head().iter().all(|digit| digit.is_zero() || takes(digit)) || !code.cycle().iter().all(takes) {
            return Self::TakeAndBreak(code);
        }
        let listed = code.head().iter().enumerate().skip(1).filter(|(_, digit)| takes(digit) != all_but);
        let runs = listed.map(|(amount, _)| Run { least: BigUint::from(amount), most: BigUint::from(amount) });
        Self::Subtraction(Amounts::new(runs.collect(), all_but))
    }
}

impl fmt::Display for HeapRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Subtraction(amounts) if amounts.listed().is_empty() => {
                f.write_str(if amounts.is_all_but() { "nim" } else { "0.0" })
            }
            Self::Subtraction(amounts) => write!(f, "take {amounts}"),
            Self::TakeAndBreak(code) => code.fmt(f),
        }
    }
}

/// What a game's values are computed from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TableRule {
    Heap(Arc<HeapRule>),
    /// No theorem applies. It has a nim-sequence only if its positions are single numbers.
    Typed(Arc<Program>),
    /// Heap n is a lone head at coin n.
    Coins(Turning),
    /// A position is the column and the row of a lone head, which is worth the nim-product of their values. It has no
    /// nim-sequence.
    CoinProduct([Turning; 2]),
}

impl TableRule {
    pub fn heap_rule(&self) -> Option<&HeapRule> {
        if let Self::Heap(rule) = self { Some(rule) } else { None }
    }
}

impl From<&Arc<HeapRule>> for TableRule {
    fn from(rule: &Arc<HeapRule>) -> Self {
        Self::Heap(rule.clone())
    }
}

impl From<&Arc<Program>> for TableRule {
    fn from(program: &Arc<Program>) -> Self {
        Self::Typed(program.clone())
    }
}
