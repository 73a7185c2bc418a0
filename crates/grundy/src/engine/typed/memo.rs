//! A cell for each position of a typed rule: in an array for a box at the origin, and in a hash table beyond it.

use hashbrown::HashTable;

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
