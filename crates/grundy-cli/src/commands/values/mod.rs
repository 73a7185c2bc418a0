//! `grundy values`

mod summary;

use std::io::{self, IsTerminal, Write};

use grundy::{Grid, Parser, Rule, Solver, Subject, Values};

use crate::args::{self, Format};
use crate::failure::Failure;
use crate::layout::{grid, heading, matrix, rule_in_words, say_where};
use crate::output::{Output, distinct};
use crate::{checkpoint, json, plot, watch};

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
    }
    let (saved, subject) = (&args.checkpoint, || Subject::rule(&rule));
    let [plot, output, kept] = [&args.range.plot, &args.output, &saved.path].map(Option::as_deref);
    distinct(&[("--plot", plot), ("--output", output), ("--checkpoint", kept)])?;
    if kept.is_some() && (plot.is_some() || is_grid) {
        checkpoint::ask(saved, subject, solver, |solver| Ok(solver.summary(&rule, last)?))?;
    }
    plot.map_or(Ok(()), |path| plot::write(path, &rule, last, solver))?;
    // A plot stands in for the list, unless that was asked for too.
    let plotted = args.range.plot.as_ref().filter(|_| !json && args.format.is_none() && args.output.is_none());
    if args.summary || plotted.is_some() {
        if is_grid {
            summary::of_grid(&rule, last, &watch::finish(solver.grid(&rule, last))?, format.is_none(), out)?;
        } else {
            let summary = checkpoint::ask(saved, subject, solver, |solver| Ok(solver.summary(&rule, last)?))?;
            summary::of_heaps(&rule, last, &summary, format.is_none(), args.summary, out)?;
        }
        return Ok(plotted.iter().try_for_each(|path| say_where(out, "plot", path))?);
    }
    if format.is_some_and(|format| format != Format::Table) && io::stderr().is_terminal() {
        writeln!(io::stderr(), "{}", rule_in_words(&rule))?;
        rule.notes().iter().try_for_each(|note| writeln!(io::stderr(), "note: {note}"))?;
    }
    if is_grid {
        return Ok(write_grid(&rule, last, &watch::finish(solver.grid(&rule, last))?, format, out)?);
    }
    let values = checkpoint::ask(saved, subject, solver, |solver| Ok(solver.values(&rule, last)?))?;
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
