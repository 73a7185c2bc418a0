//! A job's limits stop the work, and lose nothing.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};

use grundy::{Convention, ErrorKind, Job, Outcome, Rule, Solver, Status};

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn an_interrupted_question_goes_on_to_the_same_answer() {
    for (text, mut last) in [("0.6", 200_000), ("0.007", 20_000), ("0.F6", 1000), ("0.[7]", 5000)] {
        // A short question ends before the watcher is called, so the range grows until one is interrupted.
        let finished = loop {
            let looks = AtomicU32::new(0);
            let watcher = move |_: &_| match looks.fetch_add(1, Ordering::Relaxed) {
                0..3 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            };
            let (mut solver, mut interruptions) = (Solver::new(Job::new().watch(watcher)), 0);
            let summary = loop {
                match solver.summary(&rule(text), last) {
                    Ok(summary) => break summary,
                    Err(error) => assert_eq!(error.kind(), ErrorKind::Interrupted),
                }
                interruptions += 1;
            };
            if interruptions > 0 {
                break summary;
            }
            last *= 2;
        };
        assert_eq!(finished, Solver::default().summary(&rule(text), last).unwrap(), "{text}");
    }
}

/// Each of these would take minutes, if it did not look at the clock.
#[test]
fn every_question_heeds_its_watcher() {
    let stopped = || Solver::new(Job::new().watch(|_| ControlFlow::Break(())));
    let mut misere = stopped();
    misere.set_convention(Convention::Misere);
    let tall_bar = misere.solve(&"chomp 1500x3".parse().unwrap()).err();

    let heaps = rule("nim").position_of((1..=200_000u32).chain([200_000])).unwrap();
    let answer = Solver::default().solve(&heaps).unwrap();
    let working = stopped().explain(&answer, 1).err();

    let graph = stopped().graph(&"take 1..20 from 990".parse().unwrap()).err();
    let count = stopped().count_winning_moves(&"officers 10^8".parse().unwrap()).err();
    assert_eq!(
        [tall_bar, working, graph, count].map(|error| error.map(|error| error.kind())),
        [Some(ErrorKind::Interrupted); 4]
    );
}

#[test]
fn a_watcher_stops_work_that_has_no_end() {
    let mut solver = Solver::new(
        Job::new()
            .watch(|progress| if progress.done > 1000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }),
    );
    assert_eq!(solver.period(&rule("0.6"), None).unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn memory_limits_are_reported() {
    let mut solver = Solver::new(Job::new().memory(200_000));
    for position in ["0.6 1e6", "grundys-game 1e6", "0.F6 1e6", "0.3[7] 1e6", "take 1,1e7 from 1e8"] {
        assert_eq!(solver.solve(&position.parse().unwrap()).unwrap_err().kind(), ErrorKind::Memory, "{position}");
    }
    let all_moves = solver.solve_listing(&"kayles 10^30".parse().unwrap(), usize::MAX);
    assert_eq!(all_moves.unwrap_err().kind(), ErrorKind::Memory);
    let period = solver.period(&rule("0.6"), None).unwrap();
    assert_eq!((period.status, period.stopped_by), (Status::Unknown, Some(ErrorKind::Memory)));
    assert_eq!(solver.period(&rule("0.6"), Some(1_000_000)).unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn tables_that_are_dropped_for_room_are_made_again() {
    let position = "0.6 30000 + 0.14 30001 + 0.161 30002 + 0.6 29000".parse().unwrap();
    let (tight, roomy) = (
        Solver::new(Job::new().memory(400_000)).solve(&position).unwrap(),
        Solver::default().solve(&position).unwrap(),
    );
    assert_eq!(tight.outcome, Outcome::N);
    assert_eq!((tight.value, tight.winning_moves), (roomy.value, roomy.winning_moves));
}

#[test]
fn a_period_answers_ranges_too_long_to_list() {
    let mut solver = Solver::default();
    assert_eq!(solver.values(&rule("kayles"), 1 << 50).unwrap_err().kind(), ErrorKind::Size);
    assert_eq!(solver.summary(&rule("kayles"), 1 << 50).unwrap().largest_at, 27);
    assert!(solver.losing(&rule("kayles"), 1 << 50).unwrap().heaps().eq([0]));
    assert_eq!(solver.losing(&rule("take 1..10^12"), 1 << 50).unwrap().count(), 1126);
    assert_eq!(solver.summary(&rule("nim"), u64::MAX).unwrap_err().kind(), ErrorKind::Size);
    assert_eq!(solver.summary(&rule("0.007"), 1 << 50).unwrap_err().kind(), ErrorKind::Memory);
}
