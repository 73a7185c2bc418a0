//! Laws that give a position's value from that of a much smaller one.

use itertools::Itertools;

use super::Tier;
use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::ask::guess::table::Tabulation;
use crate::base::error::Result;

/// Up to this modulus a heap may shrink by any ratio. Past it, only by division.
const FREE_MODULUS: i64 = 20;
/// Prime powers are tried freely too, since laws on digits need several digits at once.
const DIGIT_MODULI: [i64; 7] = [24, 25, 27, 32, 36, 64, 81];
const LAST_MODULUS: i64 = 256;
/// A look-up table has fewer entries than this.
const MOST_KEYS: usize = 16;
const MOST_BRANCHES: usize = 40;

/// How a value follows from a smaller position's.
#[derive(Clone)]
enum Map {
    /// `factor * smaller + slope * k + constant`, where k is the heap divided by the modulus.
    Affine {
        factor: i64,
        slope: i64,
        constant: i64,
    },
    Lookup(Vec<i64>),
}

impl Map {
    /// The map that explains every sample of `(k, smaller, value)`.
    fn fit(samples: &mut dyn FnMut(usize) -> Option<(i64, i64, i64)>, may_look_up: bool) -> Option<Self> {
        let ((k0, smaller0, value0), (k1, smaller1, value1)) = (samples(0)?, samples(1)?);
        for factor in [1, 2, 3, 4, -1] {
            let rest = |smaller: i64, value: i64| value.saturating_sub(factor * smaller);
            let slope = if k1 == k0 { 0 } else { (rest(smaller1, value1) - rest(smaller0, value0)) / (k1 - k0) };
            let constant = rest(smaller0, value0) - slope * k0;
            let mut all = (1..).map_while(&mut *samples);
            if slope.abs() <= 8 && all.all(|(k, smaller, value)| rest(smaller, value) == slope * k + constant) {
                return Some(Self::Affine { factor, slope, constant });
            }
        }
        let mut entries = [None; MOST_KEYS];
        for (_, smaller, value) in (0..).map_while(samples) {
            if !may_look_up || *entries.get_mut(smaller as usize)?.get_or_insert(value) != value {
                return None;
            }
        }
        let len = entries.iter().rposition(Option::is_some)? + 1;
        Some(Self::Lookup(entries[..len].iter().map(|entry| entry.unwrap_or(0)).collect()))
    }

    fn of(&self, arguments: Vec<Expr>, k: Expr) -> Expr {
        let smaller = Op::Own.of(arguments);
        match self {
            Self::Affine { factor: factor @ 1.., slope, constant } => {
                smaller.times(*factor).plus_times(*slope, k).plus(*constant)
            }
            Self::Affine { factor, slope, constant } => k.affine(*slope, *constant).plus_times(*factor, smaller),
            Self::Lookup(entries) => smaller.pick(entries),
        }
    }
}

/// For heaps `modulus * k + residue`, each residue is linear in k, or a map of the value of a heap `a * k + c`.
pub(super) fn by_residue(finder: &mut Finder) -> Result<()> {
    let near_hints = Vec::from_iter(finder.hints.iter().flat_map(|hint| hint - 1..=hint + 1));
    for modulus in (2..=LAST_MODULUS).take_while(|modulus| 12 * modulus <= finder.fitted.len() as i64).collect_vec() {
        let is_free = modulus <= FREE_MODULUS || DIGIT_MODULI.contains(&modulus) || near_hints.contains(&modulus);
        if let Some(core) = residue_law(finder, modulus, is_free)?
            && core.has(Op::Own)
            && finder.offer(core, None)?
        {
            break;
        }
    }
    Ok(())
}

/// The first and the last k that a branch is fitted to.
fn quotients(finder: &Finder, modulus: i64) -> (i64, i64) {
    let table = &finder.fitted;
    let skipped = finder.near.min(4 * modulus + 32).min(table.len() as i64 / 4);
    (((table.first[0] + skipped) / modulus + 1).max(3 + table.first[0]), (table.last(0) + 1) / modulus - 1)
}

