//! The functions of numbers that only a tree has. The others are `Unary` and `Binary`.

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
