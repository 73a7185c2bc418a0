//! The values of any ruleset whose positions can be hashed, straight from the definition.
//!
//! Each component is listed once and remembered. The path is kept in a list and not on the stack, so play may be as
//! long as memory allows.

use std::collections::HashMap;
use std::hash::Hash;

use foldhash::fast::FixedState;

use super::builtin::{GameValue, Receiver};
use super::engines::Engines;
use super::ruleset::{Moves, Ruleset};
use crate::base::error::{Error, ErrorKind, Flow, Halt, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::{Nimber, small_mex};
use crate::base::words::brief;
use crate::engine::forest::{Forest, Sum};
use crate::engine::store::Store;

/// The mark of a component that is on the path, and so has no value yet.
const OPEN: u64 = u64::MAX;

/// A ruleset under search. Rulesets of one type that differ in their rules must differ in `key`.
pub(crate) struct BySearch<'a, R> {
    pub ruleset: &'a R,
    pub key: &'a str,
}

struct Memo<P> {
    values: HashMap<P, u64, FixedState>,
    /// What the components hold beyond their own size.
    heap_bytes: u64,
}

/// The memo of each ruleset whose positions have one type, by its key.
struct Memos<P>(HashMap<String, Memo<P>>);

/// A component whose options are being valued.
struct Frame<P> {
    component: P,
    /// For each move, the xor of the values that are known so far of what it leaves.
    options: Vec<u64>,
    /// The parts that had no value when they were listed, each with its move.
    waiting: Vec<(usize, P)>,
    /// The bytes of this frame and of all before it.
    bytes: u64,
}

impl<P: Send + 'static> Store for Memos<P> {
    fn bytes(&self) -> u64 {
        self.0.values().map(Memo::bytes).sum()
    }
}

impl<P> Memo<P> {
    /// A table that grows holds its old self and one twice the size.
    fn bytes(&self) -> u64 {
        3 * (self.values.capacity() * (size_of::<(P, u64)>() + 1)) as u64 + self.heap_bytes
    }
}

