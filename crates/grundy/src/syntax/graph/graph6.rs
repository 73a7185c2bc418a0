//! Brendan McKay's formats: graph6, sparse6 and digraph6.
//!
//! Each character from `?` to `~` holds six bits. The number of vertices comes first. In graph6 the upper triangle
//! of the adjacency matrix follows, by columns. After `&`, digraph6 has the whole matrix, by rows. After `:`,
//! sparse6 has a list of edges.

use super::Edges;
use crate::base::error::{Error, Result};
use crate::base::graph::{Builder, Graph, Room};

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
const QUOTES_HINT: &str = "in a shell, put the code in single quotes";

pub(super) fn is_like(line: &str) -> bool {
    let is_coded = |text: &str| text.bytes().all(|c| (63..127).contains(&c));
    line.starts_with(">>") || is_coded(line.strip_prefix([':', '&', ';']).unwrap_or(line))
}

pub(super) fn read(text: &str, edges: Edges, room: Room) -> Result<Graph> {
    let text = HEADERS.iter().find_map(|header| text.strip_prefix(header)).unwrap_or(text);
    let (format, code) = match text.split_at_checked(1) {
        Some((":", code)) => ("sparse6", code),
        Some(("&", code)) => ("digraph6", code),
        Some((";", _)) => {
            let error = Error::illegal("this is incremental sparse6, which only says how a graph differs from another");
            return Err(error.with_hint("save it as graph6 or plain sparse6"));
        }
        _ => ("graph6", text),
    };
    if let Some(other) = code.chars().find(|c| !('?'..='~').contains(c)) {
        return Err(Error::illegal(format!("{format} has only the characters from ? to ~, and not {other:?}")));
    }
    let (size, body) = match code.as_bytes() {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6),
        [b'~', rest @ ..] => rest.split_at_checked(3),
        all => all.split_at_checked(1),
    }
    .ok_or_else(|| Error::illegal(format!("{format} begins with its number of vertices, and that is missing")))?;
    let len = size.iter().fold(0u64, |len, &c| len << 6 | u64::from(c - 63));
    let needed = match format {
        "graph6" => (u128::from(len) * u128::from(len.saturating_sub(1))).div_ceil(12),
        "digraph6" => u128::from(len).pow(2).div_ceil(6),
        _ => body.len() as u128,
    };
    if body.len() as u128 != needed {
        let found = body.len();
        let message = format!("in {format}, {len} vertices need {needed} more characters, and here there are {found}");
        return Err(Error::illegal(message).with_hint(QUOTES_HINT));
    } else if edges == Edges::Directed && format != "digraph6" {
        let error = Error::illegal(format!("{format} does not say which way its edges lead"));
        return Err(error.with_hint("give a list of edges, or digraph6"));
    }
    let mut builder = Builder::numbered(0..usize::try_from(len).unwrap_or(usize::MAX), room)?;
    builder.graph.has_arrows = format == "digraph6";
    let len = len as u32;
    let bits = body.iter().flat_map(|&c| (0..6).rev().map(move |bit| (c - 63) >> bit & 1 == 1));
    match format {
        "graph6" => matrix((1..len).flat_map(|high| (0..high).map(move |low| [low, high])), bits, &mut builder)?,
        "digraph6" => matrix((0..len).flat_map(|from| (0..len).map(move |to| [from, to])), bits, &mut builder)?,
        _ => sparse(len, bits, &mut builder)?,
    }
    Ok(builder.graph)
}

/// Each bit says whether its pair is an edge.
fn matrix(
    pairs: impl Iterator<Item = [u32; 2]>,
    bits: impl Iterator<Item = bool>,
    builder: &mut Builder,
) -> Result<()> {
    pairs.zip(bits).filter(|&(_, is_edge)| is_edge).try_for_each(|(edge, _)| builder.join(edge))
}

/// The bits are items of a flag and a vertex. The flag says to go on to the next vertex. A later vertex is then one
/// to jump to, and any other is joined to the present one. What is left over at the end is padding.
fn sparse(len: u32, mut bits: impl Iterator<Item = bool>, builder: &mut Builder) -> Result<()> {
    let width = u32::BITS - len.saturating_sub(1).leading_zeros();
    let mut present = 0;
    while let Some(goes_on) = bits.next() {
        let vertex = (0..width).try_fold(0, |vertex, _| Some(vertex << 1 | u32::from(bits.next()?)));
        present += u32::from(goes_on);
        match vertex {
            Some(vertex) if present < len && vertex > present => present = vertex,
            Some(vertex) if present < len => builder.join([vertex, present])?,
            _ => break,
        }
    }
    Ok(())
}
