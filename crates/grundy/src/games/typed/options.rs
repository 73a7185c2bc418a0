//! Lists the moves of one part, each once, with the values of the loops that make them.

use std::collections::HashSet;
use std::sync::Arc;

use super::parts::{Part, PartMove, sorted};
use super::structured;
use crate::base::error::{Flow, Result};
use crate::base::job::Work;
use crate::engine::typed::tree::{Clause, Move, Tree, Value};
use crate::engine::typed::{Interpreter, Machine, Program, Visitor};
use crate::model::builtin::Receiver;
use crate::model::engines::Engines;

/// The value of one loop of a move, such as the vertex of `for v in s`.
pub(super) struct Choice {
    pub slot: usize,
    pub value: Value,
}

impl Choice {
    pub fn written(&self, tree: &Tree) -> String {
        self.value.written(tree.graph.as_deref().filter(|graph| graph.is_named && tree.vertex_slots[self.slot]))
    }

    /// `v=4`
    pub fn assignment(&self, tree: &Tree) -> String {
        format!("{}={}", tree.names[self.slot], self.written(tree))
    }
}

/// Gives the choices of a move. Most moves are passed over, so they are not made until asked for.
pub(super) type Choices<'a> = dyn Fn() -> Vec<Choice> + 'a;

/// What a listing works with. It is lent on to the test of each move, which may need all the engines.
pub(super) trait Host {
    fn work(&mut self) -> &mut Work;
}

impl Host for Work {
    fn work(&mut self) -> &mut Work {
        self
    }
}

impl Host for Engines {
    fn work(&mut self) -> &mut Work {
        &mut self.work
    }
}

/// Says whether a move is wanted, from the parts that it leaves and its choices.
pub(super) type Test<'a, H> = dyn FnMut(&mut H, &[i64], &Choices) -> Result<bool> + 'a;

pub(super) struct Mover<'a> {
    program: &'a Arc<Program>,
    engine: Engine<'a>,
}

enum Engine<'a> {
    Machine(Machine),
    /// It is slower, but it knows the choices.
    Interpreter(&'a Tree, Interpreter),
}

impl<'a> Mover<'a> {
    pub fn new(program: &'a Arc<Program>) -> Self {
        let engine = match structured(program) {
            Some(tree) => Engine::Interpreter(tree, Interpreter::new(tree)),
            None => Engine::Machine(Machine::new(program)),
        };
        Self { program, engine }
    }

    /// Reports the moves that pass a test. Of those that leave the same parts, the first stands for all.
    pub fn moves<H: Host>(
        &mut self,
        part: &Part,
        host: &mut H,
        is_wanted: &mut Test<H>,
        found: &mut Receiver<PartMove>,
    ) -> Flow {
        let (program, mut seen, mut bytes) = (self.program, HashSet::new(), 0);
        let receive = &mut |host: &mut H, left: &[i64], choices: &Choices| -> Flow {
            if !is_wanted(host, left, choices)? || !seen.insert(sorted(program, left)) {
                return Ok(());
            }
            bytes += 80 + 8 * left.len() as u64;
            host.work().afford(bytes)?;
            found(part.leaving(left, choices()))
        };
        match &mut self.engine {
            Engine::Machine(machine) => machine.options(part.flat, &mut WithoutChoices { host, receive }),
            Engine::Interpreter(tree, interpreter) => {
                interpreter.moves(tree, part.flat, &mut WithChoices { tree, host, receive })
            }
        }
    }
}

type Receive<'a, H> = dyn FnMut(&mut H, &[i64], &Choices) -> Flow + 'a;

struct WithoutChoices<'a, H> {
    host: &'a mut H,
    receive: &'a mut Receive<'a, H>,
}

impl<H: Host> Visitor for WithoutChoices<'_, H> {
    fn work(&mut self) -> &mut Work {
        self.host.work()
    }

    fn option(&mut self, parts: &[i64]) -> Flow {
        (self.receive)(self.host, parts, &Vec::new)
    }
}

struct WithChoices<'a, H> {
    tree: &'a Tree,
    host: &'a mut H,
    receive: &'a mut Receive<'a, H>,
}

impl<H: Host> crate::engine::typed::Receiver for WithChoices<'_, H> {
    fn work(&mut self) -> &mut Work {
        self.host.work()
    }

    fn receive(&mut self, parts: &[i64], made: &Move, interpreter: &Interpreter) -> Flow {
        let tree = self.tree;
        let choice = |slot: usize| Choice { slot, value: interpreter.value(slot, &tree.slots[slot]) };
        (self.receive)(self.host, parts, &|| chosen_slots(tree, made).into_iter().map(choice).collect())
    }
}

/// The slots of the names after each `for` of a move.
pub(super) fn chosen_slots(tree: &Tree, made: &Move) -> Vec<usize> {
    let mut slots = Vec::new();
    for (place, clause) in made.clauses.iter().enumerate() {
        match (clause, made.clauses.get(place + 1)) {
            (Clause::For(slot, _), _) if !tree.names[*slot].is_empty() => slots.push(*slot),
            // `for u,v in E` loops over a slot without a name, and then takes that apart.
            (Clause::For(..), Some(Clause::Unpack(ends, _))) => slots.extend(ends),
            _ => {}
        }
    }
    slots
}
