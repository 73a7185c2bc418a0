//! `grundy values --summary`

use std::io::{self, Write};

use grundy::{RareHeaps, Region, Rule, Summary, Totals};
use serde_json::Value;

use super::formats::{open_json, write_fields};
use crate::json;
use crate::layout::{capital, ground, heading_with, paragraph, plural, tuple, wrap};
use crate::output::Output;

/// The most values whose counts are shown to people.
const MOST_COUNTS: usize = 1000;

fn write_json(rule: &Rule, region: &Region, fields: Vec<(&str, Value)>, out: &mut Output) -> io::Result<()> {
    json::line(out, |object| {
        open_json(object, rule, &region.notes(rule))?;
        object.field("to", region.last())?;
        write_fields(object, region.json_fields())?;
        write_fields(object, fields)
    })
}

pub fn of_region(rule: &Rule, region: &Region, totals: &Totals, json: bool, out: &mut Output) -> io::Result<()> {
    if json {
        return write_json(rule, region, totals.json_fields(), out);
    }
    heading_with(out, rule, &region.notes(rule))?;
    let at = if totals.largest_at.len() == 1 { "heap " } else { "" };
    paragraph(out, &format!("{}, {}:", capital(&region.to_string()), ground(totals.ground)))?;
    writeln!(out, "  last value     {}", totals.last)?;
    writeln!(out, "  largest value  {}, first at {at}{}", totals.largest, tuple(&totals.largest_at))?;
    writeln!(out, "  sum of values  {}", totals.sum)
}

/// Unless it is `in_full`, the text ends with the sum.
pub fn of_heaps(
    rule: &Rule,
    region: &Region,
    summary: &Summary,
    json: bool,
    in_full: bool,
    out: &mut Output,
) -> io::Result<()> {
    if json {
        return write_json(rule, region, summary.json_fields(), out);
    }
    of_region(rule, region, &summary.totals(), false, out)?;
    let &Summary { largest, crc32, rare, .. } = summary;
    if !in_full {
        return Ok(());
    }
    if let Some(rare) = &rare {
        write_rare(rare, out)?;
    }
    if let Some(crc32) = crc32 {
        writeln!(out, "  CRC-32         {crc32}")?;
    }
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
