//! Chomp: eat a cell of a bar, with all those below it and to its right.

mod outcomes;
mod ranking;
mod table;
#[cfg(test)]
mod tests;

use num_traits::ToPrimitive;

use self::outcomes::LastOutcomes;
use self::ranking::Ranking;
use self::table::Tables;
pub(super) use self::table::restore;
use super::boards;
use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::ground::Ground;
use crate::base::nimber::Nimber;
use crate::base::words::joined;
use crate::engine::forest::{Forest, Sum};
use crate::engine::store::Store;
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Cell, Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::syntax::{self, Scanner};

/// Past this many cells, the tree of misère play plainly cannot be built.
const LARGEST_TREE: usize = 200_000;

pub(crate) const ENTRIES: &[CatalogEntry] = &[CatalogEntry {
    name: "chomp",
    title: "Chomp",
    summary: "eat a corner of a bar",
    rules: "Eat a cell, with all those below it and to its right. The top left cell is poisoned, and may not be \
                eaten. Give a rectangle, or after `rows` their lengths. A cell is (row,column), counted from 1.",
    examples: &["chomp 4x6", "chomp rows 3 1 1"],
    aliases: &[],
    read: |_| Ok(Rule::named(Chomp, read_bar)),
}];

struct Chomp;

#[derive(Clone)]
struct Bar {
    /// The lengths, which never rise and are not 0.
    rows: Vec<usize>,
    /// Whether it was given by its sides, and so prints that way.
    has_sides: bool,
}

/// The cell that is eaten, counted from 0.
#[derive(Clone, Copy)]
struct Bite {
    row: usize,
    column: usize,
}

fn read_bar(_: &Chomp, rule: &Rule, scanner: &mut Scanner) -> Result<Bar> {
    let start = scanner.next_token();
    if !scanner.keyword("rows") {
        let (height, width) = boards::sides(scanner)?;
        return Ok(Bar { rows: vec![width; height], has_sides: true });
    }
    let mut rows: Vec<usize> =
        syntax::heaps(scanner, rule)?.iter().map(|row| row.to_usize().unwrap_or(usize::MAX)).collect();
    if !rows.is_sorted_by(|above, below| above >= below) || rows[0] == 0 {
        let error = Error::input(
            scanner.since(start),
            "no row may be longer than the one above it, and the first has the poisoned cell",
        );
        return Err(error.with_hint("as in `chomp rows 3 1 1`"));
    }
    rows.retain(|&row| row > 0);
    boards::fit_cells(rows[0].saturating_mul(rows.len()), scanner.since(start))?;
    Ok(Bar { rows, has_sides: false })
}

fn bites(rows: &[usize]) -> impl Iterator<Item = Bite> + '_ {
    let cells = rows.iter().enumerate().flat_map(|(row, &len)| (0..len).map(move |column| Bite { row, column }));
    // The first cell is poisoned.
    cells.skip(1)
}

fn eaten(rows: &[usize], Bite { row, column }: Bite) -> Vec<usize> {
    let rows = rows.iter().enumerate().map(|(place, &len)| if place < row { len } else { len.min(column) });
    rows.take_while(|&len| len > 0).collect()
}

/// The lengths of the two arms, if the bar is one row and one column. They are two Nim heaps.
fn arms(rows: &[usize]) -> Option<[usize; 2]> {
    rows[1..].iter().all(|&len| len == 1).then(|| [rows[0] - 1, rows.len() - 1])
}

fn value(rows: &[usize], engines: &mut Engines) -> Result<(u32, Ground)> {
    match arms(rows) {
        Some([along, down]) => Ok(((along ^ down) as u32, Ground::Formula)),
        None => Ok((engines.stored(Tables::default, |table, work| table.value(rows, work))?, Ground::Table)),
    }
}

/// Whether the values do not fit in memory, while the outcomes do.
fn has_only_outcomes(rows: &[usize], engines: &Engines) -> bool {
    let (memory, len) = (engines.work.memory(), Ranking::new(rows).map_or(u64::MAX, |ranking| ranking.len() as u64));
    arms(rows).is_none() && len / 8 < memory / 2 && memory < 2 * len
}

/// Whether the player to move loses in normal play.
fn loses(rows: &[usize], engines: &mut Engines) -> Result<bool> {
    engines.stored(LastOutcomes::default, |outcomes, work| outcomes.loses(rows, false, work))
}

impl Ruleset for Chomp {
    type Position = Bar;
    type Move = Bite;

    fn name(&self) -> String {
        "chomp".into()
    }

    fn describe(&self) -> String {
        "eat a cell, with all those below it and to its right; the top left one is poisoned, and may not be eaten"
            .into()
    }

    fn moves(&self, bar: &Bar, moves: &mut Moves<Bite>) -> Flow {
        bites(&bar.rows).try_for_each(|bite| moves.add(bite))
    }

    fn play(&self, bar: &Bar, &bite: &Bite) -> Bar {
        Bar { rows: eaten(&bar.rows, bite), has_sides: false }
    }

