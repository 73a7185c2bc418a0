//! Sequences that change seldom: the rare P-positions, or the starts of the runs of equal values, obey a recurrence.

use super::periodic;
use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::base::error::Result;
use crate::base::words::joined;

const MOST_TERMS: usize = 2000;
const LAST_DIVISOR: i64 = 200;
const LONGEST_LAG: usize = 12;
/// The terms that a recurrence must give, beyond those that fixed its constants.
const CONFIRMATIONS: usize = 2;

pub(super) fn propose(finder: &mut Finder) -> Result<()> {
    let table = finder.fitted.clone();
    let heaps = || table.first[0]..=table.last(0);
    let starts = Vec::from_iter(heaps().skip(1).filter(|&heap| table.at(heap) != table.at(heap - 1)));
    if starts.len() > MOST_TERMS.min(table.len() / 3) {
        return Ok(());
    }
    for rare in [1, 0].into_iter().filter(|_| table.is_outcomes) {
        let members = Vec::from_iter(heaps().filter(|&heap| table.at(heap) == Some(rare)));
        if members.len() > starts.len() + 16 {
            continue;
        } else if rare == 1 && orbit(finder, &members)? {
            return Ok(());
        }
        for (terms, words) in recurrences(&members, finder.near + table.first[0]) {
            let core = Op::In.of([Expr::Variable(0), terms]);
            let words = format!("the {} heaps are {words}", if rare == 1 { "losing" } else { "winning" });
            if finder.offer(if rare == 1 { core } else { core.negated() }, Some(words))? {
                return Ok(());
            }
        }
    }
    for (terms, words) in recurrences(&starts, finder.near + table.first[0]) {
        // The value of each run, from that of the first term. The runs before it are on the rim.
        let skipped = terms.operands()[1].operands()[0]
            .number()
            .map_or(0, |first| starts.partition_point(|&start| start < first));
        let values = Vec::from_iter(starts[skipped..].iter().filter_map(|&start| table.at(start)));
        let Some(period) = (1..=values.len() / 2).find(|&period| is_steady(&values, period)) else { continue };
        let (law, _) = periodic::formula(&|run| values[run as usize - 1], 1, period as i64, table.is_outcomes);
        let core = law.substituted(&[Op::Len.of([terms])]);
        let what = if table.is_outcomes { "outcome" } else { "value" };
        if finder.offer(core, Some(format!("the {what} changes just at {words}")))? {
            break;
        }
    }
    Ok(())
}

/// Whether the values all rise by the same amount in one period.
pub(super) fn is_steady(values: &[i64], period: usize) -> bool {
    values.windows(period + 1).all(|run| run[period] - run[0] == values[period] - values[0])
}

/// Each losing heap x is followed by `(p * x + c) / q`.
fn orbit(finder: &mut Finder, members: &[i64]) -> Result<bool> {
    let early = members.partition_point(|&heap| heap < finder.fitted.first[0] + finder.near);
    let steady = &members[early.saturating_sub(1).min(members.len().saturating_sub(6))..];
    let &[_, _, _, .., before, last] = steady else { return Ok(false) };
    for q in 1..=LAST_DIVISOR {
        let p = (last * q + before / 2) / before;
        let least = |pair: &[i64]| q * pair[1] - p * pair[0];
        let (low, high) = (steady.windows(2).map(least).max(), steady.windows(2).map(least).min());
        let Some((low, high)) = low.zip(high).filter(|&(low, high)| p > q && low < high + q && low.abs() <= 4 * p)
        else {
            continue;
        };
        // Where several constants fit the whole table, they may part after it.
        let known = finder.found.len();
        for c in low..high + q {
            let heap = || Expr::Variable(0);
            let previous = heap().affine(q, p - 1 - c).over(p);
            let follows = previous.clone().affine(p, c).over(q).equals(heap());
            let next = finder.names.text(&heap().affine(p, c).over(q));
            let words = format!("after each losing heap {}, the next is {next}", finder.names.variables[0]);
            finder.offer(follows.and(Op::Own.of([previous])), Some(words))?;
        }
        if finder.found.len() > known + 1 {
            finder.found.truncate(known);
        }
        return Ok(finder.found.len() > known);
    }
    Ok(false)
}

/// Calls of `terms` that give the rising `members`, but perhaps for some below `early`, each with its words.
/// A term is `u` times an earlier one, plus `v` times one before that, plus a constant.
fn recurrences(members: &[i64], early: i64) -> Vec<(Expr, String)> {
    let mut found = Vec::new();
    let count = members.len();
    for far in 1..=LONGEST_LAG.min(count.saturating_sub(2 + CONFIRMATIONS)) {
        for (near, v) in (1..far).flat_map(|near| [1, -1, 2, -2, 3, 4].map(|v| (near, v))).chain([(far, 0)]) {
            let rest = |place: usize| members[place] - v * members[place - far];
            let (last, before) = (count - 1, count - 2);
            let u = (rest(last) - rest(before)) / (members[last - near] - members[before - near]);
            let c = rest(last) - u * members[last - near];
            let holds = |place: &usize| rest(*place) == u * members[place - near] + c;
            let start = (far..count).rev().take_while(holds).last().unwrap_or(count);
            let needed = 2 + CONFIRMATIONS + usize::from(v != 0);
            if u < 1 || count - start < needed || (start > far && members[start - far - 1] >= early) {
                continue;
            }
            let mut weights = vec![0; far];
            weights[far - 1] += v;
            weights[near - 1] += u;
            let words = in_words(&members[start - far..], &weights, c);
            if c != 0 {
                // The difference of two neighbouring equations has no constant.
                let shifted = std::iter::once(-1).chain(weights.clone());
                weights = weights.iter().chain(&[0]).zip(shifted).map(|(own, before)| own - before).collect();
            }
            let first = members[start - far..][..weights.len()].iter().copied();
            found.push((Op::Terms.of([Expr::Variable(0), Expr::list(first), Expr::list(weights)]), words));
        }
    }
    found.truncate(4);
    found
}

/// `1, 2, 3, 5, …, where x[i] = x[i-1] + x[i-2]`
pub(super) fn in_words(terms: &[i64], weights: &[i64], constant: i64) -> String {
    let mut sum = String::new();
    let lagged = weights.iter().zip(1..).map(|(&weight, lag)| (weight, format!("x[i-{lag}]")));
    for (weight, term) in lagged.chain([(constant, String::new())]).filter(|(weight, _)| *weight != 0) {
        sum += if weight < 0 {
            " - "
        } else if sum.is_empty() {
            ""
        } else {
            " + "
        };
        sum += &match weight.abs() {
            size if term.is_empty() => size.to_string(),
            1 => term,
            size => format!("{size}*{term}"),
        };
    }
    format!("{}, …, where x[i] = {sum}", joined(terms.iter().take(weights.len() + 4), ", "))
}
