//! The moves of the coin games, by trying every set of coins against the rule.

use itertools::Itertools;
use proptest::prelude::*;

use crate::base::words::joined;

/// Whether some coins, counted from 1 and in rising order, may be turned together.
type Allows = fn(&[usize]) -> bool;

fn is_symmetric(coins: &[usize]) -> bool {
    coins.iter().all(|coin| coins.contains(&(coins[0] + coins[coins.len() - 1] - coin)))
}

fn is_run(coins: &[usize]) -> bool {
    coins.windows(2).all(|pair| pair[0] + 1 == pair[1])
}

fn is_square(number: usize) -> bool {
    number.isqrt().pow(2) == number
}

pub const GAMES: &[(&str, Allows)] = &[
    ("ruler", is_run),
    ("turning-turtles", |coins| coins.len() <= 2),
    ("mock-turtles", |coins| coins.len() <= 3),
    ("turn-up-to 1", |coins| coins.len() <= 1),
    ("turn-up-to 4", |coins| coins.len() <= 4),
    ("turn-up-to 5", |coins| coins.len() <= 5),
    ("twins", |coins| coins.len() == 2),
    ("triplets", |coins| coins.len() == 3),
    ("turnips", |coins| coins.len() == 3 && is_symmetric(coins)),
    ("sym", is_symmetric),
    ("grunt", |coins| coins.len() == 4 && coins[0] == 1 && is_symmetric(coins)),
    ("motley", |_| true),
    ("turn [n-d, n-2*d] for d in 1..n", |coins| coins.len() == 3 && is_symmetric(coins)),
    ("turn [] | [n-k] for k in squares to n", |coins| coins.len() <= 2 && is_square(coins[coins.len() - 1] - coins[0])),
    ("turn [n-i for i in 1..k-1] for k in squares to n", |coins| is_run(coins) && is_square(coins.len())),
    // These name each move twice, and the second needs the interpreter.
    ("turn [a, b] for a in 1..n-1 for b in 1..n-1 if a!=b", |coins| coins.len() == 3),
    ("turn [a for a in s] for s in subsets({1..n-1}) if len(s)%2==0 | []", |coins| coins.len() % 2 == 1),
];

fn sets(game: &str, len: usize) -> Vec<Vec<usize>> {
    let game = game.strip_prefix('(').and_then(|game| game.strip_suffix(')')).unwrap_or(game);
    let (_, allows) = GAMES.iter().find(|(name, _)| *name == game).unwrap_or_else(|| panic!("no twin of {game}"));
    (1..=len).powerset().filter(|set| !set.is_empty() && allows(set)).collect()
}

pub fn options(game: &str, coins: &str) -> Vec<String> {
    let (along, down) = match game.trim_end_matches(" from") {
        "turning-corners" => ("twins", "twins"),
        "rugs" => ("ruler", "ruler"),
        rule => rule.split_once(" by ").unwrap_or((rule, "ruler")),
    };
    let board: Vec<Vec<u8>> = coins.split('/').map(Vec::from).collect();
    let mut options = Vec::new();
    for (columns, rows) in sets(along, board[0].len()).into_iter().cartesian_product(sets(down, board.len())) {
        if board[rows[rows.len() - 1] - 1][columns[columns.len() - 1] - 1] == b'H' {
            let mut after = board.clone();
            for (column, row) in columns.iter().cartesian_product(&rows) {
                after[row - 1][column - 1] = if board[row - 1][column - 1] == b'H' { b'T' } else { b'H' };
            }
            options.push(format!("{game} {}", joined(after.iter().map(|row| String::from_utf8_lossy(row)), "/")));
        }
    }
    options
}

/// One row of at most `longest` coins, or a product on at most `side` by `side`.
pub fn position(longest: usize, side: usize) -> impl Strategy<Value = String> {
    let game = || prop::sample::select(Vec::from_iter(GAMES.iter().map(|(name, _)| *name)));
    let row = |len| prop::collection::vec(prop::sample::select(&['H', 'T'][..]), len).prop_map(String::from_iter);
    let board = (1..=side).prop_flat_map(move |width| prop::collection::vec(row(width..=width), 1..=side));
    let factor = |game: &str| if game.starts_with("turn ") { format!("({game})") } else { game.into() };
    let written = |rule: String, coins: String| {
        let needs_from = rule.contains('[') || rule.ends_with(|c: char| c.is_ascii_digit());
        format!("{rule}{} {coins}", if needs_from { " from" } else { "" })
    };
    prop_oneof![
        (game(), row(1..=longest)).prop_map(move |(game, coins)| written(game.into(), coins)),
        (game(), game(), board).prop_map(move |(along, down, rows)| written(
            format!("{} by {}", factor(along), factor(down)),
            rows.join("/")
        )),
    ]
}
