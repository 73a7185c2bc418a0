//! Reads the rules that users write: `take` with formulas, and arrows.

use std::ops::Range;

use super::expr::{bracketed, close, expr, keyword, name, new_name, resolve};
use super::{Scanner, amounts, plain};
use crate::Rule;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::plural;
use crate::engine::heap::{Amounts, Run};
use crate::engine::typed::{Clause, Expr, Family, Item, Loop, Program, Set};
use crate::games::{heaps, typed};

/// For the coordinates of a position, and for the loops of one move.
pub(crate) const MOST_VARIABLES: usize = 16;
const LONGEST_RULE: usize = 100_000;
const ARROWS: [&str; 4] = ["->", "→", "⟶", "=>"];

/// Reads what follows `take`. A set of constants has a reader of its own, for numbers of any size and looser lists.
pub(crate) fn take(scanner: &mut Scanner) -> Result<Rule> {
    let start = scanner.at();
    let constant = amounts(scanner);
    let after = scanner.next_token();
    let (ends, is_sum) = (scanner.peek().is_none() || scanner.keyword("from"), scanner.peek() == Some('+'));
    scanner.go_to(start);
    let formula = if ends && constant.is_ok() { None } else { Some(formula(scanner)) };
    let reach = |error: &Error| error.span().map_or(0, |span| span.start);
    match (constant, formula) {
        (_, Some(Ok(rule))) => Ok(rule),
        (Ok(_), Some(Err(error))) if !is_sum => Err(error),
        (Ok(amounts), _) => {
            scanner.go_to(after);
            Ok(heaps::subtraction(amounts))
        }
        // Of two failures, the one that tells more: that which met a name or an operator, or read further.
        (Err(first), Some(Err(second))) if reach(&second) > reach(&first) || is_formula(scanner, start) => Err(second),
        (Err(error), _) => Err(error),
    }
}

/// Whether the amounts have a name or an operator in them.
fn is_formula(scanner: &mut Scanner, start: usize) -> bool {
    scanner.go_to(start);
    let text = scanner.ahead().take(1000).collect::<String>().to_lowercase();
    let amounts = text.split("from").next().unwrap_or_default();
    let is_name = |word: &str| word.starts_with(char::is_alphabetic) && word != "all" && word != "but";
    amounts.contains(['*', '/', '%'])
        || amounts.contains(" - ")
        || amounts.split(|c: char| !c.is_alphanumeric()).any(is_name)
}

fn formula(scanner: &mut Scanner) -> Result<Rule> {
    let start = scanner.next_token();
    let (typed, spans) = set(scanner, true)?;
    let scope = ["n", "k"].map(String::from);
    let set = typed.map(|typed| resolve(typed, &scope[..1], scanner))?;
    let guard = condition(scanner, &scope)?;
    end_of_rule(scanner, start, if guard.is_some() { "an operator or `from`" } else { "`,`, `if` or `from`" })?;
    let mut runs = Vec::new();
    for (item, span) in set.items.iter().chain(&set.all_but).zip(spans) {
        let ends: Option<Vec<i64>> = item.exprs().map(Expr::number).collect();
        let (Item::One(_) | Item::Range(..), Some(&[least, .., most] | &[least @ most])) = (item, ends.as_deref())
        else {
            continue;
        };
        if most < least {
            return Err(Error::input(span, format!("this range, from {least} to {most}, is empty")));
        } else if least < 1 {
            return Err(Error::input(span, format!("taking {least} is not a move"))
                .with_hint("amounts start at 1, and a range is `1..6`"));
        }
        runs.push(Run { least: (least as u64).into(), most: (most as u64).into() });
    }
    if guard.is_none()
        && runs.len() == set.items.len().max(set.all_but.len())
        && (set.items.is_empty() || set.all_but.is_empty())
    {
        let is_constant = |item: &Item| matches!(item, Item::One(_) | Item::Range(..));
        if set.items.iter().chain(&set.all_but).all(is_constant) {
            return Ok(heaps::subtraction(Amounts::new(runs, set.items.is_empty())));
        }
    }
    Ok(typed::rule(Program::take(set, guard)))
}

/// Whether an arrow rule comes next.
pub(crate) fn is_arrow(scanner: &mut Scanner) -> bool {
    let start = scanner.at();
    scanner.take_while(|c| c.is_ascii_alphanumeric() || c.is_whitespace() || "_,()".contains(c));
    let head = scanner.slice(start..scanner.at()).trim();
    let found = ARROWS.iter().any(|arrow| scanner.symbol(arrow));
    scanner.go_to(start);
    // In `take n -> …` or `nim 3 -> 2` the arrow is out of place, and the game's own reader says so.
    found && (head.starts_with(|c| plain(c) == '(') || head.contains(',') || !head.contains(char::is_whitespace))
}

