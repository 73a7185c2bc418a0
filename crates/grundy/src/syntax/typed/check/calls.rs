//! The types of functions.

use super::expressions::unary;
use super::{Checker, adapt, arithmetic, mismatch, node};
use crate::base::error::{Error, Result};
use crate::base::words::brief;
use crate::engine::typed::tree::{Fold, Function, Node, Op, Operator, Type};
use crate::engine::typed::{Binary, Item, Unary};
use crate::syntax::ast::{Ast, Form, Infix};
use crate::syntax::names;

const FOLDS: [(&str, Fold); 8] = [
    ("sum", Fold::Sum),
    ("min", Fold::Min),
    ("max", Fold::Max),
    ("any", Fold::Any),
    ("all", Fold::All),
    ("xor", Fold::Xor),
    ("gcd", Fold::Gcd),
    ("lcm", Fold::Lcm),
];

/// Functions of other languages, and what to write for them.
const FOREIGN_FUNCTIONS: [(&[&str], &str); 9] = [
    (&["range"], "a range has both its ends, so `range(n)` is `0..n-1`; the places of a list are `indices(h)`"),
    (&["enumerate", "zip"], "loop with `for i in indices(h)`, and use `h[i]`"),
    (&["floor", "int", "ceil"], "`/` rounds down already, and `(a+b-1)/b` rounds up"),
    (&["pow"], "write a power as `a^b`"),
    (&["log", "log2", "ilog2"], "the logarithm to base 2, rounded down, is `bit_length(n)-1`"),
    (&["count"], "count with `sum(x==1 for x in h)`"),
    (&["combinations"], "did you mean `subsets`?"),
    (&["neighbours", "neighbors"], "did you mean `adj`?"),
    (&["str", "bin"], "the digits of a number are the list `digits(n)`, or `digits(n,2)`"),
];

