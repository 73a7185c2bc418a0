//! Graphs, vertices and moves as people type them.

mod families;
mod file;
mod graph6;

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::graph::{Graph, NumberedGraph, is_in_name};
use crate::base::words::{brief, series};
use crate::syntax::{self, Scanner, plain};

/// So that the position, with the rest of its term, reads back.
const LONGEST_WRITTEN: usize = 60 << 20;
const FILLERS: [&str; 15] = [
    "take", "remove", "delete", "cut", "chop", "move", "slide", "a", "the", "token", "from", "vertex", "node", "edge",
    "arc",
];

/// What a game makes of a graph's edges, which decides whether a file can be read in one way only.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edges {
    /// Only which vertices are joined matters.
    Simple,
    /// Each edge counts, even beside another.
    Parallel,
    Directed,
}

/// One spelling for text that looks the same.
pub(crate) fn normal(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { String::from_iter(name.nfc().map(plain)).trim().to_owned().into() }
}

/// Reads `[directed] GRAPH`, as after a rule's `on`. The graph ends at `+` or at one of the words in `ends`.
#[allow(dead_code)]
pub(crate) fn numbered(scanner: &mut Scanner, ends: &[&str]) -> Result<NumberedGraph> {
    let is_directed = scanner.keyword("directed");
    let (graph, text) = graph(scanner, if is_directed { Edges::Directed } else { Edges::Simple }, ends)?;
    let mut words = Vec::from_iter(is_directed.then_some(Cow::from("directed")));
    for word in text.split(' ') {
        // A lone vertex with the name of an ending word would end the graph when it is read back.
        let is_ending = ends.iter().any(|end| word.eq_ignore_ascii_case(end));
        words.push(if is_ending { format!("\"{word}\"").into() } else { word.into() });
    }
    let text = words.join(" ");
    Ok(NumberedGraph::new(graph, is_directed, text))
}

/// Reads one vertex by its name, and gives its number.
#[allow(dead_code)]
pub(crate) fn vertex_number(scanner: &mut Scanner, numbered: &NumberedGraph) -> Result<i64> {
    let start = scanner.next_token();
    let vertex = known(&numbered.graph, &name(scanner)?.0, scanner.since(start))?;
    Ok(numbered.number(vertex))
}

/// Reads a graph, which ends at `+` or at one of the words in `ends`. The text is the graph in the notation.
pub(crate) fn graph(scanner: &mut Scanner, edges: Edges, ends: &[&str]) -> Result<(Graph, String)> {
    let start = scanner.next_token();
    let graph = if scanner.keyword("edges") {
        listed(scanner, ends)?
    } else if scanner.keyword("file") {
        let file = syntax::file(scanner, &[&["+"], ends].concat(), "as in `node-kayles file graph.txt`")?;
        let (graph, notes) =
            file::read(&file.text, edges).map_err(|error| error.after(&file.opening()).at(file.span.clone()))?;
        notes.into_iter().for_each(|note| scanner.note(file.opening() + &note));
        graph
    } else if scanner.symbol("graph6") {
        let start = scanner.next_token();
        let code = scanner.take_while(|c| !c.is_whitespace() && c != '+').trim_matches(['"', '\'']);
        graph6::read(code, edges).map_err(|error| error.at(scanner.since(start)))?
    } else if let Some(family) = families::NAMES.iter().find(|family| scanner.keyword(family)) {
        return families::read(family, scanner);
    } else {
        let hint = format!("begin with `edges`, `file` or `graph6`, or with {}", series(families::NAMES, "or"));
        return Err(scanner.expected("a graph").with_hint(hint));
    };
    // Tokens keep their vertices' numbers from one move to the next, so these must be those that the text gives.
    let graph = if edges == Edges::Directed { graph.in_written_order() } else { graph };
    let text = graph.whole();
    if text.len() > LONGEST_WRITTEN {
        let error = Error::new(ErrorKind::Size, "a graph may take at most 60 MiB as a list of edges");
        return Err(error.at(scanner.since(start)).with_hint("give the vertices shorter names"));
    }
    Ok((graph, text))
}

/// The name, and whether it was in quotes.
fn name<'a>(scanner: &mut Scanner<'a>) -> Result<(Cow<'a, str>, bool)> {
    let is_quote = |c| matches!(c, '"' | '\'' | '“' | '”');
    scanner.next_token();
    let is_quoted = !scanner.take_while(is_quote).is_empty();
    let name = scanner.take_while(is_in_name);
    if name.is_empty() || (is_quoted && scanner.take_while(is_quote).is_empty()) {
        return Err(scanner.expected("a vertex").with_hint("a name has letters, digits and _"));
    }
    Ok((normal(name), is_quoted))
}

fn dash(scanner: &mut Scanner) -> bool {
    scanner.next_token();
    matches!(scanner.peek(), Some('-' | '>' | '→'))
        && ["->", "--", "-", ">", "→"].iter().any(|dash| scanner.symbol(dash))
}

/// Passes what may stand between the items of a list, and says whether another follows.
fn has_more(scanner: &mut Scanner, brackets: &str) -> bool {
    scanner.take_while(|c| c.is_whitespace() || matches!(c, ',' | ';') || brackets.contains(c));
    scanner.peek().is_some_and(|c| c != '+')
}

/// An edge as a program prints it: `(1, 2)` or `[1, 2]`.
fn pair<'a>(scanner: &mut Scanner<'a>) -> Option<[Cow<'a, str>; 2]> {
    (scanner.eat('(') || scanner.eat('[')).then_some(())?;
    let first = name(scanner).ok().filter(|_| scanner.symbol(","))?.0;
    let second = name(scanner).ok().filter(|_| scanner.symbol(")") || scanner.symbol("]"))?.0;
    Some([first, second])
}

fn listed(scanner: &mut Scanner, ends: &[&str]) -> Result<Graph> {
    let (mut graph, start) = (Graph::default(), scanner.next_token());
    let (mut items, mut says_none) = (0, false);
    while has_more(scanner, ")]{}") {
        let at = scanner.at();
        let limited = |error: Error| error.at(start..at);
        if let Some([a, b]) = pair(scanner) {
            let edge = [graph.vertex(&a).map_err(limited)?, graph.vertex(&b).map_err(limited)?];
            graph.join(edge).map_err(limited)?;
            items += 1;
            continue;
        }
        scanner.go_to(at);
        if scanner.eat('(') || scanner.eat('[') {
            continue;
        }
        let (first, is_quoted) = name(scanner)?;
        let mut is_joined = dash(scanner);
        if !is_joined && !is_quoted && ends.iter().any(|end| first.eq_ignore_ascii_case(end)) {
            scanner.go_to(at);
            break;
        } else if !is_joined && graph.names.find(&first).is_some() {
            scanner.note(format!(
                "`{}` stands alone, so it is just a vertex: an edge needs a dash, as in 1-2",
                brief(&first)
            ));
        }
        (items, says_none) = (items + 1, !is_joined && !is_quoted && first.eq_ignore_ascii_case("none"));
        let mut from = graph.vertex(&first).map_err(limited)?;
        while is_joined {
            let to = graph.vertex(&name(scanner)?.0).map_err(limited)?;
            graph.join([from, to]).map_err(limited)?;
            (from, is_joined) = (to, dash(scanner));
        }
    }
    match items {
        0 => Err(scanner.expected("an edge").with_hint("as in `edges 1-2 2-3`, or `edges none` for the empty graph")),
        1 if says_none => Ok(Graph::default()),
        _ => Ok(graph),
    }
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
        let start = scanner.at();
        vertices.push(known(graph, &name(scanner)?.0, scanner.since(start))?);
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
