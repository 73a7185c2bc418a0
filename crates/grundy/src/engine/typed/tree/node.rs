//! The operations of a type-checked expression. They mean what they do in Python, unless a comment says otherwise.

use super::{Function, Operator, Type, Value};
use crate::engine::typed::{Binary, Comparison, Item, Unary};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub ty: Type,
    pub op: Op,
}

/// A *sequence* is a list or a word, and a *collection* is a sequence or a set. The members of a word are words of one
/// letter, and those of a set come in rising order. A condition is a number, and 0 is false.
#[derive(Clone, Debug)]
pub(crate) enum Op {
    Constant(Value),
    Slot(usize),
    /// Of any type. Only the chosen branch is evaluated.
    If {
        condition: Box<Node>,
        then: Box<Node>,
        otherwise: Box<Node>,
    },

    // From numbers to a number.
    Unary(Unary, Box<Node>),
    /// `And` and `Or` evaluate their right side only if the left one does not decide.
    Binary(Binary, Box<Node>, Box<Node>),
    Function(Function, Box<Node>),
    Operator(Operator, Box<Node>, Box<Node>),
    /// `a < b <= c`, which stops at the first link that fails.
    Chain(Box<Node>, Vec<(Comparison, Node)>),

    // From collections to a number.
    /// Two collections of one type, in dictionary order. Sets are only tested for being equal or unequal.
    Compare(Comparison, Box<Node>, Box<Node>),
    Subset {
        part: Box<Node>,
        whole: Box<Node>,
        is_proper: bool,
    },
    /// Whether the first is a member of the second, which is a list or a set.
    Member(Box<Node>, Box<Node>),
    /// Whether the first word occurs in the second.
    Substring(Box<Node>, Box<Node>),
    Len(Box<Node>),
    /// Of a generator of numbers.
    Fold(Fold, Box<Generator>),

    // On sequences. A negative index counts from the end, and one that is out of range is a fault.
    Index(Box<Node>, Box<Node>),
    /// The ends are moved into range. The step is at least 1.
    Slice {
        of: Box<Node>,
        from: Option<Box<Node>>,
        to: Option<Box<Node>>,
        step: usize,
    },
    Concat(Box<Node>, Box<Node>),
    /// A sequence, and how many times. It is empty for a count below 1.
    Repeat(Box<Node>, Box<Node>),
    /// A copy with one entry changed. In a word, `entry` is a word of any length, which replaces the letter.
    Put {
        of: Box<Node>,
        index: Box<Node>,
        entry: Box<Node>,
    },
    Drop(Box<Node>, Box<Node>),
    /// A sequence of the same type; or from a set, the list of its members.
    Sorted(Box<Node>),
    Reversed(Box<Node>),
    /// The words of a list, end to end.
    Join(Box<Node>),

    // Making collections.
    /// A list or a set, as the node's type says, with these members.
    Members(Vec<Node>),
    /// A list or a set, as the node's type says, with the members that a generator gives.
    Collect(Box<Generator>),
    /// The set of the numbers that these items hold. Each family has its bound. A loop over one range, such as
    /// `1..n` or `indices(h)`, is a loop over this node, and should not build the set.
    Numbers(Vec<Item<Node>>),
    Sets(SetOperator, Box<Node>, Box<Node>),
    /// The list of the primes of a number, with repeats, rising. It is empty for 1, and a fault below that.
    Factors(Box<Node>),
    /// The list of the digits of a number in a base, as written, so that 0 has one. A negative number is a fault, and
    /// so is a base below 2.
    Digits(Box<Node>, Box<Node>),

    // Only directly after `for … in`.
    /// The subsets of a set, or the choices of places in a sequence, each of the same type as `of`.
    Subsets {
        of: Box<Node>,
        size: Option<Box<Node>>,
    },
    /// The lists of positive numbers with this sum, each in rising order. 0 has the empty one, and less has none.
    Partitions(Box<Node>),

    // On the rule's graph. A number that is no vertex is a fault.
    /// The set `V`.
    Vertices,
    /// The set `E`, of lists of two.
    Edges,
    /// The set of the vertices to which an edge leads from this one.
    Adjacent(Box<Node>),
    /// The list of the connected pieces of a set, whatever the directions of the edges, in order of least members. The
    /// set is of vertices, or of pairs, which are connected if they share a number.
    Parts(Box<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOperator {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

/// Of no numbers, `Min` and `Max` are a fault, `All` and `Lcm` are 1, and the others are 0. `Any` and `All` give 0 or
/// 1, and stop as soon as that is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum,
    Min,
    Max,
    Any,
    All,
    Xor,
    Gcd,
    Lcm,
}

/// Gives `element` once for each way through `clauses`.
#[derive(Clone, Debug)]
pub(crate) struct Generator {
    pub clauses: Vec<Clause>,
    pub element: Node,
}

/// Clauses nest from left to right.
#[derive(Clone, Debug)]
pub(crate) enum Clause {
    /// Puts each member of a collection in the slot.
    For(usize, Node),
    If(Node),
    Let(usize, Node),
    /// Puts the members of a collection in these slots, one in each. Any other number of members is a fault.
    /// `for u,v in E` is a `For` and then this.
    Unpack(Vec<usize>, Node),
}

impl Clause {
    pub fn node(&self) -> &Node {
        let (Self::For(_, node) | Self::If(node) | Self::Let(_, node) | Self::Unpack(_, node)) = self;
        node
    }
}

impl Node {
    pub fn number(number: i64) -> Self {
        Self { ty: Type::Number, op: Op::Constant(Value::Number(number)) }
    }

    /// The nodes directly below this one, with those of its clauses.
    pub fn operands(&self) -> Vec<&Self> {
        match &self.op {
            Op::Constant(_) | Op::Slot(_) | Op::Vertices | Op::Edges => Vec::new(),
            Op::Unary(_, a) | Op::Function(_, a) | Op::Len(a) | Op::Sorted(a) | Op::Reversed(a) | Op::Join(a) => {
                vec![a]
            }
            Op::Factors(a) | Op::Partitions(a) | Op::Adjacent(a) | Op::Parts(a) => vec![a],
            Op::Binary(_, a, b) | Op::Operator(_, a, b) | Op::Compare(_, a, b) | Op::Sets(_, a, b) => vec![a, b],
            Op::Member(a, b) | Op::Substring(a, b) | Op::Index(a, b) | Op::Concat(a, b) => vec![a, b],
            Op::Repeat(a, b) | Op::Drop(a, b) | Op::Digits(a, b) | Op::Subset { part: a, whole: b, .. } => vec![a, b],
            Op::If { condition: a, then: b, otherwise: c } | Op::Put { of: a, index: b, entry: c } => vec![a, b, c],
            Op::Chain(first, links) => std::iter::once(&**first).chain(links.iter().map(|(_, next)| next)).collect(),
            Op::Fold(_, each) | Op::Collect(each) => {
                each.clauses.iter().map(Clause::node).chain([&each.element]).collect()
            }
            Op::Slice { of, from, to, .. } => {
                [Some(&**of), from.as_deref(), to.as_deref()].into_iter().flatten().collect()
            }
            Op::Subsets { of, size } => [Some(&**of), size.as_deref()].into_iter().flatten().collect(),
            Op::Members(members) => members.iter().collect(),
            Op::Numbers(items) => items.iter().flat_map(Item::exprs).collect(),
        }
    }

    pub fn uses(&self, slot: usize) -> bool {
        matches!(self.op, Op::Slot(own) if own == slot) || self.operands().iter().any(|operand| operand.uses(slot))
    }
}
