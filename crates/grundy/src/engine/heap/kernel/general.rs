//! Any take-and-break code: repeating digits, many parts, and every shape of split.

use super::value_set::{mex, words_for};
use super::{Kernel, Knapsack};
use crate::base::bits::{insert, unite};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::Work;
use crate::engine::heap::{Code, Count, Digit, Shape, Table, each_width};

pub(super) struct General {
    code: Code,
    knapsacks: Vec<Knapsack>,
    /// The options that the repeating digits give. Those of a heap include those of the heap one
    /// cycle smaller, so one set is kept for each place in the cycle.
    repeating: Vec<Vec<u64>>,
    /// A byte for each value, since marks in a bitmap would wait for each other.
    marks: Vec<u8>,
    /// The largest value among the first `seen` heaps.
    largest: usize,
    seen: usize,
    /// The heap after the last that was computed.
    next: usize,
}

fn needs_knapsack(count: Count, shape: Shape) -> bool {
    shape != Shape::AllEqual && count != Count::exactly(2)
}

impl General {
    pub fn new(code: &Code) -> Self {
        let mut wanted: Vec<(Shape, Count)> = (code.digits())
            .flat_map(Digit::splits)
            .filter(|&(count, shape)| needs_knapsack(count, shape))
            .map(|(count, shape)| (shape, count))
            .collect();
        wanted.sort_by_key(|(_, count)| std::cmp::Reverse(count.parts));
        let mut knapsacks: Vec<Knapsack> = Vec::new();
        for (shape, count) in wanted {
            if !knapsacks.iter().any(|knapsack| knapsack.is_for(shape, count.or_more)) {
                knapsacks.push(Knapsack::new(shape, count.or_more, count.parts));
            }
        }
        let repeating = vec![Vec::new(); code.cycle().len()];
        Self { code: code.clone(), knapsacks, repeating, marks: Vec::new(), largest: 0, seen: 0, next: 0 }
    }

    /// The value of `heap`, from those before it.
    fn next_value(&mut self, table: &Table, heap: usize) -> usize {
        self.largest = (self.seen..heap).map(|heap| table.get(heap) as usize).fold(self.largest, usize::max);
        (self.seen, self.next) = (heap, heap + 1);
        let words = words_for(self.largest);
        let mut marks = std::mem::take(&mut self.marks);
        marks.resize(words * 64, 0);
        let mut options = vec![0; words];
        let (head, cycle) = (self.code.head(), self.code.cycle());
        if !cycle.is_empty() && heap >= head.len() {
            self.add_options(cycle, heap - head.len(), table, &mut marks, &mut options);
            let earlier = &mut self.repeating[heap % cycle.len()];
            unite(&mut options, earlier);
            earlier.clone_from(&options);
        }
        self.add_options(head, heap, table, &mut marks, &mut options);
        self.marks = marks;
        mex(&options)
    }

    /// Adds the options that `digits` give, when the first of them leaves `first_rest` tokens.
    fn add_options(&self, digits: &[Digit], first_rest: usize, table: &Table, marks: &mut [u8], options: &mut [u64]) {
        let mut marked = false;
        for (digit, rest) in digits.iter().zip((0..=first_rest).rev()) {
            if digit.allows(rest.min(1)) {
                insert(options, if rest == 0 { 0 } else { table.get(rest) as usize });
            }
            for (count, shape) in digit.splits().filter(|(count, _)| count.parts <= rest) {
                if needs_knapsack(count, shape) {
                    let fitting = self.knapsacks.iter().filter(|sack| sack.is_for(shape, count.or_more));
                    fitting.for_each(|knapsack| unite(options, knapsack.xors(count.parts, rest)));
                } else if shape == Shape::AllEqual {
                    for parts in equal_splits(count, rest) {
                        insert(options, parts % 2 * table.get(rest / parts) as usize);
                    }
                } else {
                    let most = (rest - usize::from(shape != Shape::Any)) / 2;
                    each_width!(table, values => mark_pairs(values, rest, 1..most + 1, marks));
                    marked = true;
                }
            }
        }
        if marked {
            for (word, marks) in options.iter_mut().zip(marks.chunks_exact_mut(64)) {
                *word |= marks.iter().rev().fold(0, |word, &mark| word << 1 | u64::from(mark));
                marks.fill(0);
            }
        }
    }
}

/// Sets the mark of G(a) xor G(total - a) to 1, for each a in `smaller`.
#[inline(always)]
pub(super) fn mark_pairs<T: Copy + Into<u32>>(
    values: &[T],
    total: usize,
    smaller: std::ops::Range<usize>,
    marks: &mut [u8],
) {
    if smaller.is_empty() {
        return;
    }
    let larger = &values[total + 1 - smaller.end..=total - smaller.start];
    // In two loops, so that the first can use vectors.
    let mut xors = [0; 128];
    for (smaller, larger) in values[smaller].chunks(128).zip(larger.rchunks(128)) {
        for ((xor, &a), &b) in xors.iter_mut().zip(smaller).zip(larger.iter().rev()) {
            *xor = a.into() ^ b.into();
        }
        let (fours, rest) = xors[..smaller.len()].as_chunks::<4>();
        fours.iter().for_each(|&xors| xors.into_iter().for_each(|xor| marks[xor as usize] = 1));
        rest.iter().for_each(|&xor| marks[xor as usize] = 1);
    }
}

/// The numbers of equal parts, in no order, that `count` allows and that `total` splits into.
pub(crate) fn equal_splits(count: Count, total: usize) -> impl Iterator<Item = usize> {
    let tried = if count.or_more { 1..=total.isqrt() } else { count.parts..=count.parts };
    let cofactor = move |divisor| (count.or_more && divisor * divisor != total).then_some(total / divisor);
    (tried.filter(move |&divisor| total > 0 && total.is_multiple_of(divisor)))
        .flat_map(move |divisor| std::iter::once(divisor).chain(cofactor(divisor)))
        .filter(move |&parts| count.allows(parts))
}

impl Kernel for General {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        let splitting = self.code.digits().filter(|digit| digit.shape() != Shape::AllEqual && digit.allows(2)).count();
        let digits = self.code.digits().count();
        // The options of repeating digits are carried from heap to heap, so they must be gathered from the start.
        let first = if self.repeating.is_empty() || len <= table.len() { table.len() } else { self.next };
        for heap in first..len {
            work.progress.done = heap as u64;
            work.spend(heap as u64 * splitting as u64 + (self.marks.len() + heap.isqrt() + 16 * digits) as u64)?;
            work.afford(table.bytes() + self.bytes())?;
            for place in 0..self.knapsacks.len() {
                let beside = table.bytes() + self.bytes() - self.knapsacks[place].bytes();
                self.knapsacks[place].admit(table, heap, len, beside, work)?;
            }
            let value = u32::try_from(self.next_value(table, heap));
            if heap == table.len() {
                table.push(value.map_err(|_| Error::new(ErrorKind::Size, "a table holds values below 2^32"))?)?;
            }
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        let sets = self.marks.len() as u64 * (8 + self.repeating.len() as u64) / 8;
        sets + self.knapsacks.iter().map(Knapsack::bytes).sum::<u64>()
    }
}
