//! Public names.

pub use crate::ask::survey::{RuleFamily, Survey, SurveyRow};
pub use crate::ask::sweep::{Sweep, SweepRow, Tally};
pub use crate::ask::template::{Instance, Instances, Template};

/// The stored forms of surveys and sweeps, for the command and the Python package. They are not promised.
#[doc(hidden)]
pub mod records {
    pub use crate::ask::survey::Budget;
    pub use crate::ask::survey::records::{Fields, Format, Record, Records};
    pub use crate::ask::survey::workers::Event;
}
