//! Turns a rule that needs only arithmetic on numbers into a plain `Program`, which has the fastest engines and may be
//! recognised as a set or a code. Each function gives `None` for text that needs a tree.

use std::convert::Infallible;

use super::{Move, Outline};
use crate::engine::typed::tree::Kind;
use crate::engine::typed::{self, Binary, Expr, Item, Loop, Program, Set, Unary};
use crate::syntax::Parser;
use crate::syntax::ast::{Ast, Clause, Form, Infix, Prefix, Relation};

/// The names that an expression uses, apart from those that the parser gives a value.
pub(in crate::syntax) fn free_names(ast: &Ast, parser: &Parser) -> Vec<String> {
    let (mut names, mut waiting) = (Vec::new(), vec![ast]);
    while let Some(ast) = waiting.pop() {
        if let Form::Name(name) = &ast.form
            && !parser.lets.iter().any(|(known, _)| known == name)
        {
            names.push(name.clone());
        }
        waiting.extend(ast.operands());
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// With whatever is constant worked out. A variable's slot is its place in `scope`.
pub(in crate::syntax) fn expr(ast: &Ast, scope: &[String], parser: &Parser) -> Option<Expr> {
    let Ok(folded) = unfolded(ast, scope, parser)?.replacing(&mut |variable| Ok::<_, Infallible>(variable.clone()));
    Some(folded)
}

/// The operation of an operator on two numbers, unless it is one on bits.
pub(super) fn binary(op: Infix) -> Option<Binary> {
    Some(match op {
        Infix::Or => Binary::Or,
        Infix::And => Binary::And,
        Infix::Xor => Binary::Xor,
        Infix::Add => Binary::Add,
        Infix::Subtract => Binary::Subtract,
        Infix::Multiply => Binary::Multiply,
        Infix::Divide => Binary::Divide,
        Infix::Remainder => Binary::Remainder,
        Infix::Power => Binary::Power,
        Infix::BitOr | Infix::BitAnd | Infix::ShiftLeft | Infix::ShiftRight => return None,
    })
}

fn unfolded(ast: &Ast, scope: &[String], parser: &Parser) -> Option<Expr> {
    let inner = |ast: &Ast| unfolded(ast, scope, parser).map(Box::new);
    Some(match &ast.form {
        Form::Number(number) => Expr::Number(number.try_into().ok()?),
        Form::Name(name) => match scope.iter().rposition(|known| known == name) {
            Some(slot) => Expr::Variable { name: name.clone(), slot },
            None => Expr::Number(parser.lets.iter().find(|(known, _)| known == name)?.1),
        },
        Form::Prefix(Prefix::Minus, a) => Expr::Unary(Unary::Minus, inner(a)?),
        Form::Prefix(Prefix::Not, a) => Expr::Unary(Unary::Not, inner(a)?),
        Form::Infix(op, a, b) => Expr::Binary(binary(*op)?, inner(a)?, inner(b)?),
        Form::Chain(first, links) => {
            let mut lowered = Vec::new();
            for (relation, next) in links {
                let Relation::Is(comparison) = relation else { return None };
                lowered.push((*comparison, *inner(next)?));
            }
            Expr::Chain(inner(first)?, lowered)
        }
        Form::Call(name, arguments) => {
            let (first, others) = arguments.split_first()?;
            if others.is_empty() {
                let (_, op) = Unary::FUNCTIONS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
                return Some(Expr::Unary(op, inner(first)?));
            }
            let (_, op) = Binary::FUNCTIONS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
            let mut all = *inner(first)?;
            for next in others {
                all = Expr::Binary(op, all.into(), inner(next)?);
            }
            all
        }
        _ => return None,
    })
}

/// The items of a set, without the braces that may stand round them all.
pub(super) fn unbraced(items: &[Ast]) -> &[Ast] {
    match items {
        [Ast { form: Form::Set(inner), .. }] if !inner.is_empty() => inner,
        _ => items,
    }
}

/// In a set, `K>2 and n` is Python's `and`, but `1 and n` is a list. So where the condition that told them apart has
/// been worked out, the expression prints as `(1 and n)+0`.
fn never_a_list(typed: &Ast, folded: Expr) -> Expr {
    fn has_condition(expr: &Expr) -> bool {
        match expr {
            Expr::Binary(Binary::And | Binary::Or, a, b) => has_condition(a) || has_condition(b),
            _ => matches!(expr, Expr::Chain(..) | Expr::Unary(Unary::Not | Unary::Isprime, _)),
        }
    }
    if matches!(folded, Expr::Binary(Binary::And | Binary::Or, ..)) && typed.has_condition() && !has_condition(&folded)
    {
        return Expr::Binary(Binary::Add, folded.into(), Expr::Number(0).into());
    }
    folded
}

pub(super) fn item(ast: &Ast, scope: &[String], parser: &Parser) -> Option<Item> {
    let inner = |ast: &Ast| expr(ast, scope, parser).map(|folded| never_a_list(ast, folded));
    let optional = |ast: &Option<Box<Ast>>| match ast {
        Some(ast) => inner(ast).map(Some),
        None => Some(None),
    };
    Some(match (&ast.form, ast.call("divisors")) {
        (_, Some([of])) => Item::Divisors(inner(of)?),
        (Form::Range(least, most), _) => Item::Range(inner(least)?, inner(most)?),
        (Form::Family { family, base, to }, _) => {
            Item::Family { family: *family, base: optional(base)?, to: optional(to)? }
        }
        _ => Item::One(inner(ast)?),
    })
}

pub(super) fn items(items: &[Ast], scope: &[String], parser: &Parser) -> Option<Vec<Item>> {
    unbraced(items).iter().map(|each| item(each, scope, parser)).collect()
}

/// Adds the loop's name to `scope`.
fn each_in(clause: &Clause, scope: &mut Vec<String>, parser: &Parser) -> Option<Loop> {
    let Clause::For { names, items: listed, .. } = clause else { return None };
    let [name] = &names[..] else { return None };
    let set = Set { items: items(listed, scope, parser)?, all_but: Vec::new() };
    scope.push(name.text.clone());
    Some(Loop { name: name.text.clone(), set })
}

fn one_move(typed: &Move, variables: &[String], parser: &Parser) -> Option<typed::Clause> {
    let (loops, guard) = match &typed.clauses[..] {
        [loops @ .., Clause::If(guard)] => (loops, Some(guard)),
        loops => (loops, None),
    };
    let mut scope = variables.to_vec();
    let loops = loops.iter().map(|clause| each_in(clause, &mut scope, parser)).collect::<Option<_>>()?;
    let guard = match guard {
        Some(guard) => Some(expr(guard, &scope, parser)?),
        None => None,
    };
    let each = match &typed.each[..] {
        [] => None,
        [only] => Some(each_in(only, &mut scope, parser)?),
        _ => return None,
    };
    let mut parts = Vec::new();
    for part in &typed.parts {
        let coordinates = match &part.form {
            Form::Tuple(coordinates) if variables.len() > 1 => &coordinates[..],
            _ => std::slice::from_ref(part),
        };
        parts.push(coordinates.iter().map(|each| expr(each, &scope, parser)).collect::<Option<_>>()?);
    }
    Some(typed::Clause { parts, each, loops, guard })
}

/// The rule has passed the type check.
pub(super) fn program(rule: &Outline, parser: &Parser) -> Option<Program> {
    if rule.is_loopy || rule.graph.is_some() || rule.variables.iter().any(|(kind, _)| *kind != Kind::Number) {
        return None;
    }
    let variables = Vec::from_iter(rule.variables.iter().map(|(_, name)| name.text.clone()));
    let moves = rule.moves.iter().map(|typed| one_move(typed, &variables, parser)).collect::<Option<_>>()?;
    Some(Program::arrow(variables, moves))
}
