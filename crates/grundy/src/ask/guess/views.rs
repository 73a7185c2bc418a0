//! Ways to look at a table, for a person who will try where the classes failed.

use std::collections::BTreeMap;

use super::table::{Point, Tabulation};
use crate::base::words::joined;

const MOST_ROWS: usize = 8;
const ROW_WIDTH: usize = 64;
const LAST_MODULUS: i64 = 16;

/// A short table of text, for people.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// What it shows, such as `Heaps by value`.
    pub title: String,
    /// Each row's label and its text.
    pub rows: Vec<(String, String)>,
}

pub(super) fn written(coordinates: &[impl ToString]) -> String {
    let each = Vec::from_iter(coordinates.iter().map(ToString::to_string));
    if each.len() == 1 { each.concat() } else { format!("({})", each.join(",")) }
}

/// As many items as fit on a line.
fn line(items: &mut dyn Iterator<Item = String>) -> String {
    let mut line = String::new();
    for item in items {
        line += if line.is_empty() { "" } else { " " };
        if line.len() + item.len() > ROW_WIDTH {
            return line + "…";
        }
        line += &item;
    }
    if line.is_empty() { "none".into() } else { line }
}

pub(super) fn views(table: &Tabulation, names: &[String]) -> Vec<View> {
    let mut cells = Vec::from_iter(table.entries().take(1 << 16));
    let shown = |cell: i64| if table.is_outcomes { ["N", "P"][cell as usize].into() } else { cell.to_string() };
    let view = |title: &str, rows| View { title: title.into(), rows };
    // The smallest positions come first, and not the whole of the first row.
    cells.sort_by_key(|(point, _)| point.iter().copied().max());
    let with_cell = |wanted: i64| cells.iter().filter(move |(_, cell)| *cell == wanted).map(|(point, _)| point);
    let positions = |wanted: i64| line(&mut with_cell(wanted).map(|point| written(&point[..table.arity()])));
    let noun = if table.arity() == 1 { "Heaps" } else { "Positions" };
    let mut views = Vec::new();
    if table.is_outcomes {
        let mut rows = vec![("P".into(), positions(1))];
        if table.arity() == 1 {
            let heaps = Vec::from_iter(with_cell(1).take(ROW_WIDTH).map(|point| point[0]));
            rows.push(("gaps".into(), line(&mut heaps.windows(2).map(|pair| (pair[1] - pair[0]).to_string()))));
            rows.push(("binary".into(), line(&mut heaps.iter().map(|heap| format!("{heap:b}")))));
        } else {
            let rising = || with_cell(1).filter(|point| point[..table.arity()].is_sorted());
            rows.push(("rising".into(), line(&mut rising().map(|point| written(&point[..table.arity()])))));
            let label = format!("their {}-{}", names[1], names[0]);
            rows.push((label, line(&mut rising().map(|point| (point[1] - point[0]).to_string()))));
        }
        views.push(view(&format!("{noun} that lose"), rows));
    } else {
        let values = (0..=table.largest().min(64)).filter(|&value| with_cell(value).next().is_some());
        let rows = values.take(MOST_ROWS).map(|value| (value.to_string(), positions(value)));
        views.push(view(&format!("{noun} by value"), rows.collect()));
    }
    if table.arity() > 1 {
        let rows = (0..MOST_ROWS.min(table.sides[0])).map(|row| {
            let start = row * table.len() / table.sides[0];
            let mut cells = (start..start + table.sides[table.arity() - 1])
                .map(|place| table.cell(place).map_or(".".into(), shown));
            (
                format!(
                    "{}={}",
                    joined(&names[..table.arity() - 1], ","),
                    joined(&table.point(start)[..table.arity() - 1], ",")
                ),
                line(&mut cells),
            )
        });
        views.push(view(&format!("Rows, along {}", names[table.arity() - 1]), rows.collect()));
        return views;
    }
    let runs = || cells.chunk_by(|a, b| a.1 == b.1);
    let rows = vec![
        ("start".into(), line(&mut runs().map(|run| run[0].0[0].to_string()))),
        ("length".into(), line(&mut runs().map(|run| run.len().to_string()))),
        (if table.is_outcomes { "outcome" } else { "value" }.into(), line(&mut runs().map(|run| shown(run[0].1)))),
    ];
    views.push(view("Runs", rows));
    let modulus = telling_modulus(&cells);
    let rows = (0..modulus).map(|residue| {
        let mut row = cells.iter().filter(|(point, _)| point[0] % modulus == residue).map(|(_, cell)| shown(*cell));
        (format!("{}%{modulus}={residue}", names[0]), line(&mut row))
    });
    views.push(view(if table.is_outcomes { "Outcomes by residue" } else { "Values by residue" }, rows.collect()));
    views
}

/// The modulus under which a cell is most often followed in its row by the same step. A larger one must do clearly better.
fn telling_modulus(cells: &[(Point, i64)]) -> i64 {
    let regularity = |modulus: i64| {
        let mut counts = BTreeMap::new();
        for run in cells[..cells.len().min(4096)].windows(modulus as usize + 1) {
            *counts.entry((run[0].0[0] % modulus, run[modulus as usize].1 - run[0].1)).or_insert(0) += 1;
        }
        let most = |residue| counts.range((residue, i64::MIN)..(residue + 1, i64::MIN)).map(|(_, &count)| count).max();
        (0..modulus).filter_map(most).sum::<i64>()
    };
    (3..=LAST_MODULUS)
        .fold(2, |best, modulus| if 10 * regularity(modulus) > 11 * regularity(best) { modulus } else { best })
}
