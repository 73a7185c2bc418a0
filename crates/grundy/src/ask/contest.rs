//! The input of a contest's judge: perhaps a number of cases, and then each position as its length and its heaps.

use crate::base::error::{Error, Result};
use crate::base::words::{brief, joined, plural};
use crate::model::position::Position;
use crate::model::rule::Rule;
use crate::syntax::lists::{Opening, without_comment};
use crate::syntax::{parse_number, plain};

const SHAPE: &str = "a judge's input may have the number of cases alone on its first line, and then has each position \
                     as its length and its heaps";

/// One position of a judge's input. See [`Rule::contest`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContestCase {
    /// The line on which it begins, counted from 1.
    pub line: u64,
    /// Its heaps, for [`Rule::position`].
    pub start: String,
}

impl Opening for Rule {
    fn opening(&self) -> String {
        format!("{}{}", brief(self), if self.0.needs_from() { " from" } else { "" })
    }
}

impl Rule {
    /// Reads a judge's input. The first line may hold the number of cases alone. Then each position is its length and
    /// its heaps, on one line or several. Without a number of cases, a last length of 0 ends the input.
    ///
    /// ```
    /// let nim: grundy::Rule = "nim".parse()?;
    /// let cases = nim.contest("2\n2\n3 3\n3\n1 2 4\n")?;
    /// assert_eq!(nim.position(&cases[1].start)?.to_string(), "nim 1 2 4");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn contest(&self, text: &str) -> Result<Vec<ContestCase>> {
        let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
        let tokens: Vec<Token> =
            lines.flat_map(|(line, number)| words(line).map(move |text| Token { line: number, text })).collect();
        let Some(first) = tokens.first() else {
            return Err(Error::illegal("the input is empty").with_hint(SHAPE));
        };
        let (arity, is_alone) = (self.arity_of_heap(), tokens.get(1).is_some_and(|next| next.line > first.line));
        let uncounted = cases(&tokens, None, arity);
        let cases = if is_alone {
            let counted = length(first).and_then(|count| cases(&tokens[1..], Some(count), arity));
            choose(counted, uncounted, &tokens, arity)?
        } else {
            uncounted?
        };
        Ok(cases.iter().map(|case| ContestCase { line: case[0].line, start: self.start(&case[1..]) }).collect())
    }

    /// The same as positions. The first that is faulty is an error.
    #[doc(hidden)]
    pub fn contest_positions(&self, text: &str) -> Result<Vec<Position>> {
        let position = |case: &ContestCase| {
            let at_line = |error: Error| Error::new(error.kind(), format!("line {}: {}", case.line, error.message()));
            self.position(&case.start).map_err(at_line)
        };
        self.contest(text)?.iter().map(position).collect()
    }

    /// How many numbers make one of a position's heaps.
    fn arity_of_heap(&self) -> usize {
        self.variables().len().max(1)
    }

    fn start(&self, tokens: &[Token]) -> String {
        let arity = self.arity_of_heap();
        let numbers = || tokens.iter().map(|token| parse_number(token.text)).collect::<Result<Vec<_>>>();
        match (arity > 1).then(numbers) {
            _ if tokens.is_empty() => "[]".into(),
            Some(Ok(numbers)) if self.0.needs_from() => self.0.start_of(&numbers),
            // A named game on pairs, such as Wythoff's, starts from one pair, so several are a sum.
            Some(Ok(numbers)) => {
                joined(numbers.chunks(arity).map(|tuple| self.0.start_of(tuple)), &format!(" + {self} "))
            }
            // What is not a number is left for the reader of positions to point at.
            _ => joined(tokens.iter().map(|token| token.text), " "),
        }
    }
}

struct Token<'a> {
    line: u64,
    text: &'a str,
}

/// A length and its heaps.
type Case<'a> = &'a [Token<'a>];

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| plain(c).is_whitespace() || matches!(c, ',' | ';' | '"' | '\x1a');
    without_comment(line).split(is_separator).filter(|word| !word.is_empty())
}

fn length(token: &Token) -> Result<usize> {
    let message = || format!("line {}: `{}` is not a number of cases or of heaps", token.line, brief(token.text));
    let number = parse_number(token.text).map_err(|_| Error::illegal(message()).with_hint(SHAPE))?;
    Ok(number.try_into().unwrap_or(usize::MAX))
}

