use fastrand::Rng;
use num_bigint::{BigInt, BigUint};

use super::sieve::{Sieve, at_turn};
use super::source::numbers_in;
use super::table::Tabulation;
use super::{Guess, Guesser, Law};
use crate::base::job::Work;
use crate::engine::typed::Progression;
use crate::{Convention, Counting, ErrorKind, Ground, Guessing, Job, Outcome, Parser, Region, Rule, Solver, Status};

/// Little memory keeps the bank of expressions small, and so the tests quick.
const MEMORY: u64 = 12 << 20;

fn names(arity: usize) -> Vec<String> {
    if arity == 1 { vec!["n".into()] } else { ["a", "b", "c"][..arity].iter().map(ToString::to_string).collect() }
}

fn law(text: &str, arity: usize) -> Law {
    Parser::new().law_in(text, names(arity)).unwrap()
}

fn at(law: &Law, position: &[u64]) -> i128 {
    law.evaluator().at(position, &mut Work::new(Job::new())).unwrap()
}

/// The guess for a table alone, with no rule to give hints or to check it against.
fn guess_of(table: &Tabulation, memory: u64) -> Guess {
    let guess = Guess::new(names(table.arity()), table.is_outcomes, None);
    let solver = &mut Solver::new(Job::new().memory(memory));
    let mut guesser = Guesser { solver, rule: None, numbers: Vec::new(), guess, doubt: None };
    guesser.in_table(table).unwrap();
    guesser.finish(table);
    assert_eq!(guesser.guess.stopped_by, None);
    guesser.guess
}

/// Makes a table by a law. What is found in it must read back, and agree with that law far beyond the table.
fn find_again(text: &str, sides: &[usize], random: &mut Rng) {
    let (arity, work) = (sides.len(), &mut Work::new(Job::new()));
    let planted = law(text, arity);
    let mut evaluator = planted.evaluator();
    let table = Tabulation::new(&vec![0; arity], sides, planted.is_condition(), &mut |point| {
        Some(evaluator.at(&Vec::from_iter(point.iter().map(|&each| each as u64)), work).unwrap() as i64)
    });
    let guess = guess_of(&table, MEMORY);
    assert_eq!(guess.status, Status::Observed, "{text}");
    let found = law(&guess.laws[0].law.to_string(), arity);
    assert_eq!(found.is_condition(), planted.is_condition(), "{text} as {found}");
    for turn in 0..60 {
        let mut position = Vec::from_iter((0..arity).map(|_| random.u64(..1 << (turn / 2 + 2))));
        assert_eq!(at(&found, &position), at(&planted, &position), "{text} as {found} at {position:?}");
        // P-positions may be rare, so the first few on a line are sought.
        let (first, mut steps) = (Vec::from_iter(position.iter().map(|&each| each as i64)), vec![0; arity]);
        steps[arity - 1] = 1;
        let line = Progression { first: &first, steps: &steps, count: 1 << 40 };
        let mut sieve = Sieve { law: &planted, evaluator: &mut evaluator, work, target: 0, tests: 200 };
        for turn in sieve.pieces(line, 1).unwrap().0.into_iter().flatten() {
            position[arity - 1] = at_turn(line, turn)[arity - 1] as u64;
            assert_eq!(at(&found, &position), at(&planted, &position), "{text} as {found} at {position:?}");
        }
    }
}

/// Plants `count` laws that `make` draws.
fn plant(count: usize, sides: &[usize], make: &dyn Fn(&mut Rng) -> String) {
    let random = &mut Rng::with_seed(sides[0] as u64);
    for _ in 0..count {
        find_again(&make(random), sides, random);
    }
}

fn list(random: &mut Rng, len: usize, most: u32) -> String {
    format!("({})", (0..len).map(|_| format!("{},", random.u32(..=most))).collect::<String>())
}

