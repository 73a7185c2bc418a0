//! `grundy genus`

use std::io::{self, Write};

use grundy::{Genus, Parser, Solver};

use crate::args;
use crate::failure::Failure;
use crate::json::{self, Object};
use crate::layout::{BOLD, DIM, WIDTH, heading, notes, paragraph, rule_in_words, shortened};
use crate::output::Output;
use crate::watch;

const USUAL_LAST: u64 = 20;
/// JSON has at least this many exponents, as published tables do.
const EXPONENTS: usize = 6;

pub fn run(
    args: &args::Genus,
    json: bool,
    parser: &Parser,
    solver: &mut Solver,
    out: &mut Output,
) -> Result<(), Failure> {
    let (text, last) = (args.words.text(), args::optional_count("--to", &args.to)?);
    if last.is_some() || parser.rule(&text).is_ok() {
        let rule = args.words.parse(parser)?;
        let genera = watch::finish(solver.genera(&rule, last.unwrap_or(USUAL_LAST)))?;
        if !json {
            return Ok(heading(out, &rule).and_then(|()| write_table(&genera, out))?);
        }
        for (heap, genus) in genera.iter().enumerate() {
            watch::go_on()?;
            json::line(out, |object| {
                object.rule(&rule).and(object.field("heap", heap)).and(write_json(genus, object))
            })?;
        }
        return Ok(());
    }
    let position = parser.position(&text).map_err(|error| Failure::in_text(&error, &text))?;
    let genus = watch::finish(solver.genus(&position))?;
    if json {
        return Ok(json::line(out, |object| {
            object.text("position", &position.to_string())?;
            object.field("notes", position.notes())?;
            write_json(&genus, object)
        })?);
    }
    let bold = out.style(BOLD);
    position.rules().iter().take(8).try_for_each(|rule| paragraph(out, &rule_in_words(rule)))?;
    notes(out, position.notes())?;
    writeln!(
        out,
        "\n{bold}{} has genus {genus}, and is {}.{bold:#}",
        shortened(&position.to_string(), WIDTH),
        kind(&genus)
    )?;
    let verdict = if genus.exponent(0).is_zero() { "loses" } else { "wins" };
    Ok(writeln!(out, "In misère play, the player to move {verdict}.")?)
}

fn kind(genus: &Genus) -> &'static str {
    if genus.tame { "tame" } else { "wild" }
}

fn write_json(genus: &Genus, object: &mut Object) -> io::Result<()> {
    let exponents =
        Vec::from_iter((0..genus.exponents.len().max(EXPONENTS)).map(|heaps| genus.exponent(heaps).to_string()));
    object.field("genus", format!("{}^{}", genus.value, exponents.join(",")))?;
    object.field("tame", genus.tame)?;
    object.shown("value", Some(&genus.value))?;
    object.field("exponents", exponents)
}

fn write_table(genera: &[Genus], out: &mut Output) -> io::Result<()> {
    let (dim, label) = (out.style(DIM), genera.len().to_string().len().max(4));
    let widest = genera.iter().map(|genus| genus.to_string().len()).max().unwrap_or(0).max(5);
    writeln!(out, "{dim}{:>label$}  genus{dim:#}", "heap")?;
    for (heap, genus) in genera.iter().enumerate() {
        watch::go_on()?;
        writeln!(out, "{dim}{heap:>label$}{dim:#}  {genus:widest$}  {}", kind(genus))?;
    }
    Ok(())
}
