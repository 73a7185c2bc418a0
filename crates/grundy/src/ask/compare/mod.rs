//! Finds where a rule's values first differ from another rule's, a formula's, or a list's.

mod cells;
mod formula;
mod listing;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use cells::without_comment;
pub use listing::Listing;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::Patience;
use crate::base::words::{plural, shortened};
use crate::engine::typed::{Compiled, Expr, written};
use crate::{Rule, Solver};

const LONGEST_RANGE: u64 = 100_000_000_000;

/// An expression in the coordinates of a position. [`Parser::formula`](crate::Parser::formula) reads one.
#[derive(Clone)]
pub struct Formula {
    text: String,
    compiled: Arc<Compiled>,
    arity: usize,
    notes: Vec<String>,
}

impl Formula {
    pub(crate) fn new(expr: Expr, arity: usize, notes: Vec<String>) -> Self {
        Self { text: expr.to_string(), compiled: expr.compile().into(), arity, notes }
    }

    /// Remarks on text that was valid, but that may have been meant another way.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    fn at(&self, position: &[i64]) -> Result<i128> {
        self.compiled.value(position).map(i128::from).map_err(|fault| {
            let position: String = written(position, position.len()).collect();
            let error = fault.at(format!("at position {position}, in the formula `{}`", shortened(self, 100)));
            if error.kind() == ErrorKind::Input {
                error.with_hint("the range to compare may start after it")
            } else {
                error
            }
        })
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Formula").field(&self.text).finish()
    }
}

/// What a rule is compared with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reference {
    /// The values of another rule.
    Rule(Rule),
    /// A guess at the values.
    Formula(Formula),
    /// Values from a file. Only the heaps that it has are compared.
    Listing(Listing),
}

/// The result of [`Solver::compare`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// How many positions agree: those before the difference, or all of them.
    pub agreed: u64,
    /// The first position that does not.
    pub difference: Option<Difference>,
}

/// A position at which two values differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Its coordinates. A heap has one.
    pub position: Vec<u64>,
    /// Its value under the rule.
    pub value: u64,
    /// What the reference gives, which for a formula may be negative.
    pub other: i128,
}

impl Comparison {
    /// Notes one position, and says whether to go on.
    fn agrees(&mut self, position: impl FnOnce() -> Vec<u64>, value: u64, other: i128) -> bool {
        let agrees = i128::from(value) == other;
        self.agreed += u64::from(agrees);
        self.difference = (!agrees).then(|| Difference { position: position(), value, other });
        agrees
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
        let (arity, (first, last)) = (rule.variables().len(), range.clone().into_inner());
        rule.recipe()?;
        let theirs = match reference {
            Reference::Rule(other) => other.recipe().map(|_| other.variables().len())?,
            Reference::Formula(formula) => formula.arity,
            Reference::Listing(_) => 1,
        };
        if theirs != arity {
            return Err(Error::illegal(format!(
                "the rule's positions have {}, and those to compare with have {theirs}",
                plural(arity, "coordinate")
            )));
        } else if range.is_empty() {
            return Err(Error::illegal(format!("the range from {first} to {last} is empty")));
        }
        match reference {
            Reference::Listing(listing) => {
                let mut entries = listing.entries().filter(|(heap, _)| range.contains(heap)).peekable();
                let Some(last) = listing.entries().map(|(heap, _)| heap).filter(|heap| range.contains(heap)).last()
                else {
                    return Err(Error::illegal(format!("the file has no heap from {first} to {last}")));
                };
                self.in_stages(last, |solver, end, found| {
                    let values = solver.reach(rule, end)?;
                    let mut stage = std::iter::from_fn(|| entries.next_if(|&(heap, _)| heap <= end));
                    Ok(stage.all(|(heap, other)| found.agrees(|| vec![heap], values.at(heap), other.into())))
                })
            }
            _ if arity > 1 => self.compare_tuples(rule, reference, range),
            _ if last - first >= LONGEST_RANGE || last >= 1 << 53 => {
                Err(Error::new(ErrorKind::Size, "a range to compare may have at most 10^11 heaps, all below 2^53"))
            }
            _ => self.in_stages(last, |solver, end, found| {
                let values = solver.reach(rule, end)?;
                let others =
                    if let Reference::Rule(other) = reference { solver.reach(other, end)? } else { values.clone() };
                solver.engines.work.progress.total = Some(last + 1);
                for heap in first + found.agreed..=end {
                    solver.engines.work.progress.done = heap;
                    solver.engines.work.spend(30)?;
                    let other = if let Reference::Formula(formula) = reference {
                        formula.at(&[heap as i64])?
                    } else {
                        others.at(heap).into()
                    };
                    if !found.agrees(|| vec![heap], values.at(heap), other) {
                        return Ok(false);
                    }
                }
                Ok(true)
            }),
        }
    }

    /// Runs `stage` to ends that double, while it says to go on.
    fn in_stages(
        &mut self,
        last: u64,
        mut stage: impl FnMut(&mut Self, u64, &mut Comparison) -> Result<bool>,
    ) -> Result<Comparison> {
        self.engines.work.begin(Patience::Endless);
        let (mut found, mut end) = (Comparison { agreed: 0, difference: None }, last.min(64));
        while stage(self, end, &mut found)
            .map_err(|error| error.knowing(format!("the first {} agree", found.agreed)))?
            && end < last
        {
            end = last.min(2 * end);
        }
        Ok(found)
    }

    fn compare_tuples(&mut self, rule: &Rule, reference: &Reference, range: RangeInclusive<u64>) -> Result<Comparison> {
        let grid = self.grid(rule, *range.end())?;
        let others =
            if let Reference::Rule(other) = reference { self.grid(other, *range.end())? } else { grid.clone() };
        let mut found = Comparison { agreed: 0, difference: None };
        for (place, (value, other)) in (0..).zip(grid.iter().zip(others.iter())) {
            self.engines.work.spend(200)?;
            let position = grid.position(place);
            if position.iter().any(|coordinate| coordinate < range.start()) {
                continue;
            }
            let other = match reference {
                Reference::Formula(formula) => {
                    formula.at(&Vec::from_iter(position.iter().map(|&coordinate| coordinate as i64)))?
                }
                _ => other.into(),
            };
            if !found.agrees(|| position, value, other) {
                break;
            }
        }
        Ok(found)
    }
}
