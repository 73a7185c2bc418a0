//! The operations that make lists, words and sets.

use std::cmp::Ordering;

use super::arena::{handle, len, span};
use super::evaluate::{member_type, place};
use super::{Evaluated, MOST_MEMBERS, Run};
use crate::engine::typed::tree::{Generator, Node, Op, SetOperator, Type};
use crate::engine::typed::{Fault, Item};

impl Run<'_> {
    pub(super) fn collection(&mut self, node: &Node) -> Evaluated {
        match &node.op {
            Op::Constant(value) => {
                let constant = self.state.arena.constant(value);
                self.make_room(len(constant)).map(|()| constant)
            }
            Op::Slice { of, from, to, step } => self.slice(of, from.as_deref(), to.as_deref(), *step),
            Op::Concat(a, b) => {
                let pieces = [self.evaluate(a)?, self.evaluate(b)?];
                self.end_to_end(&pieces)
            }
            Op::Repeat(of, times) => self.repeat(of, times),
            Op::Put { of, index, entry } => self.put(of, index, Some(entry)),
            Op::Drop(of, index) => self.put(of, index, None),
            Op::Sorted(of) | Op::Reversed(of) => self.reorder(of, matches!(node.op, Op::Sorted(_))),
            Op::Join(words) => self.join(words),
            Op::Members(members) => {
                let first = self.state.arena.gathered.len();
                for member in members {
                    let member = self.evaluate(member)?;
                    self.state.arena.gathered.push(member);
                }
                self.finish(&node.ty, first)
            }
            Op::Collect(generator) => self.collect(&node.ty, generator),
            Op::Numbers(items) => self.numbers(items),
            Op::Sets(op, a, b) => self.sets(*op, a, b),
            Op::Factors(of) => self.factors(of),
            Op::Digits(of, base) => self.digits(of, base),
            Op::Vertices => Ok(self.state.vertices),
            Op::Edges => Ok(self.state.edges),
            Op::Adjacent(vertex) => self.adjacent(vertex),
            Op::Parts(of) => self.connected_parts(of),
            Op::Subsets { .. } | Op::Partitions(_) => {
                self.gather(&node.ty, |run, add| run.each_member(node, true, add))
            }
            _ => unreachable!("the other operations give numbers, or choose"),
        }
    }

    /// A new sequence of the members of some others.
    fn end_to_end(&mut self, pieces: &[i64]) -> Evaluated {
        self.make_room(pieces.iter().map(|&piece| len(piece)).sum())?;
        let arena = &mut self.state.arena;
        let start = arena.cells.len();
        pieces.iter().for_each(|&piece| arena.cells.extend_from_within(span(piece)));
        Ok(arena.since(start))
    }

    fn slice(&mut self, of: &Node, from: Option<&Node>, to: Option<&Node>, step: usize) -> Evaluated {
        let whole = span(self.evaluate(of)?);
        let len = whole.len() as i64;
        let mut end = |node: Option<&Node>, default| {
            let index = node.map_or(Ok(default), |node| self.evaluate(node));
            index.map(|index| if index < 0 { (index + len).max(0) } else { index.min(len) } as usize)
        };
        let (from, to) = (end(from, 0)?, end(to, len)?);
        let slice = handle(whole.start + from, to.saturating_sub(from));
        if step == 1 {
            return Ok(slice);
        }
        self.make_room(span(slice).len())?;
        let arena = &mut self.state.arena;
        let start = arena.cells.len();
        span(slice).step_by(step).for_each(|place| arena.cells.push(arena.cells[place]));
        Ok(arena.since(start))
    }

    fn repeat(&mut self, of: &Node, times: &Node) -> Evaluated {
        let (sequence, times) = (self.evaluate(of)?, self.evaluate(times)?);
        let times = if len(sequence) == 0 { 0 } else { times.clamp(0, MOST_MEMBERS as i64 + 1) as usize };
        self.make_room(len(sequence).saturating_mul(times))?;
        let arena = &mut self.state.arena;
        let start = arena.cells.len();
        (0..times).for_each(|_| arena.cells.extend_from_within(span(sequence)));
        Ok(arena.since(start))
    }

    /// Replaces one entry by another, or by nothing.
    fn put(&mut self, of: &Node, index: &Node, entry: Option<&Node>) -> Evaluated {
        let (sequence, index) = (self.evaluate(of)?, self.evaluate(index)?);
        let middle = match entry {
            None => 0,
            Some(entry) if of.ty == Type::Word => self.evaluate(entry)?,
            Some(entry) => {
                let entry = self.evaluate(entry)?;
                self.state.arena.cells.push(entry);
                handle(self.state.arena.cells.len() - 1, 1)
            }
        };
        let (whole, before) = (span(sequence), place(sequence, index)?);
        let after = handle(whole.start + before + 1, whole.len() - before - 1);
        self.end_to_end(&[handle(whole.start, before), middle, after])
    }

    fn reorder(&mut self, of: &Node, sorts: bool) -> Evaluated {
        let collection = self.evaluate(of)?;
        self.make_room(len(collection))?;
        let arena = &mut self.state.arena;
        let first = arena.gathered.len();
        arena.gathered.extend(arena.cells[span(collection)].iter().rev());
        if sorts {
            arena.sort_gathered(if of.ty == Type::Word { &Type::Number } else { member_type(of) }, first, false);
        }
        Ok(arena.collect(first))
    }

    fn join(&mut self, words: &Node) -> Evaluated {
        let words = span(self.evaluate(words)?);
        let letters = self.state.arena.cells[words.clone()].iter().fold(0, |sum, &word| len(word).saturating_add(sum));
        self.spend(words.len() as u64)?;
        self.make_room(letters)?;
        let arena = &mut self.state.arena;
        let start = arena.cells.len();
        words.for_each(|place| arena.cells.extend_from_within(span(arena.cells[place])));
        Ok(arena.since(start))
    }

    /// Makes a list or a set of what was gathered from `first` on.
    fn finish(&mut self, ty: &Type, first: usize) -> Evaluated {
        self.make_room(self.state.arena.gathered.len() - first)?;
        if let Type::Set(member) = ty {
            self.state.arena.sort_gathered(member, first, true);
        }
        Ok(self.state.arena.collect(first))
    }

    fn collect(&mut self, ty: &Type, generator: &Generator) -> Evaluated {
        self.gather(ty, |run, add| {
            run.each_way(&generator.clauses, true, &mut |run| {
                run.evaluate(&generator.element).and_then(|member| add(run, member))
            })
        })
    }

    /// Makes a list or a set of the members that `list` adds.
    fn gather(
        &mut self,
        ty: &Type,
        list: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self, i64) -> Evaluated<bool>) -> Evaluated<bool>,
    ) -> Evaluated {
        let (first, kept) = (self.state.arena.gathered.len(), self.state.arena.kept);
        let holds_collections = ty.member() != Some(&Type::Number);
        let listed = list(self, &mut |run, member| {
            let arena = &mut run.state.arena;
            arena.gathered.push(member);
            if holds_collections {
                arena.kept = arena.cells.len();
            }
            if arena.gathered.len() - first > MOST_MEMBERS {
                return Err(Fault::LongCollection.into());
            }
            run.make_room(1).map(|()| true)
        });
        self.state.arena.kept = kept;
        listed?;
        self.finish(ty, first)
    }

    fn numbers(&mut self, items: &[Item<Node>]) -> Evaluated {
        let spans = self.spans(items)?;
        let count: u128 = spans.iter().map(|&(least, most)| u128::from(most.abs_diff(least)) + 1).sum();
        self.make_room(usize::try_from(count).unwrap_or(usize::MAX))?;
        let arena = &mut self.state.arena;
        let start = arena.cells.len();
        spans.iter().for_each(|&(least, most)| arena.cells.extend(least..=most));
        self.state.spare_spans.push(spans);
        Ok(self.state.arena.since(start))
    }

    /// Merges two rising lists.
    fn sets(&mut self, op: SetOperator, a: &Node, b: &Node) -> Evaluated {
        let (member, mut a, mut b) = (member_type(a), span(self.evaluate(a)?), span(self.evaluate(b)?));
        // Which members stay: those of the first set alone, of both, and of the second alone.
        let (first, both, second) = match op {
            SetOperator::Union => (true, true, true),
            SetOperator::Intersection => (false, true, false),
            SetOperator::Difference => (true, false, false),
            SetOperator::SymmetricDifference => (true, false, true),
        };
        self.make_room(a.len().max(b.len()))?;
        let arena = &mut self.state.arena;
        let start = arena.cells.len();
        while !a.is_empty() && !b.is_empty() {
            let (left, right) = (arena.cells[a.start], arena.cells[b.start]);
            let order = arena.compare(member, left, right);
            match order {
                Ordering::Less if first => arena.cells.push(left),
                Ordering::Equal if both => arena.cells.push(left),
                Ordering::Greater if second => arena.cells.push(right),
                _ => {}
            }
            a.start += usize::from(order.is_le());
            b.start += usize::from(order.is_ge());
        }
        for (rest, stays) in [(a, first), (b, second)] {
            if stays {
                arena.cells.extend_from_within(rest);
            }
        }
        if arena.cells.len() - start > MOST_MEMBERS {
            Err(Fault::LongCollection.into())
        } else {
            Ok(arena.since(start))
        }
    }

    fn factors(&mut self, of: &Node) -> Evaluated {
        let number = self.evaluate(of)?;
        if number < 1 {
            return Err(Fault::NoFactors.into());
        }
        // Pollard's method takes about the fourth root of the number.
        self.spend(100 * number.isqrt().isqrt() as u64)?;
        let start = self.state.arena.cells.len();
        self.state.lister.primes.factors(number as u64, &mut self.state.arena.cells);
        Ok(self.state.arena.since(start))
    }

    fn digits(&mut self, of: &Node, base: &Node) -> Evaluated {
        let (mut rest, base) = (self.evaluate(of)?, self.evaluate(base)?);
        if rest < 0 || base < 2 {
            return Err(Fault::NoDigits.into());
        }
        let arena = &mut self.state.arena;
        let start = arena.cells.len();
        while rest > 0 || arena.cells.len() == start {
            arena.cells.push(rest % base);
            rest /= base;
        }
        arena.cells[start..].reverse();
        Ok(arena.since(start))
    }
}
