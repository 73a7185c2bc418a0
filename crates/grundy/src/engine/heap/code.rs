//! Take-and-break codes: what each digit allows.

use std::fmt;

use crate::base::words::joined;

/// What a split into two or more parts must satisfy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    #[default]
    Any,
    /// `!`
    AllDifferent,
    /// `?`
    NotAllEqual,
    /// `=`
    AllEqual,
}

impl Shape {
    pub fn mark(self) -> &'static str {
        match self {
            Self::Any => "",
            Self::AllDifferent => "!",
            Self::NotAllEqual => "?",
            Self::AllEqual => "=",
        }
    }
}

/// A number of non-empty parts: exactly `parts`, or that many or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Count {
    pub parts: usize,
    pub or_more: bool,
}

impl Count {
    pub const fn exactly(parts: usize) -> Self {
        Self { parts, or_more: false }
    }

    pub fn allows(self, parts: usize) -> bool {
        parts == self.parts || (self.or_more && parts > self.parts)
    }
}

/// How the rest of a heap may be left after one amount is removed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digit {
    /// Ascending and disjoint. Only the last may be open, and it then starts at two or more.
    counts: Vec<Count>,
    shape: Shape,
}

impl Digit {
    pub fn new(counts: &[Count], shape: Shape) -> Self {
        let allowed = |parts: usize| counts.iter().any(|count| count.allows(parts));
        let open = counts
            .iter()
            .find(|count| count.or_more)
            .map(|count| (2..count.parts).rfind(|&parts| !allowed(parts)).map_or(2, |gap| gap + 1));
        let end = open.unwrap_or_else(|| counts.iter().map(|count| count.parts + 1).max().unwrap_or(0));
        let exact = (0..end).filter(|&parts| allowed(parts));
        let counts: Vec<Count> =
            exact.map(Count::exactly).chain(open.map(|parts| Count { parts, or_more: true })).collect();
        let splits = counts.iter().any(|count| count.parts >= 2);
        Self { counts, shape: if splits { shape } else { Shape::Any } }
    }

    /// The digit whose bit i allows i parts.
    pub fn from_bits(bits: u32, shape: Shape) -> Self {
        let counts: Vec<Count> = (0..32).filter(|parts| bits >> parts & 1 == 1).map(Count::exactly).collect();
        Self::new(&counts, shape)
    }

    pub fn counts(&self) -> &[Count] {
        &self.counts
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn is_zero(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn allows(&self, parts: usize) -> bool {
        self.counts.iter().any(|count| count.allows(parts))
    }

    /// The counts of two or more parts.
    pub fn splits(&self) -> impl Iterator<Item = Count> {
        self.counts.iter().copied().filter(|count| count.parts >= 2)
    }

    /// The digit's bits, if it can be written as one of 0-9 and A-V.
    pub fn bits(&self) -> Option<u32> {
        self.counts.iter().map(|count| (count.parts < 5 && !count.or_more).then(|| 1 << count.parts)).sum()
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |count: &Count| format!("{}{}", count.parts, if count.or_more { "+" } else { "" });
        match self.bits().and_then(|bits| char::from_digit(bits, 32)) {
            Some(digit) => write!(f, "{}", digit.to_ascii_uppercase())?,
            None => write!(f, "{{{}}}", joined(self.counts.iter().map(count), ","))?,
        }
        f.write_str(self.shape.mark())
    }
}

/// A code such as `0.77` or `4.3[37]`. Digit j governs removing j tokens.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Code {
    /// Starts with the digit before the point.
    head: Vec<Digit>,
    /// Repeats for ever after the head. Empty in a finite code.
    cycle: Vec<Digit>,
}

impl Code {
    /// The shortest spelling of the code, so that equal rules compare equal.
    pub fn new(mut head: Vec<Digit>, mut cycle: Vec<Digit>) -> Self {
        if cycle.is_empty() {
            cycle.push(Digit::default());
        }
        let repeats = |len: &usize| cycle.len().is_multiple_of(*len) && cycle[*len..] == cycle[..cycle.len() - len];
        cycle.truncate((1..cycle.len()).find(repeats).unwrap_or(cycle.len()));
        while head.len() > 1 && head.last() == cycle.last() {
            head.pop();
            cycle.rotate_right(1);
        }
        if cycle.iter().all(Digit::is_zero) {
            cycle.clear();
        }
        Self { head, cycle }
    }

    pub fn head(&self) -> &[Digit] {
        &self.head
    }

    pub fn cycle(&self) -> &[Digit] {
        &self.cycle
    }

    pub fn digits(&self) -> impl Iterator<Item = &Digit> {
        self.head.iter().chain(&self.cycle)
    }

    /// Each amount that can be removed, in rising order, with its digit.
    pub fn removals(&self) -> impl Iterator<Item = (usize, &Digit)> {
        self.head.iter().chain(self.cycle.iter().cycle()).enumerate().filter(|(_, digit)| !digit.is_zero())
    }

    /// The most that a move removes, if the code is finite.
    pub fn longest_move(&self) -> Option<usize> {
        self.cycle.is_empty().then(|| self.head.len() - 1)
    }

    /// The most parts that a move leaves, if there is a bound.
    pub fn most_parts(&self) -> Option<usize> {
        let mut counts = self.digits().flat_map(Digit::counts);
        counts.try_fold(0, |most, count| (!count.or_more).then_some(count.parts.max(most)))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.head[0], joined(&self.head[1..], ""))?;
        match (self.cycle.is_empty(), self.head.len()) {
            (false, _) => write!(f, "[{}]", joined(&self.cycle, "")),
            (true, 1) => f.write_str("0"),
            (true, _) => Ok(()),
        }
    }
}
