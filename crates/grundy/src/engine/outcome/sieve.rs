//! The outcomes of an invariant rule, by a sieve: a position that nothing has marked as won loses, and then marks
//! each position that can move to it. The rule itself runs only once, at the corner, to list its vectors.
//!
//! A *ray* is the vectors d, d + v, d + 2v, … without end, as in "take any number from both heaps". It marks nothing.
//! Instead each row keeps the positions from which steps of v lead to a losing one, and hands them on to later rows,
//! 64 at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{OutcomeTable, advance};
use crate::base::bits;
use crate::base::error::{Flow, Halt, Result};
use crate::base::job::Work;
use crate::engine::typed::{Machine, Program, Progression, Visitor};

/// Some last coordinates, of positions or of vectors.
#[derive(Default)]
struct Columns {
    bits: Vec<u64>,
    count: usize,
    /// The same in rising order, if they are so few that marking each is faster than a pass over the words.
    list: Vec<usize>,
}

impl Columns {
    fn insert(&mut self, column: usize) {
        if column / 64 >= self.bits.len() {
            self.bits.resize(column / 64 + 1, 0);
        }
        bits::insert(&mut self.bits, column);
    }

    fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        bits::members(&self.bits, 0..64 * self.bits.len())
    }

    /// Brings the count and the list up to date with the bits.
    fn index(&mut self) {
        self.count = self.bits.iter().map(|word| word.count_ones() as usize).sum();
        self.list.clear();
        if 2 * self.count < self.bits.len() {
            self.list.extend(bits::members(&self.bits, 0..64 * self.bits.len()));
        }
    }

    /// Adds each, plus `shift`, to a row. Returns the rough cycles.
    #[inline]
    fn mark(&self, row: &mut [u64], shift: usize) -> u64 {
        if self.list.is_empty() {
            bits::unite_shifted(row, &self.bits, shift);
            return 20 + self.bits.len() as u64;
        }
        for column in &self.list {
            let Some(word) = row.get_mut((shift + column) / 64) else { break };
            *word |= 1 << ((shift + column) % 64);
        }
        20 + 2 * self.list.len() as u64
    }
}

/// What a move subtracts.
#[derive(Clone, PartialEq, Eq)]
struct Vector {
    lead: Vec<i64>,
    last: usize,
    /// How many rows back it leads.
    rows: usize,
}

impl Vector {
    fn new(coordinates: &[i64], table: &OutcomeTable) -> Self {
        let lead = Vec::from(&coordinates[..coordinates.len() - 1]);
        let rows = table.place(&lead).unwrap_or(0) / (64 * table.row_words());
        Self { last: coordinates[lead.len()] as usize, lead, rows }
    }
}

/// Whether a row's lead has enough for a vector's.
#[inline]
fn has_enough(lead: &[i64], taken: &[i64]) -> bool {
    lead.iter().zip(taken).all(|(has, taken)| has >= taken)
}

/// The rays that have one step.
struct Rays {
    step: Vector,
    firsts: Vec<Vector>,
    /// For the latest `depth` rows, each in the place of its number's remainder: the positions that lose, or from
    /// which steps lead to one that does.
    leading_to_loss: Vec<u64>,
    depth: usize,
}

/// The vectors of a rule, as far as the box has room for them.
struct Vectors<'a> {
    table: &'a OutcomeTable,
    work: &'a mut Work,
    /// For each lead, the last coordinates that go with it.
    groups: BTreeMap<Vec<i64>, Columns>,
    rays: Vec<Rays>,
    bytes: u64,
}

