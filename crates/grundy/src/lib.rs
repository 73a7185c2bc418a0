//! Solves, explains and plays impartial games: who wins, the nim-value, every winning move, and proved periods.
//!
//! Positions and rules are written in the same notation as on the command line.
//!
//! ```
//! use grundy::{Nimber, Outcome};
//!
//! let answer = grundy::solve("nim 27 18 4")?;
//! assert_eq!(answer.outcome, Outcome::N);
//! assert_eq!(answer.value, Some(Nimber::from(13)));
//! assert_eq!(answer.winning_moves[0].to(), "nim 22 18 4");
//!
//! let values = grundy::values("kayles", 7)?;
//! assert!(values.iter().eq([0, 1, 2, 3, 1, 4, 3, 2]));
//!
//! let period = grundy::period("0.77")?;
//! assert_eq!(period.status, grundy::Status::Proved);
//! assert_eq!(period.period, Some(12u32.into()));
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! A [`Solver`] keeps its tables between questions, and works within the limits of a [`Job`].
//!
//! ```
//! use grundy::{Job, Outcome, Position, Solver};
//!
//! let mut solver = Solver::new(Job::new().memory(64 << 20));
//! let position: Position = "kayles 10^100 + take 1,3,4 from 20".parse()?;
//! for winning_move in solver.solve(&position)?.winning_moves {
//!     let reached: Position = winning_move.to().parse()?;
//!     assert_eq!(solver.solve(&reached)?.outcome, Outcome::P);
//! }
//! # Ok::<(), grundy::Error>(())
//! ```

mod answer;
mod catalog;
mod certificate;
mod checkpoint;
mod compare;
mod count;
mod engines;
mod error;
mod explain;
mod field;
mod games;
mod graph;
mod grid;
mod heap;
mod job;
mod loopy;
mod misere;
mod nimber;
mod notation;
mod period;
mod picture;
mod play;
mod plot;
mod position;
mod rule;
mod search;
mod shelf;
mod solver;
mod summary;
mod term;
mod typed;
mod values;
mod words;

pub use answer::{Answer, Ground, Move, Outcome, Part};
pub use catalog::{CatalogEntry, catalog};
pub use certificate::Verdict;
pub use checkpoint::Subject;
pub use compare::{Comparison, Difference, Formula, Listing, Reference};
pub use count::{Count, Counting};
pub use error::{Error, ErrorKind};
pub use explain::{Markup, Step, StepKind, Trial};
pub use grid::Grid;
pub use job::{Job, Progress};
pub use misere::{Convention, Genus, Quotient};
pub use nimber::{Nimber, mex};
pub use notation::{Parser, parse_number};
pub use num_bigint::BigUint;
pub use period::{Period, Status};
#[doc(hidden)]
pub use picture::scene::Scene;
pub use play::{Level, Mistake};
pub use position::Position;
pub use rule::Rule;
pub use search::{Impartial, Options, Search};
pub use solver::Solver;
pub use summary::{RareHeaps, Summary};
pub use values::{Losing, Values};

/// Solves a position with a default [`Job`]. See [`Solver::solve`].
pub fn solve(position: &str) -> Result<Answer, Error> {
    Solver::default().solve(&position.parse()?)
}

/// The values of heaps 0 to `last`, with a default [`Job`]. See [`Solver::values`].
pub fn values(rule: &str, last: u64) -> Result<Values, Error> {
    Solver::default().values(&rule.parse()?, last)
}

/// Looks for the least period for up to a minute, with a default [`Job`]. See [`Solver::period`].
pub fn period(rule: &str) -> Result<Period, Error> {
    Solver::default().period(&rule.parse()?, None)
}
