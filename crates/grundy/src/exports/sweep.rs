//! Public names.

pub use crate::ask::template::{Instance, Instances, Template};
