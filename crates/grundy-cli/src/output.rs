//! Where answers go: standard output, or a file that appears only when it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use grundy::{Error, ErrorKind};
use grundy_host::real_path;
use itertools::Itertools;
use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::watch;

enum Target {
    Stdout(io::Stdout),
    /// A device or a named pipe, which cannot be replaced.
    Special(File),
    File {
        draft: NamedTempFile,
        path: PathBuf,
    },
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout(out) => out.write(bytes),
            Self::Special(file) => file.write(bytes),
            Self::File { draft, .. } => draft.as_file().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout(out) => out.flush(),
            _ => Ok(()),
        }
    }
}

/// A target that keeps the limits. A list that comes from a formula or a period is made as it is written, so only the
/// writing can see the time run out.
struct Limited {
    target: Target,
    time: Option<Duration>,
    /// When the question began, while its answer may be cut short.
    started: Option<Instant>,
    /// The buffers written since then.
    writes: u64,
}

impl Limited {
    fn check(&mut self) -> io::Result<()> {
        let Some(started) = self.started else { return Ok(()) };
        let checked = match self.time.filter(|&limit| started.elapsed() >= limit) {
            Some(limit) => {
                let message = format!("the time limit of {limit:?} was reached; the answer is not written whole");
                Err(io::Error::other(Error::new(ErrorKind::Time, message)))
            }
            None => watch::go_on(),
        };
        // What is written after a failure ends the line, and reports it.
        checked.inspect_err(|_| self.started = None)
    }
}

impl Write for Limited {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // An answer of a few buffers is never cut.
        self.writes += 1;
        if self.writes > FREE_WRITES {
            self.check()?;
        }
        self.target.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.target.flush()
    }
}

const BUFFER: usize = 1 << 16;
const FREE_WRITES: u64 = 8;

pub struct Output {
    writer: BufWriter<Limited>,
    colour: bool,
}

impl Output {
    pub fn stdout() -> Self {
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self::new(Target::Stdout(io::stdout()), colour)
    }

    fn new(target: Target, colour: bool) -> Self {
        let limited = Limited { target, time: None, started: None, writes: 0 };
        Self { writer: BufWriter::with_capacity(BUFFER, limited), colour }
    }

    /// Fails now, before any long work, if the file could not be written.
    pub fn file(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        let target = if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            Target::Special(File::options().write(true).open(path)?)
        } else {
            // A link is followed, and an existing file keeps its permissions.
            let path = real_path(path)?;
            let folder = path.parent().unwrap_or(&path);
            let draft = tempfile::Builder::new().prefix(".grundy").make_in(folder, |draft| File::create_new(draft))?;
            if let Some(existing) = existing {
                File::options().write(true).open(&path)?;
                draft.as_file().set_permissions(existing.permissions())?;
            }
            Target::File { draft, path }
        };
        Ok(Self::new(target, false))
    }

    /// Sets the time that a question may take, with the writing of its answer.
    pub fn allow(&mut self, time: Option<Duration>) {
        self.writer.get_mut().time = time;
    }

    pub fn allowed(&self) -> Option<Duration> {
        self.writer.get_ref().time
    }

    /// From now on a long answer fails when its time is up, or at Ctrl-C.
    pub fn start_clock(&mut self) {
        let limited = self.writer.get_mut();
        (limited.started, limited.writes) = (Some(Instant::now()), 0);
    }

    pub fn stop_clock(&mut self) {
        self.writer.get_mut().started = None;
    }

    /// The same test, for long work between two writes.
    pub fn check_limits(&mut self) -> io::Result<()> {
        watch::go_on()?;
        self.writer.get_mut().check()
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.writer.get_ref().target, Target::Stdout(out) if out.is_terminal())
    }

    /// `style` where colour is wanted, and otherwise none.
    pub fn style(&self, style: Style) -> Style {
        if self.colour { style } else { Style::new() }
    }

    /// For long lists: it is several times faster than `write!`, and it stops at Ctrl-C.
    #[inline]
    pub fn number(&mut self, number: u64) -> io::Result<()> {
        watch::go_on()?;
        self.writer.write_all(itoa::Buffer::new().format(number).as_bytes())
    }

    pub fn numbers(&mut self, numbers: impl Iterator<Item = u64>, separator: &str) -> io::Result<()> {
        numbers.enumerate().try_for_each(|(place, number)| {
            self.writer.write_all(if place > 0 { separator.as_bytes() } else { b"" })?;
            self.number(number)
        })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.stop_clock();
        self.writer.flush()?;
        if let Target::File { draft, path } = self.writer.into_parts().0.target {
            draft.as_file().sync_all()?;
            draft.persist(path)?;
        }
        Ok(())
    }
}

/// Refuses two flags that name one file.
pub fn distinct(files: &[(&str, Option<&Path>)]) -> Result<(), Failure> {
    let named = files.iter().filter_map(|&(flag, path)| Some((flag, real_path(path?).ok()?)));
    match named.tuple_combinations().find(|(one, other)| one.1 == other.1) {
        Some(((one, _), (other, _))) => {
            Err(Failure::input(format!("{one} and {other} name the same file"), "give each a file of its own"))
        }
        None => Ok(()),
    }
}

/// A file that is opened before long work, so that a bad path costs none, and written after it.
pub struct Later<'a>(Output, &'a Path);

impl<'a> Later<'a> {
    pub fn open(path: &'a Path) -> Result<Self, Failure> {
        Output::file(path).map(|file| Self(file, path)).map_err(|error| Failure::writing(error, path))
    }

    pub fn write(self, bytes: &[u8]) -> Result<(), Failure> {
        let Self(mut file, path) = self;
        file.write_all(bytes).and_then(|()| file.finish()).map_err(|error| Failure::writing(error, path))
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
