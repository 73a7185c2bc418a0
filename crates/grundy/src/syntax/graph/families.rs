//! Graphs by name. Vertices are numbered from 0, and an edge leads to the higher number unless it closes a ring.

use itertools::Itertools;
use num_traits::ToPrimitive;

use crate::base::error::{Error, Result};
use crate::base::graph::{Figure, Graph, fit};
use crate::syntax::{self, Scanner};

pub(super) const NAMES: [&str; 7] = ["path", "cycle", "complete", "star", "grid", "queens", "petersen"];

fn count(scanner: &mut Scanner, what: &str) -> Result<usize> {
    Ok(syntax::number(scanner, what)?.to_usize().unwrap_or(usize::MAX))
}

fn graph(vertices: usize, edges: impl Iterator<Item = [usize; 2]>) -> Result<Graph> {
    fit(vertices, 0)?;
    let mut graph = Graph::numbered(0..vertices);
    edges.into_iter().try_for_each(|edge| graph.join(edge.map(|end| end as u32)))?;
    Ok(graph)
}

/// Reads what follows the name of a family. The text is the family in the notation.
pub(super) fn read(family: &str, scanner: &mut Scanner) -> Result<(Graph, String)> {
    let start = scanner.next_token();
    let (graph, size) = match family {
        "grid" | "queens" => {
            let (height, width) = syntax::rectangle(scanner)?;
            (board(height, width, family == "queens"), format!(" {height}x{width}"))
        }
        "petersen" if !scanner.peek().is_some_and(|c| c.is_ascii_digit()) => (petersen(5, 2), String::new()),
        "petersen" => {
            let ring = count(scanner, "the length of a ring")?;
            scanner.symbol(",");
            let step = count(scanner, "the step of the inner ring")?;
            if step == 0 || step >= ring.div_ceil(2) {
                let error = Error::input(scanner.since(start), "the step must be at least 1, and under half the ring");
                return Err(error.with_hint("as in `petersen 5 2`"));
            }
            (petersen(ring, step), format!(" {ring} {step}"))
        }
        _ => {
            let len = count(scanner, "a number of vertices")?;
            let graph = match family {
                "path" => graph(len, (1..len).map(|vertex| [vertex - 1, vertex])),
                "cycle" => graph(len, (0..len).map(|vertex| [vertex, (vertex + 1) % len])),
                "star" => graph(len, (1..len).map(|leaf| [0, leaf])),
                _ => graph(len, (0..len).tuple_combinations().map(|(a, b)| [a, b])),
            };
            (graph, format!(" {len}"))
        }
    };
    Ok((graph.map_err(|error| error.at(scanner.since(start)))?, format!("{family}{size}")))
}

/// Cells are numbered row by row.
fn board(height: usize, width: usize, queens: bool) -> Result<Graph> {
    let cells = height.saturating_mul(width);
    let (ways, reach) = if queens { (4, usize::MAX) } else { (2, 1) };
    let edges = (0..cells).flat_map(|cell| {
        [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().take(ways).flat_map(move |(down, along)| {
            let next = move |&(row, column): &(usize, usize)| {
                Some((row + down, column.checked_add_signed(along)?)).filter(|to| to.0 < height && to.1 < width)
            };
            let ray = std::iter::successors(Some((cell / width, cell % width)), next).skip(1).take(reach);
            ray.map(move |(row, column)| [cell, row * width + column])
        })
    });
    Ok(graph(cells, edges)?.drawn_as(Figure::Rows(width)))
}

/// The outer ring comes first.
fn petersen(ring: usize, step: usize) -> Result<Graph> {
    let edges = |at: usize| [[at, (at + 1) % ring], [at, ring + at], [ring + at, ring + (at + step) % ring]];
    Ok(graph(ring.saturating_mul(2), (0..ring).flat_map(edges))?.drawn_as(Figure::Rings))
}
