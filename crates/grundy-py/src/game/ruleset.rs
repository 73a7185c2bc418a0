//! A Python game as a ruleset of the library, which gives it sums with other games, misère play and the working.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy::{Error, Flow, Moves};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::numbering::{Key, Part};
use super::search::{Question, Search, options_of};
use super::{BYTES_OF_AN_OBJECT, Memo, blaming_a_list};
use crate::error::passing_through;
use crate::positions::Position;

/// One of the function's positions. The library holds it without the GIL, and compares only its number.
#[derive(Clone)]
struct Piece {
    key: Key,
    object: Arc<Py<PyAny>>,
    /// The position of which it was an option, to explain a failure.
    parent: Option<Arc<Py<PyAny>>>,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Piece {}

impl Hash for Piece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// The piece at `place` gives way to those in `left`.
struct Replacement {
    place: usize,
    left: Vec<Piece>,
}

struct Function {
    function: Py<PyAny>,
    memo: Py<Memo>,
    name: String,
    description: Option<String>,
}

impl Function {
    fn pieces(&self, parts: Vec<Part>, parent: Option<&Piece>) -> PyResult<Vec<Piece>> {
        let piece = |part: Part| {
            let (key, object) = (part.key, self.memo.get().numbering.first_equal(part)?);
            Ok(Piece { key, object: Arc::new(object.unbind()), parent: parent.map(|parent| parent.object.clone()) })
        };
        parts.into_iter().map(piece).collect()
    }

    /// Lists the options of one piece, each once, however often the function gives it.
    fn moves_of(&self, py: Python, place: usize, piece: &Piece, moves: &mut Moves<Replacement>) -> PyResult<Flow> {
        let mut seen = HashSet::new();
        for option in options_of(self.function.bind(py), piece.object.bind(py))? {
            py.check_signals()?;
            let mut parts = Vec::new();
            self.memo.get().numbering.add_parts(option?, &mut parts)?;
            let mut keys = Vec::from_iter(parts.iter().map(|part| part.key));
            keys.sort_unstable();
            if seen.insert(keys)
                && let Err(halt) = moves.add(Replacement { place, left: self.pieces(parts, Some(piece))? })
            {
                return Ok(Err(halt));
            }
        }
        Ok(Ok(()))
    }

    fn explained(&self, py: Python, piece: &Piece, error: PyErr) -> PyErr {
        match &piece.parent {
            Some(parent) => blaming_a_list(self.function.bind(py), parent.bind(py), piece.object.bind(py), error),
            None => error,
        }
    }
}

/// The pieces as Python prints them.
fn written(pieces: &[Piece]) -> String {
    if pieces.is_empty() {
        return "[]".into();
    }
    Python::attach(|py| Vec::from_iter(pieces.iter().map(|piece| format!("{:?}", piece.object.bind(py)))).join(" "))
}

impl grundy::Ruleset for Function {
    type Position = Vec<Piece>;
    type Move = Replacement;

    fn name(&self) -> String {
        self.name.clone()
    }

    fn describe(&self) -> String {
        self.description.clone().unwrap_or_else(|| format!("move to any option that the function {} gives", self.name))
    }

    fn moves(&self, pieces: &Vec<Piece>, moves: &mut Moves<Replacement>) -> Flow {
        Python::attach(|py| {
            for (place, piece) in pieces.iter().enumerate() {
                let listed = self.moves_of(py, place, piece, moves);
                listed.map_err(|error| passing_through(self.explained(py, piece, error)))??;
            }
            Ok(())
        })
    }

    fn play(&self, pieces: &Vec<Piece>, made: &Replacement) -> Vec<Piece> {
        [&pieces[..made.place], &made.left, &pieces[made.place + 1..]].concat()
    }

    fn name_position(&self, pieces: &Vec<Piece>) -> String {
        written(pieces)
    }

    fn name_move(&self, pieces: &Vec<Piece>, made: &Replacement) -> String {
        let moved = &pieces[made.place..=made.place];
        let name = format!("{} to {}", written(moved), written(&made.left));
        // Equal pieces would have moves of the same name.
        if pieces[..made.place].contains(&moved[0]) { format!("{name} in piece {}", made.place + 1) } else { name }
    }

    fn describe_move(&self, pieces: &Vec<Piece>, made: &Replacement) -> String {
        format!("move {}", self.name_move(pieces, made))
    }

    fn components(&self, pieces: &Vec<Piece>) -> Vec<Vec<Piece>> {
        pieces.iter().map(|piece| vec![piece.clone()]).collect()
    }

    fn heap_bytes(&self, pieces: &Vec<Piece>) -> usize {
        pieces.len() * BYTES_OF_AN_OBJECT
    }

    fn search(
        &self,
        pieces: &Vec<Piece>,
        watch: &mut dyn FnMut(usize, u64) -> Result<(), Error>,
    ) -> Result<Option<u64>, Error> {
        let mut limit = None;
        let value = Python::attach(|py| {
            // Any exception stops the search. The limit is then reported in its place.
            let watch = &mut |positions, bytes| {
                limit = watch(positions, bytes).err();
                if limit.is_some() { Err(PyKeyboardInterrupt::new_err(())) } else { Ok(()) }
            };
            let parts = pieces.iter().map(|piece| Part { key: piece.key, position: piece.object.bind(py).clone() });
            Search::new(self.memo.get(), self.function.bind(py), watch).settle(parts.collect(), Question::Value)
        });
        value.map(|value| Some(value.into())).map_err(|error| limit.unwrap_or_else(|| passing_through(error)))
    }
}

#[pyclass(frozen, module = "grundy._core")]
pub struct Ruleset(grundy::Game<Function>);

#[pymethods]
impl Ruleset {
    #[new]
    fn new(function: Py<PyAny>, memo: Py<Memo>, name: String, description: Option<String>) -> Self {
        Self(grundy::Game::new(Function { function, memo, name, description }))
    }

    fn position(&self, sum: &Bound<PyTuple>) -> PyResult<Position> {
        let function = self.0.ruleset();
        let pieces = function.pieces(function.memo.get().numbering.parts(sum)?, None)?;
        Ok(Position { inner: self.0.position(pieces), reads_back: false })
    }

    fn parts(&self, py: Python, position: &Position) -> Vec<Py<PyAny>> {
        self.0.parts(&position.inner).flatten().map(|piece| piece.object.clone_ref(py)).collect()
    }
}
