//! Node and Arc Kayles for the search: a piece is a connected graph, numbered so that like graphs are mostly equal.

use crate::base::graph::Lists;
use crate::engine::heap::KnownValues;
use crate::engine::search::{Impartial, Options, Saved};

/// In vertices and twice the edges. Past this, one list of moves would fill the memory.
pub(super) const LARGEST_SEARCHED: usize = 10_000;
const ROUNDS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Piece {
    Known(u32),
    /// The number of moves, and then for each vertex its degree and its neighbours.
    Graph(Box<[u16]>),
}

/// The connected graphs that have a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Path,
    Cycle,
    Complete,
    Star,
}

/// A move takes two ends of an edge if `ARCS`, and otherwise a vertex with its neighbours.
#[derive(Clone)]
pub(super) struct Kayles<const ARCS: bool> {
    /// The values of paths, by their vertices. Without them no formula is used, and trees are kept.
    pub paths: Option<KnownValues>,
}

/// A graph with some vertices gone. Only in Arc Kayles is a vertex with a loop its own neighbour.
pub(super) struct Remains<'a> {
    pub graph: &'a Lists,
    is_gone: Vec<bool>,
    is_seen: Vec<bool>,
    colours: [Vec<u64>; 2],
    numbers: Vec<u16>,
}

impl<'a> Remains<'a> {
    pub fn new(graph: &'a Lists) -> Self {
        let (flags, colours) = (vec![false; graph.len()], vec![0; graph.len()]);
        Self {
            graph,
            is_gone: flags.clone(),
            is_seen: flags,
            colours: [colours.clone(), colours],
            numbers: vec![0; graph.len()],
        }
    }

    fn beside(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.graph.of(vertex).iter().copied().filter(|&other| !self.is_gone[other as usize])
    }

    /// The component of `first`, breadth first. It stays marked as seen.
    pub fn component(&mut self, first: u32, members: &mut Vec<u32>) {
        members.clear();
        members.extend((!self.is_gone[first as usize] && !self.is_seen[first as usize]).then_some(first));
        self.is_seen[first as usize] = true;
        let mut done = 0;
        while let Some(&vertex) = members.get(done) {
            for &other in self.graph.of(vertex) {
                if !self.is_gone[other as usize] && !std::mem::replace(&mut self.is_seen[other as usize], true) {
                    members.push(other);
                }
            }
            done += 1;
        }
    }

    pub fn unsee(&mut self, vertices: &[u32]) {
        vertices.iter().for_each(|&vertex| self.is_seen[vertex as usize] = false);
    }

    pub fn shape(&self, members: &[u32]) -> Option<Shape> {
        let (mut ends, mut most, len) = (0, 0, members.len() as u64);
        for &vertex in members {
            let degree = self.beside(vertex).try_fold(0u64, |degree, other| (other != vertex).then_some(degree + 1))?;
            (ends, most) = (ends + degree, degree.max(most));
        }
        match ends / 2 {
            edges if edges + 1 == len && most <= 2 => Some(Shape::Path),
            edges if edges + 1 == len && most == edges => Some(Shape::Star),
            _ if most == 2 => Some(Shape::Cycle),
            _ => (ends == len * (len - 1)).then_some(Shape::Complete),
        }
    }

    /// Colours each vertex by its surroundings, and numbers them breadth first, by colour. Any numbering would be exact.
    fn code(&mut self, members: &mut Vec<u32>, counts_edges: bool) -> Box<[u16]> {
        let mut ends = 0;
        for round in 0..ROUNDS {
            for &vertex in members.iter() {
                let old = |other: u32| {
                    if round == 0 { 1 + u64::from(other == vertex) } else { self.colours[0][other as usize] }
                };
                let sum =
                    self.beside(vertex).fold(old(vertex).rotate_left(17), |sum, other| sum.wrapping_add(old(other)));
                ends += if round == 0 { self.beside(vertex).count() } else { 0 };
                let mixed = sum.wrapping_mul(0x9e37_79b9_7f4a_7c15);
                self.colours[1][vertex as usize] = mixed ^ mixed >> 29;
            }
            self.colours.swap(0, 1);
        }
        let rank = |&vertex: &u32| (self.colours[0][vertex as usize], vertex);
        members.iter().for_each(|&vertex| self.numbers[vertex as usize] = u16::MAX);
        let first = members.iter().copied().min_by_key(rank);
        let mut code = Vec::with_capacity(1 + members.len() + ends);
        code.push(if counts_edges { ends / 2 } else { members.len() } as u16);
        members.clear();
        members.extend(first);
        members.iter().for_each(|&first| self.numbers[first as usize] = 0);
        let mut done = 0;
        while let Some(&vertex) = members.get(done) {
            let (known, start) = (members.len(), code.len() + 1);
            members.extend(self.beside(vertex).filter(|&other| self.numbers[other as usize] == u16::MAX));
            members[known..].sort_unstable_by_key(rank);
            (known..members.len()).for_each(|number| self.numbers[members[number] as usize] = number as u16);
            code.push(0);
            code.extend(self.beside(vertex).map(|other| self.numbers[other as usize]));
            code[start..].sort_unstable();
            (code[start - 1], done) = ((code.len() - start) as u16, done + 1);
        }
        code.into()
    }
}

