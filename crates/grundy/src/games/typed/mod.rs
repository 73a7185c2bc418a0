//! Positions of the rules that users type: numbers, or tuples of numbers.

mod reading;
mod valuer;

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use self::valuer::Valuer;
use super::heaps::{Heaps, Ruleset, repeated};
use crate::base::error::{Flow, Result};
use crate::base::ground::Ground;
use crate::base::words::{joined, series};
use crate::engine::forest::{Forest, Sum};
use crate::engine::heap::{HeapRule, TableRule};
use crate::engine::typed::{Machine, Program, Visitor, recognise, written};
use crate::model::engines::Engines;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::{AnyRule, Rule};
use crate::model::step::{Step, StepKind, Theory, code};
use crate::model::term::{Component, GameValue, Goal, Term, TermMove, at_most};
use crate::syntax::{self, Scanner};

const MOST_LISTED: usize = 20;

struct Typed {
    program: Arc<Program>,
    /// The set or the code that it amounts to, which then does all the work.
    like: Option<Arc<HeapRule>>,
}

pub(crate) fn rule(program: Program) -> Rule {
    let program = Arc::new(program);
    Rule::new(Typed { like: recognise(&program).map(Arc::new), program })
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.program.fmt(f)
    }
}

impl AnyRule for Typed {
    fn describe(&self) -> String {
        let like = self.like.as_ref().map(|like| format!(" (the same game as {like})"));
        self.program.describe() + &like.unwrap_or_default()
    }

    fn table_rule(&self) -> Option<TableRule> {
        Some(self.like.as_ref().map_or_else(|| (&self.program).into(), TableRule::from))
    }

    #[cfg(test)]
    fn program(&self) -> Option<Arc<Program>> {
        Some(self.program.clone())
    }

    fn variables(&self) -> Vec<String> {
        self.program.variables.clone()
    }

    fn needs_from(&self) -> bool {
        true
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Box<dyn Term>>> {
        if !self.program.is_take {
            syntax::no_tuple_for_a_heap(scanner, self.program.arity())?;
        }
        Ok(vec![match &self.like {
            Some(moves) => {
                Box::new(Heaps::read(Ruleset { rule: rule.clone(), moves: moves.clone(), has_pins: false }, scanner)?)
            }
            None => Box::new(Tuples::new(rule, &self.program, syntax::tuples(scanner, rule, self.program.arity())?)),
        }])
    }
}

/// Independent positions of one rule. There may be none.
struct Tuples {
    rule: Rule,
    program: Arc<Program>,
    /// End to end.
    coordinates: Vec<i64>,
    text: String,
    /// Where the first position is in the text. The others follow, a space apart.
    first: usize,
}

/// One position of a term.
struct Tuple<'a> {
    /// Counted from 1.
    place: usize,
    coordinates: &'a [i64],
    span: Range<usize>,
}

/// The parts of an option in rising order, which is the same for every way to reach it.
fn sorted(parts: &[i64], arity: usize) -> Vec<i64> {
    let mut parts: Vec<&[i64]> = parts.chunks(arity).collect();
    parts.sort_unstable();
    parts.concat()
}

impl Tuples {
    fn new(rule: &Rule, program: &Arc<Program>, coordinates: Vec<i64>) -> Self {
        let opening = format!("{program} from ");
        let start =
            if coordinates.is_empty() { "[]".into() } else { joined(written(&coordinates, program.arity()), " ") };
        Self { rule: rule.clone(), program: program.clone(), coordinates, first: opening.len(), text: opening + &start }
    }

    fn each(&self) -> impl Iterator<Item = Tuple<'_>> {
        let texts = self.text[self.first..].split(' ');
        self.coordinates.chunks(self.program.arity()).zip(texts).zip(1..).scan(
            self.first,
            |next, ((coordinates, text), place)| {
                let start = std::mem::replace(next, *next + text.len() + 1);
                Some(Tuple { place, coordinates, span: start..start + text.len() })
            },
        )
    }

    /// The positions that occur more than once, in rising order.
    fn twins(&self) -> Vec<&[i64]> {
        repeated(self.coordinates.chunks(self.program.arity()))
    }

    fn leaving(&self, from: &Tuple, parts: &[i64], twins: &[&[i64]]) -> TermMove {
        let (text, left) = (&self.text[from.span.clone()], Vec::from_iter(written(parts, self.program.arity())));
        let words = match &left[..] {
            [] => format!("take all of {text}"),
            [rest] if self.program.is_take => {
                format!("take {} from {text}, leaving {rest}", from.coordinates[0] - parts[0])
            }
            [only] => format!("move {text} to {only}"),
            _ => format!("split {text} into {}", series(&left, "and")),
        };
        let name = format!("{text} to {}", if left.is_empty() { "nothing".into() } else { left.join(" ") });
        // A position that vanishes takes one of its spaces along, and the last leaves brackets.
        let Range { start, end } = from.span;
        let (replaced, replacement) = match (left.is_empty(), from.place) {
            (false, _) => (start..end, left.join(" ")),
            (true, 1) if end == self.text.len() => (start..end, "[]".into()),
            (true, _) => (start - 1..end, String::new()),
        };
        let (place, arity) = (from.place - 1, self.program.arity());
        let touch = if arity == 1 {
            Touch::Pile { place, parts: parts.iter().map(|&part| (part as u64).into()).collect(), at_start: false }
        } else {
            Touch::lowering(place * arity, from.coordinates, if parts.len() == arity { parts } else { &[] })
        };
        TermMove {
            touch,
            heap: twins.binary_search(&from.coordinates).is_ok().then_some(from.place),
            name,
            words,
            replaced,
            replacement,
        }
    }
}

