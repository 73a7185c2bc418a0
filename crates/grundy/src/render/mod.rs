//! Answers and positions as text, pictures and JSON.

pub(crate) mod graph;
pub(crate) mod json;
pub(crate) mod picture;
pub(crate) mod plot;
