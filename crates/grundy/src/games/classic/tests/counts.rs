//! The formulas that count winning moves, against the lists of those moves.

use proptest::prelude::*;

use crate::base::words::joined;
use crate::games::tests::counting;
use crate::{BigUint, Position, Solver};

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

#[test]
fn each_count_is_the_length_of_the_list() {
    let on = |games: &'static [&'static str], most: u32, count: usize| {
        let heaps = prop::collection::vec(0..most, 1..=count);
        (prop::sample::select(games), heaps).prop_map(|(game, heaps)| format!("{game} {}", joined(heaps, " ")))
    };
    let positions = prop_oneof![
        3 => on(&["kayles", "dawsons-chess", "0.4", "4.3", "0.51", "0.7!7", "0.37="], 500, 2),
        1 => on(&["0.3F", "officers"], 40, 2),
        3 => on(&["lasker", "rims", "take 7..40 from", "take 30..33 from", "take 1..9 from", "nim"], 200, 3),
        2 => on(&["moore 2 from", "moore 3 from", "moore 5 from"], 7, 4),
    ];
    let solver = std::cell::RefCell::new(Solver::default());
    let checked = counting(300, positions, |text| {
        let (mut solver, position) = (solver.borrow_mut(), position(&text));
        let listed = solver.solve_listing(&position, usize::MAX).unwrap().winning_moves.len();
        assert_eq!(solver.count_winning_moves(&position).unwrap(), listed.into(), "{text}");
        listed
    });
    assert!(checked > 3000, "{checked}");
}

#[test]
fn moves_too_many_to_list_are_counted_with_little_effort() {
    let count = |text: &str| {
        let mut solver = Solver::default();
        solver.engines.work.allowance = Some(1 << 28);
        solver.count_winning_moves(&position(text)).unwrap()
    };
    let power = |base: u32, exponent: u32| BigUint::from(base).pow(exponent);
    // Any heap below the least amount loses.
    assert_eq!(count("take 10^30..10^31 from 10^31"), power(10, 30));
    // All three heaps must become equal. The smallest stays, or else three would be lowered.
    assert_eq!(count("moore 2 from 10^30 10^31 10^32"), 1u32.into());
    // Three of five equal heaps stay, and the other two must be emptied.
    assert_eq!(count("moore 2 from 10^30 10^30 10^30 10^30 10^30"), 10u32.into());
    // Each 24 pins more add a whole period of smaller rows, and so the same number of moves.
    let [first, second] = ["kayles 1000", "kayles 1024"].map(count);
    let far = 1000u32 + 24u32 * power(10, 30);
    assert_eq!(count(&format!("kayles {far}")), &first + (second - &first) * power(10, 30));
    // The values of the two parts can share out the 98 high bits of this one in any way.
    let value = power(2, 100) - 1u32;
    assert!(count(&format!("lasker {value} + nim {value}")) >= power(2, 98));
}
