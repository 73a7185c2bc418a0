//! A *staircase* is what is left of a bar: rows whose lengths never rise. The staircases inside a shape are *ranked*
//! in dictionary order of their rows, which puts each after its options, so that a flat table can be filled in order.

use crate::base::error::{Error, ErrorKind, Result};

/// A value is below the number of cells, and is stored in 16 bits.
pub(super) const LARGEST_SOLVED: usize = 65_536;

pub(super) struct Ranking {
    pub shape: Vec<usize>,
    /// What a row of each length adds to the rank: the staircases from that row down in which the row is shorter.
    pub ranks: Vec<Vec<usize>>,
}

impl Ranking {
    pub fn new(shape: &[usize]) -> Result<Self> {
        let cells = shape.iter().sum::<usize>();
        let ranking = (cells <= LARGEST_SOLVED).then(|| Self { shape: shape.into(), ranks: Self::ranks(shape) });
        ranking.filter(|ranking| ranking.len() as u64 >> 48 == 0 && ranking.len() < usize::MAX).ok_or_else(|| {
            Error::new(ErrorKind::Size, format!("a bar of {cells} cells in this shape is far out of reach"))
        })
    }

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

    /// How many staircases there are, with the empty one.
    pub fn len(&self) -> usize {
        self.ranks[0][self.shape[0] + 1]
    }

    /// `None` unless the staircase is inside the shape.
    pub fn rank(&self, rows: &[usize]) -> Option<usize> {
        let is_inside = rows.len() <= self.shape.len() && rows.iter().zip(&self.shape).all(|(row, most)| row <= most);
        is_inside.then(|| rows.iter().zip(&self.ranks).map(|(&row, ranks)| ranks[row]).sum())
    }

    /// The staircase of a rank, with a length for each row of the shape.
    pub fn staircase(&self, mut rank: usize) -> Vec<usize> {
        let row = |ranks: &Vec<usize>| {
            let len = ranks.partition_point(|&added| added <= rank) - 1;
            rank -= ranks[len];
            len
        };
        self.ranks.iter().map(row).collect()
    }
}
