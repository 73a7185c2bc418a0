//! Reads the ranges of coordinates, as in `a=1..49`, `p=1` and `a,b=1..9`.

use std::ops::{Range, RangeInclusive};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Formula, Region};
use crate::base::error::{Error, Result};
use crate::base::job::{Job, Work};
use crate::base::words::{brief, series};
use crate::model::rule::Rule;
use crate::syntax::{Parser, parse_number};

/// The ranges that were typed for a rule's coordinates, with numbers of any size.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Bounds {
    rule: Rule,
    names: Vec<String>,
    named: Vec<Option<Bound>>,
    /// A range without a name is that of every coordinate that has none of its own.
    unnamed: Option<Bound>,
}

#[derive(Clone, Debug)]
struct Bound {
    least: BigUint,
    /// `None` in `5..`, which ends where the other coordinates do.
    most: Option<BigUint>,
    /// Whether it was one number, and no range.
    is_fixed: bool,
}

impl Parser {
    /// Reads `bounds` such as `a=1..49` and `p=1`. The coordinates that they do not name get the range `rest`.
    pub fn region(&self, rule: &Rule, bounds: &[impl AsRef<str>], rest: RangeInclusive<u64>) -> Result<Region> {
        let mut read = Bounds::new(rule)?;
        for text in bounds {
            read.read(text.as_ref(), self)?;
        }
        Ok(read.region(Some(*rest.start()), Some(*rest.end()), 0))
    }

    /// Reads a number of any size, one plus or minus another as in `1e9+7`, or an expression in the bound names.
    #[doc(hidden)]
    pub fn whole_number(&self, text: &str) -> Result<BigUint> {
        let error = match parse_number(text) {
            Ok(number) => return Ok(number),
            Err(error) => error,
        };
        if let Some((at, sign)) = text.rmatch_indices(['+', '-']).next()
            && let (Ok(first), Ok(second)) = (parse_number(&text[..at]), parse_number(&text[at + 1..]))
            && (sign == "+" || first >= second)
        {
            return Ok(if sign == "+" { first + second } else { first - second });
        }
        let Ok(formula) = Formula::read(text, &[], self) else { return Err(error) };
        match formula.at(&[], &mut Work::new(Job::new())).map(u64::try_from) {
            Ok(Ok(number)) => Ok(number.into()),
            Ok(Err(_)) => Err(Error::input(0..text.len(), format!("`{}` is negative", brief(text.trim())))),
            Err(_) => Err(error),
        }
    }
}

impl Bounds {
    /// No bounds yet, for a rule that has a table.
    pub fn new(rule: &Rule) -> Result<Self> {
        rule.table_rule()?;
        let names = rule.variables();
        Ok(Self { rule: rule.clone(), named: vec![None; names.len()], names, unnamed: None })
    }

    /// Reads bounds with commas between them. An error points into `text`.
    pub fn read(&mut self, text: &str, parser: &Parser) -> Result<()> {
        // The names that wait for a range, as `a` does in `a,b=1..9`.
        let mut waiting: Vec<Range<usize>> = Vec::new();
        for (place, piece) in pieces(text).into_iter().enumerate() {
            let equals = text[piece.clone()].find('=').map(|at| piece.start + at);
            // The sign in `1..=9` follows no name.
            match equals.filter(|&at| !text[..at].ends_with('.')) {
                Some(at) => {
                    let bound = bound(text, at + 1..piece.end, parser)?;
                    waiting.push(piece.start..at);
                    for name in waiting.drain(..) {
                        self.set(text, name, bound.clone())?;
                    }
                }
                None if self.axis(text[piece.clone()].trim()).is_some() => waiting.push(piece),
                None if place > 0 => {
                    let error = Error::input(piece, "a coordinate takes one number or one range");
                    return Err(error.with_hint("write thousands as 1000 or 1e3, and pick from a range with --where"));
                }
                None => self.set_unnamed(text, piece, parser)?,
            }
        }
        match waiting.pop() {
            Some(name) => {
                let hint = format!("as in {}=1..20", text[name.clone()].trim());
                Err(Error::input(name, "this coordinate needs a range").with_hint(hint))
            }
            None => Ok(()),
        }
    }

    fn axis(&self, name: &str) -> Option<usize> {
        // A heap may always be called n.
        self.names.iter().position(|known| known == name).or((name == "n" && self.names.len() == 1).then_some(0))
    }

    fn set(&mut self, text: &str, span: Range<usize>, bound: Bound) -> Result<()> {
        let name = text[span.clone()].trim();
        let Some(axis) = self.axis(name) else {
            let known = series(self.names.iter().map(|name| format!("`{}`", brief(name))), "and");
            let hint = format!("this rule has {known}; a constant in a rule is set with --let");
            return Err(Error::input(span, format!("there is no coordinate `{}`", brief(name))).with_hint(hint));
        };
        if self.named[axis].replace(bound).is_some() {
            return Err(Error::input(span, format!("`{}` has two ranges", brief(name))).with_hint("leave one out"));
        }
        Ok(())
    }

