//! A game of your own, with all that a built-in game has: turn two heads that lie side by side to tails.
//!
//! Run it with `cargo run --release --example first_game`. `docs/adding-a-game.md` goes through it.

use grundy::{Convention, Error, Flow, Game, Level, Markup, Moves, Ruleset, Solver};

/// Turn two heads that lie side by side.
pub struct Flips;

impl Ruleset for Flips {
    /// The coins, as `H` and `T`.
    type Position = String;
    /// The left one of the two coins, counted from 0.
    type Move = usize;

    fn name(&self) -> String {
        "flips".into()
    }

    fn moves(&self, coins: &String, moves: &mut Moves<usize>) -> Flow {
        (0..coins.len()).filter(|&left| coins[left..].starts_with("HH")).try_for_each(|left| moves.add(left))
    }

    fn play(&self, coins: &String, &left: &usize) -> String {
        [&coins[..left], "TT", &coins[left + 2..]].concat()
    }

    fn name_position(&self, coins: &String) -> String {
        coins.clone()
    }

    fn name_move(&self, _: &String, left: &usize) -> String {
        format!("coins {} {}", left + 1, left + 2)
    }

    /// No move reaches across tails, so each run of heads is a game of its own.
    fn components(&self, coins: &String) -> Vec<String> {
        coins.split('T').filter(|run| run.len() > 1).map(String::from).collect()
    }
}

fn main() -> Result<(), Error> {
    let (flips, mut solver) = (Game::new(Flips), Solver::default());
    let sum = flips.position("HHHHHHTHH".into()) + "nim 3".parse()?;

    let answer = solver.solve(&sum)?;
    for winning_move in &answer.winning_moves {
        println!("{winning_move} leaves {}", winning_move.to());
    }
    println!("{}", Markup::Text.document(&solver.explain(&answer, 1)?));

    solver.set_convention(Convention::Misere);
    println!("In misère play it is a {}-position.", solver.solve(&sum)?.outcome);
    let mut position = sum;
    while let Some(made) = solver.choose(&position, Level::Perfect, 1)? {
        println!("The computer {}.", made.report());
        position = made.play();
    }
    Ok(())
}
