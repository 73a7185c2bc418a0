//! The values of every tuple in a box.

use std::ops::Deref;
use std::sync::Arc;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::{Patience, reserve};
use crate::base::words::bytes;
use crate::engine::heap::Recipe;
use crate::engine::typed::Program;
use crate::{Convention, Rule, Solver};

/// The nim-values of the positions whose coordinates are each from 0 to some last number.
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
    arity: usize,
    side: u64,
    values: Vec<u32>,
}

impl Grid {
    /// The value of a position, if it is in the box.
    pub fn get(&self, position: &[u64]) -> Option<u64> {
        let fits = position.len() == self.arity && position.iter().all(|&coordinate| coordinate < self.side);
        fits.then(|| {
            self.values[position.iter().fold(0, |place, coordinate| place * self.side + coordinate) as usize].into()
        })
    }

    /// The values in dictionary order of their positions: the last coordinate changes fastest.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        self.values.iter().map(|&value| value.into())
    }

    /// The position whose value comes at `place` in that order, counted from 0.
    pub fn position(&self, place: u64) -> Vec<u64> {
        (0..self.arity as u32).rev().map(|power| place / self.side.pow(power) % self.side).collect()
    }

    /// The P-positions, in that order.
    pub fn losing(&self) -> impl Iterator<Item = Vec<u64>> + '_ {
        zeros(self)
    }
}

fn zeros(grid: impl Deref<Target = Grid> + Clone) -> impl Iterator<Item = Vec<u64>> + Clone {
    let (places, read) = (0..grid.values.len(), grid.clone());
    places.filter(move |&place| read.values[place] == 0).map(move |place| grid.position(place as u64))
}

impl Solver {
    /// The values of the positions with each coordinate from 0 to `last`, for a rule on tuples.
    pub fn grid(&mut self, rule: &Rule, last: u64) -> Result<Grid> {
        let (arity, mut values) = (rule.variables().len(), Vec::new());
        reserve(&mut values, self.fit_box(arity, last.saturating_add(1))?)?;
        self.each_tuple(rule, 0, last, |value| values.push(value))?;
        Ok(Grid { arity, side: last + 1, values })
    }

    /// The positions in a box, if a table of them and its copy fit.
    fn fit_box(&self, arity: usize, side: u64) -> Result<usize> {
        let memory = self.engines.work.memory();
        match side.checked_pow(arity as u32).filter(|&volume| volume < 1 << 49) {
            Some(volume) if volume <= memory.min(isize::MAX as u64) / 8 => Ok(volume as usize),
            volume => {
                let kind = if volume.is_some() { ErrorKind::Memory } else { ErrorKind::Size };
                let message = format!("a table of {side}^{arity} positions does not fit in {}", bytes(memory.into()));
                Err(Error::new(kind, message).with_hint("ask for a smaller range"))
            }
        }
    }

    /// The P-positions with each coordinate from 0 to `last`, in dictionary order, for a rule on tuples.
    pub fn losing_tuples(&mut self, rule: &Rule, last: u64) -> Result<impl Iterator<Item = Vec<u64>> + Clone + use<>> {
        let grid = match self.convention() {
            Convention::Normal => self.grid(rule, last)?,
            Convention::Misere => {
                let values = self.misere_marks(rule, last)?;
                Grid { arity: rule.variables().len(), side: last + 1, values }
            }
        };
        Ok(zeros(Arc::new(grid)))
    }

    /// The program of a rule on tuples, and `most` as a coordinate.
    pub(crate) fn fit_tuples(&self, rule: &Rule, least: u64, most: u64) -> Result<(Arc<Program>, i64)> {
        let Some(Recipe::Typed(program)) = Some(rule.recipe()?).filter(|_| rule.variables().len() > 1) else {
            return Err(
                Error::illegal("this rule's positions are single heaps").with_hint("ask for its list of values")
            );
        };
        self.fit_box(program.arity(), (most - least).saturating_add(1))?;
        let most = i64::try_from(most).map_err(|_| Error::new(ErrorKind::Size, "a coordinate must fit in 64 bits"))?;
        Ok((program, most))
    }

    /// Reports the value of each tuple with its coordinates from `least` to `most`, in dictionary order.
    pub(crate) fn each_tuple(&mut self, rule: &Rule, least: u64, most: u64, found: impl FnMut(u32)) -> Result<()> {
        self.need_normal_play()?;
        let (program, most) = self.fit_tuples(rule, least, most)?;
        self.engines.work.begin(Patience::Endless);
        self.engines.search(&program, |search, work| search.each_in_range(least as i64, most, work, found))
    }
}
