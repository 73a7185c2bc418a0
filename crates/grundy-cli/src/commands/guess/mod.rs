//! `grundy guess`

mod assume;

use std::io::{self, Write};

use grundy::{BigUint, Convention, Guess, GuessedLaw, Guessing, Parser, Prediction, Solver, Status};
use serde_json::Value;

use crate::args::{self, Args, For, Language};
use crate::failure::{Failure, remedy};
use crate::layout::{
    BOLD, DIM, WIDTH, capital, filled, in_play, notes, paragraph, printable, rule_in_words, shortened, tuple, wrap,
};
use crate::output::Output;
use crate::{json, watch};

/// The exit code when a function was asked for, and there is no law to make one of.
const NO_FUNCTION: u8 = 1;
/// Where a family in `$n` ends, unless time runs out first.
const LAST_OF_A_FAMILY: u64 = 4096;

/// What was guessed about.
struct Subject {
    /// The key and the text for JSON.
    field: (&'static str, String),
    /// For people.
    heading: String,
}

pub fn run(flags: &args::Guess, args: &Args, parser: &Parser, out: &mut Output) -> Result<u8, Failure> {
    if args.json && flags.format.is_some() {
        return Err(Failure::two_formats());
    }
    let read = |text: &String| parser.coordinates(text).map_err(|error| Failure::in_text(&error, text).after("--at"));
    let points = flags.at.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let convention = if args.misere { Convention::Misere } else { Convention::Normal };
    let mut solver = Solver::new(watch::job(args));
    solver.set_convention(convention);
    let (subject, guess) = watch::finish(search(flags, &points, parser, &mut solver))?;
    if let Some(language) = flags.format {
        return Ok(write_function(&subject, &guess, language, convention, out)?);
    } else if !args.json {
        write_text(&subject, &guess, convention, out)?;
        out.flush()?;
    }
    let mut predictions = Vec::new();
    for point in &points {
        let prediction =
            watch::finish(solver.predict(&guess, point)).map_err(|error| Failure::from(error).after("--at"))?;
        predictions.extend(prediction);
    }
    if args.json {
        json::line(out, |object| {
            object.text(subject.field.0, &subject.field.1)?;
            object.shown("convention", Some(convention))?;
            for (key, value) in guess.json().as_object().into_iter().flatten() {
                object.field(key, value.clone())?;
            }
            let predicted = predictions.iter().map(ToString::to_string);
            object.field("predicted", if guess.laws.is_empty() { Value::Null } else { predicted.collect() })
        })?;
    } else {
        write_predictions(&guess, &points, &predictions, out)?;
    }
    Ok(0)
}

fn search(
    flags: &args::Guess,
    points: &[Vec<BigUint>],
    parser: &Parser,
    solver: &mut Solver,
) -> Result<(Subject, Guess), Failure> {
    let (text, last) = (flags.rule.text(), flags.region.last()?);
    let guessing = if flags.losing { Guessing::new().losing() } else { Guessing::new() };
    if flags.each.is_given() || text.contains('$') {
        if !flags.region.bounds.is_empty() || (flags.each.is_given() && last.is_some()) {
            return Err(Failure::input("a family takes its numbers from --for", "write them as in --for n=1..100"));
        }
        let usual = For { definitions: vec![format!("n=1..{}", last.unwrap_or(LAST_OF_A_FAMILY))] };
        let each = if flags.each.is_given() { &flags.each } else { &usual };
        let instances = each.instances(&text, flags.region.filter.as_slice(), parser)?;
        fit_points(points, &[instances.names().len()])?;
        let guess = solver.guess_family(instances, parser, &guessing)?;
        return Ok((Subject { heading: shortened(&printable(&text), 2 * WIDTH), field: ("template", text) }, guess));
    }
    let rule = flags.rule.parse(parser).map_err(|failure| match parser.position(&text) {
        Ok(_) => failure.with_hint("leave out the start, or make a family of positions with $n, in single quotes"),
        Err(_) => failure,
    })?;
    let region = flags.region.parse(&rule, parser, u64::MAX)?;
    fit_points(points, &[region.free_axes().len(), rule.variables().len()])?;
    let guessing = last.into_iter().fold(guessing.within(region), Guessing::to);
    let guess = solver.guess(&rule, &guessing)?;
    Ok((Subject { field: ("rule", rule.to_string()), heading: rule_in_words(&rule) }, guess))
}

/// Refuses a position with the wrong number of coordinates, before any long work.
fn fit_points(points: &[Vec<BigUint>], counts: &[usize]) -> Result<(), Failure> {
    match points.iter().find(|point| !counts.contains(&point.len()) && counts[0] > 0) {
        Some(point) => {
            let message = format!("`{}` is no position of this game", shortened(&tuple(point), 40));
            let example = tuple(&["1e18", "7", "10^9", "3", "5", "8"][..counts[0].min(6)]);
            Err(Failure::input(message, format!("write one as in '{example}'")).after("--at"))
        }
        None => Ok(()),
    }
}

/// `G(n) = …`, on one line, since it is to be copied.
fn equation(guess: &Guess, law: &GuessedLaw) -> String {
    let formula = shortened(&law.law.to_string(), 50 * WIDTH);
    format!("{}({}) = {formula}", if guess.is_losing { "P" } else { "G" }, guess.variables.join(","))
}

fn write_text(subject: &Subject, guess: &Guess, convention: Convention, out: &mut Output) -> io::Result<()> {
    let (bold, dim) = (out.style(BOLD), out.style(DIM));
    paragraph(out, &subject.heading)?;
    let asked = format!("the {}{}", if guess.is_losing { "P-positions" } else { "values" }, in_play(convention));
    let Some((first, others)) = guess.laws.split_first() else {
        writeln!(out, "\n{bold}No law found for {asked}.{bold:#}")?;
        paragraph(out, &guess.evidence())?;
        for note in &guess.notes {
            write!(out, "{}", filled(&format!("Note: {}.", printable(note))))?;
        }
        if let Some(remedy) = guess.stopped_by.and_then(remedy) {
            paragraph(out, &format!("A limit cut the work short: {remedy}."))?;
        }
        for view in &guess.views {
            writeln!(out, "\n{}:", view.title)?;
            let width = view.rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
            for (label, row) in &view.rows {
                writeln!(out, "  {dim}{label:>width$} |{dim:#} {row}")?;
            }
        }
        return Ok(());
    };
    notes(out, &guess.notes)?;
    writeln!(out, "\n{bold}A law for {asked}: {}.{bold:#}", guess.status)?;
    paragraph(out, &first.words)?;
    writeln!(out, "\n  {}\n", equation(guess, first))?;
    paragraph(out, &guess.evidence())?;
    if !others.is_empty() {
        writeln!(out, "\nThe same table also fits:")?;
    }
    others.iter().try_for_each(|other| writeln!(out, "  {}", equation(guess, other)))
}

fn write_predictions(
    guess: &Guess,
    points: &[Vec<BigUint>],
    predictions: &[Prediction],
    out: &mut Output,
) -> io::Result<()> {
    if !predictions.is_empty() {
        writeln!(out, "\n{}", if guess.status == Status::Proved { "By this law:" } else { "If the law holds:" })?;
    }
    for (point, prediction) in points.iter().zip(predictions) {
        let point = tuple(point);
        match prediction {
            Prediction::Value(value) => writeln!(out, "  G({}) = {value}", point.trim_matches(['(', ')']))?,
            Prediction::Outcome(grundy::Outcome::P) => {
                writeln!(out, "  {point} is a P-position: the player to move loses")?
            }
            _ => writeln!(out, "  {point} is an N-position: the player to move wins")?,
        }
    }
    Ok(())
}

fn write_function(
    subject: &Subject,
    guess: &Guess,
    language: Language,
    convention: Convention,
    out: &mut Output,
) -> io::Result<u8> {
    let mark = if language == Language::Python { "# " } else { "// " };
    // In C++, a backslash at the end of a comment would take in the next line.
    let mut comment = |text: &str| wrap(out, mark, printable(text).replace('\\', "/").split(' '));
    comment(&format!("{}{}", shortened(&subject.field.1, 4 * WIDTH), in_play(convention)))?;
    let Some(law) = guess.laws.first() else {
        comment(&format!("No law found. {}", guess.evidence()))?;
        return Ok(NO_FUNCTION);
    };
    comment(&format!("{} {}. {}", law.words, capital(&guess.status.to_string()), guess.evidence()))?;
    write!(out, "\n{}", if language == Language::Python { law.python() } else { law.cpp() })?;
    Ok(0)
}
