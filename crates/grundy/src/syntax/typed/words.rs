//! A rule as text that reads back, and in words, so that a mistyped one shows.

use super::{KINDS, Move, Outline, numeric};
use crate::base::words::{joined, series, shortened};
use crate::engine::typed::Family;
use crate::engine::typed::tree::Kind;
use crate::syntax::ast::{Ast, Clause, Form, Infix};
use crate::syntax::expr::Printer::{Inside, Outside};
use crate::syntax::parser::PLAIN;

/// `7`, or `(10,6)`.
fn tuple(mut coordinates: Vec<String>) -> String {
    if coordinates.len() == 1 { coordinates.remove(0) } else { format!("({})", coordinates.join(",")) }
}

pub(super) fn text(rule: &Outline) -> String {
    let mut variables = Vec::new();
    for (kind, name) in &rule.variables {
        variables.push(match KINDS.iter().find(|(_, known)| known == kind) {
            Some((kind, _)) => format!("{kind} {}", name.text),
            None => name.text.clone(),
        });
    }
    let loopy = if rule.is_loopy { "loopy " } else { "" };
    let graph = rule.graph.as_ref().map(|graph| format!(" on {graph}")).unwrap_or_default();
    format!("{loopy}{} -> {}{graph}", tuple(variables), joined(rule.moves.iter().map(move_text), " | "))
}

fn move_text(typed: &Move) -> String {
    let result = match &typed.parts[..] {
        [only] if !typed.has_square_brackets => Outside.expression(only),
        parts => format!(
            "[{}{}]",
            joined(parts.iter().map(|part| Inside.expression(part)), ", "),
            Inside.clauses(&typed.each)
        ),
    };
    result + &Outside.clauses(&typed.clauses)
}

/// In a rule that `is_plain`, every item of a loop is made of numbers.
pub(super) fn describe(rule: &Outline, is_plain: bool) -> String {
    let noun = |kind: Kind| match kind {
        Kind::Number => "",
        Kind::List => "the list ",
        Kind::Heaps => "the heaps ",
        Kind::Word => "the word ",
        Kind::Set | Kind::Pairs => "the set ",
    };
    let from = match &rule.variables[..] {
        [(kind, name)] => format!("{}{}", noun(*kind), name.text),
        all => tuple(all.iter().map(|(_, name)| name.text.clone()).collect()),
    };
    let mut words =
        format!("move from {from} {}", joined(rule.moves.iter().map(|typed| describe_move(typed, is_plain)), "; or "));
    if let Some(graph) = &rule.graph {
        words += &format!("; the graph is {}", shortened(graph, 60));
    }
    if rule.is_loopy {
        words += "; endless play is a draw";
    }
    words
}

fn describe_move(typed: &Move, is_plain: bool) -> String {
    let parts = Vec::from_iter(typed.parts.iter().map(value));
    let result = match (&typed.parts[..], &typed.each[..]) {
        ([], _) => "nothing".into(),
        ([only], []) => match only.call("parts") {
            Some([of]) => format!("the connected pieces of {}", value(of)),
            _ => parts[0].clone(),
        },
        (_, []) => format!("the parts {}", series(parts, "and")),
        (_, [each @ Clause::For { items, has_comma, .. }]) => {
            format!("one part {} for each {} that is {}", parts[0], names(each), members(items, *has_comma || is_plain))
        }
        (_, each) => format!("(one part {} in each case{})", parts[0], &clauses(each, is_plain)[1..]),
    };
    format!("to {result}{}", clauses(&typed.clauses, is_plain))
}

fn names(clause: &Clause) -> String {
    tuple(clause.names().iter().map(|name| name.text.clone()).collect())
}

