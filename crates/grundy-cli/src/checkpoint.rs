//! `--checkpoint`: takes up a file before a question, and keeps it up to date.

use std::io::{self, IsTerminal, Write};

use grundy::{Convention, ErrorKind, Solver, Subject};

use crate::failure::Failure;
use crate::layout::printable;
use crate::locked::Locked;
use crate::{args, watch};

/// Asks `question`, with a checkpoint if one was named.
pub fn ask<T>(
    args: &args::Checkpoint,
    subject: impl FnOnce() -> Result<Subject, grundy::Error>,
    solver: &mut Solver,
    mut question: impl FnMut(&mut Solver) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let Some(path) = &args.path else { return watch::finish(question(solver)) };
    if solver.convention() == Convention::Misere {
        return Err(Failure::input("misère play has no checkpoints", "leave out --checkpoint"));
    }
    let subject = subject()?;
    let mut file = Locked::open(path, |out| solver.save(&subject, out))?;
    if file.is_old {
        solver.resume(&subject, &file.file).map_err(|error| match error.kind() {
            ErrorKind::Io => {
                Failure::refusing(path, error.message(), "it is left as it was: choose another file, or remove it")
            }
            _ => Failure::from(error).at(&path.to_string_lossy()),
        })?;
        if io::stderr().is_terminal() {
            writeln!(io::stderr(), "going on from {}", printable(&path.to_string_lossy()))?;
        }
    }
    let mut is_saving = true;
    let (answer, saved) = watch::saving(|| {
        let mut save = |solver: &Solver| file.replace(|out| solver.save(&subject, out));
        let answer = solver.with_pauses(args.every, |solver| save(solver).inspect_err(|_| is_saving = false), question);
        (watch::finish(answer), if is_saving { save(solver) } else { Ok(()) })
    });
    match (answer, saved) {
        (Ok(answer), Ok(())) => Ok(answer),
        // The answer matters more than its checkpoint.
        (Ok(answer), Err(failure)) => {
            failure.adding("it still holds the last save").put_off();
            Ok(answer)
        }
        (Err(failure), Ok(())) if is_saving && failure.exit_code() > 2 => {
            Err(failure.adding(&format!("the work is saved in {}, and the same command goes on", path.display())))
        }
        (Err(failure), Ok(())) if is_saving => Err(failure),
        (Err(failure), Ok(())) | (Err(_), Err(failure)) => Err(failure.adding("it still holds the last save")),
    }
}
