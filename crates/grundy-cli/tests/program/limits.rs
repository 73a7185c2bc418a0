//! `--time` and Ctrl-C end work that would take hours. No test reads a clock: where a limit is ignored, it never ends.

use std::io::{self, Read};

use crate::{feed, finish, run, start};

/// Lists that a formula or a period gives, which are made only as they are written.
const LONG_LISTS: [&str; 8] = [
    "values kayles --to 1e10 --format list",
    "values nim --to 1e10 --format npy",
    "values lasker --from 5 --to 1e10 --format csv",
    "values take 1..6 --to 1e10 --json",
    "values kayles --to 1e10",
    "losing take 1,2 --to 1e11",
    "losing take 1,2 --to 1e11 --misere --format bfile",
    "period take 1..1e10 --all --json",
];

#[test]
fn the_time_limit_ends_a_list_that_is_being_written() {
    for words in LONG_LISTS {
        let mut child = start(&format!("{words} --time 30ms"));
        io::copy(&mut child.stdout.take().unwrap(), &mut io::sink()).unwrap();
        assert_eq!(finish(child).code, 3, "{words}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_list_that_is_being_written() {
    for words in LONG_LISTS {
        let mut child = start(words);
        let mut out = child.stdout.take().unwrap();
        out.read_exact(&mut [0; 100]).unwrap();
        crate::interrupt(&child);
        io::copy(&mut out, &mut io::sink()).unwrap();
        assert_eq!(finish(child).code, 130, "{words}");
    }
}

#[test]
fn a_list_that_is_cut_short_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let run = run(&format!("values kayles --to 1e10 --time 30ms --output {}/values.csv", folder.path().display()));
    assert_eq!((run.code, folder.path().read_dir().unwrap().count()), (3, 0));
}

#[test]
fn the_time_limit_ends_work_that_writes_nothing_meanwhile() {
    for words in [
        "losing take 1,2 --to 1e11 --sum n",
        "losing take 1,2 --to 1e10 --where n<0",
        "values nim --to 1e10 --where n<0",
        "values nim --to 5 --where any(a*b<0\u{a0}for\u{a0}a\u{a0}in\u{a0}1..1e6\u{a0}for\u{a0}b\u{a0}in\u{a0}1..1e6)",
        "count nim --to 1e10 --where n<0",
        "compare nim --formula n --to 1e11",
        "compare kayles --with 0.77 --losing --to 1e11",
        "period take 1..1e10 --all",
        "solve chomp 16000x4 --misere",
        "solve moore 2 from 1 2^63 3 3 + officers 1e9 --format dot",
    ] {
        let run = run(&format!("{words} --time 30ms"));
        assert_eq!(run.code, 3, "{words}: {}", run.err);
    }
}

#[test]
fn the_time_limit_ends_the_working_of_many_heaps() {
    let heaps: String = (1..=200_000).map(|heap| format!("{heap} ")).collect();
    let run = feed("solve - --rule nim --explain --time 1ms", heaps.as_bytes());
    assert!(run.code == 3 && run.err.contains("time limit"), "{}", run.err);
}

#[test]
fn the_hint_for_more_time_comes_from_the_pace() {
    let run = run("values 0.007 --to 1e8 --time 500ms");
    assert!(run.code == 3 && run.err.contains("at this pace") && !run.err.contains("--time 1h"), "{}", run.err);
}
