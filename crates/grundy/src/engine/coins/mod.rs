//! Coin-turning rules: which coins of a row may be turned together, and what a lone head is worth.
//!
//! Coins are counted from 1. The highest coin of a move is its *top*, and goes from heads to tails. The value of a
//! lone head is the mex, over the moves that have it as their top, of the xor of the other coins' values.

mod sets;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::sets::{Sets, Wanted};
use crate::base::words::{joined, plural, shortened};
use crate::engine::typed::{Clause, Program};

/// The sets of coins that a move may turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Turning {
    /// Any coins, up to so many.
    UpTo(usize),
    /// Exactly two.
    Twins,
    /// Exactly three.
    Triplets,
    /// Any coins at all.
    Motley,
    /// Any coins side by side.
    Ruler,
    /// Three that are equally spaced.
    Turnips,
    /// Any set that is its own mirror image.
    Sym,
    /// Such a set of four, of which one is coin 1.
    Grunt,
    /// A rule on the top, `n`, whose parts are the other coins.
    Typed(Arc<Program>),
}

/// The number at `place`, from 0, among those with an odd number of ones in binary: 1, 2, 4, 7, 8, ...
fn odious(place: u64) -> u64 {
    2 * place + u64::from(place.count_ones().is_multiple_of(2))
}

impl Turning {
    /// The value of a lone head, where a formula gives it. One past 64 bits is cut to `u64::MAX`.
    pub fn by_formula(&self, coin: u64) -> Option<u64> {
        let Some(before) = coin.checked_sub(1) else { return Some(0) };
        Some(match self {
            Self::UpTo(1) => 1,
            Self::UpTo(2) => coin,
            Self::UpTo(3) => odious(before),
            Self::Twins => before,
            Self::Triplets => coin.checked_sub(3).map_or(0, odious),
            Self::Motley if before < 64 => 1 << before,
            Self::Motley => u64::MAX,
            Self::Ruler => 1 << coin.trailing_zeros(),
            Self::Turnips => {
                let (mut digits, mut place) = (before, 0);
                while digits > 0 && digits % 3 != 2 {
                    (digits, place) = (digits / 3, place + 1);
                }
                if digits == 0 { 0 } else { odious(place) }
            }
            Self::UpTo(_) | Self::Sym | Self::Grunt | Self::Typed(_) => return None,
        })
    }

    /// The fewest and the most coins of a move, where only their number matters.
    fn sizes(&self) -> Option<(usize, usize)> {
        match self {
            Self::UpTo(most) => Some((1, *most)),
            Self::Twins => Some((2, 2)),
            Self::Triplets => Some((3, 3)),
            Self::Motley => Some((1, usize::MAX)),
            _ => None,
        }
    }

    /// What a move turns, to follow "turn". `noun` is `coin`, `column` or `row`.
    pub fn describe(&self, noun: &str) -> String {
        match self {
            Self::UpTo(most) => format!("at most {}", plural(*most, noun)),
            Self::Twins => format!("exactly 2 {noun}s"),
            Self::Triplets => format!("exactly 3 {noun}s"),
            Self::Motley => format!("any {noun}s"),
            Self::Ruler => format!("any number of {noun}s side by side"),
            Self::Turnips => format!("3 equally spaced {noun}s"),
            Self::Sym => format!("any symmetric set of {noun}s"),
            Self::Grunt => format!("a symmetric set of 4 {noun}s that holds {noun} 1"),
            Self::Typed(program) => format!("{noun} n and the {noun}s {}", shortened(moves_text(program), 200)),
        }
    }
}

/// The moves of a typed rule, each in square brackets.
fn moves_text(program: &Program) -> String {
    if program.tree.is_some() {
        let text = program.to_string();
        return text.strip_prefix("n -> ").unwrap_or(&text).into();
    }
    // An arrow rule prints a lone part without brackets.
    let bracketed = |clause: &Clause| match (&clause.parts[..], &clause.each) {
        ([part], None) => {
            let coin = part[0].to_string();
            format!("[{coin}]{}", &clause.to_string()[coin.len()..])
        }
        _ => clause.to_string(),
    };
    joined(program.clauses.iter().map(bracketed), " | ")
}

impl fmt::Display for Turning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UpTo(2) => "turning-turtles",
            Self::UpTo(3) => "mock-turtles",
            Self::UpTo(most) => return write!(f, "turn-up-to {most}"),
            Self::Twins => "twins",
            Self::Triplets => "triplets",
            Self::Motley => "motley",
            Self::Ruler => "ruler",
            Self::Turnips => "turnips",
            Self::Sym => "sym",
            Self::Grunt => "grunt",
            Self::Typed(program) => return write!(f, "turn {}", moves_text(program)),
        })
    }
}
