//! The value of a node. Those that make collections are in `collections`.

use super::arena::len;
use super::{Evaluated, Run};
use crate::engine::typed::sets::LARGEST_PRIME;
use crate::engine::typed::tree::{Fold, Function, Generator, Node, Op, Operator, Type, Value};
use crate::engine::typed::{Binary, Fault};

/// The type of a collection's members.
pub(super) fn member_type(collection: &Node) -> &Type {
    collection.ty.member().unwrap_or(&Type::Number)
}

impl Run<'_> {
    /// Most nodes are leaves, and these cost no call.
    #[inline]
    pub(super) fn evaluate(&mut self, node: &Node) -> Evaluated {
        match node.op {
            Op::Slot(slot) => Ok(self.state.slots[slot]),
            Op::Constant(Value::Number(number)) => Ok(number),
            _ => self.operate(node),
        }
    }

    fn operate(&mut self, node: &Node) -> Evaluated {
        self.effort += 10;
        match &node.op {
            Op::If { condition, then, otherwise } => {
                let holds = self.evaluate(condition)? != 0;
                self.evaluate(if holds { then } else { otherwise })
            }
            Op::Unary(op, a) => Ok(op.apply(self.evaluate(a)?)?),
            Op::Binary(op, a, b) => match (op, self.evaluate(a)?) {
                (Binary::And, 0) => Ok(0),
                (Binary::Or, a) if a != 0 => Ok(a),
                (_, a) => Ok(op.apply(a, self.evaluate(b)?)?),
            },
            Op::Function(function, a) => self.function(*function, a),
            Op::Operator(op, a, b) => Ok(op.apply(self.evaluate(a)?, self.evaluate(b)?)?),
            Op::Chain(first, links) => {
                let mut last = self.evaluate(first)?;
                for (sign, next) in links {
                    let before = std::mem::replace(&mut last, self.evaluate(next)?);
                    if !sign.holds(before, last) {
                        return Ok(0);
                    }
                }
                Ok(1)
            }
            Op::Compare(sign, a, b) => {
                let (left, right) = (self.evaluate(a)?, self.evaluate(b)?);
                self.spend(len(left).min(len(right)) as u64)?;
                Ok(sign.holds(self.state.arena.compare(&a.ty, left, right) as i64, 0).into())
            }
            Op::Subset { part, whole, is_proper } => self.is_subset(part, whole, *is_proper).map(i64::from),
            Op::Member(member, of) => self.is_member(member, of).map(i64::from),
            Op::Substring(part, whole) => self.is_substring(part, whole).map(i64::from),
            Op::Len(of) => Ok(len(self.evaluate(of)?) as i64),
            Op::Fold(fold, generator) => self.fold(*fold, generator),
            Op::Index(of, index) => {
                let (sequence, index) = (self.evaluate(of)?, self.evaluate(index)?);
                Ok(self.state.arena.member(&of.ty, sequence, place(sequence, index)?))
            }
            _ => self.collection(node),
        }
    }

    fn function(&mut self, function: Function, a: &Node) -> Evaluated {
        let a = self.evaluate(a)?;
        Ok(match function {
            Function::Invert => !a,
            Function::BitLength => (64 - a.unsigned_abs().leading_zeros()).into(),
            Function::OddPart => a >> (a.trailing_zeros() % 64),
            Function::PrimePi if a > LARGEST_PRIME => return Err(Fault::LongSet.into()),
            Function::PrimePi => {
                self.make_room(a.max(0) as usize / 16)
                    .map(|()| self.state.lister.primes.up_to(a.max(0) as usize).len())? as i64
            }
        })
    }

    fn is_subset(&mut self, part: &Node, whole: &Node, is_proper: bool) -> Evaluated<bool> {
        let (member, part, whole) = (member_type(part), self.evaluate(part)?, self.evaluate(whole)?);
        self.spend(10 * len(part) as u64)?;
        let is_within = self.state.arena.members(part).iter().all(|&each| self.holds(member, whole, each));
        Ok(is_within && !(is_proper && len(part) == len(whole)))
    }

    /// Whether a set holds a member.
    fn holds(&self, ty: &Type, set: i64, member: i64) -> bool {
        let arena = &self.state.arena;
        arena.members(set).binary_search_by(|&each| arena.compare(ty, each, member)).is_ok()
    }

    fn is_member(&mut self, member: &Node, of: &Node) -> Evaluated<bool> {
        let wanted = self.evaluate(member)?;
        if let Op::Numbers(items) = &of.op {
            let spans = self.spans(items)?;
            let is_held = spans.iter().any(|&(least, most)| (least..=most).contains(&wanted));
            self.state.spare_spans.push(spans);
            return Ok(is_held);
        }
        let collection = self.evaluate(of)?;
        if let Type::Set(ty) = &of.ty {
            return Ok(self.holds(ty, collection, wanted));
        }
        self.spend(len(collection) as u64)?;
        let arena = &self.state.arena;
        Ok(arena.members(collection).iter().any(|&each| arena.compare(&member.ty, each, wanted).is_eq()))
    }

    fn is_substring(&mut self, part: &Node, whole: &Node) -> Evaluated<bool> {
        let (part, whole) = (self.evaluate(part)?, self.evaluate(whole)?);
        for start in 0..(len(whole) + 1).saturating_sub(len(part)) {
            self.spend(4 + len(part) as u64 / 4)?;
            if self.state.arena.members(whole)[start..].starts_with(self.state.arena.members(part)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fold(&mut self, fold: Fold, generator: &Generator) -> Evaluated {
        let mut total = fold.of_nothing();
        self.each_way(&generator.clauses, !matches!(fold, Fold::Any | Fold::All), &mut |run| {
            let next = run.evaluate(&generator.element)?;
            total = Some(total.map_or(Ok(next), |total| fold.apply(total, next))?);
            Ok(!matches!((fold, total), (Fold::Any, Some(1)) | (Fold::All, Some(0))))
        })?;
        Ok(total.ok_or(Fault::NoMembers)?)
    }
}

/// Where an index points in a sequence.
pub(super) fn place(sequence: i64, index: i64) -> Result<usize, Fault> {
    let len = len(sequence) as i64;
    let place = if index < 0 { index + len } else { index };
    if (0..len).contains(&place) { Ok(place as usize) } else { Err(Fault::NoSuchIndex) }
}

impl Fold {
    pub(in crate::engine::typed) fn of_nothing(self) -> Option<i64> {
        match self {
            Self::Min | Self::Max => None,
            Self::All | Self::Lcm => Some(1),
            Self::Sum | Self::Any | Self::Xor | Self::Gcd => Some(0),
        }
    }

    #[inline]
    pub(in crate::engine::typed) fn apply(self, total: i64, next: i64) -> Result<i64, Fault> {
        match self {
            Self::Sum => Binary::Add.apply(total, next),
            Self::Min => Ok(total.min(next)),
            Self::Max => Ok(total.max(next)),
            Self::Any => Ok(total | i64::from(next != 0)),
            Self::All => Ok(total & i64::from(next != 0)),
            Self::Xor => Ok(total ^ next),
            Self::Gcd => Binary::Gcd.apply(total, next),
            Self::Lcm => Operator::Lcm.apply(total, next),
        }
    }
}
