//! What a typed move means among heaps.

use std::collections::HashSet;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Heap, Heaps, repeated};
use crate::base::error::{Error, ErrorKind, Halt, Result};
use crate::base::job::Work;
use crate::base::words::{brief, plural};
use crate::games::pins::{self, Pins};
use crate::model::term::{MOST_READINGS, Term, TermMove};
use crate::syntax::{Amount, Noun, Phrase};

pub(super) fn read_move(term: &Heaps, typed: &str, work: &mut Work) -> Result<Vec<TermMove>> {
    let mut phrase = Phrase::read(typed, term.how_to_move())?;
    let unclear = |message: &str| Error::illegal(message).with_hint(format!("type {}", term.how_to_move()));
    let has_pins = term.game.has_pins;
    match phrase.noun {
        Some(Noun::Cell) => return Err(unclear("this game has no cells")),
        Some(Noun::Pin) if !has_pins => return Err(unclear("this game has no pins")),
        _ => {}
    }
    let by_pins = (has_pins && phrase.is_places()).then(|| knocking(term, &phrase));
    if phrase.noun.is_none() && phrase.taken.is_none() && phrase.numbers.len() == 1 {
        phrase.taken = phrase.numbers.pop().map(|amount| Amount::Exactly(amount.number));
    }
    let by_amount = match &phrase {
        Phrase { numbers, .. } if !numbers.is_empty() => Err(unclear("it is not clear what each number means")),
        Phrase { taken: None, left, .. } if left.is_empty() => {
            Err(unclear("that does not say what to take or to leave"))
        }
        _ => taking(term, &phrase, work),
    };
    // Among pins, a bare `2` may be the second pin, or two pins.
    match (by_pins, by_amount) {
        (Some(Ok(knocked)), Ok(mut moves)) => {
            moves.retain(|other| (&other.replaced, &other.replacement) != (&knocked.replaced, &knocked.replacement));
            moves.insert(0, knocked);
            Ok(moves)
        }
        (Some(by_pins), Err(_)) => by_pins.map(|knocked| vec![knocked]),
        (_, by_amount) => by_amount,
    }
}

/// The heaps that the phrase may mean. Of several with one size, the first stands for all.
fn chosen<'a>(term: &'a Heaps, phrase: &Phrase) -> Result<Vec<Heap<'a>>> {
    if let Some(place) = &phrase.heap {
        let refused = |message: String| Error::input(place.span.clone(), message);
        let Some(heap) = term.each().find(|heap| place.number.to_usize() == Some(heap.place)) else {
            let heaps = plural(term.heaps.len(), "heap");
            return Err(refused(format!(
                "there is no heap {}: this game has {heaps}, counted from 1",
                brief(&place.number)
            )));
        };
        return match &phrase.size {
            _ if heap.size.is_zero() => Err(refused(format!("heap {} is empty", heap.place))),
            Some(size) if size.number != *heap.size => {
                Err(refused(format!("heap {} has {}, not {}", heap.place, brief(heap.text), brief(&size.number))))
            }
            _ => Ok(vec![heap]),
        };
    }
    let mut sizes = HashSet::new();
    let fits = |heap: &Heap| !heap.size.is_zero() && phrase.size.as_ref().is_none_or(|size| size.number == *heap.size);
    let heaps: Vec<Heap> = term.each().filter(|heap| fits(heap) && sizes.insert(heap.size)).collect();
    match &phrase.size {
        _ if !heaps.is_empty() => Ok(heaps),
        None => Err(Error::illegal("every heap is empty")),
        Some(size) if size.number.is_zero() => Err(Error::input(size.span.clone(), "an empty heap has no move")),
        Some(size) => {
            let typed = brief(&size.number);
            let error = Error::input(size.span.clone(), format!("no heap has size {typed}"));
            let may_be_place = term.heaps.len() > 1 && size.number <= term.heaps.len().into();
            Err(if may_be_place {
                error.with_hint(format!("to name a heap by its place, say `heap {typed}`"))
            } else {
                error
            })
        }
    }
}

/// The moves that take an amount, or leave some heaps, or both.
fn taking(term: &Heaps, phrase: &Phrase, work: &mut Work) -> Result<Vec<TermMove>> {
    let (rule, heaps, twins) = (&term.game.moves, chosen(term, phrase)?, repeated(term.heaps.iter()));
    let parts: Vec<BigUint> = phrase.left.iter().filter(|part| !part.is_zero()).cloned().collect();
    let (left, at_start) = (parts.iter().sum::<BigUint>(), phrase.left.first().is_some_and(Zero::is_zero));
    let (mut moves, mut refusal) = (Vec::new(), None::<(&BigUint, Error)>);
    for heap in &heaps {
        let taken = phrase.taken.as_ref().map(|taken| match taken {
            Amount::All => heap.size,
            Amount::Exactly(taken) => taken,
        });
        let read = match taken {
            Some(taken) if phrase.left.is_empty() => {
                Halt::was_enough(rule.options_taking(heap.size, taken, work, &mut |parts| {
                    moves.push(heap.leaving(&parts, &twins));
                    if moves.len() < MOST_READINGS { Ok(()) } else { Err(Halt::Enough) }
                }))
                .map(drop)
            }
            Some(taken) if taken + &left != *heap.size => {
                let [taken, left, heap] = [taken, &left, heap.size].map(brief);
                Err(Error::illegal(format!("{taken} taken and {left} left do not make {heap}")))
            }
            _ => rule.check(heap.size, &parts).map(|()| moves.push(heap.leaving_at(&parts, &twins, at_start))),
        };
        match read {
            Err(error) if error.kind() != ErrorKind::Input => return Err(error),
            // The largest heap comes nearest to allowing the move.
            Err(error) if refusal.as_ref().is_none_or(|(size, _)| *size < heap.size) => {
                refusal = Some((heap.size, error))
            }
            _ if moves.len() >= MOST_READINGS => break,
            _ => {}
        }
    }
    match refusal {
        Some((_, error)) if moves.is_empty() && heaps.len() > 1 => {
            Err(error.after("no heap allows that; in the largest, "))
        }
        Some((_, error)) if moves.is_empty() => Err(error),
        _ => Ok(moves),
    }
}

/// The move that knocks down pins, which are numbered through all the rows.
fn knocking(term: &Heaps, phrase: &Phrase) -> Result<TermMove> {
    let Pins { first, count } = Pins::read(&phrase.numbers, &term.heaps.iter().sum())?;
    let mut end = BigUint::ZERO;
    let row = term.each().find(|row| {
        end += row.size;
        first <= end
    });
    let row = row.ok_or_else(|| Error::illegal("no pin is standing"))?;
    if phrase.heap.as_ref().is_some_and(|named| named.number != row.place.into()) {
        return Err(Error::illegal(format!("pin {} is in row {}", brief(&first), row.place)));
    } else if &first + count > &end + 1u32 {
        return Err(pins::apart(&end, &(&end + 1u32)));
    }
    let after = &end + 1u32 - &first - count;
    let before = row.size - &after - count;
    let at_start = before.is_zero();
    let parts: Vec<BigUint> = [before, after].into_iter().filter(|part| !part.is_zero()).collect();
    term.game.moves.check(row.size, &parts)?;
    Ok(TermMove {
        words: pins::named(&first, count).1,
        ..row.leaving_at(&parts, &repeated(term.heaps.iter()), at_start)
    })
}
