//! Moore's theorem in use: who wins, the working, and the typed rule whose search gives the values.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;

use super::{Heaps, Lowering, Moore, columns};
use crate::base::error::{Flow, Result};
use crate::base::job::Work;
use crate::base::words::joined;
use crate::engine::typed::Program;
use crate::games::classic::notation::arrow;
use crate::games::classic::searched::{OutcomeTheorem, Verdict, size};
use crate::games::heaps::numbers;
use crate::model::builtin::Receiver;
use crate::model::ruleset::Ruleset;
use crate::model::step::{Step, StepKind, StepTable, Theory};

/// A search has a kind of move for each set of heaps, so it takes no more than these.
const MOST_SEARCHED: usize = 8;
/// The columns that the working shows.
const MOST_COLUMNS: usize = 10;

/// The places of the heaps that are not empty.
fn filled(heaps: &[BigUint]) -> impl Iterator<Item = usize> + Clone + '_ {
    (0..heaps.len()).filter(|&place| !heaps[place].is_zero())
}

/// The game on `heaps` heaps as a typed rule. One empty heap more keeps it a rule on tuples.
fn program(most: usize, heaps: usize) -> Result<Arc<Program>> {
    type Cached = OnceLock<Result<Arc<Program>>>;
    static PROGRAMS: [[Cached; MOST_SEARCHED + 1]; MOST_SEARCHED + 1] =
        [const { [const { OnceLock::new() }; MOST_SEARCHED + 1] }; MOST_SEARCHED + 1];
    let (most, places) = (most.min(heaps), 0..=heaps);
    let clause = |set: Vec<usize>| {
        let result = places.clone().map(|place| format!("{}{place}", if set.contains(&place) { 'k' } else { 'n' }));
        let loops = set.iter().map(|place| format!(" for k{place} in 0..n{place}-1"));
        format!("({}){}", joined(result, ","), joined(loops, ""))
    };
    let build = || {
        let clauses = (1..=most).flat_map(|count| (0..heaps).combinations(count)).map(clause);
        let variables = places.clone().map(|place| format!("n{place}"));
        arrow(&format!("({}) -> {}", joined(variables, ","), joined(clauses, " | ")))
    };
    PROGRAMS[most][heaps].get_or_init(build).clone()
}

impl Moore {
    /// The highest column whose ones are not a multiple of k + 1.
    fn unbalanced(&self, ones: &[usize]) -> Option<usize> {
        ones.iter().rposition(|&ones| !(ones as u64).is_multiple_of(self.most as u64 + 1))
    }

    pub(super) fn working(&self, heaps: &Heaps, work: &mut Work) -> Result<Theory> {
        let (cycle, ones) = (self.most as u64 + 1, columns::ones(heaps, work)?);
        let mut step = Step::new(StepKind::Theorem, "Moore's theorem").says(format!(
            "Write the heaps in binary, and count the ones in each column. The position is P exactly when every count is a \
             multiple of {cycle}."
        ));
        if (1..=MOST_COLUMNS).contains(&ones.len()) {
            step = step
                .shows(StepTable::across(["Column", "Ones"], (0..ones.len()).rev().map(|bit| [1 << bit, ones[bit]])));
        }
        let unbalanced = self.unbalanced(&ones);
        let step = step.says(match unbalanced {
            Some(bit) => format!("The column of $2^{bit}$ has {}, so the player to move wins.", ones[bit]),
            None => "Every count is, so the player to move loses.".into(),
        });
        Ok(Theory { steps: vec![step], settles: self.most == 1 || unbalanced.is_none() })
    }
}

impl OutcomeTheorem for Moore {
    fn verdict(&self, heaps: &Heaps, work: &mut Work) -> Result<Verdict> {
        if self.most == 1 {
            return Ok(Verdict::Value(numbers::xor(heaps)));
        }
        Ok(if self.unbalanced(&columns::ones(heaps, work)?).is_some() { Verdict::Wins } else { Verdict::Loses })
    }

    fn reaching(&self, heaps: &Heaps, target: &BigUint, work: &mut Work, found: &mut Receiver<Lowering>) -> Flow {
        if self.most > 1 {
            return columns::winning_moves(heaps, self.most, work, found);
        }
        let change = numbers::xor(heaps) ^ target;
        for (place, heap) in heaps.iter().enumerate() {
            let rest = heap ^ &change;
            work.spend(numbers::effort(&rest))?;
            if rest < *heap {
                found(vec![(place, rest)])?;
            }
        }
        Ok(())
    }

    /// The fewest heaps come first. Within one set of heaps the sizes run down like the wheels of a counter.
    fn options(&self, heaps: &Heaps, found: &mut Receiver<Lowering>) -> Flow {
        let places = filled(heaps).collect_vec();
        for set in (1..=self.most.min(places.len())).flat_map(|count| places.iter().combinations(count)) {
            let mut lowering: Lowering = set.into_iter().map(|&place| (place, &heaps[place] - 1u32)).collect();
            loop {
                found(lowering.clone())?;
                let Some(turning) = lowering.iter().rposition(|(_, size)| !size.is_zero()) else { break };
                lowering[turning].1 -= 1u32;
                for (place, size) in &mut lowering[turning + 1..] {
                    *size = &heaps[*place] - 1u32;
                }
            }
        }
        Ok(())
    }

    fn search_size(&self, heaps: &Heaps) -> f64 {
        let sizes = filled(heaps).take(MOST_SEARCHED + 1).map(|place| size(&heaps[place])).chain([1.0]).collect_vec();
        if sizes.len() > MOST_SEARCHED + 1 {
            return f64::INFINITY;
        }
        let sets = (1..=self.most.min(sizes.len())).flat_map(|count| sizes.iter().combinations(count));
        let each: f64 = sets.map(|set| 20.0 + set.into_iter().map(|size| size / 2.0).product::<f64>()).sum();
        5.0 * each * sizes.iter().product::<f64>()
    }

    fn program(&self, heaps: &Heaps) -> Result<Arc<Program>> {
        // Empty heaps have no move to search, but a rule needs one.
        program(self.most, filled(heaps).count().max(1))
    }

    fn coordinates(&self, from: &Heaps, to: &Heaps) -> Vec<BigUint> {
        filled(from).map(|place| to[place].clone()).chain([BigUint::ZERO]).collect()
    }

    fn text(&self, heaps: &Heaps) -> String {
        format!("{} from {}", self.name(), self.name_position(heaps))
    }
}
