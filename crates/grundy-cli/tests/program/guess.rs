//! `guess`, `--assume`, and laws after `compare --formula`.

use serde_json::json;

use super::{feed, object, run};

const LAW: &str = "n/3\u{a0}if\u{a0}n%3==0\u{a0}else\u{a0}G(n-n/3-1)";

#[test]
fn a_guess_has_its_fields() {
    let guess = object("guess take 1..n/3 --to 3999 --at 1e12 --at 12");
    assert_eq!((&guess["status"], &guess["predicted"]), (&json!("observed"), &json!(["222222222222", "4"])));
    let law = &guess["laws"][0];
    assert_eq!((&law["fitted_to"], &law["checked_to"]), (&json!(999), &json!(3999)));
    assert!(law["words"].as_str().unwrap().starts_with("The value is n/3"));
    let misere = object("guess take 1..3 --misere --at 10^30+1 --at 4");
    assert_eq!((&misere["status"], &misere["predicted"]), (&json!("proved"), &json!(["P", "N"])));
    let family = object("guess nim\u{a0}$n\u{a0}$(2*n)\u{a0}$(3*n) --losing --for n=1..500 --at 2^70+5 --at 6");
    assert_eq!(family["predicted"], json!(["P", "N"]));
}

#[test]
fn without_a_law_there_are_views_and_no_function() {
    let guess = object("guess take squares --to 300 --memory 2M --at 5");
    assert_eq!((&guess["status"], &guess["laws"], &guess["predicted"]), (&json!("unknown"), &json!([]), &json!(null)));
    assert_eq!(guess["views"][0]["title"], "Heaps by value");
    assert_eq!(run("guess take squares --to 300 --memory 2M --format cpp").code, 1);
}

#[test]
fn compare_reads_what_guess_prints() {
    for asked in ["take 1..n/3 --to 2000", "take 1..n/4 --losing --to 5000", "wythoff --losing --to 80", "kayles"] {
        let guess = object(&format!("guess {asked}"));
        for law in guess["laws"].as_array().filter(|laws| !laws.is_empty()).unwrap() {
            let formula = law["formula"].as_str().unwrap().replace(' ', "\u{a0}");
            assert_eq!(run(&format!("compare {asked} --formula {formula}")).code, 0, "{asked}: {formula}");
        }
    }
    assert_eq!(object("compare take 1..n/3 --formula n\u{a0}if\u{a0}n<1\u{a0}else\u{a0}G(n/2)")["first_difference"], 3);
}

#[test]
fn every_assumed_answer_says_so() {
    let flags = format!("--assume {LAW} --memory 2M");
    let answer = object(&format!("solve take 1..n/3 from 3e17 {flags}"));
    assert_eq!((&answer["value"], &answer["parts"][0]["ground"]), (&json!("100000000000000000"), &json!("assumed")));
    assert_eq!(answer["winning_moves"].as_array().unwrap().len(), 1);
    let values = object(&format!("values take 1..n/3 --from 3e12 --to 3e12 {flags}"));
    assert_eq!(values["values"], json!([1_000_000_000_000u64]));
    let (losing, count) = ("losing take 1..n/3 --to 20", "count take 1..n/3 --in 0..20");
    assert_eq!(object(&format!("{losing} {flags}"))["losing"], object(losing)["losing"]);
    assert_eq!(object(&format!("{count} {flags}"))["losing"], object(count)["losing"]);
    for question in ["solve take 1..n/3 from 9", "values take 1..n/3", "values take 1..n/3 --summary", losing, count] {
        assert!(run(&format!("{question} {flags}")).text().contains("this assumes the law"), "{question}");
        assert!(object(&format!("{question} {flags}"))["assumed"]["formula"].is_string(), "{question}");
    }
    assert!(run(&format!("values take 1..n/3 --format csv {flags}")).err.contains("this assumes the law"));
    assert!(feed(&format!("solve - --rule take\u{a0}1..n/3 {flags}"), b"9 4\n").text().contains("by the assumed law"));
}

#[test]
fn a_wrong_law_exits_with_1() {
    for question in ["solve take 1,3,4 from 9", "values take 1,3,4", "losing take 1,3,4", "count take 1,3,4 --to 9"] {
        let refused = run(&format!("{question} --assume n%2"));
        assert_eq!((refused.code, refused.text()), (1, ""), "{question}");
        assert!(refused.err.contains("the value of 4 is 2, and it gives 0"), "{}", refused.err);
    }
    assert_eq!(run("solve nim 3 --assume n+").code, 2);
    assert_eq!(run("solve nim 3 --assume n --explain").code, 2);
}
