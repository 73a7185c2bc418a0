//! A game from code is a game like any other. The game is that of the guide, `docs/adding-a-game.md`.

use std::collections::HashMap;

use grundy::{
    Convention, Error, ErrorKind, Flow, Game, Ground, Job, Level, Markup, Moves, Nimber, NoValue, Outcome, Position,
    Rule, Ruleset, Solver,
};

#[allow(dead_code, reason = "the example's `main` is not run")]
#[path = "../examples/first_game.rs"]
mod example;

use example::Flips;

/// A heap, whose options a function gives.
struct Heap(&'static str, fn(u32) -> Result<Vec<u32>, Error>);

impl Ruleset for Heap {
    type Position = u32;
    type Move = u32;

    fn name(&self) -> String {
        self.0.into()
    }

    fn moves(&self, &heap: &u32, moves: &mut Moves<u32>) -> Flow {
        self.1(heap)?.into_iter().try_for_each(|left| moves.add(left))
    }

    fn play(&self, _: &u32, &left: &u32) -> u32 {
        left
    }

    fn name_position(&self, heap: &u32) -> String {
        heap.to_string()
    }

    fn name_move(&self, _: &u32, left: &u32) -> String {
        format!("to {left}")
    }
}

fn countdown(name: &'static str) -> Game<Heap> {
    Game::new(Heap(name, |heap| Ok(Vec::from_iter(heap.checked_sub(1)))))
}

fn under(convention: Convention) -> Solver {
    let mut solver = Solver::default();
    solver.set_convention(convention);
    solver
}

/// A search of whole sums, which knows nothing of values.
fn loses(position: &Position, convention: Convention, known: &mut HashMap<Position, bool>) -> bool {
    if let Some(&loses) = known.get(position) {
        return loses;
    }
    let moves = Solver::default().moves(position, usize::MAX).unwrap();
    let is_stuck_winner = moves.is_empty() && convention == Convention::Misere;
    let loses = !is_stuck_winner && !moves.iter().any(|made| self::loses(&made.play(), convention, known));
    known.insert(position.clone(), loses);
    loses
}

#[test]
fn the_guide_shows_the_example() {
    let manifest = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let guide = std::fs::read_to_string(manifest.join("../../docs/adding-a-game.md")).unwrap();
    let example = include_str!("../examples/first_game.rs").split_whitespace().collect::<String>();
    let blocks = Vec::from_iter(guide.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next()));
    assert!(blocks.len() >= 3);
    for block in blocks {
        assert!(example.contains(&block.split_whitespace().collect::<String>()), "{block}");
    }
}

#[test]
fn its_values_are_those_of_dawsons_kayles() {
    let (flips, mut solver) = (Game::new(Flips), Solver::default());
    for (len, value) in grundy::values("0.07", 60).unwrap().iter().enumerate() {
        assert_eq!(solver.solve(&flips.position("H".repeat(len))).unwrap().value, Some(value.into()));
    }
}

#[test]
fn sums_agree_with_a_plain_search_in_both_conventions() {
    let (flips, mut dice) = (Game::new(Flips), fastrand::Rng::with_seed(3));
    for convention in [Convention::Normal, Convention::Misere] {
        let (mut solver, known, mut won) = (under(convention), &mut HashMap::new(), 0);
        for _ in 0..60 {
            let coins = String::from_iter((0..dice.usize(..10)).map(|_| if dice.u8(..5) > 0 { 'H' } else { 'T' }));
            let other = dice.choice(["nim 2", "kayles 5", "chomp 2x2", "nim 1", "take 1,3 from 4"]).unwrap();
            let sum = flips.position(coins) + other.parse().unwrap();
            let answer = solver.solve_listing(&sum, usize::MAX).unwrap();
            let mut wins = solver.moves(&sum, usize::MAX).unwrap();
            wins.retain(|made| loses(&made.play(), convention, known));
            assert_eq!(answer.outcome == Outcome::P, loses(&sum, convention, known), "{sum}");
            assert!(
                wins.len() == answer.winning_moves.len() && wins.iter().all(|win| answer.winning_moves.contains(win))
            );
            assert_eq!(solver.count_winning_moves(&sum).unwrap(), wins.len().into());
            assert!(solver.explain(&answer, 2).unwrap().len() > 1);
            won += usize::from(answer.outcome == Outcome::N);
        }
        assert!((1..60).contains(&won));
    }
}

