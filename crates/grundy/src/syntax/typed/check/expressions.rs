//! The types of literals and operators.

use super::{Checker, adapt, agree, arithmetic, balanced, mismatch, node};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::brief;
use crate::engine::typed::tree::{Function, Generator, Node, Op, Operator, SetOperator, Type, Value};
use crate::engine::typed::{Binary, Comparison, Family, Item, Unary};
use crate::syntax::ast::{Ast, Clause, Form, Infix, Prefix, Relation};
use crate::syntax::expr::sign;
use crate::syntax::typed::numeric;

pub(super) fn unary(op: Unary, a: Node) -> Node {
    if let Op::Constant(Value::Number(a)) = a.op
        && let Ok(value) = op.apply(a)
    {
        return Node::number(value);
    }
    node(Type::Number, Op::Unary(op, a.into()))
}

impl Checker<'_> {
    pub(super) fn check(&mut self, typed: &Ast) -> Result<Node> {
        self.nodes += 1;
        match &typed.form {
            Form::Number(number) => match number.try_into() {
                Ok(number) => Ok(Node::number(number)),
                Err(_) => {
                    Err(Error::new(ErrorKind::Size, "a number in a rule must fit in 64 bits").at(typed.span.clone()))
                }
            },
            Form::Word(word) => Ok(node(Type::Word, Op::Constant(Value::Word(word.chars().collect())))),
            Form::Name(name) => self.name(name, typed.span.clone()),
            Form::Prefix(prefix, a) => self.prefix(*prefix, a),
            Form::Infix(op, a, b) => self.infix(typed, *op, a, b),
            Form::Chain(first, links) => self.chain(first, links),
            Form::If { then, condition, otherwise } => self.conditional(then, condition, otherwise),
            Form::Call(name, arguments) => self.call(typed, name, arguments),
            Form::Index(of, index) => self.index(of, index),
            Form::Slice(of, ends) => self.slice(of, ends),
            Form::Tuple(members) => self.list(members),
            Form::Set(items) => self.set(items, None),
            Form::Range(..) | Form::Family { .. } => self.set(std::slice::from_ref(typed), None),
            Form::Generator { element, clauses, is_set } => self.comprehension(element, clauses, *is_set),
        }
    }

    pub(super) fn number(&mut self, typed: &Ast) -> Result<Node> {
        let found = self.check(typed)?;
        if found.ty == Type::Number { Ok(found) } else { Err(mismatch(typed, "a number", &found.ty)) }
    }

    pub(super) fn collection(&mut self, typed: &Ast) -> Result<Node> {
        let found = self.check(typed)?;
        if found.ty != Type::Number {
            return Ok(found);
        }
        let error = mismatch(typed, "a list, a word or a set", &found.ty);
        Err(match &typed.form {
            Form::Name(name) => error
                .with_hint(format!("a variable is a number unless it has a kind, as in `list {} -> …`", brief(name))),
            _ => error,
        })
    }

    /// A list or a word. The members of a set count as a list, in rising order.
    pub(super) fn sequence(&mut self, typed: &Ast) -> Result<Node> {
        let found = self.collection(typed)?;
        Ok(match &found.ty {
            Type::Set(member) => node(Type::List(member.clone()), Op::Sorted(found.into())),
            _ => found,
        })
    }

    /// A number that is 0 for false. As in Python, a collection is true unless it is empty.
    pub(super) fn condition(&mut self, typed: &Ast) -> Result<Node> {
        let (op, a, b) = match &typed.form {
            Form::Infix(Infix::And, a, b) => (Binary::And, a, b),
            Form::Infix(Infix::Or, a, b) => (Binary::Or, a, b),
            Form::Word(_) => {
                let error = Error::input(typed.span.clone(), "a word alone is no condition");
                return Err(error.with_hint("compare each word, or list them, as in `c in (\"a\",\"b\")`"));
            }
            _ => {
                let found = self.check(typed)?;
                return Ok(if found.ty == Type::Number { found } else { node(Type::Number, Op::Len(found.into())) });
            }
        };
        Ok(arithmetic(op, self.condition(a)?, self.condition(b)?))
    }

    fn prefix(&mut self, prefix: Prefix, a: &Ast) -> Result<Node> {
        Ok(match prefix {
            Prefix::Minus => unary(Unary::Minus, self.number(a)?),
            Prefix::Not => unary(Unary::Not, self.condition(a)?),
            Prefix::Invert => node(Type::Number, Op::Function(Function::Invert, self.number(a)?.into())),
        })
    }

    fn infix(&mut self, whole: &Ast, op: Infix, left: &Ast, right: &Ast) -> Result<Node> {
        // `h and h[0]>1` is true or false, whatever the kind of h.
        if op == Infix::And && right.is_condition() && !left.is_condition() {
            return self.condition(whole);
        }
        let (a, b) = (self.check(left)?, self.check(right)?);
        self.operation(whole, op, a, b)
    }

    pub(super) fn operation(&mut self, whole: &Ast, op: Infix, mut a: Node, mut b: Node) -> Result<Node> {
        let on_sets = match op {
            Infix::BitOr => Some(SetOperator::Union),
            Infix::BitAnd => Some(SetOperator::Intersection),
            Infix::Subtract => Some(SetOperator::Difference),
            Infix::Xor => Some(SetOperator::SymmetricDifference),
            _ => None,
        };
        let found = [a.ty.clone(), b.ty.clone()];
        match (op, on_sets, &found) {
            (_, _, [Type::Number, Type::Number]) => {
                let on_bits = match (op, numeric::binary(op)) {
                    (_, Some(plain)) => return Ok(arithmetic(plain, a, b)),
                    (Infix::BitOr, _) => Operator::BitOr,
                    (Infix::BitAnd, _) => Operator::BitAnd,
                    (Infix::ShiftLeft, _) => Operator::ShiftLeft,
                    _ => Operator::ShiftRight,
                };
                return Ok(node(Type::Number, Op::Operator(on_bits, a.into(), b.into())));
            }
            (Infix::Add, _, [Type::List(_) | Type::Word, _]) if agree(&mut a, &mut b) => {
                return Ok(node(a.ty.clone(), Op::Concat(a.into(), b.into())));
            }
            (Infix::Multiply, _, [Type::List(_) | Type::Word, Type::Number]) => {
                return Ok(node(a.ty.clone(), Op::Repeat(a.into(), b.into())));
            }
            (Infix::Multiply, _, [Type::Number, Type::List(_) | Type::Word]) => {
                return Ok(node(b.ty.clone(), Op::Repeat(b.into(), a.into())));
            }
            (_, Some(on_sets), [Type::Set(_), _]) => {
                // `s - factors(n)` can only mean the list's members. `s - (u,v)` may be a slip for one pair, and fails.
                if matches!(&b.ty, Type::List(member) if a.ty.member() == Some(member)) {
                    b = self.collected(b, Type::set);
                }
                if agree(&mut a, &mut b) {
                    return Ok(node(a.ty.clone(), Op::Sets(on_sets, a.into(), b.into())));
                }
            }
            _ => {}
        }
        let [a, b] = &found;
        let error = Error::input(whole.span.clone(), format!("`{}` cannot join {a} and {b}", sign(op).trim()));
        Err(match hint_for_operator(op, a, b) {
            Some(hint) => error.with_hint(hint),
            None => error,
        })
    }

    fn chain(&mut self, first: &Ast, links: &[(Relation, Ast)]) -> Result<Node> {
        let (mut left, mut from) = (self.check(first)?, first.span.start);
        let mut tests = Vec::new();
        for (place, (relation, next)) in links.iter().enumerate() {
            let span = from..next.span.end;
            let right = match (&next.form, relation) {
                (Form::Family { to: None, .. }, _) if left.ty == Type::Number => {
                    let most = self.copy(&left, &span)?;
                    self.set(std::slice::from_ref(next), Some(&most))?
                }
                _ => self.check(next)?,
            };
            let kept = if place + 1 < links.len() { self.copy(&right, &span)? } else { Node::number(0) };
            let found = [left.ty.clone(), right.ty.clone()];
            let test = match relation {
                Relation::Is(comparison) => compare(*comparison, left, right),
                Relation::In => contains(left, right),
                Relation::NotIn => contains(left, right).map(|test| unary(Unary::Not, test)),
            };
            tests.push(test.ok_or_else(|| incomparable(*relation, &found).at(span))?);
            (left, from) = (kept, next.span.start);
        }
        Ok(balanced(tests, &|a, b| arithmetic(Binary::And, a, b)))
    }

    fn conditional(&mut self, then: &Ast, condition: &Ast, otherwise: &Ast) -> Result<Node> {
        let (mut a, condition, mut b) = (self.check(then)?, self.condition(condition)?, self.check(otherwise)?);
        if !agree(&mut a, &mut b) {
            return Err(mismatch(otherwise, &a.ty, &b.ty).with_hint("both sides of `else` must be of one kind"));
        }
        Ok(node(a.ty.clone(), Op::If { condition: condition.into(), then: a.into(), otherwise: b.into() }))
    }

    fn index(&mut self, of: &Ast, index: &Ast) -> Result<Node> {
        let (of, index) = (self.sequence(of)?, self.number(index)?);
        Ok(node(of.ty.member().cloned().unwrap_or(Type::Number), Op::Index(of.into(), index.into())))
    }

    fn slice(&mut self, of: &Ast, [from, to, step]: &[Option<Box<Ast>>; 3]) -> Result<Node> {
        let of = self.sequence(of)?;
        let from = from.as_ref().map(|end| self.number(end)).transpose()?.map(Box::new);
        let to = to.as_ref().map(|end| self.number(end)).transpose()?.map(Box::new);
        let step = match step {
            None => 1,
            Some(typed) => match self.number(typed)?.op {
                Op::Constant(Value::Number(-1)) if from.is_none() && to.is_none() => {
                    return Ok(node(of.ty.clone(), Op::Reversed(of.into())));
                }
                Op::Constant(Value::Number(step @ 1..=1_000_000_000)) => step as usize,
                _ => {
                    let error =
                        Error::input(typed.span.clone(), "the step of a slice must be a constant from 1 to 10^9");
                    return Err(error.with_hint("to go backwards, write `reversed(h[i:j])`"));
                }
            },
        };
        Ok(node(of.ty.clone(), Op::Slice { of: of.into(), from, to, step }))
    }

    pub(super) fn list(&mut self, typed: &[Ast]) -> Result<Node> {
        let mut members = typed.iter().map(|member| self.check(member)).collect::<Result<Vec<Node>>>()?;
        let is_empty =
            |member: &&Node| matches!(&member.op, Op::Constant(Value::List(all) | Value::Set(all)) if all.is_empty());
        let Some(model) = members.iter().find(|member| !is_empty(member)).or(members.first()) else {
            return Ok(node(Type::list(Type::Number), Op::Constant(Value::List(Vec::new()))));
        };
        let ty = model.ty.clone();
        for (member, typed) in members.iter_mut().zip(typed) {
            if !adapt(member, &ty) {
                return Err(mismatch(typed, &ty, &member.ty).with_hint("the members of a list are all of one kind"));
            }
        }
        Ok(node(Type::list(ty), Op::Members(members)))
    }

    fn comprehension(&mut self, element: &Ast, clauses: &[Clause], is_set: bool) -> Result<Node> {
        let generator = self.generator(element, clauses, Self::check)?;
        let member = generator.element.ty.clone();
        Ok(node(if is_set { Type::set(member) } else { Type::list(member) }, Op::Collect(generator.into())))
    }

    /// As in Python, its names are its own, and may hide others.
    pub(super) fn generator(
        &mut self,
        element: &Ast,
        clauses: &[Clause],
        check: fn(&mut Self, &Ast) -> Result<Node>,
    ) -> Result<Generator> {
        let outer = self.scope.len();
        let clauses = self.clauses(clauses, outer)?;
        let element = check(self, element)?;
        self.scope.truncate(outer);
        Ok(Generator { clauses, element })
    }
}

