//! The solver, and its questions on positions and on ranges of heaps.

use std::fmt;

use crate::engines::Engines;
use crate::error::{Error, ErrorKind, Result};
use crate::heap::Facts;
use crate::job::Patience;
use crate::{Answer, BigUint, Convention, Job, Losing, Period, Position, Rule, Summary, Values};

/// Heaps in tables are numbers in JSON, which is exact only this far.
const LAST_HEAP: u64 = (1 << 53) - 1;
const LONGEST_LIST: u64 = 100_000_000_000;

/// Answers questions, and keeps what it has computed.
///
/// Only finished values are kept, so a question that met a limit goes on when it is asked again.
pub struct Solver {
    pub(crate) engines: Engines,
}

impl Solver {
    /// A solver that works within the limits of `job`.
    pub fn new(job: Job) -> Self {
        Self { engines: Engines::new(job) }
    }

    /// Answers under this convention from now on. It is normal play unless this is called.
    ///
    /// In misère play a position has an outcome and no value, so a question on values is an error.
    ///
    /// ```
    /// use grundy::{Convention, Outcome, Solver};
    ///
    /// let mut solver = Solver::default();
    /// solver.set_convention(Convention::Misere);
    /// assert_eq!(solver.solve(&"nim 1 1 1".parse()?)?.outcome, Outcome::P);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn set_convention(&mut self, convention: Convention) {
        self.engines.convention = convention;
    }

    /// The convention that it answers under.
    pub fn convention(&self) -> Convention {
        self.engines.convention
    }

    pub(crate) fn need_normal_play(&self) -> Result<()> {
        if self.convention() == Convention::Normal {
            return Ok(());
        }
        let error = Error::illegal("this question rests on nim-values, which do not decide sums in misère play");
        Err(error.with_hint("ask for the losing heaps, the genus or the quotient"))
    }

    /// Starts the clock for a question on a position.
    pub(crate) fn begin(&mut self) -> &mut Engines {
        self.engines.work.begin(Patience::WhileHopeful);
        &mut self.engines
    }

    /// Who wins, with up to 20 winning moves.
    pub fn solve(&mut self, position: &Position) -> Result<Answer> {
        self.solve_listing(position, 20)
    }

    /// Who wins, with up to `most_moves` winning moves.
    pub fn solve_listing(&mut self, position: &Position, most_moves: usize) -> Result<Answer> {
        self.begin().answer(position, most_moves)
    }

    /// The values of heaps 0 to `last`. For a rule on tuples, see [`Solver::grid`].
    pub fn values(&mut self, rule: &Rule, last: u64) -> Result<Values> {
        fit_list(last)?;
        self.range(rule, last)
    }

    /// The largest value and other totals, for heaps 0 to `last`. With a period, the range may be far
    /// too long to list.
    pub fn summary(&mut self, rule: &Rule, last: u64) -> Result<Summary> {
        Ok(self.range(rule, last)?.summary())
    }

    /// The P-positions among heaps 0 to `last`.
    pub fn losing(&mut self, rule: &Rule, last: u64) -> Result<Losing> {
        let losing = match self.convention() {
            Convention::Normal => Losing::new(self.range(rule, last)?, 0),
            Convention::Misere => fit_range(last).and_then(|()| self.misere_losing(rule, last))?,
        };
        fit_list(losing.count())?;
        Ok(losing)
    }

    pub(crate) fn range(&mut self, rule: &Rule, last: u64) -> Result<Values> {
        self.need_normal_play().and(fit_range(last))?;
        self.engines.work.begin(Patience::Endless);
        Ok(Values::new(self.reach(rule, last)?, last))
    }

    /// What is known of a rule on heaps once it reaches `heap`, within a question that has begun.
    pub(crate) fn reach(&mut self, rule: &Rule, heap: impl Into<BigUint>) -> Result<Facts> {
        self.need_normal_play()?;
        let mut facts = self.engines.facts(rule.on_heaps("a list of values")?, heap)?;
        rule.0.amend(&mut facts);
        Ok(facts)
    }

    /// The least period, computing no heap past `last`.
    ///
    /// Without `last`, the search ends at the job's limit of time or memory, and that is no error.
    /// A period that this solver has already proved is reported whatever `last` is.
    pub fn period(&mut self, rule: &Rule, last: Option<u64>) -> Result<Period> {
        self.need_normal_play()?;
        let limit = last.map(|last| usize::try_from(last).map_or(usize::MAX, |last| last.saturating_add(1)));
        self.engines.sequence(rule.on_heaps("a period")?, |sequence, work| {
            let fits = limit.is_some_and(|limit| limit <= sequence.most_heaps(work));
            work.begin(if fits { Patience::Endless } else { Patience::WhileHopeful });
            let stopped = sequence.seek(limit, work).err();
            let mut facts = sequence.facts().clone();
            rule.0.amend(&mut facts);
            let mut period = Period::new(sequence, facts, limit);
            match stopped {
                Some(error)
                    if last.is_some()
                        || !matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory)
                        || sequence.facts().table.len() == 0 =>
                {
                    Err(error.knowing(sequence.so_far()).knowing(period.so_far()))
                }
                stopped => {
                    period.stopped_by = stopped.map(|error| error.kind());
                    Ok(period)
                }
            }
        })
    }
}

fn fit_range(last: u64) -> Result<()> {
    if last <= LAST_HEAP {
        return Ok(());
    }
    let error = Error::new(ErrorKind::Size, "a range of heaps must end below 2^53");
    Err(error.with_hint("one heap of any size can be solved as a position"))
}

fn fit_list(len: u64) -> Result<()> {
    if len <= LONGEST_LIST {
        return Ok(());
    }
    let error = Error::new(ErrorKind::Size, "a list may have at most 10^11 entries");
    Err(error.with_hint("ask for a shorter range, a summary, or the period"))
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Job::new())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
