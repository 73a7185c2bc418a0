//! Runs a compiled rule, to list the options of a position.
//!
//! Where the last loop of a move only steps its result along a line, the whole line is reported at once, and the
//! receiver can walk its own table with no expression in the way. Where it has a condition, a `filter` tests that for
//! a block of its values at once.

use std::convert::Infallible;
use std::sync::Arc;

use super::filter::{BLOCK, Column, Filter};
use super::sets::{Lister, Span};
use super::tree_machine::TreeMachine;
use super::{Clause, Compiled, Expr, Fault, Item, MOST_MOVES, MOST_PARTS, Program, Set, written};
use crate::base::error::{Error, Flow, Halt};
use crate::base::job::Work;
use crate::base::words::{brief, joined, shortened};

/// A shorter line costs more to set up than to walk.
const SHORTEST_LINE: u64 = 4;
const SHORTEST_FILTERED: u64 = 16;
/// Rough cycles for one turn of a loop.
const EFFORT: u64 = 30;
const ANY: Span = (i64::MIN, i64::MAX);

/// A compiled clause.
pub(super) struct Routine {
    coordinates: Vec<Compiled>,
    /// The set over which the part is repeated, and whether the copies are all alike.
    each: Option<(Set<Compiled>, bool)>,
    loops: Vec<Set<Compiled>>,
    guard: Option<Compiled>,
    /// Whether the guard depends on the last loop. If so, it may have a filter.
    is_picky: bool,
    filter: Option<Filter>,
    /// How each coordinate changes with the last loop, if that is a line.
    steps: Option<Vec<i64>>,
}

impl Routine {
    pub fn new(clause: &Clause, arity: usize) -> Self {
        let compiled =
            |set: &Set| set.map(|expr| Ok::<_, Infallible>(expr.compile())).unwrap_or_else(|never| match never {});
        let (coordinates, last) = (|| clause.parts.iter().flatten(), arity + clause.loops.len() - 1);
        let is_plain = !clause.loops.is_empty() && clause.each.is_none();
        let picky = clause.guard.as_ref().filter(|guard| is_plain && guard.uses(last));
        Self {
            coordinates: coordinates().map(Expr::compile).collect(),
            each: clause
                .each
                .as_ref()
                .map(|each| (compiled(&each.set), coordinates().all(|expr| !expr.uses(last + 1)))),
            loops: clause.loops.iter().map(|each| compiled(&each.set)).collect(),
            guard: clause.guard.as_ref().map(Expr::compile),
            is_picky: picky.is_some(),
            filter: picky.and_then(|guard| Filter::new(guard, last)),
            steps: coordinates().map(|expr| expr.slope(last)).collect::<Option<_>>().filter(|_| is_plain),
        }
    }
}

/// The options `first`, `first + steps`, and so on. None has a negative coordinate.
#[derive(Clone, Copy)]
pub(crate) struct Progression<'a> {
    pub first: &'a [i64],
    pub steps: &'a [i64],
    /// From 1 to `i64::MAX`.
    pub count: u64,
}

impl Progression<'_> {
    pub fn last(&self, coordinate: usize) -> i64 {
        self.first[coordinate] + self.steps[coordinate] * (self.count - 1) as i64
    }

    pub fn one_by_one(self, visitor: &mut (impl Visitor + ?Sized)) -> Flow {
        let mut parts = self.first.to_vec();
        (0..self.count).try_for_each(|_| {
            visitor.work().spend(EFFORT)?;
            visitor.option(&parts)?;
            parts
                .iter_mut()
                .zip(self.steps)
                .for_each(|(coordinate, step)| *coordinate = coordinate.wrapping_add(*step));
            Ok(())
        })
    }

    /// Reports only the options that are so many steps from the first.
    pub fn some(self, turns: &[i32], visitor: &mut (impl Visitor + ?Sized)) -> Flow {
        let mut parts = self.first.to_vec();
        for &turn in turns {
            for ((coordinate, first), step) in parts.iter_mut().zip(self.first).zip(self.steps) {
                *coordinate = first.wrapping_add(step.wrapping_mul(turn.into()));
            }
            visitor.work().spend(EFFORT)?;
            visitor.option(&parts)?;
        }
        Ok(())
    }
}

