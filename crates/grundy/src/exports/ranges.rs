//! Public names.

#[doc(hidden)]
pub use crate::ask::compare::{Antidiagonals, FileLayout, PositionList, ValueTable};
pub use crate::ask::contest::ContestCase;
#[doc(hidden)]
pub use crate::ask::contest::ContestShape;
pub use crate::ask::losing::{LosingPositions, LosingSum};
#[doc(hidden)]
pub use crate::ask::region::Bounds;
pub use crate::ask::region::Region;
#[doc(hidden)]
pub use crate::ask::summary::Totals;
