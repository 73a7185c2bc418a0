//! Graphs with named vertices.
