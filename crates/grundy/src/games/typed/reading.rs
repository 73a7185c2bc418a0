//! What a typed move means under a typed rule. The rule's own moves are searched for those that fit.

use std::collections::HashSet;

use num_bigint::BigUint;

use super::{Tuple, Tuples, sorted};
use crate::base::error::{Error, Halt, Result};
use crate::base::job::Work;
use crate::base::words::{brief, shortened};
use crate::engine::typed::{Machine, written};
use crate::model::term::{MOST_READINGS, Term, TermMove};
use crate::syntax::{Amount, Phrase};

/// What a move says, in coordinates.
struct Said {
    from: Vec<i64>,
    taken: Option<Amount>,
    /// In rising order.
    left: Option<Vec<i64>>,
}

pub(super) fn read_move(term: &Tuples, typed: &str, work: &mut Work) -> Result<Vec<TermMove>> {
    let (phrase, arity) = (Phrase::read(typed, term.how_to_move())?, term.program.arity());
    let said = said(&phrase, arity).ok_or_else(|| {
        Error::illegal("it is not clear what each number means").with_hint(format!("type {}", term.how_to_move()))
    })?;
    let mut seen = HashSet::new();
    let is_meant = |tuple: &Tuple| {
        phrase.heap.iter().all(|heap| heap.number == tuple.place.into())
            && (said.from.is_empty() || said.from == tuple.coordinates)
    };
    let starts: Vec<Tuple> = term.each().filter(|tuple| is_meant(tuple) && seen.insert(tuple.coordinates)).collect();
    if starts.is_empty() {
        let place = phrase.heap.iter().map(|heap| format!(" as heap {}", brief(&heap.number)));
        let named: String = written(&said.from, arity).map(|from| format!(" {from}")).chain(place).collect();
        return Err(Error::illegal(format!("there is no position{named} to move from")));
    }
    let (mut machine, twins) = (Machine::new(&term.program), term.twins());
    // Empty heaps may go unsaid, if no move fits without them.
    for is_exact in [true, false] {
        let mut moves = Vec::new();
        for from in &starts {
            let mut seen = HashSet::new();
            let receive = |parts: &[i64]| {
                if said.fits(from.coordinates, parts, is_exact) && seen.insert(sorted(parts, arity)) {
                    moves.push(term.leaving(from, parts, &twins));
                }
                let is_settled = is_exact && said.left.is_some() && !seen.is_empty();
                if moves.len() < MOST_READINGS && !is_settled { Ok(()) } else { Err(Halt::Enough) }
            };
            Halt::was_enough(machine.options(from.coordinates, &mut (&mut *work, receive)))?;
        }
        if !moves.is_empty() {
            return Ok(moves);
        }
    }
    let reason = match (&said.taken, starts.iter().map(|from| from.coordinates[0]).max()) {
        (Some(Amount::Exactly(taken)), _) if term.program.is_take && taken.bits() == 0 => {
            "taking 0 is not a move".into()
        }
        (Some(Amount::Exactly(taken)), Some(heap)) if *taken > (heap as u64).into() => {
            format!("there are only {heap}, so {} cannot be taken", brief(taken))
        }
        _ => "the rule has no such move".into(),
    };
    Err(Error::illegal(reason).with_hint(format!("the rule is to {}", shortened(term.program.describe(), 300))))
}

fn said(phrase: &Phrase, arity: usize) -> Option<Said> {
    // A number past 64 bits is in no position, and nor is -1.
    let small = |number: &BigUint| i64::try_from(number).unwrap_or(-1);
    let mut from: Vec<i64> = phrase.size.iter().chain(&phrase.numbers).map(|typed| small(&typed.number)).collect();
    let (mut taken, mut left) = (phrase.taken.clone(), Vec::from_iter(phrase.left.iter().map(small)));
    // Numbers alone are an amount on one heap, and otherwise where the move leads.
    if left.is_empty() && taken.is_none() && phrase.size.is_none() {
        match (arity, &phrase.numbers[..]) {
            (1, [amount]) => (taken, from) = (Some(Amount::Exactly(amount.number.clone())), Vec::new()),
            _ => left = std::mem::take(&mut from),
        }
    }
    let left = match (&taken, left.is_empty()) {
        _ if phrase.leaves_nothing && left == [0] => Some(Vec::new()),
        (Some(Amount::All), true) => Some(Vec::new()),
        (None, true) => return None,
        (_, true) => None,
        _ => Some(left),
    };
    let is_whole = [0, arity].contains(&from.len()) && left.iter().all(|left| left.len() % arity == 0);
    let takes_from_a_tuple = arity > 1 && matches!(taken, Some(Amount::Exactly(_)));
    (is_whole && !takes_from_a_tuple && phrase.noun.is_none()).then(|| Said {
        from,
        taken,
        left: left.map(|left| sorted(&left, arity)),
    })
}

impl Said {
    fn fits(&self, from: &[i64], parts: &[i64], is_exact: bool) -> bool {
        let arity = from.len();
        let kept = |parts: &[i64]| -> Vec<i64> {
            parts
                .chunks(arity)
                .filter(|part| is_exact || part.iter().any(|&coordinate| coordinate > 0))
                .flatten()
                .copied()
                .collect()
        };
        let takes = match &self.taken {
            Some(Amount::Exactly(taken)) => {
                i128::try_from(taken)
                    == Ok(i128::from(from[0]) - parts.iter().map(|&part| i128::from(part)).sum::<i128>())
            }
            _ => true,
        };
        takes
            && self
                .left
                .iter()
                .all(|left| (left.len() == parts.len() || !is_exact) && kept(left) == sorted(&kept(parts), arity))
    }
}
