//! `grundy period`

use std::io::{self, Write};

use grundy::{BigUint, Parser, Period, Rule, Solver, Status, Subject};
use itertools::Either;

use crate::args;
use crate::failure::{Failure, limit_name, remedy};
use crate::layout::{BOLD, grid, heading, paragraph, plural, say_where, wrap};
use crate::output::{Later, Output, distinct};
use crate::{checkpoint, json};

/// The repeating values and exceptions that are listed without `--all`.
const VALUES_IN_TEXT: usize = 100;
const EXCEPTIONS_IN_TEXT: usize = 20;
const LISTED_IN_JSON: usize = 1000;
/// The exceptions of a longer preperiod would have to be computed again, and are counted only with `--all`.
const LONGEST_COUNTED: u64 = 20_000_000;
const LONGEST_LIST: u64 = 100_000_000_000;

pub fn run(
    args: &args::Period,
    json: bool,
    parser: &Parser,
    solver: &mut Solver,
    out: &mut Output,
) -> Result<(), Failure> {
    let (rule, last) = (args.rule.parse(parser)?, args::optional_count("--to", &args.to)?);
    let path = args.certificate.as_deref();
    distinct(&[("--certificate", path), ("--checkpoint", args.checkpoint.path.as_deref())])?;
    let file = path.map(Later::open).transpose()?;
    let period =
        checkpoint::ask(&args.checkpoint, || Subject::rule(&rule), solver, |solver| Ok(solver.period(&rule, last)?))?;
    let certified = file.and_then(|file| Some(file.write(period.certificate()?.as_bytes()))).transpose();
    if args.all && period.period > Some(LONGEST_LIST.into()) {
        return Err(Failure::size(
            "a list may have at most 10^11 entries, and this period has more",
            "leave out --all",
        ));
    }
    let most = |usual| if args.all { usize::MAX } else { usual };
    let counts = args.all || period.preperiod <= Some(LONGEST_COUNTED.into());
    if json {
        write_json(&rule, &period, most(LISTED_IN_JSON), counts, out)?;
        return certified.map(|_| ());
    }
    heading(out, &rule)?;
    write_verdict(&period, out)?;
    write_pattern(&period, most(VALUES_IN_TEXT), counts.then(|| most(EXCEPTIONS_IN_TEXT)), out)?;
    match (path, certified?) {
        (Some(path), Some(())) => say_where(out, "certificate", path)?,
        (Some(_), None) => writeln!(out, "\nNo certificate is written, since no period is proved.")?,
        (None, _) => {}
    }
    Ok(())
}

fn write_json(rule: &Rule, period: &Period, most: usize, counts: bool, out: &mut Output) -> io::Result<()> {
    let exceptions = || period.exceptions().take(most);
    json::line(out, |object| {
        object.rule(rule)?;
        object.shown("status", Some(period.status))?;
        object.shown("preperiod", period.preperiod.as_ref())?;
        object.shown("period", period.period.as_ref())?;
        object.shown("saltus", period.saltus.as_ref())?;
        object.field("computed_to", period.computed_to)?;
        object.field("theorem", period.theorem)?;
        object.field("stopped_by", period.stopped_by.map(limit_name))?;
        object.numbers("repeating_values", period.repeating_values().take(most))?;
        object.field("exception_count", counts.then(|| period.exceptions().count()))?;
        object.numbers("exceptions", exceptions().map(|(heap, _)| heap))?;
        object.numbers("exception_values", exceptions().map(|(_, value)| value))
    })
}

fn write_verdict(period: &Period, out: &mut Output) -> io::Result<()> {
    let (bold, range) = (out.style(BOLD), format!("heaps 0 to {}", period.computed_to));
    if let (Some(preperiod), Some(len), Some(saltus)) = (&period.preperiod, &period.period, &period.saltus) {
        let (with, plus) = if *saltus == BigUint::ZERO {
            Default::default()
        } else {
            (format!(", saltus {saltus}"), format!(" + {saltus}"))
        };
        writeln!(out, "{bold}Period {len}{with}, preperiod {preperiod}: {}.{bold:#}", period.status)?;
        let scope = if period.status == Status::Proved { "for every n" } else { "so far, for n" };
        writeln!(out, "G(n + {len}) = G(n){plus} {scope} >= {preperiod}.")?;
    } else {
        writeln!(out, "{bold}Period unknown:{bold:#} none shows in {range}.")?;
    }
    let further = period
        .stopped_by
        .map_or("go further with a larger --to", |limit| remedy(limit).unwrap_or("no table can go further"));
    let reason = match (period.theorem, period.status) {
        (Some(theorem), _) if period.computed_to == 0 => format!("By {theorem}."),
        (Some(theorem), _) => format!("By {theorem}, checked on {range}."),
        (None, Status::Observed) if period.provable => {
            format!("It holds in {range}, too few for a proof, and may fail later: {further}.")
        }
        (None, Status::Observed) => {
            format!("It holds in {range}, and may fail later. No built-in theorem could prove it.")
        }
        (None, _) => format!("One may yet appear: {further}."),
    };
    paragraph(out, &reason)
}

fn write_pattern(
    period: &Period,
    most_values: usize,
    most_exceptions: Option<usize>,
    out: &mut Output,
) -> io::Result<()> {
    let Some(first) = period.preperiod.as_ref().and_then(|preperiod| u64::try_from(preperiod).ok()) else {
        return Ok(());
    };
    let first_values = Vec::from_iter(period.repeating_values().take(VALUES_IN_TEXT));
    let values = || match most_values {
        VALUES_IN_TEXT => Either::Left(first_values.iter().copied()),
        _ => Either::Right(period.repeating_values()),
    };
    let shown = values().count() as u64;
    if period.period == Some(shown.into()) {
        writeln!(out, "\nOne period:")?;
    } else {
        writeln!(out, "\nThe start of one period (--all lists the rest):")?;
    }
    grid(out, first, first + shown - 1, values().max().unwrap_or(0), values())?;
    let Some(most_exceptions) = most_exceptions else {
        return writeln!(out, "\nThe last exception is heap {} (--all lists them).", first - 1);
    };
    let count = period.exceptions().count();
    let counted = plural(count as u64, "exception");
    match count {
        0 => return writeln!(out, "\nNo exceptions."),
        _ if count <= most_exceptions => writeln!(out, "\n{counted}:")?,
        _ => writeln!(out, "\n{counted}, of which the last are (--all lists the rest):")?,
    }
    let last_ones = period.exceptions().skip(count.saturating_sub(most_exceptions));
    wrap(out, "  ", last_ones.map(|(heap, value)| format!("G({heap})={value}")))
}
