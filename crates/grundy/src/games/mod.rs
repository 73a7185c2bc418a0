//! One file for each kind of position.

mod boards;
pub(crate) mod chomp;
pub(crate) mod classic;
pub(crate) mod coins;
pub(crate) mod cram;
pub(crate) mod graphs;
pub(crate) mod heaps;
pub(crate) mod kayles;
#[cfg(test)]
pub(crate) mod naive;
mod pins;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod treblecross;
pub(crate) mod typed;
