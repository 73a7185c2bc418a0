//! Typed rules, `count` and `compare`, as other programs meet them.

use std::fs;

use serde_json::{Value, json};

use super::{command, feed, object, run};

const PAIRS: &str = "(a,b) -> (a-1,b) | (a,b-1) | (a-1,b-1)";

#[test]
fn tuples_are_lists_in_json() {
    assert_eq!(object(&format!("values {PAIRS} --to 2"))["values"], json!([[0, 1, 0], [1, 2, 3], [0, 3, 0]]));
    assert_eq!(object("values (a,b,c) -> (a,b,c-1) --to 1")["values"], json!([[[0, 1], [0, 1]], [[0, 1], [0, 1]]]));
    assert_eq!(object(&format!("values {PAIRS} --to 0"))["values"], json!([[0]]));
    assert_eq!(object(&format!("losing {PAIRS} --to 2"))["losing"], json!([[0, 0], [0, 2], [2, 0], [2, 2]]));
    assert_eq!(object("losing (a,b) -> [] --to 2")["losing"], json!([]));
    assert_eq!(object(&format!("values {PAIRS} --to 2 --summary"))["largest_at"], json!([1, 2]));
    assert_eq!(object(&format!("compare {PAIRS} --formula a%2+b%2"))["first_difference"], json!([1, 2]));
}

#[test]
fn each_format_of_a_grid() {
    let written = |format: &str| run(&format!("values {PAIRS} --to 1 --format {format}"));
    assert_eq!(written("csv").text(), "a,b,value\n0,0,0\n0,1,1\n1,0,1\n1,1,2\n");
    assert_eq!(written("list").text(), "0, 1\n1, 2\n");
    let npy = written("npy").out;
    assert!(String::from_utf8_lossy(&npy).contains("'shape': (2,2,)") && npy[128..] == [0, 0, 1, 0, 1, 0, 2, 0]);
    assert_eq!([written("bfile").code, run(&format!("period {PAIRS}")).code], [2, 2]);
}

#[test]
fn counts_and_comparisons_keep_their_fields() {
    assert_eq!(
        object("count nim --heaps 3 --in 1..2^3-1 --distinct --mod 1e2+1"),
        json!({"rule": "nim", "notes": [], "losing": "42", "winning": "67", "modulus": "101", "ground": "formula"})
    );
    assert_eq!(
        object("compare 0.161 --with 0.36"),
        json!({
            "rule": "0.161", "notes": [], "with": "0.36", "from": 0, "to": 1000, "agreed": 519, "first_difference": 519,
            "value": "2", "other_value": "4",
        })
    );
    assert_eq!(
        ["compare 0.161 --with 0.36", "compare take 1,2 --with take powers(K) --let K=2"].map(|words| run(words).code),
        [1, 0]
    );
}

#[test]
fn bad_rules_and_ranges_have_their_exit_codes() {
    let table = [
        ("solve n -> n/(n-3) from 3", 2, "position 3"),
        ("solve n -> 2*n from 1", 3, "overflows"),
        ("solve n -> n+1 from 0 --memory 5M", 3, "--memory"),
        ("period n -> n-1 if 9/(n-500)", 2, "position 500"),
        ("solve take 1..K from 5 --let K=", 2, "--let"),
        ("solve rule no/such/file from 5", 1, "no/such/file"),
        ("values (a,b) -> (a-1,b) --to 1e9", 3, "does not fit"),
        ("count nim --in 5", 2, "1..100"),
        ("count nim --in 9..5", 2, "empty"),
        ("count nim --in 1..9 --heaps 1e9", 3, "modulo"),
        ("compare nim --formula n/(n-2)", 1, ""),
        ("compare nim --formula n*n/n", 2, "position 0"),
        ("compare nim --with kayls", 2, "`kayles`"),
        ("compare nim --with gone.csv", 1, "gone.csv"),
        ("compare nim --with (a,b) -> (a-1,b)", 2, "coordinate"),
    ];
    for (words, code, said) in table {
        let run = run(words);
        assert!(run.code == code && run.err.contains(said), "{words}: {} {}", run.code, run.err);
    }
}

#[test]
fn files_read_the_same_in_any_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let answer = |words: &str| -> Value {
        serde_json::from_slice(&command(&format!("{words} --json")).current_dir(&folder).output().unwrap().stdout)
            .unwrap()
    };
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
    ];
    for encode in encodings {
        fs::write(folder.path().join("my rule"), encode("# Zahlenspiel für zwei\r\nn -> n–1\r\n   | n–K\r\n")).unwrap();
        fs::write(folder.path().join("0.77"), encode("Größe;Wert\r\n1;1\r\n2;2\r\n3;1\r\n")).unwrap();
        assert_eq!(answer("solve rule my rule from 4 --let K=2")["position"], "n -> n-1 | n-2 from 4");
        assert_eq!(answer("compare rule my rule --let K=2 --with ./0.77")["first_difference"], 3);
    }
    assert!(answer("compare kayles --with 0.77")["error"]["message"].as_str().unwrap().contains("both"));
}

#[test]
fn a_list_that_starts_elsewhere_is_told_its_offset() {
    let list = b"1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6";
    let wrong = feed("compare kayles --with -", list);
    assert!(wrong.code == 1 && wrong.text().contains("--offset 1"));
    let right = feed("compare kayles --with - --offset 1 --to 500 --json", list).objects().remove(0);
    assert_eq!([&right["first_difference"], &right["from"], &right["to"]], [&Value::Null, &json!(1), &json!(11)]);
}

#[test]
fn a_typed_game_can_be_played_and_resumed() {
    let played = feed(&format!("play {PAIRS} from (2,1) --seed 1"), b"(0,0)\nhint\n(2,0)\nquit\n");
    assert!(played.text().contains("no such move") && played.text().contains("You moved (2,1) to (2,0)."));
    assert!(played.text().contains(&format!("grundy play '{PAIRS} from (1,0)' --first 1")));
}