fn compare(comparison: Comparison, mut a: Node, mut b: Node) -> Option<Node> {
    if !agree(&mut a, &mut b) {
        return None;
    }
    let is_proper = matches!(comparison, Comparison::Less | Comparison::Greater);
    let op = match (&a.ty, comparison) {
        (Type::Number, _) => Op::Chain(a.into(), vec![(comparison, b)]),
        (Type::Set(_), Comparison::Less | Comparison::AtMost) => {
            Op::Subset { part: a.into(), whole: b.into(), is_proper }
        }
        (Type::Set(_), Comparison::Greater | Comparison::AtLeast) => {
            Op::Subset { part: b.into(), whole: a.into(), is_proper }
        }
        _ => Op::Compare(comparison, a.into(), b.into()),
    };
    Some(node(Type::Number, op))
}

fn contains(mut member: Node, mut whole: Node) -> Option<Node> {
    let fits = match &whole.ty {
        Type::Number => false,
        Type::Word => member.ty == Type::Word,
        Type::List(ty) => adapt(&mut member, ty) || adapt(&mut whole, &Type::list(member.ty.clone())),
        Type::Set(ty) => adapt(&mut member, ty) || adapt(&mut whole, &Type::set(member.ty.clone())),
    };
    if !fits {
        return None;
    }
    // A range and the primes may be far too large to list.
    if let Op::Numbers(items) = &whole.op {
        let at_most = |a: Node, links: Vec<Node>| {
            node(Type::Number, Op::Chain(a.into(), links.into_iter().map(|next| (Comparison::AtMost, next)).collect()))
        };
        match &items[..] {
            [Item::Range(least, most)] => return Some(at_most(least.clone(), vec![member, most.clone()])),
            [Item::Family { family: Family::Primes, to: Some(to), .. }] if matches!(member.op, Op::Slot(_)) => {
                return Some(arithmetic(
                    Binary::And,
                    at_most(member.clone(), vec![to.clone()]),
                    unary(Unary::Isprime, member),
                ));
            }
            _ => {}
        }
    }
    let op = if whole.ty == Type::Word { Op::Substring } else { Op::Member };
    Some(node(Type::Number, op(member.into(), whole.into())))
}

