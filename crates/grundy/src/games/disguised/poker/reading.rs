//! Starts and moves of Poker Nim, as people type them.

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::{Resize, Stakes};
use crate::base::error::{Error, Result};
use crate::base::words::brief;
use crate::games::classic::lowering::unclear;
use crate::games::heaps::numbers::Twins;
use crate::model::builtin::MOST_READINGS;
use crate::model::rule::Rule;
use crate::syntax::{self, Amount, Phrase, Scanner};

pub(super) const HOW_TO_MOVE: &str = "what to take or to put back, as in `take 3 from heap 2` or `put 2 on heap 1`, or a heap and what it becomes, as in `5 to 7`";

pub(super) fn read_start(rule: &Rule, scanner: &mut Scanner) -> Result<Stakes> {
    let start = scanner.next_token();
    // The heaps end at a word or at the next game. The `e` and the `+` of 1e+6 are neither.
    let end = loop {
        scanner.take_while(|c| !c.is_alphabetic() && c != '+');
        if !scanner.keyword("e") {
            break scanner.at();
        }
        scanner.eat('+');
    };
    if !scanner.keyword("reserves") && !scanner.keyword("reserve") {
        scanner.go_to(start);
        let heaps = syntax::heaps(scanner, rule)?;
        return Ok(Stakes { heaps, reserves: Default::default(), twins: Twins::default() });
    }
    let after = scanner.at();
    let heaps = scanner.within(start..end, |scanner| {
        let heaps = syntax::heaps(scanner, rule)?;
        scanner.symbol(",");
        scanner.end("`reserves`").map(|()| heaps)
    })?;
    scanner.go_to(after);
    let Ok(reserves) = syntax::heaps(scanner, rule)?.try_into() else {
        let message = "there are two reserves: that of the player to move, and then the other's";
        return Err(Error::input(scanner.since(end), message).with_hint("as in `poker-nim 3 4 5 reserves 2 0`"));
    };
    Ok(Stakes { heaps, reserves, twins: Twins::default() })
}

/// What a typed move asks of a heap.
enum Wish {
    Take(Amount),
    Put(Amount),
    Become(BigUint),
}

/// What a typed move says.
struct Said {
    wish: Wish,
    /// The heap, by its place from 1 or by its size.
    heap: Option<BigUint>,
    size: Option<BigUint>,
    /// What the heap becomes, if that was said as well as an amount.
    result: Option<BigUint>,
}

/// `None` if it is not clear what each number means.
fn said(phrase: Phrase) -> Option<Said> {
    let (mut put, mut results) = (None::<Vec<BigUint>>, phrase.left);
    for (label, numbers) in phrase.groups {
        if label == 0 { put.get_or_insert_default().extend(numbers) } else { results.extend(numbers) }
    }
    let mut size = phrase.size.map(|size| size.number);
    let mut result = results.pop();
    let wish = match (phrase.taken, put.as_deref(), &phrase.numbers[..]) {
        (Some(Amount::All), Some([]), []) => Wish::Put(Amount::All),
        (None, Some([amount]), []) => Wish::Put(Amount::Exactly(amount.clone())),
        (None, Some([amount, on]), []) if size.replace(on.clone()).is_none() => {
            Wish::Put(Amount::Exactly(amount.clone()))
        }
        (Some(amount), None, []) => Wish::Take(amount),
        (None, None, [amount]) => Wish::Take(Amount::Exactly(amount.number.clone())),
        (None, None, []) => Wish::Become(result.take()?),
        _ => return None,
    };
    let heap = phrase.heap.map(|heap| heap.number);
    (results.is_empty() && phrase.noun.is_none()).then_some(Said { wish, heap, size, result })
}

/// What a heap becomes, or why the rules forbid it. `reserve` is that of the player to move.
fn grant(wish: &Wish, heap: &BigUint, reserve: &BigUint) -> Result<BigUint> {
    let to = match wish {
        Wish::Take(Amount::All) => BigUint::ZERO,
        Wish::Take(Amount::Exactly(taken)) => heap.checked_sub(taken).ok_or_else(|| {
            Error::illegal(format!("there are only {}, so {} cannot be taken", brief(heap), brief(taken)))
        })?,
        Wish::Put(Amount::All) => heap + reserve,
        Wish::Put(Amount::Exactly(added)) => heap + added,
        Wish::Become(to) => to.clone(),
    };
    if to == *heap {
        Err(Error::illegal("a move must change a heap"))
    } else if to > heap + reserve {
        let (added, reserve) = (brief(&to - heap), brief(reserve));
        Err(Error::illegal(format!("your reserve has {reserve}, so {added} cannot be put back")))
    } else {
        Ok(to)
    }
}

pub(super) fn read_move(stakes: &Stakes, typed: &str) -> Result<Vec<Resize>> {
    let labels: [&[&str]; 2] = [&["put", "add", "return", "back", "onto"], &["making", "make"]];
    let phrase = Phrase::labelled(typed, HOW_TO_MOVE, &labels)?;
    let Said { wish, heap, size, result } = said(phrase).ok_or_else(|| unclear(HOW_TO_MOVE))?;
    let mut refusal = Error::illegal(match (&heap, &size) {
        (Some(heap), Some(size)) => format!("there is no heap {} of size {}", brief(heap), brief(size)),
        (Some(heap), None) => format!("there is no heap {}", brief(heap)),
        (None, size) => format!("no heap has size {}", brief(size.clone().unwrap_or_default())),
    });
    let (mut moves, mut refused) = (Vec::<Resize>::new(), None);
    for (place, from) in stakes.heaps.iter().enumerate() {
        let is_meant = heap.as_ref().is_none_or(|heap| *heap == (place + 1).into())
            && size.as_ref().is_none_or(|size| size == from);
        // Of several heaps with one size, the first stands for all.
        if !is_meant || moves.len() == MOST_READINGS || moves.iter().any(|made| stakes.heaps[made.place] == *from) {
            continue;
        }
        let granted = grant(&wish, from, &stakes.reserves[0]).and_then(|to| match &result {
            Some(result) if *result != to => {
                Err(Error::illegal(format!("that makes {}, not {}", brief(to), brief(result))))
            }
            _ => Ok(to),
        });
        match granted {
            Ok(to) => moves.push(Resize { place, to }),
            // The largest heap comes nearest to allowing the move.
            Err(error) if refused < Some(from) => (refused, refusal) = (Some(from), error),
            Err(_) => {}
        }
    }
    if moves.is_empty() { Err(refusal) } else { Ok(moves) }
}
