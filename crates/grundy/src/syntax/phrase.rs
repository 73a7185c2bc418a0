//! Moves as people say them: `3`, `take 3 from heap 2`, `27 to 22`, `pins 6 7`.

use std::ops::Range;

use num_bigint::BigUint;

use super::number::number;
use super::{Scanner, plain};
use crate::base::error::{Error, Result};
use crate::base::words::brief;

const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
const NUMBER_WORDS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const FILLERS: [&str; 30] = [
    "a", "and", "at", "away", "coin", "coins", "counter", "counters", "cover", "domino", "down", "eat", "flip", "i",
    "in", "lower", "match", "matches", "move", "number", "on", "place", "please", "slide", "stone", "stones", "the",
    "token", "tokens", "turn",
];

/// A number, and where it was typed.
#[derive(Clone, Debug)]
pub(crate) struct Typed {
    pub number: BigUint,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Amount {
    All,
    Exactly(BigUint),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Noun {
    Pin,
    Cell,
}

/// What a move says, before a game gives it a meaning.
#[derive(Debug, Default)]
pub(crate) struct Phrase {
    /// The heap, by its place.
    pub heap: Option<Typed>,
    /// The heap, by its size.
    pub size: Option<Typed>,
    pub taken: Option<Amount>,
    pub left: Vec<BigUint>,
    /// Whether a 0 among those was the word `nothing`.
    pub leaves_nothing: bool,
    /// What `numbers` count, if that was said.
    pub noun: Option<Noun>,
    pub numbers: Vec<Typed>,
    /// Each of the game's own words, by its place among the labels, with the numbers after it.
    pub groups: Vec<(usize, Vec<BigUint>)>,
}

/// What the next number is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Unsaid,
    Heap,
    Size,
    Taken,
    Left,
    Group,
}

impl Phrase {
    /// `how` is the game's own advice on typing a move.
    pub fn read(text: &str, how: &str) -> Result<Self> {
        Self::labelled(text, how, &[])
    }

    /// For coins on squares, where two numbers are a coin and where it goes, and one alone could be either.
    pub fn on_squares(text: &str, how: &str) -> Result<Self> {
        let mut phrase = Self { noun: None, ..Self::read(text, how)? };
        match phrase.numbers.len() {
            2 if phrase.is_places() => {
                (phrase.left, phrase.size) = (vec![phrase.numbers.remove(1).number], phrase.numbers.pop())
            }
            1 => return Err(Error::illegal("a move names two squares").with_hint(format!("type {how}"))),
            _ => {}
        }
        Ok(phrase)
    }

    /// `labels` are the game's own words, each with its spellings.
    pub fn labelled(text: &str, how: &str, labels: &[&[&str]]) -> Result<Self> {
        let advised = |error: Error| error.with_hint(format!("type {how}"));
        let (mut scanner, mut phrase, mut slot) = (Scanner::new(text)?, Self::default(), Slot::Unsaid);
        loop {
            let after_digit = scanner.slice(0..scanner.at()).ends_with(|c| plain(c).is_ascii_digit());
            let before = scanner.at();
            let start = scanner.next_token();
            let digit_follows = scanner.ahead().nth(1).is_some_and(|c| c.is_ascii_digit());
            slot = match scanner.peek() {
                None if slot == Slot::Heap => return Err(advised(scanner.expected("the number of a heap"))),
                None => return Ok(phrase),
                _ if ["->", "=>", "→", ">"].iter().any(|arrow| scanner.symbol(arrow)) => phrase.becomes(),
                Some(c) if c.is_alphabetic() => phrase.word(&mut scanner, slot, labels).map_err(advised)?,
                _ if after_digit && scanner.symbol("..") => slot,
                // After a number a dash joins, as in `pins 6-7`. Elsewhere it is a minus.
                Some('-') if after_digit && (start == before || !digit_follows) && scanner.eat('-') => slot,
                Some('.') if !digit_follows && scanner.eat('.') => slot,
                Some(',' | ';' | ':' | '+' | '&' | '#' | '(' | ')' | '[' | ']' | '"' | '\'' | '`' | '!') => {
                    scanner.bump();
                    slot
                }
                Some(_) => {
                    let typed = whole_number(&mut scanner).map_err(advised)?;
                    phrase.number(typed, slot).map_err(advised)?
                }
            };
        }
    }

