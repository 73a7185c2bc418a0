//! The classic games, the coin games, the boards and the graphs, against the definition of a value.

mod counts;
mod limits;
mod naming;

use std::collections::HashMap;

use itertools::Itertools;
use proptest::prelude::*;

use crate::games::naive::{options, position};
use crate::games::tests::{assert_reads, assert_refuses, counting};
use crate::{BigUint, ErrorKind, Markup, Nimber, Outcome, Position, Solver, mex};

fn value(term: &str, known: &mut HashMap<String, u64>) -> u64 {
    if let Some(&value) = known.get(term) {
        return value;
    }
    let found =
        mex(options(term).unwrap().iter().map(|option| value(option, known)).collect::<Vec<_>>()).to_u64().unwrap();
    known.insert(term.into(), found);
    found
}

/// Beside a Nim heap, the winning moves in a part are those that leave the heap's value.
#[test]
fn each_formula_and_each_move_to_a_value_follows_the_definition() {
    let checked = counting(500, (position(11), 0..16u64), |(term, beside)| {
        let (mut solver, mut known, mut checked) = (Solver::default(), HashMap::new(), 0);
        for heap in [0, beside] {
            let answer = solver.solve_listing(&format!("{term} + nim {heap}").parse().unwrap(), usize::MAX).unwrap();
            assert_eq!(answer.value, Some((value(&term, &mut known) ^ heap).into()));
            let in_term = answer.winning_moves.iter().filter(|made| made.part() == 0);
            let mut found: Vec<String> = in_term.map(|made| made.to().split(" + ").next().unwrap().into()).collect();
            found.sort();
            let mut expected = options(&term).unwrap();
            expected.retain(|option| value(option, &mut known) == heap);
            expected.sort();
            assert_eq!(found, expected);
            checked += found.len();
        }
        checked
    });
    assert!(checked > 500, "{checked}");
}

#[test]
fn tables_agree_with_formulas() {
    let mut solver = Solver::default();
    for game in ["wythoff", "euclid", "grossman"] {
        let grid = Solver::default().grid(&game.parse().unwrap(), 24).unwrap();
        for (a, b) in (1..25).cartesian_product(1..25) {
            let answer = solver.solve_listing(&format!("{game} {a} {b}").parse().unwrap(), 0).unwrap();
            assert_eq!(answer.value, Some(Nimber::from(grid.get(&[a, b]).unwrap())), "{game} {a} {b}");
        }
    }
}

#[test]
fn positions_of_a_hundred_digits_are_solved_and_explained() {
    let games = [
        ("wythoff", 2),
        ("euclid", 2),
        ("grossman", 2),
        ("fibonacci-nim", 1),
        ("staircase", 7),
        ("moore 2 from", 7),
        ("moore 3 from", 7),
        ("welter", 7),
        ("silver-dollar", 7),
    ];
    let numbers = prop::collection::vec(any::<[u32; 11]>().prop_map(|digits| BigUint::from_slice(&digits)), 7);
    let checked = counting(40, (prop::sample::select(games.to_vec()), numbers), |((game, count), numbers)| {
        let mut solver = Solver::default();
        let position: Position = format!("{game} {}", numbers[..count].iter().join(" ")).parse().unwrap();
        let answer = solver.solve_listing(&position, 3).unwrap();
        assert_eq!(answer.outcome == Outcome::N, !answer.winning_moves.is_empty());
        assert_eq!(answer.unknown_value, answer.value.is_none());
        assert!(Markup::Latex.document(&solver.explain(&answer, 1).unwrap()).is_ascii());
        for made in &answer.winning_moves {
            assert_eq!(&solver.read_move(&position, &made.to_string()).unwrap(), made);
            let reached = solver.solve(&made.to().parse().unwrap()).unwrap();
            assert_eq!((&reached.position, &reached.value), (&made.play(), &Some(0.into())));
            assert!(solver.explain(&reached, 1).is_ok());
        }
        answer.winning_moves.len()
    });
    assert!(checked > 40, "{checked}");
}