pub(crate) fn program(scanner: &mut Scanner) -> Result<Program> {
    let start = scanner.next_token();
    let mut variables: Vec<String> = Vec::new();
    let mut variable = |scanner: &mut Scanner| new_name(scanner, &variables).map(|name| variables.push(name));
    if scanner.peek() == Some('(') {
        bracketed(scanner, |scanner| scanner, variable).map(drop)
    } else {
        variable(scanner)
    }?;
    if variables.len() > MOST_VARIABLES {
        return Err(too_many(scanner.since(start), "coordinates in a position"));
    } else if !ARROWS.iter().any(|arrow| scanner.symbol(arrow)) {
        return Err(scanner.expected("`->`").with_hint("several coordinates go in brackets, as in `(a,b) -> (a-1,b)`"));
    }
    // On many lines, the first move may have its bar too.
    scanner.symbol("|");
    let mut clauses = vec![clause(scanner, &variables)?];
    while scanner.at() - start <= LONGEST_RULE && scanner.symbol("|") {
        clauses.push(clause(scanner, &variables)?);
    }
    let guarded = clauses.last().is_some_and(|clause| clause.guard.is_some());
    end_of_rule(scanner, start, if guarded { "`|` or `from`" } else { "`for`, `if`, `|` or `from`" })?;
    Ok(Program::arrow(variables, clauses))
}

fn too_many(span: Range<usize>, what: &str) -> Error {
    Error::new(ErrorKind::Size, format!("there may be at most {MOST_VARIABLES} {what}")).at(span)
}

fn end_of_rule(scanner: &mut Scanner, start: usize, expected: &str) -> Result<()> {
    let end = scanner.next_token();
    if end - start > LONGEST_RULE {
        return Err(
            Error::new(ErrorKind::Size, format!("a rule may be at most {LONGEST_RULE} bytes long")).at(start..end)
        );
    } else if scanner.peek().is_some() && !keyword(scanner, "from") {
        let hint = match scanner.lexeme().to_lowercase().as_str() {
            "in" => "a condition cannot use a set: loop over it with `for`, or use `isprime`, `isqrt` or `%`",
            "else" => "write each case as a move with its own `if`, and `|` between them",
            "for" => "`for` belongs to an arrow rule, and comes before `if`",
            "if" => "join conditions with `and`",
            _ => return Err(scanner.expected(expected)),
        };
        return Err(scanner.expected(expected).with_hint(hint));
    }
    scanner.go_to(end);
    Ok(())
}

fn condition(scanner: &mut Scanner, scope: &[String]) -> Result<Option<Expr>> {
    keyword(scanner, "if").then(|| resolve(&expr(scanner)?, scope, scanner)).transpose()
}

fn clause(scanner: &mut Scanner, variables: &[String]) -> Result<Clause> {
    let start = scanner.next_token();
    let (mut parts, mut each) = (Vec::new(), None);
    if scanner.eat('[') {
        let opened = scanner.since(start);
        scanner.next_token();
        while scanner.peek() != Some(']') && (parts.is_empty() || scanner.symbol(",")) {
            parts.push(part(scanner, variables.len())?);
        }
        if parts.len() == 1 && keyword(scanner, "for") {
            each = Some((scanner.next_token(), each_in(scanner, variables)?));
        }
        close(scanner, opened, "]")?;
    } else {
        parts.push(part(scanner, variables.len())?);
    }
    let (mut scope, mut loops) = (variables.to_vec(), Vec::new());
    while keyword(scanner, "for") {
        let Loop { name, set } = each_in(scanner, &scope)?;
        loops.push(Loop { name: name.clone(), set: set.map(|typed| resolve(typed, &scope, scanner))? });
        scope.push(name);
        if loops.len() > MOST_VARIABLES {
            return Err(too_many(scanner.since(start), "loops in a move"));
        }
    }
    let (outer, after_loops) = (scope.len(), scanner.at());
    let each = each.map(|(at, Loop { set, .. })| {
        // Its name is read again, now that the names which it may not hide are known.
        scanner.go_to(at);
        let each = Loop { name: new_name(scanner, &scope)?, set: set.map(|typed| resolve(typed, &scope, scanner))? };
        scope.push(each.name.clone());
        Ok::<_, Error>(each)
    });
    let each = each.transpose()?;
    scanner.go_to(after_loops);
    let parts = parts
        .iter()
        .map(|part| part.iter().map(|typed| resolve(typed, &scope, scanner)).collect())
        .collect::<Result<_>>()?;
    Ok(Clause { parts, each, loops, guard: condition(scanner, &scope[..outer])? })
}

