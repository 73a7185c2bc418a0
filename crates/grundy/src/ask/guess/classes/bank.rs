//! A bank of small expressions, made from the cheapest up.
//!
//! Each is known by its *row*: its values at 64 points of the table. Of those with the same row, only the first is kept.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::features::{Feature, features, leaves};
use crate::ask::guess::finder::Finder;
use crate::ask::guess::formula::{Expr, Op};
use crate::ask::guess::table::Point;
use crate::base::error::Result;

pub(super) const POINTS: usize = 64;
pub(super) type Row = [i32; POINTS];

const MOST_ENTRIES: u64 = 160_000;
const BYTES_IN_AN_ENTRY: u64 = 700;
/// Each operator, and whether the order of its operands matters.
pub(super) const OPERATORS: [(Op, bool); 12] = [
    (Op::Add, false),
    (Op::Subtract, true),
    (Op::Xor, false),
    (Op::Min, false),
    (Op::Max, false),
    (Op::BitAnd, false),
    (Op::BitOr, false),
    (Op::Remainder, true),
    (Op::Divide, true),
    (Op::Multiply, false),
    (Op::Gcd, false),
    (Op::NimProduct, false),
];

#[derive(Clone, Copy)]
enum Shape {
    Leaf(usize),
    Feature(usize, usize),
    Operator(Op, usize, usize),
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    shape: Shape,
    pub cost: usize,
    /// Whether it grows no faster than a logarithm, so that a table shows few of its values.
    pub is_slow: bool,
    pub is_constant: bool,
}

pub(super) struct Bank {
    pub points: Vec<Point>,
    /// The table's cells at the points.
    pub target: Row,
    pub entries: Vec<Entry>,
    pub rows: Vec<Row>,
    pub features: Vec<Feature>,
    leaves: Vec<(Expr, usize)>,
    /// The entries of each cost.
    levels: Vec<Range<usize>>,
    by_row: HashMap<u64, usize, FixedState>,
    most_entries: usize,
    /// Whether the table is so long that only a slow entry can stay small in it.
    is_long: bool,
}

pub(super) fn hash(row: &Row) -> u64 {
    FixedState::default().hash_one(row)
}

/// Rows keep clear of the ends of 32 bits, so that two can be added or subtracted.
pub(super) fn narrow(value: i64) -> Option<i32> {
    (value.unsigned_abs() < 1 << 29).then_some(value as i32)
}

/// Cells of the corner that show each value and each size. `skips` names some that the core need not give.
pub(super) fn sample(finder: &Finder, count: usize, skips: &dyn Fn(&Point) -> bool) -> Vec<Point> {
    let table = &finder.fitted;
    let is_inner = |point: &Point| match table.arity() {
        1 => !finder.is_within(point, finder.near.min(12)),
        _ => !finder.is_within(point, finder.near.min(4)) && !finder.is_on_side(point),
    };
    let (mut all, mut by_value) = (Vec::new(), BTreeMap::<i64, Vec<usize>>::new());
    for place in 0..table.len() {
        let point = table.point(place);
        if let Some(cell) = table.cell(place).filter(|_| is_inner(&point) && !skips(&point)) {
            all.push(place);
            by_value.entry(cell.min(12)).or_default().push(place);
        }
    }
    let groups = Vec::from_iter(by_value.values());
    let (mut random, mut places) = (fastrand::Rng::with_seed(count as u64), Vec::new());
    while places.len() < count && !all.is_empty() {
        let turn = places.len();
        let group = if groups.len() > 4 && random.bool() { &all } else { groups[turn % groups.len()] };
        // Every scale is as likely as the next, since much happens among small numbers.
        let reach = if table.arity() == 1 && random.bool() {
            (group.len() as f64).powf(random.f64()) as usize
        } else {
            group.len()
        };
        let mut place = group[random.usize(..reach.max(1))];
        if turn > 0 && random.u8(..3) == 0 {
            // A neighbour of the last point tells apart laws that are off by one.
            let next = group.partition_point(|&other| other < places[turn - 1]);
            place = group[(next + group.len() - random.usize(..2)) % group.len()];
        }
        for _ in 0..4 {
            place = if places.contains(&place) { group[random.usize(..group.len())] } else { place };
        }
        places.push(place);
    }
    places.into_iter().map(|place| table.point(place)).collect()
}