impl<R: Ruleset<Position: Eq + Hash>> BySearch<'_, R> {
    pub fn game_value(&self, position: &R::Position, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        let mut ground = Ground::Formula;
        let mut sum = Nimber::default();
        for component in self.ruleset.components(position) {
            sum ^= &match self.ruleset.value(&component) {
                Some(value) => value,
                None => {
                    ground = Ground::Search;
                    self.searched(component, engines)?.into()
                }
            };
        }
        Ok((GameValue::Value(sum), ground))
    }

    pub fn changing(
        &self,
        position: &R::Position,
        change: &Nimber,
        engines: &mut Engines,
        found: &mut Receiver<R::Move>,
    ) -> Flow {
        let (GameValue::Value(value), _) = self.game_value(position, engines)? else { return Ok(()) };
        let target = GameValue::Value(&value ^ change);
        for made in self.all_moves(position, &mut engines.work)? {
            engines.work.spend(1000)?;
            if self.game_value(&self.ruleset.play(position, &made), engines)?.0 == target {
                found(made)?;
            }
        }
        Ok(())
    }

    pub fn tree(&self, position: &R::Position, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        let ruleset = self.ruleset;
        let tree = forest.grow(self.key, ruleset.components(position), engines, |component, options, engines| {
            for made in self.all_moves(component, &mut engines.work)? {
                options.add(ruleset.components(&ruleset.play(component, &made)));
            }
            Ok(ruleset.heap_bytes(component))
        });
        tree.map(Some)
    }

    pub fn all_moves(&self, position: &R::Position, work: &mut Work) -> Result<Vec<R::Move>> {
        let (mut moves, full) = (Vec::new(), work.too_little_memory());
        let most = work.room() / (4 * size_of::<R::Move>() + 64) as u64;
        let found = &mut |made| {
            moves.push(made);
            if moves.len() as u64 <= most { Ok(()) } else { Err(full.clone().into()) }
        };
        Halt::was_enough(self.ruleset.moves(position, &mut Moves { work, found }))?;
        Ok(moves)
    }

    fn searched(&self, component: R::Position, engines: &mut Engines) -> Result<u64> {
        let work = &mut engines.work;
        let watch = &mut |positions, bytes| {
            work.searched(positions);
            work.afford(bytes).and_then(|()| work.check_limits())
        };
        match self.ruleset.search(&component, watch)? {
            Some(value) => Ok(value),
            None => self.with_memo(engines, |memo, work| self.value(component, memo, work)),
        }
    }

    fn with_memo<T>(
        &self,
        engines: &mut Engines,
        task: impl FnOnce(&mut Memo<R::Position>, &mut Work) -> Result<T>,
    ) -> Result<T> {
        engines.stored(
            || Memos(HashMap::new()),
            |memos, work| {
                let (key, mut memo) = memos
                    .0
                    .remove_entry(self.key)
                    .unwrap_or_else(|| (self.key.into(), Memo { values: HashMap::default(), heap_bytes: 0 }));
                if memos.bytes() > work.room() / 4 {
                    memos.0.clear();
                }
                work.held += memos.bytes();
                let result = task(&mut memo, work);
                memos.0.insert(key, memo);
                result
            },
        )
    }

    fn value(&self, root: R::Position, memo: &mut Memo<R::Position>, work: &mut Work) -> Result<u64> {
        if let Some(&value) = memo.values.get(&root) {
            return Ok(value);
        }
        let mut path = Vec::new();
        let value = self.walk(root, &mut path, memo, work);
        // Only finished values stay, so that the question can be asked again after a limit.
        for frame in path {
            memo.values.remove(&frame.component);
        }
        value
    }

    fn walk(
        &self,
        root: R::Position,
        path: &mut Vec<Frame<R::Position>>,
        memo: &mut Memo<R::Position>,
        work: &mut Work,
    ) -> Result<u64> {
        self.open(root, path, memo, work)?;
        let mut value = 0;
        while let Some(frame) = path.last_mut() {
            let Some((option, part)) = frame.waiting.last() else {
                // A value above the number of options cannot change their mex.
                let most = frame.options.len() as u64;
                value = small_mex(frame.options.iter().map(|&option| option.min(most) as u32)).into();
                memo.values.extend(path.pop().map(|frame| (frame.component, value)));
                continue;
            };
            match memo.values.get(part) {
                Some(&OPEN) => return Err(self.circle(part)),
                Some(known) => {
                    frame.options[*option] ^= known;
                    frame.waiting.pop();
                }
                None => self.open(part.clone(), path, memo, work)?,
            }
        }
        Ok(value)
    }

    /// Lists the moves of a component, and puts it on the path.
    fn open(
        &self,
        component: R::Position,
        path: &mut Vec<Frame<R::Position>>,
        memo: &mut Memo<R::Position>,
        work: &mut Work,
    ) -> Result<()> {
        let (ruleset, mut options, mut waiting) = (self.ruleset, Vec::new(), Vec::new());
        let mut bytes = path.last().map_or(0, |frame| frame.bytes) + 4 * size_of::<Frame<R::Position>>() as u64;
        let (room, full) = (work.room().saturating_sub(memo.bytes()), || Error::new(ErrorKind::Memory, ""));
        let found = &mut |made| {
            let mut xor = 0;
            for part in ruleset.components(&ruleset.play(&component, &made)) {
                match (memo.values.get(&part), ruleset.value(&part)) {
                    (Some(&OPEN), _) => return Err(self.circle(&part).into()),
                    (Some(known), _) => xor ^= known,
                    (None, Some(value)) => xor ^= value.to_u64().ok_or_else(|| self.too_large(&part))?,
                    (None, None) => {
                        bytes += (2 * size_of::<(usize, R::Position)>() + ruleset.heap_bytes(&part)) as u64;
                        waiting.push((options.len(), part));
                    }
                }
            }
            options.push(xor);
            bytes += 16;
            if bytes <= room { Ok(()) } else { Err(full().into()) }
        };
        let listed = Halt::was_enough(ruleset.moves(&component, &mut Moves { work, found }));
        work.searched(memo.values.len());
        work.afford(bytes + memo.bytes()).and(listed).and(work.spend(500))?;
        memo.heap_bytes += ruleset.heap_bytes(&component) as u64;
        memo.values.insert(component.clone(), OPEN);
        path.push(Frame { component, options, waiting, bytes });
        Ok(())
    }

    fn circle(&self, position: &R::Position) -> Error {
        let name = brief(self.ruleset.name_position(position));
        Error::illegal(format!("play can return to `{name}`, and so need never end"))
    }

    fn too_large(&self, position: &R::Position) -> Error {
        let name = brief(self.ruleset.name_position(position));
        Error::new(ErrorKind::Size, format!("the value of `{name}` has over 64 bits, which is too many for a search"))
    }
}
