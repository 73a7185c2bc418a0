//! Rows of coins, and the moves that turn some of them. Columns and rows are counted from 1.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::job::Work;
use crate::games::boards;
use crate::syntax::{self, Scanner};

#[derive(Clone)]
pub(super) struct Board {
    pub width: usize,
    /// `H` and `T`, with `/` between the rows.
    text: String,
}

/// Turns the coins where some columns and some rows cross. Both are in rising order, and neither is empty.
pub(super) struct Turn {
    pub columns: Vec<usize>,
    pub rows: Vec<usize>,
}

impl Turn {
    /// From columns and rows in falling order.
    pub fn new(columns: &[usize], rows: &[usize], work: &mut Work) -> Result<Self> {
        work.spend(500 + 20 * (columns.len() + rows.len()) as u64)?;
        Ok(Self { columns: columns.iter().rev().copied().collect(), rows: rows.iter().rev().copied().collect() })
    }

    /// The column and the row of each coin, in reading order.
    pub fn coins(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.rows.iter().flat_map(|&row| self.columns.iter().map(move |&column| (column, row)))
    }

    /// The coin that must go from heads to tails.
    pub fn last(&self) -> (usize, usize) {
        (self.columns[self.columns.len() - 1], self.rows[self.rows.len() - 1])
    }
}

impl Board {
    pub fn read(scanner: &mut Scanner, has_rows: bool) -> Result<Self> {
        let start = scanner.next_token();
        let coin = |c: char| Some(c.to_ascii_uppercase()).filter(|&c| matches!(c, 'H' | 'T') || (c == '/' && has_rows));
        let hint = if has_rows {
            "a coin is H or T, and / ends a row, as in HTH/TTH"
        } else {
            "a coin is H or T, as in HTTHH"
        };
        let text = syntax::cells(scanner, coin, hint)?;
        Ok(Self { width: boards::width_of(&text, scanner.since(start))?, text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn height(&self) -> usize {
        self.text.len().div_ceil(self.width + 1)
    }

    /// Where a coin is in the text.
    fn place(&self, (column, row): (usize, usize)) -> usize {
        (row - 1) * (self.width + 1) + column - 1
    }

    pub fn is_head(&self, coin: (usize, usize)) -> bool {
        self.text.as_bytes()[self.place(coin)] == b'H'
    }

    /// The column and the row of each head, in reading order.
    pub fn heads(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (1..=self.height()).flat_map(|row| self.heads_in(row).map(move |column| (column, row)))
    }

    pub fn heads_in(&self, row: usize) -> impl Iterator<Item = usize> + '_ {
        (1..=self.width).filter(move |&column| self.is_head((column, row)))
    }

    /// The last column that has a head, and the last such row. They are 0 if there is none.
    pub fn last_with_heads(&self) -> (usize, usize) {
        self.heads().fold((0, 0), |last, head| (last.0.max(head.0), head.1))
    }

    /// The bytes of the text that a move changes, and what they become.
    pub fn edit(&self, turn: &Turn) -> (Range<usize>, String) {
        let (start, end) = (self.place((turn.columns[0], turn.rows[0])), self.place(turn.last()) + 1);
        let mut coins = self.text.as_bytes()[start..end].to_vec();
        for coin in turn.coins() {
            coins[self.place(coin) - start] ^= b'H' ^ b'T';
        }
        (start..end, String::from_utf8_lossy(&coins).into())
    }

    pub fn after(&self, turn: &Turn) -> Self {
        let (mut board, (bytes, coins)) = (self.clone(), self.edit(turn));
        board.text.replace_range(bytes, &coins);
        board
    }
}
