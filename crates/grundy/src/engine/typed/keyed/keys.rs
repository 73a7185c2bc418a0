//! Gives every position a key, and lists the keys of its options.

use std::sync::Arc;

use crate::base::error::{Flow, Halt, Result};
use crate::base::job::Work;
use crate::engine::typed::Visitor;
use crate::engine::typed::interner::PositionInterner;
use crate::engine::typed::interpreter::Interpreter;
use crate::engine::typed::packed::{Lane, Layout, Options, Packed, SPARE_BITS};
use crate::engine::typed::tree::Tree;

/// A position that does not fit the layout is *long*. Its key is its number among those, with one high bit set.
pub(super) struct Keys {
    pub tree: Arc<Tree>,
    /// `None` if not even the least position fits.
    layout: Option<Layout>,
    long: PositionInterner,
}

impl Keys {
    pub fn new(tree: &Arc<Tree>, layout: Option<Layout>) -> Self {
        Self { tree: tree.clone(), layout, long: PositionInterner::default() }
    }

    pub fn bytes(&self) -> u64 {
        self.long.bytes()
    }

    #[inline(always)]
    pub fn is_long<W: Lane>(key: W) -> bool {
        key.right(W::BITS - SPARE_BITS) != W::ZERO
    }

    pub fn key<W: Lane>(&mut self, position: &[i64]) -> Result<W> {
        match self.layout.as_ref().and_then(|layout| layout.key(&self.tree, position)) {
            Some(key) => Ok(W::narrow(key)),
            None => Ok(W::ONE.left(W::BITS - SPARE_BITS) | W::of(self.long.add(position)?.into())),
        }
    }

    /// Replaces `position` by the one that has a key.
    pub fn position<W: Lane>(&self, key: W, position: &mut Vec<i64>) {
        position.clear();
        match self.layout.as_ref().filter(|_| !Self::is_long(key)) {
            Some(layout) => layout.position(&self.tree, key.wide(), position),
            None => self.long.get(key.number() as u32, position),
        }
    }

    pub fn written<W: Lane>(&self, key: W) -> String {
        let mut position = Vec::new();
        self.position(key, &mut position);
        self.tree.written(&self.tree.values(&position))
    }
}

/// Lists options by the packed machine where it can, and otherwise by the interpreter.
pub(super) struct Mover<W> {
    packed: Option<Packed<W>>,
    interpreter: Interpreter,
    position: Vec<i64>,
    pub options: Options<W>,
}

impl<W: Lane> Mover<W> {
    pub fn new(keys: &Keys, work: &mut Work) -> Result<Self> {
        let packed = keys.layout.as_ref().map_or(Ok(None), |layout| Packed::new(&keys.tree, layout, work))?;
        let interpreter = Interpreter::new(&keys.tree);
        Ok(Self { packed, interpreter, position: Vec::new(), options: Options::default() })
    }

    pub fn bytes(&self) -> u64 {
        let options = size_of::<W>() * self.options.keys.capacity();
        self.packed.as_ref().map_or(0, Packed::bytes) + self.interpreter.bytes() + options as u64
    }

    /// Returns whether the packed machine has listed the options.
    #[inline(always)]
    pub fn try_packed(&mut self, key: W, work: &mut Work) -> Result<bool> {
        match &mut self.packed {
            Some(packed) if !Keys::is_long(key) => packed.options(key, &mut self.options, work),
            _ => Ok(false),
        }
    }

    /// `beside` is the bytes that the search holds, apart from `keys`.
    pub fn interpret(&mut self, key: W, keys: &mut Keys, beside: u64, work: &mut Work) -> Result<()> {
        self.options.clear();
        self.interpreter.beside = beside + keys.bytes();
        keys.position(key, &mut self.position);
        let (tree, options) = (keys.tree.clone(), &mut self.options);
        let mut receiver = Keying { tree: &tree, keys, options, beside, work };
        Halt::was_enough(self.interpreter.moves(&tree, &self.position, &mut receiver)).map(drop)
    }
}

struct Keying<'a, W> {
    tree: &'a Tree,
    keys: &'a mut Keys,
    options: &'a mut Options<W>,
    beside: u64,
    work: &'a mut Work,
}

impl<W: Lane> Visitor for Keying<'_, W> {
    fn work(&mut self) -> &mut Work {
        self.work
    }

    fn option(&mut self, mut parts: &[i64]) -> Flow {
        let start = self.options.keys.len();
        while !parts.is_empty() {
            self.options.keys.push(self.keys.key(self.tree.next_position(&mut parts))?);
        }
        self.options.end_move(start);
        // Each key is listed, looked up, and perhaps put on the stack.
        let listed = 3 * size_of::<W>() * self.options.keys.len();
        Ok(self.work.afford(self.beside + self.keys.bytes() + listed as u64)?)
    }
}
