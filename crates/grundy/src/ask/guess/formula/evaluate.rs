//! Works out formulas. A law that calls itself does so on a stack of its own, so that depth cannot overflow ours.

use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::arithmetic::{Outcome, Stop, Value};
use super::{Expr, Op, numeration, primes};
use crate::ask::guess::table::Tabulation;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::Work;
use crate::base::words::{brief, shortened};

/// Of the calls that wait for one another. A call whose result is just passed on does not wait.
const DEEPEST: usize = 1_000_000;
/// Of the calls that one position may make in all.
const MOST_CALLS: u64 = 50_000_000;
const LONGEST_RANGE: i64 = 1_000_000;
/// Older results are forgotten when there are this many newer ones.
const GENERATION: usize = 1 << 18;
const BYTES_IN_MEMO: u64 = 80;

type Memo = HashMap<Value, Value, FixedState>;

/// Where a call of the law finds its result.
#[derive(Clone, Copy)]
pub(in super::super) enum Known<'a> {
    Nothing,
    /// In the cells of a table before this one. If a law gives each cell from these, it gives the table by induction.
    Before(&'a Tabulation, usize),
    /// Among earlier results, by position: a number, or a list of them.
    Memo(&'a [Memo; 2]),
}

/// What an expression is worked out in.
pub(in super::super) struct Scope<'a> {
    pub variables: &'a mut Vec<Value>,
    pub known: Known<'a>,
    pub work: &'a mut Work,
}

