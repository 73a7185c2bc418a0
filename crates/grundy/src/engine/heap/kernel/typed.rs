//! Typed rules on one heap that amount to no set or code.

use std::ops::Range;
use std::sync::Arc;

use super::Kernel;
use super::multiset::Multiset;
use super::scattered::Scattered;
use crate::base::error::{ErrorKind, Flow, Halt, Result};
use crate::base::job::Work;
use crate::engine::cache::Cached;
use crate::engine::heap::{Table, each_width};
use crate::engine::typed::{BLOCK, Block, Machine, Marks, Program, Progression, RuleSearch, Unrolled, Visitor};

/// A shorter stretch of the table is cheaper to mark afresh than to slide.
const SHORTEST_WINDOW: u64 = 48;

pub(super) struct Typed {
    machine: Machine,
    options: Options,
    /// The marks have room for the values of this many heaps.
    seen: usize,
    /// For heaps with a move that does not go down.
    search: Option<Box<RuleSearch>>,
    /// In a subtraction game, until its amounts fail or come in long runs: their kernel, and the heap that they
    /// are listed up to.
    scattered: Option<(Scattered, usize)>,
    unrolled: Option<Unrolled>,
}

/// The values of one heap's options.
#[derive(Default)]
struct Options {
    marks: Marks,
    /// The stretches of the table whose values are in `stretched`. From heap to heap, each moves little.
    windows: Vec<Range<usize>>,
    stretched: Multiset,
}

impl Options {
    /// Moves a window, and returns how many heaps came or went.
    #[inline(always)]
    fn slide(&mut self, table: &Table, window: usize, new: Range<usize>) -> usize {
        if window == self.windows.len() {
            self.windows.push(0..0);
        }
        let old = std::mem::replace(&mut self.windows[window], new.clone());
        // Most often both ends creep upwards.
        if old.start <= new.start && new.start <= old.end && old.end <= new.end {
            (old.end..new.end).for_each(|heap| self.stretched.add(table.get(heap) as usize));
            (old.start..new.start).for_each(|heap| self.stretched.remove(table.get(heap) as usize));
            return (new.end - old.end) + (new.start - old.start);
        }
        let only_in = |a: &Range<usize>, b: &Range<usize>| [a.start..a.end.min(b.start), a.start.max(b.end)..a.end];
        let mut moved = 0;
        for came in only_in(&new, &old) {
            moved += came.len();
            came.for_each(|heap| self.stretched.add(table.get(heap) as usize));
        }
        for went in only_in(&old, &new) {
            moved += went.len();
            went.for_each(|heap| self.stretched.remove(table.get(heap) as usize));
        }
        moved
    }
}

impl Typed {
    pub fn new(program: &Arc<Program>) -> Self {
        let scattered = program.is_subtraction().then(Default::default);
        let (machine, unrolled) = (Machine::new(program), Unrolled::new(program));
        Self { machine, options: Options::default(), seen: 0, search: None, scattered, unrolled }
    }

    /// Adds a whole block of heaps, if the rule is unrolled. Says whether it could.
    fn next_block(&mut self, table: &mut Table, work: &mut Work) -> Result<bool> {
        match self.unrolled.as_mut().and_then(|unrolled| unrolled.block(table.len(), work)) {
            Some(Block::Moves(moves)) => {
                work.spend((4 * BLOCK * (1 + moves.len())) as u64)?;
                self.options.marks.fit(moves.len() as u32);
                each_width!(table, values => for turn in 0..BLOCK {
                    // A negative number is past the end of the table.
                    let options = moves.iter().filter_map(|column| values.get(column[turn] as usize));
                    let options = options.fold(0u64, |options, &value| options | 1 << value);
                    values.push((options.trailing_ones() as u8).into());
                });
            }
            Some(Block::Ranges(ranges)) => {
                for turn in 0..BLOCK {
                    let moved = self.options.slide(table, 0, ranges.at(turn));
                    work.spend(40 + 10 * moved as u64)?;
                    let value = self.options.stretched.mex() as u32;
                    self.options.marks.fit(value);
                    table.push(value)?;
                }
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    /// The amounts that the heaps below `end` can take, in rising order.
    fn amounts(machine: &mut Machine, end: usize, work: &mut Work) -> Result<Option<Vec<usize>>> {
        struct Taken<'a>(i64, Vec<usize>, &'a mut Work);
        impl Visitor for Taken<'_> {
            fn work(&mut self) -> &mut Work {
                self.2
            }
            fn option(&mut self, parts: &[i64]) -> Flow {
                self.1.push(usize::try_from(self.0 - parts[0]).ok().filter(|&amount| amount > 0).ok_or(Halt::Enough)?);
                Ok(())
            }
            fn line(&mut self, line: Progression) -> Flow {
                if line.count < 8 * SHORTEST_WINDOW { line.one_by_one(self) } else { Err(Halt::Enough) }
            }
        }
        let mut taken = Taken(end as i64 - 1, Vec::new(), work);
        match Halt::was_enough(machine.options(&[taken.0], &mut taken)) {
            Ok(false) => {
                taken.1.sort_unstable();
                taken.1.dedup();
                Ok(Some(taken.1))
            }
            // A fault is met again heap by heap, and so at the first heap that has it.
            Err(error) if !matches!(error.kind(), ErrorKind::Input | ErrorKind::Size) => Err(error),
            _ => Ok(None),
        }
    }

    fn next_value(&mut self, table: &Table, len: usize, work: &mut Work) -> Result<u32> {
        let heap = table.len();
        work.spend(50)?;
        self.options.marks.clear();
        let mut visit = Visit { table, options: &mut self.options, windows: 0, work };
        if !Halt::was_enough(self.machine.options(&[heap as i64], &mut visit))? {
            return Ok(visit.mex());
        }
        let search = self.search.get_or_insert_with(|| Box::new(RuleSearch::new(self.machine.program())));
        search.make_room(&[len as i64 - 1], work);
        let (progress, held) = (work.progress, work.held);
        work.held += table.bytes();
        let value = search.value(&[heap as i64], work);
        (work.progress, work.held) = (progress, held);
        value
    }
}

impl Kernel for Typed {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        while let Some((scattered, listed)) = self.scattered.as_mut().filter(|_| table.len() < len) {
            let end = 2 * table.len() + 1024;
            if table.len() < *listed {
                scattered.extend(table, len.min(*listed), work)?;
            } else if let Some(amounts) = Self::amounts(&mut self.machine, end, work)? {
                scattered.take(amounts);
                *listed = end;
            } else {
                self.scattered = None;
            }
        }
        self.options.marks.fit(table.largest_from(self.seen));
        self.seen = table.len();
        while table.len() < len {
            if table.len().is_multiple_of(64) {
                work.progress.done = table.len() as u64;
                work.afford(table.bytes() + 256 + self.bytes())?;
            }
            if table.len().is_multiple_of(BLOCK) && table.len() + BLOCK <= len && self.next_block(table, work)? {
                continue;
            }
            let value = self.next_value(table, len, work)?;
            self.options.marks.fit(value);
            table.push(value)?;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        let amounts = self.scattered.as_ref().map_or(0, |(scattered, _)| scattered.bytes());
        let search = self.search.as_ref().map_or(0, |search| search.bytes());
        self.machine.bytes() + self.options.marks.bytes() + self.options.stretched.bytes() + amounts + search
    }
}

/// Gathers the options of the heap after the table. It has had enough at a part that is not in the table.
struct Visit<'a> {
    table: &'a Table,
    options: &'a mut Options,
    /// How many windows are in place for this heap.
    windows: usize,
    work: &'a mut Work,
}

