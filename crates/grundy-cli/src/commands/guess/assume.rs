//! `--assume`, for every command that takes it.

use std::io::Write;

use grundy::{Assumption, Parser, Region, Rule, Solver};

use crate::failure::Failure;
use crate::layout::{capital, filled, heading};
use crate::output::Output;
use crate::{json, watch};

/// The exit code when the law differs from the table.
pub const WRONG_LAW: u8 = 1;

/// Reads a law and checks it. If it is wrong, this says so and gives `None`, and the command ends with [`WRONG_LAW`].
pub fn assumed(
    text: &str,
    (rule, region): (&Rule, Option<&Region>),
    json: bool,
    parser: &Parser,
    solver: &mut Solver,
    out: &mut Output,
) -> Result<Option<Assumption>, Failure> {
    let law = parser.law(text, rule).map_err(|error| Failure::in_text(&error, text).after("--assume"))?;
    let assumption = watch::finish(solver.assume(rule, &law, region))?;
    if assumption.counterexample().is_none() {
        return Ok(Some(assumption));
    } else if json {
        json::line(out, |object| {
            object.rule(rule)?;
            object.field("first_difference", assumption.json()["first_difference"].clone())?;
            object.field("assumed", assumption.json())
        })?;
    } else {
        heading(out, rule)?;
        write!(out, "{}", filled(&format!("{}.", capital(&assumption.note()))))?;
        crate::layout::notes(out, law.notes())?;
    }
    Ok(None)
}
