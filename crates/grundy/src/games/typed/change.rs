//! What a move changes in each variable of a position, which is what a player names or points at.

use crate::engine::typed::Program;
use crate::engine::typed::tree::{Kind, Tree, Value};

pub(super) struct Change {
    pub kind: Kind,
    /// The members before the move.
    pub before: Vec<Value>,
    /// The places of those that go or change, rising.
    pub gone: Vec<usize>,
    /// What comes in their stead.
    pub came: Vec<Value>,
}

/// The entries of a list, the letters of a word or the members of a set. A number is its own one member.
pub(super) fn members(value: Value) -> Vec<Value> {
    match value {
        Value::Number(_) => vec![value],
        Value::Word(letters) => letters.into_iter().map(|letter| Value::Word(vec![letter])).collect(),
        Value::List(members) | Value::Set(members) => members,
    }
}

/// All the numbers in some values, however deep.
pub(super) fn numbers_in<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<i64> {
    let mut numbers = Vec::new();
    for value in values {
        match value {
            Value::Number(number) => numbers.push(*number),
            Value::Word(_) => {}
            Value::List(members) | Value::Set(members) => numbers.extend(numbers_in(members.as_slice())),
        }
    }
    numbers
}

/// One for each variable. `left` is the parts that a move from `from` leaves, which are taken together.
pub(super) fn changes(program: &Program, tree: &Tree, from: &[i64], left: &[i64]) -> Vec<Change> {
    let mut pieces = vec![Vec::new(); tree.variables.len()];
    for part in program.positions(left) {
        for (pieces, value) in pieces.iter_mut().zip(tree.values(part)) {
            pieces.push(members(value));
        }
    }
    let mut changes = Vec::new();
    for ((variable, value), pieces) in tree.variables.iter().zip(tree.values(from)).zip(pieces) {
        let before = members(value);
        let (gone, came) = match variable.kind {
            Kind::List | Kind::Word => of_sequence(&before, &pieces),
            _ => of_rising(&before, pieces.concat()),
        };
        changes.push(Change { kind: variable.kind, before, gone, came });
    }
    changes
}

fn of_sequence(before: &[Value], pieces: &[Vec<Value>]) -> (Vec<usize>, Vec<Value>) {
    let after = pieces.concat();
    if pieces.len() == 1 && after.len() == before.len() {
        let gone = Vec::from_iter((0..before.len()).filter(|&place| before[place] != after[place]));
        let came = gone.iter().map(|&place| after[place].clone()).collect();
        return (gone, came);
    }
    // All is changed between the start that the first piece keeps and the end that the last one keeps.
    let head = before.iter().zip(pieces.first().into_iter().flatten()).take_while(|(a, b)| a == b).count();
    let ends = before[head..].iter().rev().zip(after[head..].iter().rev());
    let tail = ends.take(pieces.last().map_or(0, Vec::len)).take_while(|(a, b)| a == b).count();
    ((head..before.len() - tail).collect(), after[head..after.len() - tail].into())
}

fn of_rising(before: &[Value], mut after: Vec<Value>) -> (Vec<usize>, Vec<Value>) {
    after.sort_unstable();
    let (mut gone, mut came, mut after) = (Vec::new(), Vec::new(), after.into_iter().peekable());
    for (place, member) in before.iter().enumerate() {
        while let Some(smaller) = after.next_if(|new| new < member) {
            came.push(smaller);
        }
        if after.next_if_eq(member).is_none() {
            gone.push(place);
        }
    }
    came.extend(after);
    (gone, came)
}

impl Change {
    pub fn is_none(&self) -> bool {
        self.gone.is_empty() && self.came.is_empty()
    }

    pub fn numbers_gone(&self) -> Vec<i64> {
        numbers_in(self.gone.iter().map(|&place| &self.before[place]))
    }
}
