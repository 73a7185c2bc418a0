//! Reads what operators join: literals, names, calls, brackets and indices.

use super::{Reader, close};
use crate::base::error::{Error, Result};
use crate::syntax::ast::{Ast, Form};
use crate::syntax::names::{self, keyword, name, next_name};
use crate::syntax::number::literal;
use crate::syntax::{Scanner, plain};

/// The words that may follow a number or a bracket with no space between.
const JOINING_WORDS: [&str; 12] = ["for", "if", "from", "and", "or", "else", "let", "on", "in", "not", "xor", "by"];

impl Reader<'_, '_> {
    pub(super) fn operand(&mut self) -> Result<Ast> {
        let start = self.scanner.next_token();
        let mut operand = if let Some(word) = quoted(self.scanner)? {
            self.node(start, Form::Word(word))?
        } else {
            match self.scanner.peek() {
                Some('(') => self.bracketed(Self::round)?,
                Some('{') => self.bracketed(|reader| reader.deeper(|reader| reader.listed("}")))?,
                Some('[') => self.bracketed(|reader| reader.deeper(|reader| reader.listed("]")))?,
                Some('0'..='9') => {
                    let number = literal(self.scanner, "a number")
                        .map_err(|error| error.with_hint("numbers are whole, and `/` rounds down"))?;
                    self.node(start, Form::Number(number))?
                }
                _ => self.named()?,
            }
        };
        while self.scanner.peek() == Some('[') {
            operand = self.bracketed(|reader| reader.indexed(operand))?;
        }
        self.refuse_touching()?;
        Ok(operand)
    }

    /// `2n` and `2(n-1)` mean nothing else, but `k(k+1)` might be a call.
    fn refuse_touching(&mut self) -> Result<()> {
        let next = Vec::from_iter(self.scanner.ahead().take(2));
        let hint = match next[..] {
            [c, ..] if (c.is_alphanumeric() || c == '(') && !JOINING_WORDS.contains(&&*next_name(self.scanner)) => {
                "write a product with `*`, as in `2*n`, and a power with `^`"
            }
            ['.', c] if c.is_ascii_alphabetic() => {
                "there are no methods: count with `sum(x==1 for x in h)`, and use slices"
            }
            _ => return Ok(()),
        };
        Err(self.scanner.expected("an operator").with_hint(hint))
    }

    fn named(&mut self) -> Result<Ast> {
        let (text, span) = name(self.scanner);
        // Only a function that we know may stand apart from its bracket.
        if names::is_function(&text) && self.scanner.is_next("(") {
            self.scanner.next_token();
        } else if text.is_empty() || names::is_reserved(&text) {
            if names::is_function(&text) && !text.eq_ignore_ascii_case("all") {
                return Err(self.scanner.expected("`(`"));
            }
            self.scanner.go_to(span.start);
            let error = self.scanner.expected("a number or a name");
            return Err(match (names::family(&text), self.scanner.peek()) {
                (Some(_), _) => error.with_hint(format!(
                    "a family comes after `take` or `in`, as in `k in {text}`; elsewhere write the set `{{{text} to n}}`"
                )),
                (_, Some('!')) => error.with_hint("write `not`"),
                _ => error,
            });
        }
        if self.scanner.peek() != Some('(') {
            return Ok(Ast { span, form: Form::Name(text) });
        }
        let arguments = self.arguments()?;
        self.node(span.start, Form::Call(text, arguments))
    }

    /// Reads `(a, b, …)`, or a generator that shares the brackets of its call.
    pub(super) fn arguments(&mut self) -> Result<Vec<Ast>> {
        let start = self.scanner.next_token();
        if !self.scanner.eat('(') {
            return Err(self.scanner.expected("`(`"));
        }
        let opened = self.scanner.since(start);
        let arguments = self.bracketed(|reader| {
            let first = reader.argument()?;
            if next_name(reader.scanner) == "for" {
                return Ok(vec![reader.generator(first, false)?]);
            }
            let mut arguments = vec![first];
            while reader.scanner.symbol(",") {
                arguments.push(reader.argument()?);
            }
            Ok(arguments)
        })?;
        close(self.scanner, opened, ")")?;
        Ok(arguments)
    }

    /// As an argument, `1..n` is the set `{1..n}`.
    fn argument(&mut self) -> Result<Ast> {
        let first = self.conditional()?;
        self.range_as_set(first, 0)
    }

