//! The `grundy` command: arguments, progress, files and printing. All game knowledge is in the library.

mod args;
mod checkpoint;
mod commands;
mod failure;
mod json;
mod layout;
mod lines;
mod locked;
mod output;
mod plot;
mod watch;
mod working;

use std::process::ExitCode;

use clap::Parser;

use crate::args::Args;
use crate::failure::Failure;

fn main() -> ExitCode {
    let json = std::env::args_os().any(|arg| arg == "--json");
    // An arrow that stands alone is no flag. With a typographer's minus it reads the same, and is as long.
    let words = std::env::args_os().map(|arg| if arg == "->" { "−>".into() } else { arg });
    let result = match Args::try_parse_from(words) {
        Ok(args) => commands::run(&args),
        Err(error) if json && error.use_stderr() => Err(Failure::usage(&error)),
        Err(error) => error.exit(),
    };
    ExitCode::from(result.unwrap_or_else(|failure| failure.report(json)))
}
