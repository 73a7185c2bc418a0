//! Sweeps: their templates, their outputs, their files, and what survives a failure.

use super::*;

const JSON_1: &str = include_str!("../formats/sweep-1.jsonl");
const CSV_1: &str = include_str!("../formats/sweep-1.csv");
/// The sweep that those samples hold. One of its positions fails.
const SAMPLED: &str = "sweep take $a from $(10/b) + nim 1,100 --for a=2..3 --for b=0..2 --where a+b>2";

fn column(run: &Run, field: &str) -> Vec<Value> {
    run.objects().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn json_has_an_object_for_each_position_in_order() {
    // OEIS A316632
    let grids = run("sweep node-kayles grid 3x$n --for n=1..6 --json --threads 3");
    assert_eq!(column(&grids, "value"), ["2", "1", "1", "0", "3", "3"]);
    assert_eq!(
        grids.objects()[3],
        json!({
            "at": {"n": 4}, "position": "node-kayles grid 3x4", "convention": "normal", "outcome": "P", "value": "0",
            "notes": [], "stopped_by": null, "error": null, "time_limit": null, "version": 1,
        })
    );
}

#[test]
fn a_tally_is_of_values_or_else_of_outcomes() {
    let tally = |words: &str| object(&format!("sweep {words} --tally"))["tally"].clone();
    assert_eq!(tally("nim $a $b --for a,b=0..3 --where a<=b"), json!({"0": 4, "1": 2, "2": 2, "3": 2}));
    assert_eq!(tally("nim $a $b --for a,b=0..3 --misere"), json!({"N": 12, "P": 4}));
    assert_eq!(run("sweep nim $n --for n=9..10 --tally --format csv").text(), "value,count\n9,1\n10,1\n");
}

#[test]
fn a_b_file_is_indexed_by_its_one_name_or_else_from_1() {
    assert_eq!(run("sweep kayles $n --for n=4..6 --format bfile").text(), "4 1\n5 4\n6 3\n");
    assert_eq!(run("sweep nim $a $b --for a=1..2 --for b=1..a --format bfile").text(), "1 0\n2 3\n3 0\n");
    let folder = tempfile::tempdir().unwrap();
    let [plain, kept] = ["b.txt", "kept"].map(|name| folder.path().join(name));
    run(&format!("sweep kayles $n --for n=4..5 --format bfile --output {}", plain.display()));
    assert_eq!(fs::read_to_string(plain).unwrap(), "4 1\n5 4\n");
    fs::write(&kept, JSON_1).unwrap();
    let printed = run(&format!("sweep kayles $n --for n=4..5 --format bfile --output {}", kept.display()));
    assert_eq!((printed.text(), fs::read_to_string(kept).unwrap().lines().count()), ("4 1\n5 4\n", 7));
}

#[test]
fn one_failure_loses_no_other_result() {
    let lines = "\u{feff}p\r\n# mine\r\nkayles 5\r\n=1+1\r\n\r\n0.06 10^30\r\n\"take 1,3 from 3\";;\r\n";
    let found = feed("sweep $p --for p=- --time 200ms --json", lines.as_bytes());
    assert_eq!(column(&found, "stopped_by"), [json!(null), json!("input"), json!("time"), json!(null)]);
    assert_eq!((found.code, &column(&found, "value")[3]), (2, &json!("1")));
    let csv = feed("sweep $p --for p=- --format csv", b"=1+1\n");
    assert!(csv.text().lines().nth(1).unwrap().starts_with("'=1+1,'=1+1,normal,,"), "{}", csv.text());
    let tally = feed("sweep $p --for p=- --tally --json", b"nim 1\nnym 1\n").objects().remove(0);
    assert_eq!((&tally["tally"], &tally["failures"][0]["at"]["p"]), (&json!({"1": 1}), &json!("nym 1")));
}

#[test]
fn a_board_is_no_comment() {
    assert_eq!(feed("sweep cram $b --for b=- --json", b"#../...\n# a comment\n#mine\n").objects().len(), 1);
}

#[test]
fn mistakes_are_refused_before_any_output() {
    for (words, code, mentions) in [
        ("nim 3", 2, "--for"),
        ("nim $n", 2, "--for n="),
        ("nim --for n=1..3", 2, "single quotes"),
        ("nim $n --for n=1-3", 2, "1..3"),
        ("nim $n --for n=3..1", 2, "no position"),
        ("nim $n --for n=1..3 --where m>1", 2, "--where"),
        ("kayls $n --for n=1..1e9", 2, "kayles"),
        ("nim $n --for n=missing.txt", 1, "missing.txt"),
        ("nim $a $b --for a=- --for b=-", 2, "standard input"),
        ("nim $n --for n=1..3 --format bfile --misere", 2, "b-file"),
    ] {
        let refused = run(&format!("sweep {words}"));
        assert!(
            refused.code == code && refused.out.is_empty() && refused.err.contains(mentions),
            "{words}: {}",
            refused.err
        );
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = start("sweep nim $n --for n=- --json");
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for heap in [5, 7] {
        writeln!(input, "{heap}").unwrap();
        assert!(output.next().unwrap().unwrap().contains(&format!("\"value\":\"{heap}\"")));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_samples_of_version_1_open_however_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sweep");
    let tabs = CSV_1.replace(',', "\t");
    for text in [JSON_1, CSV_1, &tabs, &CSV_1.repeat(2)] {
        for text in [text.into(), format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")), text.trim_end().into()] {
            fs::write(&path, &text).unwrap();
            let again = run(&format!("{SAMPLED} --output {}", path.display()));
            assert!(again.text().contains("5 positions, of which 4 were done before"), "{text} {}", again.err);
            assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), 5 + usize::from(!text.contains('{')));
        }
    }
}

#[test]
fn a_file_grows_and_answers_only_its_own_questions() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sweep.csv");
    let sweep = |words: &str| run(&format!("sweep {words} --output {}", path.display()));
    sweep("nim $n --for n=2..3");
    assert!(sweep("nim $n --for n=1..4").text().starts_with("4 positions, of which 2 were done before"));
    assert!(sweep("nim $n --for n=1..2 --misere").text().starts_with("2 positions in misère play:"));
    assert!(sweep("kayles $n --for n=4").text().starts_with("1 position:"));
    let before = fs::read_to_string(&path).unwrap();
    assert_eq!(String::from_iter(before.lines().map(|line| &line[..1])), "n1234124");
    assert_eq!((sweep("nim $m --for m=1").code, run(&format!("survey 0.1 --output {}", path.display())).code), (1, 1));
    assert_eq!(fs::read_to_string(&path).unwrap(), before);
    for text in ["my notes\n", &JSON_1.replace("\"version\":1", "\"version\":2"), &CSV_1.replace(",N,", ",P,")] {
        fs::write(&path, text).unwrap();
        assert_eq!((sweep("nim $a $b --for a,b=1").code, &*fs::read_to_string(&path).unwrap()), (1, text));
    }
}

#[cfg(unix)]
#[test]
fn a_sweep_that_is_killed_at_random_moments_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    for (seed, name) in (0..).zip(["sweep.csv", "sweep.jsonl"]) {
        let [resumed, whole] = ["resumed", "whole"].map(|run| folder.path().join(format!("{run}-{name}")));
        let words = |path: &std::path::Path| format!("sweep kayles $a $b --for a,b=0..60 --output {}", path.display());
        let (last, kills) = checkpoints::killed_until_done(&words(&resumed), seed);
        assert!(last.code == 0 && kills > 0 && run(&words(&whole)).code == 0, "{}", last.err);
        assert_eq!(fs::read_to_string(resumed).unwrap(), fs::read_to_string(whole).unwrap());
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_wait_for_a_line_and_keeps_the_results() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sweep.jsonl");
    let mut child = start(&format!("sweep nim $n --for n=- --json --output {}", path.display()));
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    writeln!(input, "5").unwrap();
    let line = output.next().unwrap().unwrap();
    interrupt(&child);
    assert_eq!((child.wait().unwrap().code(), fs::read_to_string(path).unwrap()), (Some(130), line + "\n"));
}
