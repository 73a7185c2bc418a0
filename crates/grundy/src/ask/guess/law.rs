//! A law: a formula for a game's values, or a condition for its P-positions.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use super::formula::{self, Evaluator, Expr, Known, Names, Scope, Stop};
use crate::ask::compare::Reference;
use crate::base::error::{Error, Result};
use crate::base::job::{Job, Work};
use crate::base::nimber::Nimber;
use crate::base::words::{brief, plural};
use crate::model::answer::Outcome;
use crate::model::rule::Rule;
use crate::syntax::{self, Parser, Scanner, parse_number};

/// A formula for the values of a rule, or a condition that holds at its P-positions. It displays in the notation.
///
/// It works on integers of any size. In a formula `G(…)` is the value of another position, and in a condition `P(…)`
/// says whether another position loses. [`Parser::law`] reads one, and [`Solver::guess`](crate::Solver::guess) finds one.
#[derive(Clone)]
pub struct Law {
    pub(super) expr: Arc<Expr>,
    text: Arc<str>,
    variables: Vec<String>,
    is_condition: bool,
    notes: Vec<String>,
}

/// What a law says of a position. It displays as the value, or as `P` or `N`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prediction {
    /// By a formula for values.
    Value(Nimber),
    /// By a condition for P-positions.
    Outcome(Outcome),
}

impl Law {
    pub(super) fn new(expr: Expr, names: Names) -> Self {
        // Its form must show which kind it is, so that it reads back as the same law.
        let expr = match (names.is_condition, expr.number()) {
            (true, Some(0)) => Expr::Variable(0).below(0),
            (true, Some(_)) => Expr::Variable(0).below(0).negated(),
            (false, _) if expr.is_condition() => expr.choose(1.into(), 0.into()),
            _ => expr,
        };
        let (text, variables) = (names.text(&expr).into(), names.variables.into());
        Self { expr: expr.into(), text, variables, is_condition: names.is_condition, notes: Vec::new() }
    }

    /// Whether it is a condition for P-positions: it calls `P`, or else it calls no `G` and has the form of a test.
    pub fn is_condition(&self) -> bool {
        self.is_condition
    }

    /// Remarks on text that was valid, but that may have been meant another way.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn arity(&self) -> usize {
        self.variables.len()
    }

    /// Refuses to compare a condition with values, or values with outcomes.
    pub(crate) fn check_kind(&self, is_losing: bool) -> Result<()> {
        match (self.is_condition, is_losing) {
            (true, false) => Err(Error::illegal("this formula is a condition, and gives no values")
                .with_hint("compare the P-positions, with --losing")),
            (false, true) => Err(Error::illegal("this formula gives values, and is no condition for the P-positions")
                .with_hint("compare the values, or write a test such as `…==0`")),
            _ => Ok(()),
        }
    }

    pub(crate) fn evaluator(&self) -> Evaluator {
        Evaluator::new(self.expr.clone(), self.text.clone())
    }

    pub(super) fn names(&self) -> Names<'_> {
        Names { variables: &self.variables, is_condition: self.is_condition }
    }

    pub(super) fn predict(
        &self,
        evaluator: &mut Evaluator,
        position: &[BigUint],
        work: &mut Work,
    ) -> Result<Prediction> {
        if position.len() != self.arity() {
            let has = plural(self.arity(), "coordinate");
            return Err(Error::illegal(format!("a position has {has} here, and not {}", position.len())));
        }
        let value = evaluator.at_large(position, work)?;
        match (self.is_condition, value.to_biguint()) {
            (true, _) => Ok(Prediction::Outcome(if value.bits() == 0 { Outcome::N } else { Outcome::P })),
            (false, Some(value)) => Ok(Prediction::Value(Nimber(value))),
            (false, None) => Err(Error::illegal(format!("the law gives {}, which is no nim-value", brief(value)))),
        }
    }
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Law").field(&self.text).finish()
    }
}

impl fmt::Display for Prediction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::Outcome(outcome) => outcome.fmt(f),
        }
    }
}

impl Reference {
    /// Reads a [`Formula`](crate::Formula), or else a [`Law`], which is slower and may hold more.
    #[doc(hidden)]
    pub fn from_formula(text: &str, rule: &Rule, parser: &Parser) -> Result<Self> {
        let plain = match parser.formula(text, rule) {
            Ok(formula) => return Ok(Self::Formula(formula)),
            Err(error) => error,
        };
        // The reading that got further is the one that was meant.
        let reach = |error: &Error| error.span().map(|span| span.start);
        parser.law(text, rule).map(Self::Law).map_err(|error| if reach(&error) > reach(&plain) { error } else { plain })
    }

