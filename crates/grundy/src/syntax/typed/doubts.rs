//! Notes on rules that are valid, but that their authors may have meant another way.

use std::slice::from_ref;

use super::{Move, Outline, numeric};
use crate::base::error::{Error, Result};
use crate::base::words::brief;
use crate::engine::typed::Comparison;
use crate::engine::typed::tree::Kind;
use crate::syntax::Scanner;
use crate::syntax::ast::{Ast, Clause, Form, Infix, Prefix, Relation};

pub(super) const BAR_HINT: &str =
    "`|` outside all brackets separates moves, so a union or a bitwise or stands inside some";

/// What an expression's value is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Result,
    Item,
    Condition,
    Other,
}

/// A plain rule must keep its meaning, so it gets a note where another is refused.
pub(super) fn of_rule(rule: &Outline, is_plain: bool, scanner: &mut Scanner) -> Result<()> {
    for pair in rule.moves.windows(2) {
        split_union(rule, &pair[0], &pair[1], is_plain, scanner)?;
        split_divisibility(rule, &pair[0], &pair[1], scanner)?;
    }
    let has_numbers = rule.variables.iter().all(|(kind, _)| *kind == Kind::Number);
    for typed in &rule.moves {
        if has_numbers {
            options_as_parts(rule, typed, scanner);
        }
        for part in &typed.parts {
            if has_numbers {
                moves_in_brackets(part, scanner);
            }
            look(part, Role::Result, scanner);
        }
        look_at_clauses(&typed.each, scanner);
        look_at_clauses(&typed.clauses, scanner);
    }
    Ok(())
}

pub(super) fn of_formula(formula: &Ast, scanner: &mut Scanner) {
    let has_test = formula.operands().iter().any(|operand| operand.is_condition());
    // `n>2 and 1 or 2` is an old way to write a conditional.
    let is_test = has_test && matches!(formula.form, Form::Infix(Infix::Or, ..));
    look(formula, if is_test { Role::Condition } else { Role::Other }, scanner);
}

/// `s | {v} for v in …` is two moves, of which the first changes nothing.
fn split_union(rule: &Outline, first: &Move, second: &Move, is_plain: bool, scanner: &mut Scanner) -> Result<()> {
    let ([left], [right]) = (&first.parts[..], &second.parts[..]) else { return Ok(()) };
    if !first.clauses.is_empty() || first.has_square_brackets || second.has_square_brackets {
        return Ok(());
    }
    let [(_, variable)] = &rule.variables[..] else { return Ok(()) };
    let is_pass = left.is_name(&variable.text);
    let whole = brief(format!("({left} | {right})"));
    if is_pass && !rule.is_loopy && !is_plain {
        let error = Error::input(left.span.clone(), "this move changes nothing, so play need never end");
        return Err(error.with_hint(format!("{BAR_HINT}: `{whole}`")));
    } else if is_pass || matches!(&right.form, Form::Set(items) if !items.is_empty()) {
        scanner.note(format!(
            "`{}` is read as a move of its own; for a union or a bitwise or, write `{whole}`",
            brief(left)
        ));
    }
    Ok(())
}

/// In `for d in 1..n if d|n`, the bar for "divides" ends the move, and `n` is another.
fn split_divisibility(rule: &Outline, first: &Move, second: &Move, scanner: &mut Scanner) -> Result<()> {
    let (Some(Clause::If(test)), [multiple]) = (first.clauses.last(), &second.parts[..]) else { return Ok(()) };
    let divisor = match &test.form {
        Form::Infix(Infix::And | Infix::Or, _, last) => last,
        _ => test,
    };
    let mut defined = first.clauses.iter().flat_map(Clause::names);
    if !(divisor.is_number() || defined.any(|name| divisor.is_name(&name.text))) || second.has_square_brackets {
        return Ok(());
    }
    let remedy = divisibility(divisor, multiple);
    if !rule.is_loopy
        && second.clauses.is_empty()
        && matches!(&rule.variables[..], [(_, only)] if multiple.is_name(&only.text))
    {
        return Err(
            Error::input(divisor.span.start..multiple.span.end, "`|` here begins another move").with_hint(remedy)
        );
    }
    scanner.note(format!("after `if {}`, `|` begins another move; {remedy}", brief(test)));
    Ok(())
}

