//! Node Kayles and Arc Kayles.

mod piece;

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use self::piece::{Kayles, LARGEST_SEARCHED, Piece, Remains, Shape};
use super::{Edges, Graph, Lists, notation};
use crate::ask::checkpoint::Reader;
use crate::ask::explain::{Step, StepKind, Theory};
use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::words::{brief, plural};
use crate::engine::search::Searcher;
use crate::games::boards::Named;
use crate::model::engines::Engines;
use crate::model::engines::Store;
use crate::model::term::{Component, Goal, Term, TermMove, Worth};
use crate::render::picture::{Picture, Touch};
use crate::sum::misere::{Forest, Sum};
use crate::syntax::Scanner;
use crate::{Ground, Rule};

pub(crate) fn on_nodes() -> Rule {
    let words = "take a vertex, with all its neighbours";
    Rule::new(Named { name: "node-kayles", words, read_start: read_start::<false> })
}

pub(crate) fn on_arcs() -> Rule {
    Rule::new(Named { name: "arc-kayles", words: "take an edge, with both its ends", read_start: read_start::<true> })
}

fn read_start<const ARCS: bool>(rule: &Rule, scanner: &mut Scanner) -> Result<Box<dyn Term>> {
    let (graph, text) = notation::graph(scanner, Edges::Simple, &["+"])?;
    Ok(Box::new(Standing::<ARCS>::new(rule, graph, &text)))
}

struct Standing<const ARCS: bool> {
    rule: Rule,
    graph: Graph,
    text: String,
    parts: OnceLock<Parts>,
}

/// The components of a graph.
struct Parts {
    neighbours: Lists,
    /// The vertices of each. Those of a path are in its order.
    members: Lists,
    shapes: Vec<Option<Shape>>,
    /// For each vertex, its component and its place there.
    places: Vec<(u32, u32)>,
}

impl Parts {
    fn new(graph: &Graph, has_loops: bool) -> Self {
        let links = || graph.edges.iter().filter(|[a, b]| has_loops || a != b).flat_map(|&[a, b]| [(a, b), (b, a)]);
        let neighbours = Lists::new(graph.len(), links).simplified();
        let (mut members, mut places) = (Lists { starts: vec![0], items: Vec::new() }, vec![(0, 0); graph.len()]);
        let (mut remains, mut found, mut shapes) = (Remains::new(&neighbours), Vec::new(), Vec::new());
        for first in 0..graph.len() as u32 {
            remains.component(first, &mut found);
            // The last to be reached in a path is an end.
            let Some(&last) = found.last() else { continue };
            remains.unsee(&found);
            remains.component(last, &mut found);
            found.iter().zip(0..).for_each(|(&vertex, place)| places[vertex as usize] = (shapes.len() as u32, place));
            shapes.push(remains.shape(&found));
            members.items.extend(&found);
            members.starts.push(members.items.len() as u32);
        }
        Self { neighbours, members, shapes, places }
    }

    fn size(&self, part: u32) -> usize {
        self.members.of(part).iter().map(|&vertex| 1 + self.neighbours.of(vertex).len()).sum()
    }
}

impl<const ARCS: bool> Standing<ARCS> {
    fn new(rule: &Rule, graph: Graph, text: &str) -> Self {
        Self { rule: rule.clone(), graph, text: format!("{rule} {text}"), parts: OnceLock::new() }
    }

    fn parts(&self) -> &Parts {
        self.parts.get_or_init(|| Parts::new(&self.graph, ARCS))
    }

    /// A path is a heap of one of Dawson's games, whose periods are proved.
    fn game(engines: &mut Engines) -> Result<Kayles<ARCS>> {
        let dawson: Rule = if ARCS { "0.07" } else { "0.137" }.parse()?;
        Ok(Kayles { paths: Some(engines.facts(dawson.recipe()?, u32::MAX)?) })
    }

    fn piece(&self, game: &Kayles<ARCS>, remains: &mut Remains, part: u32) -> Result<Piece> {
        let (parts, members) = (self.parts(), self.parts().members.of(part));
        if (parts.shapes[part as usize].is_none() || game.paths.is_none()) && parts.size(part) > LARGEST_SEARCHED {
            let message = format!(
                "a component of {} vertices with no formula is far out of the reach of any search",
                members.len()
            );
            return Err(Error::new(ErrorKind::Size, message));
        }
        Ok(game.piece(remains, &mut members.to_vec()))
    }

