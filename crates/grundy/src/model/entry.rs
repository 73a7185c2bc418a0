//! A game's entry in the catalog.

use crate::base::error::Result;
use crate::model::rule::Rule;
use crate::syntax::Scanner;

/// A game, or a family of games, that the notation knows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CatalogEntry {
    /// The name to look it up by. It also begins a position, except for codes and arrow rules.
    pub name: &'static str,
    /// The name in books.
    pub title: &'static str,
    /// One line on what a move is.
    pub summary: &'static str,
    /// The rules and the notation, in a paragraph.
    pub rules: &'static str,
    /// Positions in the notation.
    pub examples: &'static [&'static str],
    /// Other names, with letters alone.
    pub(crate) aliases: &'static [&'static str],
    /// Reads what follows the name, up to the start.
    pub(crate) read: fn(&mut Scanner) -> Result<Rule>,
}
