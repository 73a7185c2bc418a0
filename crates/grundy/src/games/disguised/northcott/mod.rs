//! Northcott's game. Each row has a white counter and a black one, and a player slides one of their own either way.
//!
//! The counters have owners, so a position says whose turn it is. If either player could move both, the loser could
//! retreat for ever. As it is, a winner who only advances pins the loser's counters against the edges, and the gaps
//! between the counters are Nim heaps for both.

mod reading;

use std::fmt::{self, Write};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::error::{Flow, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::{brief, joined, plural};
use crate::games::classic::notation::Notation;
use crate::games::heaps::{numbers, shared};
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Cell, Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, Theory};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "northcott",
    title: "Northcott's game",
    summary: "slide your counter along its row",
    rules: "Each row has a white counter and a black one. Slide a counter of your colour along its row, forward or \
            back, without reaching or passing the other. Give each row as (white's column, black's column), counted \
            from 1, or after `board` draw the rows with W, B and dots. A row has 8 columns unless `width` says \
            otherwise. White moves first, unless the start ends in `black to move`. The gaps are Nim heaps.",
    examples: &["northcott (1,5) (3,8) (7,1)", "northcott (2,4) (1,5) width 5 black to move"],
    aliases: &["northcotts", "northcottsgame"],
    read: |_| shared!(Ok(rule())),
};

/// That of a chessboard.
const USUAL_WIDTH: u32 = 8;
/// A board with more rows or columns is listed and not drawn.
const LONGEST_DRAWN: usize = 24;
const MOST_LISTED: usize = 40;

struct Northcott;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Colour {
    White,
    Black,
}

/// The columns of a row's counters, counted from 1. They differ.
#[derive(Clone)]
struct Row {
    white: BigUint,
    black: BigUint,
}

#[derive(Clone)]
struct Board {
    rows: Vec<Row>,
    width: BigUint,
    turn: Colour,
}

/// The counter of the player to move goes to a column.
struct Shift {
    /// Counted from 0.
    row: usize,
    to: BigUint,
}

fn rule() -> Rule {
    let notation = Notation::new(Northcott, |_, _, scanner| reading::read_start(scanner));
    Rule::new(Notation { no_misere: Some(super::NO_MISERE), ..notation })
}

impl Colour {
    fn other(self) -> Self {
        if self == Self::White { Self::Black } else { Self::White }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::White { "white" } else { "black" })
    }
}

/// The empty squares between two different columns.
fn gap(a: &BigUint, b: &BigUint) -> BigUint {
    a.max(b) - a.min(b) - 1u32
}

impl Board {
    /// The column of the mover's counter in a row, and that of the other's.
    fn counters(&self, row: usize) -> (&BigUint, &BigUint) {
        let Row { white, black } = &self.rows[row];
        if self.turn == Colour::White { (white, black) } else { (black, white) }
    }

    fn gaps(&self) -> impl Iterator<Item = BigUint> {
        self.rows.iter().map(|row| gap(&row.white, &row.black))
    }

    /// The move that leaves a row with this gap, if the counter then stays on the board.
    fn leaving(&self, row: usize, gap: &BigUint) -> Option<Shift> {
        let (own, other) = self.counters(row);
        let distance = gap + 1u32;
        if own < other {
            (distance < *other).then(|| Shift { row, to: other - distance })
        } else {
            Some(Shift { row, to: other + distance }).filter(|shift| shift.to <= self.width)
        }
    }

    fn is_advance(&self, shift: &Shift) -> bool {
        let (own, other) = self.counters(shift.row);
        (shift.to > *own) == (other > own)
    }

    /// Reports the moves that change the value by xor with `change`: the advances, or else the retreats.
    fn shifting(&self, change: &Nimber, advances: bool, work: &mut Work, found: &mut Receiver<Shift>) -> Flow {
        for (row, gap) in self.gaps().enumerate() {
            let wanted = &gap ^ &change.0;
            work.spend(4 * numbers::effort(&wanted))?;
            let is_wanted = if advances { wanted < gap } else { wanted > gap };
            if is_wanted && let Some(shift) = self.leaving(row, &wanted) {
                found(shift)?;
            }
        }
        Ok(())
    }

    fn cells(&self) -> Option<Vec<Vec<Cell>>> {
        let width = self.width.to_usize().filter(|&width| width.max(self.rows.len()) <= LONGEST_DRAWN)?;
        let mut cells = vec![vec![Cell::Free; width]; self.rows.len()];
        for (cells, row) in cells.iter_mut().zip(&self.rows) {
            cells[row.white.to_usize()? - 1] = Cell::White;
            cells[row.black.to_usize()? - 1] = Cell::Black;
        }
        Some(cells)
    }
}

impl Ruleset for Northcott {
    type Position = Board;
    type Move = Shift;

    fn name(&self) -> String {
        ENTRY.name.into()
    }

    fn describe(&self) -> String {
        "slide a counter of your colour along its row, forward or back, without reaching or passing the other".into()
    }

    fn moves(&self, board: &Board, moves: &mut Moves<Shift>) -> Flow {
        self.sample(board, usize::MAX, moves.work, moves.found)
    }

