//! Finds the subtraction set or the code that a typed rule amounts to. It never guesses: the rule's text proves how
//! far its moves must be compared, and then they are.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;

use num_bigint::BigUint;

use super::sets::Lister;
use super::{Binary, Clause, Comparison, Expr, Item, Machine, Program, Progression, Set, Unary, Visitor};
use crate::base::error::{Flow, Halt};
use crate::base::job::{Job, Work};
use crate::engine::heap::{Amounts, Code, Digit, HeapRule, Run, Shape};

/// The comparison takes time as the square of the threshold.
const LARGEST_THRESHOLD: i64 = 64;
const MOST_UNROLLED: usize = 64;
/// A condition is tried on at most this many amounts, and a set may have this many runs.
const MOST_TRIED: i64 = 1_000_000;
const MOST_RUNS: usize = 100_000;

pub(crate) fn recognise(program: &Arc<Program>) -> Option<HeapRule> {
    let work = &mut Work::new(Job::new());
    (program.arity() == 1 && program.tree.is_none())
        .then(|| subtraction(program, work).or_else(|| code(program, work)))?
}

/// A set that is the same for every heap is read off one heap past all its constants.
fn subtraction(program: &Arc<Program>, work: &mut Work) -> Option<HeapRule> {
    struct Taken<'a>(i64, Vec<(i64, i64)>, &'a mut Work);
    impl Visitor for Taken<'_> {
        fn work(&mut self) -> &mut Work {
            self.2
        }
        fn option(&mut self, parts: &[i64]) -> Flow {
            self.line(Progression { first: parts, steps: &[-1], count: 1 })
        }
        fn line(&mut self, line: Progression) -> Flow {
            self.1.push((self.0 - line.first[0], self.0 - line.last(0)));
            if self.0 > line.first[0] && self.1.len() <= MOST_RUNS { Ok(()) } else { Err(Halt::Enough) }
        }
    }
    let bounds = program.clauses.iter().map(|clause| program.is_subtraction().then(|| last_change(clause))?);
    let heap = bounds.collect::<Option<Vec<i64>>>()?.into_iter().max()?.max(0).checked_add(1)?;
    let mut taken = Taken(heap, Vec::new(), work);
    Machine::new(program).options(&[heap], &mut taken).ok()?;
    let runs = taken.1.iter().map(|&(least, most)| Run { least: (least as u64).into(), most: (most as u64).into() });
    let (amounts, heap) = (Amounts::new(runs.collect(), false), BigUint::from(heap as u64));
    let is_endless = amounts.allows(&heap);
    let others = || Amounts::new(Amounts::new(amounts.listed().to_vec(), true).within(&heap), true);
    Some(HeapRule::Subtraction(if is_endless { others() } else { amounts }))
}

/// An amount past which a clause of a subtraction game allows all, or none.
fn last_change(clause: &Clause) -> Option<i64> {
    let Some(set) = clause.loops.first().map(|each| &each.set) else {
        return clause.parts[0][0].operands()[1].number();
    };
    let changes = |item: &Item| match item {
        Item::Range(least, most) if most.is_variable(0) => least.number().filter(|_| clause.guard.is_none()),
        Item::One(most) | Item::Range(_, most) | Item::Family { to: Some(most), .. } => most.number(),
        Item::Divisors(of) => of.number()?.checked_abs(),
        Item::Family { to: None, .. } => None,
    };
    let by_set = set
        .items
        .iter()
        .chain(&set.all_but)
        .map(changes)
        .collect::<Option<Vec<i64>>>()
        .and_then(|each| each.into_iter().max());
    match &clause.guard {
        None => by_set,
        Some(guard) => {
            by_set.filter(|_| set.all_but.is_empty()).or(upper_bound(guard)).filter(|&bound| bound <= MOST_TRIED)
        }
    }
}

/// The c of a condition that begins with `k < c` or `k <= c`. Whatever follows is then never tried on a larger k.
fn upper_bound(guard: &Expr) -> Option<i64> {
    match guard {
        Expr::Binary(Binary::And, first, _) => upper_bound(first),
        Expr::Chain(amount, links)
            if amount.is_variable(1) && matches!(links[0].0, Comparison::Less | Comparison::AtMost) =>
        {
            links[0].1.number()
        }
        _ => None,
    }
}

