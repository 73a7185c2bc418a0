//! Errors as the user meets them: a message, a pointer, a hint and an exit code.

use std::cell::Cell;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use anstyle::Style;
use grundy::ErrorKind;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::layout::{BOLD, DIM, ERROR, capital, filled, printable};
use crate::output::Output;
use crate::watch;

/// Characters of context on each side of a pointer.
const CONTEXT: usize = 30;

thread_local! {
    static PUT_OFF: Cell<Option<Failure>> = const { Cell::new(None) };
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Library(ErrorKind),
    /// A failure to read or write that does not yet say of what.
    BareIo,
    /// Whoever read our output has gone, as `head` does.
    ClosedPipe,
    /// The law after `--assume` differs from the game.
    WrongLaw,
}

pub struct Failure {
    kind: Kind,
    message: String,
    hint: Option<String>,
    pointer: Option<Box<Pointer>>,
}

struct Pointer {
    /// In characters, which every language can count, rather than bytes.
    span: Range<usize>,
    /// The text before, at and after the span, cut to fit a line.
    pieces: [String; 3],
}

impl Failure {
    pub fn input(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind: Kind::Library(ErrorKind::Input), message: message.into(), hint: Some(hint.into()), pointer: None }
    }

    pub fn size(message: &str, hint: &str) -> Self {
        Self { kind: Kind::Library(ErrorKind::Size), ..Self::input(message, hint) }
    }

    pub fn wrong_law(message: String) -> Self {
        Self { kind: Kind::WrongLaw, ..Self::input(message, "`grundy guess` looks for a law that holds") }
    }

    pub fn interrupted() -> Self {
        Self { kind: Kind::Library(ErrorKind::Interrupted), message: "interrupted".into(), hint: None, pointer: None }
    }

    pub fn two_formats() -> Self {
        Self::input("--json and --format ask for different formats", "leave one out")
    }

    pub fn reading(error: io::Error) -> Self {
        Self::from(error).doing(|| "read standard input".into())
    }

    pub fn writing(error: io::Error, path: &Path) -> Self {
        Self::from(error).doing(|| format!("write {}", path.display()))
    }

    /// Keeps the failure until the answer has been written.
    pub fn put_off(self) {
        PUT_OFF.set(Some(self));
    }

    pub fn any_put_off() -> Result<(), Self> {
        PUT_OFF.take().map_or(Ok(()), Err)
    }

    pub fn usage(error: &clap::Error) -> Self {
        let text = error.to_string();
        let first_paragraph = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        Self::input(first_paragraph.split_whitespace().collect::<Vec<_>>().join(" "), "see `grundy --help`")
    }

    pub fn in_text(error: &grundy::Error, text: &str) -> Self {
        let pointer = error.span().map(|span| {
            let (before, at, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
            let start = before.chars().count();
            let before = match before.char_indices().nth_back(CONTEXT) {
                Some((cut, _)) if cut > 0 => format!("…{}", &before[cut..]),
                _ => before.into(),
            };
            let cut = |text: &str| match text.char_indices().nth(CONTEXT) {
                Some((cut, _)) => format!("{}…", &text[..cut]),
                None => text.into(),
            };
            Box::new(Pointer {
                span: start..start + at.chars().count(),
                pieces: [before, cut(at), cut(after)].map(|piece| printable(&piece)),
            })
        });
        Self { pointer, ..error.clone().into() }
    }

    pub fn with_hint(self, hint: &str) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn adding(self, remark: &str) -> Self {
        Self { message: format!("{}; {remark}", self.message), ..self }
    }

    /// Says that the text at fault came after `flag`.
    pub fn after(mut self, flag: &str) -> Self {
        self.message = format!("after {flag}: {}", self.message);
        if let Some(pointer) = &mut self.pointer {
            pointer.pieces[0].insert_str(0, &format!("{flag} "));
        }
        self
    }

    /// Says what could not be done, if this is a failure to read or write that does not say so yet.
    pub fn doing(mut self, what: impl FnOnce() -> String) -> Self {
        if self.kind == Kind::BareIo {
            (self.kind, self.message) = (Kind::Library(ErrorKind::Io), format!("cannot {}: {}", what(), self.message));
        }
        self
    }

    /// Says where it was, such as in a file or on a line.
    pub fn at(mut self, place: &str) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }

    pub fn on_line(self, line: u64) -> Self {
        self.at(&format!("line {line}"))
    }

    pub fn kind(&self) -> ErrorKind {
        match self.kind {
            Kind::Library(kind) => kind,
            Kind::BareIo | Kind::ClosedPipe => ErrorKind::Io,
            Kind::WrongLaw => ErrorKind::Input,
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self.kind {
            Kind::ClosedPipe => 0,
            Kind::WrongLaw => 1,
            _ => self.kind().exit_code(),
        }
    }

    /// The failure as the library would report it, without its pointer.
    pub fn to_error(&self) -> grundy::Error {
        let error = grundy::Error::new(self.kind(), &self.message);
        match &self.hint {
            Some(hint) => error.with_hint(hint),
            None => error,
        }
    }

    pub fn to_json(&self) -> Value {
        let mut error = self.to_error().json(None);
        if let Some(pointer) = &self.pointer {
            error["span"] = json!([pointer.span.start, pointer.span.end]);
        }
        error
    }

    /// Prints the failure, and returns the exit code. If it cannot be printed there is no one left to tell.
    pub fn report(&self, json: bool) -> u8 {
        let printed = json
            && self.kind != Kind::ClosedPipe
            && writeln!(io::stdout(), "{}", json!({ "error": self.to_json() })).is_ok();
        if !printed && self.kind != Kind::ClosedPipe {
            let _ = self.write(&mut anstream::stderr().lock());
        }
        self.exit_code()
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let label = if self.exit_code() > 2 { "stopped" } else { "error" };
        writeln!(out, "{ERROR}{label}:{ERROR:#} {}", printable(&self.message))?;
        write!(out, "{}", self.pointed(ERROR))?;
        match &self.hint {
            Some(hint) => writeln!(out, "{BOLD}hint:{BOLD:#} {}", printable(hint)),
            None => Ok(()),
        }
    }

    /// The failure as a reply in a dialogue, which goes on.
    pub fn as_reply(&self, out: &Output) -> String {
        let sentence = |text: &str| {
            filled(&format!("{}{}", capital(&printable(text)), if text.ends_with('?') { "" } else { "." }))
        };
        let (error, dim) = (out.style(ERROR), out.style(DIM));
        let hint = self.hint.as_ref().map(|hint| format!("{dim}{}{dim:#}\n", sentence(hint).trim_end()));
        // A pointer to all that was typed would add nothing.
        let is_part = self
            .pointer
            .as_ref()
            .is_some_and(|pointer| !pointer.pieces[0].trim().is_empty() || !pointer.pieces[2].trim().is_empty());
        let pointed = if is_part { self.pointed(error) } else { String::new() };
        format!("{error}{}{error:#}\n{pointed}{}", sentence(&self.message).trim_end(), hint.unwrap_or_default())
    }

    fn pointed(&self, style: Style) -> String {
        let Some([before, at, after]) = self.pointer.as_ref().map(|pointer| &pointer.pieces) else {
            return String::new();
        };
        format!(
            "  {before}{at}{after}\n  {}{style}{}{style:#}\n",
            " ".repeat(before.width()),
            "^".repeat(at.width().max(1))
        )
    }
}

