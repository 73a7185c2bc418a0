//! A plain graph with named vertices, which games on graphs and typed rules share.

mod builder;
mod labels;
mod lists;
mod names;
mod numbered;
mod room;

use std::ops::Range;
use std::sync::OnceLock;

pub(crate) use self::builder::Builder;
pub(crate) use self::labels::Labels;
pub(crate) use self::lists::Lists;
pub(crate) use self::names::{Names, is_in_name, is_keyword, numeral};
pub(crate) use self::numbered::NumberedGraph;
pub(crate) use self::room::{Room, Size};

/// Loops and parallel edges are allowed. An edge keeps the direction in which it was given.
#[derive(Clone, Default)]
pub(crate) struct Graph {
    pub names: Names,
    pub edges: Vec<[u32; 2]>,
    pub figure: Figure,
    /// Whether it was given with arrows, or in a format for directed graphs.
    pub has_arrows: bool,
    /// Its name in the notation, such as `grid 3x3`, if it is one of a family.
    pub family: Option<String>,
    /// The edges as text, with where each starts. Every move writes most of them again.
    listing: OnceLock<(String, Vec<u32>)>,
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

impl Graph {
    pub fn drawn_as(self, figure: Figure) -> Self {
        Self { figure, ..self }
    }

    pub fn new(names: Names, edges: Vec<[u32; 2]>) -> Self {
        Self { names, edges, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn size(&self) -> Size {
        let written = self.edges.iter().map(|&edge| self.written_len(edge)).sum();
        Size { vertices: self.len(), edges: self.edges.len(), written }
    }

    pub fn vertices(&self) -> Range<u32> {
        0..self.len() as u32
    }

    /// The length of an edge as text, with the space before it.
    fn written_len(&self, [a, b]: [u32; 2]) -> usize {
        self.names.bytes_in(a) + self.names.bytes_in(b) + 2
    }

    pub fn edge_name(&self, edge: u32) -> String {
        self.edges[edge as usize].map(|end| self.names.get(end)).join("-")
    }

    /// The whole graph in the notation.
    pub fn text(&self) -> String {
        if let Some(family) = &self.family {
            return family.clone();
        }
        let (mut text, mut is_written) = (String::from("edges"), vec![false; self.len()]);
        text.reserve(self.size().written);
        for &[a, b] in &self.edges {
            text.extend([" ", self.names.get(a), "-", self.names.get(b)]);
            (is_written[a as usize], is_written[b as usize]) = (true, true);
        }
        self.with_lone_vertices(text, self.vertices().filter(|&vertex| !is_written[vertex as usize]))
    }

    /// The text of what [`Self::left`] gives, which is quicker than to build that graph.
    pub fn text_left(&self, is_kept: impl Fn(u32, [u32; 2]) -> bool, vertices: impl Iterator<Item = u32>) -> String {
        let (listing, starts) = self.listing.get_or_init(|| {
            let (mut listing, mut starts) = (String::with_capacity(self.size().written), vec![0]);
            starts.reserve_exact(self.edges.len());
            for edge in &self.edges {
                listing.extend([" ", self.names.get(edge[0]), "-", self.names.get(edge[1])]);
                starts.push(listing.len() as u32);
            }
            (listing, starts)
        });
        let (mut text, mut is_written) = (String::with_capacity(listing.len() + 16), vec![false; self.len()]);
        text += "edges";
        // Cached edges are copied a run at a time.
        let mut run_start = 0;
        for (place, &[a, b]) in self.edges.iter().enumerate() {
            if is_kept(place as u32, [a, b]) {
                (is_written[a as usize], is_written[b as usize]) = (true, true);
            } else {
                text += &listing[run_start..starts[place] as usize];
                run_start = starts[place + 1] as usize;
            }
        }
        text += &listing[run_start..];
        self.with_lone_vertices(text, vertices.filter(|&vertex| !is_written[vertex as usize]))
    }

    fn with_lone_vertices(&self, mut text: String, vertices: impl Iterator<Item = u32>) -> String {
        for name in vertices.map(|vertex| self.names.get(vertex)) {
            let quote = if is_keyword(name) { "\"" } else { "" };
            text.extend([" ", quote, name, quote]);
        }
        if text == "edges" { text + " none" } else { text }
    }

    /// What a move leaves: the edges that are kept, by their places and their ends, and at least these vertices.
    pub fn left(&self, is_kept: impl Fn(u32, [u32; 2]) -> bool, vertices: impl Iterator<Item = u32>) -> Self {
        let kept = self.edges.iter().zip(0..).filter(|&(&ends, edge)| is_kept(edge, ends));
        self.part(kept.map(|(&ends, _)| ends), vertices)
    }

    /// The vertices that are marked as left, with all the edges between them.
    pub fn induced(&self, is_left: &[bool]) -> Self {
        let vertices = self.vertices().filter(|&vertex| is_left[vertex as usize]);
        self.left(|_, [a, b]| is_left[a as usize] && is_left[b as usize], vertices)
    }

    /// The text of what [`Self::induced`] gives.
    pub fn text_induced(&self, is_left: &[bool]) -> String {
        let vertices = self.vertices().filter(|&vertex| is_left[vertex as usize]);
        self.text_left(|_, [a, b]| is_left[a as usize] && is_left[b as usize], vertices)
    }

    /// The graph of some edges and vertices. They are numbered anew, in the order in which its text names them, so
    /// it is just what reading that text gives.
    pub fn part(&self, edges: impl Iterator<Item = [u32; 2]>, vertices: impl Iterator<Item = u32>) -> Self {
        let mut names = Names::default();
        let edges = edges.map(|edge| edge.map(|end| names.add(self.names.get(end)))).collect();
        for vertex in vertices {
            names.add(self.names.get(vertex));
        }
        Self::new(names, edges)
    }

    /// The connected parts, whatever the directions of the edges.
    pub fn components(&self) -> Vec<Self> {
        let (neighbours, mut parts, mut count) = (self.neighbours(), vec![None; self.len()], 0);
        for first in self.vertices() {
            let mut waiting = vec![first];
            let is_new = parts[first as usize].is_none();
            while let Some(vertex) = waiting.pop() {
                if parts[vertex as usize].is_none() {
                    parts[vertex as usize] = Some(count);
                    waiting.extend(neighbours.of(vertex));
                }
            }
            count += u32::from(is_new);
        }
        let part_of = |vertex: u32| parts[vertex as usize].unwrap_or_default();
        let members = Lists::new(count as usize, || self.vertices().map(|vertex| (part_of(vertex), vertex)));
        let edges = Lists::new(count as usize, || self.edges.iter().map(|edge| part_of(edge[0])).zip(0..));
        let component = |part: u32| {
            self.part(edges.of(part).iter().map(|&edge| self.edges[edge as usize]), members.of(part).iter().copied())
        };
        (0..count).map(component).collect()
    }

    /// The vertex that has the same name as a vertex of `whole`, of which this graph is a part.
    pub fn counterpart(&self, whole: &Self, vertex: u32) -> u32 {
        self.names.find(whole.names.get(vertex)).expect("the part keeps this vertex")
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

    /// The same graph, with its vertices numbered in the order in which its text names them.
    pub fn in_written_order(self) -> Self {
        let mut is_named = vec![false; self.len()];
        let named = self.edges.as_flattened().iter().copied().chain(self.vertices());
        let order = Vec::from_iter(named.filter(|&vertex| !std::mem::replace(&mut is_named[vertex as usize], true)));
        self.reordered(&order)
    }

    /// For each vertex, those that its edges lead to, in the order of the edges.
    pub fn followers(&self) -> Lists {
        Lists::new(self.len(), || self.edges.iter().map(|&[from, to]| (from, to)))
    }

    /// For each vertex, those that an edge joins it to, in rising order and each once.
    pub fn neighbours(&self) -> Lists {
        Lists::new(self.len(), || self.edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)])).simplified()
    }
}
