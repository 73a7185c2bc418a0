//! Reads a formula for the values of a rule.

use crate::base::error::Result;
use crate::engine::typed::Expr;
use crate::syntax::{Scanner, expr, resolve};
use crate::{Formula, Parser, Rule};

impl Parser {
    /// Reads a formula in the [variables](Rule::variables) of `rule`.
    pub fn formula(&self, text: &str, rule: &Rule) -> Result<Formula> {
        let (mut scanner, variables) = (Scanner::with(text, self)?, rule.variables());
        let typed = expr(&mut scanner)?;
        scanner.end("an operator or the end")?;
        // A heap may always be called n.
        let in_n =
            |scanner: &mut Scanner| resolve(&typed, &["n".into()], scanner).ok().filter(|_| variables.len() == 1);
        let expr: Expr = resolve(&typed, &variables, &mut scanner).or_else(|error| in_n(&mut scanner).ok_or(error))?;
        Ok(Formula::new(expr, variables.len(), scanner.into_notes()))
    }
}
