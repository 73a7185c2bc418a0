//! What every plot has: a title, axes and a legend, as SVG that needs no script, style sheet or other file.

use crate::base::words::{escaped, grouped, shortened};
use crate::model::rule::Rule;

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 540.0;
pub(super) const TOP: f64 = 84.0;
pub(super) const BOTTOM: f64 = 452.0;
const RIGHT: f64 = 916.0;
/// Room between the frame and the nearest mark.
const INSET: f64 = 6.0;
/// The width of a character of the labels, in the widest common font.
const CHARACTER: f64 = 7.2;

const INK: &str = "#1c2733";
const FAINT: &str = "#56626e";
const GRID: &str = "#e4e8ec";
pub(super) const RARE: &str = "#d55e00";
/// From a cell with one heap to the fullest.
pub(super) const SHADES: [&str; 6] = ["#a9cbe8", "#7db0da", "#5193c9", "#2f74b1", "#195591", "#0b3667"];

/// Places the numbers 0 to `most`, each with a unit of room around it.
pub(super) struct Axis {
    from: f64,
    pub unit: f64,
    most: u64,
}

impl Axis {
    fn new(from: f64, to: f64, most: u64) -> Self {
        Self { from, unit: (to - from) / (most as f64 + 1.0), most }
    }

    pub fn at(&self, number: f64) -> f64 {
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
pub(super) type Key = (String, String);

pub(super) struct Frame {
    pub x: Axis,
    pub y: Axis,
    left: f64,
    right: f64,
}

impl Frame {
    /// For the numbers from 0 to `most`, across and up.
    pub fn new(most: [u64; 2], is_square: bool) -> Self {
        let left = 48.0 + CHARACTER * grouped(most[1], ",").len() as f64;
        let right = if is_square { left + BOTTOM - TOP } else { RIGHT };
        Self {
            x: Axis::new(left + INSET, right - INSET, most[0]),
            y: Axis::new(BOTTOM - INSET, TOP + INSET, most[1]),
            left,
            right,
        }
    }

    pub fn around(&self, marks: &str, title: &str, rule: &Rule, axis_names: [&str; 2], keys: Vec<Key>) -> String {
        let (left, width) = (self.left, self.right + WIDTH - RIGHT);
        let described = format!("Rule: {}.", rule.describe());
        let lines = crate::base::words::wrapped(described.split(' '), ((width - left) / (0.88 * CHARACTER)) as usize);
        let shown = lines.iter().zip([58, 73]).map(|(line, y)| {
            let more = if y > 58 && lines.len() > 2 { " …" } else { "" };
            format!(r#"<text x="{left}" y="{y}">{}{more}</text>"#, escaped(&shortened(line, 130)))
        });
        let title = escaped(title);
        [
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{HEIGHT}" viewBox="0 0 {width:.0} {HEIGHT}" role="img" font-family="DejaVu Sans, Verdana, sans-serif" font-size="12" fill="{FAINT}">"#
            ),
            format!("<title>{title}</title><desc>{}</desc>", escaped(&shortened(&described, 2000))),
            format!(r#"<rect width="{width:.0}" height="{HEIGHT}" fill="white"/>"#),
            format!(r#"<text x="{left}" y="36" font-size="20" fill="{INK}">{title}</text>"#),
            shown.collect(),
            axes(self, axis_names.map(|name| escaped(&shortened(name, 40)))),
            marks.into(),
            legend(keys, left, width),
            "</svg>\n".into(),
        ]
        .join("\n")
    }
}

pub(super) fn diamond((x, y): (f64, f64), size: f64) -> String {
    format!("M{x:.1} {:.1}l{size} {size} -{size} {size} -{size} -{size}z", y - size)
}

pub(super) fn swatches() -> String {
    let each = SHADES
        .iter()
        .zip(0..)
        .map(|(shade, place)| format!(r#"<rect x="{}" y="-5" width="4" height="10" fill="{shade}"/>"#, 4 * place - 16));
    each.collect()
}

/// Draws cells, given column by column, as one path for each shade: strokes along the rows, in the cells' own
/// coordinates. Each axis comes with the numbers that a cell spans on it.
pub(super) fn mosaic(
    shades: &[Option<usize>],
    rows: usize,
    [(x, wide), (y, high)]: [(&Axis, u64); 2],
    thickness: f64,
) -> String {
    let mut paths = SHADES.map(|_| String::new());
    for row in 0..rows {
        let shades: Vec<_> = shades.iter().skip(row).step_by(rows).copied().collect();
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
    let strokes = paths.iter().zip(SHADES).filter(|(path, _)| !path.is_empty());
    format!(
        r#"<g transform="translate({:.2} {:.2}) scale({:.5} {:.5})" fill="none" stroke-width="{thickness:.3}" shape-rendering="crispEdges">{}</g>"#,
        x.from,
        y.at((high - 1) as f64 / 2.0),
        x.unit * wide as f64,
        y.unit * high as f64,
        strokes.map(|(path, shade)| format!("\n<path stroke=\"{shade}\" d=\"{path}\"/>")).collect::<String>()
    )
}

fn axes(&Frame { ref x, ref y, left, right }: &Frame, [across_name, up_name]: [String; 2]) -> String {
    let across = x.ticks(((right - left) / (14.0 + CHARACTER * grouped(x.most, ",").len() as f64)).min(10.0) as u64).map(|(label, x)| {
        format!(r#"<path d="M{x:.1} {BOTTOM}v5" stroke="{FAINT}"/><text x="{x:.1}" y="{}" text-anchor="middle">{label}</text>"#, BOTTOM + 20.0)
    });
    let up = y.ticks(9).map(|(label, y)| {
        format!(
            r#"<path d="M{left} {y:.1}H{right}" stroke="{GRID}"/><text x="{:.1}" y="{:.1}" text-anchor="end">{label}</text>"#,
            left - 8.0,
            y + 4.0
        )
    });
    let frame = [
        format!(r#"<path d="M{left} {TOP}V{BOTTOM}H{right}" fill="none" stroke="{FAINT}"/>"#),
        format!(
            r#"<text x="{:.1}" y="{}" text-anchor="middle" fill="{INK}">{across_name}</text>"#,
            (left + right) / 2.0,
            BOTTOM + 40.0
        ),
        format!(
            r#"<text transform="translate({} {}) rotate(-90)" text-anchor="middle" fill="{INK}">{up_name}</text>"#,
            left - 24.0 - CHARACTER * grouped(y.most, ",").len() as f64,
            (TOP + BOTTOM) / 2.0
        ),
    ];
    across.chain(up).chain(frame).collect::<Vec<_>>().join("\n")
}

fn legend(keys: Vec<Key>, left: f64, edge: f64) -> String {
    let (mut x, mut y) = (left, BOTTOM + 60.0);
    let entries = keys.into_iter().map(|(mark, meaning)| {
        let width = 40.0 + 0.92 * CHARACTER * meaning.len() as f64;
        if x + width > edge {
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
