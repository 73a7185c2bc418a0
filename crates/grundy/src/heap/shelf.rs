//! The sequences that a solver keeps between questions.

use std::collections::HashMap;

use super::{HeapRule, Sequence};
use crate::error::Result;
use crate::job::Work;

/// What a sequence takes before it has any values, roughly.
const OVERHEAD: u64 = 2048;

#[derive(Default)]
pub(crate) struct Shelf {
    sequences: HashMap<HeapRule, Sequence>,
    bytes: u64,
}

impl Shelf {
    /// Lends out the rule's sequence. Others may be dropped to make room, so a borrower must
    /// `reach` its heaps every time.
    pub fn with<T>(
        &mut self,
        rule: &HeapRule,
        work: &mut Work,
        task: impl FnOnce(&mut Sequence, &mut Work) -> Result<T>,
    ) -> Result<T> {
        let kept = self.sequences.remove_entry(rule);
        self.bytes -= kept.as_ref().map_or(0, |(_, sequence)| sequence.bytes() + OVERHEAD);
        let (rule, mut sequence) = kept.unwrap_or_else(|| (rule.clone(), Sequence::new(rule)));
        if self.bytes > work.memory() / 4 {
            *self = Self::default();
        }
        work.held = self.bytes;
        let result = task(&mut sequence, work);
        self.bytes += sequence.bytes() + OVERHEAD;
        self.sequences.insert(rule, sequence);
        result
    }
}
