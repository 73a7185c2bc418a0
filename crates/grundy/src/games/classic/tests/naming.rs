//! Sylver Coinage and the divisor game, at sizes that the twins on text cannot reach.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use proptest::prelude::*;

use crate::games::naive::options;
use crate::games::tests::{assert_reads, assert_refuses, counting};
use crate::{Answer, ErrorKind, Outcome, Position, Solver, mex};

/// The numbers that are moves.
type Left = BTreeSet<usize>;

/// The value by the definition. `stays` says whether the second number is still a move after the first is named.
fn value(left: &Left, stays: &impl Fn(&Left, usize, usize) -> bool, known: &mut HashMap<Left, u64>) -> u64 {
    if let Some(&value) = known.get(left) {
        return value;
    }
    let values = left.iter().map(|&named| value(&after(left, named, stays), stays, known)).collect_vec();
    *known.entry(left.clone()).or_insert(mex(values).to_u64().unwrap())
}

fn after(left: &Left, named: usize, stays: &impl Fn(&Left, usize, usize) -> bool) -> Left {
    left.iter().copied().filter(|&number| stays(left, named, number)).collect()
}

fn moves_of(text: &str) -> Left {
    options(text).unwrap().iter().map(|option| option.rsplit(' ').next().unwrap().parse().unwrap()).collect()
}

fn solve(text: &str) -> Answer {
    Solver::default().solve_listing(&text.parse().unwrap(), usize::MAX).unwrap()
}

/// Returns the number of winning moves.
fn check(text: &str, stays: impl Fn(&Left, usize, usize) -> bool) -> usize {
    let (answer, left, mut known) = (solve(text), moves_of(text), HashMap::new());
    assert_eq!(answer.value, Some(value(&left, &stays, &mut known).into()), "{text}");
    let wins = left.iter().filter(|&&named| value(&after(&left, named, &stays), &stays, &mut known) == 0);
    assert_eq!(answer.winning_moves.iter().join(" "), wins.format(" ").to_string(), "{text}");
    answer.winning_moves.len()
}

#[test]
fn sylver_coinage_follows_the_definition() {
    let starts =
        (3..7usize, 1..3usize, 7..20usize).prop_map(|(a, times, c)| format!("sylver {a} {} {c}", times * a + 1));
    let stays = |left: &Left, named: usize, number: usize| {
        (0..=number / named).map(|times| number - times * named).all(|rest| rest == 1 || left.contains(&rest))
    };
    let checked = counting(25, starts, |text| check(&text, stays));
    assert!(checked > 15, "{checked}");
}

#[test]
fn the_divisor_game_follows_the_definition() {
    let checked: usize =
        (0..=15).map(|last| check(&format!("divisor-game {last}"), |_, named, n| named % n != 0)).sum();
    assert!(checked >= 15, "{checked}");
    // The numbers that are left need more than one word.
    let chosen = (36..=70).filter(|number| ![46, 65, 66, 69].contains(number)).join(" ");
    check(&format!("divisor-game 70 after {chosen}"), |_, named, number| named % number != 0);
}

#[test]
fn the_gaps_of_long_positions_are_those_of_the_definition() {
    let checked = counting(30, (2..140usize, 2..200usize), |(a, b)| {
        let text = format!("sylver {} {a} {b}", a + 1);
        let moves = Solver::default().moves(&text.parse().unwrap(), usize::MAX).unwrap();
        assert_eq!(moves.iter().join(" "), moves_of(&text).iter().join(" "), "{text}");
        moves.len()
    });
    assert!(checked > 5000, "{checked}");
}

/// From Winning Ways, chapter 18.
#[test]
fn published_replies_in_sylver_coinage() {
    for (text, reply) in [("4 5", "11"), ("4 7", "13"), ("4 9", "19"), ("5 6", "19"), ("5 7", "8"), ("5 9", "31")] {
        assert!(solve(&format!("sylver {text}")).winning_moves.iter().any(|made| made.to_string() == reply), "{text}");
    }
    assert_eq!(solve("sylver 2 3").outcome, Outcome::P);
}

#[test]
fn a_theorem_gives_the_winner_where_a_search_cannot() {
    for text in ["sylver 101 103", "divisor-game 1000"] {
        let position: Position = text.parse().unwrap();
        let answer = Solver::default().solve_listing(&position, 0).unwrap();
        assert!(answer.outcome == Outcome::N && answer.unknown_value, "{text}");
        assert_eq!(Solver::default().solve(&position).unwrap_err().kind(), ErrorKind::Size, "{text}");
    }
    assert_eq!(solve("sylver 2 1001").winning_moves.iter().join(" "), "3");
}

#[test]
fn starts_that_cannot_be_played_are_refused() {
    for (text, kind, reason) in [
        ("sylver", ErrorKind::Size, "endless"),
        ("sylver 16", ErrorKind::Size, "multiple of 16"),
        ("sylver 4 6 10^30", ErrorKind::Size, "multiple of 2"),
        ("sylver 1001 1003", ErrorKind::Size, "Hutchings"),
        ("sylver 10^30 7^40 3^70", ErrorKind::Size, "limit"),
        ("sylver 4 1", ErrorKind::Input, "above 1"),
        ("divisor-game 10^7", ErrorKind::Size, "at most"),
        ("divisor-game 3 4", ErrorKind::Input, "`after`"),
        ("divisor-game 3 after 4", ErrorKind::Input, "from 1 to 3"),
    ] {
        let error = text.parse::<Position>().unwrap_err();
        assert!(error.kind() == kind && error.message().contains(reason), "{text}: {error}");
    }
}

#[test]
fn moves_as_people_say_them() {
    assert_reads("sylver 4 5", "sylver 4 5 7", &["7", "name 7", "I say 7"]);
    assert_reads("divisor-game 9", "divisor-game 9 after 6", &["6", "take 6", "take 6 with its divisors", "pick 6"]);
    assert_refuses(&[
        ("sylver 4 5", "1", "may not be named"),
        ("sylver 4 5", "5", "has been named"),
        ("sylver 4 5", "13", "2 × 4 + 5"),
        ("sylver 4 5", "10^30", "a sum"),
        ("sylver 4 5", "2 3", "one number"),
        ("divisor-game 9 after 6", "3", "divisor of 6"),
        ("divisor-game 9 after 6", "0", "from 1 to 9"),
    ]);
}
