//! The grounds on which a value rests.

use std::fmt;

/// Where a value came from. Each ground but [`Assumed`](Self::Assumed) is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ground {
    /// A formula for every position of the game.
    Formula,
    /// A proved period.
    Period,
    /// A table computed from the rules.
    Table,
    /// A search of the positions that can be reached.
    Search,
    /// A misère quotient that has passed its check.
    Quotient,
    /// A law that the user asked to assume. It agrees with a table, and is not proved.
    Assumed,
}

impl fmt::Display for Ground {
    /// Writes `formula`, `period`, `table`, `search`, `quotient` or `assumed`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Formula => "formula",
            Self::Period => "period",
            Self::Table => "table",
            Self::Search => "search",
            Self::Quotient => "quotient",
            Self::Assumed => "assumed",
        })
    }
}
