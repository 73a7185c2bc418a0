//! No text makes the parser panic, and whatever it accepts prints as text that reads back.

use proptest::prelude::*;

use crate::engine::heap::HeapRule;
use crate::engine::heap::naive::{any_code, rule};
use crate::syntax::count_checked;
use crate::{Position, Rule, catalog, parse_number};

/// Text made of the notation's own pieces gets much further than random characters do.
fn nearly_valid() -> impl Strategy<Value = String> {
    let pieces = "wythoff|limit|ruler|by|H|T|moore|n|n|k|->|for|in|if|to|not|squares|min|/|%|<|rule|nim|take|kayles|treblecross|row|from|all|but|Dawson's|code| | | | |+|,|;|.|..|...|…|-|–|^|**|e|_|(|)|[|]|{|}|!|?|=|X|·|⁵|0|1|2|4|7|10|99999999999999999999|\u{200b}|\u{202f}|５|．|é|or|and|\"|&|<<|~|:|let|else|on|set|s|len|\\{|*|S";
    let piece = || prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    let examples: Vec<&str> = catalog().iter().flat_map(|game| game.examples).copied().collect();
    let edited = (
        prop::sample::select(examples),
        prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, piece()), 1..3),
    );
    let edited = edited.prop_map(|(example, edits)| {
        let mut text: Vec<char> = example.chars().collect();
        for (place, removed, piece) in edits {
            let place = place.index(text.len() + 1);
            text.splice(place..text.len().min(place + removed), piece.chars());
        }
        String::from_iter(text)
    });
    let random = prop::collection::vec(any::<char>(), 0..12).prop_map(String::from_iter);
    prop_oneof![3 => edited, 2 => prop::collection::vec(piece(), 0..10).prop_map(|pieces| pieces.concat()), 1 => random]
}

#[test]
fn every_text_gives_a_position_that_reads_back_or_an_error_within_it() {
    let kayles: Rule = "kayles".parse().unwrap();
    let accepted = count_checked(30_000, nearly_valid(), |text| {
        let (mut errors, mut is_accepted) = (vec![parse_number(&text).err()], false);
        for parsed in [text.parse::<Position>(), kayles.position(&text)] {
            is_accepted |= parsed.is_ok();
            match parsed {
                Ok(position) => assert_eq!(position.to_string().parse(), Ok(position)),
                Err(error) => errors.push(Some(error)),
            }
        }
        match text.parse::<Rule>() {
            Ok(rule) => assert_eq!(rule.to_string().parse::<Rule>().unwrap().to_string(), rule.to_string()),
            Err(error) => errors.push(Some(error)),
        }
        for error in errors.into_iter().flatten() {
            assert!(error.span().is_some_and(|span| text.get(span).is_some()), "{error:?}");
        }
        is_accepted
    });
    assert!(accepted > 1000, "{accepted}");
}

#[test]
fn codes_read_back() {
    let codes = count_checked(500, any_code(), |typed| {
        let HeapRule::TakeAndBreak(code) = &typed else { return false };
        assert_eq!(rule(&code.to_string()), typed);
        true
    });
    assert!(codes > 300, "{codes}");
}
