//! Misère play against a plain search of whole positions, which knows nothing of trees.

use std::collections::HashMap;

use itertools::Itertools;
use proptest::prelude::*;

use crate::base::words::joined;
use crate::engine::heap::naive::seeded;
use crate::games::tests::{options, small_term};
use crate::{Convention, ErrorKind, Ground, Job, Level, Markup, Outcome, Position, Solver};

pub(super) fn solver() -> Solver {
    let mut solver = Solver::default();
    solver.set_convention(Convention::Misere);
    solver
}

/// The order of heaps is set aside, or the search would never end.
pub(super) fn loses(position: &str, known: &mut HashMap<String, bool>) -> bool {
    let key = joined(
        position.parse::<Position>().unwrap().summands().iter().map(|part| part.simplest().text().to_owned()),
        " + ",
    );
    if let Some(&loses) = known.get(&key) {
        return loses;
    }
    let options = options(&key);
    let lost = !options.is_empty() && !options.iter().any(|option| loses(option, known));
    known.insert(key, lost);
    lost
}

pub(super) fn check(solver: &mut Solver, text: &str) {
    let (answer, known) = (solver.solve_listing(&text.parse().unwrap(), usize::MAX).unwrap(), &mut HashMap::new());
    let expected = options(text).into_iter().filter(|option| loses(option, known)).sorted().collect_vec();
    let found = answer.winning_moves.iter().map(|made| made.to()).sorted().collect_vec();
    assert_eq!((answer.outcome == Outcome::P, found, &answer.value), (loses(text, known), expected, &None), "{text}");
    let steps = solver.explain(&answer, 1).unwrap();
    assert!(!Markup::Text.document(&steps).contains(['$', '`']) && Markup::Latex.document(&steps).is_ascii(), "{text}");
}

fn term() -> impl Strategy<Value = String> {
    small_term().prop_filter("it has no misère play", |term| !term.starts_with("treblecross"))
}

fn heaps(games: &'static [&'static str], largest: u32, most: usize) -> impl Strategy<Value = String> {
    let heaps = prop::collection::vec(0..=largest, 1..=most);
    (prop::sample::select(games), heaps).prop_map(|(game, heaps)| format!("{game} {}", joined(heaps, " ")))
}

const SUBTRACTION: &[&str] =
    &["nim", "take 1,3,4 from", "take 2..4 from", "take 2,5,6 from", "take all but 1,3 from", "take squares from"];
const WILD: &[&str] = &["kayles", "dawsons-kayles", "0.3F", "grundys-game", "0.123", "0.312", "officers", "4.7"];

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn mixed_sums_agree_with_search(terms in prop::collection::vec(term(), 1..3)) {
        check(&mut solver(), &terms.join(" + "));
    }

    #[test]
    fn every_game_agrees_with_search(term in crate::games::naive::position(8), heap in 0..4u32) {
        check(&mut solver(), &format!("{term} + nim {heap}"));
    }

    #[test]
    fn boutons_rule_agrees_with_search(terms in prop::collection::vec(heaps(SUBTRACTION, 8, 2), 1..3)) {
        check(&mut solver(), &terms.join(" + "));
    }

    #[test]
    fn wild_games_beside_nim_agree_with_search(term in heaps(WILD, 9, 2), heap in prop_oneof![0..4u32, 0..25u32]) {
        check(&mut solver(), &format!("{term} + nim {heap}"));
    }

    #[test]
    fn a_lone_part_needs_no_tree(term in prop_oneof![crate::games::naive::position(8), term()]) {
        let (position, mut solver) = (term.parse::<Position>().unwrap(), solver());
        prop_assume!(position.summands().len() == 1 && !position.is_loopy());
        let alone = solver.begin().with_misere(|misere, engines| misere.loses_alone(&position.summands()[0], engines));
        prop_assert_eq!(alone, Ok(loses(&term, &mut HashMap::new())), "{}", term);
    }

    #[test]
    fn a_genus_follows_its_definition(term in prop_oneof![heaps(WILD, 8, 1), heaps(WILD, 5, 2), term()]) {
        let (genus, known) = (solver().genus(&term.parse().unwrap()).unwrap(), &mut HashMap::new());
        prop_assert_eq!(Some(genus.value.clone()), crate::solve(&format!("{term} + nim 0")).unwrap().value);
        for twos in 0..4 {
            let beside = format!("{term} + nim {}{}", genus.exponent(twos), " 2".repeat(twos));
            prop_assert!(loses(&beside, known), "{}", beside);
        }
    }

    #[test]
    fn the_computer_wins_every_won_game(terms in prop::collection::vec(term(), 1..3), seed: u64) {
        let (mut solver, mut position, mut moves) = (solver(), terms.join(" + ").parse::<Position>().unwrap(), Vec::new());
        let perfect = usize::from(solver.solve(&position).unwrap().outcome == Outcome::P);
        while let Some(made) = solver.choose(&position, if moves.len() % 2 == perfect { Level::Perfect } else { Level::Beginner }, seed).unwrap() {
            position = made.to().parse().unwrap();
            moves.push(made);
        }
        prop_assert_eq!(moves.len() % 2, perfect);
        prop_assert!(solver.review(&moves).unwrap().is_none());
    }
}

