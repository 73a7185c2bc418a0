//! Guesses the law of a game's values or of its P-positions, and uses a law that is assumed.
//!
//! A guess makes a [`Tabulation`], fits the classes of law to a corner of it, and keeps those that have no miss in the rest
//! (`finder`) and that pass spot checks far beyond it (`far`).

mod assume;
mod classes;
mod family;
mod far;
mod finder;
mod formula;
mod law;
mod proved;
mod report;
mod sieve;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod views;

pub use self::assume::Assumption;
use self::classes::Tier;
use self::far::Verdict;
use self::finder::{Candidate, FEWEST_CELLS, Finder};
use self::formula::Names;
pub use self::law::{Law, Prediction};
use self::report::largest_coordinate;
pub use self::report::{Guess, GuessedLaw};
use self::source::{Budget, Domain, numbers_in};
use self::table::Tabulation;
pub use self::views::View;
use self::views::written;
use crate::ask::region::Region;
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::{grouped, plural, shortened};
use crate::model::answer::Convention;
use crate::model::rule::Rule;
use crate::model::status::Status;

/// The first table is long if that is cheap, since most false patterns last for thousands of heaps.
const QUICK: Budget = Budget { cells: 1 << 17, effort: 1_500_000_000, percent: 30 };
/// It is at least this long if that is at all affordable.
const SAFE: Budget = Budget { cells: 1 << 13, effort: 3_500_000_000, percent: 45 };
/// The second table, if the first shows no law.
const THOROUGH: Budget = Budget { cells: 1 << 19, effort: 12_000_000_000, percent: 70 };
const MOST_LAWS: usize = 3;

/// What to guess the law of.
#[derive(Clone, Debug, Default)]
pub struct Guessing {
    losing: bool,
    region: Option<Region>,
    last: Option<u64>,
}

impl Guessing {
    /// The values, or in misère play the P-positions, on a table as long as is affordable.
    pub fn new() -> Self {
        Self::default()
    }

    /// The P-positions, and not the values.
    #[must_use]
    pub fn losing(self) -> Self {
        Self { losing: true, ..self }
    }

    /// The table goes to this heap or coordinate, as far as the job's limits allow.
    #[must_use]
    pub fn to(self, last: u64) -> Self {
        Self { last: Some(last), ..self }
    }

    /// Only the positions of a region. A coordinate that was given no range of its own goes on past the region's end.
    #[must_use]
    pub fn within(self, region: Region) -> Self {
        Self { region: Some(region), ..self }
    }
}

/// A guess under way.
struct Guesser<'a> {
    solver: &'a mut Solver,
    /// `None` for a family of positions.
    rule: Option<&'a Rule>,
    /// The numbers in the game's text.
    numbers: Vec<i64>,
    guess: Guess,
    /// The best reason so far why there is no law, such as where a pattern broke.
    doubt: Option<String>,
}

impl Solver {
    /// Looks for the simplest law of a rule's values or P-positions, for up to 30 seconds or the job's own limit.
    /// To find none is no error.
    ///
    /// ```
    /// use grundy::{Guessing, Solver, Status};
    ///
    /// let mut solver = Solver::default();
    /// let guess = solver.guess(&"take 1..n/3".parse()?, &Guessing::new().to(5000))?;
    /// assert_eq!(guess.status, Status::Observed);
    /// assert_eq!(guess.laws[0].law.to_string(), "n/3 if n%3==0 else G(2*n/3)");
    /// let far = solver.predict(&guess, &[10u64.pow(12).into()])?;
    /// assert_eq!(far.unwrap().to_string(), "222222222222");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn guess(&mut self, rule: &Rule, guessing: &Guessing) -> Result<Guess> {
        let domain = Domain::new(rule, guessing.region.as_ref(), guessing.last)?;
        let is_losing = guessing.losing || self.convention() == Convention::Misere;
        if self.convention() == Convention::Misere {
            rule.allow_misere()?;
        }
        self.as_one_question(&mut |solver| {
            let mut guess = Guess::new(rule.variables(), is_losing, Some(domain.clone()));
            guess.notes = domain.region.notes(rule);
            let mut search =
                Guesser { solver, rule: Some(rule), numbers: numbers_in(&rule.to_string()), guess, doubt: None };
            if !search.by_theorem(rule, &domain)? {
                search.by_tables(rule, &domain)?;
            }
            Ok(search.guess)
        })
    }
}

