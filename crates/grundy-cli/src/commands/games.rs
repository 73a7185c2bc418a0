//! `grundy games`

use std::io::{self, Write};

use grundy::CatalogEntry;

use crate::failure::Failure;
use crate::json;
use crate::layout::{BOLD, paragraph, quoted};
use crate::output::Output;

pub fn run(name: &str, json: bool, out: &mut Output) -> Result<(), Failure> {
    let games = match name {
        "" => grundy::catalog(),
        _ => std::slice::from_ref(CatalogEntry::find(name).map_err(|error| Failure::in_text(&error, name))?),
    };
    match games {
        _ if json => games.iter().try_for_each(|game| write_json(game, out))?,
        [game] => write_rules(game, out)?,
        _ => write_list(games, out)?,
    }
    Ok(())
}

fn write_json(game: &CatalogEntry, out: &mut Output) -> io::Result<()> {
    json::line(out, |object| {
        object.text("name", game.name)?;
        object.text("title", game.title)?;
        object.text("summary", game.summary)?;
        object.text("rules", game.rules)?;
        object.field("examples", game.examples)
    })
}

fn write_rules(game: &CatalogEntry, out: &mut Output) -> io::Result<()> {
    let bold = out.style(BOLD);
    writeln!(out, "{bold}{}{bold:#}\n", game.title)?;
    paragraph(out, game.rules)?;
    writeln!(out, "\nFor example:")?;
    for example in game.examples {
        writeln!(out, "  grundy solve {}", quoted(example))?;
    }
    Ok(())
}

fn write_list(games: &[CatalogEntry], out: &mut Output) -> io::Result<()> {
    let bold = out.style(BOLD);
    let names = games.iter().map(|game| game.name.len()).max().unwrap_or(0);
    let summaries = games.iter().map(|game| game.summary.len()).max().unwrap_or(0);
    for game in games {
        writeln!(out, "{bold}{:names$}{bold:#}  {:summaries$}  {}", game.name, game.summary, game.examples[0])?;
    }
    writeln!(out, "\nWhoever cannot move loses. Join games with `+`. `grundy games NAME` tells more.")
}