impl Bank {
    /// `None` if the table has no cells to sample, or their values are too large.
    pub fn new(finder: &Finder, skips: &dyn Fn(&Point) -> bool) -> Option<Self> {
        let (points, mut target) = (sample(finder, POINTS, skips), [0; POINTS]);
        for (place, cell) in target.iter_mut().enumerate() {
            *cell = narrow(finder.fitted.get(points.get(place)?)?)?;
        }
        Some(Self {
            points,
            target,
            entries: Vec::new(),
            rows: Vec::new(),
            features: features(finder),
            leaves: leaves(finder),
            levels: Vec::from([Range::default()]),
            is_long: finder.fitted.sides[0] > 1000,
            by_row: HashMap::default(),
            most_entries: MOST_ENTRIES.min(finder.work.room() / 2 / BYTES_IN_AN_ENTRY) as usize,
        })
    }

    /// The entries of one cost.
    pub fn level(&self, cost: usize) -> Range<usize> {
        self.levels.get(cost).cloned().unwrap_or_default()
    }

    /// The entries that cost at most this.
    pub fn up_to(&self, cost: usize) -> Range<usize> {
        0..self.levels[cost.min(self.levels.len() - 1)].end
    }

    pub fn find(&self, row: &Row) -> Option<usize> {
        self.by_row.get(&hash(row)).copied()
    }

    pub fn expr(&self, entry: usize) -> Expr {
        match self.entries[entry].shape {
            Shape::Leaf(leaf) => self.leaves[leaf].0.clone(),
            Shape::Feature(feature, a) => self.features[feature].of(self.expr(a)),
            Shape::Operator(op, a, b) => self.joined(op, a, b),
        }
    }

    pub fn joined(&self, op: Op, a: usize, b: usize) -> Expr {
        // A constant reads better after the other operand, except in a product.
        let turns = self.entries[a].is_constant && op != Op::Multiply && OPERATORS.contains(&(op, false));
        let (a, b) = if turns { (self.expr(b), self.expr(a)) } else { (self.expr(a), self.expr(b)) };
        match op {
            Op::Xor | Op::Min | Op::Max => {
                let flat =
                    |side: Expr| side.as_op(op).filter(|inner| inner.len() > 1).map_or(vec![side.clone()], Vec::from);
                op.of([flat(a), flat(b)].concat())
            }
            _ => op.of([a, b]),
        }
    }

    /// An entry's values at other points, if it has them all.
    pub fn values(&mut self, entry: usize, points: &[Point], finder: &mut Finder) -> Result<Option<Vec<i32>>> {
        finder.work.spend(20 * points.len() as u64)?;
        let mut values = vec![0; points.len()];
        let is_defined = match self.entries[entry].shape {
            Shape::Leaf(leaf) => return self.leaf_values(leaf, points, finder),
            Shape::Feature(feature, a) => match self.values(a, points, finder)? {
                Some(a) => self.features[feature].apply(&a, &mut values, finder)?,
                None => false,
            },
            Shape::Operator(op, a, b) => match (self.values(a, points, finder)?, self.values(b, points, finder)?) {
                (Some(a), Some(b)) => combine(op, &a, &b, &mut values),
                _ => false,
            },
        };
        Ok(is_defined.then_some(values))
    }

    fn leaf_values(&self, leaf: usize, points: &[Point], finder: &mut Finder) -> Result<Option<Vec<i32>>> {
        let mut values = Vec::new();
        for point in points {
            values.push(match &self.leaves[leaf].0 {
                Expr::Variable(axis) => narrow(point[*axis]),
                Expr::Number(number) => narrow(*number),
                expr => finder.evaluate(expr, point)?.and_then(narrow),
            });
        }
        Ok(values.into_iter().collect())
    }

