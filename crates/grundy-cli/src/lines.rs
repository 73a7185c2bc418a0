//! Reads lines as editors, shells and spreadsheets really save them.

use std::io::{self, BufRead, BufReader, Read};

pub use grundy_host::decode;

use crate::watch;

/// One byte more than the library accepts, so that it refuses a longer line in its own words.
const KEPT: usize = (64 << 20) + 1;

/// The text of a whole file, or of standard input for `-`.
pub fn read_file(path: &str) -> io::Result<String> {
    watch::idle(|| grundy_host::read_file(path))
}

pub struct Lines {
    input: BufReader<Box<dyn Read>>,
    /// The last line ended with a carriage return, so a line feed that follows belongs to it.
    after_return: bool,
    pub number: u64,
}

impl Lines {
    pub fn new(mut input: impl BufRead + 'static) -> io::Result<Self> {
        // PowerShell and Notepad write UTF-16, with a mark in front.
        let input: Box<dyn Read> = match watch::idle(|| input.fill_buf().map(|start| start.first().copied()))? {
            Some(0xfe | 0xff) => Box::new(encoding_rs_io::DecodeReaderBytes::new(input)),
            Some(_) => Box::new(input),
            None => Box::new(io::empty()),
        };
        Ok(Self { input: BufReader::with_capacity(1 << 16, input), after_return: false, number: 0 })
    }

    /// The next line that holds anything. `before_waiting` runs whenever the input may block, so that
    /// a program that waits for each answer gets it.
    pub fn next(&mut self, mut before_waiting: impl FnMut() -> io::Result<()>) -> io::Result<Option<String>> {
        while let Some(line) = self.next_as_typed(&mut before_waiting)? {
            let line = if line.len() < KEPT { clean(&line) } else { line };
            if !line.is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Whether nothing but blanks has arrived after the last line. More may still come.
    pub fn is_drained(&self) -> bool {
        self.input.buffer().iter().all(u8::is_ascii_whitespace)
    }

    /// The next line, even if it is empty or looks like a comment.
    pub fn next_as_typed(&mut self, mut before_waiting: impl FnMut() -> io::Result<()>) -> io::Result<Option<String>> {
        let Some(bytes) = self.next_bytes(&mut before_waiting)? else { return Ok(None) };
        self.number += 1;
        let mut line = decode(bytes);
        if line.starts_with('\u{feff}') && line.len() < KEPT {
            line.remove(0);
        }
        Ok(Some(line))
    }

    fn next_bytes(&mut self, before_waiting: &mut impl FnMut() -> io::Result<()>) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            watch::go_on()?;
            if self.input.buffer().is_empty() {
                before_waiting()?;
                if watch::idle(|| self.input.fill_buf().map(<[u8]>::is_empty))? {
                    return Ok((!line.is_empty()).then_some(line));
                }
            }
            let bytes = self.input.buffer();
            let skipped = usize::from(std::mem::take(&mut self.after_return) && bytes[0] == b'\n');
            let bytes = &bytes[skipped..];
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            line.extend_from_slice(&bytes[..end.unwrap_or(bytes.len()).min(KEPT - line.len())]);
            self.after_return = end.is_some_and(|end| bytes[end] == b'\r');
            self.input.consume(skipped + end.map_or(bytes.len(), |end| end + 1));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

/// The line without a comment, quotes or padding. What remains keeps its columns.
fn clean(line: &str) -> String {
    let mut line = if line.trim_start().starts_with('"') { line.replace('"', " ") } else { line.into() };
    line.truncate(line.trim_end_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '\x1a')).len());
    if is_comment(line.trim_start()) { String::new() } else { line }
}

/// A spreadsheet's error, such as `#N/A` or `#REF!`, stands for a lost number, and must not pass for a comment.
fn is_comment(line: &str) -> bool {
    let cell = line.split([',', ';', '\t', ' ']).next().unwrap_or_default();
    let is_error = cell == "#N/A" || (cell.ends_with(['!', '?']) && !cell.contains(char::is_lowercase));
    line.starts_with('#') && !is_error
}
