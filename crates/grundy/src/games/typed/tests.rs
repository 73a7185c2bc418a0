//! Games of every kind, against a search of whole sums that knows nothing of nimbers.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;

use super::parts::Parts;
use crate::engine::typed::naive::samples::{self, FINITE_RULES, LOOPY_RULES};
use crate::engine::typed::naive::tree as naive;
use crate::engine::typed::tree::Tree;
use crate::{Convention, Level, Outcome, Position, Solver};

const MOST_STATES: usize = 400;

/// The parts under a typed rule, in rising order, and a Nim heap beside them.
type State = (naive::Parts, u64);

fn state(position: &Position, tree: &Tree) -> State {
    let parts: &Parts = position.summands()[0].position().downcast_ref().unwrap();
    let heap = &position.summands()[1].numbers().unwrap()[0];
    (itertools::sorted(parts.each().map(|part| tree.values(part.flat))).collect(), heap.try_into().unwrap())
}

/// The options of every state that play reaches. `None` if they are too many, or one has a fault.
fn graph(tree: &Tree, start: &State) -> Option<HashMap<State, BTreeSet<State>>> {
    let (mut graph, mut waiting, mut known) = (HashMap::new(), vec![start.clone()], HashMap::new());
    while let Some((parts, heap)) = waiting.pop() {
        if graph.contains_key(&(parts.clone(), heap)) {
            continue;
        }
        let mut options = BTreeSet::from_iter((0..heap).map(|lower| (parts.clone(), lower)));
        for (place, part) in parts.iter().enumerate() {
            for left in known.entry(part.clone()).or_insert_with(|| naive::options(tree, part)).as_ref().ok()? {
                let mut after = [&parts[..place], left, &parts[place + 1..]].concat();
                after.sort();
                options.insert((after, heap));
            }
        }
        waiting.extend(options.iter().cloned());
        graph.insert((parts, heap), options);
        if graph.len() > MOST_STATES {
            return None;
        }
    }
    Some(graph)
}

/// Settles states until no more can be. Those that are left are draws.
fn outcomes(graph: &HashMap<State, BTreeSet<State>>, convention: Convention) -> HashMap<&State, Outcome> {
    let mut outcomes: HashMap<_, _> = graph.keys().map(|state| (state, Outcome::D)).collect();
    let mut open = Vec::from_iter(graph);
    loop {
        let before = open.len();
        open.retain(|&(state, options)| {
            let wins = options.iter().any(|option| outcomes[option] == Outcome::P);
            if wins || (options.is_empty() && convention == Convention::Misere) {
                outcomes.insert(state, Outcome::N);
            } else if options.iter().all(|option| outcomes[option] == Outcome::N) {
                outcomes.insert(state, Outcome::P);
            }
            outcomes[state] == Outcome::D
        });
        if open.len() == before {
            return outcomes;
        }
    }
}

/// Checks a random sum in both conventions, and gives its outcomes, unless it has no move or is too large.
fn check(form: &str, sorts: &str, dice: &mut Rng) -> Option<[Outcome; 2]> {
    let starts = Vec::from_iter((0..dice.usize(1..=2)).map(|_| samples::start(sorts, dice)));
    let text = format!("{} from {} + nim {}", samples::rule(form, dice), starts.join(" "), dice.usize(..3));
    let position: Position = text.parse().ok()?;
    let tree = position.summands()[0].rule().0.program()?.tree.clone()?;
    let start = state(&position, &tree);
    let graph = graph(&tree, &start).filter(|graph| graph[&start].len() as u64 > start.1)?;
    let mut solver = Solver::default();
    let moves = solver.moves(&position, usize::MAX).unwrap();
    let reached = |moves: &[crate::Move]| BTreeSet::from_iter(moves.iter().map(|made| state(&made.play(), &tree)));
    assert_eq!(reached(&moves), graph[&start], "{text}");
    for made in moves.iter().step_by(1 + moves.len() / 3) {
        assert_eq!(made.to().parse::<Position>().unwrap().to_string(), made.to());
        for typed in [made.to_string(), made.describe().into()] {
            assert_eq!(solver.read_move(&position, &typed).as_ref(), Ok(made), "{typed} in {text}");
        }
    }
    Some([Convention::Normal, Convention::Misere].map(|convention| {
        solver.set_convention(convention);
        let (answer, expected) = (solver.solve_listing(&position, usize::MAX).unwrap(), outcomes(&graph, convention));
        let wins = graph[&start].iter().filter(|option| expected[option] == Outcome::P).cloned().collect();
        assert_eq!((answer.outcome, reached(&answer.winning_moves)), (expected[&start], wins), "{convention:?} {text}");
        assert!(solver.explain(&answer, 1).unwrap().len() > 1);
        // The computer keeps a draw, and brings a won game to its end.
        let mut now = position.clone();
        for turn in 0..if answer.outcome == Outcome::D { 4 } else { 2 * MOST_STATES } {
            let Some(made) = solver.choose(&now, Level::Perfect, turn as u64).unwrap() else { break };
            let [before, after] = [&now, &made.play()].map(|position| expected[&state(position, &tree)]);
            assert!(before == Outcome::P || (before == Outcome::D) == (after == Outcome::D) && after != Outcome::N);
            now = made.play();
        }
        assert!(answer.outcome == Outcome::D || graph[&state(&now, &tree)].is_empty(), "{convention:?} {text}");
        answer.outcome
    }))
}

