//! Writes a JSON object field by field, so that a list of a billion values is never held in memory.

use std::fmt::Display;
use std::io::{self, Write};

use grundy::{Answer, Rule};
use serde_json::Value;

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

    pub fn numbers(&mut self, key: &str, numbers: impl Iterator<Item = u64>) -> io::Result<()> {
        self.key(key)?;
        self.out.write_all(b"[")?;
        self.out.numbers(numbers, ",")?;
        self.out.write_all(b"]")
    }
}
