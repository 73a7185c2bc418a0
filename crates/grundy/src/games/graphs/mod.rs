//! Games on graphs.

mod digraph;
mod geography;
mod hackenbush;
pub(crate) mod kayles;
#[cfg(test)]
pub(super) mod naive;
mod poset;
mod searches;
mod subset;
#[cfg(test)]
mod tests;

use crate::model::entry::CatalogEntry;

pub(crate) const ENTRIES: &[CatalogEntry] = &[
    kayles::ON_NODES,
    kayles::ON_ARCS,
    hackenbush::ENTRY,
    digraph::ENTRY,
    geography::ON_VERTICES,
    geography::ON_EDGES,
    poset::ENTRY,
];
