mod trees;

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use proptest::sample::select;

use super::filter::{BLOCK, Filter};
use super::primes::Primes;
use super::{Program, naive, written};
use crate::base::words::joined;
use crate::engine::heap::naive::{self as heaps, seeded};
use crate::syntax::count_checked;
use crate::{ErrorKind, Ground, Job, Outcome, Parser, Position, Rule, Solver, Status};

const WYTHOFF: &str = "(a,b) -> (a-k,b) for k in 1..a | (a,b-k) for k in 1..b | (a-k,b-k) for k in 1..a";

fn one_of(choices: &str) -> impl Strategy<Value = String> + use<> {
    select(choices.split(';').map(String::from).collect::<Vec<_>>())
}

/// Any expression in some names. Without `wild`, none grows much or takes long.
fn expr(names: &'static str, wild: bool) -> BoxedStrategy<String> {
    let numbers = if wild { "0;1;2;3;7;64;3037000500;9223372036854775807" } else { "0;1;1;2;2;3;5" };
    let leaf = prop_oneof![one_of(names), one_of(numbers)];
    let signs = if wild { "+;-;*;/;%;^;**; and ; or ;<;<=;==;!=;>=;>" } else { "+;-;-;/;%; and ; or ;<;<=;==;!=;>" };
    let unary = if wild { "-;abs;isqrt;popcount; not " } else { "-;abs;isqrt;popcount;isprime" };
    leaf.prop_recursive(3, 8, 2, move |inner| {
        prop_oneof![
            3 => (inner.clone(), one_of(signs), inner.clone()).prop_map(|(a, sign, b)| format!("{a}{sign}{b}")),
            2 => (inner.clone(), one_of(signs), inner.clone()).prop_map(|(a, sign, b)| format!("({a}{sign}{b})")),
            1 => (one_of(unary), inner.clone()).prop_map(|(name, a)| format!("({name}({a}))")),
            1 => (one_of("min;max;gcd;xor"), inner.clone(), inner).prop_map(|(name, a, b)| format!("{name}({a},{b})")),
        ]
    })
    .boxed()
}

fn set(names: &'static str, endless: bool) -> impl Strategy<Value = String> {
    let (end, family) = (
        || prop_oneof![2 => one_of(names).boxed(), 2 => expr(names, false), 1 => one_of("n/2;n-1;60").boxed()],
        || one_of("squares;cubes;primes;fibonacci;triangular;powers(2);powers(3)"),
    );
    let item = prop_oneof![
        1 => end(),
        3 => (one_of("0;1;1;1;2;n/3"), end()).prop_map(|(least, most)| format!("{least}..{most}")),
        1 => end().prop_map(|of| format!("divisors({of})")),
        2 => (family(), end(), any::<bool>()).prop_map(move |(family, to, open)| if open && endless { family } else { format!("{family} to {to}") }),
    ];
    prop::collection::vec(item, 1..3).prop_map(|items| items.join(", "))
}

fn condition(names: &'static str) -> impl Strategy<Value = String> {
    prop_oneof![Just(String::new()), expr(names, false).prop_map(|guard| format!(" if {guard}"))]
}

