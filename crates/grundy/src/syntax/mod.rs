//! The pieces of the notation, from which each game reads its own part.
//!
//! Only expressions recurse, and to a limit, so no text can overflow the stack.

mod code;
mod expr;
pub(crate) mod graph;
pub(crate) mod lists;
mod number;
mod parser;
mod phrase;
mod scanner;
mod typed;

pub(crate) use code::{code, is_next as is_code};
pub(crate) use expr::{expr, new_name, resolve};
pub(crate) use lists::{amounts, cells, heaps, no_tuple_for_a_heap, tuples};
pub use number::parse_number;
pub(crate) use number::{number, rectangle};
pub use parser::Parser;
pub(crate) use parser::{File, file};
pub(crate) use phrase::{Amount, Noun, Phrase, Typed, without_part};
pub(crate) use scanner::{Scanner, plain};
pub(crate) use typed::{MOST_VARIABLES, is_arrow, program, take};
