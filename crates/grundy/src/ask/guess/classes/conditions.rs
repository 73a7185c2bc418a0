//! Conditions for P-positions: one test on entries of the bank, or a few clauses of one or two tests each.

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashSet};
use itertools::iproduct;
use num_integer::Integer;

use super::bank::{Bank, Row, sample};
use super::pairs::sides;
use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::ask::guess::table::Point;
use crate::base::error::Result;

const MOST_JUDGED: usize = 16;
const MOST_CLAUSES: usize = 4;
/// Of the clauses together.
const MOST_COST: usize = 24;
/// Tests up to this cost may stand in any clause. A dearer one must settle many points alone.
const CHEAP: usize = 3;
const MOST_DEAR_TESTS: usize = 400;
/// The points that clauses are chosen on. Those that they get wrong in the corner are added, for some rounds.
const COVER_POINTS: usize = 448;
const ROUNDS: usize = 5;
const ADDED_IN_A_ROUND: usize = 16;
const WORDS: usize = 8;

/// One bit for each point.
type Bits = [u64; WORDS];

#[derive(Clone, Copy)]
enum Test {
    Is(usize, i32),
    Below(usize, i32),
    Same(usize, usize),
    Less(usize, usize),
    /// A quadratic form in two entries is negative, so that their ratio is on one side of an irrational slope.
    Slope(usize, usize, [i64; 3]),
}

impl Test {
    fn entries(self) -> (usize, usize) {
        match self {
            Self::Is(a, _) | Self::Below(a, _) => (a, a),
            Self::Same(a, b) | Self::Less(a, b) | Self::Slope(a, b, _) => (a, b),
        }
    }

    fn cost(self, bank: &Bank) -> usize {
        let cost = |entry: usize| bank.entries[entry].cost;
        match self {
            Self::Is(a, number) => cost(a) + usize::from(number != 0),
            Self::Below(a, _) => cost(a) + 1,
            Self::Same(a, b) | Self::Less(a, b) => cost(a) + cost(b),
            Self::Slope(_, _, weights) => {
                4 + weights.iter().map(|weight| weight.unsigned_abs() as usize).sum::<usize>() / 3
            }
        }
    }

    /// A bit for each of up to 64 points, from the values of its entries there.
    #[inline(always)]
    fn mask(self, a: &[i32], b: &[i32]) -> u64 {
        fn pack(a: &[i32], b: &[i32], holds: impl Fn(i32, i32) -> bool) -> u64 {
            a.iter().zip(b).enumerate().fold(0, |mask, (place, (&a, &b))| mask | u64::from(holds(a, b)) << place)
        }
        match self {
            Self::Is(_, number) => pack(a, b, |a, _| a == number),
            Self::Below(_, number) => pack(a, b, |a, _| a < number),
            Self::Same(..) => pack(a, b, |a, b| a == b),
            Self::Less(..) => pack(a, b, |a, b| a < b),
            Self::Slope(_, _, [aa, ab, bb]) => pack(a, b, |a, b| {
                let (a, b) = (i64::from(a), i64::from(b));
                aa * a * a + ab * a * b + bb * b * b < 0
            }),
        }
    }

    fn expr(self, bank: &Bank) -> Expr {
        match self {
            Self::Is(a, number) => match bank.expr(a) {
                prime @ Expr::Apply(Op::Isprime, _) if number == 1 => prime,
                prime @ Expr::Apply(Op::Isprime, _) if number == 0 => prime.negated(),
                other => other.equals(i64::from(number)),
            },
            Self::Below(a, number) => bank.expr(a).below(i64::from(number)),
            Self::Same(a, b) => bank.expr(a).equals(bank.expr(b)),
            Self::Less(a, b) => bank.expr(a).below(bank.expr(b)),
            Self::Slope(a, b, weights) => {
                let (left, right) = sides(&weights, &bank.expr(a), &bank.expr(b));
                left.below(right)
            }
        }
    }
}

pub(super) fn short(finder: &mut Finder) -> Result<()> {
    search(finder, 4)
}

pub(super) fn long(finder: &mut Finder) -> Result<()> {
    search(finder, 5)
}

