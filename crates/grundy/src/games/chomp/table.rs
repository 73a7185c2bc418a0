//! The values of Chomp, with no search. A *staircase* is what is left of a bar: rows whose lengths never rise. The
//! staircases inside a shape are *ranked* in dictionary order of their rows, which puts each after its options, and
//! one flat array is filled in that order.

use std::io;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::frames::{Reader, Writer, damaged};
use crate::base::job::{Work, reserve};
use crate::engine::store::{Save, Store};

/// A value is below the number of cells, and is stored in 16 bits.
const LARGEST_SOLVED: usize = 65_536;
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
        self.0.iter().try_for_each(|Staircases { shape, values, .. }| {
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
        if let Some(&value) = self.0.iter().find_map(|table| table.values.get(table.rank(rows)?)) {
            return Ok(value.into());
        }
        let begun = self.0.iter().position(|table| table.shape == rows);
        let mut table = begun.map_or_else(|| Staircases::new(rows), |place| Ok(self.0.swap_remove(place)))?;
        if self.0.len() >= MOST_TABLES || work.afford(self.bytes() + 2 * table.len() as u64).is_err() {
            self.0.clear();
        }
        let value = table.fill(work).map(|()| table.values[table.len() - 1].into());
        self.0.push(table);
        value
    }
}

/// The values of the first staircases inside a shape, in dictionary order of their rows.
struct Staircases {
    shape: Vec<usize>,
    /// What a row of each length adds to the rank.
    ranks: Vec<Vec<usize>>,
    values: Vec<u16>,
}

impl Staircases {
    fn new(shape: &[usize]) -> Result<Self> {
        let cells = shape.iter().sum::<usize>();
        let table = (cells <= LARGEST_SOLVED).then(|| Self {
            shape: shape.into(),
            ranks: Self::ranks(shape),
            values: Vec::new(),
        });
        table.filter(|table| table.len() as u64 >> 48 == 0).ok_or_else(|| {
            Error::new(ErrorKind::Size, format!("a bar of {cells} cells in this shape is far out of reach"))
        })
    }

    fn len(&self) -> usize {
        self.ranks[0][self.shape[0] + 1]
    }

    fn rank(&self, rows: &[usize]) -> Option<usize> {
        let is_inside = rows.len() <= self.shape.len() && rows.iter().zip(&self.shape).all(|(row, most)| row <= most);
        is_inside.then(|| rows.iter().zip(&self.ranks).map(|(&row, ranks)| ranks[row]).sum())
    }

    /// For each row and length: the staircases from that row down in which the row is shorter.
    fn ranks(shape: &[usize]) -> Vec<Vec<usize>> {
        let mut ranks: Vec<Vec<usize>> = Vec::new();
        for &most in shape.iter().rev() {
            let below = |len: usize| ranks.last().map_or(1, |below| below[(len + 1).min(below.len() - 1)]);
            let counts = (0..=most).scan(0usize, |count, len| {
                *count = count.saturating_add(below(len));
                Some(*count)
            });
            ranks.push(std::iter::once(0).chain(counts).collect());
        }
        ranks.reverse();
        ranks
    }

    fn fill(&mut self, work: &mut Work) -> Result<()> {
        let (len, Self { shape, ranks, values }) = (self.len(), self);
        work.afford(2 * len as u64).map_err(|error| error.knowing(format!("this bar has {len} positions")))?;
        reserve(values, len)?;
        let (cells, mut is_left) = (shape.iter().sum::<usize>(), Box::new([false; LARGEST_SOLVED]));
        // What each row adds to the rank once it is cut at a column, and what it adds now.
        let column = |column: usize| Vec::from_iter(ranks.iter().map_while(|ranks| ranks.get(column).copied()));
        let (cut, mut own) = (Vec::from_iter((0..shape[0]).map(column)), vec![0; shape.len()]);
        let (mut rows, mut heights, mut rest) =
            (vec![0; shape.len() + 1], vec![0; shape[0]], values.len().min(len - 1));
        for (row, ranks) in ranks.iter().enumerate() {
            rows[row] = ranks.partition_point(|&rank| rank <= rest) - 1;
            own[row] = ranks[rows[row]];
            rest -= own[row];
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
