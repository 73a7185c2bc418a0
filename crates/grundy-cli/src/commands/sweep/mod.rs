//! `grundy sweep`

mod report;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use grundy::records::{Event, Format};
use grundy::{Convention, Parser, Sweep};
use grundy_host::SweepFile;

use self::report::{Listing, Report};
use super::survey::{Bar, with_progress};
use crate::args::{self, Args, SweepFormat};
use crate::failure::Failure;
use crate::layout::{plural, say_where};
use crate::output::Output;
use crate::watch;

/// Where the results go.
struct Plan<'a> {
    /// The file that keeps them, and its format if one was asked for.
    kept: Option<(&'a Path, Option<Format>)>,
    /// A b-file, which is written whole, and cannot be gone on from.
    b_file: Option<&'a Path>,
    listing: Listing,
}

fn plan<'a>(sweep: &'a args::Sweep, args: &Args) -> Result<Plan<'a>, Failure> {
    let path = sweep.output.as_deref().filter(|path| path.as_os_str() != "-");
    let stored = match sweep.format {
        Some(SweepFormat::Bfile) => return plan_b_file(sweep, path, args),
        Some(SweepFormat::Csv) => Some(Format::Csv),
        Some(SweepFormat::Json) => Some(Format::Json),
        None => None,
    };
    let listing = match (path, stored) {
        (None, Some(Format::Csv)) if args.json => return Err(Failure::two_formats()),
        _ if args.json => Listing::Records(Format::Json),
        (None, Some(format)) => Listing::Records(format),
        (None, None) => Listing::Table,
        (Some(_), _) => Listing::Failures,
    };
    Ok(Plan { kept: path.map(|path| (path, stored)), b_file: None, listing })
}

fn plan_b_file<'a>(sweep: &args::Sweep, path: Option<&'a Path>, args: &Args) -> Result<Plan<'a>, Failure> {
    if args.json {
        return Err(Failure::two_formats());
    } else if args.misere {
        return Err(Failure::input("a b-file lists nim-values, and misère play has none", "use --format csv"));
    } else if sweep.tally {
        return Err(Failure::input("a tally is not a b-file", "use --format csv, or leave out --tally"));
    }
    let (kept, b_file) = if path.is_some_and(is_for_records) { (path, None) } else { (None, path) };
    Ok(Plan { kept: kept.map(|path| (path, None)), b_file, listing: Listing::BFile })
}

/// Whether a file is, or is named like, one that keeps a sweep. A b-file must not take its place.
fn is_for_records(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mut first = [b'0'];
    if path.is_file() {
        let _ = File::open(path).and_then(|mut file| file.read(&mut first));
    }
    ["csv", "json", "jsonl"].iter().any(|known| ending == *known) || !matches!(first[0], b'0'..=b'9' | b'#' | b'-')
}

pub fn run(sweep: &args::Sweep, args: &Args, parser: &Parser, out: &mut Output) -> Result<u8, Failure> {
    let plan = plan(sweep, args)?;
    let text = sweep.template.join(" ");
    let instances = sweep.each.instances(&text, &sweep.conditions, parser)?;
    if !sweep.each.is_given() {
        let hint = "as in: grundy sweep 'kayles $n' --for n=1..16";
        return Err(Failure::input("a sweep needs --for, to give a name its values", hint));
    }
    let (names, total, has_lines) = (instances.names().to_vec(), instances.total(), instances.has_lines());
    let convention = if args.misere { Convention::Misere } else { Convention::Normal };
    let mut question = Sweep::new(instances, parser).convention(convention);
    if let Some((text, error)) = question.fault_of_template() {
        return Err(Failure::in_text(&error, &text));
    }
    let mut file = plan.kept.map(|(path, format)| SweepFile::open(path, format, &names)).transpose()?;
    let unwritten = |error| Failure::writing(error, plan.b_file.unwrap_or(Path::new("")));
    let mut b_file = plan.b_file.map(Output::file).transpose().map_err(unwritten)?;

    let bar = Bar::new(total, "positions");
    let target = b_file.as_mut().unwrap_or(out);
    let mut report = Report::new(plan.listing, sweep.tally, names, convention, has_lines, &bar);
    let work = || {
        let earlier = file.as_ref().map(SweepFile::earlier).unwrap_or_default();
        question.resume(&bar.job(args), &earlier, &mut |event| {
            if let Some(file) = &mut file {
                file.take_in(&event)?;
            }
            match event {
                Event::Next { row, is_new } => report.add(row, is_new, target)?,
                Event::Lull => report.flush(target)?,
                Event::Computed(_) => {}
            }
            Ok::<(), Failure>(())
        })?;
        Ok(file.map_or(Ok(()), SweepFile::finish)?)
    };
    let worked = if plan.kept.is_some() { watch::saving(work) } else { work() };
    bar.0.finish_and_clear();
    let done = total.map_or(plural(report.count, "position"), |total| format!("{} of {total} positions", report.count));
    worked.map_err(|failure| with_progress(failure, &done, plan.kept.is_some()))?;
    if report.count == 0 {
        let hint = if has_lines { "there is no line, or none meets --where" } else { "check --for and --where" };
        return Err(Failure::input("there is no position to solve", hint));
    }
    let code = report.finish(target)?;
    match (b_file, plan.b_file, plan.kept) {
        (Some(b_file), Some(path), _) => {
            b_file.finish().map_err(unwritten)?;
            say_where(out, "b-file", path)?;
        }
        (.., Some((path, _))) if plan.listing == Listing::Failures => say_where(out, "sweep", path)?,
        _ => {}
    }
    Ok(code)
}
