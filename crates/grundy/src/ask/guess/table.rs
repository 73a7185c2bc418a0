//! A plain table of values or of outcomes. The classes of law see nothing else of a game.

use std::collections::BTreeMap;

pub(super) const MOST_AXES: usize = 6;
/// The coordinates of a position, with zeros after them.
pub(super) type Point = [i64; MOST_AXES];

const ABSENT: i64 = -1;
/// A shorter table cannot spare three quarters for the check.
const SHORT: usize = 512;

/// A box of cells in dictionary order. A cell may be absent, as where a filter leaves it out.
#[derive(Clone, Debug)]
pub(super) struct Tabulation {
    /// The least value of each coordinate.
    pub first: Vec<i64>,
    pub sides: Vec<usize>,
    /// Whether a cell is 1 for a P-position and 0 for any other, and not a value.
    pub is_outcomes: bool,
    cells: Vec<i64>,
}

impl Tabulation {
    pub fn new(first: &[i64], sides: &[usize], is_outcomes: bool, cell: &mut dyn FnMut(&[i64]) -> Option<i64>) -> Self {
        let mut table = Self::empty(first, sides, is_outcomes);
        for place in 0..table.len() {
            table.cells[place] = cell(&table.point(place)[..first.len()]).unwrap_or(ABSENT);
        }
        table
    }

    pub fn empty(first: &[i64], sides: &[usize], is_outcomes: bool) -> Self {
        Self { first: first.into(), sides: sides.into(), is_outcomes, cells: vec![ABSENT; sides.iter().product()] }
    }

    /// Fills a cell, if the position is in the box.
    pub fn set(&mut self, position: impl IntoIterator<Item = i64>, value: i64) {
        if let Some(place) = self.place(position) {
            self.cells[place] = value;
        }
    }

    pub fn arity(&self) -> usize {
        self.sides.len()
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The largest value of a coordinate.
    pub fn last(&self, axis: usize) -> i64 {
        self.first[axis] + self.sides[axis] as i64 - 1
    }

    pub fn cell(&self, place: usize) -> Option<i64> {
        self.cells.get(place).copied().filter(|&cell| cell != ABSENT)
    }

    pub fn place(&self, position: impl IntoIterator<Item = i64>) -> Option<usize> {
        let mut place = 0;
        for ((coordinate, first), &side) in position.into_iter().zip(&self.first).zip(&self.sides) {
            place = place * side + usize::try_from(coordinate - first).ok().filter(|&offset| offset < side)?;
        }
        Some(place)
    }

    pub fn point(&self, mut place: usize) -> Point {
        let mut point = Point::default();
        for axis in (1..self.arity()).rev() {
            point[axis] = self.first[axis] + (place % self.sides[axis]) as i64;
            place /= self.sides[axis];
        }
        point[0] = self.first[0] + place as i64;
        point
    }

    pub fn get(&self, position: &[i64]) -> Option<i64> {
        self.cell(self.place(position.iter().copied())?)
    }

    /// The cell of a heap, in a table of one coordinate.
    pub fn at(&self, heap: i64) -> Option<i64> {
        self.cell(usize::try_from(heap - self.first[0]).ok()?)
    }

    /// The cells that are present.
    pub fn entries(&self) -> impl Iterator<Item = (Point, i64)> + '_ {
        (0..self.len()).filter_map(|place| Some((self.point(place), self.cell(place)?)))
    }

    pub fn count(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != ABSENT).count()
    }

    /// Whether it has one coordinate, and no cell is absent.
    pub fn is_sequence(&self) -> bool {
        self.arity() == 1 && !self.cells.contains(&ABSENT)
    }

    pub fn largest(&self) -> i64 {
        self.cells.iter().copied().max().unwrap_or(0)
    }

    /// The same box with other cells.
    pub fn mapped(&self, is_outcomes: bool, cell: &mut dyn FnMut(&[i64], i64) -> Option<i64>) -> Self {
        Self::new(&self.first, &self.sides, is_outcomes, &mut |position| cell(position, self.get(position)?))
    }

    /// The corner that laws are fitted to: about a quarter of the cells, or half of a short table.
    pub fn corner(&self) -> Self {
        let share: f64 = if self.len() < SHORT { 0.5 } else { 0.25 };
        let ratio = share.powf(1.0 / self.arity() as f64);
        let sides = Vec::from_iter(self.sides.iter().map(|&side| (side as f64 * ratio - 1e-6).ceil() as usize));
        Self::new(&self.first, &sides, self.is_outcomes, &mut |position| self.get(position))
    }

    /// The bits that it would take to write the cells down, knowing only how often each value occurs. A law that is
    /// not much shorter than this may fit by chance.
    pub fn information(&self) -> f64 {
        let mut counts = BTreeMap::new();
        for &cell in self.cells.iter().filter(|&&cell| cell != ABSENT) {
            *counts.entry(cell.min(1024)).or_insert(0.0) += 1.0;
        }
        let total: f64 = counts.values().sum();
        counts.values().map(|count| count * (total / count).log2()).sum()
    }
}
