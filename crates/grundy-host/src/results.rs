//! The files of surveys and sweeps. Each result is added as it comes, and at the end the file is put in order.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use grundy::records::{Event, Format, Record, Records};
use grundy::{Error, SurveyRow, SweepRow};

use crate::decode;
use crate::locked::{Locked, failure, refusal};

const LEFT_ALONE: &str = "it is left as it was: choose another file";

/// The results in some files. It takes no lock, so they may be being written.
pub fn read_results<R: Record>(paths: &[PathBuf]) -> Result<Records<R>, Error> {
    let mut records = Records::default();
    for path in paths {
        let text = decode(std::fs::read(path).map_err(|error| failure("read", path, &error))?);
        let hint = format!("give the file that a {} wrote", R::NOUN);
        records.read(&text).map_err(|error| refusal(path, error.message(), &hint))?;
    }
    Ok(records)
}

/// A file that results are added to.
struct Journal<R> {
    locked: Locked,
    format: Format,
    header: String,
    earlier: Arc<Records<R>>,
    /// Whether this run wrote all of it, so that a line can be added. An old one may end in a line that was cut short.
    is_ours: bool,
    has_grown: bool,
    unwritten: String,
}

impl<R: Record> Journal<R> {
    fn open(path: &Path, asked: Option<Format>, names: &[String]) -> Result<Self, Error> {
        let is_csv = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
        let mut format = asked.unwrap_or(if is_csv { Format::Csv } else { Format::Json });
        let mut locked = Locked::open(path, |out| out.write_all(R::header(format, names).as_bytes()))?;
        let mut earlier = Records::<R>::default();
        if locked.is_old {
            let mut bytes = Vec::new();
            locked.file.read_to_end(&mut bytes).map_err(|error| failure("read", path, &error))?;
            let found = earlier.read(&decode(bytes)).map_err(|error| refusal(path, error.message(), LEFT_ALONE))?;
            format = found.unwrap_or(format);
        }
        let has_other_names = |row: &R| !row.at().iter().map(|(name, _)| name).eq(names);
        if asked.is_some_and(|asked| asked != format) {
            return Err(refusal(path, &format!("it holds a {} in the other format", R::NOUN), LEFT_ALONE));
        } else if format == Format::Csv && earlier.rows().iter().any(has_other_names) {
            return Err(refusal(path, &format!("its first columns are not {}", names.join(",")), LEFT_ALONE));
        }
        let (is_ours, header) = (!locked.is_old, R::header(format, names));
        Ok(Self {
            locked,
            format,
            header,
            earlier: earlier.into(),
            is_ours,
            has_grown: false,
            unwritten: String::new(),
        })
    }

    fn add(&mut self, row: &R) {
        self.has_grown = true;
        self.unwritten += &row.line(self.format);
    }

    /// In one write, so that a crash can cut only the last line.
    fn flush(&mut self) -> Result<(), Error> {
        if self.unwritten.is_empty() {
            return Ok(());
        } else if !self.is_ours {
            self.rewrite(&mut self.earlier.clone().rows().iter(), &mut io::empty())?;
        }
        let lines = std::mem::take(&mut self.unwritten);
        self.locked.file.write_all(lines.as_bytes()).map_err(|error| self.unwritable(&error))
    }

    /// Replaces the contents by `rows`, and then the lines in `rest`.
    fn rewrite<'a>(&mut self, rows: &mut dyn Iterator<Item = &'a R>, rest: &mut dyn Read) -> Result<(), Error>
    where
        R: 'a,
    {
        self.locked.replace(|out| {
            out.write_all(self.header.as_bytes())?;
            for row in rows {
                out.write_all(row.line(self.format).as_bytes())?;
            }
            io::copy(rest, out).map(drop)
        })?;
        self.is_ours = true;
        Ok(())
    }

    fn unwritable(&self, error: &io::Error) -> Error {
        failure("write", &self.locked.name, error)
    }
}

/// A survey's file, which ends sorted, with one line a rule.
pub struct SurveyFile {
    journal: Journal<SurveyRow>,
    new: Vec<SurveyRow>,
}

impl SurveyFile {
    pub fn open(path: &Path, asked: Option<Format>) -> Result<Self, Error> {
        Ok(Self { journal: Journal::open(path, asked, &[])?, new: Vec::new() })
    }

    pub fn earlier(&self) -> Arc<Records<SurveyRow>> {
        self.journal.earlier.clone()
    }

    pub fn take_in(&mut self, event: &Event<SurveyRow>) -> Result<(), Error> {
        match *event {
            Event::Computed(row) => {
                self.journal.add(row);
                self.new.push(row.clone());
                Ok(())
            }
            Event::Next { .. } => Ok(()),
            Event::Lull => self.journal.flush(),
        }
    }

    pub fn finish(mut self) -> Result<(), Error> {
        if !self.journal.has_grown {
            return Ok(());
        }
        let mut all = Arc::unwrap_or_clone(std::mem::take(&mut self.journal.earlier));
        for row in self.new {
            all.keep(row);
        }
        self.journal.rewrite(&mut all.sorted(), &mut io::empty())
    }
}

/// A sweep's file, which ends with the rows of other sweeps, and then this one's in order.
pub struct SweepFile {
    journal: Journal<SweepRow>,
    /// This sweep's lines, in a file without a name, since there may be millions.
    in_order: BufWriter<File>,
    /// For each earlier row, whether this sweep has come to it.
    is_met: Vec<bool>,
    last_met: Option<usize>,
    /// Whether the earlier rows have been met in their order. A crash may have left them in another.
    was_in_order: bool,
}

impl SweepFile {
    pub fn open(path: &Path, asked: Option<Format>, names: &[String]) -> Result<Self, Error> {
        let journal = Journal::open(path, asked, names)?;
        let spool = tempfile::tempfile_in(journal.locked.folder()).map_err(|error| journal.unwritable(&error))?;
        let is_met = vec![false; journal.earlier.rows().len()];
        Ok(Self { journal, in_order: BufWriter::new(spool), is_met, last_met: None, was_in_order: true })
    }

    pub fn earlier(&self) -> Arc<Records<SweepRow>> {
        self.journal.earlier.clone()
    }

    pub fn take_in(&mut self, event: &Event<SweepRow>) -> Result<(), Error> {
        match event {
            Event::Computed(row) => self.journal.add(row),
            Event::Next { row, .. } => {
                if !self.is_met.is_empty()
                    && let Some(place) = self.journal.earlier.place(&row.key())
                {
                    self.was_in_order &= self.is_met[place] || self.last_met < Some(place);
                    self.last_met = self.last_met.max(Some(place));
                    self.is_met[place] = true;
                }
                let line = row.line(self.journal.format);
                self.in_order.write_all(line.as_bytes()).map_err(|error| self.journal.unwritable(&error))?;
            }
            Event::Lull => self.journal.flush()?,
        }
        Ok(())
    }

    /// For a sweep that came to its end. One that did not leaves the file as it is, with all that was computed.
    pub fn finish(mut self) -> Result<(), Error> {
        if !self.journal.has_grown && self.was_in_order {
            return Ok(());
        }
        self.in_order.rewind().map_err(|error| self.journal.unwritable(&error))?;
        let earlier = self.earlier();
        let mut others = earlier.rows().iter().zip(&self.is_met).filter(|(_, is_met)| !**is_met).map(|(row, _)| row);
        self.journal.rewrite(&mut others, self.in_order.get_mut())
    }
}
