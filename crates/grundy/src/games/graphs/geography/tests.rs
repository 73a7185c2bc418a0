use std::collections::HashMap;

use super::matching::Matching;
use crate::base::graph::Lists;
use crate::base::words::joined;
use crate::{ErrorKind, Ground, Outcome, Solver};

/// The most edges in a matching among the vertices of a mask, by trying every one.
fn largest(neighbours: &Lists, mask: u32, known: &mut HashMap<u32, u32>) -> u32 {
    if mask == 0 || known.contains_key(&mask) {
        return known.get(&mask).copied().unwrap_or(0);
    }
    let (first, rest) = (mask.trailing_zeros(), mask & (mask - 1));
    let mut best = largest(neighbours, rest, known);
    for &mate in neighbours.of(first).iter().filter(|&&mate| rest >> mate & 1 == 1) {
        best = best.max(1 + largest(neighbours, rest & !(1 << mate), known));
    }
    known.insert(mask, best);
    best
}

#[test]
fn blossoms_find_the_vertices_that_a_maximum_matching_can_miss() {
    let (mut dice, mut counts) = (fastrand::Rng::with_seed(1), [0; 2]);
    for _ in 0..3000 {
        let len = dice.u32(1..20);
        let edges = Vec::from_iter((0..dice.u32(len / 2..2 * len)).map(|_| (dice.u32(..len), dice.u32(..len))));
        let neighbours = Lists::new(len as usize, || edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]));
        let (mask, known) = (((1 << len) - 1) & !(1 << dice.u32(..len)), &mut HashMap::new());
        let mut matching = Matching::new(&neighbours, (0..len).map(|vertex| mask >> vertex & 1 == 1).collect());
        while matching.grow() {}
        for vertex in (0..len).filter(|vertex| mask >> vertex & 1 == 1) {
            let can_miss = largest(&neighbours, mask ^ 1 << vertex, known) == largest(&neighbours, mask, known);
            assert_eq!(matching.can_miss(vertex), can_miss, "{vertex} in {edges:?} among {mask:b}");
            counts[usize::from(can_miss)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 5000), "{counts:?}");
}

/// Too large for brute force. But a position is won just if a move leaves one that is lost, and each of those has a
/// matching of its own.
#[test]
fn matchings_agree_with_each_other_along_play_on_large_graphs() {
    let (mut dice, mut solver, mut counts) = (fastrand::Rng::with_seed(2), Solver::default(), [0; 2]);
    for _ in 0..6 {
        let edges = (0..dice.u32(4000..7000)).map(|_| format!("{}-{}", dice.u32(..3000), dice.u32(..3000)));
        let position = format!("geography edges 0-1 0-2 0-3 0-4 0-5 {} at 0", joined(edges, " ")).parse().unwrap();
        let wins = solver.solve_listing(&position, usize::MAX).unwrap().winning_moves;
        for made in solver.moves(&position, usize::MAX).unwrap() {
            let is_lost = solver.solve_listing(&made.play(), 0).unwrap().outcome == Outcome::P;
            assert_eq!(wins.contains(&made), is_lost, "{made}");
            counts[usize::from(is_lost)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 3), "{counts:?}");
}

#[test]
fn large_graphs_are_solved_without_a_search() {
    let solve = |text: &str| {
        let answer = crate::solve(text).unwrap();
        (answer.value.and_then(|value| value.to_u64()), joined(&answer.winning_moves, ", "), answer.parts[0].ground)
    };
    // A board with an odd number of cells has one more of its corners' colour, and any one of those can be missed.
    assert_eq!(solve("geography grid 101x101 at 0"), (Some(0), String::new(), Ground::Formula));
    assert_eq!(solve("geography grid 101x101 at 1"), (Some(1), "1 to 0, 1 to 2, 1 to 102".into(), Ground::Formula));
    assert_eq!(solve("edge-geography path 20001 at 1"), (Some(1), "1 to 0, 1 to 2".into(), Ground::Table));
    assert_eq!(solve("geography directed grid 100x100 at 1").2, Ground::Table);
    // A move to a leaf wins. Of cells 2 and 3, which differ in colour, a maximum matching can miss only one.
    let board = "node-kayles grid 60x60".parse().unwrap();
    let board = Solver::default().moves(&board, 1).unwrap()[0].to().replace("node-kayles", "geography");
    let text = format!("{board} x-y x-2 x-3 at x");
    let answer = crate::solve(&text).unwrap();
    assert!(answer.outcome == Outcome::N && answer.unknown_value && !answer.unknown_moves);
    assert!(answer.winning_moves.iter().any(|made| made.to_string() == "x to y"));
    assert!(Solver::default().explain(&answer, 1).unwrap().iter().any(|step| step.title.contains("matchings")));
    assert_eq!(crate::solve(&(text + " + nim 1")).unwrap_err().kind(), ErrorKind::Size);
}