fn divisibility(divisor: &Ast, multiple: &Ast) -> String {
    format!("for \"divides\", write `{}%{}==0`", bracketed(multiple), bracketed(divisor))
}

/// The expression as an operand of any operator.
fn bracketed(ast: &Ast) -> String {
    brief(if ast.operands().is_empty() { ast.to_string() } else { format!("({ast})") })
}

/// `[n-1, n-2]` and `[n-k for k in 1..3]` are how a program lists the options of a position. The parts of a true
/// split share the heap, so they are not each the whole of it less something.
fn options_as_parts(rule: &Outline, typed: &Move, scanner: &mut Scanner) {
    // A coin rule's variable is not typed, and its brackets list coins.
    let is_coin_rule = rule.variables.iter().any(|(_, name)| name.span.is_empty());
    let is_lowered = |part: &Ast| {
        let coordinates = if let Form::Tuple(coordinates) = &part.form { &coordinates[..] } else { from_ref(part) };
        coordinates.iter().zip(&rule.variables).all(|(coordinate, (_, name))| match &coordinate.form {
            Form::Infix(Infix::Subtract, whole, _) => whole.is_name(&name.text),
            _ => coordinate.is_name(&name.text),
        })
    };
    if !is_coin_rule && (typed.parts.len() > 1 || !typed.each.is_empty()) && typed.parts.iter().all(is_lowered) {
        scanner.note(
            "square brackets hold the parts that one move leaves, all at once; for a choice of moves, leave them out, \
             and write `|` for each comma"
                .into(),
        );
    }
}

/// `(n-1 | n-2)` is a bitwise or, though nothing else in it speaks of bits.
fn moves_in_brackets(part: &Ast, scanner: &mut Scanner) {
    fn has_bits(ast: &Ast) -> bool {
        matches!(
            ast.form,
            Form::Infix(Infix::BitAnd | Infix::ShiftLeft | Infix::ShiftRight | Infix::Power | Infix::Xor, ..)
                | Form::Prefix(Prefix::Invert, _)
        ) || ast.operands().into_iter().any(has_bits)
    }
    match &part.form {
        Form::Infix(Infix::BitOr, ..) if !has_bits(part) => scanner.note(format!(
            "`({})` is read as a bitwise or; for a choice of moves, write `|` outside all brackets",
            brief(part)
        )),
        Form::Infix(Infix::Add | Infix::Subtract | Infix::Divide, _, amount) => moves_in_brackets(amount, scanner),
        Form::Tuple(coordinates) => coordinates.iter().for_each(|coordinate| moves_in_brackets(coordinate, scanner)),
        _ => {}
    }
}

fn look_at_clauses(clauses: &[Clause], scanner: &mut Scanner) {
    for clause in clauses {
        let role = match clause {
            Clause::For { .. } => Role::Item,
            Clause::If(_) => Role::Condition,
            Clause::Let(..) => Role::Other,
        };
        for operand in clause.operands() {
            look(operand, role, scanner);
        }
    }
}

/// Notes the doubts in an expression and in all below it.
pub(super) fn look(ast: &Ast, role: Role, scanner: &mut Scanner) {
    if let Some(note) = doubt(ast, role) {
        scanner.note(note);
    }
    match &ast.form {
        Form::Generator { element, clauses, .. } => {
            look(element, Role::Other, scanner);
            look_at_clauses(clauses, scanner);
        }
        Form::If { then, condition, otherwise } => {
            look(then, role, scanner);
            look(condition, Role::Condition, scanner);
            look(otherwise, role, scanner);
        }
        form => {
            let below = match (form, role) {
                (Form::Prefix(Prefix::Not, _), _) | (Form::Infix(Infix::And | Infix::Or, ..), Role::Condition) => {
                    Role::Condition
                }
                (Form::Tuple(_), Role::Result) => Role::Result,
                (Form::Set(_) | Form::Range(..) | Form::Family { .. }, Role::Item) => Role::Item,
                _ => Role::Other,
            };
            for operand in ast.operands() {
                look(operand, below, scanner);
            }
        }
    }
}

