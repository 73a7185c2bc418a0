//! A period as a file that others can check. `docs/records.md` gives the format.

use itertools::Either;
use num_traits::ToPrimitive;
use serde_json::{Value, json};

use super::plain::{self, Claim};
use super::{faulty, list, number, written};
use crate::base::error::{Error, Result};
use crate::base::job::Work;
use crate::base::words::brief;
use crate::engine::heap::Law;
use crate::{BigUint, Period, Rule, Status, Summary};

/// The most values that a certificate shows.
const MOST_VALUES: u64 = 100_000;

impl Period {
    /// A proved period as JSON, for [`Solver::verify`](crate::Solver::verify).
    ///
    /// ```
    /// let certificate = grundy::period("kayles")?.certificate().unwrap();
    /// assert!(grundy::Solver::default().verify(&certificate)?.valid);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn certificate(&self) -> Option<String> {
        let (Status::Proved, Some(preperiod), Some(period)) = (self.status, &self.preperiod, &self.period) else {
            return None;
        };
        let (mask, values) = match (&self.trail, &self.facts.law) {
            (Some((trail, proof)), _) => {
                let classes = trail.classes().map(|classes| classes.within(trail.tally.largest as u16));
                let mask = classes.map(|classes| (classes.mask.into(), classes.parity.map(|parity| parity as u8)));
                (mask, Either::Left(trail.values(0..MOST_VALUES.min(proof.preperiod + proof.period))))
            }
            (None, law) => {
                let rare = Summary::of_facts(&self.facts, self.computed_to, self.rule.recipe().ok()?.heap_rule()).rare;
                let len =
                    if let Some(Law::Periodic(pattern)) = law { MOST_VALUES.min(pattern.end() as u64) } else { 0 };
                (rare.map(|rare| (rare.mask, rare.parity)), Either::Right((0..len).map(|heap| self.facts.at(heap))))
            }
        };
        let fields = [
            ("preperiod", json!(preperiod.to_string())),
            ("period", json!(period.to_string())),
            ("saltus", json!(self.saltus.as_ref()?.to_string())),
            ("mask", json!(mask.map(|mask| mask.0))),
            ("parity", json!(mask.and_then(|mask| mask.1))),
            ("values", values.collect()),
        ];
        Some(written("period", &self.rule, fields))
    }
}

fn large_number(file: &Value, name: &str) -> Result<BigUint> {
    let text = file[name].as_str().map_or_else(|| file[name].to_string(), String::from);
    crate::parse_number(&text).map_err(|_| faulty(name))
}

fn optional<T: TryFrom<u64>>(file: &Value, name: &str) -> Result<Option<T>> {
    (!file[name].is_null()).then(|| number(&file[name], name)).transpose()
}

/// What the certificate proves, in words.
pub(super) fn check(rule: &Rule, file: &Value, work: &mut Work) -> Result<String> {
    let [preperiod, period, saltus] = ["preperiod", "period", "saltus"].map(|name| large_number(file, name));
    let (preperiod, period, saltus) = (preperiod?, period?, saltus?);
    let values = list(file, "values", |value| number(value, "values"))?;
    let recipe = rule.recipe().ok().filter(|_| rule.0.follows_recipe());
    let heap_rule = recipe.as_ref().and_then(|recipe| recipe.heap_rule()).ok_or_else(plain::no_theorem)?;
    let by_formula = Law::by_formula(heap_rule).map(|law| match law {
        Law::Nim => [0u8, 1, 1].map(BigUint::from),
        Law::Run(run) => [BigUint::ZERO, run.least + run.most, BigUint::ZERO],
        _ => [1u8, 4, 4].map(BigUint::from),
    });
    let ground = match by_formula {
        Some(known) if known.iter().eq([&preperiod, &period, &saltus]) && values.is_empty() => "by a formula".into(),
        Some(_) => return Err(Error::illegal("the formula for this rule says otherwise")),
        None => {
            let small = |number: &BigUint, name| {
                number.to_usize().filter(|&number| number < usize::MAX / 128).ok_or_else(|| faulty(name))
            };
            let claim = Claim {
                preperiod: small(&preperiod, "preperiod")?,
                period: small(&period, "period")
                    .and_then(|period| (period > 0).then_some(period).ok_or_else(|| faulty("period")))?,
                saltus: small(&saltus, "saltus")? as u64,
                mask: optional(file, "mask")?.unwrap_or(0),
                parity: optional(file, "parity")?,
                values,
            };
            format!("as heaps 0 to {} prove when computed afresh", plain::check(heap_rule, &claim, work)? - 1)
        }
    };
    let rise = if saltus == BigUint::ZERO { String::new() } else { format!(", saltus {}", brief(saltus)) };
    Ok(format!("{} has least period {}{rise} and preperiod {preperiod}, {ground}", brief(rule), brief(period)))
}
