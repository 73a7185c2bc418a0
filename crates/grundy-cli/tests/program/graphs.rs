//! Graph files, and draws.

use serde_json::json;

use super::{feed, object, run};

#[test]
fn a_graph_is_read_from_a_file_and_printed_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tree.csv");
    let utf16 = "\u{feff}3\r\n1;2\r\n2;3\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    std::fs::write(&path, Vec::from_iter(utf16)).unwrap();
    let answer = object(&format!("solve hackenbush file {} ground 1 + nim 1", path.display()));
    assert_eq!([&answer["position"], &answer["value"]], ["hackenbush edges 1-2 2-3 ground 1 + nim 1", "3"]);
    assert!(answer["notes"][0].as_str().unwrap().ends_with("the vertices are 1..3"));
    let spoilt = feed("solve node-kayles file -", b"1 2\n2 3 4\n");
    assert!(spoilt.code == 2 && spoilt.err.contains("line 2"));
    assert_eq!(run(&format!("solve node-kayles file {}x", path.display())).code, 1);
}

#[test]
fn a_draw_has_a_move_that_keeps_it() {
    let answer = object("solve digraph edges a-a a-b b-c at a --try b");
    assert_eq!(
        json!([answer["outcome"], answer["value"], answer["winning_moves"], answer["drawing_move"]["move"]]),
        json!(["D", null, [], "a to a"])
    );
    assert_eq!(json!([answer["tried"]["draws"], answer["tried"]["reply"]["move"]]), json!([false, "b to c"]));
    let played = feed("play digraph edges a-a a-b b-c at a", b"hint\na\nb\n");
    for line in ["keeps the draw: move a to a", "The computer moved a to a", "The computer wins", "The way to draw"] {
        assert!(played.text().contains(line), "{line}");
    }
}

#[test]
fn a_search_at_its_limit_says_what_it_learned() {
    let stopped = run("solve cram 7x7 --time 50ms");
    assert!(stopped.code == 3 && stopped.err.contains("no value is ruled out yet"), "{}", stopped.err);
}