impl Checker<'_> {
    pub(super) fn call(&mut self, whole: &Ast, name: &str, arguments: &[Ast]) -> Result<Node> {
        let lower = name.to_ascii_lowercase();
        if let Some(&(_, fold)) = FOLDS.iter().find(|(known, _)| *known == lower) {
            return self.fold(whole, &lower, fold, arguments);
        } else if let Some(all) = self.enumeration(whole)? {
            return Ok(self.collected(all, Type::list));
        } else if matches!(&*lower, "adj" | "parts") && !self.has_graph {
            let error = Error::input(whole.span.clone(), format!("`{lower}` needs a graph"));
            return Err(error.with_hint("end the rule with one, as in `… on grid 3x3 from all`"));
        }
        let found = match arguments {
            [only] => self.of_one(&lower, only)?,
            _ => self.of_several(&lower, arguments)?,
        };
        found.ok_or_else(|| misused(whole, name, &lower))
    }

    fn of_one(&mut self, name: &str, only: &Ast) -> Result<Option<Node>> {
        let numbers = |item: Item<Node>| node(Type::set(Type::Number), Op::Numbers(vec![item]));
        let function = |function: Function, a: Node| node(Type::Number, Op::Function(function, a.into()));
        if let Some((_, op)) = Unary::FUNCTIONS.into_iter().find(|(known, _)| *known == name) {
            return Ok(Some(unary(op, self.number(only)?)));
        }
        let found = match name {
            "bit_length" | "odd_part" | "prime_pi" | "factors" | "digits" | "divisors" | "adj" => self.number(only)?,
            "len" | "indices" | "sorted" | "set" | "list" | "tuple" | "parts" => self.collection(only)?,
            "reversed" => self.sequence(only)?,
            _ => return Ok(None),
        };
        Ok(Some(match (name, found.ty.clone()) {
            ("bit_length", _) => function(Function::BitLength, found),
            ("odd_part", _) => function(Function::OddPart, found),
            ("prime_pi", _) => function(Function::PrimePi, found),
            ("factors", _) => node(Type::list(Type::Number), Op::Factors(found.into())),
            ("digits", _) => node(Type::list(Type::Number), Op::Digits(found.into(), Node::number(10).into())),
            ("divisors", _) => numbers(Item::Divisors(found)),
            ("adj", _) => node(Type::set(Type::Number), Op::Adjacent(found.into())),
            ("len", _) => node(Type::Number, Op::Len(found.into())),
            ("indices", _) => {
                let last = arithmetic(Binary::Subtract, node(Type::Number, Op::Len(found.into())), Node::number(1));
                numbers(Item::Range(Node::number(0), last))
            }
            ("sorted", Type::Set(member)) => node(Type::List(member), Op::Sorted(found.into())),
            ("sorted", ty) => node(ty, Op::Sorted(found.into())),
            ("reversed", ty) => node(ty, Op::Reversed(found.into())),
            ("set", _) => self.collected(found, Type::set),
            ("parts", ty) if ty == Type::set(Type::Number) || ty == Type::set(Type::list(Type::Number)) => {
                node(Type::list(ty), Op::Parts(found.into()))
            }
            ("parts", ty) => return Err(mismatch(only, "a set of vertices or of edges", &ty)),
            _ => self.collected(found, Type::list),
        }))
    }

    fn of_several(&mut self, name: &str, arguments: &[Ast]) -> Result<Option<Node>> {
        Ok(Some(match (name, arguments) {
            ("valuation" | "nim_product", [a, b]) => {
                let op = if name == "valuation" { Operator::Valuation } else { Operator::NimProduct };
                node(Type::Number, Op::Operator(op, self.number(a)?.into(), self.number(b)?.into()))
            }
            ("digits", [of, base]) => {
                node(Type::list(Type::Number), Op::Digits(self.number(of)?.into(), self.number(base)?.into()))
            }
            ("drop", [of, index]) => {
                let of = self.with_places(of)?;
                node(of.ty.clone(), Op::Drop(of.into(), self.number(index)?.into()))
            }
            ("put", [of, index, typed]) => {
                let (of, index, mut entry) = (self.with_places(of)?, self.number(index)?, self.check(typed)?);
                let member = of.ty.member().unwrap_or(&Type::Number);
                if !adapt(&mut entry, member) {
                    return Err(mismatch(typed, member, &entry.ty)
                        .with_hint("to put in several entries, write `h[:i]+(a,b)+h[i+1:]`"));
                }
                node(of.ty.clone(), Op::Put { of: of.into(), index: index.into(), entry: entry.into() })
            }
            _ => return Ok(None),
        }))
    }

    /// A list or a word. For a set, `drop(s,x)` would be taken to remove the member x.
    fn with_places(&mut self, typed: &Ast) -> Result<Node> {
        let found = self.collection(typed)?;
        if matches!(found.ty, Type::Set(_)) {
            return Err(
                mismatch(typed, "a list or a word", &found.ty).with_hint("change a set with `s - {x}` and `(s | {x})`")
            );
        }
        Ok(found)
    }

    /// The node of `subsets(…)` or `partitions(…)`, which a loop goes through without listing it.
    pub(super) fn enumeration(&mut self, typed: &Ast) -> Result<Option<Node>> {
        if let Some([of]) = typed.call("partitions") {
            return Ok(Some(node(Type::list(Type::list(Type::Number)), Op::Partitions(self.number(of)?.into()))));
        }
        let (of, size) = match typed.call("subsets") {
            Some([of]) => (self.collection(of)?, None),
            Some([of, size]) => (self.collection(of)?, Some(self.number(size)?.into())),
            _ => return Ok(None),
        };
        Ok(Some(node(Type::list(of.ty.clone()), Op::Subsets { of: of.into(), size })))
    }

    fn fold(&mut self, whole: &Ast, name: &str, fold: Fold, arguments: &[Ast]) -> Result<Node> {
        let is_test = matches!(fold, Fold::Any | Fold::All);
        let generator = match arguments {
            [Ast { form: Form::Generator { element, clauses, is_set: false }, .. }] if is_test => {
                self.generator(element, clauses, Self::condition)?
            }
            [only] => match self.check(only)? {
                Node { ty: Type::Number, .. } => return Err(misused(whole, name, name)),
                found => self.each_of(found),
            },
            _ if is_test || fold == Fold::Sum => return Err(misused(whole, name, name)),
            _ => match self.list(arguments)? {
                Node { ty, op: Op::Members(members) } if ty == Type::list(Type::Number) || fold == Fold::Xor => {
                    return self.pairwise(whole, fold, members);
                }
                found => self.each_of(found),
            },
        };
        let member = generator.element.ty.clone();
        match (&member, fold) {
            (Type::Number, _) => Ok(node(Type::Number, Op::Fold(fold, generator.into()))),
            // The least of several words or lists, as in `min(s, reversed(s))`, is the first in a dictionary.
            (Type::Word | Type::List(_), Fold::Min | Fold::Max) => {
                let all = node(Type::list(member.clone()), Op::Collect(generator.into()));
                let sorted = node(all.ty.clone(), Op::Sorted(all.into()));
                Ok(node(member, Op::Index(sorted.into(), Node::number(if fold == Fold::Min { 0 } else { -1 }).into())))
            }
            _ => Err(Error::input(
                whole.span.clone(),
                format!("`{name}` needs numbers, but is given {}", Type::list(member)),
            )),
        }
    }

    /// `min(a,b,c)` as `min(min(a,b),c)`.
    fn pairwise(&mut self, whole: &Ast, fold: Fold, mut members: Vec<Node>) -> Result<Node> {
        let mut all = members.remove(0);
        for next in members {
            all = match fold {
                Fold::Min => arithmetic(Binary::Min, all, next),
                Fold::Max => arithmetic(Binary::Max, all, next),
                Fold::Gcd => arithmetic(Binary::Gcd, all, next),
                Fold::Lcm => node(Type::Number, Op::Operator(Operator::Lcm, all.into(), next.into())),
                _ => self.operation(whole, Infix::Xor, all, next)?,
            };
        }
        Ok(all)
    }
}