    /// Parallel edges are one move.
    fn all_moves(&self) -> impl Iterator<Item = [u32; 2]> {
        let mut seen = HashSet::new();
        let edges = self.graph.edges.iter().copied().take_while(|_| ARCS);
        let vertices = (0..self.graph.len() as u32).take_while(|_| !ARCS);
        edges.filter(move |&[a, b]| seen.insert([a.min(b), a.max(b)])).chain(vertices.map(|vertex| [vertex; 2]))
    }

    fn taking(&self, ends: [u32; 2]) -> TermMove {
        let (graph, mut is_left) = (&self.graph, vec![true; self.graph.len()]);
        Kayles::<ARCS>::taken(&self.parts().neighbours, ends).for_each(|vertex| is_left[vertex as usize] = false);
        let is_kept = |_, edge: [u32; 2]| edge.iter().all(|&end| is_left[end as usize]);
        let left = graph.written(is_kept, (0..graph.len() as u32).filter(|&vertex| is_left[vertex as usize]));
        let [a, b] = ends.map(|end| graph.names.get(end));
        let name = if ARCS { format!("edge {a}-{b}") } else { format!("vertex {a}") };
        let replacement = format!("{} {left}", self.rule);
        let touch = if ARCS { Touch::Between(ends) } else { Touch::Vertices(ends) };
        TermMove { heap: None, words: format!("take {name}"), name, replaced: 0..self.text.len(), replacement, touch }
    }

    /// The value that a move leaves of a component with a formula.
    fn formula_after(&self, game: &Kayles<ARCS>, shape: Shape, ends: [u32; 2]) -> u32 {
        let (parts, [(part, one), (_, other)]) = (self.parts(), ends.map(|end| self.parts().places[end as usize]));
        let (len, reach) = (parts.members.of(part).len(), usize::from(!ARCS));
        match shape {
            Shape::Path => {
                let sides = [one.min(other) as usize, len - 1 - one.max(other) as usize];
                sides.into_iter().fold(0, |xor, side| xor ^ game.path(side.saturating_sub(reach)))
            }
            Shape::Cycle => game.path(len - 2 - reach),
            Shape::Complete if ARCS => game.formula(shape, len - 2),
            Shape::Star if !ARCS && parts.neighbours.of(ends[0]).len() == 1 => len as u32 % 2,
            _ => 0,
        }
    }
}

pub(crate) fn restore<const ARCS: bool>(input: &mut Reader, engines: &mut Engines) -> Result<Box<dyn Store>> {
    Searcher::restore(Standing::<ARCS>::game(engines)?, input, &mut engines.work)
}

impl<const ARCS: bool> Term for Standing<ARCS> {
    fn rule(&self) -> Rule {
        self.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)> {
        let (parts, game) = (self.parts(), Self::game(engines)?);
        let mut remains = Remains::new(&parts.neighbours);
        let pieces = (0..parts.members.len() as u32).map(|part| self.piece(&game, &mut remains, part));
        let pieces = pieces.collect::<Result<Vec<_>>>()?;
        let value = engines.stored(|| Searcher::new(game), |search, work| search.value(&pieces, work))?;
        let ground = if parts.shapes.contains(&None) { Ground::Search } else { Ground::Formula };
        Ok((Worth::Value(u64::from(value).into()), ground))
    }

    fn tree(&self, forest: &mut Forest, engines: &mut Engines) -> Result<Sum> {
        let (game, parts) = (Kayles::<ARCS> { paths: None }, self.parts());
        let mut remains = Remains::new(&parts.neighbours);
        let pieces = (0..parts.members.len() as u32).map(|part| self.piece(&game, &mut remains, part));
        forest.of_pieces(&self.rule.to_string(), &game, pieces.collect::<Result<_>>()?, engines)
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let change = match goal {
            Goal::Any { each } => return self.all_moves().take(each).try_for_each(|ends| found(self.taking(ends))),
            Goal::Change(change) => change.to_u64().and_then(|change| u32::try_from(change).ok()),
            _ => None,
        };
        let Some(change) = change else { return Ok(()) };
        let (parts, game) = (self.parts(), Self::game(engines)?);
        let (mut remains, mut values) = (Remains::new(&parts.neighbours), HashMap::new());
        self.all_moves().try_for_each(|ends| {
            engines.work.spend(200)?;
            let part = parts.places[ends[0] as usize].0;
            let members = parts.members.of(part);
            let meets = match parts.shapes[part as usize] {
                Some(shape) => self.formula_after(&game, shape, ends) == game.formula(shape, members.len()) ^ change,
                None => {
                    let piece =
                        (!values.contains_key(&part)).then(|| self.piece(&game, &mut remains, part)).transpose()?;
                    let left = game.after(&mut remains, members, ends, &mut Vec::new());
                    engines.stored(
                        || Searcher::new(game.clone()),
                        |search, work| {
                            if let Some(piece) = piece {
                                values.insert(part, search.value(&[piece], work)?);
                            }
                            search.has_value(&left, values[&part] ^ change, work)
                        },
                    )?
                }
            };
            if meets { found(self.taking(ends)) } else { Ok(()) }
        })
    }

