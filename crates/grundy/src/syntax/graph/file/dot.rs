//! Graphviz's DOT. Only vertices and edges are kept, and nothing recurses.

use std::borrow::Cow;
use std::collections::HashSet;

use super::super::{Edges, normal};
use super::{on_line, refusal};
use crate::base::error::{Error, Result};
use crate::base::graph::Graph;
use crate::base::words::brief;

const DEEPEST: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Mark(&'a str),
    End,
}

#[derive(Clone)]
struct Tokens<'a> {
    text: &'a str,
    /// Where the last token began, and where it ended.
    start: usize,
    at: usize,
}

impl<'a> Tokens<'a> {
    fn line(&self) -> usize {
        let before = &self.text[..self.start.min(self.text.trim_end().len())];
        1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
    }

    fn refuse(&self, message: impl Into<String>) -> Error {
        refusal(self.line(), message)
    }

    fn expected(&self, what: &str) -> Error {
        match &self.text[self.start..self.at] {
            "" => self.refuse(format!("expected {what}, but the file ends")),
            found => self.refuse(format!("expected {what}, but found `{}`", brief(found))),
        }
    }

    fn next(&mut self) -> Result<Token<'a>> {
        loop {
            let rest =
                self.text[self.at..].trim_start_matches(|c: char| c.is_whitespace() || "\u{feff}\x1a".contains(c));
            self.start = self.text.len() - rest.len();
            let unclosed = |what| self.refuse(format!("this {what} is not closed"));
            let is_in_word = |c: char| c.is_alphanumeric() || "_.".contains(c) || !(c.is_ascii() || c.is_whitespace());
            let (len, token) = match rest.as_bytes() {
                [] => (0, Some(Token::End)),
                [b'#', ..] | [b'/', b'/', ..] => (rest.find(['\n', '\r']).unwrap_or(rest.len()), None),
                [b'/', b'*', ..] => (rest[2..].find("*/").ok_or_else(|| unclosed("comment"))? + 4, None),
                [b'-', b'-' | b'>', ..] => (2, Some(Token::Mark(&rest[..2]))),
                [b'"', inner @ ..] => {
                    let mut is_escaped = false;
                    let closes = |&c: &u8| {
                        let was_escaped = std::mem::take(&mut is_escaped);
                        is_escaped = !was_escaped && c == b'\\';
                        !was_escaped && c == b'"'
                    };
                    let len = inner.iter().position(closes).ok_or_else(|| unclosed("quotation"))?;
                    (len + 2, Some(Token::Quoted(&rest[1..=len])))
                }
                [b'<', ..] => {
                    let mut depth = 0;
                    let closes = |c: u8| {
                        depth += i64::from(c == b'<') - i64::from(c == b'>');
                        depth == 0
                    };
                    let end = rest.bytes().position(closes).ok_or_else(|| unclosed("`<`"))?;
                    (end + 1, Some(Token::Quoted(&rest[1..end])))
                }
                _ => {
                    // In `1-2` the dash is a mistake, and not a sign.
                    let is_signed =
                        rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
                    let sign = usize::from(is_signed && !self.text[..self.start].ends_with(is_in_word));
                    match rest[sign..].find(|c| !is_in_word(c)).map_or(rest.len(), |len| sign + len) {
                        0 => (1, Some(Token::Mark(&rest[..1]))),
                        len => (len, Some(Token::Word(&rest[..len]))),
                    }
                }
            };
            self.at = self.start + len;
            if let Some(token) = token {
                return Ok(token);
            }
        }
    }

    fn eat(&mut self, wanted: impl Fn(Token) -> bool) -> bool {
        let mut ahead = self.clone();
        let found = ahead.next().is_ok_and(wanted);
        if found {
            *self = ahead;
        }
        found
    }

    fn mark(&mut self, mark: &str) -> bool {
        self.eat(|token| token == Token::Mark(mark))
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.eat(|token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(keyword)))
    }

    fn name(&mut self, what: &str) -> Result<&'a str> {
        match self.next()? {
            Token::Word(name) | Token::Quoted(name) => Ok(name),
            _ => Err(self.expected(what)),
        }
    }

    /// Passes any name of a graph, and its brace.
    fn opens(&mut self) -> bool {
        self.eat(|token| matches!(token, Token::Word(_) | Token::Quoted(_)));
        self.mark("{")
    }

    /// Whether the graph is strict, and whether it is directed.
    fn heading(&mut self) -> Option<(bool, bool)> {
        let (is_strict, is_directed) = (self.keyword("strict"), self.keyword("digraph"));
        ((is_directed || self.keyword("graph")) && self.opens()).then_some((is_strict, is_directed))
    }

    fn attributes(&mut self, edges: Edges) -> Result<()> {
        while !self.mark("]") {
            let name = self.name("an attribute or `]`")?;
            let value = if self.mark("=") { self.name("a value")? } else { "" };
            if edges == Edges::Directed && name == "dir" && value != "forward" {
                let error =
                    self.refuse(format!("with dir={}, an edge is drawn one way and leads another", brief(value)));
                return Err(error.with_hint("write each edge in the direction that a token moves"));
            }
            let _ = self.mark(",") || self.mark(";");
        }
        Ok(())
    }
}

