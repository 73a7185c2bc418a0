//! Expressions on 64-bit integers, which mean what they do in Python.

use std::fmt;

use num_integer::Integer;

use crate::base::error::{Error, ErrorKind};

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Number(i64),
    Variable {
        name: String,
        slot: usize,
    },
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// `a < b <= c`
    Chain(Box<Expr>, Vec<(Comparison, Expr)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Minus,
    Not,
    Abs,
    Isqrt,
    Isprime,
    Popcount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Or,
    And,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

/// Why an expression has no value. It is small, so that a result fits in two registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Overflow,
    DivisionByZero,
    NegativeExponent,
    NegativeRoot,
    SmallBase,
    LongSet,
    ManyMoves,
    ManyParts,
    NoSuchIndex,
    NoMembers,
    NegativeShift,
    NoValuation,
    NoFactors,
    NoDigits,
    NegativeNimber,
    NoSuchVertex,
    WrongLength,
    LongCollection,
    LongPosition,
    ManySubsets,
}

impl Fault {
    /// `place` says where it happened.
    pub fn at(self, place: impl fmt::Display) -> Error {
        let (kind, what) = match self {
            Self::Overflow => (ErrorKind::Size, "a number overflows 64 bits"),
            Self::DivisionByZero => (ErrorKind::Input, "division by zero"),
            Self::NegativeExponent => (ErrorKind::Input, "a negative exponent"),
            Self::NegativeRoot => (ErrorKind::Input, "the square root of a negative number"),
            Self::SmallBase => (ErrorKind::Input, "powers of a base below 1"),
            Self::LongSet => (ErrorKind::Size, "a set passes the limit of 10^7 members, or of primes to 10^8,"),
            Self::ManyMoves => (ErrorKind::Size, "the moves from one position pass the limit of 10^8"),
            Self::ManyParts => (ErrorKind::Size, "the parts that one move leaves pass the limit of 10^6"),
            Self::NoSuchIndex => (ErrorKind::Input, "an index is out of range"),
            Self::NoMembers => (ErrorKind::Input, "`min` or `max` of nothing"),
            Self::NegativeShift => (ErrorKind::Input, "a shift by a negative number"),
            Self::NoValuation => (ErrorKind::Input, "the valuation of 0, or by a number below 2,"),
            Self::NoFactors => (ErrorKind::Input, "the factors of a number below 1"),
            Self::NoDigits => (ErrorKind::Input, "the digits of a negative number, or in a base below 2,"),
            Self::NegativeNimber => (ErrorKind::Input, "the nim-product of a negative number"),
            Self::NoSuchVertex => (ErrorKind::Input, "a number that is no vertex of the graph is used as one"),
            Self::WrongLength => {
                (ErrorKind::Input, "the names before `in` and the members to put in them differ in number")
            }
            Self::LongCollection => (ErrorKind::Size, "a list, a word or a set passes the limit of 10^7 members"),
            Self::LongPosition => (ErrorKind::Size, "a position grows past the limit of 5,000 members"),
            Self::ManySubsets => (ErrorKind::Size, "a loop over subsets or partitions passes the limit of 10^8 turns"),
        };
        let error = Error::new(kind, format!("{what} {place}"));
        if kind == ErrorKind::Input {
            error.with_hint("rule that case out with `if`, or with `and` in a condition")
        } else {
            error
        }
    }
}

pub(super) type Value = Result<i64, Fault>;

impl Unary {
    pub const FUNCTIONS: [(&str, Self); 4] =
        [("abs", Self::Abs), ("isqrt", Self::Isqrt), ("isprime", Self::Isprime), ("popcount", Self::Popcount)];

    #[inline(always)]
    pub fn apply(self, a: i64) -> Value {
        match self {
            Self::Minus => a.checked_neg().ok_or(Fault::Overflow),
            Self::Not => Ok((a == 0).into()),
            Self::Abs => a.checked_abs().ok_or(Fault::Overflow),
            Self::Isqrt => a.checked_isqrt().ok_or(Fault::NegativeRoot),
            Self::Isprime => Ok((a > 1 && primal_check::miller_rabin(a as u64)).into()),
            Self::Popcount => Ok(a.unsigned_abs().count_ones().into()),
        }
    }
}

impl Binary {
    pub const FUNCTIONS: [(&str, Self); 4] =
        [("min", Self::Min), ("max", Self::Max), ("gcd", Self::Gcd), ("xor", Self::Xor)];

    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Value {
        match self {
            Self::Divide | Self::Remainder if b == 0 => return Err(Fault::DivisionByZero),
            Self::Power if b < 0 => return Err(Fault::NegativeExponent),
            Self::Or => Some(if a != 0 { a } else { b }),
            Self::And => Some(if a == 0 { a } else { b }),
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide if b == -1 => a.checked_neg(),
            Self::Divide => Some(Integer::div_floor(&a, &b)),
            Self::Remainder if b == -1 => Some(0),
            Self::Remainder => Some(a.mod_floor(&b)),
            // Past 64, only whether the exponent is odd can matter.
            Self::Power => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok(),
            Self::Xor => Some(a ^ b),
        }
        .ok_or(Fault::Overflow)
    }