/// From the tests of CGSuite, Conway's examples of Welter's function, and Whinihan's theorem.
#[test]
fn published_values() {
    for (text, value) in [
        ("mock-turtles HTTHTHTTH", 29),
        ("welter 2 3 5 7 11", 4),
        ("welter 1 4 9 16", 20),
        ("fibonacci-nim 10 limit 8", 5),
        ("fibonacci-nim 89", 0),
    ] {
        assert_eq!(crate::solve(text).unwrap().value, Some(value.into()), "{text}");
    }
    assert!(
        crate::values("turn-up-to 5", 14)
            .unwrap()
            .iter()
            .eq([0, 1, 2, 4, 8, 16, 31, 32, 64, 103, 128, 171, 213, 256, 301])
    );
    assert!(
        crate::values("turn-up-to 7", 14)
            .unwrap()
            .iter()
            .eq([0, 1, 2, 4, 8, 16, 32, 64, 127, 128, 256, 512, 911, 1024, 1459])
    );
}

#[test]
fn a_value_is_searched_for_only_when_it_is_near_or_needed() {
    let solve = |text: &str| Solver::default().solve_listing(&text.parse().unwrap(), 0);
    assert_eq!(solve("wythoff 3 4").unwrap().value, Some(2.into()));
    assert!(solve("wythoff 400 400").unwrap().unknown_value);
    assert!(solve("wythoff 400 400 + nim 1").unwrap().value.is_some());
    assert_eq!(solve("wythoff 10^30 10^30 + nim 1").unwrap_err().kind(), ErrorKind::Size);
    assert_eq!(solve("moore 2 from 10^30 10^30 10^30 + nim 1").unwrap().value, Some(1.into()));
    assert_eq!(crate::values("welter", 5).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn moves_as_people_say_them() {
    let legal: [(&str, &str, &[&str]); 8] = [
        ("wythoff 10 7", "wythoff 7 4", &["3 from both", "take 3 from each", "7 4", "(7,4)", "10 7 -> 7 4"]),
        ("wythoff 10 7", "wythoff 2 7", &["8", "10 to 2", "take 8 from heap 1"]),
        ("euclid 25 7", "euclid 11 7", &["14", "25 to 11"]),
        ("staircase 0 2 3", "staircase 0 5 0", &["3 from stair 3", "move all from step 3 to 2"]),
        ("moore 2 from 3 5 7", "moore 2 from 2 5 0", &["2 5 0", "heap 3 to 0 and heap 1 to 2"]),
        ("welter 1 4 9", "welter 1 2 4", &["9 to 2", "9 2", "square 9 to square 2"]),
        ("mock-turtles HTH", "mock-turtles TTT", &["1 3", "flip coins 3 and 1"]),
        ("ruler by ruler HTH/TTH", "ruler by ruler HTH/THT", &["row 2, columns 2-3"]),
    ];
    for (position, to, spellings) in legal {
        assert_reads(position, to, spellings);
    }
    assert_refuses(&[
        ("wythoff 10 7", "3", "could be"),
        ("wythoff 10 7", "8 from both", "smaller heap"),
        ("wythoff 10 7", "9 5", "same number"),
        ("fibonacci-nim 9", "9", "at most 8"),
        ("euclid 25 7", "5", "multiple of 7"),
        ("grossman 14 7", "14", "positive"),
        ("staircase 1 2", "1 from stair 1", "not from stair 1"),
        ("moore 2 from 3 5 7", "2 4 6", "at most 2 heaps"),
        ("welter 1 4 9", "9 to 4", "has a coin"),
        ("welter 1 4 9", "8 to 2", "no coin on 8"),
        ("welter 1 4 9", "9", "two squares"),
        ("silver-dollar 1 4 9", "9 to 2", "in the way"),
        ("ruler HTH", "1 3", "side by side"),
        ("ruler HTH", "1 2", "must be a head"),
    ]);
}
