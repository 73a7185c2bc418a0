//! Bouton's rule for misère Nim: play as in normal play, unless that would leave no heap above 1. It holds for the
//! values of any subtraction game, by Ferguson's pairing, and beside any tame game, by Conway's theorem.

use num_bigint::BigUint;

use crate::base::error::{Flow, Result};
use crate::base::ground::Ground;
use crate::engine::forest::Forest;
use crate::model::builtin::GameValue;
use crate::model::engines::Engines;
use crate::model::heaps::OfHeaps;
use crate::model::position::Position;
use crate::model::summand::LocalMove;

/// A sum of tame games.
#[derive(Default)]
pub(crate) struct Bouton {
    /// In normal play.
    pub value: BigUint,
    /// The components that are firm, as a Nim heap above 1 is.
    pub firm: usize,
}

impl Bouton {
    /// With the ground of each term. `None` if one is wild.
    pub fn of(position: &Position, forest: &mut Forest, engines: &mut Engines) -> Result<Option<(Self, Vec<Ground>)>> {
        let (mut sum, mut grounds) = (Self::default(), vec![Ground::Search; position.summands().len()]);
        for summand in position.summands().iter().filter(|summand| !summand.plays_like_nim()) {
            let tree = summand.tree(forest, engines)?;
            let Some(tame) = forest.tame(forest.sums.get(tree)) else { return Ok(None) };
            (sum.value, sum.firm) = (sum.value ^ BigUint::from(tame.value), sum.firm + usize::from(tame.is_firm));
        }
        let mut add = |value: BigUint| {
            sum.firm += usize::from(value.bits() > 1);
            sum.value ^= value;
        };
        for (summand, ground) in
            position.summands().iter().zip(&mut grounds).filter(|(summand, _)| summand.plays_like_nim())
        {
            *ground = summand.game_value(engines)?.1;
            if let Some(heaps) = summand.heaps() {
                let known_values = engines.known_values(heaps.rule(), heaps.largest())?;
                heaps.sizes().iter().for_each(|heap| add(known_values.value(heap)));
                continue;
            }
            for (_, component) in summand.components() {
                if let (GameValue::Value(value), _) = component.game_value(engines)? {
                    add(value.0);
                }
            }
        }
        Ok(Some((sum, grounds)))
    }

    pub fn misere(&self) -> BigUint {
        &self.value ^ BigUint::from(self.firm == 0)
    }

    /// The winning moves in a term of a subtraction game.
    pub(super) fn moves(
        &self,
        heaps: &dyn OfHeaps<LocalMove>,
        engines: &mut Engines,
        found: &mut dyn FnMut(LocalMove) -> Flow,
    ) -> Flow {
        let others =
            |value: BigUint| Self { firm: self.firm - usize::from(value.bits() > 1), value: value ^ &self.value };
        heaps.moves_to(&|value| others(value).misere(), engines, found)
    }
}
