//! Formats that are not read. They are known by sight, so that the message can name them, and so that none passes
//! for a list of edges.

use super::lines;
use super::list::{is_header, row};
use crate::base::error::Error;

/// What a format's first line begins with, in lower case.
const OPENINGS: [(&str, &str); 14] = [
    ("*vertices", "Pajek"),
    ("*network", "Pajek"),
    ("*edges", "Pajek"),
    ("*arcs", "Pajek"),
    ("leda.graph", "LEDA"),
    ("nodedef>", "GDF"),
    ("(tlp", "Tulip"),
    ("dl n=", "UCINET's DL"),
    ("dl n =", "UCINET's DL"),
    ("creator \"", "GML"),
    ("\\begin{", "LaTeX"),
    ("\\documentclass", "LaTeX"),
    ("graph[", "GML or Mathematica"),
    ("graph [", "GML"),
];
/// Formats that only a file's ending tells from a list of edges.
const ENDINGS: [(&str, &str); 5] = [
    ("tgf", "Trivial Graph Format"),
    ("metis", "METIS"),
    ("lgl", "LGL"),
    ("multiline_adjlist", "a multi-line adjacency list"),
    ("mtx", "Matrix Market"),
];

/// The error for a file in such a format. `ending` is in lower case.
pub(super) fn refusal(text: &str, ending: &str) -> Option<Error> {
    let error = Error::illegal(format!("this is {}, a format that grundy does not read", format(text, ending)?));
    Some(error.with_hint("save the graph as a list of edges, DOT, DIMACS, graph6 or sparse6, or as a .adjlist file"))
}

fn format(text: &str, ending: &str) -> Option<&'static str> {
    let opening = |line: &str| line.chars().take(40).collect::<String>().to_lowercase();
    let mut openings = lines(text).map(|(_, line)| opening(line));
    let (first, second) = (openings.next()?, openings.next().unwrap_or_default());
    if let Some((_, format)) = ENDINGS.iter().find(|(known, _)| *known == ending) {
        return Some(format);
    } else if let Some((_, format)) = OPENINGS.iter().find(|(known, _)| first.starts_with(known)) {
        return Some(format);
    }
    let words = Vec::from_iter(first.split_whitespace());
    let packed = words.concat();
    Some(match &words[..] {
        _ if opening(text.trim_start_matches(['\u{feff}', ' ', '\r', '\n'])).starts_with("%%matrixmarket") => {
            "Matrix Market"
        }
        _ if first.starts_with('<') && text.contains("<graphml") => "GraphML",
        _ if first.starts_with('<') && text.contains("<gexf") => "GEXF",
        _ if first.starts_with('<') && (text.contains("</") || text.contains("/>")) => "XML or HTML",
        ["graph"] if second.starts_with('[') => "GML",
        ["graph" | "flowchart", "td" | "tb" | "bt" | "lr" | "rl" | "td;" | "lr;", ..] if text.contains("--") => {
            "Mermaid"
        }
        _ if ending != "adjlist" && is_matrix(text) => "an adjacency matrix",
        _ if packed == "[" || ["{", "[[", "[{", "[("].iter().any(|opening| packed.starts_with(opening)) => {
            "JSON, or a program's nested list"
        }
        _ => return None,
    })
}

/// Whether the text is a square of numbers, perhaps under a count line, or with the vertices' names around it.
fn is_matrix(text: &str) -> bool {
    let cells = |line: &str| {
        let cells = row(line.trim_matches(['[', ']', ',', ' ']));
        match &cells[..] {
            [packed] if packed.bytes().all(|c| matches!(c, b'0' | b'1')) => packed.chars().map(String::from).collect(),
            _ => Vec::from_iter(cells.iter().map(ToString::to_string)),
        }
    };
    // The second line belongs to the square, whatever the first is. A list of edges is ruled out here.
    let (Some((_, first)), Some((_, second))) = (lines(text).next(), lines(text).nth(1)) else { return false };
    let width = cells(second).len();
    let (has_header, is_plain_header) = is_header(first);
    if width < 3 || is_plain_header {
        return false;
    }
    let height = lines(text).take(width + 2).count();
    // The lines above the square, and the columns to its left.
    [(0, 0), (1, 0), (1, 1)].into_iter().any(|(above, left)| {
        let side = width - left;
        // Other numbers than 0 and 1 are more likely edges with weights, in three columns or under a header.
        let takes_any = width > 3 && !has_header;
        let is_entry = |cell: &String| cell.parse::<f64>().is_ok_and(|entry| takes_any || entry == 0.0 || entry == 1.0);
        let is_row = |cells: Vec<String>| cells.len() == width && cells[left..].iter().all(is_entry);
        height == above + side && lines(text).skip(above).all(|(_, line)| is_row(cells(line)))
    })
}
