//! Cram: put a domino on two free cells that are side by side.

mod bits;
mod piece;

use std::collections::BTreeSet;

use self::piece::{Cell, Cram, Piece, bounds, dominoes, is_mirrored, without};
use super::boards::{self, Named};
use crate::ask::checkpoint::Reader;
use crate::ask::explain::{Step, StepKind, Theory};
use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::job::Work;
use crate::engine::search::Searcher;
use crate::model::engines::Engines;
use crate::model::engines::Store;
use crate::model::entry::CatalogEntry;
use crate::model::term::{Component, Goal, Term, TermMove, Worth};
use crate::render::picture::{Picture, Touch};
use crate::sum::misere::{Forest, Sum};
use crate::syntax::{self, Scanner};
use crate::{Ground, Rule};

const PREFIX: &str = "cram board ";
/// By a board's squares of four free cells: up to here a search takes minutes at most, and past there it cannot end.
const IN_REACH: usize = 30;
const HOPELESS: usize = 100;
const LARGEST_SEARCHED: usize = 2000;

pub(crate) fn rule() -> Rule {
    Rule::new(Named { name: "cram", words: "put a domino on two free cells that are side by side", read_start })
}

pub(super) fn restore(input: &mut Reader, work: &mut Work) -> Result<Box<dyn Store>> {
    Searcher::restore(Cram::new(work.level()), input, work)
}

fn read_start(rule: &Rule, scanner: &mut Scanner) -> Result<Box<dyn Term>> {
    let start = scanner.next_token();
    let (rows, text) = if scanner.keyword("board") {
        let cell = |c| match c {
            '.' | '/' => Some(c),
            '#' | 'x' | 'X' | '×' => Some('#'),
            _ => None,
        };
        let rows = syntax::cells(
            scanner,
            cell,
            "a cell is . (free) or # (blocked), and / ends a row, as in `cram board ..#/.../#..`",
        )?;
        (rows.clone(), format!("{PREFIX}{rows}"))
    } else {
        let (height, width) = boards::sides(scanner)?;
        (vec![".".repeat(width); height].join("/"), format!("cram {height}x{width}"))
    };
    let width = boards::width_of(&rows, scanner.since(start))?;
    let free = rows.match_indices('.').map(|(at, _)| ((at / (width + 1)) as i32, (at % (width + 1)) as i32)).collect();
    Ok(Box::new(Board { rule: rule.clone(), rows, width, free, text }))
}

#[derive(Clone)]
struct Board {
    rule: Rule,
    /// With `/` between them.
    rows: String,
    width: usize,
    free: BTreeSet<Cell>,
    text: String,
}

impl Board {
    fn height(&self) -> usize {
        self.rows.len() / (self.width + 1) + 1
    }

    fn at(&self, (row, column): Cell) -> usize {
        row as usize * (self.width + 1) + column as usize
    }

    fn covering(&self, domino: [Cell; 2]) -> TermMove {
        let mut rows = self.rows.clone();
        domino.iter().for_each(|&cell| rows.replace_range(self.at(cell)..=self.at(cell), "#"));
        let [first, second] = domino.map(|(row, column)| format!("({},{})", row + 1, column + 1));
        let (name, words) = (format!("{first} {second}"), format!("cover {first} and {second}"));
        let touch = Touch::Cells(domino.map(|(row, column)| [row as usize, column as usize]).into());
        TermMove {
            heap: None,
            name,
            words,
            replaced: 0..self.text.len(),
            replacement: format!("{PREFIX}{rows}"),
            touch,
        }
    }

    fn squares(&self) -> usize {
        let is_square = |&&(row, column): &&Cell| {
            [(0, 1), (1, 0), (1, 1)].iter().all(|(down, along)| self.free.contains(&(row + down, column + along)))
        };
        self.free.iter().filter(is_square).count()
    }

    /// The half turns worth trying: that of the whole board, and that of its free cells.
    fn turns(&self) -> [Cell; 2] {
        let (least, most) = bounds(self.free.iter().copied());
        [
            (self.height() as i32 - 1, self.width as i32 - 1),
            (least.0.min(most.0) + most.0, least.1.min(most.1) + most.1),
        ]
    }

    fn is_mirrored(&self) -> bool {
        self.turns().into_iter().any(|sum| is_mirrored(&self.free, sum))
    }

