//! Lists the moves of a position whose values each fit a machine word, called a *lane*.
//!
//! The rule is compiled to a [`plan`] in which each operation is done for all the turns of its loops at once. The
//! packed machine never reports a fault. Wherever a value does not fit, or an operation fails, it gives the position
//! up, and the interpreter takes it from the start. So it may evaluate more than the rule asks for, but never less.

mod builder;
mod clauses;
mod expressions;
mod lane;
mod layout;
mod plan;
mod sequence;
mod steps;

use self::builder::Builder;
pub(super) use self::lane::Lane;
pub(super) use self::layout::{Extent, Layout, SPARE_BITS};
use self::plan::{Action, Branch, CACHED, Compute, Escape, MovePlan, Plan, cache_place};
use self::steps::{Rows, SPARE_ROWS, Unfilled, compute};
use super::interpreter::{Failure, Interpreter};
use super::tree::{Tree, Type};
use crate::base::error::{Error, Result};
use crate::base::job::Work;

/// A rule of more nodes than this is left to the interpreter.
const MOST_NODES: usize = 2000;
/// The rows that each level starts with, and the lanes that all the columns may grow to.
const FIRST_ROWS: usize = 56;
const MOST_LANES: usize = 1 << 21;

/// The keys of the positions that the moves of one position leave.
#[derive(Default)]
pub(super) struct Options<W> {
    /// The top bit joins a key to the one before, as another part that the same move leaves.
    pub keys: Vec<W>,
    /// Whether any is so joined.
    pub has_split: bool,
    /// Whether a move leaves nothing at all.
    pub has_empty: bool,
}

impl<W: Lane> Options<W> {
    pub fn clear(&mut self) {
        self.keys.clear();
        (self.has_split, self.has_empty) = (false, false);
    }

    /// Makes one move of the keys from `start` on.
    pub fn end_move(&mut self, start: usize) {
        self.has_empty |= self.keys.len() == start;
        for key in self.keys.iter_mut().skip(start + 1) {
            (*key, self.has_split) = (*key | W::TOP, true);
        }
    }

    /// The keys of each move, but for one that leaves nothing.
    pub fn moves(&self) -> impl Iterator<Item = &[W]> {
        self.keys.chunk_by(|_, &next| next & W::TOP != W::ZERO)
    }
}

/// Why a run of a plan did not end.
enum Stop {
    GivesUp,
    Needs { level: usize, rows: usize },
    Failed(Box<Error>),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Fault(_) => Self::GivesUp,
            Failure::Limit(error) => Self::Failed(error.into()),
        }
    }
}

pub(super) struct Packed<W> {
    plan: Plan<W>,
    columns: Vec<Vec<W>>,
    lanes: usize,
    /// The rows of each level.
    rows: Vec<usize>,
    /// For each part of a move, its next row.
    cursors: Vec<usize>,
    helper: Helper,
}

/// Evaluates the nodes that have no steps of their own.
struct Helper {
    layout: Layout,
    interpreter: Interpreter,
    flat: Vec<i64>,
}

impl<W: Lane> Packed<W> {
    /// `None` if the rule cannot run in lanes.
    pub fn new(tree: &Tree, layout: &Layout, work: &mut Work) -> Result<Option<Self>> {
        let mut nodes = 0;
        tree.each_node(&mut |_| nodes += 1);
        if nodes > MOST_NODES {
            return Ok(None);
        }
        let mut interpreter = Interpreter::new(tree);
        let mut builder = Builder::new(tree, layout, &mut interpreter, work);
        let moves: Option<Vec<_>> = tree.moves.iter().map(|made| builder.compile_move(made)).collect();
        let (mut plan, None) = (builder.plan, &builder.failed) else { return builder.failed.map_or(Ok(None), Err) };
        let Some(moves) = moves else { return Ok(None) };
        plan.moves = moves;
        let columns = Vec::from_iter(plan.columns.iter().map(|&(_, filling)| vec![filling; FIRST_ROWS + SPARE_ROWS]));
        let (lanes, rows) = (columns.len() * (FIRST_ROWS + SPARE_ROWS), vec![1; plan.levels]);
        let helper = Helper { layout: layout.clone(), interpreter, flat: Vec::new() };
        Ok(Some(Self { plan, columns, lanes, rows, cursors: Vec::new(), helper }))
    }

