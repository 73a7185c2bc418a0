//! Small pieces of English for messages and descriptions.

use std::fmt::Display;

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn series(items: impl IntoIterator<Item = impl Display>, last: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(end) if !items.is_empty() => format!("{} {last} {end}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number with `mark` between its thousands.
pub(crate) fn grouped(number: impl Display, mark: &str) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    joined(groups, mark)
}

/// `text`, or its two ends if it is longer than `most` characters.
pub(crate) fn shortened(text: impl Display, most: usize) -> String {
    let text = text.to_string();
    match (text.chars().nth(most), text.char_indices().nth(most / 2), text.char_indices().nth_back(most / 3)) {
        (Some(_), Some((head, _)), Some((tail, _))) => format!("{}…{}", &text[..head], &text[tail..]),
        _ => text,
    }
}

/// Sets words on lines of at most `width` characters, unless one word is longer.
pub(crate) fn wrapped(words: impl IntoIterator<Item = impl AsRef<str>>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + word.as_ref().chars().count() <= width => {
                line.extend([" ", word.as_ref()]);
            }
            _ => lines.push(word.as_ref().into()),
        }
    }
    lines
}

pub(crate) fn bytes(count: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = (count.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let amount = format!("{:.1}", count as f64 / 1024f64.powi(power as i32));
    format!("{} {}", amount.trim_end_matches(".0"), UNITS[power])
}

/// Users' text, cut to a length that fits in a message.
pub(crate) fn brief(text: impl Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// Text for HTML or SVG.
pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
