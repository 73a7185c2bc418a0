//! Reads the positions after `from`, under a rule on lists, words, sets or graphs.

use std::ops::Range;

use super::wrong_arity;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::graph::NumberedGraph;
use crate::base::words::brief;
use crate::engine::typed::tree::{Kind, Tree, Value, Variable};
use crate::syntax::Scanner;
use crate::syntax::expr::{close, quoted};
use crate::syntax::graph::vertex_number;
use crate::syntax::names::{keyword, next_name};
use crate::syntax::number::number;

/// In all the positions of one start. Ranges and repeats let short text ask for many.
const MOST_MEMBERS: usize = 4_000_000;
const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];

/// Reads positions up to `+` or the end, each with a value for every variable. `[]` is no position at all.
pub(crate) fn starts(scanner: &mut Scanner, rule: &Tree) -> Result<Vec<Vec<Value>>> {
    let mut reader = Starts { scanner, rule, members: 0 };
    let start = reader.scanner.next_token();
    if !reader.scanner.eat('[') {
        return reader.positions(None);
    }
    let opened = reader.scanner.since(start);
    if reader.scanner.symbol("]") {
        return Ok(Vec::new());
    }
    // Square brackets hold several positions, or else they are the brackets of the first.
    let several = reader.positions(Some("]")).and_then(|all| close(reader.scanner, opened, "]").map(|()| all));
    if several.is_ok() && reader.is_at_end(None) {
        return several;
    }
    reader.scanner.go_to(start);
    reader.members = 0;
    reader.positions(None).map_err(|error| several.err().unwrap_or(error))
}

/// Reads one position.
pub(crate) fn one_position(scanner: &mut Scanner, rule: &Tree) -> Result<Vec<Value>> {
    Starts { scanner, rule, members: 0 }.position(true)
}

struct Starts<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    rule: &'s Tree,
    members: usize,
}

