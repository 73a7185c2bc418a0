//! What games compute with: the job, and the tables that are kept between questions.

use std::any::Any;
use std::sync::Arc;

use num_bigint::BigUint;

use super::answer::Convention;
use crate::base::error::{ErrorKind, Result};
use crate::base::job::{Job, Work};
use crate::engine::cache::RuleCache;
use crate::engine::heap::{KnownValues, Sequence, TableRule};
use crate::engine::store::Store;
use crate::engine::typed::{Program, RuleSearch};

pub(crate) struct Engines {
    pub stores: Vec<Box<dyn Store>>,
    sequences: RuleCache<Sequence>,
    searches: RuleCache<RuleSearch>,
    /// What misère play keeps, which is for the theorems on sums alone to read.
    pub misere: Option<Box<dyn Any + Send>>,
    /// The bytes of the position that is being asked about.
    position_bytes: u64,
    pub convention: Convention,
    pub work: Work,
}

impl Engines {
    pub fn new(job: Job) -> Self {
        Self {
            stores: Vec::new(),
            sequences: RuleCache::default(),
            searches: RuleCache::default(),
            misere: None,
            position_bytes: 0,
            convention: Convention::Normal,
            work: Work::new(job),
        }
    }

    pub fn sequence<T>(
        &mut self,
        table_rule: impl Into<TableRule>,
        task: impl FnOnce(&mut Sequence, &mut Work) -> Result<T>,
    ) -> Result<T> {
        let beside = self.trim_stores() + self.searches.trim(&self.work);
        self.sequences.with(&table_rule.into(), beside, &mut self.work, task)
    }

    pub fn kept_sequence(&self, table_rule: &TableRule) -> Option<&Sequence> {
        self.sequences.get(table_rule)
    }

    pub fn search<T>(
        &mut self,
        program: &Arc<Program>,
        task: impl FnOnce(&mut RuleSearch, &mut Work) -> Result<T>,
    ) -> Result<T> {
        let beside = self.trim_stores() + self.sequences.trim(&self.work);
        self.searches.with(program, beside, &mut self.work, task)
    }

    /// Lends out the store of one type, which `new` makes if it is not there. Others may be dropped to make room.
    pub fn stored<S: Store, T>(
        &mut self,
        new: impl FnOnce() -> S,
        task: impl FnOnce(&mut S, &mut Work) -> Result<T>,
    ) -> Result<T> {
        let place = self.stores.iter().position(|store| (&**store as &dyn Any).is::<S>());
        let kept = place.and_then(|place| (self.stores.swap_remove(place) as Box<dyn Any>).downcast::<S>().ok());
        let mut store = kept.unwrap_or_else(|| Box::new(new()));
        self.make_room();
        let result = task(&mut store, &mut self.work);
        self.stores.push(store);
        result
    }

    /// Runs a task for so many rough cycles. `None` if it needs more. A turn that it is part of is put on hold.
    pub fn within<T>(&mut self, effort: u64, task: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let outer = self.work.allowance.replace(effort);
        match (task(self), std::mem::replace(&mut self.work.allowance, outer)) {
            (Err(error), Some(0)) if error.kind() == ErrorKind::Time => Ok(None),
            (result, _) => result.map(Some),
        }
    }

    /// Counts a position against the memory limit, until the next takes its place.
    pub fn hold(&mut self, position_bytes: u64) -> Result<()> {
        self.position_bytes = 0;
        if position_bytes > self.work.memory() {
            return Err(self.work.too_little_memory().knowing("the position alone takes more"));
        }
        self.position_bytes = position_bytes;
        Ok(())
    }

    /// Leaves most of the memory to whatever is not kept here.
    pub fn make_room(&mut self) {
        self.work.held = self.trim_stores() + self.sequences.trim(&self.work) + self.searches.trim(&self.work);
    }

    /// Drops the stores if they crowd the memory and no checkpoint wants them, and returns the bytes that remain,
    /// with those of the position.
    fn trim_stores(&mut self) -> u64 {
        let bytes: u64 = self.stores.iter().map(|store| store.bytes()).sum();
        if bytes <= self.work.memory() / 4 || self.work.has_pauses() {
            return bytes + self.position_bytes;
        }
        self.stores.clear();
        self.position_bytes
    }

    /// What is known of a rule once it reaches `heap`.
    pub fn known_values(&mut self, table_rule: impl Into<TableRule>, heap: impl Into<BigUint>) -> Result<KnownValues> {
        self.sequence(table_rule, |sequence, work| {
            sequence.reach(&heap.into(), work).map(|()| sequence.known_values().clone())
        })
    }
}
