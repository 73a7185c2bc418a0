//! The rule of a heap game, apart from its name.

use num_bigint::BigUint;

use super::{Amounts, Code, Digit, Run};

/// Games that are the same have the same rule, so they share a table and get the best theorem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HeapRule {
    Subtraction(Amounts),
    TakeAndBreak(Code),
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
