//! The type check, which makes a typed tree of an untyped one, or points at the mistake.
//!
//! This file has the names and the clauses. `expressions` and `calls` have the operations, and `rules` has whole rules.

mod calls;
mod expressions;
mod rules;
mod vertices;

use std::ops::Range;

pub(super) use self::rules::{rule, take};
use super::doubts::BAR_HINT;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::{brief, series};
use crate::engine::typed::tree::{self, Generator, Node, Op, SetOperator, Type, Value};
use crate::engine::typed::{Binary, Item};
use crate::syntax::ast::{Ast, Clause, Form, Name};
use crate::syntax::{Parser, names};

/// Some operations need an operand twice, so nested ones could make a tree far larger than its text.
const MOST_NODES: usize = 500_000;

/// Checks a formula whose variables and whose value are numbers. It gives the types of the slots too.
pub(super) fn formula(typed: &Ast, variables: &[String], parser: &Parser) -> Result<(Vec<Type>, Node)> {
    let mut checker = Checker::on_numbers(variables, parser);
    let node = checker.number(typed)?;
    Ok((checker.slots, node))
}

/// Checks the items of a set whose variables are numbers.
pub(super) fn items(items: &[Ast], variables: &[String], parser: &Parser) -> Result<()> {
    Checker::on_numbers(variables, parser).set(items, None).map(drop)
}

struct Checker<'a> {
    parser: &'a Parser,
    /// The names that may be used here, with their slots. A later one hides an earlier.
    scope: Vec<(String, usize)>,
    slots: Vec<Type>,
    /// Of each slot, or empty.
    names: Vec<String>,
    has_graph: bool,
    /// The names that the next move defines, which tell that a `|` was meant as a union.
    next_names: Vec<String>,
    /// How many nodes have been made.
    nodes: usize,
}

fn node(ty: Type, op: Op) -> Node {
    Node { ty, op }
}

fn arithmetic(op: Binary, a: Node, b: Node) -> Node {
    if let (Op::Constant(Value::Number(a)), Op::Constant(Value::Number(b))) = (&a.op, &b.op)
        && let Ok(value) = op.apply(*a, *b)
    {
        return Node::number(value);
    }
    node(Type::Number, Op::Binary(op, a.into(), b.into()))
}

/// Joins at least one node in order, as a shallow tree.
fn balanced(mut nodes: Vec<Node>, join: &dyn Fn(Node, Node) -> Node) -> Node {
    if nodes.len() == 1 {
        return nodes.remove(0);
    }
    let right = nodes.split_off(nodes.len() / 2);
    join(balanced(nodes, join), balanced(right, join))
}

/// Gives `()` or `{}` the type of members that its place needs. It says whether the node now has that type.
fn adapt(node: &mut Node, ty: &Type) -> bool {
    let is_empty = match (&node.op, ty) {
        (Op::Constant(Value::List(members)), Type::List(_)) | (Op::Constant(Value::Set(members)), Type::Set(_)) => {
            members.is_empty()
        }
        _ => false,
    };
    if is_empty {
        node.ty = ty.clone();
    }
    node.ty == *ty
}

/// Whether two nodes have one type, once the empty ones are adapted.
fn agree(a: &mut Node, b: &mut Node) -> bool {
    adapt(a, &b.ty) || adapt(b, &a.ty)
}

fn mismatch(typed: &Ast, expected: impl std::fmt::Display, found: &Type) -> Error {
    Error::input(typed.span.clone(), format!("expected {expected}, but `{}` is {found}", brief(typed)))
}

impl<'a> Checker<'a> {
    fn new(parser: &'a Parser, has_graph: bool) -> Self {
        Self {
            parser,
            scope: Vec::new(),
            slots: Vec::new(),
            names: Vec::new(),
            has_graph,
            next_names: Vec::new(),
            nodes: 0,
        }
    }

    fn on_numbers(variables: &[String], parser: &'a Parser) -> Self {
        let scope = variables.iter().cloned().zip(0..).collect();
        Self { scope, slots: vec![Type::Number; variables.len()], names: variables.into(), ..Self::new(parser, false) }
    }

    /// A new slot, and the node that reads it.
    fn slot(&mut self, ty: &Type) -> (usize, Node) {
        self.slots.push(ty.clone());
        self.names.push(String::new());
        (self.slots.len() - 1, node(ty.clone(), Op::Slot(self.slots.len() - 1)))
    }

    /// Brings a name into scope. It may hide only the first `may_hide` names.
    fn define(&mut self, name: &Name, ty: &Type, may_hide: usize) -> Result<usize> {
        if name.text != "_" && self.scope[may_hide..].iter().any(|(known, _)| *known == name.text) {
            return Err(names::already_defined(name));
        }
        let (slot, _) = self.slot(ty);
        self.names[slot].clone_from(&name.text);
        self.scope.push((name.text.clone(), slot));
        Ok(slot)
    }

