//! Fibonacci Nim. A position is a heap, with the most that may be taken if that is not the opening's.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{CheckedSub, One, Zero};

use super::{Classic, Found, Searched, Valued, arrow, below, lowering, size, taken};
use crate::Rule;
use crate::ask::explain::{Step, StepKind, number};
use crate::base::error::{Error, Flow, Result};
use crate::base::words::{brief, joined};
use crate::engine::typed::Program;
use crate::model::engines::Engines;
use crate::render::picture::{LIMIT, Picture, Touch};
use crate::syntax::{self, Phrase, Scanner};

struct Fibonacci(Arc<Program>);

pub(crate) fn rule() -> Result<Rule> {
    Ok(super::rule(Fibonacci(arrow("(n,limit) -> (n-k,min(2*k,n-k)) for k in 1..min(n,limit)")?)))
}

/// The most that the next move may take.
fn limit(numbers: &[BigUint]) -> BigUint {
    let opening = || numbers[0].checked_sub(&BigUint::one()).unwrap_or_default();
    numbers.get(1).map_or_else(opening, |limit| limit.min(&numbers[0]).clone())
}

fn after(heap: &BigUint, rest: BigUint) -> Vec<BigUint> {
    let limit = ((heap - &rest) * 2u32).min(rest.clone());
    vec![rest, limit]
}

/// Reports the Fibonacci numbers, no two of them neighbours, that sum to `heap`, largest first. Each comes with the
/// sum of those after it.
fn zeckendorf(heap: &BigUint, mut each: impl FnMut(&BigUint, &BigUint)) {
    let (mut before, mut term, mut rest) = (BigUint::one(), BigUint::one(), heap.clone());
    while term <= rest {
        before = std::mem::replace(&mut term, before.clone());
        term += &before;
    }
    while !rest.is_zero() {
        if term <= rest {
            rest -= &term;
            each(&term, &rest);
        }
        term -= &before;
        std::mem::swap(&mut term, &mut before);
    }
}

fn least_term(heap: &BigUint) -> Option<BigUint> {
    let mut least = None;
    zeckendorf(heap, |term, rest| least = rest.is_zero().then(|| term.clone()));
    least
}

impl fmt::Display for Fibonacci {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("fibonacci-nim")
    }
}

impl Classic for Fibonacci {
    fn describe(&self) -> String {
        "take at most twice as many as the last move did; the first move may take any number but not all".into()
    }

    fn read_start(&self, _: &Rule, scanner: &mut Scanner) -> Result<Vec<BigUint>> {
        let is_bracketed = scanner.symbol("(");
        let mut numbers = vec![syntax::number(scanner, "a heap")?];
        let _ = scanner.symbol(",");
        if scanner.keyword("limit") {
            let _ = scanner.symbol("=");
            numbers.push(syntax::number(scanner, "the limit")?);
        }
        scanner.next_token();
        if (is_bracketed && !scanner.eat(')')) || scanner.peek().is_some_and(|c| c.is_ascii_digit()) {
            return Err(scanner
                .expected("`limit` or the end")
                .with_hint("as in `fibonacci-nim 40 limit 6`; join several games with `+`"));
        }
        Ok(numbers)
    }

    fn written(&self, numbers: &[BigUint]) -> String {
        joined(numbers, " limit ")
    }

    fn arrow(&self) -> Option<&Arc<Program>> {
        Some(&self.0)
    }

    fn value(&self, numbers: &[BigUint], _: &mut Engines) -> Result<Valued> {
        Ok(Valued::Outcome { wins: least_term(&numbers[0]).is_some_and(|least| least <= limit(numbers)) })
    }

    fn searched(&self, numbers: &[BigUint]) -> Option<Searched> {
        // Its moves are not on a line, so each costs several of Wythoff's.
        Some(Searched { program: self.0.clone(), moves: size(&numbers[0]).powi(3) })
    }

    fn coordinates(&self, _: &[BigUint], to: &[BigUint]) -> Vec<BigUint> {
        vec![to[0].clone(), limit(to)]
    }

    fn options(&self, numbers: &[BigUint], found: &mut Found) -> Flow {
        below(&numbers[0], &numbers[0] - limit(numbers)).try_for_each(|rest| found(after(&numbers[0], rest)))
    }

    /// A move wins if it takes the last few terms, and the term before them is more than twice as much.
    fn reaching(&self, numbers: &[BigUint], _: &BigUint, _: &mut Engines, found: &mut Found) -> Flow {
        let (heap, limit) = (&numbers[0], limit(numbers));
        let mut flow = if *heap == limit && !heap.is_zero() { found(after(heap, BigUint::ZERO)) } else { Ok(()) };
        zeckendorf(heap, |term, taken| {
            if flow.is_ok() && !taken.is_zero() && *taken <= limit && taken * 2u32 < *term {
                flow = found(after(heap, heap - taken));
            }
        });
        flow
    }

    fn named(&self, from: &[BigUint], to: &[BigUint]) -> (String, String) {
        taken(&from[0], &to[0])
    }

    fn how_to_move(&self) -> &'static str {
        "how many to take, as in `2`"
    }

    fn read_move(&self, numbers: &[BigUint], typed: &str) -> Result<Vec<Vec<BigUint>>> {
        let (heap, limit) = (&numbers[0], limit(numbers));
        lowering(&numbers[..1], Phrase::read(typed, self.how_to_move())?, self.how_to_move(), |_, rest| {
            match heap - &rest {
                taken if taken <= limit => Ok(after(heap, rest)),
                taken => Err(Error::illegal(format!(
                    "{} is too many: at most {} may be taken now",
                    brief(taken),
                    brief(&limit)
                ))),
            }
        })
    }

    fn theorem(&self, numbers: &[BigUint], _: &mut Engines) -> Result<Step> {
        let step = Step::new(StepKind::Theorem, "Whinihan's theorem").says(
            "Write the heap as a sum of Fibonacci numbers, no two of them neighbours. The player to move wins exactly when \
             the smallest may be taken: the next is more than twice as large, so the opponent cannot take that one.",
        );
        let (Some(least), limit) = (least_term(&numbers[0]), limit(numbers)) else { return Ok(step) };
        let (mut terms, is_short) = (Vec::new(), numbers[0].bits() <= 40);
        zeckendorf(&numbers[0], |term, _| terms.extend(is_short.then(|| number(term))));
        let sum = if is_short { format!("${} = {}$. ", number(&numbers[0]), terms.join(" + ")) } else { String::new() };
        let verdict = if least <= limit { "wins" } else { "loses" };
        Ok(step.says(format!(
            "{sum}The smallest is ${}$ and the limit is ${}$, so the player to move {verdict}.",
            number(&least),
            number(&limit)
        )))
    }

    fn picture<'a>(&self, numbers: &'a [BigUint]) -> Picture<'a> {
        Picture::Labelled(vec![("heap".into(), numbers[0].clone()), (LIMIT.into(), limit(numbers))])
    }

    fn touch(&self, from: &[BigUint], to: &[BigUint]) -> Touch {
        Touch::lowering(0, &from[..1], to)
    }
}
