//! The positions that a question on a rule is about: a range for each coordinate, and perhaps a filter.
//!
//! An *axis* is the number of a coordinate, from 0. The *box* is every position within the ranges, whatever the
//! filter says. Positions come in dictionary order, and a position's *place* is its number in the box, from 0.

mod bounds;
mod formula;
mod period;
#[cfg(test)]
mod tests;
mod walk;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::{Value, json};

pub use self::bounds::Bounds;
pub use self::formula::Formula;
pub(crate) use self::formula::written;
pub(crate) use self::walk::Visit;
use crate::ask::guess::Assumption;
use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::job::Work;
use crate::base::words::{plural, series, shortened};
use crate::model::rule::Rule;

/// The most positions that are visited one by one.
pub(crate) const MOST_POSITIONS: u64 = 100_000_000_000;

/// The fields of a JSON object, in order.
pub(crate) type Fields = Vec<(&'static str, Value)>;

/// Some positions of a rule: a range for each coordinate, and perhaps a condition that they must meet.
///
/// It limits what is listed or counted. Play still passes through the positions outside it.
///
/// ```
/// use grundy::{Parser, Solver};
///
/// let parser = Parser::new();
/// let wythoff = parser.rule("wythoff")?;
/// let region = parser.region(&wythoff, &["a=1..4"], 0..=20)?.filtered(parser.formula("a<b", &wythoff)?);
/// let losing = Solver::default().losing_in(&wythoff, &region)?;
/// assert!(losing.iter().eq([[1, 2], [3, 5], [4, 7]]));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Region {
    names: Vec<String>,
    ranges: Vec<RangeInclusive<u64>>,
    origins: Vec<Origin>,
    filter: Option<Formula>,
    /// The law that gives its values, if the rule's moves are not to. See [`Region::assuming`].
    pub(crate) assumption: Option<Arc<Assumption>>,
}

/// How a coordinate got its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    /// It shares the range of the coordinates that were not named.
    Shared,
    Named,
    /// It was given one number, and so is no axis of a table.
    Fixed,
}

impl Region {
    /// The positions of `rule` with each coordinate in `range`.
    pub fn new(rule: &Rule, range: RangeInclusive<u64>) -> Self {
        let names = rule.variables();
        Self {
            ranges: vec![range; names.len()],
            origins: vec![Origin::Shared; names.len()],
            names,
            filter: None,
            assumption: None,
        }
    }

    /// Gives coordinate number `axis`, counted from 0, a range of its own.
    ///
    /// # Panics
    ///
    /// If there is no such coordinate.
    #[must_use]
    pub fn with_range(mut self, axis: usize, range: RangeInclusive<u64>) -> Self {
        (self.ranges[axis], self.origins[axis]) = (range, Origin::Named);
        self
    }

    /// Fixes coordinate number `axis`. With all but one fixed, the values are a sequence.
    ///
    /// # Panics
    ///
    /// If there is no such coordinate.
    #[must_use]
    pub fn with_fixed(mut self, axis: usize, coordinate: u64) -> Self {
        (self.ranges[axis], self.origins[axis]) = (coordinate..=coordinate, Origin::Fixed);
        self
    }

    /// Keeps only the positions at which `condition` is not 0.
    #[must_use]
    pub fn filtered(self, condition: Formula) -> Self {
        Self { filter: Some(condition), ..self }
    }

    /// The names of the coordinates.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The range of each coordinate.
    pub fn ranges(&self) -> &[RangeInclusive<u64>] {
        &self.ranges
    }

    /// The condition that positions must meet, if there is one.
    pub fn filter(&self) -> Option<&Formula> {
        self.filter.as_ref()
    }

    /// Whether a coordinate was given a range, or a number, of its own.
    #[doc(hidden)]
    pub fn is_named(&self, axis: usize) -> bool {
        self.origins[axis] != Origin::Shared
    }

