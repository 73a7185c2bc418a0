//! The P-positions of a range.
