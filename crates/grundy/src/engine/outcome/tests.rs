//! Both ways to fill a table, against a search that asks every position for every option.

use std::collections::HashMap;

use itertools::Itertools;

use super::*;
use crate::base::words::joined;
use crate::engine::heap::TableRule;
use crate::engine::typed::Machine;
use crate::{Job, Rule};

fn program(text: &str) -> Option<Arc<Program>> {
    match text.parse::<Rule>().unwrap_or_else(|error| panic!("{text}: {error}")).table_rule().unwrap() {
        TableRule::Typed(program) => Some(program),
        _ => None,
    }
}

/// Holds a table to the definition, if the rule has one.
fn agrees(program: &Arc<Program>, corner: &[i64], is_misere: bool) -> bool {
    let work = &mut Work::new(Job::new());
    let Some(table) = OutcomeTable::new(program, corner, is_misere, work).unwrap() else { return false };
    let (mut machine, mut known) = (Machine::new(program), HashMap::from([(Vec::new(), !is_misere)]));
    for position in corner.iter().map(|&most| 0..=most).multi_cartesian_product() {
        let mut options = Vec::new();
        let note = |option: &[i64]| {
            options.push(known[option]);
            Ok(())
        };
        assert!(machine.options(&position, &mut (&mut *work, note)).is_ok());
        let loses = if options.is_empty() { !is_misere } else { !options.contains(&true) };
        assert_eq!(table.loses(&position), Some(loses), "{program} at {position:?}, misère: {is_misere}");
        known.insert(position, loses);
    }
    let lead = Vec::from_iter(corner[..corner.len() - 1].iter().map(|&most| most as u64));
    let last = corner[lead.len()];
    let listed = (0..=last).filter(|&column| known[&[&corner[..lead.len()], &[column]].concat()]);
    assert!(table.losing_in_row(&lead, 0..=last as u64).eq(listed.map(|column| column as u64)));
    true
}

fn random_rule(arity: usize, dice: &mut fastrand::Rng) -> String {
    let names = &["a", "b", "c"][..arity];
    let mut pick = |choices: &[&str]| choices[dice.usize(..choices.len())].to_owned();
    let mut clauses = Vec::new();
    for _ in 0..pick(&["1", "2", "3", "3"]).parse().unwrap() {
        let (bound, other) = (pick(names), pick(names));
        let mut coordinate = |name: &&str| match *name == bound {
            true => format!("{name}{}", pick(&["-k", "-k", "-k", "-2*k", "-k-1", "-k*k", "-k-j"])),
            false => format!("{name}{}", pick(&["", "", "", "-k", "-k", "-1", "-j", "-3*k"])),
        };
        let result = joined(names.iter().map(&mut coordinate), ",");
        let most = pick(&["@", "@", "@", "@", "@/2", "min(@,#)", "5", "@-1", "@/3+1"]);
        let set = pick(&["1..$", "1..$", "1..$", "3..$", "squares to $", "2,7,9..$"]).replace('$', &most);
        let guard = pick(&["", "", "", "", "", " if k%3!=0", " if k!=j", " if #%4>0"]);
        let clause = format!("({result}) for j in 0..{} for k in {set}{guard}", pick(&["0", "0", "2"]));
        clauses.push(clause.replace('@', &bound).replace('#', &other));
    }
    let variables = if arity == 1 { "a".into() } else { format!("({})", names.join(",")) };
    format!("{variables} -> {}", clauses.join(" | "))
}

#[test]
fn random_rules_follow_the_definition() {
    let (mut dice, mut checked) = (fastrand::Rng::with_seed(260), [0, 0]);
    for case in 0..240 {
        let corners: [&[i64]; 6] = [&[300], &[9, 70], &[66, 8], &[24, 24], &[6, 7, 8], &[2, 3, 64]];
        let corner = corners[case % corners.len()];
        if let Some(program) = program(&random_rule(corner.len(), &mut dice)) {
            assert!(agrees(&program, corner, dice.bool()), "{program}");
            checked[usize::from(is_invariant(&program))] += 1;
        }
    }
    assert!(checked.iter().all(|&count| count >= 40), "{checked:?}");
}

