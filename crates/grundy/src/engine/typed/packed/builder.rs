//! Keeps the levels and the columns of a plan while it is being compiled.

use super::lane::Lane;
use super::layout::Layout;
use super::plan::{Action, Branch, Compute, Plan, Step};
use crate::base::error::Error;
use crate::base::job::Work;
use crate::engine::typed::interpreter::Interpreter;
use crate::engine::typed::tree::{Node, Op, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand<W> {
    Constant(W),
    Column(usize),
}

/// What the compiler knows of a slot.
#[derive(Clone, Copy)]
pub(super) enum Binding<W> {
    /// It is not in scope.
    None,
    /// It has one value for good, which the interpreter holds. That need not fit a lane.
    Defined,
    /// `is_small` says that it takes few values, so that a table of any function of it is short.
    Bound { operand: Operand<W>, is_small: bool },
}

#[derive(Clone, Copy)]
struct Level {
    parent: usize,
    /// The column of its rows' parents.
    parents: usize,
    is_loop: bool,
    /// Whether no loop comes before it, so that it has at most one row.
    is_single: bool,
}

pub(super) struct Builder<'a, W> {
    pub tree: &'a Tree,
    pub layout: &'a Layout,
    pub interpreter: &'a mut Interpreter,
    pub work: &'a mut Work,
    /// A limit of the job that was met on the way.
    pub failed: Option<Error>,
    pub plan: Plan<W>,
    pub steps: Vec<Step<W>>,
    pub bindings: Vec<Binding<W>>,
    /// The levels from the first down to the one for which steps are being made.
    pub path: Vec<usize>,
    levels: Vec<Level>,
    /// An operand, and a column of a later level that it was copied to.
    copies: Vec<(Operand<W>, usize)>,
}

impl<'a, W: Lane> Builder<'a, W> {
    pub fn new(tree: &'a Tree, layout: &'a Layout, interpreter: &'a mut Interpreter, work: &'a mut Work) -> Self {
        let mut bindings = vec![Binding::None; tree.slots.len()];
        for (slot, binding) in bindings.iter_mut().enumerate().take(tree.variables.len()) {
            *binding = Binding::Bound { operand: Operand::Column(slot), is_small: false };
        }
        let columns = vec![(0, W::ZERO); tree.variables.len()];
        let plan = Plan { moves: Vec::new(), columns, levels: 1, lists: Vec::new(), escapes: Vec::new() };
        let levels = vec![Level { parent: 0, parents: 0, is_loop: false, is_single: true }];
        let (steps, path, copies) = (Vec::new(), vec![0], Vec::new());
        Self { tree, layout, interpreter, work, failed: None, plan, steps, bindings, path, levels, copies }
    }

    pub fn level(&self) -> usize {
        self.path[self.path.len() - 1]
    }

    /// Goes back to the first level, and returns the steps of the move that is done.
    pub fn end_move(&mut self) -> Vec<Step<W>> {
        self.path.truncate(1);
        self.copies.clear();
        std::mem::take(&mut self.steps)
    }

    /// Runs a task, and takes back all that it made if it fails.
    pub fn attempt<T>(&mut self, task: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (steps, columns, copies) = (self.steps.len(), self.plan.columns.len(), self.copies.len());
        let (escapes, path) = (self.plan.escapes.len(), self.path.len());
        let made = task(self);
        if made.is_none() {
            self.steps.truncate(steps);
            self.plan.columns.truncate(columns);
            self.copies.truncate(copies);
            self.plan.escapes.truncate(escapes);
            self.path.truncate(path);
        }
        made
    }

    /// Runs a task outside the loops that do not change these slots, and inside the conditions before those loops.
    pub fn hoisted<T>(&mut self, slots: &[usize], task: impl FnOnce(&mut Self) -> T) -> T {
        let mut depth = 0;
        for &slot in slots {
            if let Binding::Bound { operand: Operand::Column(column), .. } = self.bindings[slot] {
                let level = self.plan.columns[column].0;
                depth = depth.max(self.path.iter().position(|&each| each == level).unwrap_or(0));
            }
        }
        while self.path.get(depth + 1).is_some_and(|&next| !self.levels[next].is_loop) {
            depth += 1;
        }
        let inner = self.path.split_off(depth + 1);
        let made = task(self);
        self.path.truncate(depth + 1);
        self.path.extend(inner);
        made
    }

