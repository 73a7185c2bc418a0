//! Geography: move a token to a new vertex, or in Edge Geography along a new edge.

mod matching;
#[cfg(test)]
mod tests;
mod tour;
mod walks;

use std::ops::Range;
use std::sync::Arc;

use self::tour::{Hop, Tour};
use crate::base::error::{Error, Flow, Result};
use crate::base::ground::Ground;
use crate::base::nimber::Nimber;
use crate::base::words::{brief, series};
use crate::engine::forest::{Forest, Sum};
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, StepTable, Theory, code};
use crate::syntax::Scanner;
use crate::syntax::graph::{self as notation, Edges};

const MOST_SHOWN: usize = 12;

pub(super) const ON_VERTICES: CatalogEntry = CatalogEntry {
    name: "geography",
    title: "Geography",
    summary: "move a token to a new vertex",
    rules: "Move the token along an edge, to a vertex where it has not been. The graph is given as for Node Kayles, \
            and `at` names the token's vertex. After `directed`, an edge leads only from its first end to its second.",
    examples: &["geography grid 3x3 at 1", "geography directed edges a-b b-c c-a b-d d-e c-e at a"],
    aliases: &["vertexgeography", "generalizedgeography", "generalisedgeography"],
    read: |_| Ok(Rule::named(Geography { uses_edges: false }, read_tour)),
};

pub(super) const ON_EDGES: CatalogEntry = CatalogEntry {
    name: "edge-geography",
    title: "Edge Geography",
    summary: "move a token along a new edge",
    rules: "Move the token along an edge that it has not used. It may come back to a vertex. The graph and the token \
            are given as for Geography, and there may be loops and parallel edges.",
    examples: &["edge-geography grid 3x3 at 1", "edge-geography directed edges a-b b-a b-c c-a a-c at a"],
    aliases: &[],
    read: |_| Ok(Rule::named(Geography { uses_edges: true }, read_tour)),
};

struct Geography {
    uses_edges: bool,
}

fn read_tour(game: &Geography, _: &Rule, scanner: &mut Scanner) -> Result<Arc<Tour>> {
    let is_directed = scanner.keyword("directed");
    let edges = match (is_directed, game.uses_edges) {
        (true, _) => Edges::Directed,
        (false, true) => Edges::Parallel,
        (false, false) => Edges::Simple,
    };
    let graph = notation::directed_or_not(scanner, edges, &["at"])?;
    if !scanner.keyword("at") {
        let hint = format!("say where the token is, as in `{} grid 3x3 at 0`", game.name());
        return Err(scanner.expected("`at`").with_hint(hint));
    }
    let start = scanner.next_token();
    match notation::vertices(scanner, &graph)?[..] {
        [at] => Ok(Tour::new(graph, at, is_directed, game.uses_edges)),
        _ => Err(Error::input(scanner.since(start), "Geography has just one token")
            .with_hint("for tokens on separate copies of the graph, join games with `+`")),
    }
}

/// Whether an edge, given by its place and its ends, is there after a move, and the vertices that are.
fn kept_after(tour: &Tour, hop: Hop) -> (impl Fn(u32, [u32; 2]) -> bool, impl Iterator<Item = u32>) {
    let is_kept = move |edge, ends: [u32; 2]| if tour.uses_edges { edge != hop.edge } else { !ends.contains(&tour.at) };
    (is_kept, tour.graph.vertices().filter(|&vertex| tour.uses_edges || vertex != tour.at))
}

/// The text of a position, from that of its graph, with the token on a vertex of the graph of `tour`.
fn written(tour: &Tour, graph: &str, at: u32) -> String {
    [if tour.is_directed { "directed " } else { "" }, graph, " at ", tour.graph.names.get(at)].concat()
}

impl Ruleset for Geography {
    type Position = Arc<Tour>;
    type Move = Hop;

    fn name(&self) -> String {
        if self.uses_edges { "edge-geography" } else { "geography" }.into()
    }

    fn describe(&self) -> String {
        let which = if self.uses_edges { " that it has not used" } else { ", to a vertex where it has not been" };
        format!("move the token along an edge{which}")
    }

    fn moves(&self, tour: &Arc<Tour>, moves: &mut Moves<Hop>) -> Flow {
        tour.hops().try_for_each(|hop| moves.add(hop))
    }

    fn play(&self, tour: &Arc<Tour>, &hop: &Hop) -> Arc<Tour> {
        let (is_kept, vertices) = kept_after(tour, hop);
        let left = tour.graph.left(is_kept, vertices);
        let at = left.counterpart(&tour.graph, hop.to);
        Tour::new(left, at, tour.is_directed, tour.uses_edges)
    }

    fn name_position(&self, tour: &Arc<Tour>) -> String {
        written(tour, &tour.graph.text(), tour.at)
    }

    fn name_move(&self, tour: &Arc<Tour>, hop: &Hop) -> String {
        format!("{} to {}", tour.graph.names.get(tour.at), tour.graph.names.get(hop.to))
    }

    fn describe_move(&self, tour: &Arc<Tour>, hop: &Hop) -> String {
        format!("move {}", self.name_move(tour, hop))
    }

    fn heap_bytes(&self, tour: &Arc<Tour>) -> usize {
        tour.graph.size().bytes() as usize
    }
}

impl Builtin for Geography {
    const VERBS: &[(&str, &str)] = &[("move", "moved")];

    fn game_value(&self, tour: &Arc<Tour>, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        tour.value(engines).map(|(value, ground)| (GameValue::Value(u64::from(value).into()), ground))
    }

