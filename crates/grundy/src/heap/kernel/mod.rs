//! The kernels that fill a table. Each stores only exact values, so any can be stopped and resumed.

mod dense;
mod general;
mod knapsack;
mod octal;
mod sparse;
#[cfg(test)]
mod tests;
mod value_set;
mod vector;
mod window;

pub(super) use general::equal_splits;
pub(super) use knapsack::Knapsack;

use super::{HeapRule, Table};
use crate::error::Result;
use crate::job::Work;

pub(super) trait Kernel: Send {
    /// Extends `table`, which only this kernel has filled, to `len` heaps.
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()>;

    /// The memory that the kernel holds, beside the table.
    fn bytes(&self) -> u64;
}

pub(super) fn for_rule(rule: &HeapRule) -> Box<dyn Kernel> {
    match rule {
        HeapRule::Subtraction(amounts) => Box::new(window::Window::new(amounts)),
        HeapRule::TakeAndBreak(code) => match octal::Octal::new(code) {
            Some(kernel) => Box::new(kernel),
            None => Box::new(general::General::new(code)),
        },
    }
}
