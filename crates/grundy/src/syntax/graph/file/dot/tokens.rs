//! The words and marks of DOT.

use std::borrow::Cow;

use super::super::refusal;
use crate::base::error::{Error, Result};
use crate::base::words::brief;

const KEYWORDS: [&str; 4] = ["graph", "node", "edge", "subgraph"];

#[derive(Clone, PartialEq)]
enum Token<'a> {
    /// A name, a numeral or a keyword.
    Word(&'a str),
    /// What stands in quotes, or in HTML's angle brackets.
    Quoted(Cow<'a, str>),
    Mark(&'a str),
    End,
}

/// A cursor that has read one token ahead.
pub(super) struct Tokens<'a> {
    text: &'a str,
    next: Token<'a>,
    /// Where that token begins and ends.
    start: usize,
    end: usize,
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.' || !(c.is_ascii() || c.is_whitespace())
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let mut tokens = Self { text, next: Token::End, start: 0, end: 0 };
        tokens.advance()?;
        Ok(tokens)
    }

    pub fn line(&self) -> usize {
        let before = &self.text[..self.start.min(self.text.trim_end().len())];
        1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
    }

    pub fn refuse(&self, message: impl Into<String>) -> Error {
        refusal(self.line(), message)
    }

    pub fn expected(&self, what: &str) -> Error {
        match &self.text[self.start..self.end] {
            "" => self.refuse(format!("expected {what}, but the file ends")),
            found => self.refuse(format!("expected {what}, but found `{}`", brief(found))),
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.next == Token::End
    }

    pub fn is_at(&self, mark: &str) -> bool {
        self.next == Token::Mark(mark)
    }

    /// Whether a name comes next, and not a keyword.
    pub fn is_at_name(&self) -> bool {
        match self.next {
            Token::Word(word) => !KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword)),
            Token::Quoted(_) => true,
            _ => false,
        }
    }

    /// The next token, if it is a word without quotes.
    pub fn word(&self) -> Option<&'a str> {
        if let Token::Word(word) = self.next { Some(word) } else { None }
    }

    /// Passes `mark` if it comes next.
    pub fn mark(&mut self, mark: &str) -> Result<bool> {
        self.pass_if(self.is_at(mark))
    }

    /// Passes `keyword` if it comes next, in any case.
    pub fn keyword(&mut self, keyword: &str) -> Result<bool> {
        self.pass_if(self.word().is_some_and(|word| word.eq_ignore_ascii_case(keyword)))
    }

    fn pass_if(&mut self, is_found: bool) -> Result<bool> {
        if is_found {
            self.advance()?;
        }
        Ok(is_found)
    }

    /// Reads what the grammar calls an ID. Quotations with `+` between them are one.
    pub fn name(&mut self, what: &str) -> Result<Cow<'a, str>> {
        match &mut self.next {
            &mut Token::Word(word) => self.advance().map(|()| word.into()),
            Token::Quoted(first) => {
                let mut name = std::mem::take(first);
                self.advance()?;
                while self.mark("+")? {
                    let Token::Quoted(more) = &self.next else { return Err(self.expected("a quotation after `+`")) };
                    name.to_mut().push_str(more);
                    self.advance()?;
                }
                Ok(name)
            }
            _ => Err(self.expected(what)),
        }
    }

    fn advance(&mut self) -> Result<()> {
        loop {
            let is_space = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\x1a');
            let rest = self.text[self.end..].trim_start_matches(is_space);
            self.start = self.text.len() - rest.len();
            let unclosed = |what| self.refuse(format!("this {what} is not closed"));
            let (len, token) = match rest.as_bytes() {
                [] => (0, Some(Token::End)),
                [b'#', ..] | [b'/', b'/', ..] => (rest.find(['\n', '\r']).unwrap_or(rest.len()), None),
                [b'/', b'*', ..] => (rest[2..].find("*/").ok_or_else(|| unclosed("comment"))? + 4, None),
                [b'-', b'-' | b'>', ..] => (2, Some(Token::Mark(&rest[..2]))),
                [b'"', ..] => {
                    let len = quotation_len(rest).ok_or_else(|| unclosed("quotation"))?;
                    (len, Some(Token::Quoted(unescaped(&rest[1..len - 1]))))
                }
                [b'<', ..] => {
                    let len = html_len(rest).ok_or_else(|| unclosed("`<`"))?;
                    (len, Some(Token::Quoted(rest[1..len - 1].into())))
                }
                bytes => {
                    let is_signed = matches!(bytes, [b'-', b'0'..=b'9', ..] | [b'-', b'.', b'0'..=b'9', ..]);
                    // In `1-2` the dash is a mistake, and not a sign.
                    let sign = usize::from(is_signed && !self.text[..self.start].ends_with(is_in_word));
                    match rest[sign..].find(|c| !is_in_word(c)).map_or(rest.len(), |len| sign + len) {
                        0 => {
                            let len = rest.chars().next().map_or(0, char::len_utf8);
                            (len, Some(Token::Mark(&rest[..len])))
                        }
                        len => (len, Some(Token::Word(&rest[..len]))),
                    }
                }
            };
            self.end = self.start + len;
            if let Some(token) = token {
                self.next = token;
                return Ok(());
            }
        }
    }
}

/// The length of the quotation that begins `text`, with both its quotes.
fn quotation_len(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The length of the angle brackets that begin `text`, which may hold others.
fn html_len(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |c: u8| {
        depth += i64::from(c == b'<') - i64::from(c == b'>');
        depth == 0
    };
    Some(text.bytes().position(closes)? + 1)
}

/// A backslash before a quote stands for the quote, and one at the end of a line continues the line. Others stay.
fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let (mut plain, mut chars) = (String::new(), text.chars().peekable());
    while let Some(c) = chars.next() {
        if c != '\\' {
            plain.push(c);
            continue;
        }
        match chars.next() {
            Some('"') => plain.push('"'),
            Some('\r') => drop(chars.next_if_eq(&'\n')),
            Some('\n') | None => {}
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain.into()
}