    /// The sign, and how tightly it binds. `None` for a function.
    fn infix(self) -> Option<(&'static str, u8)> {
        Some(match self {
            Self::Or => (" or ", 1),
            Self::And => (" and ", 2),
            Self::Add => ("+", 5),
            Self::Subtract => ("-", 5),
            Self::Multiply => ("*", 6),
            Self::Divide => ("/", 6),
            Self::Remainder => ("%", 6),
            Self::Power => ("^", 8),
            Self::Min | Self::Max | Self::Gcd | Self::Xor => return None,
        })
    }
}

impl Comparison {
    /// The usual sign of each comes first, and a longer sign before its beginning.
    pub const SIGNS: [(&str, Self); 11] = [
        ("<=", Self::AtMost),
        (">=", Self::AtLeast),
        ("==", Self::Equal),
        ("!=", Self::Unequal),
        ("<>", Self::Unequal),
        ("<", Self::Less),
        (">", Self::Greater),
        ("=", Self::Equal),
        ("≤", Self::AtMost),
        ("≥", Self::AtLeast),
        ("≠", Self::Unequal),
    ];

    #[inline(always)]
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::AtLeast => a >= b,
            Self::Greater => a > b,
        }
    }
}

impl Expr {
    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn is_variable(&self, wanted: usize) -> bool {
        matches!(self, Self::Variable { slot, .. } if *slot == wanted)
    }

    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Variable { .. } => Vec::new(),
            Self::Unary(_, a) => vec![a],
            Self::Binary(_, a, b) => vec![a, b],
            Self::Chain(first, links) => std::iter::once(&**first).chain(links.iter().map(|(_, next)| next)).collect(),
        }
    }

    pub fn uses(&self, slot: usize) -> bool {
        self.is_variable(slot) || self.operands().iter().any(|operand| operand.uses(slot))
    }

    /// Replaces each variable, and works out whatever is then constant. What would fail is left to fail when it is met.
    pub fn replacing<E>(&self, variable: &mut impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        let replaced = match self {
            Self::Number(_) => return Ok(self.clone()),
            Self::Variable { .. } => return variable(self),
            Self::Unary(op, a) => Self::Unary(*op, a.replacing(variable)?.into()),
            Self::Binary(op, a, b) => Self::Binary(*op, a.replacing(variable)?.into(), b.replacing(variable)?.into()),
            Self::Chain(first, links) => Self::Chain(
                first.replacing(variable)?.into(),
                links.iter().map(|(sign, next)| Ok((*sign, next.replacing(variable)?))).collect::<Result<_, E>>()?,
            ),
        };
        let is_constant = replaced.operands().iter().all(|operand| operand.number().is_some());
        // The least integer has no literal, so it could not be read back.
        let value = is_constant.then(|| replaced.compile().value(&[]).ok()).flatten().filter(|&value| value > i64::MIN);
        Ok(value.map_or(replaced, Self::Number))
    }

    /// What the value rises by when the variable in `slot` rises by 1, if that is constant.
    pub fn slope(&self, slot: usize) -> Option<i64> {
        match self {
            _ if !self.uses(slot) => Some(0),
            Self::Variable { .. } => Some(1),
            Self::Unary(Unary::Minus, a) => a.slope(slot)?.checked_neg(),
            Self::Binary(op @ (Binary::Add | Binary::Subtract), a, b) => op.apply(a.slope(slot)?, b.slope(slot)?).ok(),
            Self::Binary(Binary::Multiply, a, b) => match a.number() {
                Some(factor) => b.slope(slot)?.checked_mul(factor),
                None => a.slope(slot)?.checked_mul(b.number()?),
            },
            _ => None,
        }
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Unary(Unary::Not, _) => 3,
            Self::Chain(..) => 4,
            Self::Number(..0) | Self::Unary(Unary::Minus, _) => 7,
            Self::Binary(op, ..) => op.infix().map_or(9, |(_, precedence)| precedence),
            _ => 9,
        }
    }

    /// In brackets, unless it binds at least so tightly.
    fn within(&self, precedence: u8) -> String {
        if self.precedence() < precedence { format!("({self})") } else { self.to_string() }
    }
}

fn name<T: PartialEq>(names: &[(&'static str, T)], wanted: &T) -> &'static str {
    names.iter().find(|(_, known)| known == wanted).map_or("", |(name, _)| name)
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Variable { name, .. } => f.write_str(name),
            Self::Unary(Unary::Minus, a) => write!(f, "-{}", a.within(7)),
            Self::Unary(Unary::Not, a) => write!(f, "not {}", a.within(3)),
            Self::Unary(op, a) => write!(f, "{}({a})", name(&Unary::FUNCTIONS, op)),
            Self::Binary(Binary::Power, a, b) => write!(f, "{}^{}", a.within(9), b.within(7)),
            Self::Binary(op, a, b) => match op.infix() {
                Some((sign, precedence)) => write!(f, "{}{sign}{}", a.within(precedence), b.within(precedence + 1)),
                None => write!(f, "{}({a},{b})", name(&Binary::FUNCTIONS, op)),
            },
            Self::Chain(first, links) => {
                f.write_str(&first.within(5))?;
                links
                    .iter()
                    .try_for_each(|(sign, next)| write!(f, "{}{}", name(&Comparison::SIGNS, sign), next.within(5)))
            }
        }
    }
}
