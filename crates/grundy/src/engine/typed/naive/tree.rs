//! The interpreter that tests hold a rule's tree to. It builds every value and every loop in full.

use std::collections::BTreeSet;

use itertools::Itertools;
use num_integer::Integer;

use super::{evaluate, members};
use crate::engine::typed::tree::{Clause, Fold, Function, Kind, Node, Op, Operator, SetOperator, Tree, Type, Value};
use crate::engine::typed::{Binary, Comparison, Expr};

/// A collection longer than this is not worth a test's time.
const LONGEST: usize = 300;

/// The parts that a move leaves, in rising order.
pub type Parts = Vec<Vec<Value>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    Fault,
    TooLarge,
}

type Result<T = Value> = std::result::Result<T, NoValue>;

fn sound<T>(value: Option<T>) -> Result<T> {
    value.ok_or(NoValue::Fault)
}

fn small(count: impl TryInto<usize>, most: usize) -> Result<usize> {
    count.try_into().ok().filter(|&count| count <= most).ok_or(NoValue::TooLarge)
}

fn each_of(value: Value) -> Vec<Value> {
    match value {
        Value::Number(_) => panic!("a number has no members"),
        Value::Word(letters) => letters.into_iter().map(|letter| Value::Word(vec![letter])).collect(),
        Value::List(members) | Value::Set(members) => members,
    }
}

fn collected(ty: &Type, members: impl IntoIterator<Item = Value>) -> Value {
    let letters = |word: Value| if let Value::Word(letters) = word { letters } else { panic!("{word} is no word") };
    match ty {
        Type::Word => Value::Word(members.into_iter().flat_map(letters).collect()),
        Type::Set(_) => Value::Set(members.into_iter().sorted().dedup().collect()),
        _ => Value::List(members.into_iter().collect()),
    }
}

fn place(len: usize, index: i64) -> Result<usize> {
    sound((0..len).find(|&place| [place as i64, place as i64 - len as i64].contains(&index)))
}

fn binary(op: Binary, a: i64, b: i64) -> Result<i64> {
    sound(evaluate(&Expr::Binary(op, Expr::Number(a).into(), Expr::Number(b).into()), &[]))
}

fn operator(op: Operator, a: i64, b: i64) -> Result<i64> {
    let (a, b) = (i128::from(a), i128::from(b));
    let value = match op {
        Operator::BitAnd => a & b,
        Operator::BitOr => a | b,
        Operator::ShiftLeft | Operator::ShiftRight if b < 0 => return Err(NoValue::Fault),
        Operator::ShiftLeft => sound((0..b.min(200)).try_fold(a, |a, _| a.checked_mul(2)))?,
        Operator::ShiftRight => (0..b.min(200)).fold(a, |a, _| a.div_euclid(2)),
        Operator::Lcm if a == 0 || b == 0 => 0,
        Operator::Lcm => (a * b).abs() / a.gcd(&b),
        Operator::Valuation if a == 0 || b < 2 => return Err(NoValue::Fault),
        Operator::Valuation => (1..).take_while(|&times| a % b.pow(times) == 0).count() as i128,
        Operator::NimProduct if a < 0 || b < 0 => return Err(NoValue::Fault),
        Operator::NimProduct => nim_product(small(a, 3)?, small(b, 3)?) as i128,
    };
    sound(value.try_into().ok())
}

fn nim_product(a: usize, b: usize) -> usize {
    let below = (0..a).cartesian_product(0..b);
    let seen = Vec::from_iter(below.map(|(x, y)| nim_product(x, b) ^ nim_product(a, y) ^ nim_product(x, y)));
    (0..).find(|value| !seen.contains(value)).unwrap()
}

fn holds<T: Ord>(sign: Comparison, a: T, b: T) -> bool {
    sign.holds(a.cmp(&b) as i64, 0)
}

fn partitions(sum: i64, least: i64) -> Vec<Vec<Value>> {
    let starting = |first: i64| partitions(sum - first, first).into_iter().map(move |rest| (first, rest));
    match sum {
        0 => vec![Vec::new()],
        _ => {
            (least..=sum).flat_map(starting).map(|(first, rest)| [vec![Value::Number(first)], rest].concat()).collect()
        }
    }
}

struct Scope<'a> {
    tree: &'a Tree,
    slots: Vec<Value>,
}