fn residue_law(finder: &mut Finder, modulus: i64, is_free: bool) -> Result<Option<Expr>> {
    let (first, last) = quotients(finder, modulus);
    if last < first + 6 {
        return Ok(None);
    }
    let mut branches: Vec<(Expr, Vec<i64>)> = Vec::new();
    let mut open = Vec::new();
    for residue in 0..modulus {
        match linear(&finder.fitted, modulus, residue, (first, last)) {
            Some(law) => match branches.iter_mut().find(|(known, _)| *known == law) {
                Some((_, residues)) => residues.push(residue),
                None => branches.push((law, vec![residue])),
            },
            None => open.push(residue),
        }
    }
    while let Some(&residue) = open.first() {
        // Of the ways to write the branch, the one that serves the most residues.
        let mut best: Option<(Expr, Vec<i64>)> = None;
        for (law, least_residue) in recursive(finder, modulus, residue, is_free)? {
            let mut served = vec![residue];
            for &other in open[1..].iter().filter(|&&other| other >= least_residue) {
                if serves(finder, &law, modulus, other, (first, last))? {
                    served.push(other);
                }
            }
            if best.as_ref().is_none_or(|(known, most)| (served.len(), known.size()) > (most.len(), law.size())) {
                best = Some((law, served));
            }
        }
        let Some((law, served)) = best.filter(|_| branches.len() < MOST_BRANCHES) else { return Ok(None) };
        open.retain(|residue| !served.contains(residue));
        branches.push((law, served));
    }
    let test = |residues: &[i64]| {
        Expr::Variable(0).modulo(modulus).flagged(&Vec::from_iter((0..modulus).map(|each| residues.contains(&each))))
    };
    branches.sort_by_key(|(law, residues)| (residues.len(), law.has(Op::Own)));
    let Some((mut core, _)) = branches.pop().filter(|_| branches.len() < MOST_BRANCHES) else { return Ok(None) };
    for (law, residues) in branches.into_iter().rev() {
        core = test(&residues).choose(law, core);
    }
    Ok(Some(if finder.fitted.is_outcomes { core.giving(1) } else { core }))
}