fn doubt(ast: &Ast, role: Role) -> Option<String> {
    let whole = || brief(ast);
    match &ast.form {
        Form::Infix(Infix::Power, a, b) if matches!([&a.form, &b.form], [Form::Name(_), Form::Name(_)]) => {
            let (a, b) = (brief(a), brief(b));
            Some(format!("`{a}^{b}` is read as a power; for exclusive or, write `xor({a},{b})`"))
        }
        Form::Infix(op @ (Infix::And | Infix::Or), a, b) if role == Role::Condition => in_condition(ast, *op, a, b),
        Form::Infix(op @ (Infix::And | Infix::Or), a, b) => as_value(ast, *op, a, b, role),
        Form::Infix(Infix::BitOr, a, b) if role == Role::Condition && !a.is_condition() => {
            Some(format!("`{}` is read as a bitwise or; {}", whole(), divisibility(a, b)))
        }
        Form::Prefix(Prefix::Minus, amount) if role == Role::Result && amount.is_number() => Some(format!(
            "a result is what a move leaves, so `{}` is no move; to take {amount} from n, write `n-{amount}`",
            whole()
        )),
        Form::Infix(Infix::Remainder, a, b) if role == Role::Item && is_residue(ast) => Some(format!(
            "`{a} mod {b}` is read as the one number {a}; for all that leave this remainder, write `1..n if k%{b}=={a}`"
        )),
        _ if role == Role::Item && ast.is_bits_of_numbers() => {
            Some(format!("`{}` is read as one number, made of bits; for several, write commas between them", whole()))
        }
        Form::Chain(first, links) => match &links[..] {
            [(Relation::Is(Comparison::Equal | Comparison::Unequal), right)] if is_residue(right) => {
                let [a, b] = right.operands()[..] else { return None };
                Some(format!(
                    "`{a} mod {b}` is read as the number {a}; for a congruence, compare `{}%{b}`",
                    brief(first)
                ))
            }
            _ if role == Role::Item => {
                Some(format!("`{}` is read as the number 1 or 0; a condition comes after `if`", whole()))
            }
            _ => None,
        },
        Form::Infix(Infix::Multiply, first, second) => {
            let ((a, b), other) = match (fraction(first), fraction(second)) {
                (Some(fraction), _) => (fraction, second),
                (None, fraction) => (fraction?, first),
            };
            let rounded_last = format!("{a}*{}/{b}", bracketed(other));
            Some(format!("in `{}`, {a}/{b} is rounded down first; to round last, write `{rounded_last}`", whole()))
        }
        Form::Infix(Infix::Power, _, exponent) if fraction(exponent).is_some() => {
            Some(format!("in `{}`, the exponent is rounded down first; a square root is `isqrt(n)`", whole()))
        }
        Form::Infix(Infix::Power, base, exponent) if is_one(exponent) && !base.is_number() => Some(format!(
            "`{}` is read as a first power; a square root is `isqrt(n)`, and exclusive or is `xor(n,1)`",
            whole()
        )),
        Form::Infix(Infix::Divide, one, name) if is_one(one) && matches!(name.form, Form::Name(_)) => {
            Some(format!("`{}` is read as a division, which rounds down; `|` stands between moves", whole()))
        }
        Form::Infix(Infix::Subtract, least, most)
            if role == Role::Item && matches!(&least.form, Form::Number(n) if n.bits() <= 1) =>
        {
            Some(format!("`{}` is read as a subtraction; for a range, write `{least}..{}`", whole(), brief(most)))
        }
        _ => None,
    }
}

/// Whether it is like `1 mod 3`, which nobody would write for 1.
fn is_residue(ast: &Ast) -> bool {
    let Form::Infix(Infix::Remainder, a, b) = &ast.form else { return false };
    matches!((&a.form, &b.form), (Form::Number(a), Form::Number(b)) if a < b)
}

