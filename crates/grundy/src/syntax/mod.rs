//! The pieces of the notation, from which each game reads its own part.
//!
//! Only expressions recurse, and to a limit, so no text can overflow the stack.

pub(crate) mod ast;
mod code;
mod expr;
pub(crate) mod graph;
pub(crate) mod lists;
mod names;
mod number;
mod parser;
mod phrase;
mod scanner;
mod typed;

pub(crate) use code::{code, is_next as is_code};
pub(crate) use expr::ast;
pub(crate) use lists::{cells, heaps, no_tuple_for_a_heap, tuples};
pub(crate) use names::new_name;
pub use number::parse_number;
pub(crate) use number::{number, rectangle};
pub use parser::Parser;
pub(crate) use parser::{File, file};
pub(crate) use phrase::{Amount, Noun, Phrase, Typed, without_part};
pub(crate) use scanner::{Scanner, plain};
#[cfg(test)]
pub(crate) use typed::tests::count_checked;
pub(crate) use typed::{
    Take, checked, coin_moves, is_arrow, number_set, one_position, program, resolve, starts, take_rule,
};
