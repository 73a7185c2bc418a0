//! Nim in disguise: games that look like something else, and whose values are an xor all the same.

#[cfg(test)]
pub(super) mod naive;
mod nimble;
mod northcott;
mod poker;
mod rims;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

use num_bigint::BigUint;

use crate::engine::heap::{Amounts, HeapRule, TableRule};
use crate::games::heaps::numbers;
use crate::model::entry::CatalogEntry;
use crate::model::step::{Step, StepKind, Theory, code, xor_of};

pub(crate) const ENTRIES: &[CatalogEntry] = &[nimble::ENTRY, rims::ENTRY, northcott::ENTRY, poker::ENTRY];

/// Why a game with retreats has no misère play.
const NO_MISERE: &str = "its moves can be undone, and only in normal play is the winner sure to end the game";

/// Nim's table of values, for a game in which one `variable` is worth its size.
fn table_of_nim(variable: &str) -> Option<(TableRule, Vec<String>)> {
    Some((nim().into(), vec![variable.into()]))
}

fn nim() -> &'static Arc<HeapRule> {
    static ANY_AMOUNT: LazyLock<Arc<HeapRule>> =
        LazyLock::new(|| Arc::new(HeapRule::Subtraction(Amounts::new(Vec::new(), true))));
    &ANY_AMOUNT
}

/// The working of a position whose `theorem` makes its value the xor of some sizes, which are called `noun`.
fn by_xor(theorem: Step, position: &str, noun: &str, sizes: Vec<BigUint>) -> Theory {
    let value = numbers::xor(&sizes);
    let reduction = Step::new(StepKind::Reduction, format!("The value of {}", code(position)))
        .says(format!("The xor of the {noun} is ${}$.", xor_of(sizes.into_iter())))
        .finding(position, Vec::new(), value.into());
    Theory { steps: vec![theorem, reduction], settles: true }
}
