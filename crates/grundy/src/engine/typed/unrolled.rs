//! Rules on one heap with a few fixed moves, such as `n -> n-1 | n/2 if n>0`. Their options are worked out for a block
//! of heaps at once, by the steps of a [`Filter`].

use std::convert::Infallible;

use super::filter::{BLOCK, Column, Filter};
use super::{Binary, Expr, Item, Program};
use crate::base::job::Work;

/// So no value passes 32, and a heap's options fit in one word.
const MOST_MOVES: usize = 32;

pub(crate) struct Unrolled {
    /// For each move, the steps that give the heap that it leaves, with their columns.
    moves: Vec<(Filter, Vec<Column>)>,
}

/// Each way to give the variables from `slot` on the values that their loops take, if those are few and constant.
fn unroll(loops: &[super::Loop]) -> Option<Vec<Vec<i64>>> {
    let mut ways = vec![Vec::new()];
    for each in loops {
        let mut members = Vec::new();
        for item in &each.set.items {
            let (least, most) = match item {
                Item::One(only) => (only.number()?, only.number()?),
                Item::Range(least, most) => (least.number()?, most.number()?),
                _ => return None,
            };
            members.extend((least..=most).take(MOST_MOVES + 1));
        }
        if !each.set.all_but.is_empty() || ways.len() * members.len() > MOST_MOVES {
            return None;
        }
        ways = ways.iter().flat_map(|way| members.iter().map(move |&member| [way, &[member][..]].concat())).collect();
    }
    Some(ways)
}

impl Unrolled {
    /// `None` unless each move leaves one heap, and each loop is over a few constants.
    pub fn new(program: &Program) -> Option<Self> {
        if program.arity() != 1 || program.tree.is_some() {
            return None;
        }
        let binary = |op, a: Expr, b: Expr| Expr::Binary(op, a.into(), b.into());
        let mut moves = Vec::new();
        for clause in &program.clauses {
            let ([part], None) = (&clause.parts[..], &clause.each) else { return None };
            // This is the result where the condition holds, and otherwise -1, which is no move.
            let shifted = binary(Binary::Add, part[0].clone(), Expr::Number(1));
            let guarded = binary(Binary::And, clause.guard.clone().unwrap_or(Expr::Number(1)), shifted);
            let target = binary(Binary::Subtract, guarded, Expr::Number(1));
            for members in unroll(&clause.loops)? {
                if program.is_take && members[0] < 1 {
                    continue;
                }
                let Ok(target) = target.replacing(&mut |variable| {
                    let member = (1..).zip(&members).find(|&(slot, _)| variable.is_variable(slot));
                    Ok::<_, Infallible>(member.map_or_else(|| variable.clone(), |(_, &member)| Expr::Number(member)))
                });
                moves.push((Filter::new(&target, 0)?, Vec::new()));
            }
        }
        (moves.len() <= MOST_MOVES).then_some(Self { moves })
    }

    /// For each move, what it leaves of the [`BLOCK`] heaps from `first` on. A negative number is no move. It is `None`
    /// if a step might fail there, or if a move does not go down.
    pub fn targets(&mut self, first: usize, work: &Work) -> Option<Vec<&Column>> {
        let first = i32::try_from(first + BLOCK).ok()? - BLOCK as i32;
        let mut targets = Vec::with_capacity(self.moves.len());
        for (filter, columns) in &mut self.moves {
            filter.prepare(&[], (first.into(), i64::from(first) + BLOCK as i64 - 1), columns)?;
            let column = filter.values(first, BLOCK, columns, work);
            if column.iter().zip(first..).fold(false, |stays, (&target, heap)| stays | (target >= heap)) {
                return None;
            }
            targets.push(column);
        }
        Some(targets)
    }
}
