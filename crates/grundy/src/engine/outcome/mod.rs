//! Who wins each position of a rule on numbers, at one bit a position, where no move splits a position.
//!
//! That is far cheaper than the values. A position loses unless one of its options does, so a single losing option
//! settles it, and losing positions are few. In misère play the same holds, but a position with no move wins.
//!
//! The *box* is every position with no coordinate above that of its *corner*. A *row* is the positions that differ
//! only in their last coordinate, and the others are the row's *lead*. Positions are settled in dictionary order.

mod invariant;
mod limit;
mod sieve;
#[cfg(test)]
mod tests;
mod upward;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use self::invariant::is_invariant;
use super::store::Store;
use super::typed::Program;
use crate::base::bits;
use crate::base::error::{ErrorKind, Result};
use crate::base::job::{Progress, Work};

pub(crate) struct OutcomeTable {
    sides: Vec<usize>,
    /// How far the place moves when each coordinate rises by 1. Each row starts on a new word.
    strides: Vec<usize>,
    /// The places of the losing positions.
    losing: Vec<u64>,
}

impl OutcomeTable {
    /// The bytes of the table for a corner, if its places can be numbered.
    pub fn bytes_for(corner: &[i64]) -> Option<u64> {
        let (last, lead) = corner.split_last()?;
        let words = usize::try_from(*last).ok()? / 64 + 1;
        let words = lead.iter().try_fold(words, |words, &most| words.checked_mul(usize::try_from(most).ok()? + 1))?;
        words.checked_mul(128).map(|_| 8 * words as u64)
    }

    /// `None` if the table does not fit, if a move splits a position or leads to one that comes later or is outside
    /// the box, or if the rule fails somewhere. A search is then the way, and will name the fault if play meets it.
    pub fn new(program: &Arc<Program>, corner: &[i64], is_misere: bool, work: &mut Work) -> Result<Option<Self>> {
        let most_bytes = work.room() / 4 * 3;
        let Some(bytes) = Self::bytes_for(corner).filter(|&bytes| bytes <= most_bytes) else { return Ok(None) };
        if !program.is_numeric() || program.is_loopy() || !never_splits(program) {
            return Ok(None);
        }
        let is_affordable =
            |wider: &Vec<i64>| Self::bytes_for(wider).is_some_and(|more| more <= most_bytes.min(8 * bytes));
        // It cannot go on where it stopped, so it neither takes turns nor pauses.
        let allowance = work.allowance.take();
        let table = work.unpaused(|work| {
            let may_widen = corner.len() > 1 && !is_invariant(program);
            let wider = may_widen.then(|| upward::closed_corner(program, corner, work)).flatten().filter(is_affordable);
            Self::filled(program, wider.as_deref().unwrap_or(corner), is_misere, work)
        });
        work.allowance = allowance;
        match table {
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Size | ErrorKind::Memory) => Ok(None),
            table => table,
        }
    }

    fn filled(program: &Arc<Program>, corner: &[i64], is_misere: bool, work: &mut Work) -> Result<Option<Self>> {
        let mut table = Self::empty(corner)?;
        let total = table.sides.iter().map(|&side| side as u64).product();
        work.progress = Progress { done: 0, total: Some(total), searching: corner.len() > 1 };
        let is_filled = match is_invariant(program) {
            true => sieve::fill(&mut table, program, is_misere, work)?,
            false => upward::fill(&mut table, program, is_misere, work)?,
        };
        Ok(is_filled.then_some(table))
    }

    fn empty(corner: &[i64]) -> Result<Self> {
        let sides: Vec<usize> = corner.iter().map(|&most| most as usize + 1).collect();
        let (mut strides, mut places) = (vec![1; sides.len()], sides[sides.len() - 1].next_multiple_of(64));
        for axis in (0..sides.len() - 1).rev() {
            strides[axis] = places;
            places *= sides[axis];
        }
        Ok(Self { sides, strides, losing: bits::empty(places)? })
    }

    pub fn bytes(&self) -> u64 {
        8 * self.losing.len() as u64
    }

    /// The positions in a row.
    fn width(&self) -> usize {
        self.sides[self.sides.len() - 1]
    }

    fn row_words(&self) -> usize {
        self.width().div_ceil(64)
    }

    /// The bit of a position, if it is in the box.
    #[inline]
    fn place(&self, position: &[i64]) -> Option<usize> {
        let mut place = 0;
        for ((&coordinate, &side), stride) in position.iter().zip(&self.sides).zip(&self.strides) {
            if coordinate as u64 >= side as u64 {
                return None;
            }
            place += coordinate as usize * stride;
        }
        Some(place)
    }

    /// Whether the player to move loses, if the position is in the box.
    pub fn loses(&self, position: &[i64]) -> Option<bool> {
        self.place(position).map(|place| bits::contains(&self.losing, place))
    }

    /// The last coordinates in `range` at which a row loses. The row and the range must be in the box.
    pub fn losing_in_row(&self, lead: &[u64], range: RangeInclusive<u64>) -> impl Iterator<Item = u64> + use<'_> {
        let row: usize = lead.iter().zip(&self.strides).map(|(&coordinate, stride)| coordinate as usize * stride).sum();
        let places = row + *range.start() as usize..row + *range.end() as usize + 1;
        bits::members(&self.losing, places).map(move |place| (place - row) as u64)
    }
}

