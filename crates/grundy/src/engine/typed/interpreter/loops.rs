//! Clauses, and the loops that need no collection to be built: over ranges, subsets and partitions.
//!
//! A loop's body returns whether to go on, and so does the loop. A loop *runs out* unless its body may end it, as that
//! of `any` does. One that runs out is held to the limit on turns before it starts.

use super::arena::len;
use super::{Evaluated, Run, Stop, TURN};
use crate::engine::typed::sets::{Span, merge};
use crate::engine::typed::tree::{Clause, Node, Op};
use crate::engine::typed::{Compiled, Fault, Item, MOST_MOVES};

/// Any larger number has more partitions than a position may have turns.
const LARGEST_PARTITIONED: i64 = 94;

type Body<'a, 'b> = dyn FnMut(&mut Run<'a>, i64) -> Evaluated<bool> + 'b;

/// The number of ways to choose `size` of `count` things, or at least the limit on turns.
fn choices(count: usize, size: usize) -> u64 {
    let mut ways = 1;
    for chosen in 0..size.min(count - size) as u64 {
        ways = ways * (count as u64 - chosen) / (chosen + 1);
        if ways > MOST_MOVES {
            break;
        }
    }
    ways
}

impl<'a> Run<'a> {
    /// Runs `body` once for each way through the clauses.
    pub(super) fn each_way(
        &mut self,
        clauses: &[Clause],
        runs_out: bool,
        body: &mut dyn FnMut(&mut Self) -> Evaluated<bool>,
    ) -> Evaluated<bool> {
        for (place, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::If(condition) => {
                    if self.evaluate(condition)? == 0 {
                        return Ok(true);
                    }
                }
                Clause::Let(slot, node) => self.state.slots[*slot] = self.evaluate(node)?,
                Clause::Unpack(slots, node) => {
                    let collection = self.evaluate(node)?;
                    if len(collection) != slots.len() {
                        return Err(Fault::WrongLength.into());
                    }
                    for (index, &slot) in slots.iter().enumerate() {
                        self.state.slots[slot] = self.state.arena.member(&node.ty, collection, index);
                    }
                }
                Clause::For(slot, over) => {
                    return self.each_member(over, runs_out, &mut |run, member| {
                        run.state.slots[*slot] = member;
                        let result = run.each_way(&clauses[place + 1..], runs_out, body);
                        if let Err(Stop::Fault(_)) = result {
                            run.failed_loops.push(*slot);
                        }
                        result
                    });
                }
            }
        }
        body(self)
    }

    pub(super) fn each_member(&mut self, over: &Node, runs_out: bool, body: &mut Body<'a, '_>) -> Evaluated<bool> {
        match &over.op {
            Op::Numbers(items) => {
                if let [Item::Range(least, most)] = &items[..] {
                    let span = (self.evaluate(least)?, self.evaluate(most)?);
                    return self.each_number(span, runs_out, body);
                }
                let (spans, mut goes_on) = (self.spans(items)?, true);
                for &span in &spans {
                    goes_on = goes_on && self.each_number(span, runs_out, body)?;
                }
                self.state.spare_spans.push(spans);
                Ok(goes_on)
            }
            Op::Subsets { of, size } => self.each_subset(of, size.as_deref(), body),
            Op::Partitions(of) => self.each_partition(of, body),
            _ => {
                let collection = self.evaluate(over)?;
                for index in 0..len(collection) {
                    let member = self.state.arena.member(&over.ty, collection, index);
                    if !self.turn(self.state.arena.cells.len(), member, body)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }

    /// One turn of a loop, after which the cells from `start` on are freed.
    #[inline]
    fn turn(&mut self, start: usize, member: i64, body: &mut Body<'a, '_>) -> Evaluated<bool> {
        self.count_turns(1)?;
        self.spend(TURN)?;
        let goes_on = body(self, member)?;
        self.state.arena.cut_back(start);
        Ok(goes_on)
    }

    fn each_number(&mut self, (least, most): Span, runs_out: bool, body: &mut Body<'a, '_>) -> Evaluated<bool> {
        if runs_out && least <= most && most.abs_diff(least) >= MOST_MOVES {
            return Err(Fault::ManyMoves.into());
        }
        for number in least..=most {
            if !self.turn(self.state.arena.cells.len(), number, body)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The runs of numbers that some items hold, rising. The buffer goes back to the spare ones after use.
    pub(super) fn spans(&mut self, items: &[Item<Node>]) -> Evaluated<Vec<Span>> {
        let mut spans = self.state.spare_spans.pop().unwrap_or_default();
        spans.clear();
        for item in items {
            let item = item.map(&mut |node| self.evaluate(node).map(Compiled::Number))?;
            self.state.lister.item(&item, &[], (i64::MIN, i64::MAX), &mut spans)?;
            if let Item::Divisors(Compiled::Number(number)) = item {
                self.spend(100 * number.unsigned_abs().isqrt().isqrt())?;
            }
            self.make_room(spans.len())?;
        }
        merge(&mut spans);
        Ok(spans)
    }

    /// The smaller subsets come first, and those of one size in dictionary order of their places.
    fn each_subset(&mut self, of: &Node, size: Option<&Node>, body: &mut Body<'a, '_>) -> Evaluated<bool> {
        let whole = self.evaluate(of)?;
        let count = len(whole);
        let (sizes, turns) = match size.map(|size| self.evaluate(size)).transpose()? {
            None => (0..=count, 1 << count.min(63)),
            Some(size) if (0..=count as i64).contains(&size) => {
                (size as usize..=size as usize, choices(count, size as usize))
            }
            Some(_) => return Ok(true),
        };
        if turns > MOST_MOVES {
            return Err(Fault::ManySubsets.into());
        }
        let mut places = Vec::new();
        for size in sizes {
            places.clear();
            places.extend(0..size);
            loop {
                self.make_room(size)?;
                let arena = &mut self.state.arena;
                let start = arena.cells.len();
                places.iter().for_each(|&place| arena.cells.push(arena.members(whole)[place]));
                if !self.turn(start, self.state.arena.since(start), body)? {
                    return Ok(false);
                }
                // The last place that can move right does so, and those after it close up.
                let Some(moving) = (0..size).rfind(|&index| places[index] < count - size + index) else { break };
                places[moving] += 1;
                (moving + 1..size).for_each(|index| places[index] = places[index - 1] + 1);
            }
        }
        Ok(true)
    }

    /// In dictionary order, from all ones to the number itself.
    fn each_partition(&mut self, of: &Node, body: &mut Body<'a, '_>) -> Evaluated<bool> {
        let mut parts = match self.evaluate(of)? {
            ..0 => return Ok(true),
            sum @ 0..=LARGEST_PARTITIONED => vec![1; sum as usize],
            _ => return Err(Fault::ManySubsets.into()),
        };
        loop {
            self.make_room(parts.len())?;
            let start = self.state.arena.cells.len();
            self.state.arena.cells.extend_from_slice(&parts);
            if !self.turn(start, self.state.arena.since(start), body)? {
                return Ok(false);
            }
            // The last part but one grows, and what is left of the two is cut into parts as small as may be.
            let (Some(last), Some(before)) = (parts.pop(), parts.pop()) else { return Ok(true) };
            let (least, mut rest) = (before + 1, before + last);
            while rest >= 2 * least {
                parts.push(least);
                rest -= least;
            }
            parts.push(rest);
        }
    }
}
