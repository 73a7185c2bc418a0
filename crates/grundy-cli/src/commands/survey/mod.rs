//! `grundy survey`

mod family;
mod file;
pub mod hosted;
mod report;
mod row;
mod rows;

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use grundy::{ErrorKind, Job, Parser};
use indicatif::{ProgressBar, ProgressStyle};

use self::family::Family;
use self::file::SurveyFile;
use self::report::Closing;
use self::row::{Budget, Row};
use self::rows::Rows;
use crate::args::{self, Args, SurveyFormat};
use crate::failure::Failure;
use crate::layout::{BOLD, say_where};
use crate::output::Output;
use crate::watch;

const USUAL_LAST: u64 = 100_000;

/// A result, with its place in the family.
struct Done {
    place: u64,
    row: Row,
    is_new: bool,
}

pub fn run(survey: &args::Survey, args: &Args, parser: &Parser, out: &mut Output) -> Result<u8, Failure> {
    let path = survey.output.as_deref().filter(|path| path.as_os_str() != "-");
    if args.misere {
        return Err(Failure::input("a survey is of nim-values, which do not decide misère play", "leave out --misere"));
    } else if args.json && path.is_none() && survey.format == Some(SurveyFormat::Csv) {
        return Err(Failure::two_formats());
    }
    let to = args::optional_count("--to", &survey.to)?.or(args.time.is_none().then_some(USUAL_LAST));
    let budget = Budget { to: to.map(|to| to.min((1 << 53) - 1)), time: args.time };
    let (family, width) = checked(family::read(&survey.pattern, survey.range.as_deref())?, parser)?;
    let family = family.shard(survey.shard.unwrap_or((1, 1)));
    let mut file = path.map(|path| SurveyFile::open(path, survey.format)).transpose()?;
    let format = if args.json { Some(SurveyFormat::Json) } else { survey.format.filter(|_| path.is_none()) };
    let mut screen = Screen::new(format, path.is_none(), width, family.len, out)?;

    let jobs = (watch::threads(args) as u64).min(family.len).max(1) as usize;
    let old = file.as_ref().map(|file| file.rows.clone()).unwrap_or_default();
    let (workers, total) = (Workers { parser, budget, old, job: watch::limits(args, jobs) }, family.len);
    let work = || {
        let worked = workers.run(family, jobs, |done| {
            file.iter_mut().filter(|_| done.is_new).try_for_each(|file| file.add(done.row.clone()))?;
            Ok(screen.add(done)?)
        });
        worked.and(file.iter_mut().try_for_each(SurveyFile::finish))
    };
    if path.is_some() { watch::saving(work) } else { work() }?;
    let closing = screen.finish()?;
    if closing.len() < total {
        let rest = if path.is_some() { ", and the same command goes on" } else { "; with --output FILE they are kept" };
        return Err(Failure::interrupted().adding(&format!("{} of {total} rules are done{rest}", closing.len())));
    } else if format.is_none() {
        write!(out, "{}", if path.is_none() { "\n" } else { "" })?;
        closing.write(out.style(BOLD), out)?;
        path.iter().try_for_each(|path| say_where(out, "survey", path))?;
    } else if io::stderr().is_terminal() {
        closing.write(BOLD, &mut anstream::stderr())?;
    }
    Ok(if closing.has_bad_input { 2 } else { 3 * u8::from(closing.has_failures()) })
}

/// Refuses a pattern that makes no rule. Also gives a width for the column of rules.
fn checked(mut family: Family, parser: &Parser) -> Result<(Family, usize), Failure> {
    let first = Vec::from_iter(family.texts.by_ref().take(1000));
    let Some(text) = first.first() else {
        let hint =
            if family.is_pattern { "give --in as many amounts as there are `?`" } else { "write one on each line" };
        return Err(Failure::input("there is no rule to survey", hint));
    };
    if family.is_pattern && first.iter().all(|text| parser.rule(text).is_err()) {
        args::rule(text, parser)?;
    }
    let width = first.iter().map(|text| text.chars().count()).max().unwrap_or(0).clamp(4, report::WIDEST_RULE);
    Ok((Family { texts: Box::new(first.into_iter().chain(family.texts)), ..family }, width))
}

