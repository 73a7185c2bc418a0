//! The marks in the plot of a nim-sequence.

use super::frame::{Axis, BOTTOM, Frame, Key, RARE, SHADES, TOP, diamond, mosaic, swatches};
use super::{Cells, Plot};
use crate::base::words::{grouped, shortened};
use crate::model::status::Status;

const PERIOD: &str = "#00795a";

pub(super) fn draw(plot: &Plot) -> String {
    let title = format!("Nim-values of {}, heaps 0 to {}", shortened(plot.rule, 36), grouped(plot.last, ","));
    let frame = Frame::new([plot.last, plot.largest], false);
    let (Frame { x, y, .. }, mut keys) = (&frame, Vec::new());
    let period = period(plot, x, &mut keys);
    let heaps = if plot.cells.heaps == 1 { dots(&plot.cells, x, y) } else { density(&plot.cells, x, y, &mut keys) };
    let marks = [heaps, period, rare(plot, x, y, &mut keys)].join("\n");
    frame.around(&marks, &title, plot.rule, ["heap n", "value G(n)"], keys)
}

fn centre(cells: &Cells, column: u64, row: u64, x: &Axis, y: &Axis) -> (f64, f64) {
    let middle = |place: u64, size: u64| (place * size) as f64 + (size - 1) as f64 / 2.0;
    (x.at(middle(column, cells.heaps)), y.at(middle(row, cells.values)))
}

fn dots(cells: &Cells, x: &Axis, y: &Axis) -> String {
    let dots = cells.each().filter(|(.., [common, _])| *common > 0).map(|(column, row, _)| {
        let (cx, cy) = centre(cells, column, row, x, y);
        format!(r#"<circle cx="{cx:.1}" cy="{cy:.1}" r="{:.1}"/>"#, (0.45 * x.unit).clamp(1.6, 4.5))
    });
    format!(r#"<g fill="{}">{}</g>"#, SHADES[4], dots.collect::<String>())
}

fn density(cells: &Cells, x: &Axis, y: &Axis, keys: &mut Vec<Key>) -> String {
    let fullest = cells.counts.iter().map(|[common, rare]| common + rare).max().unwrap_or(1);
    // On a logarithmic scale, since one value may be a million times as frequent as another.
    let shade = |&[common, rare]: &[u64; 2]| {
        let depth = if fullest > 1 { ((common + rare) as f64).ln() / (fullest as f64).ln() } else { 1.0 };
        (common + rare > 0).then(|| ((depth * SHADES.len() as f64) as usize).min(SHADES.len() - 1))
    };
    let key = if fullest > 1 { format!("1 to {} heaps in a cell", grouped(fullest, ",")) } else { "one heap".into() };
    keys.insert(0, (swatches(), key));
    // A few values are drawn as bands with room between them.
    let high = (y.unit * cells.values as f64).abs();
    let thickness = if high > 8.0 { (14.0 / high).min(0.7) } else { 1.0 };
    let shades: Vec<_> = cells.counts.iter().map(shade).collect();
    mosaic(&shades, cells.rows, [(x, cells.heaps), (y, cells.values)], thickness)
}

/// Rare heaps differ in shape as well as in colour.
fn rare(plot: &Plot, x: &Axis, y: &Axis, keys: &mut Vec<Key>) -> String {
    let Some(rare) = &plot.rare else { return String::new() };
    let cells = || plot.cells.each().filter(|(.., [_, rare])| *rare > 0);
    let size = match cells().count() {
        ..=60 => 5.0,
        61..=600 => 3.0,
        601..=3000 => 2.2,
        _ => 1.1,
    };
    let marks: String = cells().map(|(column, row, _)| diamond(centre(&plot.cells, column, row, x, y), size)).collect();
    let parity = if rare.classes.parity.is_some() { " and parity" } else { "" };
    let (count, last) = (grouped(rare.count, ","), grouped(rare.last, ","));
    let meaning = format!("{count} rare by mask {:#x}{parity}, the last at {last}", rare.classes.mask);
    keys.push((format!(r#"<path d="{}" fill="{RARE}"/>"#, diamond((0.0, 0.0), 5.0)), meaning));
    format!(r#"<path d="{marks}" fill="{RARE}"/>"#)
}

/// A band over the first period.
fn period(plot: &Plot, x: &Axis, keys: &mut Vec<Key>) -> String {
    let (Some(preperiod), Some(period), Some(saltus)) =
        (&plot.period.preperiod, &plot.period.period, &plot.period.saltus)
    else {
        return String::new();
    };
    let dashes = if plot.period.status == Status::Proved { "none" } else { "4 3" };
    let band = |from: f64, to: f64, top: f64, bottom: f64| {
        format!(
            r#"<rect x="{from:.1}" y="{top}" width="{:.1}" height="{}" fill="{PERIOD}" fill-opacity="0.12" stroke="{PERIOD}" stroke-dasharray="{dashes}"/>"#,
            (to - from).max(0.5),
            bottom - top
        )
    };
    let rise = if saltus.bits() > 0 { format!(", saltus {},", grouped(saltus, ",")) } else { String::new() };
    let meaning = format!(
        "period {}{rise} from heap {}: {}",
        shortened(grouped(period, ","), 20),
        grouped(preperiod, ","),
        plot.period.status
    );
    keys.push((band(-4.0, 6.0, -6.0, 6.0), meaning));
    let [from, to] = [preperiod, &(preperiod + period)]
        .map(|heap| u64::try_from(heap).map_or(plot.last + 1, |heap| heap.min(plot.last + 1)));
    if from == to { String::new() } else { band(x.at(from as f64 - 0.5), x.at(to as f64 - 0.5), TOP, BOTTOM) }
}
