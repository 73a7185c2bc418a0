//! Treblecross: whoever makes three crosses in a row wins.
//!
//! A cross within two cells of another lets the opponent win at once, so only the other cells count.
//! A run of such safe cells is a heap of 0.11337, which is 0.007 moved along by two.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::heaps::{coded, shared};
use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::ground::Ground;
use crate::base::nimber::Nimber;
use crate::base::words::brief;
use crate::engine::heap::{HeapRule, KnownValues, TableRule, each_width};
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::{AnyRule, Rule};
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, Theory};
use crate::model::summand::Summand;
use crate::syntax::{self, Noun, Phrase, Scanner};

const OPENING: &str = "row ";
const HOW_TO_MOVE: &str = "the cell for your cross, as in `cell 4`";
/// A move prints its whole strip, which must read back.
const MOST_CELLS: usize = 50_000_000;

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
    read: |_| shared!(rule()),
}];

struct Treblecross {
    safe_cells: Arc<HeapRule>,
}

/// The game as the notation knows it.
struct Notation(Arc<Treblecross>);

fn rule() -> Result<Rule> {
    Ok(Rule::new(Notation(Arc::new(Treblecross { safe_cells: coded("0.11337")? }))))
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.name())
    }
}

impl AnyRule for Notation {
    fn describe(&self) -> String {
        "put a cross in an empty cell; three in a row win".into()
    }

    fn table_rule(&self) -> Option<TableRule> {
        Some((&self.0.safe_cells).into())
    }

    fn has_misere(&self) -> bool {
        false
    }

    /// On a strip of two cells the second cross is safe too, since there is no room for a third.
    fn amend(&self, known_values: &mut KnownValues) {
        each_width!(Arc::make_mut(&mut known_values.table), values => values.iter_mut().skip(2).take(1).for_each(|value| *value = 0));
    }

    fn follows_table_rule(&self) -> bool {
        false
    }

    fn read(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Summand>> {
        if scanner.keyword("row") {
            let cell = |c| match c {
                'X' | 'x' | '×' => Some('X'),
                '.' | '_' => Some('.'),
                _ => None,
            };
            let cells =
                syntax::cells(scanner, cell, "a cell is X (a cross) or . (empty), as in `treblecross row ..X....`")?;
            let crosses = cells.match_indices('X').map(|(cell, _)| cell).collect();
            return Ok(vec![Summand::new(rule, &self.0, Strip { len: cells.len(), crosses, is_drawn: true })]);
        }
        let (start, mut strips) = (scanner.next_token(), Vec::new());
        for len in syntax::heaps(scanner, rule)? {
            let Some(len) = len.to_usize().filter(|&len| len <= MOST_CELLS) else {
                let message = format!("a strip may have at most {MOST_CELLS} cells");
                return Err(Error::new(ErrorKind::Size, message).at(scanner.since(start)));
            };
            strips.push(Summand::new(rule, &self.0, Strip { len, crosses: Vec::new(), is_drawn: false }));
        }
        Ok(strips)
    }
}

#[derive(Clone)]
struct Strip {
    len: usize,
    /// In rising order, counted from 0.
    crosses: Vec<usize>,
    /// Whether it is written cell by cell, and not as a length.
    is_drawn: bool,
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
}

impl Ruleset for Treblecross {
    type Position = Strip;
    /// The cell, counted from 0.
    type Move = usize;

    fn name(&self) -> String {
        "treblecross".into()
    }

    fn moves(&self, strip: &Strip, moves: &mut Moves<usize>) -> Flow {
        (0..strip.len).filter(|&cell| !strip.is_cross(cell)).try_for_each(|cell| moves.add(cell))
    }

    fn play(&self, strip: &Strip, &cell: &usize) -> Strip {
        let mut crosses = strip.crosses.clone();
        crosses.insert(crosses.partition_point(|&cross| cross < cell), cell);
        Strip { len: strip.len, crosses, is_drawn: true }
    }

    fn name_position(&self, strip: &Strip) -> String {
        if !strip.is_drawn {
            return strip.len.to_string();
        }
        let mut text = OPENING.to_string() + &".".repeat(strip.len);
        for cross in &strip.crosses {
            text.replace_range(OPENING.len() + cross..=OPENING.len() + cross, "X");
        }
        text
    }

