//! Runs a rule's tree, one move at a time. It takes positions of any size, and it alone reports faults.

mod arena;
mod collections;
mod evaluate;
mod graph;
mod loops;

use std::sync::Arc;

use self::arena::Arena;
use super::sets::{Lister, Span};
use super::tree::{Clause, Kind, Move, Node, Op, Tree, Type, Value};
use super::{Fault, MOST_MOVES, MOST_PARTS, Visitor};
use crate::base::error::{Error, Flow, Halt};
use crate::base::graph::NumberedGraph;
use crate::base::job::Work;
use crate::base::words::{brief, joined, shortened};

const MOST_MEMBERS: usize = 10_000_000;
/// Handles have 32 bits for a place in the arena.
const MOST_CELLS: usize = 1 << 27;
/// A longer position may be a start, but no move may make it longer still. Play that grows for ever takes time and
/// memory as the square of this.
const LONGEST_GROWN: usize = 5_000;
/// Rough cycles for one turn of a loop, and between reports of the effort.
const TURN: u64 = 100;
const EFFORT_BETWEEN_REPORTS: u64 = 1 << 16;

/// Why evaluation ended early. It is small, so that a result fits in two registers.
#[derive(Clone, Copy, Debug)]
enum Stop {
    Fault(Fault),
    /// The reason is in [`Run::halt`].
    Halted,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

type Evaluated<T = i64> = Result<T, Stop>;

/// Why an expression has no value.
pub(crate) enum Failure {
    Fault(Fault),
    /// The job's time or memory ran out, or it was interrupted.
    Limit(Error),
}

/// Receives moves, with the values that their loops have.
pub(crate) trait Receiver {
    fn work(&mut self) -> &mut Work;

    /// `parts` are the flat positions that the move leaves, end to end.
    fn receive(&mut self, parts: &[i64], made: &Move, interpreter: &Interpreter) -> Flow;
}

impl<V: Visitor> Receiver for V {
    fn work(&mut self) -> &mut Work {
        Visitor::work(self)
    }

    fn receive(&mut self, parts: &[i64], _: &Move, _: &Interpreter) -> Flow {
        self.option(parts)
    }
}

/// For an expression, which makes no moves.
struct NoMoves<'a>(&'a mut Work);

impl Receiver for NoMoves<'_> {
    fn work(&mut self) -> &mut Work {
        self.0
    }

    fn receive(&mut self, _: &[i64], _: &Move, _: &Interpreter) -> Flow {
        Ok(())
    }
}

/// What lasts from one position to the next.
#[derive(Default)]
pub(crate) struct Interpreter {
    arena: Arena,
    slots: Vec<i64>,
    graph: Option<Arc<NumberedGraph>>,
    /// The sets `V` and `E`, where the rule uses them.
    vertices: i64,
    edges: i64,
    lister: Lister,
    /// Spare buffers, so that no loop allocates.
    spare_spans: Vec<Vec<Span>>,
    parts: Vec<i64>,
    /// The cells that the job's memory was found to have room for.
    granted: usize,
    /// The bytes that its user holds, which count against the job's memory too.
    pub beside: u64,
}

/// One position, or one expression, at work.
struct Run<'a> {
    state: &'a mut Interpreter,
    receiver: &'a mut dyn Receiver,
    halt: Option<Halt>,
    turns: u64,
    effort: u64,
    /// The slots of the loops that a fault came out of, the innermost first.
    failed_loops: Vec<usize>,
}

impl Interpreter {
    /// For expressions that have these slots, and no graph.
    pub fn with_slots(slots: usize) -> Self {
        Self { slots: vec![0; slots], ..Self::default() }
    }

    pub fn new(tree: &Tree) -> Self {
        let mut interpreter = Self { graph: tree.graph.clone(), ..Self::with_slots(tree.slots.len()) };
        let (mut has_vertices, mut has_edges) = (false, false);
        tree.each_node(&mut |node| {
            has_vertices |= matches!(node.op, Op::Vertices);
            has_edges |= matches!(node.op, Op::Edges);
        });
        interpreter.store_graph(has_vertices, has_edges);
        interpreter
    }

    pub fn bytes(&self) -> u64 {
        let cells = self.arena.cells.capacity() + self.arena.gathered.capacity() + self.parts.capacity();
        let spans: usize = self.spare_spans.iter().map(Vec::capacity).sum();
        self.lister.bytes() + 8 * cells as u64 + 16 * spans as u64
    }

