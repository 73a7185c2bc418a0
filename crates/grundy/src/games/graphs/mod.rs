//! Games on graphs, and the graphs that they share.

pub(crate) mod digraph;
mod families;
mod file;
mod graph6;
pub(crate) mod hackenbush;
pub(crate) mod kayles;
#[cfg(test)]
pub(super) mod naive;
mod names;
mod notation;
#[cfg(test)]
mod tests;

use std::fmt::Write;
use std::sync::OnceLock;

pub(crate) use self::names::Names;
use crate::base::error::{Error, ErrorKind, Result};
use crate::model::entry::CatalogEntry;

const MOST_VERTICES: usize = 3_000_000;
const MOST_EDGES: usize = 3_000_000;

/// Loops and parallel edges are allowed. An edge keeps the direction in which it was given.
#[derive(Clone, Default)]
pub(crate) struct Graph {
    pub names: Names,
    pub edges: Vec<[u32; 2]>,
    pub figure: Figure,
    /// The edges as text, with where each starts. Every move writes most of them again.
    listing: OnceLock<(String, Vec<usize>)>,
}

/// How books draw a family of graphs.
#[derive(Clone, Copy, Default)]
pub(crate) enum Figure {
    #[default]
    Any,
    /// In rows of this many vertices.
    Rows(usize),
    /// Half of the vertices in a ring, and the others in a ring inside it.
    Rings,
}

/// What a game makes of a graph's edges, which decides whether a file can be read in one way only.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edges {
    /// Only which vertices are joined matters.
    Simple,
    /// Each edge counts, even beside another.
    Parallel,
    Directed,
}

fn fit(vertices: usize, edges: usize) -> Result<()> {
    if vertices <= MOST_VERTICES && edges <= MOST_EDGES {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Size,
        format!("a graph may have at most {MOST_VERTICES} vertices and {MOST_EDGES} edges"),
    ))
}

impl Graph {
    fn numbered(vertices: std::ops::Range<usize>) -> Self {
        let (mut graph, mut name) = (Self::default(), String::new());
        for vertex in vertices {
            name.clear();
            let _ = write!(name, "{vertex}");
            graph.names.add(&name);
        }
        graph
    }

    fn len(&self) -> usize {
        self.names.len()
    }

    fn vertex(&mut self, name: &str) -> Result<u32> {
        let vertex = self.names.add(name);
        fit(self.len(), 0).map(|()| vertex)
    }

    fn join(&mut self, edge: [u32; 2]) -> Result<()> {
        self.edges.push(edge);
        fit(0, self.edges.len())
    }

    fn edge_name(&self, edge: u32) -> String {
        self.edges[edge as usize].map(|end| self.names.get(end)).join("-")
    }

    /// The edges that are kept, by their places, and some vertices, in the notation.
    fn written(&self, is_kept: impl Fn(u32, [u32; 2]) -> bool, vertices: impl Iterator<Item = u32>) -> String {
        let (listing, starts) = self.listing.get_or_init(|| {
            let (mut listing, mut starts) = (String::new(), vec![0]);
            for edge in &self.edges {
                listing.extend([" ", self.names.get(edge[0]), "-", self.names.get(edge[1])]);
                starts.push(listing.len());
            }
            (listing, starts)
        });
        let (mut text, mut is_written) = (String::with_capacity(listing.len() + 16), vec![false; self.len()]);
        text += "edges";
        for (place, &edge) in self.edges.iter().enumerate().filter(|&(place, &edge)| is_kept(place as u32, edge)) {
            text += &listing[starts[place]..starts[place + 1]];
            edge.iter().for_each(|&end| is_written[end as usize] = true);
        }
        for name in vertices.filter(|&vertex| !is_written[vertex as usize]).map(|vertex| self.names.get(vertex)) {
            let quote = if notation::is_keyword(name) { "\"" } else { "" };
            text.extend([" ", quote, name, quote]);
        }
        if text == "edges" { text + " none" } else { text }
    }

    /// The graph of some edges and vertices, numbered anew.
    fn part(&self, edges: impl Iterator<Item = [u32; 2]>, vertices: impl Iterator<Item = u32>) -> Self {
        let mut names = Names::default();
        let edges = edges.map(|edge| edge.map(|end| names.add(self.names.get(end)))).collect();
        vertices.for_each(|vertex| _ = names.add(self.names.get(vertex)));
        Self { names, edges, ..Self::default() }
    }

