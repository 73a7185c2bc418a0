//! Whole games over pipes.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use super::{feed, finish, start};

type BadAnswers = &'static [(&'static str, &'static str)];

/// Bad answers to each question of the classic game with its reason, and then a good one. They leave 3
/// stones with at most 4 to take, and a win for whoever takes them.
pub const QUESTIONS: [(&str, BadAnswers, &str); 6] = [
    (
        "computer (2)? ",
        &[("3", "neither 1 nor 2"), ("0", "neither"), ("two", "neither"), ("1.5", "neither"), ("", "Nothing")],
        "2",
    ),
    (
        "position)? ",
        &[
            ("30", "a comma"),
            ("30 4", "a comma"),
            ("30,4,2", "a comma"),
            ("30,1", "at least 2"),
            ("0,0", "at least 2"),
            ("4,4", "less than the pile"),
            ("-30,4", "negative"),
            ("30.5,4", "whole number"),
            ("30,four", "`four`"),
            ("kayls 5", "`kayles`"),
            ("nim 0", "no move"),
            ("", "Nothing"),
        ],
        "6, 4",
    ),
    ("other number)? ", &[("first", "not a number"), ("nan", "not a number"), ("", "Nothing")], "1"),
    (
        "Your move: ",
        &[
            ("0", "Taking 0"),
            ("-2", "negative"),
            ("two", "in digits"),
            ("banana", "`banana`"),
            ("1.5", "whole number"),
            ("1/2", "whole number"),
            ("", "No move"),
            ("5", "too many"),
            ("10^10^10", "digits"),
        ],
        "1",
    ),
    ("Your move: ", &[("4", "Only 3 remain")], "hint"),
    ("Your move: ", &[], "3"),
];
/// With this seed the computer takes 2 of 5.
pub const CLASSIC: &str = "play --seed 3";

fn events(words: &str, input: &str) -> Vec<Value> {
    let run = feed(&format!("{words} --json"), input.as_bytes());
    assert_eq!((run.code, run.err.as_str()), (0, ""));
    run.objects()
        .into_iter()
        .filter(|event| !["question", "turn"].contains(&event["event"].as_str().unwrap()))
        .collect()
}

#[test]
fn each_bad_answer_gets_its_reason_and_the_question_again() {
    let answers = QUESTIONS.iter().flat_map(|(_, bad, good)| bad.iter().map(|(typed, _)| *typed).chain([*good]));
    let input: String = answers.map(|typed| format!("{typed}\n")).collect();
    let run = feed(CLASSIC, input.as_bytes());
    let mut rest = run.text();
    let mut pass =
        |expected: &str| rest = rest.split_once(expected).unwrap_or_else(|| panic!("no {expected:?} in {rest}")).1;
    for (question, bad, good) in QUESTIONS {
        for (typed, reason) in bad {
            pass(&format!("{question}{typed}\n"));
            pass(reason);
        }
        pass(&format!("{question}{good}\n"));
    }
    assert_eq!(rest, "You took 3 stones; 0 remain.\n\nYou win.\nThe computer never had a winning move.\n");
    assert_eq!((run.code, run.err.as_str()), (0, ""));
    assert_eq!(feed(CLASSIC, format!("\u{feff}{}", input.replace('\n', "\r\n")).as_bytes()).text(), run.text());
}

/// Each answer is sent only once its question has come, as from a program at the other end.
#[test]
fn from_30_4_the_second_player_wins() {
    for (seed, turn) in [(1, "2"), (2, "0"), (3, "-7"), (4, "2.5")] {
        let mut child = start(&format!("play --json --seed {seed}"));
        let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let (mut pile, mut winner) = (30, Value::Null);
        for line in output.lines() {
            let event: Value = serde_json::from_str(&line.unwrap()).unwrap();
            match (event["event"].as_str().unwrap(), event["question"].as_str()) {
                (_, Some("opponent")) => writeln!(input, "2").unwrap(),
                (_, Some("game")) => writeln!(input, "30,4").unwrap(),
                (_, Some("first")) => writeln!(input, "{turn}").unwrap(),
                (_, Some("move")) => writeln!(input, "{}", pile % 5).unwrap(),
                ("move", _) => pile = event["to"].as_str().unwrap().rsplit(' ').next().unwrap().parse().unwrap(),
                ("end", _) => winner = event["winner"].clone(),
                (other, _) => assert_ne!(other, "refused"),
            }
        }
        assert_eq!((winner, finish(child).code), (json!(1), 0));
    }
}

