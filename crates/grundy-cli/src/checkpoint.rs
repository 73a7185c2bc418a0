//! `--checkpoint`: a question whose work is saved, and which Ctrl-C therefore ends only after a save.

use std::io::{self, IsTerminal, Write};

use grundy::{Solver, Subject};
use grundy_host::Checkpoint;

use crate::failure::Failure;
use crate::layout::printable;
use crate::{args, watch};

/// Asks `question`, with a checkpoint if one was named.
pub fn ask<T>(
    args: &args::Checkpoint,
    subject: impl FnOnce() -> Result<Subject, grundy::Error>,
    solver: &mut Solver,
    mut question: impl FnMut(&mut Solver) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let Some(path) = &args.path else { return watch::finish(question(solver)) };
    let mut checkpoint = Checkpoint::open(path, subject()?, solver)?;
    if checkpoint.is_old() && io::stderr().is_terminal() {
        writeln!(io::stderr(), "going on from {}", printable(&path.to_string_lossy()))?;
    }
    match watch::finish(watch::saving(|| checkpoint.ask(args.every, solver, question))) {
        Ok((answer, None)) => Ok(answer),
        Ok((answer, Some(unsaved))) => {
            Failure::from(unsaved).put_off();
            Ok(answer)
        }
        Err(stopped) if stopped.exit_code() > 2 => {
            Err(stopped.adding(&format!("the work is saved in {}, and the same command goes on", path.display())))
        }
        Err(failure) => Err(failure),
    }
}