/// Cuts the tokens into cases, of which there are `count` if that is known.
fn cases<'a>(mut tokens: &'a [Token<'a>], count: Option<usize>, arity: usize) -> Result<Vec<Case<'a>>> {
    let is_one_line = tokens.first().map(|token| token.line) == tokens.last().map(|token| token.line);
    let mut cases = Vec::new();
    while let [first, rest @ ..] = tokens {
        let refused = |reason: String| Error::illegal(format!("line {}: {reason}", first.line)).with_hint(SHAPE);
        let heaps = length(first)?;
        if heaps == 0 && rest.is_empty() && count.is_none_or(|count| count == cases.len()) {
            break;
        } else if count == Some(cases.len()) {
            return Err(refused(format!(
                "the input goes on after the {} that it announces",
                plural(cases.len(), "case")
            )));
        }
        let Some((case, after)) = tokens.split_at_checked(heaps.saturating_mul(arity).saturating_add(1)) else {
            let found = plural(rest.len(), "number");
            return Err(refused(format!(
                "this case has length {}, and the input ends after {found}",
                brief(first.text)
            )));
        };
        // Otherwise another layout, such as a second number beside the length, could pass for this one.
        if !is_one_line && after.first().is_some_and(|next| next.line == case[case.len() - 1].line) {
            return Err(refused(format!(
                "this case has length {heaps}, and so ends in the middle of line {}",
                after[0].line
            )));
        }
        cases.push(case);
        tokens = after;
    }
    match count {
        Some(count) if cases.len() < count => {
            let message = format!("the input announces {}, and has {}", plural(count, "case"), cases.len());
            Err(Error::illegal(message).with_hint(SHAPE))
        }
        _ => Ok(cases),
    }
}

/// A number alone on the first line may count the cases, or the heaps of the first. The lines tell which.
fn choose<'a>(
    counted: Result<Vec<Case<'a>>>,
    uncounted: Result<Vec<Case<'a>>>,
    tokens: &[Token],
    arity: usize,
) -> Result<Vec<Case<'a>>> {
    let is_tidy =
        |cases: &[Case]| cases.iter().all(|case| case.get(1).is_none_or(|heap| heap.line == case[case.len() - 1].line));
    match (counted, uncounted) {
        (Ok(cases), Ok(_)) if is_tidy(&cases) => Ok(cases),
        (Ok(_), Ok(cases)) if is_tidy(&cases) => Ok(cases),
        (Ok(_), Ok(_)) => {
            Err(Error::illegal("the first line could be the number of cases, or the length of the first")
                .with_hint("write each position's heaps on one line"))
        }
        (Ok(cases), Err(_)) => Ok(cases),
        // A file that was cut short must not pass for one case whose heaps are all the lines after the first.
        (Err(error), Ok(cases)) if !is_tidy(&cases) && !has_a_heap_to_a_line(tokens, arity) => Err(error),
        (Err(_), Ok(cases)) => Ok(cases),
        (Err(counted), Err(uncounted)) => {
            let second_line = tokens[1..].iter().take_while(|token| token.line == tokens[1].line).count();
            let is_its_heaps =
                second_line > 1 && length(&tokens[1]).is_ok_and(|heaps| heaps.saturating_mul(arity) != second_line - 1);
            Err(if is_its_heaps { uncounted } else { counted })
        }
    }
}

/// Whether no line holds more than one heap, or one tuple.
fn has_a_heap_to_a_line(tokens: &[Token], arity: usize) -> bool {
    tokens.chunk_by(|a, b| a.line == b.line).all(|line| line.len() <= arity)
}

/// Watches lines that are answered one by one as positions, in case they are a judge's input.
#[doc(hidden)]
#[derive(Debug)]
pub struct ContestShape {
    arity: usize,
    lines: u64,
    /// The readings without and with a number of cases, while they fit.
    readings: Vec<Reading>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Reading {
    cases_left: Option<u64>,
    /// The numbers that the next line must hold, after a length that stood alone.
    awaited: Option<u64>,
    has_heaps: bool,
}

impl ContestShape {
    /// What to tell the user when the lines have that shape.
    pub const NOTE: &str = "each line is read as a position, but the input has the shape of a judge's, with a length \
                            before the heaps; for that, add --contest";

    /// For the lines of a rule's positions.
    pub fn new(rule: &Rule) -> Self {
        Self { arity: rule.arity_of_heap(), lines: 0, readings: vec![Reading::default()] }
    }

    /// Takes the next line that is not blank.
    pub fn add(&mut self, line: &str) {
        self.lines += 1;
        if self.readings.is_empty() {
            return;
        }
        let Some(first) = words(line).next().and_then(|word| word.parse::<u64>().ok()) else {
            return self.readings.clear();
        };
        let (count, needed) = (words(line).count() as u64, first.saturating_mul(self.arity as u64));
        self.readings.retain_mut(|reading| reading.accepts(count, needed));
        if self.lines == 1 && count == 1 {
            self.readings.push(Reading { cases_left: Some(first), ..Reading::default() });
        }
    }

