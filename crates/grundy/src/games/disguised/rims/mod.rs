//! Rims: take any number from a heap, and perhaps split the rest in two. That is the code 0.[7], and a heap is worth
//! its size, as in Nim.
//!
//! Its moves are named, typed and drawn as those of any code. Only the values come from the theorem and not a table.

mod splits;

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::base::error::{Flow, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::engine::forest::{Forest, Sum};
use crate::games::classic::notation::Notation;
use crate::games::heaps::position::{HeapMove, Heaps};
use crate::games::heaps::ruleset::HeapGame;
use crate::games::heaps::{coded, numbers, shared};
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, Theory};
use crate::syntax::{self};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "rims",
    title: "Rims",
    summary: "take any number, and perhaps split the rest",
    rules: "Take any positive number from one heap, and leave the rest as one heap or two. On paper a heap is the dots \
            of one region, and a move is a loop through some of them, which parts those inside it from those outside. \
            A heap's value is its size, as in Nim.",
    examples: &["rims 3 4 5"],
    aliases: &[],
    read: |_| shared!(rule()),
};

struct Rims(HeapGame);

fn rule() -> Result<Rule> {
    let rims = Rims(HeapGame::new(ENTRY.name.into(), coded("0.[7]")?));
    let notation =
        Notation::new(rims, |rims, rule, scanner| Ok(Heaps::new(&rims.0.rule, syntax::heaps(scanner, rule)?)));
    Ok(Rule::new(Notation { table: super::table_of_nim("n"), ..notation }))
}

impl Ruleset for Rims {
    type Position = Heaps;
    type Move = HeapMove;

    fn name(&self) -> String {
        self.0.name()
    }

    fn describe(&self) -> String {
        "take any positive number from one heap, and leave the rest as one heap or two".into()
    }

    fn moves(&self, heaps: &Heaps, moves: &mut Moves<HeapMove>) -> Flow {
        self.0.moves(heaps, moves)
    }

    fn play(&self, heaps: &Heaps, made: &HeapMove) -> Heaps {
        heaps.after(made)
    }

    fn name_position(&self, heaps: &Heaps) -> String {
        self.0.name_position(heaps)
    }

    fn name_move(&self, heaps: &Heaps, made: &HeapMove) -> String {
        made.name(heaps)
    }

    fn describe_move(&self, heaps: &Heaps, made: &HeapMove) -> String {
        made.words(heaps)
    }

    fn heap_bytes(&self, heaps: &Heaps) -> usize {
        self.0.heap_bytes(heaps)
    }
}

impl Builtin for Rims {
    const VERBS: &[(&str, &str)] = HeapGame::VERBS;

    fn game_value(&self, heaps: &Heaps, _: &mut Engines) -> Result<(GameValue, Ground)> {
        Ok((GameValue::Value(numbers::xor(&heaps.sizes).into()), Ground::Formula))
    }

    fn changing(&self, heaps: &Heaps, change: &Nimber, engines: &mut Engines, found: &mut Receiver<HeapMove>) -> Flow {
        for (place, heap) in heaps.sizes.iter().enumerate() {
            let target = heap ^ &change.0;
            engines.work.spend(numbers::effort(&target))?;
            splits::each(heap, &target, &mut |pair| {
                engines.work.spend(10 * numbers::effort(heap))?;
                found(HeapMove::new(place, pair.into_iter().filter(|part| !part.is_zero()).collect()))
            })?;
        }
        Ok(())
    }

    fn count_changing(&self, heaps: &Heaps, change: &Nimber, engines: &mut Engines) -> Result<BigUint> {
        let mut count = BigUint::ZERO;
        for heap in &heaps.sizes {
            engines.work.spend(100 * numbers::effort(heap) + numbers::effort(&change.0))?;
            count += splits::count(heap, &(heap ^ &change.0));
        }
        Ok(count)
    }

    /// Every move changes the xor, and none makes a heap above 1 out of smaller ones. So Bouton's proof goes through.
    fn plays_like_nim(&self, _: &Heaps) -> bool {
        true
    }

    fn tree(&self, heaps: &Heaps, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        self.0.tree(heaps, forest, engines)
    }

    fn sample(&self, heaps: &Heaps, each: usize, work: &mut Work, found: &mut Receiver<HeapMove>) -> Flow {
        self.0.sample(heaps, each, work, found)
    }

    fn read_move(&self, heaps: &Heaps, typed: &str, engines: &mut Engines) -> Result<Vec<HeapMove>> {
        self.0.read_move(heaps, typed, engines)
    }

    fn how_to_move(&self, heaps: &Heaps) -> String {
        self.0.how_to_move(heaps)
    }

    fn picture<'a>(&'a self, heaps: &'a Heaps) -> Picture<'a> {
        self.0.picture(heaps)
    }

    fn touch(&self, _: &Heaps, made: &HeapMove) -> Touch {
        made.touch()
    }

    fn heap_of(&self, heaps: &Heaps, made: &HeapMove) -> Option<usize> {
        heaps.heap_of(made)
    }

    fn simplest(&self, heaps: &Heaps) -> Option<Heaps> {
        Some(heaps.sorted())
    }

    fn placed_components(&self, heaps: &Heaps) -> Vec<(String, Heaps)> {
        heaps.components("heap")
    }

    fn theory(&self, _: &Heaps, _: bool, _: &mut Engines) -> Result<Theory> {
        let step = Step::new(StepKind::Theorem, "A heap of Rims is a Nim heap").says(
            "A heap of $n$ can become any smaller heap, as in Nim. It can also become two heaps $a$ and $b$, but then \
             $a xor b <= a + b < n$, so no move leaves the value $n$. So the value of every heap is its size.",
        );
        Ok(Theory { steps: vec![step], settles: true })
    }

    fn edit(&self, heaps: &Heaps, start: &str, made: &HeapMove) -> Option<(Range<usize>, String)> {
        self.0.edit(heaps, start, made)
    }

    fn move_bytes(&self, made: &HeapMove) -> usize {
        self.0.move_bytes(made)
    }
}