/// The flag that raises a limit.
pub fn remedy(kind: ErrorKind) -> Option<&'static str> {
    match kind {
        ErrorKind::Memory => Some("raise the limit with --memory SIZE"),
        ErrorKind::Time => Some("go further with --time DURATION"),
        _ => None,
    }
}

/// A limit in the largest unit that divides it, so that it is one word.
fn time_flag(limit: Duration) -> String {
    let (seconds, units) = (limit.as_secs(), [(24 * 3600, "d"), (3600, "h"), (60, "m")]);
    let (length, unit) = units.into_iter().find(|(length, _)| seconds.is_multiple_of(*length)).unwrap_or((1, "s"));
    format!("--time {}{unit}", seconds / length)
}

impl From<grundy::Error> for Failure {
    fn from(error: grundy::Error) -> Self {
        let estimate = error.time_hint(&time_flag);
        let hint = [error.hint(), estimate.as_deref().or(remedy(error.kind()))]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", or ");
        let hint = (!hint.is_empty()).then_some(hint);
        Self { kind: Kind::Library(error.kind()), message: error.message().into(), hint, pointer: None }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        // A list that is computed while it is written meets its limits there.
        if let Some(inner) = error.get_ref().and_then(|inner| inner.downcast_ref::<grundy::Error>()) {
            return inner.clone().into();
        }
        let (kind, message) = match error.kind() {
            _ if watch::interrupted() => return Self::interrupted(),
            io::ErrorKind::BrokenPipe => (Kind::ClosedPipe, String::new()),
            _ => (Kind::BareIo, error.to_string()),
        };
        Self { kind, message, hint: None, pointer: None }
    }
}
