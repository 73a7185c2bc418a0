//! Games as books, problem sheets and CGSuite spell them, and hints for text that names no game.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::words::brief;
use crate::games::heaps::take_and_break;
use crate::model::entry::CatalogEntry;
use crate::model::rule::Rule;
use crate::model::summand::Summand;
use crate::syntax::{self, Scanner, plain};

const MISERE: &str =
    "misère play is a way to solve a position, and no part of it: leave the word out, and add --misere";

fn entry(name: &str, scanner: &mut Scanner) -> Result<Rule> {
    CatalogEntry::find(name)?.read(scanner)
}

/// Reads `remove 1,3`, `S(1,3)`, `S = {1,3}`, `\{1,3\}` or `octal(0.77)`, if one comes next.
pub(super) fn game(scanner: &mut Scanner) -> Result<Option<Rule>> {
    let start = scanner.next_token();
    let word = scanner.word();
    let is_set = word.is_empty() && scanner.is_next("\\{");
    let is_named_set = word == "S"
        && (scanner.is_next("(") || scanner.is_next("={") || scanner.is_next("= {") || scanner.is_next("= \\{"));
    if is_set || is_named_set || word.eq_ignore_ascii_case("remove") {
        scanner.symbol("=");
        return entry("take", scanner).map(Some);
    }
    if CatalogEntry::named(word).is_some_and(|entry| entry.name == "code")
        && let Some((inner, end)) = argument(scanner, &["\"", "'"])
    {
        let code = scanner.within(inner, |scanner| {
            let code = syntax::code(scanner)?;
            scanner.end("the end of the code").map(|()| code)
        })?;
        scanner.go_to(end);
        return Ok(Some(take_and_break(code)));
    }
    scanner.go_to(start);
    Ok(None)
}

/// If round brackets come next: what they hold, without any of `quotes` round it, and where they end.
fn argument(scanner: &mut Scanner, quotes: &[&str]) -> Option<(Range<usize>, usize)> {
    let before = scanner.at();
    let mut read = || {
        scanner.symbol("(").then_some(())?;
        let quote = quotes.iter().copied().find(|quote| scanner.symbol(quote)).unwrap_or_default();
        let (start, mut depth) = (scanner.next_token(), 0);
        while depth > 0 || !(scanner.peek() == Some(')') || (!quote.is_empty() && scanner.is_next(quote))) {
            depth += i32::from(scanner.peek()? == '(') - i32::from(scanner.peek()? == ')');
            scanner.bump();
        }
        let inner = scanner.since(start);
        (scanner.symbol(quote) && scanner.symbol(")")).then(|| (inner, scanner.at()))
    };
    let found = read();
    scanner.go_to(before);
    found
}

/// Reads a start, which may also be a list as the argument of a call: `Nim({6})`.
pub(super) fn start(rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Summand>> {
    let at = scanner.next_token();
    let is_call = !rule.0.needs_from() && scanner.symbol("(") && (scanner.is_next("{") || scanner.is_next("["));
    scanner.go_to(at);
    let Some((inner, end)) = is_call.then(|| argument(scanner, &[])).flatten() else {
        return rule.0.read(rule, scanner);
    };
    let summands = scanner.within(inner, |scanner| {
        let summands = rule.0.read(rule, scanner)?;
        scanner.end("`)`").map(|()| summands)
    })?;
    scanner.go_to(end);
    Ok(summands)
}

/// Whether a star comes next, as in `*3`.
pub(super) fn is_star(scanner: &mut Scanner) -> bool {
    ["*", "∗", "⋆"].iter().any(|star| scanner.is_next(star))
}

/// Reads `*3`, which is a Nim heap. A star alone is `*1`.
pub(super) fn star(scanner: &mut Scanner) -> Result<Vec<Summand>> {
    scanner.next_token();
    scanner.bump();
    let is_alone = scanner.is_next("+") || scanner.rest().trim().is_empty();
    let size = if is_alone { 1u32.into() } else { syntax::number(scanner, "the size of a Nim heap")? };
    let nim = entry("nim", scanner)?;
    nim.0.read(&nim, &mut Scanner::new(&size.to_string())?)
}

/// The error for text that begins with `first`, which is no game, and which has just been passed.
pub(super) fn unknown(first: Range<usize>, second: &str, both: Range<usize>, scanner: &mut Scanner) -> Error {
    let word = scanner.slice(first.clone());
    if is_misere(word) {
        return Error::input(first, format!("there is no game named `{}`", brief(word))).with_hint(MISERE);
    }
    let is_kind = ["list", "heaps", "word", "set", "loopy"].iter().any(|kind| word.eq_ignore_ascii_case(kind));
    let mut head = first.clone();
    if is_kind && !second.is_empty() {
        scanner.go_to(both.end);
        head = both.clone();
    }
    let at = scanner.next_token();
    let arrow = scanner.take_while(|c| "-=>~<:".contains(c) || c == ' ').trim_end();
    if arrow == "-" {
        // A shell takes the `>` of an unquoted arrow for itself.
        let error = Error::input(scanner.since(head.start), "expected an arrow, `->`");
        return error.with_hint("in a shell, put the rule in quotes, as in 'n -> n-1 | n/2 if n>0 from 9'");
    } else if !arrow.is_empty() {
        let error = Error::input(scanner.since(at), format!("expected an arrow, but found `{}`", brief(arrow)));
        return error.with_hint(format!("an arrow is one dash and `>`, as in `{} -> …`", brief(scanner.slice(head))));
    }
    if head == both && is_kind && !second.is_empty() {
        return scanner.expected("an arrow, `->`").with_hint("as in `heaps h -> h[:-1] if len(h)>0 from 1 2 3`");
    }
    let name = if second.is_empty() { first } else { both };
    CatalogEntry::unknown(scanner.slice(name.clone())).at(name)
}

fn is_misere(word: &str) -> bool {
    let word = String::from_iter(word.chars().take(10).map(plain)).to_lowercase();
    ["misere", "misère", "misére", "mise\u{300}re"].iter().any(|misere| word.starts_with(misere))
}

/// The error with the right hint, if it is at the word "misère", wherever that was put.
pub(super) fn with_misere_hint(error: Error, text: &str) -> Error {
    match error.span().and_then(|span| text.get(span.start..)) {
        Some(rest) if is_misere(rest.trim_start_matches(['(', '-'])) => error.with_hint(MISERE),
        _ => error,
    }
}
