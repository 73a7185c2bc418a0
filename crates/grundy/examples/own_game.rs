//! A game of your own: place kings on a board so that none attacks another. Whoever cannot place one loses.
//!
//! Run it with `cargo run --release --example own_game`.

use grundy::{Error, Impartial, Job, Options, Search};

/// A position is a set of free squares, with a bit for each. A row has 8 bits, of which at most 7 are used.
struct Kings;

fn with_neighbours(squares: u64) -> u64 {
    let row = squares | squares << 1 | squares >> 1;
    row | row << 8 | row >> 8
}

/// The regions of the free squares. A king in one changes no other.
fn regions(mut free: u64) -> Vec<u64> {
    let mut regions = Vec::new();
    while free != 0 {
        let mut region = 1 << free.trailing_zeros();
        while with_neighbours(region) & free != region {
            region = with_neighbours(region) & free;
        }
        free ^= region;
        regions.push(region);
    }
    regions
}

impl Impartial for Kings {
    type Position = u64;

    fn options(&self, &free: &u64, options: &mut Options<u64>) {
        for king in (0..64).map(|square| 1 << square).filter(|king| free & king != 0) {
            options.add(regions(free & !with_neighbours(king)));
        }
    }

    fn size(&self, free: &u64) -> u32 {
        free.count_ones()
    }
}

fn main() -> Result<(), Error> {
    let mut search = Search::new(Kings, Job::new());
    for side in 1..=6 {
        let board = (0..side).fold(0, |board, row| board | ((1 << side) - 1) << (8 * row));
        println!("{side}x{side} has value {}", search.value(&[board])?);
    }
    Ok(())
}
