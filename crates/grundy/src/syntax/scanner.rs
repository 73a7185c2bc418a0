//! A cursor over text as people type it.

use std::ops::Range;

use super::parser::{PLAIN, Parser};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::brief;

const LONGEST_TEXT: usize = 64 << 20;
const MOST_NOTES: usize = 3;

/// The plain character that a typographer's, or an East Asian keyboard's, stands for.
pub(crate) fn plain(c: char) -> char {
    match c {
        '\0'..='\x7f' => c,
        '·' | '⋅' | '∙' => '.',
        '‐' | '‑' | '‒' | '–' | '—' | '−' => '-',
        '‘' | '’' | 'ʼ' | '´' => '\'',
        '、' => ',',
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => ' ',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

pub(crate) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    notes: Vec<String>,
    pub(crate) parser: &'a Parser,
    /// Digits that powers have made so far. Short text must not be able to fill the memory.
    pub(crate) power_digits: u64,
    /// The memory that the graphs read so far will need. Short text must not be able to fill it.
    pub(crate) graph_bytes: u64,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        Self::with(text, &PLAIN)
    }

    pub(crate) fn with(text: &'a str, parser: &'a Parser) -> Result<Self> {
        if text.len() > LONGEST_TEXT {
            return Err(Error::new(ErrorKind::Size, "a position may be at most 64 MiB long"));
        }
        Ok(Self { text, at: 0, notes: Vec::new(), parser, power_digits: 0, graph_bytes: 0 })
    }

    pub fn at(&self) -> usize {
        self.at
    }

    pub fn go_to(&mut self, at: usize) {
        self.at = at;
    }

    /// From `start` to here, without any space at the end.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..start + self.text[start..self.at].trim_end_matches(is_space).len()
    }

    pub fn slice(&self, span: Range<usize>) -> &'a str {
        &self.text[span]
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn ahead(&self) -> impl Iterator<Item = char> + use<'a> {
        self.rest().chars().map(plain)
    }

    pub fn peek(&self) -> Option<char> {
        self.ahead().next()
    }

    pub fn bump(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    /// Passes `c` if it is the very next character.
    pub fn eat(&mut self, c: char) -> bool {
        let found = self.peek() == Some(c);
        if found {
            self.bump();
        }
        found
    }

    /// Passes `symbol` if it comes next, after any space.
    pub fn symbol(&mut self, symbol: &str) -> bool {
        let before = self.at;
        self.next_token();
        let found = symbol.chars().all(|c| self.eat(c));
        self.at = if found { self.at } else { before };
        found
    }

    /// Whether `symbol` comes next, after any space. It passes nothing.
    pub fn is_next(&mut self, symbol: &str) -> bool {
        let before = self.at;
        let found = self.symbol(symbol);
        self.at = before;
        found
    }

    /// Runs `read` from the start of `span`, as if the text ended with it.
    pub fn within<T>(&mut self, span: Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.text;
        (self.text, self.at) = (&whole[..span.end], span.start);
        let found = read(self);
        self.text = whole;
        found
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !keep(plain(c))).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Passes any space, and returns where the next token starts.
    pub fn next_token(&mut self) -> usize {
        self.take_while(char::is_whitespace);
        self.at
    }

    /// Reads a name, which may hold apostrophes, dashes and underscores after its first letter.
    pub fn word(&mut self) -> &'a str {
        let start = self.next_token();
        while let [Some(c), next] = [self.peek(), self.ahead().nth(1)] {
            let joins = matches!(c, '\'' | '-' | '_') && self.at > start && next.is_some_and(char::is_alphabetic);
            if !c.is_alphabetic() && !joins {
                break;
            }
            self.bump();
        }
        &self.text[start..self.at]
    }

    /// Passes the next word if it is `keyword`, in any case.
    pub fn keyword(&mut self, keyword: &str) -> bool {
        let before = self.at;
        self.next_token();
        let found = self.take_while(char::is_alphabetic);
        let found = found.chars().map(|c| plain(c).to_ascii_lowercase()).eq(keyword.chars());
        self.at = if found { self.at } else { before };
        found
    }

    /// The text up to the next separator, or that separator, without passing it. It is for messages.
    pub fn lexeme(&mut self) -> &'a str {
        let start = self.next_token();
        if self.take_while(|c| !c.is_whitespace() && !"+,;()[]{}".contains(c)).is_empty() {
            self.bump();
        }
        let end = std::mem::replace(&mut self.at, start);
        &self.text[start..end]
    }

    /// An error that points at the next lexeme.
    pub fn expected(&mut self, what: &str) -> Error {
        let found = self.lexeme();
        let message = match found {
            "" => format!("expected {what}, but the text ends"),
            _ => format!("expected {what}, but found `{}`", brief(found)),
        };
        Error::input(self.at..self.at + found.len(), message)
    }

    /// Fails unless the text ends here.
    pub fn end(&mut self, expected: &str) -> Result<()> {
        self.next_token();
        if self.peek().is_none() { Ok(()) } else { Err(self.expected(expected)) }
    }

    /// An error that points at the lexeme that starts at `start`.
    pub fn refuse(&mut self, start: usize, message: impl Into<String>) -> Error {
        let reached = std::mem::replace(&mut self.at, start);
        let end = (self.lexeme().len() + self.at).max(reached);
        Error::input(start..end, message)
    }

    pub fn note(&mut self, note: String) {
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes
    }
}

fn is_space(c: char) -> bool {
    plain(c).is_whitespace()
}
