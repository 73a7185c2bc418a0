//! The bridge for games whose moves are still edits to text.
#![allow(unused)]

use std::ops::Range;
use std::sync::Arc;

use super::builtin::{Builtin, Receiver};
pub(crate) use super::builtin::{GameValue, MOST_READINGS, at_most};
use super::engines::Engines;
pub(crate) use super::heaps::{Leave, OfHeaps};
use super::loopy::Loopy;
use super::picture::{Picture, Touch};
use super::ruleset::{Moves, Ruleset};
use super::step::Theory;
pub(crate) use super::summand::Goal;
use super::summand::Summand;
use crate::base::error::{Flow, Result};
use crate::base::ground::Ground;
use crate::base::nimber::Nimber;
use crate::engine::forest::{Forest, Sum};
use crate::model::rule::Rule;

/// A position of one game, in its own coordinates.
pub(crate) trait Term: Send + Sync {
    fn summand(&self) -> Option<Summand> {
        None
    }

    fn rule(&self) -> Rule;

    /// The term in the notation. It reads back as the same term.
    fn text(&self) -> &str;

    fn start(&self) -> &str {
        let start = self.text().strip_prefix(&self.rule().to_string()).unwrap_or(self.text()).trim_start();
        start.strip_prefix("from ").or(start.strip_prefix("row ")).unwrap_or(start)
    }

    /// The whole text, but alike for terms that differ only in the order of their components.
    fn simplest(&self) -> String {
        self.text().into()
    }

    fn game_value(&self, engines: &mut Engines) -> Result<(GameValue, Ground)>;

    /// Whether a theorem says that the player to move wins, while the value is out of easy reach. Alone, such a
    /// term is not asked for its worth.
    fn wins_without_value(&self, _engines: &mut Engines) -> Result<bool> {
        Ok(false)
    }

    /// Whether that theorem gives every winning move, and not just one.
    fn knows_every_win(&self) -> bool {
        true
    }

    /// Whether a move here has ended the whole game, so that no term of the sum has a move.
    fn has_ended(&self) -> bool {
        false
    }

    fn loopy(&self) -> Option<&dyn Loopy> {
        None
    }

    fn heaps(&self) -> Option<&dyn OfHeaps> {
        None
    }

    /// Whether each move takes from one heap, and the same amounts from every heap that has them.
    fn is_subtraction(&self) -> bool {
        self.heaps().is_some_and(|heaps| heaps.rule().is_subtraction())
    }

    /// Its game tree, for misère play. A game needs its own way here only for speed.
    fn tree(&self, forest: &mut Forest, engines: &mut Engines) -> Result<Sum> {
        match self.heaps() {
            Some(heaps) => forest.of_heaps(heaps.rule(), &heaps.sizes(), engines),
            None => forest.of_text(self, engines),
        }
    }

    /// Reports each move that meets `goal`, lazily, since there may be too many to list.
    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow;

    /// The moves that typed text could mean: at least one, and at most a few. The name of a move, and its
    /// words, mean that move alone. An error gives the reason why there is none.
    fn read_move(&self, typed: &str, engines: &mut Engines) -> Result<Vec<TermMove>>;

    /// The ways to type a move, to follow "type", with examples in backticks.
    fn how_to_move(&self) -> &'static str;

    /// The independent pieces, whose values xor to the term's. Empty ones are left out.
    fn components(&self) -> Vec<Component>;

    /// What theorems say of a component. `few_moves` says that a table of its moves would be short.
    fn theory(&self, _few_moves: bool, _engines: &mut Engines) -> Result<Theory> {
        Ok(Theory::default())
    }

    fn picture(&self) -> Picture<'_>;
}

/// A move, as an edit to its term's text.
#[derive(Clone)]
pub(crate) struct TermMove {
    /// Which of the term's heaps, counted from 1, where the name alone would not tell.
    pub heap: Option<usize>,
    pub name: String,
    pub words: String,
    pub replaced: Range<usize>,
    pub replacement: String,
    pub touch: Touch,
}

pub(crate) struct Component {
    /// Where it is in its term, such as `heap 2`. Empty if it is all of the term.
    pub place: String,
    /// The component as a term of its own.
    pub term: Box<dyn Term>,
}

type Old = Arc<dyn Term>;
struct Bridge(Rule, bool);

fn read(text: &str) -> Old {
    let position: crate::model::position::Position = text.parse().expect("a move reads back");
    position.summands()[0].position().downcast_ref::<Old>().expect("one game").clone()
}

impl From<Box<dyn Term>> for Summand {
    fn from(term: Box<dyn Term>) -> Self {
        term.summand().unwrap_or_else(|| {
            Summand::new(&term.rule(), &Arc::new(Bridge(term.rule(), term.knows_every_win())), Old::from(term))
        })
    }
}

impl Bridge {
    fn first(&self) -> usize {
        self.name().len() + if self.0.0.needs_from() { 6 } else { 1 }
    }
}