/// Beside an empty heap, a part is judged by its whole tree.
#[test]
fn larger_lone_parts_agree_with_their_trees() {
    let texts = [
        "cram 4x5",
        "cram 3x7",
        "cram 2x11",
        "cram board ...../..#../...../....#",
        "node-kayles grid 4x5",
        "arc-kayles grid 3x4",
        "chomp 5x6",
        "wythoff 31 40",
        "wythoff 30 49",
        "euclid 377 230",
        "fibonacci-nim 60",
        "welter 3 9 12 17",
        "moore 2 from 5 6 7 1",
        "moore 2 from 9 9 9 1 1 1",
        "moore 3 from 8 1 1 7 1 6",
        "take 1..n/3 from 400",
        "(a,b) -> (a-k,b) for k in 1..a/2 | (a-k,b+1) for k in 1..3 from (40,3)",
    ];
    for text in texts {
        let [alone, by_tree] = [text.into(), format!("{text} + nim 0")].map(|text: String| {
            let answer = solver().solve_listing(&text.parse().unwrap(), usize::MAX).unwrap();
            (answer.outcome, answer.winning_moves.iter().map(|made| made.local().name()).sorted().collect_vec())
        });
        assert_eq!(alone, by_tree, "{text}");
    }
}

#[test]
fn joint_quotients_agree_with_a_search_of_trees() {
    let (mut dice, mut tall) = (fastrand::Rng::with_seed(16), 0);
    let pairs = [("0.123", "nim"), ("kayles", "nim"), ("0.75", "0.34"), ("0.123", "take 1,3,4 from"), ("0.75", "nim")];
    for (first, second) in pairs {
        let (mut searcher, mut quotients) = (super::Misere::default(), super::Quotients::default());
        let mut solver = solver();
        for case in 0..12 {
            // The first is the largest, so that one quotient serves the others.
            let [a, b, c, d] = [if first == "kayles" { 11 } else { 65 }, 6, 3, if second == "nim" { 70 } else { 9 }]
                .map(|most| if case == 0 { most } else { dice.u32(..=most.min(20)) });
            let position: Position = format!("{first} {a} {b} + {second} {c} {d}").parse().unwrap();
            let engines = solver.begin();
            let joint = quotients.joint.reach(&position, &mut engines.work).unwrap();
            if case == 0 {
                continue;
            }
            tall += usize::from(joint.fall(&position).is_some());
            let methods = [super::Method::JointQuotient(joint), searcher.method(&position, engines).unwrap()];
            let [by_quotient, by_search] = methods.map(|method| {
                let (loses, mut moves) = (searcher.loses(&position, &method, engines).unwrap(), Vec::new());
                let note = &mut |made: crate::Move| {
                    moves.push(made.to());
                    Ok(())
                };
                assert!(loses || searcher.winning_moves(&position, &method, engines, note).is_ok());
                (loses, moves.into_iter().sorted().collect_vec())
            });
            assert_eq!(by_quotient, by_search, "{position}");
        }
    }
    assert!(tall > 5, "{tall}");
}