impl Scope<'_> {
    #[inline]
    pub fn value(&mut self, expr: &Expr) -> Outcome {
        match expr {
            Expr::Number(number) => Ok(Value::Small(*number)),
            Expr::Variable(axis) => Ok(self.variables[*axis].clone()),
            Expr::Large(number) => Ok(number.clone().into()),
            Expr::Apply(op, operands) => self.apply(*op, operands),
        }
    }

    /// The value if it is defined and fits in 64 bits. Only the job's limits are errors.
    pub fn small(&mut self, expr: &Expr) -> Result<Option<i64>> {
        self.work.spend(200)?;
        match self.value(expr) {
            Err(Stop::Failed(error)) => Err(*error),
            value => Ok(value.ok().and_then(|value| value.small())),
        }
    }

    fn apply(&mut self, op: Op, operands: &[Expr]) -> Outcome {
        let truth = |holds: bool| Ok(Value::Small(holds.into()));
        match (op, operands) {
            (Op::If, [condition, then, otherwise]) => {
                let branch = if self.value(condition)?.is_true() { then } else { otherwise };
                self.value(branch)
            }
            (Op::And | Op::Or, [a, b]) => match self.value(a)? {
                a if a.is_true() == (op == Op::Or) => Ok(a),
                _ => self.value(b),
            },
            (Op::Not, [a]) => truth(!self.value(a)?.is_true()),
            (Op::Own, _) => {
                let position = self.position(operands)?;
                self.recall(position)
            }
            (Op::In | Op::NotIn, [member, list]) => truth(self.is_member(member, list)? == (op == Op::In)),
            (Op::Index, [list, index]) => self.entry(list, index),
            (Op::Each, [element, list, condition]) => self.generate(element, list, condition),
            (Op::Minus | Op::Abs | Op::Isqrt | Op::Popcount | Op::BitLength | Op::OddPart, [a]) => {
                op.on_one(&self.value(a)?)
            }
            (Op::List | Op::Range | Op::Digits, _) | (_, [] | [_] | [_, _, _, ..]) => self.call(op, operands),
            (Op::Terms | Op::Zeckendorf | Op::ZeckendorfZeros | Op::ZeckendorfShift, _) => self.call(op, operands),
            (_, [a, b]) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                if a.small().is_none() || b.small().is_none() {
                    self.work.spend(4 * a.words() * b.words())?;
                }
                op.on_two(&a, &b)
            }
        }
    }

    /// The functions that take or give lists, and those that may take long.
    #[inline(never)]
    fn call(&mut self, op: Op, operands: &[Expr]) -> Outcome {
        let arguments = operands.iter().map(|operand| self.value(operand)).collect::<Outcome<Vec<Value>>>()?;
        let work = &mut *self.work;
        let count = |count: usize| Value::Small(count as i64);
        Ok(match (op, &arguments[..]) {
            (Op::List, _) => arguments.into(),
            (Op::Len, [list]) => count(list.members()?.len()),
            (Op::Any, [list]) => count(list.members()?.iter().any(Value::is_true).into()),
            (Op::All, [list]) => count(list.members()?.iter().all(Value::is_true).into()),
            (Op::Reversed, [list]) => Vec::from_iter(list.members()?.iter().rev().cloned()).into(),
            (Op::Sorted, [list]) => {
                let mut members = list.members()?.to_vec();
                members.sort_by(Value::order);
                members.into()
            }
            (Op::Range, [least, most]) => {
                let Some(more @ ..LONGEST_RANGE) = Op::Subtract.on_two(most, least)?.small() else {
                    return Err(Stop::Limit("a list passes the limit of 10^6 members"));
                };
                work.afford(16 * more.max(0) as u64 * most.words())?;
                (0..=more).map(|step| Op::Add.on_two(least, &Value::Small(step))).collect::<Outcome<Vec<_>>>()?.into()
            }
            (Op::Isprime, [number]) => count(primes::is_prime(number, work)?.into()),
            (Op::PrimePi, [number]) => Value::Small(primes::prime_count(number, work)?),
            (Op::Factors, [number]) => primes::factors(number, work)?.into(),
            (Op::Exponents, [number]) => primes::exponents(number, work)?.into(),
            (Op::Divisors, [number]) => primes::divisors(number, work)?.into(),
            (Op::Digits, [number]) => numeration::digits(number, &Value::Small(10), work)?.into(),
            (Op::Digits, [number, base]) => numeration::digits(number, base, work)?.into(),
            (Op::Terms | Op::Zeckendorf | Op::ZeckendorfZeros | Op::ZeckendorfShift, _) => {
                numeration::apply(op, &arguments, work)?
            }
            (_, [list]) => fold(op, list.members()?, work)?,
            _ => fold(op, &arguments, work)?,
        })
    }

    fn is_member(&mut self, member: &Expr, list: &Expr) -> Outcome<bool> {
        let member = self.value(member)?;
        if let Some([least, most]) = list.as_op(Op::Range) {
            return Ok(self.value(least)?.order(&member).is_le() && member.order(&self.value(most)?).is_le());
        }
        let Some(entries) = list.as_op(Op::List) else { return Ok(self.value(list)?.members()?.contains(&member)) };
        self.work.spend(10 * entries.len() as u64)?;
        for entry in entries {
            if self.value(entry)? == member {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Of a list that is written out, only the chosen entry is worked out.
    fn entry(&mut self, list: &Expr, index: &Expr) -> Outcome {
        let index = self.value(index)?.small();
        let place = |len: usize| match index {
            Some(index) if (0..len as i64).contains(&index) => Ok(index as usize),
            Some(index) if (-(len as i64)..0).contains(&index) => Ok((len as i64 + index) as usize),
            _ => Err(Stop::Undefined("an index is out of range")),
        };
        if let Some(entries) = list.as_op(Op::List) {
            return self.value(&entries[place(entries.len())?]);
        }
        let list = self.value(list)?;
        let members = list.members()?;
        Ok(members[place(members.len())?].clone())
    }

    fn generate(&mut self, element: &Expr, list: &Expr, condition: &Expr) -> Outcome {
        let (list, slot, mut made, mut words) = (self.value(list)?, self.variables.len(), Vec::new(), 0);
        for member in list.members()? {
            self.work.spend(100)?;
            self.variables.push(member.clone());
            if self.value(condition)?.is_true() {
                let value = self.value(element)?;
                words += value.words();
                self.work.afford(16 * words)?;
                made.push(value);
            }
            self.variables.truncate(slot);
        }
        Ok(made.into())
    }

    /// The position that a call of the law names.
    fn position(&mut self, arguments: &[Expr]) -> Outcome {
        let mut coordinate = |argument: &Expr| match self.value(argument)? {
            Value::List(_) => Err(Stop::Undefined("a list stands where a number is needed")),
            number if number.is_negative() => Err(Stop::Undefined("the law is called at a negative number")),
            number => Ok(number),
        };
        match arguments {
            [heap] => coordinate(heap),
            _ => Ok(arguments.iter().map(coordinate).collect::<Outcome<Vec<_>>>()?.into()),
        }
    }

    fn recall(&self, position: Value) -> Outcome {
        let found = match self.known {
            Known::Nothing => None,
            Known::Memo([newer, older]) => newer.get(&position).or_else(|| older.get(&position)).cloned(),
            Known::Before(table, before) => {
                let coordinates = position.members().unwrap_or(std::slice::from_ref(&position));
                let place = table.place(coordinates.iter().map(|coordinate| coordinate.small().unwrap_or(-1)));
                place.filter(|&place| place < before).and_then(|place| table.cell(place)).map(Value::Small)
            }
        };
        found.ok_or(Stop::Needs(position))
    }

    /// The part of `expr` whose value is that of the whole, once its conditions are decided.
    fn last_step<'e>(&mut self, mut expr: &'e Expr) -> Outcome<&'e Expr> {
        loop {
            expr = match expr {
                Expr::Apply(Op::If, operands) => &operands[if self.value(&operands[0])?.is_true() { 1 } else { 2 }],
                Expr::Apply(op @ (Op::And | Op::Or), operands) if operands[1].has(Op::Own) => {
                    let decides = self.value(&operands[0])?.is_true() == (*op == Op::Or);
                    &operands[usize::from(!decides)]
                }
                _ => return Ok(expr),
            };
        }
    }
}

