//! Draws a plot as SVG that needs no script, style sheet or other file.

use super::{Cells, Plot};
use crate::Status;
use crate::words::{grouped, shortened};

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 540.0;
const TOP: f64 = 84.0;
const BOTTOM: f64 = 452.0;
const RIGHT: f64 = 916.0;
/// Room between the frame and the nearest mark.
const INSET: f64 = 6.0;
/// The width of a character of the labels, in the widest common font.
const CHARACTER: f64 = 7.2;

const INK: &str = "#1c2733";
const FAINT: &str = "#56626e";
const GRID: &str = "#e4e8ec";
const RARE: &str = "#d55e00";
const PERIOD: &str = "#00795a";
/// From a cell with one heap to the fullest.
const SHADES: [&str; 6] = ["#a9cbe8", "#7db0da", "#5193c9", "#2f74b1", "#195591", "#0b3667"];

/// Places the numbers 0 to `most`, each with a unit of room around it.
struct Axis {
    from: f64,
    unit: f64,
    most: u64,
}

impl Axis {
    fn new(from: f64, to: f64, most: u64) -> Self {
        Self { from, unit: (to - from) / (most as f64 + 1.0), most }
    }

    fn at(&self, number: f64) -> f64 {
        self.from + (number + 0.5) * self.unit
    }

    /// Round numbers, about `count` of them at most.
    fn ticks(&self, count: u64) -> impl Iterator<Item = (String, f64)> + '_ {
        let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps.into_iter().find(|step| self.most / step <= count).unwrap_or(1);
        (0..=self.most / step).map(move |tick| (grouped(tick * step, ","), self.at((tick * step) as f64)))
    }
}

/// A sample of a mark, drawn around the origin, and what it means.
type Key = (String, String);

