//! The rules that a survey is of: from a pattern with `?` in it, from a template, or from a list.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::ask::template::Instances;
use crate::base::error::{Error, ErrorKind, Result};

/// The most rules in a survey, before it is split into shards.
const MOST_RULES: u64 = 100_000_000;
/// A template's rules are all held at once, so that each comes only once.
const MOST_FROM_A_TEMPLATE: usize = 2_000_000;
/// The words that may stand in a plain set of amounts.
const SET_WORDS: [&str; 7] = ["take", "remove", "subtract", "all", "but", "or", "and"];

/// The texts of some rules, made as they are needed.
///
/// ```
/// let family = grundy::RuleFamily::of_pattern("take 1,?", Some(1..=4))?;
/// assert!(family.eq(["take 1,2", "take 1,3", "take 1,4"]));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct RuleFamily {
    texts: Box<dyn Iterator<Item = String> + Send>,
    left: u64,
}

impl RuleFamily {
    fn new(texts: impl Iterator<Item = String> + Send + 'static, len: u64) -> Self {
        Self { texts: Box::new(texts), left: len }
    }

    /// Codes such as `0.?? 4.?`, where a `?` is an octal digit, or a rule such as `take ?,?`, where it is one of
    /// `amounts`.
    pub fn of_pattern(pattern: &str, amounts: Option<RangeInclusive<u64>>) -> Result<Self> {
        let text = pattern.replace('？', "?");
        let words = Vec::from_iter(text.split([' ', ',', ';']).filter(|word| !word.is_empty()));
        let are_codes = !words.is_empty() && words.iter().all(|word| is_code(word));
        let refusal = |message, hint| Err(Error::illegal(message).with_hint(hint));
        let family = match amounts {
            Some(_) if are_codes || !text.contains('?') => {
                return refusal("--in gives the amounts for each `?` of a set", "as in 'take ?,?,?' --in 1..20");
            }
            Some(amounts) if amounts.is_empty() || amounts.contains(&0) => {
                return refusal("after --in: the amounts must rise from 1 or more", "as in --in 1..20");
            }
            Some(amounts) => with_amounts(text, amounts),
            None if are_codes => {
                let families = Vec::from_iter(words.into_iter().map(with_digits));
                let len = families.iter().fold(0, |len, family| family.left.saturating_add(len));
                Self::new(families.into_iter().flatten(), len)
            }
            None if text.contains('?') => {
                return refusal("the amounts that `?` stands for are missing", "give them, as in --in 1..20");
            }
            None => Self::of_list([text]),
        };
        if family.left > MOST_RULES {
            let error = Error::new(ErrorKind::Size, "a survey may have at most 10^8 rules");
            return Err(error.with_hint("fix some of the `?`, and survey each part"));
        }
        Ok(family)
    }

    /// The instances of a template, each text once.
    pub fn of_template(instances: Instances) -> Result<Self> {
        let too_many = || {
            let error = Error::new(ErrorKind::Size, "a survey may have at most 2,000,000 rules from a template");
            Err(error.with_hint("narrow a range, and survey each part"))
        };
        if instances.total() > Some(MOST_FROM_A_TEMPLATE as u64) {
            return too_many();
        }
        let mut texts = Vec::new();
        for instance in instances {
            if texts.len() == MOST_FROM_A_TEMPLATE {
                return too_many();
            }
            texts.push(instance?.text()?.to_string());
        }
        Ok(Self::of_list(texts))
    }

    /// These texts, each once.
    pub fn of_list(texts: impl IntoIterator<Item = String>) -> Self {
        let texts = Vec::from_iter(texts.into_iter().unique());
        let len = texts.len() as u64;
        Self::new(texts.into_iter(), len)
    }

