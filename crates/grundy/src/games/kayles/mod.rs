//! Kayles. A start is the lengths of its rows, which play as heaps, or else one row pin by pin.

mod row;

use std::fmt;
use std::sync::Arc;

use self::row::{Row, RowGame};
use super::heaps::ruleset::HeapGame;
use super::heaps::{coded, shared};
use crate::base::error::Result;
use crate::base::words::brief;
use crate::engine::heap::TableRule;
use crate::model::entry::CatalogEntry;
use crate::model::rule::{AnyRule, Rule};
use crate::model::summand::Summand;
use crate::syntax::{self, Scanner};

pub(crate) const ENTRIES: &[CatalogEntry] = &[CatalogEntry {
    name: "kayles",
    title: "Kayles",
    summary: "knock down one pin, or two side by side",
    rules: "Knock down one pin, or two that stand side by side, which may split a row in two. Give the \
                lengths of the rows, or after `row` the pins themselves: 1 for standing and 0 for down. Pins \
                are counted from 1. Its code is 0.77.",
    examples: &["kayles 1 11", "kayles row 1011111111111"],
    aliases: &[],
    read: |_| shared!(rule()),
}];

struct Kayles {
    by_lengths: Arc<HeapGame>,
    by_pins: Arc<RowGame>,
}

fn rule() -> Result<Rule> {
    let by_lengths = Arc::new(HeapGame { has_pins: true, ..HeapGame::new("kayles".into(), coded("0.77")?) });
    Ok(Rule::new(Kayles { by_pins: Arc::new(RowGame { by_lengths: by_lengths.clone() }), by_lengths }))
}

impl fmt::Display for Kayles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.by_lengths.name)
    }
}

impl AnyRule for Kayles {
    fn describe(&self) -> String {
        "knock down one pin, or two side by side".into()
    }

    fn table_rule(&self) -> Option<TableRule> {
        Some((&self.by_lengths.rule).into())
    }

    fn read(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Summand>> {
        if scanner.keyword("row") {
            let pin = |c| matches!(c, '0' | '1').then_some(c);
            let pins = syntax::cells(scanner, pin, "a pin is 1 (standing) or 0 (down), as in `kayles row 10111`")?;
            return Ok(vec![Summand::new(rule, &self.by_pins, Row { rule: self.by_lengths.rule.clone(), pins })]);
        }
        let typed = scanner.lexeme();
        let like_pins = typed.len() >= 4 && typed.bytes().all(|c| matches!(c, b'0' | b'1'));
        let spelling = || format!("for pins standing (1) and down (0), write `kayles row {}`", brief(typed));
        let lengths = match syntax::heaps(scanner, rule) {
            Err(error) if like_pins && typed.starts_with('0') => return Err(error.with_hint(spelling())),
            lengths => lengths?,
        };
        // A round number such as 1000 is far more likely a length.
        if like_pins && lengths.len() == 1 && typed[1..].contains('1') {
            scanner.note(format!("{} is read as the length of one row; {}", brief(typed), spelling()));
        }
        // No one gives a row of no pins, unless the 0 is a pin that is down.
        if lengths.len() > 2
            && lengths.iter().all(|length| length.bits() <= 1)
            && lengths.iter().any(|length| length.bits() == 0)
        {
            scanner.note("the numbers are read as the lengths of rows; for pins standing (1) and down (0), put `row` before them".into());
        }
        Ok(vec![self.by_lengths.summand(rule, lengths)])
    }
}
