//! Compiles expressions. `None` always means that this cannot be done in lanes, and the node above then asks the
//! interpreter for its own value.

use super::builder::{Binding, Builder, Operand};
use super::clauses::{compared, literal, range};
use super::lane::Lane;
use super::layout::Layout;
use super::plan::{Branch, CACHED, Compute, Escape, Reduction, Test};
use super::sequence::Width;
use crate::engine::typed::tree::{Clause, Function, Generator, Node, Op, Operator, SetOperator, Type};
use crate::engine::typed::{Binary, Comparison};

/// What becomes of a value, which may spare it from being exact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Exact,
    /// A set that only meets packed sets, as the `t` of `s - t` does. Members that have no bit can be left out.
    Clipped,
    /// What a move leaves. A list with a negative number in it need only be marked.
    Result,
}

impl Use {
    fn if_clipped(self) -> Self {
        if self == Self::Clipped { self } else { Self::Exact }
    }
}

/// A comparison as a test, and whether its sides change places.
fn test_of(sign: Comparison) -> (Test, bool) {
    match sign {
        Comparison::Equal => (Test::Equal, false),
        Comparison::Unequal => (Test::Unequal, false),
        Comparison::Less => (Test::Less, false),
        Comparison::AtLeast => (Test::AtLeast, false),
        Comparison::Greater => (Test::Less, true),
        Comparison::AtMost => (Test::AtLeast, true),
    }
}

