//! Answers that rest on a law which the user asks to assume.

mod histogram;
mod ranges;
mod roots;
mod solve;

use std::sync::Arc;

use serde_json::{Value, json};

use super::far::{self, Verdict};
use super::law::Law;
use super::report::largest_coordinate;
use super::source::{Budget, Domain};
use super::table::Tabulation;
use super::views::written;
use crate::ask::region::Region;
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::{grouped, plural, shortened};
use crate::engine::heap::TableRule;
use crate::model::answer::Convention;
use crate::model::position::Position;
use crate::model::rule::Rule;

const CHECK: Budget = Budget { cells: 1 << 17, effort: 2_000_000_000, percent: 50 };
const FIRST_CELLS: u64 = 256;
/// A coordinate that starts further out than this is checked from 0.
const NEAR: u64 = 1000;

/// A law that has been checked against a table of a rule. [`Solver::assume`] makes one.
#[derive(Clone, Debug)]
pub struct Assumption {
    pub(crate) rule: Rule,
    law: Law,
    convention: Convention,
    checked_to: u64,
    /// Where the law fails, and how, in words.
    failure: Option<(Vec<u64>, String)>,
}

impl Assumption {
    /// The law.
    pub fn law(&self) -> &Law {
        &self.law
    }

    /// The last heap, or the largest coordinate, of the table.
    pub fn checked_to(&self) -> u64 {
        self.checked_to
    }

    /// The first position found at which the law is wrong. If there is one, the law answers no question.
    pub fn counterexample(&self) -> Option<&[u64]> {
        self.failure.as_ref().map(|(position, _)| &position[..])
    }

    /// A remark for people, which every answer that rests on the law should carry, or else how the law fails.
    pub fn note(&self) -> String {
        let law = shortened(&self.law, 200);
        let noun = if self.law.arity() == 1 { "heap" } else { "coordinates of" };
        match &self.failure {
            Some((_, how)) => format!("the law `{law}` is wrong: {how}"),
            None => format!(
                "this assumes the law `{law}`, which holds up to {noun} {} and is not proved",
                grouped(self.checked_to, ",")
            ),
        }
    }

    /// The remarks on the law's text, and then [`note`](Self::note).
    #[doc(hidden)]
    pub fn notes(&self) -> Vec<String> {
        [self.law.notes(), &[self.note()]].concat()
    }

    /// The object that the command prints as `assumed`.
    #[doc(hidden)]
    pub fn json(&self) -> Value {
        json!({ "formula": self.law.to_string(), "checked_to": self.checked_to })
    }

    /// The law, unless it has failed, or was checked for another rule or under another convention.
    pub(crate) fn law_for(&self, rule: &Rule, convention: Convention) -> Result<&Law> {
        if self.failure.is_some() {
            Err(Error::illegal(self.note()))
        } else if self.convention != convention || self.rule.to_string() != rule.to_string() {
            Err(Error::illegal("the law was checked for another rule, or under another convention"))
        } else {
            Ok(&self.law)
        }
    }
}

impl Region {
    /// Takes the values or outcomes of its positions from a law, and not from the rule's moves, so that it may lie far
    /// out. Its ground is then [`Ground::Assumed`](crate::Ground::Assumed).
    #[must_use]
    pub fn assuming(mut self, assumption: Assumption) -> Self {
        self.assumption = Some(Arc::new(assumption));
        self
    }
}

impl Position {
    /// The rule that a law is taken to be about: the first that was typed out, or else the first with a table.
    #[doc(hidden)]
    pub fn rule_for_law(&self) -> Result<Rule> {
        let rules = self.rules();
        let typed = rules.iter().find(|rule| matches!(rule.table_rule(), Ok(TableRule::Typed(_))));
        let rule = typed.or_else(|| rules.iter().find(|rule| rule.table_rule().is_ok()));
        rule.cloned().ok_or_else(|| Error::illegal("a law is about heaps or tuples, and this position has none"))
    }
}

/// The region with each coordinate that starts far out moved to 0, where a table is cheap.
fn brought_near(region: &Region) -> Region {
    let mut near = region.clone();
    near.assumption = None;
    for (axis, range) in region.ranges().iter().enumerate() {
        if *range.start() > NEAR {
            near = near.with_range(axis, 0..=0);
        } else if range.is_empty() {
            near = near.with_range(axis, *range.start()..=*range.start());
        }
    }
    near
}

fn no_sum() -> Error {
    Error::illegal("a law of P-positions decides one heap or tuple, and not a sum")
        .with_hint("assume a law of the values")
}

