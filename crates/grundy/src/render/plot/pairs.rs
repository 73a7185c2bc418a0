//! The picture of a rule on pairs: a map of its values, under its P-positions.

use super::frame::{Frame, SHADES, mosaic, swatches};
use crate::ask::solver::Solver;
use crate::base::error::{Error, Result};
use crate::base::words::grouped;
use crate::model::rule::Rule;

const MOST_CELLS: u64 = 356;
const LOSING: &str = "#b34700";

impl Solver {
    pub(super) fn plot_pairs(&mut self, rule: &Rule, last: u64) -> Result<String> {
        let [across, up] = &rule.variables()[..] else {
            return Err(Error::illegal("a plot shows heaps or pairs, and this rule's positions have more coordinates"));
        };
        let grid = self.grid(rule, last)?;
        let (side, largest) = (last + 1, grid.iter().max().unwrap_or(0));
        let span = side.div_ceil(MOST_CELLS);
        let cells = side.div_ceil(span) as usize;
        // For each cell: the sum of its values, how many they are, and whether one is 0.
        let mut totals = vec![(0, 0, false); cells * cells];
        for (place, value) in (0..).zip(grid.iter()) {
            let total = &mut totals[(place / side / span) as usize * cells + (place % side / span) as usize];
            *total = (total.0 + value, total.1 + 1, total.2 || value == 0);
        }
        let shade = |&(sum, count, _): &(u64, u64, bool)| {
            (sum > 0).then(|| {
                (sum.saturating_sub(count) as f64 / (count * (largest - 1).max(1)) as f64 * (SHADES.len() - 1) as f64)
                    .round() as usize
            })
        };
        let frame = Frame::new([last, last], true);
        let Frame { x, y, .. } = &frame;
        let map = mosaic(&Vec::from_iter(totals.iter().map(shade)), cells, [(x, span), (y, span)], 1.0);
        let losing =
            || totals.iter().enumerate().filter(|(_, total)| total.2).map(|(place, _)| [place / cells, place % cells]);
        let size = (0.8 * x.unit * span as f64).max(if losing().count() <= 4 * cells { 2.6 } else { 0.0 }).min(18.0);
        let middle = |cell: usize| (cell as u64 * span) as f64 + (span - 1) as f64 / 2.0;
        let dots: String = losing()
            .map(|[column, row]| format!("M{:.1} {:.1}h.01", x.at(middle(column)), y.at(middle(row))))
            .collect();
        let marks = format!(
            "<g opacity=\"0.55\">{map}</g>\n<path d=\"{dots}\" stroke=\"{LOSING}\" stroke-width=\"{size:.2}\" stroke-linecap=\"round\"/>"
        );
        let mut keys = vec![(
            format!(r#"<circle r="4" fill="{LOSING}"/>"#),
            format!("P-positions: {}", grouped(grid.losing().count(), ",")),
        )];
        keys.extend((largest > 0).then(|| {
            (format!("<g opacity=\"0.55\">{}</g>", swatches()), format!("values 1 to {}", grouped(largest, ",")))
        }));
        Ok(frame.around(&marks, &format!("Nim-values of pairs to {}", grouped(last, ",")), rule, [across, up], keys))
    }
}
