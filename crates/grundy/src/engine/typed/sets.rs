//! The members of a set, as runs of consecutive numbers.

use num_integer::Roots;

use super::primes::Primes;
use super::{Compiled, Family, Fault, Item, Set};

const MOST_MEMBERS: i64 = 10_000_000;
pub(super) const LARGEST_PRIME: i64 = 100_000_000;

/// The least and the most of a run, which is never empty.
pub(crate) type Span = (i64, i64);

#[derive(Default)]
pub(crate) struct Lister {
    pub(super) primes: Primes,
    divisors: Vec<u64>,
}

impl Lister {
    pub fn bytes(&self) -> u64 {
        self.primes.bytes()
    }

    /// Replaces `spans` by the members from `least` to `most`, each once, in no order.
    pub fn list(
        &mut self,
        set: &Set<Compiled>,
        variables: &[i64],
        within: Span,
        spans: &mut Vec<Span>,
    ) -> Result<(), Fault> {
        spans.clear();
        if !set.all_but.is_empty() {
            set.all_but.iter().try_for_each(|item| self.item(item, variables, within, spans))?;
            merge(spans);
            let starts = std::iter::once(Some(within.0)).chain(spans.iter().map(|span| span.1.checked_add(1)));
            let ends = spans.iter().map(|span| span.0 - 1).chain([within.1]);
            *spans = starts
                .zip(ends)
                .filter_map(|(start, end)| Some((start?, end)))
                .filter(|(start, end)| start <= end)
                .collect();
        }
        set.items.iter().try_for_each(|item| self.item(item, variables, within, spans))?;
        if set.items.len() + set.all_but.len() > 1 {
            merge(spans);
        }
        Ok(())
    }

    /// Appends the members of one item.
    pub(super) fn item(
        &mut self,
        item: &Item<Compiled>,
        variables: &[i64],
        (least, most): Span,
        spans: &mut Vec<Span>,
    ) -> Result<(), Fault> {
        let clipped = |from: i64, to: i64| Some((from.max(least), to.min(most))).filter(|(from, to)| from <= to);
        match item {
            Item::One(only) => spans.extend(only.value(variables).map(|only| clipped(only, only))?),
            Item::Range(from, to) => spans.extend(clipped(from.value(variables)?, to.value(variables)?)),
            Item::Divisors(of) => {
                let of = of.value(variables)?.checked_abs().ok_or(Fault::Overflow)?;
                self.divisors.clear();
                self.primes.divisors(of as u64, &mut self.divisors);
                spans.extend(self.divisors.iter().filter_map(|&divisor| clipped(divisor as i64, divisor as i64)));
            }
            Item::Family { family, base, to } => {
                let base = base.as_ref().map_or(Ok(1), |base| base.value(variables))?;
                let to = to.as_ref().map_or(Ok(most), |to| to.value(variables))?.min(most).max(0);
                self.family(*family, base, to, &mut |member| spans.push((member, member)))?;
            }
        }
        Ok(())
    }

    fn family(&mut self, family: Family, base: i64, to: i64, member: &mut impl FnMut(i64)) -> Result<(), Fault> {
        let first = |count: i64| if count <= MOST_MEMBERS { Ok(1..=count) } else { Err(Fault::LongSet) };
        match family {
            Family::Squares => first(to.isqrt())?.for_each(|root| member(root * root)),
            Family::Cubes => first(to.cbrt())?.for_each(|root| member(root * root * root)),
            Family::Triangular => {
                first(((8 * i128::from(to) + 1).isqrt() as i64 - 1) / 2)?.for_each(|side| member(side * (side + 1) / 2))
            }
            Family::Primes if to > LARGEST_PRIME => return Err(Fault::LongSet),
            Family::Primes => self.primes.up_to(to as usize).iter().for_each(|&prime| member(prime.into())),
            Family::Fibonacci => {
                let pairs = std::iter::successors(Some((1i64, 1i64)), |&(before, last)| {
                    Some((last, before.checked_add(last)?))
                });
                pairs.map(|(_, last)| last).take_while(|&last| last <= to).for_each(member);
            }
            Family::Powers if base < 1 => return Err(Fault::SmallBase),
            Family::Powers => {
                let powers = std::iter::successors(Some(1i64), |power| power.checked_mul(base).filter(|_| base > 1));
                powers.take_while(|&power| power <= to).for_each(member);
            }
        }
        Ok(())
    }
}

/// Sorts, and joins runs that overlap or touch.
pub(super) fn merge(spans: &mut Vec<Span>) {
    spans.sort_unstable();
    spans.dedup_by(|next, last| {
        let joins = next.0 <= last.1.saturating_add(1);
        last.1 = if joins { last.1.max(next.1) } else { last.1 };
        joins
    });
}