fn incomparable(relation: Relation, [a, b]: &[Type; 2]) -> Error {
    let message = match relation {
        Relation::Is(_) => format!("{a} cannot be compared with {b}"),
        Relation::In | Relation::NotIn => format!("{a} cannot be in {b}"),
    };
    let hint = match (relation, a, b) {
        (_, Type::Word, Type::Number) | (_, Type::Number, Type::Word) => {
            "a letter is a word, and stands in quotes, as in \"1\""
        }
        (Relation::Is(_), Type::Number, _) | (Relation::Is(_), _, Type::Number) => {
            "use `len` for its size, or `in` for a member"
        }
        (Relation::Is(_), _, _) => "`set(h)` makes a set of a list, and `sorted(s)` a list of a set",
        (_, _, Type::Number) => "put the choices in braces, as in `k in {1,2}`",
        (_, Type::Set(_), Type::Set(_)) => "`<=` tests for a subset",
        _ => "the members of a list or a set are all of one kind",
    };
    Error::input(0..0, message).with_hint(hint)
}

fn hint_for_operator(op: Infix, a: &Type, b: &Type) -> Option<&'static str> {
    Some(match (op, a, b) {
        (Infix::Or | Infix::And, ..) => {
            "write `|` between moves, square brackets round parts, and commas between items"
        }
        (Infix::Add, Type::Set(_), _) => "the union of two sets is `(s | {x})`",
        (Infix::Power, Type::Set(_), _) => "`^` is a power, so write `s xor t`",
        (_, Type::Set(member), other) if **member == *other => "put a member in braces, as in `s - {x}`",
        (Infix::Add, Type::List(_), Type::Number) | (Infix::Add, Type::Number, Type::List(_)) => {
            "a list of one number is `(x,)`"
        }
        (Infix::Add, Type::List(_), Type::Set(_)) => "`sorted(s)` makes a list of a set",
        (Infix::Subtract, Type::List(_) | Type::Word, _) => {
            "`drop(h,i)` leaves out one entry, and `(x-1 for x in h)` changes every one"
        }
        (_, Type::Number, Type::Set(_) | Type::List(_)) => {
            "for a choice of numbers, loop over them, as in `n-k for k in 1,2`"
        }
        (Infix::BitOr, ..) => "between moves, `|` stands outside all brackets",
        (_, Type::Word, Type::Number) | (_, Type::Number, Type::Word) => {
            "a letter is a word, and stands in quotes, as in \"1\""
        }
        _ => return None,
    })
}
