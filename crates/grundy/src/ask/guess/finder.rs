//! Judges the laws that the classes propose.
//!
//! A class sees only a corner of the table, and proposes a *core*: a formula for all but the *rim*. The rim is the
//! first few heaps of a sequence. For tuples it is the cells near the origin, and the *faces*, where a coordinate is
//! very small or two are equal. The core must give every other cell of the whole table. Clauses are then added for
//! the cells of the rim that it misses, and the result is checked again.

use super::classes::{self, Tier};
use super::formula::{Expr, Known, Names, Op, Scope, Value};
use super::table::{Point, Tabulation};
use crate::base::error::Result;
use crate::base::job::Work;

/// No law is trusted on fewer cells.
pub(super) const FEWEST_CELLS: usize = 16;
const MOST_EXCEPTIONS: usize = 24;
const MOST_FACES: usize = 7;
/// Of the tables that are derived from one another.
const DEEPEST: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub core: Expr,
    /// The core with its clauses for the rim.
    pub expr: Expr,
    /// The core in words, where its class can do better than to read the formula out.
    pub words: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Face {
    /// A coordinate has this value.
    Flat(usize, i64),
    /// Two coordinates are equal.
    Diagonal(usize, usize),
}

impl Face {
    fn holds(self, point: &Point) -> bool {
        match self {
            Self::Flat(axis, value) => point[axis] == value,
            Self::Diagonal(one, other) => point[one] == point[other],
        }
    }
}

pub(super) struct Finder<'a> {
    whole: &'a Tabulation,
    /// The corner of the table that the classes may look at.
    pub fitted: Tabulation,
    pub names: Names<'a>,
    /// Numbers that stand in the rule, and may stand in its law.
    pub hints: &'a [i64],
    pub work: &'a mut Work,
    pub found: Vec<Candidate>,
    /// The first core that held on the corner and failed later, with where it did.
    pub broken: Option<(Expr, Point)>,
    /// How far the rim reaches from the origin.
    pub near: i64,
    faces: Vec<Face>,
    /// The laws of the faces that have been needed.
    face_laws: Vec<(Face, Option<Expr>)>,
    information: f64,
    /// How many derivations the table is from the game's own.
    depth: usize,
    variables: Vec<Value>,
}

impl<'a> Finder<'a> {
    pub fn new(whole: &'a Tabulation, names: Names<'a>, hints: &'a [i64], work: &'a mut Work) -> Self {
        let (arity, side) = (whole.arity(), whole.sides.iter().copied().min().unwrap_or(0));
        // A pattern that starts at heap b has to last until 2b², since those that break late tend to do so by then.
        let near = if arity == 1 { (side / 2).isqrt().max((side / 8).min(16)) } else { (side / 4).min(16) } as i64;
        let mut faces = Vec::new();
        for axis in (0..arity).filter(|_| arity > 1) {
            let thickness = (side as i64 / 8).clamp(1, 3);
            faces.extend((0..thickness).map(|offset| Face::Flat(axis, whole.first[axis] + offset)));
            faces.extend((0..axis).map(|other| Face::Diagonal(other, axis)));
        }
        let mut finder = Self {
            whole,
            fitted: whole.corner(),
            names: Names { is_condition: whole.is_outcomes, ..names },
            hints,
            work,
            found: Vec::new(),
            broken: None,
            near,
            faces,
            face_laws: Vec::new(),
            information: whole.information(),
            depth: 0,
            variables: Vec::new(),
        };
        if whole.entries().filter(|(point, _)| !finder.is_on_rim(point)).nth(FEWEST_CELLS).is_none() {
            finder.faces.clear();
        }
        finder
    }

    /// Whether the corner has the largest value of the whole table, so that the values seem to be bounded.
    pub fn is_bounded(&self) -> bool {
        self.fitted.largest() == self.whole.largest()
    }

    /// Whether no coordinate is `reach` or more above its least.
    pub fn is_within(&self, point: &Point, reach: i64) -> bool {
        self.whole.first.iter().zip(point).all(|(first, coordinate)| coordinate - first < reach)
    }

    /// Whether it is on a face where a coordinate is very small.
    pub fn is_on_side(&self, point: &Point) -> bool {
        self.faces.iter().any(|face| matches!(face, Face::Flat(..)) && face.holds(point))
    }

    /// Whether it is on a face where two coordinates are equal.
    pub fn is_on_diagonal(&self, point: &Point) -> bool {
        self.faces.iter().any(|face| matches!(face, Face::Diagonal(..)) && face.holds(point))
    }

    pub fn is_on_rim(&self, point: &Point) -> bool {
        self.is_within(point, self.near) || self.faces.iter().any(|face| face.holds(point))
    }

