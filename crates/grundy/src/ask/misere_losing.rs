//! The P-positions of a range, in misère play.

use std::sync::Arc;

use itertools::Itertools;

use crate::ask::solver::Solver;
use crate::ask::values::Losing;
use crate::base::error::{Error, Result};
use crate::base::job::Patience;
use crate::engine::heap::{HeapRule, KnownValues, Pattern, ProvedLaw, Table, TableRule};
use crate::model::engines::Engines;
use crate::model::rule::Rule;
use crate::sum::misere::{Misere, Quotient};

/// A table with 0 for each heap that loses, so that a list is read as in normal play.
fn marked(loses: impl Iterator<Item = bool>, period: Option<(usize, usize)>, last: u64) -> Losing {
    let table = Arc::new(Table::Narrow(loses.map(|loses| (!loses).into()).collect()));
    let law = period.map(|(preperiod, period)| ProvedLaw::Periodic(Pattern { preperiod, period, saltus: 0 }));
    Losing::new(KnownValues { table, law }, last, 0)
}

impl Solver {
    pub(crate) fn misere_losing(&mut self, rule: &Rule, last: u64) -> Result<Losing> {
        rule.allow_misere()?;
        let code = match rule.on_heaps("a list of losing heaps")? {
            TableRule::Heap(code) if matches!(*code, HeapRule::TakeAndBreak(_)) => Some(code),
            TableRule::Typed(program) if !program.is_subtraction() => None,
            TableRule::Coins(_) => None,
            // By Ferguson's theorem, one heap of a subtraction game loses just where its value is 1.
            table_rule => {
                self.engines.work.begin(Patience::Endless);
                return Ok(Losing::new(self.engines.known_values(table_rule, last)?, last, 1));
            }
        };
        let by_search = |misere: &mut Misere, engines: &mut Engines| {
            engines.work.afford(last.saturating_mul(100))?;
            let loses = (0..=last).map(|heap| {
                let so_far = |error: Error| error.knowing(format!("the heaps below {heap} are in reach"));
                let mut judge = || {
                    engines.work.spend(5000)?;
                    misere.loses_alone(&rule.heap(heap)?.summands()[0], engines)
                };
                judge().map_err(so_far)
            });
            loses.process_results(|loses| marked(loses, None, last))
        };
        let by_quotient = |_: &mut Misere, quotient: Arc<Quotient>, _: &mut Engines| {
            Ok(marked(quotient.losing_heaps(), quotient.pattern(), last))
        };
        self.begin().with_misere(|misere, engines| match code {
            Some(code) => misere.race_in_code(&code, &last.into(), engines, by_search, by_quotient),
            None => by_search(misere, engines),
        })
    }
}
