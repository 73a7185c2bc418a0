//! How large a graph may be: the stated limits, and the memory that the user allows.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::bytes;

const MOST_VERTICES: usize = 3_000_000;
const MOST_EDGES: usize = 3_000_000;
/// So that the position, with the rest of its term, reads back.
const LONGEST_WRITTEN: usize = 60 << 20;

/// The size of a graph, which may still be growing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub vertices: usize,
    pub edges: usize,
    /// The bytes of its edges as text.
    pub written: usize,
}

impl Size {
    /// About the most that a game on such a graph takes, apart from a search: the graph, the lists that the game
    /// works out from it, and the few copies of its text that an answer holds.
    pub fn bytes(self) -> u64 {
        (80 * self.vertices + 32 * self.edges + 4 * self.written) as u64
    }
}

/// The memory that a graph may take.
#[derive(Clone, Copy, Default)]
pub(crate) struct Room {
    pub limit: Option<u64>,
    /// What other things hold meanwhile: the text of a file, and the graphs before this one in a sum.
    pub held: u64,
}

impl Room {
    /// Fails if a graph of this size is too large.
    pub fn fit(self, size: Size) -> Result<()> {
        if size.vertices > MOST_VERTICES || size.edges > MOST_EDGES {
            let message = format!("a graph may have at most {MOST_VERTICES} vertices and {MOST_EDGES} edges");
            return Err(Error::new(ErrorKind::Size, message));
        }
        if size.written > LONGEST_WRITTEN {
            let error = Error::new(ErrorKind::Size, "a graph may take at most 60 MiB as a list of edges");
            return Err(error.with_hint("give the vertices shorter names"));
        }
        match self.limit {
            Some(limit) if self.held + size.bytes() > limit => {
                let message = format!("the graph does not fit in the memory limit of {}", bytes(limit.into()));
                Err(Error::new(ErrorKind::Memory, message))
            }
            _ => Ok(()),
        }
    }
}