/// The two numbers of a division such as `2/3`, which leaves a remainder.
fn fraction(ast: &Ast) -> Option<(&Ast, &Ast)> {
    let Form::Infix(Infix::Divide, a, b) = &ast.form else { return None };
    let is_inexact =
        matches!((&a.form, &b.form), (Form::Number(a), Form::Number(b)) if b.bits() > 0 && (a % b).bits() > 0);
    is_inexact.then_some((a, b))
}

fn is_one(ast: &Ast) -> bool {
    matches!(&ast.form, Form::Number(number) if number.bits() == 1)
}

/// The last comparison of `… or k==1`, as its left side, its sign and its right side.
fn last_comparison(ast: &Ast) -> Option<(&Ast, Comparison, &Ast)> {
    match &ast.form {
        Form::Infix(Infix::And | Infix::Or, a, b) => last_comparison(b).or_else(|| last_comparison(a)),
        Form::Chain(first, links) => match &links[..] {
            [(Relation::Is(sign), right)] => Some((first, *sign, right)),
            _ => None,
        },
        _ => None,
    }
}

/// `k==1 or 2`, `a and b>0`, `k!=1 or k!=2`
fn in_condition(ast: &Ast, op: Infix, a: &Ast, b: &Ast) -> Option<String> {
    // One note is enough for `k==1 or 2 or 3`.
    if matches!(a.form, Form::Infix(Infix::And | Infix::Or, ..)) && doubt(a, Role::Condition).is_some() {
        return None;
    }
    let compared = |left: &Ast, sign: Comparison, right: &Ast| Ast {
        span: ast.span.clone(),
        form: Form::Chain(left.clone().into(), vec![(Relation::Is(sign), right.clone())]),
    };
    let spelled =
        |op: Infix, a: Ast, b: Ast| brief(Ast { span: ast.span.clone(), form: Form::Infix(op, a.into(), b.into()) });
    // `n%2` and `m&1` are usual tests for 0, and a number or a difference is not.
    let is_amount = |side: &Ast| {
        matches!(side.form, Form::Number(_) | Form::Infix(Infix::Add | Infix::Subtract | Infix::Divide, ..))
    };
    let alone = |side: &Ast, likely: String| {
        format!(
            "in `{}`, `{}` is a condition of its own, true unless it is 0; you may mean `{likely}`",
            brief(ast),
            brief(side)
        )
    };
    match (last_comparison(a), last_comparison(b)) {
        (Some((left, sign, _)), None)
            if is_amount(b) || (sign == Comparison::Equal && op == Infix::Or && matches!(b.form, Form::Name(_))) =>
        {
            let op = match sign {
                Comparison::Equal => Infix::Or,
                Comparison::Unequal => Infix::And,
                _ => op,
            };
            Some(alone(b, spelled(op, a.clone(), compared(left, sign, b))))
        }
        (None, Some((Ast { form: Form::Name(_), .. }, sign, right)))
            if a.is_number() || matches!(a.form, Form::Name(_)) =>
        {
            Some(alone(a, spelled(op, compared(a, sign, right), b.clone())))
        }
        (Some((x, first, p)), Some((y, second, q))) if first == second && p.is_number() && q.is_number() => {
            let is_same_test = matches!([&a.form, &b.form], [Form::Chain(..), Form::Chain(..)])
                && x.to_string() == y.to_string()
                && p.to_string() != q.to_string();
            match (first, op) {
                (Comparison::Unequal, Infix::Or) if is_same_test => {
                    Some(format!("`{}` is always true; you may mean `and`", brief(ast)))
                }
                (Comparison::Equal, Infix::And) if is_same_test => {
                    Some(format!("`{}` is never true; you may mean `or`", brief(ast)))
                }
                _ => None,
            }
        }
        _ if b.is_number() => {
            Some(format!("in `{}`, `{b}` is a condition of its own, true unless it is 0", brief(ast)))
        }
        _ => None,
    }
}

