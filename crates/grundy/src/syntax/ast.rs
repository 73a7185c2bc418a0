//! An expression as it was typed, before its names and its types are known.

use std::ops::Range;

use num_bigint::BigUint;

use crate::engine::typed::{Comparison, Family};

/// It is at most 100 levels deep, so it is safe to walk by recursion.
#[derive(Clone, Debug)]
pub(crate) struct Ast {
    /// Where it is in the text.
    pub span: Range<usize>,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Number(BigUint),
    /// Text in quotes.
    Word(String),
    Name(String),
    Prefix(Prefix, Box<Ast>),
    Infix(Infix, Box<Ast>, Box<Ast>),
    /// `a < b <= c`
    Chain(Box<Ast>, Vec<(Relation, Ast)>),
    If {
        then: Box<Ast>,
        condition: Box<Ast>,
        otherwise: Box<Ast>,
    },
    /// Any name may be called. It is kept in the case in which it was typed.
    Call(String, Vec<Ast>),
    Index(Box<Ast>, Box<Ast>),
    /// `h[from:to:step]`
    Slice(Box<Ast>, [Option<Box<Ast>>; 3]),
    /// `()`, `(a,)`, `(a,b)`
    Tuple(Vec<Ast>),
    /// `{a, b..c}`
    Set(Vec<Ast>),
    /// `(x for …)`, or `{x for …}`
    Generator {
        element: Box<Ast>,
        clauses: Vec<Clause>,
        is_set: bool,
    },
    /// `a..b`, as an item of a set.
    Range(Box<Ast>, Box<Ast>),
    /// `squares`, `powers(2) to n`
    Family {
        family: Family,
        base: Option<Box<Ast>>,
        to: Option<Box<Ast>>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefix {
    Minus,
    Not,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infix {
    Or,
    And,
    BitOr,
    Xor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    /// It rounds down.
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Is(Comparison),
    In,
    NotIn,
}

/// A name that is being defined.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Range<usize>,
}

/// A clause of a move or of a generator.
#[derive(Clone, Debug)]
pub(crate) enum Clause {
    /// With a comma among or after them, the items are a set together. A lone item without one may be any collection.
    For {
        names: Vec<Name>,
        items: Vec<Ast>,
        has_comma: bool,
    },
    If(Ast),
    Let(Vec<Name>, Ast),
}
