//! Positions that are a list of heaps under one rule.

use std::fmt::{self, Write};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::error::{Flow, Result};
use crate::heap::{Amounts, Code, HeapRule};
use crate::notation::{self, Scanner};
use crate::position::{Goal, Term, TermMove, Worth};
use crate::rule::Game;
use crate::solver::Engines;
use crate::words::{joined, series};
use crate::{Ground, Rule};

struct HeapGame {
    name: String,
    rule: HeapRule,
    needs_from: bool,
}

/// The rule of a code that is written in this crate.
pub(super) fn coded(code: &str) -> Result<HeapRule> {
    Ok(notation::code(&mut Scanner::new(code)?)?.into())
}

pub(crate) fn named(name: &str, code: &str) -> Result<Rule> {
    Ok(Rule::new(HeapGame { name: name.into(), rule: coded(code)?, needs_from: false }))
}

pub(crate) fn take_and_break(code: Code) -> Rule {
    Rule::new(HeapGame { name: code.to_string(), rule: code.into(), needs_from: false })
}

pub(crate) fn subtraction(amounts: Amounts) -> Rule {
    Rule::new(HeapGame { name: format!("take {amounts}"), rule: HeapRule::Subtraction(amounts), needs_from: true })
}

impl fmt::Display for HeapGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl Game for HeapGame {
    fn describe(&self) -> String {
        self.rule.describe()
    }

    fn heap_rule(&self) -> &HeapRule {
        &self.rule
    }

    fn needs_from(&self) -> bool {
        self.needs_from
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Box<dyn Term>>> {
        Ok(vec![Box::new(Heaps::new(rule, notation::heaps(scanner, rule)?))])
    }
}

pub(super) struct Heaps {
    rule: Rule,
    heaps: Vec<BigUint>,
    text: String,
    /// Where the first heap is in the text. The others follow, a space apart.
    first: usize,
}

impl Heaps {
    pub fn new(rule: &Rule, heaps: Vec<BigUint>) -> Self {
        let mut text = format!("{rule}{}", if rule.0.needs_from() { " from" } else { "" });
        let first = text.len() + 1;
        for heap in &heaps {
            // Machine integers print several times faster. Writing to a string cannot fail.
            let _ = match heap.to_u64() {
                Some(heap) => write!(text, " {heap}"),
                None => write!(text, " {heap}"),
            };
        }
        Self { rule: rule.clone(), heaps, text, first }
    }

    fn largest(&self) -> BigUint {
        self.heaps.iter().max().cloned().unwrap_or_default()
    }
}

impl Term for Heaps {
    fn rule(&self) -> Rule {
        self.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)> {
        let largest = self.largest();
        engines.sequence(self.rule.0.heap_rule(), |sequence, work| {
            sequence.reach(&largest, work)?;
            let facts = sequence.facts();
            let sum = self.heaps.iter().fold(BigUint::ZERO, |sum, heap| sum ^ facts.value(heap));
            Ok((Worth::Value(sum.into()), facts.ground(&largest)))
        })
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let Goal::Change(change) = goal else { return Ok(()) };
        engines.sequence(self.rule.0.heap_rule(), |sequence, work| {
            sequence.reach(&self.largest(), work)?;
            let mut twins = None;
            let mut start = self.first;
            let mut sizes = self.heaps.iter().zip(self.text[self.first..].split(' ')).enumerate();
            Ok(sizes.try_for_each(|(place, (heap, size))| {
                let replaced = start..start + size.len();
                start = replaced.end + 1;
                let target = sequence.facts().value(heap) ^ &change.0;
                sequence.options_worth(heap, &target, work, &mut |parts| {
                    let twins = twins.get_or_insert_with(|| repeated(&self.heaps));
                    let replacement = if parts.is_empty() { "0".into() } else { joined(&parts, " ") };
                    found(TermMove {
                        heap: twins.binary_search(&heap).is_ok().then_some(place + 1),
                        name: format!("{size} to {replacement}"),
                        words: describe(heap, &parts),
                        replaced: replaced.clone(),
                        replacement,
                    })
                })
            }))
        })?
    }
}

/// The sizes that more than one heap has, in rising order.
fn repeated(heaps: &[BigUint]) -> Vec<&BigUint> {
    let mut sorted: Vec<&BigUint> = heaps.iter().collect();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a == b).filter(|equal| equal.len() > 1).map(|equal| equal[0]).collect()
}

fn describe(heap: &BigUint, parts: &[BigUint]) -> String {
    let taken = heap - parts.iter().sum::<BigUint>();
    match parts {
        [] => format!("take all of {heap}"),
        _ if taken.is_zero() => format!("split {heap} into {}", series(parts, "and")),
        _ => format!("take {taken} from {heap}, leaving {}", series(parts, "and")),
    }
}