    /// Whether the lines so far are the whole of a judge's input.
    pub fn is_whole(&self) -> bool {
        self.readings
            .iter()
            .any(|reading| reading.has_heaps && reading.awaited.is_none() && reading.cases_left.unwrap_or(0) == 0)
    }

    /// The same rule, whose positions carry the note.
    pub fn noting(rule: &Rule) -> Rule {
        rule.clone().with_notes([&[Self::NOTE.to_owned()], rule.notes()].concat())
    }
}

impl Reading {
    /// Takes a line of `count` numbers. If its first is a length, that calls for `needed` more.
    fn accepts(&mut self, count: u64, needed: u64) -> bool {
        self.has_heaps |= count > 1 || self.awaited.is_some();
        if let Some(awaited) = self.awaited.take() {
            return count == awaited;
        } else if self.cases_left == Some(0) {
            return false;
        }
        self.cases_left = self.cases_left.map(|left| left - 1);
        self.awaited = (count == 1 && needed > 0).then_some(needed);
        count == 1 || count - 1 == needed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(rule: &str, text: &str) -> Result<Vec<String>> {
        Ok(rule.parse::<Rule>()?.contest_positions(text)?.iter().map(Position::to_string).collect())
    }

    #[test]
    fn each_layout_gives_the_same_positions() {
        let layouts = [
            "2\n2\n3 3\n3\n1 2 4\n",
            "2\n2 3 3\n3 1 2 4",
            "2\n3 3\n3\n1 2 4\n",
            "2 3 3\n3 1 2 4\n0\n",
            "2 3 3 3 1 2 4",
            "2\n2\n3\n3\n3\n1\n2\n4\n",
            "\u{feff}# sample\r\n2\r\n\r\n2\r\n 3\t3 \r\n3\r\n1,2,4\r\n\x1a",
        ];
        for text in layouts {
            assert_eq!(read("nim", text).unwrap(), ["nim 3 3", "nim 1 2 4"], "{text:?}");
        }
    }

    #[test]
    fn the_lines_tell_a_number_of_cases_from_a_length() {
        assert_eq!(read("nim", "1\n2\n1 3\n").unwrap(), ["nim 1 3"]);
        assert_eq!(read("nim", "2\n1\n1\n1\n1\n").unwrap(), ["nim 1", "nim 1"]);
        assert_eq!(read("nim", "3\n2 1 1\n").unwrap(), ["nim 2 1 1"]);
        assert_eq!(read("nim", "3\n5\n7\n9\n").unwrap(), ["nim 5 7 9"]);
        assert_eq!(read("nim", "2\n1\n5\n0\n").unwrap(), ["nim 5", "nim 0"]);
    }

    #[test]
    fn a_length_counts_tuples() {
        assert_eq!(read("wythoff", "2\n1 2\n3 5\n").unwrap(), ["wythoff 1 2 + wythoff 3 5"]);
        assert_eq!(read("(a,b) -> (b,a-1)", "1\n2\n1 2\n3 5\n").unwrap(), ["(a,b) -> (b,a-1) from (1,2) (3,5)"]);
    }

    #[test]
    fn another_shape_is_refused_with_its_cause() {
        let table = [
            ("", "empty"),
            ("3\n2\n3 3\n3\n1 2 4\n", "announces 3 cases, and has 2"),
            ("1\n2\n3 3\n3\n1 2 4\n", "line 4: the input goes on"),
            ("2\n2\n3 3\n3\n1 2\n", "line 4: this case has length 3, and the input ends"),
            ("3 2\n1 1 1\n", "ends in the middle of line 2"),
            ("3\n2\n5 6\n", "announces 3 cases"),
            ("n\n1 2\n", "`n` is not a number"),
            ("2\n1 x\n", "line 1: expected a heap"),
        ];
        for (text, cause) in table {
            let error = read("nim", text).expect_err(text);
            assert!(error.message().contains(cause), "{text:?}: {error}");
        }
    }

    #[test]
    fn only_the_whole_shape_is_remarked_on() {
        let is_whole = |text: &str| {
            let mut shape = ContestShape::new(&"nim".parse().unwrap());
            text.lines().for_each(|line| shape.add(line));
            shape.is_whole()
        };
        for text in ["2\n2\n3 3\n3\n1 2 3", "2 2 2\n3 2 4 5", "3\n5 7 9", "1\n2 5 7", "2 5 7\n0"] {
            assert!(is_whole(text), "{text:?}");
        }
        for text in ["3 4 5\n1 2 3", "3\n2\n3 3", "5", "0", "2 2 2\nkayles 3", "5\n7\n9"] {
            assert!(!is_whole(text), "{text:?}");
        }
    }
}
