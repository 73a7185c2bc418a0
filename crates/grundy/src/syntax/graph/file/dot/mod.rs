//! Graphviz's DOT, by the grammar at graphviz.org/doc/info/lang.html. Only vertices and edges are kept.

mod tokens;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use self::tokens::Tokens;
use super::super::{Edges, normal};
use super::on_line;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::graph::{Builder, Graph, Room};
use crate::base::words::brief;

/// Only subgraphs make the reader recurse.
const DEEPEST: usize = 100;
/// A short file can ask for the same edges between large subgraphs again and again. Reading takes at most this many
/// steps more than the file has bytes.
const SPARE_STEPS: usize = 12_000_000;

struct Heading {
    /// Whether two edges with the same ends are one.
    is_strict: bool,
    is_directed: bool,
}

/// Reads up to the graph's opening brace.
fn heading(tokens: &mut Tokens) -> Result<Heading> {
    let (is_strict, is_directed) = (tokens.keyword("strict")?, tokens.keyword("digraph")?);
    if !is_directed && !tokens.keyword("graph")? {
        return Err(tokens.expected("`graph` or `digraph`"));
    }
    if !tokens.is_at("{") {
        tokens.name("`{`")?;
    }
    if tokens.is_at("{") { Ok(Heading { is_strict, is_directed }) } else { Err(tokens.expected("`{`")) }
}

pub(super) fn is_like(text: &str) -> bool {
    Tokens::new(text).and_then(|mut tokens| heading(&mut tokens)).is_ok()
}

pub(super) fn read(text: &str, edges: Edges, room: Room, notes: &mut Vec<String>) -> Result<Graph> {
    let mut tokens = Tokens::new(text)?;
    let heading = heading(&mut tokens)?;
    if edges == Edges::Directed && !heading.is_directed {
        let error = tokens.refuse("this is a `graph`, which does not say which way its edges lead");
        return Err(error.with_hint("make it a `digraph`, with ->"));
    }
    let mut reader = Reader {
        tokens,
        heading,
        edges,
        builder: Builder::new(room),
        subgraphs: vec![Subgraph::default()],
        named: HashMap::new(),
        keyed: HashSet::new(),
        steps_left: text.len() + SPARE_STEPS,
        has_invisible: false,
    };
    reader.body(ROOT, 0)?;
    if !reader.tokens.is_at_end() {
        let error = reader.tokens.refuse("the graph has ended, but the file goes on");
        return Err(error.with_hint("keep one graph in a file"));
    }
    if reader.has_invisible {
        notes.push("an edge that is drawn invisibly was read like any other".into());
    }
    reader.builder.graph.has_arrows = reader.heading.is_directed;
    Ok(reader.builder.graph)
}

/// The whole graph, among the subgraphs.
const ROOT: usize = 0;

/// Its members are the vertices that it names, and the members of the subgraphs inside it.
#[derive(Default)]
struct Subgraph {
    vertices: Vec<u32>,
    inner: Vec<usize>,
}

