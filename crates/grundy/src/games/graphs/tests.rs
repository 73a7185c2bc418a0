use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use proptest::prelude::*;

use super::naive::{edges, listed};
use crate::engine::heap::naive::seeded;
use crate::games::tests::options;
use crate::{Convention, ErrorKind, Job, Level, Outcome, Position, Solver};

fn value(text: &str) -> u64 {
    Solver::default().solve_listing(&text.parse().unwrap(), 0).unwrap().value.unwrap().to_u64().unwrap()
}

fn plain_value(text: &str, known: &mut HashMap<String, u64>) -> u64 {
    if let Some(&value) = known.get(text) {
        return value;
    }
    let value = crate::mex(options(text).iter().map(|option| plain_value(option, known))).to_u64().unwrap();
    known.insert(text.into(), value);
    value
}

/// Holds the moves that leave each of `values` to what `worth` says of every option.
fn check_moves(
    solver: &mut Solver,
    text: &str,
    values: impl Iterator<Item = u64>,
    mut game_value: impl FnMut(&str) -> u64,
) {
    let options = options(text).into_iter().map(|option| (game_value(&option), option)).collect_vec();
    for value in values {
        let answer = solver.solve_listing(&format!("{text} + nim {value}").parse().unwrap(), usize::MAX).unwrap();
        let found = answer
            .winning_moves
            .iter()
            .filter_map(|made| Some(made.to().strip_suffix(&format!(" + nim {value}"))?.to_owned()));
        let expected = options.iter().filter(|(game_value, _)| *game_value == value).map(|(_, option)| option.clone());
        assert_eq!(found.sorted().collect_vec(), expected.sorted().collect_vec(), "{text} to {value}");
        assert_eq!(
            answer.parts[0].value,
            Some(crate::mex(options.iter().map(|(game_value, _)| *game_value))),
            "{text}"
        );
    }
}

