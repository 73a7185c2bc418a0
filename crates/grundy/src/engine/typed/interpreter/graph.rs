//! The operations on a rule's graph.

use super::arena::{handle, len};
use super::evaluate::member_type;
use super::{Evaluated, Interpreter, Run};
use crate::engine::typed::Fault;
use crate::engine::typed::tree::{Node, Type};

/// Members by their places, in pieces that can be joined. The root of a piece is its least member.
struct Pieces(Vec<usize>);

impl Pieces {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}

impl Interpreter {
    /// Puts `V` and `E` in the arena for good.
    pub(super) fn store_graph(&mut self, has_vertices: bool, has_edges: bool) {
        let (Some(graph), arena) = (&self.graph, &mut self.arena) else { return };
        if has_vertices {
            arena.cells.extend_from_slice(graph.numbers());
            self.vertices = arena.since(0);
        }
        if has_edges {
            let ends = arena.cells.len();
            arena.cells.extend(graph.pairs().flatten());
            let start = arena.cells.len();
            arena.cells.extend((ends..start).step_by(2).map(|place| handle(place, 2)));
            self.edges = arena.since(start);
        }
        arena.kept = arena.cells.len();
    }
}

impl Run<'_> {
    pub(super) fn adjacent(&mut self, vertex: &Node) -> Evaluated {
        let number = self.evaluate(vertex)?;
        let Interpreter { graph, arena, .. } = self.state;
        let graph = graph.as_deref().ok_or(Fault::NoSuchVertex)?;
        let (vertex, start) = (graph.vertex(number).ok_or(Fault::NoSuchVertex)?, arena.cells.len());
        arena.cells.extend(graph.adjacent.of(vertex).iter().map(|&other| graph.number(other)));
        let set = arena.since(start);
        self.make_room(len(set)).map(|()| set)
    }

    pub(super) fn connected_parts(&mut self, of: &Node) -> Evaluated {
        let set = self.evaluate(of)?;
        self.make_room(len(set))?;
        let Interpreter { graph, arena, .. } = self.state;
        let (members, mut steps) = (arena.members(set), 0);
        let mut pieces = Pieces((0..members.len()).collect());
        if *member_type(of) == Type::Number {
            let graph = graph.as_deref().ok_or(Fault::NoSuchVertex)?;
            for (place, &number) in members.iter().enumerate() {
                for &other in graph.adjacent.of(graph.vertex(number).ok_or(Fault::NoSuchVertex)?) {
                    steps += 1;
                    if let Ok(other) = members.binary_search(&graph.number(other)) {
                        pieces.join(place, other);
                    }
                }
            }
        } else {
            let mut ends = Vec::new();
            for (place, &pair) in members.iter().enumerate() {
                ends.extend(arena.members(pair).iter().map(|&end| (end, place)));
            }
            ends.sort_unstable();
            steps = ends.len() as u64;
            for both in ends.windows(2).filter(|both| both[0].0 == both[1].0) {
                pieces.join(both[0].1, both[1].1);
            }
        }
        let mut order = Vec::from_iter((0..members.len()).map(|place| (pieces.root(place), place)));
        order.sort_unstable();
        let first = arena.gathered.len();
        for piece in order.chunk_by(|a, b| a.0 == b.0) {
            let start = arena.cells.len();
            piece.iter().for_each(|&(_, place)| arena.cells.push(arena.members(set)[place]));
            arena.gathered.push(arena.since(start));
        }
        let parts = arena.collect(first);
        self.spend(50 * (steps + len(set) as u64)).map(|()| parts)
    }
}
