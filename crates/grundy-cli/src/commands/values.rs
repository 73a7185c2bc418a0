//! `grundy values`

use std::io::{self, IsTerminal, Write};

use grundy::{Rule, Solver, Summary, Values};

use crate::args::{self, Format};
use crate::failure::Failure;
use crate::layout::{grid, ground, heading, printable, rule_in_words};
use crate::output::Output;
use crate::plot::PlotFile;
use crate::{json, watch};

pub fn run(args: &args::Values, json: bool, solver: &mut Solver, out: &mut Output) -> Result<(), Failure> {
    let (rule, last) = (args.range.rule.parse()?, args::count("--to", &args.range.to)?);
    let format = format(args, json, out)?;
    if let Some(path) = &args.plot {
        if args.output.as_ref().is_some_and(|output| std::path::absolute(output).ok() == std::path::absolute(path).ok())
        {
            return Err(Failure::input("--plot and --output name the same file", "give each a file of its own"));
        }
        let file = PlotFile::new(path)?;
        file.write(&watch::finish(solver.plot(&rule, last))?)?;
    }
    // A plot stands in for the list, unless that was asked for too.
    let plotted = args.plot.as_ref().filter(|_| !json && args.format.is_none() && args.output.is_none());
    if args.summary || plotted.is_some() {
        let summary = watch::finish(solver.summary(&rule, last))?;
        if json {
            return Ok(summary_json(&rule, last, &summary, out)?);
        }
        summary_text(&rule, last, &summary, out)?;
        return Ok(plotted
            .iter()
            .try_for_each(|path| writeln!(out, "\nThe plot is in {}.", printable(&path.to_string_lossy())))?);
    }
    let values = watch::finish(solver.values(&rule, last))?;
    if format.is_some_and(|format| format != Format::Table) && io::stderr().is_terminal() {
        writeln!(io::stderr(), "{}", rule_in_words(&rule))?;
    }
    match format {
        None => json::line(out, |object| {
            object.shown("rule", Some(&rule))?;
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
        Some(Format::Npy) => npy(&values, last, out)?,
    }
    Ok(())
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
fn npy(values: &Values, last: u64, out: &mut Output) -> io::Result<()> {
    let largest = values.summary().largest;
    let width = [2, 4].into_iter().find(|width| largest >> (8 * width) == 0).unwrap_or(8);
    let header = format!("{{'descr': '<u{width}', 'fortran_order': False, 'shape': ({},), }}", last + 1);
    // With the ten bytes before it, the header is padded to 128 so that the data is aligned.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    values.iter().try_for_each(|value| watch::go_on().and_then(|()| out.write_all(&value.to_le_bytes()[..width])))
}

fn summary_json(rule: &Rule, last: u64, summary: &Summary, out: &mut Output) -> io::Result<()> {
    json::line(out, |object| {
        object.shown("rule", Some(rule))?;
        object.field("to", last)?;
        object.field("last", summary.last)?;
        object.field("largest", summary.largest)?;
        object.field("largest_at", summary.largest_at)?;
        object.shown("sum", Some(summary.sum))?;
        object.shown("ground", Some(summary.ground))
    })
}

fn summary_text(rule: &Rule, last: u64, summary: &Summary, out: &mut Output) -> io::Result<()> {
    heading(out, rule)?;
    writeln!(out, "Heaps 0 to {last}, {}:", ground(summary.ground))?;
    writeln!(out, "  last value     {}", summary.last)?;
    writeln!(out, "  largest value  {}, first at heap {}", summary.largest, summary.largest_at)?;
    writeln!(out, "  sum of values  {}", summary.sum)
}
