//! `--in`, `--where`, `--from`, `--sum` and `--count-moves`.

use serde_json::json;

use crate::{feed, object, run};

#[test]
fn values_take_a_start_a_range_for_each_coordinate_and_a_condition() {
    assert_eq!(
        run("values kayles --from 1e15 --to 1e15+1 --format bfile").text(),
        "1000000000000000 1\n1000000000000001 4\n"
    );
    assert_eq!(run("values wythoff --in a=2 --to 2 --format bfile").text(), "0 2\n1 0\n2 1\n");
    assert_eq!(
        object("values wythoff --in a=1..2 --in b=3..5"),
        json!({
            "rule": "wythoff", "notes": [], "to": 5, "ranges": {"a": [1, 2], "b": [3, 5]}, "where": null,
            "values": [[4, 5, 3], [5, 3, 4]],
        })
    );
    let kept = object("values nim --to 30 --where sum(digits(n))==3");
    assert_eq!([&kept["positions"], &kept["values"]], [&json!([3, 12, 21, 30]); 2]);
    assert_eq!(run("values wythoff --to 1 --where a<=b --format csv").text(), "a,b,value\n0,0,0\n0,1,1\n1,1,2\n");
    assert_eq!(object("values nim --from 3 --to 5 --summary")["sum"], "12");
}

#[test]
fn losing_positions_come_in_each_format_or_as_a_sum() {
    assert_eq!(run("losing take 1,3,4 --to 8 --format bfile").text(), "1 0\n2 2\n3 7\n");
    assert_eq!(run("losing take 1,3,4 --from 1 --to 8 --format list").text(), "2, 7\n");
    assert_eq!(run("losing wythoff --to 5 --where 0<a<b --format csv").text(), "a,b\n1,2\n3,5\n");
    assert_eq!(run("losing wythoff --to 5 --where 0<a<b --format npy").out[128..], [1, 0, 2, 0, 3, 0, 5, 0]);
    let total = object("losing wythoff --to 10 --where a<=b --sum a|b");
    assert_eq!([&total["sum"], &total["count"], &total["losing"]], [&json!("31"), &json!("5"), &json!(null)]);
    assert_eq!(object("losing take 1..3 --to 9 --misere --sum -n")["sum"], "-15");
}

#[test]
fn counts_comparisons_and_periods_take_a_region() {
    let counts = |words: &str| {
        let count = object(words);
        [count["losing"].clone(), count["winning"].clone()]
    };
    assert_eq!(counts("count wythoff --in a=1..4 --in b=1..7"), ["4", "24"]);
    assert_eq!(counts("count nim --heaps 3 --to 7 --where n&1==0"), ["16", "48"]);
    assert_eq!(counts("count take 1..3 --in 2..1e15 --misere"), ["249999999999999", "750000000000000"]);
    assert_eq!(counts("count wythoff --to 2 --misere --mod 4"), ["3", "2"]);
    assert_eq!(object("compare wythoff --in a=0 --with nim --to 50")["agreed"], 51);
    assert_eq!(
        object("compare wythoff --in a=1 --to 50 --formula b+1\u{a0}if\u{a0}b%3<2\u{a0}else\u{a0}b-2")["agreed"],
        51
    );
    assert_eq!(object("period wythoff --in a=1 --to 60")["saltus"], "3");
    assert_eq!(object("period kayles --where n%2==0 --to 1000")["period"], "6");
}

#[test]
fn winning_moves_are_counted_without_a_list() {
    let answer = object("solve nim 3 5 7 --count-moves");
    assert_eq!([&answer["winning_move_count"], &answer["winning_moves"]], [&json!("3"), &json!([])]);
    assert_eq!(object("solve nim 1 1 1 1 --misere --count-moves --moves 1")["winning_move_count"], "4");
    assert_eq!(
        feed("solve - --rule nim --count-moves", b"1 1\n").text(),
        "nim 1 1: P-position, value 0, 0 winning moves\n"
    );
}

#[test]
fn a_bad_range_is_refused_with_its_cause() {
    for (words, cause) in [
        ("values kayles --from 5 --to 3", "empty"),
        ("values kayles --in m=3", "no coordinate `m`"),
        ("values kayles --in 1..5 --to 9", "both give the end"),
        ("values kayles --where 5/(n-2)", "at position 2"),
        ("losing wythoff --format bfile", "one sequence"),
        ("count wythoff --in a=1..5", "`b` has no end"),
        ("count nim --heaps 2 --to 5 --misere", "count one heap"),
        ("period wythoff --to 9", "only a sequence"),
    ] {
        let run = run(words);
        assert!(run.code == 2 && run.err.contains(cause), "{words}: {}", run.err);
    }
}