impl Visit<'_> {
    /// Moves the next window, and returns how many heaps came or went.
    fn slide(&mut self, new: Range<usize>) -> usize {
        self.windows += 1;
        self.options.slide(self.table, self.windows - 1, new)
    }

    fn mex(mut self) -> u32 {
        let used = self.windows;
        while self.windows < self.options.windows.len() {
            self.slide(0..0);
        }
        let Options { marks, windows, stretched } = self.options;
        windows.truncate(used);
        if used == 0 {
            return marks.mex_from(0);
        }
        let mut lent = Vec::new();
        while marks.contains(stretched.mex()) {
            lent.push(stretched.mex());
            stretched.add(stretched.mex());
        }
        let mex = stretched.mex();
        lent.into_iter().for_each(|value| stretched.remove(value));
        mex as u32
    }
}

impl Visitor for Visit<'_> {
    const XORS: bool = true;

    fn work(&mut self) -> &mut Work {
        self.work
    }

    #[inline]
    fn option(&mut self, parts: &[i64]) -> Flow {
        let value = |part: i64| (part < self.table.len() as i64).then(|| self.table.get(part as usize));
        let xor = parts.iter().try_fold(0, |xor, &part| Some(xor ^ value(part)?));
        self.options.marks.insert(xor.ok_or(Halt::Enough)?);
        Ok(())
    }

    fn line(&mut self, line: Progression) -> Flow {
        if (0..line.first.len()).any(|part| line.first[part].max(line.last(part)) >= self.table.len() as i64) {
            return Err(Halt::Enough);
        }
        let effort = match (line.first, line.steps) {
            (_, steps) if steps.iter().all(|&step| step == 0) => return self.option(line.first),
            (&[first], [1 | -1]) if line.count >= SHORTEST_WINDOW => {
                let low = first.min(line.last(0)) as usize;
                10 * self.slide(low..low + line.count as usize) as u64
            }
            ([_] | [_, _], _) => {
                each_width!(self.table, values => mark_line(&mut self.options.marks, values, line, 0..line.count as i64));
                3 * line.count
            }
            _ => return line.one_by_one(self),
        };
        Ok(self.work.spend(effort)?)
    }

    fn some_of(&mut self, line: Progression, turns: &[i32]) -> Flow {
        let is_known = |part: usize| line.first[part].max(line.last(part)) < self.table.len() as i64;
        if !matches!(line.first.len(), 1 | 2) || !(0..line.first.len()).all(is_known) {
            return line.some(turns, self);
        }
        let turns = turns.iter().map(|&turn| i64::from(turn));
        each_width!(self.table, values => mark_line(&mut self.options.marks, values, line, turns));
        Ok(())
    }
}

/// For a line of one part or two.
fn mark_line<T: Copy + Into<u32>>(
    marks: &mut Marks,
    values: &[T],
    line: Progression,
    turns: impl Iterator<Item = i64> + Clone,
) {
    let part = |part: usize| {
        let (first, step) = (line.first[part], line.steps[part]);
        turns.clone().map(move |turn| values[(first + step * turn) as usize].into())
    };
    match line.first.len() {
        1 => marks.extend(part(0)),
        _ => marks.extend(part(0).zip(part(1)).map(|(a, b): (u32, u32)| a ^ b)),
    }
}
