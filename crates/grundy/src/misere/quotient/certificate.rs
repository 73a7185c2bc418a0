//! A quotient as a file that others can check. `docs/misere.md` gives the format.

use serde_json::{Value, json};

use super::check::{Claim, Element};
use super::{Quotient, heap_rule};
use crate::error::{Error, ErrorKind, Result};
use crate::words::{brief, plural};
use crate::{Rule, Solver};

const FORMAT: &str = "grundy certificate";
const VERSION: u64 = 1;

/// Whether a certificate holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether everything that it states was checked, and is true.
    pub valid: bool,
    /// For people: what it proves, or else why it is refused.
    pub reason: String,
}

impl Quotient {
    /// The quotient as JSON, for [`Solver::verify`].
    pub fn certificate(&self) -> String {
        let generators =
            self.claim.generators.iter().map(|(heap, products)| json!({ "heap": heap, "products": products }));
        let losing = (0..self.monoid.order as Element).filter(|&element| self.is_losing(element));
        let fields = [
            ("format", json!(FORMAT)),
            ("version", json!(VERSION)),
            ("kind", json!("quotient")),
            ("rule", json!(self.rule.to_string())),
            ("status", json!(self.status.to_string())),
            ("computed_to", json!(self.computed_to)),
            ("preperiod", json!(self.preperiod)),
            ("period", json!(self.period)),
            ("order", json!(self.monoid.order)),
            ("losing", losing.collect()),
            ("heaps", json!(self.claim.images)),
            ("generators", generators.collect()),
        ];
        format!("{{\n{}\n}}\n", fields.map(|(name, value)| format!("  \"{name}\": {value}")).join(",\n"))
    }
}

fn faulty(name: &str) -> Error {
    Error::illegal(format!("its `{name}` is missing or damaged"))
}

fn number<T: TryFrom<u64>>(value: &Value, name: &str) -> Result<T> {
    value.as_u64().and_then(|number| number.try_into().ok()).ok_or_else(|| faulty(name))
}

fn list<T>(object: &Value, name: &str, item: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    object[name].as_array().ok_or_else(|| faulty(name))?.iter().map(item).collect()
}

fn read(text: &str) -> Result<(Rule, Claim)> {
    let file: Value = serde_json::from_str(text.trim_start_matches('\u{feff}').trim_end_matches(['\x1a', '\r', '\n']))
        .map_err(|error| Error::illegal(format!("it is not whole JSON: {error}")))?;
    if file["format"] != FORMAT {
        return Err(Error::illegal("it is not a grundy certificate"));
    } else if file["version"] != VERSION || file["kind"] != "quotient" {
        let [version, kind] = ["version", "kind"].map(|name| brief(&file[name]));
        return Err(Error::illegal(format!(
            "it has version {version} and kind {kind}, which this grundy does not know"
        )));
    }
    let rule = file["rule"].as_str().and_then(|rule| rule.parse().ok()).ok_or_else(|| faulty("rule"))?;
    let elements = |object: &Value, name: &str| list(object, name, |item| number::<Element>(item, name));
    let mut is_losing = vec![false; number::<Element>(&file["order"], "order")?.into()];
    for element in elements(&file, "losing")? {
        *is_losing.get_mut(usize::from(element)).filter(|seen| !**seen).ok_or_else(|| faulty("losing"))? = true;
    }
    let images = elements(&file, "heaps")?;
    if images.len().checked_sub(1) != Some(number(&file["computed_to"], "computed_to")?) {
        return Err(Error::illegal("its `heaps` do not end at its `computed_to`"));
    }
    let period = match file["status"].as_str() {
        Some("proved") => Some((number(&file["preperiod"], "preperiod")?, number(&file["period"], "period")?)),
        Some("partial") if file["preperiod"].is_null() && file["period"].is_null() => None,
        _ => return Err(faulty("status")),
    };
    let generators =
        list(&file, "generators", |item| Ok((number(&item["heap"], "generators")?, elements(item, "products")?)))?;
    Ok((rule, Claim { generators, is_losing, images, period }))
}

impl Solver {
    /// Checks a certificate from the rule's moves alone. A refusal is no error, but a limit that is met is one.
    ///
    /// ```
    /// let mut solver = grundy::Solver::default();
    /// let certificate = solver.quotient(&"0.123".parse()?, None)?.certificate();
    /// assert!(solver.verify(&certificate)?.valid);
    /// assert!(!solver.verify(&certificate.replace("0.123", "0.132"))?.valid);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn verify(&mut self, certificate: &str) -> Result<Verdict> {
        let checked = read(certificate)
            .and_then(|(rule, claim)| Quotient::checked(&heap_rule(&rule)?, claim, &mut self.begin().work));
        let quotient = match checked {
            Err(error) if error.kind() == ErrorKind::Input => {
                return Ok(Verdict { valid: false, reason: error.message().into() });
            }
            checked => checked?,
        };
        let scope = match quotient.claim.period {
            Some((preperiod, period)) => format!("all heaps, with period {period} from heap {preperiod}"),
            None => format!("heaps up to {}", quotient.computed_to),
        };
        let (order, losing) = (quotient.monoid.order, plural(quotient.losing().count(), "losing element"));
        let reason =
            format!("the misère quotient of {} has order {order} and {losing}, for {scope}", brief(&quotient.rule));
        Ok(Verdict { valid: true, reason })
    }
}
