//! The questions that can be asked, and Sprague and Grundy's theorem on sums.

use std::fmt;

use crate::error::{Error, ErrorKind, Halt, Result};
use crate::heap::{Facts, HeapRule, Sequence, Shelf};
use crate::job::{Patience, Work};
use crate::position::{Goal, TermMove, Worth};
use crate::{Answer, Job, Losing, Move, Nimber, Outcome, Part, Period, Position, Rule, Summary, Values};

/// Heaps in tables are numbers in JSON, which is exact only this far.
const LAST_HEAP: u64 = (1 << 53) - 1;
const LONGEST_LIST: u64 = 100_000_000_000;

/// What games compute with.
pub(crate) struct Engines {
    shelf: Shelf,
    work: Work,
}

impl Engines {
    pub fn sequence<T>(
        &mut self,
        rule: &HeapRule,
        task: impl FnOnce(&mut Sequence, &mut Work) -> Result<T>,
    ) -> Result<T> {
        self.shelf.with(rule, &mut self.work, task)
    }

    /// What is known of a rule once it reaches `heap`.
    pub fn facts(&mut self, rule: &HeapRule, heap: u64) -> Result<Facts> {
        self.sequence(rule, |sequence, work| sequence.reach(&heap.into(), work).map(|()| sequence.facts().clone()))
    }
}

/// Answers questions, and keeps what it has computed.
///
/// Only finished values are kept, so a question that met a limit goes on when it is asked again.
pub struct Solver {
    engines: Engines,
}

impl Solver {
    /// A solver that works within the limits of `job`.
    pub fn new(job: Job) -> Self {
        Self { engines: Engines { shelf: Shelf::default(), work: Work::new(job) } }
    }

    /// Who wins in normal play, with up to 20 winning moves.
    pub fn solve(&mut self, position: &Position) -> Result<Answer> {
        self.solve_listing(position, 20)
    }

    /// Who wins in normal play, with up to `most_moves` winning moves.
    pub fn solve_listing(&mut self, position: &Position, most_moves: usize) -> Result<Answer> {
        self.engines.work.begin(Patience::WhileHopeful);
        let mut parts = Vec::new();
        let (mut sum, mut wins_at_once, mut over) = (Nimber::default(), false, false);
        for (_, term) in position.terms() {
            let (worth, ground) = term.worth(&mut self.engines)?;
            wins_at_once |= worth == Worth::WinsAtOnce;
            over |= worth == Worth::Over;
            let value = if let Worth::Value(value) = worth { Some(value) } else { None };
            value.iter().for_each(|value| sum ^= value);
            parts.push(Part { position: term.text().into(), rule: term.rule(), value, ground });
        }
        let goal = match (over, wins_at_once) {
            (true, _) => None,
            (false, true) => Some(Goal::WinAtOnce),
            (false, false) => (!sum.is_zero()).then_some(Goal::Change(&sum)),
        };
        let (winning_moves, more_moves) = match goal {
            Some(goal) if most_moves > 0 => self.winning_moves(position, goal, most_moves)?,
            _ => (Vec::new(), goal.is_some()),
        };
        let outcome = if goal.is_some() { Outcome::N } else { Outcome::P };
        let value = (!over && !wins_at_once).then_some(sum);
        Ok(Answer { position: position.clone(), outcome, value, winning_moves, more_moves, parts })
    }

    fn winning_moves(&mut self, position: &Position, goal: Goal, most: usize) -> Result<(Vec<Move>, bool)> {
        let (mut moves, mut room) = (Vec::new(), self.engines.work.memory());
        let is_sum = position.terms().nth(1).is_some();
        for (part, (start, term)) in position.terms().enumerate() {
            let listed = term.moves(goal, &mut self.engines, &mut |found| {
                if moves.len() == most {
                    return Err(Halt::Enough);
                }
                let size = 4 * size_of::<Move>() + found.name.len() + found.words.len() + found.replacement.len();
                let full = || {
                    Error::new(ErrorKind::Memory, "the winning moves do not fit in memory")
                        .with_hint("ask for fewer moves")
                };
                room = room.checked_sub(size as u64).ok_or_else(full)?;
                moves.push(place_move(found, position, is_sum.then_some(part + 1), start));
                Ok(())
            });
            match listed {
                Ok(()) => {}
                Err(Halt::Enough) => return Ok((moves, true)),
                Err(Halt::Failed(error)) => {
                    return Err(
                        error.knowing(format!("the player to move wins, in at least {} ways", moves.len().max(1)))
                    );
                }
            }
        }
        Ok((moves, false))
    }

    /// The values of heaps 0 to `last`.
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
        let losing = Losing::new(self.range(rule, last)?);
        fit_list(losing.count())?;
        Ok(losing)
    }

    fn range(&mut self, rule: &Rule, last: u64) -> Result<Values> {
        if last > LAST_HEAP {
            let error = Error::new(ErrorKind::Size, "a range of heaps must end below 2^53");
            return Err(error.with_hint("one heap of any size can be solved as a position"));
        }
        self.engines.work.begin(Patience::Endless);
        let mut facts = self.engines.facts(rule.0.heap_rule(), last)?;
        rule.0.amend(&mut facts);
        Ok(Values::new(facts, last))
    }

    /// The least period, computing no heap past `last`.
    ///
    /// Without `last`, the search ends at the job's limit of time or memory, and that is no error.
    /// A period that this solver has already proved is reported whatever `last` is.
    pub fn period(&mut self, rule: &Rule, last: Option<u64>) -> Result<Period> {
        let limit = last.map(|last| usize::try_from(last).map_or(usize::MAX, |last| last.saturating_add(1)));
        self.engines.sequence(rule.0.heap_rule(), |sequence, work| {
            let fits = limit.is_some_and(|limit| limit <= sequence.most_heaps(work));
            work.begin(if fits { Patience::Endless } else { Patience::WhileHopeful });
            let stopped = sequence.seek(limit, work).err();
            let mut facts = sequence.facts().clone();
            rule.0.amend(&mut facts);
            let mut period = Period::new(sequence, facts, limit);
            match stopped {
                Some(error)
                    if last.is_some()
                        || error.kind() == ErrorKind::Interrupted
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

fn fit_list(len: u64) -> Result<()> {
    if len <= LONGEST_LIST {
        return Ok(());
    }
    let error = Error::new(ErrorKind::Size, "a list may have at most 10^11 entries");
    Err(error.with_hint("ask for a shorter range, a summary, or the period"))
}

/// Turns a move in the term that starts at `start` into one in the whole position.
fn place_move(found: TermMove, position: &Position, part: Option<usize>, start: usize) -> Move {
    let places = [part.map(|part| format!("part {part}")), found.heap.map(|heap| format!("heap {heap}"))];
    let place = places.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let placed = |text: String| if place.is_empty() { text } else { format!("{place}: {text}") };
    Move {
        name: placed(found.name),
        words: placed(found.words),
        from: position.text().clone(),
        replaced: start + found.replaced.start..start + found.replaced.end,
        replacement: found.replacement,
    }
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
