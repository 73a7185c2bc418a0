//! A set of constant amounts, as books and problem sheets write it: `1,3,4`, `1 to 6`, `\{1, 3\}`, `1, 2 or 6`.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::base::error::{Error, Result};
use crate::base::words::brief;
use crate::engine::heap::{Amounts, Run};
use crate::syntax::expr::starts_all_but;
use crate::syntax::names::{keyword, keywords};
use crate::syntax::number::number;
use crate::syntax::{Scanner, plain};

/// The words that a set of constants may hold.
pub(super) const WORDS: [&str; 11] =
    ["all", "but", "except", "or", "and", "to", "up", "at", "least", "most", "between"];
pub(super) const DOTS: &str = "dots leave the set to be guessed";
pub(super) const SWALLOWS: &str = "this range starts at 1, and so holds the amount before it";
const BRACKETS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("\\{", "\\}")];
const RANGE: &str = "write amounts out, and a range as `1..6`";

pub(super) fn amounts(scanner: &mut Scanner) -> Result<Amounts> {
    let is_all_but = starts_all_but(scanner)?;
    let start = scanner.next_token();
    // A set may be the argument of a call, as in `S({1,3})`.
    let mut open = Vec::new();
    while open.len() < 2 {
        let at = scanner.next_token();
        let Some((_, closing)) = BRACKETS.into_iter().find(|(opening, _)| scanner.symbol(opening)) else { break };
        open.push((scanner.since(at), closing));
    }
    let runs = runs(scanner, open.last().map(|(_, closing)| *closing))?;
    while let Some((opened, closing)) = open.pop() {
        if !scanner.symbol(closing) {
            return Err(
                Error::input(opened, "this bracket is not closed").with_hint(format!("end the list with `{closing}`"))
            );
        }
    }
    if runs.is_empty() {
        scanner.go_to(start);
        return Err(scanner.expected("an amount").with_hint("as in `take 1,3,4` or `take 1..6`"));
    }
    note_steps(&runs, scanner, start);
    Ok(Amounts::new(runs, is_all_but))
}

/// In Haskell and on blackboards, `2,4..10` goes in steps of 2.
fn note_steps(runs: &[Run], scanner: &mut Scanner, start: usize) {
    let [first, Run { least: second, most: last }] = runs else { return };
    if first.least != first.most || *second < &first.least + 2u32 {
        return;
    }
    let (first, step) = (&first.least, second - &first.least);
    if *last >= second + &step * 2u32 && ((last - first) % &step).is_zero() {
        let typed = brief(scanner.slice(scanner.since(start)));
        let stepped = brief(format!("{first}..{last} if k%{step}=={}", first % &step));
        scanner.note(format!("`{typed}` holds every number of its range; for steps, write `{stepped}`"));
    }
}

/// Reads amounts up to `closing`, `+`, `from` or the end.
fn runs(scanner: &mut Scanner, closing: Option<&str>) -> Result<Vec<Run>> {
    let (mut runs, mut gap) = (Vec::new(), None);
    // Where the last amounts begin that have only spaces before them, after a range or a comma.
    let (mut has_marks, mut loose) = (false, None);
    loop {
        let at = scanner.next_token();
        let ends = matches!(scanner.peek(), None | Some('+')) || scanner.keyword("from");
        scanner.go_to(at);
        if ends || closing.is_some_and(|closing| scanner.is_next(closing)) {
            break;
        }
        // Spreadsheets pad the end of a row with separators. In the middle, one may mark a lost number.
        if scanner.eat(',') || scanner.eat(';') {
            gap = gap.or(Some(scanner.since(at)));
            continue;
        } else if let Some(gap) = gap {
            return Err(Error::input(gap, "a number is missing before this separator"));
        }
        let mut run = one_run(scanner, &runs)?;
        let mut is_marked = scanner.symbol(",") || scanner.symbol(";");
        while keyword(scanner, "or") || keyword(scanner, "and") {
            scanner.next_token();
            runs.push(run);
            run = one_run(scanner, &runs)?;
            has_marks = true;
            is_marked = scanner.symbol(",") || scanner.symbol(";");
        }
        has_marks |= is_marked || run.least != run.most;
        loose = match loose {
            Some(_) if run.least == run.most && !is_marked => loose,
            _ => (has_marks && !is_marked).then(|| scanner.next_token()),
        };
        runs.push(run);
    }
    if let Some(loose) = loose.filter(|&loose| scanner.peek().is_none() && loose < scanner.at()) {
        let typed = brief(scanner.slice(scanner.since(loose)));
        scanner.note(format!("`{typed}` is read as part of the set of amounts; for a heap, put `from` before it"));
    }
    Ok(runs)
}

