//! Questions on a range of positions, answered by an assumed law.

use num_bigint::BigInt;
use num_traits::One;

use super::Assumption;
use crate::ask::count::{Count, Counting, Sizes};
use crate::ask::guess::law::Law;
use crate::ask::guess::sieve::Sieve;
use crate::ask::guess::views::written;
use crate::ask::region::{Region, Visit};
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Halt, Result};
use crate::base::ground::Ground;
use crate::base::job::{Patience, Work};
use crate::engine::typed::Progression;
use crate::model::rule::Rule;

/// A shorter range is visited, which is as quick as to reason about it.
const FEW: u64 = 1 << 12;
/// Of the sieve for P-positions.
const MOST_TESTS: u64 = 5_000_000;
const MOST_PIECES: usize = 100_000;
const MOST_VALUES: u64 = 1 << 28;

impl Counting {
    /// The positions at which a law must hold for this count. Only where they start matters.
    #[doc(hidden)]
    pub fn region_for_law(&self, rule: &Rule) -> Region {
        match &self.sizes {
            Sizes::Region(region) => region.clone(),
            Sizes::Between(least, _) => Region::new(rule, least.try_into().unwrap_or(0)..=u64::MAX),
        }
    }
}

impl Solver {
    pub(crate) fn each_assumed_value(
        &mut self,
        rule: &Rule,
        assumption: &Assumption,
        region: &Region,
        visit: Visit<u64>,
    ) -> Result<Ground> {
        let law = assumption.law_for(rule, self.convention())?;
        if law.is_condition() {
            return Err(Error::illegal("a law of P-positions gives no values")
                .with_hint("ask for the losing positions, or assume a law of the values"));
        }
        self.each_by_law(law, region, visit).map(|()| Ground::Assumed)
    }

    pub(crate) fn each_assumed_outcome(
        &mut self,
        rule: &Rule,
        assumption: &Assumption,
        region: &Region,
        visit: Visit<bool>,
    ) -> Result<()> {
        region.check(rule)?;
        let law = assumption.law_for(rule, self.convention())?;
        self.each_by_law(law, region, &mut |position, value, work| visit(position, value == 0, work))
    }

    /// Begins a question, and visits the P-positions. A long range of heaps is sieved, if they are rare in it.
    pub(crate) fn each_assumed_losing(
        &mut self,
        rule: &Rule,
        assumption: &Assumption,
        region: &Region,
        visit: &mut dyn FnMut(&[u64], &mut Work) -> Result<()>,
    ) -> Result<()> {
        let law = assumption.law_for(rule, self.convention())?;
        self.engines.work.begin(Patience::WhileHopeful);
        let mut visit_losing = |position: &[u64], loses: bool, work: &mut Work| {
            if loses {
                visit(position, work)?;
            }
            Ok(())
        };
        if let [range] = region.ranges()
            && region.side(0) > FEW
            && region.last() < i64::MAX as u64
        {
            let (first, work) = (*range.start(), &mut self.engines.work);
            let line = Progression { first: &[first as i64], steps: &[1], count: region.side(0) };
            let tests = MOST_TESTS.min(region.side(0));
            let mut sieve = Sieve { law, evaluator: &mut law.evaluator(), work, target: 0, tests };
            if let (pieces, true) = sieve.pieces(line, MOST_PIECES)? {
                for turns in pieces {
                    let piece = region.clipped(0, first + turns.start()..=first + turns.end());
                    self.each_assumed_outcome(rule, assumption, &piece, &mut visit_losing)?;
                }
                return Ok(());
            }
        }
        region.check_size().map_err(|error| error.knowing("this law gives no quicker way to list its P-positions"))?;
        self.each_assumed_outcome(rule, assumption, region, &mut visit_losing)
    }

    /// Visits each position that the region admits with its value by the law, within a question that has begun. Under
    /// a condition, that is 0 for a P-position and 1 for any other.
    fn each_by_law(&mut self, law: &Law, region: &Region, visit: Visit<u64>) -> Result<()> {
        region.check_size()?;
        let (mut evaluator, work) = (law.evaluator(), &mut self.engines.work);
        (work.progress.done, work.progress.total) = (0, region.volume().filter(|_| region.filter().is_none()));
        let flow = region.each(
            work,
            |work| work,
            |position, work| {
                work.progress.done += 1;
                let given = evaluator.at(position, work)?;
                let value = if law.is_condition() { Ok((given == 0).into()) } else { u64::try_from(given) };
                let refuse = |_| {
                    let kind = if given < 0 { ErrorKind::Input } else { ErrorKind::Size };
                    Error::new(
                        kind,
                        format!("the law gives {given} at {}, and a listed value is from 0 to 2^64", written(position)),
                    )
                };
                visit(position, value.map_err(refuse)?, work)
            },
        );
        Halt::was_enough(flow).map(drop)
    }

    /// The same as [`count`](Self::count), by an assumed law. The range may have any size if the law is periodic, or
    /// gives few values from residues, valuations, lengths and smaller heaps. Otherwise each position is visited.
    pub fn count_assuming(&mut self, assumption: &Assumption, counting: &Counting) -> Result<Count> {
        let (rule, law) = (&assumption.rule, assumption.law_for(&assumption.rule, self.convention())?);
        if law.is_condition() && !counting.heaps.is_one() {
            return Err(super::no_sum());
        }
        self.engines.work.begin(Patience::WhileHopeful);
        let region = match &counting.sizes {
            Sizes::Region(region) => region.clone(),
            Sizes::Between(least, most) => {
                if *most > least + FEW
                    && let Some(histogram) = law.histogram(least, most, &mut self.engines.work)?
                {
                    return self.count_histogram(counting, histogram, Ground::Assumed);
                }
                let [least, most] = [least, most].map(|end| u64::try_from(end).unwrap_or(u64::MAX));
                Region::new(rule, least..=most)
            }
        };
        region.check(rule)?;
        region
            .check_size()
            .map_err(|error| error.knowing("the form of this law gives no quicker way to count its values"))?;
        let mut counts: Vec<u64> = Vec::new();
        self.each_by_law(law, &region, &mut |_, value, work| {
            if value >= MOST_VALUES {
                return Err(Error::new(ErrorKind::Size, "values can be counted only below 2^28").into());
            } else if value >= counts.len() as u64 {
                work.afford(100 * value)?;
                counts.resize(value as usize + 1, 0);
            }
            counts[value as usize] += 1;
            Ok(())
        })?;
        self.count_histogram(counting, counts.into_iter().map(BigInt::from).collect(), Ground::Assumed)
    }
}
