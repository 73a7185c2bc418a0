//! Reads the rules that users write.
//!
//! A rule is read into an `Outline` of untyped trees, which `check` gives types or refuses. If it needs only
//! arithmetic, `numeric` makes a plain program of it. Otherwise the checked tree is the program.

mod check;
mod doubts;
pub(super) mod numeric;
mod starts;
mod take;
#[cfg(test)]
pub(super) mod tests;
mod words;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::starts::{one_position, starts};
pub(crate) use self::take::{Take, take_rule};
use super::ast::{Ast, Clause, Name};
use super::expr::{Reader, close};
use super::names::{self, definition, keyword, name, next_name};
use super::{Scanner, graph, plain};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::graph::NumberedGraph;
use crate::base::words::plural;
use crate::engine::typed::tree::{Expression, Kind, Tree};
use crate::engine::typed::{Expr, MOST_VARIABLES, Program, Set};

const ARROWS: [&str; 4] = ["->", "→", "⟶", "=>"];
const KINDS: [(&str, Kind); 4] =
    [("list", Kind::List), ("heaps", Kind::Heaps), ("word", Kind::Word), ("set", Kind::Set)];

/// An arrow rule as it was typed.
struct Outline {
    is_loopy: bool,
    variables: Vec<(Kind, Name)>,
    moves: Vec<Move>,
    graph: Option<Arc<NumberedGraph>>,
}

struct Move {
    parts: Vec<Ast>,
    /// The clauses inside the square brackets, which then hold one part.
    each: Vec<Clause>,
    clauses: Vec<Clause>,
    has_square_brackets: bool,
}

impl Move {
    fn substitute(&mut self, values: &[(String, i64)]) {
        let clauses = self.each.iter_mut().chain(&mut self.clauses);
        for ast in clauses.flat_map(Clause::operands_mut).chain(&mut self.parts) {
            ast.substitute(values);
        }
    }
}

/// Whether an arrow rule comes next.
pub(crate) fn is_arrow(scanner: &mut Scanner) -> bool {
    let start = scanner.at();
    let head = scanner.take_while(|c| c.is_ascii_alphanumeric() || c.is_whitespace() || "_,()".contains(c));
    let found = ARROWS.iter().any(|arrow| scanner.symbol(arrow));
    scanner.go_to(start);
    if !found {
        return false;
    }
    // In `take n -> …` or `nim 3 -> 2` the arrow is out of place, and the game's own reader says so.
    let head = String::from_iter(head.chars().map(|c| plain(c).to_ascii_lowercase()));
    let first = head.split_whitespace().next().unwrap_or_default();
    let is_keyword = first == "loopy" || KINDS.iter().any(|(kind, _)| *kind == first);
    is_keyword || first.starts_with('(') || head.contains(',') || head.trim() == first
}

/// Reads an arrow rule, up to `from` or the end.
pub(crate) fn program(scanner: &mut Scanner) -> Result<Program> {
    let mut reader = Reader::new(scanner);
    let is_loopy = starts_loopy(reader.scanner);
    let variables = variables(reader.scanner)?;
    if !ARROWS.iter().any(|arrow| reader.scanner.symbol(arrow)) {
        let error = reader.scanner.expected("`->`");
        return Err(error.with_hint("several coordinates go in brackets, as in `(a,b) -> (a-1,b)`"));
    }
    let moves = moves(&mut reader)?;
    let mut graph = None;
    if keyword(scanner, "on") {
        graph = Some(Arc::new(graph::numbered(scanner, &["from"])?));
    }
    end_of_rule(scanner, if graph.is_some() { "`from`" } else { "`for`, `if`, `|` or `from`" })?;
    compiled(Outline { is_loopy, variables, moves, graph }, scanner)
}

