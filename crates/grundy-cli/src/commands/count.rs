//! `grundy count`

use std::io::Write;

use grundy::{Assumption, Convention, Counting, Parser, Solver};

use super::values::formats::{open_json, write_fields};
use crate::args::{self, Count};
use crate::failure::Failure;
use crate::layout::{BOLD, ground, heading_with, paragraph};
use crate::output::Output;
use crate::{json, watch};

pub fn run(args: &Count, json: bool, parser: &Parser, solver: &mut Solver, out: &mut Output) -> Result<(), Failure> {
    let (rule, heaps, flags) = (args.rule.parse(parser)?, args::number("--heaps", &args.heaps)?, &args.region);
    let (bounds, filter) = (flags.bounds(&rule, parser)?, flags.filter(&rule, parser)?);
    let mut counting = Counting::bounded(heaps, &bounds, flags.exact_last(parser)?, filter)?;
    if args.unordered {
        counting = counting.unordered();
    }
    if args.distinct {
        counting = counting.distinct();
    }
    if let Some(text) = &args.modulus {
        counting = counting.modulo(args::near_number("--mod", text)?);
    }
    let assumption = args.assume.checked(&rule, Some(&counting.region_for_law(&rule)), parser, solver)?;
    let count = watch::finish(match &assumption {
        Some(assumption) => solver.count_assuming(assumption, &counting),
        None => solver.count(&rule, &counting),
    })?;
    let mut notes = counting.region().map_or_else(|| rule.notes().to_vec(), |region| region.notes(&rule));
    notes.extend(assumption.iter().flat_map(Assumption::notes));
    if json {
        return Ok(json::line(out, |object| {
            open_json(object, &rule, &notes)?;
            write_fields(object, counting.region().map(|region| region.json_fields()).unwrap_or_default())?;
            write_fields(object, Vec::from_iter(assumption.map(|assumption| ("assumed", assumption.json()))))?;
            write_fields(object, count.json_fields(&counting))
        })?);
    }
    heading_with(out, &rule, &notes)?;
    let basis = match solver.convention() {
        Convention::Misere => ", in misère play".into(),
        _ => format!(" (values {})", ground(count.ground)),
    };
    paragraph(out, &format!("{}{basis}:", counting.describe(&rule)))?;
    let bold = out.style(BOLD);
    writeln!(out, "  losing (P)   {bold}{}{bold:#}", count.losing)?;
    Ok(writeln!(out, "  winning (N)  {bold}{}{bold:#}", count.winning)?)
}
