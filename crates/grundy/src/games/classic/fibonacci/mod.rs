//! Fibonacci Nim, by Whinihan's theorem.

mod zeckendorf;

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use super::lowering;
use super::notation::{Notation, arrow};
use super::searched::{self, OutcomeTheorem, Verdict, size};
use crate::base::error::{Error, Flow, Halt, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::brief;
use crate::engine::forest::{Forest, Sum};
use crate::engine::typed::Program;
use crate::games::heaps::{numbers, shared};
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, Theory, number};
use crate::syntax::{self, Phrase, Scanner};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "fibonacci-nim",
    title: "Fibonacci Nim",
    summary: "take at most twice the last move",
    rules: "The first move takes any number from the heap but not all. Each later one takes at most twice as \
                many as the move before. `limit` gives the most that may be taken now. A theorem gives the outcome \
                and the winning moves at any size. The value takes a search.",
    examples: &["fibonacci-nim 48", "fibonacci-nim 40 limit 6"],
    aliases: &[],
    read: |_| shared!(rule()),
};

const HOW_TO_MOVE: &str = "how many to take, as in `2`";

/// With the same game as a typed rule.
struct Fibonacci(Arc<Program>);

#[derive(Clone)]
struct Heap {
    size: BigUint,
    /// The limit as it was given, which may be above the size. The opening has none.
    limit: Option<BigUint>,
}

impl Heap {
    /// The most that the next move may take.
    fn most(&self) -> BigUint {
        match &self.limit {
            Some(limit) => limit.min(&self.size).clone(),
            None if self.size.is_zero() => BigUint::ZERO,
            None => &self.size - 1u32,
        }
    }
}

fn rule() -> Result<Rule> {
    let program = arrow("(n,limit) -> (n-k,min(2*k,n-k)) for k in 1..min(n,limit)")?;
    let notation = Notation::on_pairs(Fibonacci(program.clone()), |_, _, scanner| read_start(scanner), &program);
    Ok(Rule::new(Notation { separator: " limit ", ..notation }))
}

fn read_start(scanner: &mut Scanner) -> Result<Heap> {
    let is_bracketed = scanner.symbol("(");
    let mut heap = Heap { size: syntax::number(scanner, "a heap")?, limit: None };
    let _ = scanner.symbol(",");
    if scanner.keyword("limit") {
        let _ = scanner.symbol("=");
        heap.limit = Some(syntax::number(scanner, "the limit")?);
    }
    scanner.next_token();
    if (is_bracketed && !scanner.eat(')')) || scanner.peek().is_some_and(|c| c.is_ascii_digit()) {
        return Err(scanner
            .expected("`limit` or the end")
            .with_hint("as in `fibonacci-nim 40 limit 6`; join several games with `+`"));
    }
    Ok(heap)
}

impl OutcomeTheorem for Fibonacci {
    /// The player to move wins if any term may be taken, since then the smallest may.
    fn verdict(&self, heap: &Heap, work: &mut Work) -> Result<Verdict> {
        let most = heap.most();
        let listed =
            zeckendorf::terms(&heap.size, work, |term, _| if *term <= most { Err(Halt::Enough) } else { Ok(()) });
        Ok(if Halt::was_enough(listed)? { Verdict::Wins } else { Verdict::Loses })
    }

    /// A move wins if it takes the last few terms, and the term before them is more than twice as much.
    fn reaching(&self, heap: &Heap, _: &BigUint, work: &mut Work, found: &mut Receiver<BigUint>) -> Flow {
        let most = heap.most();
        if heap.size == most && !most.is_zero() {
            found(most.clone())?;
        }
        zeckendorf::terms(&heap.size, work, |term, taken| {
            if !taken.is_zero() && *taken <= most && taken * 2u32 < *term { found(taken.clone()) } else { Ok(()) }
        })
    }

    fn options(&self, heap: &Heap, found: &mut Receiver<BigUint>) -> Flow {
        let (mut taken, most) = (BigUint::ZERO, heap.most());
        while taken < most {
            taken += 1u32;
            found(taken.clone())?;
        }
        Ok(())
    }

    /// Its moves are not on a line, so each costs several of Wythoff's.
    fn search_size(&self, heap: &Heap) -> f64 {
        size(&heap.size).powi(3)
    }

    fn program(&self, _: &Heap) -> Result<Arc<Program>> {
        Ok(self.0.clone())
    }

    fn coordinates(&self, _: &Heap, to: &Heap) -> Vec<BigUint> {
        vec![to.size.clone(), to.most()]
    }
}

impl Ruleset for Fibonacci {
    type Position = Heap;
    /// How many it takes.
    type Move = BigUint;