impl std::fmt::Debug for OutcomeTable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("OutcomeTable").field("sides", &self.sides).finish_non_exhaustive()
    }
}

/// Whether the rule's text shows that each move leaves at most one part.
pub(crate) fn never_splits(program: &Program) -> bool {
    match &program.tree {
        Some(tree) => tree.moves.iter().all(|made| match &made.parts[..] {
            [] => true,
            [only] => only.clauses.is_empty(),
            _ => false,
        }),
        None => program.clauses.iter().all(|clause| clause.parts.len() <= 1 && clause.each.is_none()),
    }
}

/// Steps to the next coordinates in dictionary order, as an odometer does. Says whether there were any.
#[inline]
fn advance(coordinates: &mut [i64], sides: &[usize]) -> bool {
    for (coordinate, &side) in coordinates.iter_mut().zip(sides).rev() {
        *coordinate += 1;
        if (*coordinate as usize) < side {
            return true;
        }
        *coordinate = 0;
    }
    false
}

/// The last table that was made, for the questions that follow.
#[derive(Default)]
pub(crate) struct LastOutcomes {
    /// With its rule, and whether it is for misère play.
    kept: Option<(Arc<Program>, bool, Arc<OutcomeTable>)>,
    /// The last rule and corner that had no table, so that a series of questions does not try it again and again.
    refused: Option<(Arc<Program>, Vec<i64>)>,
}

impl LastOutcomes {
    pub fn known(&self, program: &Arc<Program>, corner: &[i64], is_misere: bool) -> Option<Arc<OutcomeTable>> {
        let (kept_program, kept_is_misere, table) = self.kept.as_ref()?;
        let is_same = *kept_is_misere == is_misere && kept_program == program;
        (is_same && table.place(corner).is_some()).then(|| table.clone())
    }

    /// A table that holds `corner`. See [`OutcomeTable::new`].
    pub fn reach(
        &mut self,
        program: &Arc<Program>,
        corner: &[i64],
        is_misere: bool,
        work: &mut Work,
    ) -> Result<Option<Arc<OutcomeTable>>> {
        if let Some(table) = self.known(program, corner, is_misere) {
            return Ok(Some(table));
        } else if self.refused.as_ref().is_some_and(|refused| refused.0 == *program && refused.1 == corner) {
            return Ok(None);
        }
        self.kept = None;
        let table = OutcomeTable::new(program, corner, is_misere, work)?.map(Arc::new);
        match &table {
            Some(table) => self.kept = Some((program.clone(), is_misere, table.clone())),
            None => self.refused = Some((program.clone(), corner.into())),
        }
        Ok(table)
    }
}

impl Store for LastOutcomes {
    fn bytes(&self) -> u64 {
        self.kept.as_ref().map_or(0, |(.., table)| table.bytes())
    }
}
