//! `grundy period`

use std::collections::VecDeque;
use std::io::{self, Write};

use grundy::{BigUint, Parser, Period, Rule, Solver, Status, Subject};
use itertools::Either;

use super::values::formats::{open_json, write_fields};
use crate::args;
use crate::failure::{Failure, remedy};
use crate::layout::{BOLD, Wrapper, heading_with, paragraph, plural, rows_of_ten, say_where, wrap};
use crate::output::{Later, Output, distinct};
use crate::{checkpoint, json};

/// The repeating values and exceptions that are listed without `--all`.
const VALUES_IN_TEXT: usize = 100;
const EXCEPTIONS_IN_TEXT: usize = 20;
const LISTED_IN_JSON: usize = 1000;
/// The exceptions of a longer preperiod would have to be computed again, and are counted only with `--all`.
const LONGEST_COUNTED: u64 = 20_000_000;
const LONGEST_LIST: u64 = 100_000_000_000;
/// The values that are read between two looks at the clock, where nothing is written.
const BETWEEN_LOOKS: u64 = 1 << 16;

pub fn run(
    args: &args::Period,
    json: bool,
    parser: &Parser,
    solver: &mut Solver,
    out: &mut Output,
) -> Result<(), Failure> {
    let rule = args.rule.parse(parser)?;
    let region = args.region.parse_from(&rule, parser, &None, |_| u64::MAX)?;
    let path = args.certificate.as_deref();
    distinct(&[("--certificate", path), ("--checkpoint", args.checkpoint.path.as_deref())])?;
    if args.checkpoint.path.is_some() && !(region.is_whole() && region.names().len() == 1) {
        return Err(Failure::input("a checkpoint holds the values of the heaps from 0", "leave out --checkpoint"));
    }
    let file = path.map(Later::open).transpose()?;
    out.start_clock();
    let period = checkpoint::ask(
        &args.checkpoint,
        || Subject::rule(&rule),
        solver,
        |solver| Ok(solver.period_in(&rule, &region)?),
    )?;
    let certified = file.and_then(|file| Some(file.write(period.certificate()?.as_bytes()))).transpose();
    // A search may use up its time and still have an answer, whose short lists must not be lost.
    if !args.all || period.stopped_by.is_some() {
        out.stop_clock();
    }
    if args.all && period.period > Some(LONGEST_LIST.into()) {
        return Err(Failure::size(
            "a list may have at most 10^11 entries, and this period has more",
            "leave out --all",
        ));
    }
    let most = |usual| if args.all { usize::MAX } else { usual };
    let counts = args.all || period.region().is_some() || period.preperiod <= Some(LONGEST_COUNTED.into());
    if json {
        write_json(&rule, &region.notes(&rule), &period, most(LISTED_IN_JSON), counts, out)?;
        return certified.map(|_| ());
    }
    heading_with(out, &rule, &region.notes(&rule))?;
    write_verdict(&period, out)?;
    write_pattern(&period, most(VALUES_IN_TEXT), counts.then(|| most(EXCEPTIONS_IN_TEXT)), out)?;
    match (path, certified?) {
        (Some(path), Some(())) => say_where(out, "certificate", path)?,
        (Some(_), None) => writeln!(out, "\nNo certificate is written, since no period is proved.")?,
        (None, _) => {}
    }
    Ok(())
}

/// Visits the exceptions while `visit` says to go on. They may have to be computed again, so it keeps the limits.
fn each_exception(
    period: &Period,
    out: &mut Output,
    mut visit: impl FnMut(&mut Output, (u64, u64)) -> io::Result<bool>,
) -> io::Result<()> {
    for (place, exception) in (0u64..).zip(period.early_heaps()) {
        if place.is_multiple_of(BETWEEN_LOOKS) {
            out.check_limits()?;
        }
        if let Some(exception) = exception
            && !visit(out, exception)?
        {
            break;
        }
    }
    Ok(())
}

