//! The classic games, the coin games, the boards and the graphs, against the definition of a value.

mod limits;

use std::collections::HashMap;

use proptest::prelude::*;

use crate::engine::heap::naive::seeded;
use crate::games::naive::{options, position};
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

proptest! {
    #![proptest_config(seeded(400))]

    /// Beside a Nim heap, the winning moves in a term are those that leave the heap's value.
    #[test]
    fn each_formula_and_each_move_to_a_value_follows_the_definition(term in position(11), beside in 0..16u64) {
        let (mut solver, mut known) = (Solver::default(), HashMap::new());
        for heap in [0, beside] {
            let answer = solver.solve_listing(&format!("{term} + nim {heap}").parse().unwrap(), usize::MAX).unwrap();
            prop_assert_eq!(answer.value, Some((value(&term, &mut known) ^ heap).into()));
            let in_term = answer.winning_moves.iter().filter(|made| made.to_string().starts_with("part 1"));
            let mut found: Vec<String> = in_term.map(|made| made.to().split(" + ").next().unwrap().into()).collect();
            found.sort();
            let mut expected: Vec<String> = options(&term).unwrap().into_iter().filter(|option| value(option, &mut known) == heap).collect();
            expected.sort();
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn tables_agree_with_formulas(game in prop::sample::select(&["wythoff", "euclid", "grossman"][..]), a in 1..25u64, b in 1..25u64) {
        let grid = Solver::default().grid(&game.parse().unwrap(), 24).unwrap();
        prop_assert_eq!(crate::solve(&format!("{game} {a} {b}")).unwrap().value, grid.get(&[a, b]).map(Nimber::from));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn positions_of_a_hundred_digits_are_solved_and_explained(
        game in prop::sample::select(&["wythoff", "euclid", "grossman", "fibonacci-nim", "staircase", "moore 2 from", "moore 3 from", "welter", "silver-dollar"][..]),
        numbers in prop::collection::vec(any::<[u32; 11]>().prop_map(|digits| BigUint::from_slice(&digits)), 7),
    ) {
        let count = match game {
            "fibonacci-nim" => 1,
            "wythoff" | "euclid" | "grossman" => 2,
            _ => 7,
        };
        let mut solver = Solver::default();
        let position: Position = format!("{game} {}", crate::base::words::joined(&numbers[..count], " ")).parse().unwrap();
        let answer = solver.solve_listing(&position, 3).unwrap();
        prop_assert_eq!(answer.outcome == Outcome::N, !answer.winning_moves.is_empty());
        prop_assert_eq!(answer.unknown_value, answer.value.is_none());
        prop_assert!(Markup::Latex.document(&solver.explain(&answer, 1).unwrap()).is_ascii());
        for made in &answer.winning_moves {
            prop_assert_eq!(&solver.read_move(&position, &made.to_string()).unwrap(), made);
            let reached = solver.solve(&made.to().parse().unwrap()).unwrap();
            prop_assert_eq!(&reached.value, &Some(0.into()));
            prop_assert!(solver.explain(&reached, 1).is_ok());
        }
    }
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
    let read =
        |position: &str, typed| Solver::default().read_move(&position.parse().unwrap(), typed).map(|made| made.to());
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
        spellings.iter().for_each(|typed| assert_eq!(read(position, typed).as_deref(), Ok(to), "{typed}"));
    }
    let illegal = [
        ("wythoff 10 7", "3", "could be"),
        ("wythoff 10 7", "8 from both", "smaller heap"),
        ("wythoff 10 7", "9 5", "same number"),
        ("fibonacci-nim 9", "9", "at most 8"),
        ("euclid 25 7", "5", "multiple of 7"),
        ("grossman 14 7", "14", "positive"),
        ("staircase 1 2", "1 from stair 1", "not from stair 1"),
        ("moore 2 from 3 5 7", "2 4 6", "at most 2 heaps"),
        ("welter 1 4 9", "9 to 4", "has a coin"),
        ("welter 1 4 9", "9", "two squares"),
        ("silver-dollar 1 4 9", "9 to 2", "in the way"),
        ("ruler HTH", "1 3", "side by side"),
        ("ruler HTH", "1 2", "must be a head"),
    ];
    for (position, typed, reason) in illegal {
        assert!(read(position, typed).unwrap_err().message().contains(reason), "{typed} in {position}");
    }
}
