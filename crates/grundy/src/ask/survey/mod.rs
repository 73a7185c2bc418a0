//! Surveys: the periods of a whole family of rules, on all cores.

mod family;
pub(crate) mod records;
mod row;
#[cfg(test)]
mod tests;
pub(crate) mod workers;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use self::family::RuleFamily;
use self::records::Records;
pub use self::row::{Budget, SurveyRow};
use self::workers::{Answered, Event, Turn, Workers};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::Job;
use crate::syntax::Parser;

const USUAL_LAST: u64 = 100_000;
/// Heaps are numbers in JSON, which is exact only this far.
const LAST_HEAP: u64 = (1 << 53) - 1;

/// Looks for the period of each rule of a family, with one rule on each core.
///
/// ```
/// use grundy::{Job, Parser, RuleFamily, Survey};
///
/// let mut periods = Vec::new();
/// let survey = Survey::new(RuleFamily::of_pattern("0.?7", None)?, &Parser::new()).to(500);
/// survey.run(&Job::new(), |row| periods.push((row.rule, row.period)))?;
/// assert_eq!(periods[7], ("0.77".into(), Some(12u32.into())));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Debug)]
pub struct Survey {
    family: RuleFamily,
    parser: Parser,
    to: Option<u64>,
}

impl Survey {
    /// A survey of these rules, as `parser` reads them.
    pub fn new(family: RuleFamily, parser: &Parser) -> Self {
        Self { family, parser: parser.clone(), to: None }
    }

    /// Computes no heap past `last`. Without this it is 100,000, unless the job has a time limit.
    #[must_use]
    pub fn to(mut self, last: u64) -> Self {
        self.to = Some(last.min(LAST_HEAP));
        self
    }

    /// Gives `receive` a row for each rule, in the family's order. A rule that fails gets a row, and the others go on.
    ///
    /// The job's time is for each rule, and its memory for all that run at once. Its watcher is told the rules done.
    pub fn run(self, job: &Job, mut receive: impl FnMut(SurveyRow)) -> Result<()> {
        self.resume(job, &Records::default(), &mut |event| {
            if let Event::Next { row, .. } = event {
                receive(row);
            }
            Ok(())
        })
    }

    /// The same, where what `earlier` runs have settled is not computed again.
    #[doc(hidden)]
    pub fn resume<E: From<Error>>(
        self,
        job: &Job,
        earlier: &Records<SurveyRow>,
        receive: &mut dyn FnMut(Event<SurveyRow>) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let time = job.time_limit();
        let budget = Budget { to: self.to.or(time.is_none().then_some(USUAL_LAST)), time };
        let mut workers = Workers::new(job, Some(self.family.total()));
        let (threads, memory) = workers.resources();
        let job = workers.job(threads / workers.count, memory / workers.count as u64, || false);
        let answer = |text: String, _: Turn| answer(&text, &self.parser, budget, earlier, &job);
        workers.run(self.family.map(Ok), |_| answer, receive)
    }
}

/// `None` if the work was interrupted.
fn answer(
    text: &str,
    parser: &Parser,
    budget: Budget,
    earlier: &Records<SurveyRow>,
    job: &Job,
) -> Option<Answered<SurveyRow>> {
    let answered = shielded(|| {
        let rule = parser.rule(text).map_err(|error| Error::illegal(error.to_string()))?;
        Ok(match earlier.settled(&rule.to_string(), budget) {
            Some(row) => Some((row.clone(), false)),
            None => SurveyRow::compute(&rule, budget.to, job).map(|row| (row, true)),
        })
    });
    answered.unwrap_or_else(|error| Some((SurveyRow::failed(text, &error, budget), true)))
}

/// Turns a panic into an error, since a fault in one game must not cost the others.
pub(crate) fn shielded<T>(task: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(task))
        .unwrap_or_else(|_| Err(Error::new(ErrorKind::Size, "grundy met a fault of its own")))
}
