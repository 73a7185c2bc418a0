//! Lists of heaps and of tuples, and rows of cells.

use num_bigint::BigUint;

use super::number::number;
use super::typed::wrong_arity;
use super::{Scanner, plain};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::{brief, joined};

/// A game whose start is being read, for messages.
pub(crate) trait Opening {
    /// What is typed before the start, such as `nim` or `take 1,3 from`.
    fn opening(&self) -> String;
}

/// Reads items between optional brackets, apart by spaces, commas or semicolons. Without brackets the
/// list ends before a `+`, before `from`, or with the text.
fn list<T>(scanner: &mut Scanner, mut item: impl FnMut(&mut Scanner) -> Result<T>) -> Result<Vec<T>> {
    let start = scanner.next_token();
    let close =
        [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|&(open, _)| scanner.eat(open)).map(|(_, close)| close);
    let opened = scanner.since(start);
    let mut items = Vec::new();
    let mut gap = None;
    loop {
        let at = scanner.next_token();
        let ends = matches!(scanner.peek(), None | Some('+')) || scanner.keyword("from");
        scanner.go_to(at);
        match close {
            None if ends => return Ok(items),
            Some(close) if ends => {
                return Err(Error::input(opened, "this bracket is not closed")
                    .with_hint(format!("end the list with `{close}`")));
            }
            Some(close) if scanner.eat(close) => return Ok(items),
            _ => {}
        }
        // Spreadsheets pad the end of a row with separators. In the middle, one may mark a lost number.
        if scanner.eat(',') || scanner.eat(';') {
            gap = gap.or(Some(scanner.since(at)));
            continue;
        }
        if let Some(gap) = gap {
            return Err(Error::input(gap, "a number is missing before this separator"));
        }
        items.push(item(scanner)?);
        let _ = scanner.symbol(",") || scanner.symbol(";");
    }
}

/// Refuses arithmetic after the number that began at `start`.
fn no_arithmetic(scanner: &mut Scanner, start: usize, hint: &str) -> Result<()> {
    let end = scanner.at();
    let spaced = scanner.next_token() > end;
    let negative = spaced && scanner.ahead().nth(1).is_some_and(|c| c.is_ascii_digit());
    match scanner.peek() {
        Some('-') if negative => {}
        Some('-' | '*' | '/' | '×' | '%' | '!') => {
            scanner.bump();
            return Err(scanner.refuse(start, "expected a number, not a calculation").with_hint(hint));
        }
        _ => {}
    }
    scanner.go_to(end);
    Ok(())
}

/// Reads at least one heap. Empty brackets are one empty heap.
pub(crate) fn heaps(scanner: &mut Scanner, rule: &dyn Opening) -> Result<Vec<BigUint>> {
    let start = scanner.next_token();
    let heaps = list(scanner, |scanner| {
        let start = scanner.at();
        if scanner.peek().is_some_and(char::is_alphabetic) {
            return Err(scanner
                .expected("a heap")
                .with_hint("heaps are whole numbers, and `+` comes before another game"));
        }
        let heap = number(scanner, "a heap")?;
        if scanner.ahead().take(2).eq(['.', '.']) {
            return Err(scanner.refuse(start, "a heap cannot be a range").with_hint("write each heap out"));
        }
        no_arithmetic(scanner, start, "write the heap out, or as a power such as 2e6 or 2^10")?;
        Ok(heap)
    })?;
    let typed = scanner.slice(scanner.since(start));
    if typed.is_empty() {
        return Err(scanner
            .expected("a heap")
            .with_hint(format!("heaps follow a space, as in `{} 20`", rule.opening())));
    }
    if typed.contains([',', ';', '\t', '.']) {
        note_doubts(scanner, typed);
    }
    Ok(if heaps.is_empty() { vec![BigUint::ZERO] } else { heaps })
}

/// Under an arrow rule on heaps, `(4,3)` is more likely a slip than two heaps.
pub(crate) fn no_tuple_for_a_heap(scanner: &mut Scanner, arity: usize) -> Result<()> {
    let start = scanner.next_token();
    let count = if arity == 1 && scanner.peek() == Some('(') { coordinates(scanner)?.len() } else { arity };
    let span = scanner.since(start);
    scanner.go_to(start);
    if count == arity {
        Ok(())
    } else {
        Err(wrong_arity(span, count, arity).with_hint("write several heaps without brackets"))
    }
}

fn coordinates(scanner: &mut Scanner) -> Result<Vec<BigUint>> {
    list(scanner, |scanner| {
        let start = scanner.at();
        let coordinate = number(scanner, "a coordinate")?;
        no_arithmetic(scanner, start, "write the number out").map(|()| coordinate)
    })
}

