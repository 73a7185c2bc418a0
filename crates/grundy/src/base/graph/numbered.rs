//! A graph as a typed rule sees it, where each vertex is a number.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Graph, Lists, numeral};

/// Where every name is a numeral, a vertex's number is that numeral. Otherwise it is the vertex's rank, from 0:
/// numerals come first, by size, and then the other names in alphabetical order.
///
/// The vertices of `graph` are in the order of their numbers, so a rising list of vertices has rising numbers.
#[derive(Clone)]
pub(crate) struct NumberedGraph {
    pub graph: Graph,
    pub is_directed: bool,
    /// For each vertex, those that a token on it can move to, rising and each once.
    pub adjacent: Lists,
    /// Whether the numbers are ranks, so that vertices are typed and printed by name.
    pub is_named: bool,
    numbers: Vec<i64>,
    /// `[directed] GRAPH`, in the notation.
    text: String,
}

impl NumberedGraph {
    pub fn new(graph: Graph, is_directed: bool, text: String) -> Self {
        let number = |name: &str| numeral(name).and_then(|number| i64::try_from(number).ok());
        let mut order = Vec::from_iter(0..graph.len() as u32);
        order.sort_by_cached_key(|&vertex| {
            let name = graph.names.get(vertex);
            (number(name).unwrap_or(i64::MAX), name)
        });
        let graph = graph.reordered(&order);
        let numerals: Option<Vec<i64>> =
            (0..graph.len() as u32).map(|vertex| number(graph.names.get(vertex))).collect();
        let is_named = numerals.is_none();
        let numbers = numerals.unwrap_or_else(|| (0..graph.len() as i64).collect());
        let adjacent = if is_directed { graph.followers().simplified() } else { graph.neighbours() };
        Self { graph, is_directed, adjacent, is_named, numbers, text }
    }

    /// The numbers of all the vertices, rising.
    pub fn numbers(&self) -> &[i64] {
        &self.numbers
    }

    pub fn number(&self, vertex: u32) -> i64 {
        self.numbers[vertex as usize]
    }

    pub fn vertex(&self, number: i64) -> Option<u32> {
        self.numbers.binary_search(&number).ok().map(|vertex| vertex as u32)
    }

    /// The name of the vertex that has this number.
    pub fn name(&self, number: i64) -> Option<&str> {
        self.vertex(number).map(|vertex| self.graph.names.get(vertex))
    }

    /// Each edge once, by the numbers of its ends, in rising order. Without a direction, the lower end comes first.
    pub fn pairs(&self) -> impl Iterator<Item = [i64; 2]> {
        (0..self.graph.len() as u32).flat_map(move |from| {
            let ends = self.adjacent.of(from).iter().filter(move |&&to| self.is_directed || from <= to);
            ends.map(move |&to| [self.number(from), self.number(to)])
        })
    }
}

impl fmt::Display for NumberedGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for NumberedGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl PartialEq for NumberedGraph {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for NumberedGraph {}

impl Hash for NumberedGraph {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
