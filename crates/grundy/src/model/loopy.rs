//! Positions whose moves may lead in a circle. They are tokens on a directed graph, whose vertices Smith's rule labels.

use std::collections::BTreeSet;

use super::engines::Engines;
use crate::base::error::{Flow, Result};
use crate::base::nimber::Nimber;

/// Tokens on a directed graph, whose moves have the type `M`.
pub(crate) trait Loopy<M = super::term::TermMove> {
    /// Lists the graph, if it is not yet known. It is called before `tokens`, `followers` and `can_circle`.
    fn explore(&self, _engines: &mut Engines) -> Result<()> {
        Ok(())
    }

    /// The vertex of each. A position and those that its moves leave number their vertices alike.
    fn tokens(&self) -> &[u32];

    fn followers(&self, vertex: u32) -> &[u32];

    /// Whether a token can reach a cycle.
    fn can_circle(&self) -> bool;

    /// The xor of its finite tokens, and for up to two infinite ones the finite values that each can move to.
    fn infinite_tokens(&self, engines: &mut Engines) -> Result<(Nimber, Vec<BTreeSet<u32>>)>;

    /// By how much the first move that makes this change raises the counters. A winner must keep them as low as can be.
    fn least_rise(&self, change: &Nimber, engines: &mut Engines) -> Result<i64>;

    /// Reports the moves that meet `way`, with the least rise first.
    fn ways(&self, way: Way, engines: &mut Engines, found: &mut dyn FnMut(M) -> Flow) -> Flow;
}

#[derive(Clone, Copy)]
pub(crate) enum Way<'a> {
    /// Change a finite token's value by xor with this nimber.
    Change(&'a Nimber),
    /// Move an infinite token to this value.
    Escape(&'a Nimber),
    /// Keep an infinite token infinite, and with no move to this value.
    Circle(Option<&'a Nimber>),
}
