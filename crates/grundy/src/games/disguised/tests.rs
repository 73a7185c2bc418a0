//! The games with retreats against a search that allows draws, and the ways to type all four.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use proptest::prelude::*;

use crate::base::words::joined;
use crate::games::tests::{assert_reads, assert_refuses, counting, options};
use crate::{BigUint, Convention, ErrorKind, Level, Outcome, Position, Solver};

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

/// Whether each position that can be reached is won, by working back from the ends. A draw is left out.
fn judged(start: &str) -> (HashMap<String, Vec<String>>, HashMap<String, bool>) {
    let (mut graph, mut waiting) = (HashMap::new(), vec![start.to_string()]);
    while let Some(text) = waiting.pop() {
        graph.entry(text).or_insert_with_key(|text| {
            let options = options(text);
            waiting.extend(options.iter().cloned());
            options
        });
    }
    let mut won = HashMap::new();
    loop {
        let known = won.len();
        for (text, options) in &graph {
            let wins = options.iter().any(|option| won.get(option) == Some(&false));
            if wins || options.iter().all(|option| won.contains_key(option)) {
                won.insert(text.clone(), wins);
            }
        }
        if won.len() == known {
            return (graph, won);
        }
    }
}

fn with_retreats() -> impl Strategy<Value = String> {
    let row = || (1..=4u32, 1..=3u32).prop_map(|(white, step)| format!("({white},{})", (white + step - 1) % 4 + 1));
    let northcott = move |rows| {
        (prop::collection::vec(row(), rows), prop::sample::select(&["", " black to move"][..]))
            .prop_map(|(rows, turn)| format!("northcott {} width 4{turn}", rows.join(" ")))
    };
    let poker = |heaps| {
        (prop::collection::vec(0..3u32, heaps), 1..3u32, 0..2u32)
            .prop_map(|(heaps, own, other)| format!("poker-nim {} reserves {own} {other}", joined(heaps, " ")))
    };
    prop_oneof![
        (northcott(2), 0..3).prop_map(|(game, heap)| format!("{game} + nim {heap}")),
        (poker(2), 0..4).prop_map(|(game, heap)| format!("take 1,2 from {heap} + {game}")),
        (northcott(1), poker(1)).prop_map(|(first, second)| format!("{first} + {second}")),
    ]
}

#[test]
fn no_position_with_retreats_is_drawn_and_the_xor_gives_every_winning_move() {
    let checked = counting(12, with_retreats(), |start| {
        let (mut solver, (graph, won)) = (Solver::default(), judged(&start));
        assert_eq!(won.len(), graph.len(), "{start}");
        for (text, options) in &graph {
            let answer = solver.solve_listing(&position(text), usize::MAX).unwrap();
            let expected = options.iter().filter(|option| !won[*option]).cloned().sorted().collect_vec();
            assert_eq!(answer.winning_moves.iter().map(|made| made.to()).sorted().collect_vec(), expected, "{text}");
            assert_eq!(answer.outcome == Outcome::N, won[text], "{text}");
            assert_eq!(solver.count_winning_moves(&answer.position).unwrap(), expected.len().into(), "{text}");
            let moves = solver.moves(&answer.position, usize::MAX).unwrap();
            assert!(moves.iter().map(|made| made.play().to_string()).sorted().eq(options.iter().cloned().sorted()));
        }
        graph.len()
    });
    assert!(checked > 1000, "{checked}");
}

/// Follows the computer's move from a won position, and then every reply. No line may meet a position twice.
fn assert_ends(text: &str, path: &mut Vec<String>, done: &mut HashSet<String>, solver: &mut Solver) {
    assert!(!path.iter().any(|earlier| earlier == text), "{path:?} returns to {text}");
    if done.insert(text.into()) {
        path.push(text.into());
        let made = solver.choose(&position(text), Level::Perfect, path.len() as u64).unwrap().unwrap();
        for reply in options(&made.to()) {
            assert_ends(&reply, path, done, solver);
        }
        path.pop();
    }
}

#[test]
fn the_computer_ends_a_won_game_however_the_loser_retreats() {
    let checked = counting(40, with_retreats(), |start| {
        let (mut solver, mut done) = (Solver::default(), HashSet::new());
        if solver.solve(&position(&start)).unwrap().outcome == Outcome::N {
            assert_ends(&start, &mut Vec::new(), &mut done, &mut solver);
        }
        done.len()
    });
    assert!(checked > 200, "{checked}");
}

#[test]
fn misere_play_is_by_boutons_rule_at_any_size_or_is_refused() {
    let mut solver = Solver::default();
    solver.set_convention(Convention::Misere);
    for (text, outcome) in [
        ("nimble 0 1 1 1", Outcome::P),
        ("nimble 10^30 10^30", Outcome::P),
        ("rims 10^30 + nimble 10^30", Outcome::P),
        ("rims 1 1 10^30", Outcome::N),
    ] {
        assert_eq!(solver.solve(&position(text)).unwrap().outcome, outcome, "{text}");
    }
    for text in ["northcott (1,5)", "nim 2 + poker-nim 3"] {
        let error = solver.solve(&position(text)).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.message().contains("undone"), "{text}");
    }
}

