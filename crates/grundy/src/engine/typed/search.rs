//! Finds values by depth-first search with a memo. The stack is its own, since play may be millions of moves long.
//!
//! A position is expanded at most twice: once to put its unknown parts on the stack, and once to take the mex. A rule
//! that has a tree is searched by `keyed` instead.

use std::sync::Arc;

use super::keyed::KeyedSearch;
use super::memo::{KNOWN, Memo, OPEN, Stretch, UNKNOWN};
use super::rays::Rays;
use super::{Machine, Marks, Program, Progression, Visitor};
use crate::base::error::{Error, ErrorKind, Flow, Halt, Result};
use crate::base::job::Work;
use crate::base::words::{joined, shortened};
use crate::engine::cache::Cached;

pub(super) const LONGEST_PLAY: usize = 20_000_000;
/// The most cells in a box that is made before any search, and in one that play has shown the need for.
const LARGEST_BOX: u64 = 1 << 25;
const LARGEST_GROWN_BOX: u64 = 1 << 30;
/// A larger box is first thought of when so many positions lie outside it.
const FIRST_CROWD: usize = 1024;
const MOST_HASHED: usize = u32::MAX as usize - 1;

pub(crate) struct RuleSearch {
    machine: Machine,
    keyed: Option<KeyedSearch>,
    memo: Memo,
    /// When so many positions are hashed, a larger box is thought of again.
    crowd: usize,
    rays: Rays,
    marks: Marks,
    stack: Vec<usize>,
    /// Where on the stack the open positions are. Each is one move from the one before.
    path: Vec<usize>,
    solved: u64,
    /// The largest first coordinate that the last question met.
    pub highest: i64,
}

impl Cached for RuleSearch {
    type Rule = Arc<Program>;

    fn new(program: &Arc<Program>) -> Self {
        let mut marks = Marks::default();
        marks.fit(0);
        let memo = Memo::new(vec![0; program.arity()]);
        let keyed = program.tree.as_ref().map(KeyedSearch::new);
        Self {
            machine: Machine::new(program),
            keyed,
            memo,
            crowd: FIRST_CROWD,
            rays: Rays::default(),
            marks,
            stack: Vec::new(),
            path: Vec::new(),
            solved: 0,
            highest: 0,
        }
    }

    fn bytes(&self) -> u64 {
        self.memo.bytes()
            + self.rays.bytes()
            + self.marks.bytes()
            + self.machine.bytes()
            + self.keyed.as_ref().map_or(0, KeyedSearch::bytes)
    }
}

impl RuleSearch {
    /// Starts afresh with a box that holds `corner`, unless the present one does, or that would be too large.
    pub fn make_room(&mut self, corner: &[i64], work: &Work) {
        if self.keyed.is_some() || self.memo.in_box(corner.iter().copied()).is_some() {
            return;
        }
        // Doubling keeps a series of rising questions from starting afresh each time.
        let grown = |(&coordinate, &side): (&i64, &i64)| {
            if coordinate < side { side } else { coordinate.saturating_add(1).max(2 * side) }
        };
        let sides: Vec<i64> = corner.iter().zip(&self.memo.sides).map(grown).collect();
        if sides
            .iter()
            .try_fold(1u64, |volume, &side| volume.checked_mul(side as u64))
            .is_some_and(|volume| volume <= LARGEST_BOX.min(work.room() / 16))
        {
            (self.memo, self.rays, self.crowd) = (Memo::new(sides), Rays::default(), FIRST_CROWD);
        }
    }

    /// Play may leave the box, as when tokens move from one heap to another. Lines are quick only inside it.
    fn grow_box(&mut self, work: &mut Work) -> Result<()> {
        self.crowd = 2 * self.memo.hashed();
        let most = LARGEST_GROWN_BOX.min(work.room().saturating_sub(self.bytes()) / 16);
        let Some(mut larger) = self.memo.in_larger_box(most) else { return Ok(()) };
        for place in &mut self.stack {
            *place = larger.place_of(&self.memo, *place);
        }
        let effort = 10 * self.memo.cells.len() as u64;
        (self.memo, self.rays, self.crowd) = (larger, Rays::default(), FIRST_CROWD);
        work.spend(effort)
    }

    pub fn value(&mut self, position: &[i64], work: &mut Work) -> Result<u32> {
        self.value_within(position, u64::MAX, work).map(Option::unwrap_or_default)
    }

