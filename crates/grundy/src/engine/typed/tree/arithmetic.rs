//! The functions of numbers that only a tree has. The others are `Unary` and `Binary`.

use num_integer::Integer;

use crate::base::field::product_of_words;
use crate::engine::typed::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    /// `~n`
    Invert,
    /// Of the absolute value.
    BitLength,
    /// Without its factors of 2. That of 0 is 0.
    OddPart,
    /// How many primes are at most this.
    PrimePi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    BitAnd,
    BitOr,
    /// A negative count is a fault, in both directions.
    ShiftLeft,
    ShiftRight,
    Lcm,
    /// How often the second divides the first. It is a fault if the first is 0, or the second below 2.
    Valuation,
    /// A negative number is a fault.
    NimProduct,
}

impl Operator {
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Result<i64, Fault> {
        match self {
            Self::BitAnd => Ok(a & b),
            Self::BitOr => Ok(a | b),
            Self::ShiftLeft | Self::ShiftRight if b < 0 => Err(Fault::NegativeShift),
            Self::ShiftLeft => i64::try_from(i128::from(a) << b.min(64)).map_err(|_| Fault::Overflow),
            Self::ShiftRight => Ok(a >> b.min(63)),
            Self::Lcm => i64::try_from(i128::from(a).lcm(&b.into())).map_err(|_| Fault::Overflow),
            Self::Valuation if a == 0 || b < 2 => Err(Fault::NoValuation),
            Self::Valuation => {
                let (mut rest, mut times) = (a, 0);
                while rest % b == 0 {
                    (rest, times) = (rest / b, times + 1);
                }
                Ok(times)
            }
            Self::NimProduct if a < 0 || b < 0 => Err(Fault::NegativeNimber),
            Self::NimProduct => i64::try_from(product_of_words(a as u64, b as u64)).map_err(|_| Fault::Overflow),
        }
    }
}
