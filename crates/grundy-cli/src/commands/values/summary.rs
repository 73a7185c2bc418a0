//! `grundy values --summary`

use std::io::{self, Write};

use grundy::{Grid, Ground, RareHeaps, Rule, Summary};

use crate::json::{self, Object};
use crate::layout::{ground, heading, plural, tuple, wrap};
use crate::output::Output;

/// The most values whose counts are shown to people.
const MOST_COUNTS: usize = 1000;

/// What a summary of heaps and one of tuples have in common.
struct Totals {
    last: u64,
    largest: u64,
    largest_at: Vec<u64>,
    sum: u128,
    ground: Ground,
}

impl Totals {
    fn fields(&self, rule: &Rule, last: u64, object: &mut Object) -> io::Result<()> {
        object.rule(rule)?;
        object.field("to", last)?;
        object.field("last", self.last)?;
        object.field("largest", self.largest)?;
        object.field("largest_at", json::position(&self.largest_at))?;
        object.shown("sum", Some(self.sum))?;
        object.shown("ground", Some(self.ground))
    }

    fn text(&self, rule: &Rule, last: u64, out: &mut Output) -> io::Result<()> {
        heading(out, rule)?;
        let (range, at) = if self.largest_at.len() == 1 { ("Heaps", "heap ") } else { ("Coordinates", "") };
        writeln!(out, "{range} 0 to {last}, {}:", ground(self.ground))?;
        writeln!(out, "  last value     {}", self.last)?;
        writeln!(out, "  largest value  {}, first at {at}{}", self.largest, tuple(&self.largest_at))?;
        writeln!(out, "  sum of values  {}", self.sum)
    }
}

pub fn of_grid(rule: &Rule, last: u64, grid: &Grid, json: bool, out: &mut Output) -> io::Result<()> {
    let largest = grid.iter().max().unwrap_or(0);
    let totals = Totals {
        last: grid.iter().last().unwrap_or(0),
        largest,
        largest_at: grid.position(grid.iter().take_while(|&value| value < largest).count() as u64),
        sum: grid.iter().map(u128::from).sum(),
        ground: Ground::Search,
    };
    if json { json::line(out, |object| totals.fields(rule, last, object)) } else { totals.text(rule, last, out) }
}

/// Unless it is `in_full`, the text ends with the sum.
pub fn of_heaps(
    rule: &Rule,
    last: u64,
    summary: &Summary,
    json: bool,
    in_full: bool,
    out: &mut Output,
) -> io::Result<()> {
    let &Summary { largest, largest_at, sum, ground, crc32, rare, .. } = summary;
    let totals = Totals { last: summary.last, largest, largest_at: vec![largest_at], sum, ground };
    if json {
        return json::line(out, |object| {
            totals.fields(rule, last, object)?;
            object.field("mask", rare.map(|rare| rare.mask))?;
            object.field("parity", rare.and_then(|rare| rare.parity))?;
            object.field("rare_count", rare.map(|rare| rare.count))?;
            object.field("last_rare", rare.and_then(|rare| rare.last))?;
            object.field("crc32", crc32)?;
            object.field("histogram", summary.histogram.clone())
        });
    }
    totals.text(rule, last, out)?;
    if !in_full {
        return Ok(());
    }
    rare.iter().try_for_each(|rare| write_rare(rare, out))?;
    crc32.iter().try_for_each(|crc32| writeln!(out, "  CRC-32         {crc32}"))?;
    let Some(histogram) = &summary.histogram else { return Ok(()) };
    let counts = || (0..).zip(histogram).filter(|&(_, &count)| count > 0);
    if counts().count() > MOST_COUNTS {
        return writeln!(out, "\n{} occur; --json counts the heaps of each.", plural(counts().count() as u64, "value"));
    }
    writeln!(out, "\nHeaps of each value:")?;
    let (left, right) = (largest.to_string().len(), histogram.iter().max().unwrap_or(&0).to_string().len());
    wrap(out, " ", counts().map(|(value, count): (u64, _)| format!(" {value:>left$}: {count:>right$}")))
}

fn write_rare(rare: &RareHeaps, out: &mut Output) -> io::Result<()> {
    let parity = match rare.parity {
        None => "",
        Some(0) => ", and one more bit on odd heaps",
        Some(_) => ", and one more bit on even heaps",
    };
    writeln!(out, "  mask           {:#x}{parity}", rare.mask)?;
    match rare.last {
        Some(last) => writeln!(out, "  rare heaps     {}, the last at heap {last}", rare.count),
        None => writeln!(out, "  rare heaps     none"),
    }
}
