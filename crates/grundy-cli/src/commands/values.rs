//! `grundy values`

use std::io::{self, IsTerminal, Write};

use grundy::{Grid, Ground, Parser, Rule, Solver, Summary, Values};

use crate::args::{self, Format};
use crate::failure::Failure;
use crate::layout::{grid, ground, heading, matrix, rule_in_words, tuple};
use crate::output::Output;
use crate::{json, plot, watch};

pub fn run(
    args: &args::Values,
    json: bool,
    parser: &Parser,
    solver: &mut Solver,
    out: &mut Output,
) -> Result<(), Failure> {
    let ((rule, last), format) = (args.range.parse(parser)?, format(args, json, out)?);
    let is_grid = rule.variables().len() > 1;
    if is_grid && format == Some(Format::Bfile) {
        return Err(Failure::input(
            "a b-file holds one sequence, and this rule's positions are tuples",
            "use --format csv",
        ));
    } else if let Some(path) = &args.range.plot {
        if args.output.as_ref().is_some_and(|output| std::path::absolute(output).ok() == std::path::absolute(path).ok())
        {
            return Err(Failure::input("--plot and --output name the same file", "give each a file of its own"));
        }
        plot::write(path, &rule, last, solver)?;
    }
    // A plot stands in for the list, unless that was asked for too.
    let plotted = args.range.plot.as_ref().filter(|_| !json && args.format.is_none() && args.output.is_none());
    if args.summary || plotted.is_some() {
        let totals = if is_grid {
            Totals::of_grid(&watch::finish(solver.grid(&rule, last))?)
        } else {
            watch::finish(solver.summary(&rule, last))?.into()
        };
        if format.is_none() {
            return Ok(summary_json(&rule, last, &totals, out)?);
        }
        summary_text(&rule, last, &totals, out)?;
        return Ok(plotted.iter().try_for_each(|path| plot::say_where(path, out))?);
    }
    if format.is_some_and(|format| format != Format::Table) && io::stderr().is_terminal() {
        writeln!(io::stderr(), "{}", rule_in_words(&rule))?;
        rule.notes().iter().try_for_each(|note| writeln!(io::stderr(), "note: {note}"))?;
    }
    if is_grid {
        return Ok(write_grid(&rule, last, &watch::finish(solver.grid(&rule, last))?, format, out)?);
    }
    let values = watch::finish(solver.values(&rule, last))?;
    match format {
        None => json::line(out, |object| {
            object.rule(&rule)?;
            object.field("to", last)?;
            object.numbers("values", values.iter())
        })?,
        Some(Format::Table) => {
            heading(out, &rule)?;
            grid(out, 0, last, values.summary().largest, values.iter())?;
        }
        Some(Format::List) => {
            out.numbers(values.iter(), ", ")?;
            writeln!(out)?;
        }
        Some(Format::Bfile) => columns(&values, "", b" ", out)?,
        Some(Format::Csv) => columns(&values, "heap,value\n", b",", out)?,
        Some(Format::Npy) => npy(values.iter(), values.summary().largest, &[last + 1], out)?,
    }
    Ok(())
}

fn write_grid(rule: &Rule, last: u64, grid: &Grid, format: Option<Format>, out: &mut Output) -> io::Result<()> {
    let (variables, side, largest) = (rule.variables(), last + 1, grid.iter().max().unwrap_or(0));
    match format {
        None => json::line(out, |object| {
            object.rule(rule)?;
            object.field("to", last)?;
            object.nested("values", variables.len(), side, grid.iter())
        }),
        Some(Format::Npy) => npy(grid.iter(), largest, &vec![side; variables.len()], out),
        Some(Format::List) => (1u64..).zip(grid.iter()).try_for_each(|(count, value)| {
            out.number(value)?;
            out.write_all(if count.is_multiple_of(side) { b"\n" } else { b", " })
        }),
        Some(Format::Table) => {
            heading(out, rule)?;
            matrix(out, &variables, last, largest.to_string().len(), grid.iter())
        }
        Some(Format::Csv | Format::Bfile) => {
            writeln!(out, "{},value", variables.join(","))?;
            (0..).zip(grid.iter()).try_for_each(|(place, value)| {
                out.numbers(grid.position(place).into_iter().chain([value]), ",")?;
                writeln!(out)
            })
        }
    }
}

