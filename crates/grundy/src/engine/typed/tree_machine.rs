//! Lists the options of a rule's tree as flat positions. A rule on numbers is packed once it has been asked often.

use std::sync::Arc;

use super::Visitor;
use super::interpreter::Interpreter;
use super::packed::{Extent, Lane, Layout, Options, Packed};
use super::tree::Tree;
use crate::base::error::Flow;

/// So many positions are interpreted first, since compiling costs about as much.
const ASKED_BEFORE_PACKING: u32 = 32;

pub(super) struct TreeMachine {
    tree: Arc<Tree>,
    interpreter: Interpreter,
    asked: u32,
    packed: Option<(Layout, Packed<u64>)>,
    options: Options<u64>,
    parts: Vec<i64>,
}

impl TreeMachine {
    pub fn new(tree: &Arc<Tree>) -> Self {
        let interpreter = Interpreter::new(tree);
        Self { tree: tree.clone(), interpreter, asked: 0, packed: None, options: Options::default(), parts: Vec::new() }
    }

    pub fn bytes(&self) -> u64 {
        let packed = self.packed.as_ref().map_or(0, |(_, packed)| packed.bytes());
        self.interpreter.bytes() + packed + 8 * self.options.keys.capacity() as u64
    }

    pub fn options(&mut self, position: &[i64], visitor: &mut impl Visitor) -> Flow {
        self.asked = self.asked.saturating_add(1);
        if self.asked == ASKED_BEFORE_PACKING
            && self.tree.is_numeric()
            && let Some(layout) = Layout::fit(&self.tree, &Extent::new(&self.tree))
        {
            self.packed = Packed::new(&self.tree, &layout, visitor.work())?.map(|packed| (layout, packed));
        }
        if let Some((layout, packed)) = &mut self.packed
            && let Some(key) = layout.key(&self.tree, position)
            && packed.options(key as u64, &mut self.options, visitor.work())?
        {
            if self.options.has_empty {
                visitor.option(&[])?;
            }
            if layout.fields.len() == 1 && !self.options.has_split {
                return self.options.keys.iter().try_for_each(|&key| visitor.option(&[key as i64]));
            }
            for keys in self.options.moves() {
                self.parts.clear();
                for key in keys {
                    self.parts
                        .extend(layout.fields.iter().map(|field| (key >> field.shift & u64::below(field.bits)) as i64));
                }
                visitor.option(&self.parts)?;
            }
            return Ok(());
        }
        self.interpreter.moves(&self.tree, position, visitor)
    }
}
