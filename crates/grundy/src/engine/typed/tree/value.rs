//! The types and the values of the rule language.

use std::fmt;

use crate::base::graph::NumberedGraph;

/// A pair is a list of two numbers, and a letter is a word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Number,
    Word,
    List(Box<Type>),
    Set(Box<Type>),
}

impl Type {
    pub fn list(member: Self) -> Self {
        Self::List(member.into())
    }

    pub fn set(member: Self) -> Self {
        Self::Set(member.into())
    }

    /// What a loop over it gives. `None` for a number.
    pub fn member(&self) -> Option<&Self> {
        match self {
            Self::Number => None,
            Self::Word => Some(self),
            Self::List(member) | Self::Set(member) => Some(member),
        }
    }
}

/// As a message names it: "a list of words".
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, member) = match self {
            Self::Number => return f.write_str("a number"),
            Self::Word => return f.write_str("a word"),
            Self::List(member) => ("a list", &**member),
            Self::Set(member) => ("a set", &**member),
        };
        match member {
            Self::Number => f.write_str(whole),
            Self::Word => write!(f, "{whole} of words"),
            Self::List(_) if whole == "a set" => f.write_str("a set of pairs"),
            Self::List(_) => write!(f, "{whole} of lists"),
            Self::Set(_) => write!(f, "{whole} of sets"),
        }
    }
}

/// A constant, or one coordinate of a position. Values of one type are ordered as in a dictionary.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Value {
    Number(i64),
    Word(Vec<char>),
    List(Vec<Value>),
    /// In rising order, and without repeats.
    Set(Vec<Value>),
}

impl Value {
    /// As it is typed. With a graph, the numbers of its vertices are written as their names.
    pub fn written(&self, graph: Option<&NumberedGraph>) -> String {
        let all = |members: &[Self]| Vec::from_iter(members.iter().map(|member| member.written(graph))).join(",");
        match self {
            Self::Number(number) => match graph.and_then(|graph| graph.name(*number)) {
                Some(name) if is_keyword(name) => quoted(name.chars()),
                Some(name) => name.into(),
                None => number.to_string(),
            },
            Self::Word(letters) => quoted(letters.iter().copied()),
            Self::List(members) if members.len() == 1 => format!("({},)", all(members)),
            Self::List(members) => format!("({})", all(members)),
            Self::Set(members) => format!("{{{}}}", all(members)),
        }
    }
}

/// Whether a start would take this name of a vertex for a word of its own.
fn is_keyword(name: &str) -> bool {
    ["all", "from"].iter().any(|keyword| name.eq_ignore_ascii_case(keyword))
}

fn quoted(letters: impl Iterator<Item = char>) -> String {
    let mut text = String::from('"');
    for letter in letters {
        if matches!(letter, '"' | '\\') {
            text.push('\\');
        }
        text.push(letter);
    }
    text + "\""
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written(None))
    }
}
