//! The shapes that the losing pairs of a game on two numbers tend to have.

use itertools::iproduct;
use num_integer::Integer;

use super::runs::in_words;
use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::ask::guess::table::Tabulation;
use crate::base::error::Result;

/// A numeration is followed this far, to see that its recurrence has settled.
const HORIZON: i128 = 1 << 100;

fn both(op: Op) -> Expr {
    op.of([Expr::Variable(0), Expr::Variable(1)])
}

/// The losing pairs that are in rising order, if they are few enough to be a sequence.
fn rising_pairs(table: &Tabulation) -> Vec<(i64, i64)> {
    let losing = table.entries().filter(|(point, cell)| *cell == 1 && point[0] <= point[1]);
    let pairs = Vec::from_iter(losing.map(|(point, _)| (point[0], point[1])));
    if pairs.len() <= 2 * table.sides[0] { pairs } else { Vec::new() }
}

/// Pairs whose differences rise by t, and which hold each large number once. Then the smaller has the slope α for which
/// 1/α + 1/(α+t) = 1, and by Skolem's theorem on complementary Beatty sequences only a whole offset is left to fit.
pub(super) fn beatty(finder: &mut Finder) -> Result<()> {
    let pairs = rising_pairs(&finder.fitted);
    let &[_, _, _, .., before, (smaller, larger)] = &pairs[..] else { return Ok(()) };
    let (difference, t) = (larger - smaller, larger - smaller - (before.1 - before.0));
    if t < 1 {
        return Ok(());
    }
    let (residue, d) = (difference % t, || Op::Abs.of([both(Op::Subtract)]));
    let root = Op::Isqrt.of([both(Op::Subtract).squared().times(t * t + 4)]);
    let floor =
        |offset: i64| root.clone().plus_times(2 - t, d()).plus(2 * residue * (t - 2) + 2 * t * offset).over(2 * t);
    let Some(unshifted) = finder.evaluate(&floor(0), &[smaller, larger])? else { return Ok(()) };
    let offset = smaller - unshifted;
    let on_curve = both(Op::Min).equals(floor(offset));
    let core = if t == 1 { on_curve } else { d().modulo(t).equals(residue).and(on_curve) };
    let slope = match t {
        1 => "the golden ratio".into(),
        2 => "the square root of 2".into(),
        _ => format!("(sqrt({})-{})/2", t * t + 4, t - 2),
    };
    let step = if t == 1 { "k".into() } else { format!("{t}*k") };
    let words = match (residue, offset) {
        (0, 0) => format!("the losing pairs are floor(k*x) and that plus {step}, in either order, where x is {slope}"),
        _ => format!(
            "the losing pairs are two Beatty sequences: their differences rise by {t}, and the smaller has {slope} as its slope"
        ),
    };
    finder.offer(core, Some(words)).map(drop)
}

/// Laws on the digits of a number that is written greedily in the terms of a recurrence.
pub(super) fn numerations(finder: &mut Finder) -> Result<()> {
    if !shifted_digits(finder)? {
        for axis in 0..2 {
            least_part(finder, axis)?;
        }
    }
    Ok(())
}

/// A numeration, as the arguments that follow the number in `zeckendorf`, and in words.
fn numeration(first: &[i64], weights: &[i64]) -> (Vec<Expr>, String) {
    if first == [1, 2] && weights == [1, 1] {
        return (Vec::new(), "Fibonacci numbers".into());
    }
    let mut terms = first.to_vec();
    for _ in 0..4 {
        terms.push(weights.iter().zip(terms.iter().rev()).map(|(weight, term)| weight * term).sum());
    }
    (vec![Expr::list(first.iter().copied()), Expr::list(weights.iter().copied())], in_words(&terms, weights, 0))
}

fn in_numeration(op: Op, number: Expr, arguments: &[Expr]) -> Expr {
    op.of([&[number], arguments].concat())
}

