//! Decides whether `or` and `and` between the items of a set make a list.
//!
//! People write `take 1, 3 or 4`, and in Python `3 or 4` is 3. But `take n/2 or 1` is good Python: half, and 1 where
//! that is 0. So the words make a list exactly where Python's reading would leave an operand with no effect at all.

use crate::base::error::{Error, Result};
use crate::base::words::brief;
use crate::engine::typed::Expr;
use crate::syntax::Scanner;
use crate::syntax::ast::{Ast, Form, Infix};
use crate::syntax::typed::numeric;

/// Every value below this is tried for a lone variable.
const SMALL: i64 = 200;
const MOST_TRIALS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// After `take`, where only the numbers from 1 to the heap count.
    Amounts,
    Members,
}

/// The one item that Python would read, or the pieces as they are if it would read none.
pub(super) fn as_python(mut pieces: Vec<Ast>, signs: &[Infix]) -> Vec<Ast> {
    let is_set = |piece: &Ast| {
        matches!(piece.form, Form::Range(..) | Form::Family { .. } | Form::Set(_) | Form::Word(_) | Form::Tuple(_))
            || piece.call("divisors").is_some()
    };
    let sets = Vec::from_iter((0..pieces.len()).filter(|&place| is_set(&pieces[place])));
    let place = match sets[..] {
        _ if signs.is_empty() => return pieces,
        [] => return vec![joined(pieces, signs)],
        [place] => place,
        _ => return pieces,
    };
    // `..` and `to` bind more loosely than `or`, so the other pieces belong to the ends.
    let span = pieces[0].span.start..pieces[pieces.len() - 1].span.end;
    let form = match pieces[place].form.clone() {
        Form::Range(least, most) => {
            let mut after = pieces.split_off(place);
            after[0] = *most;
            pieces.push(*least);
            Form::Range(joined(pieces, &signs[..place]).into(), joined(after, &signs[place..]).into())
        }
        Form::Family { family, base, to: Some(to) } if place == 0 => {
            pieces[0] = *to;
            Form::Family { family, base, to: Some(joined(pieces, signs).into()) }
        }
        _ => return pieces,
    };
    vec![Ast { span, form }]
}

/// There is one sign fewer than there are pieces. `and` binds more tightly than `or`.
fn joined(mut pieces: Vec<Ast>, signs: &[Infix]) -> Ast {
    let last_or = signs.iter().rposition(|&sign| sign == Infix::Or);
    let Some(place) = last_or.or(signs.len().checked_sub(1)) else { return pieces.remove(0) };
    let right = joined(pieces.split_off(place + 1), &signs[place + 1..]);
    let left = joined(pieces, &signs[..place]);
    Ast { span: left.span.start..right.span.end, form: Form::Infix(signs[place], left.into(), right.into()) }
}

/// Makes several items of each that is a list in words.
pub(super) fn split_all(items: Vec<Ast>, used_as: Use, scanner: &mut Scanner) -> Result<Vec<Ast>> {
    let mut all = Vec::new();
    for item in items {
        all.append(&mut split(item, used_as, scanner)?);
    }
    Ok(all)
}

fn split(item: Ast, used_as: Use, scanner: &mut Scanner) -> Result<Vec<Ast>> {
    let is_bare = !scanner.slice(item.span.clone()).starts_with('(');
    if used_as == Use::Amounts && is_bare && item.is_bits_of_numbers() {
        let error = Error::input(item.span, "`&` and `|` work on bits, and do not make a list");
        return Err(error.with_hint("write commas between the numbers"));
    }
    let Ast { span, form } = item;
    let form = match form {
        Form::Infix(Infix::And | Infix::Or, ..) => {
            let item = Ast { span, form };
            return Ok(if is_list(&item, used_as, false, scanner) { operands(item) } else { vec![item] });
        }
        Form::Range(least, most) if [&least, &most].iter().any(|end| is_list(end, used_as, true, scanner)) => {
            let (mut all, mut after) = (operands(*least), operands(*most));
            let (least, most) = (all.remove(all.len() - 1), after.remove(0));
            all.push(Ast { span: least.span.start..most.span.end, form: Form::Range(least.into(), most.into()) });
            all.append(&mut after);
            return Ok(all);
        }
        Form::Family { family, base, to: Some(to) } if is_list(&to, used_as, true, scanner) => {
            let mut all = operands(*to);
            let to = all.remove(0);
            all.insert(
                0,
                Ast { span: span.start..to.span.end, form: Form::Family { family, base, to: Some(to.into()) } },
            );
            return Ok(all);
        }
        Form::Tuple(members) => Form::Tuple(split_all(members, used_as, scanner)?),
        // Braces were read before it was known that they hold amounts.
        Form::Set(members) if used_as == Use::Amounts => Form::Set(split_all(members, used_as, scanner)?),
        form => form,
    };
    Ok(vec![Ast { span, form }])
}

/// What `or` and `and` join, from left to right.
fn operands(ast: Ast) -> Vec<Ast> {
    match ast.form {
        Form::Infix(Infix::And | Infix::Or, a, b) => {
            let mut all = operands(*a);
            all.append(&mut operands(*b));
            all
        }
        _ => vec![ast],
    }
}

/// Whether Python's reading leaves an operand with no effect. Nobody lists a comparison as an amount.
fn is_list(ast: &Ast, used_as: Use, is_end: bool, scanner: &mut Scanner) -> bool {
    let Form::Infix(Infix::And | Infix::Or, a, b) = &ast.form else { return false };
    let is_constant = a.is_number() || numeric::expr(a, &[], scanner.parser).is_some();
    if ast.has_condition() {
        return false;
    } else if is_constant || is_list(a, used_as, is_end, scanner) || is_list(b, used_as, is_end, scanner) {
        return true;
    }
    let names = numeric::free_names(ast, scanner.parser);
    let [Some(a), Some(b)] = [a, b].map(|side| numeric::expr(side, &names, scanner.parser)) else { return false };
    let (left, right) = (a.compile(), b.compile());
    let (mut left_counts, mut right_counts) = (false, false);
    for values in trials(names.len(), [&a, &b]) {
        let heap = if is_end { None } else { values.first().copied() };
        match left.value(&values) {
            Ok(0) => {
                right_counts |= right.value(&values).is_ok_and(|value| match used_as {
                    Use::Amounts => value >= 1 && values != [0] && heap.is_none_or(|heap| value <= heap),
                    Use::Members => value != 0,
                });
            }
            _ => left_counts = true,
        }
    }
    let is_list = !left_counts || !right_counts;
    // Trials are no proof, so the reading is shown.
    if is_list {
        scanner.note(format!("`{}` is read as a list, as if it had commas", brief(ast)));
    }
    is_list
}

/// Values for some variables, among which a small expression takes the value 0 if it ever does.
fn trials(variables: usize, sides: [&Expr; 2]) -> Vec<Vec<i64>> {
    let each = if variables <= 1 { SMALL } else { 6 };
    let mut values = Vec::from_iter(0..each);
    let mut waiting = Vec::from(sides);
    while let Some(expr) = waiting.pop() {
        if let Some(number) = expr.number().map(i64::saturating_abs).filter(|&number| number >= each - 2) {
            values.extend((-2..=2).map(|change| number.saturating_add(change)));
        }
        waiting.extend(expr.operands());
    }
    let mut trials = vec![Vec::new()];
    for _ in 0..variables {
        let longer = values.iter().flat_map(|&value| trials.iter().map(move |trial| [&trial[..], &[value]].concat()));
        trials = longer.take(MOST_TRIALS).collect();
    }
    trials
}