    fn read_move(&self, typed: &str, _: &mut Engines) -> Result<Vec<TermMove>> {
        let named = notation::in_move(typed, &self.graph, &[1 + usize::from(ARCS)], self.how_to_move())?;
        let [a, b] = [named[0], named[named.len() - 1]];
        let ends = self.all_moves().find(|&ends| ends == [a, b] || ends == [b, a]);
        Ok(vec![self.taking(ends.ok_or_else(|| notation::no_edge(&self.graph, [a, b]))?)])
    }

    fn how_to_move(&self) -> &'static str {
        if ARCS { "the ends of the edge to take, as in `edge 1-2`" } else { "the vertex to take, as in `vertex 3`" }
    }

    fn components(&self) -> Vec<Component> {
        let (parts, graph) = (self.parts(), &self.graph);
        let edges = graph.edges.iter().zip(0..);
        let edges =
            Lists::new(parts.members.len(), || edges.clone().map(|(edge, at)| (parts.places[edge[0] as usize].0, at)));
        let component = |part: u32| {
            let members = parts.members.of(part).iter().copied();
            let piece = graph.part(edges.of(part).iter().map(|&edge| graph.edges[edge as usize]), members);
            let (place, text) = match parts.members.len() {
                1 => (String::new(), self.start().into()),
                _ => (format!("the component of {}", brief(piece.names.get(0))), piece.whole()),
            };
            Component { place, term: Box::new(Self::new(&self.rule, piece, &text)) }
        };
        (0..parts.members.len() as u32).filter(|&part| !ARCS || !edges.of(part).is_empty()).map(component).collect()
    }

    fn theory(&self, _: bool, engines: &mut Engines) -> Result<Theory> {
        let [Some(shape)] = self.parts().shapes[..] else { return Ok(Theory::default()) };
        let (game, len) = (Self::game(engines)?, self.graph.len());
        let (value, left) = (game.formula(shape, len), len.saturating_sub(if ARCS { 2 } else { 3 }));
        let why = match (shape, ARCS) {
            (Shape::Path, _) => {
                let heap = format!("{} {len}", if ARCS { "dawsons-kayles" } else { "dawsons-chess" });
                format!("This is a path, so it plays as `{heap}`, a game with a proved period. Its value is ${value}$.")
            }
            (Shape::Cycle, _) => {
                format!(
                    "Every move in this cycle leaves `path {left}`, so its value is $mex{{{}}} = {value}$.",
                    game.path(left)
                )
            }
            (Shape::Complete, true) => format!(
                "Any two vertices are joined, so play lasts just {}, and the value is ${} mod 2 = {value}$.",
                plural(len / 2, "move"),
                len / 2
            ),
            (Shape::Star, false) => format!(
                "The centre of this star leaves nothing, and a leaf leaves {} lone vertices. So its value is $mex{{{}}} = {value}$.",
                len - 2,
                if value == 2 { "0, 1" } else { "0" }
            ),
            _ => "Any move ends the play, so the value is $mex{0} = 1$.".into(),
        };
        let kind = if shape == Shape::Path { StepKind::Theorem } else { StepKind::Reduction };
        let step = Step::new(kind, format!("The value of {}", crate::ask::explain::code(&self.text)))
            .says(why)
            .finding(&self.text, Vec::new(), u64::from(value).into());
        Ok(Theory { steps: vec![step], settles: true })
    }

    fn picture(&self) -> Picture<'_> {
        Picture::Graph { graph: &self.graph, is_directed: false, ground: &[], tokens: &[] }
    }
}
