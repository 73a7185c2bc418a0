//! Evaluates an expression that stands alone, such as a formula or the condition of a range.

use std::fmt;
use std::sync::Arc;

use super::interpreter::{Failure, Interpreter};
use super::tree::{Expression, Type};
use crate::base::error::Result;
use crate::base::job::Work;

pub(crate) struct Evaluator {
    expression: Arc<Expression>,
    interpreter: Interpreter,
}

impl Evaluator {
    pub fn new(expression: impl Into<Arc<Expression>>) -> Self {
        let expression = expression.into();
        Self { interpreter: Interpreter::with_slots(expression.slots.len()), expression }
    }

    /// The value of an expression that is a number. After a fault, `place` says where it happened, as in "at n = 3".
    pub fn value<P: fmt::Display>(
        &mut self,
        variables: &[i64],
        work: &mut Work,
        place: impl FnOnce() -> P,
    ) -> Result<i64> {
        self.interpreter.clear();
        let mut rest = variables;
        (0..variables.len()).for_each(|slot| self.interpreter.set(slot, &Type::Number, &mut rest));
        self.interpreter.number(&self.expression.node, work).map_err(|failure| match failure {
            Failure::Fault(fault) => fault.at(place()),
            Failure::Limit(error) => error,
        })
    }
}
