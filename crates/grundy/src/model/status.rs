//! How sure a pattern is.

use std::fmt;

/// How sure a [`Period`](crate::Period) or a [`Quotient`](crate::Quotient) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// A theorem applies, and its whole range was checked.
    Proved,
    /// The pattern holds over the last half of the range, and for three periods, in a range of at least 12
    /// heaps. It may fail later.
    Observed,
    /// There is no such pattern in the range.
    Unknown,
    /// A quotient holds up to some heap, and nothing is known of larger ones.
    Partial,
}

impl fmt::Display for Status {
    /// Writes `proved`, `observed`, `unknown` or `partial`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Observed => "observed",
            Self::Unknown => "unknown",
            Self::Partial => "partial",
        })
    }
}
