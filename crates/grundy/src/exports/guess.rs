//! Public names.

pub use crate::ask::guess::{Assumption, Guess, GuessedLaw, Guessing, Law, Prediction, View};
