//! Finds the variables that hold vertices, so that those print by name, and a count beside them does not.
//!
//! A vertex is a number, so types cannot tell. But slots fall into classes: two are in one class if a value passes from
//! one to the other, or is compared with it. Arithmetic leaves every class. The graph has a class of its own.

use crate::engine::typed::tree::{Clause, Fold, Generator, Node, Op, Tree};
use crate::engine::typed::{Binary, Item};

pub(super) fn mark(tree: &mut Tree) {
    let graph = tree.slots.len();
    let mut classes = Classes { parents: (0..=graph).collect(), graph };
    for each in &tree.moves {
        classes.clauses(&each.clauses);
        for part in &each.parts {
            classes.clauses(&part.clauses);
            for (slot, coordinate) in part.coordinates.iter().enumerate() {
                classes.join(Some(slot), [coordinate]);
            }
        }
    }
    tree.vertex_slots = (0..graph).map(|slot| classes.root(slot) == classes.root(graph)).collect();
    for (variable, &holds_vertices) in tree.variables.iter_mut().zip(&tree.vertex_slots) {
        variable.holds_vertices = holds_vertices;
    }
}

/// Each class is a tree of slots.
struct Classes {
    parents: Vec<usize>,
    /// Stands for the graph, after the real slots.
    graph: usize,
}

impl Classes {
    fn root(&mut self, mut slot: usize) -> usize {
        while self.parents[slot] != slot {
            self.parents[slot] = self.parents[self.parents[slot]];
            slot = self.parents[slot];
        }
        slot
    }

    /// Puts some nodes into one class, which is that of `class` if there is one.
    fn join<'n>(&mut self, mut class: Option<usize>, nodes: impl IntoIterator<Item = &'n Node>) -> Option<usize> {
        for node in nodes {
            let Some(other) = self.class(node) else { continue };
            let (from, to) = (self.root(other), self.root(*class.get_or_insert(other)));
            self.parents[from] = to;
        }
        class
    }

    fn clauses(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            let slots = match clause {
                Clause::For(slot, _) | Clause::Let(slot, _) => std::slice::from_ref(slot),
                Clause::Unpack(slots, _) => slots,
                Clause::If(_) => &[],
            };
            let Some(class) = self.class(clause.node()) else { continue };
            for &slot in slots {
                let (from, to) = (self.root(slot), self.root(class));
                self.parents[from] = to;
            }
        }
    }

    fn generator(&mut self, generator: &Generator) -> Option<usize> {
        self.clauses(&generator.clauses);
        self.class(&generator.element)
    }

    /// The class of the numbers that a node is or holds, if they have one.
    fn class(&mut self, node: &Node) -> Option<usize> {
        // The operands whose numbers pass into the result are joined, and the others are only looked through.
        let operands = node.operands();
        let (passing, others) = match &node.op {
            Op::Slot(slot) => return Some(*slot),
            Op::Vertices | Op::Edges | Op::Adjacent(_) | Op::Parts(_) => return self.join(Some(self.graph), operands),
            Op::Collect(generator) | Op::Fold(Fold::Min | Fold::Max, generator) => return self.generator(generator),
            Op::Fold(_, generator) => return self.generator(generator).and(None),
            Op::Member(..) | Op::Subset { .. } | Op::Compare(..) | Op::Chain(..) => {
                return self.join(None, operands).and(None);
            }
            Op::If { condition, then, otherwise } => (vec![&**then, otherwise], vec![&**condition]),
            Op::Put { of, index, entry } => (vec![&**of, entry], vec![&**index]),
            Op::Index(..) | Op::Slice { .. } | Op::Drop(..) | Op::Repeat(..) | Op::Subsets { .. } => {
                (operands[..1].to_vec(), operands[1..].to_vec())
            }
            Op::Numbers(items) if items.iter().all(|item| matches!(item, Item::One(_))) => (operands, Vec::new()),
            Op::Binary(Binary::Min | Binary::Max, ..) | Op::Sets(..) | Op::Members(_) | Op::Concat(..) => {
                (operands, Vec::new())
            }
            Op::Sorted(_) | Op::Reversed(_) => (operands, Vec::new()),
            _ => (Vec::new(), operands),
        };
        for other in others {
            self.class(other);
        }
        self.join(None, passing)
    }
}
