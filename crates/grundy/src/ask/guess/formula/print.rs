//! Writes a formula in the notation, so that it reads back.

use super::{Expr, Op};
use crate::base::words::joined;

/// How tightly things bind, as in Python.
pub(super) const CHOICE: u8 = 0;
pub(super) const NOT: u8 = 3;
pub(super) const COMPARISON: u8 = 4;
pub(super) const SUM: u8 = 9;
pub(super) const SIGN: u8 = 11;
pub(super) const ATOM: u8 = 13;

/// What a formula's variables and its calls of itself are called.
#[derive(Clone, Copy)]
pub(in super::super) struct Names<'a> {
    pub variables: &'a [String],
    /// Whether the law is of P-positions, and so `P` and not `G`.
    pub is_condition: bool,
}

impl Op {
    /// The sign of an operator between two operands, and how tightly it binds.
    pub(super) fn infix(self) -> Option<(&'static str, u8)> {
        Some(match self {
            Self::Or => (" or ", 1),
            Self::And => (" and ", 2),
            Self::Equal => ("==", COMPARISON),
            Self::Unequal => ("!=", COMPARISON),
            Self::Less => ("<", COMPARISON),
            Self::AtMost => ("<=", COMPARISON),
            Self::Greater => (">", COMPARISON),
            Self::AtLeast => (">=", COMPARISON),
            Self::In => (" in ", COMPARISON),
            Self::NotIn => (" not in ", COMPARISON),
            Self::BitOr => ("|", 5),
            Self::BitAnd => ("&", 7),
            Self::ShiftLeft => ("<<", 8),
            Self::ShiftRight => (">>", 8),
            Self::Add => ("+", SUM),
            Self::Subtract => ("-", SUM),
            Self::Multiply => ("*", 10),
            Self::Divide => ("/", 10),
            Self::Remainder => ("%", 10),
            Self::Power => ("^", 12),
            _ => return None,
        })
    }

    /// How tightly its two operands must bind to stand without brackets. Some brackets are kept for the reader.
    pub(super) fn needs(self, binds: u8) -> [u8; 2] {
        match self {
            Self::Or => [1, 1],
            Self::And => [2, 2],
            Self::Power => [ATOM, SIGN],
            Self::BitOr | Self::BitAnd | Self::ShiftLeft | Self::ShiftRight => [SIGN, SIGN],
            _ if binds == COMPARISON => [SUM, SUM],
            _ => [binds, binds + 1],
        }
    }
}

pub(super) fn bracketed((text, binds): (String, u8), needed: u8) -> String {
    if binds < needed { format!("({text})") } else { text }
}

impl Names<'_> {
    pub fn own(self) -> &'static str {
        if self.is_condition { "P" } else { "G" }
    }

    pub fn text(self, expr: &Expr) -> String {
        self.within(expr, CHOICE)
    }

    pub(super) fn within(self, expr: &Expr, needed: u8) -> String {
        bracketed(self.written(expr), needed)
    }

    /// The text, and how tightly it binds.
    fn written(self, expr: &Expr) -> (String, u8) {
        let (op, operands) = match expr {
            Expr::Number(number) => return (number.to_string(), if *number < 0 { SIGN } else { ATOM }),
            Expr::Large(number) => return (number.to_string(), SIGN),
            Expr::Variable(axis) => return (self.variables[*axis].clone(), ATOM),
            Expr::Apply(op, operands) => (*op, &operands[..]),
        };
        let all = || joined(operands.iter().map(|operand| self.within(operand, 1)), ",");
        match (op, operands, op.infix()) {
            (_, [a, b], Some((sign, binds))) => {
                let [left, right] = op.needs(binds);
                // An `and` inside an `or` is easier to read in brackets.
                let side = |side: &Expr, needed| {
                    self.within(side, if op == Op::Or && side.as_op(Op::And).is_some() { NOT } else { needed })
                };
                (format!("{}{sign}{}", side(a, left), side(b, right)), binds)
            }
            (Op::If, [condition, then, otherwise], _) => {
                let [then, condition] = [then, condition].map(|part| self.within(part, 1));
                (format!("{then} if {condition} else {}", self.text(otherwise)), CHOICE)
            }
            (Op::Not, [a], _) => (format!("not {}", self.within(a, NOT)), NOT),
            (Op::Minus, [a], _) => (format!("-{}", self.within(a, SIGN + 1)), SIGN),
            (Op::Index, [list, index], _) => (format!("{}[{}]", self.within(list, ATOM), self.within(index, 1)), ATOM),
            (Op::List, [_], _) => (format!("({},)", all()), ATOM),
            (Op::List, ..) => (format!("({})", all()), ATOM),
            (Op::Own, ..) => (format!("{}({})", self.own(), all()), ATOM),
            _ => (format!("{}({})", op.name(), all()), ATOM),
        }
    }
}
