//! A judge's input.