impl Solver {
    /// Checks a law against a table of `rule`, of about a second's work, and by spot checks beyond it. With a region,
    /// the law need hold only for its fixed coordinates, its filter and its first numbers, if those are small.
    ///
    /// ```
    /// use grundy::{Ground, Parser, Solver};
    ///
    /// let (parser, mut solver) = (Parser::new(), Solver::default());
    /// let rule = parser.rule("take 1..n/3")?;
    /// let assumption = solver.assume(&rule, &parser.law("n/3 if n%3==0 else G(n-n/3-1)", &rule)?, None)?;
    /// assert_eq!(assumption.counterexample(), None);
    /// let answer = solver.solve_assuming(&rule.position("3e12")?, &assumption, 20)?;
    /// assert_eq!((answer.value, answer.parts[0].ground), (Some(10u64.pow(12).into()), Ground::Assumed));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn assume(&mut self, rule: &Rule, law: &Law, region: Option<&Region>) -> Result<Assumption> {
        let (arity, convention) = (rule.variables().len(), self.convention());
        let mut domain = Domain::new(rule, region.map(brought_near).as_ref(), None)?;
        domain.ends.fill(None);
        if law.arity() != arity {
            return Err(Error::illegal(format!(
                "the law has {}, and the rule has {arity}",
                plural(law.arity(), "variable")
            )));
        } else if convention == Convention::Misere && !law.is_condition() {
            return Err(Error::illegal("nim-values do not decide misère play")
                .with_hint("assume a condition that holds at the P-positions, such as `n%4==1`"));
        }
        self.as_one_question(&mut |solver| {
            let free = domain.axes.len();
            if free == arity && !domain.is_everything() && solver.starts_well(rule, law)? {
                domain = Domain::new(rule, None, None)?;
            }
            let mut table = Tabulation::empty(&vec![0; free], &vec![0; free], law.is_condition());
            let mut failure = None;
            // Most wrong laws fail at once.
            for cells in [FIRST_CELLS, CHECK.cells] {
                let limit = solver.grow_table(rule, &domain, &mut table, Budget { cells, ..CHECK })?;
                if let Some(limit) = limit.filter(|_| table.len() < 16) {
                    return Err(limit);
                }
                failure = solver.first_failure(law, &domain, &table)?;
                if failure.is_some() {
                    break;
                }
            }
            let checked_to = largest_coordinate(&table);
            if table.count() == 0 {
                return Err(Error::illegal("there is no small position to check the law on"));
            } else if failure.is_none()
                && domain.is_everything()
                && let Verdict::Refuted(position) = far::check(law, rule, checked_to, &mut solver.engines)?
            {
                let how = format!("it fits the table, but contradicts the moves from {}", written(&position));
                failure = Some((position, how));
            }
            Ok(Assumption { rule: rule.clone(), law: law.clone(), convention, checked_to, failure })
        })
    }

    /// Whether the law gives all the first positions, whatever region was asked for. Then it is held to all positions,
    /// which lets the spot checks follow play wherever it goes.
    fn starts_well(&mut self, rule: &Rule, law: &Law) -> Result<bool> {
        let (domain, arity) = (Domain::new(rule, None, None)?, law.arity());
        let mut table = Tabulation::empty(&vec![0; arity], &vec![0; arity], law.is_condition());
        let grown = self.grow_table(rule, &domain, &mut table, Budget { cells: FIRST_CELLS, ..CHECK });
        match grown.and_then(|_| self.first_failure(law, &domain, &table)) {
            Ok(failure) => Ok(failure.is_none() && table.count() > 0),
            Err(error) if error.kind() == ErrorKind::Input => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn first_failure(&mut self, law: &Law, domain: &Domain, table: &Tabulation) -> Result<Option<(Vec<u64>, String)>> {
        let mut position = Vec::from_iter(domain.region.ranges().iter().map(|range| *range.start()));
        let mut evaluator = law.evaluator();
        for (point, cell) in table.entries() {
            domain.axes.iter().zip(point).for_each(|(&axis, coordinate)| position[axis] = coordinate as u64);
            let (claimed, at) = (evaluator.at(&position, &mut self.engines.work)?, || written(&position));
            let how = match law.is_condition() {
                true if claimed == 0 && cell == 1 => format!("{} loses, and the condition does not hold there", at()),
                true if claimed != 0 && cell == 0 => format!("{} wins, and the condition holds there", at()),
                false if claimed != cell.into() => format!("the value of {} is {cell}, and it gives {claimed}", at()),
                _ => continue,
            };
            return Ok(Some((position, how)));
        }
        Ok(None)
    }
}
