//! One file for each kind of position.

pub(crate) mod heaps;
pub(crate) mod kayles;
mod pins;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod treblecross;
pub(crate) mod typed;