    /// Reads `(a)`, `()`, `(a,)`, `(a, b)` or `(a for …)`.
    fn round(&mut self) -> Result<Ast> {
        let start = self.scanner.at();
        self.scanner.bump();
        let opened = self.scanner.since(start);
        let (mut members, mut has_comma) = (Vec::new(), false);
        while !self.scanner.is_next(")") {
            let member = self.conditional()?;
            if members.is_empty() && next_name(self.scanner) == "for" {
                members.push(self.generator(member, false)?);
                break;
            }
            members.push(self.range_as_set_if_alone(member, has_comma)?);
            if !self.scanner.symbol(",") {
                break;
            }
            has_comma = true;
        }
        close(self.scanner, opened, ")")?;
        let form = if members.len() == 1 && !has_comma { members.remove(0).form } else { Form::Tuple(members) };
        self.node(start, form)
    }

    fn range_as_set_if_alone(&mut self, member: Ast, has_comma: bool) -> Result<Ast> {
        if has_comma { Ok(member) } else { self.range_as_set(member, 0) }
    }

    /// Reads a set in braces. Inside an expression square brackets can only mean a list, unless they hold a range.
    fn listed(&mut self, closing: &str) -> Result<Ast> {
        let start = self.scanner.at();
        self.scanner.bump();
        let opened = self.scanner.since(start);
        let is_set = closing == "}";
        let mut items = Vec::new();
        while !self.scanner.is_next(closing) {
            let is_first = items.is_empty();
            let mut read = self.items_in_braces()?;
            if let [only] = &read[..]
                && !matches!(only.form, Form::Range(..) | Form::Family { .. })
            {
                let member = self.conditional_after(read.remove(0))?;
                if is_first && next_name(self.scanner) == "for" {
                    let generator = self.generator(member, is_set)?;
                    close(self.scanner, opened, closing)?;
                    return self.node(start, generator.form);
                }
                read.push(member);
            }
            items.append(&mut read);
            if !self.separator() {
                break;
            }
        }
        close(self.scanner, opened, closing)?;
        let has_range = items.iter().any(|item| matches!(item.form, Form::Range(..) | Form::Family { .. }));
        self.node(start, if is_set || has_range { Form::Set(items) } else { Form::Tuple(items) })
    }

    /// Reads the clauses after an element. `for` comes next.
    fn generator(&mut self, element: Ast, is_set: bool) -> Result<Ast> {
        let clauses = self.deeper(Self::clauses)?;
        self.node(element.span.start, Form::Generator { element: element.into(), clauses, is_set })
    }

    /// Reads `[i]`, `[i:j]` or `[i:j:step]`.
    fn indexed(&mut self, of: Ast) -> Result<Ast> {
        let at = self.scanner.at();
        self.scanner.bump();
        let opened = self.scanner.since(at);
        let (mut ends, mut colons) = ([None, None, None], 0);
        loop {
            if !self.scanner.is_next(":") && (colons == 0 || !self.scanner.is_next("]")) {
                ends[colons] = Some(Box::new(self.conditional()?));
            }
            if colons == 2 || !self.scanner.symbol(":") {
                break;
            }
            colons += 1;
        }
        if self.scanner.is_next("..") {
            return Err(self.scanner.expected("`]`").with_hint("a slice is `h[i:j]`, and stops before j"));
        }
        close(self.scanner, opened, "]")?;
        let start = of.span.start;
        match ends {
            [Some(index), ..] if colons == 0 => self.node(start, Form::Index(of.into(), index)),
            _ => self.node(start, Form::Slice(of.into(), ends)),
        }
    }

    /// Passes a comma, and the `or` or `and` of a list in words.
    pub fn separator(&mut self) -> bool {
        let found = self.scanner.symbol(",");
        if found && !keyword(self.scanner, "or") {
            keyword(self.scanner, "and");
        }
        found
    }
}

/// Reads a word, if a quotation mark comes next. A backslash lets a mark or another backslash be a letter.
pub(in crate::syntax) fn quoted(scanner: &mut Scanner) -> Result<Option<String>> {
    let start = scanner.next_token();
    let closing: &[char] = match scanner.rest().chars().next() {
        Some('"') => &['"'],
        Some('\'') => &['\''],
        Some('“' | '”' | '„') => &['“', '”', '"'],
        Some('‘' | '’') => &['‘', '’', '\''],
        _ => return Ok(None),
    };
    scanner.bump();
    let (opened, mut word, mut is_escaped) = (start..scanner.at(), String::new(), false);
    loop {
        let at = scanner.at();
        let Some(letter) = scanner.rest().chars().next().filter(|letter| !letter.is_control()) else {
            return Err(Error::input(opened, "this quotation is not closed"));
        };
        scanner.bump();
        if is_escaped && !matches!(plain(letter), '"' | '\'' | '\\') {
            return Err(Error::input(at - 1..scanner.at(), "only a quotation mark or `\\` may follow `\\` in a word"));
        } else if !is_escaped && closing.contains(&letter) {
            return Ok(Some(word));
        }
        is_escaped = !is_escaped && letter == '\\';
        if !is_escaped {
            word.push(letter);
        }
    }
}
