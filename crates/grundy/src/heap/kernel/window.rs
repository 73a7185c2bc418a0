//! Subtraction games. Each run of amounts is a window on the table that slides by one heap a step,
//! so a step costs the number of runs, however long they are.

use num_traits::ToPrimitive;

use super::Kernel;
use super::multiset::Multiset;
use super::scattered::Scattered;
use crate::error::{Error, ErrorKind, Result};
use crate::heap::{Amounts, Table, each_width};
use crate::job::Work;

/// With this few amounts in all, a set of options in one register beats the windows.
const FEW_AMOUNTS: usize = 24;
/// Runs no longer than this are cheaper to mark afresh than to slide.
const SHORT_RUN: usize = 6;
const HEAPS_BETWEEN_LOOKS: usize = 1 << 12;

pub(super) struct Window {
    /// The least and the most of each run.
    runs: Vec<(usize, usize)>,
    /// Every amount, if they are few.
    few: Option<Vec<usize>>,
    options: Multiset,
    /// Takes over if the runs are many and short.
    scattered: Option<Scattered>,
}

impl Window {
    pub fn new(amounts: &Amounts) -> Self {
        let runs: Vec<(usize, usize)> = (amounts.within(&isize::MAX.unsigned_abs().into()).iter())
            .filter_map(|run| run.least.to_usize().zip(run.most.to_usize()))
            .collect();
        let first: Vec<usize> = runs.iter().flat_map(|&(least, most)| least..=most).take(FEW_AMOUNTS + 1).collect();
        let count = runs.iter().fold(0usize, |count, (least, most)| count.saturating_add(most - least + 1));
        let scattered = (FEW_AMOUNTS < count && count <= SHORT_RUN * runs.len()).then(|| {
            let mut scattered = Scattered::default();
            scattered.take(runs.iter().flat_map(|&(least, most)| least..=most).collect());
            scattered
        });
        Self { runs, few: (first.len() <= FEW_AMOUNTS).then_some(first), options: Multiset::default(), scattered }
    }

    fn slide(&mut self, table: &Table) -> usize {
        let heap = table.len();
        for &(least, most) in self.runs.iter().take_while(|run| run.0 <= heap) {
            self.options.add(table.get(heap - least) as usize);
            if heap > most {
                self.options.remove(table.get(heap - most - 1) as usize);
            }
        }
        self.options.mex()
    }
}

fn extend_few<T: Copy + From<u8> + Into<u32>>(amounts: &[usize], values: &mut Vec<T>, len: usize) {
    for heap in values.len()..len {
        let reached = amounts.iter().filter_map(|&amount| values.get(heap.wrapping_sub(amount)));
        let options = reached.fold(0u32, |options, &value| options | 1 << value.into());
        values.push(T::from(options.trailing_ones() as u8));
    }
}

impl Kernel for Window {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        if let Some(scattered) = &mut self.scattered {
            return scattered.extend(table, len, work);
        }
        while table.len() < len {
            let step = (HEAPS_BETWEEN_LOOKS / (1 + self.runs.len() / 256)).max(1);
            let end = len.min(table.len() + step);
            work.progress.done = table.len() as u64;
            work.spend((step * (8 + 8 * self.runs.len())) as u64)?;
            // A value is at most one more than any before it. Whatever can fail does so before the windows move.
            let largest = self.options.bound() + step;
            if largest > u32::MAX as usize {
                return Err(Error::new(ErrorKind::Size, "a table holds values below 2^32"));
            }
            let widens = largest > usize::from(u16::MAX);
            work.afford(end as u64 * if widens { 4 } else { 2 } + self.bytes())?;
            if widens {
                table.widen()?;
            }
            match &self.few {
                Some(amounts) => each_width!(table, values => extend_few(amounts, values, end)),
                None => (table.len()..end).try_for_each(|_| table.push(self.slide(table) as u32))?,
            }
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.options.bytes() + self.scattered.as_ref().map_or(0, Scattered::bytes)
    }
}
