//! The game graph of a small position, in Graphviz's DOT.

use std::collections::HashMap;

use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::joined;
use crate::model::answer::{Answer, Convention, Outcome};
use crate::model::position::Position;

const MOST_POSITIONS: usize = 1000;
const MOST_MOVES: usize = 20_000;
const LONGEST_POSITION: usize = 200;

impl Solver {
    /// Every position that can be reached, with its value, as a graph in the DOT language. P-positions have a
    /// double border, and winning moves are bold. The order of heaps makes no difference.
    ///
    /// ```
    /// let dot = grundy::Solver::default().graph(&"nim 1 2".parse()?)?;
    /// assert!(dot.starts_with("digraph"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn graph(&mut self, position: &Position) -> Result<String> {
        let engines = self.begin();
        let rules: usize = position.summands().iter().map(|summand| summand.text().len() - summand.start().len()).sum();
        let mut nodes = vec![simplest(position)];
        let mut numbers = HashMap::from([(nodes[0].clone(), 0)]);
        let mut edges: Vec<(usize, usize, String)> = Vec::new();
        for from in 0.. {
            let Some(node) = nodes.get(from).cloned() else { break };
            // One move may write out a long board, so its size is seen before the others are made.
            let is_long = engines.moves(&node, 1)?.0.iter().any(|first| first.to().len() > rules + LONGEST_POSITION);
            let (moves, more) = engines.moves(&node, if is_long { 0 } else { MOST_MOVES - edges.len() })?;
            let first = edges.len();
            for option in moves {
                engines.work.spend(5000 + 50 * node.text().len() as u64)?;
                let to = *numbers.entry(simplest(&option.play())).or_insert_with_key(|reached| {
                    nodes.push(reached.clone());
                    nodes.len() - 1
                });
                if nodes.len() > MOST_POSITIONS {
                    break;
                } else if edges[first..].iter().all(|edge| edge.1 != to) {
                    edges.push((from, to, option.describe().into()));
                }
            }
            if more || nodes.len() > MOST_POSITIONS {
                let message = format!(
                    "a graph may have at most {MOST_POSITIONS} positions of {LONGEST_POSITION} characters, and {MOST_MOVES} moves"
                );
                return Err(Error::new(ErrorKind::Size, message).with_hint("start from a smaller position"));
            }
        }
        let answers: Vec<Answer> = nodes.iter().map(|node| engines.answer(node, 0)).collect::<Result<_>>()?;
        Ok(dot(position, &answers, &edges))
    }
}

/// One position for all those that differ only in the order of their heaps.
fn simplest(position: &Position) -> Position {
    Position::new(position.summands().iter().map(|summand| summand.simplest()).collect(), Vec::new())
}

fn dot(start: &Position, answers: &[Answer], edges: &[(usize, usize, String)]) -> String {
    let convention = if answers[0].convention == Convention::Misere { "Misère play. " } else { "" };
    let legend = format!("{convention}A double border is a P-position, and a bold arrow a winning move.");
    let mut lines = vec![
        "digraph game {".into(),
        format!("  graph [label=\"{}\\n{legend}\", labelloc=t, fontname=Helvetica];", escaped(start.text())),
        "  node [shape=box, style=rounded, fontname=Helvetica];".into(),
        "  edge [color=gray60];".into(),
    ];
    lines.extend(answers.iter().enumerate().map(|(number, answer)| {
        let name = joined(answer.position.summands().iter().map(|summand| summand.start()), " + ");
        let game_value = match &answer.value {
            Some(value) => format!("value {value}"),
            None => format!("{}-position", answer.outcome),
        };
        let look = if answer.outcome == Outcome::P {
            ", peripheries=2, style=\"rounded,filled\", fillcolor=\"#dcebf7\""
        } else {
            ""
        };
        format!(
            "  n{number} [label=\"{}\\n{game_value}\", tooltip=\"{}\"{look}];",
            escaped(&name),
            escaped(answer.position.text())
        )
    }));
    lines.extend(edges.iter().map(|(from, to, words)| {
        let look = if answers[*to].outcome == Outcome::P { ", color=\"#1f5fa8\", penwidth=2.5" } else { "" };
        format!("  n{from} -> n{to} [tooltip=\"{}\"{look}];", escaped(words))
    }));
    lines.join("\n") + "\n}\n"
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