/// The error for a call of no function, or with the wrong number of arguments.
fn misused(whole: &Ast, name: &str, lower: &str) -> Error {
    let takes = match lower {
        "min" | "max" | "gcd" | "xor" | "lcm" => "two numbers or more, or one list, set or generator",
        "sum" | "any" | "all" => "one list, set or generator",
        "len" | "indices" | "sorted" | "reversed" | "set" | "list" | "tuple" => "one list, word or set",
        "valuation" | "nim_product" => "two numbers",
        "digits" => "a number, and perhaps a base",
        "put" => "a list or a word, an index and the new entry",
        "drop" => "a list or a word, and an index",
        "subsets" => "a set or a list, and perhaps a size",
        "parts" => "one set",
        _ if names::is_function(lower) => "one number",
        _ => return unknown_function(whole, name, lower),
    };
    Error::input(whole.span.clone(), format!("`{lower}` takes {takes}"))
}

fn unknown_function(whole: &Ast, name: &str, lower: &str) -> Error {
    let likeness = |known: &&str| strsim::jaro_winkler(&brief(lower), known);
    let nearest = names::functions().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = if let Some((_, hint)) = FOREIGN_FUNCTIONS.iter().find(|(known, _)| known.contains(&lower)) {
        (*hint).to_owned()
    } else if let Some(like) = nearest.filter(|like| name.len() > 2 && likeness(like) > 0.85) {
        format!("did you mean `{like}`?")
    } else {
        "a product needs `*`, and an entry of a list is `h[i]`; `grundy games rule` lists the functions".into()
    };
    Error::input(whole.span.clone(), format!("there is no function `{}`", brief(name))).with_hint(hint)
}
