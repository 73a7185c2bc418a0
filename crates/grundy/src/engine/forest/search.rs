//! Who wins a sum of trees, by a search of whole sums.

use super::{Forest, Sum};
use crate::base::error::Result;
use crate::base::job::Work;

/// A sum, and its options that were open when it was listed: each as its length and its atoms, from `next` on.
struct Frame {
    sum: Sum,
    start: usize,
    next: usize,
}

impl Forest {
    #[inline]
    fn outcome(&self, atoms: &[u32]) -> Option<bool> {
        let searched = || *self.outcomes.get(self.sums.find(atoms)? as usize)?;
        self.tame(atoms).map(|tame| tame.misere() == 0).or_else(searched)
    }

    /// Whether the player to move loses.
    pub(crate) fn loses(&mut self, root: Sum, work: &mut Work) -> Result<bool> {
        let (mut frames, mut open, mut scratch) = (Vec::<Frame>::new(), Vec::new(), Vec::new());
        let mut entered = Some(root).filter(|&root| self.outcome(self.sums.get(root)).is_none());
        loop {
            let mut is_won = false;
            if let Some(sum) = entered.take() {
                let (start, atoms, mut stopped) = (open.len(), self.sums.get(sum), Ok(()));
                frames.push(Frame { sum, start, next: start });
                is_won = self.any_option(atoms, &mut scratch, |option| {
                    let outcome = self.outcome(option);
                    if outcome.is_none() {
                        open.extend(std::iter::once(option.len() as u32).chain(option.iter().copied()));
                    }
                    stopped = work.spend(150 + 20 * option.len() as u64);
                    if open.len() - start > 1 << 16 && stopped.is_ok() {
                        stopped = self.afford(4 * open.len(), work);
                    }
                    outcome == Some(true) || stopped.is_err()
                });
                stopped.and(self.afford(4 * open.len(), work))?;
                work.searched(self.sums.len());
            }
            let Some(frame) = frames.last_mut() else { return Ok(self.outcome(self.sums.get(root)) == Some(true)) };
            while let Some(&len) = open.get(frame.next).filter(|_| !is_won && entered.is_none()) {
                let option = &open[frame.next + 1..][..len as usize];
                match self.outcome(option) {
                    None => entered = Some(self.sums.add(option)?),
                    Some(loses) => (is_won, frame.next) = (loses, frame.next + 1 + len as usize),
                }
            }
            if entered.is_none() {
                self.outcomes.resize(self.sums.len(), None);
                self.outcomes[frame.sum as usize] = Some(!is_won);
                open.truncate(frame.start);
                frames.pop();
            }
        }
    }

    /// The misère value: the one Nim heap beside which the sum loses.
    pub(crate) fn value(&mut self, sum: Sum, work: &mut Work) -> Result<u32> {
        if let Some(tame) = self.tame(self.sums.get(sum)) {
            return Ok(tame.misere());
        }
        let mut heap = 0;
        loop {
            let beside = self.sum(&mut [self.sums.get(sum), &[heap]].concat())?;
            if self.loses(beside, work)? {
                return Ok(heap);
            }
            heap += 1;
        }
    }
}
