//! Brendan McKay's graph6: the number of vertices, then the upper triangle by columns, six bits to a character.

use super::Edges;
use crate::base::error::{Error, Result};
use crate::base::graph::{Graph, fit};

const HEADER: &str = ">>graph6<<";

pub(super) fn is_like(line: &str) -> bool {
    let is_coded = |text: &str| text.bytes().all(|c| (63..127).contains(&c));
    line.starts_with(">>") || is_coded(line.strip_prefix([':', '&']).unwrap_or(line))
}

pub(super) fn read(text: &str, edges: Edges) -> Result<Graph> {
    let text = text.strip_prefix(HEADER).unwrap_or(text);
    if text.starts_with([':', '&', '>']) {
        return Err(
            Error::illegal("this is sparse6 or digraph6, and not graph6").with_hint("save it as a list of edges")
        );
    } else if let Some(other) = text.chars().find(|c| !('?'..='~').contains(c)) {
        return Err(Error::illegal(format!("graph6 has only the characters from ? to ~, and not {other:?}")));
    }
    let digits = Vec::from_iter(text.bytes().map(|c| c - 63));
    let (size, bits) = match &digits[..] {
        [63, 63, rest @ ..] => rest.split_at_checked(6),
        [63, rest @ ..] => rest.split_at_checked(3),
        all => all.split_at_checked(1),
    }
    .ok_or_else(|| Error::illegal("graph6 begins with its number of vertices, and that is missing"))?;
    let len = size.iter().fold(0u64, |len, &digit| len << 6 | u64::from(digit));
    let needed = (u128::from(len) * u128::from(len.saturating_sub(1))).div_ceil(12);
    if bits.len() as u128 != needed {
        let found = bits.len();
        let message = format!("in graph6, {len} vertices need {needed} more characters, and here there are {found}");
        return Err(Error::illegal(message).with_hint("in a shell, put graph6 in single quotes"));
    } else if edges == Edges::Directed {
        return Err(Error::illegal("graph6 does not say which way its edges lead").with_hint("give a list of edges"));
    }
    fit(len as usize, 0)?;
    let mut graph = Graph::numbered(0..len as usize);
    let pairs = (1..len as u32).flat_map(|high| (0..high).map(move |low| [low, high]));
    let mut edges = pairs.enumerate().filter(|(at, _)| bits[at / 6] >> (5 - at % 6) & 1 == 1);
    edges.try_for_each(|(_, edge)| graph.join(edge))?;
    Ok(graph)
}
