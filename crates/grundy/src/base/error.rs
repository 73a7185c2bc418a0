//! The one error type.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::Range;
use std::time::Duration;

use crate::base::words::plural;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// What a listing of moves returns, so that `?` ends it early for either reason.
pub type Flow = std::result::Result<(), Halt>;

/// Why a listing of moves ended early. A game that fails makes one from an [`Error`], as `?` does.
#[derive(Debug)]
#[non_exhaustive]
pub enum Halt {
    /// The receiver wants no more.
    Enough,
    /// The game failed, or a limit was reached.
    Failed(Error),
}

impl Halt {
    /// Whether a listing ended because its receiver had enough.
    pub(crate) fn was_enough(flow: Flow) -> Result<bool> {
        match flow {
            Ok(()) => Ok(false),
            Err(Self::Enough) => Ok(true),
            Err(Self::Failed(error)) => Err(error),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not in the notation, could be read in two ways, or is not a legal move. Or a typed rule fails at some position.
    Input,
    /// A fixed limit, such as the digits in a number, was passed.
    Size,
    /// The work needs more than the [`Job`](crate::Job)'s memory.
    Memory,
    /// The work needs more than the [`Job`](crate::Job)'s time.
    Time,
    /// The [`Job`](crate::Job)'s watcher asked to stop.
    Interrupted,
    /// A file that the text names could not be read.
    Io,
}

impl ErrorKind {
    /// The name that JSON and Python give it: `input`, `size`, `memory`, `time`, `interrupted` or `io`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Size => "size",
            Self::Memory => "memory",
            Self::Time => "time",
            Self::Interrupted => "interrupted",
            Self::Io => "io",
        }
    }

    /// The command's exit code: 1 for a file, 2 for bad input, 3 for a limit, and 130 after Ctrl-C.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Io => 1,
            Self::Input => 2,
            Self::Size | Self::Memory | Self::Time => 3,
            Self::Interrupted => 130,
        }
    }
}

/// What went wrong, where in the text, and how to mend it.
///
/// ```
/// let text = "kayls 5";
/// let error = text.parse::<grundy::Position>().unwrap_err();
/// assert_eq!(error.kind(), grundy::ErrorKind::Input);
/// assert_eq!(&text[error.span().unwrap()], "kayls");
/// assert_eq!(error.hint(), Some("did you mean `kayles`?"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    span: Option<Range<usize>>,
    hint: Option<String>,
    /// In seconds, which fit beside `kind` and make no result larger.
    time_needed: Option<NonZeroU32>,
}

impl Error {
    /// An error of your own, for a game that fails at some position. The solver passes it on.
    ///
    /// ```
    /// use grundy::{Error, ErrorKind};
    ///
    /// let error = Error::new(ErrorKind::Input, "the board has no king").with_hint("place one with K");
    /// assert_eq!(error.to_string(), "the board has no king (place one with K)");
    /// ```
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), span: None, hint: None, time_needed: None }
    }

    pub(crate) fn input(span: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message).at(span)
    }

    /// A move that reads well, and that the rules forbid.
    pub(crate) fn illegal(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.span = Some(span);
        self
    }

    /// Adds a suggested mend.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub(crate) fn without_hint(self) -> Self {
        Self { hint: None, ..self }
    }

    pub(crate) fn after(mut self, opening: &str) -> Self {
        self.message.insert_str(0, opening);
        self
    }

    pub(crate) fn needing(self, seconds: Option<f64>) -> Self {
        Self { time_needed: seconds.and_then(|seconds| NonZeroU32::new(seconds.ceil() as u32)), ..self }
    }

    /// Adds what was learned before a limit was met.
    pub(crate) fn knowing(mut self, known: impl fmt::Display) -> Self {
        if self.kind != ErrorKind::Input {
            self.message = format!("{}; {known}", self.message);
        }
        self
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What went wrong, for people. After a limit, it also says what is known so far.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The bytes of the text that are at fault. It is empty where something is missing.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// The span in characters, which every language can count, where `text` is what was read.
    #[doc(hidden)]
    pub fn span_in_characters(&self, text: &str) -> Option<Range<usize>> {
        let span = self.span.as_ref()?;
        let characters = |end: usize| text.char_indices().take_while(|&(byte, _)| byte < end).count();
        Some(characters(span.start)..characters(span.end))
    }

    /// A suggested mend.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// After a time limit, a rough estimate of how long the work would take in all, from its pace so far. There is
    /// none where the end is not known, as in a search. A period may end the work sooner.
    pub fn time_needed(&self) -> Option<Duration> {
        self.time_needed.map(|seconds| Duration::from_secs(seconds.get().into()))
    }

    /// The estimate in words, with a limit that could be enough. `setting` spells the way to set one.
    #[doc(hidden)]
    pub fn time_hint(&self, setting: &dyn Fn(Duration) -> String) -> Option<String> {
        let needed = self.time_needed()?.as_secs();
        let (count, _, unit) = in_units(needed);
        Some(match needed {
            ..YEAR => {
                // The estimate is rough, so the limit has room to spare.
                let (limit, length, _) = in_units(2 * needed);
                let limit = setting(Duration::from_secs(limit * length));
                format!("at this pace it needs about {}: try {limit}", plural(count as usize, unit))
            }
            YEAR..CENTURY => format!("at this pace it needs about {}, so ask for less", plural(count as usize, unit)),
            _ => "at this pace it needs over a century, so ask for less".into(),
        })
    }
}

const DAY: u64 = 24 * 3600;
const YEAR: u64 = 365 * DAY;
const CENTURY: u64 = 100 * YEAR;

/// Seconds rounded up to the largest unit of which there are two: the count, the unit's seconds, and its name.
fn in_units(seconds: u64) -> (u64, u64, &'static str) {
    let units = [(YEAR, "year"), (7 * DAY, "week"), (DAY, "day"), (3600, "hour"), (60, "minute")];
    let (length, name) = units.into_iter().find(|(length, _)| seconds >= 2 * length).unwrap_or((1, "second"));
    (seconds.div_ceil(length), length, name)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hint {
            Some(hint) => write!(f, "{} ({hint})", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_limit_that_could_be_enough_is_offered() {
        let hint = |seconds| Error::new(ErrorKind::Time, "").needing(seconds).time_hint(&|limit| format!("{limit:?}"));
        assert_eq!(hint(Some(0.4)).unwrap(), "at this pace it needs about 1 second: try 2s");
        assert_eq!(hint(Some(1.7e6)).unwrap(), "at this pace it needs about 3 weeks: try 3628800s");
        assert_eq!(hint(Some(1.5e8)).unwrap(), "at this pace it needs about 5 years, so ask for less");
        assert_eq!(hint(Some(1e30)).unwrap(), "at this pace it needs over a century, so ask for less");
        assert_eq!(hint(None), None);
    }
}
