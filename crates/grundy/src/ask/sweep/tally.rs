//! How often each value occurs in a sweep.

use std::collections::BTreeMap;

use super::SweepRow;

/// Counts the rows of a sweep by value, or by outcome where there is no value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// By whether it is an outcome, its length and its text, so that values come first and rise.
    counts: BTreeMap<(bool, usize, String), u64>,
}

impl Tally {
    /// Counts a row, unless it failed.
    pub fn add(&mut self, row: &SweepRow) {
        let Some(outcome) = row.outcome else { return };
        let label = row.value.as_ref().map_or_else(|| outcome.to_string(), ToString::to_string);
        *self.counts.entry((row.value.is_none(), label.len(), label)).or_default() += 1;
    }

    /// Each value that occurs, rising, and then each outcome that occurs without a value, with its count.
    pub fn counts(&self) -> impl Iterator<Item = (&str, u64)> {
        self.counts.iter().map(|((.., label), &count)| (label.as_str(), count))
    }
}
