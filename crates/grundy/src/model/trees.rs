//! Turns the positions of any game into trees of the forest.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::fast::FixedState;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::error::{Error, ErrorKind, Halt, Result};
use crate::base::words::brief;
use crate::engine::forest::{Forest, HEAPS, Sum};
use crate::engine::heap::HeapRule;
use crate::engine::search::{Impartial, Options};
use crate::engine::typed::{Machine, Program};
use crate::model::engines::Engines;
use crate::model::lone::Lone;
use crate::model::summand::{AnyPosition, Goal, Summand};

/// A position whose tree is being made.
const OPEN: Sum = Sum::MAX;
/// Past these, a search plainly cannot end.
const MOST_MOVES: usize = 200_000;
const LARGEST_HEAP: usize = 10_000_000;

type Memo<K> = HashMap<K, Sum, FixedState>;

/// Adds the moves of a component, and says how many bytes each component holds on the heap.
pub(super) type List<'a, K> = dyn FnMut(&K, &mut Options<K>, &mut Engines) -> Result<usize> + 'a;

struct Frame<K> {
    key: K,
    moves: Options<K>,
    /// Those of the first components.
    sums: Vec<Sum>,
}

fn out_of_reach(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Size, format!("in misère play, {what} is far out of the reach of a search"))
}

fn fit_heaps(heaps: &[BigUint], most: usize) -> Result<Vec<usize>> {
    let too_large = |heap| out_of_reach(format!("a heap of {}", brief(heap)));
    heaps.iter().map(|heap| heap.to_usize().filter(|&heap| heap <= most).ok_or_else(|| too_large(heap))).collect()
}

pub(super) fn fit_moves<K>(moves: &Options<K>) -> Result<()> {
    if moves.len() <= MOST_MOVES {
        Ok(())
    } else {
        Err(out_of_reach(format!("a component with over {MOST_MOVES} moves")))
    }
}