    /// Reports the moves of a flat position, in the order of the rule's loops.
    pub fn moves(&mut self, tree: &Tree, position: &[i64], receiver: &mut dyn Receiver) -> Flow {
        self.clear();
        let mut rest = position;
        for (slot, ty) in tree.types().iter().enumerate() {
            self.set(slot, ty, &mut rest);
        }
        let (mut run, longest) = (Run::new(self, receiver), position.len().max(LONGEST_GROWN));
        for made in &tree.moves {
            match run.each_way(&made.clauses, true, &mut |run| run.leave(tree, made, longest).map(|()| true)) {
                Ok(_) => {}
                Err(Stop::Halted) => return Err(run.halt.unwrap_or(Halt::Enough)),
                Err(Stop::Fault(fault)) => return Err(run.failed(fault, tree, position).into()),
            }
        }
        Ok(run.receiver.work().spend(run.effort + TURN)?)
    }

    /// The value that a slot has at present.
    pub fn value(&self, slot: usize, ty: &Type) -> Value {
        let mut flat = Vec::new();
        self.arena.store(ty, self.slots[slot], &mut flat);
        Value::unflatten(ty, &mut &flat[..])
    }

    /// Frees all that is not kept for good.
    pub fn clear(&mut self) {
        self.arena.cut_back(0);
        self.arena.gathered.clear();
    }

    /// Takes a slot's value off a flat form.
    pub fn set(&mut self, slot: usize, ty: &Type, flat: &mut &[i64]) {
        self.slots[slot] = self.arena.load(ty, flat);
    }

    /// Gives a slot the value of a node, for good.
    pub fn define(&mut self, slot: usize, node: &Node, work: &mut Work) -> Result<(), Failure> {
        self.slots[slot] = self.run(work, |run| run.evaluate(node))?;
        self.arena.kept = self.arena.cells.len();
        Ok(())
    }

    /// The value of a node that is a number.
    pub fn number(&mut self, node: &Node, work: &mut Work) -> Result<i64, Failure> {
        self.run(work, |run| run.evaluate(node))
    }

    /// Replaces `flat` by the value of a node.
    pub fn flat(&mut self, node: &Node, flat: &mut Vec<i64>, work: &mut Work) -> Result<(), Failure> {
        self.run(work, |run| run.evaluate(node).and_then(|value| run.flatten(&node.ty, value, flat)))
    }

    /// Reports the flat form of each member that a loop over a node meets, until `found` returns false.
    pub fn each_member(
        &mut self,
        node: &Node,
        work: &mut Work,
        found: &mut dyn FnMut(&[i64]) -> bool,
    ) -> Result<bool, Failure> {
        let (member, mut flat) = (node.ty.member().unwrap_or(&Type::Number), Vec::new());
        self.run(work, |run| {
            run.each_member(node, false, &mut |run, value| run.flatten(member, value, &mut flat).map(|()| found(&flat)))
        })
    }

    fn run<T>(&mut self, work: &mut Work, task: impl FnOnce(&mut Run) -> Evaluated<T>) -> Result<T, Failure> {
        let mut receiver = NoMoves(work);
        let mut run = Run::new(self, &mut receiver);
        let result = task(&mut run);
        let (effort, halt) = (run.effort, run.halt);
        match (result, halt) {
            (Ok(value), _) => work.spend(effort + TURN).map(|()| value).map_err(Failure::Limit),
            (Err(Stop::Fault(fault)), _) => Err(Failure::Fault(fault)),
            (Err(Stop::Halted), Some(Halt::Failed(error))) => Err(Failure::Limit(error)),
            (Err(Stop::Halted), _) => unreachable!("only a receiver of moves can have enough"),
        }
    }
}

impl<'a> Run<'a> {
    fn new(state: &'a mut Interpreter, receiver: &'a mut dyn Receiver) -> Self {
        Self { state, receiver, halt: None, turns: 0, effort: 0, failed_loops: Vec::new() }
    }

    fn halted(&mut self, halt: impl Into<Halt>) -> Stop {
        self.halt = Some(halt.into());
        Stop::Halted
    }

    #[inline]
    fn spend(&mut self, effort: u64) -> Evaluated<()> {
        self.effort += effort;
        if self.effort < EFFORT_BETWEEN_REPORTS {
            return Ok(());
        }
        let effort = std::mem::take(&mut self.effort);
        self.receiver.work().spend(effort).map_err(|error| self.halted(error))
    }

    /// Checks the limits before a collection of so many members is made.
    #[inline]
    fn make_room(&mut self, members: usize) -> Evaluated<()> {
        if members > MOST_MEMBERS {
            return Err(Fault::LongCollection.into());
        }
        let cells = self.state.arena.cells.len() + self.state.arena.gathered.len() + self.state.parts.len() + members;
        if cells > self.state.granted {
            self.ask_for(cells)?;
        }
        self.spend(4 * members as u64)
    }

