//! The legal moves from a heap of any size, and why another is not legal. No value is needed.

use std::borrow::Cow;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::kernel::equal_splits;
use super::options::{MOVE_EFFORT, OptionReceiver};
use super::{Count, Digit, HeapRule, Shape, describe};
use crate::base::error::{Error, ErrorKind, Flow, Halt, Result};
use crate::base::job::Work;
use crate::base::words::brief;

/// A split into more parts than this could not be written down as a position.
const MOST_EQUAL_PARTS: usize = 1 << 24;

impl HeapRule {
    /// How the rest of a heap may be left after `taken` is removed.
    fn digit(&self, taken: &BigUint) -> Cow<'_, Digit> {
        match self {
            Self::Subtraction(amounts) => {
                Cow::Owned(Digit::from_bits(if amounts.allows(taken) { 3 } else { 0 }, Shape::Any))
            }
            Self::TakeAndBreak(code) => match taken.to_usize().and_then(|taken| code.head().get(taken)) {
                Some(digit) => Cow::Borrowed(digit),
                None if code.cycle().is_empty() => Cow::Owned(Digit::default()),
                None => {
                    let place = (taken - code.head().len()) % code.cycle().len();
                    Cow::Borrowed(&code.cycle()[place.to_usize().unwrap_or(0)])
                }
            },
        }
    }

    /// Reports the heaps that each move leaves, smallest removal first.
    pub fn options(&self, heap: &BigUint, work: &mut Work, found: &mut OptionReceiver) -> Flow {
        match self {
            Self::Subtraction(amounts) => amounts.within(heap).into_iter().try_for_each(|run| {
                let amounts = std::iter::successors(Some(run.least), |taken| Some(taken + 1u32));
                amounts.take_while(|taken| *taken <= run.most).try_for_each(|taken| {
                    work.spend(MOVE_EFFORT)?;
                    found(Some(heap - taken).into_iter().filter(|rest| !rest.is_zero()).collect())
                })
            }),
            Self::TakeAndBreak(code) => {
                // Repeating digits that only take whole heaps would be walked for ever.
                let leaves = |digit: &Digit| digit.counts().iter().any(|count| count.parts > 0);
                let end = if code.cycle().iter().any(leaves) { usize::MAX } else { code.head().len() };
                let end = heap.to_usize().map_or(end, |heap| heap.min(end));
                for (taken, digit) in code.removals().take_while(|&(taken, _)| taken < end) {
                    ways(digit, &(heap - taken), work, found)?;
                }
                ways(&self.digit(heap), &BigUint::ZERO, work, found)
            }
        }
    }

    /// Reports the heaps that each move leaves which removes `taken`. An error says why there is none.
    pub fn options_taking(&self, heap: &BigUint, taken: &BigUint, work: &mut Work, found: &mut OptionReceiver) -> Flow {
        let (digit, rest) = self.removal(heap, taken)?;
        let mut any = false;
        ways(&digit, &rest, work, &mut |parts| {
            any = true;
            found(parts)
        })?;
        if any { Ok(()) } else { Err(self.badly_left(taken, &digit).into()) }
    }

    /// Checks the move from `heap` that leaves the non-empty `parts`.
    pub fn check(&self, heap: &BigUint, parts: &[BigUint]) -> Result<()> {
        let grown = || Error::illegal(format!("that would leave more than the {} in the heap", brief(heap)));
        let taken = heap.checked_sub(&parts.iter().sum()).ok_or_else(grown)?;
        let (digit, _) = self.removal(heap, &taken)?;
        let mut sizes: Vec<&BigUint> = parts.iter().collect();
        sizes.sort_unstable();
        sizes.dedup();
        let fits = match digit.shape_of(parts.len()) {
            None => false,
            Some(Shape::Any) => true,
            Some(Shape::AllDifferent) => sizes.len() == parts.len(),
            Some(Shape::NotAllEqual) => sizes.len() > 1,
            Some(Shape::AllEqual) => sizes.len() == 1,
        };
        if fits { Ok(()) } else { Err(self.badly_left(&taken, &digit)) }
    }

    /// The digit for `taken`, and the rest of the heap.
    fn removal(&self, heap: &BigUint, taken: &BigUint) -> Result<(Cow<'_, Digit>, BigUint)> {
        let digit = self.digit(taken);
        if !digit.is_zero() {
            let verb = if *heap == BigUint::from(1u32) { "remains" } else { "remain" };
            let short = || Error::illegal(format!("only {} {verb}, so {} cannot be taken", brief(heap), brief(taken)));
            return Ok((digit, heap.checked_sub(taken).ok_or_else(short)?));
        }
        let most = match self {
            Self::Subtraction(amounts) => (!amounts.is_all_but()).then(|| amounts.largest_listed()),
            Self::TakeAndBreak(code) => code.longest_move().map(BigUint::from),
        };
        Err(self.refusal(match most {
            _ if taken.is_zero() => "taking 0 is not a move".into(),
            Some(most) if most.is_zero() => "nothing may be taken in this game".into(),
            Some(most) if *taken > most => {
                format!("{} is too many: at most {} may be taken", brief(taken), brief(most))
            }
            _ => format!("{} is not an amount that may be taken", brief(taken)),
        }))
    }

    fn badly_left(&self, taken: &BigUint, digit: &Digit) -> Error {
        self.refusal(match digit.bits() {
            Some(1) => format!("{} may be taken only if that is the whole heap", brief(taken)),
            Some(3) => format!("taking {} may not split the heap", brief(taken)),
            _ if taken.is_zero() => format!("a split must leave {}", describe::heaps(digit)),
            _ => format!("taking {} must leave {}", brief(taken), describe::heaps(digit)),
        })
    }

    fn refusal(&self, reason: String) -> Error {
        let rule = self.describe();
        let error = Error::illegal(reason);
        if rule.len() <= 200 { error.with_hint(format!("the rule is to {rule}")) } else { error }
    }
}