    fn word(&mut self, scanner: &mut Scanner, slot: Slot, labels: &[&[&str]]) -> Result<Slot> {
        let start = scanner.at();
        let word: String = scanner.take_while(char::is_alphabetic).chars().map(plain).collect();
        let (word, span) = (word.to_lowercase(), scanner.since(start));
        if let Some(label) = labels.iter().position(|spellings| spellings.contains(&&*word)) {
            self.groups.push((label, Vec::new()));
            return Ok(Slot::Group);
        } else if let Some(place) = ORDINALS.iter().position(|ordinal| *ordinal == word) {
            if !["heap", "pile", "row"].iter().any(|noun| scanner.keyword(noun)) {
                return Err(scanner.expected("`heap`"));
            }
            return self.number(Typed { number: (place + 1).into(), span }, Slot::Heap);
        }
        Ok(match word.as_str() {
            "take" | "remove" | "subtract" => Slot::Taken,
            "split" | "break" | "of" => Slot::Size,
            "heap" | "pile" | "row" => Slot::Heap,
            "from" | "leave" | "leaving" => {
                if let (None, [only]) = (self.noun, &self.numbers[..]) {
                    (self.taken, self.numbers) = (Some(Amount::Exactly(only.number.clone())), Vec::new());
                }
                if word == "from" { Slot::Size } else { Slot::Left }
            }
            "to" if scanner.keyword("leave") => Slot::Left,
            "to" if self.noun.is_some() || slot == Slot::Group => slot,
            "to" | "into" => self.becomes(),
            // After an amount, as in `take 2 pins`, this is just the name of the tokens.
            "pin" | "pins" if self.taken.is_some() => slot,
            "pin" | "pins" | "knock" | "cell" | "cells" | "square" | "put" | "cross" | "x" => {
                self.noun = Some(if matches!(&*word, "pin" | "pins" | "knock") { Noun::Pin } else { Noun::Cell });
                Slot::Unsaid
            }
            "all" | "everything" if self.taken.is_none() => {
                self.taken = Some(Amount::All);
                Slot::Size
            }
            "none" | "nothing" => {
                self.leaves_nothing = slot == Slot::Left;
                self.number(Typed { number: BigUint::ZERO, span }, slot)?
            }
            word if FILLERS.contains(&word) => slot,
            word if NUMBER_WORDS.contains(&word) => {
                return Err(Error::input(span, format!("`{word}` is a word: write numbers in digits")));
            }
            _ => return Err(Error::input(span, format!("`{}` is not a word of any move", brief(word)))),
        })
    }

    /// The number before `to` is the heap that changes.
    fn becomes(&mut self) -> Slot {
        if self.size.is_none() && self.numbers.len() == 1 {
            self.size = self.numbers.pop();
        }
        Slot::Left
    }

    fn number(&mut self, typed: Typed, slot: Slot) -> Result<Slot> {
        match slot {
            Slot::Heap if self.heap.is_none() => self.heap = Some(typed),
            Slot::Size if self.size.is_none() => self.size = Some(typed),
            Slot::Taken if self.taken.is_none() => self.taken = Some(Amount::Exactly(typed.number)),
            Slot::Left => self.left.push(typed.number),
            Slot::Group => {
                if let Some(group) = self.groups.last_mut() {
                    group.1.push(typed.number.clone());
                }
            }
            Slot::Unsaid => self.numbers.push(typed),
            _ => return Err(Error::input(typed.span, "a turn is one move, in one heap")),
        }
        Ok(if matches!(slot, Slot::Left | Slot::Group) { slot } else { Slot::Unsaid })
    }

    /// Whether it names places by number, and says nothing of heaps or amounts.
    pub fn is_places(&self) -> bool {
        !self.numbers.is_empty() && self.size.is_none() && self.taken.is_none() && self.left.is_empty()
    }
}

fn whole_number(scanner: &mut Scanner) -> Result<Typed> {
    const FRACTION: &str = "a number in a move must be a whole number";
    let start = scanner.at();
    if !scanner.peek().is_some_and(|c| c.is_numeric() || matches!(c, '-' | '.')) {
        return Err(scanner.expected("a move"));
    }
    if scanner.peek().is_some_and(|c| matches!(c, '¼'..='¾' | '⅐'..='⅞')) {
        return Err(scanner.refuse(start, FRACTION));
    }
    let number = number(scanner, "a number in a move")?;
    if scanner.symbol("/") || scanner.symbol("⁄") {
        return Err(scanner.refuse(start, FRACTION));
    }
    Ok(Typed { number, span: scanner.since(start) })
}

/// Finds `part 2` in a move. The text comes back with spaces in its place, so that spans still hold.
pub(crate) fn without_part(text: &str) -> Result<(Option<Typed>, String)> {
    let mut scanner = Scanner::new(text)?;
    while scanner.peek().is_some() {
        let start = scanner.next_token();
        let _ = scanner.keyword("from") || scanner.keyword("of") || scanner.keyword("in");
        if scanner.keyword("part") || scanner.keyword("game") {
            let from = scanner.next_token();
            let part = Typed { number: number(&mut scanner, "the number of a part")?, span: scanner.since(from) };
            let _ = scanner.symbol(":") || scanner.symbol(",");
            let gap = " ".repeat(scanner.at() - start);
            return Ok((Some(part), [&text[..start], &gap, scanner.rest()].concat()));
        }
        scanner.go_to(start);
        if scanner.take_while(char::is_alphabetic).is_empty() {
            scanner.bump();
        }
    }
    Ok((None, text.into()))
}
