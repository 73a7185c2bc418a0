//! Sylver Coinage: name a number that is no sum of those already named.
//!
//! In the books, whoever must name 1 loses. Here 1 may not be named, which comes to the same and makes it normal play.

mod gaps;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use self::gaps::{Coinage, Small};
use super::naming;
use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::frames::Reader;
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::{brief, joined};
use crate::engine::forest::{Forest, Sum};
use crate::engine::search::Searcher;
use crate::engine::store::Store;
use crate::games::heaps::{numbers, shared};
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, Theory};
use crate::syntax::{self, Scanner};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "sylver",
    title: "Sylver Coinage",
    summary: "name a number that is no sum of earlier ones",
    rules: "Name a whole number above 1 that is not a sum of those already named, each used any number of times. \
            Whoever has only 1 left to name loses. Give the numbers named so far. They must have no common factor, \
            or the moves would be endless.",
    examples: &["sylver 4 5", "sylver 5 7 8"],
    aliases: &["sylvercoinage", "silvercoinage"],
    read: |_| shared!(Ok(Rule::named(Sylver, |_, rule, scanner| read_start(rule, scanner)))),
};

const HOW_TO_MOVE: &str = "the number to name, as in `11`";
/// A start may leave no gap above this.
const LARGEST_GAP: usize = 100_000;
/// With at most so many gaps the value takes a moment, and is given unasked.
const QUICK_GAPS: usize = 45;

struct Sylver;

/// The numbers that have been named, in that order.
type Named = Vec<BigUint>;

fn read_start(rule: &Rule, scanner: &mut Scanner) -> Result<Named> {
    let start = scanner.next_token();
    let endless = |why: &str| {
        Error::new(ErrorKind::Size, format!("{why}, so there are endless moves, which cannot be searched"))
            .with_hint("give numbers with no common factor, as in `sylver 4 5`")
    };
    if matches!(scanner.peek(), None | Some('+')) {
        return Err(endless("no number is named").at(start..start));
    }
    let named = syntax::heaps(scanner, rule)?;
    let span = scanner.since(start);
    if named.iter().any(|number| number.bits() <= 1) {
        let error = Error::input(span, "every number that is named must be above 1");
        return Err(error.with_hint("to name 1 is to lose, so it is not a move"));
    } else if gaps_after(&named).is_some() {
        return Ok(named);
    }
    // Starting from a small number keeps each step short. Without one the limit is passed anyway.
    let least = named.iter().min().filter(|least| least.bits() <= 1000);
    let factor = least.map(|least| named.iter().fold(least.clone(), |factor, number| (number % &factor).gcd(&factor)));
    let error = match factor {
        Some(factor) if !factor.is_one() => endless(&format!("every number here is a multiple of {}", brief(factor))),
        _ => {
            let error =
                Error::new(ErrorKind::Size, format!("numbers above the limit of {LARGEST_GAP} can still be named"));
            let by_hutchings = factor.is_some() && named.len() == 2;
            if by_hutchings { error.knowing("by Hutchings's theorem the player to move wins") } else { error }
        }
    };
    Err(error.at(span))
}

/// `None` if there is a gap above the limit.
fn gaps_after(named: &[BigUint]) -> Option<Vec<u64>> {
    let mut small: Vec<usize> = named.iter().filter_map(ToPrimitive::to_usize).collect();
    small.sort_unstable();
    let least = *small.first()?;
    let mut last = 255;
    loop {
        let mut gaps = gaps::all(last);
        for &number in &small {
            if gaps::has(&gaps, number) {
                gaps::name(&mut gaps, number);
            }
        }
        // After as many sums in a row as the least number, every number is a sum.
        let largest = gaps::largest(&gaps);
        if largest > LARGEST_GAP {
            return None;
        } else if largest + least <= last {
            gaps.truncate(largest / 64 + 1);
            return Some(gaps);
        }
        last = 2 * last + 1;
    }
}

/// The start was within the limit, and a move only takes gaps away.
fn gaps_of(named: &[BigUint]) -> Vec<u64> {
    gaps_after(named).unwrap_or_default()
}

pub(crate) fn restore(input: &mut Reader, work: &mut Work) -> Result<Box<dyn Store>> {
    Searcher::restore(Coinage, input, work)
}

fn in_reach(gaps: &[u64]) -> Result<Small> {
    gaps::small(gaps).ok_or_else(|| {
        let (largest, most) = (gaps::largest(gaps), gaps::LARGEST_SEARCHED);
        Error::new(ErrorKind::Size, format!("{largest} can still be named, and a search takes no number above {most}"))
    })
}

/// Whether the position has this value. For 0 that is far quicker, since no ender is searched.
fn has_value(gaps: &[u64], value: u32, engines: &mut Engines) -> Result<bool> {
    engines.work.spend(500 + 10 * gaps.len() as u64)?;
    if value == 0 && gaps::is_ender(gaps) {
        return Ok(false);
    }
    let mut position = in_reach(gaps)?;
    if value == 0 {
        position[0] |= gaps::OUTCOME_ONLY;
    }
    engines.stored(|| Searcher::new(Coinage), |search, work| search.has_value(&[position], value, work))
}

fn reaching(named: &Named, value: u32, engines: &mut Engines, found: &mut Receiver<usize>) -> Flow {
    let gaps = gaps_of(named);
    let after = |number: usize| {
        let mut after = gaps.clone();
        gaps::name(&mut after, number);
        after
    };
    // One option that is out of reach would make a long search of the others vain.
    for number in gaps::moves(&gaps) {
        engines.work.spend(50 * gaps.len() as u64)?;
        if !gaps::is_ender(&after(number)) {
            in_reach(&after(number)).map_err(|error| error.after(&format!("after {number}, ")))?;
        }
    }
    for number in gaps::moves(&gaps) {
        if has_value(&after(number), value, engines)? {
            found(number)?;
        }
    }
    Ok(())
}

