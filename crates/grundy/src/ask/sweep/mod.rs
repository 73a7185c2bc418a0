//! The answers for a whole family of positions.
