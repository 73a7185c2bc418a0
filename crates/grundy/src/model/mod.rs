//! What a game is: rulesets, positions, moves and answers.

pub(crate) mod answer;
pub(crate) mod engines;
pub(crate) mod entry;
pub(crate) mod position;
pub(crate) mod rule;
pub(crate) mod term;
