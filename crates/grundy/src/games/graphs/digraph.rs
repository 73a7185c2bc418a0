//! Tokens on a directed graph. With cycles, play may go on for ever.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::{Edges, Graph, Lists, notation};
use crate::ask::explain::{Step, StepKind, Table, Theory, code};
use crate::base::error::{Error, Flow, Result};
use crate::base::graph::Labels;
use crate::base::words::{brief, joined, shortened};
use crate::games::boards::Named;
use crate::model::engines::Engines;
use crate::model::term::{Component, Goal, MOST_READINGS, Term, TermMove, Worth};
use crate::render::picture::{Picture, Touch};
use crate::sum::loopy::{Loopy, Way};
use crate::sum::misere::{Forest, Sum};
use crate::syntax::Scanner;
use crate::{Ground, Nimber, Rule};

const MOST_SHOWN: usize = 24;
/// Each token as a component repeats the graph, so past this many bytes in all they stay together.
const LONGEST_SPLIT: usize = 1 << 20;

pub(crate) fn rule() -> Rule {
    let words = "slide one token along an edge, in its direction; play that never ends is a draw";
    Rule::new(Named { name: "digraph", words, read_start })
}

fn read_start(rule: &Rule, scanner: &mut Scanner) -> Result<Box<dyn Term>> {
    let (graph, text) = notation::graph(scanner, Edges::Directed, &["at"])?;
    if !scanner.keyword("at") {
        let hint = "say where the tokens are, as in `digraph edges a-b b-c at a`";
        return Err(scanner.expected("`at`").with_hint(hint));
    }
    let tokens = notation::vertices(scanner, &graph)?;
    let followers = graph.followers();
    let map =
        Map { rule: rule.clone(), opening: format!("digraph {text} at"), graph, followers, labels: OnceLock::new() };
    Ok(Box::new(Tokens::new(map.into(), tokens)))
}

struct Map {
    rule: Rule,
    /// The text before the tokens.
    opening: String,
    graph: Graph,
    followers: Lists,
    labels: OnceLock<Labels>,
}

struct Tokens {
    map: Arc<Map>,
    tokens: Vec<u32>,
    /// Where each token is in the text.
    starts: Vec<usize>,
    text: String,
}

impl Tokens {
    fn new(map: Arc<Map>, tokens: Vec<u32>) -> Self {
        let (mut text, mut starts) = (map.opening.clone(), Vec::new());
        for &token in &tokens {
            starts.push(text.len() + 1);
            text.extend([" ", map.graph.names.get(token)]);
        }
        Self { map, tokens, starts, text }
    }

    fn labels(&self, engines: &mut Engines) -> Result<&Labels> {
        if let Some(labels) = self.map.labels.get() {
            return Ok(labels);
        }
        let labels = Labels::new(self.map.graph.len(), &self.map.graph.edges, &mut engines.work)?;
        Ok(self.map.labels.get_or_init(|| labels))
    }

    /// Each as a token's place and where it goes. Tokens on one vertex are alike, and so are parallel edges.
    fn slides(&self) -> impl Iterator<Item = (usize, u32)> {
        let tokens = self.tokens.iter().enumerate().unique_by(|(_, vertex)| **vertex);
        tokens.flat_map(|(place, &from)| self.map.followers.of(from).iter().unique().map(move |&to| (place, to)))
    }

    fn sliding(&self, (place, to): (usize, u32)) -> TermMove {
        let ends = [self.tokens[place], to];
        let [from, to] = ends.map(|vertex| self.map.graph.names.get(vertex));
        let (name, start) = (format!("{from} to {to}"), self.starts[place]);
        TermMove {
            heap: None,
            words: format!("move {name}"),
            name,
            replaced: start..start + from.len(),
            replacement: to.into(),
            touch: Touch::Vertices(ends),
        }
    }

    /// The finite values of a vertex's followers.
    fn reached(&self, labels: &Labels, vertex: u32) -> BTreeSet<u32> {
        self.map.followers.of(vertex).iter().filter_map(|&to| labels.values[to as usize]).collect()
    }

