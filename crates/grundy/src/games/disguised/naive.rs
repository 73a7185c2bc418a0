//! The moves of Nim's disguises, straight from their rules, on text.

use itertools::Itertools;

use crate::base::words::joined;

const BLACK: &str = " black to move";

fn numbers(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The heaps with one of them replaced.
fn with(heaps: &[u64], place: usize, left: &[u64]) -> Vec<u64> {
    [&heaps[..place], left, &heaps[place + 1..]].concat()
}

fn poker(heaps: &[u64], own: u64, other: u64) -> String {
    let reserves = if own + other > 0 { format!(" reserves {own} {other}") } else { String::new() };
    format!("poker-nim {}{reserves}", joined(heaps, " "))
}

/// The heaps, the reserve of the player to move, and the other's.
fn stakes(start: &str) -> (Vec<u64>, u64, u64) {
    let (heaps, reserves) = start.split_once("reserves").unwrap_or((start, "0 0"));
    (numbers(heaps), numbers(reserves)[0], numbers(reserves)[1])
}

fn northcott_options(start: &str) -> Vec<String> {
    let is_black = start.ends_with(BLACK);
    let (rows, end) = start.trim_end_matches(BLACK).rsplit_once(')').unwrap();
    let (columns, width) = (numbers(rows), numbers(end).pop().unwrap_or(8));
    let mut options = Vec::new();
    for own in (usize::from(is_black)..columns.len()).step_by(2) {
        let (from, other) = (columns[own], columns[own ^ 1]);
        for to in (1..=width).filter(|&to| to != from && !(from.min(to)..=from.max(to)).contains(&other)) {
            let after = with(&columns, own, &[to]);
            let rows = joined(after.chunks(2).map(|row| format!("({},{})", row[0], row[1])), " ");
            options.push(format!("northcott {rows}{end}{}", if is_black { "" } else { BLACK }));
        }
    }
    options
}

/// `None` for any other game.
pub(crate) fn options(term: &str) -> Option<Vec<String>> {
    let (game, start) = term.split_once(' ')?;
    let mut options = Vec::new();
    match game {
        "nimble" => {
            let coins = numbers(start);
            for (coin, to) in (0..coins.len()).flat_map(|coin| (0..coins[coin]).map(move |to| (coin, to))) {
                options.push(format!("nimble {}", joined(with(&coins, coin, &[to]).iter().sorted(), " ")));
            }
            options = options.into_iter().unique().collect();
        }
        "rims" => {
            let heaps = numbers(start);
            for (place, &heap) in heaps.iter().enumerate() {
                for (a, b) in (0..heap).cartesian_product(0..heap).filter(|(a, b)| a <= b && a + b < heap) {
                    let left = if a == 0 { vec![b] } else { vec![a, b] };
                    options.push(format!("rims {}", joined(with(&heaps, place, &left), " ")));
                }
            }
        }
        "poker-nim" => {
            let (heaps, own, other) = stakes(start);
            for (place, &heap) in heaps.iter().enumerate() {
                for to in (0..=heap + own).filter(|&to| to != heap) {
                    options.push(poker(&with(&heaps, place, &[to]), other, own + heap - to));
                }
            }
        }
        "northcott" => return Some(northcott_options(start)),
        _ => return None,
    }
    Some(options)
}

/// A part of any game, after a move in another part of the sum.
pub(crate) fn passed(term: &str) -> String {
    match term.split_once(' ') {
        Some(("northcott", _)) => term.strip_suffix(BLACK).map_or(format!("{term}{BLACK}"), String::from),
        Some(("poker-nim", start)) => {
            let (heaps, own, other) = stakes(start);
            poker(&heaps, other, own)
        }
        _ => term.into(),
    }
}
