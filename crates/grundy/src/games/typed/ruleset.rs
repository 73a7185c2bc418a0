//! A typed rule as a ruleset.

use std::sync::Arc;

use num_bigint::BigUint;

use super::options::Mover;
use super::parts::{PartMove, Parts, sorted};
use super::valuer::Valuer;
use super::{numbers, outcomes, picture, reading, structured};
use crate::base::error::{Flow, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::joined;
use crate::engine::forest::{Forest, Sum};
use crate::engine::typed::Program;
use crate::model::builtin::{Builtin, GameValue, Receiver, at_most};
use crate::model::engines::Engines;
use crate::model::loopy::{Loopy, Way};
use crate::model::picture::{Picture, Touch};
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, Theory, code};

/// The P-positions that the working lists.
const MOST_LISTED: usize = 20;

pub(super) struct TypedGame {
    pub program: Arc<Program>,
}

impl Ruleset for TypedGame {
    type Position = Parts;
    type Move = PartMove;

    fn name(&self) -> String {
        self.program.to_string()
    }

    fn moves(&self, parts: &Parts, moves: &mut Moves<PartMove>) -> Flow {
        self.sample(parts, usize::MAX, moves.work, moves.found)
    }

    fn play(&self, parts: &Parts, made: &PartMove) -> Parts {
        parts.after(made)
    }

    fn name_position(&self, parts: &Parts) -> String {
        if parts.flat.is_empty() { "[]".into() } else { parts.written(&parts.flat).join(" ") }
    }

    fn name_move(&self, parts: &Parts, made: &PartMove) -> String {
        parts.name_move(made)
    }

    fn describe_move(&self, parts: &Parts, made: &PartMove) -> String {
        parts.describe_move(made)
    }

    fn heap_bytes(&self, parts: &Parts) -> usize {
        size_of_val(&parts.flat[..]) + parts.tokens.as_ref().map_or(0, |tokens| tokens.bytes())
    }
}

impl Builtin for TypedGame {
    const VERBS: &[(&str, &str)] = &[("take", "took"), ("move", "moved"), ("split", "split"), ("choose", "chose")];
    const OUTCOME_GROUND: Ground = Ground::Table;

    fn game_value(&self, parts: &Parts, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        if let Some(loopy) = self.loopy(parts) {
            let (finite, infinite) = loopy.infinite_tokens(engines)?;
            let value = if infinite.is_empty() { GameValue::Value(finite) } else { GameValue::Infinite };
            return Ok((value, Ground::Search));
        }
        if outcomes::in_place_of_values(parts, engines)?.is_some_and(|table| table.loses(&parts.flat) == Some(true)) {
            return Ok((GameValue::Value(Nimber::default()), Ground::Table));
        }
        let mut valuer = Valuer::new(&self.program, &parts.flat, engines)?;
        Ok((GameValue::Value(u64::from(valuer.xor(&parts.flat, engines)?).into()), valuer.ground()))
    }

    fn changing(&self, parts: &Parts, change: &Nimber, engines: &mut Engines, found: &mut Receiver<PartMove>) -> Flow {
        if let Some(loopy) = self.loopy(parts) {
            return loopy.ways(Way::Change(change), engines, found);
        }
        let Some(change) = change.to_u64().and_then(|change| u32::try_from(change).ok()) else { return Ok(()) };
        let (mut valuer, mut mover) = (Valuer::new(&self.program, &parts.flat, engines)?, Mover::new(&self.program));
        for part in parts.each() {
            let target = valuer.xor(part.flat, engines)? ^ change;
            mover.moves(&part, engines, &mut |engines, left, _| Ok(valuer.xor(left, engines)? == target), found)?;
        }
        Ok(())
    }

    fn wins_without_value(&self, parts: &Parts, engines: &mut Engines) -> Result<bool> {
        Ok(outcomes::in_place_of_values(parts, engines)?.is_some_and(|table| table.loses(&parts.flat) == Some(false)))
    }

    fn wins_by_theorem(&self, parts: &Parts, engines: &mut Engines, found: &mut Receiver<PartMove>) -> Flow {
        let Some(table) = outcomes::in_place_of_values(parts, engines)? else { return Ok(()) };
        let mut mover = Mover::new(&self.program);
        for part in parts.each() {
            mover.moves(&part, &mut engines.work, &mut |_, left, _| Ok(table.loses(left) == Some(true)), found)?;
        }
        Ok(())
    }

