//! Each question on a region agrees with solving its positions one at a time.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

use crate::syntax::count_checked;
use crate::{Convention, Counting, ErrorKind, Outcome, Parser, Reference, Region, Rule, Solver, Status};

const RULES: [&str; 9] = [
    "nim",
    "kayles",
    "take 1,3,4",
    "take squares",
    "n -> n/2 if n>0 | n-3",
    "wythoff",
    "(a,b) -> (a-k,b+k) for k in 1..a | (a,b-1)",
    "(a,b) -> [(k,b), (a-k,b)] for k in 1..a-1 | (a,b-2)",
    "(a,b,c) -> (a-1,b,c) | (a,b-2,c) | (a,b-1,c-1)",
];

type Twin = fn(u64, u64) -> bool;

/// Conditions on the first and the last coordinate, each with the same in Rust.
const CONDITIONS: [(&str, Twin); 5] = [
    ("FIRST<=LAST", |first, last| first <= last),
    ("(FIRST+LAST)%3", |first, last| (first + last) % 3 != 0),
    ("FIRST & LAST & 1 == 0", |first, last| first & last & 1 == 0),
    ("LAST in {k*k for k in 0..3}", |_, last| [0, 1, 4, 9].contains(&last)),
    ("any(k>FIRST for k in factors(LAST+1))", |first, last| {
        [2, 3, 5, 7, 11].iter().any(|&prime| prime > first && (last + 1) % prime == 0)
    }),
];

/// The region, and its positions in order.
fn region(rule: &Rule, ends: &[(u64, u64)], condition: Option<usize>) -> (Region, Vec<Vec<u64>>) {
    let names = rule.variables();
    let bounds = names.iter().zip(ends).map(|(name, &(first, more))| match more {
        0 => format!("{name}={first}"),
        _ => format!("{name}={first}..{}", first + more),
    });
    let mut region = Parser::new().region(rule, &Vec::from_iter(bounds), 0..=0).unwrap();
    let sides = ends[..names.len()].iter().map(|&(first, more)| first..=first + more);
    let mut positions: Vec<Vec<u64>> = sides.multi_cartesian_product().collect();
    if let Some(condition) = condition {
        let (text, twin) = CONDITIONS[condition];
        let text = text.replace("FIRST", &names[0]).replace("LAST", &names[names.len() - 1]);
        region = region.filtered(Parser::new().formula(&text, rule).unwrap());
        positions.retain(|position| twin(position[0], position[names.len() - 1]));
    }
    (region, positions)
}

#[test]
fn lists_sums_and_counts_agree_with_single_positions() {
    let ends = prop::collection::vec((0..4u64, 0..4u64), 3);
    let cases = (select(&RULES[..]), ends, prop::option::of(0..CONDITIONS.len()), any::<bool>());
    let checked = count_checked(300, cases, |(rule, ends, condition, is_misere)| {
        let rule: Rule = rule.parse().unwrap();
        let (region, positions) = region(&rule, &ends, condition);
        let [mut solver, mut twin] = [Solver::default(), Solver::default()];
        if is_misere {
            solver.set_convention(Convention::Misere);
            twin.set_convention(Convention::Misere);
        }
        let solve = |position: &Vec<u64>| twin.solve_listing(&rule.position_of(position.clone()).unwrap(), 0).unwrap();
        let answers = Vec::from_iter(positions.iter().map(solve));
        let mut losing = Vec::new();
        for (position, answer) in positions.iter().zip(&answers) {
            if answer.outcome == Outcome::P {
                losing.push(position.clone());
            }
        }
        assert_eq!(Vec::from_iter(solver.losing_in(&rule, &region).unwrap().iter()), losing, "{rule}: {region}");

        let term = Parser::new().formula(&format!("(1 << {}) - 3", region.names()[0]), &rule).unwrap();
        let total = solver.sum_over_losing(&rule, &region, &term).unwrap();
        assert_eq!(total.sum, losing.iter().map(|position| (1 << position[0]) - 3).sum::<i128>());

        let count = solver.count(&rule, &Counting::within(1u32, region.clone())).unwrap();
        assert_eq!([count.losing, count.winning], [losing.len().into(), (positions.len() - losing.len()).into()]);

        if !is_misere {
            let grid = solver.values_in(&rule, &region).unwrap();
            assert_eq!(Vec::from_iter((0..grid.count()).map(|place| grid.position(place))), positions);
            for (value, answer) in grid.iter().zip(&answers) {
                assert!(
                    answer.value.as_ref().is_none_or(|known| known.to_biguint() == value.into()),
                    "{rule}: {region}"
                );
            }
        }
        !losing.is_empty()
    });
    assert!(checked > 100, "{checked}");
}

#[test]
fn bounds_are_read_as_people_type_them() {
    let (parser, wythoff) = (Parser::new().bind("K=4").unwrap(), "wythoff".parse().unwrap());
    for bounds in
        [&["a=1..7", "b=1..7"][..], &["a,b=1..7"], &["1-7"], &[" a = 1 to 2^3-1, b=1..=2*K-1"], &["a=1..", "b=1.."]]
    {
        assert_eq!(parser.region(&wythoff, bounds, 0..=7).unwrap().ranges(), [1..=7, 1..=7], "{bounds:?}");
    }
    for (bounds, cause) in [
        ("c=1", "no coordinate `c`"),
        ("a=1,a=2", "two ranges"),
        ("a=7..1", "empty"),
        ("a=1,000", "one number or one range"),
        ("a", "needs a range"),
        ("5", "not a range"),
        ("a=-1..3", "negative"),
    ] {
        let error = parser.region(&wythoff, &[bounds], 0..=7).expect_err(bounds);
        assert!(error.message().contains(cause), "{bounds}: {error}");
    }
}

#[test]
fn a_formula_takes_the_whole_language_and_names_the_position_of_a_fault() {
    let (parser, ruler): (_, Rule) = (Parser::new(), "ruler".parse().unwrap());
    let compare = |text: &str| {
        Solver::default().compare(&ruler, &Reference::Formula(parser.formula(text, &ruler).unwrap()), 1..=200)
    };
    for text in [
        "n & -n",
        "1 << valuation(n, 2)",
        "max(d for d in divisors(n) if d in powers(2))",
        "1 if n%2 else n/odd_part(n)",
    ] {
        assert_eq!(compare(text).unwrap().agreed, 200, "{text}");
    }
    let error = compare("(n & -n) + 0*digits(13-n)[1]").unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.message().contains("at position 4,"), "{error}");
}

#[test]
fn a_period_in_a_region_is_only_observed() {
    let (parser, wythoff) = (Parser::new(), "wythoff".parse().unwrap());
    let period = Solver::default().period_in(&wythoff, &parser.region(&wythoff, &["a=1"], 0..=60).unwrap()).unwrap();
    assert_eq!((period.status, period.period, period.saltus), (Status::Observed, Some(3u32.into()), Some(3u32.into())));
    let error = Solver::default().period_in(&wythoff, &Region::new(&wythoff, 0..=9)).map(drop).unwrap_err();
    assert!(error.message().contains("only a sequence"));
}