    fn play(&self, board: &Board, shift: &Shift) -> Board {
        let mut after = self.passed(board);
        let row = &mut after.rows[shift.row];
        let column = if board.turn == Colour::White { &mut row.white } else { &mut row.black };
        *column = shift.to.clone();
        after
    }

    fn name_position(&self, board: &Board) -> String {
        let mut text = joined(board.rows.iter().map(|row| format!("({},{})", row.white, row.black)), " ");
        if board.width != USUAL_WIDTH.into() {
            // Writing to a string cannot fail.
            let _ = write!(text, " width {}", board.width);
        }
        if board.turn == Colour::Black { text + " black to move" } else { text }
    }

    fn name_move(&self, _: &Board, shift: &Shift) -> String {
        format!("row {} to {}", shift.row + 1, shift.to)
    }

    fn describe_move(&self, board: &Board, shift: &Shift) -> String {
        let verb = if board.is_advance(shift) { "advance" } else { "retreat" };
        format!("{verb} {} in row {} to column {}", board.turn, shift.row + 1, shift.to)
    }

    fn heap_bytes(&self, board: &Board) -> usize {
        numbers::bytes(board.rows.iter().flat_map(|row| [&row.white, &row.black]).chain([&board.width]))
    }
}

impl Builtin for Northcott {
    const VERBS: &[(&str, &str)] = &[("advance", "advanced"), ("retreat", "retreated")];

    fn game_value(&self, board: &Board, _: &mut Engines) -> Result<(GameValue, Ground)> {
        Ok((GameValue::Value(board.gaps().fold(BigUint::ZERO, |xor, gap| xor ^ gap).into()), Ground::Formula))
    }

    fn changing(&self, board: &Board, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Shift>) -> Flow {
        board.shifting(change, true, &mut engines.work, found)
    }

    fn retreats(&self, board: &Board, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Shift>) -> Flow {
        board.shifting(change, false, &mut engines.work, found)
    }

    fn tracks_turn(&self) -> bool {
        true
    }

    fn passed(&self, board: &Board) -> Board {
        Board { turn: board.turn.other(), ..board.clone() }
    }

    /// In each row the advances come first.
    fn sample(&self, board: &Board, each: usize, work: &mut Work, found: &mut Receiver<Shift>) -> Flow {
        let mut moves = Moves { work, found };
        for (row, gap) in board.gaps().enumerate() {
            let gaps = numbers::below(&gap, BigUint::ZERO).chain(numbers::above(&gap, board.width.clone()));
            gaps.map_while(|gap| board.leaving(row, &gap)).take(each).try_for_each(|shift| moves.add(shift))?;
        }
        Ok(())
    }

    fn read_move(&self, board: &Board, typed: &str, _: &mut Engines) -> Result<Vec<Shift>> {
        Ok(vec![reading::read_move(board, typed)?])
    }

    fn how_to_move(&self, _: &Board) -> String {
        reading::HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, board: &'a Board) -> Picture<'a> {
        if let Some(cells) = board.cells() {
            return Picture::Board(cells);
        }
        let mut lines = vec![format!("The columns run from 1 to {}.", brief(&board.width))];
        for (row, Row { white, black }) in (1..=MOST_LISTED).zip(&board.rows) {
            let [gap, white, black] = [&gap(white, black), white, black].map(brief);
            lines.push(format!("row {row}: ○ on {white}, ● on {black}, gap {gap}"));
        }
        if board.rows.len() > MOST_LISTED {
            lines.push(format!("and {}", plural(board.rows.len() - MOST_LISTED, "more row")));
        }
        Picture::Lines(lines)
    }

    fn caption(&self, board: &Board) -> Option<String> {
        Some(if board.turn == Colour::White { "White (○) is to move." } else { "Black (●) is to move." }.into())
    }

    fn prompt(&self) -> Option<&'static str> {
        Some("Choose a counter of that colour, and then its new square.")
    }

    fn touch(&self, board: &Board, shift: &Shift) -> Touch {
        let cell = |column: &BigUint| Some([shift.row, column.to_usize()? - 1]);
        Touch::Cells([board.counters(shift.row).0, &shift.to].into_iter().filter_map(cell).collect())
    }

    fn theory(&self, board: &Board, _: bool, _: &mut Engines) -> Result<Theory> {
        let theorem = Step::new(StepKind::Theorem, "The gaps between the counters are Nim heaps").says(
            "An advance makes the gap in its row smaller, by any amount and for either player, as a move in Nim does. \
             Whoever would win that Nim can win here by only advancing. If the opponent retreats, follow by as many \
             squares. The edge then comes nearer, so this cannot go on for ever. A retreat may keep a win, but only an \
             advance brings it nearer.",
        );
        let text = format!("{} {}", self.name(), self.name_position(board));
        Ok(super::by_xor(theorem, &text, "gaps", board.gaps().collect()))
    }

    fn move_bytes(&self, shift: &Shift) -> usize {
        numbers::bytes([&shift.to])
    }
}