impl Vectors<'_> {
    /// The vector that leads from the corner to `option`.
    fn to(&self, option: impl Iterator<Item = i64>) -> Vec<i64> {
        self.table.sides.iter().zip(option).map(|(&side, left)| side as i64 - 1 - left).collect()
    }

    /// It has had enough at a vector that does not go down.
    fn add(&mut self, vector: &[i64]) -> Flow {
        if vector.iter().any(|&taken| taken < 0) || vector.iter().all(|&taken| taken == 0) {
            return Err(Halt::Enough);
        }
        let (lead, last) = vector.split_at(vector.len() - 1);
        let columns = match self.groups.get_mut(lead) {
            Some(columns) => columns,
            None => self.groups.entry(lead.into()).or_default(),
        };
        let words = columns.bits.len();
        columns.insert(last[0] as usize);
        self.bytes += if words == 0 { 200 } else { 0 } + 20 * (columns.bits.len() - words) as u64;
        Ok(self.work.spend(30).and(self.work.afford(self.bytes))?)
    }

    fn add_ray(&mut self, first: Vector, step: Vector) {
        let known = self.rays.iter().position(|rays| rays.step == step);
        let place = known.unwrap_or(self.rays.len());
        if known.is_none() {
            self.rays.push(Rays { depth: step.rows + 1, step, firsts: Vec::new(), leading_to_loss: Vec::new() });
        }
        let rays = &mut self.rays[place];
        rays.depth = rays.depth.max(first.rows + 1);
        rays.firsts.push(first);
        self.bytes += 200;
    }
}

impl Visitor for Vectors<'_> {
    fn work(&mut self) -> &mut Work {
        self.work
    }

    fn option(&mut self, option: &[i64]) -> Flow {
        self.add(&self.to(option.iter().copied()))
    }

    fn line(&mut self, line: Progression) -> Flow {
        let (mut vector, step) = (self.to(line.first.iter().copied()), Vec::from_iter(line.steps.iter().map(|s| -s)));
        let is_endless = (0..step.len()).any(|axis| line.last(axis) < step[axis]);
        let leaves_row = step[..step.len() - 1].iter().any(|&taken| taken > 0);
        let is_ray = is_endless && leaves_row && line.count > 2 && step.iter().all(|&taken| taken >= 0);
        // A ray begins at its second vector, since the first may stay in its row.
        for _ in 0..if is_ray { 1 } else { line.count } {
            self.add(&vector)?;
            for (taken, more) in vector.iter_mut().zip(&step) {
                *taken = taken.wrapping_add(*more);
            }
        }
        if is_ray {
            self.add_ray(Vector::new(&vector, self.table), Vector::new(&step, self.table));
        }
        Ok(())
    }
}

struct Sieve {
    /// The vectors that stay in their row.
    within: Columns,
    /// The others: the first of each lead, with all the last coordinates of that lead.
    across: Vec<(Vector, Columns)>,
    rays: Vec<Rays>,
    is_misere: bool,
    /// Those of the row that was settled last, where any other row needs them.
    losing: Columns,
}

/// Says whether it could. While it works, the bits of the rows that are not yet settled mark the won positions.
pub(super) fn fill(table: &mut OutcomeTable, program: &Arc<Program>, is_misere: bool, work: &mut Work) -> Result<bool> {
    let Some(mut sieve) = Sieve::new(table, program, is_misere, work)? else { return Ok(false) };
    let (width, words) = (table.width(), table.row_words());
    let (mut lead, mut row) = (vec![0; table.sides.len() - 1], 0);
    loop {
        let (own, later) = table.losing[row * words..].split_at_mut(words);
        work.progress.done = (row * width) as u64;
        work.spend(sieve.follow_rays(&lead, row, own))?;
        sieve.settle(&lead, own, width, work)?;
        sieve.extend_rays(&lead, row, own);
        sieve.mark_later_rows(&lead, &table.sides, own, later, work)?;
        row += 1;
        if !advance(&mut lead, &table.sides[..table.sides.len() - 1]) {
            return Ok(true);
        }
    }
}