    /// A domino after which the board is mirrored: the image of the one that spoils it, or the one in the middle.
    fn mirroring(&self) -> Option<[Cell; 2]> {
        self.turns().into_iter().find_map(|sum| {
            let mut odd: BTreeSet<Cell> = self
                .free
                .iter()
                .copied()
                .filter(|(row, column)| !self.free.contains(&(sum.0 - row, sum.1 - column)))
                .take(3)
                .collect();
            if odd.is_empty() {
                odd = [(sum.0 / 2, sum.1 / 2), (sum.0 - sum.0 / 2, sum.1 - sum.1 / 2)]
                    .into_iter()
                    .filter(|cell| self.free.contains(cell))
                    .collect();
            }
            dominoes(&odd).next().filter(|&domino| is_mirrored(&without(&self.free, domino), sum))
        })
    }

    /// The pieces of some of the free cells, and the cells of the largest, if a search of this board could end.
    fn pieces(&self, game: &Cram, cells: BTreeSet<Cell>) -> Result<(Vec<Piece>, usize)> {
        let pieces = game.pieces(cells, self.width.min(self.height()));
        let cells = |piece: &Piece| if let Piece::Large(large) = piece { large.0.len() } else { 0 };
        let largest = pieces.iter().map(cells).max().unwrap_or(0);
        if largest > LARGEST_SEARCHED || (largest > HOPELESS && self.squares() > HOPELESS) {
            let message = format!("a region of {largest} cells is far out of the reach of any search");
            return Err(Error::new(ErrorKind::Size, message));
        }
        Ok((pieces, largest))
    }

    /// Asks a question of the search, on some of the free cells.
    fn ask<T>(
        &self,
        cells: BTreeSet<Cell>,
        engines: &mut Engines,
        question: impl FnOnce(&mut Searcher<Cram>, &[Piece], &mut Work) -> Result<T>,
    ) -> Result<T> {
        let game = Cram::new(engines.work.level());
        let (pieces, largest) = self.pieces(&game, cells)?;
        let is_in_reach = largest <= 2 * IN_REACH && self.squares() <= IN_REACH;
        engines.work.spend(500 * self.free.len() as u64)?;
        engines.stored(
            || Searcher::new(game),
            |search, work| match is_in_reach {
                true => work.patiently(|work| question(search, &pieces, work)),
                false => question(search, &pieces, work),
            },
        )
    }
}

impl Term for Board {
    fn rule(&self) -> Rule {
        self.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn wins_without_value(&self, _: &mut Engines) -> Result<bool> {
        Ok(self.squares() > IN_REACH && self.mirroring().is_some())
    }

    fn knows_every_win(&self) -> bool {
        false
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)> {
        if self.is_mirrored() {
            return Ok((Worth::Value(0.into()), Ground::Formula));
        }
        let value = self.ask(self.free.clone(), engines, Searcher::value)?;
        Ok((Worth::Value(u64::from(value).into()), Ground::Search))
    }

    fn tree(&self, forest: &mut Forest, engines: &mut Engines) -> Result<Sum> {
        let game = Cram { drops_mirrored: false, ..Cram::new(engines.work.level()) };
        forest.of_pieces("cram", &game, self.pieces(&game, self.free.clone())?.0, engines)
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let target = match goal {
            Goal::Any { each } => {
                return dominoes(&self.free).take(each).try_for_each(|domino| found(self.covering(domino)));
            }
            Goal::Win => return self.mirroring().into_iter().try_for_each(|domino| found(self.covering(domino))),
            _ => boards::target(self, goal, engines)?,
        };
        let Some(target) = target else { return Ok(()) };
        dominoes(&self.free).try_for_each(|domino| {
            let left = without(&self.free, domino);
            let reaches = self.ask(left, engines, |search, pieces, work| search.has_value(pieces, target, work))?;
            if reaches { found(self.covering(domino)) } else { Ok(()) }
        })
    }

    fn read_move(&self, typed: &str, _: &mut Engines) -> Result<Vec<TermMove>> {
        let cells = boards::named_cells(typed, self.how_to_move(), 2, (self.height(), self.width))?;
        let cells: BTreeSet<Cell> = cells.into_iter().map(|(row, column)| (row as i32, column as i32)).collect();
        if let Some((row, column)) = cells.difference(&self.free).next() {
            return Err(Error::illegal(format!("({},{}) is not free", row + 1, column + 1)));
        }
        let domino =
            dominoes(&cells).next().ok_or_else(|| Error::illegal("a domino covers two cells that are side by side"))?;
        Ok(vec![self.covering(domino)])
    }

    fn how_to_move(&self) -> &'static str {
        "the row and the column of each cell to cover, as in `(1,1) (1,2)`"
    }

    fn components(&self) -> Vec<Component> {
        vec![Component { place: String::new(), term: Box::new(self.clone()) }]
    }

