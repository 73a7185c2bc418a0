//! Counts losing positions without listing them.
//!
//! Give each value v the sign (-1)^popcount(v & mask). A position loses when its values xor to 0, which is when the
//! product of its signs is 1 under every mask. Under the other xors those products cancel. So the losing positions
//! are the mean, over all masks, of the sum of the products, and that sum depends only on the sum of the signs.

mod products;
mod spectrum;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use self::products::Products;
use self::spectrum::Spectrum;
use crate::ask::grid::check_exact;
use crate::ask::region::{Bounds, Fields, Formula, Region};
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::ground::Ground;
use crate::base::job::{Patience, Progress, Work};
use crate::base::words::shortened;
use crate::model::answer::Convention;
use crate::model::rule::Rule;

/// Of an exact count, which is about a million digits.
const MOST_BITS: u64 = 3_400_000;
/// Unordered or distinct heaps take a step each.
const MOST_STEPS: u64 = 1_000_000_000;

/// Which positions to count.
///
/// ```
/// use grundy::{Counting, Solver};
///
/// let counting = Counting::new(3u32, 0u32..=29).unordered();
/// assert_eq!(Solver::default().count(&"take squares".parse()?, &counting)?.losing, 1160u32.into());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Counting {
    pub(crate) heaps: BigUint,
    pub(crate) sizes: Sizes,
    unordered: bool,
    distinct: bool,
    modulus: Option<BigUint>,
}

/// What one heap, or one tuple, may be.
#[derive(Clone, Debug)]
pub(crate) enum Sizes {
    /// Each coordinate is from the first number to the second, which may have any size.
    Between(BigUint, BigUint),
    Region(Region),
}

impl Counting {
    /// Ordered lists of so many `heaps`, each in `range`. For a rule on tuples, the range bounds each coordinate.
    pub fn new(heaps: impl Into<BigUint>, range: RangeInclusive<impl Into<BigUint>>) -> Self {
        let (least, most) = range.into_inner();
        Self::of(heaps.into(), Sizes::Between(least.into(), most.into()))
    }

    /// Ordered lists of so many `heaps`, or tuples, each in `region`.
    pub fn within(heaps: impl Into<BigUint>, region: Region) -> Self {
        Self::of(heaps.into(), Sizes::Region(region))
    }

    /// The same for typed bounds, where `last` ends the coordinates that have no end.
    #[doc(hidden)]
    pub fn bounded(heaps: BigUint, bounds: &Bounds, last: Option<BigUint>, filter: Option<Formula>) -> Result<Self> {
        if let (Some(name), None) = (bounds.open_coordinate(), &last) {
            let hint = format!("give it one, as in --in {name}=1..100, or end every such range with --to");
            return Err(Error::illegal(format!("the range of `{name}` has no end")).with_hint(hint));
        }
        let (last, arity) = (last.unwrap_or_default(), bounds.rule().variables().len());
        let ends = bounds.ends(0, &last);
        if filter.is_none() && (1..arity).all(|axis| bounds.ends(axis, &last) == ends) {
            return Ok(Self::new(heaps, ends));
        }
        let region = bounds.region(None, Some(last.to_u64().unwrap_or(u64::MAX)), 0);
        Ok(match filter {
            Some(condition) => Self::within(heaps, region.filtered(condition)),
            None => Self::within(heaps, region),
        })
    }

    fn of(heaps: BigUint, sizes: Sizes) -> Self {
        Self { heaps, sizes, unordered: false, distinct: false, modulus: None }
    }

    /// The region of each heap, unless one range says it all.
    #[doc(hidden)]
    pub fn region(&self) -> Option<&Region> {
        if let Sizes::Region(region) = &self.sizes { Some(region) } else { None }
    }

    /// The question in words, such as `Ordered positions of 3 heaps, each from 0 to 29`.
    #[doc(hidden)]
    pub fn describe(&self, rule: &Rule) -> String {
        let (noun, each) = if rule.variables().len() == 1 { ("heap", "each") } else { ("tuple", "each coordinate") };
        let sizes = match &self.sizes {
            Sizes::Between(least, most) => format!("{each} from {} to {}", shortened(least, 40), shortened(most, 40)),
            Sizes::Region(region) => format!("among the {region}"),
        };
        format!(
            "{} positions of {} {}{noun}{}, {sizes}{}",
            if self.unordered { "Unordered" } else { "Ordered" },
            shortened(&self.heaps, 40),
            if self.distinct { "distinct " } else { "" },
            if self.heaps.is_one() { "" } else { "s" },
            self.modulus.as_ref().map(|modulus| format!(", modulo {}", shortened(modulus, 40))).unwrap_or_default(),
        )
    }