    #[cold]
    fn ask_for(&mut self, cells: usize) -> Evaluated<()> {
        if cells > MOST_CELLS {
            return Err(Fault::LongCollection.into());
        }
        // A member may be both gathered and in the arena.
        let granted = cells + cells / 4 + 64;
        let bytes = self.state.beside + self.state.lister.bytes() + 16 * granted as u64;
        self.receiver.work().afford(bytes).map_err(|error| self.halted(error))?;
        self.state.granted = granted;
        Ok(())
    }

    fn flatten(&mut self, ty: &Type, value: i64, flat: &mut Vec<i64>) -> Evaluated<()> {
        self.make_room(self.state.arena.flat_len(ty, value).min(u32::MAX.into()) as usize)?;
        flat.clear();
        self.state.arena.store(ty, value, flat);
        Ok(())
    }

    /// Reports the move at the slots' present values, unless it leaves a negative number.
    fn leave(&mut self, tree: &Tree, made: &Move, longest: usize) -> Evaluated<()> {
        self.state.parts.clear();
        let (mut count, mut is_too_long, mut is_negative) = (0, false, false);
        for part in &made.parts {
            self.each_way(&part.clauses, true, &mut |run| {
                count += 1;
                if count > MOST_PARTS {
                    return Err(Fault::ManyParts.into());
                }
                let start = run.state.parts.len();
                for (node, variable) in part.coordinates.iter().zip(&tree.variables) {
                    run.push_coordinate(node, variable.kind)?;
                }
                is_too_long |= run.state.parts.len() - start > longest;
                is_negative |= run.state.parts[start..].iter().any(|&number| number < 0);
                Ok(true)
            })?;
        }
        if is_negative {
            return Ok(());
        } else if is_too_long {
            return Err(Fault::LongPosition.into());
        }
        self.receiver.receive(&self.state.parts, made, self.state).map_err(|halt| self.halted(halt))
    }

    fn push_coordinate(&mut self, node: &Node, kind: Kind) -> Evaluated<()> {
        let value = self.evaluate(node)?;
        self.make_room((self.state.arena.flat_len(&node.ty, value) - 1).min(u32::MAX.into()) as usize)?;
        let Interpreter { arena, parts, .. } = self.state;
        if kind == Kind::Heaps {
            let start = parts.len();
            parts.push(0);
            parts.extend(arena.members(value).iter().filter(|&&heap| heap != 0));
            parts[start + 1..].sort_unstable();
            parts[start] = (parts.len() - start - 1) as i64;
        } else {
            arena.store(&node.ty, value, parts);
        }
        Ok(())
    }

    #[cold]
    fn failed(&self, fault: Fault, tree: &Tree, position: &[i64]) -> Error {
        let mut loops = Vec::new();
        for &slot in self.failed_loops.iter().rev().filter(|&&slot| !tree.names[slot].is_empty()) {
            if self.state.arena.flat_len(&tree.slots[slot], self.state.slots[slot]) <= MOST_MEMBERS as u64 {
                loops.push(format!(
                    "{} = {}",
                    brief(&tree.names[slot]),
                    brief(self.state.value(slot, &tree.slots[slot]))
                ));
            }
        }
        let with = if loops.is_empty() { String::new() } else { format!(" with {}", joined(loops, " and ")) };
        let position = shortened(tree.written(&tree.values(position)), 100);
        let error = fault.at(format!("at position {position}{with}, in `{}`", shortened(tree, 100)));
        match fault {
            Fault::LongPosition => error.with_hint("if the rule can grow for ever, bound it with `if`"),
            _ => error,
        }
    }

    /// Counts turns of a loop against the limit for one position.
    #[inline]
    fn count_turns(&mut self, turns: u64) -> Evaluated<()> {
        self.turns = self.turns.saturating_add(turns);
        if self.turns <= MOST_MOVES { Ok(()) } else { Err(Fault::ManyMoves.into()) }
    }
}

impl Tree {
    /// Visits every node of every move.
    pub(super) fn each_node(&self, visit: &mut dyn FnMut(&Node)) {
        let mut nodes: Vec<&Node> = Vec::new();
        for made in &self.moves {
            nodes.extend(made.clauses.iter().map(Clause::node));
            for part in &made.parts {
                nodes.extend(part.clauses.iter().map(Clause::node).chain(&part.coordinates));
            }
        }
        while let Some(node) = nodes.pop() {
            visit(node);
            nodes.extend(node.operands());
        }
    }
}
