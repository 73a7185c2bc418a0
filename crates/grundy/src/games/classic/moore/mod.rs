//! Moore's Nim: a move takes from several heaps at once.

mod columns;

use std::fmt;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Classic, Found, Searched, Valued, arrow, lowering, size, unclear, with};
use crate::Rule;
use crate::ask::explain::{Step, StepKind, Table};
use crate::base::error::{Error, Flow, Result};
use crate::base::words::{brief, joined, plural, series};
use crate::engine::typed::Program;
use crate::model::engines::Engines;
use crate::syntax::{self, Phrase, Scanner};

/// A search has a kind of move for each set of heaps.
const MOST_SEARCHED: usize = 8;
const MOST_COLUMNS: usize = 10;

/// The most heaps in a move.
struct Moore(usize);

pub(crate) fn read(scanner: &mut Scanner) -> Result<Rule> {
    let start = scanner.next_token();
    match syntax::number(scanner, "the most heaps in a move")?.to_u32() {
        Some(most @ 1..) => Ok(super::rule(Moore(most as usize))),
        _ => Err(Error::input(scanner.since(start), "the most heaps in a move must be from 1 to 2^32 - 1")
            .with_hint("as in `moore 2 from 3 5 7`")),
    }
}

fn filled(heaps: &[BigUint]) -> impl Iterator<Item = usize> + Clone + '_ {
    (0..heaps.len()).filter(|&place| !heaps[place].is_zero())
}

/// The game on `heaps` heaps as a typed rule. One empty heap more keeps it a rule on tuples.
fn program(most: usize, heaps: usize) -> Result<Arc<Program>> {
    type Kept = OnceLock<Result<Arc<Program>>>;
    static PROGRAMS: [[Kept; MOST_SEARCHED + 1]; MOST_SEARCHED + 1] =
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
        ones.iter().rposition(|&ones| !(ones as u64).is_multiple_of(self.0 as u64 + 1))
    }

    fn check(&self, from: &[BigUint], to: Vec<BigUint>) -> Result<Vec<Vec<BigUint>>> {
        match from.iter().zip(&to).filter(|(from, to)| from != to).count() {
            _ if from.iter().zip(&to).any(|(from, to)| to > from) => Err(Error::illegal("a heap cannot grow")),
            0 => Err(Error::illegal("a move must take something")),
            count if count > self.0 => {
                Err(Error::illegal(format!("a move takes from at most {}", plural(self.0, "heap"))))
            }
            _ => Ok(vec![to]),
        }
    }
}

impl fmt::Display for Moore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "moore {}", self.0)
    }
}

impl Classic for Moore {
    fn describe(&self) -> String {
        format!("take any numbers from at most {}", plural(self.0, "heap"))
    }

    fn needs_from(&self) -> bool {
        true
    }

    fn value(&self, heaps: &[BigUint], engines: &mut Engines) -> Result<Valued> {
        if self.0 == 1 {
            return Ok(Valued::Formula(heaps.iter().fold(BigUint::ZERO, |xor, heap| xor ^ heap)));
        }
        Ok(Valued::Outcome { wins: self.unbalanced(&columns::ones(heaps, &mut engines.work)?).is_some() })
    }

    fn searched(&self, heaps: &[BigUint]) -> Option<Searched> {
        // One empty heap more keeps the rule on tuples.
        let sizes = filled(heaps).take(MOST_SEARCHED + 1).map(|place| size(&heaps[place])).chain([1.0]).collect_vec();
        let places = Some(0..sizes.len()).filter(|places| places.len() <= MOST_SEARCHED + 1)?;
        let sets = (1..=self.0.min(sizes.len())).flat_map(|count| places.clone().combinations(count)).collect_vec();
        let each: f64 =
            sets.iter().map(|set| 20.0 + set.iter().map(|&place| sizes[place] / 2.0).product::<f64>()).sum();
        Some(Searched {
            program: program(self.0, sizes.len() - 1).ok()?,
            moves: 5.0 * each * sizes.iter().product::<f64>(),
        })
    }

    fn coordinates(&self, from: &[BigUint], to: &[BigUint]) -> Vec<BigUint> {
        filled(from).map(|place| to[place].clone()).chain([BigUint::ZERO]).collect()
    }

