//! What a typed move means under a rule on amounts. The rule's own moves are searched for those that fit.

use std::collections::HashSet;

use num_bigint::BigUint;

use super::options::Mover;
use super::parts::{Part, PartMove, Parts, sorted};
use crate::base::error::{Error, Flow, Halt, Result};
use crate::base::job::Work;
use crate::base::words::{brief, shortened};
use crate::engine::typed::{Machine, Program, Progression, Visitor, written};
use crate::model::builtin::MOST_READINGS;
use crate::syntax::{Amount, Phrase};

/// What a move says, in coordinates.
struct Said {
    from: Vec<i64>,
    taken: Option<Amount>,
    /// In rising order.
    left: Option<Vec<i64>>,
}

pub(super) fn how_to_move(program: &Program) -> &'static str {
    match program.arity() {
        1 if program.is_take => "how many to take, as in `4`, or a heap and what it becomes, as in `9 to 5`",
        1 => "a heap and what it becomes, as in `9 to 7` or `9 to 2 5`",
        _ => "a position and what it becomes, as in `(5,3) to (4,2)`, or just what it becomes",
    }
}

pub(super) fn read_move(parts: &Parts, typed: &str, work: &mut Work) -> Result<Vec<PartMove>> {
    let (program, how) = (&parts.program, how_to_move(&parts.program));
    let (phrase, arity) = (Phrase::read(typed, how)?, program.arity());
    let said = said(&phrase, program)
        .ok_or_else(|| Error::illegal("it is not clear what each number means").with_hint(format!("type {how}")))?;
    let mut seen = HashSet::new();
    let is_meant = |part: &Part| {
        phrase.heap.iter().all(|heap| heap.number == (part.place + 1).into())
            && (said.from.is_empty() || said.from == part.flat)
    };
    let starts: Vec<Part> = parts.each().filter(|part| is_meant(part) && seen.insert(part.flat)).collect();
    if starts.is_empty() {
        let place = phrase.heap.iter().map(|heap| format!(" as heap {}", brief(&heap.number)));
        let named: String = written(&said.from, arity).map(|from| format!(" {from}")).chain(place).collect();
        return Err(Error::illegal(format!("there is no position{named} to move from")));
    }
    let mut mover = Mover::new(program);
    // Empty heaps may go unsaid, if no move fits without them.
    for is_exact in [true, false] {
        let mut moves = Vec::new();
        for from in &starts {
            if let Some(left) = said.left.as_ref().filter(|_| is_exact) {
                let mut seeker = Seeker { program, said: &said, from: from.flat, left, work, found: None };
                Halt::was_enough(Machine::new(program).options(from.flat, &mut seeker))?;
                moves.extend(seeker.found.map(|parts| from.leaving(&parts, Vec::new())));
                continue;
            }
            Halt::was_enough(mover.moves(
                from,
                work,
                &mut |_, left, _| Ok(said.fits(program, from.flat, left, is_exact)),
                &mut |made| {
                    moves.push(made);
                    if moves.len() >= MOST_READINGS { Err(Halt::Enough) } else { Ok(()) }
                },
            ))?;
        }
        if !moves.is_empty() {
            return Ok(moves);
        }
    }
    let reason = match (&said.taken, starts.iter().map(|from| from.flat[0]).max()) {
        (Some(Amount::Exactly(taken)), _) if program.is_take && taken.bits() == 0 => "taking 0 is not a move".into(),
        (Some(Amount::Exactly(taken)), Some(heap)) if *taken > (heap as u64).into() => {
            format!("there are only {heap}, so {} cannot be taken", brief(taken))
        }
        _ => "the rule has no such move".into(),
    };
    Err(Error::illegal(reason).with_hint(format!("the rule is to {}", shortened(program.describe(), 300))))
}

/// Looks for the option that leaves just what was said.
struct Seeker<'a> {
    program: &'a Program,
    said: &'a Said,
    from: &'a [i64],
    left: &'a [i64],
    work: &'a mut Work,
    found: Option<Vec<i64>>,
}

impl Visitor for Seeker<'_> {
    fn work(&mut self) -> &mut Work {
        self.work
    }

    fn option(&mut self, parts: &[i64]) -> Flow {
        if !self.said.fits(self.program, self.from, parts, true) {
            return Ok(());
        }
        self.found = Some(parts.to_vec());
        Err(Halt::Enough)
    }

    /// A line may be far too long to walk. Only where a moving coordinate is one that was said can it fit.
    fn line(&mut self, line: Progression) -> Flow {
        let Some(axis) = line.steps.iter().position(|&step| step != 0) else { return self.option(line.first) };
        let turn_of = |coordinate: &i64| coordinate.checked_sub(line.first[axis])?.checked_div(line.steps[axis]);
        let mut turns = Vec::from_iter(self.left.iter().filter_map(turn_of));
        turns.sort_unstable();
        self.work.spend(100)?;
        for turn in turns.into_iter().filter(|turn| (0..line.count as i64).contains(turn)) {
            self.option(&Vec::from_iter(line.first.iter().zip(line.steps).map(|(first, step)| first + step * turn)))?;
        }
        Ok(())
    }
}

fn said(phrase: &Phrase, program: &Program) -> Option<Said> {
    let arity = program.arity();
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
        left: left.map(|left| sorted(program, &left)),
    })
}

impl Said {
    fn fits(&self, program: &Program, from: &[i64], parts: &[i64], is_exact: bool) -> bool {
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
                .all(|left| (left.len() == parts.len() || !is_exact) && kept(left) == sorted(program, &kept(parts)))
    }
}