fn fold(op: Op, numbers: &[Value], work: &mut Work) -> Outcome {
    let Some((first, rest)) = numbers.split_first() else {
        return match op {
            Op::Min | Op::Max => Err(Stop::Undefined("the least or the largest of no numbers")),
            _ => Ok(Value::Small((op == Op::Lcm).into())),
        };
    };
    let mut result = if matches!(op, Op::Gcd | Op::Lcm) { Op::Abs.on_one(first)? } else { first.clone() };
    for number in rest {
        work.spend(10 * result.words() * number.words())?;
        result = op.on_two(&result, number)?;
    }
    Ok(result)
}

/// Works out a law at any positions, and remembers recent results.
pub(crate) struct Evaluator {
    expr: Arc<Expr>,
    /// For messages.
    text: Arc<str>,
    is_recursive: bool,
    memo: [Memo; 2],
    variables: Vec<Value>,
    most_calls: u64,
}

/// A call that is being worked out. It was made at `asked`, and has been passed on to `at`.
struct Call {
    asked: Value,
    at: Value,
}

impl Evaluator {
    pub(in super::super) fn new(expr: Arc<Expr>, text: Arc<str>) -> Self {
        let is_recursive = expr.has(Op::Own);
        Self { expr, text, is_recursive, memo: Default::default(), variables: Vec::new(), most_calls: MOST_CALLS }
    }

    /// Gives up sooner than the stated limit.
    pub(in super::super) fn hurried(self, most_calls: u64) -> Self {
        Self { most_calls, ..self }
    }

    /// The law at a position. For a condition, 0 is false.
    pub fn at(&mut self, position: &[u64], work: &mut Work) -> Result<i128> {
        let value = |&number: &u64| i64::try_from(number).map_or_else(|_| BigUint::from(number).into(), Value::Small);
        match self.value(&mut position.iter().map(value), work)? {
            Value::Small(number) => Ok(number.into()),
            large => large.big().ok().and_then(|large| large.try_into().ok()).ok_or_else(|| {
                let position = key(&mut position.iter().map(value));
                self.error(Stop::Limit("a value in a table passes the limit of 128 bits"), &position)
            }),
        }
    }

