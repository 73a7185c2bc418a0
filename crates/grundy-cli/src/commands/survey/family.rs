//! The rules that a survey's pattern stands for.

use std::fs::File;
use std::io::{self, BufReader};
use std::ops::RangeInclusive;
use std::path::Path;

use itertools::Itertools;

use crate::args;
use crate::failure::Failure;
use crate::lines::Lines;

/// The most rules in a survey, before it is split into shards.
const MOST_RULES: u64 = 100_000_000;

type Texts = Box<dyn Iterator<Item = String> + Send>;

pub struct Family {
    pub texts: Texts,
    pub len: u64,
    /// Whether a pattern made the rules, so that a fault in the first is the pattern's.
    pub is_pattern: bool,
}

pub fn read(words: &[String], range: Option<&str>) -> Result<Family, Failure> {
    let text = words.join(" ").replace('？', "?");
    let is_code =
        |word: &str| word.contains(['.', '·']) && word.starts_with(|c: char| c.is_ascii_digit() || ".·?".contains(c));
    let codes = Vec::from_iter(text.split([' ', ',', ';']).filter(|word| !word.is_empty()));
    let path = text
        .strip_prefix("file ")
        .map(str::trim)
        .or(Some(&*text).filter(|&text| text == "-" || Path::new(text).is_file()));
    let family = match (path, range) {
        (None, Some(range)) if !codes.iter().all(|code| is_code(code)) && text.contains('?') => {
            sets(&text, amounts(range)?)
        }
        (_, Some(_)) => {
            return Err(Failure::input(
                "--in gives the amounts for each `?` of a set",
                "as in 'take ?,?,?' --in 1..20",
            ));
        }
        (Some(path), None) => listed(path)?,
        (None, None) if !codes.is_empty() && codes.iter().all(|code| is_code(code)) => {
            let families = Vec::from_iter(codes.into_iter().map(digits));
            let len = families.iter().fold(0, |len, family| family.len.saturating_add(len));
            Family { texts: Box::new(families.into_iter().flat_map(|family| family.texts)), len, is_pattern: true }
        }
        (None, None) if text.contains('?') => {
            return Err(Failure::input("the amounts that `?` stands for are missing", "give them, as in --in 1..20"));
        }
        (None, None) => Family { texts: Box::new([text].into_iter()), len: 1, is_pattern: true },
    };
    if family.len > MOST_RULES {
        return Err(Failure::size("a survey may have at most 10^8 rules", "fix some of the `?`, and survey each part"));
    }
    Ok(family)
}

fn filled(pattern: &str, numbers: &[u64]) -> String {
    let numbers = numbers.iter().map(u64::to_string);
    pattern.split('?').map(String::from).interleave(numbers).collect()
}

/// Before the point only 0 and 4 are digits of a game, since the others allow a pass.
fn digits(code: &str) -> Family {
    let point = code.find(['.', '·']).unwrap_or(0);
    let choices = code.match_indices('?').map(|(place, _)| (0..8).step_by(if place < point { 4 } else { 1 }));
    let (choices, code) = (Vec::from_iter(choices), code.to_string());
    let len = choices.iter().fold(1u64, |len, digits| len.saturating_mul(digits.clone().count() as u64));
    let texts = choices.into_iter().multi_cartesian_product().map(move |digits| filled(&code, &digits));
    Family { texts: Box::new(texts), len, is_pattern: true }
}

fn amounts(text: &str) -> Result<RangeInclusive<u64>, Failure> {
    let (least, most) = args::range(text)?;
    match [least, most].map(|end| u64::try_from(end).unwrap_or(u64::MAX)) {
        [least, most] if least == 0 || least > most => {
            Err(Failure::input("after --in: the amounts must rise from 1 or more", "as in --in 1..20"))
        }
        [least, most] => Ok(least..=most),
    }
}

/// In a set, the `?` rise and differ from the amounts beside them, so that each set comes once. In any other rule each
/// takes every amount.
fn sets(pattern: &str, range: RangeInclusive<u64>) -> Family {
    let (unknowns, pattern) = (pattern.matches('?').count(), pattern.to_string());
    let list = pattern.to_lowercase().replacen("take", "", 1).replacen("all", "", 1).replacen("but", "", 1);
    let size = range.end() - range.start() + 1;
    if list.contains(char::is_alphabetic) {
        let choices = vec![range; unknowns].into_iter().multi_cartesian_product();
        let texts = Box::new(choices.map(move |amounts| filled(&pattern, &amounts)));
        return Family { texts, len: size.saturating_pow(unknowns as u32), is_pattern: true };
    }
    let fixed = list.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
    let fixed = Vec::from_iter(fixed.filter(|amount| range.contains(amount)).unique());
    let free = u128::from(size) - fixed.len() as u128;
    let choose = |len: u128, chosen: u128| (len * free.saturating_sub(chosen) / (chosen + 1)).min(u64::MAX.into());
    let len = (0..unknowns as u128).fold(1, choose) as u64;
    let choices = range.filter(move |amount| !fixed.contains(amount)).combinations(unknowns);
    Family { texts: Box::new(choices.map(move |amounts| filled(&pattern, &amounts))), len, is_pattern: true }
}

fn listed(path: &str) -> Result<Family, Failure> {
    let read = || {
        let mut lines =
            if path == "-" { Lines::new(io::stdin().lock())? } else { Lines::new(BufReader::new(File::open(path)?))? };
        std::iter::from_fn(|| lines.next(|| Ok(())).transpose()).collect::<io::Result<Vec<_>>>()
    };
    let lines = read().map_err(|error| Failure::from(error).doing(|| format!("read {path}")))?;
    let is_header =
        |line: &String| ["rule", "rules", "code", "codes", "game", "games"].contains(&&*line.to_lowercase());
    let rules =
        lines.iter().map(|line| line.split(" #").next().unwrap_or(line).trim().to_string()).skip_while(is_header);
    let texts = Vec::from_iter(rules.unique());
    Ok(Family { len: texts.len() as u64, texts: Box::new(texts.into_iter()), is_pattern: false })
}

impl Family {
    /// Each run of `parts` rules gives one to each part. Digit sums mix them, where remainders alone would give a part
    /// all the codes that end in one digit. Part 0 is part `parts`, since schedulers count from either.
    pub fn shard(self, (part, parts): (u64, u64)) -> Self {
        let is_ours = move |place: u64| {
            let rests =
                std::iter::successors(Some(place), |rest| Some(rest / parts).filter(|&rest| rest > 0 && parts > 1));
            (rests.map(|rest| rest % parts).sum::<u64>() + 1) % parts == part % parts
        };
        let whole = self.len / parts;
        let len = whole + (whole * parts..self.len).filter(|&place| is_ours(place)).count() as u64;
        let texts = (0..).zip(self.texts).filter(move |&(place, _)| is_ours(place)).map(|(_, text)| text);
        Self { texts: Box::new(texts), len, ..self }
    }
}