impl Forest {
    /// The sum of some components of the game called `name`. `list` adds the moves of one, and says how many bytes
    /// each component holds on the heap.
    pub(crate) fn grow<K: Clone + Eq + Hash + Send + 'static>(
        &mut self,
        name: &str,
        components: impl IntoIterator<Item = K>,
        engines: &mut Engines,
        mut list: impl FnMut(&K, &mut Options<K>, &mut Engines) -> Result<usize>,
    ) -> Result<Sum> {
        let components = components.into_iter().collect();
        match self.wants_only_outcome {
            true => Lone { name, engines, list: &mut list, size: &|_| 0 }.stand_in(components, self),
            false => self.grow_whole(name, components, engines, &mut list),
        }
    }

    /// The true trees, whatever is wanted.
    pub(super) fn grow_whole<K: Clone + Eq + Hash + Send + 'static>(
        &mut self,
        name: &str,
        components: Vec<K>,
        engines: &mut Engines,
        list: &mut List<K>,
    ) -> Result<Sum> {
        let sums = self.with_memo(name, |memo: &mut Memo<K>, forest| {
            let mut frames = Vec::new();
            let sums = components.into_iter().map(|key| forest.tree(key, memo, &mut frames, engines, list));
            let sums = sums.collect::<Result<Vec<Sum>>>();
            for (frame, _) in frames {
                memo.remove(&frame.key);
            }
            sums
        });
        self.total(sums?)
    }

    /// Whether the trees of these components are made already.
    pub(super) fn has_grown<K: Eq + Hash + 'static>(&self, name: &str, components: &[K]) -> bool {
        let memo = self.memos.get(name).and_then(|memo| memo.downcast_ref::<Memo<K>>());
        memo.is_some_and(|memo| components.iter().all(|component| memo.contains_key(component)))
    }

    /// Each frame is kept with the bytes of all up to it.
    fn tree<K: Clone + Eq + Hash>(
        &mut self,
        root: K,
        memo: &mut Memo<K>,
        frames: &mut Vec<(Frame<K>, usize)>,
        engines: &mut Engines,
        list: &mut List<K>,
    ) -> Result<Sum> {
        let mut wanted = root;
        loop {
            let mut sum = match memo.get(&wanted) {
                Some(&OPEN) => return Err(Error::illegal("play can return to a position, and so need never end")),
                Some(&sum) => Some(sum),
                None => {
                    let mut moves = Options::new();
                    let each = size_of::<K>() + list(&wanted, &mut moves, engines)?;
                    let held = frames.last().map_or(0, |(_, held)| *held) + 300 + moves.listed().0.len() * (each + 12);
                    self.memo_bytes += 16 + each as u64;
                    engines.work.spend(200 * (1 + moves.len() as u64)).and(self.afford(held, &engines.work))?;
                    engines.work.searched(self.sums.len());
                    memo.insert(wanted.clone(), OPEN);
                    frames.push((Frame { key: wanted, moves, sums: Vec::new() }, held));
                    None
                }
            };
            wanted = loop {
                let Some((frame, _)) = frames.last_mut() else { return Ok(sum.unwrap_or_default()) };
                frame.sums.extend(sum);
                let (parts, owners, heaps) = frame.moves.listed();
                if let Some(next) = parts.get(frame.sums.len()) {
                    break next.clone();
                }
                let mut options = Vec::from_iter(heaps.iter().map(|&heap| vec![heap]));
                owners
                    .iter()
                    .zip(&frame.sums)
                    .for_each(|(&owner, &sum)| options[owner as usize].extend(self.sums.get(sum)));
                let options = options.iter_mut().map(|atoms| self.sum(atoms)).collect::<Result<_>>()?;
                let made = self.game(options, &mut engines.work)?;
                memo.extend(frames.pop().map(|(frame, _)| (frame.key, made)));
                sum = Some(made);
            };
        }
    }

    pub(crate) fn of_nim(&mut self, heaps: &[BigUint]) -> Result<Sum> {
        self.sum(&mut fit_heaps(heaps, HEAPS as usize - 1)?.into_iter().map(|heap| heap as u32).collect())
    }

    pub(crate) fn of_heaps(&mut self, rule: &HeapRule, heaps: &[BigUint], engines: &mut Engines) -> Result<Sum> {
        if rule.is_nim() {
            return self.of_nim(heaps);
        }
        let heaps = fit_heaps(heaps, LARGEST_HEAP)?;
        let name = rule.to_string();
        let list = &mut |heap: &usize, moves: &mut Options<usize>, engines: &mut Engines| {
            let listed = rule.options(&(*heap).into(), &mut engines.work, &mut |parts| {
                moves.add(parts.iter().filter_map(ToPrimitive::to_usize));
                Ok(fit_moves(moves)?)
            });
            Halt::was_enough(listed).map(|_| 0)
        };
        // The smaller heaps come first, so that no work waits on the stack.
        let known = self.memos.get(&name).and_then(|memo| memo.downcast_ref::<Memo<usize>>()).map_or(0, Memo::len);
        for heap in known..heaps.iter().copied().max().unwrap_or(0) {
            self.grow_whole(&name, vec![heap], engines, list)?;
        }
        self.grow_whole(&name, heaps, engines, list)
    }

    /// `coordinates` are those of the positions, end to end.
    pub(crate) fn of_tuples(
        &mut self,
        program: &Arc<Program>,
        coordinates: &[i64],
        engines: &mut Engines,
    ) -> Result<Sum> {
        if self.wants_only_outcome {
            return self.of_lone_tuple(program, coordinates, engines);
        }
        let mut machine = Machine::new(program);
        // The name must differ from that of a set which prints alike.
        self.grow(
            &format!("rule {program}"),
            program.positions(coordinates).map(Box::<[i64]>::from),
            engines,
            |position, moves, engines| {
                let (mut room, mut longest) = (engines.work.room(), position.len());
                let mut add = |parts: &[i64]| {
                    moves.add(program.positions(parts).map(Box::from));
                    longest = program.positions(parts).fold(longest, |longest, part| longest.max(part.len()));
                    room = room.checked_sub(8 * parts.len() as u64).ok_or(Halt::Enough)?;
                    Ok(fit_moves(moves)?)
                };
                let is_full = Halt::was_enough(machine.options(position, &mut (&mut engines.work, &mut add)))?;
                if is_full { Err(engines.work.too_little_memory()) } else { Ok(16 + 8 * longest) }
            },
        )
    }

    /// The game's reductions must keep its trees.
    pub(crate) fn of_pieces<G: Impartial<Position: 'static>>(
        &mut self,
        name: &str,
        game: &G,
        pieces: Vec<G::Position>,
        engines: &mut Engines,
    ) -> Result<Sum> {
        let list = &mut |piece: &G::Position, moves: &mut Options<G::Position>, engines: &mut Engines| {
            game.options(piece, moves);
            engines.work.spend(100 * (moves.len() * game.heap_bytes(piece)) as u64).map(|()| game.heap_bytes(piece))
        };
        match self.wants_only_outcome {
            true => Lone { name, engines, list, size: &|piece| game.size(piece) }.race(pieces, self),
            false => self.grow_whole(name, pieces, engines, list),
        }
    }

    /// Any position, by playing each of its moves. This is the slow way.
    pub(crate) fn of_summand(&mut self, summand: &dyn AnyPosition, engines: &mut Engines) -> Result<Sum> {
        fn keys(summand: &dyn AnyPosition) -> impl Iterator<Item = Summand> + use<> {
            summand.components().into_iter().map(|(_, component)| component.simplest())
        }
        self.grow("", keys(summand), engines, |component, options, engines| {
            let (len, mut moves) = (component.text().len(), Vec::new());
            let most = MOST_MOVES.min((64 << 20) / len);
            Halt::was_enough(component.moves(Goal::Any { each: usize::MAX }, engines, &mut |made| {
                moves.push(made);
                if moves.len() <= most {
                    Ok(())
                } else {
                    Err(out_of_reach(format!("`{}`", brief(component.text()))).into())
                }
            }))?;
            for made in moves {
                engines.work.spend(5000 + 100 * len as u64)?;
                options.add(keys(&*made.play()));
            }
            Ok(64 + len + component.bytes())
        })
    }
}
