//! `grundy.guess`, and the laws that other questions assume.

use grundy::{BigUint, Error, ErrorKind, Guess, GuessedLaw, Guessing, Prediction};
use pyo3::prelude::*;

use crate::error::{in_text, raised};
use crate::job::Job;
use crate::positions::{Position, parser};
use crate::ranges::{Ends, Scope};
use crate::sweep::{Parts, instances};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Guessed>()?;
    module.add_function(wrap_pyfunction!(guess, module)?)?;
    module.add_function(wrap_pyfunction!(guess_family, module)?)?;
    module.add_function(wrap_pyfunction!(assuming, module)?)?;
    module.add_function(wrap_pyfunction!(rule_for_law, module)?)
}

#[pyclass(frozen, module = "grundy._core")]
struct Guessed(Guess);

/// A value, or `P` or `N`.
#[derive(IntoPyObject)]
enum Predicted {
    Value(BigUint),
    Outcome(String),
}

#[pymethods]
impl Guessed {
    /// The JSON object that the command prints.
    fn verdict(&self) -> String {
        self.0.json().to_string()
    }

    /// Each law as a function in Python and in C++.
    fn functions(&self) -> Vec<(String, String)> {
        self.0.laws.iter().map(|law: &GuessedLaw| (law.python(), law.cpp())).collect()
    }

    fn predict(&self, py: Python, job: &Job, position: Vec<BigUint>) -> PyResult<Option<Predicted>> {
        let prediction = job.ask(py, |solver| solver.predict(&self.0, &position).map_err(raised))?;
        Ok(prediction.map(|prediction| match prediction {
            Prediction::Value(value) => Predicted::Value(value.to_biguint()),
            outcome => Predicted::Outcome(outcome.to_string()),
        }))
    }
}

fn guessing(losing: bool) -> Guessing {
    if losing { Guessing::new().losing() } else { Guessing::new() }
}

#[pyfunction]
fn guess(py: Python, job: &Job, scope: &Scope, last: Option<u64>, losing: bool) -> PyResult<Guessed> {
    let guessing = guessing(losing).within(scope.region((0, last.unwrap_or(u64::MAX))));
    let guessing = last.into_iter().fold(guessing, Guessing::to);
    job.ask(py, |solver| solver.guess(&scope.rule, &guessing).map(Guessed).map_err(raised))
}

#[pyfunction]
fn guess_family(py: Python, job: &Job, template: Parts, lets: Vec<String>, losing: bool) -> PyResult<Guessed> {
    let parser = parser(&lets)?;
    let instances = instances(template, &parser)?;
    job.ask(py, |solver| solver.guess_family(instances, &parser, &guessing(losing)).map(Guessed).map_err(raised))
}

/// The scope with its values from a law, once that has passed a table, and the notes that say so.
#[pyfunction]
fn assuming(py: Python, job: &Job, scope: &Scope, ends: Ends, law: &str) -> PyResult<(Scope, Vec<String>)> {
    let (rule, region) = (&scope.rule, scope.region(ends));
    let law = scope.parser.law(law, rule).map_err(in_text(law))?;
    let assumption = job.ask(py, |solver| solver.assume(rule, &law, Some(&region)).map_err(raised))?;
    let notes = assumption.notes();
    if assumption.counterexample().is_some() {
        return Err(raised(Error::new(ErrorKind::Input, notes.join("; "))));
    }
    let mut assumed = scope.clone();
    assumed.assumption = Some(assumption);
    Ok((assumed, notes))
}

#[pyfunction]
fn rule_for_law(position: &Position) -> PyResult<String> {
    Ok(position.inner.rule_for_law().map_err(raised)?.to_string())
}
