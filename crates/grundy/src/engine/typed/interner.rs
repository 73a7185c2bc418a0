//! Numbers flat positions, and stores each in about a byte for each member.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::base::error::{Error, ErrorKind, Result};

/// No position has a negative number in it, so each number is stored in groups of 7 bits, the lowest first. The
/// eighth bit says that another group follows.
#[derive(Default)]
pub(crate) struct PositionInterner {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    index: HashTable<u32>,
    /// The position that is being looked for.
    wanted: Vec<u8>,
}

fn stored<'a>(bytes: &'a [u8], ends: &[usize], number: u32) -> &'a [u8] {
    let start = if number == 0 { 0 } else { ends[number as usize - 1] };
    &bytes[start..ends[number as usize]]
}

fn hash(bytes: &[u8]) -> u64 {
    FixedState::default().hash_one(bytes)
}

fn encode(position: &[i64], bytes: &mut Vec<u8>) {
    bytes.clear();
    for &number in position {
        let mut rest = number as u64;
        while rest >= 0x80 {
            bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        bytes.push(rest as u8);
    }
}

impl PositionInterner {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// With room for the index to double.
    pub fn bytes(&self) -> u64 {
        (self.bytes.capacity() + 8 * self.ends.capacity() + 18 * self.index.capacity()) as u64
    }

    pub fn find(&self, position: &[i64]) -> Option<u32> {
        let mut wanted = Vec::new();
        encode(position, &mut wanted);
        self.index.find(hash(&wanted), |&number| stored(&self.bytes, &self.ends, number) == wanted).copied()
    }

    /// Positions are numbered from 0 as they first come.
    pub fn add(&mut self, position: &[i64]) -> Result<u32> {
        let Self { bytes, ends, index, wanted } = self;
        encode(position, wanted);
        let hashed = hash(wanted);
        if let Some(&number) = index.find(hashed, |&number| stored(bytes, ends, number) == wanted) {
            return Ok(number);
        } else if ends.len() >= i32::MAX as usize {
            return Err(Error::new(ErrorKind::Size, "a search holds fewer than 2^31 long positions"));
        }
        let number = ends.len() as u32;
        bytes.extend_from_slice(wanted);
        ends.push(bytes.len());
        index.insert_unique(hashed, number, |&number| hash(stored(bytes, ends, number)));
        Ok(number)
    }

    /// Appends the position that has this number.
    pub fn get(&self, number: u32, position: &mut Vec<i64>) {
        let (mut value, mut shift) = (0, 0);
        for &byte in stored(&self.bytes, &self.ends, number) {
            value |= i64::from(byte & 0x7f) << shift;
            shift += 7;
            if byte < 0x80 {
                position.push(value);
                (value, shift) = (0, 0);
            }
        }
    }
}
