//! Visits the positions of a region with their values or their outcomes. Every question on a region is built on this.

use std::sync::Arc;

use super::Region;
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Flow, Halt, Result};
use crate::base::field::product_of_words;
use crate::base::ground::Ground;
use crate::base::job::{Patience, Work};
use crate::base::words::{bytes, joined};
use crate::engine::heap::{KnownValues, TableRule};
use crate::engine::typed::Program;
use crate::model::answer::Convention;
use crate::model::rule::Rule;

/// What is done at each position. It may end the walk early with [`Halt::Enough`].
pub(crate) type Visit<'a, T> = &'a mut dyn FnMut(&[u64], T, &mut Work) -> Flow;

/// Where the values of a region come from.
enum Source {
    /// A table of the heaps from 0, a period, or a formula.
    Sequence(KnownValues),
    /// A search from each position, which meets only those that play can reach.
    Search(Arc<Program>),
    /// The values of the columns and of the rows, in a product of coin games.
    Product([KnownValues; 2]),
}

impl Solver {
    /// Visits each position that the region admits with its value, in dictionary order, within a question that has
    /// begun. Returns where the values came from.
    pub(crate) fn each_value(&mut self, rule: &Rule, region: &Region, visit: Visit<u64>) -> Result<Ground> {
        self.need_normal_play()?;
        region.check(rule)?;
        self.check_room(region)?;
        if let Some(assumption) = &region.assumption {
            return self.each_assumed_value(rule, assumption, region, visit);
        }
        match self.source(rule, region)? {
            Source::Sequence(known_values) => {
                let work = &mut self.engines.work;
                work.progress.total = Some(region.last() + 1);
                let flow = region.each(
                    work,
                    |work| work,
                    |heap, work| {
                        work.progress.done = heap[0];
                        visit(heap, known_values.at(heap[0]), work)
                    },
                );
                Halt::was_enough(flow)?;
                Ok(known_values.ground(&region.last().into()))
            }
            Source::Product([columns, rows]) => {
                let flow = region.each(
                    &mut self.engines.work,
                    |work| work,
                    |head, work| visit(head, product_of_words(columns.at(head[0]), rows.at(head[1])), work),
                );
                Halt::was_enough(flow).map(|_| Ground::Table)
            }
            Source::Search(program) => self.engines.search(&program, |search, work| {
                let mut signed: Vec<i64> = region.ranges().iter().map(|range| *range.end() as i64).collect();
                search.make_room(&signed, work);
                let flow = region.each(
                    work,
                    |work| work,
                    |position, work| {
                        copy_signed(position, &mut signed);
                        let value = search.value(&signed, work)?;
                        visit(position, value.into(), work)
                    },
                );
                Halt::was_enough(flow).map(|_| Ground::Search)
            }),
        }
    }

    /// The same with whether each position loses, under the solver's convention.
    pub(crate) fn each_outcome(&mut self, rule: &Rule, region: &Region, visit: Visit<bool>) -> Result<()> {
        if let Some(assumption) = &region.assumption {
            return self.each_assumed_outcome(rule, assumption, region, visit);
        }
        region.check(rule)?;
        self.check_room(region)?;
        let mut signed = vec![0; region.arity()];
        if let Some(table) = self.outcome_table(rule, region)? {
            let each = |position: &[u64], work: &mut Work| {
                copy_signed(position, &mut signed);
                visit(position, table.loses(&signed) == Some(true), work)
            };
            return Halt::was_enough(region.each(&mut self.engines.work, |work| work, each)).map(drop);
        } else if self.convention() == Convention::Normal {
            self.each_value(rule, region, &mut |position, value, work| visit(position, value == 0, work))?;
            return Ok(());
        }
        let flow = if region.arity() == 1 {
            let losing = self.misere_losing(rule, region.last())?;
            region.each(&mut self.engines.work, |work| work, |heap, work| visit(heap, losing.contains(heap[0]), work))
        } else {
            rule.allow_misere()?;
            let program = program(rule)?;
            self.engines.work.patience = Patience::WhileHopeful;
            self.engines.with_misere(|misere, engines| {
                Ok(region.each(
                    engines,
                    |engines| &mut engines.work,
                    |position, engines| {
                        copy_signed(position, &mut signed);
                        let loses = misere
                            .by_outcome(engines, |forest, engines| forest.of_tuples(&program, &signed, engines))?;
                        visit(position, loses, &mut engines.work)
                    },
                ))
            })?
        };
        Halt::was_enough(flow).map(drop)
    }

