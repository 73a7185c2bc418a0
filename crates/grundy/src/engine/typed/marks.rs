//! A set of small numbers that is emptied in no time.

#[derive(Default)]
pub(crate) struct Marks {
    /// A number is in the set if its cell has the present stamp.
    cells: Vec<u32>,
    stamp: u32,
}

impl Marks {
    pub fn bytes(&self) -> u64 {
        4 * self.cells.len() as u64
    }

    /// Makes room for the xor of any numbers up to `largest`, plus 2.
    #[inline]
    pub fn fit(&mut self, largest: u32) {
        let len = (largest as usize + 1).next_power_of_two() + 3;
        if len > self.cells.len() {
            self.cells.resize(len, 0);
        }
    }

    pub fn clear(&mut self) {
        if self.stamp == u32::MAX {
            self.cells.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    #[inline]
    pub fn extend(&mut self, numbers: impl Iterator<Item = u32>) {
        let (cells, stamp) = (&mut self.cells[..], self.stamp);
        numbers.for_each(|number| cells[number as usize] = stamp);
    }

    #[inline]
    pub fn insert(&mut self, number: u32) {
        self.cells[number as usize] = self.stamp;
    }

    pub fn contains(&self, number: usize) -> bool {
        self.cells.get(number) == Some(&self.stamp)
    }

    /// How many numbers in a row, from `first` on, are in the set.
    pub fn mex_from(&self, first: usize) -> u32 {
        self.cells[first..].iter().take_while(|&&stamp| stamp == self.stamp).count() as u32
    }
}