impl Sieve {
    fn new(table: &OutcomeTable, program: &Arc<Program>, is_misere: bool, work: &mut Work) -> Result<Option<Self>> {
        let corner = Vec::from_iter(table.sides.iter().map(|&side| side as i64 - 1));
        let mut vectors = Vectors { table, work, groups: BTreeMap::new(), rays: Vec::new(), bytes: table.bytes() };
        if Halt::was_enough(Machine::new(program).options(&corner, &mut vectors))? {
            return Ok(None);
        }
        let Vectors { groups, mut rays, mut bytes, .. } = vectors;
        for rays in &mut rays {
            bytes += (8 * rays.depth * table.row_words()) as u64;
            work.afford(bytes)?;
            rays.leading_to_loss = bits::empty(64 * rays.depth * table.row_words())?;
        }
        let (mut within, mut across) = (Columns::default(), Vec::new());
        for (mut vector, mut columns) in groups {
            columns.index();
            vector.extend(columns.iter().take(1).map(|least| least as i64));
            match Vector::new(&vector, table) {
                first if first.rows == 0 => within = columns,
                first => across.push((first, columns)),
            }
        }
        Ok(Some(Self { within, across, rays, is_misere, losing: Columns::default() }))
    }

    /// Marks what the rays win in a row. Returns the rough cycles.
    fn follow_rays(&self, lead: &[i64], row: usize, won: &mut [u64]) -> u64 {
        let (words, mut effort) = (won.len(), 50 + won.len());
        for rays in &self.rays {
            for first in rays.firsts.iter().filter(|first| has_enough(lead, &first.lead)) {
                let reached = &rays.leading_to_loss[(row - first.rows) % rays.depth * words..][..words];
                bits::unite_shifted(won, reached, first.last);
            }
            effort += (2 + rays.firsts.len()) * (20 + words);
        }
        effort as u64
    }

    /// Turns a row from the positions that earlier rows win into the positions that lose.
    fn settle(&self, lead: &[i64], row: &mut [u64], width: usize, work: &mut Work) -> Result<()> {
        let (start, mut next) = (work.progress.done, 0);
        if self.is_misere {
            // The positions with no move come first in a row, and they win.
            let others = self.across.iter().filter(|(first, _)| has_enough(lead, &first.lead));
            next = others.map(|(first, _)| first.last).chain(self.within.iter().take(1)).fold(width, usize::min);
            row[..next / 64].fill(u64::MAX);
            (next / 64 * 64..next).for_each(|column| bits::insert(row, column));
        }
        while let Some(column) = bits::first_missing(row, next..width) {
            work.progress.done = start + column as u64;
            work.spend(self.within.mark(row, column))?;
            next = column + 1;
        }
        for word in row.iter_mut() {
            *word = !*word;
        }
        row[row.len() - 1] &= u64::MAX >> (64 * row.len() - width);
        Ok(())
    }

    fn extend_rays(&mut self, lead: &[i64], row: usize, losing: &[u64]) {
        let words = losing.len();
        for Rays { step, leading_to_loss, depth, .. } in &mut self.rays {
            let place = |row: usize| row % *depth * words..(row % *depth + 1) * words;
            leading_to_loss[place(row)].copy_from_slice(losing);
            if has_enough(lead, &step.lead) {
                let rows = leading_to_loss.get_disjoint_mut([place(row), place(row - step.rows)]);
                let [own, earlier] = rows.expect("more rows are kept than a step spans");
                bits::unite_shifted(own, earlier, step.last);
            }
        }
    }

    fn mark_later_rows(
        &mut self,
        lead: &[i64],
        sides: &[usize],
        losing: &[u64],
        later: &mut [u64],
        work: &mut Work,
    ) -> Result<()> {
        if self.across.is_empty() || losing.iter().all(|&word| word == 0) {
            return Ok(());
        }
        losing.clone_into(&mut self.losing.bits);
        self.losing.index();
        for (vector, columns) in &self.across {
            let mut effort = 10;
            if (0..lead.len()).all(|axis| ((lead[axis] + vector.lead[axis]) as usize) < sides[axis]) {
                let row = &mut later[(vector.rows - 1) * losing.len()..][..losing.len()];
                // Every sum of one from each is wanted, so the smaller set gives the shifts.
                if columns.count == 1 {
                    effort += self.losing.mark(row, vector.last);
                } else if columns.count < self.losing.count {
                    effort += columns.iter().map(|shift| self.losing.mark(row, shift)).sum::<u64>();
                } else {
                    effort += self.losing.iter().map(|shift| columns.mark(row, shift)).sum::<u64>();
                }
            }
            work.spend(effort)?;
        }
        Ok(())
    }
}
