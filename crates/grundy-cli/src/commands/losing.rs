//! `grundy losing`

use std::io::{self, Write};

use grundy::{Grid, Losing, Parser, Rule, Solver};

use crate::args::Range;
use crate::failure::Failure;
use crate::layout::{heading, matrix, plural, tuple, wrap};
use crate::output::Output;
use crate::{json, plot, watch};

/// The last coordinate of a picture that fits a screen.
const LARGEST_PICTURE: u64 = 23;

pub fn run(args: &Range, json: bool, parser: &Parser, solver: &mut Solver, out: &mut Output) -> Result<(), Failure> {
    let (rule, last) = args.parse(parser)?;
    args.plot.iter().try_for_each(|path| plot::write(path, &rule, last, solver))?;
    match rule.variables().len() {
        1 => heaps(&rule, last, &watch::finish(solver.losing(&rule, last))?, json, out)?,
        _ => tuples(&rule, last, &watch::finish(solver.grid(&rule, last))?, json, out)?,
    }
    Ok(args.plot.iter().filter(|_| !json).try_for_each(|path| plot::say_where(path, out))?)
}

fn heaps(rule: &Rule, last: u64, losing: &Losing, json: bool, out: &mut Output) -> io::Result<()> {
    if json {
        return json::line(out, |object| {
            object.rule(rule)?;
            object.field("to", last)?;
            object.numbers("losing", losing.heaps())
        });
    }
    heading(out, rule)?;
    writeln!(out, "Heaps 0 to {last} have {}, where the player to move loses:", plural(losing.count(), "P-position"))?;
    wrap(out, "  ", losing.heaps().map(|heap| heap.to_string()))
}

fn tuples(rule: &Rule, last: u64, grid: &Grid, json: bool, out: &mut Output) -> io::Result<()> {
    let variables = rule.variables();
    if json {
        return json::line(out, |object| {
            object.rule(rule)?;
            object.field("to", last)?;
            object.nested("losing", 2, variables.len() as u64, grid.losing().flatten())
        });
    }
    heading(out, rule)?;
    let count = plural(grid.losing().count() as u64, "P-position");
    writeln!(out, "Coordinates 0 to {last} have {count}, where the player to move loses:")?;
    wrap(out, "  ", grid.losing().map(|position| tuple(&position)))?;
    if variables.len() > 2 || last > LARGEST_PICTURE {
        return Ok(());
    }
    writeln!(out)?;
    matrix(out, &variables, grid, last, 1, |value| if value == 0 { "●" } else { "·" }.into())
}
