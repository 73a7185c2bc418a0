//! One file for each kind of position.

pub(crate) mod heaps;
pub(crate) mod kayles;
pub(crate) mod treblecross;
