//! `grundy count`

use std::io::Write;

use grundy::{BigUint, Counting, Parser, Solver};

use crate::args::{self, Count};
use crate::failure::Failure;
use crate::layout::{BOLD, ground, heading, paragraph, shortened};
use crate::output::Output;
use crate::{json, watch};

pub fn run(args: &Count, json: bool, parser: &Parser, solver: &mut Solver, out: &mut Output) -> Result<(), Failure> {
    let (rule, heaps, (least, most)) =
        (args.rule.parse(parser)?, args::number("--heaps", &args.heaps)?, args::range(&args.range)?);
    let modulus = args.modulus.as_deref().map(|text| args::near_number("--mod", text)).transpose()?;
    let mut counting = Counting::new(heaps.clone(), least.clone()..=most.clone());
    counting = if args.unordered { counting.unordered() } else { counting };
    counting = if args.distinct { counting.distinct() } else { counting };
    counting = modulus.iter().cloned().fold(counting, Counting::modulo);
    let count = watch::finish(solver.count(&rule, &counting))?;
    if json {
        return Ok(json::line(out, |object| {
            object.rule(&rule)?;
            object.shown("losing", Some(&count.losing))?;
            object.shown("winning", Some(&count.winning))?;
            object.shown("modulus", modulus.as_ref())?;
            object.shown("ground", Some(count.ground))
        })?);
    }
    heading(out, &rule)?;
    let short = |number: &BigUint| shortened(&number.to_string(), 40);
    let (noun, each) = if rule.variables().len() == 1 { ("heap", "each") } else { ("tuple", "each coordinate") };
    let question = format!(
        "{} positions of {} {}{noun}{}, {each} from {} to {}{} (values {}):",
        if args.unordered { "Unordered" } else { "Ordered" },
        short(&heaps),
        if args.distinct { "distinct " } else { "" },
        if heaps == 1u32.into() { "" } else { "s" },
        short(&least),
        short(&most),
        modulus.as_ref().map(|modulus| format!(", modulo {}", short(modulus))).unwrap_or_default(),
        ground(count.ground),
    );
    paragraph(out, &question)?;
    let bold = out.style(BOLD);
    writeln!(out, "  losing (P)   {bold}{}{bold:#}", count.losing)?;
    Ok(writeln!(out, "  winning (N)  {bold}{}{bold:#}", count.winning)?)
}
