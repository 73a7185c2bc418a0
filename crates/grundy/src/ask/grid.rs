//! The values of the positions in a region.

use itertools::Either;

use crate::ask::region::Region;
use crate::ask::solver::Solver;
use crate::ask::values::Values;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::{Patience, Work, reserve};
use crate::engine::heap::TableRule;
use crate::model::rule::Rule;

/// The nim-values of the positions in a [`Region`], such as those whose coordinates are each from 0 to some last number.
///
/// ```
/// let wythoff = "(a,b) -> (a-k,b) for k in 1..a | (a,b-k) for k in 1..b | (a-k,b-k) for k in 1..a".parse()?;
/// let grid = grundy::Solver::default().grid(&wythoff, 5)?;
/// assert_eq!(grid.get(&[2, 3]), Some(5));
/// assert!(grid.losing().eq([[0, 0], [1, 2], [2, 1], [3, 5], [5, 3]]));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    region: Region,
    cells: Cells,
}

#[derive(Clone, Debug)]
enum Cells {
    /// The value of each position in the box.
    Every(Vec<u32>),
    /// The place in the box, and the value, of each position that a filter keeps.
    Some(Vec<(u64, u64)>),
    /// The values of the heaps from 0, which may be made as they are read.
    Heaps(Values),
}

impl Grid {
    /// The value of a position, if it is in the region.
    pub fn get(&self, position: &[u64]) -> Option<u64> {
        let place = self.region.place(position)?;
        match &self.cells {
            Cells::Every(values) => Some(values[place as usize].into()),
            Cells::Some(kept) => kept.binary_search_by_key(&place, |&(place, _)| place).ok().map(|at| kept[at].1),
            Cells::Heaps(values) => values.get(position[0]),
        }
    }

    /// The values in dictionary order of their positions: the last coordinate changes fastest.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        match &self.cells {
            Cells::Every(values) => Either::Left(Either::Left(values.iter().map(|&value| value.into()))),
            Cells::Some(kept) => Either::Left(Either::Right(kept.iter().map(|&(_, value)| value))),
            Cells::Heaps(values) => Either::Right(values.iter_from(*self.region.ranges()[0].start())),
        }
    }

    /// The position whose value comes at `place` in that order, counted from 0.
    pub fn position(&self, place: u64) -> Vec<u64> {
        self.region.position(if let Cells::Some(kept) = &self.cells { kept[place as usize].0 } else { place })
    }

    /// The P-positions, in that order.
    pub fn losing(&self) -> impl Iterator<Item = Vec<u64>> + '_ {
        (0..).zip(self.iter()).filter(|&(_, value)| value == 0).map(|(place, _)| self.position(place))
    }

    /// The positions that it holds.
    pub fn region(&self) -> &Region {
        &self.region
    }

    /// How many positions it holds.
    pub fn count(&self) -> u64 {
        if let Cells::Some(kept) = &self.cells { kept.len() as u64 } else { self.region.volume().unwrap_or(0) }
    }

    /// The sides of the array that its values fill. Those that a filter keeps are one list.
    #[doc(hidden)]
    pub fn shape(&self) -> Vec<u64> {
        if self.region.filter().is_some() { vec![self.count()] } else { self.region.shape() }
    }

    /// A number that no value passes, found without making a long list.
    #[doc(hidden)]
    pub fn ceiling(&self) -> u64 {
        if let Cells::Heaps(values) = &self.cells { values.largest() } else { self.iter().max().unwrap_or(0) }
    }

    /// The values in order, if they are all stored, and at two bytes each.
    #[doc(hidden)]
    pub fn as_slice(&self) -> Option<&[u16]> {
        let Cells::Heaps(values) = &self.cells else { return None };
        values.as_slice()?.get(*self.region.ranges()[0].start() as usize..)
    }
}

