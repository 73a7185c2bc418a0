//! Surveys: their families, their files, and what survives a failure.

use std::collections::BTreeSet;

use super::*;

const JSON_1: &str = include_str!("../formats/survey-1.jsonl");
const CSV_1: &str = include_str!("../formats/survey-1.csv");
/// The survey that those samples hold.
const SAMPLED: &str = "survey 0.?7 4.0 --to 2000";

fn rules(words: &str) -> Vec<String> {
    let run = run(&format!("survey {words} --to 10 --json"));
    assert_eq!(run.code, 0, "{words}");
    run.objects().iter().map(|row| row["rule"].as_str().unwrap().into()).collect()
}

#[test]
fn patterns_make_each_rule_once() {
    assert_eq!(rules("?.3"), ["0.3", "4.3"]);
    assert_eq!(rules("0.1? 4.7"), ["0.1", "0.11", "0.12", "0.13", "0.14", "0.15", "0.16", "0.17", "4.7"]);
    assert_eq!(rules("take 3,?,? --in 3..6"), ["take 3..5", "take 3,4,6", "take 3,5,6"]);
    assert_eq!(rules("take all but ? --in 1-2"), ["take all but 1", "take all but 2"]);
    assert_eq!(rules("take ?,?,? --in 1..20").into_iter().collect::<BTreeSet<_>>().len(), 1140);
    assert_eq!(rules("n\u{a0}->\u{a0}n-?|n/?\u{a0}if\u{a0}n>0 --in 2..3").len(), 4);
    assert_eq!(rules("take 2,4*? --in 1..5").len(), 5);
    assert_eq!(rules("take $a,$(a+b) --for a,b=1..2 --where a+b<4"), ["take 1,2", "take 1,3", "take 2,3"]);
    for (words, code) in [
        ("take $a", 2),
        ("take $a --for a=1..1e9", 3),
        ("0.?x", 2),
        ("take ?", 2),
        ("0.? --in 1..3", 2),
        ("take ?,? --in 1..1", 2),
        ("take ? --in 0..3", 2),
        ("0.? --shard 3/2", 2),
        ("0.??????????", 3),
        ("take ?,?,? --in 1..1e30", 3),
        ("file nowhere", 1),
    ] {
        let refused = run(&format!("survey {words}"));
        assert_eq!((refused.code, refused.text()), (code, ""), "{words}");
    }
}

#[test]
fn shards_split_the_family_evenly() {
    for (first, parts) in [(1, 8), (0, 5), (1, 1)] {
        let shards = Vec::from_iter((first..first + parts).map(|part| rules(&format!("0.?? --shard {part}/{parts}"))));
        assert!(shards.iter().all(|shard| (64 / parts..=64 / parts + 1).contains(&shard.len())));
        let mut all = shards.concat();
        all.sort();
        assert_eq!(all, rules("0.??"));
    }
}

#[test]
fn a_row_has_what_period_and_values_give() {
    for row in run(&format!("{SAMPLED} --json")).objects() {
        let rule = row["rule"].as_str().unwrap();
        let period = object(&format!("period {rule} --to 2000"));
        let summary = object(&format!("values {rule} --to {} --summary", row["computed_to"]));
        for field in ["status", "preperiod", "period", "saltus", "computed_to", "theorem", "stopped_by"] {
            assert_eq!(row[field], period[field], "{rule} {field}");
        }
        for field in ["largest", "largest_at", "mask", "parity", "rare_count", "last_rare", "crc32"] {
            assert_eq!(row[field], summary[field], "{rule} {field}");
        }
    }
}

#[test]
fn one_failure_loses_no_other_result() {
    let list = "\u{feff}rule\r\n# mine\r\nkayles # twelve\r\n=1+1\r\n\r\n0.06\r\nwythoff\r\nn -> n+1 | n-1\r\n\"take 1,3,4\"\r\n";
    let run = feed("survey - --time 200ms --json", list.as_bytes());
    let found = Vec::from_iter(run.objects().into_iter().map(|row| json!([row["status"], row["stopped_by"]])));
    let (proved, failed) = (json!(["proved", null]), json!(["failed", "input"]));
    assert_eq!((run.code, &found[..4]), (2, &[proved.clone(), failed.clone(), json!(["unknown", "time"]), failed][..]));
    assert_eq!((found.len(), &found[4][0], &found[5]), (6, &json!("failed"), &proved));
    assert_eq!(run.objects()[1]["rule"], "'=1+1");
}

#[test]
fn the_samples_of_version_1_open_however_they_are_saved() {
    let semicolons = CSV_1.replace(',', ";").replace("\n0.", "\n0,").replace("\n4.0", "\n4");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("survey");
    for text in [JSON_1, CSV_1, &semicolons, &CSV_1.repeat(2)] {
        for text in [text.into(), format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")), text.trim_end().into()] {
            fs::write(&path, &text).unwrap();
            let again = run(&format!("{SAMPLED} --output {}", path.display()));
            assert!(again.text().starts_with("9 rules, of which 9 were done before"), "{text} {}", again.err);
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
            let rows = run(&format!("{SAMPLED} --json --output {}", path.display())).objects();
            assert_eq!(rows, Vec::from_iter(JSON_1.lines().map(|line| serde_json::from_str::<Value>(line).unwrap())));
        }
    }
}

#[test]
fn a_larger_budget_redoes_only_what_is_open() {
    let folder = tempfile::tempdir().unwrap();
    let [resumed, whole] = ["resumed.csv", "whole.csv"].map(|name| folder.path().join(name));
    fs::write(&resumed, &CSV_1[..CSV_1.len() - 30]).unwrap();
    let again = run(&format!("survey 0.?7 4.0 --to 3000 --output {}", resumed.display()));
    assert!(again.text().starts_with("9 rules, of which 6 were done before"), "{}", again.text());
    run(&format!("survey 0.?7 4.0 --to 3000 --output {}", whole.display()));
    let [resumed, whole] =
        [resumed, whole].map(|path| fs::read_to_string(path).unwrap().replace(",2000,,1", ",3000,,1"));
    assert_eq!(resumed, whole);
}

#[test]
fn any_other_file_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("survey");
    let more_columns = CSV_1.replace('\n', ",mine\n");
    let (newer, rounded) = (JSON_1.replace("\"version\":1", "\"version\":2"), CSV_1.replace(",71,12,", ",7.1E+1,12,"));
    for text in ["my notes", "a,b\n1,2\n", &more_columns, &newer, &rounded, &JSON_1[9..]] {
        fs::write(&path, text).unwrap();
        assert_eq!(run(&format!("survey 0.1? --to 99 --output {}", path.display())).code, 1, "{text}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn a_survey_that_is_killed_at_random_moments_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    for (seed, name) in (0..).zip(["survey.csv", "survey.jsonl"]) {
        let [resumed, whole] = ["resumed", "whole"].map(|run| folder.path().join(format!("{run}-{name}")));
        let words = |path: &std::path::Path| format!("survey 0.?? 4.?? --to 1e4 --output {}", path.display());
        let (last, kills) = checkpoints::killed_until_done(&words(&resumed), seed);
        assert!(last.code == 0 && kills > 0 && run(&words(&whole)).code == 0, "{}", last.err);
        assert_eq!(fs::read_to_string(resumed).unwrap(), fs::read_to_string(whole).unwrap());
    }
}
