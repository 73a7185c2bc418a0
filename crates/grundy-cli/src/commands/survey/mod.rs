//! `grundy survey`

pub mod hosted {}
mod report;

use std::io::{self, IsTerminal, Write};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;

use grundy::records::{Event, Format, Record};
use grundy::{ErrorKind, Job, Parser, RuleFamily, Survey, SurveyRow};
use grundy_host::SurveyFile;
use indicatif::{ProgressBar, ProgressStyle};

use self::report::Closing;
use crate::args::{self, Args, SurveyFormat};
use crate::failure::Failure;
use crate::layout::{BOLD, say_where};
use crate::lines::read_file;
use crate::output::Output;
use crate::watch;

pub fn run(survey: &args::Survey, args: &Args, parser: &Parser, out: &mut Output) -> Result<u8, Failure> {
    let path = survey.output.as_deref().filter(|path| path.as_os_str() != "-");
    let asked = survey.format.map(|format| if format == SurveyFormat::Csv { Format::Csv } else { Format::Json });
    if args.misere {
        return Err(Failure::input("a survey is of nim-values, which do not decide misère play", "leave out --misere"));
    } else if args.json && path.is_none() && asked == Some(Format::Csv) {
        return Err(Failure::two_formats());
    }
    let to = args::optional_count("--to", &survey.to)?;
    let ((family, width), (part, parts)) = (family(survey, parser)?, survey.shard.unwrap_or((1, 1)));
    let family = family.shard(part, parts);
    let total = family.total();
    let question = to.into_iter().fold(Survey::new(family, parser), Survey::to);
    let mut file = path.map(|path| SurveyFile::open(path, asked)).transpose()?;
    let format = if args.json { Some(Format::Json) } else { asked.filter(|_| path.is_none()) };
    match format {
        Some(format) => out.write_all(SurveyRow::header(format, &[]).as_bytes())?,
        None if path.is_none() => report::write_heading(width, out)?,
        None => {}
    }

    let (bar, mut closing) = (Bar::new(Some(total), "rules"), Closing::default());
    let work = || {
        let earlier = file.as_ref().map(SurveyFile::earlier).unwrap_or_default();
        let worked = question.resume(&bar.job(args), &earlier, &mut |event| {
            if let Some(file) = &mut file {
                file.take_in(&event)?;
            }
            if let Event::Next { row, is_new } = event {
                closing.add(&row);
                closing.skipped += u64::from(!is_new);
                match format {
                    Some(format) => out.write_all(row.line(format).as_bytes())?,
                    None if path.is_none() || row.error.is_some() => report::write_line(&row, width, out)?,
                    None => {}
                }
            } else if let Event::Lull = event {
                bar.flush(out)?;
            }
            Ok::<(), Failure>(())
        });
        drop(earlier);
        file.map_or(Ok(()), SurveyFile::finish)?;
        worked
    };
    let worked = if path.is_some() { watch::saving(work) } else { work() };
    drop(bar);
    worked.map_err(|failure| with_progress(failure, &format!("{} of {total} rules", closing.len()), path.is_some()))?;
    if format.is_none() {
        write!(out, "{}", if path.is_none() { "\n" } else { "" })?;
        closing.write(out.style(BOLD), out)?;
        path.iter().try_for_each(|path| say_where(out, "survey", path))?;
    } else if io::stderr().is_terminal() {
        closing.write(BOLD, &mut anstream::stderr())?;
    }
    Ok(if closing.has_bad_input { 2 } else { 3 * u8::from(closing.has_failures()) })
}

/// After Ctrl-C, says what is `done`, and whether it is kept.
pub(super) fn with_progress(failure: Failure, done: &str, is_kept: bool) -> Failure {
    if failure.kind() != ErrorKind::Interrupted {
        return failure;
    }
    let rest = if is_kept { ", and the same command goes on" } else { "; with --output FILE they are kept" };
    failure.adding(&format!("{done} are done{rest}"))
}

/// The progress of a survey or a sweep, on a terminal's standard error.
pub(super) struct Bar(pub ProgressBar);

impl Bar {
    pub fn new(total: Option<u64>, noun: &str) -> Self {
        let (bar, template) = match total {
            Some(total) => (ProgressBar::new(total), "{wide_bar} {human_pos} of {human_len} NOUN, {elapsed}"),
            None => (ProgressBar::no_length(), "{spinner} {human_pos} NOUN, {elapsed}"),
        };
        let style = ProgressStyle::with_template(&template.replace("NOUN", noun));
        Self(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }

    /// A job that moves the bar, and that Ctrl-C stops.
    pub fn job(&self, args: &Args) -> Job {
        let bar = self.0.clone();
        watch::limits(args, 1).watch(move |progress| {
            bar.set_position(progress.done);
            if watch::interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    /// Without mixing the answer's lines with the bar.
    pub fn flush(&self, out: &mut Output) -> io::Result<()> {
        if out.is_terminal() { self.0.suspend(|| out.flush()) } else { out.flush() }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// The rules, and a width for their column. A pattern that makes no rule is refused.
fn family(survey: &args::Survey, parser: &Parser) -> Result<(RuleFamily, usize), Failure> {
    let text = survey.pattern.join(" ");
    let bare_path = Some(&*text).filter(|&text| text == "-" || Path::new(text).is_file());
    let path = text.strip_prefix("file ").map(str::trim).or(bare_path).filter(|_| !survey.each.is_given());
    let is_template = survey.each.is_given() || (path.is_none() && text.contains('$'));
    let (mut family, hint) = match (path, &survey.range) {
        (_, Some(_)) if is_template => {
            return Err(Failure::input("--in is for the `?` of a pattern, and this is a template", "use --for alone"));
        }
        _ if is_template => {
            let instances = survey.each.instances(&text, &survey.conditions, parser)?;
            (RuleFamily::of_template(instances)?, "check --for and --where")
        }
        (Some(path), None) => {
            let text = read_file(path).map_err(|error| Failure::from(error).doing(|| format!("read {path}")))?;
            (RuleFamily::of_file(&text), "write one on each line")
        }
        (_, range) => {
            let amounts = range.as_deref().map(amounts).transpose()?;
            (RuleFamily::of_pattern(&text, amounts)?, "give --in as many amounts as there are `?`")
        }
    };
    let first = family.peek(1000);
    let Some(text) = first.first() else { return Err(Failure::input("there is no rule to survey", hint)) };
    if path.is_none() && first.iter().all(|text| parser.rule(text).is_err()) {
        args::rule(text, parser)?;
    }
    Ok((family, first.iter().map(|text| text.chars().count()).max().unwrap_or(0).clamp(4, report::WIDEST_RULE)))
}

fn amounts(text: &str) -> Result<RangeInclusive<u64>, Failure> {
    let (least, most) = args::range(text)?;
    let [least, most] = [least, most].map(|end| u64::try_from(end).unwrap_or(u64::MAX));
    Ok(least..=most)
}
