//! Cuts a typed move into words, signs, and whole values in quotes or brackets.

use std::ops::Range;

use crate::base::error::Result;
use crate::syntax::Scanner;

const SIGNS: [&str; 8] = ["->", "=>", "→", "=", ",", ";", ":", "-"];

pub(super) struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
}

impl Token<'_> {
    pub fn is(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”')
}

pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>> {
    let (mut scanner, mut tokens) = (Scanner::new(text)?, Vec::new());
    loop {
        let start = scanner.next_token();
        match scanner.peek() {
            None => return Ok(tokens),
            Some(c) if is_quote(c) || "([{".contains(c) => pass_value(&mut scanner),
            _ if SIGNS.iter().any(|sign| scanner.symbol(sign)) => {}
            _ => _ = scanner.take_while(|c| !c.is_whitespace() && !is_quote(c) && !"-=→,;:([{".contains(c)),
        }
        tokens.push(Token { text: &text[start..scanner.at()], span: start..scanner.at() });
    }
}

/// Passes on to the quote or the bracket that closes the next one, or else to the end.
fn pass_value(scanner: &mut Scanner) {
    let (mut depth, mut quote) = (0, None);
    while let Some(c) = scanner.peek() {
        scanner.bump();
        match (quote, c) {
            (Some(_), '\\') => scanner.bump(),
            (Some(closing), _) if c == closing => quote = None,
            (Some(_), _) => {}
            (None, '“') => quote = Some('”'),
            (None, _) if is_quote(c) => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        if depth == 0 && quote.is_none() {
            return;
        }
    }
}

/// Whether two values are the same but for the quotes round them, or the spaces in a list or a set.
pub(super) fn is_same(typed: &str, written: &str) -> bool {
    if written.starts_with(['(', '{']) {
        return typed.chars().filter(|c| !c.is_whitespace()).eq(written.chars().filter(|c| !c.is_whitespace()));
    }
    typed.trim_matches(is_quote) == written.trim_matches(is_quote)
}
