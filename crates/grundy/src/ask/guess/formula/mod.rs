//! The formulas of laws: expressions on integers of any size, which may refer to the law itself at other positions.

mod arithmetic;
mod code;
mod condition;
mod evaluate;
mod numeration;
mod primes;
mod print;
mod read;
mod words;

use num_bigint::BigInt;

pub(super) use self::arithmetic::{Stop, Value};
pub(super) use self::code::{cpp, python};
pub(crate) use self::evaluate::Evaluator;
pub(super) use self::evaluate::{Known, Scope};
pub(super) use self::print::Names;
pub(super) use self::read::read;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Expr {
    Number(i64),
    /// A number past 64 bits.
    Large(BigInt),
    /// A coordinate, counted from 0. The variables of generators follow the coordinates.
    Variable(usize),
    Apply(Op, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    /// Of a condition and two branches.
    If,
    /// The law itself at another position: `G(…)` or `P(…)`.
    Own,
    Or,
    And,
    Not,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    BitOr,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Minus,
    Power,
    // Each of these takes several numbers, or one list.
    Min,
    Max,
    Xor,
    Gcd,
    Lcm,
    Sum,
    Any,
    All,
    // From numbers to a number.
    Abs,
    Isqrt,
    Isprime,
    Popcount,
    BitLength,
    OddPart,
    PrimePi,
    Valuation,
    NimProduct,
    // On lists.
    List,
    Index,
    Len,
    Sorted,
    Reversed,
    Range,
    /// A generator, of its element, its list and its condition.
    Each,
    Factors,
    Exponents,
    Divisors,
    Digits,
    // Each of these takes a number, and perhaps the first terms and the weights of a recurrence.
    Terms,
    Zeckendorf,
    ZeckendorfZeros,
    ZeckendorfShift,
}

/// Each function's name, and the least and the most arguments that it takes.
const FUNCTIONS: [(&str, Op, usize, usize); 28] = [
    ("abs", Op::Abs, 1, 1),
    ("all", Op::All, 1, 1),
    ("any", Op::Any, 1, 1),
    ("bit_length", Op::BitLength, 1, 1),
    ("digits", Op::Digits, 1, 2),
    ("divisors", Op::Divisors, 1, 1),
    ("exponents", Op::Exponents, 1, 1),
    ("factors", Op::Factors, 1, 1),
    ("gcd", Op::Gcd, 1, usize::MAX),
    ("isprime", Op::Isprime, 1, 1),
    ("isqrt", Op::Isqrt, 1, 1),
    ("lcm", Op::Lcm, 1, usize::MAX),
    ("len", Op::Len, 1, 1),
    ("max", Op::Max, 1, usize::MAX),
    ("min", Op::Min, 1, usize::MAX),
    ("nim_product", Op::NimProduct, 2, 2),
    ("odd_part", Op::OddPart, 1, 1),
    ("popcount", Op::Popcount, 1, 1),
    ("prime_pi", Op::PrimePi, 1, 1),
    ("reversed", Op::Reversed, 1, 1),
    ("sorted", Op::Sorted, 1, 1),
    ("sum", Op::Sum, 1, 1),
    ("terms", Op::Terms, 1, 3),
    ("valuation", Op::Valuation, 2, 2),
    ("xor", Op::Xor, 1, usize::MAX),
    ("zeckendorf", Op::Zeckendorf, 1, 3),
    ("zeckendorf_shift", Op::ZeckendorfShift, 1, 3),
    ("zeckendorf_zeros", Op::ZeckendorfZeros, 1, 3),
];

impl Op {
    pub fn of(self, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::Apply(self, operands.into())
    }

    /// Its name, if it is written as a function.
    fn name(self) -> &'static str {
        FUNCTIONS.iter().find(|function| function.1 == self).map_or("", |function| function.0)
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::Unequal | Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }
}

impl From<i64> for Expr {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<BigInt> for Expr {
    fn from(number: BigInt) -> Self {
        i64::try_from(&number).map_or(Self::Large(number), Self::Number)
    }
}

/// The builders leave out what has no effect, such as `+0` and `*1`.
impl Expr {
    pub fn list(numbers: impl IntoIterator<Item = i64>) -> Self {
        Op::List.of(Vec::from_iter(numbers.into_iter().map(Self::Number)))
    }

    pub fn plus(self, number: i64) -> Self {
        match (self.number(), number) {
            (Some(own), _) => Self::Number(own + number),
            (None, 0) => self,
            (None, 1..) => Op::Add.of([self, number.into()]),
            (None, _) => Op::Subtract.of([self, (-number).into()]),
        }
    }

    /// Adds `factor` times `other`.
    pub fn plus_times(self, factor: i64, other: Self) -> Self {
        match (self.number(), factor) {
            (_, 0) => self,
            (Some(number), 1..) => other.times(factor).plus(number),
            (Some(0), _) => Op::Minus.of([other.times(-factor)]),
            (_, 1..) => Op::Add.of([self, other.times(factor)]),
            _ => Op::Subtract.of([self, other.times(-factor)]),
        }
    }

    pub fn times(self, factor: i64) -> Self {
        match (self.number(), factor) {
            (Some(own), _) => Self::Number(own * factor),
            (None, 0) => Self::Number(0),
            (None, 1) => self,
            _ => Op::Multiply.of([factor.into(), self]),
        }
    }

