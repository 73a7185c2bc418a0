//! Poker Nim: Nim in which a player may also put back tokens that they took earlier.
//!
//! Each player has a reserve of their own. With one reserve for both, the loser could put tokens back for ever. As it
//! is, a winner who only takes makes the heaps and the loser's reserve together smaller each turn, and so ends the game.

mod reading;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::base::error::{Flow, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::games::classic::lowering;
use crate::games::classic::notation::Notation;
use crate::games::heaps::numbers::Twins;
use crate::games::heaps::{numbers, shared};
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, Theory};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "poker-nim",
    title: "Poker Nim",
    summary: "take from a heap, or put tokens back",
    rules: "Take any positive number from one heap into your own reserve, or put any number from your reserve on one \
            heap, even an empty one. After `reserves` come that of the player to move and then the other's. Without \
            it both are empty. The value is that of Nim, since whatever is put back can be taken again at once.",
    examples: &["poker-nim 3 4 5", "poker-nim 1 4 6 reserves 3 2"],
    aliases: &["poker"],
    read: |_| shared!(Ok(rule())),
};

struct Poker;

#[derive(Clone)]
struct Stakes {
    heaps: Vec<BigUint>,
    /// That of the player to move comes first.
    reserves: [BigUint; 2],
    twins: Twins,
}

/// A heap gets smaller or larger.
struct Resize {
    /// Counted from 0.
    place: usize,
    to: BigUint,
}

fn rule() -> Rule {
    let notation = Notation::new(Poker, |_, rule, scanner| reading::read_start(rule, scanner));
    Rule::new(Notation { table: super::table_of_nim("n"), no_misere: Some(super::NO_MISERE), ..notation })
}

impl Stakes {
    /// Reports the moves that change the value by xor with `change`: those that put back, or those that take.
    fn resizing(&self, change: &Nimber, puts_back: bool, work: &mut Work, found: &mut Receiver<Resize>) -> Flow {
        for (place, heap) in self.heaps.iter().enumerate() {
            let to = heap ^ &change.0;
            work.spend(numbers::effort(&to))?;
            let is_wanted = if puts_back { to > *heap && &to - heap <= self.reserves[0] } else { to < *heap };
            if is_wanted {
                found(Resize { place, to })?;
            }
        }
        Ok(())
    }
}

impl Ruleset for Poker {
    type Position = Stakes;
    type Move = Resize;

    fn name(&self) -> String {
        ENTRY.name.into()
    }

    fn describe(&self) -> String {
        "take any number from one heap into your own reserve, or put any number from your reserve on one heap".into()
    }

    fn moves(&self, stakes: &Stakes, moves: &mut Moves<Resize>) -> Flow {
        self.sample(stakes, usize::MAX, moves.work, moves.found)
    }

    fn play(&self, stakes: &Stakes, made: &Resize) -> Stakes {
        let (mut heaps, [own, other]) = (stakes.heaps.clone(), stakes.reserves.clone());
        let from = std::mem::replace(&mut heaps[made.place], made.to.clone());
        Stakes { heaps, reserves: [other, own + from - &made.to], twins: Twins::default() }
    }

    fn name_position(&self, Stakes { heaps, reserves, .. }: &Stakes) -> String {
        let mut text = numbers::written(heaps);
        if !reserves.iter().all(Zero::is_zero) {
            text.extend([" reserves ", &numbers::written(reserves)]);
        }
        text
    }

    fn name_move(&self, stakes: &Stakes, made: &Resize) -> String {
        format!("{} to {}", stakes.heaps[made.place], made.to)
    }

    fn describe_move(&self, stakes: &Stakes, Resize { place, to }: &Resize) -> String {
        let heap = &stakes.heaps[*place];
        if to < heap { lowering::words(heap, to) } else { format!("put {} back on {heap}, making {to}", to - heap) }
    }

    fn heap_bytes(&self, stakes: &Stakes) -> usize {
        numbers::bytes(stakes.heaps.iter().chain(&stakes.reserves))
    }
}

impl Builtin for Poker {
    const VERBS: &[(&str, &str)] = &[("take", "took"), ("put", "put")];

    fn game_value(&self, stakes: &Stakes, _: &mut Engines) -> Result<(GameValue, Ground)> {
        Ok((GameValue::Value(numbers::xor(&stakes.heaps).into()), Ground::Formula))
    }

    fn changing(&self, stakes: &Stakes, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Resize>) -> Flow {
        stakes.resizing(change, false, &mut engines.work, found)
    }

    fn retreats(&self, stakes: &Stakes, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Resize>) -> Flow {
        stakes.resizing(change, true, &mut engines.work, found)
    }

    fn tracks_turn(&self) -> bool {
        true
    }

    fn passed(&self, stakes: &Stakes) -> Stakes {
        let mut passed = stakes.clone();
        passed.reserves.reverse();
        passed
    }

    fn sample(&self, stakes: &Stakes, each: usize, work: &mut Work, found: &mut Receiver<Resize>) -> Flow {
        let mut moves = Moves { work, found };
        for (place, heap) in stakes.heaps.iter().enumerate() {
            let larger = numbers::above(heap, heap + &stakes.reserves[0]);
            for to in numbers::below(heap, BigUint::ZERO).chain(larger).take(each) {
                moves.add(Resize { place, to })?;
            }
        }
        Ok(())
    }

    fn read_move(&self, stakes: &Stakes, typed: &str, _: &mut Engines) -> Result<Vec<Resize>> {
        reading::read_move(stakes, typed)
    }

    fn how_to_move(&self, _: &Stakes) -> String {
        reading::HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, stakes: &'a Stakes) -> Picture<'a> {
        let piles = stakes.heaps.iter().zip(1..).map(|(heap, place)| (format!("heap {place}"), heap.clone()));
        let bounds = ["mover's reserve", "other's reserve"].map(String::from).into_iter().zip(stakes.reserves.clone());
        Picture::Bounded { piles: piles.collect(), bounds: bounds.collect() }
    }

    fn touch(&self, stakes: &Stakes, Resize { place, to }: &Resize) -> Touch {
        if *to < stakes.heaps[*place] {
            Touch::Piles(vec![(*place, to.clone())])
        } else {
            Touch::Pile { place: *place, parts: vec![to.clone()], at_start: false }
        }
    }

    fn heap_of(&self, stakes: &Stakes, made: &Resize) -> Option<usize> {
        stakes.twins.heap_of(&stakes.heaps, made.place)
    }

    /// A start from numbers is the heaps alone, so they tell the position only while the reserves are empty.
    fn numbers(&self, stakes: &Stakes) -> Option<Vec<BigUint>> {
        stakes.reserves.iter().all(Zero::is_zero).then(|| stakes.heaps.clone())
    }

    fn theory(&self, stakes: &Stakes, _: bool, _: &mut Engines) -> Result<Theory> {
        let theorem = Step::new(StepKind::Theorem, "Putting back does not help").says(
            "Whoever would win at Nim can win here by only taking. If the opponent puts tokens back, take the same ones \
             again. The opponent's reserve then runs down, so this cannot go on for ever. So the reserves do not count, \
             and the value is the xor of the heaps. A move that puts back may keep a win, but only taking brings it nearer.",
        );
        let text = format!("{} {}", self.name(), self.name_position(stakes));
        Ok(super::by_xor(theorem, &text, "heaps", stakes.heaps.clone()))
    }

    fn move_bytes(&self, made: &Resize) -> usize {
        numbers::bytes([&made.to])
    }
}
