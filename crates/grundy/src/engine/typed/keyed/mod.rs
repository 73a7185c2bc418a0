//! Finds the values of a rule's tree, with a memo of packed keys.
//!
//! Nothing tells beforehand how large the positions of a game become. So the search starts with a layout that fits
//! the start, and when play outgrows that, it moves all that it knows to a wider one.

mod keys;
mod table;
mod walk;

use std::sync::Arc;

use self::keys::Keys;
use self::walk::{End, Walk};
use super::packed::{Extent, Layout};
use super::tree::Tree;
use crate::base::error::Result;
use crate::base::job::Work;

/// No longer flat position can fit a key.
const LONGEST_PACKED: usize = 400;
/// What a new layout costs beside moving the memo, counted in positions.
const COST_OF_COMPILING: usize = 500;

enum AnyWalk {
    Narrow(Walk<u64>),
    Wide(Walk<u128>),
}

macro_rules! each_width {
    ($walk:expr, $name:ident => $body:expr) => {
        match $walk {
            AnyWalk::Narrow($name) => $body,
            AnyWalk::Wide($name) => $body,
        }
    };
}

pub(super) struct KeyedSearch {
    tree: Arc<Tree>,
    extent: Extent,
    /// It is made for the first question.
    walk: Option<AnyWalk>,
    /// The positions that have been moved to new layouts, and the cost of the tries that found none.
    moved: usize,
}

impl KeyedSearch {
    pub fn new(tree: &Arc<Tree>) -> Self {
        Self { tree: tree.clone(), extent: Extent::new(tree), walk: None, moved: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.walk.as_ref().map_or(0, |walk| each_width!(walk, walk => walk.bytes()))
    }

    /// The value of a flat position, or `None` if that takes more than `allowance` new positions.
    pub fn value(&mut self, position: &[i64], mut allowance: u64, work: &mut Work) -> Result<Option<u32>> {
        if self.walk.is_none() {
            self.extent = widened(&self.tree, &self.extent, position).unwrap_or_else(|| self.extent.clone());
            self.lay_out(work)?;
        }
        loop {
            let Self { tree, extent, walk: Some(walk), moved } = self else { return Ok(None) };
            // Changing layouts may take a few times as long as the search itself, and no longer.
            let mut outgrows = |long: &[i64], stored: usize| {
                if long.len() > LONGEST_PACKED || *moved > 200 * COST_OF_COMPILING + 3 * stored {
                    return false;
                }
                let wider = widened(tree, extent, long);
                *moved += if wider.is_some() { stored + COST_OF_COMPILING } else { 20 };
                wider.map(|wider| *extent = wider).is_some()
            };
            match each_width!(walk, walk => walk.solve(position, &mut allowance, &mut outgrows, work))? {
                End::Value(value) => return Ok(Some(value)),
                End::Tired => return Ok(None),
                End::Outgrown => self.lay_out(work)?,
            }
        }
    }

    /// Starts a walk that fits the extent, with all that the last one solved.
    fn lay_out(&mut self, work: &mut Work) -> Result<()> {
        let layout = Layout::fit(&self.tree, &self.extent);
        let is_wide = layout.as_ref().is_some_and(|layout| layout.lane_bits > 64);
        let keys = Keys::new(&self.tree, layout);
        let mut new =
            if is_wide { AnyWalk::Wide(Walk::new(keys, work)?) } else { AnyWalk::Narrow(Walk::new(keys, work)?) };
        if let Some(old) = &self.walk {
            let held = work.held;
            work.held += self.bytes();
            let mut learn = |position: &[i64], value| each_width!(&mut new, new => new.learn(position, value, work));
            let learned = each_width!(old, old => old.each_solved(&mut learn));
            work.held = held;
            learned?;
        }
        self.walk = Some(new);
        Ok(())
    }
}

/// An extent that holds a position too, if some layout fits that.
fn widened(tree: &Tree, extent: &Extent, position: &[i64]) -> Option<Extent> {
    let mut wider = Some(extent).filter(|_| position.len() <= LONGEST_PACKED)?.clone();
    wider.add(tree, position);
    Layout::fit(tree, &wider)?.key(tree, position).map(|_| wider)
}
