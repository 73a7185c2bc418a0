//! `grundy losing`

use std::io::Write;

use grundy::Solver;

use crate::args::{self, Range};
use crate::failure::Failure;
use crate::layout::{heading, plural, wrap};
use crate::output::Output;
use crate::{json, watch};

pub fn run(args: &Range, json: bool, solver: &mut Solver, out: &mut Output) -> Result<(), Failure> {
    let (rule, last) = (args.rule.parse()?, args::count("--to", &args.to)?);
    let losing = watch::finish(solver.losing(&rule, last))?;
    if json {
        return Ok(json::line(out, |object| {
            object.shown("rule", Some(&rule))?;
            object.field("to", last)?;
            object.numbers("losing", losing.heaps())
        })?);
    }
    heading(out, &rule)?;
    writeln!(out, "Heaps 0 to {last} have {}, where the player to move loses:", plural(losing.count(), "P-position"))?;
    Ok(wrap(out, "  ", losing.heaps().map(|heap| heap.to_string()))?)
}