/// Reads positions of `arity` coordinates each, and gives them end to end. `[]` is no position at all.
pub(crate) fn tuples(scanner: &mut Scanner, rule: &dyn Opening, arity: usize) -> Result<Vec<i64>> {
    let start = scanner.next_token();
    if scanner.symbol("[") && scanner.symbol("]") {
        return Ok(Vec::new());
    }
    let is_bracketed = |scanner: &mut Scanner| {
        scanner.next_token();
        matches!(scanner.peek(), Some('(' | '['))
    };
    let tuple = |scanner: &mut Scanner| {
        let start = scanner.next_token();
        match coordinates(scanner)? {
            found if found.len() == arity => Ok(found),
            found => Err(wrong_arity(scanner.since(start), found.len(), arity)
                .with_hint(format!("write each position in brackets, as in `({})`", joined(1..=arity, ",")))),
        }
    };
    let is_listed = is_bracketed(scanner) && scanner.at() > start;
    scanner.go_to(start);
    let numbers = match arity {
        1 => heaps(scanner, rule)?,
        _ if is_listed => list(scanner, tuple)?.concat(),
        _ => {
            let mut numbers = tuple(scanner)?;
            loop {
                let _ = scanner.symbol(",") || scanner.symbol(";");
                if !is_bracketed(scanner) {
                    break numbers;
                }
                numbers.append(&mut tuple(scanner)?);
            }
        }
    };
    let long =
        |_| Error::new(ErrorKind::Size, "under this rule, a number must fit in 64 bits").at(scanner.since(start));
    numbers.iter().map(|number| number.try_into().map_err(long)).collect()
}

/// Remarks on a valid list of heaps that may have been meant another way.
fn note_doubts(scanner: &mut Scanner, typed: &str) {
    let typed = typed.trim_matches(['(', ')', '[', ']', '{', '}']);
    let by_commas = typed.split([' ', '\t', ';']).find(|word| is_grouped(word, &[',']));
    // Spaces are the usual separator, so they look like grouping only beside another.
    let cells = typed.split([',', ';', '\t']).filter(|cell| cell.len() < typed.len());
    if let Some(grouped) = by_commas.or(cells.map(str::trim).find(|cell| is_grouped(cell, &[' ', '\u{a0}']))) {
        let groups: Vec<&str> = grouped.split(|c: char| !c.is_ascii_digit()).collect();
        let (grouped, joined) = (brief(grouped), brief(groups.join("_")));
        scanner.note(format!("`{grouped}` is read as {} heaps; for one heap, write {joined}", groups.len()));
    }
    if let Some(code) = ["0.0", "4.0", "8.0"].into_iter().find(|code| typed.contains(&format!(" {code} "))) {
        scanner.note(format!("`{code}` is read as a heap; for the game with that code, put `+` before it"));
    }
}

/// Whether `text` could be one number with `marks` between its thousands.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let Some((first, others)) = text.split_once(marks) else { return false };
    let digits = |group: &str| group.bytes().all(|c| c.is_ascii_digit());
    matches!(first.len(), 1..=3)
        && first != "0"
        && digits(first)
        && others.split(marks).all(|group| group.len() == 3 && digits(group))
}

/// Reads a row of cells, written as one word or as a list of single cells. `cell` gives the usual
/// spelling of each character that is a cell.
pub(crate) fn cells(scanner: &mut Scanner, cell: impl Fn(char) -> Option<char>, hint: &str) -> Result<String> {
    let start = scanner.next_token();
    let groups = list(scanner, |scanner| {
        // Word processors turn three dots into an ellipsis.
        let typed = scanner.take_while(|c| cell(if c == '…' { '.' } else { c }).is_some());
        if typed.is_empty() {
            let at = scanner.at();
            scanner.bump();
            let found = brief(scanner.slice(at..scanner.at()));
            return Err(Error::input(at..scanner.at(), format!("`{found}` cannot be part of this row")).with_hint(hint));
        }
        Ok(typed.replace('…', "...").chars().filter_map(|c| cell(plain(c))).collect::<String>())
    })?;
    if groups.is_empty() {
        return Err(scanner.expected("a row").with_hint(hint));
    }
    if groups.len() > 1 && groups.iter().any(|group| group.len() > 1) {
        let error = Error::input(scanner.since(start), "this could be one row or several");
        return Err(error.with_hint("write one row without gaps, and join several games with `+`"));
    }
    Ok(groups.concat())
}

/// A line of a file up to its `#`. A spreadsheet's error, such as `#N/A`, stands for a lost number, and must not pass for a comment.
pub(crate) fn without_comment(line: &str) -> &str {
    let is_error = |rest: &str| {
        ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "###"]
            .iter()
            .any(|error| rest.starts_with(error))
    };
    let comment = line.match_indices('#').find(|&(at, _)| {
        let opens =
            line[..at].chars().all(|c| c == '"' || plain(c).is_whitespace()) || line[..at].ends_with([' ', '\t']);
        opens && (!is_error(&line[at..]) || (at == 0 && line.starts_with("###")))
    });
    &line[..comment.map_or(line.len(), |(at, _)| at)]
}