    /// The slides that meet `way`, each after its rise in the counter, from the least.
    fn ranked(&self, way: Way, engines: &mut Engines) -> Result<Vec<(i64, (usize, u32))>> {
        let labels = self.labels(engines)?;
        let is = |value: u32, wanted: &Nimber| wanted.to_u64() == Some(value.into());
        let meets = |&(place, to): &(usize, u32)| match (
            way,
            labels.values[self.tokens[place] as usize],
            labels.values[to as usize],
        ) {
            (Way::Change(change), Some(old), Some(new)) => is(old ^ new, change),
            (Way::Escape(value), None, Some(new)) => is(new, value),
            (Way::Circle(value), None, None) => {
                !value.is_some_and(|value| self.reached(labels, to).into_iter().any(|reached| is(reached, value)))
            }
            _ => false,
        };
        let counter = |vertex: u32| i64::from(labels.counters[vertex as usize]);
        let ranked =
            self.slides().filter(meets).map(|(place, to)| (counter(to) - counter(self.tokens[place]), (place, to)));
        Ok(ranked.sorted_by_key(|(rise, _)| *rise).collect())
    }

    fn written_value(&self, labels: &Labels, vertex: u32) -> String {
        let infinite = || format!("∞({})", shortened(joined(self.reached(labels, vertex), ","), 24));
        format!("${}$", labels.values[vertex as usize].map_or_else(infinite, |value| value.to_string()))
    }
}

impl Loopy for Tokens {
    fn tokens(&self) -> &[u32] {
        &self.tokens
    }

    fn followers(&self, vertex: u32) -> &[u32] {
        self.map.followers.of(vertex)
    }

    fn can_circle(&self) -> bool {
        // For each vertex that has been entered, whether it is still on the path.
        let (mut is_open, mut path) = (vec![None; self.map.graph.len()], vec![(None, &self.tokens[..])]);
        while let Some((vertex, others)) = path.last_mut() {
            match others.split_off_first().map(|&next| (next, is_open[next as usize])) {
                Some((_, Some(true))) => return true,
                Some((_, Some(false))) => {}
                Some((next, None)) => {
                    is_open[next as usize] = Some(true);
                    path.push((Some(next), self.followers(next)));
                }
                None => {
                    vertex.iter().for_each(|&vertex: &u32| is_open[vertex as usize] = Some(false));
                    path.pop();
                }
            }
        }
        false
    }

    fn infinite_tokens(&self, engines: &mut Engines) -> Result<(Nimber, Vec<BTreeSet<u32>>)> {
        let labels = self.labels(engines)?;
        let finite =
            self.tokens.iter().filter_map(|&token| labels.values[token as usize]).fold(0, |xor, value| xor ^ value);
        let infinite = self.tokens.iter().filter(|&&token| labels.values[token as usize].is_none());
        Ok((u64::from(finite).into(), infinite.take(2).map(|&token| self.reached(labels, token)).collect()))
    }

    fn least_rise(&self, change: &Nimber, engines: &mut Engines) -> Result<i64> {
        Ok(self.ranked(Way::Change(change), engines)?.first().map_or(0, |(rise, _)| *rise))
    }

    fn ways(&self, way: Way, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        self.ranked(way, engines)?.into_iter().try_for_each(|(_, slide)| found(self.sliding(slide)))
    }
}