/// Rules of every form. Many have faults or cycles, but none lets a number grow far.
fn any_rule() -> impl Strategy<Value = String> {
    let take = (
        one_of(";;;all but ;1, all but "),
        set("n", true),
        prop_oneof![condition("n;k").boxed(), condition("k").boxed()],
    );
    let looped = |results, outer, inner| {
        (one_of(results), set(outer, false), condition(inner))
            .prop_map(|(result, set, guard)| format!("{result} for k in {set}{guard}"))
    };
    let plain = |results, names| (one_of(results), condition(names)).prop_map(|(result, guard)| result + &guard);
    let heap = prop_oneof![
        3 => looped("n-k;n-k;n-k-1;n-2*k-1;n-1-k*k;n/(k+1)-1;[k-1, n-k-1];[k%3, n-k-4];[k-1, k-1, n-2*k];[n/2-1 for i in 1..k];[n-i-1 for i in k..3];k", "n", "n;k"),
        2 => plain("n-1;n-3;n/2-1;[];[n/2-1, n/3-1];(n+5)%23;n-1-j-k for j in 0..1 for k in j..n/4", "n"),
    ];
    let pair = prop_oneof![
        3 => looped("(n-k,m);(n,m-k);(n-k,m-k);(n-k-1,min(2*k,9));(n-2*k-1,min(m,9)+k%4);(m-k,n);[(k-1,m), (n-k-1,m)];(n-1,m-k)", "n;m", "n;m;k"),
        1 => plain("(n-1,m+1);(n,m-2);[];(m,n-1)", "n;m"),
    ];
    prop_oneof![
        take.prop_map(|(but, set, guard)| format!("take {but}{set}{guard}")),
        prop::collection::vec(heap, 1..3).prop_map(|moves| format!("n -> {}", moves.join(" | "))),
        prop::collection::vec(pair, 1..3).prop_map(|moves| format!("(n,m) -> {}", moves.join(" | "))),
    ]
}

/// Rules that are codes, or nearly.
fn linear_rule() -> impl Strategy<Value = String> {
    let side = || one_of("k;k;n;n-k;2*k;k+1;n-2;n-k-1;n/2;(n-1)/2;n/3;0;1;3;7;12;min(n,5);abs(n-2*k);2*n;k%2");
    let test = move || (side(), one_of("<;<=;!=;!=;>;>=;=="), side()).prop_map(|(a, sign, b)| format!("{a}{sign}{b}"));
    let guard = prop_oneof![2 => Just(String::new()), 2 => test().prop_map(|test| format!(" if {test}")), 1 => (test(), one_of("and;or"), test()).prop_map(|(a, and, b)| format!(" if {a} {and} {b}"))];
    let results =
        one_of("n-k;n-k;k;k-1;n-k-2;[k, n-k];[k, n-k-1];[k, n-2-k];[k-1, n-k];[n-k, 0];[];[k, k];[1, n-k];n-2*k");
    let sets = one_of(
        "1..n;0..n;1..n-1;0..n-1;1..n/2;1..(n-1)/2;0..n-2;2..n+3;1..3;1,4;2;n;n-3..n;1..min(n,6);squares to 9;primes to n;1..n/3",
    );
    let clause = (results, sets, guard).prop_map(|(result, set, guard)| format!("{result} for k in {set}{guard}"));
    prop::collection::vec(clause, 1..3).prop_map(|moves| format!("n -> {}", moves.join(" | ")))
}

fn is_empty(part: &[i64]) -> bool {
    part.iter().all(|&coordinate| coordinate == 0)
}

/// The positions in a term's text, in rising order. A set or a code leaves out empty heaps, so they are left out here.
fn parts_of(text: &str, arity: usize) -> naive::Parts {
    let start = text.rsplit_once(" from ").unwrap().1;
    let numbers: Vec<i64> =
        start.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect();
    let mut parts: naive::Parts = numbers.chunks(arity).filter(|part| !is_empty(part)).map(Vec::from).collect();
    parts.sort();
    parts
}

