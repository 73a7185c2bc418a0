//! An adjacency list: each line has a vertex, perhaps a colon or an arrow, and then the vertices that it is joined to.

use super::super::{Edges, normal};
use super::list::{cell_fault, whole};
use super::{lines, on_line, refusal};
use crate::base::error::{Error, Result};
use crate::base::graph::{Builder, Graph, Room, is_in_name};
use crate::base::words::brief;

/// Whether every line begins with a vertex and a colon, as no list of edges does.
pub(super) fn is_like(text: &str) -> bool {
    lines(text).all(|(_, line)| {
        line.split_once(':').is_some_and(|(vertex, rest)| {
            let vertex = vertex.trim_end().trim_matches(['"', '\'']);
            // The colon in `a:1 b:2` is part of a name.
            let is_apart = rest.is_empty() || rest.starts_with([' ', '\t', '[']);
            !vertex.is_empty() && vertex.chars().all(is_in_name) && is_apart
        })
    })
}

fn names(line: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let words = line.split(move |c: char| {
        is_quoted ^= c == '"';
        !is_quoted && (c.is_whitespace() || ",;:|[]{}()→".contains(c))
    });
    let words = words.flat_map(|word| word.split("->")).map(|word| word.trim_matches(['"', '\'']).trim());
    words.filter(|word| !matches!(*word, "" | "-" | "--"))
}

pub(super) fn read(text: &str, edges: Edges, room: Room, notes: &mut Vec<String>) -> Result<Graph> {
    let mut builder = Builder::new(room);
    let is_numbered = |line: &str| names(line).all(|name| name.starts_with(|c: char| c.is_ascii_digit()));
    let mut rows = lines(text).peekable();
    // Words above lines of numbers are a title or a header.
    if let Some((line, first)) = rows.peek().copied()
        && !is_numbered(first)
        && lines(text).nth(1).is_some()
        && lines(text).skip(1).all(|(_, line)| is_numbered(line))
        && names(first).all(|name| !name.starts_with(|c: char| c.is_ascii_digit()))
    {
        notes.push(format!("line {line} was read as a header"));
        rows.next();
    }
    for (line, text) in rows {
        if text.matches('"').count() % 2 == 1 {
            return Err(refusal(line, "this quotation is not closed"));
        } else if text.contains('{') && text.rsplit('{').next().is_some_and(|inside| inside.contains(':')) {
            let error = refusal(line, "an adjacency list holds only vertices, and this line has attributes");
            return Err(error.with_hint("save the graph with one line for each vertex, or as a list of edges"));
        }
        let mut first = None;
        for name in names(text).map(whole) {
            if let Some(fault) = cell_fault(name) {
                return Err(refusal(line, format!("`{}` {fault}", brief(name))));
            }
            let vertex = builder.vertex(&normal(name)).map_err(|error| on_line(line, error))?;
            match first {
                Some(from) => builder.join([from, vertex]).map_err(|error| on_line(line, error))?,
                None => first = Some(vertex),
            }
        }
    }
    let mut graph = builder.graph;
    if edges != Edges::Directed {
        once_each(&mut graph, edges, notes)?;
    }
    Ok(graph)
}

/// Textbooks list an edge at both its ends, and NetworkX at one.
fn once_each(graph: &mut Graph, edges: Edges, notes: &mut Vec<String>) -> Result<()> {
    let sorted = |flip: bool| {
        let mut all = Vec::from_iter(graph.edges.iter().map(|&[a, b]| if flip { [b, a] } else { [a, b] }));
        all.sort_unstable();
        all
    };
    let forwards = sorted(false);
    let Some(twice) = forwards.iter().find(|&&[a, b]| a != b && forwards.binary_search(&[b, a]).is_ok()) else {
        return Ok(());
    };
    if forwards == sorted(true) {
        graph.edges.retain(|[a, b]| a <= b);
        if edges == Edges::Parallel {
            notes.push("each edge is listed at both its ends, and was read as one edge".into());
        }
    } else if edges == Edges::Parallel {
        let [a, b] = twice.map(|end| brief(graph.names.get(end)));
        let error = Error::illegal(format!("`{a}` and `{b}` list each other, which could mean one edge or two"));
        return Err(error.with_hint("list every edge at both its ends, or every edge at one"));
    }
    Ok(())
}
