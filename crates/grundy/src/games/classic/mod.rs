//! Named games on numbers. Each has a file or a folder, and the other files are what they share.

pub(super) mod divisors;
mod euclid;
mod fibonacci;
pub(super) mod lowering;
mod moore;
mod naming;
pub(super) mod notation;
mod searched;
mod silver_dollar;
mod staircase;
pub(super) mod strip;
pub(super) mod sylver;
#[cfg(test)]
mod tests;
mod welter;
mod wythoff;

use crate::model::entry::CatalogEntry;

pub(crate) const ENTRIES: &[CatalogEntry] = &[
    wythoff::ENTRY,
    fibonacci::ENTRY,
    euclid::ENTRY,
    euclid::GROSSMAN,
    staircase::ENTRY,
    moore::ENTRY,
    welter::ENTRY,
    silver_dollar::ENTRY,
    sylver::ENTRY,
    divisors::ENTRY,
];