    pub fn bytes(&self) -> u64 {
        (size_of::<W>() * (self.lanes + 2 * CACHED * self.plan.escapes.len())) as u64 + self.helper.interpreter.bytes()
    }

    /// Replaces `options` by those of a position. Returns false if it gives the position up.
    #[inline]
    pub fn options(&mut self, key: W, options: &mut Options<W>, work: &mut Work) -> Result<bool> {
        for (column, field) in self.columns.iter_mut().zip(&self.helper.layout.fields) {
            column[0] = key.right(field.shift) & W::below(field.bits);
        }
        loop {
            options.clear();
            match self.run_at_best_level(options, work) {
                Ok(rows) => return work.spend(200 + 4 * rows).map(|()| true),
                Err(Stop::Needs { level, rows }) if self.grow(level, rows, work) => {}
                Err(Stop::Failed(error)) => return Err(*error),
                Err(_) => return Ok(false),
            }
        }
    }

    /// Returns whether there is room.
    #[cold]
    fn grow(&mut self, level: usize, rows: usize, work: &Work) -> bool {
        let len = rows.min(MOST_LANES) * 3 / 2 + SPARE_ROWS;
        let own = Vec::from_iter((0..self.columns.len()).filter(|&column| self.plan.columns[column].0 == level));
        let more =
            own.iter().fold(0usize, |more, &column| more.saturating_add(len - self.columns[column].len().min(len)));
        if self.lanes.saturating_add(more) > MOST_LANES.min((work.room() / 128).min(u32::MAX.into()) as usize) {
            return false;
        }
        self.lanes += more;
        own.into_iter().for_each(|column| self.columns[column].resize(len, self.plan.columns[column].1));
        true
    }

    /// Counting bits and shifting by a column are slow in the instructions that every x86 has.
    fn run_at_best_level(&mut self, options: &mut Options<W>, work: &mut Work) -> std::result::Result<u64, Stop> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = work.level().as_avx2() {
            return fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || self.run(options, work),
            );
        }
        self.run(options, work)
    }

    /// Returns how many rows the steps took in all.
    #[inline(always)]
    fn run(&mut self, options: &mut Options<W>, work: &mut Work) -> std::result::Result<u64, Stop> {
        let (Self { plan, columns, rows, cursors, helper, .. }, mut total) = (self, 0);
        'moves: for made in &plan.moves {
            for step in &made.steps {
                let (count, (before, after)) = (rows[step.level], columns.split_at_mut(step.to));
                let from = [&before[step.from[0]][..], &before[step.from[1]], &before[step.from[2]]];
                total += count as u64;
                match &step.action {
                    Action::Compute(Compute::Escape(escape)) => {
                        helper.values(&mut plan.escapes[*escape], before, &mut after[0][..count], work)?;
                    }
                    Action::Compute(each) => {
                        if !compute(each, &mut after[0][..count], from, rows, &plan.lists) {
                            return Err(Stop::GivesUp);
                        }
                    }
                    Action::Branch { branch, into, ends_move } => {
                        let [parents, members, ..] = after else { unreachable!("a level starts with two columns") };
                        let mut level = Rows { parents, members, len: 0 };
                        let filled = match branch {
                            Branch::Escape(escape) => {
                                let (filled, len) =
                                    helper.members(&plan.escapes[*escape], before, count, level, work)?;
                                rows[*into] = len;
                                filled
                            }
                            _ => {
                                let filled = level.branch(branch, count, from, &plan.lists);
                                rows[*into] = level.len;
                                filled
                            }
                        };
                        match filled {
                            Err(Unfilled::Needs(rows)) => return Err(Stop::Needs { level: *into, rows }),
                            Err(Unfilled::Fault) => return Err(Stop::GivesUp),
                            Ok(()) if *ends_move && rows[*into] == 0 => continue 'moves,
                            Ok(()) => {}
                        }
                    }
                }
            }
            made.leave(columns, rows, cursors, options);
        }
        Ok(total)
    }
}