/// `n -> n-1 or n-2`, `take n/2 or 1`, `n-(1 or 2)`
fn as_value(ast: &Ast, op: Infix, a: &Ast, b: &Ast, role: Role) -> Option<String> {
    // `c and a or b` is an old way to write a conditional.
    if a.is_condition() || matches!((op, &a.form), (Infix::Or, Form::Infix(Infix::And, ..))) {
        return None;
    }
    let (whole, left, right) = (brief(ast), brief(a), brief(b));
    let meaning = match op {
        Infix::Or => format!("{left}, and {right} only where that is 0"),
        _ => format!("{right}, and 0 where {left} is 0"),
    };
    let likely = match (role, op) {
        (Role::Result, Infix::Or) => {
            format!("for a choice, write two moves with `|` between them, as in `{left} | {right}`")
        }
        (Role::Result, _) => format!("for two parts write `[{left}, {right}]`, and for a choice `{left} | {right}`"),
        (Role::Item, _) => format!("for both, write `{left}, {right}`"),
        _ if a.is_number() => format!("for a choice, loop with `for k in {left}, {right}`"),
        _ => return None,
    };
    Some(format!("`{whole}` is read as in Python: {meaning}; {likely}"))
}

/// The items of a set only ever add to it, though in English a later one may narrow it.
pub(super) fn of_amounts(listed: &[Ast], excluded: &[Ast], scanner: &mut Scanner) {
    if !listed.is_empty() && !excluded.is_empty() {
        scanner.note(
            "`all but` adds every amount that it does not name; to leave one out of a set, write a condition, as in \
             `take 1..6 if k!=3`"
                .into(),
        );
    }
    for item in listed.iter().skip(1) {
        // The first end of `up to n/2` is not typed.
        if matches!(&item.form, Form::Range(least, _) if least.span.is_empty()) {
            let typed = brief(scanner.slice(item.span.clone()));
            scanner.note(format!("`{typed}` starts at 1; give a range both its ends, as in `2..n/2`"));
        }
    }
}

/// `take 1+2` and `take 4/2` may be lists.
pub(super) fn of_constant(amount: &Ast, scanner: &mut Scanner) {
    let typed = scanner.slice(amount.span.clone());
    let is_listlike = typed.contains(['+', '/']) && typed.chars().all(|c| c.is_ascii_digit() || " +/".contains(c));
    if let Some(value) = numeric::expr(amount, &[], scanner.parser).filter(|_| is_listlike) {
        scanner.note(format!(
            "`{}` is read as the one amount {value}; for several, write commas between them",
            brief(typed)
        ));
    }
}

/// In `take n^2`, n is the heap and not any number, so the amount is too large to be a move.
pub(super) fn of_amount(amount: &Ast, scanner: &mut Scanner) {
    let heap = ["n".to_owned()];
    let Some(expr) = numeric::expr(amount, &heap, scanner.parser).filter(|expr| expr.uses(0)) else { return };
    let compiled = expr.compile();
    let at = |n: i64| compiled.value(&[n]).unwrap_or(i64::MAX);
    if [3, 4, 5, 6, 7, 10, 100, 1000, 1_000_000].into_iter().any(|n| at(n) <= n) {
        return;
    }
    let likely = match [1, 2, 3, 4].map(at) {
        [1, 4, 9, 16] => "for any square, write `take squares`".into(),
        [1, 8, 27, 64] => "for any cube, write `take cubes`".into(),
        [1, 3, 6, 10] => "for any triangular number, write `take triangular`".into(),
        [a, b, c, _]
            if a > 0 && b % a == 0 && b / a > 1 && b.checked_mul(b / a) == Some(c) && (a == 1 || a == b / a) =>
        {
            format!("for any power of {0}, write `take powers({0})`", b / a)
        }
        [a, b, c, _] if a >= 0 && b > a + 1 && c.checked_sub(b) == Some(b - a) => {
            format!("for any such amount, write `take 1..n if k%{}=={}`", b - a, a % (b - a))
        }
        _ => "for any amount of that form, loop over it, as in `n -> n-i*i for i in 1..n`".into(),
    };
    scanner.note(format!(
        "n is the size of the heap, so `{}` is more than the heap and is no move; {likely}",
        brief(amount)
    ));
}