    /// The rules in a file, one on each line. It may have a header, comments after `#`, and a spreadsheet's padding.
    #[doc(hidden)]
    pub fn of_file(text: &str) -> Self {
        let mut rules = Vec::new();
        for line in text.split(['\n', '\r']) {
            let line = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '\x1a' | '\u{feff}'));
            let line = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(line);
            // A spreadsheet's error, such as `#N/A`, stands for a lost rule, and must not pass for a comment.
            let is_lost = line == "#N/A" || (line.ends_with(['!', '?']) && !line.contains(char::is_lowercase));
            let is_comment = line.starts_with('#') && !is_lost;
            let is_header = ["rule", "code", "game"].contains(&line.to_lowercase().trim_end_matches('s'));
            if !(line.is_empty() || is_comment || (is_header && rules.is_empty())) {
                rules.push(line.split(" #").next().unwrap_or(line).trim().to_string());
            }
        }
        Self::of_list(rules)
    }

    /// How many are left.
    pub fn total(&self) -> u64 {
        self.left
    }

    /// One of `parts` even parts. Part 0 is part `parts`, since schedulers count from either.
    #[must_use]
    pub fn shard(self, part: u64, parts: u64) -> Self {
        if parts <= 1 {
            return self;
        }
        // Each run of `parts` rules gives one to each part. Digit sums mix them, where remainders alone would give a
        // part all the codes that end in one digit.
        let is_ours = move |place: u64| {
            let rests = std::iter::successors(Some(place), |rest| Some(rest / parts).filter(|&rest| rest > 0));
            (rests.map(|rest| rest % parts).sum::<u64>() + 1) % parts == part % parts
        };
        let whole = self.left / parts;
        let len = whole + (whole * parts..self.left).filter(|&place| is_ours(place)).count() as u64;
        Self::new((0..).zip(self.texts).filter(move |&(place, _)| is_ours(place)).map(|(_, text)| text), len)
    }

    /// The first `most` texts, which are still to come.
    #[doc(hidden)]
    pub fn peek(&mut self, most: usize) -> Vec<String> {
        let mut rest = std::mem::replace(&mut self.texts, Box::new(std::iter::empty()));
        let first = Vec::from_iter(rest.by_ref().take(most));
        self.texts = Box::new(first.clone().into_iter().chain(rest));
        first
    }
}

impl Iterator for RuleFamily {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        self.left = self.left.checked_sub(1)?;
        self.texts.next()
    }
}

impl fmt::Debug for RuleFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuleFamily").field("total", &self.left).finish_non_exhaustive()
    }
}

fn is_code(word: &str) -> bool {
    word.contains(['.', '·']) && word.starts_with(|c: char| c.is_ascii_digit() || ".·?".contains(c))
}

fn filled(pattern: &str, numbers: &[u64]) -> String {
    pattern.split('?').map(String::from).interleave(numbers.iter().map(u64::to_string)).collect()
}

/// Before the point only 0 and 4 are digits of a game, since the others allow a pass.
fn with_digits(code: &str) -> RuleFamily {
    let point = code.find(['.', '·']).unwrap_or(0);
    let choices = code.match_indices('?').map(|(place, _)| (0..8).step_by(if place < point { 4 } else { 1 }));
    let (choices, code) = (Vec::from_iter(choices), code.to_string());
    let len = choices.iter().fold(1u64, |len, digits| len.saturating_mul(digits.clone().count() as u64));
    RuleFamily::new(choices.into_iter().multi_cartesian_product().map(move |digits| filled(&code, &digits)), len)
}

/// Some of a pattern's `?`, which take their amounts together and in rising order.
#[derive(Clone, Default)]
struct Group {
    /// Which `?` they are, counted from 0.
    holes: Vec<usize>,
    /// The amounts that they may not take, as runs that do not overlap.
    taken: Vec<RangeInclusive<u64>>,
    /// Whether they are the two ends of `?..?`, which may be equal.
    is_range: bool,
}

impl Group {
    fn len(&self, amounts: &RangeInclusive<u64>) -> u64 {
        let within = |run: &RangeInclusive<u64>| {
            (u128::from(*run.end().min(amounts.end())) + 1).saturating_sub((*run.start().max(amounts.start())).into())
        };
        let free = within(amounts) - self.taken.iter().map(within).sum::<u128>() + u128::from(self.is_range);
        let chosen = (self.holes.len() as u128).min(free.saturating_sub(self.holes.len() as u128));
        // The binomial coefficient, by its rising half, so that once it is too large it stays so.
        let choose = |len: u128, before: u128| (len.saturating_mul(free - before) / (before + 1)).min(u64::MAX.into());
        (0..chosen).fold(u128::from(free >= self.holes.len() as u128), choose) as u64
    }