    /// Refuses at once a region that is too large to walk. A box of tuples must fit in memory, with a copy.
    pub(crate) fn check_room(&self, region: &Region) -> Result<()> {
        let (memory, volume) = (self.engines.work.memory(), region.volume().filter(|&volume| volume < 1 << 49));
        let fits = volume.is_some_and(|volume| volume <= memory.min(isize::MAX as u64) / 8);
        if fits || region.arity() == 1 || region.filter().is_some() {
            return region.check_size();
        }
        let kind = if volume.is_some() { ErrorKind::Memory } else { ErrorKind::Size };
        let shape = joined(region.shape(), " by ");
        let message = format!("a table of {shape} positions does not fit in {}", bytes(memory.into()));
        Err(Error::new(kind, message).with_hint("ask for a smaller range"))
    }

    fn source(&mut self, rule: &Rule, region: &Region) -> Result<Source> {
        if let TableRule::CoinProduct([along, down]) = rule.table_rule()? {
            let columns = self.engines.known_values(TableRule::Coins(along), *region.ranges()[0].end())?;
            let rows = self.engines.known_values(TableRule::Coins(down), *region.ranges()[1].end())?;
            return Ok(Source::Product([columns, rows]));
        } else if region.arity() > 1 {
            return program(rule).map(Source::Search);
        }
        let (first, last) = (*region.ranges()[0].start(), region.last());
        let program = match rule.table_rule()? {
            TableRule::Typed(program) if !region.is_whole() => program,
            _ => return self.reach(rule, last).map(Source::Sequence),
        };
        // A search may meet few heaps, as under `n -> n/2 | n/3`. If it does not, a try costs little beside the table.
        let patience = std::mem::replace(&mut self.engines.work.patience, Patience::WhileHopeful);
        let tabulated =
            self.engines.kept_sequence(&(&program).into()).map_or(0, |kept| kept.known_values().table.len() as u64);
        if first > (last / 2).max(2 * tabulated + 1000) && !program.is_subtraction() {
            let moves = 2000 + last / 16;
            match self.engines.search(&program, |search, work| search.value_within(&[last as i64], moves, work)) {
                Ok(Some(_)) => return Ok(Source::Search(program)),
                Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Interrupted) => return Err(error),
                _ => self.engines.work.progress.searching = false,
            }
        }
        self.engines.work.patience = patience;
        match self.reach(rule, last) {
            // The rule may fail at a heap outside the region, which play from inside it never reaches.
            Err(error) if error.kind() == ErrorKind::Input => Ok(Source::Search(program)),
            reached => reached.map(Source::Sequence),
        }
    }
}

/// The program of a rule on tuples.
fn program(rule: &Rule) -> Result<Arc<Program>> {
    match rule.table_rule()? {
        TableRule::Typed(program) => Ok(program),
        TableRule::CoinProduct(_) => {
            Err(Error::illegal("in misère play, a product of coin games has no table of lone heads")
                .with_hint("solve one position at a time"))
        }
        _ => Err(Error::illegal("this rule's positions are single heaps").with_hint("ask for its list of values")),
    }
}

/// The rule machine works on signed numbers. A region's coordinates have been checked to fit.
fn copy_signed(position: &[u64], signed: &mut [i64]) {
    for (copy, &coordinate) in signed.iter_mut().zip(position) {
        *copy = coordinate as i64;
    }
}
