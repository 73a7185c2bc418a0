//! Tells from a rule's text whether its last coordinate is a *limit*: it caps what a move may take, as in Fibonacci
//! Nim, and plays no other part. A higher limit only adds options, so a win stays a win to the end of its row.
//!
//! It may miss such a rule, which only costs time. It never takes another for one.

use crate::engine::typed::{Binary, Comparison, Expr, Item, Loop, Program};

pub(super) fn ends_in_limit(program: &Program) -> bool {
    let limit = program.arity() - 1;
    program.tree.is_none()
        && program.clauses.iter().all(|clause| {
            clause.each.is_none()
                && clause.parts.iter().flatten().all(|coordinate| !coordinate.uses(limit))
                && clause.loops.iter().all(|each| only_grows(each, limit))
                && clause.guard.iter().all(|guard| only_loosens(guard, limit))
        })
}

/// Whether a loop keeps all its members when the limit rises.
fn only_grows(each: &Loop, limit: usize) -> bool {
    each.set.all_but.is_empty()
        && each.set.items.iter().all(|item| match item {
            Item::Range(least, most) => !least.uses(limit) && never_falls(most, limit),
            Item::Family { base, to: Some(to), .. } => {
                base.iter().all(|base| !base.uses(limit)) && never_falls(to, limit)
            }
            _ => item.exprs().all(|expr| !expr.uses(limit)),
        })
}

/// Whether a condition that holds still does when the limit rises.
fn only_loosens(guard: &Expr, limit: usize) -> bool {
    match guard {
        Expr::Binary(Binary::And | Binary::Or, a, b) => only_loosens(a, limit) && only_loosens(b, limit),
        Expr::Chain(_, links) => guard.operands().iter().zip(links).all(|(left, (sign, right))| match sign {
            Comparison::Less | Comparison::AtMost => !left.uses(limit) && never_falls(right, limit),
            Comparison::Greater | Comparison::AtLeast => never_falls(left, limit) && !right.uses(limit),
            Comparison::Equal | Comparison::Unequal => !left.uses(limit) && !right.uses(limit),
        }),
        _ => !guard.uses(limit),
    }
}

fn never_falls(expr: &Expr, limit: usize) -> bool {
    match expr {
        Expr::Binary(Binary::Min | Binary::Max, a, b) => never_falls(a, limit) && never_falls(b, limit),
        Expr::Binary(Binary::Divide, a, b) if b.number() > Some(0) => never_falls(a, limit),
        _ => expr.slope(limit) >= Some(0),
    }
}
