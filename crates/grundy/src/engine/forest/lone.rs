//! Who wins a position that stands alone. That needs no tree: the search stops at the first losing option.
//!
//! Once a move splits the position, only its largest piece stays as it is. The others become trees, whose simplified
//! forms are far fewer than the pieces. So a *state* is one piece, and the sum of trees beside it.

use std::collections::HashMap;
use std::hash::Hash;

use foldhash::fast::FixedState;

use super::{Forest, Sum};
use crate::base::error::{Error, Result};
use crate::base::job::Work;
use crate::engine::search::Options;

/// What the search needs of a game.
pub(crate) trait Pieces<K> {
    fn work(&mut self) -> &mut Work;

    /// Adds the moves of a piece, and says how many bytes each piece holds on the heap.
    fn list(&mut self, piece: &K, moves: &mut Options<K>) -> Result<usize>;

    /// Options with less in all are tried first.
    fn size(&self, piece: &K) -> u32;

    /// Whether a piece that stands beside others had better become a tree too.
    fn is_small(&self, piece: &K) -> bool;

    fn tree(&mut self, piece: &K, forest: &mut Forest) -> Result<Sum>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    /// It is on the path.
    Open,
    Loses(bool),
}

pub(crate) struct LoneSearch<K> {
    states: HashMap<(K, Sum), Known, FixedState>,
}

impl<K> Default for LoneSearch<K> {
    fn default() -> Self {
        Self { states: HashMap::default() }
    }
}

/// A state whose options are being tried.
struct Frame<K> {
    state: (K, Sum),
    /// The options that were not known when they were listed, with the next to try last.
    waiting: Vec<Waiting<K>>,
    /// The bytes of this frame and of all before it.
    bytes: usize,
}

/// An option, before its other pieces have become trees.
struct Waiting<K> {
    size: u32,
    largest: Option<K>,
    others: Vec<K>,
    beside: Sum,
}

impl<K> Waiting<K> {
    fn new(beside: Sum) -> Self {
        Self { size: 0, largest: None, others: Vec::new(), beside }
    }

    fn add(&mut self, mut piece: K, game: &dyn Pieces<K>) {
        let size = game.size(&piece);
        self.size = self.size.saturating_add(size);
        let Some(largest) = &mut self.largest else { return self.largest = Some(piece) };
        if size > game.size(largest) {
            std::mem::swap(largest, &mut piece);
        }
        self.others.push(piece);
    }
}

impl<K: Clone + Eq + Hash> LoneSearch<K> {
    /// Whether the player to move loses the sum of these pieces.
    pub fn loses(&mut self, pieces: Vec<K>, game: &mut dyn Pieces<K>, forest: &mut Forest) -> Result<bool> {
        let mut root = Waiting::new(forest.sum(&mut Vec::new())?);
        for piece in pieces {
            root.add(piece, game);
        }
        let mut path = Vec::new();
        let loses = self.walk(root, &mut path, game, forest);
        // Only finished states stay, so that the question can be asked again after a limit.
        for frame in path {
            self.states.remove(&frame.state);
        }
        loses
    }

    fn walk(
        &mut self,
        root: Waiting<K>,
        path: &mut Vec<Frame<K>>,
        game: &mut dyn Pieces<K>,
        forest: &mut Forest,
    ) -> Result<bool> {
        // The outcome of the option that was tried last, or `None` if that has just been put on the path.
        let mut tried = self.enter(root, path, game, forest)?;
        while let Some(frame) = path.last_mut() {
            let is_won = tried == Some(true);
            if !is_won && let Some(option) = frame.waiting.pop() {
                tried = self.enter(option, path, game, forest)?;
            } else {
                self.states.extend(path.pop().map(|frame| (frame.state, Known::Loses(!is_won))));
                tried = Some(!is_won);
            }
        }
        Ok(tried == Some(true))
    }

    /// Whether an option loses, or `None` if it has been put on the path to find that out.
    fn enter(
        &mut self,
        Waiting { largest, mut others, mut beside, .. }: Waiting<K>,
        path: &mut Vec<Frame<K>>,
        game: &mut dyn Pieces<K>,
        forest: &mut Forest,
    ) -> Result<Option<bool>> {
        let is_alone = others.is_empty() && forest.sums.get(beside).is_empty();
        let mut kept = largest;
        others.extend(kept.take_if(|piece| !is_alone && game.is_small(piece)));
        for piece in &others {
            let tree = game.tree(piece, forest)?;
            beside = forest.total([beside, tree])?;
        }
        let Some(piece) = kept else { return forest.loses(beside, game.work()).map(Some) };
        let state = (piece, beside);
        match self.states.get(&state) {
            Some(Known::Open) => return Err(Error::illegal("play can return to a position, and so need never end")),
            Some(&Known::Loses(loses)) => return Ok(Some(loses)),
            None => {}
        }
        let (waiting, each) = self.options(&state, game, forest)?;
        let listed = waiting.as_ref().map_or(0, |waiting| waiting.capacity() * (size_of::<Waiting<K>>() + each));
        let bytes = path.last().map_or(0, |frame| frame.bytes) + 2 * size_of::<Frame<K>>() + listed;
        forest.memo_bytes += (2 * size_of::<(K, Sum, Known)>() + each) as u64;
        forest.afford(bytes, game.work())?;
        game.work().searched(self.states.len());
        let Some(waiting) = waiting else {
            self.states.insert(state, Known::Loses(false));
            return Ok(Some(false));
        };
        self.states.insert(state.clone(), Known::Open);
        path.push(Frame { state, waiting, bytes });
        Ok(None)
    }

    /// The options that are still to be tried, or `None` if the state is plainly won. With the bytes of a piece.
    fn options(
        &self,
        (piece, beside): &(K, Sum),
        game: &mut dyn Pieces<K>,
        forest: &mut Forest,
    ) -> Result<(Option<Vec<Waiting<K>>>, usize)> {
        let mut moves = Options::new();
        let each = game.list(piece, &mut moves)?;
        game.work().spend(500 + 200 * moves.len() as u64)?;
        let (parts, owners, heaps) = moves.listed();
        let mut options = Vec::with_capacity(heaps.len());
        for &heap in heaps {
            let beside =
                if heap == 0 { *beside } else { forest.sum(&mut [forest.sums.get(*beside), &[heap]].concat())? };
            options.push(Waiting::new(beside));
        }
        for (part, &owner) in parts.iter().zip(owners) {
            options[owner as usize].add(part.clone(), game);
        }
        for left in forest.options(*beside, game.work())? {
            options.push(Waiting { size: game.size(piece), largest: Some(piece.clone()), ..Waiting::new(left) });
        }
        // In misère play, a player with no move has won.
        let mut is_won = options.is_empty();
        options.retain_mut(|option| {
            let Some(largest) = option.largest.take_if(|_| option.others.is_empty() && !is_won) else { return true };
            let state = (largest, option.beside);
            let known = self.states.get(&state).copied();
            option.largest = Some(state.0);
            is_won = known == Some(Known::Loses(true));
            known != Some(Known::Loses(false))
        });
        options.reverse();
        options.sort_by_key(|option| std::cmp::Reverse(option.size));
        Ok((Some(options).filter(|_| !is_won), each))
    }
}