    /// A second use of a node.
    fn copy(&mut self, original: &Node, span: &Range<usize>) -> Result<Node> {
        let mut waiting = vec![original];
        while let Some(next) = waiting.pop() {
            self.nodes += 1;
            waiting.extend(next.operands());
        }
        if self.nodes > MOST_NODES {
            let error = Error::new(ErrorKind::Size, format!("a rule may have at most {MOST_NODES} operations"));
            return Err(error.at(span.clone()).with_hint("name what is compared with `let`"));
        }
        Ok(original.clone())
    }

    fn name(&self, name: &str, span: Range<usize>) -> Result<Node> {
        let bound = self.parser.lets.iter().find(|(known, _)| known == name);
        match (self.scope.iter().rfind(|(known, _)| known == name), bound) {
            (Some(&(_, slot)), None) => Ok(node(self.slots[slot].clone(), Op::Slot(slot))),
            (None, Some(&(_, value))) => Ok(Node::number(value)),
            (Some(_), Some(_)) => {
                let error =
                    Error::input(span, format!("`{}` is a variable here, and is also given a value", brief(name)));
                Err(error.with_hint("choose another name for the value"))
            }
            (None, None) if self.has_graph && name == "V" => Ok(node(Type::set(Type::Number), Op::Vertices)),
            (None, None) if self.has_graph && name == "E" => Ok(node(Type::set(Type::list(Type::Number)), Op::Edges)),
            (None, None) => {
                Err(Error::input(span, format!("there is no name `{}`", brief(name))).with_hint(self.hint_for(name)))
            }
        }
    }

    fn hint_for(&self, name: &str) -> String {
        let known =
            || self.scope.iter().map(|(name, _)| &**name).chain(self.parser.lets.iter().map(|(name, _)| &**name));
        let lower = brief(name).to_lowercase();
        let is_like = |known: &&str| {
            known.eq_ignore_ascii_case(name) || (name.len() > 2 && strsim::jaro_winkler(&lower, known) > 0.88)
        };
        let all = series(known().take(8).map(|name| format!("`{}`", brief(name))), "and");
        if matches!(name, "V" | "E") && !known().any(|known| is_like(&known)) {
            "`V` and `E` need a graph, as in `… on grid 3x3`".into()
        } else if matches!(&*lower, "true" | "false") {
            "true is 1, and false is 0".into()
        } else if let Some(like) = known().find(is_like).or_else(|| names::reserved().find(is_like)) {
            format!("did you mean `{like}`?")
        } else if self.next_names.iter().any(|next| next == name) {
            format!("a `for` or a `let` belongs to one move; {BAR_HINT}")
        } else if self.slots.contains(&Type::Word) {
            format!("here there is only {all}; a word stands in quotes, as in \"{}\"", brief(name))
        } else if all.is_empty() {
            "there is no variable here".into()
        } else {
            format!("here there is only {all}; `for` brings in another name, and so does --let")
        }
    }

    /// Checks clauses, and leaves their names in scope. They may hide only the first `may_hide` names.
    fn clauses(&mut self, clauses: &[Clause], may_hide: usize) -> Result<Vec<tree::Clause>> {
        let mut checked = Vec::new();
        for clause in clauses {
            match clause {
                Clause::If(condition) => checked.push(tree::Clause::If(self.condition(condition)?)),
                Clause::Let(names, value) => {
                    let value = self.check(value)?;
                    checked.push(match &names[..] {
                        [name] => tree::Clause::Let(self.define(name, &value.ty, may_hide)?, value),
                        _ => self.unpack(names, value, may_hide)?,
                    });
                }
                Clause::For { names, items, has_comma } => {
                    let over = match &items[..] {
                        [only] if !has_comma => self.lone_item(only)?,
                        _ => self.set(items, None)?,
                    };
                    let member = over.ty.member().cloned().unwrap_or(Type::Number);
                    if let [name] = &names[..] {
                        checked.push(tree::Clause::For(self.define(name, &member, may_hide)?, over));
                    } else {
                        let (slot, each) = self.slot(&member);
                        checked.extend([tree::Clause::For(slot, over), self.unpack(names, each, may_hide)?]);
                    }
                }
            }
        }
        Ok(checked)
    }

    /// There are several names.
    fn unpack(&mut self, names: &[Name], whole: Node, may_hide: usize) -> Result<tree::Clause> {
        let Some(member) = whole.ty.member() else {
            let span = names[0].span.start..names[names.len() - 1].span.end;
            let error = Error::input(span, "one number cannot be shared among several names");
            return Err(
                error.with_hint("give each name a `for` of its own, or loop over pairs such as `E` or `subsets(s,2)`")
            );
        };
        let slots = names.iter().map(|name| self.define(name, member, may_hide)).collect::<Result<_>>()?;
        Ok(tree::Clause::Unpack(slots, whole))
    }