/// Say a move takes j and leaves x, or x and y. If the rule compares nothing with a constant past t, and only
/// compares j, x, y, their sum or the difference of two, then whether the move is allowed does not change once
/// each of those is past t. The same holds for a code whose digits repeat from place t. So if the two agree on the
/// heaps up to 4t, they agree on all.
fn code(program: &Arc<Program>, work: &mut Work) -> Option<HeapRule> {
    let mut budget = 4 * MOST_UNROLLED;
    let thresholds = program.clauses.iter().map(|clause| threshold(clause, program.is_take, &[None], &mut budget));
    let t = thresholds.collect::<Option<Vec<i64>>>()?.into_iter().max()? + 1;
    if t > LARGEST_THRESHOLD {
        return None;
    }
    let mut machine = Machine::new(program);
    let mut options: Vec<BTreeSet<Vec<i64>>> = Vec::new();
    for heap in 0..=4 * t {
        let mut found = BTreeSet::new();
        let collect = |parts: &[i64]| {
            let mut parts: Vec<i64> = parts.iter().copied().filter(|&part| part > 0).collect();
            parts.sort_unstable();
            let shrinks = parts.iter().sum::<i64>() < heap + i64::from(parts.len() > 1);
            found.insert(parts);
            if shrinks { Ok(()) } else { Err(Halt::Enough) }
        };
        machine.options(&[heap], &mut (&mut *work, collect)).ok()?;
        options.push(found);
    }
    let digit = |taken: i64| {
        let leaves = |parts: &[i64]| options[(taken + parts.iter().sum::<i64>()) as usize].contains(parts);
        let (unequal, equal) = (leaves(&[t, 2 * t]), leaves(&[t, t]));
        let shape = match (unequal, equal) {
            (true, false) => Shape::AllDifferent,
            (false, true) => Shape::AllEqual,
            _ => Shape::Any,
        };
        Digit::from_bits(
            u32::from(leaves(&[])) | u32::from(leaves(&[t])) << 1 | u32::from(unequal || equal) << 2,
            shape,
        )
    };
    let rule = HeapRule::from(Code::new((0..t).map(digit).collect(), vec![digit(t)]));
    let agrees = options.iter().enumerate().all(|(heap, typed)| {
        let mut count = 0;
        let listed = rule.options(&heap.into(), work, &mut |parts| {
            count += 1;
            let parts: Vec<i64> = parts.iter().filter_map(|part| part.try_into().ok()).collect();
            if typed.contains(&parts) { Ok(()) } else { Err(Halt::Enough) }
        });
        listed.is_ok() && count == typed.len()
    });
    agrees.then_some(rule)
}

/// The floor of (n·N + a·A + c) / d, where N is the heap and A the one loop that is not unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Form {
    n: i64,
    a: i64,
    c: i64,
    d: i64,
}

impl Form {
    const ZERO: Self = Self { n: 0, a: 0, c: 0, d: 1 };
    const LOOP: Self = Self { a: 1, ..Self::ZERO };

    /// With terms this small, no arithmetic here can overflow.
    fn small(self) -> Option<Self> {
        [self.n, self.a, self.c, self.d].iter().all(|term| term.unsigned_abs() < 1 << 12).then_some(self)
    }

    fn plus(self, other: Self) -> Option<Self> {
        let (Self { n, a, c, d }, whole) = if other.d == 1 { (self, other) } else { (other, self) };
        Self { n: n + d * whole.n, a: a + d * whole.a, c: c + d * whole.c, d }.small().filter(|_| whole.d == 1)
    }

    fn negated(self) -> Self {
        Self { n: -self.n, a: -self.a, c: self.d - 1 - self.c, d: self.d }
    }
}

/// Forms of which the value is a combination by min and max, so that its sign follows from theirs.
fn forms(expr: &Expr) -> Option<Vec<Form>> {
    let scaled = |expr: &Expr, by: &Expr| {
        let by = Form { c: by.number()?, ..Form::ZERO }.small()?.c;
        forms(expr)?
            .into_iter()
            .map(|Form { n, a, c, d }| Form { n: by * n, a: by * a, c: by * c, d }.small().filter(|_| d == 1))
            .collect::<Option<Vec<_>>>()
    };
    let found: Vec<Form> = match expr {
        Expr::Number(c) => vec![Form { c: *c, ..Form::ZERO }.small()?],
        Expr::Variable { slot: 0, .. } => vec![Form { n: 1, ..Form::ZERO }],
        Expr::Variable { .. } => vec![Form::LOOP],
        Expr::Unary(Unary::Minus, a) => forms(a)?.into_iter().map(Form::negated).collect(),
        Expr::Unary(Unary::Abs, a) => forms(a)?.into_iter().flat_map(|form| [form, form.negated()]).collect(),
        Expr::Binary(Binary::Min | Binary::Max, a, b) => [forms(a)?, forms(b)?].concat(),
        Expr::Binary(Binary::Add, a, b) => sums(&forms(a)?, &forms(b)?, |form| form)?,
        Expr::Binary(Binary::Subtract, a, b) => sums(&forms(a)?, &forms(b)?, Form::negated)?,
        Expr::Binary(Binary::Multiply, a, b) if a.number().is_some() => scaled(b, a)?,
        Expr::Binary(Binary::Multiply, a, b) => scaled(a, b)?,
        Expr::Binary(Binary::Divide, a, b) => {
            let by = b.number().filter(|by| (1..1 << 12).contains(by))?;
            forms(a)?.into_iter().map(|form| Form { d: form.d * by, ..form }.small()).collect::<Option<_>>()?
        }
        _ => return None,
    };
    (found.len() <= 16).then_some(found)
}

fn sums(first: &[Form], second: &[Form], signed: impl Fn(Form) -> Form + Copy) -> Option<Vec<Form>> {
    first.iter().flat_map(|a| second.iter().map(move |&b| a.plus(signed(b)))).collect()
}