fn one_of(random: &mut Rng, texts: &[&'static str]) -> &'static str {
    texts[random.usize(..texts.len())]
}

#[test]
fn planted_periods_and_quasi_linear_sequences_are_found() {
    plant(20, &[2000], &|random| {
        let (period, head) = (random.usize(2..30), random.usize(1..10));
        let (first, slopes, offsets) = (list(random, head, 9), list(random, period, 3), list(random, period, 9));
        let rise = if random.bool() { format!("+{slopes}[n%{period}]*(n/{period})") } else { String::new() };
        format!("{first}[n] if n<{head} else {offsets}[n%{period}]{rise}")
    });
}

#[test]
fn planted_recurrences_are_found() {
    plant(6, &[6000], &|random| {
        let (modulus, factor) = (random.u32(2..9), random.u32(1..4));
        match random.u8(..3) {
            0 => format!("{factor}*(n/{modulus}) if n%{modulus}==0 else G(n-n/{modulus}-1)"),
            1 => format!("0 if n==0 else G(n/{modulus})+{}[n%{modulus}]+1", list(random, modulus as usize, 3)),
            _ => format!("n if n<{modulus} else G(n/{modulus})+{factor} if n%{modulus}==0 else n%{modulus}"),
        }
    });
}

#[test]
fn planted_runs_are_found() {
    plant(4, &[40_000], &|random| {
        let (second, weight, divisor) = (random.u32(2..6), random.u32(1..3), random.u32(2..6));
        match random.u8(..3) {
            0 => format!("len(terms(n,(1,{second}),({weight},1)))%3"),
            1 => format!("n in terms(n,(1,{second}),({weight},1))"),
            _ => format!("n==0 or (n%{divisor}!=0 and P(n-n/{divisor}-1))"),
        }
    });
}

#[test]
fn planted_formulas_in_digits_and_prime_factors_are_found() {
    let features = [
        "popcount(n)",
        "bit_length(n)",
        "valuation(n+1,2)",
        "valuation(n+1,3)",
        "odd_part(n)",
        "isqrt(n)",
        "len(factors(n+1))",
        "xor(exponents(n+1))",
        "zeckendorf_zeros(n)",
        "len(zeckendorf(n))",
    ];
    plant(6, &[4000], &|random| {
        format!("{}*{}+{}*n+{}", random.u32(1..4), one_of(random, &features), random.u32(..3), random.u32(..5))
    });
    plant(3, &[3000], &|random| {
        format!(
            "{}%2=={}",
            one_of(random, &["popcount(n)", "len(factors(n+1))", "zeckendorf_zeros(n)"]),
            random.u8(..2)
        )
    });
}

#[test]
fn planted_laws_of_pairs_and_triples_are_found() {
    plant(3, &[200, 200], &|random| {
        let t = random.i32(1..5);
        format!("abs(a-b)%{t}==0 and min(a,b)==(isqrt({}*(a-b)^2)+({})*abs(a-b))/{}", t * t + 4, 2 - t, 2 * t)
    });
    plant(2, &[120, 120], &|random| {
        let numeration = one_of(random, &["(1,2),(1,1)", "(1,),(2,)", "(1,2,3,4,6),(1,0,0,1)"]);
        format!("a==0 or b<min(zeckendorf(a,{numeration}))")
    });
    plant(2, &[150, 150], &|random| format!("(a-b)^2=={}*(a+b)", random.u32(1..3)));
    plant(3, &[48, 48], &|random| {
        let [a, b] = ["a", "b"].map(|name| one_of(random, &["x", "x/2", "x%3", "popcount(x)"]).replace('x', name));
        format!("xor({a},{b})")
    });
    plant(1, &[20, 20, 20], &|random| format!("xor(a+{0},b+{0},c+{0})==0", random.u8(..2)));
}

#[test]
fn random_tables_have_no_law() {
    let random = &mut Rng::with_seed(1);
    // The sides, whether the cells are outcomes, the largest cell, and how rare a cell other than 0 is.
    let kinds: [(&[usize], bool, i64, u32); 7] = [
        (&[40], false, 3, 1),
        (&[600], false, 1000, 1),
        (&[600], false, 2, 1),
        (&[60], true, 1, 1),
        (&[3000], true, 1, 100),
        (&[24, 24], false, 7, 1),
        (&[40, 40], true, 1, 20),
    ];
    for (sides, is_outcomes, most, rarity) in kinds {
        let mut cell = |_: &[i64]| Some(if random.u32(..rarity) == 0 { random.i64(0..=most) } else { 0 });
        let guess = guess_of(&Tabulation::new(&vec![0; sides.len()], sides, is_outcomes, &mut cell), MEMORY / 4);
        assert_eq!(guess.status, Status::Unknown, "{sides:?}: {:?}", guess.laws);
        assert!(!guess.views.is_empty() && guess.tried.len() > 3);
    }
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn solver() -> Solver {
    Solver::new(Job::new().memory(MEMORY))
}

#[test]
fn a_pattern_that_breaks_past_the_table_is_no_law() {
    for late in ["n==3^13", "n%(997*991)==0", "valuation(n+1,7)>7", "popcount(n)>=22"] {
        let rule = rule(&format!("n -> n-1 | n-2 if {late}"));
        let mut solver = Solver::new(Job::new().memory(MEMORY / 4));
        let guess = solver.guess(&rule, &Guessing::new().to(500)).unwrap();
        assert_eq!(guess.status, Status::Unknown, "{late}");
        assert!(guess.notes[0].contains("contradicts the moves"), "{:?}", guess.notes);
    }
    assert_eq!(numbers_in("0.137 | n-2*10^3"), [0, 2, 3, 10, 20, 2000]);
}

#[test]
fn values_that_always_rise_have_their_law() {
    let mock_turtles = rule("n -> [] | a for a in 0..n-1 | [a,b] for a in 1..n-1 for b in 0..a-1");
    let guess = solver().guess(&mock_turtles, &Guessing::new().to(200)).unwrap();
    let far = solver().predict(&guess, &[1234567890123u64.into()]).unwrap();
    assert_eq!(far.unwrap().to_string(), "2469135780246");
}

#[test]
fn only_a_theorem_proves_a_law() {
    let guess = solver().guess(&rule("kayles"), &Guessing::new()).unwrap();
    assert_eq!(guess.status, Status::Proved);
    let (law, values) = (law(&guess.laws[0].law.to_string(), 1), crate::values("kayles", 300).unwrap());
    assert!(values.iter().eq((0..=300).map(|heap| at(&law, &[heap]) as u64)));
    assert_eq!(solver().guess(&rule("take powers(2)"), &Guessing::new().to(999)).unwrap().status, Status::Observed);
}

#[test]
fn a_law_that_never_ends_stops() {
    let work = &mut Work::new(Job::new());
    for (text, kind) in [("G(n)", ErrorKind::Input), ("G(n+1)", ErrorKind::Size), ("1+G(n-1)", ErrorKind::Input)] {
        assert_eq!(law(text, 1).evaluator().hurried(1000).at(&[5], work).unwrap_err().kind(), kind, "{text}");
    }
}

/// A random formula in n, of what the sieve and the histogram know. It is never negative.
fn random_formula(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return if random.u8(..4) == 0 { random.u32(..300).to_string() } else { "n".into() };
    }
    let (x, y, c) = (random_formula(random, depth - 1), random_formula(random, depth / 2), random.u32(2..8));
    match random.u8(..17) {
        0 => format!("({x}+{y})"),
        1 => format!("abs({x}-{y})"),
        2 => format!("({c}*{x})"),
        3 => format!("({x}/{c})"),
        4 => format!("({x}%{})", c.pow(3)),
        5 => format!("min({x},{y})"),
        6 => format!("max({x},{y})"),
        7 => format!("xor({x},{y})"),
        8 => format!("({x}&{y})"),
        9 => format!("isqrt({x}*{y})"),
        10 => format!("odd_part({x})"),
        11 => format!("valuation({x}+1,{c})"),
        12 => format!("popcount({x})"),
        13 => format!("bit_length(({x}-{y})^2)"),
        14 => format!("len(terms({x}))"),
        15 => format!("({x} if {y} in terms({y}) or {x}<{y} else {c})"),
        _ => format!("(1,5,2,{c})[{x}/100%4]"),
    }
}

fn random_law(random: &mut Rng) -> Law {
    let (formula, divisor) = (random_formula(random, 2), random.u32(2..6));
    match random.u8(..3) {
        0 => law(&format!("{formula} if n%{divisor}==0 else G(n-n/{divisor}-1)"), 1),
        _ => law(&formula, 1),
    }
}

#[test]
fn the_sieve_misses_no_place() {
    let (random, work, mut passed_over) = (&mut Rng::with_seed(2), &mut Work::new(Job::new()), 0);
    for _ in 0..300 {
        let law = random_law(random);
        let (first, steps) = ([random.i64(1200..5000)], [random.i64(-3..4)]);
        let (line, evaluator) = (Progression { first: &first, steps: &steps, count: 400 }, &mut law.evaluator());
        let values = Vec::from_iter((0..400).map(|turn| evaluator.at(&[at_turn(line, turn)[0] as u64], work).unwrap()));
        let target = values[random.usize(..400)];
        let (pieces, is_complete) =
            Sieve { law: &law, evaluator, work, target, tests: 9999 }.pieces(line, 400).unwrap();
        assert!(is_complete);
        for turn in (0..400).filter(|turn| !pieces.iter().any(|piece| piece.contains(turn))) {
            assert_ne!(values[turn as usize], target, "{law} at {:?}", at_turn(line, turn));
            passed_over += 1;
        }
    }
    assert!(passed_over > 25_000, "{passed_over}");
}

#[test]
fn a_histogram_counts_as_a_visit_does() {
    let (random, work, mut counted) = (&mut Rng::with_seed(3), &mut Work::new(Job::new()), 0);
    for _ in 0..200 {
        let (law, least, most) = (random_law(random), random.u64(..50), random.u64(50..500));
        let Some(mut counts) = law.histogram(&least.into(), &most.into(), work).unwrap() else { continue };
        (least..=most).for_each(|heap| counts[at(&law, &[heap]) as usize] -= 1);
        assert!(counts.iter().all(|count| *count == BigInt::ZERO), "{law}");
        counted += 1;
    }
    assert!(counted > 20, "{counted}");
}

#[test]
fn an_assumed_law_answers_as_the_rules_do() {
    let wythoff = "(a,b) -> (a-k,b) for k in 1..a | (a,b-k) for k in 1..b | (a-k,b-k) for k in 1..a";
    let cases = [
        ("take 1..n/3", "n/3 if n%3==0 else G(2*n/3)", &["700000 650001 12", "900000 900000", "5"][..]),
        (wythoff, "min(a,b)==(isqrt(5*(a-b)^2)+abs(a-b))/2", &["(40,50)", "(3,5)", "(9,9)"]),
    ];
    for (text, formula, starts) in cases {
        let (rule, mut solver) = (rule(text), Solver::default());
        let assumption = self::solver().assume(&rule, &Parser::new().law(formula, &rule).unwrap(), None).unwrap();
        for start in starts {
            let position = rule.position(start).unwrap();
            let [exact, assumed] =
                [solver.solve(&position), solver.solve_assuming(&position, &assumption, 20)].map(|answer| {
                    let answer = answer.unwrap();
                    (
                        answer.outcome,
                        answer.unknown_moves,
                        Vec::from_iter(answer.winning_moves.iter().map(|made| made.to())),
                    )
                });
            assert_eq!(assumed, exact, "{position}");
        }
    }
}

#[test]
fn an_assumed_law_answers_at_any_size() {
    let (rule, mut solver) = (rule("take 1..n/2"), solver());
    let law = Parser::new().law("G(n) = odd_part(n+1)/2", &rule).unwrap();
    let assumption = solver.assume(&rule, &law, None).unwrap();
    let answer = solver.solve_assuming(&rule.position("1e18").unwrap(), &assumption, 20).unwrap();
    assert_eq!((answer.outcome, answer.unknown_moves, answer.parts[0].ground), (Outcome::N, false, Ground::Assumed));
    assert!(answer.winning_moves.iter().map(|made| made.play().numbers()).eq([Some(vec![((1u64 << 59) - 1).into()])]));
    let region = Region::new(&rule, 0..=10u64.pow(18)).assuming(assumption.clone());
    assert!(solver.losing_in(&rule, &region).unwrap().coordinates().eq((0..60).map(|bits| (1 << bits) - 1)));
    let law = Parser::new().law("odd_part(n+1)==1", &rule).unwrap();
    let condition = solver.assume(&rule, &law, None).unwrap();
    let count = solver.count_assuming(&condition, &Counting::new(1u32, 0..=10u64.pow(18))).unwrap();
    assert_eq!((count.losing, count.ground), (BigUint::from(60u32), Ground::Assumed));
    solver.set_convention(Convention::Misere);
    assert!(solver.losing_in(&rule, &region).is_err());
}

#[test]
fn a_wrong_law_answers_nothing() {
    let (rule, mut solver) = (rule("take 1,3,4"), solver());
    let assumption = solver.assume(&rule, &Parser::new().law("n%2", &rule).unwrap(), None).unwrap();
    assert_eq!(assumption.counterexample(), Some(&[4][..]));
    assert!(solver.solve_assuming(&rule.position("9").unwrap(), &assumption, 1).is_err());
    assert!(solver.values_in(&rule, &Region::new(&rule, 0..=9).assuming(assumption)).is_err());
}
