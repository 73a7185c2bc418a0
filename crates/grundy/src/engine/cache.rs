//! What a solver keeps between questions, for each rule.

use std::collections::HashMap;
use std::hash::Hash;

use crate::base::error::Result;
use crate::base::job::Work;

/// What a thing takes before it has any values, roughly.
const OVERHEAD: u64 = 2048;

pub(crate) trait Cached {
    type Rule: Clone + Eq + Hash;

    fn new(rule: &Self::Rule) -> Self;

    fn bytes(&self) -> u64;
}

pub(crate) struct RuleCache<T: Cached> {
    kept: HashMap<T::Rule, T>,
    bytes: u64,
}

impl<T: Cached> Default for RuleCache<T> {
    fn default() -> Self {
        Self { kept: HashMap::new(), bytes: 0 }
    }
}

impl<T: Cached> RuleCache<T> {
    pub fn get(&self, rule: &T::Rule) -> Option<&T> {
        self.kept.get(rule)
    }

    /// Drops everything if it crowds the memory, and returns the bytes that remain.
    pub fn trim(&mut self, work: &Work) -> u64 {
        if self.bytes > work.memory() / 4 {
            *self = Self::default();
        }
        self.bytes
    }

    /// Lends out what is kept for a rule. Other things may be dropped to make room, so a borrower must ask for
    /// its values every time. `beside` is the bytes in other caches.
    pub fn with<R>(
        &mut self,
        rule: &T::Rule,
        beside: u64,
        work: &mut Work,
        task: impl FnOnce(&mut T, &mut Work) -> Result<R>,
    ) -> Result<R> {
        let found = self.kept.remove_entry(rule);
        self.bytes -= found.as_ref().map_or(0, |(_, thing)| thing.bytes() + OVERHEAD);
        let (rule, mut thing) = found.unwrap_or_else(|| (rule.clone(), T::new(rule)));
        work.held = self.trim(work) + beside;
        let result = task(&mut thing, work);
        self.bytes += thing.bytes() + OVERHEAD;
        self.kept.insert(rule, thing);
        result
    }
}
