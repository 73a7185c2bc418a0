//! Turns the parser's tree of an expression into a formula.

use num_bigint::BigInt;

use super::{Expr, FUNCTIONS, Op};
use crate::base::error::{Error, Result};
use crate::base::words::{brief, plural, series};
use crate::engine::typed::Comparison;
use crate::syntax::ast::{Ast, Clause, Form, Infix, Prefix, Relation};

struct Reader<'a> {
    /// The coordinates, and then the variables of the generators that are open.
    scope: Vec<String>,
    arity: usize,
    constants: &'a [(String, i64)],
    /// Whether the formula calls `P`, and not `G`, once it has called either.
    calls_p: Option<bool>,
}

/// The formula, and whether it is a condition for P-positions.
pub(in super::super) fn read(ast: &Ast, variables: &[String], constants: &[(String, i64)]) -> Result<(Expr, bool)> {
    let mut reader = Reader { scope: variables.into(), arity: variables.len(), constants, calls_p: None };
    let expr = reader.expr(ast)?;
    let is_condition = reader.calls_p.unwrap_or_else(|| expr.is_condition());
    Ok((expr, is_condition))
}

fn unsupported(ast: &Ast, what: &str) -> Error {
    Error::input(ast.span.clone(), format!("a law cannot hold {what}"))
        .with_hint("it is made of numbers, lists in round brackets, and generators with one `for`")
}