fn write_json(
    rule: &Rule,
    notes: &[String],
    period: &Period,
    most: usize,
    counts: bool,
    out: &mut Output,
) -> io::Result<()> {
    let mut count = 0;
    let (mut heaps, mut values) = (Vec::new(), Vec::new());
    // A list that is cut is kept from the pass that counts it. A whole one is made again as it is written.
    let is_cut = most < usize::MAX;
    each_exception(period, out, |_, (heap, value)| {
        count += 1;
        if is_cut && count <= most {
            heaps.push(heap);
            values.push(value);
        }
        Ok(counts || count < most)
    })?;
    json::line(out, |object| {
        open_json(object, rule, notes)?;
        write_fields(object, period.region().map(|region| region.json_fields()).unwrap_or_default())?;
        write_fields(object, period.json_fields())?;
        object.numbers("repeating_values", period.repeating_values().take(most))?;
        object.field("exception_count", counts.then_some(count))?;
        if is_cut {
            return object.field("exceptions", heaps).and_then(|()| object.field("exception_values", values));
        }
        for (key, side) in [("exceptions", 0), ("exception_values", 1)] {
            let (out, mut comma) = (object.raw(key)?, "");
            out.write_all(b"[")?;
            each_exception(period, out, |out, (heap, value)| {
                write!(out, "{}{}", std::mem::replace(&mut comma, ","), [heap, value][side]).map(|()| true)
            })?;
            out.write_all(b"]")?;
        }
        Ok(())
    })
}

/// What the sequence runs along: `heap`, a coordinate, or `term` where the positions that pass a filter are counted.
fn label(period: &Period) -> &str {
    let Some(region) = period.region() else { return "heap" };
    match region.sequence_axis() {
        Some(axis) if region.filter().is_none() && region.names().len() > 1 => &region.names()[axis],
        _ if region.filter().is_none() => "heap",
        _ => "term",
    }
}

fn write_verdict(period: &Period, out: &mut Output) -> io::Result<()> {
    let range = match period.region() {
        Some(region) if region.filter().is_some() => {
            format!("the {} of the {region}", plural(period.computed_to + 1, "term"))
        }
        Some(region) => region.to_string(),
        None => format!("heaps 0 to {}", period.computed_to),
    };
    let (bold, n) = (out.style(BOLD), if matches!(label(period), "heap" | "term") { "n" } else { label(period) });
    if let (Some(preperiod), Some(len), Some(saltus)) = (&period.preperiod, &period.period, &period.saltus) {
        let (with, plus) = if *saltus == BigUint::ZERO {
            Default::default()
        } else {
            (format!(", saltus {saltus}"), format!(" + {saltus}"))
        };
        writeln!(out, "{bold}Period {len}{with}, preperiod {preperiod}: {}.{bold:#}", period.status)?;
        let scope = if period.status == Status::Proved { "for every" } else { "so far, for" };
        let counted = if label(period) == "term" { ", where n counts the terms from 0" } else { "" };
        writeln!(out, "G({n} + {len}) = G({n}){plus} {scope} {n} >= {preperiod}{counted}.")?;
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
        (None, _) if period.provable => format!("One may yet appear: {further}."),
        (None, _) => format!("There may be none. `grundy guess` looks for other laws; or {further}."),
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
    let (mut shown, mut largest) = (0u64, 0);
    for value in values() {
        if shown.is_multiple_of(BETWEEN_LOOKS) {
            out.check_limits()?;
        }
        (shown, largest) = (shown + 1, value.max(largest));
    }
    if period.period == Some(shown.into()) {
        writeln!(out, "\nOne period:")?;
    } else {
        writeln!(out, "\nThe start of one period (--all lists the rest):")?;
    }
    rows_of_ten(out, label(period), first..=first + shown - 1, largest, values())?;
    match most_exceptions {
        Some(most) => write_exceptions(period, most, out),
        None => writeln!(out, "\nThe last exception is heap {} (--all lists them).", first - 1),
    }
}

fn write_exceptions(period: &Period, most: usize, out: &mut Output) -> io::Result<()> {
    let (mut count, mut last_ones) = (0, VecDeque::new());
    each_exception(period, out, |_, exception| {
        count += 1;
        last_ones.push_back(exception);
        if last_ones.len() > EXCEPTIONS_IN_TEXT {
            last_ones.pop_front();
        }
        Ok(true)
    })?;
    let (counted, shown) = (plural(count as u64, "exception"), |(heap, value)| format!("G({heap})={value}"));
    match count {
        0 => return writeln!(out, "\nNo exceptions."),
        _ if count <= most => writeln!(out, "\n{counted}:")?,
        _ => writeln!(out, "\n{counted}, of which the last are (--all lists the rest):")?,
    }
    if count.min(most) == last_ones.len() {
        return wrap(out, "  ", last_ones.into_iter().map(shown));
    }
    let mut line = Wrapper::new("  ");
    each_exception(period, out, |out, exception| line.add(out, &shown(exception)).map(|()| true))?;
    writeln!(out)
}
