//! The parts of a survey, for a host that hands out the games itself. A row is a line of JSON.

use std::path::{Path, PathBuf};

use grundy::{ErrorKind, Job, Rule};

use super::file::SurveyFile;
pub use super::row::Budget;
use super::row::Row;
use super::rows::Rows;
use crate::failure::{Failure, Fault};

fn line(row: &Row) -> String {
    serde_json::to_string(row).expect("a row is plain data")
}

pub fn family(pattern: &str, amounts: Option<&str>) -> Result<Vec<String>, Fault> {
    Ok(super::family::read(&[pattern.into()], amounts)?.texts.collect())
}

/// `None` if the work was interrupted.
pub fn row(rule: &Rule, budget: Budget, job: &Job) -> Option<String> {
    Row::compute(rule, budget, job).as_ref().map(line)
}

pub fn failed_row(text: &str, kind: ErrorKind, error: String, budget: Budget) -> String {
    line(&Row::failed(text, kind, error, budget))
}

/// It takes no lock.
pub fn read(paths: &[PathBuf]) -> Result<Vec<String>, Fault> {
    let mut rows = Rows::default();
    for path in paths {
        let bytes =
            std::fs::read(path).map_err(|error| Failure::from(error).doing(|| format!("read {}", path.display())))?;
        rows.read(bytes).map_err(|reason| Failure::refusing(path, &reason, "give the file that a survey wrote"))?;
    }
    Ok(rows.in_order().map(line).collect())
}

pub struct File(SurveyFile);

impl File {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self(SurveyFile::open(path, None)?))
    }

    pub fn settled(&self, rule: &str, budget: Budget) -> Option<String> {
        self.0.rows.settled(rule, budget).map(line)
    }

    pub fn add(&mut self, row: &str) -> Result<(), Fault> {
        let row = serde_json::from_str(row).map_err(|error| {
            Failure::input(format!("a worker gave an unreadable result: {error}"), "give every worker the same grundy")
        })?;
        Ok(self.0.add(row)?)
    }

    pub fn close(mut self) -> Result<(), Fault> {
        Ok(self.0.finish()?)
    }
}
