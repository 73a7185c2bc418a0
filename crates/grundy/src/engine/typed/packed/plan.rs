//! A rule compiled for one layout: a straight line of steps, each over whole columns.
//!
//! A *level* is a table with a row for each way through some clauses, and a *column* holds one value for each row of a
//! level. The first level has one row, the position. Each `for` and each `if` makes a new level, whose first column
//! says which row of the level before is each row's *parent*.

use super::layout::Field;
use super::sequence::Width;
use crate::engine::typed::tree::{Fold, Node, Operator, Type};
use crate::engine::typed::{Binary, Unary};

/// What a step computes for each row, from its columns `a`, `b` and `c`.
#[derive(Clone, Copy)]
pub(super) enum Compute<W> {
    /// The one value of `a`, whose level has one row.
    Fill,
    /// The value of `b` in row `a` of its own level.
    Gather,
    /// The next value of `b` where `a` is not 0, and else the next of `c`.
    Merge,
    /// Combines the values of `b`, in the rows of level `over` that `a` says to stem from this row.
    Reduce {
        over: usize,
        how: Reduction<W>,
    },
    /// Asks the interpreter. The number is that of an [`Escape`].
    Escape(usize),

    Unary(Unary),
    Binary(Binary),
    Operator(Operator),
    BitLength,
    Test(Test),

    // On bits, and so on sets too.
    And,
    Or,
    Xor,
    AndNot,
    Count,
    /// The number of the lowest bit of `a`, and `a` without that bit.
    Lowest,
    WithoutLowest,
    /// The set of `a` alone. If it `clips`, that is empty where `a` has no bit. `universe` numbers a list.
    Singleton {
        universe: Option<usize>,
        clips: bool,
    },
    /// The set from `a` to `b`, where each bit stands for its own number.
    Span {
        clips: bool,
    },
    /// Entry `a` of the list that has this number.
    LookUp(usize),

    Len(Width<W>),
    Get(Width<W>),
    Single(Width<W>),
    Slice(Width<W>),
    Concat,
    Put(Width<W>),
    Replace(Width<W>),
    Drop(Width<W>),
    AddHeap(Width<W>),
    Sorted {
        width: Width<W>,
        drops_zeros: bool,
    },
    Reversed(Width<W>),
    Find(Width<W>),
    Holds(Width<W>),

    /// Adds coordinate `b` to the key `a`. The top bit of a key says that there is no such move.
    Place(Field),
}

#[derive(Clone, Copy)]
pub(super) enum Reduction<W> {
    Fold(Fold),
    Union,
    Append(Width<W>),
}

#[derive(Clone, Copy)]
pub(super) enum Test {
    Equal,
    Unequal,
    Less,
    AtLeast,
}

/// Which rows of a new level each row gives. A loop's step writes the parents, and in the next column the members.
#[derive(Clone, Copy)]
pub(super) enum Branch<W> {
    /// Itself, if `a` and `b` pass.
    Filter(Test),
    /// One for each number from `a` to `b`.
    Range,
    /// One for each bit of `a`, with the number of the entry that starts there.
    Bits(Width<W>),
    /// One for each subset of `a`.
    Subsets,
    /// The same for those of `b` members.
    SubsetsOfSize,
    /// One for each connected piece of `a`. The list with this number has the neighbours of each bit.
    Pieces(usize),
    /// One for each entry of the list that has this number.
    Listed(usize),
    /// One for each member that the interpreter finds. The number is that of an [`Escape`].
    Escape(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Action<W> {
    Compute(Compute<W>),
    /// Fills level `into`. If that is left empty and it `ends_move`, the move's other steps are skipped.
    Branch {
        branch: Branch<W>,
        into: usize,
        ends_move: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Step<W> {
    pub action: Action<W>,
    pub level: usize,
    /// The columns that it reads, which come before the one that it writes.
    pub from: [usize; 3],
    pub to: usize,
}

/// A node that has no step of its own. The interpreter evaluates it row by row.
pub(super) struct Escape<W> {
    pub node: Node,
    /// The slot, the type and the column of each variable that it uses.
    pub inputs: Vec<(usize, Type, usize)>,
    pub clips: bool,
    /// Where it has one variable: recent values of that, each with the result. See [`cache_place`].
    pub cache: Vec<[W; 2]>,
}

pub(super) const CACHED: usize = 1024;

/// Small numbers have a place each, so for them the cache is a plain table.
#[inline(always)]
pub(super) fn cache_place(argument: i64) -> usize {
    (argument ^ argument >> 10 ^ argument >> 20) as usize % CACHED
}

/// The keys of one part that a move leaves.
pub(super) struct PartKeys {
    pub keys: usize,
    /// If the part has clauses: their last level, and its column that says which move each row belongs to.
    pub repeated: Option<(usize, usize)>,
}

pub(super) struct MovePlan<W> {
    pub steps: Vec<Step<W>>,
    /// It has a row for each move.
    pub level: usize,
    pub parts: Vec<PartKeys>,
}

pub(super) struct Plan<W> {
    pub moves: Vec<MovePlan<W>>,
    /// The level of each column, and what it is filled with: a constant needs no step. The first are the variables.
    pub columns: Vec<(usize, W)>,
    pub levels: usize,
    pub lists: Vec<Vec<W>>,
    pub escapes: Vec<Escape<W>>,
}