/// Numbers that have been named, with repeats, whose sum is `number`. It must be such a sum.
fn as_sum(named: &Named, gaps: &[u64], number: &BigUint) -> String {
    let is_sum = |rest: &BigUint| rest.to_usize().is_none_or(|rest| !gaps::has(gaps, rest));
    let (mut rest, mut terms) = (number.clone(), Vec::new());
    for coin in named {
        // The most times that it can be used.
        let mut times = &rest / coin;
        while !is_sum(&(&rest - &times * coin)) {
            times -= 1u32;
        }
        rest -= &times * coin;
        if times.is_one() {
            terms.push(brief(coin));
        } else if !times.is_zero() {
            terms.push(format!("{} × {}", brief(times), brief(coin)));
        }
        if rest.is_zero() {
            break;
        }
    }
    terms.join(" + ")
}

impl Ruleset for Sylver {
    type Position = Named;
    type Move = usize;

    fn name(&self) -> String {
        ENTRY.name.into()
    }

    fn describe(&self) -> String {
        "name a number above 1 that is no sum of those already named, each used any number of times".into()
    }

    fn moves(&self, named: &Named, moves: &mut Moves<usize>) -> Flow {
        gaps::moves(&gaps_of(named)).try_for_each(|number| moves.add(number))
    }

    fn play(&self, named: &Named, &number: &usize) -> Named {
        named.iter().cloned().chain([number.into()]).collect()
    }

    fn name_position(&self, named: &Named) -> String {
        numbers::written(named)
    }

    fn name_move(&self, _: &Named, number: &usize) -> String {
        number.to_string()
    }

    fn describe_move(&self, _: &Named, number: &usize) -> String {
        format!("name {number}")
    }

    fn heap_bytes(&self, named: &Named) -> usize {
        numbers::bytes(named)
    }
}

impl Builtin for Sylver {
    const VERBS: &[(&str, &str)] = &[("name", "named")];

    fn game_value(&self, named: &Named, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        let gaps = gaps_of(named);
        let value = if has_value(&gaps, 0, engines)? {
            0
        } else {
            let position = in_reach(&gaps)?;
            engines.stored(|| Searcher::new(Coinage), |search, work| search.value(&[position], work))?
        };
        Ok((GameValue::Value(u64::from(value).into()), Ground::Search))
    }

    fn changing(&self, named: &Named, change: &Nimber, engines: &mut Engines, found: &mut Receiver<usize>) -> Flow {
        match self.small_target(named, change, engines)? {
            Some(target) => reaching(named, target, engines, found),
            None => Ok(()),
        }
    }

    fn wins_without_value(&self, named: &Named, engines: &mut Engines) -> Result<bool> {
        let gaps = gaps_of(named);
        Ok(gaps::count(&gaps) > QUICK_GAPS && !has_value(&gaps, 0, engines)?)
    }

    fn wins_by_theorem(&self, named: &Named, engines: &mut Engines, found: &mut Receiver<usize>) -> Flow {
        reaching(named, 0, engines, found)
    }

    fn tree(&self, named: &Named, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        forest.of_pieces(ENTRY.name, &Coinage, vec![in_reach(&gaps_of(named))?], engines).map(Some)
    }

    fn read_move(&self, named: &Named, typed: &str, _: &mut Engines) -> Result<Vec<usize>> {
        let (number, gaps) = (naming::read(typed, HOW_TO_MOVE)?, gaps_of(named));
        let reason = match number.to_usize() {
            Some(0) => "0 may not be named".into(),
            Some(1) => "1 may not be named: whoever has no other number left loses".into(),
            Some(number) if gaps::has(&gaps, number) => return Ok(vec![number]),
            _ if named.contains(&number) => format!("{} has been named", brief(number)),
            _ => format!("{} is a sum of those named: {}", brief(&number), as_sum(named, &gaps, &number)),
        };
        Err(Error::illegal(reason))
    }

    fn how_to_move(&self, _: &Named) -> String {
        HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, named: &'a Named) -> Picture<'a> {
        naming::picture("To name", gaps::moves(&gaps_of(named)).collect())
    }

    fn touch(&self, named: &Named, &number: &usize) -> Touch {
        naming::touch(gaps::moves(&gaps_of(named)), number)
    }

    fn prompt(&self) -> Option<&'static str> {
        Some("Choose the number to name.")
    }

    fn caption(&self, named: &Named) -> Option<String> {
        Some(format!("Named so far: {}.", crate::base::words::shortened(joined(named, ", "), 60)))
    }

    fn numbers(&self, named: &Named) -> Option<Vec<BigUint>> {
        Some(named.clone())
    }

    fn theory(&self, named: &Named, _: bool, _: &mut Engines) -> Result<Theory> {
        let gaps = gaps_of(named);
        let (largest, count) = (gaps::largest(&gaps), gaps::count(&gaps));
        let step = if gaps::is_ender(&gaps) {
            Step::new(StepKind::Theorem, format!("Every move rules out ${largest}$")).says(format!(
                "The largest number that can be named is ${largest}$, and any other move makes it a sum. So if naming \
                 ${largest}$ lost to some reply, the player to move could name that reply at once. Either way that player \
                 wins. This is Hutchings's argument. It does not tell the move, which a search finds."
            ))
        } else if count > QUICK_GAPS {
            Step::new(StepKind::Theorem, "A search for the winner").says(
                "Where every move makes the largest unnamed number a sum, the player to move wins: if naming that number \
                 lost to some reply, the reply could be named at once. The other positions are searched.",
            )
        } else {
            return Ok(Theory::default());
        };
        Ok(Theory { steps: vec![step], settles: false })
    }
}