/// Beside a Nim heap of 4, the quotient of Kayles still grows at heap 60.
#[test]
fn a_tall_heap_wins_though_the_other_moves_are_out_of_reach() {
    let mut solver = solver();
    let answer = solver.solve(&"kayles 1000 + nim 300".parse().unwrap()).unwrap();
    let [only] = &answer.winning_moves[..] else { panic!("{answer:?}") };
    assert!(answer.unknown_moves && solver.count_winning_moves(&answer.position).is_err());
    assert_eq!(solver.solve(&only.play()).unwrap().outcome, Outcome::P);
}

/// The typed game equals 0, since its move to a heap of 6 is reversible. That move still wins here.
#[test]
fn a_reversible_move_may_answer_a_large_heap() {
    let text = "kayles 5 + n -> 1 if n==99 | 6 if n==99 | n-k for k in 1..n if n<99 from 99 + nim 8";
    assert_eq!(solver().solve(&text.parse().unwrap()).unwrap().winning_moves[0].to_string(), "part 2: 99 to 6");
    check(&mut solver(), &text.parse::<Position>().unwrap().to_string());
}

/// A search of whole positions, which uses the games' moves and none of their theorems.
fn loses_by_play(position: &Position, known: &mut HashMap<Position, bool>) -> bool {
    let key = Position::new(position.summands().iter().map(|part| part.simplest()).collect(), Vec::new());
    if let Some(&loses) = known.get(&key) {
        return loses;
    }
    let moves = solver().moves(position, usize::MAX).unwrap();
    let loses = !moves.is_empty() && !moves.iter().any(|made| loses_by_play(&made.play(), known));
    known.insert(key, loses);
    loses
}

/// A large example is played on at random, until a plain search can follow it.
#[test]
fn every_example_in_the_catalog_agrees_with_search() {
    let (mut dice, mut refused) = (fastrand::Rng::with_seed(7), Vec::new());
    for (game, example) in crate::catalog().iter().flat_map(|game| game.examples.iter().map(move |text| (game, text))) {
        let mut line = vec![example.parse::<Position>().unwrap()];
        if line[0].allow_misere().is_err() {
            refused.push(game.name);
            continue;
        } else if super::retrograde::can_circle(&line[0], solver().begin()).unwrap() {
            // A plain search would not end. These have tests of their own.
            continue;
        }
        while let Some(made) = dice.choice(solver().moves(&line[line.len() - 1], 100).unwrap()) {
            line.push(made.play());
        }
        let (known, mut checked) = (&mut HashMap::new(), 0);
        for position in line.iter().rev().take(5) {
            let answer = solver().solve_listing(position, usize::MAX).unwrap();
            let mut wins = solver().moves(position, usize::MAX).unwrap();
            wins.retain(|made| loses_by_play(&made.play(), known));
            let names = |moves: &[crate::Move]| moves.iter().map(ToString::to_string).sorted().collect_vec();
            assert_eq!(answer.outcome == Outcome::P, loses_by_play(position, known), "{position}");
            assert_eq!(names(&answer.winning_moves), names(&wins), "{position}");
            checked += 1;
            if known.len() > 300 {
                break;
            }
        }
        assert!(checked > 1, "{example}");
    }
    assert_eq!(refused.into_iter().unique().collect_vec(), ["treblecross", "northcott", "poker-nim"]);
}

#[test]
fn the_losing_heaps_agree_with_search() {
    let others = ["take divisors(n) if k<n from", "n -> n-2 | [n/3, n/2] if n>1 from", "lasker", "take 3..5 from"];
    for game in SUBTRACTION.iter().chain(WILD).chain(&others) {
        let (rule, known) = (game.trim_end_matches(" from").parse().unwrap(), &mut HashMap::new());
        let (expected, found) =
            ((0..=13).filter(|heap| loses(&format!("{game} {heap}"), known)), solver().losing(&rule, 13).unwrap());
        assert_eq!(
            (found.heaps().collect_vec(), found.count()),
            (expected.collect_vec(), found.heaps().count() as u64),
            "{game}"
        );
    }
    let known = &mut HashMap::new();
    let pairs = (0..9).cartesian_product(0..9).filter(|(a, b)| loses(&format!("wythoff {a} {b}"), known));
    assert_eq!(
        solver().losing_tuples(&"wythoff".parse().unwrap(), 8).unwrap().collect_vec(),
        pairs.map(|(a, b)| vec![a, b]).collect_vec()
    );
    let heads = (1..8).filter(|&coin| loses(&format!("ruler {}H", "T".repeat(coin as usize - 1)), known));
    assert!(solver().losing(&"ruler".parse().unwrap(), 7).unwrap().heaps().eq(heads));
}