    /// The simplest law of another table, such as a part of this one. `derive` makes it from the whole of this one.
    pub fn law_of(&mut self, derive: &dyn Fn(&Tabulation) -> Tabulation, last: Tier) -> Result<Option<Candidate>> {
        if self.depth == DEEPEST {
            return Ok(None);
        }
        let table = derive(self.whole);
        self.work.spend(100 * table.len() as u64)?;
        let mut finder = Finder::new(&table, self.names, self.hints, self.work);
        finder.depth = self.depth + 1;
        for tier in Tier::ALL.into_iter().filter(|&tier| tier <= last && table.count() >= FEWEST_CELLS / 2) {
            classes::try_tier(&mut finder, tier)?;
            if !finder.found.is_empty() {
                break;
            }
        }
        Ok(finder.found.into_iter().min_by_key(|candidate| candidate.expr.size()))
    }

    /// Offers conditions that come from a law of `values`: a position tends to lose where its value is 0, or in misère
    /// play where it is 1.
    pub fn offer_from_values(&mut self, values: &Tabulation) -> Result<()> {
        let agrees = |lost: &i64| {
            let mut inner = self.fitted.entries().filter(|(point, _)| !self.is_on_rim(point));
            inner.all(|(point, cell)| (cell == 1) == (values.get(&point) == Some(*lost)))
        };
        if let Some(lost) = [0, 1].into_iter().find(agrees)
            && let Some(law) = self.law_of(&|_| values.clone(), Tier::Short)?
        {
            self.offer(law.core.giving(lost), None)?;
        }
        Ok(())
    }

    /// The value of an expression that does not call the law, if it has one that fits in 64 bits.
    pub fn evaluate(&mut self, expr: &Expr, point: &[i64]) -> Result<Option<i64>> {
        self.variables.clear();
        self.variables.extend(point.iter().map(|&coordinate| Value::Small(coordinate)));
        Scope { variables: &mut self.variables, known: Known::Nothing, work: self.work }.small(expr)
    }

    /// Whether `expr` gives the cell at `point`, if there is one. Its calls of the law are read from earlier cells.
    pub fn gives(&mut self, expr: &Expr, point: &[i64]) -> Result<bool> {
        let Some(place) = self.whole.place(point.iter().copied()) else { return Ok(true) };
        let Some(cell) = self.whole.cell(place) else { return Ok(true) };
        self.variables.clear();
        self.variables.extend(point[..self.whole.arity()].iter().map(|&coordinate| Value::Small(coordinate)));
        let known = Known::Before(self.whole, place);
        let value = Scope { variables: &mut self.variables, known, work: self.work }.small(expr)?;
        Ok(value == Some(cell))
    }

    /// Up to `most` cells of the corner, off the rim, that `expr` gets wrong.
    pub fn misses(&mut self, expr: &Expr, most: usize) -> Result<Vec<Point>> {
        let mut misses = Vec::new();
        for place in 0..self.fitted.len() {
            let point = self.fitted.point(place);
            if !self.is_on_rim(&point) && !self.gives(expr, &point)? {
                misses.push(point);
                if misses.len() == most {
                    break;
                }
            }
        }
        Ok(misses)
    }

    /// Judges a core that was picked from many, so that it must be short for what it explains.
    pub fn offer(&mut self, core: Expr, words: Option<String>) -> Result<bool> {
        Ok(3.0 * core.size() as f64 + 10.0 <= self.information && self.offer_any(core, words)?)
    }

    /// Judges a core, and keeps it if it holds.
    pub fn offer_any(&mut self, core: Expr, words: Option<String>) -> Result<bool> {
        let core = core.tidied();
        if !self.misses(&core, 1)?.is_empty() {
            return Ok(false);
        }
        let mut rim = Vec::new();
        for place in 0..self.whole.len() {
            let point = self.whole.point(place);
            if self.is_on_rim(&point) {
                rim.push(point);
            } else if self.fitted.place(point).is_none() && !self.gives(&core, &point)? {
                self.broken.get_or_insert((core, point));
                return Ok(false);
            }
        }
        let Some(expr) = self.mended(core.clone(), &rim)? else { return Ok(false) };
        // A clause for a face also covers cells that the core had right.
        if !self.wrong(&expr, &rim)?.is_empty() {
            return Ok(false);
        }
        self.found.push(Candidate { core, expr, words });
        Ok(true)
    }

    fn wrong(&mut self, expr: &Expr, points: &[Point]) -> Result<Vec<Point>> {
        let mut wrong = Vec::new();
        for point in points {
            if !self.gives(expr, point)? {
                wrong.push(*point);
            }
        }
        Ok(wrong)
    }

