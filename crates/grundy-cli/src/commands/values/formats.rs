//! What `values` and `losing` share: the choice of a format, the file, and NumPy's arrays.

use std::io::{self, IsTerminal, Write};

use grundy::{Region, Rule};
use serde_json::Value;

use crate::args::{Format, List};
use crate::failure::Failure;
use crate::json::Object;
use crate::layout::{printable, rule_in_words};
use crate::output::Output;

/// Runs `write` on the file that `--output` names, or else on `out`, within the time limit.
pub fn to_output(
    list: &List,
    out: &mut Output,
    write: impl FnOnce(&mut Output) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let Some(path) = list.output.as_deref().filter(|path| path.as_os_str() != "-") else {
        out.start_clock();
        return write(out);
    };
    let to_file = || {
        let mut file = Output::file(path)?;
        file.allow(out.allowed());
        file.start_clock();
        write(&mut file)?;
        Ok(file.finish()?)
    };
    to_file().map_err(|failure: Failure| failure.doing(|| format!("write {}", path.display())))
}

/// The format to write, or `None` for JSON.
pub fn format(list: &List, json: bool, out: &Output) -> Result<Option<Format>, Failure> {
    let ending = list.output.as_ref().and_then(|path| path.extension()).map(|ending| ending.to_ascii_lowercase());
    match (list.format, ending.as_ref().and_then(|ending| ending.to_str())) {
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

/// The coordinate that a b-file runs along.
pub fn bfile_axis(region: &Region) -> Result<usize, Failure> {
    region.sequence_axis().ok_or_else(|| {
        Failure::input(
            "a b-file holds one sequence, and this rule's positions are tuples",
            "use --format csv, or fix all coordinates but one with --in",
        )
    })
}

/// A format for programs has no room for the rule in words or for notes, so they go to standard error.
pub fn tell_aside(rule: &Rule, notes: &[String], format: Option<Format>) -> io::Result<()> {
    if format.is_none_or(|format| format == Format::Table) {
        return Ok(());
    } else if io::stderr().is_terminal() {
        writeln!(io::stderr(), "{}", rule_in_words(rule))?;
    }
    notes.iter().try_for_each(|note| writeln!(io::stderr(), "note: {}", printable(note)))
}

/// The names of the columns of coordinates in CSV.
pub fn column_names(region: &Region) -> String {
    if region.names().len() == 1 { "heap".into() } else { region.names().join(",") }
}

/// The fields with which the answer to every question on a rule begins.
pub fn open_json(object: &mut Object, rule: &Rule, notes: &[String]) -> io::Result<()> {
    object.shown("rule", Some(rule))?;
    object.field("notes", notes)
}

pub fn write_fields(object: &mut Object, fields: Vec<(&str, Value)>) -> io::Result<()> {
    fields.into_iter().try_for_each(|(key, value)| object.field(key, value))
}

/// Writes numbers as lists inside lists. `shape` gives the length of the lists at each depth.
pub fn write_nested(out: &mut Output, shape: &[u64], numbers: impl Iterator<Item = u64>) -> io::Result<()> {
    if shape.contains(&0) {
        return out.write_all(b"[]");
    }
    out.write_all("[".repeat(shape.len()).as_bytes())?;
    // How many numbers one inner list holds, at each depth.
    let spans: Vec<u64> = (1..shape.len()).map(|depth| shape[depth..].iter().product()).collect();
    for (place, number) in (0u64..).zip(numbers) {
        match spans.iter().filter(|&&span| place.is_multiple_of(span)).count() {
            _ if place == 0 => {}
            0 => out.write_all(b",")?,
            ended => write!(out, "{},{}", "]".repeat(ended), "[".repeat(ended))?,
        }
        out.number(number)?;
    }
    out.write_all("]".repeat(shape.len()).as_bytes())
}

/// Version 1.0 of NumPy's format, with the narrowest unsigned type of at least two bytes.
pub fn npy(mut values: impl Iterator<Item = u64>, largest: u64, shape: &[u64], out: &mut Output) -> io::Result<()> {
    let shape: String = shape.iter().map(|side| format!("{side},")).collect();
    let width = [2, 4].into_iter().find(|width| largest >> (8 * width) == 0).unwrap_or(8);
    let header = format!("{{'descr': '<u{width}', 'fortran_order': False, 'shape': ({shape}), }}");
    // With the ten bytes before it, the header is padded to 128 so that the data is aligned.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    values.try_for_each(|value| out.write_all(&value.to_le_bytes()[..width]))
}
