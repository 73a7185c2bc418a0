//! Finds where a rule's values, or its P-positions, first differ from another rule's, a formula's, or a file's.

mod cells;
mod files;
mod listing;
mod positions;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use serde_json::Value;

pub use self::listing::Listing;
pub use self::positions::{Antidiagonals, FileLayout, PositionList, ValueTable};
use crate::ask::grid::{check_exact, push};
use crate::ask::guess::Law;
pub use crate::ask::region::Formula;
use crate::ask::region::{Fields, Region, Visit};
use crate::ask::solver::Solver;
use crate::ask::summary::position_json;
use crate::base::error::{Error, Flow, Halt, Result};
use crate::base::job::Patience;
use crate::base::words::plural;
use crate::model::answer::Convention;
use crate::model::rule::Rule;

/// Heaps are compared in stages, so that values are computed only about as far as the first difference. The stages
/// double from the first length to the second.
const FIRST_STAGE: u64 = 64;
const LONGEST_STAGE: u64 = 1 << 22;

/// What a rule is compared with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reference {
    /// The values of another rule.
    Rule(Rule),
    /// A guess at the values, or a condition for the P-positions.
    Formula(Formula),
    /// The same for one that calls itself, or that needs what only a law may hold.
    Law(Law),
    /// Values from a file. Only the heaps that it has are compared.
    Listing(Listing),
    /// The values of some tuples, from a file.
    #[doc(hidden)]
    Table(ValueTable),
    /// P-positions from a file. Positions are compared as far as it goes.
    #[doc(hidden)]
    Losing(PositionList),
}

/// The result of [`Solver::compare`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// How many positions agree: those before the difference, or all of them.
    pub agreed: u64,
    /// The first position that does not.
    pub difference: Option<Difference>,
    /// The range of each coordinate, as far as a file covers it.
    pub ranges: Vec<RangeInclusive<u64>>,
    /// Remarks on how a file was read, and on other readings that would agree.
    pub notes: Vec<String>,
    quantity: Quantity,
}

/// A position at which two values differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Its coordinates. A heap has one.
    pub position: Vec<u64>,
    /// Its value under the rule. Where P-positions are compared, it is 1 for a P-position and otherwise 0.
    pub value: u64,
    /// What the reference gives, which for a formula may be negative.
    pub other: i128,
}

/// What is compared at each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quantity {
    Value,
    /// 1 for a P-position, and otherwise 0.
    Loses,
}

impl Comparison {
    fn new(region: &Region, quantity: Quantity) -> Self {
        Self { agreed: 0, difference: None, ranges: region.ranges().to_vec(), notes: Vec::new(), quantity }
    }

    /// Records one position, and halts at a difference.
    fn record(&mut self, position: &[u64], value: u64, other: i128) -> Flow {
        if i128::from(value) == other {
            self.agreed += 1;
            return Ok(());
        }
        self.difference = Some(Difference { position: position.to_vec(), value, other });
        Err(Halt::Enough)
    }

    /// What the two sides give at the difference: their values, or `P` and `N`.
    #[doc(hidden)]
    pub fn sides(&self) -> Option<[String; 2]> {
        let Difference { value, other, .. } = self.difference.as_ref()?;
        Some([i128::from(*value), *other].map(|side| match self.quantity {
            Quantity::Value => side.to_string(),
            Quantity::Loses => if side == 1 { "P" } else { "N" }.into(),
        }))
    }

    /// The part of the region that was asked for which was compared.
    #[doc(hidden)]
    pub fn within(&self, region: &Region) -> Region {
        self.ranges.iter().enumerate().fold(region.clone(), |region, (axis, range)| region.clipped(axis, range.clone()))
    }