impl Solver {
    /// The values of the positions with each coordinate from 0 to `last`, for a rule on tuples.
    pub fn grid(&mut self, rule: &Rule, last: u64) -> Result<Grid> {
        need_tuples(rule)?;
        self.values_in(rule, &Region::new(rule, 0..=last))
    }

    /// The values of the positions in a region, for a rule on heaps or on tuples.
    pub fn values_in(&mut self, rule: &Rule, region: &Region) -> Result<Grid> {
        region.check(rule)?;
        let is_typed = matches!(rule.table_rule()?, TableRule::Typed(_));
        let cells = if region.arity() == 1 && region.is_whole() {
            Cells::Heaps(self.values(rule, region.last())?)
        } else if region.arity() == 1 && region.filter().is_none() && region.assumption.is_none() && !is_typed {
            Cells::Heaps(self.later_values(rule, region)?)
        } else {
            self.engines.work.begin(Patience::Endless);
            return self.stored_grid(rule, region);
        };
        Ok(Grid { region: region.clone(), cells })
    }

    /// The values up to the end of a range of heaps that starts after 0, so that it may be short and far out.
    fn later_values(&mut self, rule: &Rule, region: &Region) -> Result<Values> {
        let last = region.last();
        if Region::new(rule, 0..=last).check_size().is_ok() {
            return self.values(rule, last);
        }
        region.check_size()?;
        Ok(Values::new(self.range(rule, last)?, rule.table_rule()?, last))
    }

    /// Visits each position and keeps its value, within a question that has begun.
    pub(crate) fn stored_grid(&mut self, rule: &Rule, region: &Region) -> Result<Grid> {
        self.check_room(region)?;
        check_exact(region)?;
        // A law's values may pass 32 bits.
        if region.filter().is_some() || region.assumption.is_some() {
            let mut kept = Vec::new();
            self.each_value(rule, region, &mut |position, value, work| {
                Ok(push(&mut kept, (region.place(position).unwrap_or(0), value), work)?)
            })?;
            return Ok(Grid { region: region.clone(), cells: Cells::Some(kept) });
        }
        let (volume, mut values) = (region.volume().unwrap_or(0), Vec::new());
        check_list(volume.saturating_mul(4), &self.engines.work)?;
        reserve(&mut values, volume as usize)?;
        // A search and a typed rule's table hold their values in 32 bits.
        self.each_value(rule, region, &mut |_, value, _| {
            values.push(value as u32);
            Ok(())
        })?;
        Ok(Grid { region: region.clone(), cells: Cells::Every(values) })
    }
}

pub(crate) fn need_tuples(rule: &Rule) -> Result<()> {
    rule.table_rule()?;
    if rule.variables().len() > 1 {
        return Ok(());
    }
    Err(Error::illegal("this rule's positions are single heaps").with_hint("ask for its list of values"))
}

/// Listed coordinates are numbers in JSON, which is exact only below 2^53.
pub(crate) fn check_exact(region: &Region) -> Result<()> {
    if region.last() < 1 << 53 || region.assumption.is_some() {
        return Ok(());
    }
    let error = Error::new(ErrorKind::Size, "a range must end below 2^53");
    Err(error.with_hint("one heap of any size can be solved as a position"))
}

/// A list for the answer may take half of the memory, since the tables that it comes from need the rest.
fn check_list(bytes: u64, work: &Work) -> Result<()> {
    if bytes <= work.memory().min(isize::MAX as u64) / 2 {
        return Ok(());
    }
    Err(work.too_little_memory().with_hint("ask for a smaller range"))
}

/// Adds to a list for the answer, within the memory limit.
pub(crate) fn push<T>(list: &mut Vec<T>, item: T, work: &Work) -> Result<()> {
    if list.len() == list.capacity() {
        let len = list.len() + list.len() / 2 + 16;
        check_list((len * size_of::<T>()) as u64, work)?;
        reserve(list, len)?;
    }
    list.push(item);
    Ok(())
}
