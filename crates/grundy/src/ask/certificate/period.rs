//! A period as a file that others can check. `docs/records.md` gives the format.

use itertools::Either;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::{Value, json};

use super::plain::{self, Claim};
use crate::ask::period::Period;
use crate::ask::summary::Summary;
use crate::base::certificate::{faulty, list, number, written};
use crate::base::error::{Error, Result};
use crate::base::job::Work;
use crate::base::words::brief;
use crate::engine::heap::ProvedLaw;
use crate::model::rule::Rule;
use crate::model::status::Status;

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
        let (mask, values) = match (&self.folded_table, &self.known_values.law) {
            (Some((folded_table, proof)), _) => {
                let classes = folded_table.classes().map(|classes| classes.within(folded_table.tally.largest as u16));
                let mask = classes.map(|classes| (classes.mask.into(), classes.parity.map(|parity| parity as u8)));
                (mask, Either::Left(folded_table.values(0..MOST_VALUES.min(proof.preperiod + proof.period))))
            }
            (None, law) => {
                let rare =
                    Summary::of_facts(&self.known_values, self.computed_to, self.rule.table_rule().ok()?.heap_rule())
                        .rare;
                let len = if let Some(ProvedLaw::Periodic(pattern)) = law {
                    MOST_VALUES.min(pattern.end() as u64)
                } else {
                    0
                };
                (
                    rare.map(|rare| (rare.mask, rare.parity)),
                    Either::Right((0..len).map(|heap| self.known_values.at(heap))),
                )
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
    crate::syntax::parse_number(&text).map_err(|_| faulty(name))
}

fn optional<T: TryFrom<u64>>(file: &Value, name: &str) -> Result<Option<T>> {
    (!file[name].is_null()).then(|| number(&file[name], name)).transpose()
}

/// What the certificate proves, in words.
pub(super) fn check(rule: &Rule, file: &Value, work: &mut Work) -> Result<String> {
    let [preperiod, period, saltus] = ["preperiod", "period", "saltus"].map(|name| large_number(file, name));
    let (preperiod, period, saltus) = (preperiod?, period?, saltus?);
    let values = list(file, "values", |value| number(value, "values"))?;
    let table_rule = rule.table_rule().ok().filter(|_| rule.0.follows_table_rule());
    let heap_rule = table_rule.as_ref().and_then(|table_rule| table_rule.heap_rule()).ok_or_else(plain::no_theorem)?;
    let by_formula = ProvedLaw::by_formula(heap_rule).map(|law| match law {
        ProvedLaw::Nim => [0u8, 1, 1].map(BigUint::from),
        ProvedLaw::Run(run) => [BigUint::ZERO, run.least + run.most, BigUint::ZERO],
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
