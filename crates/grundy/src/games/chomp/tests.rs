//! The table of outcomes against a plain search, and against the table of values.

use std::collections::HashMap;

use super::*;
use crate::base::job::Work;
use crate::{Job, Position, Solver};

fn loses_by_search(rows: &[usize], is_misere: bool, known: &mut HashMap<Vec<usize>, bool>) -> bool {
    if let Some(&loses) = known.get(rows) {
        return loses;
    }
    let options = Vec::from_iter(bites(rows).map(|bite| loses_by_search(&eaten(rows, bite), is_misere, known)));
    let loses = if options.is_empty() { !is_misere } else { !options.contains(&true) };
    known.insert(rows.into(), loses);
    loses
}

#[test]
fn outcomes_follow_the_definition() {
    let (work, mut checked) = (&mut Work::new(Job::new()), 0);
    for shape in [&[6, 6, 6, 6, 6][..], &[9, 7, 7, 3, 1, 1], &[2; 12], &[1], &[14, 14]] {
        for is_misere in [false, true] {
            let (mut table, mut known) = (LastOutcomes::default(), HashMap::new());
            assert_eq!(table.loses(shape, is_misere, work), Ok(loses_by_search(shape, is_misere, &mut known)));
            for (rows, loses) in known {
                assert_eq!(table.loses(&rows, is_misere, work), Ok(loses), "{rows:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 2000);
}

#[test]
fn with_no_room_for_values_the_winning_moves_are_the_same() {
    let position: Position = "chomp 8x10".parse().unwrap();
    let [cramped, roomy] =
        [60_000, 1 << 30].map(|bytes| Solver::new(Job::new().memory(bytes)).solve(&position).unwrap());
    assert!(cramped.unknown_value && roomy.value.is_some());
    // This is the smallest bar that has two.
    let moves = [cramped, roomy].map(|answer| Vec::from_iter(answer.winning_moves.iter().map(|made| made.to())));
    assert!(moves[0].len() == 2 && moves[0] == moves[1], "{moves:?}");
}
