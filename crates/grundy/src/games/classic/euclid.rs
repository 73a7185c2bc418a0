//! Euclid, and Grossman's game, in which both numbers stay positive.
//!
//! From (a, qa + r) the options are (a, ja + r) for j below q, like a Nim heap above the position (a, r). So the
//! value is q - 1 if that is below the value of (a, r), and otherwise q.

use std::fmt;
use std::sync::{Arc, LazyLock};

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::{Classic, Found, Valued, arrow, below, changed, lowering, pair, taken, with};
use crate::Rule;
use crate::ask::explain::{Step, StepKind, Table, number};
use crate::base::error::{Error, Flow, Result};
use crate::base::words::brief;
use crate::engine::typed::Program;
use crate::model::engines::Engines;
use crate::syntax::{Phrase, Scanner};

const MOST_ROWS: usize = 12;

struct Euclid {
    stays_positive: bool,
    program: Arc<Program>,
}

pub(crate) fn rule(stays_positive: bool) -> Result<Rule> {
    static RULES: [LazyLock<Result<Rule>>; 2] = [LazyLock::new(|| build(false)), LazyLock::new(|| build(true))];
    RULES[usize::from(stays_positive)].clone()
}

fn build(stays_positive: bool) -> Result<Rule> {
    let spare = u8::from(stays_positive);
    let text = format!(
        "(a,b) -> (a-k*b,b) for k in 1..(a-{spare})/max(b,1) if b>0 | (a,b-k*a) for k in 1..(b-{spare})/max(a,1) if a>0"
    );
    Ok(super::rule(Euclid { stays_positive, program: arrow(&text)? }))
}

/// The place of the number that a move lowers, and the other number.
fn roles(numbers: &[BigUint]) -> (usize, &BigUint) {
    if numbers[0] >= numbers[1] { (0, &numbers[1]) } else { (1, &numbers[0]) }
}

impl Euclid {
    /// The quotients of Euclid's algorithm, each with the value of its pair.
    fn steps(&self, larger: &BigUint, smaller: &BigUint, engines: &mut Engines) -> Result<Vec<(BigUint, BigUint)>> {
        let (mut larger, mut smaller, mut steps) = (larger.clone(), smaller.clone(), Vec::new());
        while !smaller.is_zero() {
            engines.work.spend(200 + larger.bits() / 16)?;
            let (quotient, rest) = larger.div_rem(&smaller);
            (larger, smaller) = (smaller, rest);
            steps.push((quotient, BigUint::ZERO));
        }
        let mut under = (!self.stays_positive).then_some(BigUint::ZERO);
        for (quotient, value) in steps.iter_mut().rev() {
            *value = if under.is_none_or(|under| *quotient <= under) { &*quotient - 1u32 } else { quotient.clone() };
            under = Some(value.clone());
        }
        Ok(steps)
    }
}

impl fmt::Display for Euclid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.stays_positive { "grossman" } else { "euclid" })
    }
}

impl Classic for Euclid {
    fn describe(&self) -> String {
        let end = if self.stays_positive { "leaving it positive" } else { "until one is 0" };
        format!("take a multiple of the smaller number from the larger, {end}")
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<BigUint>> {
        let start = scanner.next_token();
        let numbers = pair(rule, scanner)?;
        if self.stays_positive && numbers.iter().any(Zero::is_zero) {
            return Err(Error::input(scanner.since(start), "in Grossman's game both numbers are positive")
                .with_hint("`euclid` ends at 0"));
        }
        Ok(numbers)
    }

    fn arrow(&self) -> Option<&Arc<Program>> {
        Some(&self.program)
    }

    fn value(&self, numbers: &[BigUint], engines: &mut Engines) -> Result<Valued> {
        let (place, smaller) = roles(numbers);
        Ok(Valued::Formula(self.steps(&numbers[place], smaller, engines)?.into_iter().next().unwrap_or_default().1))
    }

    fn options(&self, numbers: &[BigUint], found: &mut Found) -> Flow {
        let (place, smaller) = roles(numbers);
        if smaller.is_zero() {
            return Ok(());
        }
        let (quotient, rest) = numbers[place].div_rem(smaller);
        let least = BigUint::from(self.stays_positive && rest.is_zero());
        below(&quotient, least).try_for_each(|times| found(with(numbers, place, times * smaller + &rest)))
    }

    fn reaching(&self, numbers: &[BigUint], target: &BigUint, engines: &mut Engines, found: &mut Found) -> Flow {
        let (place, smaller) = roles(numbers);
        let steps = self.steps(&numbers[place], smaller, engines)?;
        let Some((quotient, _)) = steps.first() else { return Ok(()) };
        let times = match steps.get(1).map(|(_, under)| under).or((!self.stays_positive).then_some(&BigUint::ZERO)) {
            Some(under) if under == target => BigUint::ZERO,
            Some(under) if under < target => target.clone(),
            _ => target + BigUint::one(),
        };
        if times < *quotient {
            found(with(numbers, place, &numbers[place] - (quotient - times) * smaller))
        } else {
            Ok(())
        }
    }

    fn named(&self, from: &[BigUint], to: &[BigUint]) -> (String, String) {
        taken(&from[changed(from, to)], &to[changed(from, to)])
    }

    fn how_to_move(&self) -> &'static str {
        "the larger number and what it becomes, as in `25 to 11`, or how many to take"
    }

    fn read_move(&self, numbers: &[BigUint], typed: &str) -> Result<Vec<Vec<BigUint>>> {
        let (larger, smaller) = roles(numbers);
        lowering(numbers, Phrase::read(typed, self.how_to_move())?, self.how_to_move(), |place, rest| {
            match &numbers[place] - &rest {
                _ if numbers[place] < numbers[larger] => Err(Error::illegal("a move takes from the larger number")),
                taken if smaller.is_zero() || !taken.is_multiple_of(smaller) => {
                    Err(Error::illegal(format!("{} is not a multiple of {}", brief(taken), brief(smaller))))
                }
                _ if self.stays_positive && rest.is_zero() => Err(Error::illegal("both numbers must stay positive")),
                _ => Ok(with(numbers, larger, rest)),
            }
        })
    }

    fn theorem(&self, numbers: &[BigUint], engines: &mut Engines) -> Result<Step> {
        let (place, smaller) = roles(numbers);
        let steps = self.steps(&numbers[place], smaller, engines)?;
        let last = if self.stays_positive { "$q - 1$" } else { "$q$" };
        let step = Step::new(StepKind::Theorem, format!("The quotients of ${}$ and ${}$", number(&numbers[place]), number(smaller))).says(format!(
            "Play follows Euclid's algorithm. A step with quotient $q$ is like a Nim heap of $q$ that stands on the next step. \
             So the last step has value {last}. An earlier one has value $q - 1$ if that is below the next step's value, and \
             otherwise $q$. The position is the first step."
        ));
        let columns = steps
            .iter()
            .take(MOST_ROWS)
            .map(|(quotient, value)| [quotient, value].map(|cell| format!("${}$", number(cell))));
        let fits = !steps.is_empty() && numbers[place].bits() <= 24;
        Ok(if fits { step.shows(Table::across(["Quotient", "Value"], columns)) } else { step })
    }
}
