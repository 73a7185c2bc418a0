//! Both machines for a rule's tree, against the naive interpreter, on random rules of every kind.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;

use crate::base::error::{ErrorKind, Halt};
use crate::base::job::{Job, Work};
use crate::engine::typed::naive::samples::{self, RULES};
use crate::engine::typed::naive::tree::{self as naive, NoValue, Parts};
use crate::engine::typed::packed::{Extent, Lane, Layout, Options, Packed};
use crate::engine::typed::tree::{Tree, Value};
use crate::engine::typed::{Interpreter, Program, flattened};
use crate::syntax::{Scanner, one_position, program};

fn read(text: &str) -> Option<Program> {
    program(&mut Scanner::new(text).ok()?).ok()
}

fn start(tree: &Tree, sorts: &str, dice: &mut Rng) -> Option<Vec<Value>> {
    one_position(&mut Scanner::new(&samples::start(sorts, dice)).unwrap(), tree).ok()
}

fn parts(program: &Program, tree: &Tree, flat: &[i64]) -> Parts {
    itertools::sorted(program.positions(flat).map(|part| tree.values(part))).collect()
}

fn interpreted(program: &Program, tree: &Tree, position: &[i64]) -> Result<BTreeSet<Parts>, NoValue> {
    let (mut work, mut options) = (Work::new(Job::new()), BTreeSet::new());
    let add = |left: &[i64]| {
        options.insert(parts(program, tree, left));
        Ok(())
    };
    let listed = Halt::was_enough(Interpreter::new(tree).moves(tree, position, &mut (&mut work, add)));
    listed.map(|_| options).map_err(|_| NoValue::Fault)
}

/// The options of each position, where the packed machine does not give it up. One machine takes them all in turn.
fn packed<W: Lane>(program: &Program, tree: &Tree, layout: &Layout, all: &[Vec<i64>]) -> Vec<Option<BTreeSet<Parts>>> {
    let (mut work, mut options) = (Work::new(Job::new()), Options::<W>::default());
    let mut machine = Packed::new(tree, layout, &mut work).unwrap();
    let options_of = |position: &Vec<i64>| {
        let key = W::narrow(layout.key(tree, position)?);
        machine.as_mut()?.options(key, &mut options, &mut work).unwrap().then_some(())?;
        let mut found = BTreeSet::from_iter(options.has_empty.then(Vec::new));
        for keys in options.moves() {
            let mut flat = Vec::new();
            keys.iter().for_each(|&key| layout.position(tree, (key & !W::TOP).wide(), &mut flat));
            found.insert(parts(program, tree, &flat));
        }
        Some(found)
    };
    all.iter().map(options_of).collect()
}

/// More rules are tried where `PROPTEST_CASES` asks for that.
fn rounds(usual: u32) -> u32 {
    crate::engine::heap::naive::seeded(usual).cases
}

#[test]
fn both_machines_list_the_moves_that_the_naive_interpreter_does() {
    let (mut dice, mut faults, mut wide) = (Rng::with_seed(1939), 0, 0);
    for (form, sorts) in RULES {
        let (mut with_moves, mut in_lanes) = (0, 0);
        for _ in 0..rounds(150) {
            let text = samples::rule(form, &mut dice);
            let Some(program) = read(&text) else { continue };
            let tree = program.tree.as_deref().unwrap();
            let (mut positions, mut expected, mut extent) = (Vec::new(), Vec::new(), Extent::new(tree));
            for position in (0..3).filter_map(|_| start(tree, sorts, &mut dice)) {
                let (options, flat) = (naive::options(tree, &position), flattened(&position));
                if options == Err(NoValue::TooLarge) {
                    continue;
                }
                assert_eq!(interpreted(&program, tree, &flat), options, "{text} from {}", tree.written(&position));
                with_moves += usize::from(options.as_ref().is_ok_and(|options| !options.is_empty()));
                faults += usize::from(options.is_err());
                extent.add(tree, &flat);
                positions.push(flat);
                expected.push(options);
            }
            let Some(layout) = Layout::fit(tree, &extent) else { continue };
            let list = if layout.lane_bits == 64 { packed::<u64> } else { packed::<u128> };
            for (place, found) in list(&program, tree, &layout, &positions).into_iter().enumerate() {
                let Some(found) = found else { continue };
                in_lanes += usize::from(!found.is_empty());
                wide += usize::from(layout.lane_bits == 128);
                assert_eq!(Ok(found), expected[place], "packed: {text} from {}", program.written(&positions[place]));
            }
        }
        // A set of pairs that gains a new one does not fit its layout, so the interpreter takes it.
        let least_in_lanes = if sorts == "ne" { 0 } else { 30 };
        assert!(with_moves >= 60 && in_lanes >= least_in_lanes, "{with_moves} with moves, {in_lanes} in lanes: {form}");
    }
    assert!(faults >= 200 && wide >= 100, "{faults} faults, {wide} in wide lanes");
}

/// Numbers at the edges of 64 bits, and of what a lane holds, stand in for the small ones.
#[test]
fn a_wild_rule_gives_an_answer_or_an_error() {
    let wild = ["62", "63", "64", "(0-1)", "2^31", "2^51", "2^62", "9223372036854775807", "(-9223372036854775807-1)"];
    let (mut dice, mut answered, mut refused) = (Rng::with_seed(1940), 0, 0);
    for round in 0..rounds(600) as usize {
        let (form, sorts) = RULES[round % RULES.len()];
        let tame = samples::rule(form, &mut dice);
        let (moves, graph) = tame.split_at(tame.find(" on ").unwrap_or(tame.len()));
        let mut text = String::new();
        for c in moves.chars() {
            match c.is_ascii_digit() && dice.u8(..5) == 0 {
                true => text += wild[dice.usize(..wild.len())],
                false => text.push(c),
            }
        }
        let text = format!("{text}{graph} from {}", samples::start(sorts, &mut dice));
        let Ok(position) = text.parse() else { continue };
        let job = Job::new().time(Duration::from_millis(5)).memory(4 << 20);
        match crate::Solver::new(job).solve(&position) {
            Ok(_) => answered += 1,
            Err(error) => refused += usize::from(matches!(error.kind(), ErrorKind::Input | ErrorKind::Size)),
        }
    }
    assert!(answered >= 20 && refused >= 20, "{answered} answered, {refused} refused");
}