    /// What a loop over one item goes through. It is always a collection.
    fn lone_item(&mut self, item: &Ast) -> Result<Node> {
        if matches!(item.form, Form::Range(..) | Form::Family { .. }) {
            return self.set(std::slice::from_ref(item), None);
        }
        let over = match self.enumeration(item)? {
            Some(over) => over,
            None => self.check(item)?,
        };
        Ok(if over.ty == Type::Number {
            node(Type::set(Type::Number), Op::Numbers(vec![Item::One(over)]))
        } else {
            over
        })
    }

    /// The set of some items. Ranges and sets are spliced, and so are lists beside numbers. With a `heap` they are
    /// amounts, so that ranges and families end there.
    fn set(&mut self, items: &[Ast], heap: Option<&Node>) -> Result<Node> {
        let (mut numbers, mut others) = (Vec::new(), Vec::new());
        for item in items {
            match self.numbers(item, heap)? {
                Some(found) => numbers.push(found),
                None => match self.check(item)? {
                    Node { ty: Type::Number, op } => numbers.push(Item::One(node(Type::Number, op))),
                    Node { op: Op::Numbers(mut inner), .. } if heap.is_none() => numbers.append(&mut inner),
                    other => others.push((item, other)),
                },
            }
        }
        let has_numbers = heap.is_some() || !numbers.is_empty();
        let mut member = has_numbers.then_some(Type::Number);
        let (mut sets, mut members) = (Vec::new(), Vec::new());
        for (item, mut other) in others {
            if has_numbers && other.ty == Type::list(Type::Number) {
                other = self.collected(other, Type::set);
            }
            let is_spliced = matches!(other.ty, Type::Set(_));
            let own = if is_spliced { other.ty.member().unwrap_or(&Type::Number) } else { &other.ty };
            let wanted = member.get_or_insert_with(|| own.clone());
            if !adapt(&mut other, &if is_spliced { Type::set(wanted.clone()) } else { wanted.clone() }) {
                return Err(mismatch(item, &wanted, &other.ty).with_hint("the members of a set are all of one kind"));
            }
            if is_spliced { &mut sets } else { &mut members }.push(other);
        }
        let ty = Type::set(member.unwrap_or(Type::Number));
        if !numbers.is_empty() {
            sets.push(node(ty.clone(), Op::Numbers(numbers)));
        } else if !members.is_empty() {
            sets.push(node(ty.clone(), Op::Members(members)));
        } else if sets.is_empty() {
            sets.push(node(ty.clone(), Op::Constant(Value::Set(Vec::new()))));
        }
        Ok(balanced(sets, &|a, b| node(ty.clone(), Op::Sets(SetOperator::Union, a.into(), b.into()))))
    }

    /// The item, if it is a range or a family.
    fn numbers(&mut self, item: &Ast, heap: Option<&Node>) -> Result<Option<Item<Node>>> {
        let at_most_heap = |most: Node| match heap {
            Some(heap) => arithmetic(Binary::Min, most, heap.clone()),
            None => most,
        };
        Ok(Some(match &item.form {
            Form::Range(least, most) => {
                let least = self.number(least)?;
                let least = if heap.is_some() { arithmetic(Binary::Max, least, Node::number(1)) } else { least };
                Item::Range(least, at_most_heap(self.number(most)?))
            }
            Form::Family { family, base, to } => {
                let base = base.as_ref().map(|base| self.number(base)).transpose()?;
                let to = match (to, heap) {
                    (Some(to), _) => at_most_heap(self.number(to)?),
                    (None, Some(heap)) => heap.clone(),
                    (None, None) => {
                        let error = Error::input(item.span.clone(), "after `for` or in braces, a set must end");
                        return Err(error.with_hint(format!("say how far it goes, as in `{} to n`", brief(item))));
                    }
                };
                Item::Family { family: *family, base, to: Some(to) }
            }
            _ => return Ok(None),
        }))
    }

    /// A generator of the members of a collection.
    fn each_of(&mut self, collection: Node) -> Generator {
        match collection {
            Node { ty: Type::List(_), op: Op::Collect(generator) } => *generator,
            _ => {
                let (slot, element) = self.slot(collection.ty.member().unwrap_or(&Type::Number));
                Generator { clauses: vec![tree::Clause::For(slot, collection)], element }
            }
        }
    }

    /// The members of a collection as a list or as a set, whichever `whole` makes.
    fn collected(&mut self, collection: Node, whole: fn(Type) -> Type) -> Node {
        let generator = self.each_of(collection);
        node(whole(generator.element.ty.clone()), Op::Collect(generator.into()))
    }
}