    fn check(&self) -> Result<()> {
        if matches!(&self.sizes, Sizes::Between(least, most) if least > most) {
            return Err(Error::illegal("the range is empty").with_hint("give its least number first"));
        } else if self.modulus.as_ref().is_some_and(Zero::is_zero) {
            return Err(Error::illegal("the modulus must be at least 1"));
        }
        Ok(())
    }

    /// Refuses a count that is too large, and answers one that needs no values. `sizes` is how many different heaps,
    /// or tuples, there are.
    fn without_values(&self, sizes: &BigInt, ground: Ground) -> Result<Option<Count>> {
        if !sizes.is_zero() && (!self.distinct || self.heaps <= *sizes.magnitude()) {
            return check_size(self, sizes).map(|()| None);
        }
        // There is no position, unless it is the one without heaps, which loses.
        let losing = BigUint::from(self.heaps.is_zero() && self.modulus != Some(BigUint::one()));
        Ok(Some(Count { losing, winning: BigUint::ZERO, ground }))
    }

    /// Lists that differ only in their order count as one.
    #[must_use]
    pub fn unordered(self) -> Self {
        Self { unordered: true, ..self }
    }

    /// No two heaps are the same.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    /// Gives the counts modulo any positive number.
    #[must_use]
    pub fn modulo(self, modulus: impl Into<BigUint>) -> Self {
        Self { modulus: Some(modulus.into()), ..self }
    }
}

/// How many positions lose and win for the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The P-positions.
    pub losing: BigUint,
    /// The N-positions.
    pub winning: BigUint,
    /// Where the values came from.
    pub ground: Ground,
}

impl Count {
    /// Its fields in JSON, as the answer to `counting`.
    #[doc(hidden)]
    pub fn json_fields(&self, counting: &Counting) -> Fields {
        vec![
            ("losing", self.losing.to_string().into()),
            ("winning", self.winning.to_string().into()),
            ("modulus", counting.modulus.as_ref().map(BigUint::to_string).into()),
            ("ground", self.ground.to_string().into()),
        ]
    }
}

impl Solver {
    /// Counts positions without listing them. With a formula or a proved period, the range may have any size.
    ///
    /// In misère play a position must be one heap or one tuple.
    pub fn count(&mut self, rule: &Rule, counting: &Counting) -> Result<Count> {
        rule.table_rule()?;
        counting.check()?;
        if counting.heaps.is_one() && (self.convention() == Convention::Misere || rule.variables().len() > 1) {
            return self.count_outcomes(rule, counting);
        } else if self.convention() == Convention::Misere {
            let error = Error::illegal("sums are counted by their nim-values, which do not decide misère play");
            return Err(error.with_hint("count one heap, or write the heaps as the coordinates of a rule on tuples"));
        }
        let (sizes, (spectrum, ground)) = match &counting.sizes {
            Sizes::Between(least, most) => {
                let sizes = BigInt::from(most + 1u32 - least).pow(rule.variables().len() as u32);
                if let Some(count) = counting.without_values(&sizes, Ground::Formula)? {
                    return Ok(count);
                }
                (sizes, Spectrum::of_range(self, rule, least, most)?)
            }
            Sizes::Region(region) => {
                self.engines.work.begin(Patience::Endless);
                let (spectrum, ground, sizes) = Spectrum::of_region(self, rule, region)?;
                if let Some(count) = counting.without_values(&sizes.into(), ground)? {
                    return Ok(count);
                }
                (sizes.into(), (spectrum, ground))
            }
        };
        self.count_by_spectrum(counting, &sizes, &spectrum, ground)
    }