/// Receives options. The same one may come more than once.
pub(crate) trait Visitor {
    /// Whether only the xor of an option's parts matters, so that many equal parts may come as one or two.
    const XORS: bool = false;
    /// Whether a line counts towards the limit on moves. A receiver that can stop early, or slide a window, needs none.
    const COUNTS_LINES: bool = false;

    fn work(&mut self) -> &mut Work;

    /// The coordinates of the parts that one move leaves, end to end.
    fn option(&mut self, parts: &[i64]) -> Flow;

    fn line(&mut self, line: Progression) -> Flow {
        line.one_by_one(self)
    }

    /// The options of a line that pass a condition, each by its number of steps from the first.
    fn some_of(&mut self, line: Progression, turns: &[i32]) -> Flow {
        line.some(turns, self)
    }
}

impl<F: FnMut(&[i64]) -> Flow> Visitor for (&mut Work, F) {
    fn work(&mut self) -> &mut Work {
        self.0
    }

    fn option(&mut self, parts: &[i64]) -> Flow {
        self.1(parts)
    }
}

pub(crate) struct Machine {
    program: Arc<Program>,
    state: State,
    /// It does all the work for a rule that has a tree.
    tree: Option<Box<TreeMachine>>,
}

#[derive(Default)]
struct State {
    variables: Vec<i64>,
    parts: Vec<i64>,
    /// For each loop, so that none allocates.
    spans: Vec<Vec<Span>>,
    lister: Lister,
    columns: Vec<Column>,
    tried: u64,
}

impl Machine {
    pub fn new(program: &Arc<Program>) -> Self {
        let loops = program.clauses.iter().map(|clause| clause.loops.len() + 1).max().unwrap_or(0);
        let state =
            State { variables: vec![0; program.arity() + loops], spans: vec![Vec::new(); loops], ..State::default() };
        Self { program: program.clone(), state, tree: program.tree.as_ref().map(|tree| TreeMachine::new(tree).into()) }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn bytes(&self) -> u64 {
        self.tree.as_ref().map_or(0, |tree| tree.bytes())
            + self.state.lister.bytes()
            + size_of_val(&self.state.columns[..]) as u64
            + self.state.spans.iter().map(|spans| 16 * spans.capacity() as u64).sum::<u64>()
    }

    /// Positions are in their flat form.
    pub fn options(&mut self, position: &[i64], visitor: &mut impl Visitor) -> Flow {
        if let Some(tree) = &mut self.tree {
            return tree.options(position, visitor);
        }
        self.state.variables[..position.len()].copy_from_slice(position);
        self.state.tried = 0;
        let (program, state) = (&*self.program, &mut self.state);
        (program.routines.iter().zip(&program.clauses))
            .try_for_each(|(routine, clause)| Walk { program, clause, routine, state, visitor }.from(0))
    }
}

/// One clause at one position.
struct Walk<'a, V> {
    program: &'a Program,
    clause: &'a Clause,
    routine: &'a Routine,
    state: &'a mut State,
    visitor: &'a mut V,
}