/// From CGSuite, Winning Ways, and Plambeck and Siegel's report on Dawson's game.
#[test]
fn published_genera_and_losing_heaps() {
    let genera = [
        ("grundys-game 13", "3^1431", false),
        ("grundys-game 14", "2^20", true),
        ("grundys-game 18", "4^0564", false),
        ("kayles 0", "0^120", true),
        ("kayles 4", "1^031", true),
        ("kayles 7", "2^20", true),
        ("kayles 9", "4^046", false),
        ("kayles 15", "7^57", false),
        ("0.07 12", "2^0520", false),
        ("0.3F 12", "6^1,9,10,8", false),
        ("nim 10^20 1", "100000000000000000001^100000000000000000001,100000000000000000003", true),
    ];
    for (text, written, tame) in genera {
        let genus = solver().genus(&text.parse().unwrap()).unwrap();
        assert_eq!((genus.to_string().as_str(), genus.tame), (written, tame), "{text}");
    }
    let losing = [1, 2, 6, 7, 11, 15, 16, 20, 21, 25, 29, 30, 34, 35, 39, 44, 48, 49, 53, 54];
    assert!(solver().losing(&"0.137".parse().unwrap(), 54).unwrap().heaps().eq(losing));
}

#[test]
fn huge_positions_have_winning_moves_that_lose_for_the_opponent() {
    let texts = [
        ("kayles 1000 10^20 37", Ground::Quotient),
        ("dawsons-kayles 33 32 31 30 29 28 27 26 25 24 20", Ground::Quotient),
        ("0.123 1000 + nim 3", Ground::Quotient),
        ("0.123 10^20 + nim 10^30 2", Ground::Quotient),
        ("nim 10^30 1 1", Ground::Formula),
        ("take squares from 100000 5000", Ground::Table),
        ("take 1..10^12 from 10^30 7 + nim 3", Ground::Formula),
        ("kayles 5 9 + nim 10^30 2", Ground::Search),
    ];
    let mut solver = solver();
    for (text, ground) in texts {
        let answer = solver.solve(&text.parse().unwrap()).unwrap();
        assert_eq!((answer.outcome, answer.parts[0].ground), (Outcome::N, ground), "{text}");
        assert!(!answer.winning_moves.is_empty(), "{text}");
        for made in answer.winning_moves {
            assert_eq!(solver.solve(&made.to().parse().unwrap()).unwrap().outcome, Outcome::P, "{}", made.to());
        }
    }
}

#[test]
fn what_has_no_answer_is_refused() {
    let (mut solver, kayles) = (solver(), "kayles".parse().unwrap());
    let refusals = [
        solver.values(&kayles, 9).err(),
        solver.period(&kayles, None).err(),
        solver.grid(&"wythoff".parse().unwrap(), 9).err(),
        solver.solve(&"nim 1 + treblecross 5".parse().unwrap()).err(),
        solver.solve(&"n -> n-1 | n+1 if n<3 from 2".parse().unwrap()).err(),
        solver.genus(&"digraph cycle 3 at 0".parse().unwrap()).err(),
        solver.quotient(&"take squares".parse().unwrap(), None).err(),
    ];
    assert!(
        refusals.iter().all(|error| error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Input)),
        "{refusals:?}"
    );
    let mut cramped = Solver::new(Job::new().memory(4 << 20));
    cramped.set_convention(Convention::Misere);
    for (text, kind) in
        [("officers 10^9", ErrorKind::Memory), ("cram 6x6", ErrorKind::Memory), ("cram 41x41", ErrorKind::Size)]
    {
        assert_eq!(cramped.solve(&text.parse().unwrap()).unwrap_err().kind(), kind, "{text}");
    }
    check(&mut cramped, "cram 2x4 + officers 7");
}