impl Scope<'_> {
    fn number(&mut self, node: &Node) -> Result<i64> {
        self.value(node).map(|value| if let Value::Number(number) = value { number } else { panic!("{value}") })
    }

    fn members(&mut self, node: &Node) -> Result<Vec<Value>> {
        let members = each_of(self.value(node)?);
        small(members.len(), LONGEST).map(|_| members)
    }

    /// Runs `body` for each way through the clauses, until it returns false.
    fn each_way(&mut self, clauses: &[Clause], body: &mut dyn FnMut(&mut Self) -> Result<bool>) -> Result<bool> {
        let Some((clause, rest)) = clauses.split_first() else { return body(self) };
        match clause {
            Clause::If(condition) if self.number(condition)? == 0 => return Ok(true),
            Clause::If(_) => {}
            Clause::Let(slot, node) => self.slots[*slot] = self.value(node)?,
            Clause::Unpack(slots, node) => {
                let members = sound(Some(self.members(node)?).filter(|members| members.len() == slots.len()))?;
                slots.iter().zip(members).for_each(|(&slot, member)| self.slots[slot] = member);
            }
            Clause::For(slot, node) => {
                for member in self.members(node)? {
                    self.slots[*slot] = member;
                    if !self.each_way(rest, body)? {
                        return Ok(false);
                    }
                }
                return Ok(true);
            }
        }
        self.each_way(rest, body)
    }

    fn value(&mut self, node: &Node) -> Result {
        match (&node.op, &node.ty) {
            (Op::Constant(value), _) => Ok(value.clone()),
            (Op::Slot(slot), _) => Ok(self.slots[*slot].clone()),
            (Op::If { condition, then, otherwise }, _) => {
                let holds = self.number(condition)? != 0;
                self.value(if holds { then } else { otherwise })
            }
            (Op::Index(of, index), _) => {
                let members = self.members(of)?;
                Ok(members[place(members.len(), self.number(index)?)?].clone())
            }
            (op, Type::Number) => self.arithmetic(op).map(Value::Number),
            (op, ty) => Ok(collected(ty, self.collection(op)?)),
        }
    }

    fn arithmetic(&mut self, op: &Op) -> Result<i64> {
        Ok(match op {
            Op::Unary(op, a) => {
                let a = self.number(a)?;
                small(a.unsigned_abs(), 1 << 30)?;
                sound(evaluate(&Expr::Unary(*op, Expr::Number(a).into()), &[]))?
            }
            Op::Binary(op, a, b) => match (op, self.number(a)?) {
                (Binary::And, 0) => 0,
                (Binary::Or, a) if a != 0 => a,
                (_, a) => binary(*op, a, self.number(b)?)?,
            },
            Op::Operator(op, a, b) => operator(*op, self.number(a)?, self.number(b)?)?,
            Op::Function(function, a) => match (function, self.number(a)?) {
                (Function::Invert, a) => -1 - a,
                (Function::BitLength, a) => (0..64).filter(|&bits| a.unsigned_abs() >= 1 << bits).count() as i64,
                (Function::OddPart, 0) => 0,
                (Function::OddPart, a) => {
                    std::iter::successors(Some(a), |a| (a % 2 == 0).then_some(a / 2)).last().unwrap()
                }
                (Function::PrimePi, a) => {
                    (0..=small(a.max(0), LONGEST)?).filter(|&n| super::is_prime(n as i128)).count() as i64
                }
            },
            Op::Chain(first, links) => {
                let mut last = self.number(first)?;
                for (sign, next) in links {
                    if !holds(*sign, std::mem::replace(&mut last, self.number(next)?), last) {
                        return Ok(0);
                    }
                }
                1
            }
            Op::Compare(sign, a, b) => holds(*sign, self.value(a)?, self.value(b)?).into(),
            Op::Subset { part, whole, is_proper } => {
                let (part, whole) = (self.members(part)?, self.members(whole)?);
                (part.iter().all(|member| whole.contains(member)) && !(*is_proper && part == whole)).into()
            }
            Op::Member(member, of) => {
                let member = self.value(member)?;
                self.members(of)?.contains(&member).into()
            }
            Op::Substring(part, whole) => {
                let (part, whole) = (self.members(part)?, self.members(whole)?);
                (0..=whole.len()).any(|start| whole[start..].starts_with(&part)).into()
            }
            Op::Len(of) => self.members(of)?.len() as i64,
            Op::Fold(fold, generator) => {
                let mut all = Vec::new();
                self.each_way(&generator.clauses, &mut |scope| {
                    let next = scope.number(&generator.element)?;
                    all.push(next);
                    Ok(!matches!((fold, next != 0), (Fold::Any, true) | (Fold::All, false)))
                })?;
                let mut all = all.into_iter();
                match fold {
                    Fold::Sum => all.try_fold(0, |a, b| binary(Binary::Add, a, b))?,
                    Fold::Min => sound(all.min())?,
                    Fold::Max => sound(all.max())?,
                    Fold::Any => all.any(|each| each != 0).into(),
                    Fold::All => all.all(|each| each != 0).into(),
                    Fold::Xor => all.fold(0, |a, b| a ^ b),
                    Fold::Gcd => all.try_fold(0, |a, b| binary(Binary::Gcd, a, b))?,
                    Fold::Lcm => all.try_fold(1, |a, b| operator(Operator::Lcm, a, b))?,
                }
            }
            _ => panic!("{op:?} gives no number"),
        })
    }

    /// The members, which the node's type then puts together.
    fn collection(&mut self, op: &Op) -> Result<Vec<Value>> {
        let numbers = |numbers: Vec<i64>| Vec::from_iter(numbers.into_iter().map(Value::Number));
        Ok(match op {
            Op::Slice { of, from, to, step } => {
                let members = self.members(of)?;
                let len = members.len() as i64;
                let from = from.as_ref().map_or(Ok(0), |from| self.number(from))?;
                let to = to.as_ref().map_or(Ok(len), |to| self.number(to))?;
                let [from, to] = [from, to].map(|end| if end < 0 { end + len } else { end });
                let kept = (0..).zip(members).filter(|(index, _)| (from..to).contains(index));
                kept.map(|(_, member)| member).step_by(*step).collect()
            }
            Op::Concat(a, b) => [self.members(a)?, self.members(b)?].concat(),
            Op::Repeat(of, times) => vec![self.members(of)?; small(self.number(times)?.max(0), LONGEST)?].concat(),
            Op::Put { of, index, entry } => {
                let mut members = self.members(of)?;
                let place = place(members.len(), self.number(index)?)?;
                members[place] = self.value(entry)?;
                members
            }
            Op::Drop(of, index) => {
                let mut members = self.members(of)?;
                members.remove(place(members.len(), self.number(index)?)?);
                members
            }
            Op::Sorted(of) => self.members(of)?.into_iter().sorted().collect(),
            Op::Reversed(of) => self.members(of)?.into_iter().rev().collect(),
            Op::Join(words) => self.members(words)?,
            Op::Members(members) => members.iter().map(|member| self.value(member)).collect::<Result<_>>()?,
            Op::Collect(generator) => {
                let mut all = Vec::new();
                self.each_way(&generator.clauses, &mut |scope| {
                    all.push(scope.value(&generator.element)?);
                    Ok(true)
                })?;
                all
            }
            Op::Numbers(items) => {
                let mut all = Vec::new();
                for item in items {
                    let item = item.map(&mut |node| self.number(node).map(Expr::Number))?;
                    for end in item.exprs() {
                        small(end.number().unwrap().unsigned_abs(), LONGEST)?;
                    }
                    all.extend(sound(members(&item, &[], 0))?);
                }
                numbers(all)
            }
            Op::Sets(op, a, b) => {
                let (a, b) = (BTreeSet::from_iter(self.members(a)?), BTreeSet::from_iter(self.members(b)?));
                Vec::from_iter(match op {
                    SetOperator::Union => &a | &b,
                    SetOperator::Intersection => &a & &b,
                    SetOperator::Difference => &a - &b,
                    SetOperator::SymmetricDifference => &a ^ &b,
                })
            }
            Op::Factors(of) => {
                let (mut rest, mut factors) = (sound(Some(self.number(of)?).filter(|&of| of > 0))?, Vec::new());
                small(rest, 10_000)?;
                while let Some(factor) = (2..=rest).find(|factor| rest % factor == 0) {
                    factors.push(factor);
                    rest /= factor;
                }
                numbers(factors)
            }
            Op::Digits(of, base) => {
                let (of, base) = (self.number(of)?, self.number(base)?);
                sound((of >= 0 && base >= 2).then_some(()))?;
                let heads = std::iter::successors(Some(of), |&head| (head >= base).then_some(head / base));
                numbers(heads.map(|head| head % base).collect_vec().into_iter().rev().collect())
            }
            Op::Subsets { of, size } => {
                let members = self.members(of)?;
                small(members.len(), 6)?;
                let size = size.as_ref().map(|size| self.number(size)).transpose()?;
                let all = members.into_iter().powerset();
                let kept = all.filter(|subset| size.is_none_or(|size| subset.len() as i64 == size));
                kept.map(|subset| collected(&of.ty, subset)).collect()
            }
            Op::Partitions(of) => {
                let sum = self.number(of)?;
                small(sum.max(0), 12)?;
                partitions(sum, 1).into_iter().map(Value::List).collect()
            }
            Op::Vertices => numbers(self.vertices()),
            Op::Edges => {
                let is_directed = self.tree.graph.as_ref().unwrap().is_directed;
                let listed = self.arcs().into_iter().filter(|[from, to]| is_directed || from <= to);
                listed.map(|pair| Value::List(numbers(pair.into()))).collect()
            }
            Op::Adjacent(of) => {
                let vertex = sound(Some(self.number(of)?).filter(|number| self.vertices().contains(number)))?;
                numbers(self.arcs().into_iter().filter(|[from, _]| *from == vertex).map(|[_, to]| to).collect())
            }
            Op::Parts(of) => self.pieces(of)?,
            _ => panic!("{op:?} gives no collection"),
        })
    }

    fn vertices(&self) -> Vec<i64> {
        self.tree.graph.as_ref().unwrap().numbers().into()
    }

    /// An edge without a direction is there both ways.
    fn arcs(&self) -> Vec<[i64; 2]> {
        let graph = self.tree.graph.as_ref().unwrap();
        let given = graph.graph.edges.iter().map(|edge| edge.map(|end| graph.number(end)));
        given.flat_map(|[a, b]| [[a, b], if graph.is_directed { [a, b] } else { [b, a] }]).collect()
    }

    fn pieces(&mut self, of: &Node) -> Result<Vec<Value>> {
        let (members, mut pieces) = (self.members(of)?, Vec::<Vec<Value>>::new());
        let touch = |a: &Value, b: &Value| match (a, b) {
            (&Value::Number(a), &Value::Number(b)) => self.arcs().contains(&[a, b]) || self.arcs().contains(&[b, a]),
            _ => each_of(a.clone()).iter().any(|end| each_of(b.clone()).contains(end)),
        };
        for member in members {
            if matches!(member, Value::Number(number) if !self.vertices().contains(&number)) {
                return Err(NoValue::Fault);
            }
            let (near, far): (Vec<_>, _) =
                pieces.into_iter().partition(|piece| piece.iter().any(|old| touch(old, &member)));
            pieces = far;
            pieces.push([near.concat(), vec![member]].concat());
        }
        Ok(pieces.into_iter().map(|piece| collected(&of.ty, piece)).sorted().collect())
    }
}

