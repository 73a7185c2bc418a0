//! The components of a whole graph, each as a formula or as a piece for the search.

use super::piece::{Kayles, LARGEST_SEARCHED, Piece, Remains, Shape};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::graph::{Graph, Lists};
use crate::base::job::Work;

/// The components of a graph.
pub(super) struct Parts {
    pub neighbours: Lists,
    /// The vertices of each. Those of a path are in its order.
    pub members: Lists,
    pub shapes: Vec<Option<Shape>>,
    /// For each vertex, its component and its place there.
    pub places: Vec<(u32, u32)>,
}

impl Parts {
    pub fn new(graph: &Graph, has_loops: bool) -> Self {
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

    /// The vertices of a component and twice its edges.
    pub fn size(&self, part: u32) -> usize {
        self.members.of(part).iter().map(|&vertex| 1 + self.neighbours.of(vertex).len()).sum()
    }

    pub fn piece<const ARCS: bool>(
        &self,
        game: &Kayles<ARCS>,
        remains: &mut Remains,
        part: u32,
        work: &mut Work,
    ) -> Result<Piece> {
        let (members, size) = (self.members.of(part), self.size(part));
        if self.shapes[part as usize].is_none() || game.paths.is_none() {
            if size > LARGEST_SEARCHED {
                let len = members.len();
                let message =
                    format!("a component of {len} vertices with no formula is far out of the reach of any search");
                return Err(Error::new(ErrorKind::Size, message));
            }
            // Its first list of moves has a piece for each, at two bytes for each number.
            let moves = if ARCS { (size - members.len()) / 2 } else { members.len() };
            work.afford(2 * (moves * size) as u64)?;
        }
        work.spend(100 * size as u64)?;
        Ok(game.piece(remains, &mut members.to_vec()))
    }

    /// The piece of each component, where those that a formula settles are added up into one.
    pub fn pieces<const ARCS: bool>(&self, game: &Kayles<ARCS>, work: &mut Work) -> Result<Vec<Piece>> {
        let (mut remains, mut pieces, mut known) = (Remains::new(&self.neighbours), Vec::new(), None);
        for part in 0..self.members.len() as u32 {
            match self.piece(game, &mut remains, part, work)? {
                Piece::Known(value) => known = Some(known.unwrap_or(0) ^ value),
                piece => pieces.push(piece),
            }
        }
        pieces.extend(known.map(Piece::Known));
        Ok(pieces)
    }

    /// The value that a move leaves of a component with a formula.
    pub fn formula_after<const ARCS: bool>(&self, game: &Kayles<ARCS>, shape: Shape, ends: [u32; 2]) -> u32 {
        let [(part, one), (_, other)] = ends.map(|end| self.places[end as usize]);
        let (len, reach) = (self.members.of(part).len(), usize::from(!ARCS));
        match shape {
            Shape::Path => {
                let sides = [one.min(other) as usize, len - 1 - one.max(other) as usize];
                sides.into_iter().fold(0, |xor, side| xor ^ game.path(side.saturating_sub(reach)))
            }
            Shape::Cycle => game.path(len - 2 - reach),
            Shape::Complete if ARCS => game.formula(shape, len - 2),
            Shape::Star if !ARCS && self.neighbours.of(ends[0]).len() == 1 => len as u32 % 2,
            _ => 0,
        }
    }
}