/// The smaller ends in an even number of zeros, and the larger has the same digits and one more zero.
fn shifted_digits(finder: &mut Finder) -> Result<bool> {
    let pairs = rising_pairs(&finder.fitted);
    let Some(&(_, second @ 2..=40)) = pairs.iter().find(|pair| pair.0 == 1) else { return Ok(false) };
    for (p, q) in iproduct!(1..=second, 1..=second).filter(|(p, q)| q <= p) {
        let (arguments, terms) = numeration(&[1, second], &[p, q]);
        let of_smaller = |op| in_numeration(op, both(Op::Min), &arguments);
        let core = of_smaller(Op::ZeckendorfZeros)
            .modulo(2)
            .equals(0)
            .and(both(Op::Max).equals(of_smaller(Op::ZeckendorfShift)));
        let words = format!(
            "a pair loses exactly when the smaller ends in an even number of zeros, and the larger has the same digits \
             and one more zero, where numbers are written greedily in {terms}"
        );
        if finder.offer(core, Some(words))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// One coordinate is a heap, and the position loses while the other is below the least part of that heap.
fn least_part(finder: &mut Finder, axis: usize) -> Result<()> {
    let table = &finder.fitted;
    let loses_after_a_win = |&(point, cell): &([i64; _], i64)| {
        let mut before = point;
        before[1 - axis] -= 1;
        cell == 1 && before[1 - axis] > 0 && table.get(&before) == Some(0)
    };
    if table.entries().any(|entry| loses_after_a_win(&entry)) {
        return Ok(());
    }
    let mut seen = Vec::new();
    for (q, p, c) in iproduct!(1..=4, 1..=12, [0, -1, 1, 2, -2, 3]).filter(|&(q, p, _)| p >= q && p.gcd(&q) == 1) {
        let Some(terms) = schwenk(p, q, c).filter(|terms| !seen.contains(terms)) else { continue };
        let (heap, other) = (Expr::Variable(axis), Expr::Variable(1 - axis));
        let (least, words) = if terms == (vec![1], vec![2]) {
            (Op::BitAnd.of([heap.clone(), Op::Minus.of([heap.clone()])]), "powers of 2".into())
        } else {
            let (arguments, words) = numeration(&terms.0, &terms.1);
            (Op::Min.of([in_numeration(Op::Zeckendorf, heap.clone(), &arguments)]), words)
        };
        seen.push(terms);
        // The other coordinate may be the limit on a move, or the last move, which sets the limit.
        for limit in
            [other.clone(), other.clone().plus(-1), other.clone().plus(1), other.clone().times(p).over(q).plus(c)]
        {
            let (name, limit_text) = (&finder.names.variables[axis], finder.names.text(&limit));
            let words = format!(
                "a position loses exactly when {name} is 0, or {limit_text} is less than the least part of {name}, \
                 written greedily as a sum of {words}"
            );
            if finder.offer(heap.clone().equals(0).or(limit.below(least.clone())), Some(words))? {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Schwenk's numeration for f(x) = p*x/q + c, in which every number is one sum of terms that each exceed f of the one
/// before. A term is the last, plus the least x with f(x) at least the last. Gives its first terms and its weights.
fn schwenk(p: i64, q: i64, c: i64) -> Option<(Vec<i64>, Vec<i64>)> {
    let (mut terms, mut lags) = (vec![1i128], vec![0]);
    while terms[terms.len() - 1] < HORIZON {
        let last = terms[terms.len() - 1];
        let place = terms.iter().position(|&term| i128::from(p) * term / i128::from(q) + i128::from(c) >= last)?;
        lags.push(terms.len() - place);
        terms.push(last + terms[place]);
    }
    let lag = lags[lags.len() - 1];
    let settled = (lags.iter().rposition(|&other| other != lag)? + 1).max(lag);
    let mut weights = vec![0; lag];
    weights[0] += 1;
    weights[lag - 1] += 1;
    let first = terms[..settled].iter().map(|&term| i32::try_from(term).ok().map(i64::from));
    Some((first.collect::<Option<_>>()?, weights))
}

/// The losing pairs are the points of a conic in the smaller and the larger number.
pub(super) fn conics(finder: &mut Finder) -> Result<()> {
    let pairs = rising_pairs(&finder.fitted);
    let Some(points) = pairs.last_chunk::<6>() else { return Ok(()) };
    let monomials = points.map(|(x, y)| [x * x, x * y, y * y, x, y]);
    finder.work.spend(10_000_000)?;
    for (xx, xy, yy) in iproduct!(0..=4, -8..=8, -4..=4).filter(|&(xx, xy, yy)| [xx, xy, yy] > [0; 3]) {
        for (x, y) in iproduct!(-12..=12, -12..=12) {
            let weights = [xx, xy, yy, x, y];
            let at =
                |point: &[i64; 5]| point.iter().zip(weights).map(|(monomial, weight)| monomial * weight).sum::<i64>();
            let level = at(&monomials[0]);
            if level.abs() > 64 || !monomials[1..].iter().all(|point| at(point) == level) {
                continue;
            }
            // A conic with no determinant is a pair of lines, which plainer conditions give.
            if level * (xy * xy - 4 * xx * yy) + xy * x * y - xx * y * y - yy * x * x == 0 {
                continue;
            }
            let is_symmetric = xx == yy && x == y;
            let [a, b] = if is_symmetric { [0, 1].map(Expr::Variable) } else { [Op::Min, Op::Max].map(both) };
            let (left, right) = sides(&weights, &a, &b);
            if finder.offer(left.equals(right.plus(level)), None)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// A polynomial in a², ab, b², a and b, as its positive terms and its negative ones.
pub(super) fn sides(weights: &[i64], a: &Expr, b: &Expr) -> (Expr, Expr) {
    let product = Op::Multiply.of([a.clone(), b.clone()]);
    let mut terms = Vec::from_iter(weights.iter().copied().zip([
        a.clone().squared(),
        product,
        b.clone().squared(),
        a.clone(),
        b.clone(),
    ]));
    if weights[0] == weights[2] && weights[1] == -2 * weights[0] {
        terms.splice(..3, [(weights[0], Op::Subtract.of([a.clone(), b.clone()]).squared())]);
    }
    let side = |sign: i64| {
        let kept = terms.iter().filter(|(weight, _)| weight * sign > 0);
        kept.fold(Expr::Number(0), |sum, (weight, term)| sum.plus_times(weight * sign, term.clone()))
    };
    (side(1), side(-1))
}
