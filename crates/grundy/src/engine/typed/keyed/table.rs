//! A hash table from keys to small numbers, with each entry in one lane: `| key | cell: 12 |`.
//!
//! Eight entries make a bucket, which is filled from its start, and overflows into the next. A bucket of `u64` is one
//! cache line. Since the table is from two to four fifths full, a position takes 10 to 20 bytes, or twice that in `u128`.

use crate::base::error::Result;
use crate::base::job::reserve;
use crate::engine::typed::packed::{Lane, SPARE_BITS};

/// The other spare bit is part of a key here.
const CELL_BITS: u32 = SPARE_BITS - 1;
pub(super) const LARGEST_CELL: u32 = (1 << CELL_BITS) - 1;
const BUCKET: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket<W>([W; BUCKET]);

pub(super) struct KeyTable<W> {
    /// A power of 2 of them.
    buckets: Vec<Bucket<W>>,
    /// A hash loses this many bits to become the number of a bucket.
    shift: u32,
    len: usize,
}

/// Where an entry is, or would go, until the table next changes.
#[derive(Clone, Copy)]
pub(super) struct Place(usize, usize);

fn cell<W: Lane>(entry: W) -> u32 {
    entry.number() as u32 & LARGEST_CELL
}

impl<W: Lane> KeyTable<W> {
    pub fn new() -> Self {
        Self { buckets: vec![Bucket::default(); 16], shift: 60, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.buckets[..]) as u64
    }

    #[inline(always)]
    fn home(&self, key: W) -> usize {
        let folded = key.number() as u64 ^ ((key.wide() >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let mixed = folded.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }

    /// The cell of a key that is in its own bucket, and otherwise 0. With no branch on what it reads, a processor
    /// fetches the buckets of many keys at once.
    #[inline(always)]
    pub fn glance(&self, key: W) -> u32 {
        let entries = &self.buckets[self.home(key)].0;
        cell(
            entries
                .iter()
                .fold(W::ZERO, |found, &entry| found | if entry.right(CELL_BITS) == key { entry } else { W::ZERO }),
        )
    }

    /// The place of a key, and its cell, which is 0 if it is not there.
    #[inline(always)]
    pub fn find(&self, key: W) -> (Place, u32) {
        let mut bucket = self.home(key);
        loop {
            let (entries, mut fitting) = (&self.buckets[bucket].0, 0u32);
            for (slot, &entry) in entries.iter().enumerate() {
                fitting |= u32::from((entry.right(CELL_BITS) == key) | (entry == W::ZERO)) << slot;
            }
            if fitting != 0 {
                let slot = fitting.trailing_zeros() as usize % BUCKET;
                return (Place(bucket, slot), cell(entries[slot]));
            }
            bucket = (bucket + 1) & (self.buckets.len() - 1);
        }
    }

    /// The cell is not 0, and the table must not be full.
    #[inline(always)]
    pub fn set(&mut self, Place(bucket, slot): Place, key: W, cell: u32) {
        let entry = &mut self.buckets[bucket].0[slot];
        self.len += usize::from(*entry == W::ZERO);
        *entry = key.left(CELL_BITS) | W::of(cell.into());
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len >= self.buckets.len() * BUCKET / 5 * 4
    }

    /// Doubles it, which for a moment takes three times its bytes.
    #[inline(never)]
    pub fn grow(&mut self) -> Result<()> {
        let mut buckets = Vec::new();
        reserve(&mut buckets, 2 * self.buckets.len())?;
        buckets.resize(2 * self.buckets.len(), Bucket::default());
        let mut filled = vec![0u8; buckets.len()];
        let old = std::mem::replace(&mut self.buckets, buckets);
        self.shift -= 1;
        for &entry in old.iter().flat_map(|bucket| &bucket.0).filter(|&&entry| entry != W::ZERO) {
            let mut bucket = self.home(entry.right(CELL_BITS));
            while usize::from(filled[bucket]) == BUCKET {
                bucket = (bucket + 1) & (filled.len() - 1);
            }
            self.buckets[bucket].0[usize::from(filled[bucket])] = entry;
            filled[bucket] += 1;
        }
        Ok(())
    }

    /// Each key with its cell.
    pub fn entries(&self) -> impl Iterator<Item = (W, u32)> {
        let entries = self.buckets.iter().flat_map(|bucket| bucket.0).filter(|&entry| entry != W::ZERO);
        entries.map(|entry| (entry.right(CELL_BITS), cell(entry)))
    }
}
