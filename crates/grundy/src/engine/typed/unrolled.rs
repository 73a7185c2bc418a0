//! Rules on one heap with a few fixed moves, such as `n -> n-1 | n/2 if n>0`, or with one range of options, such as
//! `take 1..n/3`. Their options are worked out for a block of heaps at once, by the steps of a [`Filter`].

use std::convert::Infallible;
use std::ops::Range;

use super::filter::{BLOCK, Column, Filter};
use super::{Binary, Clause, Expr, Item, Loop, Program};
use crate::base::job::Work;

/// So no value passes 32, and a heap's options fit in one word.
const MOST_MOVES: usize = 32;

pub(crate) struct Unrolled {
    /// The steps, with their columns, that give what each move leaves, or else the two ends of the range.
    steps: Vec<(Filter, Vec<Column>)>,
    is_range: bool,
}

/// The options of each heap of a block.
pub(crate) enum Block<'a> {
    /// For each move, the heap that it leaves. A negative number is no move.
    Moves(Vec<&'a Column>),
    Ranges(Ranges<'a>),
}

pub(crate) struct Ranges<'a> {
    below: &'a Column,
    last: &'a Column,
}

impl Ranges<'_> {
    /// The options of the heap that is so many places into the block.
    #[inline]
    pub fn at(&self, turn: usize) -> Range<usize> {
        let end = (self.last[turn] + 1).max(0);
        (self.below[turn] + 1).clamp(0, end) as usize..end as usize
    }
}

/// Each way to choose a member of every loop, if those are few and constant.
fn unroll(loops: &[Loop]) -> Option<Vec<Vec<i64>>> {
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

fn binary(op: Binary, a: Expr, b: Expr) -> Expr {
    Expr::Binary(op, a.into(), b.into())
}

/// The expression with a value for each loop's variable.
fn with_loops(expr: &Expr, members: &[Expr]) -> Expr {
    let Ok(replaced) = expr.replacing(&mut |variable| {
        let member = (1..).zip(members).find(|&(slot, _)| variable.is_variable(slot));
        Ok::<_, Infallible>(member.map_or(variable, |(_, member)| member).clone())
    });
    replaced
}

/// What each move leaves, or a negative number, if each leaves one heap and each loop is over a few constants.
fn fixed_moves(program: &Program) -> Option<Vec<Expr>> {
    let mut moves = Vec::new();
    for clause in &program.clauses {
        let ([part], None) = (&clause.parts[..], &clause.each) else { return None };
        // This is the result where the condition holds, and otherwise -1.
        let shifted = binary(Binary::Add, part[0].clone(), Expr::Number(1));
        let guarded = binary(Binary::And, clause.guard.clone().unwrap_or(Expr::Number(1)), shifted);
        let target = binary(Binary::Subtract, guarded, Expr::Number(1));
        for members in unroll(&clause.loops)?.into_iter().filter(|members| !program.is_take || members[0] >= 1) {
            moves.push(with_loops(&target, &Vec::from_iter(members.into_iter().map(Expr::Number))));
        }
    }
    (moves.len() <= MOST_MOVES).then_some(moves)
}

/// The heap below the options and the last option, if the rule's one move goes to any heap of a range.
fn range_ends(program: &Program) -> Option<Vec<Expr>> {
    let [Clause { parts, each: None, loops, guard: None }] = &program.clauses[..] else { return None };
    let ([part], [Loop { set, .. }]) = (&parts[..], &loops[..]) else { return None };
    let ([Item::Range(least, most)], []) = (&set.items[..], &set.all_but[..]) else { return None };
    let least = if program.is_take { binary(Binary::Max, least.clone(), Expr::Number(1)) } else { least.clone() };
    let [first, last] = [least, most.clone()].map(|end| with_loops(&part[0], &[end]));
    let (low, high) = match part[0].slope(1)? {
        1 => (first, last),
        -1 => (last, first),
        _ => return None,
    };
    Some(vec![binary(Binary::Subtract, low, Expr::Number(1)), high])
}

impl Unrolled {
    pub fn new(program: &Program) -> Option<Self> {
        if program.arity() != 1 || program.tree.is_some() {
            return None;
        }
        let (exprs, is_range) = match fixed_moves(program) {
            Some(moves) => (moves, false),
            None => (range_ends(program)?, true),
        };
        let steps = exprs.iter().map(|expr| Some((Filter::new(expr, 0)?, Vec::new()))).collect::<Option<_>>()?;
        Some(Self { steps, is_range })
    }

    /// The options of the [`BLOCK`] heaps from `first` on. It is `None` if a step might fail there, or if a move does
    /// not go down.
    pub fn block(&mut self, first: usize, work: &Work) -> Option<Block<'_>> {
        let first = i32::try_from(first + BLOCK).ok()? - BLOCK as i32;
        let mut heaps = Vec::with_capacity(self.steps.len());
        for (filter, columns) in &mut self.steps {
            filter.prepare(&[], (first.into(), i64::from(first) + BLOCK as i64 - 1), columns)?;
            let column = filter.values(first, BLOCK, columns, work);
            if column.iter().zip(first..).fold(false, |stays, (&option, heap)| stays | (option >= heap)) {
                return None;
            }
            heaps.push(column);
        }
        Some(if self.is_range {
            Block::Ranges(Ranges { below: heaps[0], last: heaps[1] })
        } else {
            Block::Moves(heaps)
        })
    }
}
