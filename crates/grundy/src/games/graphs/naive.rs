//! The moves of the games on graphs, straight from their rules, on text.

use std::collections::HashSet;

use itertools::Itertools;
use proptest::prelude::*;

use crate::base::words::joined;
use crate::syntax::Scanner;
use crate::syntax::graph::{self as notation, Edges};

type Edge<'a> = [&'a str; 2];

fn written(edges: &[Edge], vertices: &[&str]) -> String {
    let lone = vertices.iter().filter(|vertex| !edges.as_flattened().contains(vertex)).map(ToString::to_string);
    let items = joined(edges.iter().map(|edge| edge.join("-")).chain(lone), " ");
    format!("edges {}", if items.is_empty() { "none" } else { &items })
}

pub fn options(game: &str, start: &str) -> Vec<String> {
    let (text, marked) = start.split_once(" ground ").or(start.split_once(" at ")).unwrap_or((start, "0"));
    let (directed, text) = text.strip_prefix("directed ").map_or(("", text), |text| ("directed ", text));
    let graph = notation::graph(&mut Scanner::new(text).unwrap(), Edges::Simple, &[]).unwrap();
    let edges = Vec::from_iter(graph.edges.iter().map(|edge| edge.map(|end| graph.names.get(end))));
    let (vertices, marks) =
        ((0..graph.len() as u32).map(|vertex| graph.names.get(vertex)), marked.split(' ').collect_vec());
    let without = |gone: &[&str]| {
        let left = edges.iter().copied().filter(|edge| !edge.iter().any(|end| gone.contains(end))).collect_vec();
        format!("{game} {}", written(&left, &vertices.clone().filter(|vertex| !gone.contains(vertex)).collect_vec()))
    };
    let cut = |cut: usize| {
        let mut left = [&edges[..cut], &edges[cut + 1..]].concat();
        let (mut held, mut before): (HashSet<&str>, _) = (marks.iter().copied().collect(), 0);
        while std::mem::replace(&mut before, held.len()) < held.len() {
            for edge in &left {
                if edge.iter().any(|end| held.contains(end)) {
                    held.extend(edge);
                }
            }
        }
        left.retain(|edge| held.contains(&edge[0]));
        let ground = if marked == "0" { String::new() } else { format!(" ground {marked}") };
        (
            held.contains(&edges[cut][0]) || held.contains(&edges[cut][1]),
            format!("{game} {}{ground}", written(&left, &marks)),
        )
    };
    let slid = |(place, to): (usize, &str)| {
        format!("{game} {text} at {}", [&marks[..place], &[to], &marks[place + 1..]].concat().join(" "))
    };
    match game {
        "node-kayles" => {
            let closed = |vertex| {
                edges.iter().filter(|edge| edge.contains(&vertex)).flatten().copied().chain([vertex]).collect_vec()
            };
            vertices.clone().map(|vertex| without(&closed(vertex))).collect()
        }
        "arc-kayles" => edges.iter().unique_by(|[a, b]| (a.min(b), a.max(b))).map(|edge| without(edge)).collect(),
        "hackenbush" => (0..edges.len()).map(cut).filter(|(stood, _)| *stood).map(|(_, text)| text).collect(),
        "geography" | "edge-geography" => {
            let leads_to = |edge: &Edge<'_>| match edge.map(|end| end == marked) {
                [true, _] => Some(edge[1].to_owned()),
                [_, true] if directed.is_empty() => Some(edge[0].to_owned()),
                _ => None,
            };
            let hops = edges.iter().enumerate().filter_map(|(place, edge)| Some((place, leads_to(edge)?)));
            let hops = hops.filter(|(_, to)| game != "geography" || to != marked).unique_by(|(_, to)| to.clone());
            let left = |place: usize| match game {
                "geography" => without(&[marked]).replacen("geography ", "", 1),
                _ => written(&[&edges[..place], &edges[place + 1..]].concat(), &vertices.clone().collect_vec()),
            };
            hops.map(|(place, to)| format!("{game} {directed}{} at {to}", left(place))).collect()
        }
        "poset" => {
            let take = |element| {
                let mut taken = vec![element];
                while let Some(edge) = edges.iter().find(|[low, high]| taken.contains(low) && !taken.contains(high)) {
                    taken.push(edge[1]);
                }
                without(&taken)
            };
            vertices.clone().map(take).collect()
        }
        _ => {
            let tokens = marks.iter().enumerate().unique_by(|(_, vertex)| **vertex);
            let slides = tokens.flat_map(|(place, from)| {
                edges.iter().filter(move |edge| edge[0] == *from).map(move |edge| (place, edge[1]))
            });
            slides.unique().map(slid).collect()
        }
    }
}

pub fn edges(vertices: u32, most: usize) -> impl Strategy<Value = Vec<[u32; 2]>> {
    prop::collection::vec([0..vertices, 0..vertices], 1..=most)
}

pub fn listed(edges: &[[u32; 2]]) -> String {
    format!("edges {}", joined(edges.iter().map(|[a, b]| format!("{a}-{b}")), " "))
}

/// A position in which play always ends. It grows with `size`.
pub fn position(size: u32) -> impl Strategy<Value = String> {
    let (size, games) = (size.min(8), &["node-kayles", "arc-kayles", "hackenbush", "digraph"][..]);
    (prop::sample::select(games), edges(size, size as usize + 1)).prop_map(|(game, edges)| {
        let [first, last] = [edges[0][0], edges[edges.len() - 1][1]];
        match game {
            "hackenbush" if first != last && edges.len() % 3 == 0 => {
                format!("{game} {} ground {first} {last}", listed(&edges))
            }
            "hackenbush" if first > 0 => format!("{game} {} ground {first}", listed(&edges)),
            "digraph" => {
                let edges = Vec::from_iter(edges.iter().map(|&[a, b]| [a.min(b), a.max(b) + 1]));
                format!("{game} {} at {} {}", listed(&edges), edges[0][0], edges[edges.len() - 1][0])
            }
            _ => format!("{game} {}", listed(&edges)),
        }
    })
}
