//! What a long run leaves behind: its first heaps, and landmarks from which any other can be computed again.
//!
//! A *landmark* is a copy of a few values in a row: as many as it takes to compute the next one.

use std::ops::Range;
use std::sync::Arc;

use crate::base::error::Result;
use crate::base::job::Work;
use crate::engine::heap::kernel::{Recurrence, Stepper};
use crate::engine::heap::{Classes, Tally};

const MOST_LANDMARKS: usize = 256;
/// The fewest heaps that are computed again at a time.
const CHUNK: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) struct FoldedTable {
    pub(super) recurrence: Recurrence,
    /// It holds every rare heap.
    pub prefix: Arc<[u16]>,
    /// Each has the recurrence's depth. The first ends where the prefix does, and the others every `stride` heaps.
    pub(super) landmarks: Vec<Arc<[u16]>>,
    pub(super) stride: u64,
    /// Of every heap that has been computed.
    pub tally: Tally,
    /// The preperiod and the period, once they are proved.
    pub(super) cycle: Option<(u64, u64)>,
}

impl FoldedTable {
    pub(super) fn new(recurrence: Recurrence, prefix: &[u16]) -> Self {
        let (landmarks, mut tally) = (vec![prefix[prefix.len() - recurrence.depth..].into()], Tally::default());
        tally.add(prefix);
        Self { recurrence, prefix: prefix.into(), landmarks, stride: prefix.len() as u64 / 4, tally, cycle: None }
    }

    pub fn len(&self) -> u64 {
        self.tally.len
    }

    /// Every rare heap is below this.
    pub fn depth(&self) -> u64 {
        self.recurrence.depth as u64
    }

    pub fn classes(&self) -> Option<Classes> {
        self.recurrence.classes
    }

    /// The heap after a landmark.
    pub(super) fn end_of(&self, landmark: usize) -> u64 {
        self.prefix.len() as u64 + landmark as u64 * self.stride
    }

    /// Adds the next landmark, and drops every other one if they are too many.
    pub(super) fn mark(&mut self, window: &[u16]) {
        self.landmarks.push(window.into());
        if self.landmarks.len() > (2 * self.prefix.len() / self.recurrence.depth).clamp(4, MOST_LANDMARKS) {
            self.landmarks = self.landmarks.iter().step_by(2).cloned().collect();
            self.stride *= 2;
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        2 * (self.prefix.len() + self.landmarks.len() * self.recurrence.depth) as u64
    }

    /// The values of heaps that have been computed, or of any if the period is proved.
    pub fn replay(&self, heaps: Range<u64>) -> Replay<'_> {
        assert!(heaps.end <= self.len() || self.cycle.is_some(), "heap {} is not known", heaps.end);
        let start = match self.cycle {
            Some((preperiod, period)) if heaps.start > preperiod => preperiod + (heaps.start - preperiod) % period,
            _ => heaps.start,
        };
        let landmark = start.saturating_sub(self.prefix.len() as u64) / self.stride;
        let landmark = landmark.min(self.landmarks.len() as u64 - 1) as usize;
        Replay {
            folded_table: self,
            heaps: start..start + (heaps.end - heaps.start),
            stepper: None,
            window: self.landmarks[landmark].to_vec(),
            window_end: self.end_of(landmark),
        }
    }

    pub fn values(&self, heaps: Range<u64>) -> impl Iterator<Item = u64> + '_ {
        let mut replay = self.replay(heaps);
        std::iter::from_fn(move || replay.next_chunk().map(<[u16]>::to_vec)).flatten().map(u64::from)
    }

    /// The tally of the first `len` heaps.
    pub fn tally_to(&self, len: u64, work: &mut Work) -> Result<Tally> {
        let mut stretch = |start: u64, end: u64| {
            let (mut replay, mut tally) = (self.replay(start..end), Tally::default());
            while let Some(values) = replay.next_watched(work)? {
                tally.add(values);
            }
            Ok(tally)
        };
        let (mut tally, done) = (self.tally.clone(), self.len());
        match self.cycle {
            Some((_, period)) if len > done => {
                tally.join_cycles(len - done, period, |start, end| stretch(done + start, done + end))?;
            }
            _ if len != done => tally = stretch(0, len)?,
            _ => {}
        }
        Ok(tally)
    }
}

pub(crate) struct Replay<'a> {
    folded_table: &'a FoldedTable,
    /// Those that are still to come.
    heaps: Range<u64>,
    stepper: Option<Stepper>,
    window: Vec<u16>,
    window_end: u64,
}

impl Replay<'_> {
    /// The next values. There are none in it while the replay is on its way from a landmark.
    pub fn next_chunk(&mut self) -> Option<&[u16]> {
        let (FoldedTable { recurrence, prefix, tally, .. }, Range { start, end }) =
            (self.folded_table, self.heaps.clone());
        if start >= end {
            return None;
        } else if start < prefix.len() as u64 {
            self.heaps.start = end.min(prefix.len() as u64).min(start + CHUNK as u64);
            return Some(&prefix[start as usize..self.heaps.start as usize]);
        }
        let stepper = self.stepper.get_or_insert_with(|| recurrence.stepper(prefix, tally.largest as u16));
        if self.window.len() >= 2 * recurrence.depth + 4 * CHUNK {
            self.window.drain(..self.window.len() - recurrence.depth);
            stepper.moved();
        }
        let (known, count) = (self.window.len(), (end - self.window_end).min(CHUNK as u64));
        stepper.repeat(&mut self.window, known + count as usize);
        let skipped = start.saturating_sub(self.window_end).min(count);
        self.window_end += count;
        self.heaps.start = start.max(self.window_end);
        Some(&self.window[known + skipped as usize..])
    }

    /// The same, within the limits of a job.
    pub fn next_watched(&mut self, work: &mut Work) -> Result<Option<&[u16]>> {
        work.spend(64 * CHUNK as u64)?;
        Ok(self.next_chunk())
    }
}
