//! What a typed move means under a rule on lists, words, sets or graphs. The rule's own moves are searched for those
//! that fit.

mod said;
mod tokens;

use std::collections::HashSet;

use itertools::Itertools;

use self::said::{Edit, Said, meanings};
use self::tokens::is_same;
use super::change::{Change, changes, numbers_in};
use super::options::{Choice, Choices, Mover, chosen_slots};
use super::parts::{PartMove, Parts, sorted};
use crate::base::error::{Error, Halt, Result};
use crate::base::job::Work;
use crate::base::words::{joined, shortened};
use crate::engine::typed::Program;
use crate::engine::typed::tree::{Kind, Tree, Type};
use crate::model::builtin::MOST_READINGS;

pub(super) fn how_to_move(tree: &Tree) -> String {
    let mut slots = tree.moves.iter().map(|made| chosen_slots(tree, made)).filter(|slots| !slots.is_empty());
    let example = |&slot: &usize| match (&tree.slots[slot], &tree.graph) {
        (Type::Number, Some(graph)) if tree.vertex_slots[slot] && graph.is_named => graph.graph.names.get(0),
        (Type::Number, _) => "2",
        (Type::Word, _) => "\"a\"",
        (Type::List(_), _) => "(1,2)",
        (Type::Set(_), _) => "{1,2}",
    };
    match slots.next() {
        _ if tree.has_list() => {
            "a heap and what it becomes, as in `5 to 2` or `take 3 from heap 2`, or the whole position that is left"
                .into()
        }
        Some(slots) => {
            let names = joined(slots.iter().map(|&slot| format!("{}={}", tree.names[slot], example(&slot))), ", ");
            format!("what you choose, as in `{}`, or `to` and the position that is left", shortened(names, 60))
        }
        None => "the position that is left, as in `to …`".into(),
    }
}

pub(super) fn read_move(parts: &Parts, tree: &Tree, typed: &str, work: &mut Work) -> Result<Vec<PartMove>> {
    let (program, meanings) = (&parts.program, meanings(&parts.program, tree, typed)?);
    let (mut mover, mut moves) = (Mover::new(program), Vec::new());
    for rank in meanings.ranks.iter().filter(|rank| !rank.is_empty()) {
        // Of equal parts, the first stands for all.
        let mut seen = HashSet::new();
        let is_meant = |place: usize| meanings.place.is_none_or(|named| named == place + 1);
        for part in parts.each().filter(|part| is_meant(part.place) && seen.insert(part.flat)) {
            let rank =
                Vec::from_iter(rank.iter().filter(|said| said.from.as_ref().is_none_or(|from| from == part.flat)));
            if rank.is_empty() || moves.len() >= MOST_READINGS {
                continue;
            }
            let is_one_move = matches!(rank[..], [only] if only.left.is_some());
            Halt::was_enough(mover.moves(
                &part,
                work,
                &mut |_, left, choices| Ok(rank.iter().any(|said| said.fits(program, tree, part.flat, left, choices))),
                &mut |made| {
                    moves.push(made);
                    if is_one_move || moves.len() >= MOST_READINGS { Err(Halt::Enough) } else { Ok(()) }
                },
            ))?;
        }
        if !moves.is_empty() {
            return Ok(moves);
        }
    }
    Err(Error::illegal("the rule has no such move").with_hint(format!("type {}", how_to_move(tree))))
}

impl Said<'_> {
    fn fits(&self, program: &Program, tree: &Tree, from: &[i64], left: &[i64], choices: &Choices) -> bool {
        self.left.as_ref().is_none_or(|said| said.len() == left.len() && *said == sorted(program, left))
            && (self.choices.is_empty() || self.fits_choices(tree, choices()))
            && self
                .edit
                .as_ref()
                .is_none_or(|edit| changes(program, tree, from, left).iter().any(|each| edit.fits(each)))
    }

    fn fits_choices(&self, tree: &Tree, mut choices: Vec<Choice>) -> bool {
        let is = |&(name, value): &(Option<&str>, &str), choice: &Choice| {
            name.is_none_or(|name| name == tree.names[choice.slot]) && is_same(value, &choice.written(tree))
        };
        if self.is_in_order {
            return self.choices.len() == choices.len() && self.choices.iter().zip(&choices).all(|(a, b)| is(a, b));
        }
        for said in &self.choices {
            let Some(place) = choices.iter().position(|choice| is(said, choice)) else { return false };
            choices.remove(place);
        }
        true
    }
}

impl Edit {
    fn fits(&self, change: &Change) -> bool {
        // A heap that is emptied may be said to become 0, whether or not it stays in the list.
        let is_heaps = matches!(change.kind, Kind::List | Kind::Heaps);
        let tidy = |numbers: &[i64]| Vec::from_iter(numbers.iter().copied().filter(|&n| n > 0 || !is_heaps).sorted());
        let (gone, came) = (change.numbers_gone(), numbers_in(&change.came));
        let is_entry = |entry: usize| match change.kind {
            Kind::List => change.gone == [entry],
            // Of equal heaps, any may be said to change.
            Kind::Heaps => change.before.get(entry).is_some_and(|heap| numbers_in([heap]) == gone),
            _ => false,
        };
        let is_taken = |taken: i64| match gone[..] {
            [heap] if is_heaps => i128::from(heap) - came.iter().map(|&n| i128::from(n)).sum::<i128>() == taken.into(),
            _ => false,
        };
        !change.is_none()
            && change.kind != Kind::Word
            && self.entry.is_none_or(is_entry)
            && self.taken.is_none_or(is_taken)
            && self.gone.as_ref().is_none_or(|said| said.iter().sorted().eq(gone.iter().sorted()))
            && self.came.as_ref().is_none_or(|said| tidy(said) == tidy(&came))
    }
}
