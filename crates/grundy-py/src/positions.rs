//! The notation, and positions.

use std::sync::LazyLock;

use grundy::{BigUint, Move, Parser, Rule};
use pyo3::prelude::*;

use crate::error::in_text;

#[pyclass(frozen, eq, hash, module = "grundy._core")]
#[derive(PartialEq, Hash)]
pub struct Position {
    pub inner: grundy::Position,
    /// False if a part is from a Python function. Its text would then be refused, or be read as another game.
    #[pyo3(get)]
    pub reads_back: bool,
}

/// A name, words for people, and the position that it leaves.
pub type NamedMove = (String, String, Position);

impl Position {
    pub fn named(&self, made: &Move) -> NamedMove {
        (made.to_string(), made.describe().into(), Self { inner: made.play(), reads_back: self.reads_back })
    }
}

#[pymethods]
impl Position {
    /// With a rule, the text is bare heaps.
    #[new]
    fn new(py: Python, text: &str, lets: Vec<String>, rule: Option<&str>) -> PyResult<Self> {
        py.detach(|| {
            let position = match rule {
                Some(rule) => self::rule(rule)?.position(text),
                None => parser(&lets)?.position(text),
            };
            Ok(Self { inner: position.map_err(in_text(text))?, reads_back: true })
        })
    }

    fn text(&self) -> String {
        self.inner.to_string()
    }

    fn notes(&self) -> Vec<String> {
        self.inner.notes().to_vec()
    }

    fn plus(&self, other: &Self) -> Self {
        Self { inner: &self.inner + &other.inner, reads_back: self.reads_back && other.reads_back }
    }

    fn draw(&self) -> String {
        self.inner.draw()
    }

    fn svg(&self) -> Option<String> {
        self.inner.svg()
    }
}

pub fn parser(lets: &[String]) -> PyResult<Parser> {
    static MEMORY: LazyLock<u64> = LazyLock::new(|| grundy_host::default_memory().unwrap_or(u64::MAX));
    let parser = Parser::new().files(grundy_host::read_file).memory(*MEMORY);
    lets.iter().try_fold(parser, |parser, text| parser.bind(text).map_err(in_text(text)))
}

pub fn rule(text: &str) -> PyResult<Rule> {
    text.parse().map_err(in_text(text))
}

#[pyfunction]
pub fn read_number(text: &str) -> PyResult<BigUint> {
    grundy::parse_number(text).map_err(in_text(text))
}

/// The rule as it prints, its notes, its description and its variables.
#[pyfunction]
pub fn read_rule(text: &str, lets: Vec<String>) -> PyResult<(String, Vec<String>, String, Vec<String>)> {
    let rule = parser(&lets)?.rule(text).map_err(in_text(text))?;
    Ok((rule.to_string(), rule.notes().to_vec(), rule.describe(), rule.variables()))
}