impl Term for Tokens {
    fn rule(&self) -> Rule {
        self.map.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn simplest(&self) -> String {
        Self::new(self.map.clone(), self.tokens.iter().copied().sorted().collect()).text
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)> {
        let (finite, infinite) = self.infinite_tokens(engines)?;
        Ok((if infinite.is_empty() { Worth::Value(finite) } else { Worth::Infinite }, Ground::Table))
    }

    fn loopy(&self) -> Option<&dyn Loopy> {
        Some(self)
    }

    fn tree(&self, forest: &mut Forest, engines: &mut Engines) -> Result<Sum> {
        forest.grow(&self.map.opening, self.tokens.iter().copied(), engines, |&vertex, moves, _| {
            self.followers(vertex).iter().for_each(|&to| moves.add([to]));
            Ok(0)
        })
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        match goal {
            Goal::Any { each } => self.slides().take(each).try_for_each(|slide| found(self.sliding(slide))),
            Goal::Change(change) => self.ways(Way::Change(change), engines, found),
            _ => Ok(()),
        }
    }

    fn read_move(&self, typed: &str, _: &mut Engines) -> Result<Vec<TermMove>> {
        let named = notation::in_move(typed, &self.map.graph, &[2, 1], self.how_to_move())?;
        let (from, to) = (named.first().filter(|_| named.len() == 2), named[named.len() - 1]);
        let fits =
            |&(place, reached): &(usize, u32)| reached == to && from.is_none_or(|&from| from == self.tokens[place]);
        let readings = Vec::from_iter(self.slides().filter(fits).take(MOST_READINGS).map(|slide| self.sliding(slide)));
        let name = |vertex: u32| brief(self.map.graph.names.get(vertex));
        Err(Error::illegal(match from {
            _ if !readings.is_empty() => return Ok(readings),
            Some(from) if !self.tokens.contains(from) => format!("there is no token at `{}`", name(*from)),
            Some(&from) => format!("no edge leads from `{}` to `{}`", name(from), name(to)),
            None => format!("no token can move to `{}`", name(to)),
        }))
    }

    fn how_to_move(&self) -> &'static str {
        "where the token is and where it goes, as in `a to b`"
    }

    fn components(&self) -> Vec<Component> {
        let component =
            |place, tokens: &[u32]| Component { place, term: Box::new(Self::new(self.map.clone(), tokens.into())) };
        if self.tokens.len() == 1 || self.tokens.len() * self.map.opening.len() > LONGEST_SPLIT {
            return vec![component(String::new(), &self.tokens)];
        }
        self.tokens.iter().zip(1..).map(|(&token, place)| component(format!("token {place}"), &[token])).collect()
    }

    fn theory(&self, _: bool, engines: &mut Engines) -> Result<Theory> {
        let (labels, graph) = (self.labels(engines)?, &self.map.graph);
        // A small graph is shown whole, in the order of the working.
        let is_small = graph.len() <= MOST_SHOWN;
        let shown = if is_small {
            Vec::from_iter(0..graph.len() as u32)
        } else {
            self.tokens.iter().copied().unique().take(MOST_SHOWN).collect()
        };
        let order = |&vertex: &u32| (labels.values[vertex as usize].is_none(), labels.counters[vertex as usize]);
        let rows = shown.into_iter().sorted_by_key(order).map(|vertex| {
            let followers = Vec::from_iter(self.map.followers.of(vertex).iter().unique().take(7));
            let values = followers.iter().take(6).map(|&&to| self.written_value(labels, to));
            let values = joined(values.chain((followers.len() > 6).then(|| "…".into())), ", ");
            [
                code(graph.names.get(vertex)),
                if values.is_empty() { "none".into() } else { values },
                self.written_value(labels, vertex),
            ]
        });
        let step = Step::new(StepKind::Theorem, "The values of the vertices").says(match labels.values.contains(&None) {
            false => "A vertex's value is the mex of the values that its edges lead to.",
            true => {
                "By Smith's rule, a vertex has the mex $m$ of the finite values that its edges lead to, provided that \
                 from each other vertex that they lead to, a token can go on to one that already has the value $m$. The \
                 vertices that never get a value are infinite. Such a one is written $∞(K)$, where $K$ holds the finite \
                 values that it leads to."
            }
        });
        let step = step.shows(Table::new([if is_small { "Vertex" } else { "Token at" }, "Leads to", "Value"], rows));
        Ok(Theory { steps: vec![step], settles: true })
    }

    fn picture(&self) -> Picture<'_> {
        Picture::Graph { graph: &self.map.graph, is_directed: true, ground: &[], tokens: &self.tokens }
    }
}
