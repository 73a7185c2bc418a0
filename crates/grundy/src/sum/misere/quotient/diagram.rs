//! The exact set of losing positions, as a decision diagram.
//!
//! A position is a count of each kind of heap, and each kind is a level, above those of its options. A set of
//! positions is a node: for each count at its level, a set at lower levels. That list is kept as a start and a cycle.
//! The losing positions with one more of a heap follow from those with one fewer, so the list is worked out in order
//! until it repeats. It always does if the quotient is finite. The elements of the quotient are then the different
//! sets "what loses beside this position".

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::check::LARGEST_ORDER;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::interner::Interner;
use crate::base::job::Work;

/// Each level takes a few frames of the stack.
const MOST_LEVELS: usize = 1000;

pub(super) type Node = u32;
const NONE: Node = 0;
const ALL: Node = 1;

type Memo = HashMap<(u32, u32), Node, FixedState>;

pub(super) struct Diagram {
    /// Each is its level, where its cycle starts, and its children. A set that ignores a level has no node there.
    nodes: Interner,
    /// For each level from 1, the levels that each move leaves.
    levels: Vec<Vec<Vec<u32>>>,
    /// For each level from 1, whether a position may have only one heap of all such levels.
    is_single: Vec<bool>,
    unions: Memo,
    shifts: Memo,
    moves: Memo,
    kernels: Memo,
    /// The nodes that are being made, end to end.
    drafts: Vec<u32>,
}

pub(super) fn too_large() -> Error {
    Error::new(
        ErrorKind::Size,
        format!("the quotient passes the limit of {LARGEST_ORDER} elements, and may be infinite"),
    )
}

impl Diagram {
    pub fn new() -> Result<Self> {
        let (mut nodes, (unions, shifts, moves, kernels)) = (Interner::default(), Default::default());
        nodes.add(&[0, 0, NONE])?;
        nodes.add(&[0, 0, ALL])?;
        Ok(Self {
            nodes,
            levels: Vec::new(),
            is_single: Vec::new(),
            unions,
            shifts,
            moves,
            kernels,
            drafts: Vec::new(),
        })
    }

    pub fn bytes(&self) -> u64 {
        let memos = [&self.unions, &self.shifts, &self.moves, &self.kernels];
        self.nodes.bytes() + memos.iter().map(|memo| 15 * memo.capacity() as u64).sum::<u64>()
    }

    pub fn top(&self) -> u32 {
        self.levels.len() as u32
    }

    /// The level of a heap with these options. One with none is at 0, and is no heap at all.
    pub fn level_for(&mut self, options: Vec<Vec<u32>>, is_single: bool) -> Result<u32> {
        let is_twin = |level: (&Vec<Vec<u32>>, &bool)| level == (&options, &is_single);
        if options.is_empty() {
            return Ok(0);
        } else if let Some(twin) = self.levels.iter().zip(&self.is_single).position(is_twin) {
            return Ok(twin as u32 + 1);
        } else if self.levels.len() == MOST_LEVELS {
            return Err(Error::new(
                ErrorKind::Size,
                format!("the quotient still changes after {MOST_LEVELS} different heaps"),
            ));
        }
        self.levels.push(options);
        self.is_single.push(is_single);
        Ok(self.top())
    }

    pub fn losing(&mut self, work: &mut Work) -> Result<Node> {
        // The player to move wins the empty position. One with two single heaps is never asked for, and counts as won.
        let (mut empty, mut one_single, mut two_singles) = (ALL, NONE, NONE);
        for level in 1..=self.top() {
            self.drafts = vec![level, 1, empty, NONE];
            empty = self.make(0, work)?;
            if self.is_single[level as usize - 1] {
                self.drafts = vec![level, 2, two_singles, one_single, ALL];
                two_singles = self.make(0, work)?;
                self.drafts = vec![level, 1, one_single, ALL];
                one_single = self.make(0, work)?;
            }
        }
        let won = self.union(empty, two_singles, work)?;
        self.kernel(self.top(), won, work)
    }

    pub fn has_empty(&self, mut set: Node) -> bool {
        while set > ALL {
            set = self.nodes.get(set)[2];
        }
        set == ALL
    }

    /// The lengths of a set's start and of its cycle, at a level that is not below its own.
    #[inline]
    fn shape(&self, set: Node, level: u32) -> (usize, usize) {
        match self.nodes.get(set) {
            [own, start, children @ ..] if *own == level => (*start as usize, children.len() - *start as usize),
            _ => (0, 1),
        }
    }

    #[inline]
    fn child(&self, set: Node, level: u32, count: usize) -> Node {
        match self.nodes.get(set) {
            [own, _, children @ ..] if *own == level && count < children.len() => children[count],
            [own, start, children @ ..] if *own == level => {
                let start = *start as usize;
                children[start + (count - start) % (children.len() - start)]
            }
            _ => set,
        }
    }

