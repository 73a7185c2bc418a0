//! The search of a game that a Python function gives.
//!
//! It goes depth first, and takes each option from the function only when it is needed. The path is a list and not
//! the stack, so play may be as long as memory allows. Only finished facts go into the memo, so an exception spoils
//! nothing, and several searches may share it.

use std::collections::HashSet;

use foldhash::fast::FixedState;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

use super::numbering::{Key, Part};
use super::{Memo, blaming_a_list, fault, helper};

/// The options between two looks at Ctrl-C and the limits.
const OPTIONS_BETWEEN_LOOKS: u32 = 128;
/// Roughly what Python holds for a generator that waits on the path.
const BYTES_OF_A_GENERATOR: usize = 400;

/// It is told how many positions and bytes are held, and fails to stop the search.
pub type Watch<'a> = dyn FnMut(usize, u64) -> PyResult<()> + 'a;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Value,
    /// Whether the value is 0. One losing option settles that, and the others are never listed.
    Outcome,
}

/// A value, or else `NONZERO`.
pub type Fact = u32;
/// The player to move wins, and the value has not been asked for.
pub const NONZERO: Fact = Fact::MAX;

impl Question {
    pub fn is_settled_by(self, fact: Fact) -> bool {
        fact != NONZERO || self == Self::Outcome
    }
}

/// A set of values, a bit for each. Most positions need only the first word.
#[derive(Default)]
struct Values {
    first: u64,
    more: Vec<u64>,
}

impl Values {
    #[inline]
    fn insert(&mut self, value: u32) {
        let Some(word) = (value as usize / 64).checked_sub(1) else { return self.first |= 1 << value };
        if self.more.len() <= word {
            self.more.resize(word + 1, 0);
        }
        self.more[word] |= 1 << (value % 64);
    }

    fn mex(&self) -> u32 {
        let mut mex = 0;
        for word in [self.first].iter().chain(&self.more) {
            mex += word.trailing_ones();
            if *word != u64::MAX {
                break;
            }
        }
        mex
    }
}

/// A position whose options are being valued.
struct Frame<'py> {
    part: Part<'py>,
    question: Question,
    options: Bound<'py, PyIterator>,
    seen: Values,
    /// The xor of the parts that are done of the option in hand, if there is one.
    xor: Option<Fact>,
    /// Its other parts lie in `Search::waiting`, from this place on.
    first_waiting: usize,
}

enum Step<'py> {
    Ask(Part<'py>, Question),
    Settled(Fact),
}

pub struct Search<'a, 'py> {
    memo: &'a Memo,
    function: &'a Bound<'py, PyAny>,
    watch: &'a mut Watch<'a>,
    path: Vec<Frame<'py>>,
    on_path: HashSet<Key, FixedState>,
    /// The parts that each frame has still to value, in reverse, so that the next is on top.
    waiting: Vec<Part<'py>>,
    until_look: u32,
}

impl<'a, 'py> Search<'a, 'py> {
    pub fn new(memo: &'a Memo, function: &'a Bound<'py, PyAny>, watch: &'a mut Watch<'a>) -> Self {
        let (path, on_path, waiting) = Default::default();
        Self { memo, function, watch, path, on_path, waiting, until_look: OPTIONS_BETWEEN_LOOKS }
    }

    /// The value of a sum. Asked for its outcome, it may give `NONZERO`.
    pub fn settle(&mut self, parts: Vec<Part<'py>>, question: Question) -> PyResult<Fact> {
        let (mut xor, count) = (0, parts.len());
        for (done, part) in parts.into_iter().enumerate() {
            xor ^= self.settle_part(part, question_for_part(question, xor, count - done))?;
        }
        Ok(xor)
    }

    fn settle_part(&mut self, root: Part<'py>, question: Question) -> PyResult<Fact> {
        if let Some(fact) = self.memo.facts().get(&root.key).filter(|fact| question.is_settled_by(**fact)) {
            return Ok(*fact);
        }
        let mut frame = self.open(root, question)?;
        loop {
            match self.step(&mut frame).map_err(|error| self.explained(&frame.part, error))? {
                Step::Ask(part, question) => {
                    self.path.push(frame);
                    frame = self.open(part, question)?;
                }
                Step::Settled(fact) => {
                    self.on_path.remove(&frame.part.key);
                    // Another thread may have found the value meanwhile, and every value is less than `NONZERO`.
                    self.memo.facts().entry(frame.part.key).and_modify(|old| *old = fact.min(*old)).or_insert(fact);
                    let Some(parent) = self.path.pop() else { return Ok(fact) };
                    frame = parent;
                    frame.xor = frame.xor.map(|xor| xor ^ fact);
                }
            }
        }
    }