    /// The slots in a node that are in scope and that vary, each once.
    pub fn variables_in(&self, node: &Node) -> Vec<usize> {
        let (mut slots, mut nodes) = (Vec::new(), vec![node]);
        while let Some(node) = nodes.pop() {
            if let Op::Slot(slot) = node.op
                && matches!(self.bindings[slot], Binding::Bound { .. })
                && !slots.contains(&slot)
            {
                slots.push(slot);
            }
            nodes.extend(node.operands());
        }
        slots
    }

    fn new_column(&mut self, level: usize, filling: W) -> usize {
        self.plan.columns.push((level, filling));
        self.plan.columns.len() - 1
    }

    pub fn new_list(&mut self, list: impl IntoIterator<Item = u128>) -> usize {
        self.plan.lists.push(list.into_iter().map(W::narrow).collect());
        self.plan.lists.len() - 1
    }

    /// The column of the present level that holds an operand.
    pub fn column(&mut self, operand: Operand<W>) -> usize {
        self.column_at(self.level(), operand)
    }

    fn column_at(&mut self, level: usize, operand: Operand<W>) -> usize {
        let is_copy =
            |&&(original, copy): &&(Operand<W>, usize)| original == operand && self.plan.columns[copy].0 == level;
        if let Some(&(_, copy)) = self.copies.iter().find(is_copy) {
            return copy;
        }
        let copy = match operand {
            Operand::Constant(constant) => self.new_column(level, constant),
            Operand::Column(column) if self.plan.columns[column].0 == level => return column,
            Operand::Column(column) if self.levels[self.plan.columns[column].0].is_single => {
                self.push(Compute::Fill, level, [column; 3])
            }
            Operand::Column(_) => {
                let Level { parent, parents, .. } = self.levels[level];
                let above = self.column_at(parent, operand);
                self.push(Compute::Gather, level, [parents, above, above])
            }
        };
        self.copies.push((operand, copy));
        copy
    }

    /// The column of the present level that says which row of the level at `depth` each row stems from.
    pub fn origins(&mut self, depth: usize) -> usize {
        match self.levels[self.path[depth]].is_single {
            true => self.column(Operand::Constant(W::ZERO)),
            false => self.column(Operand::Column(self.levels[self.path[depth + 1]].parents)),
        }
    }

    pub fn push(&mut self, compute: Compute<W>, level: usize, from: [usize; 3]) -> usize {
        let to = self.new_column(level, W::ZERO);
        self.steps.push(Step { action: Action::Compute(compute), level, from, to });
        to
    }

    fn columns(&mut self, operands: &[Operand<W>]) -> [usize; 3] {
        let mut from = [0; 3];
        for (column, &operand) in from.iter_mut().zip(operands) {
            *column = self.column(operand);
        }
        from
    }

    /// A step at the present level.
    pub fn compute(&mut self, compute: Compute<W>, operands: &[Operand<W>]) -> Operand<W> {
        let from = self.columns(operands);
        Operand::Column(self.push(compute, self.level(), from))
    }

    /// Goes down to a new level, and returns the column of a loop's members.
    pub fn branch(&mut self, branch: Branch<W>, operands: &[Operand<W>]) -> Operand<W> {
        let (from, level, into) = (self.columns(operands), self.level(), self.levels.len());
        let (parents, is_loop) = (self.new_column(into, W::ZERO), !matches!(branch, Branch::Filter(_)));
        let members = self.new_column(into, W::ZERO);
        self.levels.push(Level {
            parent: level,
            parents,
            is_loop,
            is_single: self.levels[level].is_single && !is_loop,
        });
        self.plan.levels = self.levels.len();
        self.steps.push(Step { action: Action::Branch { branch, into, ends_move: false }, level, from, to: parents });
        self.path.push(into);
        Operand::Column(members)
    }
}