/// Reads the moves of a coin rule, as if `n ->` stood before them. It stops at whatever is no part of a move.
pub(crate) fn coin_moves(scanner: &mut Scanner) -> Result<Program> {
    let start = scanner.next_token();
    let variables = vec![(Kind::Number, Name { text: "n".into(), span: start..start })];
    let moves = moves(&mut Reader::new(scanner))?;
    if let Some(bare) = moves.iter().find(|typed| !typed.has_square_brackets) {
        let error = Error::input(bare.parts[0].span.clone(), "each move lists its other coins in square brackets");
        return Err(error.with_hint("as in `turn [] | [n-1] | [n-1, n-2]`"));
    }
    compiled(Outline { is_loopy: false, variables, moves, graph: None }, scanner)
}

fn compiled(mut rule: Outline, scanner: &mut Scanner) -> Result<Program> {
    let tree = check::rule(&rule, scanner.parser)?;
    for typed in &mut rule.moves {
        typed.substitute(&scanner.parser.lets);
    }
    let program = numeric::program(&rule, scanner.parser);
    doubts::of_rule(&rule, program.is_some(), scanner)?;
    let words = words::describe(&rule, program.is_some());
    Ok(match program {
        Some(program) => program.with_words(words),
        None => Program::of_tree(Tree { text: words::text(&rule), words, ..tree }),
    })
}

/// Passes `loopy`, unless it is the rule's variable.
fn starts_loopy(scanner: &mut Scanner) -> bool {
    let before = scanner.at();
    let found = keyword(scanner, "loopy") && (scanner.is_next("(") || !next_name(scanner).is_empty());
    if !found {
        scanner.go_to(before);
    }
    found
}

fn variables(scanner: &mut Scanner) -> Result<Vec<(Kind, Name)>> {
    let start = scanner.next_token();
    if !scanner.eat('(') {
        return Ok(vec![variable(scanner)?]);
    }
    let opened = scanner.since(start);
    let mut variables = vec![variable(scanner)?];
    while scanner.symbol(",") {
        variables.push(variable(scanner)?);
    }
    close(scanner, opened, ")")?;
    if variables.len() > MOST_VARIABLES {
        let message = format!("there may be at most {MOST_VARIABLES} coordinates in a position");
        return Err(Error::new(ErrorKind::Size, message).at(scanner.since(start)));
    }
    Ok(variables)
}

/// A word is a kind only if a name follows it.
fn variable(scanner: &mut Scanner) -> Result<(Kind, Name)> {
    let before = scanner.at();
    let (first, span) = name(scanner);
    if first.is_empty() || next_name(scanner).is_empty() {
        scanner.go_to(before);
        return Ok((Kind::Number, definition(scanner)?));
    }
    match KINDS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&first)) {
        Some((_, kind)) => Ok((kind, definition(scanner)?)),
        None => Err(unknown_kind(span)),
    }
}

fn unknown_kind(span: Range<usize>) -> Error {
    Error::input(span, "this is no kind of position").with_hint(
        "the kinds are `list`, `heaps`, `word` and `set`; a number needs none, and commas separate variables",
    )
}

fn moves(reader: &mut Reader) -> Result<Vec<Move>> {
    // On many lines, the first move may have its bar too.
    reader.scanner.symbol("|");
    let mut moves = vec![one_move(reader)?];
    while reader.scanner.symbol("|") {
        moves.push(one_move(reader)?);
        reader.check_length()?;
    }
    reader.check_length()?;
    Ok(moves)
}

fn one_move(reader: &mut Reader) -> Result<Move> {
    let start = reader.scanner.next_token();
    if !reader.scanner.eat('[') {
        let parts = vec![reader.expression()?];
        return Ok(Move { parts, each: Vec::new(), clauses: reader.clauses()?, has_square_brackets: false });
    }
    let opened = reader.scanner.since(start);
    let (parts, each) = reader.bracketed(|reader| {
        let mut parts = Vec::new();
        while !reader.scanner.is_next("]") && (parts.is_empty() || reader.scanner.symbol(",")) {
            parts.push(part(reader)?);
        }
        let each = if parts.len() == 1 { reader.clauses()? } else { Vec::new() };
        Ok((parts, each))
    })?;
    close(reader.scanner, opened, "]")?;
    Ok(Move { parts, each, clauses: reader.clauses()?, has_square_brackets: true })
}

