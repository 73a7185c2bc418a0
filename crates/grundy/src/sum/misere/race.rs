//! Chooses between a quotient and a search, for positions that are all heaps.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Forest, Misere, Quotient, Quotients};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::Work;
use crate::engine::heap::HeapRule;
use crate::model::engines::Engines;

/// The rough cycles that each of two rival methods is first given.
const FIRST_TURN: u64 = 1 << 23;

pub(super) fn is_limit(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Size | ErrorKind::Memory)
}

impl Misere {
    /// A quotient may be infinite, and a search may be far too large. So they take turns, until one has the answer.
    pub(super) fn race<Q, T>(
        &mut self,
        engines: &mut Engines,
        by_search: impl Fn(&mut Self, &mut Engines) -> Result<T>,
        find: impl Fn(&mut Quotients, &mut Work) -> Result<Q>,
        by_quotient: impl FnOnce(&mut Self, Q, &mut Engines) -> Result<T>,
    ) -> Result<T> {
        let (mut effort, mut can_search, mut can_find) = (FIRST_TURN, true, true);
        loop {
            if can_search {
                engines.work.held = self.quotients.bytes();
                match engines.within(effort, |engines| by_search(self, engines)) {
                    Ok(Some(answer)) => return Ok(answer),
                    Ok(None) => {}
                    Err(error) if can_find && is_limit(&error) => {
                        (can_search, self.forest) = (false, Forest::default())
                    }
                    Err(error) => return Err(error),
                }
            }
            if can_find {
                engines.work.held = self.forest.bytes();
                match engines.within(effort, |engines| find(&mut self.quotients, &mut engines.work)) {
                    Ok(Some(quotient)) => return by_quotient(self, quotient, engines),
                    Ok(None) => {}
                    Err(error) if can_search && is_limit(&error) => {
                        (can_find, self.quotients) = (false, Quotients::default())
                    }
                    Err(error) => return Err(error),
                }
            }
            effort = effort.saturating_add(effort / 2);
        }
    }

    /// The same for heaps of one code, up to `largest`.
    pub fn race_in_code<T>(
        &mut self,
        rule: &Arc<HeapRule>,
        largest: &BigUint,
        engines: &mut Engines,
        by_search: impl Fn(&mut Self, &mut Engines) -> Result<T>,
        by_quotient: impl FnOnce(&mut Self, Arc<Quotient>, &mut Engines) -> Result<T>,
    ) -> Result<T> {
        if let Some(quotient) = self.quotients.known(rule, largest) {
            return by_quotient(self, quotient, engines);
        }
        let answer = self.race(engines, by_search, |quotients, work| quotients.reach(rule, largest, work), by_quotient);
        answer.map_err(|error| self.quotients.add_to(error, rule))
    }
}
