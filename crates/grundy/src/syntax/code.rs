//! Take-and-break codes. They are text, never numbers.

use super::Scanner;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::brief;
use crate::engine::heap::{Code, Count, Digit, Shape};

const MOST_DIGITS: usize = 10_000;
const MOST_PARTS: usize = 100;

/// Whether a code comes next, rather than a name.
pub(crate) fn is_next(scanner: &Scanner) -> bool {
    match scanner.peek() {
        Some('.' | '{' | '0'..='9') => true,
        Some(c) if c.is_digit(32) => matches!(scanner.ahead().nth(1), Some('.' | '!' | '?' | '=')),
        _ => false,
    }
}

pub(crate) fn code(scanner: &mut Scanner) -> Result<Code> {
    let start = scanner.next_token();
    let mut head = digits(scanner)?;
    let before_point = scanner.since(start);
    if head.len() > 1 || !scanner.eat('.') {
        return Err(not_a_code(scanner, start));
    }
    if head.is_empty() {
        head.push(Digit::default());
    }
    if head[0].allows(0) || head[0].allows(1) {
        let error = Error::input(before_point, "the digit before the point removes nothing, so it must split the heap");
        return Err(error.with_hint("use 0 for no such move, or 4 to split a heap in two"));
    }
    head.append(&mut digits(scanner)?);
    let open = scanner.at();
    let mut cycle = Vec::new();
    if let Some((_, close)) = [('[', ']'), ('(', ')')].into_iter().find(|&(open, _)| scanner.eat(open)) {
        cycle = digits(scanner)?;
        if cycle.is_empty() || !scanner.eat(close) {
            let error = scanner.refuse(open, "a bracket that touches a code holds its repeating digits");
            return Err(error.with_hint("close it, as in `0.3[37]`, or put a space before the heaps"));
        }
    }
    let end = scanner.at();
    match scanner.peek() {
        Some('.' | '…') => {
            Err(scanner.refuse(end, "a code has one point").with_hint("for digits that repeat, use brackets: `0.[3]`"))
        }
        Some(c) if !c.is_whitespace() && c != '+' => {
            scanner.bump();
            let (span, hint) =
                (scanner.since(end), "digits run 0-9 and A-V, repeating digits come last, and heaps follow a space");
            Err(Error::input(span.clone(), format!("`{}` cannot be part of this code", brief(scanner.slice(span))))
                .with_hint(hint))
        }
        _ if head.len() + cycle.len() == 1 => Err(scanner
            .refuse(start, "a code needs a digit after its point")
            .with_hint("as in `0.77` or `4.0`, with no spaces")),
        _ => Ok(Code::new(head, cycle)),
    }
}

fn not_a_code(scanner: &mut Scanner, start: usize) -> Error {
    scanner.go_to(start);
    if scanner.peek() == Some('{') {
        return scanner.expected("a game").with_hint("for a subtraction set, write `take {1,3,4} from 20`");
    }
    let decimal_comma = scanner.rest().strip_prefix("0,").map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
    let typed = brief(scanner.lexeme());
    let hint = match decimal_comma.flatten() {
        Some(digits) => format!("a code has a point, as in `0.{}`; for heaps, name the game first", brief(digits)),
        None if typed.contains('.') => "a code has one digit before its point, as in `0.77` or `4.0`".into(),
        None if typed == "4" => "did you mean the code `4.0` or `0.4`, or heaps such as `nim 4`?".into(),
        None => format!(
            "did you mean the code `0.{}`, or heaps such as `nim {typed}`?",
            typed.strip_prefix('0').filter(|rest| !rest.is_empty()).unwrap_or(&typed)
        ),
    };
    scanner.expected("a game").with_hint(hint)
}

fn digits(scanner: &mut Scanner) -> Result<Vec<Digit>> {
    let start = scanner.at();
    let mut digits = Vec::new();
    loop {
        let digit = match scanner.peek().map(|c| (c, c.to_digit(32))) {
            Some((_, Some(bits))) => {
                scanner.bump();
                Digit::from_bits(bits, shape(scanner))
            }
            Some(('{', _)) => braced_digit(scanner)?,
            // CGSuite's digit for any number of parts.
            Some(('*', _)) => {
                scanner.bump();
                Digit::new(&[Count { parts: 0, or_more: true }], shape(scanner))
            }
            _ => return Ok(digits),
        };
        digits.push(digit);
        if digits.len() > MOST_DIGITS {
            let message = format!("a code may have at most {MOST_DIGITS} digits, and as many that repeat");
            return Err(Error::new(ErrorKind::Size, message).at(scanner.since(start)));
        }
    }
}

fn shape(scanner: &mut Scanner) -> Shape {
    let shapes = [Shape::AllDifferent, Shape::NotAllEqual, Shape::AllEqual];
    shapes.into_iter().find(|shape| shape.mark().chars().all(|mark| scanner.eat(mark))).unwrap_or_default()
}

/// Reads `{2,3}!`, where the mark is on every count, or `{1,2!,3}`, where it is on one.
fn braced_digit(scanner: &mut Scanner) -> Result<Digit> {
    let start = scanner.at();
    let (mut marked, outer) = (counts(scanner)?, shape(scanner));
    let twice = |scanner: &Scanner, parts: usize| {
        Error::input(scanner.since(start), format!("a split into {parts} parts has two different marks"))
            .with_hint("put one mark after the braces, or one after each number that needs it")
    };
    for (count, shape) in &mut marked {
        match (*shape, outer) {
            (Shape::Any, _) => *shape = outer,
            (inner, outer) if outer != Shape::Any && inner != outer => return Err(twice(scanner, count.parts)),
            _ => {}
        }
    }
    let digit = Digit::marked(&marked);
    for parts in 2..=MOST_PARTS + 1 {
        let kept = digit.shape_of(parts).filter(|&kept| kept != Shape::Any);
        if kept.is_some_and(|kept| marked.iter().any(|&(count, shape)| count.allows(parts) && shape != kept)) {
            return Err(twice(scanner, parts));
        }
    }
    Ok(digit)
}

/// Reads the braces, with each count's own mark.
fn counts(scanner: &mut Scanner) -> Result<Vec<(Count, Shape)>> {
    const HINT: &str = "in a code, braces list numbers of parts, as in `{2,3}.0`; a subtraction set is `take 1,3,4`";
    let mut counts = Vec::new();
    scanner.bump();
    loop {
        let start = scanner.next_token();
        let typed = scanner.take_while(|c| c.is_ascii_digit());
        if typed.is_empty() {
            return Err(scanner.expected("a number of parts").with_hint(HINT));
        }
        let Some(parts) = typed.parse().ok().filter(|&parts| parts <= MOST_PARTS) else {
            let error = Error::new(ErrorKind::Size, format!("a code may count at most {MOST_PARTS} parts"));
            return Err(error.at(scanner.since(start)).with_hint(HINT));
        };
        let marked = (Count { parts, or_more: scanner.eat('+') }, shape(scanner));
        if !counts.contains(&marked) {
            counts.push(marked);
        }
        if scanner.symbol("}") {
            return Ok(counts);
        } else if !scanner.symbol(",") {
            return Err(scanner.expected("`,` or `}`").with_hint(HINT));
        }
    }
}
