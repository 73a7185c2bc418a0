//! Whole games through a pseudo-terminal.

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use super::command;
use super::play::{CLASSIC, QUESTIONS};

/// Only a failing test waits this long.
const PATIENCE: Option<u64> = Some(30_000);

fn open(words: &str, variables: &[(&str, &str)]) -> PtySession {
    let mut command = command(words);
    command.env("TERM", "xterm").envs(variables.iter().copied());
    spawn_command(command, PATIENCE).unwrap()
}

/// What is left on the screen, and the exit code.
fn close(mut terminal: PtySession) -> (String, i32) {
    let screen = terminal.exp_eof().unwrap();
    let WaitStatus::Exited(_, code) = terminal.process().wait().unwrap() else {
        panic!("killed by a signal: {screen}")
    };
    (screen, code)
}

fn answer(terminal: &mut PtySession, question: &str, keys: &str) {
    terminal.exp_string(question).unwrap();
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
}

#[test]
fn each_bad_answer_gets_its_reason_and_the_question_again() {
    let mut terminal = open(CLASSIC, &[]);
    for (question, bad, good) in QUESTIONS {
        for (typed, reason) in bad {
            answer(&mut terminal, question, &format!("{typed}\r"));
            terminal.exp_string(reason).unwrap();
        }
        answer(&mut terminal, question, &format!("{good}\r"));
        terminal.exp_string("\n").unwrap();
    }
    let (screen, code) = close(terminal);
    assert!(screen.contains("You win.") && code == 0, "{screen}");
}

#[test]
fn a_line_can_be_edited_and_recalled() {
    let mut terminal = open("play nim 30 --opponent human", &[]);
    // A wrong digit rubbed out, and a word put in front.
    answer(&mut terminal, "1's move: ", "19\x7f\x01take \r");
    terminal.exp_string("took 1 stone; 29 remain").unwrap();
    // The last line again, with a digit put before its last.
    answer(&mut terminal, "2's move: ", "\x1b[A\x1b[D2\r");
    terminal.exp_string("took 21 stones; 8 remain").unwrap();
    // Two lines typed ahead.
    answer(&mut terminal, "1's move: ", "3\r5\r");
    assert!(close(terminal).0.contains("Player 2 wins."));
}

#[test]
fn each_way_out_prints_the_command_that_resumes() {
    for (keys, expected) in [("quit\r", 0), ("\x04", 0), ("12\x03", 130)] {
        for kind in ["xterm", "dumb"] {
            let mut terminal = open("play kayles row 10111 --seed 5", &[("TERM", kind)]);
            answer(&mut terminal, "Your move: ", keys);
            let (screen, code) = close(terminal);
            assert!(screen.contains("grundy play kayles row 10111 --first 1 --seed 5"), "{kind}: {screen}");
            assert_eq!(code, expected);
        }
    }
}

#[test]
fn ctrl_c_stops_the_computer_thinking() {
    let mut terminal = open("play 0.007 10^30 --first 2", &[]);
    answer(&mut terminal, "looking for a period", "\x03");
    let (screen, code) = close(terminal);
    assert!(screen.contains("--first 2") && code == 130, "{screen}");
}

#[test]
fn no_color_is_honoured() {
    for (variables, coloured) in [(&[][..], true), (&[("NO_COLOR", "1")], false)] {
        let mut terminal = open("play nim 1", variables);
        answer(&mut terminal, "Your move: ", "2\rwhy\r1\r");
        let screen = close(terminal).0;
        assert_eq!(["\x1b[0m", "\x1b[1m", "\x1b[31m"].map(|style| screen.contains(style)), [coloured; 3], "{screen:?}");
    }
}

#[test]
fn sigterm_at_the_prompt_leaves_the_terminal_as_it_was() {
    use rustix::termios::{LocalModes, tcgetattr};

    let mut terminal = open("play nim 5", &[]);
    terminal.exp_string("Your move: ").unwrap();
    let device = terminal.process().get_file_handle().unwrap();
    let reads_lines = || tcgetattr(&device).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ISIG);
    assert!(!reads_lines());
    terminal.process_mut().signal(rexpect::process::Signal::SIGTERM).unwrap();
    let (screen, code) = close(terminal);
    assert!(reads_lines() && code == 130, "{screen}");
}
