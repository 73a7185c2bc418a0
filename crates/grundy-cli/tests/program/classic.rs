//! The classic games and Nim in disguise: checkpoints, counts and limits.

use super::*;

#[test]
fn a_search_goes_on_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    for (name, position) in
        ["sylver 5 7", "divisor-game 14", "sylver 4 7 + divisor-game 9 + cram 3x3"].iter().enumerate()
    {
        let words = format!("solve {position} --checkpoint {}", folder.path().join(name.to_string()).display());
        let (first, second) = (object(&words), object(&words));
        assert_eq!([&first, &second], [&object(&format!("solve {position}")); 2], "{position}");
    }
}

#[test]
fn moves_of_moores_nim_are_counted_where_no_value_is_known() {
    let answer = object("solve moore 2 from 1e30 1e30 1e30 1e30 1e30 --count-moves");
    assert_eq!([&answer["value"], &answer["winning_move_count"]], [&json!(null), &json!("10")]);
}

#[test]
fn empty_heaps_of_moores_nim_are_nothing_in_a_sum() {
    assert_eq!(object("solve moore 2 from 0 0 + nim 1")["winning_moves"][0]["move"], "part 2: 1 to 0");
}

#[test]
fn what_has_no_end_is_refused_with_its_cause() {
    for (words, code, cause) in [
        ("sylver 4 6", 3, "multiple of 2"),
        ("sylver 100 101", 3, "the player to move wins"),
        ("northcott (1,5) --misere", 2, "no misère play"),
        ("poker-nim 1 reserves 2 2 --misere", 2, "no misère play"),
    ] {
        let refused = run(&format!("solve {words}"));
        assert!(refused.code == code && refused.err.contains(cause), "{words}: {}", refused.err);
    }
}
