//! Questions and answers: with line editing on a terminal, as a transcript over pipes, or as JSON.

use std::io::{self, IsTerminal, Write};

use anstyle::Style;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{Config, Editor};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::layout::{WIDTH, printable, shortened};
use crate::lines::Lines;
use crate::output::Output;
use crate::watch;

/// Something that happened, for people and for programs.
pub struct Event {
    text: String,
    fields: Value,
}

impl Event {
    pub fn new(name: &str, text: String, mut fields: Value) -> Self {
        fields["event"] = name.into();
        Self { text, fields }
    }
}

/// Why a game ends early.
pub enum Leave {
    /// By `quit`, or at the end of the input.
    Quit,
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Leave {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub struct Dialogue<'a> {
    out: &'a mut Output,
    json: bool,
    editor: Option<Editor<(), MemHistory>>,
    /// Opened at the first question, since that waits for input.
    lines: Option<Lines>,
    farewell: String,
}

/// A typed line as the name of a command.
pub fn command(typed: &str) -> String {
    let word = typed.trim().trim_matches(['`', '"', '\'', '.', '!']);
    word.strip_suffix('?').filter(|word| !word.is_empty()).unwrap_or(word).to_lowercase()
}

impl<'a> Dialogue<'a> {
    pub fn new(out: &'a mut Output, json: bool) -> Self {
        let edits = !json && out.is_terminal() && io::stdin().is_terminal();
        if edits {
            watch::remember_terminal();
        }
        // Without bracketed paste, each pasted line is an answer of its own.
        let config = || Config::builder().auto_add_history(true).bracketed_paste(false).build();
        let editor = edits.then(|| Editor::with_history(config(), MemHistory::new()).ok()).flatten();
        Self { out, json, editor, lines: None, farewell: String::new() }
    }

    pub fn style(&self, style: Style) -> Style {
        self.out.style(style)
    }

    fn written(&self, event: Event) -> String {
        if self.json { format!("{}\n", event.fields) } else { event.text }
    }

    /// Flushes, since the next thing may be a wait.
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.out.write_all(text.as_bytes())?;
        self.out.flush()
    }

    pub fn tell(&mut self, event: Event) -> Result<(), Leave> {
        Ok(self.write(&self.written(event))?)
    }

    pub fn gap(&mut self) -> io::Result<()> {
        self.write(if self.json { "" } else { "\n" })
    }

    /// Gives the reason why an answer will not do. Ctrl-C is no such reason, and leaves the game.
    pub fn refuse(&mut self, failure: Failure) -> Result<(), Leave> {
        if failure.exit_code() == watch::INTERRUPTED {
            return Err(Leave::Failed(failure));
        }
        self.tell(Event::new("refused", failure.as_reply(self.out), json!({ "error": failure.to_json() })))
    }

    /// Sets what is said if the game is left now, in whatever way.
    pub fn on_leaving(&mut self, event: Event) {
        self.farewell = self.written(event);
    }

    pub fn stop_offering(&mut self) {
        self.farewell.clear();
    }

    pub fn say_farewell(&mut self) -> io::Result<()> {
        let farewell = std::mem::take(&mut self.farewell);
        self.write(&farewell)
    }

    pub fn ask(&mut self, name: &str, question: &str) -> Result<String, Leave> {
        watch::last_words(format!("{}{}", if self.json { "" } else { "\n" }, self.farewell));
        let prompt = format!("{question}{} ", if question.ends_with('?') { "" } else { ":" });
        let typed = match &mut self.editor {
            Some(editor) => match watch::idle(|| Ok(editor.readline(&prompt)))? {
                Ok(typed) => Some(typed),
                Err(ReadlineError::Interrupted) => return Err(Leave::Failed(Failure::interrupted())),
                Err(ReadlineError::Eof) => None,
                // Bytes that are not UTF-8 are a bad answer like any other.
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Some('\u{fffd}'.into()),
                Err(error) => return Err(reading(io::Error::other(error))),
            },
            None => {
                self.tell(Event::new("question", prompt, json!({ "question": name })))?;
                self.read_line()?
            }
        };
        typed.filter(|typed| !matches!(command(typed).as_str(), "quit" | "exit" | "q")).ok_or(Leave::Quit)
    }

    fn read_line(&mut self) -> Result<Option<String>, Leave> {
        let lines = match &mut self.lines {
            Some(lines) => lines,
            None => self.lines.insert(Lines::new(io::stdin().lock()).map_err(reading)?),
        };
        let typed = lines.next_as_typed(|| Ok(())).map_err(reading)?;
        // A terminal shows what is typed. Elsewhere the answer is written out, so that the transcript is whole.
        let is_shown = typed.is_some() && self.out.is_terminal() && io::stdin().is_terminal();
        if !self.json && !is_shown {
            self.write(&format!("{}\n", printable(&shortened(typed.as_deref().unwrap_or_default(), WIDTH))))?;
        }
        Ok(typed)
    }
}

fn reading(error: io::Error) -> Leave {
    Leave::Failed(Failure::reading(error))
}
