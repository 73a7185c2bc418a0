//! Laws that are put together from the laws of simpler tables.

use super::Tier;
use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::ask::guess::table::Tabulation;
use crate::base::error::Result;

const MOST_VALUES: i64 = 5;

/// The core of a derived table's law, unless it calls itself, which would mean something else in this table.
fn plain_core(finder: &mut Finder, derive: &dyn Fn(&Tabulation) -> Tabulation, last: Tier) -> Result<Option<Expr>> {
    Ok(finder.law_of(derive, last)?.map(|law| law.core).filter(|core| !core.has(Op::Own)))
}

/// The table is made of equal blocks, so only the quotients of the coordinates matter.
pub(super) fn blocks(finder: &mut Finder) -> Result<()> {
    let table = &finder.fitted;
    let is_blocked = |&size: &i64| {
        table.entries().all(|(point, cell)| {
            table.get(&point.map(|coordinate| coordinate / size * size)).is_none_or(|corner| corner == cell)
        })
    };
    let Some(size) = (2..=table.sides[0].min(128) as i64 / 8).rev().find(is_blocked) else { return Ok(()) };
    let shrunk = |whole: &Tabulation| {
        let first = Vec::from_iter(whole.first.iter().map(|first| first / size));
        let sides = Vec::from_iter(whole.sides.iter().map(|side| side / size as usize));
        let mut table = Tabulation::empty(&first, &sides, whole.is_outcomes);
        whole.entries().for_each(|(point, cell)| table.set(point.map(|coordinate| coordinate / size), cell));
        table
    };
    let quotients = Vec::from_iter((0..table.arity()).map(|axis| Expr::Variable(axis).over(size)));
    let Some(law) = finder.law_of(&shrunk, Tier::Long)? else { return Ok(()) };
    let core = law.expr.substituted(&quotients).rewritten(&|node| match node {
        Expr::Apply(Op::Own, arguments) => {
            Op::Own.of(Vec::from_iter(arguments.into_iter().map(|each| each.times(size))))
        }
        _ => node,
    });
    finder.offer(core, None).map(drop)
}

/// There are few values, and a condition says where each occurs.
pub(super) fn by_value(finder: &mut Finder) -> Result<()> {
    let largest = finder.fitted.largest();
    if largest >= MOST_VALUES || !finder.is_bounded() {
        return Ok(());
    }
    // A value that is hard to tell from the rest may be easy once others are set aside.
    let (mut open, mut cases) = (Vec::from_iter(0..=largest), Vec::new());
    'next: while open.len() > 1 {
        for place in 0..if open.len() == 2 { 1 } else { open.len() } {
            let value = open[place];
            let marked = |whole: &Tabulation| {
                whole.mapped(true, &mut |_, cell| open.contains(&cell).then_some((cell == value).into()))
            };
            if let Some(test) = plain_core(finder, &marked, Tier::Short)? {
                cases.push((test, open.remove(place)));
                continue 'next;
            }
        }
        return Ok(());
    }
    let core = cases.into_iter().rev().fold(open[0].into(), |rest, (test, value)| test.choose(value.into(), rest));
    finder.offer(core, None).map(drop)
}

/// A residue, or the order of two coordinates, chooses among laws.
pub(super) fn by_residue(finder: &mut Finder) -> Result<()> {
    let (arity, x) = (finder.fitted.arity(), Expr::Variable);
    let sum = || (1..arity).fold(x(0), |sum, axis| sum.plus_times(1, x(axis)));
    // Each selector as an expression, as a function, and with the number of its cases.
    type Selector = (Expr, Box<dyn Fn(&[i64]) -> i64>, i64);
    let mut selectors: Vec<Selector> = Vec::new();
    for modulus in if arity == 1 { 2..=4 } else { 2..=2 } {
        selectors.push((sum().modulo(modulus), Box::new(move |point| point.iter().sum::<i64>() % modulus), modulus));
    }
    for axis in (0..arity).filter(|_| arity > 1) {
        selectors.push((x(axis).modulo(2), Box::new(move |point| point[axis] % 2), 2));
    }
    if arity == 2 {
        selectors.push((x(0).below(x(1)), Box::new(|point| (point[0] < point[1]).into()), 2));
        let smaller = Op::Min.of([x(0), x(1)]).modulo(2);
        selectors.push((smaller, Box::new(|point| point[0].min(point[1]) % 2), 2));
        let both = x(0).modulo(2).plus_times(1, x(1).modulo(2));
        selectors.push((both, Box::new(|point| point[0] % 2 + point[1] % 2), 3));
    }
    'selectors: for (selector, case_of, count) in selectors {
        let mut core = None;
        for case in 0..count {
            let part = |whole: &Tabulation| {
                whole.mapped(whole.is_outcomes, &mut |point, cell| (case_of(point) == case).then_some(cell))
            };
            let last = if selector.is_condition() { Tier::Long } else { Tier::Short };
            let Some(law) = plain_core(finder, &part, last)? else { continue 'selectors };
            let test = if selector.is_condition() { selector.clone() } else { selector.clone().equals(case) };
            core = Some(match core {
                Some(rest) => finder.choose(test, law, rest),
                None => law,
            });
        }
        if let Some(core) = core
            && finder.offer(core, None)?
        {
            break;
        }
    }
    Ok(())
}

/// The last digit of the value in some base has one law, and the digits before it have another.
pub(super) fn by_digit(finder: &mut Finder) -> Result<()> {
    for base in (2..=4).take_while(|&base| finder.fitted.largest() >= 4 * base).collect::<Vec<i64>>() {
        let digit = |op: Op| move |whole: &Tabulation| whole.mapped(false, &mut |_, cell| op.on_words(cell, base));
        if let Some(high) = plain_core(finder, &digit(Op::Divide), Tier::Short)?
            && let Some(low) = plain_core(finder, &digit(Op::Remainder), Tier::Long)?
            && finder.offer(high.times(base).plus_times(1, low), None)?
        {
            break;
        }
    }
    Ok(())
}