#[test]
fn events_keep_their_names_and_fields() {
    let expected = json!([
        {"event": "start", "position": "nim 1 2", "notes": [], "opponent": "human", "convention": "normal", "first": 2, "seed": "7"},
        {"event": "hint", "winning_move": {"move": "2 to 1", "to": "nim 1 1"}},
        {"event": "moves", "moves": ["1 to 0", "2 to 1", "2 to 0"], "more_moves": false},
        {"event": "move", "player": 2, "move": "2 to 1", "to": "nim 1 1"},
        {"event": "hint", "winning_move": null},
        {"event": "undo", "position": "nim 1 2"},
        {"event": "move", "player": 2, "move": "2 to 0", "to": "nim 1 0"},
        {"event": "move", "player": 1, "move": "1 to 0", "to": "nim 0 0"},
        {"event": "end", "winner": 1},
        {"event": "review", "mistake": {"number": 1, "position": "nim 1 2", "move": "2 to 0", "better": {"move": "2 to 1", "to": "nim 1 1"}}},
    ]);
    let words = "play nim 1 2 --opponent human --first 2 --seed 7";
    assert_eq!(json!(events(words, "hint\nmoves\n2 to 1\nHint\nundo\n2\n1\n")), expected);
    let asked = events(words, "undo\nwhy\nhelp\n");
    assert_eq!(
        [&asked[1]["error"]["kind"], &asked[2]["steps"][1]["kind"], &asked[3]["event"]],
        ["input", "xor", "help"]
    );
}

#[test]
fn two_humans_are_not_asked_who_starts() {
    let run = feed("play", b"1\n3,2\n2\n1\n");
    assert!(run.text().contains("Player 1 took 2 stones; 1 remains.") && run.text().contains("Player 2 wins."));
    assert!(!run.text().contains("Go first"));
}

#[test]
fn the_printed_command_resumes_the_same_game() {
    // The seed is left to chance, so part 2 must outlast these moves whatever the computer does.
    let (words, moves) = ("play 0.3[37] 30 + take 1..3 from 40 --level beginner --first computer", ["part 2: 1\n"; 3]);
    let left = events(words, &format!("{}quit\n", moves[0]));
    let resume = left.last().unwrap()["command"].as_str().unwrap().to_owned();
    assert!(resume.starts_with("grundy play '0.3[37] "), "{resume}");
    let resumed = events(&resume.replace("grundy ", "").replace('\'', ""), &moves[1..].concat());
    let unbroken = events(&format!("{words} --seed {}", left[0]["seed"].as_str().unwrap()), &moves.concat());
    assert_eq!(unbroken, [&left[..left.len() - 1], &resumed[1..]].concat());
}

#[test]
fn the_end_of_input_leaves_cleanly_at_each_question() {
    for (input, resumes) in [("", false), ("2\n", false), ("2\n30,4", false), ("2\n30,4\n1\n", true)] {
        let run = feed("play", input.as_bytes());
        assert_eq!((run.code, run.err.as_str()), (0, ""));
        assert_eq!(run.text().contains("grundy play take 1..4 from 30 --first 1 --seed"), resumes);
    }
}

#[test]
fn a_limit_keeps_the_game() {
    let run = feed("play officers 10^30 --time 30ms", b"hint\nleave 999999999999999999999999999999\n");
    assert_eq!(run.code, 3);
    assert!(run.text().contains("time limit") && run.err.contains("--time"));
    assert!(run.text().contains("grundy play officers 999999999999999999999999999999 --first 2"));
}

#[test]
fn text_that_is_typed_stays_text() {
    let run = feed("play", b"\x1b[2J\n2\nnim \x1b[2J\nnim 3\n1\n\x1b[2J\xff\n");
    assert!(run.code == 0 && !run.text().contains('\x1b'));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_command_whether_waiting_or_thinking() {
    for words in ["play nim 3 4 5 --json", "play 0.007 10^30 --first 2 --json"] {
        let mut child = start(words);
        let (_input, mut lines) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()).lines());
        assert!(lines.any(|line| line.unwrap().contains("\"turn\"")));
        super::interrupt(&child);
        assert!(lines.last().unwrap().unwrap().contains("grundy play"), "{words}");
        assert_eq!(finish(child).code, 130);
    }
}
