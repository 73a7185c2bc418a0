//! Operations on lists and words that are packed into one lane, as `layout` draws them.
//!
//! Each gives a lane, and whether that is right. The *size* of a sequence is the number of bits that its entries take.
//! A list that a move leaves may hold a negative number, which only means that there is no such move. It is then
//! *marked* by the top bit, and the number is stored as 0.

use super::lane::Lane;

#[derive(Clone, Copy)]
pub(super) struct Width<W> {
    bits: u32,
    /// Multiplying by this and dropping 16 bits divides a size by `bits`.
    reciprocal: u32,
    /// The lowest bit of each entry.
    ones: W,
    /// Whether a negative entry marks a list. Otherwise the result is not right.
    marks: bool,
}

#[inline(always)]
fn size<W: Lane>(sequence: W) -> u32 {
    (W::BITS - 1).wrapping_sub((sequence & !W::TOP).leading_zeros()) % W::BITS
}

#[inline(always)]
pub(super) fn concat<W: Lane>(a: W, b: W) -> (W, bool) {
    let first = size(a);
    (a & W::below(first) | (b & !W::TOP).left(first) | (a | b) & W::TOP, first + size(b) <= W::BITS - 2)
}

impl<W: Lane> Width<W> {
    pub fn new(bits: u32, marks: bool) -> Self {
        let ones = (0..W::BITS / bits).fold(W::ZERO, |ones, entry| ones | W::ONE.left(entry * bits));
        Self { bits, reciprocal: (1 << 16) / bits + 1, ones, marks }
    }

    /// How many entries take so many bits.
    #[inline(always)]
    pub fn count(self, size: u32) -> W {
        W::of(((size * self.reciprocal) >> 16).into())
    }

    #[inline(always)]
    pub fn len(self, sequence: W) -> W {
        self.count(size(sequence))
    }

    /// Where an index points, in bits. It may be out of range.
    #[inline(always)]
    fn offset(self, size: u32, index: W) -> i64 {
        let offset = index.number().clamp(-256, 256) * i64::from(self.bits);
        if offset < 0 { offset + i64::from(size) } else { offset }
    }

    #[inline(always)]
    fn place(self, sequence: W, index: W) -> (u32, bool) {
        let size = size(sequence);
        let offset = self.offset(size, index);
        (offset as u32, (offset as u64) < size.into())
    }

    /// A number as an entry, and the mark that it gives its list.
    #[inline(always)]
    fn entry(self, number: W) -> (W, W, bool) {
        let mark = number & W::TOP;
        if mark == W::ZERO { (number, mark, number.right(self.bits) == W::ZERO) } else { (W::ZERO, mark, self.marks) }
    }

    #[inline(always)]
    pub fn get(self, sequence: W, index: W) -> (W, bool) {
        let (place, is_right) = self.place(sequence, index);
        (sequence.right(place) & W::below(self.bits), is_right)
    }

    #[inline(always)]
    pub fn single(self, number: W) -> (W, bool) {
        let (entry, mark, fits) = self.entry(number);
        (W::ONE.left(self.bits) | entry | mark, fits)
    }

    #[inline(always)]
    pub fn slice(self, sequence: W, from: W, to: W) -> W {
        let size = size(sequence);
        let (from, to) = (self.offset(size, from).clamp(0, size.into()), self.offset(size, to).clamp(0, size.into()));
        let kept = (to - from).max(0) as u32;
        sequence.right(from as u32) & W::below(kept) | W::ONE.left(kept)
    }

    /// Whether the entry at a place can go, which it cannot if it may be the reason for a mark.
    #[inline(always)]
    fn can_lose(self, sequence: W, place: u32) -> bool {
        (sequence & W::TOP == W::ZERO) | (sequence.right(place) & W::below(self.bits) != W::ZERO)
    }

    #[inline(always)]
    pub fn put(self, list: W, index: W, number: W) -> (W, bool) {
        let ((place, is_right), (entry, mark, fits)) = (self.place(list, index), self.entry(number));
        let changed = list & !W::below(self.bits).left(place) | entry.left(place) | mark;
        (changed, is_right & fits & self.can_lose(list, place))
    }

    /// Puts a word of any length in the place of a letter.
    #[inline(always)]
    pub fn replace(self, word: W, index: W, middle: W) -> (W, bool) {
        let (place, is_right) = self.place(word, index);
        let (head, head_fits) = concat(word & W::below(place) | W::ONE.left(place), middle);
        let (whole, fits) = concat(head, word.right(place).right(self.bits));
        (whole, is_right & head_fits & fits)
    }

    #[inline(always)]
    pub fn drop(self, sequence: W, index: W) -> (W, bool) {
        let (place, is_right) = self.place(sequence, index);
        let kept = sequence & (W::below(place) | W::TOP);
        (kept | (sequence & !W::TOP).right(self.bits) & !W::below(place), is_right & self.can_lose(sequence, place))
    }

    /// Adds an entry to a rising sequence that has no mark.
    #[inline(always)]
    fn insert_entry(self, rising: W, entry: W) -> W {
        // All entries are compared at once. With its high bit set, an entry borrows nothing from the next.
        let (highs, copies) = (self.ones.left(self.bits - 1), self.ones.wrapping_mul(&entry));
        let low_is_at_least = (rising | highs).wrapping_sub(&(copies & !highs));
        let is_at_least = low_is_at_least & !(rising ^ copies) | rising & !copies;
        let place = (!is_at_least & highs & W::below(size(rising))).count_ones() * self.bits;
        rising & W::below(place) | entry.left(place) | (rising & !W::below(place)).left(self.bits)
    }

    /// Adds a heap to rising heaps, unless it is empty.
    #[inline(always)]
    pub fn add_heap(self, heaps: W, number: W) -> (W, bool) {
        let (entry, mark, fits) = self.entry(number);
        let added = if entry == W::ZERO { heaps } else { self.insert_entry(heaps, entry) };
        (added | mark, fits & (size(heaps) + self.bits <= W::BITS - 2))
    }

    #[inline(always)]
    pub fn sorted(self, sequence: W, drops_zeros: bool) -> W {
        let (mut rest, mut rising) = (sequence & !W::TOP, W::ONE);
        while rest > W::ONE {
            let entry = rest & W::below(self.bits);
            if !(drops_zeros && entry == W::ZERO) {
                rising = self.insert_entry(rising, entry);
            }
            rest = rest.right(self.bits);
        }
        rising | sequence & W::TOP
    }

    #[inline(always)]
    pub fn reversed(self, sequence: W) -> W {
        let (mut rest, mut reversed) = (sequence & !W::TOP, W::ONE);
        while rest > W::ONE {
            reversed = reversed.left(self.bits) | rest & W::below(self.bits);
            rest = rest.right(self.bits);
        }
        reversed | sequence & W::TOP
    }

    /// The lowest bit of each entry at which `part` starts in `whole`. An empty part starts at every entry.
    #[inline(always)]
    pub fn find(self, whole: W, part: W) -> W {
        let (length, wanted) = (size(whole), size(part));
        let mut starts = self.ones & W::below((length + 1).saturating_sub(wanted.max(1)));
        for bit in 0..wanted {
            starts = starts & (whole.right(bit) ^ (part.right(bit) & W::ONE).wrapping_sub(&W::ONE));
        }
        starts
    }

    #[inline(always)]
    pub fn holds(self, list: W, number: W) -> bool {
        number.right(self.bits) == W::ZERO && self.find(list, W::ONE.left(self.bits) | number) != W::ZERO
    }
}