    /// `factor * self + constant`
    pub fn affine(self, factor: i64, constant: i64) -> Self {
        Self::Number(constant).plus_times(factor, self)
    }

    pub fn over(self, divisor: i64) -> Self {
        if divisor == 1 { self } else { Op::Divide.of([self, divisor.into()]) }
    }

    pub fn modulo(self, modulus: i64) -> Self {
        if modulus == 1 { Self::Number(0) } else { Op::Remainder.of([self, modulus.into()]) }
    }

    pub fn squared(self) -> Self {
        Op::Power.of([self, 2.into()])
    }

    pub fn equals(self, other: impl Into<Self>) -> Self {
        Op::Equal.of([self, other.into()])
    }

    pub fn below(self, other: impl Into<Self>) -> Self {
        Op::Less.of([self, other.into()])
    }

    /// `then if self else otherwise`
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        match self.number() {
            _ if then == otherwise => then,
            Some(0) => otherwise,
            Some(_) => then,
            None => Op::If.of([self, then, otherwise]),
        }
    }

    /// `entries[self]`, or arithmetic that gives the same.
    pub fn pick(self, entries: &[i64]) -> Self {
        let step = entries.get(1).map_or(0, |second| second - entries[0]);
        if entries.windows(2).all(|pair| pair[1] - pair[0] == step) {
            return self.affine(step, entries[0]);
        }
        let plateau = entries.iter().take_while(|&&entry| entry == 0).count();
        if plateau > 0 && entries.iter().enumerate().all(|(place, &entry)| entry == (place / plateau) as i64) {
            return self.over(plateau as i64);
        }
        Op::Index.of([Self::list(entries.iter().copied()), self])
    }

    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn operands(&self) -> &[Self] {
        if let Self::Apply(_, operands) = self { operands } else { &[] }
    }

    /// The operands, if this is an application of `wanted`.
    pub fn as_op(&self, wanted: Op) -> Option<&[Self]> {
        match self {
            Self::Apply(op, operands) if *op == wanted => Some(operands),
            _ => None,
        }
    }

    /// The number of nodes, which is how simplicity is measured.
    pub fn size(&self) -> usize {
        1 + self.operands().iter().map(Self::size).sum::<usize>()
    }

    /// Calls `visit` on each node, from the top down.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        for operand in self.operands() {
            operand.walk(visit);
        }
    }

    pub fn has(&self, wanted: Op) -> bool {
        self.as_op(wanted).is_some() || self.operands().iter().any(|operand| operand.has(wanted))
    }

    pub fn has_variable(&self) -> bool {
        matches!(self, Self::Variable(_)) || self.operands().iter().any(Self::has_variable)
    }

    /// Rebuilds it from the leaves up, passing each node through `change`.
    pub fn rewritten(&self, change: &dyn Fn(Self) -> Self) -> Self {
        change(match self {
            Self::Apply(op, operands) => op.of(Vec::from_iter(operands.iter().map(|each| each.rewritten(change)))),
            leaf => leaf.clone(),
        })
    }

    /// The same number, without such detours as `n+1+1`, `2*n/4` and `a-b==0`.
    pub fn tidied(&self) -> Self {
        let sign = |op: Op| if op == Op::Add { 1 } else { -1 };
        self.rewritten(&|node| {
            let Self::Apply(op, operands) = &node else { return node };
            let [a, b] = &operands[..] else { return node };
            match (*op, a, a.operands(), b, b.operands()) {
                (
                    Op::Add | Op::Subtract,
                    Self::Apply(inner @ (Op::Add | Op::Subtract), _),
                    [x, Self::Number(c)],
                    Self::Number(d),
                    _,
                ) => x.clone().plus(sign(*inner) * c + sign(*op) * d),
                (Op::Add, _, _, Self::Apply(inner @ (Op::Add | Op::Subtract), _), [x, y]) => {
                    inner.of([Op::Add.of([a.clone(), x.clone()]), y.clone()])
                }
                (Op::Divide, Self::Apply(Op::Multiply, _), [Self::Number(c @ 1..), x], Self::Number(d), _)
                    if d % c == 0 =>
                {
                    x.clone().over(d / c)
                }
                (Op::Equal | Op::Unequal, Self::Apply(Op::Subtract, _), sides, Self::Number(0), _) => op.of(sides),
                (Op::BitAnd, _, _, Self::Number(1), _) => a.clone().modulo(2),
                _ => node.clone(),
            }
        })
    }

    /// Puts `arguments[i]` in the place of variable i.
    pub fn substituted(&self, arguments: &[Self]) -> Self {
        self.rewritten(&|node| if let Self::Variable(axis) = node { arguments[axis].clone() } else { node })
    }

    /// The same law among more coordinates. Its own become `axes`, and `others` gives the rest in a call of the law,
    /// from the arguments that it had.
    pub fn widened(&self, axes: &[usize], others: &dyn Fn(Vec<Self>) -> Vec<Self>) -> Self {
        self.rewritten(&|node| match node {
            Self::Variable(axis) => Self::Variable(axes[axis]),
            Self::Apply(Op::Own, arguments) => Op::Own.of(others(arguments)),
            _ => node,
        })
    }
}