    fn options(&self, heaps: &[BigUint], found: &mut Found) -> Flow {
        let mut sets = (1..=self.0.min(filled(heaps).count())).flat_map(|count| filled(heaps).combinations(count));
        sets.try_for_each(|set| {
            let mut after = heaps.to_vec();
            set.iter().for_each(|&place| after[place] -= 1u32);
            loop {
                found(after.clone())?;
                let Some(turning) = set.iter().rposition(|&place| !after[place].is_zero()) else { return Ok(()) };
                after[set[turning]] -= 1u32;
                set[turning + 1..].iter().for_each(|&place| after[place] = &heaps[place] - 1u32);
            }
        })
    }

    fn reaching(&self, heaps: &[BigUint], target: &BigUint, engines: &mut Engines, found: &mut Found) -> Flow {
        let Valued::Formula(value) = self.value(heaps, engines)? else {
            return columns::winning_moves(heaps, self.0, &mut engines.work, &mut |changes| {
                let mut after = heaps.to_vec();
                changes.into_iter().for_each(|(place, size)| after[place] = size);
                found(after)
            });
        };
        let mut rests = heaps.iter().map(|heap| heap ^ &value ^ target).enumerate();
        rests.try_for_each(|(place, rest)| if rest < heaps[place] { found(with(heaps, place, rest)) } else { Ok(()) })
    }

    fn named(&self, from: &[BigUint], to: &[BigUint]) -> (String, String) {
        let changes = (0..from.len())
            .filter(|&place| from[place] != to[place])
            .map(|place| format!("heap {} to {}", place + 1, to[place]));
        (joined(changes.clone(), ", "), format!("lower {}", series(changes, "and")))
    }

    fn how_to_move(&self) -> &'static str {
        "each heap and its new size, as in `heap 1 to 2, heap 3 to 0`, or all the sizes to leave"
    }

    fn read_move(&self, heaps: &[BigUint], typed: &str) -> Result<Vec<Vec<BigUint>>> {
        let phrase = Phrase::labelled(typed, self.how_to_move(), &[&["heap", "pile"]])?;
        if phrase.taken.is_some() || phrase.size.is_some() {
            return lowering(heaps, Phrase::read(typed, self.how_to_move())?, self.how_to_move(), |place, rest| {
                Ok(with(heaps, place, rest))
            });
        }
        let said = phrase.numbers.into_iter().map(|typed| typed.number).collect_vec();
        if phrase.groups.is_empty() {
            let to = if phrase.left.is_empty() {
                Some(said)
            } else {
                (said.is_empty() || said == heaps).then_some(phrase.left)
            };
            return self
                .check(heaps, to.filter(|to| to.len() == heaps.len()).ok_or_else(|| unclear(self.how_to_move()))?);
        }
        let mut to = heaps.to_vec();
        for (_, group) in phrase.groups {
            let ([place, rest], []) = (&group[..], &said[..]) else { return Err(unclear(self.how_to_move())) };
            let heap = place.to_usize().and_then(|place| to.get_mut(place.checked_sub(1)?));
            *heap.ok_or_else(|| Error::illegal(format!("there is no heap {}", brief(place))))? = rest.clone();
        }
        self.check(heaps, to)
    }

    fn theorem(&self, heaps: &[BigUint], engines: &mut Engines) -> Result<Step> {
        let (cycle, ones) = (self.0 as u64 + 1, columns::ones(heaps, &mut engines.work)?);
        let mut step = Step::new(StepKind::Theorem, "Moore's theorem").says(format!(
            "Write the heaps in binary, and count the ones in each column. The position is P exactly when every count is a \
             multiple of {cycle}."
        ));
        if (1..=MOST_COLUMNS).contains(&ones.len()) {
            step =
                step.shows(Table::across(["Column", "Ones"], (0..ones.len()).rev().map(|bit| [1 << bit, ones[bit]])));
        }
        Ok(step.says(match self.unbalanced(&ones) {
            Some(bit) => {
                format!("The column of $2^{bit}$ has {}, so the player to move wins.", ones[bit])
            }
            None => "Every count is, so the player to move loses.".into(),
        }))
    }
}
