//! Green Hackenbush: cut an edge, and whatever no longer reaches the ground falls.

mod bush;
mod chains;

use std::sync::OnceLock;

use itertools::Itertools;

use self::bush::Bush;
use super::{Edges, Graph, Lists, notation};
use crate::ask::explain::{Step, StepKind, Table, Theory, code};
use crate::base::error::{Error, Flow, Result};
use crate::base::words::{brief, joined, plural};
use crate::games::boards::Named;
use crate::model::engines::Engines;
use crate::model::term::{Component, Goal, Term, TermMove, Worth};
use crate::render::picture::{Picture, Touch};
use crate::syntax::{Scanner, plain};
use crate::{Ground, Rule};

const MOST_SHOWN: usize = 24;

pub(crate) fn rule() -> Rule {
    let words = "cut an edge; whatever no longer reaches the ground falls away";
    Rule::new(Named { name: "hackenbush", words, read_start })
}

fn read_start(rule: &Rule, scanner: &mut Scanner) -> Result<Box<dyn Term>> {
    let start = scanner.next_token();
    let (graph, text) = notation::graph(scanner, Edges::Parallel, &["ground"])?;
    let ground = if scanner.keyword("ground") {
        notation::vertices(scanner, &graph)?.into_iter().unique().collect()
    } else {
        let error = || {
            Error::input(scanner.since(start), "the ground is vertex 0 unless it is named, and there is no vertex 0")
        };
        let first = if graph.len() == 0 { "1".into() } else { brief(graph.names.get(0)) };
        vec![
            graph
                .names
                .find("0")
                .ok_or_else(|| error().with_hint(format!("name it after the graph, as in `ground {first}`")))?,
        ]
    };
    let plant = Plant::new(rule, graph, &text, ground);
    match plant.graph.edges.iter().filter(|edge| !plant.bush().stands(edge[0])).count() {
        0 => {}
        fallen => scanner.note(format!("the ground does not hold {}, which can never be cut", plural(fallen, "edge"))),
    }
    Ok(Box::new(plant))
}

struct Plant {
    rule: Rule,
    graph: Graph,
    ground: Vec<u32>,
    text: String,
    bush: OnceLock<Bush>,
}

fn written(graph: &Graph, text: &str, ground: &[u32]) -> String {
    match joined(ground.iter().map(|&vertex| graph.names.get(vertex)), " ") {
        names if names == "0" => format!("hackenbush {text}"),
        names => format!("hackenbush {text} ground {names}"),
    }
}

impl Plant {
    fn new(rule: &Rule, graph: Graph, text: &str, ground: Vec<u32>) -> Self {
        Self { rule: rule.clone(), text: written(&graph, text, &ground), graph, ground, bush: OnceLock::new() }
    }

    fn bush(&self) -> &Bush {
        self.bush.get_or_init(|| Bush::new(&self.graph, &self.ground))
    }

    fn between(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = u32> {
        self.graph
            .edges
            .iter()
            .zip(0..)
            .filter(move |(ends, _)| **ends == [a, b] || **ends == [b, a])
            .map(|(_, edge)| edge)
    }

    /// Parallel edges are told apart by a number.
    fn name(&self, edge: u32) -> String {
        match self.between(self.graph.edges[edge as usize]).take_while(|&other| other < edge).count() {
            0 => format!("edge {}", self.graph.edge_name(edge)),
            before => format!("edge {} #{}", self.graph.edge_name(edge), before + 1),
        }
    }

    fn cutting(&self, cut: u32) -> TermMove {
        let (graph, stands) = (&self.graph, self.bush().standing_after(cut));
        let left = graph.written(|edge, ends| edge != cut && stands(ends[0]), self.ground.iter().copied());
        let (name, replacement) = (self.name(cut), written(graph, &left, &self.ground));
        TermMove {
            heap: None,
            words: format!("cut {name}"),
            name,
            replaced: 0..self.text.len(),
            replacement,
            touch: Touch::Edge(cut),
        }
    }
}

impl Term for Plant {
    fn rule(&self) -> Rule {
        self.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn worth(&self, _: &mut Engines) -> Result<(Worth, Ground)> {
        Ok((Worth::Value(u64::from(self.bush().value()).into()), Ground::Formula))
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let standing = self.graph.edges.iter().zip(0..).filter(|(ends, _)| self.bush().stands(ends[0]));
        let cuts = match goal {
            Goal::Any { each } => standing.map(|(_, edge)| edge).take(each).collect(),
            Goal::Change(change) => change
                .to_u64()
                .and_then(|change| change.try_into().ok())
                .map_or(Vec::new(), |change| self.bush().cuts(change)),
            _ => Vec::new(),
        };
        cuts.into_iter().try_for_each(|cut| {
            engines.work.spend(100 * self.graph.edges.len() as u64)?;
            found(self.cutting(cut))
        })
    }

    fn read_move(&self, typed: &str, _: &mut Engines) -> Result<Vec<TermMove>> {
        let (ends, which) = typed.split_once(|c| plain(c) == '#').unwrap_or((typed, "1"));
        let named = notation::in_move(ends, &self.graph, &[2], self.how_to_move())?;
        let edges = Vec::from_iter(self.between([named[0], named[1]]));
        let which = which.trim().trim_end_matches(['.', '`', '"', '\'']).parse::<usize>().ok();
        match which.and_then(|which| edges.get(which.checked_sub(1)?)) {
            _ if edges.is_empty() => Err(notation::no_edge(&self.graph, [named[0], named[1]])),
            _ if !self.bush().stands(named[0]) => Err(Error::illegal("the ground does not hold that edge")),
            Some(&edge) => Ok(vec![self.cutting(edge)]),
            None => {
                Err(Error::illegal(format!("the edges between these two are numbered from #1 to #{}", edges.len())))
            }
        }
    }

    fn how_to_move(&self) -> &'static str {
        "the ends of the edge to cut, as in `edge 1-2`"
    }

