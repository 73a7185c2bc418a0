//! The names of the rule language: its own words, and those that users choose.

use std::ops::Range;

use super::ast::Name;
use super::{Scanner, plain};
use crate::base::error::{Error, Result};
use crate::base::words::brief;
use crate::engine::typed::Family;

const KEYWORDS: [&str; 13] =
    ["all", "and", "but", "divisors", "for", "from", "if", "in", "mod", "not", "or", "take", "to"];
/// Functions whose names no variable may have.
const RESERVED_FUNCTIONS: [&str; 8] = ["abs", "isqrt", "isprime", "popcount", "min", "max", "gcd", "xor"];
/// A variable may have one of these names, since only a call is followed by a bracket.
const OTHER_FUNCTIONS: [&str; 25] = [
    "bit_length",
    "lcm",
    "valuation",
    "odd_part",
    "factors",
    "digits",
    "prime_pi",
    "nim_product",
    "len",
    "indices",
    "put",
    "drop",
    "sorted",
    "reversed",
    "sum",
    "any",
    "all",
    "divisors",
    "subsets",
    "partitions",
    "adj",
    "parts",
    "set",
    "list",
    "tuple",
];

/// Reads a name, in plain letters. It is empty if there is none.
pub(crate) fn name(scanner: &mut Scanner) -> (String, Range<usize>) {
    let start = scanner.next_token();
    let starts = scanner.peek().is_some_and(|c| c.is_ascii_alphabetic() || c == '_');
    let name = scanner.take_while(|c| starts && (c.is_ascii_alphanumeric() || c == '_'));
    (name.chars().map(plain).collect(), start..scanner.at())
}

/// Passes the next name if it is `keyword`, in any case.
pub(crate) fn keyword(scanner: &mut Scanner, keyword: &str) -> bool {
    keywords(scanner, &[keyword])
}

/// Passes the next names if they are all of `keywords`, in order.
pub(super) fn keywords(scanner: &mut Scanner, keywords: &[&str]) -> bool {
    let before = scanner.at();
    let found = keywords.iter().all(|keyword| {
        scanner.next_token();
        let is_spelled = keyword.chars().all(|letter| scanner.eat(letter) || scanner.eat(letter.to_ascii_uppercase()));
        is_spelled && !scanner.peek().is_some_and(|c| c.is_ascii_alphanumeric() || c == '_')
    });
    if !found {
        scanner.go_to(before);
    }
    found
}

/// The next name in lower case, without passing it.
pub(super) fn next_name(scanner: &mut Scanner) -> String {
    let before = scanner.at();
    let found = name(scanner).0.to_ascii_lowercase();
    scanner.go_to(before);
    found
}

pub(super) fn reserved() -> impl Iterator<Item = &'static str> {
    RESERVED_FUNCTIONS.into_iter().chain(Family::NAMES.map(|(name, _)| name)).chain(KEYWORDS)
}

pub(super) fn is_reserved(name: &str) -> bool {
    reserved().any(|known| known.eq_ignore_ascii_case(name))
}

pub(super) fn functions() -> impl Iterator<Item = &'static str> {
    RESERVED_FUNCTIONS.into_iter().chain(OTHER_FUNCTIONS)
}

pub(super) fn is_function(name: &str) -> bool {
    functions().any(|known| known.eq_ignore_ascii_case(name))
}

pub(super) fn family(name: &str) -> Option<Family> {
    Family::NAMES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, family)| family)
}

/// Reads a name that is being defined.
pub(super) fn definition(scanner: &mut Scanner) -> Result<Name> {
    let (text, span) = name(scanner);
    if text.is_empty() {
        return Err(scanner.expected("the name of a variable"));
    } else if is_reserved(&text) {
        return Err(Error::input(span, format!("`{text}` has a meaning of its own, so it cannot name a variable")));
    }
    Ok(Name { text, span })
}

/// Reads the name of a new variable, which is none of `taken`.
pub(crate) fn new_name(scanner: &mut Scanner, taken: &[String]) -> Result<String> {
    let name = definition(scanner)?;
    if taken.contains(&name.text) { Err(already_defined(&name)) } else { Ok(name.text) }
}

pub(super) fn already_defined(name: &Name) -> Error {
    Error::input(name.span.clone(), format!("`{}` is already a variable here", brief(&name.text)))
}
