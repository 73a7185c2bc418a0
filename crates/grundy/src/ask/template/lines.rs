//! Lines of text as the values of names.

use std::io;

use crate::base::error::{Error, ErrorKind, Result};

/// For the lines of an inner loop, which are gone through many times.
const MOST_KEPT_BYTES: usize = 256 << 20;

pub(super) enum Lines {
    Streamed(Box<dyn Iterator<Item = io::Result<String>> + Send>),
    Cached(Vec<String>),
}

impl Lines {
    pub fn keep(lines: impl Iterator<Item = io::Result<String>>) -> Result<Self> {
        let (mut kept, mut bytes) = (Vec::new(), 0);
        for line in lines {
            let line = line.map_err(unreadable)?;
            bytes += line.len() + 2 * size_of::<String>();
            if bytes > MOST_KEPT_BYTES {
                let error = Error::new(ErrorKind::Size, "the lines of any name but the first must fit in 256 MiB");
                return Err(error.with_hint("give this name first"));
            }
            kept.push(line);
        }
        Ok(Self::Cached(kept))
    }

    /// Line `place`, counted from 0. A stream must be asked in order.
    pub fn get(&mut self, place: usize) -> Result<Option<String>> {
        match self {
            Self::Streamed(lines) => lines.next().transpose().map_err(unreadable),
            Self::Cached(lines) => Ok(lines.get(place).cloned()),
        }
    }
}

fn unreadable(error: io::Error) -> Error {
    let kind = if error.kind() == io::ErrorKind::Interrupted { ErrorKind::Interrupted } else { ErrorKind::Io };
    Error::new(kind, error.to_string())
}

/// The cells of a line, if some separator makes just `count` of them.
pub(super) fn cells(line: &str, count: usize) -> Option<Vec<String>> {
    if count == 1 {
        return Some(vec![line.into()]);
    }
    let separator = [b'\t', b';', b',', b'|'].into_iter().find(|&separator| line.as_bytes().contains(&separator));
    let cells: Vec<String> = match separator {
        Some(separator) => line.split(char::from(separator)).map(|cell| cell.trim().trim_matches('"').into()).collect(),
        None => line.split_whitespace().map(String::from).collect(),
    };
    (cells.len() == count && cells.iter().all(|cell| !cell.is_empty())).then_some(cells)
}