    fn set_unnamed(&mut self, text: &str, span: Range<usize>, parser: &Parser) -> Result<()> {
        if ends(&text[span.clone()]).is_none() {
            let hint = format!("give both ends, as in 1..100, or fix a coordinate, as in {}=5", self.names[0]);
            return Err(Error::input(span, format!("`{}` is not a range", brief(text))).with_hint(hint));
        } else if self.unnamed.replace(bound(text, span.clone(), parser)?).is_some() {
            let hint = format!("name the coordinate of each, as in {}=1..20", self.names[0]);
            return Err(Error::input(span, "there are two ranges without a name").with_hint(hint));
        }
        Ok(())
    }

    /// Whether a range without a name was read.
    pub fn has_unnamed(&self) -> bool {
        self.unnamed.is_some()
    }

    /// Whether some coordinate has no bound at all.
    pub fn has_unbounded(&self) -> bool {
        (0..self.names.len()).any(|axis| self.bound(axis).is_none())
    }

    /// Whether some coordinate has no end yet.
    pub fn is_open(&self) -> bool {
        self.open_coordinate().is_some()
    }

    /// The name of the first coordinate that has no end yet.
    pub(crate) fn open_coordinate(&self) -> Option<&str> {
        let axis = (0..self.names.len()).find(|&axis| self.bound(axis).is_none_or(|bound| bound.most.is_none()))?;
        Some(&self.names[axis])
    }

    fn bound(&self, axis: usize) -> Option<&Bound> {
        self.named[axis].as_ref().or(self.unnamed.as_ref())
    }

    /// The ends of a coordinate, where `last` ends an open one.
    pub(crate) fn ends(&self, axis: usize, last: &BigUint) -> RangeInclusive<BigUint> {
        match self.bound(axis) {
            Some(bound) => bound.least.clone()..=bound.most.as_ref().unwrap_or(last).clone(),
            None => BigUint::ZERO..=last.clone(),
        }
    }

    /// How far a table goes unless its end is given: `for_sequence` along one free coordinate, and along several as far
    /// as fits a screen.
    pub fn usual_length(&self, for_sequence: u64) -> u64 {
        let is_free = |bound: &&Option<Bound>| bound.as_ref().is_none_or(|bound| !bound.is_fixed);
        match self.named.iter().filter(is_free).count() {
            0 | 1 => for_sequence,
            2 => 20,
            3 => 5,
            _ => 1,
        }
    }

    /// The region in which coordinates without bounds go from `first`, or 0, to `last`, or `length` further.
    pub fn region(&self, first: Option<u64>, last: Option<u64>, length: u64) -> Region {
        // One past 64 bits is beyond every limit, so it counts as one of the largest. The very largest means no end.
        let word = |number: &BigUint| number.to_u64().unwrap_or(u64::MAX).min(u64::MAX - 1);
        let range = |bound: Option<&Bound>| {
            let least = bound.map_or(first.unwrap_or(0), |bound| word(&bound.least));
            let most = bound.and_then(|bound| bound.most.as_ref()).map(word);
            least..=most.or(last).unwrap_or(least.saturating_add(length))
        };
        let mut region = Region::new(&self.rule, range(self.unnamed.as_ref()));
        for (axis, bound) in self.named.iter().enumerate() {
            region = match bound {
                Some(bound) if bound.is_fixed => region.with_fixed(axis, word(&bound.least)),
                Some(bound) => region.with_range(axis, range(Some(bound))),
                None => region,
            };
        }
        region
    }

    /// The rule whose coordinates they bound.
    pub(crate) fn rule(&self) -> &Rule {
        &self.rule
    }
}

/// The stretches of `text` between the commas that are outside brackets.
fn pieces(text: &str) -> Vec<Range<usize>> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in text.char_indices() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => pieces.push(std::mem::replace(&mut start, at + 1)..at),
            _ => {}
        }
    }
    pieces.push(start..text.len());
    pieces
}

/// Where the first end of a range stops, and where the second starts.
fn ends(text: &str) -> Option<(usize, usize)> {
    for sign in ["..=", "..", " to "] {
        if let Some(at) = text.find(sign) {
            return Some((at, at + sign.len()));
        }
    }
    // A dash makes a range only between plain digits. `2^10-1` is one number.
    let (at, dash) = text.match_indices(['-', '–']).next()?;
    let is_plain = |end: &str| !end.trim().is_empty() && end.trim().bytes().all(|c| c.is_ascii_digit());
    (is_plain(&text[..at]) && is_plain(&text[at + dash.len()..])).then_some((at, at + dash.len()))
}

fn bound(text: &str, span: Range<usize>, parser: &Parser) -> Result<Bound> {
    let number = |part: Range<usize>| {
        parser.whole_number(&text[part.clone()]).map_err(|error| {
            let within = error.span().unwrap_or(0..part.len());
            error.at(part.start + within.start..part.start + within.end)
        })
    };
    let Some((stop, start)) = ends(&text[span.clone()]) else {
        let only = number(span)?;
        return Ok(Bound { least: only.clone(), most: Some(only), is_fixed: true });
    };
    let (first, second) = (span.start..span.start + stop, span.start + start..span.end);
    let least = number(first)?;
    let most = if text[second.clone()].trim().is_empty() { None } else { Some(number(second)?) };
    if most.as_ref().is_some_and(|most| *most < least) {
        return Err(Error::input(span, "the range is empty").with_hint("give its least number first"));
    }
    Ok(Bound { least, most, is_fixed: false })
}