/// Reads an amount or a range, which follows those `before` it.
fn one_run(scanner: &mut Scanner, before: &[Run]) -> Result<Run> {
    let start = scanner.at();
    no_dots(scanner)?;
    let (least, most) = if starts_bound(scanner) {
        let most = number(scanner, "the end of the range")?;
        // `2, 4, up to 10` is hardly meant as 1 to 10.
        if before.last().is_some_and(|last| last.least < most) {
            let error = Error::input(scanner.since(start), SWALLOWS);
            return Err(error.with_hint("give a range both its ends, as in `2..5`, or list every amount"));
        }
        (BigUint::one(), most)
    } else if keywords(scanner, &["at", "least"]) {
        let least = number(scanner, "an amount")?;
        let _ = scanner.symbol(",");
        let _ = keyword(scanner, "and") || keyword(scanner, "but");
        if !starts_bound(scanner) {
            return Err(Error::input(scanner.since(start), "this range has no end"));
        }
        (least, number(scanner, "the end of the range")?)
    } else if keyword(scanner, "between") {
        let least = number(scanner, "an amount")?;
        if !keyword(scanner, "and") {
            return Err(scanner.expected("`and`").with_hint(RANGE));
        }
        (least, number(scanner, "the end of the range")?)
    } else if scanner.peek().is_some_and(char::is_alphabetic) {
        return Err(scanner.expected("an amount").with_hint(format!("{RANGE}; `from` comes before the heaps")));
    } else {
        ends(scanner)?
    };
    let span = scanner.since(start);
    no_arithmetic(scanner, start)?;
    if most < least {
        let hint = format!("did you mean `{}..{}`?", brief(&most), brief(&least));
        Err(Error::input(span, "this range is empty").with_hint(if most.is_zero() {
            "amounts start at 1".into()
        } else {
            hint
        }))
    } else if least.is_zero() {
        Err(Error::input(span, "taking 0 is not a move").with_hint("amounts start at 1"))
    } else {
        Ok(Run { least, most })
    }
}

/// Passes `up to` or `at most`, if one comes next.
fn starts_bound(scanner: &mut Scanner) -> bool {
    keywords(scanner, &["up", "to"]) || keywords(scanner, &["at", "most"])
}

/// Reads a number, or the two ends of a range.
fn ends(scanner: &mut Scanner) -> Result<(BigUint, BigUint)> {
    let start = scanner.at();
    let least = number(scanner, "an amount")?;
    no_dots(scanner)?;
    let has_dash = scanner.peek() == Some('-') && scanner.ahead().nth(1).is_some_and(|c| c.is_ascii_digit());
    let is_range = (has_dash && scanner.eat('-'))
        || scanner.symbol("..")
        || keyword(scanner, "to")
        || keywords(scanner, &["up", "to"]);
    if !is_range {
        return Ok((least.clone(), least));
    }
    let most = number(scanner, "the end of the range")?;
    let span = scanner.since(start);
    // A dash makes a range only between plain digits. `2^10-1` is a formula.
    if has_dash && !scanner.slice(span.clone()).chars().map(plain).all(|c| c.is_ascii_digit() || c == '-') {
        return Err(Error::input(span, "a subtraction here needs numbers of at most 64 bits").with_hint(RANGE));
    }
    Ok((least, most))
}

/// Refuses an operator after the amount that began at `start`. A spaced `-1` is left to fail as a negative amount.
fn no_arithmetic(scanner: &mut Scanner, start: usize) -> Result<()> {
    let end = scanner.at();
    let is_negative = scanner.next_token() > end && scanner.ahead().nth(1).is_some_and(|c| c.is_ascii_digit());
    if matches!(scanner.peek(), Some('*' | '/' | '×' | '%' | '!')) || (scanner.peek() == Some('-') && !is_negative) {
        scanner.bump();
        return Err(scanner.refuse(start, "expected a number, not a calculation").with_hint(RANGE));
    }
    scanner.go_to(end);
    Ok(())
}

fn no_dots(scanner: &mut Scanner) -> Result<()> {
    let before = scanner.at();
    let start = scanner.next_token();
    if ["...", "…", "\\dots", "\\ldots", "\\cdots", "etc"].iter().any(|dots| scanner.symbol(dots)) {
        let error = Error::input(scanner.since(start), DOTS);
        return Err(error.with_hint("list every amount, or use a range such as `1..6`, or `all but 2,3`"));
    }
    scanner.go_to(before);
    Ok(())
}