/// Reads what follows `for`.
fn each_in(scanner: &mut Scanner, scope: &[String]) -> Result<Loop> {
    let name = new_name(scanner, scope)?;
    if !keyword(scanner, "in") {
        return Err(scanner.expected("`in`").with_hint("as in `for k in 1..n`"));
    }
    Ok(Loop { name, set: set(scanner, false)?.0 })
}

fn part(scanner: &mut Scanner, arity: usize) -> Result<Vec<Expr>> {
    let start = scanner.next_token();
    let tuple = (scanner.peek() == Some('(')).then(|| bracketed(scanner, |scanner| scanner, expr)).transpose()?;
    let coordinates = match tuple.filter(|tuple| tuple.len() > 1) {
        Some(tuple) => tuple,
        None => {
            scanner.go_to(start);
            vec![expr(scanner)?]
        }
    };
    if coordinates.len() == arity {
        return Ok(coordinates);
    }
    let error = wrong_arity(scanner.since(start), coordinates.len(), arity);
    Err(if arity == 1 { error.with_hint("independent parts go in square brackets, as in `[a, n-a]`") } else { error })
}

pub(crate) fn wrong_arity(span: Range<usize>, found: usize, arity: usize) -> Error {
    Error::input(span, format!("this has {}, but a position of the rule has {arity}", plural(found, "coordinate")))
}

/// Reads a set, and where each item is. Only after `take` may it be endless.
fn set(scanner: &mut Scanner, after_take: bool) -> Result<(Set, Vec<Range<usize>>)> {
    let (mut set, mut spans) = (Set { items: Vec::new(), all_but: Vec::new() }, Vec::new());
    let (mut excludes, mut bracket) = (false, None);
    while spans.is_empty() || scanner.symbol(",") {
        let start = scanner.next_token();
        if !excludes && keyword(scanner, "all") {
            scanner.eat('-');
            if !keyword(scanner, "but") {
                return Err(scanner.expected("`but`").with_hint("as in `take all but squares`"));
            } else if !after_take {
                let error = Error::input(scanner.since(start), "after `for`, a set must end");
                return Err(error.with_hint("loop over a range, and leave numbers out with `if`"));
            }
            excludes = true;
        }
        let start = scanner.next_token();
        if spans.is_empty() {
            bracket = [('{', "}"), ('[', "]")]
                .into_iter()
                .find(|&(open, _)| scanner.eat(open))
                .map(|(_, end)| (scanner.since(start), end));
        }
        let start = scanner.next_token();
        let item = item(scanner)?;
        if !after_take && matches!(item, Item::Family { to: None, .. }) {
            let error = Error::input(scanner.since(start), "after `for`, a set must end");
            return Err(error.with_hint(format!("say how far it goes, as in `{item} to n`")));
        }
        spans.push(scanner.since(start));
        if excludes { &mut set.all_but } else { &mut set.items }.push(item);
    }
    bracket.map_or(Ok(()), |(opened, end)| close(scanner, opened, end))?;
    Ok((set, spans))
}

fn item(scanner: &mut Scanner) -> Result<Item> {
    let (word, span) = name(scanner);
    let argument = |scanner: &mut Scanner| match &bracketed(scanner, |scanner| scanner, expr)?[..] {
        [only] => Ok(only.clone()),
        _ => Err(Error::input(scanner.since(span.start), format!("`{word}` takes one number"))),
    };
    if word.eq_ignore_ascii_case("divisors") {
        return argument(scanner).map(Item::Divisors);
    } else if let Some((_, family)) = Family::NAMES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&word)) {
        let base = (family == Family::Powers)
            .then(|| argument(scanner))
            .transpose()
            .map_err(|error| error.with_hint("as in `powers(2)`"))?;
        return Ok(Item::Family { family, base, to: keyword(scanner, "to").then(|| expr(scanner)).transpose()? });
    }
    scanner.go_to(span.start);
    let first = expr(scanner)?;
    let typed: String = scanner.slice(scanner.since(span.start)).chars().map(plain).collect();
    if scanner.symbol("..") {
        return Ok(Item::Range(first, expr(scanner)?));
    }
    let is_digits = |text: &str| text.bytes().all(|c| c.is_ascii_digit());
    Ok(match (&first, typed.split_once('-')) {
        (Expr::Binary(_, least, most), Some((before, after))) if is_digits(before) && is_digits(after) => {
            Item::Range(*least.clone(), *most.clone())
        }
        _ => Item::One(first),
    })
}