    /// Adds every level up to `cost`.
    pub fn grow(&mut self, cost: usize, finder: &mut Finder) -> Result<()> {
        while self.levels.len() <= cost {
            let (cost, start) = (self.levels.len(), self.entries.len());
            for leaf in 0..self.leaves.len() {
                if self.leaves[leaf].1 == cost
                    && let Some(row) = self.leaf_values(leaf, &self.points, finder)?.and_then(|row| row.try_into().ok())
                {
                    let is_constant = self.leaves[leaf].0.number().is_some();
                    self.add(Entry { shape: Shape::Leaf(leaf), cost, is_slow: is_constant, is_constant }, row);
                }
            }
            // On a tie the first is kept. That is a feature while they are cheap, but the last level may be cut short.
            if cost < 5 {
                self.add_features(cost, finder)?;
            }
            self.add_operators(cost, finder)?;
            if cost >= 5 {
                self.add_features(cost, finder)?;
            }
            self.levels.push(start..self.entries.len());
        }
        Ok(())
    }

    fn add_features(&mut self, cost: usize, finder: &mut Finder) -> Result<()> {
        let mut row = [0; POINTS];
        for feature in 0..self.features.len() {
            for a in self.level(cost.saturating_sub(self.features[feature].cost)) {
                if self.entries.len() < self.most_entries && self.features[feature].takes(&self.entries[a]) {
                    finder.work.spend(1000)?;
                    if self.features[feature].apply(&self.rows[a], &mut row, finder)? {
                        let is_slow = self.features[feature].is_slow(&self.entries[a]);
                        self.add(Entry { shape: Shape::Feature(feature, a), cost, is_slow, is_constant: false }, row);
                    }
                }
            }
        }
        Ok(())
    }

    fn add_operators(&mut self, cost: usize, finder: &mut Finder) -> Result<()> {
        let mut row = [0; POINTS];
        for (op, is_ordered) in OPERATORS {
            for left in (1..cost.saturating_sub(1)).filter(|&left| is_ordered || 2 * left < cost) {
                for a in self.level(left) {
                    for b in self.level(cost - 1 - left) {
                        if self.entries.len() == self.most_entries || !self.may_join(op, a, b) || (!is_ordered && a > b)
                        {
                            continue;
                        }
                        finder.work.spend(1000)?;
                        if combine(op, &self.rows[a], &self.rows[b], &mut row) {
                            let [x, y] = [a, b].map(|each| self.entries[each].is_slow);
                            let is_slow = match op {
                                Op::Remainder => y,
                                Op::Divide => x,
                                Op::Min | Op::BitAnd | Op::Gcd => x || y,
                                _ => x && y,
                            };
                            self.add(
                                Entry { shape: Shape::Operator(op, a, b), cost, is_slow, is_constant: false },
                                row,
                            );
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Leaves out what no law is likely to hold.
    pub fn may_join(&self, op: Op, a: usize, b: usize) -> bool {
        let (x, y) = (&self.entries[a], &self.entries[b]);
        match op {
            _ if a == b || (x.is_constant && y.is_constant) => false,
            Op::NimProduct | Op::Gcd => x.cost.max(y.cost) <= 2 && !x.is_constant && !y.is_constant,
            Op::Divide | Op::Remainder => !x.is_constant,
            _ => true,
        }
    }

    fn add(&mut self, mut entry: Entry, row: Row) {
        // Terms may cancel, as in `n-(n+popcount(n))`.
        entry.is_slow |= self.is_long && row.iter().all(|value| value.abs() <= 32);
        let is_new = entry.is_constant || row.iter().any(|&value| value != row[0]);
        if is_new && self.by_row.try_insert(hash(&row), self.entries.len()).is_ok() {
            self.entries.push(entry);
            self.rows.push(row);
        }
    }
}

/// Whether the operator is defined at every point.
pub(super) fn combine(op: Op, a: &[i32], b: &[i32], results: &mut [i32]) -> bool {
    for ((result, &a), &b) in results.iter_mut().zip(a).zip(b) {
        match op.on_words(a.into(), b.into()).and_then(narrow) {
            Some(value) => *result = value,
            None => return false,
        }
    }
    true
}
