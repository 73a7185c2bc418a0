//! Games on heaps: their rules, nim-sequences, periods and winning moves.

mod amounts;
mod code;
mod describe;
mod facts;
mod kernel;
mod legal;
#[cfg(test)]
pub(crate) mod naive;
mod options;
mod partitions;
mod pattern;
mod rule;
mod sequence;
mod table;
#[cfg(test)]
mod tests;
mod theorem;

pub(crate) use amounts::{Amounts, Run};
pub(crate) use code::{Code, Count, Digit, Shape};
pub(crate) use facts::{Facts, Law};
pub(crate) use kernel::{Classes, rare_classes};
pub(crate) use pattern::Pattern;
pub(crate) use rule::{HeapRule, Recipe};
pub(crate) use sequence::Sequence;
pub(crate) use table::{Table, each_width};
pub(crate) use theorem::Theorem;