/// Calls `visit` with each test on entries of at most `cost`.
fn each_test(bank: &Bank, cost: usize, finder: &mut Finder, visit: &mut dyn FnMut(Test, u64)) -> Result<()> {
    let mut try_test = |test: Test| {
        let (a, b) = test.entries();
        visit(test, test.mask(&bank.rows[a], &bank.rows[b]));
    };
    let is_variable = |entry: &usize| !bank.entries[*entry].is_constant;
    for a in bank.up_to(cost).filter(is_variable) {
        finder.work.spend(2000)?;
        // Small numbers only: a test such as `n < 5000` would hide a long list of exceptions.
        let (least, most) =
            bank.rows[a].iter().fold((i32::MAX, i32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
        let last = if bank.entries[a].cost <= CHEAP { 7 } else { 3 };
        for number in least.max(-1)..=most.min(last) {
            try_test(Test::Is(a, number));
            if number > least + 1 || (number == 0 && least < 0) {
                try_test(Test::Below(a, number));
            }
        }
        for b in (a + 1..bank.up_to(cost + 1 + usize::from(cost < 5) - bank.entries[a].cost).end).filter(is_variable) {
            finder.work.spend(400)?;
            [Test::Same(a, b), Test::Less(a, b), Test::Less(b, a)].into_iter().for_each(&mut try_test);
        }
    }
    let find = |of: &dyn Fn(i64, i64) -> i64| {
        let row: Row = std::array::from_fn(|place| of(bank.points[place][0], bank.points[place][1]) as i32);
        bank.find(&row).filter(|_| finder.fitted.arity() == 2)
    };
    let pairs = [(find(&i64::max), find(&i64::min)), (find(&|a, _| a), find(&|_, b| b))];
    for (a, b) in pairs.into_iter().filter_map(|(a, b)| a.zip(b)) {
        for (aa, ab, bb) in iproduct!(1..=3i64, -6..=3i64, -6..=3i64) {
            let discriminant = ab * ab - 4 * aa * bb;
            if discriminant > 0 && discriminant.isqrt().pow(2) != discriminant && aa.gcd(&ab).gcd(&bb) == 1 {
                try_test(Test::Slope(a, b, [aa, ab, bb]));
            }
        }
    }
    Ok(())
}

fn search(finder: &mut Finder, cost: usize) -> Result<()> {
    let Some(mut bank) = Bank::new(finder, &|_| false) else { return Ok(()) };
    let losing = Test::Is(0, 1).mask(&bank.target, &bank.target);
    if losing == 0 || losing == u64::MAX {
        return finder.offer_any(i64::from(losing != 0).into(), None).map(drop);
    }
    bank.grow(cost, finder)?;
    let (mut exact, mut cheap) = (Vec::new(), Vec::new());
    let mut dear = HashMap::<u64, (usize, u32, Test), FixedState>::default();
    each_test(&bank, cost, finder, &mut |test, mask| {
        let cost = test.cost(&bank);
        if (mask == losing || mask == !losing) && exact.len() < 1 << 16 {
            exact.push((cost, test, mask == losing));
        }
        // The most points that it settles, on a side of it where they are all alike.
        let alike = [mask, !mask].into_iter().filter(|side| side & losing == 0 || side & !losing == 0);
        let settled = alike.map(u64::count_ones).max().unwrap_or(0);
        if cost <= CHEAP || matches!(test, Test::Slope(..)) {
            cheap.push(test);
        } else if (6..64).contains(&settled) && dear.get(&mask).is_none_or(|known| known.0 > cost) {
            dear.insert(mask, (cost, settled, test));
        }
    })?;
    exact.sort_by_key(|(cost, ..)| *cost);
    let known = finder.found.len();
    for (_, test, is_losing) in exact.into_iter().take(MOST_JUDGED) {
        let core = if is_losing { test.expr(&bank) } else { test.expr(&bank).negated() };
        if finder.found[known..].iter().all(|law| law.expr.size() > core.size() + 4) && finder.found.len() < known + 4 {
            finder.offer(core, None)?;
        }
    }
    if finder.found.len() > known {
        return Ok(());
    }
    let mut dear = Vec::from_iter(dear);
    dear.sort_by_key(|&(mask, (cost, settled, _))| (6 * cost as i64 - i64::from(settled), mask));
    cheap.extend(dear.into_iter().take(MOST_DEAR_TESTS).map(|(_, (.., test))| test));
    cheap.sort_by_key(|test| test.cost(&bank));
    by_clauses(&mut bank, &cheap, finder)
}

/// A test or its opposite, with the points where it holds.
#[derive(Clone, Copy)]
struct Literal {
    test: Test,
    is_negated: bool,
    cost: usize,
    bits: Bits,
}

fn both(a: &Bits, b: &Bits) -> Bits {
    std::array::from_fn(|word| a[word] & b[word])
}

fn count(bits: &Bits) -> usize {
    bits.iter().map(|word| word.count_ones() as usize).sum()
}

fn bits(test: Test, a: &[i32], b: &[i32]) -> Bits {
    let mut bits = Bits::default();
    for ((word, a), b) in bits.iter_mut().zip(a.chunks(64)).zip(b.chunks(64)) {
        *word = test.mask(a, b);
    }
    bits
}

fn by_clauses(bank: &mut Bank, tests: &[Test], finder: &mut Finder) -> Result<()> {
    let mut points = sample(finder, COVER_POINTS, &|_| false);
    for _ in 0..ROUNDS {
        let cells = Vec::from_iter(points.iter().map(|point| finder.fitted.get(point).unwrap_or(0) as i32));
        let [winning, losing] = [0, 1].map(|cell| bits(Test::Is(0, cell), &cells, &cells));
        let literals = literals(bank, tests, &points, finder)?;
        let mut cores = Vec::from_iter(cover(bank, &literals, losing, &winning, finder)?);
        cores.extend(cover(bank, &literals, winning, &losing, finder)?.map(Expr::negated));
        cores.sort_by_key(Expr::size);
        let before = points.len();
        for core in cores {
            let misses = finder.misses(&core, ADDED_IN_A_ROUND / 2)?;
            if misses.is_empty() && finder.offer(core, None)? {
                return Ok(());
            }
            points.extend(misses);
        }
        if points.len() == before || points.len() > 64 * WORDS {
            break;
        }
    }
    Ok(())
}

fn literals(bank: &mut Bank, tests: &[Test], points: &[Point], finder: &mut Finder) -> Result<Vec<Literal>> {
    let zeros = vec![0; points.len()];
    let all = bits(Test::Is(0, 0), &zeros, &zeros);
    let mut values = HashMap::<usize, Option<Vec<i32>>, FixedState>::default();
    let (mut seen, mut literals) = (HashSet::<Bits, FixedState>::from_iter([all, Bits::default()]), Vec::new());
    for &test in tests {
        let (a, b) = test.entries();
        for entry in [a, b] {
            if !values.contains_key(&entry) {
                values.insert(entry, bank.values(entry, points, finder)?);
            }
        }
        let (Some(a), Some(b)) = (&values[&a], &values[&b]) else { continue };
        let holds = bits(test, a, b);
        for (is_negated, bits) in [(false, holds), (true, both(&all, &holds.map(|word| !word)))] {
            if seen.insert(bits) {
                literals.push(Literal { test, is_negated, cost: test.cost(bank), bits });
            }
        }
    }
    Ok(literals)
}

/// Covers the `wanted` points greedily with clauses that hold at no `forbidden` one.
fn cover(
    bank: &Bank,
    literals: &[Literal],
    mut wanted: Bits,
    forbidden: &Bits,
    finder: &mut Finder,
) -> Result<Option<Expr>> {
    let (mut whole, mut spent) = (Expr::Number(0), 0);
    let game_value = |covered: usize, cost: usize| 1000 * covered / (cost + 8);
    for clauses_left in (1..=MOST_CLAUSES).rev() {
        let least = count(&wanted).div_ceil(2 * clauses_left - 1);
        let mut useful = Vec::from_iter(literals.iter().map(|literal| (count(&both(&literal.bits, &wanted)), literal)));
        useful.retain(|(covered, _)| *covered >= least);
        useful.sort_by_key(|(covered, _)| usize::MAX - covered);
        let (mut best, mut best_worth) = (Vec::new(), 0);
        for (place, &(covered, one)) in useful.iter().enumerate() {
            let wrong = both(&one.bits, forbidden);
            if count(&wrong) == 0 && game_value(covered, one.cost) > best_worth {
                (best, best_worth) = (vec![one], game_value(covered, one.cost));
            } else if count(&wrong) > 0 && game_value(covered, one.cost + 2) > best_worth {
                finder.work.spend(10 * place as u64)?;
                for &(_, other) in
                    useful[..place].iter().filter(|(_, other)| other.bits.iter().zip(&wrong).all(|(a, b)| a & b == 0))
                {
                    let covered = count(&both(&both(&one.bits, &other.bits), &wanted));
                    if covered >= least && game_value(covered, one.cost + other.cost) > best_worth {
                        (best, best_worth) = (vec![other, one], game_value(covered, one.cost + other.cost));
                    }
                }
            }
        }
        spent += best.iter().map(|literal| literal.cost).sum::<usize>();
        if best.is_empty() || spent > MOST_COST {
            break;
        }
        let (mut clause, mut holds) = (Expr::Number(1), wanted);
        for literal in best {
            let test = literal.test.expr(bank);
            clause = clause.and(if literal.is_negated { test.negated() } else { test });
            holds = both(&holds, &literal.bits);
        }
        (whole, wanted) = (whole.or(clause), both(&wanted, &holds.map(|word| !word)));
        if count(&wanted) == 0 {
            return Ok(Some(whole));
        }
    }
    Ok(None)
}
