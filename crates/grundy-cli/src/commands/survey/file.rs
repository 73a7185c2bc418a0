//! A survey's file. Each result is added as it comes, and at the end the file is put in order, with one line a rule.

use std::io::Read;
use std::path::Path;

use super::row::{Row, write_header};
use super::rows::Rows;
use crate::args::SurveyFormat;
use crate::failure::Failure;
use crate::locked::Locked;

pub struct SurveyFile {
    locked: Locked,
    format: SurveyFormat,
    pub rows: Rows,
    /// Whether the file was made or rewritten by this run, so that a line can be added to it.
    is_tidy: bool,
    has_grown: bool,
}

impl SurveyFile {
    pub fn open(path: &Path, asked: Option<SurveyFormat>) -> Result<Self, Failure> {
        let is_csv = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
        let format = asked.unwrap_or(if is_csv { SurveyFormat::Csv } else { SurveyFormat::Json });
        let locked = Locked::open(path, |out| write_header(format, out))?;
        let mut file = Self { is_tidy: !locked.is_old, locked, format, rows: Rows::default(), has_grown: false };
        if file.locked.is_old {
            let mut bytes = Vec::new();
            let read = file.locked.file.read_to_end(&mut bytes);
            read.map_err(|error| Failure::from(error).doing(|| format!("read {}", path.display())))?;
            let refusal =
                |reason: String| Failure::refusing(path, &reason, "it is left as it was: choose another file");
            file.format = file.rows.read(bytes).map_err(refusal)?.unwrap_or(format);
            if asked.is_some_and(|asked| asked != file.format) {
                return Err(refusal("it holds a survey in the other format".into()));
            }
        }
        Ok(file)
    }

    pub fn add(&mut self, row: Row) -> Result<(), Failure> {
        if !self.is_tidy {
            self.rewrite()?;
        }
        self.has_grown = true;
        row.write(self.format, &mut self.locked.file).map_err(|error| Failure::unwritten(&error, &self.locked.name))?;
        self.rows.keep(row);
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), Failure> {
        if self.has_grown { self.rewrite() } else { Ok(()) }
    }

    fn rewrite(&mut self) -> Result<(), Failure> {
        let (format, mut rows) = (self.format, self.rows.in_order());
        self.is_tidy = true;
        self.locked
            .replace(|out| write_header(format, out).and_then(|()| rows.try_for_each(|row| row.write(format, out))))
    }
}
