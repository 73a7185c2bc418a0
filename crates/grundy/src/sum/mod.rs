//! The theorems on sums, for each convention.

pub(crate) mod loopy;
pub(crate) mod misere;