/// Reads a part in square brackets, where `if` without `else` begins a clause.
fn part(reader: &mut Reader) -> Result<Ast> {
    let first = reader.expression()?;
    let before = reader.scanner.at();
    let has_else = keyword(reader.scanner, "if") && reader.expression().is_ok() && keyword(reader.scanner, "else");
    reader.scanner.go_to(before);
    if has_else { reader.conditional_after(first) } else { Ok(first) }
}

/// Fails unless `from` or the end of the text comes next.
fn end_of_rule(scanner: &mut Scanner, expected: &str) -> Result<()> {
    scanner.next_token();
    if scanner.peek().is_none() || next_name(scanner) == "from" {
        return Ok(());
    }
    let hint = match scanner.lexeme().to_lowercase().as_str() {
        "else" => "put `(a if c else b)` in brackets, or write each case as a move with its own `if`",
        "for" | "let" | "on" => "`for`, `let` and `on` belong to an arrow rule, in which `on GRAPH` comes last",
        "if" => "join conditions with `and`",
        "," | ";" | "or" => {
            "write `|` between moves, square brackets round independent parts, and `k in {1,2}` for a choice"
        }
        "|" | "+" if expected.starts_with("`,`") => "write commas between amounts",
        found if found.starts_with('|') => {
            "`take` has one move, with commas between its amounts; \"k divides n\" is `n%k==0`"
        }
        "+" => "square brackets hold independent parts, so a list is written in round ones, as in `(k,)+h`",
        "where" | "when" | "with" => "a condition comes after `if`, a loop after `for`, and a definition after `let`",
        "step" => "leave numbers out of a range with a condition, as in `if k%2==0`",
        found if found.starts_with(|c: char| c.is_ascii_digit()) => "`from` comes between the rule and the start",
        _ => return Err(scanner.expected(expected)),
    };
    Err(scanner.expected(expected).with_hint(hint))
}

pub(crate) fn wrong_arity(span: Range<usize>, found: usize, arity: usize) -> Error {
    Error::input(span, format!("this has {}, but a position of the rule has {arity}", plural(found, "coordinate")))
}

/// Gives the names of a formula their meaning, and checks that its value is a number.
pub(crate) fn checked(typed: &Ast, variables: &[String], scanner: &mut Scanner) -> Result<Expression> {
    let (slots, node) = check::formula(typed, variables, scanner.parser)?;
    let mut typed = typed.clone();
    typed.substitute(&scanner.parser.lets);
    doubts::of_formula(&typed, scanner);
    // Plain arithmetic prints with its constants worked out, as it does in a rule.
    let text =
        numeric::expr(&typed, variables, scanner.parser).map_or_else(|| typed.to_string(), |plain| plain.to_string());
    Ok(Expression { slots, node, text })
}

/// The same for a formula that must be plain arithmetic.
pub(crate) fn resolve(typed: &Ast, variables: &[String], scanner: &mut Scanner) -> Result<Expr> {
    checked(typed, variables, scanner)?;
    numeric::expr(typed, variables, scanner.parser).ok_or_else(|| only_arithmetic(typed.span.clone()))
}

/// Reads a set of numbers as it follows `for k in`. Its items must be plain arithmetic.
pub(crate) fn number_set(scanner: &mut Scanner, variables: &[String]) -> Result<Set> {
    let start = scanner.next_token();
    let (items, _) = Reader::new(scanner).loop_items()?;
    check::items(&items, variables, scanner.parser)?;
    let items =
        numeric::items(&items, variables, scanner.parser).ok_or_else(|| only_arithmetic(scanner.since(start)))?;
    Ok(Set { items, all_but: Vec::new() })
}

fn only_arithmetic(span: Range<usize>) -> Error {
    let functions = crate::base::words::series(names::functions().take(8), "and");
    Error::input(span, "only plain arithmetic can stand here")
        .with_hint(format!("that is + - * / % ^, comparisons, and the functions {functions}"))
}
