//! The names of the families of graphs, in words (`complete 5`) and as books write them (`K_5`).

use std::fmt;

use num_traits::ToPrimitive;

use super::families::{Board, Family};
use crate::base::error::{Error, Result};
use crate::syntax::{self, Scanner, plain};

/// A family that takes one number, with its name and what the number is.
type Counted = (&'static str, &'static str, fn(usize) -> Family);

const COUNTED: [Counted; 6] = [
    ("path", "a number of vertices", Family::Path),
    ("cycle", "a number of vertices", Family::Cycle),
    ("complete", "a number of vertices", Family::Complete),
    ("star", "a number of vertices", Family::Star),
    ("wheel", "a number of vertices", Family::Wheel),
    ("hypercube", "a number of dimensions", Family::Hypercube),
];
const BOARDS: [(&str, Board); 6] = [
    ("grid", Board::Grid),
    ("torus", Board::Torus),
    ("kings", Board::Kings),
    ("knights", Board::Knights),
    ("rooks", Board::Rooks),
    ("queens", Board::Queens),
];
const SUBSCRIPTS: std::ops::RangeInclusive<char> = '₀'..='₉';

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    COUNTED.iter().map(|(name, ..)| *name).chain(["bipartite", "petersen"]).chain(BOARDS.map(|(name, _)| name))
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Path(len) => write!(f, "path {len}"),
            Self::Cycle(len) => write!(f, "cycle {len}"),
            Self::Complete(len) => write!(f, "complete {len}"),
            Self::Star(len) => write!(f, "star {len}"),
            Self::Wheel(len) => write!(f, "wheel {len}"),
            Self::Hypercube(dimension) => write!(f, "hypercube {dimension}"),
            Self::Bipartite(first, second) => write!(f, "bipartite {first} {second}"),
            Self::Petersen(ring, step) => write!(f, "petersen {ring} {step}"),
            Self::Board(board, height, width) => {
                let name = BOARDS.iter().find(|(_, known)| *known == board).map_or("", |(name, _)| name);
                write!(f, "{name} {height}x{width}")
            }
        }
    }
}

/// Reads a graph of a family, if one comes next. The text is that graph in the notation.
pub(super) fn family(scanner: &mut Scanner) -> Result<Option<(Family, String)>> {
    let start = scanner.next_token();
    if scanner.keyword("petersen") {
        scanner.next_token();
        if !scanner.peek().is_some_and(|c| c.is_ascii_digit() || c == '(') {
            return Ok(Some((Family::Petersen(5, 2), "petersen".into())));
        }
        scanner.go_to(start);
    }
    let family = match in_words(scanner)? {
        Some(family) => Some(family),
        None => in_symbols(scanner)?,
    };
    if let Some(Family::Petersen(ring, step)) = family
        && (step == 0 || step >= ring.div_ceil(2))
    {
        let error = Error::input(scanner.since(start), "the step must be at least 1, and under half the ring");
        return Err(error.with_hint("as in `petersen 5 2`"));
    }
    Ok(family.map(|family| (family, family.to_string())))
}

fn count(scanner: &mut Scanner, what: &str) -> Result<usize> {
    Ok(syntax::number(scanner, what)?.to_usize().unwrap_or(usize::MAX))
}

/// Reads something that may stand in round brackets.
fn bracketed<T>(scanner: &mut Scanner, read: impl FnOnce(&mut Scanner) -> Result<T>) -> Result<T> {
    let is_open = scanner.symbol("(");
    let inner = read(scanner)?;
    if is_open && !scanner.symbol(")") { Err(scanner.expected("`)`")) } else { Ok(inner) }
}

fn two_counts(scanner: &mut Scanner, [first, second]: [&str; 2]) -> Result<(usize, usize)> {
    bracketed(scanner, |scanner| {
        let first = count(scanner, first)?;
        scanner.symbol(",");
        Ok((first, count(scanner, second)?))
    })
}

/// Reads `3x4`, `(3x4)` or `(3,4)`. Without `x` or brackets, `otherwise` names the two numbers if they are allowed.
fn sides(scanner: &mut Scanner, otherwise: Option<[&str; 2]>) -> Result<(usize, usize)> {
    let start = scanner.next_token();
    let in_brackets = (scanner.peek() == Some('(')).then_some(["a number of rows", "a number of columns"]);
    match (bracketed(scanner, syntax::rectangle), otherwise.or(in_brackets)) {
        (Err(_), Some(names)) => {
            scanner.go_to(start);
            two_counts(scanner, names)
        }
        (sides, _) => sides,
    }
}