/// Lends the engines to whatever receives options.
struct Lending<'a, F>(&'a mut Engines, F);

impl<F: FnMut(&mut Engines, &[i64]) -> Flow> Visitor for Lending<'_, F> {
    fn work(&mut self) -> &mut crate::base::job::Work {
        &mut self.0.work
    }

    fn option(&mut self, parts: &[i64]) -> Flow {
        self.1(self.0, parts)
    }
}

impl Term for Tuples {
    fn rule(&self) -> Rule {
        self.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn simplest(&self) -> String {
        Self::new(&self.rule, &self.program, sorted(&self.coordinates, self.program.arity())).text
    }

    fn game_value(&self, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        let mut valuer = Valuer::new(&self.program, &self.coordinates, engines)?;
        Ok((GameValue::Value(u64::from(valuer.xor(&self.coordinates, engines)?).into()), valuer.ground()))
    }

    fn is_subtraction(&self) -> bool {
        self.program.is_subtraction()
    }

    fn tree(&self, forest: &mut Forest, engines: &mut Engines) -> Result<Sum> {
        forest.of_tuples(&self.program, &self.coordinates, engines)
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let (mut wanted, each) = match goal {
            Goal::WinAtOnce | Goal::Win | Goal::Loop(_) => return Ok(()),
            Goal::Any { each } => (None, each),
            Goal::Change(change) => match change.to_u64().and_then(|change| u32::try_from(change).ok()) {
                Some(change) => (Some((Valuer::new(&self.program, &self.coordinates, engines)?, change)), usize::MAX),
                None => return Ok(()),
            },
        };
        let (mut machine, mut twins) = (Machine::new(&self.program), None);
        self.each().try_for_each(|from| {
            let target = wanted
                .as_mut()
                .map(|(valuer, change)| valuer.xor(from.coordinates, engines).map(|value| value ^ *change))
                .transpose()?;
            let mut seen = HashSet::new();
            at_most(each, found, |found| {
                let receive = |engines: &mut Engines, parts: &[i64]| {
                    let value = wanted.as_mut().map(|(valuer, _)| valuer.xor(parts, engines)).transpose()?;
                    if value != target || !seen.insert(sorted(parts, self.program.arity())) {
                        return Ok(());
                    }
                    found(self.leaving(&from, parts, twins.get_or_insert_with(|| self.twins())))
                };
                machine.options(from.coordinates, &mut Lending(engines, receive))
            })
        })
    }

    fn read_move(&self, typed: &str, engines: &mut Engines) -> Result<Vec<TermMove>> {
        reading::read_move(self, typed, &mut engines.work)
    }

    fn how_to_move(&self) -> &'static str {
        match self.program.arity() {
            1 if self.program.is_take => "how many to take, as in `4`, or a heap and what it becomes, as in `9 to 5`",
            1 => "a heap and what it becomes, as in `9 to 7` or `9 to 2 5`",
            _ => "a position and what it becomes, as in `(5,3) to (4,2)`, or just what it becomes",
        }
    }

    fn components(&self) -> Vec<Component> {
        let is_alone = self.coordinates.len() == self.program.arity();
        // Under an arrow rule even 0 may have moves.
        let kept = self.each().filter(|tuple| !self.program.is_take || tuple.coordinates != [0]);
        kept.map(|tuple| Component {
            place: if is_alone { String::new() } else { format!("heap {}", tuple.place) },
            term: Box::new(Self::new(&self.rule, &self.program, tuple.coordinates.into())),
        })
        .collect()
    }

    fn theory(&self, _: bool, engines: &mut Engines) -> Result<Theory> {
        let table = Valuer::new(&self.program, &self.coordinates, engines)?.table;
        let heaps = 0..usize::try_from(self.coordinates[0]).map_or(usize::MAX, |heap| heap.saturating_add(1));
        if !self.program.is_subtraction() || table.len() < heaps.end {
            return Ok(Theory::default());
        }
        let losing: Vec<usize> = heaps.filter(|&heap| table.get(heap) == 0).take(MOST_LISTED + 1).collect();
        let more = if losing.len() > MOST_LISTED { ", …" } else { "." };
        let title = format!("The P-positions of {} up to {}", code(&self.rule), self.coordinates[0]);
        let step = Step::new(StepKind::Losing, title)
            .says(format!(
                "With one heap, the player to move loses at {}{more} No pattern is proved for this rule.",
                joined(losing.iter().take(MOST_LISTED), ", ")
            ))
            .says("Strategy: always move to one of these heaps.");
        Ok(Theory { steps: vec![step], settles: false })
    }

    fn picture(&self) -> Picture<'_> {
        match self.program.is_take {
            true => Picture::Heaps(self.coordinates.iter().map(|&heap| (heap as u64).into()).collect()),
            false => Picture::Tuples { variables: &self.program.variables, coordinates: &self.coordinates },
        }
    }
}