impl Ruleset for Bridge {
    type Position = Old;
    type Move = TermMove;
    fn name(&self) -> String {
        self.0.to_string()
    }
    fn moves(&self, p: &Old, moves: &mut Moves<TermMove>) -> Flow {
        self.sample(p, usize::MAX, moves.work, moves.found)
    }
    fn play(&self, p: &Old, made: &TermMove) -> Old {
        let mut text = p.text().to_string();
        text.replace_range(made.replaced.clone(), &made.replacement);
        read(&text)
    }
    fn name_position(&self, p: &Old) -> String {
        p.text()[self.first()..].into()
    }
    fn name_move(&self, _: &Old, made: &TermMove) -> String {
        made.name.clone()
    }
    fn describe_move(&self, _: &Old, made: &TermMove) -> String {
        made.words.clone()
    }
}

impl Builtin for Bridge {
    const VERBS: &[(&str, &str)] = &[
        ("take", "took"),
        ("knock", "knocked"),
        ("move", "moved"),
        ("turn", "turned"),
        ("lower", "lowered"),
        ("split", "split"),
        ("cut", "cut"),
        ("put", "put"),
        ("subtract", "subtracted"),
    ];
    fn game_value(&self, p: &Old, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        p.game_value(engines)
    }
    fn changing(&self, p: &Old, change: &Nimber, engines: &mut Engines, found: &mut Receiver<TermMove>) -> Flow {
        p.moves(Goal::Change(change), engines, found)
    }
    fn read_move(&self, p: &Old, typed: &str, engines: &mut Engines) -> Result<Vec<TermMove>> {
        p.read_move(typed, engines)
    }
    fn how_to_move(&self, p: &Old) -> String {
        p.how_to_move().into()
    }
    fn picture<'a>(&'a self, p: &'a Old) -> Picture<'a> {
        p.picture()
    }
    fn touch(&self, _: &Old, made: &TermMove) -> Touch {
        made.touch.clone()
    }
    fn heap_of(&self, _: &Old, made: &TermMove) -> Option<usize> {
        made.heap
    }
    fn sample(&self, p: &Old, each: usize, work: &mut crate::base::job::Work, found: &mut Receiver<TermMove>) -> Flow {
        let mut engines = Engines::new(crate::base::job::Job::new());
        std::mem::swap(&mut engines.work, work);
        let flow = p.moves(Goal::Any { each }, &mut engines, found);
        std::mem::swap(&mut engines.work, work);
        flow
    }
    fn wins_without_value(&self, p: &Old, engines: &mut Engines) -> Result<bool> {
        p.wins_without_value(engines)
    }
    fn wins_by_theorem(&self, p: &Old, engines: &mut Engines, found: &mut Receiver<TermMove>) -> Flow {
        p.moves(Goal::Win, engines, found)
    }
    fn knows_every_win(&self) -> bool {
        self.1
    }
    fn wins_at_once(&self, p: &Old, engines: &mut Engines, found: &mut Receiver<TermMove>) -> Flow {
        p.moves(Goal::WinAtOnce, engines, found)
    }
    fn has_ended(&self, p: &Old) -> bool {
        p.has_ended()
    }
    fn loopy<'a>(&'a self, p: &'a Old) -> Option<&'a dyn Loopy> {
        p.loopy()
    }
    fn heaps<'a>(&'a self, p: &'a Old) -> Option<&'a dyn OfHeaps> {
        p.heaps()
    }
    fn is_subtraction(&self, p: &Old) -> bool {
        p.is_subtraction()
    }
    fn tree(&self, p: &Old, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        p.tree(forest, engines).map(Some)
    }
    fn simplest(&self, p: &Old) -> Option<Old> {
        Some(p.simplest()).filter(|text| text != p.text()).map(|text| read(&text))
    }
    fn placed_components(&self, p: &Old) -> Vec<(String, Old)> {
        p.components().into_iter().map(|c| (c.place, c.term.into())).collect()
    }
    fn theory(&self, p: &Old, few: bool, engines: &mut Engines) -> Result<Theory> {
        p.theory(few, engines)
    }
    fn edit(&self, p: &Old, _: &str, made: &TermMove) -> Option<(Range<usize>, String)> {
        let (first, Range { start, end }) = (self.first(), made.replaced.clone());
        let _ = p;
        (start >= first).then(|| (start - first..end - first, made.replacement.clone()))
    }
    fn move_bytes(&self, made: &TermMove) -> usize {
        made.name.len() + made.replacement.len() / 4
    }
}

pub(crate) struct Ported(pub Summand);

impl Term for Ported {
    fn summand(&self) -> Option<Summand> {
        Some(self.0.clone())
    }
    fn rule(&self) -> Rule {
        unreachable!()
    }
    fn text(&self) -> &str {
        unreachable!()
    }
    fn game_value(&self, _: &mut Engines) -> Result<(GameValue, Ground)> {
        unreachable!()
    }
    fn moves(&self, _: Goal, _: &mut Engines, _: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        unreachable!()
    }
    fn read_move(&self, _: &str, _: &mut Engines) -> Result<Vec<TermMove>> {
        unreachable!()
    }
    fn how_to_move(&self) -> &'static str {
        unreachable!()
    }
    fn components(&self) -> Vec<Component> {
        unreachable!()
    }
    fn picture(&self) -> Picture<'_> {
        unreachable!()
    }
}
