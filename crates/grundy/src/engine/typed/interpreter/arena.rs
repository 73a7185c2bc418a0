//! Where the interpreter keeps lists, words and sets, so that making one allocates nothing.
//!
//! Every value is one `i64`. A number is itself. A collection is a *handle*, which says where its members lie in the
//! arena; they are numbers, letters, or handles in turn. Only its type tells what a value is. Members never change, so
//! a slice shares those of the whole, and all that a turn of a loop made is freed at once by cutting the arena back.

use std::cmp::Ordering;
use std::ops::Range;

use crate::engine::typed::flat::{is_simple, members, next};
use crate::engine::typed::tree::{Type, Value};

/// `| start: 32 | length: 32 |`
pub(super) fn handle(start: usize, len: usize) -> i64 {
    (start as i64) << 32 | len as i64
}

pub(super) fn len(handle: i64) -> usize {
    handle as u32 as usize
}

pub(super) fn span(handle: i64) -> Range<usize> {
    let start = (handle >> 32) as usize;
    start..start + len(handle)
}

#[derive(Default)]
pub(super) struct Arena {
    pub cells: Vec<i64>,
    /// The members of the collections that are being made, the innermost last.
    pub gathered: Vec<i64>,
    /// The cells below this are still wanted, whichever loop made them.
    pub kept: usize,
}

impl Arena {
    pub fn members(&self, collection: i64) -> &[i64] {
        &self.cells[span(collection)]
    }

    /// A letter of a word is a word itself.
    pub fn member(&self, ty: &Type, collection: i64, index: usize) -> i64 {
        let place = span(collection).start + index;
        if *ty == Type::Word { handle(place, 1) } else { self.cells[place] }
    }

    /// The collection of the cells from `start` on.
    pub fn since(&self, start: usize) -> i64 {
        handle(start, self.cells.len() - start)
    }

    /// Frees the cells from `start` on.
    pub fn cut_back(&mut self, start: usize) {
        self.cells.truncate(start.max(self.kept));
    }

    /// Makes a collection of what was gathered from `first` on.
    pub fn collect(&mut self, first: usize) -> i64 {
        let start = self.cells.len();
        self.cells.extend_from_slice(&self.gathered[first..]);
        self.gathered.truncate(first);
        self.since(start)
    }

    /// Puts what was gathered from `first` on in rising order, and for a set drops the repeats.
    pub fn sort_gathered(&mut self, member: &Type, first: usize, is_set: bool) {
        let mut gathered = std::mem::take(&mut self.gathered);
        gathered[first..].sort_unstable_by(|&a, &b| self.compare(member, a, b));
        if is_set {
            let mut end = first;
            for place in first..gathered.len() {
                if end == first || self.compare(member, gathered[end - 1], gathered[place]).is_ne() {
                    gathered[end] = gathered[place];
                    end += 1;
                }
            }
            gathered.truncate(end);
        }
        self.gathered = gathered;
    }

    /// In dictionary order.
    #[inline]
    pub fn compare(&self, ty: &Type, a: i64, b: i64) -> Ordering {
        if matches!(ty, Type::Number) { a.cmp(&b) } else { self.compare_collections(ty, a, b) }
    }

    fn compare_collections(&self, ty: &Type, a: i64, b: i64) -> Ordering {
        let (a, b) = (self.members(a), self.members(b));
        let Some(member) = ty.member().filter(|_| !is_simple(ty)) else { return a.cmp(b) };
        let mut orders = a.iter().zip(b).map(|(&a, &b)| self.compare(member, a, b));
        orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
    }

    pub fn constant(&mut self, value: &Value) -> i64 {
        let first = self.gathered.len();
        match value {
            Value::Number(number) => return *number,
            Value::Word(letters) => self.gathered.extend(letters.iter().map(|&letter| letter as i64)),
            Value::List(members) | Value::Set(members) => {
                for member in members {
                    let member = self.constant(member);
                    self.gathered.push(member);
                }
            }
        }
        self.collect(first)
    }

    /// Takes one value off a flat form.
    pub fn load(&mut self, ty: &Type, flat: &mut &[i64]) -> i64 {
        let Some(member) = ty.member() else { return next(flat) };
        let first = self.gathered.len();
        if is_simple(ty) {
            self.gathered.extend_from_slice(members(flat));
        } else {
            for _ in 0..next(flat) {
                let member = self.load(member, flat);
                self.gathered.push(member);
            }
        }
        self.collect(first)
    }

    /// Appends the flat form of a value.
    pub fn store(&self, ty: &Type, value: i64, flat: &mut Vec<i64>) {
        let Some(member) = ty.member() else { return flat.push(value) };
        flat.push(len(value) as i64);
        if is_simple(ty) {
            flat.extend_from_slice(self.members(value));
        } else {
            self.members(value).iter().for_each(|&each| self.store(member, each, flat));
        }
    }

    /// The length of that flat form. A list may hold one long word many times, so this can be far more than the arena.
    pub fn flat_len(&self, ty: &Type, value: i64) -> u64 {
        match ty.member() {
            None => 1,
            Some(_) if is_simple(ty) => 1 + len(value) as u64,
            Some(member) => self.members(value).iter().fold(1, |sum, &each| sum + self.flat_len(member, each)),
        }
    }
}
