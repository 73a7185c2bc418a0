//! One file for each kind of position.

pub(crate) mod classic;
pub(crate) mod coins;
pub(crate) mod heaps;
pub(crate) mod kayles;
#[cfg(test)]
mod naive;
mod pins;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod treblecross;
pub(crate) mod typed;
