//! Wythoff's game. Its P-positions are the pairs (⌊kφ⌋, ⌊kφ⌋ + k), either way round.

use std::fmt;
use std::sync::{Arc, LazyLock};

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::{Classic, Found, Searched, Valued, arrow, below, changed, lowering, pair, size, unclear, with};
use crate::Rule;
use crate::ask::explain::{Step, StepKind, number};
use crate::base::error::{Error, Flow, Result};
use crate::engine::typed::Program;
use crate::model::engines::Engines;
use crate::syntax::{Amount, Phrase, Scanner};

struct Wythoff(Arc<Program>);

pub(crate) fn rule() -> Result<Rule> {
    static RULE: LazyLock<Result<Rule>> = LazyLock::new(|| {
        let text = "(a,b) -> (a-k,b) for k in 1..a | (a,b-k) for k in 1..b | (a-k,b-k) for k in 1..a";
        Ok(super::rule(Wythoff(arrow(text)?)))
    });
    RULE.clone()
}

/// ⌊kφ⌋, exactly.
fn golden(k: &BigUint) -> BigUint {
    (k + (k * k * 5u32).sqrt()) / 2u32
}

/// The number that makes a P-position with `number`.
fn partner(number: &BigUint) -> BigUint {
    // So many of the numbers from 1 to this one are the smaller of their pair.
    let smaller = golden(&(number + 1u32)) - number - 1u32;
    if golden(&smaller) == *number { number + smaller } else { smaller }
}

fn ordered(numbers: &[BigUint]) -> (&BigUint, &BigUint) {
    ((&numbers[0]).min(&numbers[1]), (&numbers[0]).max(&numbers[1]))
}

impl fmt::Display for Wythoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("wythoff")
    }
}

impl Classic for Wythoff {
    fn describe(&self) -> String {
        "take any number from one heap, or the same number from both".into()
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<BigUint>> {
        pair(rule, scanner)
    }

    fn arrow(&self) -> Option<&Arc<Program>> {
        Some(&self.0)
    }

    fn value(&self, numbers: &[BigUint], engines: &mut Engines) -> Result<Valued> {
        engines.work.spend(1000 + 1000 * ordered(numbers).1.bits())?;
        Ok(match ordered(numbers) {
            (least, most) if least.bits() == 0 => Valued::Formula(most.clone()),
            (least, most) => Valued::Outcome { wins: partner(least) != *most },
        })
    }

    fn searched(&self, numbers: &[BigUint]) -> Option<Searched> {
        let (a, b) = (size(&numbers[0]), size(&numbers[1]));
        Some(Searched { program: self.0.clone(), moves: a * b * (a + b + a.min(b)) / 2.0 })
    }

    fn options(&self, numbers: &[BigUint], found: &mut Found) -> Flow {
        // A long listing goes through the three kinds of move side by side.
        let (least, most) = ordered(numbers);
        below(most, BigUint::ZERO).map(|rest| most - rest).try_for_each(|taken| {
            let rests = numbers.iter().map(|heap| heap.checked_sub(&taken));
            rests
                .enumerate()
                .try_for_each(|(place, rest)| rest.map_or(Ok(()), |rest| found(with(numbers, place, rest))))?;
            if taken <= *least { found(numbers.iter().map(|heap| heap - &taken).collect()) } else { Ok(()) }
        })
    }

    fn reaching(&self, numbers: &[BigUint], target: &BigUint, _: &mut Engines, found: &mut Found) -> Flow {
        let (least, most) = ordered(numbers);
        for place in 0..2 {
            // Beside an empty heap, the other is a Nim heap.
            let rest = if least.bits() == 0 { target.clone() } else { partner(&numbers[1 - place]) };
            if rest < numbers[place] {
                found(with(numbers, place, rest))?;
            }
        }
        match least.checked_sub(&golden(&(most - least))).filter(|taken| taken.bits() > 0) {
            Some(taken) => found(numbers.iter().map(|heap| heap - &taken).collect()),
            None => Ok(()),
        }
    }

    fn named(&self, from: &[BigUint], to: &[BigUint]) -> (String, String) {
        let place = changed(from, to);
        let heap = if from[1 - place] == to[1 - place] { format!("heap {}", place + 1) } else { "both".into() };
        let words = format!("take {} from {heap}, leaving {} and {}", &from[place] - &to[place], to[0], to[1]);
        (format!("({},{}) to ({},{})", from[0], from[1], to[0], to[1]), words)
    }

    fn how_to_move(&self) -> &'static str {
        "how many to take and where, as in `3 from heap 2` or `3 from both`, or the two heaps to leave, as in `4 7`"
    }

    fn read_move(&self, numbers: &[BigUint], typed: &str) -> Result<Vec<Vec<BigUint>>> {
        let mut phrase = Phrase::labelled(typed, self.how_to_move(), &[&["both", "each"]])?;
        let said: Vec<BigUint> = phrase.numbers.iter().map(|typed| typed.number.clone()).collect();
        let both = !phrase.groups.is_empty();
        let to = match (&phrase.taken, said.len(), phrase.left.len()) {
            (None, 2, 0) if !both => said,
            (None, 2, 2) if said != numbers => {
                return Err(Error::illegal("the heaps are not those that the move starts from"));
            }
            (None, 0 | 2, 2) if !both => phrase.left,
            (Some(Amount::Exactly(taken)), 0, 0 | 2) if both => {
                let rests = numbers.iter().map(|heap| heap.checked_sub(taken)).collect::<Option<Vec<_>>>();
                let rests = rests.ok_or_else(|| Error::illegal("the smaller heap does not have that many"))?;
                Some(rests)
                    .filter(|rests| phrase.left.is_empty() || phrase.left == *rests)
                    .ok_or_else(|| unclear(self.how_to_move()))?
            }
            _ if both => return Err(unclear(self.how_to_move())),
            (.., left) => {
                let both_left = if left == 2 { std::mem::take(&mut phrase.left) } else { Vec::new() };
                return lowering(numbers, phrase, self.how_to_move(), |place, rest| {
                    let to = Some(with(numbers, place, rest)).filter(|to| both_left.is_empty() || *to == both_left);
                    to.ok_or_else(|| Error::illegal("that leaves other heaps"))
                });
            }
        };
        match [0, 1].map(|place| numbers[place].checked_sub(&to[place])) {
            [Some(a), Some(b)] if to != numbers && (a == b || a.bits() == 0 || b.bits() == 0) => Ok(vec![to]),
            _ => Err(Error::illegal("a move takes from one heap, or the same number from both")),
        }
    }

    fn theorem(&self, numbers: &[BigUint], _: &mut Engines) -> Result<Step> {
        let (least, most) = ordered(numbers);
        let (k, wanted) = (most - least, golden(&(most - least)));
        let verdict = if wanted == *least {
            "It is, so the player to move loses"
        } else {
            "It is not, so the player to move wins"
        };
        Ok(Step::new(StepKind::Theorem, "Wythoff's theorem")
            .says(
                "Two heaps that differ by $k$ are a P-position exactly when the smaller is $k$ times the golden ratio, rounded \
                 down: (0,0), (1,2), (3,5), (4,7), (6,10), … Each size and each difference occurs in just one of these.",
            )
            .says(format!("Here $k = {}$, so the smaller heap would have to be ${}$. {verdict}.", number(&k), number(&wanted))))
    }
}
