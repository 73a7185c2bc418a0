//! The theorems by which a finite table proves a period. `docs/periods.md` has their proofs.

use num_traits::ToPrimitive;

use super::{Digit, HeapRule, Pattern, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Theorem {
    /// A value depends only on the `longest` before it.
    Window { longest: usize },
    /// A value depends only on the `longest` before it, and on the largest of the earlier ones.
    AllBut { longest: usize },
    /// Finite codes whose moves leave at most `parts` heaps, of any sizes.
    GuySmith { longest: usize, parts: usize },
}

impl Theorem {
    pub fn for_rule(rule: &HeapRule) -> Option<Self> {
        match rule {
            HeapRule::Subtraction(amounts) => {
                let longest = amounts.largest_listed().to_usize().filter(|&longest| longest < usize::MAX / 4)?;
                Some(if amounts.is_all_but() { Self::AllBut { longest } } else { Self::Window { longest } })
            }
            HeapRule::TakeAndBreak(code) => {
                let theorem = Self::GuySmith { longest: code.longest_move()?, parts: code.most_parts()?.max(1) };
                code.digits().all(Digit::is_unmarked).then_some(theorem)
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Window { .. } => "the periodicity theorem for finite subtraction games",
            Self::AllBut { .. } => "the arithmetic periodicity theorem for all-but games",
            Self::GuySmith { parts: ..=2, .. } => "the Guy-Smith periodicity theorem",
            Self::GuySmith { .. } => "the Guy-Smith periodicity theorem, extended to many parts",
        }
    }

    /// No proof has fewer heaps than this.
    pub fn least_table(self) -> usize {
        let (Self::Window { longest } | Self::AllBut { longest } | Self::GuySmith { longest, .. }) = self;
        longest + 1
    }

    /// The least period, if the table proves one.
    pub fn prove(self, table: &Table) -> Option<Pattern> {
        let len = table.len();
        // Any pattern that the table proves holds for at least this many pairs of heaps.
        let run = match self {
            Self::Window { longest } => longest,
            Self::AllBut { longest } => (longest + 1).max(len / 2),
            Self::GuySmith { longest, parts } => len - len.saturating_sub(longest) / parts,
        };
        let pattern = Pattern::find(table, len, run.max(1), matches!(self, Self::AllBut { .. }))?;
        self.holds(table, pattern).then_some(pattern)
    }

    /// The pattern must hold from its preperiod up to this heap, which is left out.
    pub fn range_end(self, Pattern { preperiod, period, .. }: Pattern) -> usize {
        match self {
            Self::Window { longest } | Self::AllBut { longest } => preperiod + longest,
            // With a start of 0 the theorem is false, since a part may not be empty.
            Self::GuySmith { longest, parts } => parts * preperiod.max(1) + (parts - 1) * period + longest,
        }
    }

    /// Checks every premise of the theorem, trusting nothing about how the pattern was found.
    pub fn holds(self, table: &Table, pattern: Pattern) -> bool {
        let Pattern { preperiod, period, saltus } = pattern;
        let values_below = |end: usize| (0..end).map(|heap| u64::from(table.get(heap)) + 1).max().unwrap_or(0);
        let end = self.range_end(pattern);
        period > 0
            && end + period <= table.len()
            && (preperiod..end).all(|heap| table.get(heap + period).checked_sub(table.get(heap)) == Some(saltus))
            && match self {
                Self::AllBut { .. } => values_below(preperiod + period) == values_below(preperiod) + u64::from(saltus),
                _ => saltus == 0,
            }
    }
}