    fn in_written_order(self) -> Self {
        let next =
            self.edges.as_flattened().iter().try_fold(0, |next, &end| (end <= next).then_some(next.max(end + 1)));
        if next.is_some() { self } else { self.part(self.edges.iter().copied(), 0..self.len() as u32) }
    }

    fn whole(&self) -> String {
        self.written(|_, _| true, 0..self.len() as u32)
    }

    /// For each vertex, its edges by their places. A loop is there once.
    fn incidence(&self) -> Lists {
        let ends = || self.edges.iter().zip(0..);
        Lists::new(self.len(), || {
            ends().flat_map(|(&[a, b], edge)| [(a, edge), (b, edge)].into_iter().take(1 + usize::from(a != b)))
        })
    }

    fn across(&self, edge: u32, end: u32) -> u32 {
        let [a, b] = self.edges[edge as usize];
        a ^ b ^ end
    }
}

/// A list of numbers for each vertex, all in one array.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// `pairs` gives each item after its vertex. They keep their order.
    fn new<I: Iterator<Item = (u32, u32)>>(len: usize, pairs: impl Fn() -> I) -> Self {
        let mut starts = vec![0u32; len + 2];
        pairs().for_each(|(vertex, _)| starts[vertex as usize + 2] += 1);
        (2..len + 2).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut items = vec![0; starts[len + 1] as usize];
        for (vertex, item) in pairs() {
            let next = &mut starts[vertex as usize + 1];
            (items[*next as usize], *next) = (item, *next + 1);
        }
        starts.pop();
        Self { starts, items }
    }

    fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline]
    fn of(&self, vertex: u32) -> &[u32] {
        &self.items[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// Each list in rising order, with no repeats.
    fn simplified(&self) -> Self {
        let (mut simple, mut list) = (Self { starts: vec![0], items: Vec::new() }, Vec::new());
        for vertex in 0..self.len() as u32 {
            self.of(vertex).clone_into(&mut list);
            list.sort_unstable();
            list.dedup();
            simple.items.extend(&list);
            simple.starts.push(simple.items.len() as u32);
        }
        simple
    }
}

pub(crate) const ENTRIES: &[CatalogEntry] = &[
    CatalogEntry {
        name: "node-kayles",
        title: "Node Kayles",
        summary: "take a vertex with its neighbours",
        rules: "Take a vertex, with all its neighbours. A graph is `edges 1-2 2-3`, `file PATH`, `graph6 TEXT`, or \
                one of `path N`, `cycle N`, `complete N`, `star N`, `grid RxC`, `queens RxC` and `petersen`, \
                numbered from 0.",
        examples: &["node-kayles grid 3x3", "node-kayles edges a-b b-c c-a c-d e"],
        aliases: &[],
        read: |_| Ok(kayles::on_nodes()),
    },
    CatalogEntry {
        name: "arc-kayles",
        title: "Arc Kayles",
        summary: "take an edge with its ends",
        rules: "Take an edge, with both its ends and so with every edge at them. The graph is given as for Node \
                Kayles.",
        examples: &["arc-kayles petersen", "arc-kayles path 6"],
        aliases: &[],
        read: |_| Ok(kayles::on_arcs()),
    },
    CatalogEntry {
        name: "hackenbush",
        title: "Green Hackenbush",
        summary: "cut an edge, and what it held falls",
        rules: "Cut an edge. Whatever no longer reaches the ground falls away. The graph is given as for Node \
                Kayles, and may have loops and parallel edges. The ground is vertex 0, or the vertices named after \
                `ground`.",
        examples: &["hackenbush edges 1-2 2-3 2-4 4-5 ground 1", "hackenbush edges 0-1 1-2 2-0 2-3"],
        aliases: &["greenhackenbush"],
        read: |_| Ok(hackenbush::rule()),
    },
    CatalogEntry {
        name: "digraph",
        title: "Tokens on a directed graph",
        summary: "slide a token along an edge",
        rules: "Slide one token along an edge, from its first end to its second. Tokens do not block each other. The \
                graph is given as for Node Kayles, and `at` names the vertex of each token. With cycles, play may \
                never end, and that is a draw.",
        examples: &["digraph edges a-b b-c a-c c-d at a c", "digraph edges a-b b-a b-c a-c c-d at c d"],
        aliases: &[],
        read: |_| Ok(digraph::rule()),
    },
];