/// The format to write, or `None` for JSON.
fn format(args: &args::Values, json: bool, out: &Output) -> Result<Option<Format>, Failure> {
    let ending = args.output.as_ref().and_then(|path| path.extension()).map(|ending| ending.to_ascii_lowercase());
    match (args.format, ending.as_ref().and_then(|ending| ending.to_str())) {
        (Some(_), _) if json => Err(Failure::two_formats()),
        (Some(Format::Npy), _) if out.is_terminal() => {
            Err(Failure::input("npy is binary, and would garble the terminal", "add --output values.npy"))
        }
        (Some(format), _) => Ok(Some(format)),
        (None, ending) if json || ending == Some("json") => Ok(None),
        (None, Some("csv")) => Ok(Some(Format::Csv)),
        (None, Some("npy")) => Ok(Some(Format::Npy)),
        (None, _) => Ok(Some(Format::Table)),
    }
}

fn columns(values: &Values, header: &str, separator: &[u8], out: &mut Output) -> io::Result<()> {
    out.write_all(header.as_bytes())?;
    (0..).zip(values.iter()).try_for_each(|(heap, value)| {
        out.number(heap)?;
        out.write_all(separator)?;
        out.number(value)?;
        out.write_all(b"\n")
    })
}

/// Version 1.0 of NumPy's format, with the narrowest unsigned type of at least two bytes.
fn npy(mut values: impl Iterator<Item = u64>, largest: u64, shape: &[u64], out: &mut Output) -> io::Result<()> {
    let shape: String = shape.iter().map(|side| format!("{side},")).collect();
    let width = [2, 4].into_iter().find(|width| largest >> (8 * width) == 0).unwrap_or(8);
    let header = format!("{{'descr': '<u{width}', 'fortran_order': False, 'shape': ({shape}), }}");
    // With the ten bytes before it, the header is padded to 128 so that the data is aligned.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    values.try_for_each(|value| watch::go_on().and_then(|()| out.write_all(&value.to_le_bytes()[..width])))
}

/// A summary of heaps or of tuples.
struct Totals {
    last: u64,
    largest: u64,
    largest_at: Vec<u64>,
    sum: u128,
    ground: Ground,
}

impl From<Summary> for Totals {
    fn from(Summary { last, largest, largest_at, sum, ground, .. }: Summary) -> Self {
        Self { last, largest, largest_at: vec![largest_at], sum, ground }
    }
}

impl Totals {
    fn of_grid(grid: &Grid) -> Self {
        let largest = grid.iter().max().unwrap_or(0);
        let largest_at = grid.position(grid.iter().take_while(|&value| value < largest).count() as u64);
        Self {
            last: grid.iter().last().unwrap_or(0),
            largest,
            largest_at,
            sum: grid.iter().map(u128::from).sum(),
            ground: Ground::Search,
        }
    }
}

fn summary_json(rule: &Rule, last: u64, totals: &Totals, out: &mut Output) -> io::Result<()> {
    json::line(out, |object| {
        object.rule(rule)?;
        object.field("to", last)?;
        object.field("last", totals.last)?;
        object.field("largest", totals.largest)?;
        object.field("largest_at", json::position(&totals.largest_at))?;
        object.shown("sum", Some(totals.sum))?;
        object.shown("ground", Some(totals.ground))
    })
}

fn summary_text(rule: &Rule, last: u64, totals: &Totals, out: &mut Output) -> io::Result<()> {
    heading(out, rule)?;
    let (range, at) = if totals.largest_at.len() == 1 { ("Heaps", "heap ") } else { ("Coordinates", "") };
    writeln!(out, "{range} 0 to {last}, {}:", ground(totals.ground))?;
    writeln!(out, "  last value     {}", totals.last)?;
    writeln!(out, "  largest value  {}, first at {at}{}", totals.largest, tuple(&totals.largest_at))?;
    writeln!(out, "  sum of values  {}", totals.sum)
}
