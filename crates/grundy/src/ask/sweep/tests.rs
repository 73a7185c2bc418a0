use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;

use super::*;
use crate::ask::survey::records::Format;
use crate::ask::template::Template;

fn sweep(text: &str, definition: &str) -> Sweep {
    let parser = Parser::new();
    Sweep::new(Template::new(text, &parser).each(definition).unwrap().instances().unwrap(), &parser)
}

fn of_lines(text: &str, lines: impl Iterator<Item = String> + Send + 'static) -> Sweep {
    let parser = Parser::new();
    Sweep::new(Template::new(text, &parser).each_line("g", lines.map(Ok)).unwrap().instances().unwrap(), &parser)
}

fn rows(sweep: Sweep, job: &Job) -> Vec<SweepRow> {
    let mut rows = Vec::new();
    sweep.run(job, |row| rows.push(row)).unwrap();
    rows
}

#[test]
fn rows_come_in_order_and_agree_with_fresh_solvers() {
    let mut checked = 0;
    for (text, threads) in [("cram $ax$b", 3), ("kayles $a + take 1,$(b+1) from 7", 4), ("wythoff $a $b", 1)] {
        for convention in [Convention::Normal, Convention::Misere] {
            let found = rows(sweep(text, "a,b=1..3").convention(convention), &Job::new().threads(threads));
            for (row, place) in found.iter().zip(0..) {
                assert_eq!(
                    row.at,
                    [("a", place / 3 + 1), ("b", place % 3 + 1)].map(|(x, n)| (x.into(), format!("{n}")))
                );
                let mut solver = Solver::default();
                solver.set_convention(convention);
                let answer = solver.solve(&row.position.parse().unwrap()).unwrap();
                assert_eq!((row.outcome, &row.value), (Some(answer.outcome), &answer.value), "{}", row.position);
                checked += 1;
            }
        }
    }
    assert_eq!(checked, 54);
}

#[test]
fn a_position_that_needs_more_than_a_share_of_the_memory_gets_it() {
    let (text, memory) = ("n -> n-1 | n/2 if n>0 from $n", 1 << 20);
    assert!(Solver::new(Job::new().memory(memory / 32)).solve(&text.replace("$n", "40000").parse().unwrap()).is_err());
    let found = rows(sweep(text, "n=1..15,40000"), &Job::new().threads(16).memory(memory));
    assert_eq!(found.iter().filter(|row| row.outcome.is_some()).count(), 16, "{found:?}");
}

#[test]
fn a_watcher_stops_an_endless_stream() {
    let read = Arc::new(AtomicU64::new(0));
    let counter = read.clone();
    let lines = std::iter::repeat_with(move || counter.fetch_add(1, Ordering::Relaxed).to_string());
    let watcher = |progress: &crate::Progress| match progress.done {
        ..1000 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let mut received = 0;
    let stopped = of_lines("nim $g", lines).run(&Job::new().threads(2).watch(watcher), |_| received += 1);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
    assert!(received >= 1000 && read.load(Ordering::Relaxed) <= received + 2);
}

#[test]
fn any_line_reads_back_from_either_format() {
    let long = format!("nim{}", " 1".repeat(600));
    let lines =
        ["nim 3", "=1+1", "'=x", "@", "-5", "007", "nim 1,100", "a\"b;c", "{", "nim\t1e30", &long].map(String::from);
    let found = rows(of_lines("$g", lines.into_iter()), &Job::new());
    assert!(found[6].notes.len() == 1 && found[10].position.contains("CRC-32"));
    for format in [Format::Csv, Format::Json] {
        let lines = Vec::from_iter(found.iter().map(|row| row.line(format)));
        let mut records = Records::<SweepRow>::default();
        records.read(&(SweepRow::header(format, &["g".into()]) + &lines.concat())).unwrap();
        assert_eq!(records.rows(), found);
        assert!(!lines.iter().any(|line| line.starts_with(['=', '@']) || line.contains(",=")));
    }
}

#[test]
fn only_a_template_that_makes_no_position_is_at_fault() {
    assert_eq!(sweep("kayls $n", "n=1..1e9").fault_of_template().unwrap().0, "kayls 1");
    let mut partly = sweep("take $n from 5", "n=0..2");
    assert_eq!(partly.fault_of_template(), None);
    assert_eq!(Vec::from_iter(rows(partly, &Job::new()).iter().map(|row| row.error.is_some())), [true, false, false]);
}
