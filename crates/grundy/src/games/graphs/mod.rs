//! Games on graphs.

pub(crate) mod digraph;
pub(crate) mod hackenbush;
pub(crate) mod kayles;
#[cfg(test)]
pub(super) mod naive;
#[path = "../../syntax/graph/mod.rs"]
mod notation;
#[cfg(test)]
mod tests;

use self::notation::Edges;
use crate::base::graph::Lists;
pub(crate) use crate::base::graph::{Figure, Graph};
use crate::model::entry::CatalogEntry;

pub(crate) const ENTRIES: &[CatalogEntry] = &[
    CatalogEntry {
        name: "node-kayles",
        title: "Node Kayles",
        summary: "take a vertex with its neighbours",
        rules: "Take a vertex, with all its neighbours. A graph is `edges 1-2 2-3`, `file PATH`, `graph6 TEXT`, or \
                one of `path N`, `cycle N`, `complete N`, `star N`, `grid RxC`, `queens RxC` and `petersen`, \
                numbered from 0.",
        examples: &["node-kayles grid 3x3", "node-kayles edges a-b b-c c-a c-d e"],
        aliases: &[],
        read: |_| Ok(kayles::on_nodes()),
    },
    CatalogEntry {
        name: "arc-kayles",
        title: "Arc Kayles",
        summary: "take an edge with its ends",
        rules: "Take an edge, with both its ends and so with every edge at them. The graph is given as for Node \
                Kayles.",
        examples: &["arc-kayles petersen", "arc-kayles path 6"],
        aliases: &[],
        read: |_| Ok(kayles::on_arcs()),
    },
    CatalogEntry {
        name: "hackenbush",
        title: "Green Hackenbush",
        summary: "cut an edge, and what it held falls",
        rules: "Cut an edge. Whatever no longer reaches the ground falls away. The graph is given as for Node \
                Kayles, and may have loops and parallel edges. The ground is vertex 0, or the vertices named after \
                `ground`.",
        examples: &["hackenbush edges 1-2 2-3 2-4 4-5 ground 1", "hackenbush edges 0-1 1-2 2-0 2-3"],
        aliases: &["greenhackenbush"],
        read: |_| Ok(hackenbush::rule()),
    },
    CatalogEntry {
        name: "digraph",
        title: "Tokens on a directed graph",
        summary: "slide a token along an edge",
        rules: "Slide one token along an edge, from its first end to its second. Tokens do not block each other. The \
                graph is given as for Node Kayles, and `at` names the vertex of each token. With cycles, play may \
                never end, and that is a draw.",
        examples: &["digraph edges a-b b-c a-c c-d at a c", "digraph edges a-b b-a b-c a-c c-d at c d"],
        aliases: &[],
        read: |_| Ok(digraph::rule()),
    },
];
