//! A checkpoint's file: it is taken up before a question, and kept up to date during it.

use std::path::Path;
use std::time::Duration;

use grundy::{Convention, Error, ErrorKind, Solver, Subject};

use crate::locked::{Locked, refusal};

pub struct Checkpoint {
    file: Locked,
    subject: Subject,
}

impl Checkpoint {
    /// Gives `solver` the work that the file holds, or makes the file.
    pub fn open(path: &Path, subject: Subject, solver: &mut Solver) -> Result<Self, Error> {
        if solver.convention() == Convention::Misere {
            return Err(
                Error::new(ErrorKind::Input, "misère play has no checkpoints").with_hint("leave out --checkpoint")
            );
        }
        let file = Locked::open(path, |out| solver.save(&subject, out))?;
        if file.is_old {
            solver.resume(&subject, &file.file).map_err(|error| match error.kind() {
                ErrorKind::Io => {
                    refusal(path, error.message(), "it is left as it was: choose another file, or remove it")
                }
                kind => Error::new(kind, format!("{}: {}", path.display(), error.message())),
            })?;
        }
        Ok(Self { file, subject })
    }

    /// Whether the file was there before.
    pub fn is_old(&self) -> bool {
        self.file.is_old
    }

    /// Asks `question`, and saves `every` so often and at the end, even if it fails.
    ///
    /// An answer matters more than its checkpoint, so a failure of the last save comes beside it.
    pub fn ask<T, E: From<Error>>(
        &mut self,
        every: Duration,
        solver: &mut Solver,
        question: impl FnMut(&mut Solver) -> Result<T, E>,
    ) -> Result<(T, Option<Error>), E> {
        let mut can_save = true;
        let pause = |solver: &Solver| self.save(solver).inspect_err(|_| can_save = false).map_err(E::from);
        let answer = solver.with_pauses(every, pause, question);
        let unsaved = if can_save { self.save(solver).err() } else { None };
        match (answer, unsaved) {
            (Ok(answer), unsaved) => Ok((answer, unsaved)),
            (Err(_), Some(unsaved)) => Err(unsaved.into()),
            (Err(error), None) => Err(error),
        }
    }

    fn save(&mut self, solver: &Solver) -> Result<(), Error> {
        let saved = self.file.replace(|out| solver.save(&self.subject, out));
        saved.map_err(|error| Error::new(error.kind(), format!("{}; it still holds the last save", error.message())))
    }
}