impl Guesser<'_> {
    fn by_theorem(&mut self, rule: &Rule, domain: &Domain) -> Result<bool> {
        if rule.variables().len() > 1 || !domain.is_everything() {
            return Ok(false);
        }
        let guess = &mut self.guess;
        let Some(proof) = self.solver.proved_law(rule, domain.ends[0], guess.is_losing)? else { return Ok(false) };
        let Some(candidate) = proof.law else {
            guess.notes.push(
                "a period is proved, but is too long for a formula; `period` gives it, and `solve` uses it".into(),
            );
            guess.computed_to = proof.computed_to;
            return Ok(true);
        };
        (guess.status, guess.theorem, guess.computed_to) = (Status::Proved, Some(proof.theorem), proof.computed_to);
        guess.laws.push(guess.worded(&candidate, proof.computed_to));
        Ok(true)
    }

    fn by_tables(&mut self, rule: &Rule, domain: &Domain) -> Result<()> {
        let arity = domain.axes.len();
        let mut table = Tabulation::empty(&vec![0; arity], &vec![0; arity], self.guess.is_losing);
        // A table has to go well past a large number in the rule before that shows.
        let large = self.numbers.last().map_or(0, |&number| number as u64).saturating_mul(16);
        let quick =
            Budget { cells: if arity == 1 && large < 1 << 23 { large.max(QUICK.cells) } else { QUICK.cells }, ..QUICK };
        let rounds = match domain.ends.iter().all(Option::is_some) {
            true => vec![vec![Budget { cells: u64::MAX, effort: u64::MAX, percent: 70 }]],
            false => vec![vec![quick, SAFE], vec![THOROUGH]],
        };
        for budgets in rounds {
            let (before, mut limit) = (table.len(), None);
            for budget in budgets {
                limit = self.solver.grow_table(rule, domain, &mut table, budget)?;
            }
            self.guess.stopped_by = limit.as_ref().map(Error::kind);
            if let Some(limit) = limit.filter(|_| table.len() == 0) {
                return Err(limit);
            } else if table.len() > before + before / 4 && self.in_table(&table)? {
                break;
            }
        }
        self.finish(&table);
        Ok(())
    }

    fn finish(&mut self, table: &Tabulation) {
        let guess = &mut self.guess;
        if guess.laws.is_empty() {
            guess.views = views::views(table, &guess.free_variables());
            guess.notes.extend(self.doubt.take());
        } else {
            (guess.status, guess.stopped_by) = (Status::Observed, None);
        }
    }

    /// Whether the search is over, since a law is found or the time is up.
    fn in_table(&mut self, table: &Tabulation) -> Result<bool> {
        self.guess.computed_to = largest_coordinate(table);
        if table.count() < FEWEST_CELLS {
            let count = plural(table.count(), "position");
            self.doubt =
                Some(format!("the table has only {count}, and no law is trusted on fewer than {FEWEST_CELLS}"));
            return Ok(false);
        }
        self.doubt = None;
        match self.by_tiers(table) {
            Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory) => {
                self.guess.stopped_by = Some(error.kind());
                Ok(true)
            }
            result => result.map(|()| !self.guess.laws.is_empty()),
        }
    }

    fn by_tiers(&mut self, table: &Tabulation) -> Result<()> {
        let variables = self.guess.free_variables();
        let names = Names { variables: &variables, is_condition: table.is_outcomes };
        let hints = Vec::from_iter(self.numbers.iter().copied().filter(|number| (2..=1000).contains(number)).take(8));
        for tier in Tier::ALL {
            let values = if tier == Tier::Long { self.values_behind(table)? } else { None };
            let mut finder = Finder::new(table, names, &hints, &mut self.solver.engines.work);
            if let Some(values) = values {
                finder.offer_from_values(&values)?;
            }
            classes::try_tier(&mut finder, tier)?;
            let Finder { mut found, broken, fitted, .. } = finder;
            for name in classes::names(table, tier) {
                self.guess.tried.extend((!self.guess.tried.contains(&name)).then_some(name));
            }
            if let Some((core, point)) = broken.filter(|_| self.doubt.is_none()) {
                let (core, point) = (shortened(names.text(&core), 100), written(&point[..table.arity()]));
                self.doubt = Some(format!("the pattern `{core}` fits the start of the table, and fails at {point}"));
            }
            found.sort_by_key(|candidate| candidate.expr.size());
            for candidate in found {
                self.consider(&candidate, largest_coordinate(&fitted))?;
            }
            if !self.guess.laws.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// The values in normal play of a table's positions, whose law may give the P-positions in either convention.
    fn values_behind(&mut self, table: &Tabulation) -> Result<Option<Tabulation>> {
        let (Some(rule), Some(domain), true) = (self.rule, &self.guess.domain, table.is_outcomes) else {
            return Ok(None);
        };
        let convention = std::mem::replace(&mut self.solver.engines.convention, Convention::Normal);
        let mut compute = |solver: &mut Solver| solver.table_of(rule, domain, &table.sides, false);
        let values = self.solver.bounded(80, &mut { QUICK.effort }, &mut compute);
        self.solver.engines.convention = convention;
        values.or_else(|error| if error.kind() == ErrorKind::Interrupted { Err(error) } else { Ok(None) })
    }

    /// Keeps a law that gives the whole table, unless there is reason to doubt it further on.
    fn consider(&mut self, candidate: &Candidate, fitted_to: u64) -> Result<()> {
        let mut guessed = self.guess.worded(candidate, fitted_to);
        let (text, last) = (guessed.law.to_string(), self.guess.computed_to);
        if self.guess.laws.len() == MOST_LAWS || self.guess.laws.iter().any(|known| known.law.to_string() == text) {
            return Ok(());
        }
        let verdict = match (self.rule, &self.guess.domain) {
            (Some(rule), Some(domain)) if domain.is_everything() => {
                far::check(&guessed.law, rule, last, &mut self.solver.engines)?
            }
            _ => Verdict::Passed(0),
        };
        let large = self.numbers.last().map_or(0, |&number| number as u64);
        let doubt = match verdict {
            Verdict::Refuted(position) => format!("contradicts the moves from {}", written(&position)),
            Verdict::Passed(reach) if large >= 16 && large > last / 2 && large > reach / 16 => {
                format!("the table is too short to show what the number {} in the game does", grouped(large, ","))
            }
            Verdict::Passed(reach) => {
                guessed.spot_checked_to = Some(reach).filter(|&reach| reach / 10 > last);
                self.guess.laws.push(guessed);
                return Ok(());
            }
        };
        self.doubt = Some(format!("the pattern `{}` fits the whole table, but {doubt}", shortened(text, 100)));
        Ok(())
    }
}