fn in_words(scanner: &mut Scanner) -> Result<Option<Family>> {
    let start = scanner.at();
    if scanner.keyword("complete") {
        let _ = scanner.eat('-') || scanner.eat('_');
    }
    if scanner.keyword("bipartite") {
        let (first, second) = sides(scanner, Some(["the size of one side", "the size of the other side"]))?;
        return Ok(Some(Family::Bipartite(first, second)));
    }
    scanner.go_to(start);
    if scanner.keyword("petersen") {
        let (ring, step) = two_counts(scanner, ["the length of a ring", "the step of the inner ring"])?;
        return Ok(Some(Family::Petersen(ring, step)));
    }
    for (name, what, family) in COUNTED {
        if scanner.keyword(name) {
            return Ok(Some(family(bracketed(scanner, |scanner| count(scanner, what))?)));
        }
    }
    for (name, board) in BOARDS {
        if scanner.keyword(name) || name.strip_suffix('s').is_some_and(|singular| scanner.keyword(singular)) {
            let (height, width) = sides(scanner, None)?;
            return Ok(Some(Family::Board(board, height, width)));
        }
    }
    Ok(None)
}

/// Reads `K_5`, `K5`, `K₅`, `K_{3,4}`, `P(7,2)` and their like, perhaps between LaTeX's dollars.
fn in_symbols(scanner: &mut Scanner) -> Result<Option<Family>> {
    let start = scanner.at();
    let has_dollars = scanner.eat('$');
    let letter = ["k", "c", "p", "q", "gp", "w", "s"].into_iter().find(|letter| scanner.keyword(letter));
    let is_round = scanner.peek() == Some('(');
    let numbers = if letter.is_some() { indices(scanner)? } else { Vec::new() };
    let (Some(letter), false) = (letter, numbers.is_empty()) else {
        scanner.go_to(start);
        return Ok(None);
    };
    if has_dollars {
        scanner.eat('$');
    }
    let unclear = |message: &str, hint: &str| Err(Error::input(scanner.since(start), message).with_hint(hint));
    Ok(Some(match (letter, &numbers[..]) {
        ("k", &[len]) => Family::Complete(len),
        ("k", &[first, second]) => Family::Bipartite(first, second),
        ("c", &[len]) => Family::Cycle(len),
        ("p", &[len]) => Family::Path(len),
        ("q", &[dimension]) => Family::Hypercube(dimension),
        ("p", &[ring, step]) if is_round => Family::Petersen(ring, step),
        ("gp", &[ring, step]) => Family::Petersen(ring, step),
        ("p", [_, _]) => return unclear("this could be a grid or a Petersen graph", "write `grid 7x2` or `P(7,2)`"),
        ("w" | "s", [_]) => {
            let name = if letter == "w" { "wheel" } else { "star" };
            let hint = format!("write `{name} N`, where N counts all the vertices");
            return unclear("books differ on whether this number counts the centre", &hint);
        }
        _ => return unclear("no family of graphs is written so", "there are K_5, K_{3,4}, C_7, P_6, Q_3 and P(7,2)"),
    }))
}

/// The numbers straight after a family's letter. There may be none.
fn indices(scanner: &mut Scanner) -> Result<Vec<usize>> {
    let mut numbers = Vec::new();
    scanner.eat('_');
    if let Some((_, closing)) = [('{', "}"), ('(', ")")].into_iter().find(|&(opening, _)| scanner.eat(opening)) {
        while numbers.is_empty() || scanner.symbol(",") {
            numbers.push(count(scanner, "a number")?);
        }
        return if scanner.symbol(closing) { Ok(numbers) } else { Err(scanner.expected(&format!("`{closing}`"))) };
    }
    // Only digits count here: `C_7^2` is the square of a cycle, and not a cycle of 49.
    let digit = |c: char| if SUBSCRIPTS.contains(&c) { Some(c as u32 - '₀' as u32) } else { plain(c).to_digit(10) };
    while scanner.peek().and_then(digit).is_some() {
        let digits = scanner.take_while(|c| digit(c).is_some()).chars().filter_map(digit);
        numbers.push(digits.fold(0usize, |number, digit| number.saturating_mul(10).saturating_add(digit as usize)));
        if scanner.ahead().nth(1).and_then(digit).is_none() || !scanner.eat(',') {
            break;
        }
    }
    Ok(numbers)
}