#[test]
fn the_computer_wins_and_its_moves_can_be_read() {
    let (flips, mut solver) = (Game::new(Flips), Solver::default());
    let (mut position, mut moves) = (flips.position("H".repeat(16)), Vec::new());
    while let Some(made) = solver.choose(&position, [Level::Perfect, Level::Beginner][moves.len() % 2], 5).unwrap() {
        assert_eq!(solver.read_move(&position, &made.to_string().to_uppercase()).unwrap(), made);
        let left = flips.own_move(&made).unwrap();
        position = made.play();
        assert_eq!(&flips.parts(&position).next().unwrap()[*left..][..2], "TT");
        assert_eq!(made.report(), format!("played coins {} {}", left + 1, left + 2));
        moves.push(made);
    }
    assert_eq!(moves.len() % 2, 1);
    assert!(solver.review(&moves).unwrap().is_none());
    let refusal = solver.read_move(&flips.position("HHH".into()), "coins 1 3").unwrap_err();
    assert_eq!(refusal.hint(), Some("try `coins 1 2` or `coins 2 3`"));
}

#[test]
fn games_of_one_name_stay_apart() {
    let (slow, quick) = (countdown("heap"), Game::new(Heap("heap", |heap| Ok((0..heap).collect()))));
    let sum = slow.position(4) + quick.position(4);
    assert_ne!(slow.position(4), quick.position(4));
    assert_eq!((sum.rules().len(), slow.parts(&sum).count()), (2, 1));
    assert_eq!(Solver::default().solve(&sum).unwrap().value, Some(4.into()));
    assert_eq!(under(Convention::Misere).solve(&sum).unwrap().winning_moves[0].to(), "heap 4 + heap 1");
}

#[test]
fn long_play_needs_no_stack_and_keeps_its_limits() {
    let position = countdown("heap").position(300_001);
    let answer = Solver::default().solve(&position).unwrap();
    assert_eq!((answer.value, answer.parts[0].ground), (Some(1.into()), Ground::Search));
    assert_eq!(Solver::new(Job::new().memory(1 << 20)).solve(&position).unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn a_game_that_fails_or_circles_is_an_error() {
    let failing = Game::new(Heap("heap", |heap| match heap {
        2 => Err(Error::new(ErrorKind::Input, "two is unlucky")),
        _ => Ok(vec![heap - 1]),
    }));
    let circling = Game::new(Heap("heap", |heap| Ok(vec![(heap + 1) % 3])));
    let standing = Game::new(Heap("heap", |heap| Ok(vec![heap])));
    for convention in [Convention::Normal, Convention::Misere] {
        let mut solver = under(convention);
        // A second question must not find the marks of the first.
        for _ in 0..2 {
            assert_eq!(solver.solve(&failing.position(5)).unwrap_err().message(), "two is unlucky");
            for game in [&circling, &standing] {
                assert!(solver.solve(&game.position(0)).unwrap_err().message().contains("need never end"));
            }
        }
    }
}

#[test]
fn a_users_text_stays_text_in_the_working() {
    let mut solver = Solver::default();
    let answer = solver.solve(&countdown("$é`<b>東").position(3)).unwrap();
    let steps = solver.explain(&answer, 1).unwrap();
    assert!(Markup::Text.document(&steps).contains("The value of $é`<b>東 3"));
    assert!(Markup::Html.document(&steps).contains("<code>$é`&lt;b&gt;東 3</code>"));
    assert!(Markup::Markdown.document(&steps).contains("`` $é`<b>東 3 ``"));
    let latex = Markup::Latex.document(&steps);
    assert!(latex.is_ascii() && latex.contains(r"\$\'e\textasciigrave{}\textless{}b\textgreater{}{[}U+6771{]} 3"));
}

#[test]
fn built_in_games_need_no_text() {
    let rule = |name: &str| name.parse::<Rule>().unwrap();
    let sum = rule("nim").position_of([5u32, 7]).unwrap() + rule("wythoff").position_of([3u32, 5]).unwrap();
    let answer = Solver::default().solve(&sum).unwrap();
    assert_eq!((answer.value.clone(), answer.why_no_value()), (Some(Nimber::from(2)), None));
    let made = &answer.winning_moves[0];
    assert_eq!((made.part(), made.play().numbers()), (0, Some([5u32, 5, 3, 5].map(Into::into).into())));
    assert!(rule("wythoff").position_of([3u32]).is_err());
    let pairs = rule("(a,b) -> (a-1,b) | (a,b-1)").position_of([1u32, 2, 3, 4]).unwrap();
    assert!(pairs.to_string().ends_with("from (1,2) (3,4)"));

    let why = |text: &str| grundy::solve(text).unwrap().why_no_value();
    assert_eq!(why("digraph edges a-b b-a at a"), Some(NoValue::Infinite));
    assert_eq!(why("treblecross row XX."), Some(NoValue::SuddenEnd));
    assert_eq!(under(Convention::Misere).solve(&sum).unwrap().why_no_value(), Some(NoValue::Misere));
}