/// Each clause comes after a comma, unless it continues one of its own sort.
fn clauses(clauses: &[Clause], is_plain: bool) -> String {
    let (mut words, mut follows_definition) = (String::new(), false);
    for clause in clauses {
        let (names, opening) = (names(clause), if follows_definition { " and" } else { ", where" });
        words += &match clause {
            Clause::For { items, has_comma, .. } => {
                format!("{opening} {names} is {}", members(items, *has_comma || is_plain))
            }
            Clause::Let(_, named) => format!("{opening} {names} stands for {}", value(named)),
            Clause::If(test) => format!(", if {}", condition(test)),
        };
        follows_definition = !matches!(clause, Clause::If(_));
    }
    words
}

/// Plain arithmetic has its constants worked out.
fn formula(ast: &Ast) -> String {
    match numeric::expr(ast, &numeric::free_names(ast, &PLAIN), &PLAIN) {
        Some(plain) => plain.to_string(),
        None => Outside.expression(ast),
    }
}

/// Python's `or` and `and` are not those of English, so they are spelled out.
fn value(ast: &Ast) -> String {
    match &ast.form {
        Form::Infix(Infix::Or, a, b) if !ast.is_condition() => {
            format!("({}, but {} where that is 0)", value(a), value(b))
        }
        Form::Infix(Infix::And, a, b) if !ast.is_condition() => {
            format!("({}, but 0 where {} is 0)", value(b), value(a))
        }
        Form::Tuple(members) if members.len() > 1 => tuple(members.iter().map(value).collect()),
        _ => formula(ast),
    }
}

pub(super) fn condition(ast: &Ast) -> String {
    let side = |op: Infix, side: &Ast| match &side.form {
        Form::Infix(Infix::Or, ..) if op == Infix::And => format!("({})", condition(side)),
        Form::Infix(Infix::Or | Infix::And, ..) => condition(side),
        _ if side.is_condition() => condition(side),
        _ => format!("{} is true", formula(side)),
    };
    match &ast.form {
        Form::Infix(op @ Infix::Or, a, b) => format!("{} or {}", side(*op, a), side(*op, b)),
        Form::Infix(op @ Infix::And, a, b) => format!("{} and {}", side(*op, a), side(*op, b)),
        _ => formula(ast),
    }
}

/// What one member of these items is. Without a comma, a lone item may be any collection.
pub(super) fn members(items: &[Ast], has_comma: bool) -> String {
    let has_comma = has_comma || matches!(items, [Ast { form: Form::Set(_), .. }]);
    let member = |item: &Ast| match &item.form {
        Form::Range(least, most) => format!("from {} to {}", value(least), value(most)),
        Form::Family { family, base, to } => {
            let member = match (family, base) {
                (_, Some(base)) => format!("a power of {}", value(base)),
                (Family::Squares, _) => "a square".into(),
                (Family::Cubes, _) => "a cube".into(),
                (Family::Primes, _) => "a prime".into(),
                (Family::Fibonacci, _) => "a Fibonacci number".into(),
                _ => "a triangular number".into(),
            };
            member + &to.as_ref().map(|to| format!(" up to {}", value(to))).unwrap_or_default()
        }
        Form::Call(name, arguments) if !has_comma || name.eq_ignore_ascii_case("divisors") => {
            match (&*name.to_ascii_lowercase(), &arguments[..]) {
                ("divisors", [of]) => format!("a divisor of {}", value(of)),
                ("indices", [of]) => format!("an index of {}", value(of)),
                ("adj", [of]) => format!("a neighbour of {}", value(of)),
                ("partitions", [of]) => format!("a partition of {}", value(of)),
                ("subsets", [of]) => format!("a subset of {}", value(of)),
                ("subsets", [of, size]) => format!("a subset of {} of size {}", value(of), value(size)),
                _ => format!("in {}", value(item)),
            }
        }
        Form::Number(_) => value(item),
        Form::Set(_) | Form::Generator { .. } => format!("in {}", value(item)),
        _ if has_comma => value(item),
        _ => format!("in {}", value(item)),
    };
    series(numeric::unbraced(items).iter().map(member), "or")
}