fn check_each(rules: &[(&str, &str)], cases: u32) -> Vec<Outcome> {
    let (mut dice, mut all) = (Rng::with_seed(1941), Vec::new());
    for (form, sorts) in rules {
        let cases = 0..crate::engine::heap::naive::seeded(cases).cases;
        let checked = Vec::from_iter(cases.filter_map(|_| check(form, sorts, &mut dice)));
        assert!(checked.len() >= 8, "{} of {form}", checked.len());
        all.extend(checked.concat());
    }
    all
}

#[test]
fn sums_of_every_kind_agree_with_a_plain_search() {
    let outcomes = check_each(&FINITE_RULES, 40);
    assert!(outcomes.contains(&Outcome::P) && outcomes.contains(&Outcome::N) && !outcomes.contains(&Outcome::D));
}

#[test]
fn sums_of_loopy_rules_agree_with_a_plain_search() {
    let outcomes = check_each(&LOOPY_RULES, 50);
    for outcome in [Outcome::P, Outcome::N, Outcome::D] {
        assert!(outcomes.iter().filter(|&&found| found == outcome).count() >= 8, "{outcome:?}");
    }
}

#[test]
fn moves_as_people_type_them() {
    let list = "list h -> put(h,i,k) for i in indices(h) for k in 0..h[i]-1 from 3 5 2";
    let heaps = "heaps h -> put(h,i,k) for i in indices(h) for k in 0..h[i]-1 \
                 | drop(put(h,i,h[i]+h[j]),j) for j in indices(h) for i in 0..j-1 from 3 3 5";
    let word =
        "word s -> [s[:i], s[i+len(w):]] for w in \"ab\",\"c\" for i in indices(s) if s[i:i+len(w)]==w from abcab";
    let set = "set s -> s-divisors(k) for k in s from {1..6}";
    let tour = "(v,set s) -> (w,s-{w}) for w in adj(v)&s on edges a-to a-move to-move from (a,{to,move})";
    let edges = "set s -> s-{u,v} for u,v in E if {u,v}<=s on path 4 from all";
    let table: [(&str, &[&str], &str); 10] = [
        (list, &["5 to 1", "take 4", "take 4 from heap 2", "heap 2 to 1", "3 1 2", "(3,1,2)", "i=1, k=1"], "(3,1,2)"),
        (list, &["take all of 5", "5 to 0", "3 5 2 -> 3 0 2"], "(3,0,2)"),
        (heaps, &["take 3 from heap 2", "3 to 0", "3 to nothing", "5 3"], "(3,5)"),
        (heaps, &["3 5 to 8", "3 and 5 into 8", "to 8 3"], "(3,8)"),
        (word, &["c", "take c", "\"c\"", "2", "i=2", "to ab ab", "\"abcab\" to \"ab\" and \"ab\""], "\"ab\" \"ab\""),
        (word, &["ab 3", "w=ab, i=3", "3"], "\"abc\" \"\""),
        (
            set,
            &["4", "take 4", "k = 4", "remove 1, 2 and 4", "{3,5,6}", "to {6, 5, 3}", "{1..6} to {3,5,6}"],
            "{3,5,6}",
        ),
        (tour, &["to", "a to to", "w=to", "move to to"], "(to,{move})"),
        (tour, &["move", "a -> move"], "(move,{to})"),
        (edges, &["1-2", "2 1", "take edge 1-2", "u=1 v=2"], "{0,3}"),
    ];
    let read = |position: &str, typed| Solver::default().read_move(&position.parse().unwrap(), typed);
    for (position, spellings, left) in table {
        for typed in spellings {
            let to = read(position, typed).unwrap_or_else(|error| panic!("{typed}: {error}")).to();
            assert_eq!(to.rsplit_once(" from ").unwrap().1, left, "{typed}");
        }
    }
    for (position, typed, reason) in
        [(list, "take 2", "could be"), (word, "ab", "could be"), (list, "5 to 7", "no such"), (set, "7", "no such")]
    {
        assert!(read(position, typed).unwrap_err().message().contains(reason), "{typed}");
    }
}
