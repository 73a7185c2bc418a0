//! What a typed move means among heaps.

use std::collections::HashSet;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::position::{HeapMove, Heaps};
use super::ruleset::HeapGame;
use crate::base::error::{Error, ErrorKind, Halt, Result};
use crate::base::job::Work;
use crate::base::words::{brief, plural};
use crate::games::pins::{self, Pins};
use crate::model::builtin::{Builtin, MOST_READINGS};
use crate::syntax::{Amount, Noun, Phrase};

pub(super) fn read_move(game: &HeapGame, heaps: &Heaps, typed: &str, work: &mut Work) -> Result<Vec<HeapMove>> {
    let how = game.how_to_move(heaps);
    let mut phrase = Phrase::read(typed, &how)?;
    let unclear = |message: &str| Error::illegal(message).with_hint(format!("type {how}"));
    match phrase.noun {
        Some(Noun::Cell) => return Err(unclear("this game has no cells")),
        Some(Noun::Pin) if !game.has_pins => return Err(unclear("this game has no pins")),
        _ => {}
    }
    let by_pins = (game.has_pins && phrase.is_places()).then(|| knocking(heaps, &phrase));
    if phrase.noun.is_none() && phrase.taken.is_none() && phrase.numbers.len() == 1 {
        phrase.taken = phrase.numbers.pop().map(|amount| Amount::Exactly(amount.number));
    }
    let by_amount = if !phrase.numbers.is_empty() {
        Err(unclear("it is not clear what each number means"))
    } else if phrase.taken.is_none() && phrase.left.is_empty() {
        Err(unclear("that does not say what to take or to leave"))
    } else {
        taking(heaps, &phrase, work)
    };
    // Among pins, a bare `2` may be the second pin, or two pins.
    match (by_pins, by_amount) {
        (Some(Ok(knocked)), Ok(mut moves)) => {
            moves.retain(|other| (other.place, &other.parts) != (knocked.place, &knocked.parts));
            moves.insert(0, knocked);
            Ok(moves)
        }
        (Some(by_pins), Err(_)) => by_pins.map(|knocked| vec![knocked]),
        (_, by_amount) => by_amount,
    }
}

/// The places of the heaps that the phrase may mean. Of several with one size, the first stands for all.
fn chosen(sizes: &[BigUint], phrase: &Phrase) -> Result<Vec<usize>> {
    if let Some(named) = &phrase.heap {
        let refused = |message: String| Error::input(named.span.clone(), message);
        let Some(heap) = named.number.to_usize().filter(|heap| (1..=sizes.len()).contains(heap)) else {
            let (named, heaps) = (brief(&named.number), plural(sizes.len(), "heap"));
            return Err(refused(format!("there is no heap {named}: this game has {heaps}, counted from 1")));
        };
        let size = &sizes[heap - 1];
        return match &phrase.size {
            _ if size.is_zero() => Err(refused(format!("heap {heap} is empty"))),
            Some(said) if said.number != *size => {
                Err(refused(format!("heap {heap} has {}, not {}", brief(size), brief(&said.number))))
            }
            _ => Ok(vec![heap - 1]),
        };
    }
    let mut seen = HashSet::new();
    let fits = |size: &BigUint| !size.is_zero() && phrase.size.as_ref().is_none_or(|said| said.number == *size);
    let places: Vec<usize> = (0..sizes.len()).filter(|&at| fits(&sizes[at]) && seen.insert(&sizes[at])).collect();
    match &phrase.size {
        _ if !places.is_empty() => Ok(places),
        None => Err(Error::illegal("every heap is empty")),
        Some(size) if size.number.is_zero() => Err(Error::input(size.span.clone(), "an empty heap has no move")),
        Some(size) => {
            let typed = brief(&size.number);
            let error = Error::input(size.span.clone(), format!("no heap has size {typed}"));
            let may_be_place = sizes.len() > 1 && size.number <= sizes.len().into();
            Err(if may_be_place {
                error.with_hint(format!("to name a heap by its place, say `heap {typed}`"))
            } else {
                error
            })
        }
    }
}

/// The moves that take an amount, or leave some heaps, or both.
fn taking(heaps: &Heaps, phrase: &Phrase, work: &mut Work) -> Result<Vec<HeapMove>> {
    let places = chosen(&heaps.sizes, phrase)?;
    let parts: Vec<BigUint> = phrase.left.iter().filter(|part| !part.is_zero()).cloned().collect();
    let (left, at_start) = (parts.iter().sum::<BigUint>(), phrase.left.first().is_some_and(Zero::is_zero));
    let (mut moves, mut refusal) = (Vec::new(), None::<(&BigUint, Error)>);
    for &place in &places {
        work.spend(1000)?;
        let size = &heaps.sizes[place];
        let taken = phrase.taken.as_ref().map(|taken| match taken {
            Amount::All => size,
            Amount::Exactly(taken) => taken,
        });
        let read = match taken {
            Some(taken) if phrase.left.is_empty() => {
                Halt::was_enough(heaps.rule.options_taking(size, taken, work, &mut |parts| {
                    moves.push(HeapMove::new(place, parts));
                    if moves.len() < MOST_READINGS { Ok(()) } else { Err(Halt::Enough) }
                }))
                .map(drop)
            }
            Some(taken) if taken + &left != *size => {
                let [taken, left, size] = [taken, &left, size].map(brief);
                Err(Error::illegal(format!("{taken} taken and {left} left do not make {size}")))
            }
            _ => {
                let made = || HeapMove { at_start, ..HeapMove::new(place, parts.clone()) };
                heaps.rule.check(size, &parts).map(|()| moves.push(made()))
            }
        };
        match read {
            Err(error) if error.kind() != ErrorKind::Input => return Err(error),
            // The largest heap comes nearest to allowing the move.
            Err(error) if refusal.as_ref().is_none_or(|(largest, _)| *largest < size) => refusal = Some((size, error)),
            _ if moves.len() >= MOST_READINGS => break,
            _ => {}
        }
    }
    match refusal {
        Some((_, error)) if moves.is_empty() && places.len() > 1 => {
            Err(error.after("no heap allows that; in the largest, "))
        }
        Some((_, error)) if moves.is_empty() => Err(error),
        _ => Ok(moves),
    }
}

/// The move that knocks down pins, which are numbered through all the rows.
fn knocking(rows: &Heaps, phrase: &Phrase) -> Result<HeapMove> {
    let pins = Pins::read(&phrase.numbers, &rows.sizes.iter().sum())?;
    let mut end = BigUint::ZERO;
    let place = rows.sizes.iter().position(|row| {
        end += row;
        pins.first <= end
    });
    let place = place.ok_or_else(|| Error::illegal("no pin is standing"))?;
    if phrase.heap.as_ref().is_some_and(|named| named.number != (place + 1).into()) {
        return Err(Error::illegal(format!("pin {} is in row {}", brief(&pins.first), place + 1)));
    } else if &pins.first + pins.count > &end + 1u32 {
        return Err(pins::apart(&end, &(&end + 1u32)));
    }
    let after = &end + 1u32 - &pins.first - pins.count;
    let before = &rows.sizes[place] - &after - pins.count;
    let at_start = before.is_zero();
    let parts: Vec<BigUint> = [before, after].into_iter().filter(|part| !part.is_zero()).collect();
    rows.rule.check(&rows.sizes[place], &parts)?;
    Ok(HeapMove { place, parts, at_start, pins: Some(Box::new(pins)) })
}