fn check_position(
    solver: &mut Solver,
    rule: &Rule,
    program: &Program,
    start: &[i64],
    known: &mut HashMap<Vec<i64>, Option<u64>>,
) {
    let position = rule.position(&joined(written(start, start.len()), " ")).unwrap();
    let (answer, expected) = (solver.solve_listing(&position, usize::MAX), naive::value(program, start, known));
    assert_eq!(
        answer.as_ref().ok().map(|answer| answer.value.clone().unwrap()),
        expected.map(Into::into),
        "{position}: {answer:?}"
    );
    let Ok(answer) = answer else { return };
    let options = naive::options(program, start).unwrap();
    let mut xor = |parts: &&naive::Parts| {
        parts.iter().fold(0, |xor, part| xor ^ naive::value(program, part, known).unwrap()) == 0
    };
    let kept = |parts: &naive::Parts| parts.iter().filter(|part| !is_empty(part)).cloned().collect::<naive::Parts>();
    let reached =
        |moves: &[crate::Move]| moves.iter().map(|made| parts_of(&made.to(), start.len())).collect::<BTreeSet<_>>();
    assert_eq!(reached(&answer.winning_moves), options.iter().filter(&mut xor).map(kept).collect(), "{position}");
    let moves = solver.moves(&position, usize::MAX).unwrap();
    assert_eq!(reached(&moves), options.iter().map(kept).collect(), "{position}");
    for made in moves.iter().step_by(1 + moves.len() / 4) {
        assert_eq!(made.to().parse::<Position>().unwrap().to_string(), made.to());
        for typed in [made.to_string(), made.describe().into()] {
            assert_eq!(solver.read_move(&position, &typed).as_ref(), Ok(made), "{typed} in {position}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn compiled_expressions_agree_with_the_tree_and_with_their_printed_form(text in expr("a;b", true), a in -9..70i64, b in any::<i64>()) {
        let rule = format!("(a,b) -> (0,0) if {text}");
        let printed = rule.parse::<Rule>().unwrap().to_string();
        prop_assert_eq!(&printed.parse::<Rule>().unwrap().to_string(), &printed);
        let [typed, again] = [&rule, &printed].map(|rule| naive::program(rule).unwrap().clauses[0].guard.clone().unwrap());
        let expected = naive::evaluate(&typed, &[a, b]);
        prop_assert_eq!((typed.compile().value(&[a, b]).ok(), naive::evaluate(&again, &[a, b])), (expected, expected));
    }
}

#[test]
fn compiled_rules_agree_with_the_interpreter() {
    let cases = (any_rule(), prop::collection::vec((0..130i64, 0..9i64), 2));
    let solved = count_checked(500, cases, |(text, starts)| {
        // Constants that can never be taken are refused, and a set of constants is not a typed rule.
        let Ok(rule) = text.parse::<Rule>() else { return false };
        let Some(program) = rule.0.program().filter(|program| program.tree.is_none()) else { return false };
        assert_eq!(rule.to_string().parse::<Rule>().unwrap().to_string(), rule.to_string());
        let (mut solver, mut known) = (Solver::default(), HashMap::new());
        let (found, positions): (Result<Vec<u64>, _>, Vec<Vec<i64>>) = match program.arity() {
            1 => (
                Solver::default().values(&rule, 130).map(|values| values.iter().collect()),
                (0..=130).map(|heap| vec![heap]).collect(),
            ),
            _ => (
                Solver::default().grid(&rule, 8).map(|grid| grid.iter().collect()),
                (0..81).map(|place| vec![place / 9, place % 9]).collect(),
            ),
        };
        let expected: Option<Vec<u64>> =
            positions.iter().map(|position| naive::value(&program, position, &mut known)).collect();
        assert_eq!(found.ok(), expected, "{rule}");
        for (heap, other) in starts {
            let start = if program.arity() == 1 { vec![heap] } else { vec![heap % 12, other] };
            check_position(&mut solver, &rule, &program, &start, &mut known);
        }
        expected.is_some()
    });
    assert!(solved >= 150, "{solved}");
}

#[test]
fn a_filter_passes_the_members_that_the_condition_does() {
    let edges = select(vec![0, -100, 46_300, 1 << 30, i64::from(i32::MAX) - 300, i64::from(i32::MIN)]);
    let cases = (prop_oneof![expr("n;k;k", false), expr("n;k;k", true)], edges.clone(), edges, 0..300i64);
    let filtered = count_checked(3000, cases, |(text, n, first, more)| {
        let Ok(rule) = format!("(n,k) -> (0,0) if {text}").parse::<Rule>() else { return false };
        let program = rule.0.program().unwrap();
        let condition = program.clauses[0].guard.as_ref().unwrap();
        let (n, count) = (n + more, 1 + more as usize % BLOCK);
        let (mut columns, mut passing, work) = (Vec::new(), [0; BLOCK], crate::base::job::Work::new(Job::new()));
        let Some(filter) = Filter::new(condition, 1).filter(|_| condition.uses(1)) else { return false };
        if filter.prepare(&[n], (first, first + count as i64 - 1), &mut columns).is_none() {
            return false;
        }
        let len = filter.apply(first as i32, count, &mut columns, &mut passing, &work);
        let holds = |&turn: &i32| naive::evaluate(condition, &[n, first + i64::from(turn)]).unwrap() != 0;
        assert_eq!(passing[..len], Vec::from_iter((0..count as i32).filter(holds)), "{text}");
        true
    });
    assert!(filtered >= 600, "{filtered}");
}

#[test]
fn a_rule_that_is_recognised_has_that_games_moves_on_far_larger_heaps() {
    let recognised = count_checked(4000, (linear_rule(), 300..700usize), |(text, far)| {
        let rule: Rule = text.parse().unwrap();
        let (table_rule, program) = (rule.0.table_rule().unwrap(), rule.0.program().unwrap());
        let Some(heap_rule) = table_rule.heap_rule() else { return false };
        for heap in (0..30).chain([far, far + 1]) {
            let mut coded = BTreeSet::new();
            heaps::options(heap_rule, heap, &mut |parts| {
                coded.insert(Vec::from_iter(parts.iter().map(|&part| part as i64)));
            });
            let typed = naive::options(&program, &[heap as i64]).unwrap();
            let typed = typed.into_iter().map(|parts| parts.concat().into_iter().filter(|&part| part > 0).collect());
            assert_eq!(coded, typed.collect::<BTreeSet<Vec<i64>>>(), "{rule} at {heap}");
        }
        true
    });
    assert!(recognised >= 200, "{recognised}");
}

#[test]
fn rules_that_amount_to_a_set_or_a_code_gain_its_proof() {
    let table = [
        ("take squares to 20", "take 1,4,9,16"),
        ("take 1..100 if k%30==1", "take 1,31,61,91"),
        ("take primes if k<=7 and k!=3", "take 2,5,7"),
        ("take 1..min(n,5)", "take 1..5"),
        ("take 1..n", "nim"),
        ("take 1..n if k!=2", "take all but 2"),
        ("take all but powers(10) to 1000", "take all but 1,10,100,1000"),
        ("take 1..3 if k<n", "0.222"),
        ("n -> n-1 | n-3 | n-4 if n>=4", "take 1,3,4"),
        ("n -> n-k for k in 5..10^12", "take 5..1000000000000"),
        ("x -> y for y in 0..x-1", "nim"),
        ("n -> [a, n-k-a] for k in 1..2 for a in 0..n-k", "0.77"),
        ("n -> [] if n==1 | n-2 | [a, n-3-a] for a in 0..n-3", "0.137"),
        ("n -> [a, n-a] for a in 1..(n-1)/2", "4!.0"),
        ("n -> [a, n-a] for a in 1..n-1 if a!=n-a", "4!.0"),
        ("n -> n-k for k in 1..n | [a, n-a] for a in 1..n/2", "4.[3]"),
    ];
    for (typed, same) in table {
        assert_eq!(
            typed.parse::<Rule>().unwrap().0.table_rule().unwrap().heap_rule(),
            Some(&heaps::rule(same)),
            "{typed}"
        );
    }
    assert_eq!(crate::period("take squares to 20").unwrap().status, Status::Proved);
    assert_eq!(
        crate::solve("n -> [a, n-k-a] for k in 1..2 for a in 0..n-k from 10^100").unwrap().value,
        Some(1.into())
    );
    // Each of these looks like a code on its first heaps.
    for typed in [
        "take 1..2 if n!=1000",
        "take 1..n if k<=900 or k>n-5",
        "take 1, n/500",
        "n -> n-1 | a for a in 0..2*n if 198*n<100*a<199*n",
    ] {
        assert_eq!(typed.parse::<Rule>().unwrap().0.table_rule().unwrap().heap_rule(), None, "{typed}");
    }
    assert_eq!(
        Solver::default().period(&"take powers(2)".parse().unwrap(), Some(1000)).unwrap().status,
        Status::Observed
    );
}

#[test]
fn long_tables_agree_with_a_search() {
    // The amounts are listed in stages, and the last rules give that up part of the way.
    for text in [
        "take squares",
        "take primes",
        "take triangular if k%3!=0",
        "take all but squares",
        "take squares, 1500..n",
        "take 1..n/2, n-1",
        "take 1..n/3",
        "take n/3..n/2",
        "n -> k for k in n/2-40..n-1-n%7",
        "take 1..n if xor(k,n)==k+n",
        "take cubes if 9/(k-2197)<5",
        "n -> n-1 | n/2 if n>0 | n/3 if n%3==0 and n>0",
        "n -> n/d-j for d in 2..5,9 for j in 0,3 if n>d",
        "take 1,2,700 if (n+k)%7!=3",
        "n -> n-2 | n+1 if n==1301 | 7 if n>7 and 900/(n-3000)!=1",
    ] {
        let (rule, program) = (text.parse().unwrap(), naive::program(text).unwrap());
        let (mut search, mut work): (super::RuleSearch, _) =
            (crate::engine::cache::Cached::new(&program), crate::base::job::Work::new(Job::new()));
        search.make_room(&[5000], &work);
        let searched: Result<Vec<u64>, _> =
            (0..=5000).map(|heap| search.value(&[heap], &mut work).map(u64::from)).collect();
        assert_eq!(Solver::default().values(&rule, 5000).map(|values| values.iter().collect()), searched, "{text}");
    }
}

/// The lines are long enough to be rays, and play leaves the box.
#[test]
fn large_grids_agree_with_the_interpreter() {
    let moves = [
        "(a-k,b) for k in 1..a",
        "(a,y) for y in 1..b-1",
        "(a-k,b-k) for k in 2..a",
        "(a-k,b+k) for k in 1..a",
        "(a+k,b-2*k) for k in 1..b/2 if a==0",
        "(x,b) for x in a/2..a-1",
        "(a,b-k) for k in 1..b if k%3!=1",
        "[(x,b), (a-x,b)] for x in 1..a-1",
        "[(0,y), (a,b-y)] for y in 1..b-1 if y%5>0",
        "(a/2,b) if a>0",
    ];
    let (mut dice, mut checked) = (fastrand::Rng::with_seed(16), 0);
    for _ in 0..12 {
        let text = format!("(a,b) -> {}", joined(dice.choose_multiple(moves, 3), " | "));
        let (rule, program, mut known) = (text.parse().unwrap(), naive::program(&text).unwrap(), HashMap::new());
        let positions = || (0..=44).flat_map(|a| (0..=44).map(move |b| [a, b]));
        let expected: Option<Vec<u64>> =
            positions().map(|position| naive::value(&program, &position, &mut known)).collect();
        assert_eq!(Solver::default().grid(&rule, 44).ok().map(|grid| grid.iter().collect()), expected, "{text}");
        if let Some(expected) = expected {
            let answer = Solver::default().solve(&rule.position("(44,44)").unwrap()).unwrap();
            assert_eq!(answer.value.unwrap().to_u64(), expected.last().copied(), "{text}");
            checked += 1;
        }
    }
    assert!(checked >= 8, "{checked}");
}

#[test]
fn expressions_mean_what_they_do_in_python() {
    let table = [
        ("-7/2", -4),
        ("7/-2", -4),
        ("-7%3", 2),
        ("7%-3", -2),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-0", 1),
        ("10-4-3", 3),
        ("2*7/4", 3),
        ("1<2<2", 0),
        ("3>2>1", 1),
        ("not 1==2", 1),
        ("0 or 5", 5),
        ("2 and 3", 3),
        ("0 and 1/0", 0),
        ("1 or 0 and 0", 1),
        ("5 xor 1+2", 6),
        ("min(4,2,9)", 2),
        ("gcd(-12,18)", 6),
        ("isqrt(24)", 4),
        ("isprime(2^61-1)", 1),
        ("popcount(-7)", 3),
        ("1e3 mod 7", 6),
    ];
    for (text, value) in table {
        let guard = naive::program(&format!("(a,b) -> (0,0) if {text}")).unwrap().clauses[0].guard.clone().unwrap();
        assert_eq!(guard.compile().value(&[]), Ok(value), "{text}");
    }
}

#[test]
fn divisors_of_small_and_large_numbers() {
    let (mut primes, mut found) = (Primes::default(), Vec::new());
    for number in (0..3000).chain([67 * 67, 1_000_003 * 1_000_003, 71 * 73 * 79, 999_983 * 1_000_003 * 6]) {
        found.clear();
        primes.divisors(number, &mut found);
        found.sort_unstable();
        let expected: BTreeSet<u64> = (1..=number.isqrt())
            .filter(|divisor| number % divisor == 0)
            .flat_map(|divisor| [divisor, number / divisor])
            .collect();
        assert!(found.iter().eq(&expected), "{number}");
    }
}

#[test]
fn a_fault_names_its_position_and_a_cycle_its_moves() {
    let table = [
        ("n -> n/(n-3) from 3", ErrorKind::Input, "division by zero at position 3, in `n/(n-3)`"),
        ("take 1..n if n%(k-2)==0 from 5", ErrorKind::Input, "with k = 2"),
        ("(a,b) -> (a-1,b*b) from (9,2)", ErrorKind::Size, "overflows 64 bits at position (4,4294967296)"),
        ("n -> n-2^(n-2) if n>0 from 1", ErrorKind::Input, "negative exponent at position 1"),
        ("n -> n/2 from 9", ErrorKind::Input, ": 0 -> 0"),
        ("n -> n/2 if n%2==0 | 3*n+1 if n%2==1 from 7", ErrorKind::Input, ": 4 -> 2 -> 1 -> 4"),
        ("(a,b) -> (b,a) from (1,2)", ErrorKind::Input, ": (1,2) -> (2,1) -> (1,2)"),
        ("n -> (n+1)%1000 from 0", ErrorKind::Input, "in 1000 moves"),
        ("n -> n+1 from 0", ErrorKind::Memory, "memory limit"),
        ("take 1..n/2 from 10^18", ErrorKind::Size, "limit of 10^8"),
        ("n -> k for k in 0..10^18 if k<n and k%2==0 from 5", ErrorKind::Size, "limit of 10^8"),
        ("take squares from 10^18", ErrorKind::Size, "does not fit"),
        ("n -> [n-1 for i in 1..10^9+1] from 1", ErrorKind::Size, "the player to move wins"),
    ];
    for (text, kind, said) in table {
        let mut solver = Solver::new(Job::new().memory(20 << 20));
        for _ in 0..2 {
            let error = solver.solve(&text.parse().unwrap()).unwrap_err();
            assert!(error.kind() == kind && error.message().contains(said), "{text}: {error:?}");
        }
    }
}

#[test]
fn only_positions_that_play_reaches_matter() {
    let solve = |text: &str| crate::solve(text).map(|answer| (answer.outcome, answer.parts[0].ground)).unwrap();
    assert_eq!(solve("n -> n-2 if 10/(n-3)>-99 from 100000"), (Outcome::P, Ground::Search));
    assert_eq!(solve("n -> n/2 if n>0 | n/3 if n>0 from 10^18").1, Ground::Search);
    assert_eq!(solve("n -> n/d for d in divisors(n) if d>1 from 1000000016000000063"), (Outcome::N, Ground::Search));
    assert_eq!(solve("take divisors(n) if k<n from 20000"), (Outcome::N, Ground::Table));
}

#[test]
fn a_chain_may_be_millions_deep_and_may_climb() {
    assert_eq!(crate::solve("(a,b) -> (a-1,b+1) from (2000001,0)").unwrap().value, Some(1.into()));
    assert_eq!(crate::solve("n -> n+1 if n<2000000 from 0").unwrap().value, Some(0.into()));
}

#[test]
fn a_search_with_no_box_agrees_with_one_that_has() {
    let rule: Rule = WYTHOFF.parse().unwrap();
    let grid = Solver::default().grid(&rule, 40).unwrap();
    let program = naive::program(WYTHOFF).unwrap();
    let (mut search, mut work): (super::RuleSearch, _) =
        (crate::engine::cache::Cached::new(&program), crate::base::job::Work::new(Job::new()));
    assert_eq!(search.value_within(&[40, 37], 500, &mut work), Ok(None));
    for (a, b) in [(40, 37), (13, 40), (0, 0)] {
        assert_eq!(search.value(&[a, b], &mut work).ok().map(u64::from), grid.get(&[a as u64, b as u64]));
    }
}

#[test]
fn names_and_files_are_written_out() {
    let files = |path: &str| match path {
        "my game.txt" => Ok("# halves\r\nn ->\r\n  | n-1   # one\r\n  | [n/2 for i in 1..K-1] if n>0\r\n".into()),
        "bad.txt" => Ok("n -> n-1\n   | m-2".into()),
        "nested.txt" => Ok("rule bad.txt".into()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    };
    let parser = Parser::new().bind("J=2, K = J^2").unwrap().files(files);
    let read = |text: &str| {
        parser
            .position(text)
            .map(|position| position.to_string())
            .map_err(|error| (error.kind(), error.message().to_owned()))
    };
    assert_eq!(
        read("rule my game.txt from 5 + take J..K from 9").unwrap(),
        "n -> n-1 | [n/2 for i in 1..3] if n>0 from 5 + take 2..4 from 9"
    );
    assert_eq!(read("rule \"my game.txt\" from 5"), read("rule my game.txt from 5"));
    assert_eq!(
        read("rule bad.txt from 5"),
        Err((ErrorKind::Input, "bad.txt, line 2, column 6: there is no name `m`".into()))
    );
    assert!(read("rule nested.txt from 5").unwrap_err().1.contains("no file can be read"));
    assert_eq!(read("rule gone.txt from 5").unwrap_err().0, ErrorKind::Io);
    assert_eq!("rule bad.txt from 5".parse::<Position>().unwrap_err().kind(), ErrorKind::Input);
    assert!(
        Parser::new()
            .bind("k=3")
            .unwrap()
            .rule("take 1..9 if k<n")
            .unwrap_err()
            .message()
            .contains("also given a value")
    );
    for bad in ["K", "K=", "2=K", "K=1/0", "K=n", "min=3", "K=1 2", "K=1,K=2"] {
        assert_eq!(Parser::new().bind(bad).unwrap_err().kind(), ErrorKind::Input, "{bad}");
    }
}

#[test]
fn moves_on_tuples_as_people_type_them() {
    let read = |start: &str, typed| {
        let position = format!("(a,b) -> (a-1,b) | [(0,b), (a-1,0)] if b>0 | [] if a==b from {start}").parse().unwrap();
        Solver::default()
            .read_move(&position, typed)
            .map(|made| made.to().rsplit_once("from ").unwrap().1.to_owned())
            .map_err(|error| error.to_string())
    };
    for typed in ["(3,2) to (2,2)", "(2, 2)", "2 2", "3,2 -> 2,2", "to (2,2)"] {
        assert_eq!(read("(3,2)", typed).unwrap(), "(2,2)");
    }
    assert_eq!(read("(3,2)", "(3,2) to (2,0) (0,2)").unwrap(), "(0,2) (2,0)");
    assert_eq!(
        [read("(1,1)", "take all"), read("(1,1) (2,0)", "(1,1) to nothing")].map(Result::unwrap),
        ["[]", "(2,0)"]
    );
    for (typed, reason) in [("(1,2)", "no such move"), ("2", "not clear"), ("(9,9) to (8,9)", "no position (9,9)")] {
        assert!(read("(3,2)", typed).unwrap_err().contains(reason), "{typed}");
    }
}