    /// A lone heap or tuple is in no sum, so its outcome is enough, and that costs less than its value.
    fn count_outcomes(&mut self, rule: &Rule, counting: &Counting) -> Result<Count> {
        let region = match &counting.sizes {
            Sizes::Between(least, most) => {
                let [least, most] = [least, most].map(|end| end.to_u64().unwrap_or(u64::MAX));
                Region::new(rule, least..=most)
            }
            Sizes::Region(region) => region.clone(),
        };
        let (mut losing, mut all) = (0u64, 0u64);
        if let ([heaps], None) = (region.ranges(), region.filter()) {
            // These may repeat with a period, and are then counted without a visit to each.
            region.check(rule).and(check_exact(&region))?;
            (losing, all) =
                (self.misere_losing(rule, *heaps.end())?.starting_at(*heaps.start()).count(), region.side(0));
        } else {
            self.engines.work.begin(Patience::Endless);
            self.each_outcome(rule, &region, &mut |_, loses, _| {
                losing += u64::from(loses);
                all += 1;
                Ok(())
            })?;
        }
        let reduced = |count: u64| counting.modulus.as_ref().map_or(count.into(), |modulus| count % modulus);
        let ground = if region.arity() == 1 { Ground::Table } else { Ground::Search };
        Ok(Count { losing: reduced(losing), winning: reduced(all - losing), ground })
    }

    /// Counts from how many heaps, or tuples, have each value from 0 up, within a question that has begun.
    pub(crate) fn count_histogram(
        &mut self,
        counting: &Counting,
        histogram: Vec<BigInt>,
        ground: Ground,
    ) -> Result<Count> {
        counting.check()?;
        let sizes: BigInt = histogram.iter().sum();
        if let Some(count) = counting.without_values(&sizes, ground)? {
            return Ok(count);
        }
        let spectrum = Spectrum::of_counts(histogram, &mut self.engines.work)?;
        self.count_by_spectrum(counting, &sizes, &spectrum, ground)
    }

    fn count_by_spectrum(
        &mut self,
        counting: &Counting,
        sizes: &BigInt,
        spectrum: &Spectrum,
        ground: Ground,
    ) -> Result<Count> {
        let (losing, all) = total(counting, sizes, spectrum, &mut self.engines.work)?;
        let modulus = &counting.modulus;
        let winning = modulus.as_ref().map_or_else(|| &all - &losing, |modulus| (&all + modulus - &losing) % modulus);
        Ok(Count { losing, winning, ground })
    }
}

fn check_size(counting: &Counting, sizes: &BigInt) -> Result<()> {
    let Counting { heaps, unordered, distinct, modulus, .. } = counting;
    if (*unordered || *distinct) && *heaps > MOST_STEPS.into() {
        return Err(Error::new(ErrorKind::Size, "there may be at most 10^9 unordered or distinct heaps"));
    }
    // Unordered heaps are counted through ordered ones.
    let each = if *unordered && !distinct { sizes.magnitude() + heaps } else { sizes.magnitude() - 1u32 }.bits();
    if modulus.is_none() && heaps * each > MOST_BITS.into() {
        let error = Error::new(ErrorKind::Size, "an exact count may need numbers of at most about a million digits");
        return Err(error.with_hint("ask for it modulo some number"));
    }
    Ok(())
}

/// The losing positions, and all of them.
fn total(counting: &Counting, sizes: &BigInt, spectrum: &Spectrum, work: &mut Work) -> Result<(BigUint, BigUint)> {
    let (modulus, masks) = (counting.modulus.clone().map(BigInt::from), BigInt::one() << spectrum.bits);
    // Modulo an odd number the masks have an inverse. Modulo an even one, the sum needs that many more bits.
    let inverse = modulus.as_ref().and_then(|modulus| masks.modinv(modulus));
    let working = modulus.as_ref().map(|modulus| if inverse.is_some() { modulus.clone() } else { modulus * &masks });
    work.progress = Progress::default();
    let products = Products::new(counting, sizes, working, work)?;
    let mut sum = BigInt::ZERO;
    for (signs, count) in &spectrum.masks_by_sum {
        sum += products.sum(signs, work)? * count;
    }
    let losing = inverse.map_or_else(|| &sum / masks, |inverse| &sum * inverse);
    let reduced = |count: BigInt| modulus.iter().fold(count, |count, modulus| count.mod_floor(modulus)).into_parts().1;
    Ok((reduced(losing), reduced(products.sum(sizes, work)?)))
}