    fn sample(&self, parts: &Parts, each: usize, work: &mut Work, found: &mut Receiver<PartMove>) -> Flow {
        let mut mover = Mover::new(&self.program);
        for part in parts.each() {
            at_most(each, found, |found| mover.moves(&part, work, &mut |_, _, _| Ok(true), found))?;
        }
        Ok(())
    }

    fn read_move(&self, parts: &Parts, typed: &str, engines: &mut Engines) -> Result<Vec<PartMove>> {
        match structured(&self.program) {
            Some(tree) => reading::read_move(parts, tree, typed, &mut engines.work),
            None => numbers::read_move(parts, typed, &mut engines.work),
        }
    }

    fn how_to_move(&self, _: &Parts) -> String {
        match structured(&self.program) {
            Some(tree) => reading::how_to_move(tree),
            None => numbers::how_to_move(&self.program).into(),
        }
    }

    fn picture<'a>(&'a self, parts: &'a Parts) -> Picture<'a> {
        picture::picture(parts)
    }

    fn touch(&self, parts: &Parts, made: &PartMove) -> Touch {
        picture::touch(parts, made)
    }

    fn prompt(&self) -> Option<&'static str> {
        picture::prompt(&self.program)
    }

    fn caption(&self, parts: &Parts) -> Option<String> {
        picture::caption(parts)
    }

    fn heap_of(&self, parts: &Parts, made: &PartMove) -> Option<usize> {
        parts.has_twin(made.place).then_some(made.place + 1)
    }

    fn loopy<'a>(&'a self, parts: &'a Parts) -> Option<&'a dyn Loopy<PartMove>> {
        self.program.is_loopy().then_some(parts)
    }

    fn is_subtraction(&self, _: &Parts) -> bool {
        self.program.is_subtraction()
    }

    fn tree(&self, parts: &Parts, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        forest.of_tuples(&self.program, &parts.flat, engines).map(Some)
    }

    fn simplest(&self, parts: &Parts) -> Option<Parts> {
        Some(Parts::start(&self.program, sorted(&self.program, &parts.flat)))
    }

    fn placed_components(&self, parts: &Parts) -> Vec<(String, Parts)> {
        let all = match &parts.tokens {
            Some(tokens) => tokens.apart(parts),
            None => parts.each().map(|part| Parts::new(&self.program, part.flat.into(), None)).collect(),
        };
        let (is_alone, noun) = (all.len() == 1, if structured(&self.program).is_some() { "piece" } else { "heap" });
        let places = (1..).map(|place: usize| if is_alone { String::new() } else { format!("{noun} {place}") });
        // Under an arrow rule even 0 may have moves.
        places.zip(all).filter(|(_, part)| !self.program.is_take || part.flat != [0]).collect()
    }

    fn theory(&self, part: &Parts, _: bool, engines: &mut Engines) -> Result<Theory> {
        if let Some(tokens) = &part.tokens {
            return tokens.theory(part, engines);
        } else if !self.program.is_subtraction() {
            return Ok(Theory::default());
        }
        let (heap, table) = (part.flat[0], Valuer::new(&self.program, &part.flat, engines)?.table);
        if heap >= table.len() as i64 {
            return Ok(Theory::default());
        }
        let losing = Vec::from_iter((0..=heap as usize).filter(|&heap| table.get(heap) == 0).take(MOST_LISTED + 1));
        let more = if losing.len() > MOST_LISTED { ", …" } else { "." };
        let step = Step::new(StepKind::Losing, format!("The P-positions of {} up to {heap}", code(&self.program)))
            .says(format!(
                "With one heap, the player to move loses at {}{more} No pattern is proved for this rule.",
                joined(losing.iter().take(MOST_LISTED), ", ")
            ))
            .says("Strategy: always move to one of these heaps.");
        Ok(Theory { steps: vec![step], settles: false })
    }

    fn numbers(&self, parts: &Parts) -> Option<Vec<BigUint>> {
        let numbers = match &self.program.tree {
            _ if self.program.is_numeric() => &parts.flat[..],
            // One list, after its length.
            Some(tree) if tree.variables.len() == 1 && tree.has_list() && parts.is_one() => &parts.flat[1..],
            _ => return None,
        };
        Some(numbers.iter().map(|&number| number.unsigned_abs().into()).collect())
    }

    fn move_bytes(&self, made: &PartMove) -> usize {
        size_of_val(&made.left[..]) + size_of_val(&made.choices[..])
    }
}
