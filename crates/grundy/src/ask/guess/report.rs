//! The answer to a guess.

use num_bigint::BigUint;
use serde_json::{Value, json};

use super::finder::Candidate;
use super::formula::{self, Expr, Names, Op};
use super::law::{Law, Prediction};
use super::source::Domain;
use super::table::Tabulation;
use super::views::{View, written};
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::{brief, grouped, series};
use crate::model::status::Status;

/// The result of [`Solver::guess`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Guess {
    /// [`Status::Proved`] only where a theorem proves a period. Any other law is [`Status::Observed`], and may fail
    /// beyond its table. [`Status::Unknown`] if there is no law.
    pub status: Status,
    /// The simplest first.
    pub laws: Vec<GuessedLaw>,
    /// Whether it is about P-positions, and not values.
    pub is_losing: bool,
    /// The names of a position's coordinates.
    pub variables: Vec<String>,
    /// The last heap, or the largest coordinate, of the table.
    pub computed_to: u64,
    /// The name of the theorem that proves the law, for people.
    pub theorem: Option<&'static str>,
    /// The classes of law that were tried, for people.
    pub tried: Vec<&'static str>,
    /// Remarks, such as where a pattern broke.
    pub notes: Vec<String>,
    /// Ways to look at the table. There are none if a law was found.
    pub views: Vec<View>,
    /// The limit that cut the table or the search short, if no law was found.
    pub stopped_by: Option<ErrorKind>,
    /// `None` for a family of positions, whose coordinates start at `first`.
    pub(super) domain: Option<Domain>,
    pub(super) first: Vec<i64>,
}

/// A law, with the evidence for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GuessedLaw {
    /// The formula. It gives every position of the table, the first ones too.
    pub law: Law,
    /// The law as a sentence, for people.
    pub words: String,
    /// The last heap, or the largest coordinate, that the law was fitted to.
    pub fitted_to: u64,
    /// The same for the table in which it has no miss.
    pub checked_to: u64,
    /// About the largest coordinate at which spot checks found that it agrees with the rule's moves.
    pub spot_checked_to: Option<u64>,
}

impl GuessedLaw {
    /// The source of a Python function `G`, or `P` for a condition, with the helpers that it calls.
    pub fn python(&self) -> String {
        formula::python(&self.law.expr, self.law.names())
    }

    /// The same in C++17. It uses `__int128` where products need it, and is meant for numbers up to about 10^18.
    pub fn cpp(&self) -> String {
        formula::cpp(&self.law.expr, self.law.names())
    }
}

pub(super) fn largest_coordinate(table: &Tabulation) -> u64 {
    (0..table.arity()).map(|axis| table.last(axis).max(0) as u64).max().unwrap_or(0)
}

impl Guess {
    pub(super) fn new(variables: Vec<String>, is_losing: bool, domain: Option<Domain>) -> Self {
        let (laws, tried, notes, views, first) = Default::default();
        let (status, theorem, stopped_by) = (Status::Unknown, None, None);
        Self {
            status,
            laws,
            is_losing,
            variables,
            computed_to: 0,
            theorem,
            tried,
            notes,
            views,
            stopped_by,
            domain,
            first,
        }
    }

    /// The coordinates that the table has.
    fn axes(&self) -> Vec<usize> {
        self.domain.as_ref().map_or_else(|| (0..self.variables.len()).collect(), |domain| domain.axes.clone())
    }

    pub(super) fn free_variables(&self) -> Vec<String> {
        self.axes().into_iter().map(|axis| self.variables[axis].clone()).collect()
    }

    /// A law of the table, as a law in all the coordinates.
    pub(super) fn worded(&self, candidate: &Candidate, fitted_to: u64) -> GuessedLaw {
        let (axes, free) = (self.axes(), self.free_variables());
        let among_all = |arguments: Vec<Expr>| {
            let mut all = Vec::from_iter((0..self.variables.len()).map(Expr::Variable));
            axes.iter().zip(arguments).for_each(|(&axis, argument)| all[axis] = argument);
            all
        };
        let names = Names { variables: &self.variables, is_condition: self.is_losing };
        let law = Law::new(candidate.expr.widened(&axes, &among_all), names);
        let Candidate { core, expr, words } = candidate;
        let names = Names { variables: &free, ..names };
        let words = match words {
            None if expr.size() <= core.size() + 8 => names.sentence(expr),
            Some(words) if expr == core => words.clone(),
            _ => {
                let mut has_faces = false;
                expr.walk(&mut |node| has_faces |= matches!(node.as_op(Op::Equal), Some([Expr::Variable(_), _])));
                let rim = match free.len() {
                    1 => "the first few heaps",
                    _ if has_faces => "the cases that the formula lists first",
                    _ => "a few small positions",
                };
                format!("apart from {rim}, {}", words.clone().unwrap_or_else(|| names.sentence(core)))
            }
        };
        // The numbers of a family name positions, which need not be heaps.
        let words = if self.domain.is_none() { words.replace("heap", "position") } else { words };
        let words = words[..1].to_uppercase() + &words[1..] + ".";
        GuessedLaw { law, words, fitted_to, checked_to: self.computed_to, spot_checked_to: None }
    }

