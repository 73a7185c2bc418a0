//! `grundy.Game`: a game that a Python function gives, and the memo of its values.

mod numbering;
mod ruleset;
mod search;

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::FixedState;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use self::numbering::{Key, Numbering};
pub use self::ruleset::Ruleset;
use self::search::{Fact, Question, Search};

/// Roughly what Python holds for a position: the object, its number, and its places in a list and a dictionary.
const BYTES_OF_AN_OBJECT: usize = 250;

type Facts = HashMap<Key, Fact, FixedState>;

/// The function is passed to each call, and not kept. It may refer to its own game, and Python cannot collect a
/// circle of references that passes through Rust.
#[pyclass(frozen, module = "grundy._core")]
pub struct Memo {
    numbering: Numbering,
    /// Never locked while Python runs, so threads can share a game, and its function may ask it for values.
    facts: Mutex<Facts>,
    most_positions: usize,
}

#[pymethods]
impl Memo {
    #[new]
    fn new(py: Python, most_positions: u64) -> Self {
        let most_positions = most_positions.try_into().unwrap_or(usize::MAX);
        Self { numbering: Numbering::new(py), facts: Mutex::default(), most_positions }
    }

    /// The value of a sum.
    fn value<'py>(&self, function: &Bound<'py, PyAny>, sum: &Bound<'py, PyTuple>) -> PyResult<u32> {
        Search::new(self, function, &mut |_, _| Ok(())).settle(self.numbering.parts(sum)?, Question::Value)
    }

    /// Whether the player to move loses a sum.
    fn loses<'py>(&self, function: &Bound<'py, PyAny>, sum: &Bound<'py, PyTuple>) -> PyResult<bool> {
        Ok(Search::new(self, function, &mut |_, _| Ok(())).settle(self.numbering.parts(sum)?, Question::Outcome)? == 0)
    }
}

impl Memo {
    #[inline]
    fn facts(&self) -> MutexGuard<'_, Facts> {
        self.facts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A table that grows holds its old self and one twice the size.
    fn bytes(&self, py: Python) -> usize {
        3 * self.facts().capacity() * size_of::<(Key, Fact)>() + self.numbering.objects(py) * BYTES_OF_AN_OBJECT
    }
}

/// A function of `grundy._faults`, which words the errors.
fn helper<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("grundy._faults")?.getattr(name)
}

fn fault(made: PyResult<Bound<PyAny>>) -> PyErr {
    made.map_or_else(|error| error, PyErr::from_value)
}

/// The function's own exception at `part`, unless it comes of a list that was meant as one position.
fn blaming_a_list(function: &Bound<PyAny>, parent: &Bound<PyAny>, part: &Bound<PyAny>, error: PyErr) -> PyErr {
    let py = function.py();
    match helper(py, "list_mistake").and_then(|helper| helper.call1((function, parent, part, error.value(py)))) {
        Ok(mistake) if !mistake.is_none() => PyErr::from_value(mistake),
        _ => error,
    }
}
