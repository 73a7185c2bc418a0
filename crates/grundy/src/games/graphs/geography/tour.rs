//! A position of Geography, and the three ways to solve one: back from the ends, by matchings, and by search.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::super::searches::with_search;
use super::matching::Matching;
use super::walks::{LARGEST_SEARCHED, Map, Walker, Walks};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::graph::{Graph, Lists};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::small_mex;
use crate::model::engines::Engines;

/// A graph with a token. What the token has used up is no longer in the graph.
pub(super) struct Tour {
    pub graph: Graph,
    pub at: u32,
    pub is_directed: bool,
    /// Whether a move uses up its edge, and not the vertex that it leaves.
    pub uses_edges: bool,
    reach: OnceLock<Reach>,
    wins: OnceLock<Vec<Hop>>,
    is_small: OnceLock<bool>,
}

/// A move of the token: the edge, by its place among the graph's, and the vertex that it leads to.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub edge: u32,
    pub to: u32,
}

/// What the token can reach.
struct Reach {
    vertices: usize,
    /// If the token can never come back to a vertex, the value of a token on each.
    values: Option<Vec<u32>>,
    /// The part of the graph that can be reached, and its map for a search, unless it is too large.
    searched: Option<(Graph, Arc<Map>)>,
}

impl Tour {
    pub fn new(graph: Graph, at: u32, is_directed: bool, uses_edges: bool) -> Arc<Self> {
        let (reach, wins, is_small) = Default::default();
        Arc::new(Self { graph, at, is_directed, uses_edges, reach, wins, is_small })
    }

    /// Parallel edges are one move. A loop is a move only in Edge Geography.
    pub fn hops(&self) -> impl Iterator<Item = Hop> {
        let hops = self.graph.edges.iter().zip(0..).filter_map(|(&[a, b], edge)| match self.at {
            at if a == at => Some(Hop { edge, to: b }),
            at if b == at && !self.is_directed => Some(Hop { edge, to: a }),
            _ => None,
        });
        hops.filter(|hop| self.uses_edges || hop.to != self.at).unique_by(|hop| hop.to)
    }

    /// Whether the theorem on matchings holds, as it does for Vertex Geography on an undirected graph.
    pub fn has_theorem(&self) -> bool {
        !self.uses_edges && !self.is_directed
    }

    /// The value of a token on each vertex, if the token can never come back to one.
    pub fn vertex_values(&self) -> Option<&[u32]> {
        self.reach().values.as_deref()
    }

    fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| {
            let graph = &self.graph;
            let onward = if self.is_directed { graph.followers() } else { graph.neighbours() };
            let reached = onward.reached_from(self.at);
            let mut ranks = vec![None; graph.len()];
            for (&vertex, rank) in reached.iter().zip(0u32..) {
                ranks[vertex as usize] = Some(rank);
            }
            // In Vertex Geography, no move takes a loop, or an edge back to where the token is now.
            let is_open = |&[a, b]: &[u32; 2]| self.uses_edges || (a != b && !(self.is_directed && b == self.at));
            let edges =
                || graph.edges.iter().copied().filter(|edge| ranks[edge[0] as usize].is_some() && is_open(edge));
            let outward = |[a, b]: [u32; 2]| {
                if self.is_directed || ranks[a as usize] < ranks[b as usize] { (a, b) } else { (b, a) }
            };
            let outward = Lists::new(graph.len(), || edges().map(outward));
            // Without directions, only a tree has no way back. Parallel edges are one only in Edge Geography.
            let links = if self.has_theorem() { outward.simplified().items.len() } else { outward.items.len() };
            let values = (self.is_directed || links + 1 == reached.len()).then(|| values_without_return(&outward));
            let searched = (reached.len() + 2 * links <= LARGEST_SEARCHED).then(|| {
                let part = graph.part(edges(), [self.at].into_iter());
                let map = Arc::new(Map::new(&part, self.is_directed, self.uses_edges));
                (part, map)
            });
            Reach { vertices: reached.len(), values: values.flatten(), searched }
        })
    }

    /// The winning moves, by the theorem of Fraenkel, Scheinerman and Ullman: the player to move loses just when some
    /// maximum matching misses the token's vertex. So a move wins if one of the graph that is left misses its end.
    pub fn wins(&self, work: &mut Work) -> Result<&[Hop]> {
        if let Some(wins) = self.wins.get() {
            return Ok(wins);
        }
        let neighbours = self.graph.neighbours();
        let mut matching = Matching::new(&neighbours, self.graph.vertices().map(|vertex| vertex != self.at).collect());
        while matching.grow() {
            work.spend(30 * (neighbours.len() + neighbours.items.len()) as u64)?;
        }
        Ok(self.wins.get_or_init(|| self.hops().filter(|hop| matching.can_miss(hop.to)).collect()))
    }

    /// The value, where matchings settle it: 0 if no move wins, and 1 if every move does.
    pub fn value_by_matchings(&self, work: &mut Work) -> Result<Option<u32>> {
        if !self.has_theorem() {
            return Ok(None);
        }
        Ok(match self.wins(work)?.len() {
            0 => Some(0),
            wins if wins == self.hops().count() => Some(1),
            _ => None,
        })
    }

    /// The game and the position for a search.
    pub fn walks(&self, uses_matchings: bool) -> Result<(Walks, Walker)> {
        let Some((part, map)) = &self.reach().searched else {
            let len = self.reach().vertices;
            let message = format!("a token that can reach {len} vertices is far out of the reach of any search");
            let hint = "matchings tell who wins this game alone and in normal play, but a sum needs its value";
            let error = Error::new(ErrorKind::Size, message);
            return Err(if self.has_theorem() { error.with_hint(hint) } else { error });
        };
        let start = map.start(part.counterpart(&self.graph, self.at), self.uses_edges);
        Ok((Walks { map: map.clone(), uses_matchings }, start))
    }

    /// Whether a search for the value is sure to be short.
    pub fn is_small(&self, work: &mut Work) -> Result<bool> {
        if let Some(&is_small) = self.is_small.get() {
            return Ok(is_small);
        }
        let is_small = match self.walks(self.has_theorem()) {
            Ok(_) if self.reach().vertices <= 20 => true,
            Ok((walks, start)) => walks.is_short(start, work)?,
            Err(_) => false,
        };
        Ok(*self.is_small.get_or_init(|| is_small))
    }

    pub fn value(&self, engines: &mut Engines) -> Result<(u32, Ground)> {
        if let Some(values) = self.vertex_values() {
            return Ok((values[self.at as usize], Ground::Table));
        } else if let Some(value) = self.value_by_matchings(&mut engines.work)? {
            return Ok((value, Ground::Formula));
        }
        let (walks, start) = self.walks(self.has_theorem())?;
        Ok((with_search(&walks, engines, |search, work| search.value(&[start], work))?, Ground::Search))
    }

    /// Whether a move leaves this value.
    pub fn leaves(&self, hop: Hop, value: u32, engines: &mut Engines) -> Result<bool> {
        if let Some(values) = self.vertex_values() {
            return Ok(values[hop.to as usize] == value);
        }
        if self.has_theorem() {
            let wins = self.wins(&mut engines.work)?.binary_search_by_key(&hop.edge, |win| win.edge).is_ok();
            if wins || value == 0 {
                return Ok(wins && value == 0);
            }
        }
        let (walks, start) = self.walks(self.has_theorem())?;
        let Some((part, map)) = &self.reach().searched else { return Ok(false) };
        let left = map.after(&start, part.counterpart(&self.graph, hop.to));
        with_search(&walks, engines, |search, work| search.has_value(&[left], value, work))
    }
}

/// The value of a token on each vertex, unless the edges make a cycle. With no way back, it does not matter what has
/// been used up.
fn values_without_return(followers: &Lists) -> Option<Vec<u32>> {
    let order = followers.forward_order();
    if order.len() < followers.len() {
        return None;
    }
    let mut values = vec![0; followers.len()];
    for &vertex in order.iter().rev() {
        values[vertex as usize] = small_mex(followers.of(vertex).iter().map(|&to| values[to as usize]));
    }
    Some(values)
}
