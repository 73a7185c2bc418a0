//! The values of Chomp, with no search: one flat array is filled in the order of the ranks.

use std::io;

use super::ranking::{LARGEST_SOLVED, Ranking};
use crate::base::error::Result;
use crate::base::frames::{Reader, Writer, damaged};
use crate::base::job::{Work, reserve};
use crate::engine::store::{Save, Store};

const MOST_TABLES: usize = 16;

/// The tables of the shapes that have been asked for, as long as they fit.
#[derive(Default)]
pub(super) struct Tables(Vec<Staircases>);

impl Store for Tables {
    fn bytes(&self) -> u64 {
        self.0.iter().map(|table| 2 * table.values.capacity() as u64).sum()
    }

    fn saved(&self) -> Option<&dyn Save> {
        Some(self)
    }
}

impl Save for Tables {
    fn save(&self, out: &mut Writer) -> io::Result<()> {
        out.text("chomp")?;
        out.number(self.0.len() as u64)?;
        self.0.iter().try_for_each(|Staircases { ranking: Ranking { shape, .. }, values }| {
            out.values(&Vec::from_iter(shape.iter().map(|&row| row as u32))).and_then(|()| out.values(values))
        })
    }
}

pub(crate) fn restore(input: &mut Reader, work: &mut Work) -> Result<Box<dyn Store>> {
    let tables = (0..input.number()?).map(|_| {
        let rows = input.values(work)?;
        let shape = Vec::from_iter((0..rows.len()).map(|row| rows.get(row) as usize));
        let is_bar = shape.is_sorted_by(|above, below| above >= below) && shape.last() > Some(&0);
        let table = is_bar.then(|| Staircases::new(&shape).ok()).flatten().ok_or_else(damaged)?;
        let values = input.narrow_values(work)?;
        work.held += 2 * values.len() as u64;
        Ok(Staircases { values, ..table })
    });
    Ok(Box::new(Tables(tables.collect::<Result<_>>()?)))
}

impl Tables {
    pub fn value(&mut self, rows: &[usize], work: &mut Work) -> Result<u32> {
        if let Some(&value) = self.0.iter().find_map(|table| table.values.get(table.ranking.rank(rows)?)) {
            return Ok(value.into());
        }
        let begun = self.0.iter().position(|table| table.ranking.shape == rows);
        let mut table = begun.map_or_else(|| Staircases::new(rows), |place| Ok(self.0.swap_remove(place)))?;
        if self.0.len() >= MOST_TABLES || work.afford(self.bytes() + 2 * table.ranking.len() as u64).is_err() {
            self.0.clear();
        }
        let value = table.fill(work).map(|()| table.values[table.ranking.len() - 1].into());
        self.0.push(table);
        value
    }
}

/// The values of the first staircases inside a shape, in dictionary order of their rows.
struct Staircases {
    ranking: Ranking,
    values: Vec<u16>,
}

impl Staircases {
    fn new(shape: &[usize]) -> Result<Self> {
        Ok(Self { ranking: Ranking::new(shape)?, values: Vec::new() })
    }

    fn fill(&mut self, work: &mut Work) -> Result<()> {
        let Self { ranking, values } = self;
        let (len, Ranking { shape, ranks }) = (ranking.len(), &*ranking);
        work.afford(2 * len as u64).map_err(|error| error.knowing(format!("this bar has {len} positions")))?;
        reserve(values, len)?;
        let (cells, mut is_left) = (shape.iter().sum::<usize>(), Box::new([false; LARGEST_SOLVED]));
        // What each row adds to the rank once it is cut at a column, and what it adds now.
        let column = |column: usize| Vec::from_iter(ranks.iter().map_while(|ranks| ranks.get(column).copied()));
        let (cut, mut own) = (Vec::from_iter((0..shape[0]).map(column)), vec![0; shape.len()]);
        let (mut rows, mut heights) = (ranking.staircase(values.len().min(len - 1)), vec![0; shape[0]]);
        rows.push(0);
        for (row, ranks) in ranks.iter().enumerate() {
            own[row] = ranks[rows[row]];
            heights[..rows[row]].fill(row + 1);
        }
        (work.progress.total, work.progress.searching) = (Some(len as u64), true);
        for rank in values.len()..len {
            work.progress.done = rank as u64;
            work.spend(2 * cells as u64)?;
            is_left[..cells].fill(false);
            for (column, (cut, &height)) in cut.iter().zip(&heights[..rows[0]]).enumerate() {
                // Each bite up a column cuts one more row.
                let (bitten, mut option) = (usize::from(column == 0)..height, rank);
                for (own, cut) in own[bitten.clone()].iter().zip(&cut[bitten]).rev() {
                    option = option + cut - own;
                    is_left[usize::from(values[option])] = true;
                }
            }
            let full = 8 * is_left.chunks_exact(8).take_while(|eight| **eight == [true; 8]).count();
            values.push((full + is_left[full..].iter().take_while(|&&is_left| is_left).count()) as u16);
            let grows = |&row: &usize| rows[row] < shape[row] && (row == 0 || rows[row] < rows[row - 1]);
            if let Some(row) = (0..shape.len()).rfind(grows) {
                heights[..rows[row + 1]].fill(row + 1);
                heights[rows[row]] = row + 1;
                rows[row] += 1;
                own[row] = ranks[row][rows[row]];
                rows[row + 1..].fill(0);
            }
        }
        Ok(())
    }
}
