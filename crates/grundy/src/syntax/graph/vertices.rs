//! Vertices as people type them: in a position, and in a move.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::base::error::{Error, Result};
use crate::base::graph::{Graph, NumberedGraph, is_in_name};
use crate::base::words::{brief, series};
use crate::syntax::{Scanner, plain};

const FILLERS: [&str; 17] = [
    "take", "remove", "delete", "cut", "chop", "move", "slide", "a", "the", "token", "from", "vertex", "node", "edge",
    "arc", "element", "go",
];

/// One spelling for text that looks the same.
pub(crate) fn normal(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { String::from_iter(name.nfc().map(plain)).trim().to_owned().into() }
}

/// The name, and whether it was in quotes.
pub(super) fn name<'a>(scanner: &mut Scanner<'a>) -> Result<(Cow<'a, str>, bool)> {
    let is_quote = |c| matches!(c, '"' | '\'' | '“' | '”');
    scanner.next_token();
    let is_quoted = !scanner.take_while(is_quote).is_empty();
    let name = scanner.take_while(is_in_name);
    if name.is_empty() || (is_quoted && scanner.take_while(is_quote).is_empty()) {
        return Err(scanner.expected("a vertex").with_hint("a name has letters, digits and _"));
    }
    Ok((normal(name), is_quoted))
}

/// Passes what may stand between the items of a list, and says whether another follows.
pub(super) fn has_more(scanner: &mut Scanner, brackets: &str) -> bool {
    scanner.take_while(|c| c.is_whitespace() || matches!(c, ',' | ';') || brackets.contains(c));
    scanner.peek().is_some_and(|c| c != '+')
}

/// Reads one vertex by its name, and gives its number.
pub(crate) fn vertex_number(scanner: &mut Scanner, numbered: &NumberedGraph) -> Result<i64> {
    vertex(scanner, &numbered.graph).map(|vertex| numbered.number(vertex))
}

/// Reads one vertex of `graph`.
fn vertex(scanner: &mut Scanner, graph: &Graph) -> Result<u32> {
    let start = scanner.next_token();
    known(graph, &name(scanner)?.0, scanner.since(start))
}

fn known(graph: &Graph, name: &str, span: Range<usize>) -> Result<u32> {
    graph.names.find(name).ok_or_else(|| {
        let error = Error::input(span, format!("the graph has no vertex `{}`", brief(name)));
        let names = (0..graph.len() as u32).map(|vertex| graph.names.get(vertex));
        match names.clone().find(|known| known.eq_ignore_ascii_case(name)) {
            Some(like) => error.with_hint(format!("did you mean `{}`?", brief(like))),
            None if graph.len() == 0 => error,
            None => {
                let others = (graph.len() > 6).then(|| "others".into());
                error.with_hint(format!("it has {}", series(names.take(6).map(brief).chain(others), "and")))
            }
        }
    })
}

/// Reads vertices of `graph` to the end of the term. There is at least one.
pub(crate) fn vertices(scanner: &mut Scanner, graph: &Graph) -> Result<Vec<u32>> {
    let mut vertices = Vec::new();
    while has_more(scanner, "()[]{}") || vertices.is_empty() {
        vertices.push(vertex(scanner, graph)?);
    }
    Ok(vertices)
}

/// The vertices that a move names: as many as one of `counts`, the first that fits. Any word may be a name, so one
/// is dropped as a filler only where there are too many.
pub(crate) fn in_move(typed: &str, graph: &Graph, counts: &[usize], how: &str) -> Result<Vec<u32>> {
    let (mut scanner, mut words) = (Scanner::new(typed)?, Vec::new());
    loop {
        scanner.take_while(|c| c.is_whitespace() || ",;:()[]->→\"'`.!".contains(plain(c)));
        let start = scanner.at();
        match scanner.take_while(is_in_name) {
            "" if scanner.peek().is_none() => break,
            "" => return Err(scanner.expected("a vertex").with_hint(format!("type {how}"))),
            word => words.push((normal(word), scanner.since(start))),
        }
    }
    let is_one_of = |word: &str, words: &[&str]| words.iter().any(|filler| word.eq_ignore_ascii_case(filler));
    if let [_, .., (link, span), _] = &words[..]
        && is_one_of(link, &["to", "and"])
        && typed[span.end..].starts_with(char::is_whitespace)
    {
        words.remove(words.len() - 2);
    }
    let spare = |place: usize, word: &str| {
        let is_needed = words.len() - place <= counts[0] && graph.names.find(word).is_some();
        !is_needed && place + 1 < words.len() && (is_one_of(word, &FILLERS) || is_one_of(word, &["to"]))
    };
    let named = &words[words.iter().enumerate().take_while(|(place, (word, _))| spare(*place, word)).count()..];
    let vertices = named.iter().map(|(name, span)| known(graph, name, span.clone())).collect::<Result<Vec<u32>>>()?;
    if counts.contains(&vertices.len()) {
        return Ok(vertices);
    }
    let wanted = if counts[0] == 1 { "one vertex" } else { "the two ends of an edge" };
    Err(Error::illegal(format!("a move names {wanted}")).with_hint(format!("type {how}")))
}

pub(crate) fn no_edge(graph: &Graph, [a, b]: [u32; 2]) -> Error {
    Error::illegal(format!("no edge joins `{}` and `{}`", brief(graph.names.get(a)), brief(graph.names.get(b))))
}
