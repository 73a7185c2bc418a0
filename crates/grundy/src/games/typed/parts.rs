//! Independent positions of one typed rule, and a move in one of them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::loopy::Tokens;
use super::options::Choice;
use super::picture::Marked;
use super::structured;
use crate::base::words::{joined, series};
use crate::engine::typed::Program;

/// There may be none.
#[derive(Clone)]
pub(super) struct Parts {
    pub program: Arc<Program>,
    /// The flat positions, end to end.
    pub flat: Vec<i64>,
    /// Only under a `loopy` rule.
    pub tokens: Option<Box<Tokens>>,
    /// Only on a graph, and once it has been drawn.
    pub marked: OnceLock<Box<Marked>>,
    /// For each part, whether another is equal to it.
    twins: OnceLock<Vec<bool>>,
}

/// One of the parts.
pub(super) struct Part<'a> {
    /// Counted from 0.
    pub place: usize,
    /// Where it lies among the numbers of them all.
    pub span: Range<usize>,
    pub flat: &'a [i64],
}

pub(super) struct PartMove {
    /// Those of the part that it is made in.
    pub place: usize,
    pub span: Range<usize>,
    /// The flat positions that stand in that part's place afterwards, end to end.
    pub left: Vec<i64>,
    /// The values of the rule's loops. A rule on amounts gives none.
    pub choices: Vec<Choice>,
}

pub(super) fn each_part<'a>(program: &'a Program, flat: &'a [i64]) -> impl Iterator<Item = Part<'a>> {
    let mut end = 0;
    program.positions(flat).enumerate().map(move |(place, flat)| {
        end += flat.len();
        Part { place, span: end - flat.len()..end, flat }
    })
}

/// The parts in rising order, which is the same for every way to reach them.
pub(super) fn sorted(program: &Program, flat: &[i64]) -> Vec<i64> {
    program.positions(flat).sorted_unstable().flatten().copied().collect()
}

impl Part<'_> {
    pub fn leaving(&self, left: &[i64], choices: Vec<Choice>) -> PartMove {
        PartMove { place: self.place, span: self.span.clone(), left: left.into(), choices }
    }
}

impl Parts {
    pub fn start(program: &Arc<Program>, flat: Vec<i64>) -> Self {
        let tokens = program.is_loopy().then(|| Tokens::start(program, &flat));
        Self::new(program, flat, tokens)
    }

    pub fn new(program: &Arc<Program>, flat: Vec<i64>, tokens: Option<Tokens>) -> Self {
        let tokens = tokens.map(Box::new);
        Self { program: program.clone(), flat, tokens, marked: OnceLock::new(), twins: OnceLock::new() }
    }

    pub fn each(&self) -> impl Iterator<Item = Part<'_>> {
        each_part(&self.program, &self.flat)
    }

    pub fn is_one(&self) -> bool {
        self.each().take(2).count() == 1
    }

    pub fn after(&self, made: &PartMove) -> Self {
        let flat = [&self.flat[..made.span.start], &made.left, &self.flat[made.span.end..]].concat();
        Self::new(&self.program, flat, self.tokens.as_ref().map(|tokens| tokens.after(made)))
    }

    pub fn has_twin(&self, place: usize) -> bool {
        let twins = self.twins.get_or_init(|| {
            let counts = self.each().map(|part| part.flat).counts();
            self.each().map(|part| counts[part.flat] > 1).collect()
        });
        twins[place]
    }

    /// Each of some flat positions, as a start is written.
    pub fn written(&self, flat: &[i64]) -> Vec<String> {
        self.program.positions(flat).map(|position| self.program.written(position)).collect()
    }

    pub fn name_move(&self, made: &PartMove) -> String {
        let left = if made.left.is_empty() { "nothing".into() } else { self.written(&made.left).join(" ") };
        format!("{} to {left}", self.program.written(&self.flat[made.span.clone()]))
    }

    pub fn describe_move(&self, made: &PartMove) -> String {
        let (from, left) = (self.program.written(&self.flat[made.span.clone()]), self.written(&made.left));
        // In a list the loops count indices, which say less than the two lists do.
        if let Some(tree) = structured(&self.program).filter(|tree| !tree.is_numeric() && !tree.has_list())
            && !made.choices.is_empty()
        {
            let choices = joined(made.choices.iter().map(|choice| choice.assignment(tree)), ", ");
            let within = if self.is_one() { String::new() } else { format!(" in {from}") };
            let left = if left.is_empty() { "nothing".into() } else { series(&left, "and") };
            return format!("choose {choices}{within}, leaving {left}");
        }
        match &left[..] {
            [] => format!("take all of {from}"),
            [rest] if self.program.is_take => {
                format!("take {} from {from}, leaving {rest}", self.flat[made.span.start] - made.left[0])
            }
            [only] => format!("move {from} to {only}"),
            _ => format!("split {from} into {}", series(&left, "and")),
        }
    }
}
