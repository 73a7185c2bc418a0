//! Reads what follows `take`: a set of constants, or amounts that are formulas.

mod constants;
mod hints;

use super::doubts::{self, Role};
use super::{check, end_of_rule, numeric, words};
use crate::base::error::{Error, Result};
use crate::engine::heap::{Amounts, Run};
use crate::engine::typed::tree::Tree;
use crate::engine::typed::{Expr, Item, Program, Set};
use crate::syntax::Scanner;
use crate::syntax::ast::{Ast, Form};
use crate::syntax::expr::Printer::Outside;
use crate::syntax::expr::{Reader, starts_all_but};
use crate::syntax::names::{keyword, next_name};

pub(crate) enum Take {
    Constants(Amounts),
    Typed(Program),
}

/// `take listed, all but excluded if guard`
pub(super) struct Outline {
    pub listed: Vec<Ast>,
    pub excluded: Vec<Ast>,
    pub guard: Option<Ast>,
}

/// A set of constants has a reader of its own, for numbers of any size and looser lists.
pub(crate) fn take_rule(scanner: &mut Scanner) -> Result<Take> {
    let start = scanner.next_token();
    hints::note_interval(scanner);
    let constants = constants::amounts(scanner);
    let after = scanner.next_token();
    let (ends, is_sum) = (scanner.peek().is_none() || next_name(scanner) == "from", scanner.peek() == Some('+'));
    if ends && let Ok(amounts) = constants {
        return Ok(Take::Constants(amounts));
    }
    scanner.go_to(start);
    let reach = |error: &Error| error.span().map_or(0, |span| span.start);
    let error = match (constants, formulas(scanner)) {
        // The reader of formulas would take the same words for an amount and a range.
        (Err(error), _) if error.message() == constants::SWALLOWS => error,
        (_, Ok(take)) => return Ok(take),
        (Ok(amounts), Err(_)) if is_sum => {
            scanner.go_to(after);
            return Ok(Take::Constants(amounts));
        }
        (Ok(_), Err(error)) => error,
        // Of two failures, the one that tells more: that which met a name or an operator, or read further.
        (Err(first), Err(second)) if reach(&second) > reach(&first) || has_formula(scanner, start) => second,
        (Err(first), Err(_)) => first,
    };
    scanner.go_to(start);
    Err(hints::improved(error, scanner))
}

/// Whether the amounts have a name or an operator in them.
fn has_formula(scanner: &mut Scanner, start: usize) -> bool {
    scanner.go_to(start);
    let amounts = hints::amounts_text(scanner);
    let is_name = |word: &str| word.starts_with(char::is_alphabetic) && !constants::WORDS.contains(&word);
    amounts.contains(['*', '/', '%', '&', '|'])
        || amounts.contains(" - ")
        || amounts.split(|c: char| !c.is_alphanumeric()).any(is_name)
}

fn outline(scanner: &mut Scanner) -> Result<Outline> {
    let mut reader = Reader::new(scanner);
    let (mut listed, mut excluded, mut excludes) = (Vec::new(), Vec::new(), false);
    loop {
        excludes = excludes || starts_all_but(reader.scanner)?;
        if excludes { &mut excluded } else { &mut listed }.append(&mut reader.amounts()?);
        if !reader.separator() {
            break;
        }
    }
    let guard = if keyword(reader.scanner, "if") { Some(reader.expression()?) } else { None };
    reader.check_length()?;
    end_of_rule(scanner, if guard.is_some() { "an operator or `from`" } else { "`,`, `if` or `from`" })?;
    Ok(Outline { listed: unbracketed(listed), excluded: unbracketed(excluded), guard })
}

/// Brackets of any shape round amounts only gather them.
fn unbracketed(items: Vec<Ast>) -> Vec<Ast> {
    let mut all = Vec::new();
    for item in items {
        match item.form {
            Form::Set(inner) | Form::Tuple(inner) if !inner.is_empty() => all.append(&mut unbracketed(inner)),
            form => all.push(Ast { span: item.span, form }),
        }
    }
    all
}

