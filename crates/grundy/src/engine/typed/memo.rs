//! A cell for each position of a typed rule: in an array for a box at the origin, and in a hash table beyond it.

use hashbrown::HashTable;

use super::Progression;

/// A cell holds one of these, or its value plus `KNOWN`.
pub(super) const UNKNOWN: u32 = 0;
pub(super) const OPEN: u32 = 1;
pub(super) const KNOWN: u32 = 2;

/// The box grows to hold the hashed positions, if it then has at most so many cells for each of them.
const CELLS_FOR_A_POSITION: u64 = 256;

/// Evenly spaced places in the box.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub first: usize,
    pub stride: isize,
}

impl Stretch {
    #[inline]
    pub fn place(self, turn: usize) -> usize {
        self.first.wrapping_add_signed(self.stride * turn as isize)
    }
}

pub(super) struct Memo {
    /// The box holds the coordinates below these.
    pub sides: Vec<i64>,
    volume: usize,
    /// The box, with the last coordinate changing fastest, and then the other positions as they were met.
    pub cells: Vec<u32>,
    /// The coordinates of those others.
    keys: Vec<i64>,
    index: HashTable<u32>,
}

fn hash(position: &[i64]) -> u64 {
    position.iter().fold(0x243f_6a88_85a3_08d3, |hash, &coordinate| {
        let product = u128::from(hash ^ coordinate as u64) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

impl Memo {
    /// The box must fit in memory. Its pages cost nothing until they are used.
    pub fn new(sides: Vec<i64>) -> Self {
        let volume = sides.iter().product::<i64>() as usize;
        Self { sides, volume, cells: vec![0; volume], keys: Vec::new(), index: HashTable::new() }
    }

    /// With room for the hashed part to double.
    pub fn bytes(&self) -> u64 {
        self.volume as u64 * 4 + 2 * self.hashed() as u64 * (12 + 8 * self.sides.len() as u64)
    }

    pub fn hashed(&self) -> usize {
        self.index.len()
    }

    #[inline]
    pub fn in_box(&self, position: impl Iterator<Item = i64>) -> Option<usize> {
        let mut axes = position.zip(&self.sides);
        axes.try_fold(0, |place, (coordinate, &side)| {
            (coordinate < side).then(|| place * side as usize + coordinate as usize)
        })
    }

    /// The places of one part of the options of a line, if they are all in the box.
    #[inline]
    pub fn stretch(&self, line: Progression, part: usize) -> Option<Stretch> {
        let (mut first, mut stride) = (0, 0isize);
        for (coordinate, &side) in (part * self.sides.len()..).zip(&self.sides) {
            if line.first[coordinate].max(line.last(coordinate)) >= side {
                return None;
            }
            first = first * side as usize + line.first[coordinate] as usize;
            // A line of one option may have any steps.
            stride = stride * side as isize + if line.count > 1 { line.steps[coordinate] as isize } else { 0 };
        }
        Some(Stretch { first, stride })
    }

    /// The same cells in a box that holds them all with room to spare, unless it would pass `most` cells or be sparse.
    pub fn in_larger_box(&self, most: u64) -> Option<Self> {
        let mut sides = self.sides.clone();
        for position in self.keys.chunks_exact(sides.len()) {
            for ((side, &old), &coordinate) in sides.iter_mut().zip(&self.sides).zip(position) {
                if coordinate >= old {
                    *side = (*side).max(coordinate.saturating_add(coordinate / 2 + 1));
                }
            }
        }
        let volume = sides.iter().try_fold(1u64, |volume, &side| volume.checked_mul(side as u64))?;
        if volume > most.min(CELLS_FOR_A_POSITION * self.hashed() as u64) {
            return None;
        }
        let mut larger = Self::new(sides);
        for (place, &cell) in self.cells.iter().enumerate().filter(|&(_, &cell)| cell != UNKNOWN) {
            let place = larger.place_of(self, place);
            larger.cells[place] = cell;
        }
        Some(larger)
    }

    /// The place here of the position that has `place` in another memo.
    pub fn place_of(&mut self, other: &Self, place: usize) -> usize {
        let position = &mut [0; super::MOST_VARIABLES][..self.sides.len()];
        other.position(place, position);
        self.place(position)
    }

    /// The place of a position's cell, which is 0 if it is new. Fewer than 2^32 may be outside the box.
    #[inline]
    pub fn place(&mut self, position: &[i64]) -> usize {
        self.in_box(position.iter().copied()).unwrap_or_else(|| self.hashed_place(position))
    }

    fn hashed_place(&mut self, position: &[i64]) -> usize {
        let (arity, next) = (position.len(), self.index.len() as u32);
        let key = |&number: &u32| &self.keys[number as usize * arity..][..arity];
        let entry = self.index.entry(hash(position), |number| key(number) == position, |number| hash(key(number)));
        let number = *entry.or_insert(next).get();
        if number == next {
            self.keys.extend_from_slice(position);
            self.cells.push(0);
        }
        self.volume + number as usize
    }

    pub fn position(&self, mut place: usize, position: &mut [i64]) {
        match place.checked_sub(self.volume) {
            Some(number) => position.copy_from_slice(&self.keys[number * position.len()..][..position.len()]),
            None => position.iter_mut().zip(&self.sides).rev().for_each(|(coordinate, &side)| {
                (*coordinate, place) = ((place % side as usize) as i64, place / side as usize);
            }),
        }
    }
}