/// Reports each way in which `digit` lets `rest` be left, fewest parts first.
fn ways(digit: &Digit, rest: &BigUint, work: &mut Work, found: &mut OptionReceiver) -> Flow {
    work.spend(MOVE_EFFORT)?;
    if digit.allows(usize::from(!rest.is_zero())) {
        found(Some(rest.clone()).into_iter().filter(|rest| !rest.is_zero()).collect())?;
    }
    for (count, shape) in digit.splits().filter(|_| !rest.is_zero()) {
        if shape == Shape::AllEqual {
            for parts in equal_counts(count, rest)? {
                work.spend(MOVE_EFFORT * parts as u64)?;
                found(vec![rest / parts; parts])?;
            }
            continue;
        }
        let most = if count.or_more { rest.to_usize().unwrap_or(usize::MAX) } else { count.parts };
        for parts in count.parts..=most {
            if !splits(rest, parts, shape, work, found)? {
                break;
            }
        }
    }
    Ok(())
}

fn equal_counts(count: Count, total: &BigUint) -> Result<Vec<usize>> {
    if !count.or_more {
        return Ok(Vec::from_iter(total.is_multiple_of(&count.parts.into()).then_some(count.parts)));
    }
    let Some(total) = total.to_usize().filter(|&total| total <= MOST_EQUAL_PARTS) else {
        return Err(Error::new(ErrorKind::Size, format!("a split may have at most {MOST_EQUAL_PARTS} parts")));
    };
    let mut counts: Vec<usize> = equal_splits(count, total).collect();
    counts.sort_unstable();
    Ok(counts)
}

/// Reports each split of `total` into rising `parts`, like an odometer. Returns whether the least one fits.
fn splits(
    total: &BigUint,
    parts: usize,
    shape: Shape,
    work: &mut Work,
    found: &mut OptionReceiver,
) -> std::result::Result<bool, Halt> {
    let gap = u128::from(shape == Shape::AllDifferent);
    let room = total.to_u128().unwrap_or(u128::MAX);
    // Sets the parts from `place` on as low as they can be, and says whether they fit.
    let restart = |lower: &mut [u128], place: usize, least: u128| {
        lower[place..].iter_mut().zip(0..).for_each(|(part, after)| *part = least + gap * after);
        lower.iter().sum::<u128>() + lower[parts - 2] + gap <= room
    };
    let mut lower = vec![0; parts - 1];
    if !restart(&mut lower, 0, 1) {
        return Ok(false);
    }
    loop {
        work.spend(MOVE_EFFORT * parts as u64)?;
        let largest = total - lower.iter().sum::<u128>();
        if shape != Shape::NotAllEqual || largest != lower[0].into() {
            found(lower.iter().map(|&part| part.into()).chain([largest]).collect())?;
        }
        let turned = (0..parts - 1).rev().any(|place| {
            let next = lower[place] + 1;
            restart(&mut lower, place, next)
        });
        if !turned {
            return Ok(true);
        }
    }
}
