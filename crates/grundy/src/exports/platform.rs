//! Public names.

pub use crate::base::error::{Flow, Halt};
