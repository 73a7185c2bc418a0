//! A plain graph with named vertices, which games on graphs and typed rules share.

mod labels;
mod lists;
mod names;
mod numbered;

use std::fmt::Write;
use std::sync::OnceLock;

pub(crate) use self::labels::Labels;
pub(crate) use self::lists::Lists;
pub(crate) use self::names::{Names, is_in_name, is_keyword, numeral};
#[allow(unused_imports)]
pub(crate) use self::numbered::NumberedGraph;
use crate::base::error::{Error, ErrorKind, Result};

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

/// Fails if a graph of this size is past the stated limit.
pub(crate) fn fit(vertices: usize, edges: usize) -> Result<()> {
    if vertices <= MOST_VERTICES && edges <= MOST_EDGES {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Size,
        format!("a graph may have at most {MOST_VERTICES} vertices and {MOST_EDGES} edges"),
    ))
}

impl Graph {
    pub fn numbered(vertices: std::ops::Range<usize>) -> Self {
        let (mut graph, mut name) = (Self::default(), String::new());
        for vertex in vertices {
            name.clear();
            let _ = write!(name, "{vertex}");
            graph.names.add(&name);
        }
        graph
    }

    pub fn drawn_as(self, figure: Figure) -> Self {
        Self { figure, ..self }
    }

    pub fn new(names: Names, edges: Vec<[u32; 2]>) -> Self {
        Self { names, edges, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn vertex(&mut self, name: &str) -> Result<u32> {
        let vertex = self.names.add(name);
        fit(self.len(), 0).map(|()| vertex)
    }

    pub fn join(&mut self, edge: [u32; 2]) -> Result<()> {
        self.edges.push(edge);
        fit(0, self.edges.len())
    }

    pub fn edge_name(&self, edge: u32) -> String {
        self.edges[edge as usize].map(|end| self.names.get(end)).join("-")
    }

    /// The edges that are kept, by their places, and some vertices, in the notation.
    pub fn written(&self, is_kept: impl Fn(u32, [u32; 2]) -> bool, vertices: impl Iterator<Item = u32>) -> String {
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
            let quote = if is_keyword(name) { "\"" } else { "" };
            text.extend([" ", quote, name, quote]);
        }
        if text == "edges" { text + " none" } else { text }
    }

    /// The graph of some edges and vertices, numbered anew.
    pub fn part(&self, edges: impl Iterator<Item = [u32; 2]>, vertices: impl Iterator<Item = u32>) -> Self {
        let mut names = Names::default();
        let edges = edges.map(|edge| edge.map(|end| names.add(self.names.get(end)))).collect();
        vertices.for_each(|vertex| _ = names.add(self.names.get(vertex)));
        Self { names, edges, ..Self::default() }
    }

    /// The same graph, where `order` lists the vertices in the order of their new places.
    fn reordered(self, order: &[u32]) -> Self {
        if order.is_sorted() {
            return self;
        }
        let (mut names, mut places) = (Names::default(), vec![0; self.len()]);
        for &vertex in order {
            places[vertex as usize] = names.add(self.names.get(vertex));
        }
        Self::new(names, self.edges.iter().map(|edge| edge.map(|end| places[end as usize])).collect())
    }

    pub fn in_written_order(self) -> Self {
        let next =
            self.edges.as_flattened().iter().try_fold(0, |next, &end| (end <= next).then_some(next.max(end + 1)));
        if next.is_some() { self } else { self.part(self.edges.iter().copied(), 0..self.len() as u32) }
    }

    pub fn whole(&self) -> String {
        self.written(|_, _| true, 0..self.len() as u32)
    }

    /// For each vertex, its edges by their places. A loop is there once.
    pub fn incidence(&self) -> Lists {
        let ends = || self.edges.iter().zip(0..);
        Lists::new(self.len(), || {
            ends().flat_map(|(&[a, b], edge)| [(a, edge), (b, edge)].into_iter().take(1 + usize::from(a != b)))
        })
    }

    /// For each vertex, those that its edges lead to, in the order of the edges.
    pub fn followers(&self) -> Lists {
        Lists::new(self.len(), || self.edges.iter().map(|&[from, to]| (from, to)))
    }

    /// For each vertex, those that an edge joins it to, in rising order and each once.
    pub fn neighbours(&self) -> Lists {
        Lists::new(self.len(), || self.edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)])).simplified()
    }

    /// The other end of an edge.
    pub fn across(&self, edge: u32, end: u32) -> u32 {
        let [a, b] = self.edges[edge as usize];
        a ^ b ^ end
    }
}
