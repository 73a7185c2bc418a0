//! Games on a list of heaps under one rule: Nim, subtraction games and take-and-break codes.

mod catalog;
mod count;
pub(crate) mod numbers;
pub(crate) mod position;
mod reading;
pub(crate) mod ruleset;
mod theory;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::catalog::ENTRIES;
use self::ruleset::HeapGame;
use crate::base::error::Result;
use crate::engine::heap::{Amounts, Code, HeapRule, TableRule};
use crate::model::rule::{AnyRule, Rule};
use crate::model::summand::Summand;
use crate::syntax::{self, Scanner};

/// Builds a rule on first use, so that all the parts of a long sum share it.
macro_rules! shared {
    ($build:expr) => {{
        static RULE: std::sync::LazyLock<Result<Rule>> = std::sync::LazyLock::new(|| $build);
        RULE.clone()
    }};
}
pub(crate) use shared;

/// A game on heaps, as the notation knows it.
struct Notation(Arc<HeapGame>);

/// The rule of a code that is written in this crate.
pub(crate) fn coded(code: &str) -> Result<Arc<HeapRule>> {
    Ok(Arc::new(syntax::code(&mut Scanner::new(code)?)?.into()))
}

fn rule_of(game: HeapGame) -> Rule {
    Rule::new(Notation(Arc::new(game)))
}

fn named(name: &str, code: &str) -> Result<Rule> {
    Ok(rule_of(HeapGame::new(name.into(), coded(code)?)))
}

fn of_pins(name: &str, code: &str) -> Result<Rule> {
    Ok(rule_of(HeapGame { has_pins: true, ..HeapGame::new(name.into(), coded(code)?) }))
}

pub(crate) fn take_and_break(code: Code) -> Rule {
    rule_of(HeapGame::new(code.to_string(), Arc::new(code.into())))
}

pub(crate) fn subtraction(amounts: Amounts) -> Rule {
    let game = HeapGame::new(format!("take {amounts}"), Arc::new(HeapRule::Subtraction(amounts)));
    rule_of(HeapGame { needs_from: true, ..game })
}

/// Reads heaps for a typed `rule` that amounts to the set or the code `moves`.
pub(crate) fn read_as(rule: &Rule, moves: &Arc<HeapRule>, scanner: &mut Scanner) -> Result<Summand> {
    let game = HeapGame { needs_from: true, ..HeapGame::new(rule.to_string(), moves.clone()) };
    Ok(Arc::new(game).summand(rule, syntax::heaps(scanner, rule)?))
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.name)
    }
}

impl AnyRule for Notation {
    fn describe(&self) -> String {
        self.0.rule.describe()
    }

    fn table_rule(&self) -> Option<TableRule> {
        Some((&self.0.rule).into())
    }

    fn needs_from(&self) -> bool {
        self.0.needs_from
    }

    fn read(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Summand>> {
        Ok(vec![self.0.summand(rule, syntax::heaps(scanner, rule)?)])
    }
}

/// The items that occur more than once, in rising order.
pub(crate) fn repeated<T: Copy + Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut sorted: Vec<T> = items.collect();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a == b).filter(|equal| equal.len() > 1).map(|equal| equal[0]).collect()
}