pub(super) fn draw(plot: &Plot) -> String {
    let left = 48.0 + CHARACTER * grouped(plot.largest, ",").len() as f64;
    let (x, y) =
        (Axis::new(left + INSET, RIGHT - INSET, plot.last), Axis::new(BOTTOM - INSET, TOP + INSET, plot.largest));
    let title = format!("Nim-values of {}, heaps 0 to {}", shortened(plot.rule, 36), grouped(plot.last, ","));
    let rule = format!("Rule: {}.", shortened(plot.rule.describe(), 130));
    let (title, rule) = (escaped(&title), escaped(&rule));
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-family="DejaVu Sans, Verdana, sans-serif" font-size="12" fill="{FAINT}">"#
        ),
        format!("<title>{title}</title><desc>{rule}</desc>"),
        format!(r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#),
        format!(r#"<text x="{left}" y="38" font-size="20" fill="{INK}">{title}</text>"#),
        format!(r#"<text x="{left}" y="62">{rule}</text>"#),
        axes(&x, &y, left),
    ];
    let mut keys = Vec::new();
    let period = period(plot, &x, &mut keys);
    parts.push(if plot.cells.heaps == 1 { dots(&plot.cells, &x, &y) } else { density(&plot.cells, &x, &y, &mut keys) });
    parts.extend([period, rare(plot, &x, &y, &mut keys), legend(keys, left), "</svg>\n".into()]);
    parts.join("\n")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn axes(x: &Axis, y: &Axis, left: f64) -> String {
    let across = x.ticks(if x.most < 1_000_000_000 { 10 } else { 6 }).map(|(label, x)| {
        format!(r#"<path d="M{x:.1} {BOTTOM}v5" stroke="{FAINT}"/><text x="{x:.1}" y="{}" text-anchor="middle">{label}</text>"#, BOTTOM + 20.0)
    });
    let up = y.ticks(9).map(|(label, y)| {
        format!(
            r#"<path d="M{left} {y:.1}H{RIGHT}" stroke="{GRID}"/><text x="{:.1}" y="{:.1}" text-anchor="end">{label}</text>"#,
            left - 8.0,
            y + 4.0
        )
    });
    let frame = [
        format!(r#"<path d="M{left} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="{FAINT}"/>"#),
        format!(
            r#"<text x="{:.1}" y="{}" text-anchor="middle" fill="{INK}">heap n</text>"#,
            (left + RIGHT) / 2.0,
            BOTTOM + 40.0
        ),
        format!(
            r#"<text transform="translate(24 {}) rotate(-90)" text-anchor="middle" fill="{INK}">value G(n)</text>"#,
            (TOP + BOTTOM) / 2.0
        ),
    ];
    across.chain(up).chain(frame).collect::<Vec<_>>().join("\n")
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

/// One path for each shade, of strokes along the rows, in the grid's own coordinates.
fn density(cells: &Cells, x: &Axis, y: &Axis, keys: &mut Vec<Key>) -> String {
    let fullest = cells.counts.iter().map(|[common, rare]| common + rare).max().unwrap_or(1);
    // On a logarithmic scale, since one value may be a million times as frequent as another.
    let shade = |&[common, rare]: &[u64; 2]| {
        let depth = if fullest > 1 { ((common + rare) as f64).ln() / (fullest as f64).ln() } else { 1.0 };
        (common + rare > 0).then(|| ((depth * SHADES.len() as f64) as usize).min(SHADES.len() - 1))
    };
    let mut paths = SHADES.map(|_| String::new());
    for row in 0..cells.rows {
        let shades: Vec<_> = cells.counts.iter().skip(row).step_by(cells.rows).map(shade).collect();
        let (mut column, mut pens) = (0, [None; SHADES.len()]);
        for run in shades.chunk_by(|a, b| a == b) {
            if let Some(shade) = run[0] {
                let lift = pens[shade].map_or_else(|| format!("M{column} {row}"), |pen| format!("m{} 0", column - pen));
                paths[shade] += &format!("{lift}h{}", run.len());
                pens[shade] = Some(column + run.len());
            }
            column += run.len();
        }
    }
    let (wide, high) = (x.unit * cells.heaps as f64, y.unit * cells.values as f64);
    // A few values are drawn as bands with room between them.
    let thickness = if high.abs() > 8.0 { (0.7f64).min(14.0 / high.abs()) } else { 1.0 };
    let strokes = paths.iter().zip(SHADES).filter(|(path, _)| !path.is_empty());
    let swatches = SHADES
        .iter()
        .zip(0..)
        .map(|(shade, place)| format!(r#"<rect x="{}" y="-5" width="4" height="10" fill="{shade}"/>"#, 4 * place - 16));
    keys.insert(
        0,
        (
            swatches.collect(),
            if fullest > 1 { format!("1 to {} heaps in a cell", grouped(fullest, ",")) } else { "one heap".into() },
        ),
    );
    format!(
        r#"<g transform="translate({:.2} {:.2}) scale({wide:.5} {high:.5})" fill="none" stroke-width="{thickness:.3}" shape-rendering="crispEdges">{}</g>"#,
        x.from,
        centre(cells, 0, 0, x, y).1,
        strokes.map(|(path, shade)| format!("\n<path stroke=\"{shade}\" d=\"{path}\"/>")).collect::<String>()
    )
}

/// Rare heaps differ in shape as well as in colour.
fn rare(plot: &Plot, x: &Axis, y: &Axis, keys: &mut Vec<Key>) -> String {
    let Some(rare) = &plot.rare else { return String::new() };
    let diamond = |(x, y): (f64, f64), size: f64| {
        format!("M{x:.1} {:.1}l{size} {size} -{size} {size} -{size} -{size}z", y - size)
    };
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

fn legend(keys: Vec<Key>, left: f64) -> String {
    let (mut x, mut y) = (left, BOTTOM + 60.0);
    let entries = keys.into_iter().map(|(mark, meaning)| {
        let width = 40.0 + 0.92 * CHARACTER * meaning.len() as f64;
        if x + width > WIDTH {
            (x, y) = (left, y + 18.0);
        }
        x += width;
        format!(
            r#"<g transform="translate({:.1} {y})">{mark}<text x="14" y="4">{meaning}</text></g>"#,
            x - width + 16.0
        )
    });
    entries.collect::<Vec<_>>().join("\n")
}