    fn components(&self) -> Vec<Component> {
        let (graph, branches) = (&self.graph, self.bush().branches(self.graph.edges.len()));
        let lists = Lists::new(graph.edges.len(), || {
            branches.iter().zip(0..).filter_map(|(first, edge)| Some(((*first)?, edge)))
        });
        let firsts = Vec::from_iter((0..lists.len() as u32).filter(|&first| !lists.of(first).is_empty()));
        let component = |&first: &u32| {
            let edges = || lists.of(first).iter().map(|&edge| graph.edges[edge as usize]);
            let branch = graph.part(edges(), std::iter::empty());
            let ground = edges().flatten().filter(|&end| self.bush().is_ground(end)).unique();
            let ground = ground.filter_map(|end| branch.names.find(graph.names.get(end))).collect();
            let place =
                if firsts.len() == 1 { String::new() } else { format!("branch {}", brief(graph.edge_name(first))) };
            let text = branch.whole();
            Component { place, term: Box::new(Self::new(&self.rule, branch, &text, ground)) }
        };
        firsts.iter().map(component).collect()
    }

    fn theory(&self, _: bool, _: &mut Engines) -> Result<Theory> {
        let principles = Step::new(StepKind::Theorem, "The colon and fusion principles").says(
            "A bridge is an edge that is on no cycle. With a part of value $g$ above it, it plays as a stalk of $g + 1$ \
             edges. The vertices of a cycle may be fused into one, and its edges then become loops, each worth 1. What \
             stands on one vertex is a sum, so its values are combined by xor.",
        );
        let ((bridges, others), value) = (self.bush().bridges(), self.bush().value());
        let mut step = Step::new(StepKind::Reduction, format!("The value of {}", code(&self.text)));
        if others > 0 {
            step = step.says(format!(
                "Fusing the cycles makes {}. Loops on one vertex cancel in pairs, and ${others} mod 2 = {}$.",
                plural(others, "loop"),
                others % 2
            ));
        }
        if !bridges.is_empty() {
            let lowest = &bridges[bridges.len().saturating_sub(MOST_SHOWN)..];
            let rows = lowest.iter().map(|&(edge, above)| {
                [code(self.graph.edge_name(edge)), format!("${above}$"), format!("${above} + 1 = {}$", above + 1)]
            });
            let which = if lowest.len() < bridges.len() { "last of the bridges" } else { "bridges" };
            step = step
                .says(format!("These are the {which}, from the top down."))
                .shows(Table::new(["Bridge", "Value above it", "Stalk"], rows));
        }
        let step = step.says(format!("The xor of what stands on the ground is ${value}$."));
        Ok(Theory {
            steps: vec![principles, step.finding(&self.text, Vec::new(), u64::from(value).into())],
            settles: true,
        })
    }

    fn picture(&self) -> Picture<'_> {
        Picture::Graph { graph: &self.graph, is_directed: false, ground: &self.ground, tokens: &[] }
    }
}