pub(super) fn is_like(text: &str) -> bool {
    Tokens { text, start: 0, at: 0 }.heading().is_some()
}

/// The vertices that a pair of braces holds, and those that an edge operator before it leads from.
#[derive(Default)]
struct Group {
    members: Vec<u32>,
    tails: Vec<u32>,
}

pub(super) fn read(text: &str, edges: Edges) -> Result<Graph> {
    let (mut tokens, mut graph) = (Tokens { text, start: 0, at: 0 }, Graph::default());
    let (is_strict, is_directed) = tokens.heading().unwrap_or_default();
    if edges == Edges::Directed && !is_directed {
        let error = tokens.refuse("this is a `graph`, which does not say which way its edges lead");
        return Err(error.with_hint("make it a `digraph`, with ->"));
    }
    let (operator, mut joined) = (if is_directed { "->" } else { "--" }, HashSet::new());
    let (mut groups, mut tails, mut heads) = (Vec::<Group>::new(), Vec::new(), Vec::new());
    // An empty subgraph leaves no tails, but still needs a head.
    let mut needs_head = false;
    loop {
        heads.clear();
        match tokens.next()? {
            Token::Mark(";" | ",") if !needs_head => continue,
            Token::Mark("[") if !needs_head => tokens.attributes(edges)?,
            Token::Mark("}") if !needs_head => {
                let Some(group) = groups.pop() else { break };
                (heads, tails) = (group.members, group.tails);
                heads.sort_unstable();
                heads.dedup();
            }
            Token::Word(word) if ["graph", "node", "edge"].iter().any(|kind| word.eq_ignore_ascii_case(kind)) => {
                if needs_head || !tokens.mark("[") {
                    return Err(tokens.refuse(format!("`{word}` is a word of DOT, so as a vertex it needs quotes")));
                }
                tokens.attributes(edges)?;
            }
            token @ (Token::Mark("{") | Token::Word(_))
                if token == Token::Mark("{")
                    || matches!(token, Token::Word(word) if word.eq_ignore_ascii_case("subgraph")) =>
            {
                if token != Token::Mark("{") && !tokens.opens() {
                    return Err(tokens.refuse("a subgraph needs its braces"));
                } else if groups.len() == DEEPEST {
                    return Err(tokens.refuse(format!("subgraphs may be at most {DEEPEST} deep")));
                }
                groups.push(Group { members: Vec::new(), tails: std::mem::take(&mut tails) });
                needs_head = false;
                continue;
            }
            Token::Word(_) | Token::Quoted(_) if !needs_head && tokens.mark("=") => drop(tokens.name("a value")?),
            Token::Word(name) | Token::Quoted(name) => {
                heads.push(vertex(name, &mut tokens, &mut graph)?);
                // Graphviz lets a list of vertices stand for a subgraph.
                while tokens.mark(",") && tokens.clone().name("").is_ok() {
                    heads.push(vertex(tokens.name("a vertex")?, &mut tokens, &mut graph)?);
                }
            }
            _ => return Err(tokens.expected(if needs_head { "a vertex" } else { "a vertex or `}`" })),
        }
        for edge in tails.iter().flat_map(|&tail| heads.iter().map(move |&head| [tail, head])) {
            if !is_strict
                || joined.insert(if is_directed { edge } else { [edge[0].min(edge[1]), edge[0].max(edge[1])] })
            {
                graph.join(edge).map_err(|error| on_line(tokens.line(), error))?;
            }
        }
        groups.last_mut().into_iter().for_each(|group| group.members.extend(&heads));
        tails.clear();
        needs_head = tokens.mark(operator);
        if needs_head {
            std::mem::swap(&mut tails, &mut heads);
        } else if tokens.mark("->") || tokens.mark("--") {
            return Err(tokens
                .expected(&format!("`{operator}`"))
                .with_hint("a `graph` has --, and a `digraph` has ->"));
        }
    }
    match tokens.next()? {
        Token::End => Ok(graph),
        _ => Err(tokens.refuse("the graph has ended, but the file goes on").with_hint("keep one graph in a file")),
    }
}

/// The vertex of a name that was just read. Its port is passed.
fn vertex(name: &str, tokens: &mut Tokens, graph: &mut Graph) -> Result<u32> {
    let name: Cow<str> = if name.is_empty() { "_".into() } else { normal(name) };
    while tokens.mark(":") {
        tokens.name("a port")?;
    }
    graph.vertex(&name).map_err(|error| on_line(tokens.line(), error))
}
