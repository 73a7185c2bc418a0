//! Treblecross: whoever makes three crosses in a row wins.
//!
//! A cross within two cells of another lets the opponent win at once, so only the other cells count.
//! A run of such safe cells is a heap of 0.11337, which is 0.007 moved along by two.

use std::fmt;
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::heaps::coded;
use crate::ask::explain::{Step, StepKind, Theory};
use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::words::brief;
use crate::engine::heap::{Facts, HeapRule, Recipe, each_width};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::rule::Game;
use crate::model::term::{Component, Goal, Term, TermMove, Worth};
use crate::render::picture::{Picture, Touch};
use crate::syntax::{self, Noun, Phrase, Scanner};
use crate::{Ground, Rule};

const PREFIX: &str = "treblecross row ";
/// A move prints its whole strip, which must read back.
const MOST_CELLS: usize = 50_000_000;

struct Treblecross(Arc<HeapRule>);

pub(crate) fn rule() -> Result<Rule> {
    Ok(Rule::new(Treblecross(coded("0.11337")?.into())))
}

impl fmt::Display for Treblecross {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("treblecross")
    }
}

impl Game for Treblecross {
    fn describe(&self) -> String {
        "put a cross in an empty cell; three in a row win".into()
    }

    fn recipe(&self) -> Option<Recipe> {
        Some((&self.0).into())
    }

    fn has_misere(&self) -> bool {
        false
    }

    /// On a strip of two cells the second cross is safe too, since there is no room for a third.
    fn amend(&self, facts: &mut Facts) {
        each_width!(Arc::make_mut(&mut facts.table), values => values.iter_mut().skip(2).take(1).for_each(|value| *value = 0));
    }

    fn follows_recipe(&self) -> bool {
        false
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Box<dyn Term>>> {
        let strip = |len, crosses, text| {
            Box::new(Strip { rule: rule.clone(), safe_cells: self.0.clone(), len, crosses, text }) as Box<dyn Term>
        };
        if scanner.keyword("row") {
            let cell = |c| match c {
                'X' | 'x' | '×' => Some('X'),
                '.' | '_' => Some('.'),
                _ => None,
            };
            let cells =
                syntax::cells(scanner, cell, "a cell is X (a cross) or . (empty), as in `treblecross row ..X....`")?;
            let crosses = cells.match_indices('X').map(|(cell, _)| cell).collect();
            return Ok(vec![strip(cells.len(), crosses, format!("{PREFIX}{cells}"))]);
        }
        let start = scanner.next_token();
        let lengths = syntax::heaps(scanner, rule)?;
        let too_long = || {
            Error::new(ErrorKind::Size, format!("a strip may have at most {MOST_CELLS} cells")).at(scanner.since(start))
        };
        let lengths = lengths.iter().map(|len| len.to_usize().filter(|&len| len <= MOST_CELLS).ok_or_else(too_long));
        lengths.map(|len| len.map(|len| strip(len, Vec::new(), format!("treblecross {len}")))).collect()
    }
}

#[derive(Clone)]
struct Strip {
    rule: Rule,
    safe_cells: Arc<HeapRule>,
    len: usize,
    /// In rising order, counted from 0.
    crosses: Vec<usize>,
    text: String,
}

impl Strip {
    fn is_cross(&self, cell: usize) -> bool {
        self.crosses.binary_search(&cell).is_ok()
    }

    /// The empty cells that make three in a row, in rising order.
    fn completing(&self) -> Vec<usize> {
        let mut cells: Vec<usize> = (self.crosses.windows(2))
            .flat_map(|pair| match pair[1] - pair[0] {
                1 => [pair[0].checked_sub(1), Some(pair[1] + 1)],
                2 => [Some(pair[0] + 1), None],
                _ => [None, None],
            })
            .flatten()
            .filter(|&cell| cell < self.len && !self.is_cross(cell))
            .collect();
        cells.dedup();
        cells
    }

    /// Each run of safe cells: its first cell and its length.
    fn runs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let starts = std::iter::once(0).chain(self.crosses.iter().map(|cross| cross + 3));
        let ends = self.crosses.iter().map(|cross| cross.saturating_sub(2)).chain([self.len]);
        starts.zip(ends).map(|(start, end)| (start, end.saturating_sub(start)))
    }

    fn longest(&self) -> u64 {
        self.runs().map(|(_, len)| len as u64).max().unwrap_or(0)
    }

