//! Runs every `console` block in the manual. `TRYCMD=overwrite` rewrites their output.

use std::io::{Seek, Write};
use std::process::Command;

#[test]
fn the_commands_in_the_docs_print_what_they_show() {
    trycmd::TestCases::new().case("../../README.md").case("../../docs/*.md");
}

#[test]
fn the_notation_page_names_every_game() {
    let page = std::fs::read_to_string("../../docs/notation.md").unwrap();
    for game in grundy::catalog() {
        assert!(page.contains(&format!("`{}`", game.examples[0].replace('|', "\\|"))), "{}", game.name);
    }
}

#[test]
fn explanations_match_their_snapshots() {
    trycmd::TestCases::new().case("tests/explanations/*.trycmd");
}

/// A block that opens with "```text play" is a game, and is played again with the answers that it shows.
#[test]
fn the_games_in_the_docs_go_as_they_show() {
    for page in ["../../README.md", "../../docs/play.md"] {
        let page = std::fs::read_to_string(page).unwrap();
        let block = page.split_once("```text play\n$ grundy ").unwrap().1.split_once("```").unwrap().0;
        let (words, shown) = block.split_once('\n').unwrap();
        let answers = shown.lines().filter_map(|line| line.split_once("? ").or(line.split_once("Your move: ")));
        let mut typed = tempfile::tempfile().unwrap();
        answers.for_each(|(_, answer)| writeln!(typed, "{answer}").unwrap());
        typed.rewind().unwrap();
        let mut game = Command::new(env!("CARGO_BIN_EXE_grundy"));
        let played = game.args(words.split(' ')).env("NO_COLOR", "1").stdin(typed).output().unwrap();
        assert_eq!(String::from_utf8(played.stdout).unwrap(), shown);
    }
}