    fn changing(&self, tour: &Arc<Tour>, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Hop>) -> Flow {
        let Some(target) = self.small_target(tour, change, engines)? else { return Ok(()) };
        for hop in tour.hops() {
            engines.work.spend(200)?;
            if tour.leaves(hop, target, engines)? {
                found(hop)?;
            }
        }
        Ok(())
    }

    fn wins_without_value(&self, tour: &Arc<Tour>, engines: &mut Engines) -> Result<bool> {
        Ok(tour.has_theorem()
            && tour.vertex_values().is_none()
            && tour.value_by_matchings(&mut engines.work)?.is_none()
            && !tour.is_small(&mut engines.work)?)
    }

    fn wins_by_theorem(&self, tour: &Arc<Tour>, engines: &mut Engines, found: &mut Receiver<Hop>) -> Flow {
        tour.wins(&mut engines.work)?.iter().try_for_each(|&hop| found(hop))
    }

    fn tree(&self, tour: &Arc<Tour>, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        let (walks, start) = tour.walks(false).map_err(Error::without_hint)?;
        // The search numbers the vertices in the order of the edges, which the text gives.
        let name = format!("{} {}", self.name(), self.name_position(tour));
        forest.of_pieces(&name, &walks, vec![start], engines).map(Some)
    }

    fn read_move(&self, tour: &Arc<Tour>, typed: &str, _: &mut Engines) -> Result<Vec<Hop>> {
        let named = notation::in_move(typed, &tour.graph, &[2, 1], &self.how_to_move(tour))?;
        let to = named[named.len() - 1];
        let [from_name, to_name] = [tour.at, to].map(|vertex| brief(tour.graph.names.get(vertex)));
        if named.len() == 2 && named[0] != tour.at {
            return Err(Error::illegal(format!("the token is at `{from_name}`")));
        }
        match tour.hops().find(|hop| hop.to == to) {
            Some(hop) => Ok(vec![hop]),
            None if to == tour.at => Err(Error::illegal(format!("the token is at `{to_name}` already"))),
            None => Err(Error::illegal(format!("no edge leads from `{from_name}` to `{to_name}`"))),
        }
    }

    fn how_to_move(&self, tour: &Arc<Tour>) -> String {
        let example = tour.hops().next().map_or("b".into(), |hop| brief(tour.graph.names.get(hop.to)));
        format!("where the token goes, as in `{example}`")
    }

    fn edit(&self, tour: &Arc<Tour>, start: &str, &hop: &Hop) -> Option<(Range<usize>, String)> {
        let (is_kept, vertices) = kept_after(tour, hop);
        Some((0..start.len(), written(tour, &tour.graph.text_left(is_kept, vertices), hop.to)))
    }

    fn theory(&self, tour: &Arc<Tour>, _: bool, engines: &mut Engines) -> Result<Theory> {
        let name = |vertex: u32| code(brief(tour.graph.names.get(vertex)));
        let text = format!("{} {}", self.name(), self.name_position(tour));
        if let Some(values) = tour.vertex_values() {
            let value = values[tour.at as usize];
            let rows = tour.hops().take(MOST_SHOWN).map(|hop| [name(hop.to), format!("${}$", values[hop.to as usize])]);
            let mut step = Step::new(StepKind::Reduction, format!("The value of {}", code(&text))).says(
                "The token can never come back to a vertex, so what it has used up makes no difference. Working back \
                 from the ends, a vertex's value is the mex of the values of the vertices that come next.",
            );
            if value > 0 || tour.hops().next().is_some() {
                step = step.shows(StepTable::new(["Next vertex", "Value"], rows));
            }
            let step = step.says(format!("The token is at {}, whose value is ${value}$.", name(tour.at)));
            return Ok(Theory { steps: vec![step.finding(&text, Vec::new(), u64::from(value).into())], settles: true });
        } else if !tour.has_theorem() {
            return Ok(Theory::default());
        }
        let theorem = Step::new(StepKind::Theorem, "Geography and matchings").says(
            "A matching is a set of edges with no common end. By the theorem of Fraenkel, Scheinerman and Ullman, the \
             player to move wins just when every maximum matching has an edge at the token. The winner always moves \
             along an edge of one such matching.",
        );
        let (at, wins) = (name(tour.at), tour.wins(&mut engines.work)?);
        let others = (wins.len() > MOST_SHOWN).then(|| "one of some others".into());
        let ends = series(wins.iter().take(MOST_SHOWN).map(|hop| name(hop.to)).chain(others), "or");
        let mut step = Step::new(StepKind::Reduction, format!("Matchings in {}", code(&text))).says(match wins {
            [] => format!("Some maximum matching has no edge at {at}, so the player to move loses. The value is $0$."),
            _ => format!("Every maximum matching joins {at} to {ends}, and each such move wins."),
        });
        let value = tour.value_by_matchings(&mut engines.work)?;
        if value == Some(1) {
            step = step.says("There is no other move, so the value is $mex{0} = 1$.");
        }
        if let Some(value) = value {
            step = step.finding(&text, Vec::new(), u64::from(value).into());
        }
        Ok(Theory { steps: vec![theorem, step], settles: value.is_some() })
    }

    fn picture<'a>(&'a self, tour: &'a Arc<Tour>) -> Picture<'a> {
        let tokens = std::slice::from_ref(&tour.at);
        Picture::Graph { graph: &tour.graph, is_directed: tour.is_directed, ground: &[], tokens }
    }

    fn touch(&self, tour: &Arc<Tour>, hop: &Hop) -> Touch {
        Touch::Vertices([tour.at, hop.to])
    }

    fn prompt(&self) -> Option<&'static str> {
        Some("Choose the token, and then where it goes.")
    }
}
