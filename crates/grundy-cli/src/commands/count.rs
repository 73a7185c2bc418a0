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
        (args.rule.parse(parser)?, args::number("--heaps", &args.heaps)?, range(&args.range)?);
    let modulus = args.modulus.as_deref().map(|text| near_number("--mod", text)).transpose()?;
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

/// A number, or one plus or minus another, as contests write `1e9+7` and `2^30-1`.
fn near_number(flag: &str, text: &str) -> Result<BigUint, Failure> {
    args::number(flag, text).or_else(|failure| {
        let Some((at, sign)) = text.rmatch_indices(['+', '-']).next() else { return Err(failure) };
        match (grundy::parse_number(&text[..at]), grundy::parse_number(&text[at + 1..])) {
            (Ok(first), Ok(second)) if sign == "+" => Ok(first + second),
            (Ok(first), Ok(second)) if first >= second => Ok(first - second),
            _ => Err(failure),
        }
    })
}

fn range(text: &str) -> Result<(BigUint, BigUint), Failure> {
    let is_plain = |&(least, most): &(&str, &str)| {
        [least, most].iter().all(|end| !end.is_empty() && end.trim().bytes().all(|c| c.is_ascii_digit()))
    };
    let ends = text.split_once("..").or_else(|| text.split_once(['-', '–']).filter(is_plain));
    let (least, most) = ends.ok_or_else(|| {
        Failure::input(
            format!("after --in: `{}` is not a range", shortened(text, 40)),
            "give both ends, as in --in 1..100",
        )
    })?;
    Ok((near_number("--in", least)?, near_number("--in", most.strip_prefix('=').unwrap_or(most))?))
}
