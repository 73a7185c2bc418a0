//! Who wins each staircase, at one bit for each. Going up the ranks, one that nothing has marked as won loses, and
//! marks each staircase that one bite turns into it. Most winning staircases are marked just once.

use super::ranking::Ranking;
use crate::base::bits;
use crate::base::error::Result;
use crate::base::job::{Progress, Work};
use crate::engine::store::Store;

/// The table of the last shape that needed one.
#[derive(Default)]
pub(super) struct LastOutcomes(Option<Outcomes>);

struct Outcomes {
    ranking: Ranking,
    is_misere: bool,
    won: Vec<u64>,
}

impl Store for LastOutcomes {
    fn bytes(&self) -> u64 {
        self.0.as_ref().map_or(0, |table| 8 * table.won.len() as u64)
    }
}

impl LastOutcomes {
    pub fn loses(&mut self, rows: &[usize], is_misere: bool, work: &mut Work) -> Result<bool> {
        let kept = self.0.as_ref().filter(|table| table.is_misere == is_misere);
        if let Some(loses) = kept.and_then(|table| Some(!bits::contains(&table.won, table.ranking.rank(rows)?))) {
            return Ok(loses);
        }
        self.0 = None;
        // It cannot go on where it stopped, so it does not pause.
        let table = self.0.insert(work.unpaused(|work| Outcomes::new(rows, is_misere, work))?);
        Ok(!bits::contains(&table.won, table.ranking.len() - 1))
    }
}

impl Outcomes {
    fn new(shape: &[usize], is_misere: bool, work: &mut Work) -> Result<Self> {
        let ranking = Ranking::new(shape)?;
        let len = ranking.len();
        work.afford(len as u64 / 8).map_err(|error| error.knowing(format!("this bar has {len} positions")))?;
        let mut table = Self { ranking, is_misere, won: bits::empty(len)? };
        // Rank 0 is the empty staircase, which play never reaches. Rank 1 is the poisoned cell, which has no move.
        if is_misere {
            bits::insert(&mut table.won, 1);
        }
        let (mut next, mut waiting) = (1, Vec::new());
        while let Some(rank) = bits::first_missing(&table.won, next..len) {
            work.progress = Progress { done: rank as u64, total: Some(len as u64), searching: true };
            work.spend(50 * shape.len() as u64)?;
            table.mark_parents(rank, &mut waiting, work)?;
            next = rank + 1;
        }
        Ok(table)
    }

    /// A bite leaves some rows of one length. Before it, the first of them was longer, and the others may have been.
    fn mark_parents(&mut self, rank: usize, waiting: &mut Vec<[usize; 3]>, work: &mut Work) -> Result<()> {
        let (rows, Ranking { shape, ranks }) = (self.ranking.staircase(rank), &self.ranking);
        // Each is a row to lengthen, the length of the row above it, and the rank so far.
        waiting.push([0, usize::MAX, rank]);
        waiting.extend((1..rows.len()).filter(|&row| rows[row] < rows[row - 1]).map(|row| [row, rows[row - 1], rank]));
        while let Some([row, above, rank]) = waiting.pop() {
            let (cut, longest) = (rows[row], above.min(shape[row]));
            let next_is_cut_too = rows.get(row + 1) == Some(&cut);
            work.spend(10 + 10 * (longest - cut) as u64)?;
            for len in cut + 1..longest + 1 {
                let parent = rank + ranks[row][len] - ranks[row][cut];
                bits::insert(&mut self.won, parent);
                if next_is_cut_too {
                    waiting.push([row + 1, len, parent]);
                }
            }
        }
        Ok(())
    }
}
