//! Kayles, as heaps or as a row of pins.

use std::fmt;

use super::heaps::{Heaps, coded};
use crate::error::{Flow, Result};
use crate::heap::HeapRule;
use crate::notation::{self, Scanner};
use crate::position::{Goal, Term, TermMove, Worth};
use crate::rule::Game;
use crate::solver::Engines;
use crate::words::{brief, joined, series};
use crate::{Ground, Rule};

const PREFIX: &str = "kayles row ";

struct Kayles(HeapRule);

pub(crate) fn rule() -> Result<Rule> {
    Ok(Rule::new(Kayles(coded("0.77")?)))
}

impl fmt::Display for Kayles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("kayles")
    }
}

impl Game for Kayles {
    fn describe(&self) -> String {
        "knock down one pin, or two side by side".into()
    }

    fn heap_rule(&self) -> &HeapRule {
        &self.0
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Box<dyn Term>>> {
        if scanner.keyword("row") {
            let pin = |c| matches!(c, '0' | '1').then_some(c);
            let pins = notation::cells(scanner, pin, "a pin is 1 (standing) or 0 (down), as in `kayles row 10111`")?;
            return Ok(vec![Box::new(Row { rule: rule.clone(), text: format!("{PREFIX}{pins}") })]);
        }
        let typed = scanner.lexeme();
        let like_pins = typed.len() >= 4 && typed.bytes().all(|c| matches!(c, b'0' | b'1'));
        let spelling = format!("for pins standing (1) and down (0), write `{PREFIX}{}`", brief(typed));
        let heaps = match notation::heaps(scanner, rule) {
            Err(error) if like_pins && typed.starts_with('0') => return Err(error.with_hint(spelling)),
            heaps => heaps?,
        };
        // A round number such as 1000 is far more likely a length.
        if like_pins && heaps.len() == 1 && typed[1..].contains('1') {
            scanner.note(format!("{} is read as the length of one row; {spelling}", brief(typed)));
        }
        Ok(vec![Box::new(Heaps::new(rule, heaps))])
    }
}

struct Row {
    rule: Rule,
    text: String,
}

impl Row {
    /// Each run of standing pins: how many pins are before it, and its length.
    fn runs(&self) -> impl Iterator<Item = (u64, u64)> + '_ {
        self.text[PREFIX.len()..]
            .split('0')
            .scan(0, |next, run| Some((std::mem::replace(next, *next + run.len() as u64 + 1), run.len() as u64)))
    }

    fn longest(&self) -> u64 {
        self.runs().map(|(_, len)| len).max().unwrap_or(0)
    }
}

impl Term for Row {
    fn rule(&self) -> Rule {
        self.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)> {
        let facts = engines.facts(self.rule.0.heap_rule(), self.longest())?;
        let sum = self.runs().fold(0, |sum, (_, len)| sum ^ facts.at(len));
        Ok((Worth::Value(sum.into()), facts.ground(&self.longest().into())))
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let Goal::Change(change) = goal else { return Ok(()) };
        let facts = engines.facts(self.rule.0.heap_rule(), self.longest())?;
        for (before, len) in self.runs() {
            for (left, down) in
                (0..len).flat_map(|left| [(left, 1), (left, 2)]).filter(|(left, down)| left + down <= len)
            {
                if change.to_u64() != Some(facts.at(len) ^ facts.at(left) ^ facts.at(len - left - down)) {
                    continue;
                }
                let pins = before + left + 1..=before + left + down;
                let (noun, start) = (if down == 1 { "pin" } else { "pins" }, PREFIX.len() + (before + left) as usize);
                found(TermMove {
                    heap: None,
                    name: format!("{noun} {}", joined(pins.clone(), " ")),
                    words: format!("knock down {noun} {}", series(pins, "and")),
                    replaced: start..start + down as usize,
                    replacement: "0".repeat(down as usize),
                })?;
            }
        }
        Ok(())
    }
}
