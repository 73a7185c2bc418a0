//! The type-checked tree of a rule on lists, words, sets and graphs.
//!
//! The parser makes it, and the machine runs it. Each node has a type and names one operation, so nothing is left to
//! be decided by looking at values. Each name has a *slot*: a number that no other name of the rule shares, with one
//! type throughout. A position's variables have the first slots.

mod arithmetic;
mod node;
mod value;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use self::arithmetic::{Function, Operator};
pub(crate) use self::node::{Clause, Fold, Generator, Node, Op, SetOperator};
pub(crate) use self::value::{Type, Value};
use crate::base::graph::NumberedGraph;

/// What one coordinate of a position holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    List,
    /// A list that a move leaves in rising order and without zeros.
    Heaps,
    Word,
    Set,
    /// A set of lists of two numbers. It is typed as `set`, and told apart by how the rule uses its members.
    Pairs,
}

impl Kind {
    pub fn ty(self) -> Type {
        match self {
            Self::Number => Type::Number,
            Self::List | Self::Heaps => Type::list(Type::Number),
            Self::Word => Type::Word,
            Self::Set => Type::set(Type::Number),
            Self::Pairs => Type::set(Type::list(Type::Number)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub kind: Kind,
    /// Whether its numbers are vertices, which print by name if they have names.
    pub holds_vertices: bool,
}

/// One kind of move. Each way through its clauses is a move, unless a part then holds a negative number.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub clauses: Vec<Clause>,
    /// The independent parts that it leaves. There may be none.
    pub parts: Vec<Part>,
}

/// A position that a move leaves once for each way through `clauses`, and so exactly once if there are none.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub clauses: Vec<Clause>,
    /// One for each variable, of that variable's type.
    pub coordinates: Vec<Node>,
}

/// A whole rule.
#[derive(Clone)]
pub(crate) struct Tree {
    pub variables: Vec<Variable>,
    /// The type of each slot.
    pub slots: Vec<Type>,
    /// The name of each slot. It is empty for one that the rule does not name.
    pub names: Vec<String>,
    /// For each slot, whether its numbers are vertices.
    pub vertex_slots: Vec<bool>,
    pub moves: Vec<Move>,
    pub is_loopy: bool,
    /// Whether it was typed with `take`. That matters only to the wording: the one move keeps `k` within `1..n`.
    pub is_take: bool,
    /// The graph after `on`.
    pub graph: Option<Arc<NumberedGraph>>,
    /// The canonical text, which reads back.
    pub text: String,
    /// The rule in words.
    pub words: String,
}

/// An expression alone. Its variables are numbers, and have the first slots.
#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub slots: Vec<Type>,
    pub node: Node,
    /// The canonical text, which reads back.
    pub text: String,
}

impl Tree {
    /// Whether a position is a number or a tuple of numbers, so that ranges of positions make sense.
    pub fn is_numeric(&self) -> bool {
        self.variables.iter().all(|variable| variable.kind == Kind::Number)
    }

    pub fn has_list(&self) -> bool {
        self.variables.iter().any(|variable| matches!(variable.kind, Kind::List | Kind::Heaps))
    }

    pub fn has_set(&self) -> bool {
        self.variables.iter().any(|variable| matches!(variable.kind, Kind::Set | Kind::Pairs))
    }

    /// One position, with a value for each variable, as a start is written: `7`, `(4,)`, `"ab"`, `(a,{b,c})`.
    pub fn written(&self, position: &[Value]) -> String {
        let mut coordinates = Vec::new();
        for (variable, value) in self.variables.iter().zip(position) {
            coordinates
                .push(value.written(self.graph.as_deref().filter(|graph| graph.is_named && variable.holds_vertices)));
        }
        if coordinates.len() == 1 { coordinates.remove(0) } else { format!("({})", coordinates.join(",")) }
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// Rules are equal when they print alike.
impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Tree {}

impl Hash for Tree {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
