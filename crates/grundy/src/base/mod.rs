//! What every layer needs: nimbers, errors, limits on work, and words.

pub(crate) mod bits;
pub(crate) mod certificate;
pub(crate) mod error;
pub(crate) mod field;
pub(crate) mod frames;
pub(crate) mod graph;
pub(crate) mod ground;
pub(crate) mod interner;
pub(crate) mod job;
pub(crate) mod nimber;
pub(crate) mod words;
