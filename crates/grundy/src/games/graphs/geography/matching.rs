//! The vertices that some maximum matching misses, by Edmonds's blossom algorithm.
//!
//! A *matching* is a set of edges with no common end, and a vertex is *free* if none of them is at it. An *alternating*
//! path takes edges outside and inside the matching in turn. One that joins two free vertices *augments*: swapping its
//! edges in and out makes the matching larger, and a matching with no such path is maximum.
//!
//! Each round grows a tree of alternating paths from every free vertex. A vertex is *even* if such a path of even length
//! reaches it from its tree's root. An edge between even vertices of two trees completes an augmenting path. Within one
//! tree it closes an odd cycle, a *blossom*, all of whose vertices become even, since a path can go round it either
//! way. A blossom then acts as its *base*, the vertex nearest the root.
//!
//! In a round that augments nothing, the even vertices are just those that some maximum matching misses (Gallai and
//! Edmonds). Paths are recorded by Gabow's labels, so a round takes nearly linear time.

use crate::base::graph::Lists;

const NONE: u32 = u32::MAX;

/// How the path to an even vertex goes.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// It is not even.
    None,
    Root,
    /// To this even vertex, then to its mate, and then along the matched edge.
    After(u32),
    /// Round the blossom that this edge closed.
    Round(u32, u32),
}

pub(super) struct Matching<'a> {
    neighbours: &'a Lists,
    is_present: Vec<bool>,
    mates: Vec<u32>,
    labels: Vec<Label>,
    /// The root of each vertex's tree, or `NONE` outside the trees.
    roots: Vec<u32>,
    /// Following these leads to the base of a vertex's blossom. A vertex in none is its own base.
    bases: Vec<u32>,
    /// The last search for a blossom's base that passed each vertex.
    visits: Vec<u32>,
    searches: u32,
    /// The even vertices, in the order in which their edges are tried.
    queue: Vec<u32>,
}

impl<'a> Matching<'a> {
    /// An empty matching among the vertices that are present.
    pub fn new(neighbours: &'a Lists, is_present: Vec<bool>) -> Self {
        let len = neighbours.len();
        Self {
            neighbours,
            is_present,
            mates: vec![NONE; len],
            labels: vec![Label::None; len],
            roots: vec![NONE; len],
            bases: vec![0; len],
            visits: vec![0; len],
            searches: 0,
            queue: Vec::with_capacity(len),
        }
    }

    /// Once `grow` has returned false, whether some maximum matching misses this vertex.
    pub fn can_miss(&self, vertex: u32) -> bool {
        self.labels[vertex as usize] != Label::None
    }

    /// Runs one round, and returns whether the matching grew.
    pub fn grow(&mut self) -> bool {
        self.queue.clear();
        self.searches = 0;
        for vertex in 0..self.neighbours.len() as u32 {
            let at = vertex as usize;
            (self.labels[at], self.roots[at], self.bases[at], self.visits[at]) = (Label::None, NONE, vertex, 0);
            if self.is_present[at] && self.mates[at] == NONE {
                self.make_even(vertex, Label::Root, vertex);
            }
        }
        let (mut has_grown, mut done) = (false, 0);
        while let Some(&vertex) = self.queue.get(done) {
            done += 1;
            let root = self.roots[vertex as usize];
            for &other in self.neighbours.of(vertex) {
                // A tree whose root has found a mate is spent for this round.
                if self.mates[root as usize] != NONE {
                    break;
                } else if !self.is_present[other as usize] {
                    continue;
                }
                match (self.roots[other as usize], self.labels[other as usize]) {
                    (NONE, _) => {
                        self.roots[other as usize] = root;
                        self.make_even(self.mates[other as usize], Label::After(vertex), root);
                    }
                    (_, Label::None) => {}
                    (other_root, _) if other_root == root => self.close_blossom(vertex, other),
                    (other_root, _) if self.mates[other_root as usize] == NONE => {
                        self.augment(vertex, other);
                        has_grown = true;
                    }
                    _ => {}
                }
            }
        }
        has_grown
    }

    fn make_even(&mut self, vertex: u32, label: Label, root: u32) {
        (self.labels[vertex as usize], self.roots[vertex as usize]) = (label, root);
        self.queue.push(vertex);
    }

    fn base(&mut self, mut vertex: u32) -> u32 {
        while self.bases[vertex as usize] != vertex {
            // Skipping a step keeps later walks short.
            self.bases[vertex as usize] = self.bases[self.bases[vertex as usize] as usize];
            vertex = self.bases[vertex as usize];
        }
        vertex
    }

    /// The next base on the way from a base to the root, or `NONE` at the root.
    fn base_before(&mut self, base: u32) -> u32 {
        if let Label::After(before) = self.labels[base as usize] { self.base(before) } else { NONE }
    }

    fn close_blossom(&mut self, one: u32, other: u32) {
        let ends = [self.base(one), self.base(other)];
        if ends[0] == ends[1] {
            return;
        }
        // The two ways to the root are walked in turn, so that neither goes far past where they meet.
        self.searches += 1;
        let [mut here, mut there] = ends;
        while here == NONE || self.visits[here as usize] != self.searches {
            if here != NONE {
                self.visits[here as usize] = self.searches;
                here = self.base_before(here);
            }
            (here, there) = (there, here);
        }
        let meeting = here;
        for mut base in ends {
            while base != meeting {
                let odd = self.mates[base as usize];
                self.make_even(odd, Label::Round(one, other), self.roots[base as usize]);
                (self.bases[base as usize], self.bases[odd as usize]) = (meeting, meeting);
                base = self.base_before(base);
            }
        }
    }

    /// Matches the ends of an edge between two trees, and swaps the edges on the paths from them to their roots.
    fn augment(&mut self, one: u32, other: u32) {
        let mut waiting = vec![(one, other), (other, one)];
        while let Some((vertex, mate)) = waiting.pop() {
            let former = std::mem::replace(&mut self.mates[vertex as usize], mate);
            // The path ends at the root, or where it has been swapped already.
            if former == NONE || self.mates[former as usize] != vertex {
                continue;
            }
            match self.labels[vertex as usize] {
                Label::After(before) => {
                    self.mates[former as usize] = before;
                    waiting.push((before, former));
                }
                Label::Round(one, other) => waiting.extend([(one, other), (other, one)]),
                Label::Root | Label::None => unreachable!("the path is of even vertices, and a root has no mate"),
            }
        }
    }
}
