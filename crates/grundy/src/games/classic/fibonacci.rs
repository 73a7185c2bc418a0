//! Fibonacci Nim. A position is a heap, with the most that may be taken if that is not the opening's.

use std::fmt;
use std::sync::{Arc, LazyLock};

use num_bigint::BigUint;
use num_traits::{CheckedSub, One, Zero};

use super::{Classic, Found, Searched, Valued, arrow, below, lowering, size, taken};
use crate::Rule;
use crate::ask::explain::{Step, StepKind, number};
use crate::base::error::{Error, Flow, Halt, Result};
use crate::base::job::Work;
use crate::base::words::{brief, joined};
use crate::engine::typed::Program;
use crate::model::engines::Engines;
use crate::render::picture::{LIMIT, Picture, Touch};
use crate::syntax::{self, Phrase, Scanner};

struct Fibonacci(Arc<Program>);

pub(crate) fn rule() -> Result<Rule> {
    static RULE: LazyLock<Result<Rule>> = LazyLock::new(|| {
        Ok(super::rule(Fibonacci(arrow("(n,limit) -> (n-k,min(2*k,n-k)) for k in 1..min(n,limit)")?)))
    });
    RULE.clone()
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

/// Two Fibonacci numbers side by side, the first of which is above `heap`, and the second the one before it.
fn fibonacci_above(heap: &BigUint) -> (BigUint, BigUint) {
    // Each is about 2^0.694 times the last. F(2k) = F(k)(2F(k+1) - F(k)), and F(2k+1) = F(k)^2 + F(k+1)^2.
    let index = heap.bits() * 1441 / 1000 + 3;
    let (mut this, mut next) = (BigUint::ZERO, BigUint::one());
    for bit in (0..=index.ilog2()).rev() {
        (this, next) = (&this * (&next * 2u32 - &this), &this * &this + &next * &next);
        if index >> bit & 1 == 1 {
            this += &next;
            std::mem::swap(&mut this, &mut next);
        }
    }
    (next, this)
}

/// Reports the Fibonacci numbers, no two of them neighbours, that sum to `heap`, largest first. Each comes with the
/// sum of those after it.
fn zeckendorf(heap: &BigUint, work: &mut Work, mut each: impl FnMut(&BigUint, &BigUint) -> Flow) -> Flow {
    work.spend(100 * heap.bits())?;
    let ((mut term, mut before), mut rest) = (fibonacci_above(heap), heap.clone());
    while !rest.is_zero() {
        work.spend(20 + term.bits() / 16)?;
        if term <= rest {
            rest -= &term;
            each(&term, &rest)?;
        }
        term -= &before;
        std::mem::swap(&mut term, &mut before);
    }
    Ok(())
}

/// Whether the smallest of those numbers is at most `limit`.
fn wins(heap: &BigUint, limit: &BigUint, work: &mut Work) -> Result<bool> {
    Halt::was_enough(zeckendorf(heap, work, |term, _| if term <= limit { Err(Halt::Enough) } else { Ok(()) }))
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

    fn value(&self, numbers: &[BigUint], engines: &mut Engines) -> Result<Valued> {
        Ok(Valued::Outcome { wins: wins(&numbers[0], &limit(numbers), &mut engines.work)? })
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
    fn reaching(&self, numbers: &[BigUint], _: &BigUint, engines: &mut Engines, found: &mut Found) -> Flow {
        let (heap, limit) = (&numbers[0], limit(numbers));
        if *heap == limit && !heap.is_zero() {
            found(after(heap, BigUint::ZERO))?;
        }
        zeckendorf(heap, &mut engines.work, |term, taken| {
            let wins = !taken.is_zero() && *taken <= limit && taken * 2u32 < *term;
            if wins { found(after(heap, heap - taken)) } else { Ok(()) }
        })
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

    fn theorem(&self, numbers: &[BigUint], engines: &mut Engines) -> Result<Step> {
        let step = Step::new(StepKind::Theorem, "Whinihan's theorem").says(
            "Write the heap as a sum of Fibonacci numbers, no two of them neighbours. The player to move wins exactly when \
             the smallest may be taken: the next is more than twice as large, so the opponent cannot take that one.",
        );
        let (mut terms, mut least, is_short) = (Vec::new(), None, numbers[0].bits() <= 40);
        Halt::was_enough(zeckendorf(&numbers[0], &mut engines.work, |term, rest| {
            terms.extend(is_short.then(|| number(term)));
            least = rest.is_zero().then(|| term.clone());
            Ok(())
        }))?;
        let (Some(least), limit) = (least, limit(numbers)) else { return Ok(step) };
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