/// Forms whose signs decide a condition.
fn tests(guard: &Expr) -> Option<Vec<Form>> {
    let operands = guard.operands();
    let each: Option<Vec<Vec<Form>>> = match guard {
        Expr::Number(_) => Some(Vec::new()),
        Expr::Unary(Unary::Not, _) | Expr::Binary(Binary::And | Binary::Or, ..) => {
            operands.into_iter().map(tests).collect()
        }
        Expr::Chain(..) => {
            operands.windows(2).map(|pair| sums(&forms(pair[0])?, &forms(pair[1])?, Form::negated)).collect()
        }
        _ => return forms(guard),
    };
    Some(each?.concat())
}

/// The t of `code` for one clause. `known` has a value for each slot that is unrolled so far.
fn threshold(clause: &Clause, is_take: bool, known: &[Option<i64>], budget: &mut usize) -> Option<i64> {
    *budget = budget.checked_sub(1)?;
    let fixed = |expr: &Expr| {
        expr.replacing(&mut |variable| {
            let value = (0..known.len()).find(|&slot| variable.is_variable(slot)).and_then(|slot| known[slot]);
            Ok::<_, Infallible>(value.map_or_else(|| variable.clone(), Expr::Number))
        })
    };
    let fixed_set = |set: &Set| set.map(fixed).ok();
    if let Some(next) = clause.loops.get(known.len() - 1) {
        let mut after = |value| threshold(clause, is_take, &[known, &[value]].concat(), budget);
        return match members(&fixed_set(&next.set)?) {
            Some(members) => members.into_iter().try_fold(0, |most, member| Some(after(Some(member))?.max(most))),
            None if known[1..].iter().all(Option::is_some) => after(None),
            None => None,
        };
    }
    let mut deciding = clause.guard.as_ref().map_or(Some(Vec::new()), |guard| tests(&fixed(guard).ok()?))?;
    let free = known[1..].iter().position(Option::is_none);
    if let Some(free) = free {
        let set = fixed_set(&clause.loops[free].set)?;
        for item in set.items.iter().chain(&set.all_but) {
            let ends = match item {
                Item::One(_) | Item::Range(..) => item.exprs().map(forms).collect::<Option<Vec<_>>>()?.concat(),
                _ => vec![
                    Form::ZERO,
                    Form {
                        c: members(&Set { items: vec![item.clone()], all_but: Vec::new() })?.into_iter().max()?,
                        ..Form::ZERO
                    }
                    .small()?,
                ],
            };
            deciding.extend(sums(&[Form::LOOP], &ends, Form::negated)?);
        }
    }
    let whole = |part: &Vec<Expr>| {
        forms(&fixed(&part[0]).ok()?).filter(|forms| forms.len() == 1 && forms[0].d == 1).map(|forms| forms[0])
    };
    let parts: Vec<Form> = clause.parts.iter().map(whole).collect::<Option<_>>().filter(|_| clause.each.is_none())?;
    let total = parts.iter().try_fold(Form::ZERO, |total, &part| total.plus(part))?;
    let constants = parts.iter().map(|part| part.c.abs()).sum::<i64>() + i64::from(is_take);
    let (x, taken) = match (&parts[..], free) {
        ([] | [_] | [_, _], None) if parts.iter().all(|part| part.n >= 0) && total.n <= 1 => {
            return Some(deciding.iter().map(|form| form.c.abs() + form.d).max().unwrap_or(0) + constants + 1);
        }
        (&[x], Some(_)) if x.a.abs() == 1 => (x, 0),
        (&[x, _], Some(_)) if x.a.abs() == 1 && (total.n, total.a) == (1, 0) => (x, -total.c),
        _ => return None,
    };
    // With y for the other part, or for the amount if there is none: N = x + y + taken, and A follows from x.
    deciding.into_iter().try_fold(constants + 1, |most, form| {
        let of_y = form.n - form.a * x.a * x.n;
        let (of_x, c) = (of_y + form.a * x.a, of_y * taken + form.c - form.a * x.a * x.c);
        (of_x == 0 || of_y == 0 || of_x.abs() == of_y.abs()).then(|| most.max(c.abs() + form.d + constants + 1))
    })
}

/// The members of a short constant set.
fn members(set: &Set) -> Option<Vec<i64>> {
    let is_bounded = |item: &Item| !matches!(item, Item::Family { to: None, .. });
    let is_small = |expr: &Expr| expr.number().is_some_and(|number| number.unsigned_abs() < 1 << 12);
    (set.all_but.is_empty() && set.items.iter().all(is_bounded) && set.exprs().all(is_small)).then_some(())?;
    let mut spans = Vec::new();
    Lister::default()
        .list(&set.map(|expr| Ok::<_, Infallible>(expr.compile())).ok()?, &[], (i64::MIN, i64::MAX), &mut spans)
        .ok()?;
    let members: Vec<i64> = spans.into_iter().flat_map(|(least, most)| least..=most).take(MOST_UNROLLED + 1).collect();
    (members.len() <= MOST_UNROLLED).then_some(members)
}
