//! Writes a JSON object field by field, so that a list of a billion values is never held in memory.

use std::fmt::Display;
use std::io::{self, Write};

use grundy::{Answer, Move, Rule};
use serde_json::{Value, json};

use crate::output::Output;
use crate::watch;

pub struct Object<'a> {
    out: &'a mut Output,
    empty: bool,
}

/// Writes one object on a line of its own.
pub fn line(out: &mut Output, fields: impl FnOnce(&mut Object) -> io::Result<()>) -> io::Result<()> {
    // The line ends even after Ctrl-C, so that the error has one of its own.
    object(out, fields).and(writeln!(out))
}

pub fn named_move(made: &Move) -> Value {
    made.json()
}

/// A heap as a number, and a tuple as a list.
pub fn position(coordinates: &[u64]) -> Value {
    if let [heap] = coordinates { json!(heap) } else { json!(coordinates) }
}

fn object(out: &mut Output, fields: impl FnOnce(&mut Object) -> io::Result<()>) -> io::Result<()> {
    out.write_all(b"{")?;
    fields(&mut Object { out, empty: true })?;
    out.write_all(b"}")
}

/// Output that fails after Ctrl-C.
struct Stoppable<'a>(&'a mut Output);

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        watch::go_on()?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Object<'_> {
    fn comma(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.empty) { Ok(()) } else { self.out.write_all(b",") }
    }

    fn key(&mut self, key: &str) -> io::Result<()> {
        self.comma()?;
        write!(self.out, "\"{key}\":")
    }

    /// Starts a field whose value the caller writes.
    pub fn raw(&mut self, key: &str) -> io::Result<&mut Output> {
        self.key(key)?;
        Ok(self.out)
    }

    /// All the fields of an answer.
    #[allow(dead_code)]
    pub fn answer(&mut self, answer: &Answer) -> io::Result<()> {
        self.comma()?;
        answer.write_json_fields(&mut Stoppable(self.out))
    }

    pub fn field(&mut self, key: &str, value: impl Into<Value>) -> io::Result<()> {
        self.key(key)?;
        Ok(serde_json::to_writer(&mut *self.out, &value.into())?)
    }

    /// A string that may be megabytes long, and seldom needs an escape.
    pub fn text(&mut self, key: &str, text: &str) -> io::Result<()> {
        if text.bytes().fold(false, |any, byte| any | (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
            return self.field(key, text);
        }
        self.key(key)?;
        write!(self.out, "\"{text}\"")
    }

    /// A string, or null. Numbers that can pass 2^53 are written this way.
    pub fn shown(&mut self, key: &str, value: Option<impl Display>) -> io::Result<()> {
        self.field(key, value.map(|value| value.to_string()))
    }

    pub fn rule(&mut self, rule: &Rule) -> io::Result<()> {
        self.shown("rule", Some(rule))?;
        self.field("notes", rule.notes())
    }

    /// Lists inside lists, so many deep, where each but the outermost has `side` items.
    pub fn nested(&mut self, key: &str, depth: usize, side: u64, numbers: impl Iterator<Item = u64>) -> io::Result<()> {
        self.key(key)?;
        let mut is_empty = true;
        for (place, number) in (0u64..).zip(numbers) {
            let ended = (1..depth as u32).filter(|&level| place.is_multiple_of(side.pow(level))).count();
            match std::mem::take(&mut is_empty) {
                true => write!(self.out, "{}", "[".repeat(depth))?,
                false if ended == 0 => self.out.write_all(b",")?,
                false => write!(self.out, "{},{}", "]".repeat(ended), "[".repeat(ended))?,
            }
            self.out.number(number)?;
        }
        write!(self.out, "{}", if is_empty { "[]".into() } else { "]".repeat(depth) })
    }

    pub fn numbers(&mut self, key: &str, numbers: impl Iterator<Item = u64>) -> io::Result<()> {
        self.key(key)?;
        self.out.write_all(b"[")?;
        self.out.numbers(numbers, ",")?;
        self.out.write_all(b"]")
    }

    pub fn objects<T>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
        mut fields: impl FnMut(&mut Object, T) -> io::Result<()>,
    ) -> io::Result<()> {
        self.key(key)?;
        self.out.write_all(b"[")?;
        for (place, item) in items.into_iter().enumerate() {
            self.out.write_all(if place > 0 { b"," } else { b"" })?;
            object(self.out, |object| fields(object, item))?;
        }
        self.out.write_all(b"]")
    }
}
