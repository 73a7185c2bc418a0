//! Tells from a rule's text whether it is *invariant*: each move subtracts a vector from the position, and the same
//! vectors serve at every position that is large enough. Subtraction games and Wythoff's game are so.
//!
//! It may miss such a rule, which only costs time. It never takes another for one.

use crate::engine::typed::{Binary, Clause, Expr, Item, Program};

pub(crate) fn is_invariant(program: &Program) -> bool {
    program.is_subtraction()
        || (program.tree.is_none() && program.clauses.iter().all(|clause| subtracts(clause, program.arity())))
}

fn subtracts(clause: &Clause, arity: usize) -> bool {
    let ([coordinates], None) = (&clause.parts[..], &clause.each) else { return false };
    // The position's coordinates have the first slots.
    let is_fixed = |expr: &Expr| (0..arity).all(|slot| !expr.uses(slot));
    let mut taken = vec![Vec::new(); arity];
    for (axis, coordinate) in coordinates.iter().enumerate() {
        if !split_terms(coordinate, axis, &mut taken[axis]) {
            return false;
        }
    }
    // A loop may end at a coordinate, as in `a-k for k in 1..a`, if going further would make that one negative.
    let is_implied = |bound: &Expr, slot: usize| ends_past_zero(bound, slot, &taken, &is_fixed);
    let loops_are_fixed = clause.loops.iter().zip(arity..).all(|(each, slot)| {
        each.set.all_but.is_empty()
            && each.set.items.iter().all(|item| match item {
                Item::One(only) => is_fixed(only) && is_never_negative(only),
                Item::Range(least, most) => is_fixed(least) && is_never_negative(least) && is_implied(most, slot),
                Item::Divisors(of) => is_fixed(of),
                Item::Family { base, to, .. } => base.iter().all(is_fixed) && to.iter().all(|to| is_implied(to, slot)),
            })
    });
    loops_are_fixed
        && taken.iter().flatten().all(|term| is_fixed(term) && is_never_negative(term))
        && clause.guard.iter().all(is_fixed)
}

/// Whether `coordinate` is variable number `axis` less some terms, which it adds to `terms`.
fn split_terms<'a>(coordinate: &'a Expr, axis: usize, terms: &mut Vec<&'a Expr>) -> bool {
    match coordinate {
        Expr::Binary(Binary::Subtract, rest, term) => {
            terms.push(term);
            split_terms(rest, axis, terms)
        }
        _ => coordinate.is_variable(axis),
    }
}

/// This holds where no loop has a negative member.
fn is_never_negative(expr: &Expr) -> bool {
    match expr {
        Expr::Number(number) => *number >= 0,
        Expr::Variable { .. } => true,
        Expr::Binary(Binary::Add | Binary::Multiply | Binary::Power, a, b) => {
            is_never_negative(a) && is_never_negative(b)
        }
        _ => false,
    }
}

/// A number c for which a term that is never negative is at least c times the loop in `slot`.
fn multiple(term: &Expr, slot: usize) -> i64 {
    let factor = |expr: &Expr| expr.number().unwrap_or(expr.is_variable(slot).into());
    match term {
        Expr::Binary(Binary::Add, a, b) => multiple(a, slot).saturating_add(multiple(b, slot)),
        Expr::Binary(Binary::Multiply, a, b) if a.is_variable(slot) => factor(b),
        Expr::Binary(Binary::Multiply, a, b) if b.is_variable(slot) => factor(a),
        Expr::Binary(Binary::Power, a, b) => (a.is_variable(slot) && b.number() >= Some(1)).into(),
        _ => term.is_variable(slot).into(),
    }
}

/// Whether a loop's last member is fixed, or else such that any larger one would leave a negative coordinate.
fn ends_past_zero(bound: &Expr, slot: usize, taken: &[Vec<&Expr>], is_fixed: &dyn Fn(&Expr) -> bool) -> bool {
    let takes = |from: &Expr, times: i64| {
        let terms = (0..taken.len()).filter(|&axis| from.is_variable(axis)).flat_map(|axis| &taken[axis]);
        terms.map(|term| multiple(term, slot)).any(|multiple| multiple >= times)
    };
    match bound {
        _ if is_fixed(bound) => true,
        Expr::Binary(Binary::Min, a, b) => [a, b].iter().all(|each| ends_past_zero(each, slot, taken, is_fixed)),
        Expr::Binary(Binary::Divide, from, by) => by.number().is_some_and(|by| by > 0 && takes(from, by)),
        _ => takes(bound, 1),
    }
}
