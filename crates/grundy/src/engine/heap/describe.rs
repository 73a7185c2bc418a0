//! A heap rule in words, so that a mistyped game shows.

use super::{Amounts, Code, Count, Digit, HeapRule, Run, Shape};
use crate::base::words::{joined, series};

impl HeapRule {
    pub fn describe(&self) -> String {
        match self {
            Self::Subtraction(amounts) => subtraction(amounts),
            Self::TakeAndBreak(code) => take_and_break(code),
        }
    }
}

fn subtraction(amounts: &Amounts) -> String {
    let listed = series(amounts.items(" to "), "or");
    match (amounts.is_all_but(), listed.is_empty()) {
        (true, true) => "take any number from one heap".into(),
        (true, false) => format!("take any number except {listed} from one heap"),
        (false, true) => "there is no move".into(),
        (false, false) => format!("take {listed} from one heap"),
    }
}

fn take_and_break(code: &Code) -> String {
    let (head, cycle) = (code.head(), code.cycle());
    let mut clauses = Vec::new();
    if !head[0].is_zero() {
        clauses.push(format!("split a heap into {}", heaps(&head[0])));
    }
    let mut groups: Vec<(&Digit, Vec<Run>)> = Vec::new();
    for (amount, digit) in head.iter().enumerate().skip(1).filter(|(_, digit)| !digit.is_zero()) {
        let run = Run { least: amount.into(), most: amount.into() };
        match groups.iter_mut().find(|(known, _)| *known == digit) {
            Some((_, runs)) => runs.push(run),
            None => groups.push((digit, vec![run])),
        }
    }
    for (digit, runs) in groups {
        clauses.push(take(&series(Amounts::new(runs, false).items(" to "), "or"), digit));
    }
    for (first, digit) in (head.len()..).zip(cycle).filter(|(_, digit)| !digit.is_zero()) {
        let amounts = match cycle.len() {
            1 => format!("{first} or more"),
            step => format!("{}, ...", joined((first..).step_by(step).take(3), ", ")),
        };
        clauses.push(take(&amounts, digit));
    }
    clauses.join("; or ")
}

fn take(amounts: &str, digit: &Digit) -> String {
    match digit.bits() {
        Some(1) => format!("take {amounts} if that is the whole heap"),
        Some(3) => format!("take {amounts}"),
        _ => format!("take {amounts} and leave the rest as {}", heaps(digit)),
    }
}

pub(super) fn heaps(digit: &Digit) -> String {
    if digit.has_one_shape() {
        return heaps_of_one_shape(digit.counts(), digit.shape());
    }
    let marked = Vec::from_iter(digit.marked_counts());
    let groups = marked
        .chunk_by(|a, b| a.1 == b.1)
        .map(|group| heaps_of_one_shape(&Vec::from_iter(group.iter().map(|&(count, _)| count)), group[0].1));
    joined(groups, ", or as ")
}

fn heaps_of_one_shape(counts: &[Count], shape: Shape) -> String {
    let count = |count: &Count| format!("{}{}", count.parts, if count.or_more { " or more" } else { "" });
    let counts = series(counts.iter().map(count), "or");
    match shape {
        Shape::Any if counts == "1" => "1 heap".into(),
        Shape::Any => format!("{counts} heaps"),
        Shape::AllDifferent => format!("{counts} heaps of different sizes"),
        Shape::NotAllEqual => format!("{counts} heaps, not all of one size"),
        Shape::AllEqual => format!("{counts} heaps of one size"),
    }
}
