use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;

use super::naive;
use crate::base::job::Job;
use crate::games::tests::{assert_reads, assert_refuses, counting, options};
use crate::{Convention, ErrorKind, Outcome, Position, Rule, Solver};

fn value(position: &str) -> u64 {
    Solver::default().solve_listing(&position.parse().unwrap(), 0).unwrap().value.unwrap().to_u64().unwrap()
}

/// By the mex over whole boards, with no theorem on heads.
fn searched_value(position: &str, known: &mut HashMap<String, u64>) -> u64 {
    if let Some(&value) = known.get(position) {
        return value;
    }
    let reached: BTreeSet<u64> = options(position).iter().map(|option| searched_value(option, known)).collect();
    let value = (0..).find(|value| !reached.contains(value)).unwrap();
    known.insert(position.into(), value);
    value
}

fn loses_in_misere(position: &str, known: &mut HashMap<String, bool>) -> bool {
    if let Some(&loses) = known.get(position) {
        return loses;
    }
    let options = options(position);
    let loses = !options.is_empty() && !options.iter().any(|option| loses_in_misere(option, known));
    known.insert(position.into(), loses);
    loses
}

#[test]
fn values_and_misere_outcomes_agree_with_a_search_of_whole_boards() {
    let checked = counting(150, naive::position(6, 2), |text| {
        assert_eq!(value(&text), searched_value(&text, &mut HashMap::new()), "{text}");
        let mut solver = Solver::default();
        solver.set_convention(Convention::Misere);
        let outcome = solver.solve(&text.parse().unwrap()).unwrap().outcome;
        assert_eq!(outcome == Outcome::P, loses_in_misere(&text, &mut HashMap::new()), "{text}");
        1
    });
    assert_eq!(checked, 150);
}

#[test]
fn the_moves_to_each_value_are_listed_counted_and_read() {
    let checked = counting(150, (naive::position(9, 5), any::<prop::sample::Index>()), |(text, choice)| {
        let (mut solver, position) = (Solver::default(), text.parse::<Position>().unwrap());
        let moves = solver.moves(&position, usize::MAX).unwrap();
        let (mut listed, mut expected) = (Vec::from_iter(moves.iter().map(|made| made.to())), options(&text));
        listed.sort();
        expected.sort();
        assert_eq!(listed, expected, "{text}");
        let mut value_after = |made: &crate::Move| solver.solve_listing(&made.play(), 0).unwrap().value.unwrap();
        let values = Vec::from_iter(moves.iter().map(&mut value_after));
        assert_eq!(crate::mex(values.iter().cloned()), value(&text).into(), "{text}");
        if moves.is_empty() {
            return 0;
        }
        let (made, target) = (choice.get(&moves), choice.get(&values));
        assert_eq!(solver.read_move(&position, &made.to_string()).unwrap().to(), made.to());
        let sum: Position = format!("{text} + nim {target}").parse().unwrap();
        let wins = solver.solve_listing(&sum, usize::MAX).unwrap().winning_moves;
        assert_eq!(solver.count_winning_moves(&sum).unwrap(), wins.len().into(), "{sum}");
        let mut found = Vec::from_iter(wins.iter().map(|made| made.to()).filter(|to| !to.starts_with(&text)));
        let reaching = moves.iter().zip(&values).filter(|(_, value)| *value == target);
        let mut expected = Vec::from_iter(reaching.map(|(made, _)| format!("{} + nim {target}", made.to())));
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{sum}");
        found.len()
    });
    assert!(checked > 150, "{checked}");
}

#[test]
fn each_named_game_has_the_values_of_its_typed_rule() {
    for (name, typed, last) in [
        ("twins", "turn [a] for a in 1..n-1", 100),
        ("triplets", "turn [a, b] for b in 1..n-1 for a in 1..b-1", 70),
        ("mock-turtles", "turn [] | [a] for a in 1..n-1 | [a, b] for b in 1..n-1 for a in 1..b-1", 70),
        ("turnips", "turn [n-d, n-2*d] for d in 1..n", 800),
        ("grunt", "turn [1, 1+d, n-d] for d in 1..n if 1+d<n-d", 300),
        ("ruler", "turn [i for i in a..n-1] for a in 1..n", 70),
        ("motley", "turn [a for a in s] for s in subsets({1..n-1})", 10),
    ] {
        let [named, typed] = [name, typed].map(|rule| Vec::from_iter(crate::values(rule, last).unwrap().iter()));
        assert_eq!(named, typed, "{name}");
    }
    // OEIS A006016.
    assert!(crate::values("sym", 12).unwrap().iter().eq([0, 1, 2, 4, 3, 6, 7, 8, 16, 18, 25, 32, 11]));
}

