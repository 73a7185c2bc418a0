//! Numbers lists of numbers, so that equal lists are one number.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::base::error::{Error, ErrorKind, Result};

#[derive(Default)]
pub(crate) struct Interner {
    /// End to end.
    items: Vec<u32>,
    ends: Vec<u32>,
    index: HashTable<u32>,
}

fn hash(list: &[u32]) -> u64 {
    FixedState::default().hash_one(list)
}

#[inline]
fn slice<'a>(items: &'a [u32], ends: &[u32], number: u32) -> &'a [u32] {
    &items[number.checked_sub(1).map_or(0, |before| ends[before as usize]) as usize..ends[number as usize] as usize]
}

impl Interner {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> u64 {
        4 * (self.items.capacity() + self.ends.capacity()) as u64 + 6 * self.index.capacity() as u64
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u32] {
        slice(&self.items, &self.ends, number)
    }

    #[inline]
    pub fn find(&self, list: &[u32]) -> Option<u32> {
        self.index.find(hash(list), |&number| self.get(number) == list).copied()
    }

    /// Lists are numbered from 0 as they first come.
    pub fn add(&mut self, list: &[u32]) -> Result<u32> {
        if let Some(number) = self.find(list) {
            return Ok(number);
        } else if self.items.len() + list.len() > i32::MAX as usize {
            return Err(Error::new(ErrorKind::Size, "there are more positions than a table can number"));
        }
        let number = self.len() as u32;
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
        self.index.insert_unique(hash(list), number, |&number| hash(slice(&self.items, &self.ends, number)));
        Ok(number)
    }
}
