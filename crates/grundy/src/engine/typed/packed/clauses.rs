//! Compiles moves and their clauses. `None` always means that this cannot be done in lanes.

use super::builder::{Binding, Builder, Operand};
use super::expressions::Use;
use super::lane::Lane;
use super::layout::Layout;
use super::plan::{Action, Branch, CACHED, Compute, MovePlan, PartKeys, Test};
use super::sequence::Width;
use crate::engine::typed::interpreter::Failure;
use crate::engine::typed::tree::{Clause, Kind, Move, Node, Op, Operator, Type, Value};
use crate::engine::typed::{Binary, Comparison, Item, Unary};

/// The most members of a constant loop that a plan stores.
const MOST_LISTED: usize = 4096;

pub(super) fn literal(node: &Node) -> Option<i64> {
    if let Op::Constant(Value::Number(number)) = node.op { Some(number) } else { None }
}

fn slot_of(node: &Node) -> Option<usize> {
    if let Op::Slot(slot) = node.op { Some(slot) } else { None }
}

/// The ends of `least..most`.
pub(super) fn range(node: &Node) -> Option<(&Node, &Node)> {
    let Op::Numbers(items) = &node.op else { return None };
    if let [Item::Range(least, most)] = &items[..] { Some((least, most)) } else { None }
}

/// The `s` of `indices(s)`.
fn indexed(node: &Node) -> Option<&Node> {
    let (least, most) = range(node)?;
    let Op::Binary(Binary::Subtract, len, one) = &most.op else { return None };
    let Op::Len(of) = &len.op else { return None };
    (literal(least) == Some(0) && literal(one) == Some(1)).then_some(of)
}

/// The two sides of a comparison.
pub(super) fn compared(node: &Node) -> Option<(&Node, Comparison, &Node)> {
    match &node.op {
        Op::Chain(first, links) if links.len() == 1 => Some((first, links[0].0, &links[0].1)),
        Op::Compare(sign @ (Comparison::Equal | Comparison::Unequal), a, b) => Some((a, *sign, b)),
        _ => None,
    }
}

/// The `w` of a condition which says that `w` starts at index `i` of `s`: `s[i:i+len(w)]==w`, or `s[i]=="a"`.
fn sought(condition: &Node, s: usize, i: usize) -> Option<&Node> {
    let Op::Compare(Comparison::Equal, piece, part) = &condition.op else { return None };
    let len = if let Op::Constant(Value::Word(letters)) = &part.op { Some(letters.len() as i64) } else { None };
    let (of, start, is_as_long) = match &piece.op {
        Op::Index(of, index) => (of, index, len == Some(1)),
        Op::Slice { of, from: Some(from), to: Some(to), step: 1 } => {
            let Op::Binary(Binary::Add, start, more) = &to.op else { return None };
            let is_as_long = match &more.op {
                Op::Len(measured) => slot_of(measured).is_some() && slot_of(measured) == slot_of(part),
                _ => len.is_some() && len == literal(more),
            };
            (of, from, is_as_long && slot_of(start) == Some(i))
        }
        _ => return None,
    };
    (is_as_long && slot_of(of) == Some(s) && slot_of(start) == Some(i)).then_some(part)
}

/// The `m` of a condition which says that bit `i` of `m` is set: `m>>i&1`.
fn tested(condition: &Node, i: usize) -> Option<&Node> {
    let Op::Operator(Operator::BitAnd, shifted, one) = &condition.op else { return None };
    let Op::Operator(Operator::ShiftRight, of, by) = &shifted.op else { return None };
    (literal(one) == Some(1) && slot_of(by) == Some(i) && !of.uses(i)).then_some(of)
}