    fn choices(self, amounts: &RangeInclusive<u64>) -> impl Iterator<Item = Vec<u64>> + Clone + use<> {
        // The ends a <= b of a range are a < b + 1.
        let (shift, count) = (u64::from(self.is_range), self.holes.len());
        let past_taken = move |amount: u64| {
            self.taken
                .iter()
                .try_fold(amount, |at, run| if run.contains(&at) { run.end().checked_add(1) } else { Some(at) })
        };
        let (first, last) = (past_taken(*amounts.start()), amounts.end().saturating_add(shift));
        let free = std::iter::successors(first, move |amount| past_taken(amount.checked_add(1)?));
        free.take_while(move |&amount| amount <= last).combinations(count).map(move |mut chosen| {
            chosen[count - 1] -= shift;
            chosen
        })
    }
}

fn with_amounts(pattern: String, amounts: RangeInclusive<u64>) -> RuleFamily {
    let (groups, holes) = (groups(&pattern), pattern.matches('?').count());
    let len = groups.iter().fold(1u64, |len, group| len.saturating_mul(group.len(&amounts)));
    let order = Vec::from_iter(groups.iter().flat_map(|group| group.holes.clone()));
    let choices = Vec::from_iter(groups.into_iter().map(|group| group.choices(&amounts)));
    let texts = choices.into_iter().multi_cartesian_product().map(move |chosen| {
        let mut numbers = vec![0; holes];
        for (&hole, amount) in order.iter().zip(chosen.concat()) {
            numbers[hole] = amount;
        }
        filled(&pattern, &numbers)
    });
    RuleFamily::new(texts, len)
}

/// In a plain set, the `?` that are whole items rise, and differ from the items that are fixed, so that each set comes
/// once. Every other `?` takes each amount on its own.
fn groups(pattern: &str) -> Vec<Group> {
    let alone = |hole| Group { holes: vec![hole], ..Group::default() };
    let Some(items) = items_of_set(pattern) else { return (0..pattern.matches('?').count()).map(alone).collect() };
    let (mut whole, mut groups, mut next) = (Group::default(), Vec::new(), 0);
    for item in items {
        let holes = next..next + item.matches('?').count();
        next = holes.end;
        let (least, most) = item.split_once("..").or(item.split_once('-')).unwrap_or((&item, &item));
        match (&*item, least.parse(), most.parse()) {
            ("?", ..) => whole.holes.extend(holes),
            ("?..?" | "?-?", ..) => groups.push(Group { holes: holes.collect(), is_range: true, taken: Vec::new() }),
            (_, Ok(least), Ok(most)) if least <= most => whole.taken.push(least..=most),
            _ => groups.extend(holes.map(alone)),
        }
    }
    whole.taken.sort_by_key(|run| *run.start());
    whole.taken.dedup_by(|next, last| {
        let overlaps = next.start() <= last.end();
        if overlaps {
            *last = *last.start()..=*last.end().max(next.end());
        }
        overlaps
    });
    groups.extend(Some(whole).filter(|whole| !whole.holes.is_empty()));
    groups.sort_by_key(|group| group.holes[0]);
    groups
}

/// The items of a set of amounts that has no name in it, each without spaces.
fn items_of_set(pattern: &str) -> Option<Vec<String>> {
    let mut list = pattern.to_lowercase().replace("all-but", " ");
    for word in SET_WORDS {
        list = list.replace(word, ",");
    }
    if list.contains(char::is_alphabetic) {
        return None;
    }
    let list = list.trim_matches([' ', ',']);
    let brackets = [('{', '}'), ('[', ']'), ('(', ')')];
    let inside = brackets.iter().find_map(|&(open, close)| list.strip_prefix(open)?.strip_suffix(close));
    let list = inside.filter(|inside| !inside.contains(['(', ')'])).unwrap_or(list);
    // A space separates two amounts, but not an amount and an operator.
    let is_amount = |c: char| c.is_ascii_digit() || c == '?';
    let mut joined = String::new();
    for word in list.split_whitespace() {
        if joined.ends_with(is_amount) && word.starts_with(is_amount) {
            joined.push(',');
        }
        joined += word;
    }
    Some(joined.split([',', ';']).map(String::from).collect())
}