    /// `None` if it would take more than `moves` moves, or for a tree so many positions. What was learned is kept.
    pub fn value_within(&mut self, position: &[i64], moves: u64, work: &mut Work) -> Result<Option<u32>> {
        self.highest = position[0];
        if let Some(keyed) = &mut self.keyed {
            return keyed.value(position, moves, work);
        }
        let mut place = self.memo.place(position);
        if self.memo.cells[place] < KNOWN {
            self.stack.push(place);
            let ended = self.run(moves, work);
            self.path.drain(..).for_each(|open| self.memo.cells[self.stack[open]] = UNKNOWN);
            self.stack.clear();
            self.stack.shrink_to(1 << 12);
            self.path.shrink_to(1 << 12);
            ended?;
            // The box may have grown.
            place = self.memo.place(position);
        }
        Ok(self.memo.cells[place].checked_sub(KNOWN))
    }

    fn run(&mut self, mut allowance: u64, work: &mut Work) -> Result<()> {
        let mut position = [0; super::MOST_VARIABLES];
        let position = &mut position[..self.memo.sides.len()];
        while let Some(&place) = self.stack.last() {
            let top = self.stack.len() - 1;
            if self.memo.hashed() >= self.crowd {
                self.grow_box(work)?;
                continue;
            } else if self.memo.cells[place] >= KNOWN {
                self.stack.pop();
                continue;
            } else if self.path.last() != Some(&top) {
                self.memo.cells[place] = OPEN;
                self.path.push(top);
            }
            self.memo.position(place, position);
            self.highest = self.highest.max(position[0]);
            if self.path.len() > LONGEST_PLAY {
                return Err(endless(&self.shown(place)));
            }
            (work.progress.done, work.progress.searching) = (self.solved + self.path.len() as u64, true);
            work.spend(100)?;
            self.marks.clear();
            self.rays.union.clear();
            let beside = self.marks.bytes() + self.rays.bytes() + self.machine.bytes() + 16 * self.path.len() as u64;
            work.afford(self.memo.bytes() + beside)?;
            let Self { memo, rays, marks, stack, .. } = self;
            let mut expansion =
                Expansion { memo, rays, marks, stack, work, beside, allowance: &mut allowance, again: None };
            let stopped = Halt::was_enough(self.machine.options(position, &mut expansion));
            match (stopped, expansion.again) {
                (Err(error), _) if error.kind() == ErrorKind::Size && self.path.len() == 1 => return Err(error),
                (Err(error), _) => return Err(error.knowing(format!("{} positions are solved", self.solved))),
                (_, Some(again)) => return Err(self.cycle(again)),
                (Ok(true), _) => return Ok(()),
                (Ok(false), _) => self.settle(place, top),
            }
        }
        Ok(())
    }

    /// Takes the mex if every part was known, and otherwise puts the parts in order.
    fn settle(&mut self, place: usize, top: usize) {
        match &mut self.stack[top + 1..] {
            [] => {
                let value = match self.rays.union.is_empty() {
                    true => self.marks.mex_from(KNOWN as usize),
                    false => self.rays.mex(|value| self.marks.contains(value + KNOWN as usize)),
                };
                self.marks.fit(value);
                self.memo.cells[place] = value + KNOWN;
                self.solved += 1;
                self.stack.pop();
                self.path.pop();
            }
            // With the smallest part first, most of the others need nothing new, and the stack stays low.
            parts if parts[0] < parts[parts.len() - 1] => parts.reverse(),
            _ => {}
        }
    }

    fn shown(&self, place: usize) -> String {
        let mut position = vec![0; self.memo.sides.len()];
        self.memo.position(place, &mut position);
        self.machine.program().written(&position)
    }

    fn cycle(&self, again: usize) -> Error {
        let open = self.path.iter().map(|&open| self.stack[open]);
        let places: Vec<usize> = open.skip_while(|&place| place != again).chain([again]).collect();
        cycle(places.len(), &|step| self.shown(places[step]))
    }
}

pub(super) fn endless(reached: &str) -> Error {
    let message = format!("play goes on past the limit of {LONGEST_PLAY} moves, to {}", shortened(reached, 400));
    Error::new(ErrorKind::Size, message).with_hint("if the rule can grow for ever, bound it with `if`")
}

/// `shown` writes each of the `len` positions of a cycle, whose first is its last too.
pub(super) fn cycle(len: usize, shown: &dyn Fn(usize) -> String) -> Error {
    let shown = |steps: std::ops::Range<usize>| joined(steps.map(|step| shortened(shown(step), 400)), " -> ");
    let cycle = match len {
        ..=12 => shown(0..len),
        _ => format!("{} -> … -> {}, in {} moves", shown(0..6), shown(len - 4..len), len - 1),
    };
    Error::illegal(format!("play can return to a position, and so need never end: {cycle}"))
        .with_hint("rule out one of these moves with `if`, or begin the rule with `loopy` to allow draws")
}

