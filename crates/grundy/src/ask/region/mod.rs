//! A region of positions.