/// The outcome of every position that can be reached, by working back from the ends.
fn retrograde(start: &str, convention: Convention) -> HashMap<String, (Outcome, Vec<String>)> {
    let (mut all, mut waiting) = (HashMap::new(), vec![start.to_owned()]);
    while let Some(text) = waiting.pop() {
        all.entry(text).or_insert_with_key(|text| {
            waiting.extend(options(text));
            (
                if convention == Convention::Misere && options(text).is_empty() { Outcome::N } else { Outcome::D },
                options(text),
            )
        });
    }
    loop {
        let settled =
            all.iter().filter(|(_, (outcome, _))| *outcome == Outcome::D).filter_map(|(text, (_, options))| {
                let outcomes = || options.iter().map(|option| all[option].0);
                let outcome = if outcomes().contains(&Outcome::P) { Outcome::N } else { Outcome::P };
                (outcome == Outcome::N || !outcomes().contains(&Outcome::D)).then(|| (text.clone(), outcome))
            });
        match settled.collect_vec() {
            none if none.is_empty() => return all,
            settled => settled.into_iter().for_each(|(text, outcome)| all.get_mut(&text).unwrap().0 = outcome),
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn kayles_agrees_with_plain_search(edges in edges(11, 20), arcs: bool, threads in 1..4usize, is_cramped: bool) {
        let (text, mut known) = (format!("{}-kayles {}", if arcs { "arc" } else { "node" }, listed(&edges)), HashMap::new());
        let mut solver = Solver::new(Job::new().threads(threads).memory(if is_cramped { 24 << 10 } else { 1 << 30 }));
        check_moves(&mut solver, &text, 0..5, |option| plain_value(option, &mut known));
    }

    /// Each edge is drawn out into a path, so that rings are long. The value is the mex of the options' own.
    #[test]
    fn hackenbush_finds_every_cut(edges in edges(9, 13), seed: u64) {
        let (mut dice, mut next, mut long) = (fastrand::Rng::with_seed(seed), 9, Vec::new());
        for [mut from, to] in edges {
            for _ in 0..[0, 0, 0, 1, 3, 30][dice.usize(..6)] {
                long.push([from, next]);
                long.extend((0..dice.u32(..8).saturating_sub(4)).map(|step| [next + step, 1000 + next + step]).take(1));
                (from, next) = (next, next + 1);
            }
            long.push([from, to]);
        }
        let text = format!("hackenbush {} ground {}", listed(&long), long[0][0]).replace(" ground 0", "");
        let values: BTreeSet<u64> = options(&text).iter().map(|option| value(option)).chain(0..3).collect();
        check_moves(&mut Solver::default(), &text, values.into_iter().sorted_by_cached_key(|_| dice.u8(..)).take(3), value);
    }

    #[test]
    fn loopy_sums_agree_with_retrograde_analysis(edges in edges(7, 13), tokens in 1..3usize, heap in 0..4u32, misere: bool) {
        let convention = if misere { Convention::Misere } else { Convention::Normal };
        let tokens = edges.iter().cycle().take(tokens).map(|edge| edge[0]).join(" ");
        let all = retrograde(&format!("nim {heap} + digraph {} at {tokens}", listed(&edges)), convention);
        let (mut solver, mut chosen) = (Solver::default(), HashMap::new());
        solver.set_convention(convention);
        for (text, (outcome, options)) in &all {
            let position: Position = text.parse().unwrap();
            let answer = solver.solve_listing(&position, usize::MAX).unwrap();
            let losing = options.iter().filter(|option| all[*option].0 == Outcome::P).cloned().sorted().collect_vec();
            let found = answer.winning_moves.iter().map(|made| made.to()).sorted().collect_vec();
            prop_assert_eq!((answer.outcome, found), (*outcome, losing), "{}", text);
            prop_assert!(solver.explain(&answer, 1).is_ok());
            let choice = solver.choose(&position, Level::Perfect, 1).unwrap().map(|made| made.to());
            match outcome {
                Outcome::D => prop_assert_eq!(all[&choice.unwrap()].0, Outcome::D, "{}", text),
                Outcome::N => chosen.extend(choice.map(|choice| (text, choice))),
                _ => {}
            }
        }
        // Whatever the loser does, the computer never comes back to a position.
        while !chosen.is_empty() {
            let ending = chosen.iter().filter(|(_, to)| all[*to].1.iter().all(|reply| !chosen.contains_key(reply)));
            let ending = ending.map(|(text, _)| *text).collect_vec();
            prop_assert!(!ending.is_empty(), "{:?}", chosen);
            ending.iter().for_each(|text| drop(chosen.remove(text)));
        }
    }
}

/// A small position of Geography or of a poset game.
fn new_game(dice: &mut fastrand::Rng, most_vertices: u32, most_edges: u32) -> (&'static str, String) {
    let games = ["geography", "geography directed", "edge-geography", "edge-geography directed", "poset"];
    let (game, len) = (games[dice.usize(..games.len())], dice.u32(2..=most_vertices));
    let count = dice.u32(1..=if game.starts_with("edge") { most_edges * 2 / 3 } else { most_edges });
    let mut edges = (0..count).map(|_| [dice.u32(..len), dice.u32(..len)]).collect_vec();
    if game != "poset" {
        return (game, format!("{game} {} at {}", listed(&edges), edges[0][0]));
    }
    for edge in &mut edges {
        edge.sort_unstable();
    }
    (game, format!("{game} {}", listed(&edges)))
}

#[test]
fn geography_and_posets_agree_with_plain_search() {
    let (mut dice, mut solver, mut methods) = (fastrand::Rng::with_seed(3), Solver::default(), HashMap::new());
    for _ in 0..400 {
        let ((game, text), mut known) = (new_game(&mut dice, 8, 14), HashMap::new());
        check_moves(&mut solver, &text, 0..4, |option| plain_value(option, &mut known));
        let position: Position = text.parse().unwrap();
        for made in solver.moves(&position, usize::MAX).unwrap() {
            assert_eq!(made.play().to_string(), made.to());
            assert_eq!(solver.read_move(&position, made.describe()).as_ref(), Ok(&made));
        }
        let answer = solver.solve(&position).unwrap();
        assert!(solver.explain(&answer, 1).is_ok(), "{text}");
        *methods.entry(format!("{game} {:?}", answer.parts[0].ground)).or_insert(0) += 1;
    }
    // Each game is solved by search and without, and undirected Geography by matchings too.
    assert!(methods.len() == 11 && methods.values().all(|&count| count >= 3), "{methods:?}");
}

#[test]
fn geography_and_posets_agree_with_plain_search_in_misere_sums() {
    let (mut dice, mut solver, mut counts) = (fastrand::Rng::with_seed(4), Solver::default(), [0; 2]);
    solver.set_convention(Convention::Misere);
    for _ in 0..120 {
        let text = format!("{} + {}", new_game(&mut dice, 6, 9).1, new_game(&mut dice, 3, 3).1);
        let all = retrograde(&text, Convention::Misere);
        let (outcome, options) = &all[&text];
        let losing = options.iter().filter(|option| all[*option].0 == Outcome::P).cloned().sorted().collect_vec();
        let answer = solver.solve_listing(&text.parse().unwrap(), usize::MAX).unwrap();
        let found = answer.winning_moves.iter().map(|made| made.to()).sorted().collect_vec();
        assert_eq!((answer.outcome, found), (*outcome, losing), "{text}");
        counts[usize::from(*outcome == Outcome::N)] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}

/// Without its least element, a grid is a bar of Chomp. With it, the colon principle adds 1.
#[test]
fn a_poset_that_is_a_grid_is_chomp_on_a_stalk() {
    for sides in ["2x2", "3x4", "4x5", "2x33"] {
        assert_eq!(value(&format!("poset grid {sides}")), value(&format!("chomp {sides}")) + 1, "{sides}");
    }
    assert_eq!(value("poset path 100000"), 100_000);
}

#[test]
fn winning_cuts_are_counted_without_being_built() {
    let count = Solver::default().count_winning_moves(&"hackenbush star 200002".parse().unwrap()).unwrap();
    assert_eq!(count, 200_001u32.into());
}

#[test]
fn arrows_without_the_word_directed_get_a_note() {
    let notes = |text: &str| text.parse::<Position>().unwrap().notes().concat();
    assert!(notes("geography edges a->b b->c at b").contains("put `directed`"));
    assert_eq!(notes("geography directed edges a->b b->c at b") + &notes("geography edges a-b b--c at b"), "");
}

#[test]
fn the_formulas_of_kayles_agree_with_plain_search() {
    let mut known = HashMap::new();
    for (game, family) in ["node", "arc"].into_iter().cartesian_product(["path", "cycle", "star", "complete"]) {
        for len in 0..if family == "complete" { 8 } else { 12 } {
            let text = format!("{game}-kayles {family} {len}");
            check_moves(&mut Solver::default(), &text, 0..5, |option| plain_value(option, &mut known));
        }
    }
}

/// From OEIS A002187, A344227 and A316533.
#[test]
fn node_kayles_has_its_published_values() {
    let graphs = ["path 40", "queens 5x5", "queens 7x7", "queens 8x8", "petersen", "petersen 12 2", "petersen 13 2"];
    assert_eq!(graphs.map(|graph| value(&format!("node-kayles {graph}"))), [1, 3, 2, 3, 1, 0, 1]);
}

#[test]
fn deep_graphs_need_no_deep_stack() {
    let texts =
        ["hackenbush path 200001", "hackenbush cycle 100001", "digraph path 200000 at 0", "node-kayles star 100001"];
    assert_eq!(texts.map(value), [200_000, 1, 1, 2]);
    assert_eq!(crate::solve("hackenbush cycle 100001").unwrap().winning_moves[0].to_string(), "edge 50000-50001");
    assert_eq!(crate::solve("node-kayles grid 300x300").unwrap_err().kind(), ErrorKind::Size);
}

#[test]
fn a_search_of_a_large_graph_heeds_its_watcher() {
    let mut solver = Solver::new(Job::new().watch(|_| std::ops::ControlFlow::Break(())));
    let error = solver.solve(&"node-kayles grid 30x30".parse().unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
}

#[test]
fn graphs_are_read_as_people_type_them() {
    let printed = |text: &str| text.parse::<Position>().map(|position| position.to_string());
    for text in ["0-1-2", "0--1, 1 -> 2", "[(0, 1), (1, 2)]", "[[0,1],[1,2]]", "{0–1; 1–2}", "('0', '1') ０-１-2"]
    {
        let expected = if text.contains('０') { "edges 0-1 0-1 1-2" } else { "edges 0-1 1-2" };
        assert_eq!(printed(&format!("Hackenbush edges {text} ground 0")), Ok(format!("hackenbush {expected}")));
    }
    assert_eq!(printed("node-kayles graph6 DQc"), Ok("node-kayles edges 0-2 1-3 0-4 3-4".into()));
    assert_eq!(printed("digraph edges Jose\u{301}-at at José"), Ok("digraph edges José-at at José".into()));
    for text in
        ["hackenbush edges ground-a ground ground", "node-kayles edges a-b none", "arc-kayles edges none-a none-b c-d"]
    {
        for made in Solver::default().moves(&text.parse().unwrap(), 9).unwrap() {
            assert_eq!(printed(&made.to()), Ok(made.to()));
        }
    }
    let refused = [
        ("hackenbush edges 1-2", "no vertex 0"),
        ("digraph edges a-b at c", "no vertex `c`"),
        ("digraph edges a-b", "`at`"),
        ("poset edges a-b b-c c-b c-d", "in a circle"),
        ("geography path 3 at 0 1", "just one token"),
        ("edge-geography path 3", "`at`"),
        ("node-kayles edges 1-", "a vertex"),
        ("node-kayles edges", "an edge"),
        ("node-kayles ladder 5", "a graph"),
        ("node-kayles petersen 6 3", "under half"),
        ("node-kayles graph6 DQ", "need 2 more"),
        ("digraph graph6 DQc at 0", "which way"),
        ("node-kayles complete 10^30", "at most"),
    ];
    for (text, cause) in refused {
        assert!(printed(text).unwrap_err().message().contains(cause), "{text}");
    }
}

#[test]
fn any_word_may_name_a_vertex_in_a_move() {
    let read =
        |text: &str, typed| Solver::default().read_move(&text.parse().unwrap(), typed).map(|made| made.to_string());
    let words = ["a", "to", "edge", "vertex", "take", "part", "game1", "move", "and", "the"];
    for (from, to) in words.into_iter().cartesian_product(words) {
        for text in ["node-kayles {}", "arc-kayles {}", "nim 1 + hackenbush {} ground x", "digraph {} at x {at}"] {
            let text = text.replace("{}", &format!("edges x-{from} {from}-{to} {from}-{to}")).replace("{at}", from);
            for made in Solver::default().moves(&text.parse().unwrap(), 9).unwrap() {
                for typed in [made.to_string().as_str(), made.describe()] {
                    let again = Solver::default().read_move(&text.parse().unwrap(), typed);
                    assert_eq!(again.as_ref(), Ok(&made), "{text}: {typed}");
                }
            }
        }
    }
    assert_eq!(read("digraph edges a-b c-b c-d at a c", "d"), Ok("c to d".into()));
    assert!(read("digraph edges a-b c-b c-d at a c", "b").unwrap_err().message().contains("could be"));
    assert_eq!(read("hackenbush cycle 2", "cut the edge 0 1 #2"), Ok("edge 1-0 #2".into()));
}
