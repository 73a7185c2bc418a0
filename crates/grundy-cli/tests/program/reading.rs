//! Text and files are answered as the game that was meant, or get a note or an error.

use serde_json::json;

use crate::{feed, object, run};

#[test]
fn the_words_that_describe_a_game_play_that_game() {
    assert!(run("solve take 1,3,4 from 7").text().contains("take 1, 3 or 4"));
    assert_eq!(object("solve take 1, 3 or 4 from 7"), object("solve take 1,3,4 from 7"));
    assert_eq!(object("values 4.* --to 7")["values"], json!([0, 1, 2, 1, 2, 1, 2, 1]));
    assert_eq!(object("values 0.{1,2!,3} --to 9")["values"], json!([0, 0, 1, 0, 2, 3, 4, 0, 1, 6]));
}

#[test]
fn a_note_reaches_every_command_and_format() {
    for command in ["values", "losing", "period", "count", "compare --formula n", "genus --to 3", "solve 3 --rule"] {
        let to = if command.contains('3') { "" } else { " --to 20" };
        let words = format!("{command} take\u{a0}n^2{to}");
        assert!(run(&words).text().contains("squares"), "{words}");
        assert!(
            run(&format!("{words} --json")).objects()[0]["notes"][0].as_str().unwrap().contains("`take squares`"),
            "{words}"
        );
    }
    for words in ["values take n^2 --format csv", "losing take n^2 --format list", "solve take n^2 from 2 --format dot"]
    {
        let run = run(words);
        assert!(run.err.contains("`take squares`") && !run.text().contains("squares"), "{words}");
    }
}

#[test]
fn a_pattern_is_observed_in_no_fewer_than_twelve_heaps() {
    let status = |last: u32| object(&format!("period n\u{a0}->\u{a0}0\u{a0}if\u{a0}n%2 --to {last}"))["status"].clone();
    assert_eq!([status(10), status(11)], ["unknown", "observed"]);
    assert_eq!(object("period 0.04 --to 3")["status"], "unknown");
}

#[test]
fn a_judges_input_is_read_with_the_flag_and_noted_without() {
    let input = b"2\n2\n3 3\n3\n1 2 4\n";
    let answers = feed("solve - --rule nim --contest --json", input).objects();
    let read = Vec::from_iter(answers.iter().map(|answer| json!([answer["line"], answer["position"]])));
    assert_eq!(read, [json!([2, "nim 3 3"]), json!([4, "nim 1 2 4"])]);
    assert!(feed("solve - --rule nim", input).err.contains("--contest"));
    assert_eq!(feed("solve - --rule nim", b"3 4 5\n1 2 3\n").err, "");
    let cut = feed("solve - --rule nim --contest", &input[..8]);
    assert!(cut.code == 2 && cut.out.is_empty() && cut.err.contains("announces 2 cases"), "{}", cut.err);
}

#[test]
fn files_of_other_tools_are_compared() {
    for (words, file, agreed) in [
        ("take 1,2", ",0\n0,0\n1,1\n2,2\n", 3),
        ("take 1,2", "0    0\n1    1\n2    2\ndtype: int64\n", 3),
        ("take 1,2 --losing", "# b-file\n1 0\n2 3\n3 6\n4 9\n", 10),
        ("take 1,2 --losing", "heap,note\n0,the end\n3,\n", 4),
        ("take 1,2 --losing --misere", "1, 4, 7", 7),
        ("wythoff --losing", "(1,2) (3,5)", 17),
        ("wythoff --antidiagonals", "0,1,1,2,2,2,3,0,0,3", 10),
        ("(a,b)->(a-1,b) --antidiagonals=up", "0,1,0,0,1,0", 6),
        ("wythoff", "b;a;value\r\n2;1;0\r\n2;2;1\r\n", 2),
    ] {
        let run = feed(&format!("compare {words} --with - --json"), file.as_bytes());
        assert_eq!((run.code, &run.objects()[0]["agreed"]), (0, &json!(agreed)), "{words}: {file:?}");
    }
    let missed = feed("compare take 1,3,4 --losing --with - --json", b"0 2 7 10").objects().remove(0);
    assert_eq!(json!([missed["first_difference"], missed["value"], missed["other_value"]]), json!([9, "P", "N"]));
}

#[test]
fn a_file_of_another_kind_is_told_so() {
    for (words, file, said) in [
        ("take 1,2", "1 0\n2 3\n3 6\n4 9\n5 12\n", "--losing"),
        ("take 1,2 --losing", "heap,outcome\n0,P\n1,N\n", "one P-position on each line"),
        ("wythoff", "0,1,1,2,2,2", "--antidiagonals"),
        ("nim", "{\"0\": 0}", "not read here"),
        ("nim", "<html>\n0 0", "not read here"),
    ] {
        let run = feed(&format!("compare {words} --with -"), file.as_bytes());
        assert!(run.code != 0 && (run.err.contains(said) || run.text().contains(said)), "{words}: {file:?}");
    }
}