#[test]
fn the_table_of_a_product_holds_its_lone_heads() {
    let grid = Solver::default().grid(&"turnips by mock-turtles".parse().unwrap(), 7).unwrap();
    for (column, row) in (1..=7).flat_map(|column| (1..=7).map(move |row| (column, row))) {
        let last = "T".repeat(column - 1) + "H";
        let position = format!("turnips by mock-turtles {}{last}", ("T".repeat(column) + "/").repeat(row - 1));
        assert_eq!(grid.get(&[column as u64, row as u64]), Some(value(&position)), "{position}");
    }
}

#[test]
fn a_winning_move_is_found_in_a_product_whose_values_pass_a_byte() {
    // From 129 coins on, products need 16 bits, so few sets of rows have any columns to match them.
    for side in [128, 129, 140] {
        let mut dice = fastrand::Rng::with_seed(side);
        let row = |_| String::from_iter((0..side).map(|_| if dice.bool() { 'H' } else { 'T' }));
        let text = format!("mock-turtles by mock-turtles {}", Vec::from_iter((0..side).map(row)).join("/"));
        let mut solver = Solver::default();
        // An allowance counts effort, so this does not depend on the machine.
        solver.engines.work.allowance = Some(1 << 28);
        let answer = solver.solve_listing(&text.parse().unwrap(), 1).unwrap();
        assert_eq!(value(&answer.winning_moves[0].to()), 0);
    }
}

#[test]
fn motley_is_a_number_in_binary_at_any_length() {
    let answer = crate::solve(&format!("motley H{}H", "T".repeat(99))).unwrap();
    assert_eq!(answer.value.unwrap().to_string(), ((1u128 << 100) + 1).to_string());
    assert_eq!(Vec::from_iter(answer.winning_moves.iter().map(ToString::to_string)), ["coins 1 101"]);
}

#[test]
fn rules_print_as_they_read() {
    for (typed, printed) in [
        ("TURN [n-1]|[]", "turn [n-1] | []"),
        ("turn up to 4", "turn-up-to 4"),
        ("(turn [n-1])", "turn [n-1]"),
        ("turn [n-1] by Mock Turtles", "(turn [n-1]) by mock-turtles"),
        ("(ruler) by turn [n&3] if n>3", "ruler by (turn [n&3] if n>3)"),
        ("Turning Corners", "turning-corners"),
        ("turn -> turn-1", "turn -> turn-1"),
    ] {
        assert_eq!(typed.parse::<Rule>().unwrap().to_string(), printed);
        assert_eq!(printed.parse::<Rule>().unwrap().to_string(), printed);
    }
}

#[test]
fn a_faulty_rule_is_refused_with_its_cause() {
    for (position, reason) in [
        ("turn 2 from HH", "expected `[`"),
        ("turn [n-1] | 2 from HHH", "square brackets"),
        ("turn [], [n-1] from HH", "expected `|`"),
        ("turn [n, n-1] from HH", "names coin 2, and that is not to its left"),
        ("turn [a, b] for a in 1..n-1 for b in 1..n-1 from TH", "names coin 1 twice"),
        ("turn [n/(n-2)-n] from THH", "zero"),
        ("(turn [n-1] by ruler from H", "expected `)`"),
        ("ruler by nim H", "two coin games"),
        ("ruler by ruler by ruler H", "and no more"),
    ] {
        let error = crate::solve(position).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.message().contains(reason), "{position}: {error}");
    }
}

#[test]
fn long_work_stops_at_a_limit() {
    let far = "T".repeat(200) + "H";
    for rule in ["sym", "turn [a for a in s] for s in subsets({1..n-1})", "motley by twins"] {
        let mut solver = Solver::new(Job::new().time(std::time::Duration::from_millis(20)));
        let error = solver.solve(&format!("{rule} from {far}").parse().unwrap()).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Time | ErrorKind::Size), "{rule}: {error}");
    }
}

#[test]
fn a_typed_move_must_fit_the_rule() {
    assert_reads("turnips TTHTH", "turnips HTTTT", &["1 3 5", "coins 5, 3 and 1", "turn coins 1 3 5"]);
    assert_reads("rugs TT/TH", "rugs TT/HT", &["columns 1 2 row 2", "row 2 columns 2 1"]);
    assert_refuses(&[
        ("turnips TTHTH", "1 2 5", "3 equally spaced coins"),
        ("sym TTHTH", "1 2 5", "symmetric"),
        ("twins THH", "3", "exactly 2 coins"),
        ("twins THT", "2 3", "must be a head"),
        ("turn [n-2] from TTH", "2 3", "coin n and the coins [n-2]"),
        ("turning-corners TT/TH", "columns 1 2 row 2", "exactly 2 rows"),
    ]);
}