fn is_negative(value: &Value) -> bool {
    match value {
        Value::Number(number) => *number < 0,
        Value::Word(_) => false,
        Value::List(members) | Value::Set(members) => members.iter().any(is_negative),
    }
}

pub fn options(tree: &Tree, position: &[Value]) -> Result<BTreeSet<Parts>> {
    let (mut scope, mut options) = (Scope { tree, slots: position.to_vec() }, BTreeSet::new());
    scope.slots.resize(tree.slots.len(), Value::Number(0));
    for made in &tree.moves {
        scope.each_way(&made.clauses, &mut |scope| {
            let mut parts = Vec::new();
            for part in &made.parts {
                scope.each_way(&part.clauses, &mut |scope| {
                    let mut values = Vec::new();
                    for (node, variable) in part.coordinates.iter().zip(&tree.variables) {
                        values.push(match variable.kind {
                            Kind::Number => scope.value(node)?,
                            Kind::Heaps => {
                                let heaps = scope.members(node)?.into_iter().filter(|heap| *heap != Value::Number(0));
                                Value::List(heaps.sorted().collect())
                            }
                            _ => collected(&node.ty, scope.members(node)?),
                        });
                    }
                    parts.push(values);
                    Ok(true)
                })?;
            }
            parts.sort();
            if !parts.iter().flatten().any(is_negative) {
                options.insert(parts);
            }
            small(options.len(), LONGEST).map(|_| true)
        })?;
    }
    Ok(options)
}
