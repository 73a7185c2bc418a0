//! Ctrl-C and SIGTERM, the progress bar, and the job that carries them into the library.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use grundy::{Job, Progress};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::Args;

pub const INTERRUPTED: u8 = 130;
/// Work shorter than this shows no bar.
const QUIET: Duration = Duration::from_millis(400);
/// How long the program has to stop by itself after Ctrl-C. It cannot while a pipe blocks it.
const GRACE: Duration = Duration::from_secs(3);

static STOP: AtomicBool = AtomicBool::new(false);
static IDLE: AtomicBool = AtomicBool::new(false);
static UNSAVED: AtomicBool = AtomicBool::new(false);
static LAST_WORDS: Mutex<String> = Mutex::new(String::new());
/// When long work was first seen, and its bar once it has one.
static SHOWN: Mutex<Option<(Instant, Option<ProgressBar>)>> = Mutex::new(None);
/// The terminal's settings from before a line editor changed them.
#[cfg(unix)]
static TERMINAL: std::sync::OnceLock<rustix::termios::Termios> = std::sync::OnceLock::new();

/// Notes the terminal's settings, since a signal ends the program before a line editor can put them back.
pub fn remember_terminal() {
    #[cfg(unix)]
    if let Ok(settings) = rustix::termios::tcgetattr(io::stdin()) {
        let _ = TERMINAL.set(settings);
    }
}

fn restore_terminal() {
    #[cfg(unix)]
    if let Some(settings) = TERMINAL.get() {
        let _ = rustix::termios::tcsetattr(io::stdin(), rustix::termios::OptionalActions::Now, settings);
    }
}

/// Ends the program, unless it ends by itself in time.
fn on_signal() {
    STOP.store(true, Ordering::SeqCst);
    if IDLE.load(Ordering::SeqCst) && !UNSAVED.load(Ordering::SeqCst) {
        let words = LAST_WORDS.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = io::stdout().write_all(words.as_bytes());
    } else {
        while UNSAVED.load(Ordering::SeqCst) {
            std::thread::sleep(Duration::from_millis(50));
        }
        std::thread::sleep(GRACE);
    }
    restore_terminal();
    std::process::exit(INTERRUPTED.into());
}

/// Without a handler a signal still ends the program, only less politely. A hang-up is left alone, for `nohup`.
pub fn catch_signals() {
    #[cfg(unix)]
    if let Ok(mut signals) =
        signal_hook::iterator::Signals::new([signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM])
    {
        let _ = std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| on_signal()));
    }
    #[cfg(not(unix))]
    let _ = ctrlc::set_handler(on_signal);
}

/// Runs work that saves itself when it is interrupted, however long that takes.
pub fn saving<T>(work: impl FnOnce() -> T) -> T {
    UNSAVED.store(true, Ordering::SeqCst);
    let result = work();
    UNSAVED.store(false, Ordering::SeqCst);
    result
}

/// The job's limits, for one of `jobs` that run side by side.
pub fn limits(args: &Args, jobs: usize) -> Job {
    let threads = if jobs == 1 { args.threads.map_or(0, usize::from) } else { (threads(args) / jobs).max(1) };
    let mut job = Job::new().threads(threads);
    if let Some(memory) = args.memory.or_else(grundy_host::default_memory) {
        job = job.memory(memory / jobs as u64);
    }
    match args.time {
        Some(time) => job.time(time),
        None => job,
    }
}

pub fn threads(args: &Args) -> usize {
    args.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

pub fn job(args: &Args) -> Job {
    let on_terminal = io::stderr().is_terminal();
    limits(args, 1).watch(move |progress| {
        if on_terminal {
            show(progress);
        }
        if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

pub fn interrupted() -> bool {
    STOP.load(Ordering::SeqCst)
}

/// Fails after Ctrl-C.
#[inline]
pub fn go_on() -> io::Result<()> {
    if interrupted() { Err(io::Error::other("interrupted")) } else { Ok(()) }
}

/// Runs a wait for input, during which there is nothing to lose, so Ctrl-C ends the program at once.
pub fn idle<T>(wait: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    IDLE.store(true, Ordering::SeqCst);
    // A Ctrl-C that came just before has found the program busy, and will not end the wait.
    let result = go_on().and_then(|()| wait());
    IDLE.store(false, Ordering::SeqCst);
    result
}

/// Sets the lines to print if Ctrl-C ends such a wait.
pub fn last_words(words: String) {
    *LAST_WORDS.lock().unwrap_or_else(PoisonError::into_inner) = words;
}

/// Takes the bar away, and passes on the result of the work that it showed.
pub fn finish<T>(result: T) -> T {
    if let Some((_, Some(bar))) = SHOWN.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.finish_and_clear();
    }
    result
}

fn show(progress: &Progress) {
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let (since, bar) = shown.get_or_insert_with(|| (Instant::now(), None));
    if since.elapsed() < QUIET {
        return;
    }
    let bar = bar.get_or_insert_with(|| ProgressBar::no_length().with_elapsed(since.elapsed()));
    let template = match progress.total {
        Some(_) if progress.searching => "{wide_bar} {human_pos} of {human_len} positions, {elapsed}",
        None if progress.searching => "{spinner} searching: {human_pos} positions, {elapsed} (Ctrl-C stops)",
        Some(_) => "{wide_bar} {human_pos} of {human_len} heaps, {elapsed}",
        None => "{spinner} looking for a period: {human_pos} heaps, {elapsed} (Ctrl-C stops)",
    };
    bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.update(|state| {
        state.set_len(progress.total.unwrap_or(u64::MAX));
        state.set_pos(progress.done);
    });
}