    /// The coordinates that are not fixed. If all are, the last stands in, so that a table always has an axis.
    #[doc(hidden)]
    pub fn free_axes(&self) -> Vec<usize> {
        let free: Vec<usize> = (0..self.arity()).filter(|&axis| self.origins[axis] != Origin::Fixed).collect();
        if free.is_empty() { Vec::from_iter(self.arity().checked_sub(1)) } else { free }
    }

    /// The coordinate along which the positions form a sequence, if the others each have one number.
    #[doc(hidden)]
    pub fn sequence_axis(&self) -> Option<usize> {
        let mut free = self.free_axes();
        if free.len() > 1 {
            free.retain(|&axis| self.origins[axis] == Origin::Shared || self.side(axis) > 1);
        }
        if let [axis] = free[..] { Some(axis) } else { None }
    }

    /// How many numbers each free coordinate takes.
    #[doc(hidden)]
    pub fn shape(&self) -> Vec<u64> {
        self.free_axes().into_iter().map(|axis| self.side(axis)).collect()
    }

    /// Every position within the ranges, whatever the filter says, in dictionary order.
    #[doc(hidden)]
    pub fn whole_box(&self) -> impl Iterator<Item = Vec<u64>> + '_ {
        (0..self.volume().unwrap_or(0)).map(|place| self.position(place))
    }

    /// The largest coordinate.
    #[doc(hidden)]
    pub fn last(&self) -> u64 {
        self.ranges.iter().map(|range| *range.end()).max().unwrap_or(0)
    }

    /// Whether it is all the positions with each coordinate from 0 to [`last`](Self::last).
    #[doc(hidden)]
    pub fn is_whole(&self) -> bool {
        self.filter.is_none()
            && self.assumption.is_none()
            && self.shared_range().is_some_and(|range| *range.start() == 0)
    }

    /// The range of every coordinate, if they all have the same one.
    fn shared_range(&self) -> Option<&RangeInclusive<u64>> {
        let first = self.ranges.first()?;
        let is_shared = self.ranges.iter().all(|range| range == first);
        (is_shared && (self.arity() == 1 || !self.origins.contains(&Origin::Fixed))).then_some(first)
    }

    /// The remarks on the rule and on the filter.
    #[doc(hidden)]
    pub fn notes(&self, rule: &Rule) -> Vec<String> {
        let assumed = self.assumption.as_deref().map(Assumption::notes).unwrap_or_default();
        [rule.notes(), self.filter.as_ref().map_or(&[], Formula::notes), &assumed].concat()
    }

    /// The JSON fields that say which part of a rule's positions it is. A whole region has none.
    #[doc(hidden)]
    pub fn json_fields(&self) -> Fields {
        if self.is_whole() {
            return Vec::new();
        }
        let ranges = self.names.iter().zip(&self.ranges);
        let mut fields = vec![
            ("ranges", ranges.map(|(name, range)| (name.clone(), json!([range.start(), range.end()]))).collect()),
            ("where", self.filter.as_ref().map(Formula::to_string).into()),
        ];
        fields.extend(self.assumption.as_ref().map(|assumption| ("assumed", assumption.json())));
        fields
    }

    pub(crate) fn arity(&self) -> usize {
        self.names.len()
    }

    /// How many numbers a coordinate takes.
    pub(crate) fn side(&self, axis: usize) -> u64 {
        let range = &self.ranges[axis];
        if range.is_empty() { 0 } else { (range.end() - range.start()).saturating_add(1) }
    }

    /// How many positions the box has, if that fits in 64 bits.
    pub(crate) fn volume(&self) -> Option<u64> {
        (0..self.arity()).try_fold(1u64, |volume, axis| volume.checked_mul(self.side(axis)))
    }

    /// The same positions, as far as one coordinate is also in `range`. There may be none.
    pub(crate) fn clipped(&self, axis: usize, range: RangeInclusive<u64>) -> Self {
        let mut clipped = self.clone();
        let (old, new) = (&self.ranges[axis], range);
        clipped.ranges[axis] = *old.start().max(new.start())..=*old.end().min(new.end());
        clipped
    }

    /// The place of a position, if it is in the box, whose volume must fit in 64 bits.
    pub(crate) fn place(&self, position: &[u64]) -> Option<u64> {
        if !self.is_in_box(position) {
            return None;
        }
        let steps = position.iter().zip(&self.ranges).map(|(coordinate, range)| coordinate - range.start());
        Some(steps.enumerate().fold(0, |place, (axis, step)| place * self.side(axis) + step))
    }

    pub(crate) fn is_in_box(&self, position: &[u64]) -> bool {
        position.len() == self.arity() && self.ranges.iter().zip(position).all(|(range, at)| range.contains(at))
    }

    /// The position at a place in the box.
    pub(crate) fn position(&self, mut place: u64) -> Vec<u64> {
        let mut position = vec![0; self.arity()];
        for axis in (0..self.arity()).rev() {
            position[axis] = self.ranges[axis].start() + place % self.side(axis);
            place /= self.side(axis);
        }
        position
    }

    /// Whether a position passes the filter.
    pub(crate) fn admits(&self, position: &[u64], work: &mut Work) -> Result<bool> {
        match &self.filter {
            Some(condition) => Ok(condition.at(position, work)? != 0),
            None => Ok(true),
        }
    }

    /// Refuses a region that is empty, or that was made for another rule.
    pub(crate) fn check(&self, rule: &Rule) -> Result<()> {
        rule.table_rule()?;
        let arity = rule.variables().len();
        for theirs in [self.arity(), self.filter.as_ref().map_or(arity, Formula::arity)] {
            if theirs != arity {
                let own = plural(arity, "coordinate");
                return Err(Error::illegal(format!("the rule's positions have {own}, and the range's have {theirs}")));
            }
        }
        match self.ranges.iter().find(|range| range.is_empty()) {
            Some(range) => Err(Error::illegal(format!("the range from {} to {} is empty", range.start(), range.end()))),
            None => Ok(()),
        }
    }

    /// Refuses a region whose positions cannot be visited one by one.
    pub(crate) fn check_size(&self) -> Result<()> {
        if self.volume().is_none_or(|volume| volume > MOST_POSITIONS) {
            let error = Error::new(ErrorKind::Size, "this question may take at most 10^11 positions");
            return Err(error.with_hint("ask for a smaller range"));
        } else if self.last() > i64::MAX as u64 {
            return Err(Error::new(ErrorKind::Size, "a coordinate must fit in 64 bits"));
        }
        Ok(())
    }

    /// Visits the positions that pass the filter, in dictionary order. The region must have passed both checks.
    pub(crate) fn each<C>(
        &self,
        context: &mut C,
        work: impl Fn(&mut C) -> &mut Work,
        mut visit: impl FnMut(&[u64], &mut C) -> Flow,
    ) -> Flow {
        let mut position: Vec<u64> = self.ranges.iter().map(|range| *range.start()).collect();
        loop {
            work(context).spend(10)?;
            if self.admits(&position, work(context))? {
                visit(&position, context)?;
            }
            // As on an odometer, the last coordinate that can still rise does, and the later ones start again.
            let mut axis = self.arity() - 1;
            while position[axis] == *self.ranges[axis].end() {
                if axis == 0 {
                    return Ok(());
                }
                position[axis] = *self.ranges[axis].start();
                axis -= 1;
            }
            position[axis] += 1;
        }
    }
}

impl fmt::Display for Region {
    /// Writes it in words, such as `heaps 0 to 31` or `positions with a from 1 to 7 and b = 5`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(range) = self.shared_range() {
            let noun = if self.arity() == 1 { "heaps" } else { "coordinates" };
            write!(f, "{noun} {} to {}", range.start(), range.end())?;
        } else {
            let each = self.names.iter().zip(&self.ranges).map(|(name, range)| match (range.start(), range.end()) {
                (first, last) if first == last => format!("{name} = {first}"),
                (first, last) => format!("{name} from {first} to {last}"),
            });
            write!(f, "positions with {}", series(each, "and"))?;
        }
        match &self.filter {
            Some(condition) => write!(f, " where {}", shortened(condition, 200)),
            None => Ok(()),
        }
    }
}
