//! Expressions in the coordinates of a position.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::error::{ErrorKind, Result};
use crate::base::job::Work;
use crate::base::words::{joined, shortened};
use crate::engine::typed::{Compiled, Evaluator, MOST_VARIABLES};
use crate::model::rule::Rule;
use crate::syntax::{Parser, Scanner, ast, checked, resolve};

/// An expression in the coordinates of a position. [`Parser::formula`] reads one.
#[derive(Clone)]
pub struct Formula {
    text: String,
    body: Arc<Body>,
    arity: usize,
    notes: Vec<String>,
}

enum Body {
    /// Plain arithmetic, which is several times as fast.
    Plain(Compiled),
    /// Any other expression. Its evaluator keeps buffers from one position to the next.
    General(Box<Mutex<Evaluator>>),
}

impl Parser {
    /// Reads a formula in the [variables](Rule::variables) of `rule`.
    pub fn formula(&self, text: &str, rule: &Rule) -> Result<Formula> {
        let variables = rule.variables();
        match Formula::read(text, &variables, self) {
            // A heap may always be called n.
            Err(error) if variables.len() == 1 => Formula::read(text, &["n".into()], self).map_err(|_| error),
            read => read,
        }
    }
}

impl Formula {
    pub(super) fn read(text: &str, variables: &[String], parser: &Parser) -> Result<Self> {
        let mut scanner = Scanner::with(text, parser)?;
        let typed = ast(&mut scanner)?;
        scanner.end("an operator or the end")?;
        let expression = checked(&typed, variables, &mut scanner)?;
        let text = expression.text.clone();
        let body = match resolve(&typed, variables, &mut scanner) {
            Ok(plain) => Body::Plain(plain.compile()),
            Err(_) => Body::General(Box::new(Mutex::new(Evaluator::new(expression)))),
        };
        Ok(Self { text, body: body.into(), arity: variables.len(), notes: scanner.into_notes() })
    }

    /// Remarks on text that was valid, but that may have been meant another way.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How many coordinates its positions have.
    pub(crate) fn arity(&self) -> usize {
        self.arity
    }

    /// The value at a position, whose coordinates are below 2^63.
    pub(crate) fn at(&self, position: &[u64], work: &mut Work) -> Result<i64> {
        work.spend(30)?;
        let mut slots = [0; MOST_VARIABLES];
        for (slot, &coordinate) in slots.iter_mut().zip(position) {
            *slot = coordinate as i64;
        }
        let place = || format!("at position {}, in the formula `{}`", written(position), shortened(self, 100));
        let value = match &*self.body {
            Body::Plain(compiled) => compiled.value(&slots).map_err(|fault| fault.at(place())),
            Body::General(evaluator) => {
                work.spend(300)?;
                evaluator.lock().unwrap_or_else(PoisonError::into_inner).value(&slots[..self.arity], work, place)
            }
        };
        value.map_err(|error| match error.kind() {
            ErrorKind::Input => error.with_hint("leave that position out of the range"),
            _ => error,
        })
    }
}

/// `7`, or `(10,6)`.
pub(crate) fn written(position: &[u64]) -> String {
    if let [heap] = position { heap.to_string() } else { format!("({})", joined(position, ",")) }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Formula").field(&self.text).finish()
    }
}
