//! The periods of a whole family of rules.