/// Marks the values of one position's options, and puts unknown parts on the stack.
struct Expansion<'a> {
    memo: &'a mut Memo,
    rays: &'a mut Rays,
    marks: &'a mut Marks,
    stack: &'a mut Vec<usize>,
    work: &'a mut Work,
    /// The search's other bytes.
    beside: u64,
    allowance: &'a mut u64,
    /// An open position that a move leads back to.
    again: Option<usize>,
}

impl Expansion<'_> {
    #[inline]
    fn allow(&mut self, moves: u64) -> Flow {
        *self.allowance = self.allowance.checked_sub(moves).ok_or(Halt::Enough)?;
        Ok(())
    }

    /// The value in a cell, if it is known.
    #[inline]
    fn need(&mut self, place: usize) -> std::result::Result<Option<u32>, Halt> {
        match self.memo.cells[place] {
            UNKNOWN => {
                self.stack.push(place);
                self.work.afford(self.memo.bytes() + 16 * self.stack.len() as u64 + self.beside)?;
                if self.memo.hashed() >= MOST_HASHED {
                    return Err(Error::new(ErrorKind::Size, "a search holds fewer than 2^32 positions").into());
                }
                Ok(None)
            }
            OPEN => {
                self.again = Some(place);
                Err(Halt::Enough)
            }
            cell => Ok(Some(cell - KNOWN)),
        }
    }

    /// The places of a line whose options have one part or two, all in the box.
    #[inline]
    fn stretches(&self, line: Progression) -> Option<(Stretch, Option<Stretch>)> {
        match line.first.len() {
            len if len == self.memo.sides.len() => Some((self.memo.stretch(line, 0)?, None)),
            len if len == 2 * self.memo.sides.len() => {
                Some((self.memo.stretch(line, 0)?, Some(self.memo.stretch(line, 1)?)))
            }
            _ => None,
        }
    }

    /// Marks the values at some turns of a line. If any part is not known, the marks will not be used.
    #[inline]
    fn mark(
        &mut self,
        part: Stretch,
        other: Option<Stretch>,
        turns: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone,
    ) -> Flow {
        self.work.spend(2 * turns.len() as u64)?;
        let (cells, mut least) = (&self.memo.cells[..], KNOWN);
        match other {
            // Whole cells are marked, so that one look afterwards tells whether any was not known.
            None => self.marks.extend(turns.clone().map(|turn| cells[part.place(turn)])),
            Some(other) => self.marks.extend(turns.clone().map(|turn| {
                let (a, b) = (cells[part.place(turn)], cells[other.place(turn)]);
                least = least.min(a.min(b));
                (a.saturating_sub(KNOWN) ^ b.saturating_sub(KNOWN)) + KNOWN
            })),
        }
        if least == KNOWN && !self.marks.contains(UNKNOWN as usize) && !self.marks.contains(OPEN as usize) {
            return Ok(());
        }
        for stretch in std::iter::once(part).chain(other) {
            // The highest place goes on the stack first.
            let mut need = |turn| self.need(stretch.place(turn)).map(drop);
            if stretch.stride > 0 {
                turns.clone().rev().try_for_each(need)
            } else {
                turns.clone().try_for_each(&mut need)
            }?;
        }
        Ok(())
    }
}

impl Visitor for Expansion<'_> {
    const XORS: bool = true;
    const COUNTS_LINES: bool = true;

    fn work(&mut self) -> &mut Work {
        self.work
    }

    #[inline]
    fn option(&mut self, parts: &[i64]) -> Flow {
        self.allow(1)?;
        let mut xor = Some(0);
        for part in parts.chunks_exact(self.memo.sides.len()) {
            let place = self.memo.place(part);
            xor = self.need(place)?.zip(xor).map(|(value, xor)| value ^ xor);
        }
        if let Some(xor) = xor {
            self.marks.insert(xor + KNOWN);
        }
        Ok(())
    }

    fn line(&mut self, line: Progression) -> Flow {
        if line.count > *self.allowance {
            return Err(Halt::Enough);
        }
        let Some((part, other)) = self.stretches(line) else { return line.one_by_one(self) };
        self.allow(line.count)?;
        if other.is_none()
            && let Some(effort) = self.rays.take(line, part, &self.memo.cells)
        {
            return Ok(self.work.spend(effort)?);
        }
        self.mark(part, other, 0..line.count as usize)
    }

    fn some_of(&mut self, line: Progression, turns: &[i32]) -> Flow {
        let Some((part, other)) = self.stretches(line) else { return line.some(turns, self) };
        self.allow(turns.len() as u64)?;
        self.mark(part, other, turns.iter().map(|&turn| turn as usize))
    }
}
