//! Chooses between a quotient and a search, for heaps of one code.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Forest, Misere, Quotient, Quotients};
use crate::base::error::{Error, ErrorKind, Result};
use crate::engine::heap::HeapRule;
use crate::model::engines::Engines;

/// The rough cycles that each of two rival methods is first given.
const FIRST_TURN: u64 = 1 << 23;

impl Engines {
    /// `None` if the task needs more effort than this.
    fn within<T>(&mut self, effort: u64, task: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.work.allowance = Some(effort);
        match (task(self), self.work.allowance.take()) {
            (Err(error), Some(0)) if error.kind() == ErrorKind::Time => Ok(None),
            (result, _) => result.map(Some),
        }
    }
}

impl Misere {
    /// A quotient may be infinite, and a search may be far too large. So they take turns, until one has the answer.
    pub fn race<T>(
        &mut self,
        rule: &Arc<HeapRule>,
        largest: &BigUint,
        engines: &mut Engines,
        by_search: impl Fn(&mut Self, &mut Engines) -> Result<T>,
        by_quotient: impl FnOnce(&mut Self, Arc<Quotient>, &mut Engines) -> Result<T>,
    ) -> Result<T> {
        let is_limit = |error: &Error| matches!(error.kind(), ErrorKind::Size | ErrorKind::Memory);
        let (mut effort, mut can_search, mut can_find) = (FIRST_TURN, true, true);
        let quotient = loop {
            if let Some(quotient) = self.quotients.known(rule, largest) {
                break quotient;
            } else if can_search {
                engines.work.held = self.quotients.bytes();
                match engines.within(effort, |engines| by_search(self, engines)) {
                    Ok(Some(answer)) => return Ok(answer),
                    Err(error) if can_find && is_limit(&error) => {
                        (can_search, self.forest) = (false, Forest::default())
                    }
                    result => drop(result.map_err(|error| self.quotients.add_to(error, rule))?),
                }
            }
            if can_find {
                engines.work.held = self.forest.bytes();
                match engines.within(effort, |engines| self.quotients.reach(rule, largest, &mut engines.work)) {
                    Err(error) if can_search && is_limit(&error) => {
                        (can_find, self.quotients) = (false, Quotients::default())
                    }
                    result => drop(result.map_err(|error| self.quotients.add_to(error, rule))?),
                }
            }
            effort = effort.saturating_add(effort / 2);
        };
        by_quotient(self, quotient, engines)
    }
}