    pub fn at_large(&mut self, position: &[BigUint], work: &mut Work) -> Result<BigInt> {
        let value = self.value(&mut position.iter().map(|number| number.clone().into()), work)?;
        Ok(value.big().unwrap_or_default())
    }

    /// The result is a number.
    pub(in super::super) fn value(
        &mut self,
        position: &mut dyn ExactSizeIterator<Item = Value>,
        work: &mut Work,
    ) -> Result<Value> {
        work.spend(200)?;
        let position = key(position);
        let result = if self.is_recursive {
            self.recur(position.clone(), work)
        } else {
            set(&mut self.variables, &position);
            Scope { variables: &mut self.variables, known: Known::Nothing, work }.value(&self.expr)
        };
        match result {
            Ok(Value::List(_)) => Err(self.error(Stop::Undefined("the result is a list"), &position)),
            Ok(number) => Ok(number),
            Err(stop) => Err(self.error(stop, &position)),
        }
    }

    fn recur(&mut self, position: Value, work: &mut Work) -> Outcome {
        if self.memo[0].len() >= GENERATION.min((work.room() / BYTES_IN_MEMO / 8) as usize) {
            self.memo.swap(0, 1);
            self.memo[0].clear();
        }
        let mut stack = vec![Call { asked: position.clone(), at: position }];
        let mut held = 0;
        for _ in 0..self.most_calls {
            work.spend(200)?;
            let top = stack.len() - 1;
            set(&mut self.variables, &stack[top].at);
            let mut scope = Scope { variables: &mut self.variables, known: Known::Memo(&self.memo), work };
            let (is_passed_on, result) = match scope.last_step(&self.expr) {
                Ok(Expr::Apply(Op::Own, arguments)) => {
                    (true, scope.position(arguments).and_then(|at| scope.recall(at)))
                }
                Ok(step) => (false, scope.value(step)),
                Err(stop) => (false, Err(stop)),
            };
            match result {
                Err(Stop::Needs(next)) if next == stack[top].at || next == stack[top].asked => {
                    return Err(Stop::Undefined("the law calls itself in a circle"));
                }
                Err(Stop::Needs(next)) if is_passed_on => stack[top].at = next,
                Err(Stop::Needs(_)) if top == DEEPEST => {
                    return Err(Stop::Limit("the law calls itself past the limit of 10^6 levels"));
                }
                Err(Stop::Needs(next)) => {
                    held += BYTES_IN_MEMO + 16 * next.words();
                    work.afford(held)?;
                    stack.push(Call { asked: next.clone(), at: next });
                }
                Err(stop) => return Err(stop),
                Ok(value) => {
                    held += 8 * value.words();
                    self.memo[0].insert(stack.swap_remove(top).asked, value.clone());
                    if stack.is_empty() {
                        return Ok(value);
                    }
                }
            }
        }
        Err(Stop::Limit("the law calls itself past the limit of 5*10^7 times"))
    }

    fn error(&self, stop: Stop, position: &Value) -> Error {
        let place = format!("at position {}, in the formula `{}`", brief(position), shortened(&self.text, 100));
        match stop {
            Stop::Undefined(what) => Error::illegal(format!("{what} {place}"))
                .with_hint("give that case its own branch, with `if` and `else`"),
            Stop::Limit(what) => Error::new(ErrorKind::Size, format!("{what} {place}")),
            Stop::Needs(_) => unreachable!("a law that calls itself has a memo"),
            Stop::Failed(error) => *error,
        }
    }
}

/// A position as one value: a number, or a list of them.
fn key(position: &mut dyn ExactSizeIterator<Item = Value>) -> Value {
    if position.len() == 1
        && let Some(heap) = position.next()
    {
        return heap;
    }
    Vec::from_iter(position).into()
}

fn set(variables: &mut Vec<Value>, position: &Value) {
    variables.clear();
    variables.extend_from_slice(position.members().unwrap_or(std::slice::from_ref(position)));
}
