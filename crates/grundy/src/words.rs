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
