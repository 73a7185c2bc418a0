//! Positions of any kind as runs of numbers, which is how they pass between the machine and its users.
//!
//! In this *flat* form a number is itself, and a list, a word or a set is its length followed by its members. A letter
//! is its code point. A position is its coordinates end to end, so that of a rule on numbers is just those numbers.

use super::Program;
use super::tree::{Tree, Type, Value};

/// Whether each member of a collection of this type is one number in the flat form.
pub(super) fn is_simple(ty: &Type) -> bool {
    matches!(ty.member(), Some(Type::Number)) || *ty == Type::Word
}

/// Takes the first number off a flat form.
pub(super) fn next(flat: &mut &[i64]) -> i64 {
    let first = flat[0];
    *flat = &flat[1..];
    first
}

/// Takes the members of a simple collection off a flat form.
pub(super) fn members<'a>(flat: &mut &'a [i64]) -> &'a [i64] {
    let len = next(flat) as usize;
    let (members, rest) = flat.split_at(len);
    *flat = rest;
    members
}

fn skip(ty: &Type, flat: &mut &[i64]) {
    match ty.member() {
        None => _ = next(flat),
        Some(_) if is_simple(ty) => _ = members(flat),
        Some(member) => (0..next(flat)).for_each(|_| skip(member, flat)),
    }
}

impl Value {
    /// Appends the flat form.
    pub fn flatten(&self, flat: &mut Vec<i64>) {
        match self {
            Self::Number(number) => flat.push(*number),
            Self::Word(letters) => {
                flat.push(letters.len() as i64);
                flat.extend(letters.iter().map(|&letter| letter as i64));
            }
            Self::List(members) | Self::Set(members) => {
                flat.push(members.len() as i64);
                members.iter().for_each(|member| member.flatten(flat));
            }
        }
    }

    /// Takes one value off a flat form.
    pub fn unflatten(ty: &Type, flat: &mut &[i64]) -> Self {
        match ty {
            Type::Number => Self::Number(next(flat)),
            Type::Word => Self::Word(members(flat).iter().filter_map(|&code| char::from_u32(code as u32)).collect()),
            Type::List(member) => Self::List((0..next(flat)).map(|_| Self::unflatten(member, flat)).collect()),
            Type::Set(member) => Self::Set((0..next(flat)).map(|_| Self::unflatten(member, flat)).collect()),
        }
    }
}

/// The flat form of a position.
pub(crate) fn flattened(position: &[Value]) -> Vec<i64> {
    let mut flat = Vec::new();
    position.iter().for_each(|value| value.flatten(&mut flat));
    flat
}

impl Tree {
    /// The types of a position's coordinates.
    pub fn types(&self) -> &[Type] {
        &self.slots[..self.variables.len()]
    }

    /// The coordinates of a flat position.
    pub fn values(&self, mut position: &[i64]) -> Vec<Value> {
        self.types().iter().map(|ty| Value::unflatten(ty, &mut position)).collect()
    }

    /// Takes one position off several that stand end to end.
    pub fn next_position<'a>(&self, flat: &mut &'a [i64]) -> &'a [i64] {
        let whole = *flat;
        self.types().iter().for_each(|ty| skip(ty, flat));
        &whole[..whole.len() - flat.len()]
    }
}

impl Program {
    /// Each of several flat positions that stand end to end.
    pub fn positions<'a>(&'a self, mut flat: &'a [i64]) -> impl Iterator<Item = &'a [i64]> {
        std::iter::from_fn(move || match &self.tree {
            _ if flat.is_empty() => None,
            Some(tree) => Some(tree.next_position(&mut flat)),
            None => flat.split_off(..self.arity()),
        })
    }

    /// One flat position, as a start is written.
    pub fn written(&self, position: &[i64]) -> String {
        match &self.tree {
            Some(tree) => tree.written(&tree.values(position)),
            None => super::written(position, position.len()).collect(),
        }
    }

    /// Whether a position is a number or a tuple of numbers.
    pub fn is_numeric(&self) -> bool {
        self.tree.as_ref().is_none_or(|tree| tree.is_numeric())
    }

    pub fn is_loopy(&self) -> bool {
        self.tree.as_ref().is_some_and(|tree| tree.is_loopy)
    }
}