    /// Adds clauses for the faces that `expr` gets wrong, and then for single cells near the origin.
    fn mended(&mut self, mut expr: Expr, rim: &[Point]) -> Result<Option<Expr>> {
        for _ in 0..=MOST_FACES {
            let wrong = self.wrong(&expr, rim)?;
            let far = Vec::from_iter(wrong.iter().filter(|point| !self.is_within(point, self.near)));
            if far.is_empty() {
                let cells = Vec::from_iter(wrong.iter().map(|point| (*point, self.whole.get(point).unwrap_or(0))));
                let is_few = self.whole.arity() == 1 || cells.len() <= MOST_EXCEPTIONS;
                return Ok(is_few.then(|| with_exceptions(expr, &cells, self.whole)));
            }
            let misses_on = |face: &&Face| far.iter().filter(|point| face.holds(point)).count();
            let Some(&face) = self.faces.iter().rev().max_by_key(misses_on) else { break };
            let Some(law) = self.face_law(face)? else { break };
            let test = match face {
                Face::Flat(axis, value) => Expr::Variable(axis).equals(value),
                Face::Diagonal(one, other) => Expr::Variable(one).equals(Expr::Variable(other)),
            };
            expr = self.choose(test, law, expr);
        }
        Ok(None)
    }

    /// `then if test else otherwise`, for this table's kind of law.
    pub fn choose(&self, test: Expr, then: Expr, otherwise: Expr) -> Expr {
        if self.whole.is_outcomes { test.choose_condition(then, otherwise) } else { test.choose(then, otherwise) }
    }

    /// A face is a table with one coordinate fewer.
    fn face_law(&mut self, face: Face) -> Result<Option<Expr>> {
        if let Some((_, law)) = self.face_laws.iter().find(|(known, _)| *known == face) {
            return Ok(law.clone());
        }
        let (Face::Flat(dropped, _) | Face::Diagonal(_, dropped)) = face;
        let axes = Vec::from_iter((0..self.whole.arity()).filter(|&axis| axis != dropped));
        let derive = |whole: &Tabulation| {
            let first = Vec::from_iter(axes.iter().map(|&axis| whole.first[axis]));
            let sides = Vec::from_iter(axes.iter().map(|&axis| whole.sides[axis]));
            let mut table = Tabulation::empty(&first, &sides, whole.is_outcomes);
            for (point, cell) in whole.entries().filter(|(point, _)| face.holds(point)) {
                table.set(axes.iter().map(|&axis| point[axis]), cell);
            }
            table
        };
        let restore = |mut arguments: Vec<Expr>| {
            let missing = match face {
                Face::Flat(_, value) => value.into(),
                Face::Diagonal(kept, _) => arguments[kept].clone(),
            };
            arguments.insert(dropped, missing);
            arguments
        };
        let law = self.law_of(&derive, Tier::Short)?.map(|law| law.expr.widened(&axes, &restore));
        self.face_laws.push((face, law.clone()));
        Ok(law)
    }
}

/// Puts clauses for some cells in front of `core`. They come in the table's order, and the table has each cell before
/// the last of them.
pub(super) fn with_exceptions(core: Expr, cells: &[(Point, i64)], table: &Tabulation) -> Expr {
    let Some((last, _)) = cells.last() else { return core };
    let (arity, heap) = (table.arity(), Expr::Variable(0));
    let among = |wanted: &dyn Fn(i64) -> bool| {
        let points = cells.iter().filter(|(_, cell)| wanted(*cell)).map(|(point, _)| &point[..arity]);
        match arity {
            1 => heap.clone().among(points.map(|point| point[0].into()).collect()),
            _ => Op::List
                .of(Vec::from_iter((0..arity).map(Expr::Variable)))
                .among(points.map(|point| Expr::list(point.iter().copied())).collect()),
        }
    };
    let mut values = Vec::from_iter(cells.iter().map(|(_, cell)| *cell));
    values.sort_unstable();
    values.dedup();
    let one_by_one = match table.is_outcomes {
        true => among(&|cell| cell == 1).or(among(&|cell| cell == 0).negated().and(core.clone())),
        false => values
            .iter()
            .rev()
            .fold(core.clone(), |rest, &value| among(&|cell| cell == value).choose(value.into(), rest)),
    };
    if arity > 1 {
        return one_by_one;
    }
    let (first, is_early) = (table.first[0], heap.clone().below(last[0] + 1));
    let head = Vec::from_iter((first..=last[0]).map(|heap| table.at(heap).unwrap_or(0)));
    let early = heap.clone().plus(-first);
    let as_list = match table.is_outcomes {
        true if !head.contains(&0) => is_early.or(core),
        true if head.len() > 200 => {
            is_early.choose_condition(early.flagged(&Vec::from_iter(head.iter().map(|&cell| cell == 1))), core)
        }
        true => {
            let losing = (first..).zip(&head).filter(|(_, cell)| **cell == 1).map(|(heap, _)| heap.into());
            heap.among(losing.collect()).or(is_early.negated().and(core))
        }
        false => is_early.choose(early.pick(&head), core),
    };
    // Each value that is listed alone is one level deeper, and the notation has a limit on depth.
    if values.len() > 3 || as_list.size() < one_by_one.size() { as_list } else { one_by_one }
}
