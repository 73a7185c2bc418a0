//! `--assume`, for every command that takes it.

use grundy::{Assumption, Parser, Region, Rule, Solver};

use crate::args::Assume;
use crate::failure::Failure;
use crate::watch;

impl Assume {
    /// The law, if one was given, once it has passed a table.
    pub fn checked(
        &self,
        rule: &Rule,
        region: Option<&Region>,
        parser: &Parser,
        solver: &mut Solver,
    ) -> Result<Option<Assumption>, Failure> {
        let Some(text) = &self.law else { return Ok(None) };
        let law = parser.law(text, rule).map_err(|error| Failure::in_text(&error, text).after("--assume"))?;
        let assumption = watch::finish(solver.assume(rule, &law, region))?;
        match assumption.counterexample() {
            Some(_) => Err(Failure::wrong_law([law.notes(), &[assumption.note()]].concat().join("; "))),
            None => Ok(Some(assumption)),
        }
    }

    /// The region, with its values from the law if one was given.
    pub fn over(&self, rule: &Rule, region: Region, parser: &Parser, solver: &mut Solver) -> Result<Region, Failure> {
        Ok(match self.checked(rule, Some(&region), parser, solver)? {
            Some(assumption) => region.assuming(assumption),
            None => region,
        })
    }

    /// The same as [`checked`](Self::checked), for `solve`. The law is about `--rule`, or else about a rule of the
    /// one `position`.
    pub fn for_position(
        &self,
        rule: Option<&Rule>,
        position: Option<&str>,
        parser: &Parser,
        solver: &mut Solver,
    ) -> Result<Option<Assumption>, Failure> {
        let rule = match (rule, position) {
            _ if self.law.is_none() => return Ok(None),
            (Some(rule), _) => rule.clone(),
            (None, Some(text)) => {
                parser.position(text).map_err(|error| Failure::in_text(&error, text))?.rule_for_law()?
            }
            (None, None) => return Err(Failure::input("a law is about one rule", "name it with --rule")),
        };
        self.checked(&rule, None, parser, solver)
    }
}