impl Reader<'_> {
    fn all<'t>(&mut self, asts: impl IntoIterator<Item = &'t Ast>) -> Result<Vec<Expr>> {
        asts.into_iter().map(|ast| self.expr(ast)).collect()
    }

    fn expr(&mut self, ast: &Ast) -> Result<Expr> {
        Ok(match &ast.form {
            Form::Number(number) => BigInt::from(number.clone()).into(),
            Form::Name(name) => self.name(ast, name)?,
            Form::Prefix(Prefix::Minus, a) => Op::Minus.of([self.expr(a)?]),
            Form::Prefix(Prefix::Not, a) => Op::Not.of([self.expr(a)?]),
            Form::Prefix(Prefix::Invert, a) => Op::Subtract.of([Expr::Number(-1), self.expr(a)?]),
            Form::Infix(infix, a, b) => operator(*infix).of(self.all([&**a, b])?),
            Form::Chain(first, links) => self.chain(first, links)?,
            Form::If { then, condition, otherwise } => Op::If.of(self.all([&**condition, then, otherwise])?),
            Form::Call(name, arguments) => self.call(ast, name, arguments)?,
            Form::Index(list, index) => Op::Index.of(self.all([&**list, index])?),
            Form::Tuple(members) => Op::List.of(self.all(members)?),
            Form::Range(least, most) => Op::Range.of(self.all([&**least, most])?),
            Form::Set(items) if matches!(items[..], [Ast { form: Form::Range(..), .. }]) => self.expr(&items[0])?,
            Form::Generator { element, clauses, is_set: false } => self.generator(ast, element, clauses)?,
            Form::Set(_) | Form::Generator { .. } => return Err(unsupported(ast, "a set, except after `in`")),
            Form::Word(_) => return Err(unsupported(ast, "a word")),
            Form::Slice(..) => return Err(unsupported(ast, "a slice")),
            _ => return Err(unsupported(ast, "a family of numbers")),
        })
    }

    fn name(&self, ast: &Ast, name: &str) -> Result<Expr> {
        let constant = self.constants.iter().find(|(known, _)| known == name);
        match (self.scope.iter().rposition(|known| known == name), constant) {
            (Some(slot), _) => Ok(Expr::Variable(slot)),
            (None, Some(&(_, value))) => Ok(Expr::Number(value)),
            // A heap may always be called n.
            (None, None) if name == "n" && self.arity == 1 => Ok(Expr::Variable(0)),
            (None, None) => {
                let names = series(self.scope.iter().map(|name| format!("`{}`", brief(name))), "and");
                Err(Error::input(ast.span.clone(), format!("there is no name `{}`", brief(name)))
                    .with_hint(format!("here there is only {names}")))
            }
        }
    }

    fn chain(&mut self, first: &Ast, links: &[(Relation, Ast)]) -> Result<Expr> {
        let (mut left, mut whole) = (self.expr(first)?, Expr::Number(1));
        for (relation, ast) in links {
            let op = match relation {
                Relation::In => Op::In,
                Relation::NotIn => Op::NotIn,
                Relation::Is(Comparison::Less) => Op::Less,
                Relation::Is(Comparison::AtMost) => Op::AtMost,
                Relation::Is(Comparison::Equal) => Op::Equal,
                Relation::Is(Comparison::Unequal) => Op::Unequal,
                Relation::Is(Comparison::AtLeast) => Op::AtLeast,
                Relation::Is(Comparison::Greater) => Op::Greater,
            };
            let right = match &ast.form {
                Form::Set(items)
                    if !op.is_comparison() && !items.iter().any(|item| matches!(item.form, Form::Range(..))) =>
                {
                    Op::List.of(self.all(items)?)
                }
                _ => self.expr(ast)?,
            };
            // An operand between two comparisons is copied, which nesting would repeat without bound.
            if links.len() > 1 && (links.len() > 100 || right.size() > 1000) {
                return Err(unsupported(ast, "a chain of comparisons this long"));
            }
            whole = whole.and(op.of([left, right.clone()]));
            left = right;
        }
        Ok(whole)
    }

    fn call(&mut self, ast: &Ast, name: &str, arguments: &[Ast]) -> Result<Expr> {
        let refuse = |message: String| Error::input(ast.span.clone(), message);
        let lower = name.to_ascii_lowercase();
        if lower == "g" || lower == "p" {
            if self.calls_p.replace(lower == "p") == Some(lower == "g") {
                return Err(refuse("a law cannot call both `G` and `P`".into())
                    .with_hint("a law of values calls `G`, and a law of P-positions calls `P`"));
            }
            let arguments = match arguments {
                [Ast { form: Form::Tuple(coordinates), .. }] => coordinates,
                _ => arguments,
            };
            if arguments.len() != self.arity {
                return Err(refuse(format!("`{name}` takes a position, which has {}", plural(self.arity, "number"))));
            }
            return Ok(Op::Own.of(self.all(arguments)?));
        }
        let Some(&(_, op, least, most)) = FUNCTIONS.iter().find(|function| function.0 == lower) else {
            let names = || FUNCTIONS.iter().map(|function| function.0);
            let hint = match names().find(|known| strsim::jaro_winkler(&brief(&lower), known) > 0.88) {
                Some(like) => format!("did you mean `{like}`?"),
                None => format!("the functions are G, P, {}; a product needs `*`", series(names(), "and")),
            };
            return Err(refuse(format!("there is no function `{}`", brief(name))).with_hint(hint));
        };
        if !(least..=most).contains(&arguments.len()) || (most == 3 && arguments.len() == 2) {
            let count = match most {
                usize::MAX => "some numbers, or a list".into(),
                _ if least == most => plural(least, "argument"),
                _ => format!("{least} or {most} arguments"),
            };
            return Err(refuse(format!("`{lower}` takes {count}")));
        }
        Ok(op.of(self.all(arguments)?))
    }

    fn generator(&mut self, ast: &Ast, element: &Ast, clauses: &[Clause]) -> Result<Expr> {
        let (names, items, has_comma, condition) = match clauses {
            [Clause::For { names, items, has_comma }] => (names, items, has_comma, None),
            [Clause::For { names, items, has_comma }, Clause::If(condition)] => {
                (names, items, has_comma, Some(condition))
            }
            _ => return Err(unsupported(ast, "a generator with more than one `for` and one `if`")),
        };
        let ([name], [item], false) = (&names[..], &items[..], has_comma) else {
            return Err(unsupported(ast, "a loop with several names or items"));
        };
        let list = self.expr(item)?;
        self.scope.push(name.text.clone());
        let element = self.expr(element)?;
        let condition = condition.map_or(Ok(Expr::Number(1)), |condition| self.expr(condition))?;
        self.scope.pop();
        Ok(Op::Each.of([element, list, condition]))
    }
}

fn operator(infix: Infix) -> Op {
    match infix {
        Infix::Or => Op::Or,
        Infix::And => Op::And,
        Infix::BitOr => Op::BitOr,
        Infix::Xor => Op::Xor,
        Infix::BitAnd => Op::BitAnd,
        Infix::ShiftLeft => Op::ShiftLeft,
        Infix::ShiftRight => Op::ShiftRight,
        Infix::Add => Op::Add,
        Infix::Subtract => Op::Subtract,
        Infix::Multiply => Op::Multiply,
        Infix::Divide => Op::Divide,
        Infix::Remainder => Op::Remainder,
        Infix::Power => Op::Power,
    }
}