struct Workers<'a> {
    parser: &'a Parser,
    budget: Budget,
    /// The results of earlier runs.
    old: Rows,
    job: Job,
}

impl Workers<'_> {
    /// Gives `receive` each result as it comes, until all are done, it fails, or the user interrupts.
    fn run(
        &self,
        family: Family,
        jobs: usize,
        mut receive: impl FnMut(Done) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (texts, has_failed) = (Mutex::new((0..).zip(family.texts)), Arc::new(AtomicBool::new(false)));
        let must_stop = {
            let has_failed = has_failed.clone();
            move || watch::interrupted() || has_failed.load(Ordering::Relaxed)
        };
        let stops = must_stop.clone();
        let job =
            self.job.clone().watch(move |_| if stops() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
        let next = || texts.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| !must_stop());
        let (sender, receiver) = mpsc::sync_channel(1024);
        std::thread::scope(|scope| {
            let started = (0..jobs).map(|_| sender.clone()).map(|sender| {
                let mut results = std::iter::from_fn(&next).filter_map(|(place, text)| self.result(place, &text, &job));
                std::thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, move || {
                    results.try_for_each(|done| sender.send(done).ok());
                })
            });
            let (started, refused): (Vec<_>, Vec<_>) = started.partition(Result::is_ok);
            drop(sender);
            if let (true, Some(Err(error))) = (started.is_empty(), refused.into_iter().next()) {
                return Err(Failure::from(error).doing(|| "start a thread".into()));
            }
            receiver.into_iter().try_for_each(&mut receive).inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
        })
    }

    /// `None` if the work was interrupted.
    fn result(&self, place: u64, text: &str, job: &Job) -> Option<Done> {
        let (failed, budget) = (|kind, error| Some(Row::failed(text, kind, error, self.budget)), self.budget);
        let row = match self.parser.rule(text) {
            Err(error) => failed(ErrorKind::Input, error.to_string()),
            Ok(rule) => match self.old.settled(&rule.to_string(), budget) {
                Some(old) => return Some(Done { place, row: old.clone(), is_new: false }),
                // A fault in one game must not cost the others.
                None => panic::catch_unwind(AssertUnwindSafe(|| Row::compute(&rule, budget, job)))
                    .unwrap_or_else(|_| failed(ErrorKind::Size, "grundy met a fault of its own".into())),
            },
        };
        row.map(|row| Done { place, row, is_new: true })
    }
}

/// Prints the results in the family's order, whatever order they come in.
struct Screen<'a> {
    out: &'a mut Output,
    /// `None` is for people.
    format: Option<SurveyFormat>,
    lists: bool,
    width: usize,
    early: BTreeMap<u64, Row>,
    closing: Closing,
    bar: ProgressBar,
}

impl<'a> Screen<'a> {
    fn new(format: Option<SurveyFormat>, lists: bool, width: usize, len: u64, out: &'a mut Output) -> io::Result<Self> {
        match format {
            Some(format) => row::write_header(format, out)?,
            None if lists => report::write_heading(width, out)?,
            None => {}
        }
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} rules, {elapsed}");
        let bar = ProgressBar::new(len).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Ok(Self { out, format, lists, width, early: BTreeMap::new(), closing: Closing::default(), bar })
    }

    fn add(&mut self, Done { place, row, is_new }: Done) -> io::Result<()> {
        self.closing.skipped += u64::from(!is_new);
        self.early.insert(place, row);
        self.bar.inc(1);
        while let Some(row) = self.early.remove(&self.closing.len()) {
            self.print(&row)?;
        }
        Ok(())
    }

    fn print(&mut self, row: &Row) -> io::Result<()> {
        self.closing.add(row);
        match self.format {
            Some(format) => row.write(format, self.out)?,
            None if self.lists || row.error.is_some() => report::write_line(row, self.width, self.out)?,
            None => return Ok(()),
        }
        if self.out.is_terminal() { self.bar.suspend(|| self.out.flush()) } else { self.out.flush() }
    }

    fn finish(mut self) -> io::Result<Closing> {
        std::mem::take(&mut self.early).values().try_for_each(|row| self.print(row))?;
        self.bar.finish_and_clear();
        Ok(self.closing)
    }
}
