//! The picture of a nim-sequence: what it shows is gathered here, and `svg` draws it.

mod frame;
mod pairs;
mod svg;

use crate::ask::period::Period;
use crate::ask::solver::Solver;
use crate::ask::summary::Summary;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::Work;
use crate::engine::heap::{Classes, KnownValues, rare_classes};
use crate::model::rule::Rule;

/// Every heap is counted, and none sampled, so that no rare one is lost.
const LAST_HEAP: u64 = 10_000_000_000;
/// A short range looks this far for a period, and for the mask of its rare values.
const GLANCE: usize = 4096;
/// Up to this many heaps, each is a dot.
const MOST_DOTS: u64 = 1200;
const COLUMNS: u64 = 420;
const ROWS: u64 = 360;

struct Plot<'a> {
    rule: &'a Rule,
    last: u64,
    largest: u64,
    cells: Cells,
    rare: Option<Rare>,
    period: Period,
}

/// How many heaps fall in each cell of a grid. Cells are whole numbers of heaps and of values, so that
/// the grid makes no stripes of its own.
struct Cells {
    heaps: u64,
    values: u64,
    rows: usize,
    /// Column by column: the common heaps of a cell, and the rare ones.
    counts: Vec<[u64; 2]>,
}

struct Rare {
    classes: Classes,
    count: u64,
    last: u64,
}

impl Solver {
    /// A picture of the values of heaps 0 to `last`, as an SVG document. It marks rare values and any period.
    /// For a rule on pairs, it is a map of the values with the P-positions marked.
    ///
    /// ```
    /// let svg = grundy::Solver::default().plot(&"kayles".parse()?, 200)?;
    /// assert!(svg.contains("period 12 from heap 71"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn plot(&mut self, rule: &Rule, last: u64) -> Result<String> {
        if rule.variables().len() > 1 {
            return self.plot_pairs(rule, last);
        } else if last > LAST_HEAP {
            return Err(
                Error::new(ErrorKind::Size, "a plot may have at most 10^10 heaps").with_hint("ask for a shorter range")
            );
        }
        let largest = Summary::of_facts(&self.range(rule, last)?, last, None).largest;
        let (table_rule, engines) = (rule.table_rule()?, &mut self.engines);
        let (known_values, period) = engines.sequence(table_rule.clone(), |sequence, work| {
            sequence.glance(GLANCE, work)?;
            let mut known_values = sequence.known_values().clone();
            rule.0.amend(&mut known_values);
            Ok((known_values.clone(), Period::new(rule, sequence, known_values, usize::try_from(last + 1).ok())))
        })?;
        let mut rare = table_rule
            .heap_rule()
            .and_then(|rule| rare_classes(rule, &known_values.table))
            .map(|classes| Rare { classes, count: 0, last: 0 });
        let cells = Cells::count(&known_values, last + 1, largest, &mut rare, &mut engines.work)?;
        Ok(svg::draw(&Plot { rule, last, largest, cells, rare: rare.filter(|rare| rare.count > 0), period }))
    }
}

impl Cells {
    fn count(
        known_values: &KnownValues,
        len: u64,
        largest: u64,
        rare: &mut Option<Rare>,
        work: &mut Work,
    ) -> Result<Self> {
        let (heaps, values) = if len <= MOST_DOTS {
            (1, (largest + 1).div_ceil(MOST_DOTS))
        } else {
            (len.div_ceil(COLUMNS), (largest + 1).div_ceil(ROWS))
        };
        let rows = (largest / values) as usize + 1;
        let mut counts = vec![[0; 2]; len.div_ceil(heaps) as usize * rows];
        work.progress.total = Some(len);
        for (column, first) in counts.chunks_mut(rows).zip((0..len).step_by(heaps as usize)) {
            work.progress.done = first;
            for heap in first..len.min(first + heaps) {
                work.spend(20)?;
                let value = known_values.at(heap);
                let rare = rare.as_mut().filter(|rare| !rare.classes.is_common(value as u16, heap as usize));
                column[(value / values) as usize][usize::from(rare.is_some())] += 1;
                if let Some(rare) = rare {
                    (rare.count, rare.last) = (rare.count + 1, heap);
                }
            }
        }
        Ok(Self { heaps, values, rows, counts })
    }

    /// Each cell that holds a heap: its column, its row and its counts.
    fn each(&self) -> impl Iterator<Item = (u64, u64, [u64; 2])> + '_ {
        let cells = self.counts.iter().enumerate().filter(|(_, counts)| **counts != [0; 2]);
        cells.map(|(place, &counts)| ((place / self.rows) as u64, (place % self.rows) as u64, counts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plot(rule: &str, last: u64) -> String {
        Solver::default().plot(&rule.parse().unwrap(), last).unwrap()
    }

    #[test]
    fn every_heap_falls_in_its_cell() {
        for (rule, len) in [("kayles", 1), ("nim", 1200), ("nim", 1201), ("0.6", 30_000), ("lasker", 100_003)] {
            let mut solver = Solver::default();
            let known_values =
                solver.engines.known_values(rule.parse::<Rule>().unwrap().table_rule().unwrap(), len - 1).unwrap();
            let largest = (0..len).map(|heap| known_values.at(heap)).max().unwrap();
            let cells = Cells::count(&known_values, len, largest, &mut None, &mut solver.engines.work).unwrap();
            let mut expected = std::collections::BTreeMap::new();
            (0..len).for_each(|heap| {
                *expected.entry((heap / cells.heaps, known_values.at(heap) / cells.values)).or_insert(0) += 1
            });
            assert!(cells.each().map(|(column, row, [count, _])| ((column, row), count)).eq(expected), "{rule}");
        }
    }

    /// The rare heaps of Officers are from Achim Flammenkamp's tables.
    #[test]
    fn the_legend_states_rare_heaps_and_the_period() {
        assert!(plot("officers", 100_000).contains("1,584 rare by mask 0x1ee, the last at 20,627"));
        assert!(plot("kayles", 30).contains("period 12 from heap 71: proved"));
        assert!(plot("0.F6", 1800).contains("period 43, saltus 32, from heap 604: observed"));
        assert!(!plot("0.76", 20_000).contains("period"));
    }

    #[test]
    fn the_file_stays_small_and_finite() {
        for (rule, last) in
            [("kayles", 0), ("take 5", 3), ("nim", 10_000_000), ("take 1..10^40", 5000), ("0.007", 30_000)]
        {
            let svg = plot(rule, last);
            assert!(svg.len() < 1 << 20 && !svg.contains("NaN") && !svg.contains("inf"), "{rule}");
        }
    }
}