impl<W: Lane> Builder<'_, W> {
    pub fn compile_move(&mut self, made: &Move) -> Option<MovePlan<W>> {
        self.clauses(&made.clauses, true)?;
        for step in &mut self.steps {
            if let Action::Branch { into, ends_move, .. } = &mut step.action {
                *ends_move = self.path.contains(into);
            }
        }
        let (level, depth, mut parts) = (self.level(), self.path.len() - 1, Vec::new());
        for part in &made.parts {
            self.clauses(&part.clauses, false)?;
            let mut key = Operand::Constant(W::ZERO);
            for (place, node) in part.coordinates.iter().enumerate() {
                let coordinate = match self.tree.variables[place].kind {
                    Kind::Heaps => self.heaps(node),
                    _ => self.anyhow(node, Use::Result),
                }?;
                key = self.compute(Compute::Place(self.layout.fields[place]), &[key, coordinate]);
            }
            let repeated = (self.level() != level).then(|| (self.level(), self.origins(depth)));
            parts.push(PartKeys { keys: self.column(key), repeated });
            self.unbind(&part.clauses);
            self.path.truncate(depth + 1);
        }
        self.unbind(&made.clauses);
        Some(MovePlan { steps: self.end_move(), level, parts })
    }

    /// A result of heaps, in order and without zeros.
    fn heaps(&mut self, node: &Node) -> Option<Operand<W>> {
        let width = self.width(&node.ty, Use::Result);
        match &node.op {
            _ if self.is_in_order(node) => self.anyhow(node, Use::Exact),
            Op::Put { of, index, entry } if self.is_in_order(of) => {
                let others = Node { ty: node.ty.clone(), op: Op::Drop(of.clone(), index.clone()) };
                let operands = [self.anyhow(&others, Use::Exact)?, self.value(entry, Use::Exact)?];
                Some(self.compute(Compute::AddHeap(width), &operands))
            }
            _ => {
                let list = self.anyhow(node, Use::Result)?;
                Some(self.compute(Compute::Sorted { width, drops_zeros: true }, &[list]))
            }
        }
    }

    fn is_in_order(&self, node: &Node) -> bool {
        match &node.op {
            Op::Slot(slot) => self.tree.variables.get(*slot).is_some_and(|variable| variable.kind == Kind::Heaps),
            Op::Drop(of, _) | Op::Slice { of, .. } => self.is_in_order(of),
            _ => false,
        }
    }

    /// Goes down to the level that has a row for each way through the clauses.
    pub fn clauses(&mut self, mut clauses: &[Clause], are_outermost: bool) -> Option<()> {
        while let Some((clause, rest)) = clauses.split_first() {
            clauses = rest;
            match clause {
                Clause::If(condition) => self.filter(condition)?,
                Clause::Let(slot, node) if are_outermost && self.variables_in(node).is_empty() => {
                    let defined = self.interpreter.define(*slot, node, self.work);
                    self.unless_failed(defined)?;
                    self.bindings[*slot] = Binding::Defined;
                }
                Clause::Let(slot, node) => {
                    self.bindings[*slot] = Binding::Bound { operand: self.anyhow(node, Use::Exact)?, is_small: false };
                }
                Clause::Unpack(slots, node) => self.unpack(slots, node)?,
                Clause::For(slot, over) => {
                    let passing = match rest.first() {
                        Some(Clause::If(condition)) => self.attempt(|this| this.passing(*slot, over, condition)),
                        _ => None,
                    };
                    let (operand, is_small) = match passing {
                        Some(operand) => {
                            clauses = &rest[1..];
                            (operand, true)
                        }
                        None => self.members(over)?,
                    };
                    self.bindings[*slot] = Binding::Bound { operand, is_small };
                }
            }
        }
        Some(())
    }

    pub fn unbind(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            match clause {
                Clause::For(slot, _) | Clause::Let(slot, _) => self.bindings[*slot] = Binding::None,
                Clause::Unpack(slots, _) => slots.iter().for_each(|&slot| self.bindings[slot] = Binding::None),
                Clause::If(_) => {}
            }
        }
    }

    pub fn unless_failed<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        if let Err(Failure::Limit(error)) = &result {
            self.failed = Some(error.clone());
        }
        result.ok()
    }

    fn unpack(&mut self, slots: &[usize], node: &Node) -> Option<()> {
        let is_set = node.ty == Type::set(Type::Number);
        if !is_set && !matches!(node.ty, Type::List(_)) {
            return None;
        }
        let (mut whole, width) = (self.value(node, Use::Exact)?, self.width(&node.ty, Use::Exact));
        // Dividing by whether the length is right fails just where it is wrong.
        let len = self.compute(if is_set { Compute::Count } else { Compute::Len(width) }, &[whole]);
        let is_right = self.compute(Compute::Test(Test::Equal), &[len, Operand::Constant(W::of(slots.len() as i64))]);
        self.compute(Compute::Binary(Binary::Divide), &[len, is_right]);
        for (index, &slot) in slots.iter().enumerate() {
            let operand = if is_set {
                let bit = self.compute(Compute::Lowest, &[whole]);
                whole = self.compute(Compute::WithoutLowest, &[whole]);
                self.member_at(&node.ty, bit)
            } else {
                self.compute(Compute::Get(width), &[whole, Operand::Constant(W::of(index as i64))])
            };
            self.bindings[slot] = Binding::Bound { operand, is_small: is_set || self.layout.entry_bits <= 10 };
        }
        Some(())
    }

    /// The member of a set for which a bit stands.
    fn member_at(&mut self, set: &Type, bit: Operand<W>) -> Operand<W> {
        let Some(universe) = self.layout.universe(set) else { return bit };
        let universe = self.new_list(universe.iter().copied());
        self.compute(Compute::LookUp(universe), &[bit])
    }

    fn filter(&mut self, condition: &Node) -> Option<()> {
        if let Op::Binary(Binary::And, first, second) = &condition.op {
            return self.filter(first).and_then(|()| self.filter(second));
        }
        let zero = Operand::Constant(W::ZERO);
        let (test, operands) = match (&condition.op, self.attempt(|this| this.comparison(condition))) {
            (_, Some(comparison)) => comparison,
            (Op::Unary(Unary::Not, denied), None) => (Test::Equal, [self.value(denied, Use::Exact)?, zero]),
            (_, None) => (Test::Unequal, [self.value(condition, Use::Exact)?, zero]),
        };
        self.branch(Branch::Filter(test), &operands);
        Some(())
    }

    /// A loop with its condition, where the members that pass are found all at once, as the bits of a lane.
    fn passing(&mut self, slot: usize, over: &Node, condition: &Node) -> Option<Operand<W>> {
        if let Some(whole) = indexed(over)
            && let Some(part) = sought(condition, slot_of(whole)?, slot)
        {
            let width = self.width(&whole.ty, Use::Exact);
            let operands = [self.value(whole, Use::Exact)?, self.value(part, Use::Exact)?];
            let starts = self.compute(Compute::Find(width), &operands);
            return Some(self.branch(Branch::Bits(width), &[starts]));
        }
        let (least, most) = range(over)?;
        let (least @ 0..=62, most @ 0..=62) = (literal(least)?, literal(most)?) else { return None };
        let mask = Operand::Constant(W::below(most as u32 + 1) & !W::below(least as u32));
        let number = self.value(tested(condition, slot)?, Use::Exact)?;
        let bits = self.compute(Compute::And, &[number, mask]);
        Some(self.branch(Branch::Bits(Width::new(1, false)), &[bits]))
    }

    /// Starts a loop. Returns its members, and whether they are few.
    fn members(&mut self, over: &Node) -> Option<(Operand<W>, bool)> {
        let member = over.ty.member().filter(|member| Layout::packs(member))?;
        if let Some((least, most)) = range(over) {
            let is_small = |end| literal(end).is_some_and(|end| (0..CACHED as i64).contains(&end));
            let ends = [self.value(least, Use::Exact)?, self.value(most, Use::Exact)?];
            return Some((
                self.branch(Branch::Range, &ends),
                indexed(over).is_some() || is_small(least) && is_small(most),
            ));
        } else if self.variables_in(over).is_empty() {
            let list = self.listed(over, member)?;
            let is_small = list.iter().all(|&member| member < CACHED as u128);
            let list = self.new_list(list);
            return Some((self.branch(Branch::Listed(list), &[]), is_small));
        } else if let Some(members) = self.attempt(|this| this.packed_members(over)) {
            return Some(members);
        }
        let escape = self.escape(over, Use::Exact);
        Some((self.branch(Branch::Escape(escape), &[]), false))
    }

    fn listed(&mut self, over: &Node, member: &Type) -> Option<Vec<u128>> {
        let (mut list, layout) = (Vec::new(), self.layout);
        let is_whole = self.interpreter.each_member(over, self.work, &mut |mut flat| {
            let packed = layout.pack(member, &mut flat, false);
            list.extend(packed);
            packed.is_some() && list.len() <= MOST_LISTED
        });
        self.unless_failed(is_whole)?.then_some(list)
    }

    /// A loop over what is itself in a lane.
    fn packed_members(&mut self, over: &Node) -> Option<(Operand<W>, bool)> {
        match (&over.op, &over.ty) {
            (Op::Subsets { of, size: None }, _) if matches!(of.ty, Type::Set(_)) => {
                let set = self.value(of, Use::Exact)?;
                Some((self.branch(Branch::Subsets, &[set]), false))
            }
            (Op::Subsets { of, size: Some(size) }, _) if matches!(of.ty, Type::Set(_)) => {
                let operands = [self.value(of, Use::Exact)?, self.value(size, Use::Exact)?];
                Some((self.branch(Branch::SubsetsOfSize, &operands), false))
            }
            (Op::Parts(of), _) => {
                let (set, neighbours) = (self.value(of, Use::Exact)?, self.neighbours(&of.ty)?);
                let neighbours = self.new_list(neighbours);
                Some((self.branch(Branch::Pieces(neighbours), &[set]), false))
            }
            (Op::Numbers(_) | Op::Subsets { .. } | Op::Partitions(_), _) => None,
            (Op::Adjacent(_), _) if !self.holds_vertices(&over.ty) => None,
            (_, Type::Set(_)) => {
                let set = self.value(over, Use::Exact)?;
                let bit = self.branch(Branch::Bits(Width::new(1, false)), &[set]);
                Some((self.member_at(&over.ty, bit), true))
            }
            _ => {
                let (sequence, width) = (self.value(over, Use::Exact)?, self.width(&over.ty, Use::Exact));
                let len = self.compute(Compute::Len(width), &[sequence]);
                let last = self.compute(Compute::Binary(Binary::Subtract), &[len, Operand::Constant(W::ONE)]);
                let index = self.branch(Branch::Range, &[Operand::Constant(W::ZERO), last]);
                Some((self.entry(&over.ty, sequence, index), over.ty == Type::Word))
            }
        }
    }

    /// Whether every vertex has a bit.
    fn holds_vertices(&self, set: &Type) -> bool {
        let numbers = self.tree.graph.as_ref().map_or(&[][..], |graph| graph.numbers());
        numbers.iter().all(|&number| self.layout.bit(set, number as u128).is_some())
    }

    /// For each bit of a set, those that are in one piece with it. The top bit marks a number that is no vertex.
    fn neighbours(&self, set: &Type) -> Option<Vec<u128>> {
        let (layout, member) = (self.layout, set.member()?);
        let mut neighbours = vec![W::TOP.wide(); W::BITS as usize];
        if *member != Type::Number {
            let mut pairs = Vec::new();
            for &pair in layout.universe(set)? {
                pairs.push(Vec::new());
                layout.unpack(member, pair, pairs.last_mut()?);
            }
            for (bit, pair) in pairs.iter().enumerate() {
                let touches = |other: &Vec<i64>| other[1..].iter().any(|end| pair[1..].contains(end));
                neighbours[bit] = pairs.iter().rev().fold(0, |bits, other| bits << 1 | u128::from(touches(other)));
            }
            return Some(neighbours);
        }
        let graph = self.tree.graph.as_ref()?;
        for bit in graph.numbers().iter().filter_map(|&number| layout.bit(set, number as u128)) {
            neighbours[bit as usize] = 0;
        }
        for [from, to] in graph.pairs() {
            if let (Some(from), Some(to)) = (layout.bit(set, from as u128), layout.bit(set, to as u128)) {
                neighbours[from as usize] |= 1 << to;
                neighbours[to as usize] |= 1 << from;
            }
        }
        Some(neighbours)
    }
}