impl<V: Visitor> Walk<'_, V> {
    /// Runs the loops from `depth` on.
    fn from(&mut self, depth: usize) -> Flow {
        let Some(set) = self.routine.loops.get(depth) else { return self.leave() };
        let within = if self.program.is_take { (1, self.state.variables[0]) } else { ANY };
        // Most loops are one range, which needs no list.
        if let ([Item::Range(least, most)], []) = (&set.items[..], &set.all_but[..]) {
            let end = |end: &Compiled| end.value(&self.state.variables).map_err(|fault| self.failed(fault, depth));
            let (least, most) = (end(least)?.max(within.0), end(most)?.min(within.1));
            self.visitor.work().spend(2 * EFFORT)?;
            return if least <= most { self.over(depth, (least, most)) } else { Ok(()) };
        }
        let mut spans = std::mem::take(&mut self.state.spans[depth]);
        self.state
            .lister
            .list(set, &self.state.variables, within, &mut spans)
            .map_err(|fault| self.failed(fault, depth))?;
        self.visitor.work().spend(EFFORT * (1 + spans.len() as u64))?;
        spans.iter().try_for_each(|&span| self.over(depth, span))?;
        self.state.spans[depth] = spans;
        Ok(())
    }

    /// Runs the loop at `depth` over some of its members, with the later loops inside it.
    #[inline(always)]
    fn over(&mut self, depth: usize, (least, most): Span) -> Flow {
        let (slot, is_last) = (self.program.arity() + depth, depth + 1 == self.routine.loops.len());
        let count = most.abs_diff(least).saturating_add(1);
        let is_line = is_last && !self.routine.is_picky && count >= SHORTEST_LINE;
        if let Some(steps) = self.routine.steps.as_ref().filter(|_| is_line) {
            return self.line(slot, (least, most), steps);
        }
        self.count(count, depth)?;
        if let Some(filter) = self.routine.filter.as_ref().filter(|_| is_last && count >= SHORTEST_FILTERED)
            && filter.prepare(&self.state.variables, (least, most), &mut self.state.columns).is_some()
        {
            return self.in_blocks(slot, (least, most), filter);
        }
        for member in least..=most {
            self.visitor.work().spend(EFFORT)?;
            self.state.variables[slot] = member;
            if is_last { self.leave() } else { self.from(depth + 1) }?;
        }
        Ok(())
    }

    /// Runs the last loop a block at a time. The filter has been made ready for it.
    fn in_blocks(&mut self, slot: usize, (least, most): Span, filter: &Filter) -> Flow {
        let mut passing = [0; BLOCK];
        for first in (least..=most).step_by(BLOCK) {
            let (count, work) = (BLOCK.min((most - first) as usize + 1), self.visitor.work());
            work.spend(EFFORT + 4 * count as u64)?;
            let len = filter.apply(first as i32, count, &mut self.state.columns, &mut passing, work);
            let turns = &passing[..len];
            let Some(&last) = turns.last() else { continue };
            // On a line, if the two ends are sound then so is all between them.
            if let Some(steps) = &self.routine.steps
                && self.is_sound(slot, first + i64::from(last))
                && self.is_sound(slot, first)
            {
                self.visitor.some_of(Progression { first: &self.state.parts, steps, count: last as u64 + 1 }, turns)?;
                continue;
            }
            for &turn in turns {
                self.visitor.work().spend(EFFORT)?;
                self.state.variables[slot] = first + i64::from(turn);
                self.leave()?;
            }
        }
        Ok(())
    }

    /// Whether the result at a member of the last loop is a position, whatever the condition says. `parts` gets it.
    fn is_sound(&mut self, slot: usize, member: i64) -> bool {
        self.state.variables[slot] = member;
        self.state.parts.clear();
        self.push_part().is_ok() && self.state.parts.iter().all(|&coordinate| coordinate >= 0)
    }

    #[inline]
    fn count(&mut self, moves: u64, depth: usize) -> Flow {
        self.state.tried = self.state.tried.saturating_add(moves);
        if self.state.tried <= MOST_MOVES { Ok(()) } else { Err(self.failed(Fault::ManyMoves, depth)) }
    }

    /// Reports the option at the variables' present values, if there is one.
    #[inline(always)]
    fn leave(&mut self) -> Flow {
        match self.result() {
            Ok(true) if self.state.parts.iter().all(|&coordinate| coordinate >= 0) => {
                self.visitor.option(&self.state.parts)
            }
            Ok(_) => Ok(()),
            Err(fault) => Err(self.failed(fault, self.routine.loops.len())),
        }
    }

    /// Whether the condition holds. If so, `parts` has the result.
    #[inline(always)]
    fn result(&mut self) -> Result<bool, Fault> {
        if let Some(guard) = &self.routine.guard
            && guard.value(&self.state.variables)? == 0
        {
            return Ok(false);
        }
        self.state.parts.clear();
        match &self.routine.each {
            None => self.push_part()?,
            Some((set, alike)) => self.repeat_part(set, *alike)?,
        }
        Ok(true)
    }

    #[inline(always)]
    fn push_part(&mut self) -> Result<(), Fault> {
        for coordinate in &self.routine.coordinates {
            self.state.parts.push(coordinate.value(&self.state.variables)?);
        }
        Ok(())
    }

    #[inline(never)]
    fn repeat_part(&mut self, set: &Set<Compiled>, alike: bool) -> Result<(), Fault> {
        let (depth, mut spans) = (self.routine.loops.len(), Vec::new());
        self.state.lister.list(set, &self.state.variables, ANY, &mut spans)?;
        let count: u128 = spans.iter().map(|(least, most)| u128::from(most.abs_diff(*least)) + 1).sum();
        // A pair stays for an even number, since a fault or a cycle in it must still be found.
        let count = if alike && V::XORS { count.min(2 + count % 2) } else { count };
        self.state.tried = self.state.tried.saturating_add(count as u64);
        if count > MOST_PARTS as u128 {
            return Err(Fault::ManyParts);
        } else if self.state.tried > MOST_MOVES {
            return Err(Fault::ManyMoves);
        }
        spans.into_iter().flat_map(|(least, most)| least..=most).take(count as usize).try_for_each(|member| {
            self.state.variables[self.program.arity() + depth] = member;
            self.push_part()
        })
    }

    /// A line's terms are largest at its ends, so if none overflows there, none does.
    fn line(&mut self, slot: usize, (least, most): Span, steps: &[i64]) -> Flow {
        let depth = self.routine.loops.len();
        for end in [most, least] {
            self.state.variables[slot] = end;
            if !self.result().map_err(|fault| self.failed(fault, depth))? {
                return Ok(());
            }
        }
        // The turns of the loop at which no coordinate is negative.
        let (mut from, mut to) = (0, most.abs_diff(least));
        for (&start, &step) in self.state.parts.iter().zip(steps) {
            match (start, step) {
                (0.., 0..) => {}
                (0.., -1) => to = to.min(start.unsigned_abs()),
                (0.., _) => to = to.min(start.unsigned_abs() / step.unsigned_abs()),
                (_, 1..) => from = from.max(start.unsigned_abs().div_ceil(step.unsigned_abs())),
                _ => return Ok(()),
            }
        }
        let Some(count) = to.checked_sub(from).map(|more| more.saturating_add(1)) else { return Ok(()) };
        if V::COUNTS_LINES || count > i64::MAX as u64 {
            self.count(count, depth - 1)?;
        }
        let shifted = self.state.parts.iter_mut().zip(steps);
        shifted.for_each(|(start, step)| *start = start.wrapping_add(step.wrapping_mul(from as i64)));
        self.visitor.line(Progression { first: &self.state.parts, steps, count })
    }

    /// `depth` loops have a value.
    #[cold]
    fn failed(&self, fault: Fault, depth: usize) -> Halt {
        let (position, members) = self.state.variables.split_at(self.program.arity());
        let loops = self
            .clause
            .loops
            .iter()
            .zip(members)
            .take(depth)
            .map(|(each, member)| format!("{} = {member}", brief(&each.name)));
        let with = if depth == 0 { String::new() } else { format!(" with {}", joined(loops, " and ")) };
        let text = if self.program.is_take { self.program.to_string() } else { self.clause.to_string() };
        let position: String = written(position, position.len()).collect();
        let error: Error = fault.at(format!("at position {position}{with}, in `{}`", shortened(text, 100)));
        error.into()
    }
}