/// What stands on one side of an edge's operator.
enum Side {
    Vertices(Vec<u32>),
    Subgraph(usize),
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    heading: Heading,
    edges: Edges,
    builder: Builder,
    subgraphs: Vec<Subgraph>,
    /// Each subgraph that has a name, under its parent and that name. Naming it again reopens it.
    named: HashMap<(usize, Cow<'a, str>), usize>,
    /// The edges that naming again does not repeat: those with a key, and all those of a strict graph.
    keyed: HashSet<([u32; 2], Cow<'a, str>)>,
    steps_left: usize,
    has_invisible: bool,
}

impl<'a> Reader<'a> {
    /// Reads the statements of a subgraph, with their braces.
    fn body(&mut self, subgraph: usize, depth: usize) -> Result<()> {
        if !self.tokens.mark("{")? {
            return Err(self.tokens.refuse("a subgraph needs its braces"));
        } else if depth > DEEPEST {
            return Err(self.tokens.refuse(format!("subgraphs may be at most {DEEPEST} deep")));
        }
        while !self.tokens.mark("}")? {
            if !self.tokens.mark(";")? && !self.tokens.mark(",")? {
                self.statement(subgraph, depth)?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, subgraph: usize, depth: usize) -> Result<()> {
        let word = self.tokens.word().unwrap_or_default();
        let is_for_edges = self.tokens.keyword("edge")?;
        if is_for_edges || self.tokens.keyword("node")? || self.tokens.keyword("graph")? {
            if !self.tokens.is_at("[") {
                return Err(self.keyword_as_vertex(word));
            }
            // A key among the defaults has no effect.
            return self.attributes(is_for_edges).map(drop);
        }
        let first = if self.tokens.is_at_name() {
            let name = self.tokens.name("a vertex")?;
            if self.tokens.mark("=")? {
                return self.tokens.name("a value").map(drop);
            }
            self.vertices(name, subgraph)?
        } else {
            self.side(subgraph, depth, "a vertex or `}`")?
        };
        let mut sides = vec![first];
        let operator = if self.heading.is_directed { "->" } else { "--" };
        while self.tokens.mark(operator)? {
            sides.push(self.side(subgraph, depth, "a vertex")?);
        }
        if self.tokens.is_at("->") || self.tokens.is_at("--") {
            let error = self.tokens.expected(&format!("`{operator}`"));
            return Err(error.with_hint("a `graph` has --, and a `digraph` has ->"));
        }
        let key = self.attributes(sides.len() > 1)?;
        for pair in sides.windows(2) {
            self.join(&pair[0], &pair[1], key.as_ref()).map_err(|error| on_line(self.tokens.line(), error))?;
        }
        Ok(())
    }

    fn keyword_as_vertex(&self, word: &str) -> Error {
        self.tokens.refuse(format!("`{word}` is a word of DOT, so as a vertex it needs quotes"))
    }

    fn side(&mut self, parent: usize, depth: usize, what: &str) -> Result<Side> {
        if self.tokens.is_at_name() {
            let name = self.tokens.name(what)?;
            return self.vertices(name, parent);
        }
        let has_keyword = self.tokens.keyword("subgraph")?;
        if !has_keyword && !self.tokens.is_at("{") {
            return Err(self
                .tokens
                .word()
                .map_or_else(|| self.tokens.expected(what), |word| self.keyword_as_vertex(word)));
        }
        let new = self.subgraphs.len();
        let subgraph = match self.tokens.is_at_name() {
            true => *self.named.entry((parent, self.tokens.name("a name")?)).or_insert(new),
            false => new,
        };
        if subgraph == new {
            self.subgraphs.push(Subgraph::default());
            self.subgraphs[parent].inner.push(new);
        }
        self.body(subgraph, depth + 1)?;
        Ok(Side::Subgraph(subgraph))
    }

    /// Reads vertices with commas between them, of which the first name was just read. Their ports are passed.
    fn vertices(&mut self, mut name: Cow<'a, str>, subgraph: usize) -> Result<Side> {
        let mut vertices = Vec::new();
        loop {
            let vertex = self.builder.vertex(&if name.is_empty() { "_".into() } else { normal(&name) });
            vertices.push(vertex.map_err(|error| on_line(self.tokens.line(), error))?);
            while self.tokens.mark(":")? {
                self.tokens.name("a port")?;
            }
            if !self.tokens.mark(",")? || !self.tokens.is_at_name() {
                break;
            }
            name = self.tokens.name("a vertex")?;
        }
        if subgraph != ROOT {
            self.subgraphs[subgraph].vertices.extend(&vertices);
        }
        Ok(Side::Vertices(vertices))
    }

    /// Reads any lists of attributes, and returns the key among them.
    fn attributes(&mut self, is_for_edges: bool) -> Result<Option<Cow<'a, str>>> {
        let mut key = None;
        while self.tokens.mark("[")? {
            while !self.tokens.mark("]")? {
                let name = self.tokens.name("an attribute or `]`")?;
                let value = if self.tokens.mark("=")? { self.tokens.name("a value")? } else { "".into() };
                match &*name {
                    "dir" if is_for_edges && self.edges == Edges::Directed && value != "forward" => {
                        let message = format!("with dir={}, an edge is drawn one way and leads another", brief(value));
                        let hint = "write each edge in the direction that a token moves";
                        return Err(self.tokens.refuse(message).with_hint(hint));
                    }
                    "style" => self.has_invisible |= is_for_edges && value.contains("invis"),
                    "key" => key = Some(value),
                    _ => {}
                }
                let _ = self.tokens.mark(",")? || self.tokens.mark(";")?;
            }
        }
        Ok(key)
    }

    /// Joins each vertex of one side to each of the other.
    fn join(&mut self, tails: &Side, heads: &Side, key: Option<&Cow<'a, str>>) -> Result<()> {
        let (tails, heads) = (self.members(tails)?, self.members(heads)?);
        let key = if self.heading.is_strict { Some(&Cow::Borrowed("")) } else { key };
        for &tail in tails.iter() {
            for &head in heads.iter() {
                self.step(1 + key.map_or(0, |key| key.len() / 8))?;
                let ends = if self.heading.is_directed { [tail, head] } else { [tail.min(head), tail.max(head)] };
                if key.is_none_or(|key| self.keyed.insert((ends, key.clone()))) {
                    self.builder.join([tail, head])?;
                }
            }
        }
        Ok(())
    }

    fn members<'s>(&mut self, side: &'s Side) -> Result<Cow<'s, [u32]>> {
        let mut waiting = match side {
            Side::Vertices(vertices) => return Ok(vertices.into()),
            Side::Subgraph(subgraph) => vec![*subgraph],
        };
        let mut members = Vec::new();
        while let Some(subgraph) = waiting.pop() {
            self.step(1 + self.subgraphs[subgraph].vertices.len())?;
            members.extend(&self.subgraphs[subgraph].vertices);
            waiting.extend(&self.subgraphs[subgraph].inner);
        }
        members.sort_unstable();
        members.dedup();
        Ok(members.into())
    }

    fn step(&mut self, steps: usize) -> Result<()> {
        let tired = || Error::new(ErrorKind::Size, "the edges between subgraphs are named too many times over");
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(tired)?;
        Ok(())
    }
}