    fn cross_at(&self, cell: usize) -> TermMove {
        let (replaced, replacement) = if self.text.starts_with(PREFIX) {
            (PREFIX.len() + cell..PREFIX.len() + cell + 1, "X".into())
        } else {
            (0..self.text.len(), format!("{PREFIX}{}X{}", ".".repeat(cell), ".".repeat(self.len - cell - 1)))
        };
        let name = format!("cell {}", cell + 1);
        TermMove {
            heap: None,
            words: format!("put a cross in {name}"),
            name,
            replaced,
            replacement,
            touch: Touch::along([cell]),
        }
    }
}

impl Term for Strip {
    fn rule(&self) -> Rule {
        self.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)> {
        let worth = if self.has_ended() {
            Worth::Over
        } else if !self.completing().is_empty() {
            Worth::WinsAtOnce
        } else if self.len < 3 {
            Worth::Value(((self.len - self.crosses.len()) as u64 % 2).into())
        } else {
            let facts = engines.facts(&self.safe_cells, self.longest())?;
            let sum = self.runs().fold(0, |sum, (_, len)| sum ^ facts.at(len as u64));
            return Ok((Worth::Value(sum.into()), facts.ground(&self.longest().into())));
        };
        Ok((worth, Ground::Formula))
    }

    fn has_ended(&self) -> bool {
        self.crosses.windows(3).any(|three| three[2] - three[0] == 2)
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let found = |cell| found(self.cross_at(cell));
        let change = match goal {
            Goal::WinAtOnce => return self.completing().into_iter().try_for_each(found),
            Goal::Any { each } => {
                return (0..self.len).filter(|&cell| !self.is_cross(cell)).take(each).try_for_each(found);
            }
            Goal::Win | Goal::Loop(_) => return Ok(()),
            Goal::Change(change) => change.to_u64(),
        };
        if self.len < 3 {
            return (0..self.len).filter(|&cell| change == Some(1) && !self.is_cross(cell)).try_for_each(found);
        }
        let facts = engines.facts(&self.safe_cells, self.longest())?;
        let value = |len: usize| facts.at(len as u64);
        let mut cells = self.runs().flat_map(|(start, len)| {
            let changes =
                move |left: &usize| value(len) ^ value(left.saturating_sub(2)) ^ value((len - left).saturating_sub(3));
            (0..len).filter(move |left| Some(changes(left)) == change).map(move |left| start + left)
        });
        cells.try_for_each(found)
    }

    fn read_move(&self, typed: &str, _: &mut Engines) -> Result<Vec<TermMove>> {
        let phrase = Phrase::read(typed, self.how_to_move())?;
        let ([cell], true, None, None | Some(Noun::Cell)) =
            (&phrase.numbers[..], phrase.is_places(), &phrase.heap, phrase.noun)
        else {
            return Err(Error::illegal("a move here names one cell").with_hint(format!("type {}", self.how_to_move())));
        };
        match cell.number.to_usize().filter(|cell| (1..=self.len).contains(cell)) {
            Some(cell) if self.is_cross(cell - 1) => Err(Error::illegal(format!("cell {cell} already has a cross"))),
            Some(cell) => Ok(vec![self.cross_at(cell - 1)]),
            None => {
                let message =
                    format!("there is no cell {}: the strip has {}, counted from 1", brief(&cell.number), self.len);
                Err(Error::input(cell.span.clone(), message))
            }
        }
    }

    fn how_to_move(&self) -> &'static str {
        "the cell for your cross, as in `cell 4`"
    }

    fn components(&self) -> Vec<Component> {
        vec![Component { place: String::new(), term: Box::new(self.clone()) }]
    }

    fn theory(&self, _: bool, _: &mut Engines) -> Result<Theory> {
        let step = Step::new(StepKind::Theorem, "Safe cells").says(
            "A cross within two cells of another lets the opponent make three in a row, which wins the whole game. \
             Such a move never helps and has no value, so only the other moves count towards a mex.",
        );
        Ok(Theory { steps: Vec::from_iter((self.len >= 3).then_some(step)), settles: false })
    }

    fn picture(&self) -> Picture<'_> {
        Picture::Strip { len: self.len, crosses: &self.crosses }
    }
}

pub(crate) const ENTRIES: &[CatalogEntry] = &[CatalogEntry {
    name: "treblecross",
    title: "Treblecross",
    summary: "make three crosses in a row",
    rules: "Put a cross in an empty cell of a strip. Whoever makes three in a row wins the whole game, even \
                in a sum. Give the length of an empty strip, or after `row` the cells themselves: X for a cross \
                and . for empty. Cells are counted from 1. An empty strip of n >= 3 cells plays as heap n+2 of \
                0.007. A shorter one is just filled.",
    examples: &["treblecross 10", "treblecross row ..X...."],
    aliases: &[],
    read: |_| super::heaps::shared!(rule()),
}];