impl<W: Lane> Builder<'_, W> {
    pub fn width(&self, sequence: &Type, used: Use) -> Width<W> {
        let bits = if *sequence == Type::Word { self.layout.letter_bits } else { self.layout.entry_bits };
        Width::new(bits, used == Use::Result)
    }

    /// A sequence that has no steps is left to the node above, since it may well be too long for a lane.
    pub fn value(&mut self, node: &Node, used: Use) -> Option<Operand<W>> {
        self.operand(node, used, matches!(node.ty, Type::Number | Type::Set(_)))
    }

    /// The same, for a node that has none above it.
    pub fn anyhow(&mut self, node: &Node, used: Use) -> Option<Operand<W>> {
        self.operand(node, used, true)
    }

    fn operand(&mut self, node: &Node, used: Use, may_escape: bool) -> Option<Operand<W>> {
        if !Layout::packs(&node.ty) || self.failed.is_some() {
            return None;
        }
        let variables = self.variables_in(node);
        if variables.is_empty() {
            let mut flat = Vec::new();
            let evaluated = self.interpreter.flat(node, &mut flat, self.work);
            self.unless_failed(evaluated)?;
            return Some(Operand::Constant(W::narrow(self.layout.pack(
                &node.ty,
                &mut &flat[..],
                used == Use::Clipped,
            )?)));
        } else if let (Op::Slot(_), Binding::Bound { operand, .. }) = (&node.op, self.bindings[variables[0]]) {
            return Some(operand);
        }
        // Looking a value up costs about as much as one operation.
        let is_tabled = matches!(variables[..], [only] if matches!(self.bindings[only], Binding::Bound { is_small: true, .. }))
            && node.operands().iter().any(|operand| !operand.operands().is_empty())
            && used != Use::Result;
        self.hoisted(&variables, |this| {
            let direct = if is_tabled { None } else { this.attempt(|this| this.direct(node, used)) };
            if direct.is_some() || !(may_escape || is_tabled) {
                return direct;
            }
            let escape = this.escape(node, used);
            Some(this.compute(Compute::Escape(escape), &[]))
        })
    }

    /// Leaves a node to the interpreter, at the present level.
    pub fn escape(&mut self, node: &Node, used: Use) -> usize {
        let mut inputs = Vec::new();
        for slot in self.variables_in(node) {
            if let Binding::Bound { operand, .. } = self.bindings[slot] {
                inputs.push((slot, self.tree.slots[slot].clone(), self.column(operand)));
            }
        }
        // Each place starts with an argument that belongs in another, and so matches nothing.
        let places = if inputs.len() == 1 { CACHED as i64 } else { 0 };
        let cache = (0..places).map(|place| [W::of(place ^ 1), W::ZERO]).collect();
        self.plan.escapes.push(Escape { node: node.clone(), inputs, clips: used == Use::Clipped, cache });
        self.plan.escapes.len() - 1
    }

    /// One step, on the exact values of some nodes.
    fn on(&mut self, compute: Compute<W>, nodes: &[&Node]) -> Option<Operand<W>> {
        let operands = nodes.iter().map(|node| self.value(node, Use::Exact)).collect::<Option<Vec<_>>>()?;
        Some(self.compute(compute, &operands))
    }

    fn direct(&mut self, node: &Node, used: Use) -> Option<Operand<W>> {
        let zero = Operand::Constant(W::ZERO);
        if compared(node).is_some() {
            let (test, operands) = self.comparison(node)?;
            return Some(self.compute(Compute::Test(test), &operands));
        }
        match &node.op {
            Op::If { condition, then, otherwise } => {
                let condition = self.value(condition, Use::Exact)?;
                self.choice(condition, [Some(then), Some(otherwise)], used)
            }
            Op::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let (a, b) = (self.value(a, Use::Exact)?, Some(&**b));
                self.choice(a, if *op == Binary::And { [b, None] } else { [None, b] }, Use::Exact)
            }
            Op::Unary(op, a) => self.on(Compute::Unary(*op), &[a]),
            Op::Binary(Binary::Xor, a, b) => self.on(Compute::Xor, &[a, b]),
            Op::Binary(op, a, b) => self.on(Compute::Binary(*op), &[a, b]),
            Op::Operator(Operator::BitAnd, a, b) => self.on(Compute::And, &[a, b]),
            Op::Operator(Operator::BitOr, a, b) => self.on(Compute::Or, &[a, b]),
            Op::Operator(op, a, b) => self.on(Compute::Operator(*op), &[a, b]),
            Op::Function(Function::Invert, a) => self.on(Compute::Xor, &[a, &Node::number(-1)]),
            Op::Function(Function::BitLength, a) => self.on(Compute::BitLength, &[a]),
            Op::Chain(first, links) => {
                let (mut last, mut all) = (self.value(first, Use::Exact)?, Operand::Constant(W::ONE));
                for (sign, next) in links {
                    let before = std::mem::replace(&mut last, self.value(next, Use::Exact)?);
                    let (test, swaps) = test_of(*sign);
                    let holds = self.compute(Compute::Test(test), &if swaps { [last, before] } else { [before, last] });
                    all = self.compute(Compute::And, &[all, holds]);
                }
                Some(all)
            }
            Op::Subset { part, whole, is_proper: false } => {
                let operands = [self.value(part, Use::Exact)?, self.value(whole, Use::Clipped)?];
                let outside = self.compute(Compute::AndNot, &operands);
                Some(self.compute(Compute::Test(Test::Equal), &[outside, zero]))
            }
            Op::Member(_, of) if matches!(of.op, Op::Numbers(_)) => None,
            Op::Member(member, of) if matches!(of.ty, Type::Set(_)) => {
                let operands = [self.singleton(&of.ty, member, Use::Clipped)?, self.value(of, Use::Exact)?];
                let common = self.compute(Compute::And, &operands);
                Some(self.compute(Compute::Test(Test::Unequal), &[common, zero]))
            }
            Op::Member(member, of) => self.on(Compute::Holds(self.width(&of.ty, Use::Exact)), &[of, member]),
            Op::Substring(part, whole) => {
                let (whole, part) = (self.value(whole, Use::Exact)?, self.value(part, Use::Exact)?);
                let starts = self.compute(Compute::Find(self.width(&Type::Word, Use::Exact)), &[whole, part]);
                let is_empty = self.compute(Compute::Test(Test::Equal), &[part, Operand::Constant(W::ONE)]);
                let either = self.compute(Compute::Or, &[starts, is_empty]);
                Some(self.compute(Compute::Test(Test::Unequal), &[either, zero]))
            }
            Op::Len(of) if matches!(of.ty, Type::Set(_)) => self.on(Compute::Count, &[of]),
            Op::Len(of) => self.on(Compute::Len(self.width(&of.ty, Use::Exact)), &[of]),
            Op::Fold(fold, generator) => self.reduce(Reduction::Fold(*fold), generator, &node.ty, Use::Exact),
            Op::Index(of, index) => {
                let (sequence, index) = (self.value(of, Use::Exact)?, self.value(index, Use::Exact)?);
                Some(self.entry(&of.ty, sequence, index))
            }
            _ if matches!(node.ty, Type::Set(_)) => self.set(node, used.if_clipped()),
            _ if node.ty != Type::Number => self.sequence(node, used),
            _ => None,
        }
    }

    /// The test and the two sides of a comparison.
    pub fn comparison(&mut self, node: &Node) -> Option<(Test, [Operand<W>; 2])> {
        let (a, sign, b) = compared(node)?;
        // Whether a set is empty needs no count.
        if let (Op::Len(set), Comparison::Greater | Comparison::Unequal, Some(0)) = (&a.op, sign, literal(b))
            && matches!(set.ty, Type::Set(_))
        {
            return Some((Test::Unequal, [self.value(set, Use::Exact)?, Operand::Constant(W::ZERO)]));
        }
        let ((test, swaps), a, b) = (test_of(sign), self.value(a, Use::Exact)?, self.value(b, Use::Exact)?);
        Some((test, if swaps { [b, a] } else { [a, b] }))
    }

    /// Evaluates each branch only in the rows that take it. A missing branch gives the condition itself.
    fn choice(&mut self, condition: Operand<W>, branches: [Option<&Node>; 2], used: Use) -> Option<Operand<W>> {
        let mut from = [self.column(condition); 3];
        for (place, test) in [Test::Unequal, Test::Equal].into_iter().enumerate() {
            self.branch(Branch::Filter(test), &[condition, Operand::Constant(W::ZERO)]);
            let value = branches[place].map_or(Some(condition), |node| self.value(node, used))?;
            from[place + 1] = self.column(value);
            self.path.pop();
        }
        Some(Operand::Column(self.push(Compute::Merge, self.level(), from)))
    }

    fn reduce(&mut self, how: Reduction<W>, generator: &Generator, ty: &Type, used: Use) -> Option<Operand<W>> {
        let (level, depth) = (self.level(), self.path.len() - 1);
        let elements = self.clauses(&generator.clauses, false).and_then(|()| match how {
            Reduction::Union => self.singleton(ty, &generator.element, used),
            _ => self.value(&generator.element, Use::Exact),
        });
        self.unbind(&generator.clauses);
        let (elements, over) = (self.column(elements?), Some(self.level()).filter(|&over| over != level)?);
        let origins = self.origins(depth);
        self.path.truncate(depth + 1);
        Some(Operand::Column(self.push(Compute::Reduce { over, how }, level, [origins, elements, elements])))
    }

    /// An entry of a list, or a letter as a word.
    pub fn entry(&mut self, ty: &Type, sequence: Operand<W>, index: Operand<W>) -> Operand<W> {
        let width = self.width(ty, Use::Exact);
        let entry = self.compute(Compute::Get(width), &[sequence, index]);
        if *ty == Type::Word { self.compute(Compute::Single(width), &[entry]) } else { entry }
    }

    fn singleton(&mut self, set: &Type, member: &Node, used: Use) -> Option<Operand<W>> {
        let operand = self.value(member, Use::Exact)?;
        let universe = self.layout.universe(set).map(|universe| self.new_list(universe.iter().copied()));
        Some(self.compute(Compute::Singleton { universe, clips: used == Use::Clipped }, &[operand]))
    }

    fn set(&mut self, node: &Node, used: Use) -> Option<Operand<W>> {
        match &node.op {
            Op::Sets(SetOperator::Difference, a, b) => {
                // `s - a - b` is `s - (a | b)`, which is one look-up if `a` and `b` depend on the same loop alone.
                if let Op::Sets(SetOperator::Difference, whole, first) = &a.op
                    && self.variables_in(first) == self.variables_in(b)
                {
                    let both = Node { ty: node.ty.clone(), op: Op::Sets(SetOperator::Union, first.clone(), b.clone()) };
                    let operands = [self.value(whole, used)?, self.value(&both, Use::Clipped)?];
                    return Some(self.compute(Compute::AndNot, &operands));
                }
                let operands = [self.value(a, used)?, self.value(b, Use::Clipped)?];
                Some(self.compute(Compute::AndNot, &operands))
            }
            Op::Sets(SetOperator::Intersection, a, b) => {
                let uses = if matches!(b.op, Op::Slot(_)) { [Use::Clipped, used] } else { [used, Use::Clipped] };
                let operands = [self.value(a, uses[0])?, self.value(b, uses[1])?];
                Some(self.compute(Compute::And, &operands))
            }
            Op::Sets(op, a, b) => {
                let operands = [self.value(a, used)?, self.value(b, used)?];
                Some(self.compute(if *op == SetOperator::Union { Compute::Or } else { Compute::Xor }, &operands))
            }
            Op::Members(members) => {
                let mut set = self.singleton(&node.ty, members.first()?, used)?;
                for member in &members[1..] {
                    let next = self.singleton(&node.ty, member, used)?;
                    set = self.compute(Compute::Or, &[set, next]);
                }
                Some(set)
            }
            Op::Collect(generator) => self.reduce(Reduction::Union, generator, &node.ty, used),
            Op::Numbers(_) if self.layout.universe(&node.ty).is_none() => {
                let (least, most) = range(node)?;
                self.on(Compute::Span { clips: used == Use::Clipped }, &[least, most])
            }
            _ => None,
        }
    }

    fn sequence(&mut self, node: &Node, used: Use) -> Option<Operand<W>> {
        let width = self.width(&node.ty, used);
        let (compute, operands) = match &node.op {
            Op::Slice { of, from, to, step: 1 } => {
                let (start, end) = (Node::number(0), Node::number(i64::MAX));
                let ends = [from.as_deref().unwrap_or(&start), to.as_deref().unwrap_or(&end)];
                return self.on(Compute::Slice(width), &[of, ends[0], ends[1]]);
            }
            Op::Concat(a, b) => (Compute::Concat, vec![self.value(a, used)?, self.value(b, used)?]),
            Op::Put { of, index, entry } => (
                if node.ty == Type::Word { Compute::Replace(width) } else { Compute::Put(width) },
                vec![self.value(of, used)?, self.value(index, Use::Exact)?, self.value(entry, Use::Exact)?],
            ),
            Op::Drop(of, index) => (Compute::Drop(width), vec![self.value(of, used)?, self.value(index, Use::Exact)?]),
            Op::Sorted(of) if of.ty == node.ty => {
                (Compute::Sorted { width, drops_zeros: false }, vec![self.value(of, used)?])
            }
            Op::Reversed(of) if of.ty == node.ty => (Compute::Reversed(width), vec![self.value(of, used)?]),
            Op::Members(members) => {
                let mut list = self.on(Compute::Single(width), &[members.first()?])?;
                for member in &members[1..] {
                    let next = self.on(Compute::Single(width), &[member])?;
                    list = self.compute(Compute::Concat, &[list, next]);
                }
                return Some(list);
            }
            Op::Collect(generator) if generator.clauses.iter().all(keeps_order) => {
                return self.reduce(Reduction::Append(width), generator, &node.ty, used);
            }
            _ => return None,
        };
        Some(self.compute(compute, &operands))
    }
}

/// Whether lanes meet a clause's members in the order that the interpreter does.
fn keeps_order(clause: &Clause) -> bool {
    !matches!(clause, Clause::For(_, over) if !matches!(over.ty.member(), Some(Type::Number | Type::Word)))
}
