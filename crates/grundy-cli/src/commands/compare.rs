//! `grundy compare`

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use grundy::{Comparison, Difference, Listing, Parser, Reference, Rule, Solver};

use crate::args::{self, Compare};
use crate::failure::Failure;
use crate::layout::{BOLD, WIDTH, notes, paragraph, plural, printable, rule_in_words, shortened, tuple};
use crate::output::Output;
use crate::{json, lines, watch};

/// The exit code when there is a difference.
const DIFFERENT: u8 = 1;

pub fn run(args: &Compare, json: bool, parser: &Parser, solver: &mut Solver, out: &mut Output) -> Result<u8, Failure> {
    let (rule, with) = (args.rule.parse(parser)?, args.with.join(" "));
    let offset = args::optional_count("--offset", &args.offset)?;
    let (name, reference) = match &args.formula {
        Some(text) => {
            let formula =
                parser.formula(text, &rule).map_err(|error| Failure::in_text(&error, text).after("--formula"))?;
            (formula.to_string(), Reference::Formula(formula))
        }
        None => match (reference(&with, parser)?, offset) {
            (Reference::Listing(listing), Some(offset)) => (with, Reference::Listing(listing.starting_at(offset)?)),
            (_, Some(_)) => return Err(Failure::input("--offset applies only to a file", "leave it out")),
            (Reference::Rule(other), _) => (other.to_string(), Reference::Rule(other)),
            (listing, _) => (with, listing),
        },
    };
    let (first, last) = (args::optional_count("--from", &args.from)?, args::optional_count("--to", &args.to)?);
    let mut remarks = rule.notes().to_vec();
    let mut range = first.unwrap_or(0)..=last.unwrap_or_else(|| args::usual_last(&rule, 1000));
    match &reference {
        Reference::Listing(listing) => range = first.unwrap_or(0)..=last.unwrap_or(*listing.heaps().end()),
        Reference::Formula(formula) => remarks.extend_from_slice(formula.notes()),
        Reference::Rule(other) => remarks.extend_from_slice(other.notes()),
        _ => {}
    }
    let found = watch::finish(solver.compare(&rule, &reference, range.clone()))?;
    if let Reference::Listing(listing) = &reference {
        let (start, end) = listing.heaps().into_inner();
        remarks.extend((end < *range.end()).then(|| format!("the file ends at heap {end}")));
        remarks.extend(
            (listing.is_bare() && offset.is_none())
                .then(|| "the file names no heaps, so it is taken to start at heap 0".into()),
        );
        let better = found.difference.as_ref().and_then(|_| better_offset(&rule, listing, solver));
        remarks.extend(better.map(|offset| format!("the file's first values agree with --offset {offset}")));
        range = start.max(*range.start())..=end.min(*range.end());
    }
    if json {
        json::line(out, |object| {
            object.shown("rule", Some(&rule))?;
            object.field("notes", remarks)?;
            object.text("with", &name)?;
            object.field("from", *range.start())?;
            object.field("to", *range.end())?;
            object.field("agreed", found.agreed)?;
            object.field(
                "first_difference",
                found.difference.as_ref().map(|difference| json::position(&difference.position)),
            )?;
            object.shown("value", found.difference.as_ref().map(|difference| difference.value))?;
            object.shown("other_value", found.difference.as_ref().map(|difference| difference.other))
        })?;
    } else {
        paragraph(out, &rule_in_words(&rule))?;
        if let Reference::Rule(other) = &reference {
            paragraph(out, &rule_in_words(other))?;
        }
        notes(out, &remarks)?;
        write_text(&rule, &name, range, &found, out)?;
    }
    Ok(if found.difference.is_some() { DIFFERENT } else { 0 })
}

fn reference(text: &str, parser: &Parser) -> Result<Reference, Failure> {
    let path = Path::new(text);
    let has_ending = path
        .extension()
        .is_some_and(|ending| ending.to_string_lossy().chars().all(char::is_alphabetic) && !ending.is_empty());
    let like_a_path =
        text == "-" || (!text.contains(' ') && (text.contains(['/', '\\']) || (has_ending && !text.contains(".."))));
    match (args::rule(text, parser), path.exists() && !path.is_dir()) {
        (Ok(_), true) => Err(Failure::input(
            format!("`{text}` is both a rule and a file"),
            format!("write ./{text} for the file, or put a space after it for the rule: '{text} '"),
        )),
        (Ok(rule), false) => Ok(Reference::Rule(rule)),
        (Err(failure), false) if !like_a_path => Err(failure.after("--with")),
        (Err(_), _) => {
            let read = lines::read_file(text).map_err(|error| Failure::from(error).doing(|| format!("read {text}")))?;
            Ok(Reference::Listing(read.parse().map_err(|error| Failure::from(error).at(text))?))
        }
    }
}

/// Published sequences often start a heap or two away from where the rule does.
fn better_offset(rule: &Rule, listing: &Listing, solver: &mut Solver) -> Option<u64> {
    let start = Some(*listing.heaps().start()).filter(|&start| start < 100)?;
    (start.saturating_sub(3)..=start + 3).filter(|&offset| offset != start).find(|&offset| {
        let moved = listing.clone().starting_at(offset).map(Reference::Listing);
        let found = watch::finish(moved.and_then(|moved| solver.compare(rule, &moved, offset..=offset + 200)));
        found.is_ok_and(|found| found.difference.is_none() && found.agreed >= 8)
    })
}

fn write_text(
    rule: &Rule,
    name: &str,
    range: RangeInclusive<u64>,
    found: &Comparison,
    out: &mut Output,
) -> io::Result<()> {
    let (bold, is_heap) = (out.style(BOLD), rule.variables().len() == 1);
    let agreed = plural(found.agreed, if is_heap { "heap" } else { "position" });
    let Some(Difference { position, value, other, .. }) = &found.difference else {
        let each = if is_heap { "" } else { ", with coordinates" };
        return writeln!(
            out,
            "\n{bold}No difference{bold:#} in {agreed}{each} from {} to {}.",
            range.start(),
            range.end()
        );
    };
    let at = if is_heap { "heap " } else { "" };
    writeln!(out, "\n{bold}The first difference is at {at}{},{bold:#} after {agreed} in agreement:", tuple(position))?;
    let width = value.to_string().len().max(other.to_string().len());
    writeln!(out, "  {value:>width$}  by {}", shortened(&rule.to_string(), WIDTH - 20))?;
    writeln!(out, "  {other:>width$}  by {}", printable(&shortened(name, WIDTH - 20)))
}