fn formulas(scanner: &mut Scanner) -> Result<Take> {
    let mut take = outline(scanner)?;
    let parser = scanner.parser;
    let tree = check::take(&take, parser)?;
    for ast in take.listed.iter_mut().chain(&mut take.excluded).chain(&mut take.guard) {
        ast.substitute(&parser.lets);
    }
    let scope = ["n", "k"].map(String::from);
    let mut runs = Vec::new();
    for item in take.listed.iter().chain(&take.excluded) {
        doubts::look(item, Role::Item, scanner);
        doubts::of_amount(item, scanner);
        doubts::of_constant(item, scanner);
        runs.push(constant_run(item, numeric::item(item, &scope[..1], parser))?);
    }
    doubts::of_amounts(&take.listed, &take.excluded, scanner);
    if let Some(guard) = &take.guard {
        doubts::look(guard, Role::Condition, scanner);
    } else if let Some(runs) = runs.into_iter().collect()
        && (take.listed.is_empty() || take.excluded.is_empty())
    {
        return Ok(Take::Constants(Amounts::new(runs, take.listed.is_empty())));
    }
    let [items, all_but] = [&take.listed, &take.excluded].map(|items| numeric::items(items, &scope[..1], parser));
    let guard = take.guard.as_ref().map(|guard| numeric::expr(guard, &scope, parser));
    Ok(Take::Typed(match (items, all_but, guard) {
        (Some(items), Some(all_but), guard @ (None | Some(Some(_)))) => {
            Program::take(Set { items, all_but }, guard.flatten()).with_words(take.describe())
        }
        _ => Program::of_tree(Tree { text: take.text(), words: take.describe(), ..tree }),
    }))
}

/// The amounts of an item, if they are constants. One that could never be taken is a mistake.
fn constant_run(typed: &Ast, item: Option<Item>) -> Result<Option<Run>> {
    let (least, most) = match item {
        Some(Item::One(Expr::Number(only))) => (only, only),
        Some(Item::Range(Expr::Number(least), Expr::Number(most))) => (least, most),
        _ if matches!(&typed.form, Form::Set(inner) | Form::Tuple(inner) if inner.is_empty()) => {
            return Err(
                Error::input(typed.span.clone(), "expected an amount").with_hint("as in `take 1,3,4` or `take 1..6`")
            );
        }
        _ => return Ok(None),
    };
    if most < least {
        return Err(Error::input(typed.span.clone(), format!("this range, from {least} to {most}, is empty")));
    } else if least < 1 {
        let error = Error::input(typed.span.clone(), format!("taking {least} is not a move"));
        return Err(error.with_hint("amounts start at 1, and a range is `1..6`"));
    }
    Ok(Some(Run { least: least.unsigned_abs().into(), most: most.unsigned_abs().into() }))
}

impl Outline {
    fn text(&self) -> String {
        let guard = self.guard.as_ref().map(|guard| format!(" if {}", Outside.expression(guard))).unwrap_or_default();
        format!("take {}{guard}", self.amounts(|items| Outside.items(items), ",", "all but"))
    }

    fn describe(&self) -> String {
        let guard = self.guard.as_ref().map(|guard| format!(", if {}", words::condition(guard))).unwrap_or_default();
        let amounts = self.amounts(|items| words::members(items, true), " or ", "anything but");
        format!("take k from one heap of n, where k is {amounts}{guard}")
    }

    fn amounts(&self, written: impl Fn(&[Ast]) -> String, between: &str, all_but: &str) -> String {
        match (self.listed.is_empty(), self.excluded.is_empty()) {
            (_, true) => written(&self.listed),
            (true, false) => format!("{all_but} {}", written(&self.excluded)),
            (false, false) => format!("{}{between}{all_but} {}", written(&self.listed), written(&self.excluded)),
        }
    }
}