    fn name(&self) -> String {
        "fibonacci-nim".into()
    }

    fn describe(&self) -> String {
        "take at most twice as many as the last move did; the first move may take any number but not all".into()
    }

    fn moves(&self, heap: &Heap, moves: &mut Moves<BigUint>) -> Flow {
        self.options(heap, &mut |taken| moves.add(taken))
    }

    fn play(&self, heap: &Heap, taken: &BigUint) -> Heap {
        let size = &heap.size - taken;
        Heap { limit: Some((taken * 2u32).min(size.clone())), size }
    }

    fn name_position(&self, Heap { size, limit }: &Heap) -> String {
        match limit {
            Some(limit) => format!("{size} limit {limit}"),
            None => size.to_string(),
        }
    }

    fn name_move(&self, heap: &Heap, taken: &BigUint) -> String {
        format!("{} to {}", heap.size, &heap.size - taken)
    }

    fn describe_move(&self, heap: &Heap, taken: &BigUint) -> String {
        lowering::words(&heap.size, &(&heap.size - taken))
    }

    fn heap_bytes(&self, heap: &Heap) -> usize {
        numbers::bytes(heap.limit.iter().chain([&heap.size]))
    }
}

impl Builtin for Fibonacci {
    const VERBS: &[(&str, &str)] = &[("take", "took")];

    fn game_value(&self, heap: &Heap, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        searched::game_value(self, heap, engines)
    }

    fn changing(&self, heap: &Heap, change: &Nimber, engines: &mut Engines, found: &mut Receiver<BigUint>) -> Flow {
        searched::changing(self, heap, change, engines, found)
    }

    fn wins_without_value(&self, heap: &Heap, engines: &mut Engines) -> Result<bool> {
        searched::wins_without_value(self, heap, &mut engines.work)
    }

    fn wins_by_theorem(&self, heap: &Heap, engines: &mut Engines, found: &mut Receiver<BigUint>) -> Flow {
        self.reaching(heap, &BigUint::ZERO, &mut engines.work, found)
    }

    fn tree(&self, heap: &Heap, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        searched::tree(&self.0, &self.coordinates(heap, heap), forest, engines)
    }

    fn read_move(&self, heap: &Heap, typed: &str, _: &mut Engines) -> Result<Vec<BigUint>> {
        let (phrase, most) = (Phrase::read(typed, HOW_TO_MOVE)?, heap.most());
        lowering::read(std::slice::from_ref(&heap.size), phrase, HOW_TO_MOVE, |_, rest| {
            let taken = &heap.size - rest;
            if taken <= most {
                return Ok(taken);
            }
            Err(Error::illegal(format!("{} is too many: at most {} may be taken now", brief(taken), brief(&most))))
        })
    }

    fn how_to_move(&self, _: &Heap) -> String {
        HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, heap: &'a Heap) -> Picture<'a> {
        Picture::Bounded {
            piles: vec![("heap".into(), heap.size.clone())],
            bounds: vec![("limit".into(), heap.most())],
        }
    }

    fn touch(&self, heap: &Heap, taken: &BigUint) -> Touch {
        Touch::Piles(vec![(0, &heap.size - taken)])
    }

    fn theory(&self, heap: &Heap, _: bool, engines: &mut Engines) -> Result<Theory> {
        let step = Step::new(StepKind::Theorem, "Whinihan's theorem").says(
            "Write the heap as a sum of Fibonacci numbers, no two of them neighbours. The player to move wins exactly when \
             the smallest may be taken: the next is more than twice as large, so the opponent cannot take that one.",
        );
        let (mut terms, mut least, is_short) = (Vec::new(), None, heap.size.bits() <= 40);
        Halt::was_enough(zeckendorf::terms(&heap.size, &mut engines.work, |term, rest| {
            terms.extend(is_short.then(|| number(term)));
            least = rest.is_zero().then(|| term.clone());
            Ok(())
        }))?;
        let (Some(least), most) = (least, heap.most()) else { return Ok(Theory { steps: vec![step], settles: true }) };
        let sum = if is_short { format!("${} = {}$. ", number(&heap.size), terms.join(" + ")) } else { String::new() };
        let verdict = if least <= most { "wins" } else { "loses" };
        let step = step.says(format!(
            "{sum}The smallest is ${}$ and the limit is ${}$, so the player to move {verdict}.",
            number(&least),
            number(&most)
        ));
        Ok(Theory { steps: vec![step], settles: least > most })
    }

    fn move_bytes(&self, taken: &BigUint) -> usize {
        numbers::bytes([taken])
    }
}
