//! Who wins a lone position whose value is out of reach, by a table of outcomes.

use std::sync::Arc;

use super::parts::Parts;
use crate::base::error::{Flow, Halt, Result};
use crate::base::job::Work;
use crate::engine::outcome::{LastOutcomes, OutcomeTable, is_invariant};
use crate::engine::typed::{Machine, Progression, Visitor};
use crate::model::engines::Engines;

/// The values of fewer positions than this are always in reach.
const FEWEST_POSITIONS: f64 = 1e6;
/// The moves that values could be found from before patience runs out: for a heap, whose table shows its progress
/// and so gets longer, and for a tuple.
const MOST_MOVES: [f64; 2] = [1e12, 1e11];
/// More than values ever manage, so that no time limit which would do is passed over.
const MOVES_IN_A_SECOND: f64 = 4e9;
/// A move that lowers one coordinate by no more than this makes play reach a good part of the box.
const SHORT_STEP: i64 = 3;

/// What the moves from the start say of the work that its value takes.
struct Census<'a> {
    start: &'a [i64],
    work: &'a mut Work,
    moves: f64,
    has_short_step: Vec<bool>,
}

impl Visitor for Census<'_> {
    fn work(&mut self) -> &mut Work {
        self.work
    }

    fn option(&mut self, option: &[i64]) -> Flow {
        let taken: i64 = self.start.iter().zip(option).map(|(from, to)| from - to).sum();
        for (axis, has_step) in self.has_short_step.iter_mut().enumerate() {
            *has_step |= taken <= SHORT_STEP && self.start[axis] - option[axis] == taken;
        }
        self.moves += 1.0;
        Ok(())
    }

    fn line(&mut self, line: Progression) -> Flow {
        // On one heap a window slides over a line, whatever its length.
        self.moves += if self.start.len() > 1 { line.count as f64 } else { 0.0 };
        self.option(line.first)
    }
}

/// The table for a position, if its value is out of reach and its outcome is not.
pub(super) fn in_place_of_values(parts: &Parts, engines: &mut Engines) -> Result<Option<Arc<OutcomeTable>>> {
    let (program, start, memory) = (&parts.program, &parts.flat[..], engines.work.memory());
    let positions: f64 = start.iter().map(|&most| most as f64 + 1.0).product();
    let fits = OutcomeTable::bytes_for(start).is_some_and(|bytes| bytes <= memory / 2);
    if positions < FEWEST_POSITIONS || !fits || !is_invariant(program) || !parts.is_one() {
        return Ok(None);
    }
    let most_moves = match engines.work.time_limit() {
        Some(limit) => limit.as_secs_f64() * MOVES_IN_A_SECOND,
        None if engines.work.has_pauses() => f64::INFINITY,
        None => MOST_MOVES[usize::from(start.len() > 1)],
    };
    let mut census = Census { start, work: &mut engines.work, moves: 0.0, has_short_step: vec![false; start.len()] };
    // The table of values will meet the same fault, and name the first position that has it.
    let is_listed = Halt::was_enough(Machine::new(program).options(start, &mut census)).is_ok();
    let is_far = positions * census.moves / 2.0 > most_moves || 2.0 * positions > memory as f64;
    if !is_listed || !is_far || census.has_short_step.contains(&false) {
        return engines.work.check_limits().map(|()| None);
    }
    engines.stored(LastOutcomes::default, |outcomes, work| outcomes.reach(program, start, false, work))
}