    /// The positions up to `last`, in words.
    fn range(&self, last: u64) -> String {
        let (free, last) = (self.free_variables(), grouped(last, ","));
        match (&free[..], &self.domain) {
            ([_], Some(domain)) if self.variables.len() == 1 => {
                format!("heaps {} to {last}", domain.region.ranges()[0].start())
            }
            _ => format!("{} up to {last}", series(&free, "and")),
        }
    }

    /// What the laws are limited to, such as `p = 1`.
    fn conditions(&self) -> Vec<String> {
        let (axes, mut conditions) = (self.axes(), Vec::new());
        for (axis, name) in self.variables.iter().enumerate() {
            match self.least(axis) {
                least if !axes.contains(&axis) => conditions.push(format!("{name} = {least}")),
                0 => {}
                least => conditions.push(format!("{name} >= {least}")),
            }
        }
        conditions.extend(self.domain.iter().filter_map(|domain| Some(domain.region.filter()?.to_string())));
        conditions
    }

    fn least(&self, axis: usize) -> u64 {
        self.domain.as_ref().map_or_else(|| self.first[axis] as u64, |domain| *domain.region.ranges()[axis].start())
    }

    /// What the status rests on, in sentences for people: the evidence for the first law, or what was tried.
    pub fn evidence(&self) -> String {
        let only = match self.conditions() {
            conditions if conditions.is_empty() => String::new(),
            conditions => format!(" It is only about positions with {}.", series(conditions, "and")),
        };
        let table = self.range(self.computed_to);
        match (self.laws.first(), self.theorem) {
            (Some(_), Some(theorem)) if self.computed_to == 0 => format!("By {theorem}."),
            (Some(_), Some(theorem)) => format!("By {theorem}, checked on {table}."),
            (Some(law), None) => {
                let far = law
                    .spot_checked_to
                    .map(|far| format!(" Spot checks up to 10^{} agree with the moves.", far.ilog10()));
                let (fitted, far) = (self.range(law.fitted_to), far.unwrap_or_default());
                format!(
                    "Fitted to {fitted}, and checked on {table} with no miss.{far}{only} It is not proved, and may fail later."
                )
            }
            (None, _) if self.tried.is_empty() => "No class of law was tried.".into(),
            (None, _) => format!("Tried on {table}: {}.", self.tried.join("; ")),
        }
    }

    /// The fields that the command prints, but for the game and the predictions.
    #[doc(hidden)]
    pub fn json(&self) -> Value {
        let law = |law: &GuessedLaw| {
            json!({
                "formula": law.law.to_string(), "words": law.words, "fitted_to": law.fitted_to,
                "checked_to": law.checked_to, "spot_checked_to": law.spot_checked_to,
            })
        };
        let view = |view: &View| json!({ "title": view.title, "rows": view.rows });
        json!({
            "status": self.status.to_string(), "asked": if self.is_losing { "losing" } else { "values" },
            "variables": self.variables, "laws": Value::from_iter(self.laws.iter().map(law)), "evidence": self.evidence(),
            "computed_to": self.computed_to, "theorem": self.theorem, "tried": self.tried, "notes": self.notes,
            "views": Value::from_iter(self.views.iter().map(view)), "stopped_by": self.stopped_by.map(ErrorKind::name),
        })
    }
}

impl Solver {
    /// What the first law of a guess says of a position of any size. `None` if there is no law.
    ///
    /// Coordinates that the guess held fixed may be left out. A position that the guess was not about is an error.
    pub fn predict(&mut self, guess: &Guess, position: &[BigUint]) -> Result<Option<Prediction>> {
        let Some(GuessedLaw { law, .. }) = guess.laws.first() else { return Ok(None) };
        let (axes, work) = (guess.axes(), &mut self.begin().work);
        let mut whole = position.to_vec();
        if position.len() == axes.len() {
            whole = (0..law.arity()).map(|axis| guess.least(axis).into()).collect();
            axes.iter().zip(position).for_each(|(&axis, coordinate)| whole[axis].clone_from(coordinate));
        }
        let is_covered = |(axis, coordinate): (usize, &BigUint)| match coordinate.cmp(&guess.least(axis).into()) {
            order if axes.contains(&axis) => order.is_ge(),
            order => order.is_eq(),
        };
        let mut is_inside = whole.len() != law.arity() || whole.iter().enumerate().all(is_covered);
        if let Some(filter) =
            guess.domain.as_ref().and_then(|domain| domain.region.filter()).filter(|_| whole.len() == law.arity())
        {
            let filter = crate::syntax::Parser::new().law_in(&filter.to_string(), guess.variables.clone())?;
            is_inside &= filter.evaluator().at_large(&whole, work)?.bits() > 0;
        }
        if !is_inside {
            let only = series(guess.conditions(), "and");
            return Err(Error::illegal(format!(
                "the law is only about positions with {only}, and {} is not one",
                brief(written(&whole))
            )));
        }
        law.predict(&mut law.evaluator(), &whole, work).map(Some)
    }
}