impl<'s> Starts<'s, '_> {
    fn is_at_end(&mut self, closing: Option<&str>) -> bool {
        self.scanner.next_token();
        matches!(self.scanner.peek(), None | Some('+')) || closing.is_some_and(|closing| self.scanner.is_next(closing))
    }

    fn separator(&mut self) {
        let _ = self.scanner.symbol(",") || self.scanner.symbol(";");
    }

    /// Passes an opening bracket, and gives where it is and what closes it.
    fn open(&mut self) -> Option<(Range<usize>, &'static str)> {
        let start = self.scanner.next_token();
        let (_, closing) = BRACKETS.into_iter().find(|(opening, _)| self.scanner.symbol(opening))?;
        Some((self.scanner.since(start), closing))
    }

    fn spend(&mut self, members: usize, start: usize) -> Result<()> {
        self.members = self.members.saturating_add(members);
        if self.members <= MOST_MEMBERS {
            return Ok(());
        }
        let message = format!("a start may hold at most {MOST_MEMBERS} numbers and letters");
        Err(Error::new(ErrorKind::Size, message).at(self.scanner.since(start)))
    }

    fn positions(&mut self, closing: Option<&str>) -> Result<Vec<Vec<Value>>> {
        let mut positions = Vec::new();
        while positions.is_empty() || !self.is_at_end(closing) {
            let start = self.scanner.next_token();
            positions.push(self.position(positions.is_empty())?);
            self.spend(1, start)?;
            self.separator();
        }
        Ok(positions)
    }

    /// Only a position that `is_first` may leave out its brackets, and it then runs to the end.
    fn position(&mut self, is_first: bool) -> Result<Vec<Value>> {
        let (start, variables) = (self.scanner.next_token(), &self.rule.variables);
        if let [only] = &variables[..]
            && (only.kind != Kind::Number || !self.scanner.is_next("("))
        {
            return Ok(vec![self.value(only, is_first)?]);
        }
        let opened = if self.scanner.is_next("{") { None } else { self.open() };
        let closing = opened.as_ref().map(|(_, closing)| *closing);
        let hint = || format!("write each position in brackets, as in `{}`", example(variables));
        if opened.is_none() && !is_first {
            return Err(self.scanner.expected("`(`").with_hint(hint()));
        }
        let mut values = Vec::new();
        for variable in variables {
            if !values.is_empty() && self.is_at_end(closing) {
                return Err(wrong_arity(self.scanner.since(start), values.len(), variables.len()).with_hint(hint()));
            }
            values.push(
                self.value(variable, false)
                    .map_err(|error| if error.hint().is_some() { error } else { error.with_hint(hint()) })?,
            );
            self.separator();
        }
        if !self.is_at_end(closing) {
            let what = format!(
                "the end of the position, which has {}",
                crate::base::words::plural(values.len(), "coordinate")
            );
            let hint = if values.len() == 1 { "write several positions without brackets".into() } else { hint() };
            return Err(self.scanner.expected(&what).with_hint(hint));
        } else if let Some((opened, closing)) = opened {
            close(self.scanner, opened, closing)?;
        }
        Ok(values)
    }

    fn value(&mut self, variable: &Variable, may_be_bare: bool) -> Result<Value> {
        match variable.kind {
            Kind::Number => self.number(variable).map(Value::Number),
            Kind::Word => self.word(),
            Kind::List | Kind::Heaps => {
                let start = self.scanner.next_token();
                let once = self.members(variable, may_be_bare)?;
                let mut members = self.repeated(once, start)?;
                if variable.kind == Kind::Heaps {
                    members.retain(|member| *member != Value::Number(0));
                    members.sort_unstable();
                }
                Ok(Value::List(members))
            }
            Kind::Set | Kind::Pairs => {
                let mut members = self.set(variable, may_be_bare)?;
                while self.scanner.symbol("-") {
                    let removed = self.set(variable, false)?;
                    members.retain(|member| removed.binary_search(member).is_err());
                }
                Ok(Value::Set(members))
            }
        }
    }

    fn named_graph(&self) -> Option<&'s NumberedGraph> {
        self.rule.graph.as_deref().filter(|graph| graph.is_named)
    }

    /// Reads a number, or a vertex by its name.
    fn number(&mut self, variable: &Variable) -> Result<i64> {
        let start = self.scanner.next_token();
        let is_numeral = self.scanner.peek().is_some_and(|c| c.is_ascii_digit());
        if let Some(graph) = self.named_graph().filter(|_| variable.holds_vertices || !is_numeral) {
            let vertex = vertex_number(self.scanner, graph);
            if vertex.is_ok() || !is_numeral {
                return vertex;
            }
            // A rule may use a number past the vertices for "nowhere", and that prints as it is.
            self.scanner.go_to(start);
            return self.plain_number().ok().filter(|&number| graph.vertex(number).is_none()).map_or(vertex, Ok);
        }
        self.plain_number()
    }

    fn plain_number(&mut self) -> Result<i64> {
        let start = self.scanner.next_token();
        let found = i64::try_from(number(self.scanner, "a number")?);
        found.map_err(|_| {
            Error::new(ErrorKind::Size, "under this rule, a number must fit in 64 bits").at(self.scanner.since(start))
        })
    }

    /// A shell takes the quotation marks away, so a simple word needs none.
    fn word(&mut self) -> Result<Value> {
        let start = self.scanner.next_token();
        let word = match quoted(self.scanner)? {
            Some(word) => word,
            None => {
                let bare =
                    self.scanner.take_while(|c| !c.is_whitespace() && !c.is_control() && !"+*,;()[]{}\"'".contains(c));
                if bare.is_empty() || matches!(self.scanner.peek(), Some('+' | '*' | '"' | '\'')) {
                    self.scanner.go_to(start);
                    return Err(self.scanner.expected("a word").with_hint("put it in quotes, as in `from \"abc\"`"));
                }
                bare.to_owned()
            }
        };
        self.spend(word.chars().count(), start)?;
        self.repeated(word.chars().collect(), start).map(Value::Word)
    }

    /// Reads the `*20` of `"1"*20` or `(1,)*20`, if it comes next.
    fn repeated<T: Clone>(&mut self, once: Vec<T>, start: usize) -> Result<Vec<T>> {
        if !self.scanner.symbol("*") {
            return Ok(once);
        }
        let times = usize::try_from(number(self.scanner, "a number of times")?).unwrap_or(usize::MAX);
        let length = once.len().saturating_mul(times);
        self.spend(length, start)?;
        Ok(once.into_iter().cycle().take(length).collect())
    }

    /// In rising order, and without repeats.
    fn set(&mut self, variable: &Variable, may_be_bare: bool) -> Result<Vec<Value>> {
        let start = self.scanner.next_token();
        if let Some(members) = self.whole_graph(variable)? {
            return Ok(members);
        }
        let mut members = self.members(variable, may_be_bare && variable.kind == Kind::Set)?;
        members.sort_unstable();
        let listed = members.len();
        members.dedup();
        if members.len() < listed {
            let typed = brief(self.scanner.slice(self.scanner.since(start)));
            self.scanner.note(format!("`{typed}` is read as a set, which holds each member once; `heaps` may repeat"));
        }
        Ok(members)
    }

    /// Reads `all`, `V` or `E`, if one comes next and is not the name of a vertex in a list without braces.
    fn whole_graph(&mut self, variable: &Variable) -> Result<Option<Vec<Value>>> {
        let start = self.scanner.next_token();
        let word = next_name(self.scanner);
        let is_letter = self.scanner.peek().is_some_and(|c| matches!(c, 'V' | 'E')) && word.len() == 1;
        let is_vertex =
            self.named_graph().is_some_and(|graph| graph.graph.names.find(&word.to_ascii_uppercase()).is_some());
        if word != "all" && (!is_letter || (is_vertex && variable.kind == Kind::Set)) {
            return Ok(None);
        }
        keyword(self.scanner, &word);
        let span = self.scanner.since(start);
        let Some(graph) = &self.rule.graph else {
            return Err(Error::input(span, "this rule has no graph")
                .with_hint("end it with `on GRAPH`, or list the members, as in `{1..12}`"));
        };
        let members = match (variable.kind, &*word) {
            (Kind::Set, "all" | "v") => Vec::from_iter(graph.numbers().iter().map(|&vertex| Value::Number(vertex))),
            (Kind::Pairs, "all" | "e") => {
                graph.pairs().map(|pair| Value::List(pair.map(Value::Number).into())).collect()
            }
            (Kind::Set, _) => {
                let error = Error::input(
                    span,
                    format!("the rule uses `{}` as a set of numbers, and not of edges", brief(&variable.name)),
                );
                return Err(error
                    .with_hint(format!("name the two ends of an edge, as in `for u,v in {}`", brief(&variable.name))));
            }
            _ => {
                let error = Error::input(span, format!("the rule uses `{}` as a set of pairs", brief(&variable.name)));
                return Err(error.with_hint("the set of all the edges is `E`"));
            }
        };
        self.spend(members.len(), start)?;
        Ok(Some(members))
    }

    /// Reads the members of a list or a set, in the order typed.
    fn members(&mut self, variable: &Variable, may_be_bare: bool) -> Result<Vec<Value>> {
        let opened = self.open();
        let closing = opened.as_ref().map_or("]", |(_, closing)| closing);
        if opened.is_none() && (!may_be_bare || self.is_at_end(Some(closing))) {
            let (what, example) = (variable.kind.ty(), example(&self.rule.variables));
            return Err(self
                .scanner
                .expected(&what.to_string())
                .with_hint(format!("it needs its brackets, as in `{example}`")));
        }
        let mut members = Vec::new();
        while !self.is_at_end(Some(closing)) {
            let start = self.scanner.at();
            if variable.kind == Kind::Pairs {
                members.push(self.pair(variable)?);
            } else {
                self.numbers(variable, &mut members)?;
            }
            self.spend(1, start)?;
            self.separator();
        }
        if let Some((opened, closing)) = opened {
            close(self.scanner, opened, closing)?;
        }
        Ok(members)
    }

    /// Reads a number or a range.
    fn numbers(&mut self, variable: &Variable, members: &mut Vec<Value>) -> Result<()> {
        let start = self.scanner.at();
        if self.scanner.peek() == Some('(') && variable.kind == Kind::Set {
            let error = self.scanner.expected("a number");
            return Err(error.with_hint(format!(
                "for a set of pairs, the rule must take them apart, as in `for a,b in {}`",
                brief(&variable.name)
            )));
        }
        let least = self.number(variable)?;
        let most = if self.scanner.symbol("..") { self.number(variable)? } else { least };
        if self.scanner.peek().is_some_and(|c| "-*/%".contains(c)) {
            let error = self.scanner.refuse(start, "expected a number, not a calculation");
            return Err(error.with_hint("write a range as `1..6`, and a repeated number as `(1,)*6`"));
        }
        // `{1..0}` is empty, as in a rule, so that a family of starts may begin with nothing.
        if most < least - 1 {
            return Err(
                Error::input(self.scanner.since(start), "this range is empty").with_hint("put its lesser end first")
            );
        }
        self.spend(usize::try_from((most - least).max(0)).unwrap_or(usize::MAX), start)?;
        members.extend((least..=most).map(Value::Number));
        Ok(())
    }

    /// Reads `(1,2)`, or the edge `1-2`, whose ends are put in the order in which `E` has them.
    fn pair(&mut self, variable: &Variable) -> Result<Value> {
        let start = self.scanner.next_token();
        let opened = self.open();
        let first = self.number(variable)?;
        if !self.scanner.symbol(if opened.is_some() { "," } else { "-" }) {
            return Err(self
                .scanner
                .refuse(start, "expected a pair")
                .with_hint("the rule takes the members apart, so write `{(1,2), (2,3)}`"));
        }
        let mut pair = [first, self.number(variable)?];
        match opened {
            Some((opened, closing)) => close(self.scanner, opened, closing)?,
            None if self.rule.graph.as_ref().is_some_and(|graph| !graph.is_directed) => pair.sort_unstable(),
            None => {}
        }
        Ok(Value::List(pair.map(Value::Number).into()))
    }
}

/// A position of these variables, for a hint.
fn example(variables: &[Variable]) -> String {
    let mut values = Vec::from_iter(variables.iter().map(|variable| match variable.kind {
        Kind::Number => "5",
        Kind::List | Kind::Heaps => "(3,1,2)",
        Kind::Word => "\"abc\"",
        Kind::Set => "{1,2,5}",
        Kind::Pairs => "{(1,2),(2,3)}",
    }));
    if values.len() == 1 { values.remove(0).into() } else { format!("({})", values.join(",")) }
}
