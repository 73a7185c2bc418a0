//! `grundy completions`

use std::io::{self, Write};

use clap::CommandFactory;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap_complete::Shell;

use crate::args::Args;
use crate::json;
use crate::output::Output;

pub fn run(shell: Shell, json: bool, out: &mut Output) -> io::Result<()> {
    // The real arguments take any text, so the names of the games are added for the script alone.
    let names = || {
        PossibleValuesParser::new(grundy::catalog().iter().map(|game| PossibleValue::new(game.name).help(game.summary)))
    };
    let mut command = Args::command().mut_subcommands(|command| {
        command.mut_args(
            |arg| if matches!(arg.get_id().as_str(), "game" | "rule") { arg.value_parser(names()) } else { arg },
        )
    });
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "grundy", &mut script);
    if !json {
        return out.write_all(&script);
    }
    json::line(out, |object| {
        object.shown("shell", Some(shell))?;
        object.text("script", &String::from_utf8_lossy(&script))
    })
}
