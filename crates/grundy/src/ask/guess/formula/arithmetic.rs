//! Values, and the operations on numbers. They mean what they do in a rule, but never overflow.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::Op;
use crate::base::error::Error;
use crate::base::field::product_of_words;
use crate::base::nimber::Nimber;
use crate::base::words::joined;

const MOST_BITS: u64 = 1 << 18;
const TOO_LONG: Stop = Stop::Limit("a number passes the limit of 2^18 bits");

/// A number that fits in 64 bits is always `Small`, so equal values are alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in super::super) enum Value {
    Small(i64),
    Big(Arc<BigInt>),
    List(Arc<Vec<Value>>),
}

/// Why an expression has no value yet.
#[derive(Debug)]
pub(in super::super) enum Stop {
    /// It has none, as after a division by zero.
    Undefined(&'static str),
    /// It is beyond a fixed limit.
    Limit(&'static str),
    /// It needs the law at this position first.
    Needs(Value),
    /// The job must stop.
    Failed(Box<Error>),
}

pub(super) type Outcome<T = Value> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error.into())
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        number.to_i64().map_or_else(|| Self::Big(number.into()), Self::Small)
    }
}

impl From<BigUint> for Value {
    fn from(number: BigUint) -> Self {
        BigInt::from(number).into()
    }
}

impl From<Vec<Self>> for Value {
    fn from(members: Vec<Self>) -> Self {
        Self::List(members.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(number) => number.fmt(f),
            Self::Big(number) => number.fmt(f),
            Self::List(members) => write!(f, "({})", joined(members.iter(), ",")),
        }
    }
}

impl Value {
    pub fn small(&self) -> Option<i64> {
        if let Self::Small(number) = self { Some(*number) } else { None }
    }

    pub fn big(&self) -> Outcome<BigInt> {
        match self {
            Self::Small(number) => Ok((*number).into()),
            Self::Big(number) => Ok((**number).clone()),
            Self::List(_) => Err(Stop::Undefined("a list stands where a number is needed")),
        }
    }

    pub fn members(&self) -> Outcome<&[Self]> {
        match self {
            Self::List(members) => Ok(members),
            _ => Err(Stop::Undefined("a number stands where a list is needed")),
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::Small(number) => *number != 0,
            Self::Big(_) => true,
            Self::List(members) => !members.is_empty(),
        }
    }

    pub fn is_negative(&self) -> bool {
        self.order(&Self::Small(0)).is_lt()
    }

    /// Lists are in dictionary order, and come after numbers.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) => {
                let first = a.iter().zip(b.iter()).map(|(a, b)| a.order(b)).find(|order| order.is_ne());
                first.unwrap_or(a.len().cmp(&b.len()))
            }
            (Self::List(_), _) => Ordering::Greater,
            (_, Self::List(_)) => Ordering::Less,
            _ => self.big().ok().cmp(&other.big().ok()),
        }
    }

    /// About how many machine words it takes.
    pub fn words(&self) -> u64 {
        match self {
            Self::Small(_) => 1,
            Self::Big(number) => 8 + number.bits() / 64,
            Self::List(members) => 8 + members.iter().map(Self::words).sum::<u64>(),
        }
    }
}

