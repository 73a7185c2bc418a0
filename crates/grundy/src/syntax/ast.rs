//! An expression as it was typed, before its names and its types are known.

use std::iter::once;
use std::ops::Range;

use num_bigint::BigUint;

use crate::engine::typed::{Comparison, Family};

/// Its depth is limited, so it is safe to walk by recursion.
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

impl Clause {
    pub fn operands(&self) -> &[Ast] {
        match self {
            Self::For { items, .. } => items,
            Self::If(only) | Self::Let(_, only) => std::slice::from_ref(only),
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Ast] {
        match self {
            Self::For { items, .. } => items,
            Self::If(only) | Self::Let(_, only) => std::slice::from_mut(only),
        }
    }

    /// The names that it defines.
    pub fn names(&self) -> &[Name] {
        match self {
            Self::For { names, .. } | Self::Let(names, _) => names,
            Self::If(_) => &[],
        }
    }
}

impl Ast {
    /// The expressions directly below this one, with those of its clauses.
    pub fn operands(&self) -> Vec<&Self> {
        match &self.form {
            Form::Number(_) | Form::Word(_) | Form::Name(_) => Vec::new(),
            Form::Prefix(_, a) => vec![a],
            Form::Infix(_, a, b) | Form::Index(a, b) | Form::Range(a, b) => vec![a, b],
            Form::Chain(first, links) => once(&**first).chain(links.iter().map(|(_, next)| next)).collect(),
            Form::If { then, condition, otherwise } => vec![then, condition, otherwise],
            Form::Call(_, all) | Form::Tuple(all) | Form::Set(all) => all.iter().collect(),
            Form::Slice(of, ends) => once(of).chain(ends.iter().flatten()).map(Box::as_ref).collect(),
            Form::Generator { element, clauses, .. } => {
                once(&**element).chain(clauses.iter().flat_map(Clause::operands)).collect()
            }
            Form::Family { base, to, .. } => base.iter().chain(to).map(Box::as_ref).collect(),
        }
    }

    fn operands_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.form {
            Form::Number(_) | Form::Word(_) | Form::Name(_) => Vec::new(),
            Form::Prefix(_, a) => vec![a],
            Form::Infix(_, a, b) | Form::Index(a, b) | Form::Range(a, b) => vec![a, b],
            Form::Chain(first, links) => once(&mut **first).chain(links.iter_mut().map(|(_, next)| next)).collect(),
            Form::If { then, condition, otherwise } => vec![then, condition, otherwise],
            Form::Call(_, all) | Form::Tuple(all) | Form::Set(all) => all.iter_mut().collect(),
            Form::Slice(of, ends) => once(of).chain(ends.iter_mut().flatten()).map(Box::as_mut).collect(),
            Form::Generator { element, clauses, .. } => {
                once(&mut **element).chain(clauses.iter_mut().flat_map(Clause::operands_mut)).collect()
            }
            Form::Family { base, to, .. } => base.iter_mut().chain(to).map(Box::as_mut).collect(),
        }
    }

    /// Replaces each of these names by its value, so that the printed text reads back alone.
    pub fn substitute(&mut self, values: &[(String, i64)]) {
        if let Form::Name(name) = &self.form
            && let Some(&(_, value)) = values.iter().find(|(known, _)| known == name)
        {
            self.form = Form::Number(value.unsigned_abs().into());
            if value < 0 {
                self.form = Form::Prefix(Prefix::Minus, self.clone().into());
            }
        }
        for operand in self.operands_mut() {
            operand.substitute(values);
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.form, Form::Number(_))
    }

    /// Whether it is like `1 & 3` or `1 | 2 | 4`, which looks like a list.
    pub fn is_bits_of_numbers(&self) -> bool {
        let Form::Infix(Infix::BitAnd | Infix::BitOr, a, b) = &self.form else { return false };
        (a.is_number() || a.is_bits_of_numbers()) && b.is_number()
    }

    pub fn is_name(&self, wanted: &str) -> bool {
        matches!(&self.form, Form::Name(name) if name == wanted)
    }

    /// Its arguments, if it is a call of this function.
    pub fn call(&self, function: &str) -> Option<&[Self]> {
        match &self.form {
            Form::Call(name, arguments) if name.eq_ignore_ascii_case(function) => Some(arguments),
            _ => None,
        }
    }

    /// Whether it is a condition, or joins one to anything with `and` and `or`.
    pub fn has_condition(&self) -> bool {
        match &self.form {
            Form::Infix(Infix::And | Infix::Or, a, b) => a.has_condition() || b.has_condition(),
            _ => self.is_condition(),
        }
    }

    /// Whether it is plainly meant as true or false, and not as an amount.
    pub fn is_condition(&self) -> bool {
        match &self.form {
            Form::Chain(..) | Form::Prefix(Prefix::Not, _) => true,
            Form::Infix(Infix::And | Infix::Or, a, b) => a.is_condition() && b.is_condition(),
            _ => ["isprime", "any", "all"].iter().any(|function| self.call(function).is_some()),
        }
    }
}
