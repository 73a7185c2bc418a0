//! The kernels that fill a table. Each stores only exact values, so any can be stopped and resumed.

mod coins;
mod dense;
mod folded;
mod general;
mod knapsack;
mod many_parts;
mod multiset;
mod octal;
mod planes;
mod scattered;
mod sparse;
#[cfg(test)]
mod tests;
mod typed;
mod value_set;
mod vector;
mod window;

pub(super) use folded::{Recurrence, Stepper};
pub(super) use general::equal_splits;
pub(super) use knapsack::Knapsack;
pub(crate) use sparse::Classes;

use super::{HeapRule, Table, TableRule};
use crate::base::error::Result;
use crate::base::job::Work;

pub(super) trait Kernel: Send {
    /// Extends `table` to `len` heaps. A new kernel can take up a table of any length, and it alone may then fill it.
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()>;

    /// The memory that the kernel holds, beside the table.
    fn bytes(&self) -> u64;
}

pub(super) fn for_recipe(table_rule: &TableRule) -> Box<dyn Kernel> {
    match table_rule {
        TableRule::Heap(rule) => for_rule(rule),
        TableRule::Coins(turning) => coins::for_turning(turning),
        TableRule::CoinProduct(_) => unreachable!("a rule on pairs has no nim-sequence"),
        TableRule::Typed(program) => Box::new(typed::Typed::new(program)),
    }
}

pub(super) fn for_rule(rule: &HeapRule) -> Box<dyn Kernel> {
    match rule {
        HeapRule::Subtraction(amounts) => window::for_amounts(amounts),
        HeapRule::TakeAndBreak(code) => match (octal::Octal::new(code), many_parts::ManyParts::new(code)) {
            (Some(kernel), _) => Box::new(kernel),
            (_, Some(kernel)) => Box::new(kernel),
            _ => Box::new(general::General::new(code)),
        },
    }
}

/// The division with the fewest rare heaps, and their number, if the rule's moves leave at most two heaps. `counts`
/// has how often each value occurs on even and on odd heaps.
pub(crate) fn best_classes(rule: &HeapRule, counts: &[[i64; 2]]) -> Option<(Classes, u64)> {
    let HeapRule::TakeAndBreak(code) = rule else { return None };
    Some(Classes::best(counts, octal::Moves::new(code)?.split_parity()))
}

/// The division into rare and common values, if the rule has one and the table bears it out.
pub(crate) fn rare_classes(rule: &HeapRule, table: &Table) -> Option<Classes> {
    let (HeapRule::TakeAndBreak(code), Table::Narrow(values)) = (rule, table) else { return None };
    let mut census = sparse::Census::default();
    census.catch_up(values);
    let plan = census.plan(octal::Moves::new(code)?.split_parity())?;
    // In a short table, some mask does well by chance.
    (values.len() >= 200 && plan.rare_share <= 0.2).then(|| plan.classes.within(census.largest() as u16))
}
