//! The game trees of small boards. In misère play two equal heads do not cancel, so a board is searched whole.

use super::Coins;
use super::board::Board;
use crate::base::error::{Error, ErrorKind, Halt, Result};
use crate::engine::forest::{Forest, Sum};
use crate::model::engines::Engines;

/// Past this many moves from one head, a search plainly cannot end.
const MOST_MOVES: usize = 200_000;

/// `None` if the heads do not fit in 128 bits, in which case the board is searched by playing its moves.
pub(super) fn tree(game: &Coins, board: &Board, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
    let (columns, rows) = board.last_with_heads();
    // Lone rows of every length share their trees.
    let width = if game.down.is_some() { columns.max(1) } else { 128 };
    if columns > width || width * rows > 128 {
        return Ok(None);
    }
    let bit = |(column, row): (usize, usize)| 1u128 << ((row - 1) * width + column - 1);
    let start = board.heads().fold(0, |heads, head| heads | bit(head));
    // For each coin that has been a head, the coins that each of its moves turns.
    let mut turned: Vec<Option<Vec<u128>>> = vec![None; 128];
    let mut sets = game.sets();
    let tree = forest.grow(&format!("{game} width {width}"), [start], engines, |&heads, options, engines| {
        for place in (0..128).filter(|place| heads >> place & 1 == 1) {
            if turned[place].is_none() {
                let (head, mut moves) = ((place % width + 1, place / width + 1), Vec::new());
                if Halt::was_enough(Coins::moves_from(head, &mut sets, &mut engines.work, &mut |turn| {
                    moves.push(turn.coins().fold(0, |coins, coin| coins | bit(coin)));
                    if moves.len() <= MOST_MOVES { Ok(()) } else { Err(Halt::Enough) }
                }))? {
                    let message = format!("in misère play, a head with over {MOST_MOVES} moves is out of reach");
                    return Err(Error::new(ErrorKind::Size, message));
                }
                turned[place] = Some(moves);
            }
            for coins in turned[place].iter().flatten() {
                options.add([heads ^ coins]);
            }
        }
        Ok(0)
    });
    tree.map(Some)
}