#[test]
fn huge_positions_are_solved_explained_and_played() {
    let mut solver = Solver::default();
    for text in [
        "nimble 10^40 7^40 7^40 3",
        "rims 10^40 7^40 3",
        "poker-nim 10^40 7^40 3 reserves 10^50 1",
        "northcott (10^20,10^40) (7^40,3) width 10^50 black",
    ] {
        let start = position(text);
        let answer = solver.solve(&start).unwrap();
        assert!(!answer.winning_moves.is_empty() && solver.explain(&answer, 1).is_ok(), "{text}");
        assert!(start.draw().lines().count() < 10, "{text}");
        for made in &answer.winning_moves {
            assert_eq!(solver.solve(&position(&made.to())).unwrap().outcome, Outcome::P, "{text}");
            assert_eq!(&solver.read_move(&start, made.describe()).unwrap(), made);
            assert_eq!(&solver.read_move(&start, &made.to_string()).unwrap(), made);
        }
    }
    // A lone heap wins by leaving any two equal heaps.
    assert_eq!(solver.count_winning_moves(&position("rims 2e40")).unwrap(), BigUint::from(10u32).pow(40));
}

#[test]
fn starts_as_people_write_them() {
    for (typed, text) in [
        ("Nimble 6, 5, 2, 5", "nimble 2 5 5 6"),
        ("Poker Nim [3, 4], reserves 0 0", "poker-nim 3 4"),
        ("poker-nim 1e+3 2 reserves 1,2 + nim 3", "poker-nim 1000 2 reserves 1 2 + nim 3"),
        ("poker-nim 3 + poker-nim 4 reserve 1 0", "poker-nim 3 + poker-nim 4 reserves 1 0"),
        ("Northcott's game (1 5), (8, 3) width 8, White to play", "northcott (1,5) (8,3)"),
        ("northcott board w…b / .B.W. black", "northcott (1,5) (4,2) width 5 black to move"),
    ] {
        assert_eq!(typed.parse::<Position>().map(|read| read.to_string()).as_deref(), Ok(text), "{typed}");
    }
    for (typed, reason) in [
        ("northcott 3 4 5", "a row in brackets"),
        ("northcott (0,5)", "counted from 1"),
        ("northcott (5,5)", "share a square"),
        ("northcott (1,9)", "last column"),
        ("northcott board W.B/WB", "same length"),
        ("northcott board W.BB", "one W, one B"),
        ("northcott board W.é.B", "one W, one B"),
        ("poker-nim 3 reserves 1", "two reserves"),
        ("poker-nim reserves 1 2", "a heap"),
    ] {
        assert!(typed.parse::<Position>().unwrap_err().message().contains(reason), "{typed}");
    }
}

#[test]
fn moves_as_people_say_them() {
    let (board, stakes) = ("northcott (2,6) (7,3)", "poker-nim 4 6 reserves 3 0");
    assert_reads("nimble 2 5 5", "nimble 2 2 5", &["5 to 2", "5 2", "move a coin on 5 to 2"]);
    assert_reads("rims 3 9", "rims 3 2 4", &["9 to 2 4", "take 3 from 9, leaving 2 and 4"]);
    assert_reads(
        board,
        "northcott (2,6) (5,3) black to move",
        &["row 2 to 5", "(2,5)", "row 2 forward 2", "advance 2 in row 2", "row 2: 7 to 5", "Row 2 from 7 to column 5"],
    );
    assert_reads(board, "northcott (1,6) (7,3) black to move", &["row 1 back 1", "retreat white in row 1 by 1"]);
    assert_reads(stakes, "poker-nim 4 1 reserves 0 8", &["5", "take 5 from heap 2", "6 to 1", "heap 2 to 1"]);
    assert_reads(
        stakes,
        "poker-nim 7 6",
        &["put 3 on heap 1", "put back 3 on 4", "add 3 to 4", "4 to 7", "put all back on heap 1"],
    );
    assert_refuses(&[
        ("nimble 2 5 5", "4 to 2", "no coin"),
        ("nimble 2 5 5", "2 to 4", "smaller"),
        ("rims 9", "9 to 4 5", "not"),
        (board, "row 1 to 7", "in the way"),
        (board, "row 2 to 3", "in the way"),
        (board, "row 2 back 2", "off the board"),
        (board, "row 1 back 2", "off the board"),
        (board, "row 3 to 2", "from 1 to 2"),
        (board, "row 1 from 6 to 5", "white's turn"),
        (board, "black row 1 to 5", "white's turn"),
        (board, "retreat in row 1 to column 3", "other way"),
        (board, "forward 1", "which row"),
        (board, "row 1", "not clear"),
        (stakes, "put 4 on heap 1", "reserve has 3"),
        (stakes, "put 1", "could be"),
        (stakes, "take 7", "only 6"),
        (stakes, "put 1 on heap 3", "no heap 3"),
        (stakes, "put 1 back on 4, making 6", "makes 5"),
    ]);
}
