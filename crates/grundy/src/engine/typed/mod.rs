//! Rules that users type: their syntax trees, the machine that lists their moves, and the search for their values.

mod compile;
mod expr;
mod machine;
mod marks;
mod memo;
#[cfg(test)]
pub(crate) mod naive;
mod primes;
mod program;
mod recognise;
mod search;
mod sets;
#[cfg(test)]
mod tests;
#[allow(dead_code)]
pub(crate) mod tree;

pub(crate) use compile::Compiled;
pub(crate) use expr::{Binary, Comparison, Expr, Fault, Unary};
pub(crate) use machine::{Machine, Progression, Visitor};
pub(crate) use marks::Marks;
pub(crate) use program::{Clause, Family, Item, Loop, Program, Set, written};
pub(crate) use recognise::recognise;
pub(crate) use search::Search;
pub(crate) use sets::Lister;

/// For the coordinates of a position, and for the loops of one move.
pub(crate) const MOST_VARIABLES: usize = 16;
