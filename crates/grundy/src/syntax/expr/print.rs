//! Prints an untyped tree in one canonical way, which reads back as the same tree.

use std::fmt;

use super::{COMPARISON, NOT, SIGN};
use crate::base::words::joined;
use crate::engine::typed::tree::Value;
use crate::engine::typed::{Comparison, Family};
use crate::syntax::ast::{Ast, Clause, Form, Infix, Prefix, Relation};
use crate::syntax::names;

/// How tightly a name or a bracket binds.
const WHOLE: u8 = 13;

/// Where the text will stand. Outside all brackets, `|` would separate moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::syntax) enum Printer {
    Outside,
    Inside,
}

use Printer::Inside;

impl Printer {
    pub fn expression(self, ast: &Ast) -> String {
        self.within(ast, 1)
    }

    /// An item of a set, where `5-1` would be a range, and `1&3` is refused as a list.
    pub fn item(self, ast: &Ast) -> String {
        if has_dash(ast) || ast.is_bits_of_numbers() { format!("({})", Inside.bare(ast)) } else { self.expression(ast) }
    }

    pub fn items(self, items: &[Ast]) -> String {
        joined(items.iter().map(|item| self.item(item)), ",")
    }

    /// Each clause comes after a space.
    pub fn clauses(self, clauses: &[Clause]) -> String {
        let mut text = String::new();
        for clause in clauses {
            let names = joined(clause.names().iter().map(|name| &name.text), ",");
            text += &match clause {
                Clause::For { items, has_comma, .. } => {
                    let comma = if *has_comma && items.len() == 1 { "," } else { "" };
                    format!(" for {names} in {}{comma}", self.items(items))
                }
                Clause::If(condition) => format!(" if {}", self.expression(condition)),
                Clause::Let(_, value) => format!(" let {names}={}", self.expression(value)),
            };
        }
        text
    }

    /// In brackets, unless it binds at least so tightly.
    fn within(self, ast: &Ast, least: u8) -> String {
        let binds = match &ast.form {
            Form::If { .. } => 0,
            Form::Infix(Infix::BitOr, ..) if self != Inside => 0,
            Form::Infix(op, ..) => op.binds(),
            Form::Prefix(Prefix::Not, _) => NOT,
            Form::Prefix(..) => SIGN,
            Form::Chain(..) => COMPARISON,
            _ => WHOLE,
        };
        if binds < least { format!("({})", Inside.bare(ast)) } else { self.bare(ast) }
    }

    fn bare(self, ast: &Ast) -> String {
        let all = |members: &[Ast]| joined(members.iter().map(|member| Inside.expression(member)), ",");
        match &ast.form {
            Form::Number(number) => number.to_string(),
            Form::Word(word) => Value::Word(word.chars().collect()).to_string(),
            Form::Name(name) => name.clone(),
            Form::Prefix(Prefix::Not, a) => format!("not {}", self.within(a, NOT)),
            Form::Prefix(Prefix::Minus, a) => format!("-{}", self.within(a, SIGN)),
            Form::Prefix(Prefix::Invert, a) => format!("~{}", self.within(a, SIGN)),
            Form::Infix(Infix::Power, a, b) => format!("{}^{}", self.within(a, WHOLE), self.within(b, SIGN)),
            Form::Infix(op, a, b) => {
                format!("{}{}{}", self.within(a, op.binds()), sign(*op), self.within(b, op.binds() + 1))
            }
            Form::Chain(first, links) => {
                let mut text = self.within(first, COMPARISON + 1);
                for (relation, next) in links {
                    text += relation_sign(*relation);
                    text += &self.within(next, COMPARISON + 1);
                }
                text
            }
            Form::If { then, condition, otherwise } => {
                format!("{} if {} else {}", self.expression(then), self.expression(condition), self.bare(otherwise))
            }
            Form::Call(name, arguments) => {
                let name = if names::is_function(name) { name.to_ascii_lowercase() } else { name.clone() };
                match &arguments[..] {
                    [only @ Ast { form: Form::Generator { is_set: false, .. }, .. }] => name + &Inside.bare(only),
                    _ => format!("{name}({})", all(arguments)),
                }
            }
            Form::Index(of, index) => format!("{}[{}]", self.within(of, WHOLE), Inside.expression(index)),
            Form::Slice(of, ends) => {
                let [from, to, step] = ends.each_ref().map(|end| end.as_ref().map(|end| Inside.expression(end)));
                let step = step.map(|step| format!(":{step}")).unwrap_or_default();
                format!("{}[{}:{}{step}]", self.within(of, WHOLE), from.unwrap_or_default(), to.unwrap_or_default())
            }
            Form::Tuple(members) if members.len() == 1 => format!("({},)", all(members)),
            Form::Tuple(members) => format!("({})", all(members)),
            Form::Set(items) => format!("{{{}}}", Inside.items(items)),
            Form::Generator { element, clauses, is_set: true } => {
                format!("{{{}{}}}", Inside.item(element), Inside.clauses(clauses))
            }
            Form::Generator { element, clauses, .. } => {
                format!("({}{})", Inside.expression(element), Inside.clauses(clauses))
            }
            Form::Range(least, most) => {
                // Without brackets, `x in s..9` would ask whether x is in a range.
                let binds = if is_membership(least) { WHOLE } else { NOT };
                format!("{}..{}", self.within(least, binds), self.within(most, NOT))
            }
            Form::Family { family, base, to } => {
                let mut text =
                    String::from_iter(Family::NAMES.iter().filter(|known| known.1 == *family).map(|known| known.0));
                if let Some(base) = base {
                    text += &format!("({})", Inside.expression(base));
                }
                if let Some(to) = to {
                    text += &format!(" to {}", self.within(to, COMPARISON + 1));
                }
                text
            }
        }
    }
}

fn is_membership(ast: &Ast) -> bool {
    match &ast.form {
        Form::Chain(_, links) => matches!(links.last(), Some((Relation::In | Relation::NotIn, _))),
        Form::Prefix(Prefix::Not, a) => is_membership(a),
        _ => false,
    }
}

/// Whether one number is taken from another, alone or beside `or` or `and`.
fn has_dash(ast: &Ast) -> bool {
    match &ast.form {
        Form::Infix(Infix::Subtract, a, b) => a.is_number() && b.is_number(),
        Form::Infix(Infix::And | Infix::Or, a, b) => has_dash(a) || has_dash(b),
        _ => false,
    }
}

pub(in crate::syntax) fn sign(op: Infix) -> &'static str {
    match op {
        Infix::Or => " or ",
        Infix::And => " and ",
        Infix::BitOr => " | ",
        Infix::Xor => " xor ",
        Infix::BitAnd => "&",
        Infix::ShiftLeft => "<<",
        Infix::ShiftRight => ">>",
        Infix::Add => "+",
        Infix::Subtract => "-",
        Infix::Multiply => "*",
        Infix::Divide => "/",
        Infix::Remainder => "%",
        Infix::Power => "^",
    }
}

fn relation_sign(relation: Relation) -> &'static str {
    match relation {
        Relation::In => " in ",
        Relation::NotIn => " not in ",
        Relation::Is(wanted) => {
            Comparison::SIGNS.iter().find(|(_, known)| *known == wanted).map_or("", |(sign, _)| sign)
        }
    }
}

/// As a whole formula.
impl fmt::Display for Ast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Inside.bare(self))
    }
}
