//! `grundy compare`

use std::io::{self, Write};
use std::path::Path;

use grundy::{Antidiagonals, Comparison, FileLayout, Parser, Reference, Region, Rule, Solver};

use super::values::formats::{open_json, write_fields};
use crate::args::{self, Compare, Direction};
use crate::failure::Failure;
use crate::layout::{
    BOLD, WIDTH, filled, in_play, notes, paragraph, plural, printable, rule_in_words, shortened, tuple,
};
use crate::output::Output;
use crate::{json, lines, watch};

/// The exit code when there is a difference.
const DIFFERENT: u8 = 1;

pub fn run(args: &Compare, json: bool, parser: &Parser, solver: &mut Solver, out: &mut Output) -> Result<u8, Failure> {
    let (rule, with) = (args.rule.parse(parser)?, args.with.join(" "));
    let other = if args.formula.is_some() { None } else { other_rule(&with, parser)? };
    let is_file = args.formula.is_none() && other.is_none();
    if other.is_some() && (args.offset.is_some() || args.antidiagonals.is_some()) {
        let flag = if args.offset.is_some() { "--offset" } else { "--antidiagonals" };
        return Err(Failure::input(format!("{flag} applies only to a file"), "leave it out"));
    }
    // A file is compared as far as it goes.
    let length = |bounds: &grundy::Bounds| if is_file { u64::MAX } else { bounds.usual_length(1000) };
    let region = args.region.parse_from(&rule, parser, &args.from, length)?;
    let mut remarks = region.notes(&rule);
    let (name, reference) = if let Some(text) = &args.formula {
        let formula = Reference::from_formula(text, &rule, parser)
            .map_err(|error| Failure::in_text(&error, text).after("--formula"))?;
        let (name, notes) = formula.as_formula().unwrap_or_default();
        remarks.extend_from_slice(notes);
        (name, formula)
    } else if let Some(other) = other {
        remarks.extend_from_slice(other.notes());
        (other.to_string(), Reference::Rule(other))
    } else {
        (with.clone(), read_file(&with, args, &region)?)
    };
    let found = watch::finish(match args.losing {
        true => solver.compare_losing(&rule, &reference, &region),
        false => solver.compare_in(&rule, &reference, &region),
    })?;
    remarks.extend_from_slice(&found.notes);
    if json {
        json::line(out, |object| {
            open_json(object, &rule, &remarks)?;
            object.text("with", &name)?;
            write_fields(object, found.json_fields(&region))
        })?;
    } else {
        paragraph(out, &rule_in_words(&rule))?;
        if let Reference::Rule(other) = &reference {
            paragraph(out, &rule_in_words(other))?;
        }
        notes(out, &remarks)?;
        let of = if args.losing { format!(" of P-positions{}", in_play(solver.convention())) } else { String::new() };
        write_text(&rule, &name, &of, &found.within(&region), &found, out)?;
    }
    Ok(if found.difference.is_some() { DIFFERENT } else { 0 })
}

/// The rule after `--with`, or `None` if that names a file.
fn other_rule(text: &str, parser: &Parser) -> Result<Option<Rule>, Failure> {
    let path = Path::new(text);
    let has_ending = path
        .extension()
        .is_some_and(|ending| ending.to_string_lossy().chars().all(char::is_alphabetic) && !ending.is_empty());
    let like_a_path =
        text == "-" || (!text.contains(' ') && (text.contains(['/', '\\']) || (has_ending && !text.contains(".."))));
    match (args::rule(text, parser), path.exists() && !path.is_dir()) {
        (Ok(_), true) => Err(Failure::input(
            format!("`{text}` is both a rule and a file"),
            format!("write ./{text} for the file, or put a space after it for the rule: '{text} '"),
        )),
        (Ok(rule), false) => Ok(Some(rule)),
        (Err(failure), false) if !like_a_path => Err(failure.after("--with")),
        (Err(_), _) => Ok(None),
    }
}

fn read_file(path: &str, args: &Compare, region: &Region) -> Result<Reference, Failure> {
    let layout = FileLayout {
        losing: args.losing,
        antidiagonals: args.antidiagonals.map(|direction| match direction {
            Direction::Down => Antidiagonals::Down,
            Direction::Up => Antidiagonals::Up,
        }),
        offset: args::optional_count("--offset", &args.offset)?,
    };
    let text = lines::read_file(path).map_err(|error| Failure::from(error).doing(|| format!("read {path}")))?;
    Reference::from_file(&text, layout, region).map_err(|error| Failure::from(error).at(path))
}

/// `of` says what was compared, unless that is values.
fn write_text(
    rule: &Rule,
    name: &str,
    of: &str,
    region: &Region,
    found: &Comparison,
    out: &mut Output,
) -> io::Result<()> {
    let (bold, is_heap) = (out.style(BOLD), region.names().len() == 1);
    let agreed = plural(found.agreed, if is_heap { "heap" } else { "position" });
    let (Some(difference), Some([value, other])) = (&found.difference, found.sides()) else {
        let shared = region.ranges().iter().all(|range| *range == region.ranges()[0]) && region.filter().is_none();
        let (first, last) = region.ranges()[0].clone().into_inner();
        let range = match (shared, is_heap) {
            (true, true) => format!(" from {first} to {last}"),
            (true, false) => format!(", with coordinates from {first} to {last}"),
            (false, _) => format!(", among the {region}"),
        };
        let (verdict, rest) = (format!("No difference{of}"), format!("in {agreed}{range}."));
        let gap = if verdict.len() + rest.len() < WIDTH { ' ' } else { '\n' };
        return write!(out, "\n{bold}{verdict}{bold:#}{gap}{}", filled(&rest));
    };
    let (at, position) = (if is_heap { "heap " } else { "" }, tuple(&difference.position));
    writeln!(out, "\n{bold}The first difference{of} is at {at}{position},{bold:#} after {agreed} in agreement:")?;
    let width = value.len().max(other.len());
    writeln!(out, "  {value:>width$}  by {}", shortened(&rule.to_string(), WIDTH - 20))?;
    writeln!(out, "  {other:>width$}  by {}", printable(&shortened(name, WIDTH - 20)))
}
