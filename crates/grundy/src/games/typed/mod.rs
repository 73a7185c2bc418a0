//! The games that users type as rules, on numbers, lists, words, sets and graphs.

mod change;
mod loopy;
mod numbers;
mod options;
mod outcomes;
mod parts;
mod picture;
mod reading;
mod ruleset;
#[cfg(test)]
mod tests;
mod valuer;

use std::fmt;
use std::sync::Arc;

use self::parts::Parts;
use self::ruleset::TypedGame;
use super::heaps::read_as;
use crate::base::error::Result;
use crate::engine::heap::{HeapRule, TableRule};
use crate::engine::typed::tree::Tree;
use crate::engine::typed::{Program, flattened, recognise};
use crate::model::rule::{AnyRule, Rule};
use crate::model::summand::Summand;
use crate::syntax::{self, Scanner};

struct Typed {
    game: Arc<TypedGame>,
    /// The set or the code that it amounts to, which then does all the work.
    like: Option<Arc<HeapRule>>,
}

pub(crate) fn rule(program: Program) -> Rule {
    let program = Arc::new(program);
    Rule::new(Typed { like: recognise(&program).map(Arc::new), game: Arc::new(TypedGame { program }) })
}

/// The rule's tree, unless its positions are just amounts. Those are typed, moved in and drawn as heaps are, while
/// lists, words, sets and vertices have ways of their own.
fn structured(program: &Program) -> Option<&Arc<Tree>> {
    program.tree.as_ref().filter(|tree| !tree.is_numeric() || tree.graph.is_some())
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.program.fmt(f)
    }
}

impl AnyRule for Typed {
    fn describe(&self) -> String {
        let like = self.like.as_ref().map(|like| format!(" (the same game as {like})"));
        self.game.program.describe() + &like.unwrap_or_default()
    }

    fn table_rule(&self) -> Option<TableRule> {
        let program = &self.game.program;
        match &self.like {
            Some(like) => Some(like.into()),
            None => (program.is_numeric() && !program.is_loopy()).then(|| program.into()),
        }
    }

    fn why_no_table(&self) -> &'static str {
        if self.game.program.is_numeric() { "a position may be a draw" } else { "its positions are not numbers" }
    }

    #[cfg(test)]
    fn program(&self) -> Option<Arc<Program>> {
        Some(self.game.program.clone())
    }

    fn variables(&self) -> Vec<String> {
        if self.game.program.is_numeric() { self.game.program.variables.clone() } else { Vec::new() }
    }

    fn needs_from(&self) -> bool {
        true
    }

    fn read(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Summand>> {
        let program = &self.game.program;
        if structured(program).is_none() && !program.is_take {
            syntax::no_tuple_for_a_heap(scanner, program.arity())?;
        }
        let flat = match (&self.like, structured(program)) {
            (Some(like), _) => return Ok(vec![read_as(rule, like, scanner)?]),
            (None, Some(tree)) => flattened(&syntax::starts(scanner, tree)?.concat()),
            (None, None) => syntax::tuples(scanner, rule, program.arity())?,
        };
        Ok(vec![Summand::new(rule, &self.game, Parts::start(program, flat))])
    }
}