impl Op {
    /// An operation on two numbers, where they and the result fit in 64 bits. `None` if not, or if it is undefined.
    #[inline(always)]
    pub fn on_words(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add | Self::Sum => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide if b > 0 => Some(a.div_euclid(b)),
            Self::Remainder if b > 0 => Some(a.rem_euclid(b)),
            Self::Power => a.checked_pow(b.try_into().ok()?),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Xor => Some(a ^ b),
            Self::BitAnd => Some(a & b),
            Self::BitOr => Some(a | b),
            Self::Gcd => a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok(),
            Self::NimProduct if a >= 0 && b >= 0 => product_of_words(a as u64, b as u64).try_into().ok(),
            Self::Valuation if a != 0 && b == 2 => Some(a.trailing_zeros().into()),
            Self::Valuation if a != 0 && b > 2 => {
                let (mut rest, mut times) = (a, 0);
                while rest % b == 0 {
                    (rest, times) = (rest / b, times + 1);
                }
                Some(times)
            }
            Self::Equal => Some((a == b).into()),
            Self::Unequal => Some((a != b).into()),
            Self::Less => Some((a < b).into()),
            Self::AtMost => Some((a <= b).into()),
            Self::Greater => Some((a > b).into()),
            Self::AtLeast => Some((a >= b).into()),
            _ => None,
        }
    }

    #[inline]
    pub(in super::super) fn on_two(self, a: &Value, b: &Value) -> Outcome {
        if let (Value::Small(a), Value::Small(b)) = (a, b)
            && let Some(result) = self.on_words(*a, *b)
        {
            return Ok(Value::Small(result));
        }
        self.on_large(a, b)
    }

    #[cold]
    fn on_large(self, a: &Value, b: &Value) -> Outcome {
        if self.is_comparison() {
            return self.on_two(&Value::Small(a.order(b) as i64), &Value::Small(0));
        }
        let (a, b) = (a.big()?, b.big()?);
        let count = || b.to_u64().filter(|&count| count <= MOST_BITS).ok_or(TOO_LONG);
        let result = match self {
            Self::Divide | Self::Remainder if b.is_zero() => return Err(Stop::Undefined("division by zero")),
            Self::Power if b.is_negative() => return Err(Stop::Undefined("a negative exponent")),
            Self::ShiftLeft | Self::ShiftRight if b.is_negative() => return Err(Stop::Undefined("a negative shift")),
            Self::Add | Self::Sum => a + &b,
            Self::Subtract => a - &b,
            Self::Multiply => a * &b,
            Self::Divide => a.div_floor(&b),
            Self::Remainder => a.mod_floor(&b),
            // For 0, 1 and -1, only whether the exponent is odd matters.
            Self::Power if a.bits() <= 1 && !b.is_zero() => a.pow(2 - u32::from(b.is_odd())),
            Self::Power if a.bits().saturating_sub(1) * count()? > MOST_BITS => return Err(TOO_LONG),
            Self::Power => a.pow(count()? as u32),
            Self::ShiftLeft => a << count()?,
            Self::ShiftRight => a >> count().unwrap_or(2 * MOST_BITS),
            Self::Min => a.min(b.clone()),
            Self::Max => a.max(b.clone()),
            Self::Xor => a ^ &b,
            Self::BitAnd => a & &b,
            Self::BitOr => a | &b,
            Self::Gcd => a.gcd(&b),
            Self::Lcm => a.lcm(&b),
            Self::Valuation => valuation(a, &b)?.into(),
            Self::NimProduct => match (a.to_biguint(), b.to_biguint()) {
                (Some(a), Some(b)) if a.bits().max(b.bits()) <= 1 << 12 => (Nimber(a) * Nimber(b)).0.into(),
                (Some(_), Some(_)) => return Err(Stop::Limit("a nim-product passes the limit of 2^12 bits")),
                _ => return Err(Stop::Undefined("the nim-product of a negative number")),
            },
            _ => unreachable!("{self:?} is no operation on two numbers"),
        };
        if result.bits() > MOST_BITS { Err(TOO_LONG) } else { Ok(result.into()) }
    }

    pub(super) fn on_one(self, a: &Value) -> Outcome {
        if let &Value::Small(a @ 0..) = a {
            return Ok(Value::Small(match self {
                Self::Minus => -a,
                Self::Abs => a,
                Self::Isqrt => a.isqrt(),
                Self::Popcount => a.count_ones().into(),
                Self::BitLength => (64 - a.leading_zeros()).into(),
                _ => a >> a.trailing_zeros().min(63),
            }));
        }
        let a = a.big()?;
        Ok(Value::from(match self {
            Self::Minus => -a,
            Self::Abs => a.abs(),
            Self::Isqrt if a.is_negative() => return Err(Stop::Undefined("the square root of a negative number")),
            Self::Isqrt => a.sqrt(),
            Self::Popcount => a.magnitude().count_ones().into(),
            Self::BitLength => a.bits().into(),
            _ => &a >> a.trailing_zeros().unwrap_or(0),
        }))
    }
}

/// How often `base` divides `number`.
fn valuation(mut number: BigInt, base: &BigInt) -> Outcome<u64> {
    if number.is_zero() {
        return Err(Stop::Undefined("the valuation of 0"));
    } else if *base < BigInt::from(2) {
        return Err(Stop::Undefined("a base below 2"));
    }
    let mut times = 0;
    while number.is_multiple_of(base) {
        (number, times) = (number / base, times + 1);
    }
    Ok(times)
}
