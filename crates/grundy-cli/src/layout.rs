//! Text for people: styles, wrapping, and grids of values.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use grundy::{Convention, Ground, Region, Rule};

use crate::output::Output;
use crate::watch;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WIDTH: usize = 80;

/// Users' text, with nothing that a terminal would act on.
pub fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        _ if c.is_whitespace() => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(shown).collect()
}

/// `text`, or its two ends if it is longer than `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    match (text.chars().nth(most), text.char_indices().nth(most / 2), text.char_indices().nth_back(most / 3)) {
        (Some(_), Some((head, _)), Some((tail, _))) => format!("{}…{}", &text[..head], &text[tail..]),
        _ => text.into(),
    }
}

/// Sets words, as they come, on lines that fit a terminal.
pub struct Wrapper<'a> {
    indent: &'a str,
    /// The columns of the current line that are taken.
    used: usize,
}

impl<'a> Wrapper<'a> {
    pub fn new(indent: &'a str) -> Self {
        Self { indent, used: 0 }
    }

    pub fn add(&mut self, out: &mut impl Write, word: &str) -> io::Result<()> {
        watch::go_on()?;
        let width = word.chars().count();
        if self.used > 0 && self.used + 1 + width > WIDTH {
            writeln!(out)?;
            self.used = 0;
        }
        let gap = if self.used == 0 { self.indent } else { " " };
        self.used += gap.len() + width;
        write!(out, "{gap}{word}")
    }
}

/// Writes words on lines that fit a terminal, each after `indent`.
pub fn wrap(out: &mut impl Write, indent: &str, words: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
    let mut wrapper = Wrapper::new(indent);
    for word in words {
        wrapper.add(out, word.as_ref())?;
    }
    writeln!(out)
}

pub fn paragraph(out: &mut Output, text: &str) -> io::Result<()> {
    wrap(out, "", text.split(' '))
}

/// A paragraph as text. Words in backticks stay on one line, since they are to be typed.
pub fn filled(text: &str) -> String {
    let mut quoted = false;
    let words = text.split(|c| {
        quoted ^= c == '`';
        c == ' ' && !quoted
    });
    let mut lines = Vec::new();
    // It fails only after Ctrl-C, when the rest is not wanted.
    let _ = wrap(&mut lines, "", words);
    String::from_utf8_lossy(&lines).into()
}

pub fn capital(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// A position as a shell must be given it.
pub fn quoted(position: &str) -> String {
    if !position.contains(|c| "[]{}()!?;|<>#*&$~`'\"\\".contains(c)) {
        return position.into();
    }
    format!("'{}'", position.replace('\'', r"'\''"))
}

/// The rule and its words, so that a mistyped game shows.
pub fn rule_in_words(rule: &Rule) -> String {
    format!("{}: {}", shortened(&rule.to_string(), 2 * WIDTH), shortened(&rule.describe(), 8 * WIDTH))
}

pub fn heading(out: &mut Output, rule: &Rule) -> io::Result<()> {
    heading_with(out, rule, rule.notes())
}

/// The same with other `remarks` than the rule's own.
pub fn heading_with(out: &mut Output, rule: &Rule, remarks: &[String]) -> io::Result<()> {
    paragraph(out, &rule_in_words(rule))?;
    notes(out, remarks)?;
    writeln!(out)
}

pub fn notes(out: &mut Output, notes: &[String]) -> io::Result<()> {
    notes.iter().try_for_each(|note| paragraph(out, &format!("Note: {}.", printable(note))))
}

/// Says that a file, such as a plot, has been written.
pub fn say_where(out: &mut Output, what: &str, path: &Path) -> io::Result<()> {
    writeln!(out, "\nThe {what} is in {}.", printable(&path.to_string_lossy()))
}

/// `7`, or `(10,6)`.
pub fn tuple(coordinates: &[impl ToString]) -> String {
    let each: Vec<String> = coordinates.iter().map(ToString::to_string).collect();
    if each.len() == 1 { each.concat() } else { format!("({})", each.join(",")) }
}

pub fn ground(ground: Ground) -> &'static str {
    match ground {
        Ground::Formula => "by formula",
        Ground::Period => "by a proved period",
        Ground::Search => "by search",
        Ground::Quotient => "by its misère quotient",
        Ground::Assumed => "by the assumed law, which is not proved",
        _ => "computed from the rules",
    }
}

/// Words to put after an outcome. Normal play needs none.
pub fn in_play(convention: Convention) -> &'static str {
    if convention == Convention::Misere { " in misère play" } else { "" }
}

pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writes the values of a range of heaps, none above `largest`, in rows of ten. `name` heads the column of heaps.
pub fn rows_of_ten(
    out: &mut Output,
    name: &str,
    heaps: RangeInclusive<u64>,
    largest: u64,
    values: impl Iterator<Item = u64>,
) -> io::Result<()> {
    let (dim, (first, last)) = (out.style(DIM), heaps.into_inner());
    let (label, cell) = (last.to_string().len().max(name.len()).max(4), largest.to_string().len().max(2) + 1);
    write!(out, "{dim}{name:>label$} |")?;
    (0..=(last - first).min(9)).try_for_each(|column| write!(out, "{:>cell$}", format!("+{column}")))?;
    write!(out, "{dim:#}")?;
    for (heap, value) in (first..).zip(values) {
        if (heap - first).is_multiple_of(10) {
            watch::go_on()?;
            write!(out, "\n{dim}{heap:>label$} |{dim:#}")?;
        }
        write!(out, "{value:>cell$}")?;
    }
    writeln!(out)
}

/// Writes a cell of at most `widest` characters for each position in the region's box, with the last free coordinate
/// across. The cells come in dictionary order.
pub fn matrix(
    out: &mut Output,
    region: &Region,
    widest: usize,
    cells: impl Iterator<Item = impl Display>,
) -> io::Result<()> {
    let (dim, names, ranges, mut down) = (out.style(DIM), region.names(), region.ranges(), region.free_axes());
    let across = down.pop().unwrap_or(0);
    let row_label =
        |coordinate: &dyn Fn(usize) -> String| tuple(&Vec::from_iter(down.iter().map(|&axis| coordinate(axis))));
    let corner = format!("{}↓ {}→", row_label(&|axis| names[axis].clone()), names[across]);
    let label = corner.chars().count().max(row_label(&|axis| ranges[axis].end().to_string()).len());
    let width = widest.max(ranges[across].end().to_string().len()) + 1;
    write!(out, "{dim}{corner:>label$} |")?;
    ranges[across].clone().try_for_each(|column| write!(out, "{column:>width$}"))?;
    write!(out, "{dim:#}")?;
    for (position, cell) in region.whole_box().zip(cells) {
        if position[across] == *ranges[across].start() {
            watch::go_on()?;
            write!(out, "\n{dim}{:>label$} |{dim:#}", row_label(&|axis| position[axis].to_string()))?;
        }
        write!(out, "{cell:>width$}")?;
    }
    writeln!(out)
}