    /// Finishes the draft from `at` on, with its shortest cycle and start.
    fn make(&mut self, at: usize, work: &mut Work) -> Result<Node> {
        let (mut start, children) = (self.drafts[at + 1] as usize, &self.drafts[at + 2..]);
        work.spend(200 + 100 * children.len() as u64)?;
        let cycle = &children[start..];
        let repeats = |len: &usize| cycle.len().is_multiple_of(*len) && cycle[*len..] == cycle[..cycle.len() - len];
        let period = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
        while start > 0 && children[start - 1] == children[start - 1 + period] {
            start -= 1;
        }
        self.drafts[at + 1] = start as u32;
        let known = self.nodes.len();
        let node = if start + period == 1 {
            self.drafts[at + 2]
        } else {
            self.nodes.add(&self.drafts[at..at + 2 + start + period])?
        };
        self.drafts.truncate(at);
        if self.nodes.len() > known && known.is_multiple_of(1024) {
            // A table holds its old entries while it doubles.
            work.afford(5 * self.bytes() / 2)?;
        }
        Ok(node)
    }

    /// A node from its children, which are found in order.
    #[inline]
    fn build(
        &mut self,
        level: u32,
        (start, period): (usize, usize),
        work: &mut Work,
        mut child: impl FnMut(&mut Self, usize, &mut Work) -> Result<Node>,
    ) -> Result<Node> {
        let at = self.drafts.len();
        self.drafts.extend([level, start as u32]);
        for count in 0..start + period {
            let child = child(self, count, work)?;
            self.drafts.push(child);
        }
        self.make(at, work)
    }

    fn union(&mut self, one: Node, other: Node, work: &mut Work) -> Result<Node> {
        let (one, other) = (one.min(other), one.max(other));
        if one == NONE || one == other {
            return Ok(other);
        } else if one == ALL {
            return Ok(ALL);
        } else if let Some(&union) = self.unions.get(&(one, other)) {
            return Ok(union);
        }
        let level = self.nodes.get(one)[0].max(self.nodes.get(other)[0]);
        let (first, second) = (self.shape(one, level), self.shape(other, level));
        let shape = (first.0.max(second.0), num_integer::lcm(first.1, second.1));
        let union = self.build(level, shape, work, |this, count, work| {
            this.union(this.child(one, level, count), this.child(other, level, count), work)
        })?;
        self.unions.insert((one, other), union);
        Ok(union)
    }

    /// The positions that are in `set` once a heap of this level is added.
    pub fn shift(&mut self, set: Node, heap: u32, work: &mut Work) -> Result<Node> {
        let level = self.nodes.get(set)[0];
        if level < heap {
            return Ok(set);
        } else if let Some(&shifted) = self.shifts.get(&(set, heap)) {
            return Ok(shifted);
        }
        let shifted = self.build(level, self.shape(set, level), work, |this, count, work| match level == heap {
            true => Ok(this.child(set, level, count + 1)),
            false => this.shift(this.child(set, level, count), heap, work),
        })?;
        self.shifts.insert((set, heap), shifted);
        Ok(shifted)
    }

    /// The positions beside which a heap of this level has a move into `set`.
    fn movers(&mut self, set: Node, level: u32, work: &mut Work) -> Result<Node> {
        if let Some(&movers) = self.moves.get(&(set, level)) {
            return Ok(movers);
        }
        let mut movers = NONE;
        for option in self.levels[level as usize - 1].clone() {
            work.spend(100)?;
            let shifted = option.iter().try_fold(set, |set, &part| self.shift(set, part, work))?;
            movers = self.union(movers, shifted, work)?;
        }
        self.moves.insert((set, level), movers);
        Ok(movers)
    }

    /// The losing positions of the heaps up to a level, if those in `won` are won by a move elsewhere.
    fn kernel(&mut self, level: u32, won: Node, work: &mut Work) -> Result<Node> {
        if won == ALL || level == 0 {
            return Ok(if won == ALL { NONE } else { ALL });
        } else if let Some(&kernel) = self.kernels.get(&(level, won)) {
            return Ok(kernel);
        }
        let (at, (start, period)) = (self.drafts.len(), self.shape(won, level));
        self.drafts.extend([level, 0]);
        let mut movers = NONE;
        for count in 0.. {
            let below = self.union(self.child(won, level, count), movers, work)?;
            let losing = self.kernel(level - 1, below, work)?;
            // The list repeats once a child comes again at the same place in the cycle of `won`.
            let mut earlier = (start..count).rev().skip(period - 1).step_by(period);
            if let Some(again) = earlier.find(|&earlier| self.drafts[at + 2 + earlier] == losing) {
                self.drafts[at + 1] = again as u32;
                break;
            } else if count > 2 * LARGEST_ORDER {
                return Err(too_large());
            }
            self.drafts.push(losing);
            movers = self.movers(losing, level, work)?;
        }
        let kernel = self.make(at, work)?;
        self.kernels.insert((level, won), kernel);
        Ok(kernel)
    }
}