impl<W: Lane> MovePlan<W> {
    /// Adds the moves that leave no negative number.
    #[inline(always)]
    fn leave(&self, columns: &[Vec<W>], rows: &[usize], cursors: &mut Vec<usize>, options: &mut Options<W>) {
        let is_marked = |keys: &[W]| keys.iter().fold(W::ZERO, |all, &key| all | key) & W::TOP != W::ZERO;
        if let [only] = &self.parts[..]
            && only.repeated.is_none()
        {
            let keys = &columns[only.keys][..rows[self.level]];
            if is_marked(keys) {
                options.keys.extend(keys.iter().filter(|&&key| key & W::TOP == W::ZERO));
            } else {
                options.keys.extend_from_slice(keys);
            }
            return;
        }
        cursors.clear();
        cursors.resize(self.parts.len(), 0);
        for row in 0..rows[self.level] {
            let start = options.keys.len();
            for (part, next) in self.parts.iter().zip(cursors.iter_mut()) {
                let Some((level, origins)) = part.repeated else {
                    options.keys.push(columns[part.keys][row]);
                    continue;
                };
                while *next < rows[level] && columns[origins][*next].number() == row as i64 {
                    options.keys.push(columns[part.keys][*next]);
                    *next += 1;
                }
            }
            if is_marked(&options.keys[start..]) { options.keys.truncate(start) } else { options.end_move(start) }
        }
    }
}

impl Helper {
    #[inline(always)]
    fn values<W: Lane>(
        &mut self,
        escape: &mut Escape<W>,
        columns: &[Vec<W>],
        out: &mut [W],
        work: &mut Work,
    ) -> std::result::Result<(), Stop> {
        if let Some(cache) = escape.cache.first_chunk::<CACHED>() {
            let mut has_all = true;
            for (out, &argument) in out.iter_mut().zip(&columns[escape.inputs[0].2]) {
                let [known, value] = cache[cache_place(argument.number())];
                (*out, has_all) = (value, has_all & (known == argument));
            }
            if has_all {
                return Ok(());
            }
        }
        self.evaluate(escape, columns, out, work)
    }

    #[inline(never)]
    fn evaluate<W: Lane>(
        &mut self,
        escape: &mut Escape<W>,
        columns: &[Vec<W>],
        out: &mut [W],
        work: &mut Work,
    ) -> std::result::Result<(), Stop> {
        for (row, out) in out.iter_mut().enumerate() {
            let argument = columns[escape.inputs[0].2][row];
            let place = cache_place(argument.number());
            if let Some(&[known, value]) = escape.cache.get(place)
                && known == argument
            {
                *out = value;
                continue;
            }
            self.set_inputs(escape, columns, row);
            self.interpreter.flat(&escape.node, &mut self.flat, work)?;
            *out =
                W::narrow(self.layout.pack(&escape.node.ty, &mut &self.flat[..], escape.clips).ok_or(Stop::GivesUp)?);
            if let Some(cached) = escape.cache.get_mut(place) {
                *cached = [argument, *out];
            }
        }
        Ok(())
    }

    /// Fills a level with a loop's members, and says how many rows it then has.
    #[inline(never)]
    fn members<W: Lane>(
        &mut self,
        escape: &Escape<W>,
        columns: &[Vec<W>],
        count: usize,
        mut level: Rows<W>,
        work: &mut Work,
    ) -> std::result::Result<(std::result::Result<(), Unfilled>, usize), Stop> {
        let (member, mut filled) = (escape.node.ty.member().unwrap_or(&Type::Number), Ok(()));
        for row in 0..count {
            self.set_inputs(escape, columns, row);
            let goes_on = self.interpreter.each_member(&escape.node, work, &mut |mut flat| {
                filled = level.reserve(1).and_then(|()| {
                    let packed = self.layout.pack(member, &mut flat, false).ok_or(Unfilled::Fault)?;
                    level.push(row, W::narrow(packed));
                    Ok(())
                });
                filled.is_ok()
            })?;
            if !goes_on {
                break;
            }
        }
        Ok((filled, level.len))
    }

    fn set_inputs<W: Lane>(&mut self, escape: &Escape<W>, columns: &[Vec<W>], row: usize) {
        self.interpreter.clear();
        for (slot, ty, column) in &escape.inputs {
            self.flat.clear();
            self.layout.unpack(ty, columns[*column][row].wide(), &mut self.flat);
            self.interpreter.set(*slot, ty, &mut &self.flat[..]);
        }
    }
}