fn serves(finder: &mut Finder, law: &Expr, modulus: i64, residue: i64, (first, last): (i64, i64)) -> Result<bool> {
    for k in first..=last {
        if !finder.gives(law, &[modulus * k + residue])? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn linear(table: &Tabulation, modulus: i64, residue: i64, (first, last): (i64, i64)) -> Option<Expr> {
    let at = |k: i64| table.at(modulus * k + residue);
    let slope = at(first + 1)? - at(first)?;
    let constant = at(first)?.checked_sub(slope.checked_mul(first)?)?;
    (first..=last).all(|k| at(k) == Some(slope.saturating_mul(k).saturating_add(constant))).then(|| {
        match slope % modulus {
            0 => Expr::Variable(0).affine(slope / modulus, constant - slope / modulus * residue),
            _ => Expr::Variable(0).over(modulus).affine(slope, constant),
        }
    })
}

/// The ways to write one recursive branch that fits a residue, each with the least residue that it may serve.
fn recursive(finder: &mut Finder, modulus: i64, residue: i64, is_free: bool) -> Result<Vec<(Expr, i64)>> {
    let ((first, last), may_look_up) = (quotients(finder, modulus), finder.is_bounded());
    let (heap, k) = (|| Expr::Variable(0), || Expr::Variable(0).over(modulus));
    // Heaps `a * k + c`, with the likeliest first. Last come the two heaps just before, if they have the same k.
    let mut smaller = Vec::new();
    for a in 1..if is_free { modulus } else { 2 } {
        let (middle, reach) = (residue * a / modulus, if modulus <= FREE_MODULUS { a + 2 } else { 3 });
        smaller.extend((0..=2 * reach).map(|step| (a, middle + if step % 2 == 0 { step / 2 } else { -step / 2 - 1 })));
    }
    smaller.extend((1..=residue.min(2)).filter(|_| is_free).map(|back| (modulus, residue - back)));
    for (a, c) in smaller {
        let (table, mut steps) = (&finder.fitted, 0);
        let mut samples = |place: usize| {
            let k = Some(first + place as i64).filter(|&k| k <= last)?;
            steps += 1;
            Some((k, table.at(a * k + c).unwrap_or(0), table.at(modulus * k + residue)?))
        };
        let map = Map::fit(&mut samples, may_look_up);
        finder.work.spend(20 * steps)?;
        let Some(map) = map else { continue };
        if a == modulus {
            return Ok(vec![(map.of(vec![heap().plus(c - residue)], k()), residue - c)]);
        }
        let mut forms = vec![k().affine(a, c), heap().plus_times(a - modulus, k()).plus(c - residue)];
        forms.extend((0..modulus).map(|extra| heap().affine(a, c * modulus - a * residue + extra).over(modulus)));
        return Ok(forms.into_iter().map(|form| (map.of(vec![form], k()), 0)).collect());
    }
    Ok(Vec::new())
}

/// Each new largest value is the next number. Between them, the sequence repeats itself from one more than that
/// value back, so that striking out the new values leaves the same sequence.
pub(super) fn fractal(finder: &mut Finder) -> Result<()> {
    let running_largest = |table: &Tabulation| {
        let mut largest = 0;
        table.mapped(false, &mut |_, value| {
            largest = largest.max(value);
            Some(largest)
        })
    };
    let (table, largest) = (&finder.fitted, running_largest(&finder.fitted));
    let fits = |heap: i64| match largest.at(heap) {
        Some(top) if Some(top) == largest.at(heap - 1) => table.at(heap) == table.at(heap - top - 1),
        _ => true,
    };
    let heaps = || table.first[0] + finder.near..=table.last(0);
    if !heaps().all(fits) || heaps().all(|heap| table.at(heap) == largest.at(heap)) || finder.is_bounded() {
        return Ok(());
    }
    let Some(law) = finder.law_of(&running_largest, Tier::Long)?.filter(|law| !law.core.has(Op::Own)) else {
        return Ok(());
    };
    let (heap, top) = (Expr::Variable(0), law.core);
    let rises = Op::Greater.of([top.clone(), top.substituted(&[heap.clone().plus(-1)])]);
    let back = Op::Own.of([heap.plus_times(-1, top.clone()).plus(-1)]);
    finder.offer(rises.choose(top, back), None).map(drop)
}

/// For tuples: the last digits of the coordinates choose a constant, or a map of the value at the digits before them.
pub(super) fn on_digits(finder: &mut Finder) -> Result<()> {
    let arity = finder.fitted.arity();
    for base in [2, 3, 4].into_iter().filter(|&base: &i64| base.pow(arity as u32) <= 27) {
        let mut branches: Vec<(Expr, Vec<bool>)> = Vec::new();
        let cases = (0..arity).map(|_| 0..base).multi_cartesian_product().collect_vec();
        for (case, digits) in cases.iter().enumerate() {
            let Some(law) = digit_branch(finder, base, digits)? else { break };
            if branches.iter().all(|(known, _)| *known != law) {
                branches.push((law.clone(), vec![false; cases.len()]));
            }
            branches.iter_mut().for_each(|(known, flags)| flags[case] = *known == law);
            if case + 1 < cases.len() {
                continue;
            }
            let case = (0..arity)
                .fold(Expr::Number(0), |case, axis| case.times(base).plus_times(1, Expr::Variable(axis).modulo(base)));
            let last = branches.remove(branches.len() - 1).0;
            let core = branches
                .iter()
                .rev()
                .fold(last, |rest, (law, flags)| case.clone().flagged(flags).choose(law.clone(), rest));
            let core = if finder.fitted.is_outcomes { core.giving(1) } else { core };
            if core.has(Op::Own) && finder.offer(core, None)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn digit_branch(finder: &mut Finder, base: i64, digits: &[i64]) -> Result<Option<Expr>> {
    let table = &finder.fitted;
    let is_case = |point: &[i64]| {
        digits.iter().zip(point).all(|(digit, coordinate)| *coordinate >= 2 * base && coordinate % base == *digit)
    };
    let cells = Vec::from_iter(table.entries().filter(|(point, _)| is_case(point)));
    finder.work.spend(200 * table.len() as u64)?;
    let Some(&(_, usual)) = cells.first() else { return Ok(None) };
    if cells.iter().all(|&(_, cell)| cell == usual) {
        return Ok(Some(usual.into()));
    }
    for offsets in digits.iter().map(|_| [0, 1, -1]).multi_cartesian_product() {
        let mut samples = |place: usize| {
            let (point, cell) = cells.get(place)?;
            let smaller =
                table.place(point.iter().zip(&offsets).map(|(coordinate, offset)| coordinate / base + offset));
            Some((0, smaller.and_then(|place| table.cell(place)).unwrap_or(0), *cell))
        };
        if let Some(map) = Map::fit(&mut samples, finder.is_bounded()) {
            let arguments =
                offsets.iter().enumerate().map(|(axis, &offset)| Expr::Variable(axis).over(base).plus(offset));
            return Ok(Some(map.of(arguments.collect(), Expr::Number(0))));
        }
    }
    Ok(None)
}
