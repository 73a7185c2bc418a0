//! Games of every kind, against a naive search.
