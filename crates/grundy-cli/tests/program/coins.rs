//! Coin rules, through the questions that the command asks.

use super::*;

const TURNIPS: &str = "turn [n-d, n-2*d] for d in 1..n";

#[test]
fn a_typed_rule_names_its_coins() {
    let answer = object(&format!("solve {TURNIPS} from TTHTTTHTH + nim 0"));
    assert_eq!(answer["value"], "2");
    assert_eq!(answer["winning_moves"][0]["move"], "part 1: coins 1 4 7");
    assert_eq!(answer["winning_moves"][0]["to"], format!("{TURNIPS} from HTHHTTTTH + nim 0"));
    let faulty = run("solve turn [n] from H");
    assert!(faulty.code == 2 && faulty.err.contains("not to its left"), "{}", faulty.err);
}

#[test]
fn the_flipping_game_has_its_published_counts() {
    // Project Euler, problem 459.
    let run = |family: &str| format!("(turn [n-i for i in 1..k-1] for k in {family} to n)");
    for (side, count) in [(1, "1"), (2, "0"), (5, "8"), (100, "31395")] {
        let board = vec!["H".repeat(side); side].join("/");
        let answer = object(&format!("solve {} by {} from {board} --count-moves", run("squares"), run("triangular")));
        assert_eq!(answer["winning_move_count"], count, "{side}");
    }
}

#[test]
fn the_values_of_turning_corners_are_nim_products() {
    let products =
        run("compare turning-corners --formula nim_product(column-1,row-1) --in column=1..20 --in row=1..20");
    assert_eq!((products.code, &*products.err), (0, ""), "{}", products.text());
}

#[test]
fn a_product_is_played_by_columns_and_rows() {
    let played = feed("play turning-corners TT/TH", b"columns 1 2 row 2\ncolumns 1 2 rows 1 2\n");
    for line in ["A move has exactly 2 rows.", "You turned columns 1 and 2 in rows 1 and 2.", "You win"] {
        assert!(played.text().contains(line), "{line}: {}", played.text());
    }
}