    /// Its fields in JSON, as the answer for `region`.
    #[doc(hidden)]
    pub fn json_fields(&self, region: &Region) -> Fields {
        let compared = self.within(region);
        let free = || compared.free_axes().into_iter().map(|axis| self.ranges[axis].clone());
        let [value, other] = self.sides().map_or([Value::Null, Value::Null], |sides| sides.map(Value::from));
        let mut fields = vec![
            ("from", free().map(|range| *range.start()).min().into()),
            ("to", free().map(|range| *range.end()).max().into()),
            ("agreed", self.agreed.into()),
            ("first_difference", self.difference.as_ref().map(|first| position_json(&first.position)).into()),
            ("value", value),
            ("other_value", other),
        ];
        if region.filter().is_some() || (0..region.arity()).any(|axis| region.is_named(axis)) {
            fields.extend(compared.json_fields());
        }
        fields
    }
}

impl Solver {
    /// The first heap in `range` at which the values differ. Values are computed only about as far as that. For a
    /// rule on tuples, the range bounds each coordinate, and the order is the dictionary's.
    ///
    /// ```
    /// use grundy::{Reference, Solver};
    ///
    /// let found = Solver::default().compare(&"0.161".parse()?, &Reference::Rule("0.36".parse()?), 0..=1000)?;
    /// assert_eq!(found.difference.unwrap().position, [519]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn compare(&mut self, rule: &Rule, reference: &Reference, range: RangeInclusive<u64>) -> Result<Comparison> {
        self.compare_in(rule, reference, &Region::new(rule, range))
    }

    /// The same in a region. One that is a sequence can be compared with a rule on heaps, or with a [`Listing`].
    pub fn compare_in(&mut self, rule: &Rule, reference: &Reference, region: &Region) -> Result<Comparison> {
        self.compare_by(Quantity::Value, rule, reference, region)
    }

    /// The first position in a region that loses on one side and not on the other, under the solver's convention. A
    /// formula is a condition, which holds at the P-positions.
    ///
    /// ```
    /// use grundy::{Parser, Reference, Region, Solver};
    ///
    /// let rule = "take 1,3,4".parse()?;
    /// let guess = Reference::Formula(Parser::new().formula("n%7 == 0", &rule)?);
    /// let found = Solver::default().compare_losing(&rule, &guess, &Region::new(&rule, 0..=100))?;
    /// assert_eq!(found.difference.unwrap().position, [2]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn compare_losing(&mut self, rule: &Rule, reference: &Reference, region: &Region) -> Result<Comparison> {
        self.compare_by(Quantity::Loses, rule, reference, region)
    }

    fn compare_by(
        &mut self,
        quantity: Quantity,
        rule: &Rule,
        reference: &Reference,
        region: &Region,
    ) -> Result<Comparison> {
        region.check(rule)?;
        if quantity == Quantity::Value && self.convention() == Convention::Misere {
            let error = Error::illegal("nim-values do not decide sums in misère play, so they are not compared");
            return Err(error.with_hint("compare the P-positions, with --losing"));
        }
        self.engines.work.begin(Patience::Endless);
        match (reference, quantity) {
            (Reference::Rule(other), _) => self.compare_rules(quantity, rule, other, region),
            (Reference::Formula(formula), _) => self.compare_formula(quantity, rule, formula, region),
            (Reference::Law(law), _) => self.compare_law(quantity, rule, law, region),
            (Reference::Listing(listing), Quantity::Value) => self.compare_listing(rule, listing, region),
            (Reference::Table(table), Quantity::Value) => self.compare_table(rule, table, region),
            (Reference::Losing(list), Quantity::Loses) => self.compare_positions(rule, list, region),
            (Reference::Losing(_), _) => Err(Error::illegal("a list of P-positions has no values to compare")),
            _ => Err(Error::illegal("a list of values is compared with values, and not with P-positions")),
        }
    }

    fn compare_formula(
        &mut self,
        quantity: Quantity,
        rule: &Rule,
        formula: &Formula,
        region: &Region,
    ) -> Result<Comparison> {
        if formula.arity() != region.arity() {
            return Err(other_arity(region, formula.arity()));
        }
        self.in_stages(quantity, region, |solver, stage, found| {
            solver.each_quantity(quantity, rule, stage, &mut |position, value, work| {
                let other = formula.at(position, work)?;
                found.record(
                    position,
                    value,
                    if quantity == Quantity::Loses { (other != 0).into() } else { other.into() },
                )
            })
        })
    }

    fn compare_law(&mut self, quantity: Quantity, rule: &Rule, law: &Law, region: &Region) -> Result<Comparison> {
        if law.arity() != region.arity() {
            return Err(other_arity(region, law.arity()));
        }
        law.check_kind(quantity == Quantity::Loses)?;
        let mut evaluator = law.evaluator();
        self.in_stages(quantity, region, |solver, stage, found| {
            solver.each_quantity(quantity, rule, stage, &mut |position, value, work| {
                let other = evaluator.at(position, work)?;
                found.record(position, value, if quantity == Quantity::Loses { (other != 0).into() } else { other })
            })
        })
    }

    fn compare_rules(&mut self, quantity: Quantity, rule: &Rule, other: &Rule, region: &Region) -> Result<Comparison> {
        other.table_rule()?;
        // A sequence of tuples meets the other rule's heaps along its free coordinate.
        let axis = match (other.variables().len(), region.sequence_axis()) {
            (theirs, _) if theirs == region.arity() => None,
            (1, Some(axis)) => Some(axis),
            (theirs, _) => return Err(other_arity(region, theirs)),
        };
        let mut others = Vec::new();
        self.in_stages(quantity, region, |solver, stage, found| {
            let theirs = axis.map_or_else(|| stage.clone(), |axis| Region::new(other, stage.ranges()[axis].clone()));
            others.clear();
            solver
                .each_quantity(quantity, other, &theirs, &mut |_, value, work| Ok(push(&mut others, value, work)?))?;
            let mut visited = 0;
            solver.each_quantity(quantity, rule, stage, &mut |position, value, _| {
                let place = axis.map_or(visited, |axis| position[axis] - stage.ranges()[axis].start());
                visited += 1;
                found.record(position, value, others[place as usize].into())
            })
        })
    }

    fn each_quantity(&mut self, quantity: Quantity, rule: &Rule, region: &Region, visit: Visit<u64>) -> Result<()> {
        match quantity {
            Quantity::Value => self.each_value(rule, region, visit).map(drop),
            Quantity::Loses => self.each_outcome(rule, region, &mut |at, loses, work| visit(at, loses.into(), work)),
        }
    }

    /// Runs `stage` on one part of the region after another, until it finds a difference.
    fn in_stages(
        &mut self,
        quantity: Quantity,
        region: &Region,
        mut stage: impl FnMut(&mut Self, &Region, &mut Comparison) -> Result<()>,
    ) -> Result<Comparison> {
        self.check_room(region).and(check_exact(region))?;
        let mut found = Comparison::new(region, quantity);
        let (mut first, last) = region.ranges()[0].clone().into_inner();
        // A search of tuples, or in misère play, would start again at each stage.
        let is_staged = region.arity() == 1 && self.convention() == Convention::Normal;
        let longest = LONGEST_STAGE.min(self.engines.work.memory() / 64).max(FIRST_STAGE);
        while first <= last && found.difference.is_none() {
            let end = if is_staged { last.min(first + first.clamp(FIRST_STAGE, longest)) } else { last };
            stage(self, &region.clipped(0, first..=end), &mut found)
                .map_err(|error| error.knowing(format!("the first {} agree", found.agreed)))?;
            first = end + 1;
        }
        if found.agreed == 0 && found.difference.is_none() {
            return Err(Error::illegal("no position in the range meets the condition"));
        }
        Ok(found)
    }
}

fn other_arity(region: &Region, theirs: usize) -> Error {
    let own = plural(region.arity(), "coordinate");
    let error = Error::illegal(format!("the rule's positions have {own}, and those to compare with have {theirs}"));
    match (region.names(), theirs) {
        ([_, .., last], 1) => error.with_hint(format!("fix all coordinates but one, as in --in {last}=1")),
        ([_], _) => error.with_hint("name the rule on tuples first, and fix all its coordinates but one with --in"),
        _ => error,
    }
}
