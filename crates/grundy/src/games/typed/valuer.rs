//! Chooses between a table of every heap and a search of those that can be reached.

use std::sync::Arc;

use super::structured;
use crate::base::error::{ErrorKind, Halt, Result};
use crate::base::ground::Ground;
use crate::engine::heap::Table;
use crate::engine::typed::{Machine, Program, RuleSearch};
use crate::model::engines::Engines;

const LONG_TABLE: i64 = 10_000_000;

/// Gives the values of some positions, and of their options.
pub(super) struct Valuer<'a> {
    program: &'a Arc<Program>,
    pub table: Arc<Table>,
    searched: bool,
}

impl<'a> Valuer<'a> {
    pub fn new(program: &'a Arc<Program>, coordinates: &[i64], engines: &mut Engines) -> Result<Self> {
        // Only amounts have a table, or a box of all the positions up to a corner.
        if structured(program).is_some() {
            return Ok(Self { program, table: Arc::default(), searched: true });
        }
        let arity = program.arity();
        let corner: Vec<i64> =
            (0..arity).map(|axis| coordinates.iter().skip(axis).step_by(arity).copied().max().unwrap_or(0)).collect();
        let table = match corner[..] {
            [largest] if !coordinates.is_empty() => tabulate(program, largest, engines)?,
            _ => Arc::default(),
        };
        if corner[0] as u64 >= table.len() as u64 {
            engines.search(program, |search, work| {
                search.make_room(&corner, work);
                Ok(())
            })?;
        }
        Ok(Self { program, table, searched: false })
    }

    pub fn xor(&mut self, coordinates: &[i64], engines: &mut Engines) -> Result<u32> {
        self.program.positions(coordinates).try_fold(0, |xor, position| {
            if position[0] < self.table.len() as i64 {
                return Ok(xor ^ self.table.get(position[0] as usize));
            }
            self.searched = true;
            Ok(xor ^ engines.search(self.program, |search, work| search.value(position, work))?)
        })
    }

    pub fn ground(&self) -> Ground {
        if self.searched { Ground::Search } else { Ground::Table }
    }
}

/// The table, which reaches `heap` unless a search suits it better.
fn tabulate(program: &Arc<Program>, heap: i64, engines: &mut Engines) -> Result<Arc<Table>> {
    let (table, most) = engines
        .sequence(program, |sequence, work| Ok((sequence.known_values().table.clone(), sequence.most_heaps(work))))?;
    let fits = |heaps: i64| usize::try_from(heaps).is_ok_and(|heaps| heaps < most);
    if heap < table.len() as i64 {
        return Ok(table);
    }
    if heap > LONG_TABLE && fits(heap) {
        // A set or a loop that passes its limit at this heap would do so only after hours of the table.
        let first = |_: &[i64]| Err(Halt::Enough);
        Halt::was_enough(Machine::new(program).options(&[heap], &mut (&mut engines.work, first)))?;
    }
    let suits_search = if program.is_subtraction() && fits(heap) {
        false
    } else if program.is_subtraction() {
        // Taking the least amount again and again already meets too many heaps.
        least_amount(program, engines).is_none_or(|least| fits(heap / least))
    } else {
        // A rule such as `n -> n/2 | n/3` meets few heaps, and this costs little beside a table if it does not.
        let probe =
            |search: &mut RuleSearch, work: &mut _| match search.value_within(&[heap], 2000 + heap as u64 / 16, work) {
                // Only a search can follow play upwards.
                Ok(value) => Ok(value.is_some() || search.highest > heap),
                // A table may yet slide a window over too many moves.
                Err(error) if error.kind() == ErrorKind::Size => Ok(false),
                Err(error) => Err(error),
            };
        !fits(heap) || engines.search(program, probe)?
    };
    if suits_search {
        return Ok(table);
    }
    drop(table);
    engines.work.progress.searching = false;
    engines.sequence(program, |sequence, work| match sequence.reach(&(heap as u64).into(), work) {
        // The fault may be at a heap that play never reaches, which a search will tell.
        Err(error) if !fits(heap) || !matches!(error.kind(), ErrorKind::Input | ErrorKind::Size) => Err(error),
        _ => Ok(sequence.known_values().table.clone()),
    })
}

/// The least amount of a subtraction game, if it is small.
fn least_amount(program: &Arc<Program>, engines: &mut Engines) -> Option<i64> {
    const HEAP: i64 = 10_000;
    let mut least = i64::MAX;
    let note = |parts: &[i64]| {
        least = least.min(HEAP - parts[0]);
        Ok(())
    };
    Machine::new(program).options(&[HEAP], &mut (&mut engines.work, note)).ok()?;
    (1..=HEAP).contains(&least).then_some(least)
}
