//! Graphs by name. Vertices are numbered from 0, and an edge leads to the higher number unless it closes a ring.

use itertools::Itertools;

use crate::base::error::Result;
use crate::base::graph::{Builder, Figure, Graph, Room};

/// A graph of a family, by its name and its numbers.
#[derive(Clone, Copy)]
pub(super) enum Family {
    Path(usize),
    Cycle(usize),
    Complete(usize),
    Star(usize),
    Wheel(usize),
    Hypercube(usize),
    Bipartite(usize, usize),
    /// The length of each ring, and the step of the inner one.
    Petersen(usize, usize),
    /// Its rows and its columns. Cells are numbered row by row.
    Board(Board, usize, usize),
}

/// Which cells of a board are joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Board {
    Grid,
    Queens,
    Kings,
    Knights,
    Rooks,
    Torus,
}

impl Family {
    pub fn graph(self, room: Room) -> Result<Graph> {
        match self {
            Self::Path(len) => graph(len, (1..len).map(|vertex| [vertex - 1, vertex]), room),
            Self::Cycle(len) => graph(len, (0..len).map(|vertex| [vertex, (vertex + 1) % len]), room),
            Self::Complete(len) => graph(len, (0..len).tuple_combinations().map(|(a, b)| [a, b]), room),
            Self::Star(len) => graph(len, (1..len).map(|leaf| [0, leaf]), room),
            Self::Wheel(len) => {
                let spokes = (1..len).map(|vertex| [0, vertex]);
                let rim = (2..len).map(|vertex| [vertex - 1, vertex]);
                // A rim of one or two vertices is closed already.
                graph(len, spokes.chain(rim).chain((len > 3).then(|| [len - 1, 1])), room)
            }
            Self::Hypercube(dimension) => {
                let len = if dimension < 30 { 1 << dimension } else { usize::MAX };
                let edges = (0..len).flat_map(|low| (0..dimension).map(move |bit| [low, low | 1 << bit]));
                graph(len, edges.filter(|[low, high]| low != high), room)
            }
            Self::Bipartite(first, second) => {
                let len = first.saturating_add(second);
                let edges = (0..first).cartesian_product(first..len).map(|(a, b)| [a, b]);
                let figure = if first >= second.max(1) { Figure::Rows(first) } else { Figure::Any };
                Ok(graph(len, edges, room)?.drawn_as(figure))
            }
            Self::Petersen(ring, step) => {
                // The outer ring comes first.
                let edges =
                    |at: usize| [[at, (at + 1) % ring], [at, ring + at], [ring + at, ring + (at + step) % ring]];
                Ok(graph(ring.saturating_mul(2), (0..ring).flat_map(edges), room)?.drawn_as(Figure::Rings))
            }
            Self::Board(board, height, width) => Ok(board.graph(height, width, room)?.drawn_as(Figure::Rows(width))),
        }
    }
}

impl Board {
    /// The steps that lead to a later cell, each as rows down and columns along.
    fn steps(self) -> &'static [(usize, isize)] {
        match self {
            Self::Grid | Self::Rooks | Self::Torus => &[(0, 1), (1, 0)],
            Self::Queens | Self::Kings => &[(0, 1), (1, 0), (1, 1), (1, -1)],
            Self::Knights => &[(1, -2), (1, 2), (2, -1), (2, 1)],
        }
    }

    fn graph(self, height: usize, width: usize, room: Room) -> Result<Graph> {
        let cells = height.saturating_mul(width);
        let reach = if matches!(self, Self::Queens | Self::Rooks) { usize::MAX } else { 1 };
        let mut builder = Builder::numbered(0..cells, room)?;
        for cell in 0..cells {
            for &(down, along) in self.steps() {
                let (mut row, mut column) = (cell / width, cell % width);
                for _ in 0..reach {
                    (row, column) = (row + down, column.wrapping_add_signed(along));
                    // The ends of a side of one or two cells are joined already.
                    if self == Self::Torus && height > 2 {
                        row %= height;
                    }
                    if self == Self::Torus && width > 2 {
                        column %= width;
                    }
                    if row >= height || column >= width {
                        break;
                    }
                    builder.join([cell as u32, (row * width + column) as u32])?;
                }
            }
        }
        Ok(builder.graph)
    }
}

fn graph(vertices: usize, edges: impl Iterator<Item = [usize; 2]>, room: Room) -> Result<Graph> {
    let mut builder = Builder::numbered(0..vertices, room)?;
    for edge in edges {
        builder.join(edge.map(|end| end as u32))?;
    }
    Ok(builder.graph)
}