    /// Calls the function, which for a generator runs none of it yet.
    fn open(&mut self, part: Part<'py>, question: Question) -> PyResult<Frame<'py>> {
        let py = self.function.py();
        if !self.on_path.insert(part.key) {
            let circle = self.path.iter().map(|frame| &frame.part).skip_while(|on_path| on_path.key != part.key);
            let circle: Vec<_> = circle.chain([&part]).map(|part| &part.position).collect();
            return Err(fault(helper(py, "endless")?.call1((circle,))));
        }
        if !self.path.is_empty() && self.memo.facts().len() + self.path.len() >= self.memo.most_positions {
            return Err(fault(helper(py, "too_many")?.call1((self.memo.most_positions, self.path.len()))));
        }
        let options = options_of(self.function, &part.position).map_err(|error| self.explained(&part, error))?;
        Ok(Frame { part, question, options, seen: Values::default(), xor: None, first_waiting: self.waiting.len() })
    }

    /// Takes in options until the question is settled, or until one has a part that must be asked about first.
    fn step(&mut self, frame: &mut Frame<'py>) -> PyResult<Step<'py>> {
        loop {
            let mut xor = match frame.xor.take() {
                Some(xor) => xor,
                None => {
                    self.count_option()?;
                    let Some(option) = frame.options.next() else { return Ok(Step::Settled(frame.seen.mex())) };
                    self.memo.numbering.add_parts(option?, &mut self.waiting)?;
                    self.waiting[frame.first_waiting..].reverse();
                    0
                }
            };
            let mut left = self.waiting.len() - frame.first_waiting;
            let facts = self.memo.facts();
            for part in self.waiting[frame.first_waiting..].iter().rev() {
                match facts.get(&part.key) {
                    Some(&fact) if question_for_part(frame.question, xor, left).is_settled_by(fact) => xor ^= fact,
                    _ => break,
                }
                left -= 1;
            }
            // To drop a position may run Python.
            drop(facts);
            self.waiting.truncate(frame.first_waiting + left);
            if let Some(part) = self.waiting.pop_if(|_| left > 0) {
                frame.xor = Some(xor);
                return Ok(Step::Ask(part, question_for_part(frame.question, xor, left)));
            }
            match frame.question {
                Question::Value => frame.seen.insert(xor),
                Question::Outcome if xor == 0 => return Ok(Step::Settled(NONZERO)),
                Question::Outcome => {}
            }
        }
    }

    #[inline]
    fn count_option(&mut self) -> PyResult<()> {
        self.until_look -= 1;
        if self.until_look == 0 { self.look() } else { Ok(()) }
    }

    /// A function that is not written in Python, such as `range`, would never notice Ctrl-C by itself.
    #[cold]
    fn look(&mut self) -> PyResult<()> {
        let py = self.function.py();
        self.until_look = OPTIONS_BETWEEN_LOOKS;
        py.check_signals()?;
        let positions = self.memo.facts().len() + self.path.len();
        let bytes = self.memo.bytes(py) + self.path.len() * (2 * size_of::<Frame>() + BYTES_OF_A_GENERATOR);
        (self.watch)(positions, bytes as u64)
    }

    fn explained(&self, part: &Part<'py>, error: PyErr) -> PyErr {
        match self.path.last() {
            Some(parent) => blaming_a_list(self.function, &parent.part.position, &part.position, error),
            None => error,
        }
    }
}

/// A function may return `None` where there is no option.
pub fn options_of<'py>(function: &Bound<'py, PyAny>, position: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyIterator>> {
    let options = function.call1((position,))?;
    if options.is_none() { PyTuple::empty(function.py()).try_iter() } else { options.try_iter() }
}

/// What to ask of a part of a sum, when `left` parts remain with this one, and those before it come to `xor`.
/// A sum's outcome needs the values of all its parts, but for the last where the others cancel.
#[inline]
fn question_for_part(of_sum: Question, xor: Fact, left: usize) -> Question {
    if left == 1 && xor == 0 { of_sum } else { Question::Value }
}