    /// The text of a formula or a law, and its notes.
    #[doc(hidden)]
    pub fn as_formula(&self) -> Option<(String, &[String])> {
        match self {
            Self::Formula(formula) => Some((formula.to_string(), formula.notes())),
            Self::Law(law) => Some((law.to_string(), law.notes())),
            _ => None,
        }
    }
}

/// The length of the `G(n) =` or `P(a,b) =` with which a law may start, as it does when it is printed.
fn head_len(text: &str, variables: &[String]) -> usize {
    let Some((head, rest)) = text.split_once('=') else { return 0 };
    let (name, arguments) = (head.replace(' ', ""), variables.join(","));
    let is_head = name == format!("G({arguments})") || name == format!("P({arguments})");
    if is_head && !rest.starts_with('=') { head.len() + 1 } else { 0 }
}

impl Parser {
    /// Reads a law in the [variables](Rule::variables) of `rule`. It may start with `G(n) =` or `P(n) =`.
    pub fn law(&self, text: &str, rule: &Rule) -> Result<Law> {
        rule.table_rule()?;
        let variables = rule.variables();
        // Spaces stand in for the head, so that an error points at the right place.
        let (head, formula) = text.split_at(head_len(text, &variables));
        let law = self.law_in(&(" ".repeat(head.len()) + formula), variables)?;
        if !head.is_empty() && head.contains("P(") != law.is_condition {
            return Err(Error::input(0..head.len(), "this does not suit the formula after it")
                .with_hint("values are as in `G(n) = n%3`, and P-positions as in `P(n) = n%3==0`"));
        }
        Ok(law)
    }

    pub(super) fn law_in(&self, text: &str, variables: Vec<String>) -> Result<Law> {
        let mut scanner = Scanner::with(text, self)?;
        let ast = syntax::ast(&mut scanner)?;
        scanner.end("an operator or the end")?;
        let (expr, is_condition) = formula::read(&ast, &variables, &self.lets)?;
        let mut notes = scanner.into_notes();
        expr.walk(&mut |node| {
            if let Some(&[Expr::Variable(a), Expr::Variable(b)]) = node.as_op(formula::Op::Power)
                && let (Some(a), Some(b)) = (variables.get(a), variables.get(b))
                && notes.is_empty()
            {
                let (a, b) = (brief(a), brief(b));
                notes.push(format!("`{a}^{b}` is read as a power; for exclusive or, write `xor({a},{b})`"));
            }
        });
        Ok(Law { expr: expr.into(), text: ast.to_string().into(), variables, is_condition, notes })
    }

    /// Reads the numbers of one position, at any size: `1e18`, `2^60-1` or `(3, 10^9)`.
    #[doc(hidden)]
    pub fn coordinates(&self, text: &str) -> Result<Vec<BigUint>> {
        if let Ok(heap) = parse_number(text) {
            return Ok(vec![heap]);
        }
        let bare: Result<Vec<BigUint>> =
            text.split([',', ' ']).filter(|word| !word.is_empty()).map(parse_number).collect();
        if let Some(bare) = bare.ok().filter(|bare| !bare.is_empty()) {
            return Ok(bare);
        }
        let refuse =
            |what: &str| Error::input(0..text.len(), what).with_hint("a position is as in 1e18, 2^60-1 or (3,5)");
        let law = self.law_in(text, Vec::new())?;
        let work = &mut Work::new(Job::new().time(std::time::Duration::from_secs(1)));
        let value = match (Scope { variables: &mut Vec::new(), known: Known::Nothing, work }).value(&law.expr) {
            Ok(value) => value,
            Err(Stop::Undefined(what) | Stop::Limit(what)) => return Err(refuse(what)),
            Err(_) => return Err(refuse("this cannot be worked out")),
        };
        let numbers = value.members().unwrap_or(std::slice::from_ref(&value)).iter();
        let numbers: Option<Vec<BigUint>> = numbers.map(|number| number.big().ok()?.to_biguint()).collect();
        numbers.ok_or_else(|| refuse("each coordinate must be a number from 0 on"))
    }
}
