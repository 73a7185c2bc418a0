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
    /// For each count, what a split into so many parts must satisfy. Fewer than two parts have `Any`.
    shapes: Vec<Shape>,
}

impl Digit {
    /// The digit in which every split has one shape.
    pub fn new(counts: &[Count], shape: Shape) -> Self {
        Self::marked(&Vec::from_iter(counts.iter().map(|&count| (count, shape))))
    }

    /// The digit in which each count has a shape of its own. Where two counts overlap, `Any` prevails, and otherwise
    /// the first.
    pub fn marked(marked: &[(Count, Shape)]) -> Self {
        let shape_of = |parts: usize| {
            let shapes = || marked.iter().filter(|(count, _)| count.allows(parts)).map(|&(_, shape)| shape);
            let first = shapes().next()?;
            Some(if parts < 2 || shapes().any(|shape| shape == Shape::Any) { Shape::Any } else { first })
        };
        // From `end` on, every number of parts is treated alike.
        let mut end = marked.iter().map(|(count, _)| count.parts + 1).max().unwrap_or(0).max(2);
        let open = shape_of(end);
        while end > 2 && shape_of(end - 1) == open {
            end -= 1;
        }
        let exact = (0..end).filter_map(|parts| Some((Count::exactly(parts), shape_of(parts)?)));
        let (counts, shapes) = exact.chain(open.map(|shape| (Count { parts: end, or_more: true }, shape))).unzip();
        Self { counts, shapes }
    }

    /// The digit whose bit i allows i parts.
    pub fn from_bits(bits: u32, shape: Shape) -> Self {
        let counts: Vec<Count> = (0..32).filter(|parts| bits >> parts & 1 == 1).map(Count::exactly).collect();
        Self::new(&counts, shape)
    }

    pub fn counts(&self) -> &[Count] {
        &self.counts
    }

    /// Each count with what its splits must satisfy.
    pub fn marked_counts(&self) -> impl Iterator<Item = (Count, Shape)> {
        self.counts.iter().copied().zip(self.shapes.iter().copied())
    }

    /// What a split into so many parts must satisfy, if there may be so many.
    pub fn shape_of(&self, parts: usize) -> Option<Shape> {
        self.marked_counts().find(|(count, _)| count.allows(parts)).map(|(_, shape)| shape)
    }

    /// What a split into the fewest parts, which are two where that is allowed, must satisfy.
    pub fn shape(&self) -> Shape {
        self.splits().next().map_or(Shape::Any, |(_, shape)| shape)
    }

    /// Whether all its splits must satisfy the same.
    pub fn has_one_shape(&self) -> bool {
        self.splits().all(|(_, shape)| shape == self.shape())
    }

    /// Whether the parts of its splits may have any sizes.
    pub fn is_unmarked(&self) -> bool {
        self.shapes.iter().all(|&shape| shape == Shape::Any)
    }

    pub fn is_zero(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn allows(&self, parts: usize) -> bool {
        self.counts.iter().any(|count| count.allows(parts))
    }

    /// The counts of two or more parts, with their shapes.
    pub fn splits(&self) -> impl Iterator<Item = (Count, Shape)> {
        self.marked_counts().filter(|(count, _)| count.parts >= 2)
    }

    /// The digit's bits, if it can be written as one of 0-9 and A-V.
    pub fn bits(&self) -> Option<u32> {
        self.counts.iter().map(|count| (count.parts < 5 && !count.or_more).then(|| 1 << count.parts)).sum()
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |count: &Count| format!("{}{}", count.parts, if count.or_more { "+" } else { "" });
        if !self.has_one_shape() {
            return write!(
                f,
                "{{{}}}",
                joined(self.marked_counts().map(|(each, shape)| count(&each) + shape.mark()), ",")
            );
        }
        match self.bits().and_then(|bits| char::from_digit(bits, 32)) {
            Some(digit) => write!(f, "{}", digit.to_ascii_uppercase())?,
            None => write!(f, "{{{}}}", joined(self.counts.iter().map(count), ","))?,
        }
        f.write_str(self.shape().mark())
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
