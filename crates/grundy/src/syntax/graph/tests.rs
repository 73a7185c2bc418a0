use std::collections::BTreeSet;

use super::{Edges, graph, numbered};
use crate::base::error::{ErrorKind, Result};
use crate::base::graph::Graph;
use crate::syntax::{Parser, Scanner};

fn read(text: &str) -> Result<(Graph, String)> {
    let mut scanner = Scanner::new(text)?;
    let graph = graph(&mut scanner, Edges::Simple, &[])?;
    let text = graph.text();
    scanner.end("the end").map(|()| (graph, text))
}

#[test]
fn families_are_read_as_books_write_them() {
    let spellings: [(&str, &[&str]); 9] = [
        ("complete 5", &["K_5", "K5", "k_{5}", "K₅", "K(5)", "$K_5$", "complete(5)"]),
        ("cycle 17", &["C_17", "C_{17}", "C₁₇", "Cycle (17)"]),
        ("path 6", &["P_6", "P6", "P(6)"]),
        (
            "bipartite 3 4",
            &["K_{3,4}", "K_{3, 4}", "K3,4", "K₃,₄", "K(3,4)", "complete bipartite 3 4", "bipartite 3x4"],
        ),
        ("petersen 7 2", &["P(7,2)", "petersen(7,2)", "GP(7, 2)", "petersen 7,2"]),
        ("petersen", &["Petersen"]),
        ("hypercube 3", &["Q_3"]),
        ("grid 3x4", &["grid(3,4)", "grid(3x4)", "grid 3 by 4"]),
        ("knights 3x4", &["knight 3x4"]),
    ];
    for (printed, spellings) in spellings {
        for spelling in spellings {
            assert_eq!(read(spelling).map(|(_, text)| text), Ok(printed.into()), "{spelling}");
        }
    }
    let refused = [
        ("W_5", "centre"),
        ("P_{7,2}", "a grid or a Petersen graph"),
        ("K_{1,2,3}", "no family"),
        ("C_7^2", "the end"),
        ("K_3_4", "the end"),
        ("P(6,3)", "under half"),
        ("K_{3,4", "`}`"),
        ("K", "a graph"),
        ("hypercube 64", "at most"),
        ("K_99999999999999999999999", "at most"),
        ("rooks 200x200", "at most"),
    ];
    for (text, cause) in refused {
        assert!(read(text).is_err_and(|error| error.message().contains(cause)), "{text}");
    }
}

/// Holds a family to a plain statement of which vertices are joined.
fn assert_joins(text: &str, len: usize, is_joined: impl Fn(usize, usize) -> bool) {
    let (graph, _) = read(text).unwrap();
    let found = Vec::from_iter(graph.edges.iter().map(|&[a, b]| (a.min(b) as usize, a.max(b) as usize)));
    let pairs = (0..len).flat_map(|high| (0..high).map(move |low| (low, high)));
    let expected = BTreeSet::from_iter(pairs.filter(|&(low, high)| is_joined(low, high)));
    assert_eq!((graph.len(), found.len(), BTreeSet::from_iter(found)), (len, expected.len(), expected), "{text}");
}

#[test]
fn families_have_the_edges_of_their_definitions() {
    for (height, width) in (1..6).flat_map(|height| (1..6).map(move |width| (height, width))) {
        let board = |name: &str, is_step: &dyn Fn(usize, usize) -> bool| {
            assert_joins(&format!("{name} {height}x{width}"), height * width, |a, b| {
                is_step((a / width).abs_diff(b / width), (a % width).abs_diff(b % width))
            });
        };
        board("grid", &|down, along| down + along == 1);
        board("kings", &|down, along| down.max(along) == 1);
        board("knights", &|down, along| down * along == 2);
        board("rooks", &|down, along| down * along == 0);
        board("queens", &|down, along| down * along == 0 || down == along);
        board("torus", &|down, along| down.min(height - down) + along.min(width - along) == 1);
        assert_joins(&format!("bipartite {height} {width}"), height + width, |low, high| {
            low < height && high >= height
        });
    }
    for len in 0..8 {
        assert_joins(&format!("wheel {len}"), len, |low, high| {
            low == 0 || high == low + 1 || (low, high) == (1, len - 1)
        });
        assert_joins(&format!("hypercube {len}"), 1 << len, |low, high| (low ^ high).is_power_of_two());
    }
}

/// The first two are the examples in McKay's description of the formats.
#[test]
fn sparse6_and_digraph6_are_read() {
    let codes = [
        ("sparse6 :Fa@x^", "edges 0-1 0-2 1-2 5-6 3 4"),
        ("digraph6 &DI?AO?", "edges 0-2 0-4 3-1 3-4"),
        ("graph6 >>sparse6<<:An", "edges 0-1"),
        ("sparse6 :@", "edges 0"),
        ("sparse6 :?", "edges none"),
        ("sparse6 :A_", "edges 0-1 0-1 0-1"),
    ];
    for (code, edges) in codes {
        assert_eq!(read(code).map(|(_, text)| text), Ok(edges.into()), "{code}");
    }
    assert_eq!(read("sparse6 :~~~~~~~~").err().map(|error| error.kind()), Some(ErrorKind::Size));
}

#[test]
fn graphs_keep_to_the_memory_limit_alone_and_together() {
    let parser = Parser::new().memory(1 << 20).files(|_| Ok("100000\n1 2\n".into()));
    let kind = |text: &str| parser.position(text).err().map(|error| error.kind());
    assert_eq!(kind("node-kayles path 3000"), None);
    for text in
        ["hackenbush path 3000000", "arc-kayles complete 2000", "node-kayles file g", "node-kayles sparse6 :~O??"]
    {
        assert_eq!(kind(text), Some(ErrorKind::Memory), "{text}");
    }
    assert_eq!(kind(&["node-kayles path 3000"; 9].join(" + ")), Some(ErrorKind::Memory));
}

#[test]
fn a_rules_graph_numbers_its_vertices_and_prints_back() {
    let read = |text: &str| numbered(&mut Scanner::new(text).unwrap(), &["from"]).unwrap();
    let named = read("directed edges c-a b-c \"from\" from a");
    assert_eq!(named.to_string(), "directed edges c-a b-c \"from\"");
    assert_eq!((named.name(2), Vec::from_iter(named.pairs())), (Some("c"), vec![[1, 2], [2, 0]]));
    let numerals = read("edges 10-9 9-10 2 from 9");
    assert_eq!((numerals.numbers(), Vec::from_iter(numerals.pairs())), (&[2, 9, 10][..], vec![[9, 10]]));
}
