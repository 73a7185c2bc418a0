//! Huge positions keep the job's limits. No test here is timed: a time limit of zero stops work at its first look at
//! the clock, and an allowance bounds the effort that work reports.

use std::sync::Arc;
use std::time::Duration;

use crate::base::words::joined;
use crate::{BigUint, ErrorKind, Job, Outcome, Position, Solver};

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

#[test]
fn long_arithmetic_looks_at_the_clock() {
    for text in [
        "fibonacci-nim 10^5000 limit 3",
        "fibonacci-nim 10^5000",
        "wythoff 10^5000 3",
        "moore 2 from 10^9000 7^9000 3^9000",
        "welter 1e9000 2e9000 3e9000",
    ] {
        let stopped = Solver::new(Job::new().time(Duration::ZERO)).solve_listing(&position(text), usize::MAX);
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Time, "{text}");
    }
}

#[test]
fn the_terms_of_a_sum_share_their_rule() {
    for term in ["euclid 7 3", "grossman 7 3", "wythoff 7 3", "fibonacci-nim 7", "nim 7", "kayles 7", "treblecross 7"] {
        let sum = position(&format!("{term} + {term}"));
        let rules: Vec<_> = sum.summands().iter().map(|term| term.rule()).collect();
        assert!(Arc::ptr_eq(&rules[0].0, &rules[1].0), "{term}");
    }
}

#[test]
fn every_coin_of_welters_game_is_tried_in_about_linear_effort() {
    const COINS: u64 = 3000;
    let mut solver = Solver::default();
    solver.engines.work.allowance = Some(5000 * COINS);
    // The coins are packed, so all are tried and none can move.
    let answer = solver.solve(&position(&format!("welter {} + nim 1", joined(0..COINS, " ")))).unwrap();
    assert_eq!(joined(&answer.winning_moves, ";"), "part 2: 1 to 0");
}

#[test]
fn moores_nim_keeps_no_more_than_its_move() {
    let mut solver = Solver::new(Job::new().memory(1 << 20));
    let answer = solver.solve_listing(&position("moore 2 from 10^3000 7^3000 3^3000 5"), 2).unwrap();
    assert!(!answer.winning_moves.is_empty());
    for made in &answer.winning_moves {
        assert_eq!(solver.solve(&position(&made.to())).unwrap().outcome, Outcome::P);
    }
}

#[test]
fn the_openings_that_lose_fibonacci_nim_are_the_fibonacci_numbers() {
    let (mut solver, mut heap, mut next) = (Solver::default(), BigUint::from(610u32), BigUint::from(987u32));
    for _ in 0..300 {
        for (heap, outcome) in [(&heap - 1u32, Outcome::N), (heap.clone(), Outcome::P), (&heap + 1u32, Outcome::N)] {
            let text = format!("fibonacci-nim {heap}");
            assert_eq!(solver.solve_listing(&position(&text), 0).unwrap().outcome, outcome, "{text}");
        }
        heap += &next;
        std::mem::swap(&mut heap, &mut next);
    }
}