impl<const ARCS: bool> Kayles<ARCS> {
    pub fn path(&self, len: usize) -> u32 {
        self.paths.as_ref().map_or(0, |paths| paths.at(len as u64) as u32)
    }

    pub fn formula(&self, shape: Shape, len: usize) -> u32 {
        match (shape, ARCS) {
            (Shape::Path, _) => self.path(len),
            (Shape::Cycle, _) => (self.path(len - if ARCS { 2 } else { 3 }) == 0).into(),
            (Shape::Complete, true) => len as u32 / 2 % 2,
            (Shape::Star, false) => 1 + len as u32 % 2,
            _ => 1,
        }
    }

    /// The moves at a vertex, each as the ends of an edge, or as that vertex twice.
    pub fn moves_at(graph: &Lists, vertex: u32) -> impl Iterator<Item = [u32; 2]> {
        let others = graph.of(vertex).iter().copied().filter(move |&other| ARCS && other >= vertex);
        others.chain((!ARCS).then_some(vertex)).map(move |other| [vertex, other])
    }

    pub fn taken(graph: &Lists, ends: [u32; 2]) -> impl Iterator<Item = u32> + Clone {
        ends.into_iter().chain(graph.of(ends[0]).iter().copied().filter(|_| !ARCS))
    }

    /// `members` come back in another order.
    pub fn piece(&self, remains: &mut Remains, members: &mut Vec<u32>) -> Piece {
        match self.paths.as_ref().and_then(|_| remains.shape(members)) {
            Some(shape) => Piece::Known(self.formula(shape, members.len())),
            None => Piece::Graph(remains.code(members, ARCS)),
        }
    }

    /// The pieces that a move leaves of the component `all`.
    pub fn after(&self, remains: &mut Remains, all: &[u32], ends: [u32; 2], members: &mut Vec<u32>) -> Vec<Piece> {
        let (taken, mut pieces, mut known) = (Self::taken(remains.graph, ends), Vec::new(), 0);
        taken.clone().for_each(|vertex| remains.is_gone[vertex as usize] = true);
        for &first in all {
            remains.component(first, members);
            match (!members.is_empty()).then(|| self.piece(remains, members)) {
                Some(Piece::Known(value)) => known ^= value,
                piece => pieces.extend(piece),
            }
        }
        taken.for_each(|vertex| remains.is_gone[vertex as usize] = false);
        remains.unsee(all);
        pieces.push(Piece::Known(known));
        pieces
    }
}

impl<const ARCS: bool> Impartial for Kayles<ARCS> {
    type Position = Piece;

    fn options(&self, piece: &Piece, options: &mut Options<Piece>) {
        let Piece::Graph(code) = piece else { return };
        let (mut graph, mut rest) = (Lists { starts: vec![0], items: Vec::with_capacity(code.len()) }, &code[1..]);
        while let [degree, others @ ..] = rest {
            graph.items.extend(others[..usize::from(*degree)].iter().map(|&other| u32::from(other)));
            graph.starts.push(graph.items.len() as u32);
            rest = &others[usize::from(*degree)..];
        }
        let (mut remains, all, mut members) = (Remains::new(&graph), Vec::from_iter(0..graph.len() as u32), Vec::new());
        for ends in all.iter().flat_map(|&vertex| Self::moves_at(&graph, vertex)) {
            options.add(self.after(&mut remains, &all, ends, &mut members));
        }
    }

    fn size(&self, piece: &Piece) -> u32 {
        if let Piece::Graph(code) = piece { code[0].into() } else { 0 }
    }

    fn value(&self, piece: &Piece) -> Option<u32> {
        if let Piece::Known(value) = piece { Some(*value) } else { None }
    }

    fn heap_bytes(&self, piece: &Piece) -> usize {
        if let Piece::Graph(code) = piece { 2 * code.len() } else { 0 }
    }
}

impl<const ARCS: bool> Saved for Kayles<ARCS> {
    const NAME: &str = if ARCS { "arc-kayles" } else { "node-kayles" };

    /// A known value is never in a table.
    fn numbers(piece: &Piece) -> Vec<u32> {
        if let Piece::Graph(code) = piece { code.iter().map(|&number| number.into()).collect() } else { Vec::new() }
    }

    fn position(numbers: &[u32]) -> Option<Piece> {
        let code: Box<[u16]> = numbers.iter().map(|&number| number.try_into().ok()).collect::<Option<_>>()?;
        (!code.is_empty()).then_some(Piece::Graph(code))
    }
}
