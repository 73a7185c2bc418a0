//! `grundy losing`

use std::io::{self, Write};

use grundy::{Convention, LosingPositions, LosingSum, Parser, Region, Rule, Solver};

use super::values::formats::{self, bfile_axis, column_names, npy, open_json, write_fields, write_nested};
use crate::args::{self, Format};
use crate::failure::Failure;
use crate::json::{self, Object};
use crate::layout::{BOLD, capital, heading_with, in_play, matrix, paragraph, plural, say_where, tuple, wrap};
use crate::output::{Output, distinct};
use crate::{plot, watch};

/// The longest side of a picture that fits a screen.
const LARGEST_PICTURE: u64 = 24;

pub fn run(
    args: &args::Losing,
    json: bool,
    parser: &Parser,
    solver: &mut Solver,
    out: &mut Output,
) -> Result<(), Failure> {
    formats::to_output(&args.list, out, |out| write(args, json, parser, solver, out))
}

fn write(
    args: &args::Losing,
    json: bool,
    parser: &Parser,
    solver: &mut Solver,
    out: &mut Output,
) -> Result<(), Failure> {
    let list = &args.list;
    let ((rule, region), format) = (list.parse(parser)?, formats::format(list, json, out)?);
    let term = args.sum.as_ref().map(|text| args::formula("--sum", text, &rule, parser)).transpose()?;
    if format == Some(Format::Bfile) {
        bfile_axis(&region)?;
    } else if term.is_some() && format.is_some_and(|format| format != Format::Table) {
        return Err(Failure::input("a sum is written as text or as JSON", "give --output another ending"));
    }
    let region = list.assume.over(&rule, region, parser, solver)?;
    distinct(&[("--plot", list.plot.as_deref()), ("--output", list.output.as_deref())])?;
    if let Some(path) = &list.plot {
        plot::write(path, &rule, &region, solver)?;
    }
    let notes = [&region.notes(&rule)[..], term.as_ref().map_or(&[][..], |term| term.notes())].concat();
    let asked = Asked { rule: &rule, region: &region, convention: solver.convention(), notes };
    if let Some(term) = &term {
        let total = watch::finish(solver.sum_over_losing(&rule, &region, term))?;
        asked.write_sum(&term.to_string(), &total, format.is_none(), out)?;
    } else {
        formats::tell_aside(&rule, &asked.notes, format)?;
        asked.write_list(&watch::finish(solver.losing_in(&rule, &region))?, format, out)?;
    }
    if let (Some(path), Some(Format::Table), None) = (&list.plot, format, &list.output) {
        say_where(out, "plot", path)?;
    }
    Ok(())
}

struct Asked<'a> {
    rule: &'a Rule,
    region: &'a Region,
    convention: Convention,
    notes: Vec<String>,
}

impl Asked<'_> {
    fn write_json(&self, out: &mut Output, answer: impl FnOnce(&mut Object) -> io::Result<()>) -> io::Result<()> {
        json::line(out, |object| {
            open_json(object, self.rule, &self.notes)?;
            object.shown("convention", Some(self.convention))?;
            object.field("to", self.region.last())?;
            write_fields(object, self.region.json_fields())?;
            answer(object)
        })
    }

    fn open(&self, count: u64, end: &str, out: &mut Output) -> io::Result<()> {
        let (region, count) = (capital(&self.region.to_string()), plural(count, "P-position"));
        heading_with(out, self.rule, &self.notes)?;
        paragraph(
            out,
            &format!("{region} have {count}{}, where the player to move loses{end}", in_play(self.convention)),
        )
    }

    fn write_sum(&self, term: &str, total: &LosingSum, json: bool, out: &mut Output) -> io::Result<()> {
        if json {
            return self.write_json(out, |object| {
                object.shown("sum", Some(total.sum))?;
                object.shown("count", Some(total.count))
            });
        }
        self.open(total.count, ".", out)?;
        let bold = out.style(BOLD);
        writeln!(out, "The sum of {term} over them is {bold}{}{bold:#}.", total.sum)
    }

    fn write_list(&self, losing: &LosingPositions, format: Option<Format>, out: &mut Output) -> io::Result<()> {
        let arity = self.region.names().len();
        let shape = if arity == 1 { vec![losing.count()] } else { vec![losing.count(), arity as u64] };
        // The terms of a sequence are the free coordinate of each position.
        let terms = self.region.sequence_axis().map(|axis| losing.coordinates().skip(axis).step_by(arity));
        match (format, terms) {
            (None, _) => {
                self.write_json(out, |object| write_nested(object.raw("losing")?, &shape, losing.coordinates()))
            }
            (Some(Format::Table), _) => self.write_table(losing, out),
            (Some(Format::Npy), _) => npy(losing.coordinates(), self.region.last(), &shape, out),
            (Some(Format::List), Some(terms)) => out.numbers(terms, ", ").and_then(|()| writeln!(out)),
            (Some(Format::List), None) => {
                for (place, position) in losing.iter().enumerate() {
                    write!(out, "{}{}", if place == 0 { "" } else { ", " }, tuple(&position))?;
                }
                writeln!(out)
            }
            (Some(Format::Bfile), Some(terms)) => {
                for (index, term) in (1..).zip(terms) {
                    out.numbers([index, term].into_iter(), " ")?;
                    out.write_all(b"\n")?;
                }
                Ok(())
            }
            (Some(Format::Csv | Format::Bfile), _) => {
                writeln!(out, "{}", column_names(self.region))?;
                for (count, coordinate) in (1u64..).zip(losing.coordinates()) {
                    out.number(coordinate)?;
                    out.write_all(if count.is_multiple_of(arity as u64) { b"\n" } else { b"," })?;
                }
                Ok(())
            }
        }
    }

    fn write_table(&self, losing: &LosingPositions, out: &mut Output) -> io::Result<()> {
        let count = losing.count();
        self.open(count, if count == 0 { "." } else { ":" }, out)?;
        if count == 0 {
            return Ok(());
        } else if self.region.names().len() == 1 {
            return wrap(out, "  ", losing.coordinates().map(|heap| heap.to_string()));
        }
        wrap(out, "  ", losing.iter().map(|position| tuple(&position)))?;
        // In a picture, a position that the filter drops would look like one that wins.
        let shape = self.region.shape();
        if shape.len() != 2 || shape.iter().any(|&side| side > LARGEST_PICTURE) || self.region.filter().is_some() {
            return Ok(());
        }
        writeln!(out)?;
        let losing = Vec::from_iter(losing.iter());
        matrix(out, self.region, 1, self.region.whole_box().map(|pair| if losing.contains(&pair) { "●" } else { "·" }))
    }
}
