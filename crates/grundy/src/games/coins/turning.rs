//! Which coins of a row may be turned together, and what a lone head is worth.

use std::fmt;

use crate::base::error::{Flow, Halt};
use crate::base::job::Work;
use crate::base::words::plural;

/// Coins are counted from 1, and the highest one turned goes from heads to tails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Turning {
    /// Any coins, up to so many.
    UpTo(usize),
    /// Any coins in a row.
    Ruler,
}

impl Turning {
    /// The value of a lone head, where a formula gives it.
    pub fn by_formula(self, coin: u64) -> Option<u64> {
        match self {
            _ if coin == 0 => Some(0),
            Self::UpTo(1) => Some(1),
            Self::UpTo(2) => Some(coin),
            // The numbers with an odd number of ones in binary.
            Self::UpTo(3) => Some(2 * (coin - 1) + u64::from((coin - 1).count_ones().is_multiple_of(2))),
            Self::UpTo(_) => None,
            Self::Ruler => Some(1 << coin.trailing_zeros()),
        }
    }

    pub(super) fn describe(self) -> String {
        match self {
            Self::UpTo(most) => format!("at most {}", plural(most, "coin")),
            Self::Ruler => "any number of coins side by side".into(),
        }
    }

    /// Whether these coins, in rising order, may be turned together.
    pub(super) fn allows(self, coins: &[usize]) -> bool {
        match self {
            Self::UpTo(most) => coins.len() <= most,
            Self::Ruler => coins.windows(2).all(|pair| pair[0] + 1 == pair[1]),
        }
    }

    /// Reports each set of coins, in falling order, whose highest is `top`. `wanted` has the value of each coin, and
    /// the xor that those of a set must have.
    pub(super) fn each_set(
        self,
        top: usize,
        wanted: Option<(&[u64], u64)>,
        work: &mut Work,
        found: &mut dyn FnMut(&[usize], &mut Work) -> Flow,
    ) -> Flow {
        let mut coins = vec![top];
        match (self, wanted) {
            (Self::Ruler, None) => (0..top).rev().try_for_each(|next| found(&coins, work).map(|()| coins.push(next))),
            (Self::Ruler, Some((_, xor))) => {
                // The values up to a coin xor to its Gray code.
                let gray = xor ^ (top ^ top >> 1) as u64;
                let before = (0..64).fold(0, |before, shift| before ^ gray >> shift);
                if before < top as u64 {
                    found(&Vec::from_iter((before as usize + 1..=top).rev()), work)
                } else {
                    Ok(())
                }
            }
            (Self::UpTo(most), _) => {
                let mut missing = wanted.map_or(0, |(values, xor)| xor ^ values[top]);
                let mut next = top;
                loop {
                    work.spend(30).map_err(Halt::from)?;
                    if next == coins[coins.len() - 1] && missing == 0 {
                        found(&coins, work)?;
                    }
                    match wanted.map_or(next - 1, |(values, _)| next_coin(&values[..next], missing, most - coins.len()))
                    {
                        coin if coin > 0 && coins.len() < most => coins.push(coin),
                        _ if coins.len() == 1 => return Ok(()),
                        _ => {
                            next = coins.pop().unwrap_or(top);
                            missing ^= wanted.map_or(0, |(values, _)| values[next]);
                            continue;
                        }
                    }
                    next = coins[coins.len() - 1];
                    missing ^= wanted.map_or(0, |(values, _)| values[next]);
                }
            }
        }
    }
}

/// The highest coin with which `room` coins at most might xor to `missing`, or 0. With room for any, the values rise.
fn next_coin(values: &[u64], missing: u64, room: usize) -> usize {
    match (room, values.len() - 1) {
        (0, _) => 0,
        (1, _) => values.binary_search(&missing).unwrap_or(0),
        (_, last) if values[last].leading_zeros() <= missing.leading_zeros() => last,
        _ => 0,
    }
}

impl fmt::Display for Turning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UpTo(2) => f.write_str("turning-turtles"),
            Self::UpTo(3) => f.write_str("mock-turtles"),
            Self::UpTo(most) => write!(f, "turn-up-to {most}"),
            Self::Ruler => f.write_str("ruler"),
        }
    }
}
