//! `grundy values`

pub mod formats;
mod summary;

use std::io::{self, Write};

use grundy::{Grid, Parser, Rule, Solver, Subject};

use self::formats::{bfile_axis, column_names, npy, open_json, write_fields, write_nested};
use crate::args::{self, Format};
use crate::failure::Failure;
use crate::layout::{capital, heading_with, matrix, paragraph, rows_of_ten, say_where, wrap};
use crate::output::{Output, distinct};
use crate::{checkpoint, json, plot, watch};

/// The most cells of a table of pairs in which those that a filter drops are left blank.
const LARGEST_SPARSE_TABLE: u64 = 2500;

pub fn run(
    args: &args::Values,
    json: bool,
    parser: &Parser,
    solver: &mut Solver,
    out: &mut Output,
) -> Result<(), Failure> {
    formats::to_output(&args.list, out, |out| write(args, json, parser, solver, out))
}

fn write(
    args: &args::Values,
    json: bool,
    parser: &Parser,
    solver: &mut Solver,
    out: &mut Output,
) -> Result<(), Failure> {
    let list = &args.list;
    let ((rule, region), format) = (list.parse(parser)?, formats::format(list, json, out)?);
    if format == Some(Format::Bfile) {
        bfile_axis(&region)?;
    }
    let region = list.assume.over(&rule, region, parser, solver)?;
    let (saved, subject, last) = (&args.checkpoint, || Subject::rule(&rule), region.last());
    let [plot, output, kept] = [&list.plot, &list.output, &saved.path].map(Option::as_deref);
    distinct(&[("--plot", plot), ("--output", output), ("--checkpoint", kept)])?;
    let is_from_zero = region.is_whole() && region.names().len() == 1;
    // The heaps from 0 are what a checkpoint saves, so they come first.
    if kept.is_some() && (plot.is_some() || !is_from_zero) {
        checkpoint::ask(saved, subject, solver, |solver| Ok(solver.summary(&rule, last)?))?;
    }
    if let Some(path) = plot {
        plot::write(path, &rule, &region, solver)?;
    }
    // A plot stands in for the list, unless that was asked for too.
    let plotted = plot.filter(|_| !json && list.format.is_none() && output.is_none());
    if args.summary || plotted.is_some() {
        if is_from_zero {
            let summary = checkpoint::ask(saved, subject, solver, |solver| Ok(solver.summary(&rule, last)?))?;
            summary::of_heaps(&rule, &region, &summary, format.is_none(), args.summary, out)?;
        } else {
            summary::of_region(&rule, &region, &watch::finish(solver.totals(&rule, &region))?, format.is_none(), out)?;
        }
        if let Some(path) = plotted {
            say_where(out, "plot", path)?;
        }
        return Ok(());
    }
    formats::tell_aside(&rule, &region.notes(&rule), format)?;
    let grid = match is_from_zero {
        true => checkpoint::ask(saved, subject, solver, |solver| Ok(solver.values_in(&rule, &region)?))?,
        false => watch::finish(solver.values_in(&rule, &region))?,
    };
    match format {
        None => write_json(&rule, &grid, out)?,
        Some(Format::Table) => write_table(&rule, &grid, out)?,
        Some(Format::List) => write_list(&grid, out)?,
        Some(Format::Bfile) => write_columns(&grid, &[bfile_axis(&region)?], b" ", out)?,
        Some(Format::Csv) => {
            writeln!(out, "{},value", column_names(&region))?;
            write_columns(&grid, &Vec::from_iter(0..region.names().len()), b",", out)?;
        }
        Some(Format::Npy) => npy(grid.iter(), grid.ceiling(), &grid.shape(), out)?,
    }
    Ok(())
}

fn write_json(rule: &Rule, grid: &Grid, out: &mut Output) -> io::Result<()> {
    let region = grid.region();
    json::line(out, |object| {
        open_json(object, rule, &region.notes(rule))?;
        object.field("to", region.last())?;
        write_fields(object, region.json_fields())?;
        if region.filter().is_some() {
            let (count, arity) = (grid.count(), region.names().len() as u64);
            let shape = if arity == 1 { vec![count] } else { vec![count, arity] };
            write_nested(object.raw("positions")?, &shape, (0..count).flat_map(|place| grid.position(place)))?;
        }
        write_nested(object.raw("values")?, &grid.shape(), grid.iter())
    })
}

fn write_table(rule: &Rule, grid: &Grid, out: &mut Output) -> io::Result<()> {
    let (region, largest) = (grid.region(), grid.ceiling());
    heading_with(out, rule, &region.notes(rule))?;
    let (free, is_heap) = (region.free_axes(), region.names().len() == 1);
    if region.filter().is_some() || free.len() < region.names().len() {
        paragraph(out, &format!("{}:", capital(&region.to_string())))?;
    }
    let widest = largest.to_string().len();
    match (&free[..], region.filter()) {
        (&[axis], None) => {
            let label = if is_heap { "heap" } else { &region.names()[axis] };
            rows_of_ten(out, label, region.ranges()[axis].clone(), largest, grid.iter())
        }
        (_, None) => matrix(out, region, widest, grid.iter()),
        _ if grid.count() == 0 => writeln!(out, "  none"),
        ([_, _], Some(_)) if region.shape().iter().product::<u64>() <= LARGEST_SPARSE_TABLE => {
            let cells =
                region.whole_box().map(|pair| grid.get(&pair).map(|value| value.to_string()).unwrap_or_default());
            matrix(out, region, widest, cells)
        }
        _ => {
            let entries = (0..).zip(grid.iter()).map(|(place, value)| {
                let coordinates: Vec<String> = grid.position(place).iter().map(u64::to_string).collect();
                format!("G({})={value}", coordinates.join(","))
            });
            wrap(out, "  ", entries)
        }
    }
}

/// A line for each row of the table.
fn write_list(grid: &Grid, out: &mut Output) -> io::Result<()> {
    let (shape, mut values) = (grid.shape(), grid.iter());
    let Some((&length, outer)) = shape.split_last() else { return Ok(()) };
    for _ in 0..outer.iter().product() {
        out.numbers((0..length).zip(&mut values).map(|(_, value)| value), ", ")?;
        writeln!(out)?;
    }
    Ok(())
}

/// A line for each position: its coordinates on `axes`, and its value.
fn write_columns(grid: &Grid, axes: &[usize], separator: &[u8], out: &mut Output) -> io::Result<()> {
    let region = grid.region();
    // Heaps in a row are simply counted, which is several times faster.
    let first_heap = if let ([heaps], None) = (region.ranges(), region.filter()) { Some(*heaps.start()) } else { None };
    for (place, value) in (0..).zip(grid.iter()) {
        if let Some(first) = first_heap {
            out.number(first + place)?;
            out.write_all(separator)?;
        } else {
            let position = grid.position(place);
            for &axis in axes {
                out.number(position[axis])?;
                out.write_all(separator)?;
            }
        }
        out.number(value)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