    fn theory(&self, _: bool, _: &mut Engines) -> Result<Theory> {
        let (settles, step) = (self.is_mirrored(), Step::new(StepKind::Theorem, "Play by symmetry"));
        let why = "a half turn maps the free cells to themselves, and no domino can meet its own image. So each domino can be answered with its image";
        let step = match self.mirroring() {
            _ if settles => Some(step.says(format!("Here {why}, and the value is 0."))),
            domino => domino
                .map(|domino| step.says(format!("After `{}`, {why}, and that move wins.", self.covering(domino).name))),
        };
        Ok(Theory { steps: Vec::from_iter(step), settles })
    }

    fn picture(&self) -> Picture<'_> {
        Picture::Board(self.rows.replace('.', "·").replace('#', "█"))
    }
}

pub(crate) const ENTRIES: &[CatalogEntry] = &[CatalogEntry {
    name: "cram",
    title: "Cram",
    summary: "put a domino on two free cells",
    rules: "Put a domino on two free cells that are side by side, either way round. Give a rectangle, or after \
                `board` its rows, with . for a free cell, # or x for a blocked one, and / between rows. A cell is \
                (row,column), counted from 1.",
    examples: &["cram 3x4", "cram board ..#/.../#.."],
    aliases: &[],
    read: |_| Ok(rule()),
}];

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::Job;

    fn rectangle(height: i32, width: i32) -> Vec<Piece> {
        let cells = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        Cram::new(Level::new()).pieces(cells.collect(), height.min(width) as usize)
    }

    /// The values are from the tables of Martin Schneider and Piotr Beling. A change that alters the search alters the count.
    #[test]
    fn the_signature_of_the_search() {
        for level in crate::engine::heap::naive::levels() {
            let (mut search, mut work) = (Searcher::new(Cram::new(level)), Work::new(Job::new().threads(1)));
            let values = [(3, 6), (4, 5), (5, 5), (3, 9), (4, 7), (2, 9), (1, 23)]
                .map(|(height, width)| search.value(&rectangle(height, width), &mut work).unwrap());
            assert_eq!((values, search.expansions), ([4, 2, 0, 1, 3, 1, 1], 27793));
        }
    }

    /// Arc Kayles on the same cells shares no reduction and no key with it. The boards have every stride, and some
    /// fit no bitboard.
    #[test]
    fn drawn_boards_agree_with_arc_kayles() {
        let mut dice = fastrand::Rng::with_seed(5);
        for _ in 0..150 {
            let (height, width) = (dice.usize(2..=11), dice.usize(2..=11));
            // Straight strokes, each from a cell of an earlier one.
            let (mut free, mut cells) =
                (vec![false; height * width], vec![(dice.usize(..height), dice.usize(..width))]);
            for _ in 0..9 {
                let ((row, column), is_down) = (cells[dice.usize(..cells.len())], dice.bool());
                let (own, other) = if is_down { (row, dice.usize(..height)) } else { (column, dice.usize(..width)) };
                cells
                    .extend((own.min(other)..=own.max(other)).map(|at| if is_down { (at, column) } else { (row, at) }));
            }
            cells.iter().take(36).for_each(|(row, column)| free[row * width + column] = true);
            let rows =
                free.chunks(width).map(|row| String::from_iter(row.iter().map(|&free| if free { '.' } else { '#' })));
            let pairs = (0..free.len())
                .flat_map(|at| [(at, at + width), (at, if (at + 1) % width > 0 { at + 1 } else { usize::MAX })]);
            let edges = pairs.filter(|&(a, b)| free[a] && free.get(b) == Some(&true)).map(|(a, b)| format!(" {a}-{b}"));
            let text = format!(
                "cram board {} + arc-kayles edges x{}",
                crate::base::words::joined(rows, "/"),
                String::from_iter(edges)
            );
            assert_eq!(crate::solve(&text).unwrap().value, Some(0.into()), "{text}");
        }
    }

    #[test]
    fn a_board_leaves_the_other_parts_their_own_patience() {
        let mut solver = crate::Solver::default();
        solver.solve(&"cram 3x4 + kayles 10^100".parse().unwrap()).unwrap();
        assert_eq!(solver.engines.work.patience, crate::base::job::Patience::WhileHopeful);
    }

    #[test]
    fn a_full_table_stays_exact() {
        for (memory, threads, height, width, value) in [(1400 << 10, 3, 5, 7, 1), (64 << 10, 2, 4, 5, 2)] {
            let (mut search, mut work) =
                (Searcher::new(Cram::new(Level::new())), Work::new(Job::new().threads(threads).memory(memory)));
            assert_eq!(search.value(&rectangle(height, width), &mut work), Ok(value));
            assert!(search.bytes() <= memory + memory / 4);
        }
    }
}
