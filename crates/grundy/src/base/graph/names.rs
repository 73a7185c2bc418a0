//! The names of a graph's vertices, which are numbered as they first appear.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use unicode_normalization::char::is_combining_mark;

const NONE: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(crate) struct Names {
    /// End to end.
    text: String,
    ends: Vec<u32>,
    /// Most large graphs are numbered, and a numeral needs no hashing.
    by_number: Vec<u32>,
    by_hash: HashTable<u32>,
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || (!c.is_ascii() && is_combining_mark(c))
}

/// A bare name that would be taken for a word of the notation.
pub(crate) fn is_keyword(name: &str) -> bool {
    ["none", "at", "ground"].iter().any(|keyword| name.eq_ignore_ascii_case(keyword))
}

/// The number, if the name is one as a program would print it.
pub(crate) fn numeral(name: &str) -> Option<usize> {
    let is_plain = name.bytes().all(|c| c.is_ascii_digit()) && (name.len() == 1 || !name.starts_with('0'));
    name.parse().ok().filter(|_| is_plain)
}

fn span(ends: &[u32], vertex: u32) -> Range<usize> {
    let start = vertex.checked_sub(1).map_or(0, |before| ends[before as usize]);
    start as usize..ends[vertex as usize] as usize
}

fn hash(name: &str) -> u64 {
    FixedState::default().hash_one(name)
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, vertex: u32) -> &str {
        &self.text[span(&self.ends, vertex)]
    }

    /// The length of a name. It spares a look at the text, which in a large graph is not in the cache.
    pub fn bytes_in(&self, vertex: u32) -> usize {
        span(&self.ends, vertex).len()
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        let numbered = numeral(name).and_then(|number| self.by_number.get(number).copied());
        let hashed = || self.by_hash.find(hash(name), |&vertex| self.get(vertex) == name).copied();
        numbered.filter(|&vertex| vertex != NONE).or_else(hashed)
    }

    pub fn add(&mut self, name: &str) -> u32 {
        if let Some(vertex) = self.find(name) {
            return vertex;
        }
        let vertex = self.len() as u32;
        self.text.push_str(name);
        self.ends.push(self.text.len() as u32);
        // The array stays in proportion to the graph.
        if let Some(number) = numeral(name).filter(|&number| number < 64 * self.len()) {
            self.by_number.resize(self.by_number.len().max(number + 1), NONE);
            self.by_number[number] = vertex;
        } else {
            self.by_hash.insert_unique(hash(name), vertex, |&vertex| hash(&self.text[span(&self.ends, vertex)]));
        }
        vertex
    }
}
