//! The expressions and the sets of a template, which are in its names.

use std::cell::RefCell;
use std::convert::Infallible;

use crate::base::error::{Error, Result};
use crate::base::job::{Job, Work};
use crate::base::words::brief;
use crate::engine::typed::{Compiled, Evaluator, Lister, Set};
use crate::syntax::{Scanner, ast, checked, number_set, resolve};

/// Which of the template's names something needs, and how it was typed.
pub(super) struct Origin {
    pub slots: Vec<usize>,
    pub text: String,
}

pub(super) struct Formula {
    pub origin: Origin,
    body: Body,
}

enum Body {
    /// Arithmetic alone, which is far faster.
    Plain(Compiled),
    /// With the number of names that it knows, and a job of its own to count its effort and memory.
    General(usize, Box<RefCell<(Evaluator, Work)>>),
}

impl Formula {
    pub fn read(scanner: &mut Scanner, names: &[String]) -> Result<Self> {
        let start = scanner.next_token();
        let typed = ast(scanner)?;
        let expression = checked(&typed, names, scanner)?;
        let slots = Vec::from_iter((0..names.len()).filter(|&slot| expression.node.uses(slot)));
        let body = match resolve(&typed, names, scanner) {
            Ok(plain) => Body::Plain(plain.compile()),
            Err(_) => {
                Body::General(names.len(), RefCell::new((Evaluator::new(expression), Work::new(Job::new()))).into())
            }
        };
        Ok(Self { origin: Origin { slots, text: brief(scanner.slice(scanner.since(start))) }, body })
    }

    /// After a fault, `place` says where it happened.
    pub fn value(&self, numbers: &[i64], place: impl FnOnce() -> String) -> Result<i64> {
        match &self.body {
            Body::Plain(compiled) => compiled.value(numbers).map_err(|fault| fault.at(place())),
            Body::General(known, general) => {
                let (evaluator, work) = &mut *general.borrow_mut();
                evaluator.value(&numbers[..*known], work, place)
            }
        }
    }
}

/// A set as it stands after `for k in`: `1..16`, `1,2,5..9`, `primes to 100`.
pub(super) struct Numbers {
    pub origin: Origin,
    set: Set<Compiled>,
}

impl Numbers {
    /// Reads to the end of the text.
    pub fn read(scanner: &mut Scanner, names: &[String]) -> Result<Self> {
        let start = scanner.next_token();
        let mut at = start;
        for item in scanner.rest().split([',', '{', '}', '[', ']']) {
            if let Some((from, to)) = item.trim().split_once('-')
                && [from, to].iter().all(|end| end.parse::<u64>().is_ok())
            {
                let error = Error::input(at..at + item.len(), "this could be a range or a subtraction");
                return Err(error.with_hint(format!("write a range as {from}..{to}")));
            }
            at += item.len() + 1;
        }
        let set = number_set(scanner, names)?;
        scanner.end("`,`, `..` or the end")?;
        let slots = Vec::from_iter((0..names.len()).filter(|&slot| set.exprs().any(|expr| expr.uses(slot))));
        let Ok(set) = set.map(|expr| Ok::<_, Infallible>(expr.compile()));
        Ok(Self { origin: Origin { slots, text: brief(scanner.slice(scanner.since(start))) }, set })
    }

    /// The members as runs that do not overlap, falling.
    pub fn runs(&self, numbers: &[i64], place: impl FnOnce() -> String) -> Result<Vec<(i64, i64)>> {
        let mut runs = Vec::new();
        Lister::default()
            .list(&self.set, numbers, (i64::MIN, i64::MAX), &mut runs)
            .map_err(|fault| fault.at(place()))?;
        runs.sort_unstable_by(|a, b| b.cmp(a));
        Ok(runs)
    }
}
