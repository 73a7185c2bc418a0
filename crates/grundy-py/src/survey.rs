//! The parts of a survey, since Python hands out the games itself, perhaps to a cluster. A row is a line of JSON.

use std::path::{Path, PathBuf};
use std::time::Duration;

use grundy::records::{Budget, Event, Format, Record, Records};
use grundy::{Error, ErrorKind, RuleFamily, SurveyRow};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

use crate::error::raised;
use crate::job::Job;

fn budget(to: Option<u64>, time: Option<f64>) -> Budget {
    Budget { to, time: time.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) }
}

#[pyfunction]
pub fn family(pattern: &str, amounts: Option<(u64, u64)>) -> PyResult<Vec<String>> {
    let path = pattern.strip_prefix("file ").map(str::trim).or(Path::new(pattern).is_file().then_some(pattern));
    let family = match (path, amounts) {
        (Some(path), None) => {
            let text = grundy_host::read_file(path);
            let text =
                text.map_err(|error| raised(Error::new(ErrorKind::Io, format!("cannot read {path}: {error}"))))?;
            RuleFamily::of_file(&text)
        }
        _ => RuleFamily::of_pattern(pattern, amounts.map(|(least, most)| least..=most)).map_err(raised)?,
    };
    Ok(family.collect())
}

#[pyfunction]
pub fn survey_row(py: Python<'_>, job: &Job, rule: &str, to: Option<u64>) -> PyResult<String> {
    let rule = crate::positions::rule(rule)?;
    let row =
        job.with_job(py, |job| SurveyRow::compute(&rule, to, &job).ok_or_else(|| PyKeyboardInterrupt::new_err(())))?;
    Ok(row.line(Format::Json))
}

#[pyfunction]
pub fn survey_failure(rule: &str, is_input: bool, error: String, to: Option<u64>, time: Option<f64>) -> String {
    let error = Error::new(if is_input { ErrorKind::Input } else { ErrorKind::Io }, error);
    SurveyRow::failed(rule, &error, budget(to, time)).line(Format::Json)
}

#[pyfunction]
pub fn read_survey(paths: Vec<PathBuf>) -> PyResult<Vec<String>> {
    let records = grundy_host::read_results::<SurveyRow>(&paths).map_err(raised)?;
    Ok(records.sorted().map(|row| row.line(Format::Json)).collect())
}

/// `None` once it is closed.
#[pyclass(module = "grundy._core")]
pub struct SurveyFile(Option<grundy_host::SurveyFile>);

#[pymethods]
impl SurveyFile {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        grundy_host::SurveyFile::open(&path, None).map(|file| Self(Some(file))).map_err(raised)
    }

    fn settled(&self, rule: &str, to: Option<u64>, time: Option<f64>) -> Option<String> {
        Some(self.0.as_ref()?.earlier().settled(rule, budget(to, time))?.line(Format::Json))
    }

    fn add(&mut self, row: &str) -> PyResult<()> {
        let file = self.0.as_mut().ok_or_else(|| PyValueError::new_err("the file is closed"))?;
        let mut records = Records::<SurveyRow>::default();
        records.read(row).map_err(|error| {
            let error = Error::new(ErrorKind::Input, format!("a worker gave an unreadable result: {error}"));
            raised(error.with_hint("give every worker the same grundy"))
        })?;
        for row in records.rows() {
            file.take_in(&Event::Computed(row)).map_err(raised)?;
        }
        file.take_in(&Event::Lull).map_err(raised)
    }

    fn close(&mut self) -> PyResult<()> {
        self.0.take().map_or(Ok(()), grundy_host::SurveyFile::finish).map_err(raised)
    }
}
