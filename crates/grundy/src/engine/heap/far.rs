//! Takes a sequence further than a table could go, by folding it into a long run.

use std::io;
use std::sync::Arc;

use super::{LongRun, Sequence, Table, TableRule, each_width};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::frames::{Reader, Writer};
use crate::base::job::{Patience, Work};
use crate::base::words::bytes;
use crate::engine::cache::Cached;

/// The table that is folded, unless memory is short or rare heaps come late.
const USUAL_FOLD: u64 = 1 << 23;
const LEAST_FOLD: u64 = 1 << 12;
/// A longer range may take weeks, so it must be asked for with a checkpoint or a time limit.
const LONGEST_UNASKED: u64 = 100_000_000_000;

impl Sequence {
    /// The table that is next to be folded, if the rule allows it and the run would fit.
    fn fold_point(&self, work: &Work) -> Option<usize> {
        let most = work.room() / LongRun::BYTES_PER_HEAP;
        let point = (self.least_fold as u64).max(USUAL_FOLD.min(1 << most.max(LEAST_FOLD).ilog2()));
        let suits = self.table_rule.heap_rule().is_some_and(LongRun::suits) && self.known_values.law.is_none();
        (suits && point <= most).then_some(point as usize)
    }

    /// Whether a long run may be set to reach `len` heaps.
    pub fn may_run_to(len: u64, work: &Work) -> bool {
        len <= LONGEST_UNASKED || work.has_pauses() || work.has_time_limit()
    }

    /// The long run that has reached `len` heaps, or has proved a period. `None` leaves the question to the table.
    /// `grow` extends the table to a length, unless it finds a law.
    pub fn run_to(
        &mut self,
        len: Option<u64>,
        work: &mut Work,
        grow: impl Fn(&mut Self, usize, &mut Work) -> Result<()>,
    ) -> Result<Option<&LongRun>> {
        let end = len.unwrap_or(u64::MAX);
        work.progress.total = len;
        while self.known_values.law.is_none() {
            if let Some(run) = self.run.as_mut().filter(|run| end > 2 * run.folded_table.prefix.len() as u64) {
                if len.is_some_and(|len| Self::may_run_to(len, work)) {
                    work.patience = Patience::Endless;
                }
                if run.extend(end, work)? {
                    return Ok(self.run.as_deref());
                }
                self.unfold(work)?;
            }
            let Some(point) = self.fold_point(work).filter(|&point| self.run.is_none() && end > point as u64) else {
                break;
            };
            grow(self, point, work)?;
            self.fold(point, work);
        }
        Ok(None)
    }

    fn fold(&mut self, point: usize, work: &Work) {
        let (TableRule::Heap(rule), Table::Narrow(values), None) =
            (&self.table_rule, &*self.known_values.table, &self.known_values.law)
        else {
            self.least_fold = usize::MAX;
            return;
        };
        match LongRun::new(rule, &values[..point], work) {
            Some(run) => {
                self.known_values.table = Arc::new(Table::Narrow(run.folded_table.prefix.to_vec()));
                (self.run, self.kernel, self.tried_at) = (Some(Box::new(run)), None, 0);
            }
            None => self.least_fold = 2 * point,
        }
    }

    /// Computes the missing heaps again, since the next heap needs them.
    fn unfold(&mut self, work: &mut Work) -> Result<()> {
        let Some(run) = &self.run else { return Ok(()) };
        let len = run.folded_table.len();
        if (2 * len).saturating_add(run.bytes()) > work.room() {
            let (needed, limit) = (bytes(2 * u128::from(len) + u128::from(run.bytes())), bytes(work.memory().into()));
            let message = format!(
                "heap {len} may be rare, and only the whole table can tell, which takes {needed} of a limit of {limit}"
            );
            return Err(Error::new(ErrorKind::Memory, message));
        }
        self.kernel = None;
        let table = Arc::make_mut(&mut self.known_values.table);
        table.reserve(len as usize)?;
        let mut replay = run.folded_table.replay((table.len() as u64).min(len)..len);
        while let Some(new) = replay.next_watched(work)? {
            each_width!(table, values => append(values, new));
        }
        (self.run, self.least_fold) = (None, (len as usize + 1).next_power_of_two());
        Ok(())
    }

    pub fn long_run(&self) -> Option<&LongRun> {
        self.run.as_deref()
    }

    /// Where there is a long run, it stands for the table.
    pub fn save(sequence: Option<&Self>, out: &mut Writer) -> io::Result<()> {
        let run = sequence.filter(|sequence| sequence.known_values.law.is_none()).and_then(Self::long_run);
        out.number(sequence.map_or(0, |sequence| sequence.least_fold as u64))?;
        out.bytes(&[
            run.is_some().into(),
            sequence.is_some_and(|sequence| sequence.known_values.law.is_some()).into(),
        ])?;
        match (run, sequence) {
            (Some(run), _) => run.save(out),
            (None, Some(sequence)) => each_width!(&*sequence.known_values.table, values => out.values(values)),
            (None, None) => out.values::<u16>(&[]),
        }
    }

    pub fn restore(table_rule: &TableRule, input: &mut Reader, work: &Work) -> Result<Self> {
        let mut sequence = Self::new(table_rule);
        sequence.least_fold = input.number()?.try_into().unwrap_or(usize::MAX);
        match (input.bytes()?, table_rule) {
            ([1, _], TableRule::Heap(rule)) => {
                let run = LongRun::restore(rule, input, work)?;
                sequence.known_values.table = Arc::new(Table::Narrow(run.folded_table.prefix.to_vec()));
                sequence.run = Some(Box::new(run));
            }
            ([_, had_law], _) => {
                sequence.known_values.table = Arc::new(input.values(work)?);
                if had_law == 1 {
                    sequence.try_proof();
                }
            }
        }
        Ok(sequence)
    }
}

fn append<T: From<u16>>(values: &mut Vec<T>, new: &[u16]) {
    values.extend(new.iter().map(|&value| T::from(value)));
}
