//! The command's own families, rows and files, with each row as a line of JSON.

use std::path::PathBuf;
use std::time::Duration;

use grundy::ErrorKind;
use grundy_cli::survey::{self, Budget};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

use crate::error::of_command;
use crate::job::Job;

fn budget(to: Option<u64>, time: Option<f64>) -> Budget {
    Budget { to, time: time.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) }
}

#[pyfunction]
pub fn family(pattern: &str, amounts: Option<&str>) -> PyResult<Vec<String>> {
    survey::family(pattern, amounts).map_err(of_command)
}

#[pyfunction]
pub fn survey_row(py: Python<'_>, job: &Job, rule: &str, to: Option<u64>) -> PyResult<String> {
    let (rule, budget) = (crate::positions::rule(rule)?, Budget { to, time: job.time() });
    job.with_job(py, |job| survey::row(&rule, budget, &job).ok_or_else(|| PyKeyboardInterrupt::new_err(())))
}

#[pyfunction]
pub fn survey_failure(rule: &str, is_input: bool, error: String, to: Option<u64>, time: Option<f64>) -> String {
    survey::failed_row(rule, if is_input { ErrorKind::Input } else { ErrorKind::Io }, error, budget(to, time))
}

#[pyfunction]
pub fn read_survey(paths: Vec<PathBuf>) -> PyResult<Vec<String>> {
    survey::read(&paths).map_err(of_command)
}

/// `None` once it is closed.
#[pyclass(module = "grundy._core")]
pub struct SurveyFile(Option<survey::File>);

#[pymethods]
impl SurveyFile {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        survey::File::open(&path).map(|file| Self(Some(file))).map_err(of_command)
    }

    fn settled(&self, rule: &str, to: Option<u64>, time: Option<f64>) -> Option<String> {
        self.0.as_ref()?.settled(rule, budget(to, time))
    }

    fn add(&mut self, row: &str) -> PyResult<()> {
        self.0.as_mut().ok_or_else(|| PyValueError::new_err("the file is closed"))?.add(row).map_err(of_command)
    }

    fn close(&mut self) -> PyResult<()> {
        self.0.take().map_or(Ok(()), survey::File::close).map_err(of_command)
    }
}