#[test]
fn named_rules_follow_the_definition() {
    let rules: [(&str, &[i64], bool); 12] = [
        ("take triangular", &[9000], true),
        ("take primes", &[700], true),
        ("take 1..n/3", &[2500], false),
        ("take n/3..n/2", &[2500], false),
        ("(n,m) -> (n-k,2*k) for k in 1..m", &[60, 120], false),
        ("n -> n-3 | n/d for d in 2,5 if n%4>0", &[2560], false),
        ("n -> n/2 if n%700>300 | n-1 if n%3==0", &[2500], false),
        ("take divisors(n) if k<n", &[2500], false),
        ("(a,b) -> (a-k,b) for k in 1..a | (a,b-k) for k in 1..b | (a-k,b-k) for k in 1..a", &[40, 130], true),
        ("(a,b) -> (x,b) for x in 0..a-1 | (a,x) for x in 0..b-1 | (a-k,b-k) for k in 1..a/2", &[50, 50], false),
        ("(a,b) -> (a-k,b) for k in 1..a/2 | (a-k,b+k) for k in 1..min(a,45-b) | [] if a==b", &[50, 45], false),
        ("(a,b) -> (a-i,b-j) for i in 0..a for j in 1..b if i<j", &[12, 14], true),
    ];
    for (text, corner, invariant) in rules {
        let program = program(text).unwrap();
        assert_eq!(is_invariant(&program), invariant, "{text}");
        assert!(agrees(&program, corner, false) && agrees(&program, corner, true), "{text}");
    }
}

#[test]
fn rules_with_a_limit_follow_the_definition() {
    let (mut dice, mut checked) = (fastrand::Rng::with_seed(1963), [0, 0]);
    for _ in 0..160 {
        let mut pick = |choices: &[&'static str]| choices[dice.usize(..choices.len())];
        let limit = pick(&["k", "k", "k/2", "k/2+1", "min(2*k,59)", "min(k+1,59)", "3", "m"]);
        let most = pick(&["m", "m", "m", "min(n,m)", "m/2", "m-1", "max(m,2)", "59-m", "m%7", "m/-2+30", "min(n,59)"]);
        let set = pick(&["1..$", "1..$", "1..$", "2..$", "squares to $", "1,3..$", "m/3+1..$"]).replace('$', most);
        let guard =
            pick(&["", "", "", " if k<=m", " if 2*m>k and k%3>0", " if 1<k<m or k==5", " if k!=m", " if m<9*k"]);
        let other = pick(&["", "", "", " | (n-7,1) if m>20", " | (n-2,4) if m<20", " | [] if n==m"]);
        let program = program(&format!("(n,m) -> (n-k,{limit}) for k in {set}{guard}{other}")).unwrap();
        assert!(agrees(&program, &[90, 59], dice.bool()), "{program}");
        checked[usize::from(limit::ends_in_limit(&program))] += 1;
    }
    assert!(checked.iter().all(|&count| count >= 30), "{checked:?}");
}

#[test]
fn a_box_is_widened_to_hold_the_options() {
    let (program, work) = (program("(n,m) -> (n-k,2*k) for k in 1..m").unwrap(), &mut Work::new(Job::new()));
    let table = OutcomeTable::new(&program, &[100, 100], false, work).unwrap().unwrap();
    // At the opening of Fibonacci Nim, the Fibonacci numbers lose.
    assert!((2..=100).filter(|&n| table.loses(&[n, n - 1]).unwrap()).eq([2, 3, 5, 8, 13, 21, 34, 55, 89]));
}

#[test]
fn a_rule_that_splits_circles_or_fails_has_no_table() {
    let rules = [
        "(a,b) -> [(a-1,b), (a,b-1)]",
        "(a,b) -> (a-k,b) for k in 0..a",
        "(a,b) -> (a-1,b+1)",
        "(a,b) -> (a-1,b) | (a,b-1) | (a,b+1) if b==2",
        "(a,b) -> (a-1,b) if 6/(b-3)>0",
    ];
    for text in rules {
        assert!(!agrees(&program(text).unwrap(), &[9, 9], false), "{text}");
    }
}

#[test]
fn with_no_room_for_values_the_winning_moves_are_the_same() {
    for text in ["take cubes from 1000003", "(a,b) -> (a-1,b) | (a,b-2) | (a-k,b-k) for k in 3..5 from (1000,1004)"] {
        let position: crate::Position = text.parse().unwrap();
        let answers =
            [1 << 20, 1 << 30].map(|bytes| crate::Solver::new(Job::new().memory(bytes)).solve(&position).unwrap());
        assert!(answers[0].unknown_value && answers[1].value.is_some(), "{text}");
        let moves = answers.map(|answer| Vec::from_iter(answer.winning_moves.iter().map(|made| made.to())));
        assert!(!moves[0].is_empty() && moves[0] == moves[1], "{moves:?}");
    }
}
