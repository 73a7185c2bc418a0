//! Rules that users type: their syntax trees, the machine that lists their moves, and the search for their values.

mod compile;
mod evaluator;
mod expr;
mod filter;
mod flat;
mod interner;
mod interpreter;
mod keyed;
mod machine;
mod marks;
mod memo;
#[cfg(test)]
pub(crate) mod naive;
mod packed;
mod primes;
mod program;
mod rays;
mod recognise;
mod search;
mod sets;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod tree_machine;
mod unrolled;

pub(crate) use compile::Compiled;
pub(crate) use evaluator::Evaluator;
pub(crate) use expr::{Binary, Comparison, Expr, Fault, Unary};
pub(crate) use filter::BLOCK;
pub(crate) use flat::flattened;
pub(crate) use interner::PositionInterner;
pub(crate) use interpreter::{Interpreter, Receiver};
pub(crate) use machine::{Machine, Progression, Visitor};
pub(crate) use marks::Marks;
pub(crate) use program::{Clause, Family, Item, Loop, Program, Set, written};
pub(crate) use recognise::recognise;
pub(crate) use search::RuleSearch;
pub(crate) use sets::Lister;
pub(crate) use unrolled::{Block, Unrolled};

/// For the coordinates of a position, and for the loops of one move.
pub(crate) const MOST_VARIABLES: usize = 16;
/// The values that the loops of one position may take in all.
const MOST_MOVES: u64 = 100_000_000;
/// The parts that one move may leave.
const MOST_PARTS: usize = 1_000_000;
