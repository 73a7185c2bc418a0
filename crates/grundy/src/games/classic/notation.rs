//! Joins a ruleset to the notation, where [`Rule::named`] is not enough.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::base::error::{Error, Result};
use crate::base::words::joined;
use crate::engine::heap::TableRule;
use crate::engine::typed::Program;
use crate::model::builtin::Builtin;
use crate::model::rule::{AnyRule, Rule};
use crate::model::ruleset::Ruleset;
use crate::model::summand::Summand;
use crate::syntax::{self, Scanner};

type ReadStart<R> = fn(&R, &Rule, &mut Scanner) -> Result<<R as Ruleset>::Position>;

pub(crate) struct Notation<R: Builtin> {
    pub ruleset: Arc<R>,
    pub read: ReadStart<R>,
    /// The game as a rule that has a table of values, with the names of its coordinates.
    pub table: Option<(TableRule, Vec<String>)>,
    /// Whether `from` stands before the start, because the name ends in a number.
    pub needs_from: bool,
    /// What stands between the numbers of a start.
    pub separator: &'static str,
    /// Why it has no misère play, if it has none, to follow "since".
    pub no_misere: Option<&'static str>,
}

impl<R: Builtin> Notation<R> {
    pub fn new(ruleset: R, read: ReadStart<R>) -> Self {
        Self { ruleset: Arc::new(ruleset), read, table: None, needs_from: false, separator: " ", no_misere: None }
    }

    /// A game on pairs that is the same as `program`.
    pub fn on_pairs(ruleset: R, read: ReadStart<R>, program: &Arc<Program>) -> Self {
        Self { table: Some((program.into(), program.variables.clone())), ..Self::new(ruleset, read) }
    }
}

impl<R: Builtin> fmt::Display for Notation<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.ruleset.name())
    }
}

impl<R: Builtin> AnyRule for Notation<R> {
    fn describe(&self) -> String {
        self.ruleset.describe()
    }

    fn table_rule(&self) -> Option<TableRule> {
        self.table.as_ref().map(|(table_rule, _)| table_rule.clone())
    }

    fn variables(&self) -> Vec<String> {
        self.table.as_ref().map_or(Vec::new(), |(_, variables)| variables.clone())
    }

    fn needs_from(&self) -> bool {
        self.needs_from
    }

    fn start_of(&self, numbers: &[BigUint]) -> String {
        joined(numbers, self.separator)
    }

    fn has_misere(&self) -> bool {
        self.no_misere.is_none()
    }

    fn why_no_misere(&self) -> &'static str {
        self.no_misere.unwrap_or_default()
    }

    fn read(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Summand>> {
        Ok(vec![Summand::new(rule, &self.ruleset, (self.read)(&self.ruleset, rule, scanner)?)])
    }
}

/// An arrow rule that is written in this crate.
pub(super) fn arrow(text: &str) -> Result<Arc<Program>> {
    syntax::program(&mut Scanner::new(text)?).map(Arc::new)
}

/// Reads exactly two numbers.
pub(super) fn pair(rule: &Rule, scanner: &mut Scanner) -> Result<[BigUint; 2]> {
    let start = scanner.next_token();
    syntax::heaps(scanner, rule)?.try_into().map_err(|numbers: Vec<_>| {
        Error::input(scanner.since(start), format!("this game has two numbers, not {}", numbers.len()))
            .with_hint(format!("as in `{rule} 10 6`; join several games with `+`"))
    })
}
