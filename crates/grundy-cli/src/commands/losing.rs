//! `grundy losing`

use std::io::{self, Write};

use grundy::{Convention, Losing, Parser, Rule, Solver};

use crate::args::Range;
use crate::failure::Failure;
use crate::json::{self, Object};
use crate::layout::{heading, in_play, matrix, paragraph, plural, say_where, tuple, wrap};
use crate::output::Output;
use crate::{plot, watch};

/// The last coordinate of a picture that fits a screen.
const LARGEST_PICTURE: u64 = 23;

pub fn run(args: &Range, json: bool, parser: &Parser, solver: &mut Solver, out: &mut Output) -> Result<(), Failure> {
    let (rule, last) = args.parse(parser)?;
    args.plot.iter().try_for_each(|path| plot::write(path, &rule, last, solver))?;
    let range = Asked { rule: &rule, last, convention: solver.convention(), json };
    match rule.variables().len() {
        1 => range.heaps(&watch::finish(solver.losing(&rule, last))?, out)?,
        _ => range.tuples(watch::finish(solver.losing_tuples(&rule, last))?, out)?,
    }
    Ok(args.plot.iter().filter(|_| !json).try_for_each(|path| say_where(out, "plot", path))?)
}

struct Asked<'a> {
    rule: &'a Rule,
    last: u64,
    convention: Convention,
    json: bool,
}

impl Asked<'_> {
    fn write_json(&self, out: &mut Output, losing: impl FnOnce(&mut Object) -> io::Result<()>) -> io::Result<()> {
        json::line(out, |object| {
            object.rule(self.rule)?;
            object.shown("convention", Some(self.convention))?;
            object.field("to", self.last)?;
            losing(object)
        })
    }

    fn open(&self, noun: &str, count: u64, out: &mut Output) -> io::Result<()> {
        let (count, play) = (plural(count, "P-position"), in_play(self.convention));
        heading(out, self.rule)?;
        paragraph(out, &format!("{noun} 0 to {} have {count}{play}, where the player to move loses:", self.last))
    }

    fn heaps(&self, losing: &Losing, out: &mut Output) -> io::Result<()> {
        if self.json {
            return self.write_json(out, |object| object.numbers("losing", losing.heaps()));
        }
        self.open("Heaps", losing.count(), out)?;
        wrap(out, "  ", losing.heaps().map(|heap| heap.to_string()))
    }

    fn tuples(&self, losing: impl Iterator<Item = Vec<u64>> + Clone, out: &mut Output) -> io::Result<()> {
        let (variables, side) = (self.rule.variables(), self.last + 1);
        if self.json {
            return self.write_json(out, |object| object.nested("losing", 2, variables.len() as u64, losing.flatten()));
        }
        self.open("Coordinates", losing.clone().count() as u64, out)?;
        wrap(out, "  ", losing.clone().map(|position| tuple(&position)))?;
        if variables.len() > 2 || self.last > LARGEST_PICTURE {
            return Ok(());
        }
        writeln!(out)?;
        let losing = Vec::from_iter(losing);
        let marks =
            (0..side * side).map(|place| if losing.contains(&vec![place / side, place % side]) { "●" } else { "·" });
        matrix(out, &variables, self.last, 1, marks)
    }
}