    fn name_position(&self, Bar { rows, has_sides }: &Bar) -> String {
        if *has_sides { format!("{}x{}", rows.len(), rows[0]) } else { format!("rows {}", joined(rows, " ")) }
    }

    fn name_move(&self, _: &Bar, bite: &Bite) -> String {
        format!("({},{})", bite.row + 1, bite.column + 1)
    }

    fn describe_move(&self, bar: &Bar, bite: &Bite) -> String {
        format!("eat {}", self.name_move(bar, bite))
    }

    fn heap_bytes(&self, bar: &Bar) -> usize {
        size_of_val(&bar.rows[..])
    }
}

impl Builtin for Chomp {
    const VERBS: &[(&str, &str)] = &[("eat", "ate")];
    const OUTCOME_GROUND: Ground = Ground::Table;

    fn game_value(&self, bar: &Bar, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        if has_only_outcomes(&bar.rows, engines) && loses(&bar.rows, engines)? {
            return Ok((GameValue::Value(Nimber::default()), Ground::Table));
        }
        value(&bar.rows, engines).map(|(value, ground)| (GameValue::Value(u64::from(value).into()), ground))
    }

    fn changing(&self, bar: &Bar, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Bite>) -> Flow {
        let Some(target) = self.small_target(bar, change, engines)? else { return Ok(()) };
        for bite in bites(&bar.rows) {
            engines.work.spend(100 + 4 * bar.rows.len() as u64)?;
            if value(&eaten(&bar.rows, bite), engines)?.0 == target {
                found(bite)?;
            }
        }
        Ok(())
    }

    fn wins_without_value(&self, bar: &Bar, engines: &mut Engines) -> Result<bool> {
        Ok(has_only_outcomes(&bar.rows, engines) && !loses(&bar.rows, engines)?)
    }

    fn wins_by_theorem(&self, bar: &Bar, engines: &mut Engines, found: &mut Receiver<Bite>) -> Flow {
        let wins = engines.stored(LastOutcomes::default, |outcomes, work| {
            // The whole bar comes first, so that one table holds all its options.
            outcomes.loses(&bar.rows, false, work)?;
            let mut wins = Vec::new();
            for bite in bites(&bar.rows) {
                work.spend(10 * bar.rows.len() as u64)?;
                if outcomes.loses(&eaten(&bar.rows, bite), false, work)? {
                    wins.push(bite);
                }
            }
            Ok(wins)
        })?;
        wins.into_iter().try_for_each(found)
    }

    fn tree(&self, bar: &Bar, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        if let Some(arms) = arms(&bar.rows) {
            return forest.of_nim(&arms.map(Into::into)).map(Some);
        } else if forest.wants_only_outcome {
            let loses = forest.with_memo("chomp alone", |outcomes: &mut LastOutcomes, forest| {
                let before = outcomes.bytes();
                let loses = outcomes.loses(&bar.rows, true, &mut engines.work);
                forest.memo_bytes = forest.memo_bytes + outcomes.bytes() - before;
                loses
            });
            return forest.with_outcome(loses?).map(Some);
        }
        let cells = bar.rows.iter().sum::<usize>();
        if cells > LARGEST_TREE {
            let message = format!("in misère play, a bar of {cells} cells is far out of the reach of a search");
            return Err(Error::new(ErrorKind::Size, message));
        }
        let tree = forest.grow("chomp", [bar.rows.clone()], engines, |rows, options, engines| {
            let bytes = 16 + size_of_val(&rows[..]);
            engines.work.afford((rows.iter().sum::<usize>() as u64).saturating_mul(2 * bytes as u64))?;
            for bite in bites(rows) {
                engines.work.spend(bytes as u64)?;
                options.add([eaten(rows, bite)]);
            }
            Ok(bytes)
        });
        tree.map(Some)
    }

    fn read_move(&self, bar: &Bar, typed: &str, _: &mut Engines) -> Result<Vec<Bite>> {
        match boards::named_cells(typed, &self.how_to_move(bar), 1, (bar.rows.len(), bar.rows[0]))?[0] {
            (0, 0) => Err(Error::illegal("(1,1) is poisoned, and may not be eaten")),
            (row, column) if column >= bar.rows[row] => {
                Err(Error::illegal(format!("({},{}) is already eaten", row + 1, column + 1)))
            }
            (row, column) => Ok(vec![Bite { row, column }]),
        }
    }

    fn how_to_move(&self, _: &Bar) -> String {
        "the row and the column of the cell to eat, as in `(2,3)`".into()
    }

    fn picture<'a>(&'a self, bar: &'a Bar) -> Picture<'a> {
        let row = |&len: &usize| [vec![Cell::Chocolate; len], vec![Cell::Eaten; bar.rows[0] - len]].concat();
        let mut cells = Vec::from_iter(bar.rows.iter().map(row));
        cells[0][0] = Cell::Poisoned;
        Picture::Board(cells)
    }

    fn touch(&self, _: &Bar, bite: &Bite) -> Touch {
        Touch::Corner([bite.row, bite.column])
    }

    fn prompt(&self) -> Option<&'static str> {
        Some("Choose a cell to eat.")
    }
}