    fn name_move(&self, _: &Strip, cell: &usize) -> String {
        format!("cell {}", cell + 1)
    }

    fn describe_move(&self, strip: &Strip, cell: &usize) -> String {
        format!("put a cross in {}", self.name_move(strip, cell))
    }

    fn heap_bytes(&self, strip: &Strip) -> usize {
        size_of_val(&strip.crosses[..])
    }
}

impl Builtin for Treblecross {
    const VERBS: &[(&str, &str)] = &[("put", "put")];

    fn game_value(&self, strip: &Strip, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        engines.work.spend(100 * strip.crosses.len() as u64)?;
        let game_value = if self.has_ended(strip) {
            GameValue::Over
        } else if !strip.completing().is_empty() {
            GameValue::WinsAtOnce
        } else if strip.len < 3 {
            GameValue::Value(((strip.len - strip.crosses.len()) as u64 % 2).into())
        } else {
            let known_values = engines.known_values(&self.safe_cells, strip.longest())?;
            let sum = strip.runs().fold(0, |sum, (_, len)| sum ^ known_values.at(len as u64));
            return Ok((GameValue::Value(sum.into()), known_values.ground(&strip.longest().into())));
        };
        Ok((game_value, Ground::Formula))
    }

    fn changing(&self, strip: &Strip, change: &Nimber, engines: &mut Engines, found: &mut Receiver<usize>) -> Flow {
        let Some(change) = change.to_u64() else { return Ok(()) };
        if strip.len < 3 {
            return (0..strip.len).filter(|&cell| change == 1 && !strip.is_cross(cell)).try_for_each(found);
        }
        let known_values = engines.known_values(&self.safe_cells, strip.longest())?;
        let value = |len: usize| known_values.at(len as u64);
        for (start, len) in strip.runs() {
            for left in 0..len {
                engines.work.spend(20)?;
                if value(len) ^ value(left.saturating_sub(2)) ^ value((len - left).saturating_sub(3)) == change {
                    found(start + left)?;
                }
            }
        }
        Ok(())
    }

    fn wins_at_once(&self, strip: &Strip, _: &mut Engines, found: &mut Receiver<usize>) -> Flow {
        strip.completing().into_iter().try_for_each(found)
    }

    fn has_ended(&self, strip: &Strip) -> bool {
        strip.crosses.windows(3).any(|three| three[2] - three[0] == 2)
    }

    fn read_move(&self, strip: &Strip, typed: &str, _: &mut Engines) -> Result<Vec<usize>> {
        let phrase = Phrase::read(typed, HOW_TO_MOVE)?;
        let ([cell], true, None, None | Some(Noun::Cell)) =
            (&phrase.numbers[..], phrase.is_places(), &phrase.heap, phrase.noun)
        else {
            return Err(Error::illegal("a move here names one cell").with_hint(format!("type {HOW_TO_MOVE}")));
        };
        match cell.number.to_usize().filter(|cell| (1..=strip.len).contains(cell)) {
            Some(cell) if strip.is_cross(cell - 1) => Err(Error::illegal(format!("cell {cell} already has a cross"))),
            Some(cell) => Ok(vec![cell - 1]),
            None => {
                let message =
                    format!("there is no cell {}: the strip has {}, counted from 1", brief(&cell.number), strip.len);
                Err(Error::input(cell.span.clone(), message))
            }
        }
    }

    fn how_to_move(&self, _: &Strip) -> String {
        HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, strip: &'a Strip) -> Picture<'a> {
        Picture::Strip { len: strip.len, crosses: &strip.crosses }
    }

    fn touch(&self, _: &Strip, &cell: &usize) -> Touch {
        Touch::along([cell])
    }

    fn theory(&self, strip: &Strip, _: bool, _: &mut Engines) -> Result<Theory> {
        let step = Step::new(StepKind::Theorem, "Safe cells").says(
            "A cross within two cells of another lets the opponent make three in a row, which wins the whole game. \
             Such a move never helps and has no value, so only the other moves count towards a mex.",
        );
        Ok(Theory { steps: Vec::from_iter((strip.len >= 3).then_some(step)), settles: false })
    }

    fn edit(&self, strip: &Strip, _: &str, cell: &usize) -> Option<(Range<usize>, String)> {
        strip.is_drawn.then(|| (OPENING.len() + cell..OPENING.len() + cell + 1, "X".into()))
    }
}
