//! DIMACS: comments after `c`, then `p edge N M`, and then M edges as `e U V` or arcs as `a U V`, on vertices 1..N.

use super::super::Edges;
use super::{lines, on_line, refusal};
use crate::base::error::Result;
use crate::base::graph::{Builder, Graph, Room, numeral};
use crate::base::words::{brief, plural};

/// The lines that are not comments, each with its words.
fn rows(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
    let rows = lines(text).map(move |(line, text)| (line, text.split(is_gap).filter(|word| !word.is_empty())));
    let rows = rows.map(|(line, words)| (line, Vec::from_iter(words)));
    rows.filter(|(_, words)| words.first().is_some_and(|first| !first.eq_ignore_ascii_case("c")))
}

/// The kind of problem, and the numbers of vertices and of edges.
fn problem<'a>(words: &[&'a str]) -> Option<(&'a str, usize, usize)> {
    match words {
        ["p" | "P", kind, vertices, edges] if numeral(kind).is_none() => {
            Some((kind, numeral(vertices)?, numeral(edges)?))
        }
        _ => None,
    }
}

pub(super) fn is_like(text: &str) -> bool {
    rows(text).take(4).any(|(_, words)| problem(&words).is_some())
}

pub(super) fn read(text: &str, edges: Edges, room: Room, notes: &mut Vec<String>) -> Result<Graph> {
    let mut rows = rows(text);
    let (first, words) = rows.next().unwrap_or_default();
    let Some((kind, len, count)) = problem(&words) else {
        let error = refusal(first, "in DIMACS, only comments come before the line `p edge N M`");
        return Err(error.with_hint("put `c` before a title"));
    };
    if kind.to_ascii_lowercase().ends_with("cnf") {
        return Err(refusal(first, "this is a formula in DIMACS, and not a graph"));
    }
    let mut builder = Builder::numbered(1..len.saturating_add(1), room).map_err(|error| on_line(first, error))?;
    let mut has_weights = false;
    for (line, words) in rows {
        let (ends, is_arc) = match &words[..] {
            ["e" | "E", ends @ ..] => (ends, false),
            ["a" | "A", ends @ ..] => (ends, true),
            // These give a vertex a weight or a place, or the graph a parameter.
            ["n" | "N" | "v" | "V" | "d" | "D" | "x" | "X", ..] => continue,
            // The PACE challenges leave the letter out.
            ends @ [_, _] => (ends, false),
            _ => (&[][..], false),
        };
        let [from, to, weights @ ..] = ends else {
            return Err(refusal(
                line,
                format!("expected an edge such as `e 1 2`, but found `{}`", brief(words.join(" "))),
            ));
        };
        if edges == Edges::Directed && !is_arc {
            let error = refusal(line, "in DIMACS, such an edge does not say which way it leads");
            return Err(error.with_hint("write each as an arc, as in `a 1 2`"));
        }
        let [from, to] = [from, to].map(|end| match numeral(end) {
            Some(number) if (1..=len).contains(&number) => Ok(number as u32 - 1),
            _ => Err(refusal(
                line,
                format!("line {first} counts {len} vertices from 1, and `{}` is not one", brief(end)),
            )),
        });
        builder.join([from?, to?]).map_err(|error| on_line(line, error))?;
        builder.graph.has_arrows |= is_arc;
        has_weights |= !weights.is_empty();
    }
    // Some well-known files count each edge at both its ends, and others list it twice.
    let found = builder.graph.edges.len();
    if found != count && 2 * found != count && found != count.saturating_mul(2) {
        let error = refusal(first, format!("this counts {}, and the file has {found}", plural(count, "edge")));
        return Err(error.with_hint("if the file is whole, mend the count"));
    } else if found != count {
        notes.push(format!("line {first} counts {}, and the file has {found}", plural(count, "edge")));
    }
    if has_weights {
        notes.push("the weights of the edges went unread".into());
    }
    Ok(builder.graph)
}
