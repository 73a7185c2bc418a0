//! Finds who wins a lone position in misère play, and gives a tiny game with that outcome in place of its tree.

use std::hash::Hash;
use std::sync::Arc;

use super::engines::Engines;
use super::trees::{List, fit_moves};
use crate::base::error::{ErrorKind, Halt, Result};
use crate::base::job::Work;
use crate::engine::forest::lone::{LoneSearch, Pieces};
use crate::engine::forest::{Forest, Sum};
use crate::engine::outcome::{LastOutcomes, OutcomeTable, is_invariant, never_splits};
use crate::engine::search::Options;
use crate::engine::store::Store;
use crate::engine::typed::{Machine, Program};

/// Beside other pieces, one of at most this size becomes a tree.
const SMALL: u32 = 14;
/// The rough cycles that the search has for its first turn.
const FIRST_TURN: u64 = 1 << 24;

/// A game, as the search of a lone position sees it.
pub(super) struct Lone<'a, 'b, K> {
    pub name: &'a str,
    pub engines: &'a mut Engines,
    pub list: &'a mut List<'b, K>,
    pub size: &'a dyn Fn(&K) -> u32,
}

impl<K: Clone + Eq + Hash + Send + 'static> Pieces<K> for Lone<'_, '_, K> {
    fn work(&mut self) -> &mut Work {
        &mut self.engines.work
    }

    fn list(&mut self, piece: &K, moves: &mut Options<K>) -> Result<usize> {
        (self.list)(piece, moves, self.engines)
    }

    fn size(&self, piece: &K) -> u32 {
        (self.size)(piece)
    }

    fn is_small(&self, piece: &K) -> bool {
        self.size(piece) <= SMALL
    }

    fn tree(&mut self, piece: &K, forest: &mut Forest) -> Result<Sum> {
        forest.grow_whole(self.name, vec![piece.clone()], self.engines, self.list)
    }
}

impl<K: Clone + Eq + Hash + Send + 'static> Lone<'_, '_, K> {
    /// A game with the outcome of these components together.
    pub fn stand_in(&mut self, components: Vec<K>, forest: &mut Forest) -> Result<Sum> {
        if forest.has_grown(self.name, &components) {
            return forest.grow_whole(self.name, components, self.engines, self.list);
        }
        let name = format!("{} alone", self.name);
        let loses =
            forest.with_memo(&name, |search: &mut LoneSearch<K>, forest| search.loses(components, self, forest));
        forest.with_outcome(loses?)
    }

    /// The same for a game that splits often. If it is tame its trees are far quicker, so they get turns too.
    pub fn race(self, components: Vec<K>, forest: &mut Forest) -> Result<Sum> {
        let (Self { name, engines, list, size }, mut effort, mut can_grow) = (self, FIRST_TURN, true);
        loop {
            let search = |engines: &mut Engines| {
                Lone { name, engines, list: &mut *list, size }.stand_in(components.clone(), forest)
            };
            if let Some(sum) = engines.within(effort, search)? {
                return Ok(sum);
            } else if can_grow {
                match engines.within(effort / 16, |engines| forest.grow_whole(name, components.clone(), engines, list))
                {
                    Ok(Some(sum)) if forest.tame(forest.sums.get(sum)).is_some() => return Ok(sum),
                    Err(error) if error.kind() != ErrorKind::Size => return Err(error),
                    grown => can_grow = matches!(grown, Ok(None)),
                }
            }
            effort = effort.saturating_mul(2);
        }
    }
}

impl Forest {
    /// Runs a task on what is kept of the tables of outcomes, and counts their memory.
    fn with_outcomes<T>(&mut self, task: impl FnOnce(&mut LastOutcomes) -> T) -> T {
        self.with_memo("outcomes", |outcomes: &mut LastOutcomes, forest| {
            let before = outcomes.bytes();
            let result = task(outcomes);
            forest.memo_bytes = forest.memo_bytes + outcomes.bytes() - before;
            result
        })
    }

    /// A table of outcomes is quickest for each position, but a search may meet few. So that has a short turn first.
    pub(super) fn of_lone_tuple(
        &mut self,
        program: &Arc<Program>,
        start: &[i64],
        engines: &mut Engines,
    ) -> Result<Sum> {
        if !never_splits(program) || program.positions(start).count() != 1 {
            self.wants_only_outcome = false;
            return self.of_tuples(program, start, engines);
        }
        let known = self.with_outcomes(|outcomes| outcomes.known(program, start, true));
        if let Some(loses) = known.and_then(|table| table.loses(start)) {
            return self.with_outcome(loses);
        }
        let (name, mut machine) = (format!("rule {program}"), Machine::new(program));
        let list: &mut List<Box<[i64]>> = &mut |position, moves, engines| {
            let mut add = |left: &[i64]| {
                moves.add((!left.is_empty()).then(|| left.into()));
                Ok(fit_moves(moves)?)
            };
            Halt::was_enough(machine.options(position, &mut (&mut engines.work, &mut add)))
                .map(|_| 16 + 8 * position.len())
        };
        // No move splits, so the size only orders the options.
        let total = |position: &[i64]| position.iter().fold(0u32, |size, &each| size.saturating_add(each as u32));
        let size: &dyn Fn(&Box<[i64]>) -> u32 = &|position| total(position);
        let mut search = |forest: &mut Self, engines: &mut Engines| {
            Lone { name: &name, engines, list: &mut *list, size }.stand_in(vec![start.into()], forest)
        };
        let bytes =
            OutcomeTable::bytes_for(start).filter(|&bytes| program.is_numeric() && bytes <= engines.work.room());
        if let Some(bytes) = bytes {
            match engines.within(bytes * if is_invariant(program) { 1 } else { 32 }, |engines| search(self, engines)) {
                Ok(Some(sum)) => return Ok(sum),
                Err(error) if !matches!(error.kind(), ErrorKind::Size | ErrorKind::Memory) => return Err(error),
                _ => {}
            }
            let table = self.with_outcomes(|outcomes| outcomes.reach(program, start, true, &mut engines.work))?;
            if let Some(loses) = table.and_then(|table| table.loses(start)) {
                return self.with_outcome(loses);
            }
        }
        search(self, engines)
    }
}
