//! Errors as Python exceptions, and Python's own exceptions on their way through the library.

use std::cell::Cell;
use std::time::Duration;

use grundy::{Error, ErrorKind};
use pyo3::prelude::*;

thread_local! {
    static PASSING: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Keeps an exception from a game's function, and gives an error that ends the question. The job then raises the
/// exception itself, with its traceback.
pub fn passing_through(exception: PyErr) -> Error {
    PASSING.set(Some(exception));
    Error::new(ErrorKind::Interrupted, "the game's function raised an exception")
}

pub fn take_passing() -> Option<PyErr> {
    PASSING.take()
}

/// `text` is what was read, for a pointer into it.
fn exception(error: &Error, text: Option<&str>) -> PyErr {
    let span = text.and_then(|text| error.span_in_characters(text)).map(|span| (span.start, span.end));
    let estimate = error.time_hint(&|limit: Duration| format!("Limits(time={})", limit.as_secs()));
    let fields = (error.message(), error.kind().name(), error.hint(), text.filter(|_| span.is_some()), span, estimate);
    Python::attach(|py| {
        let made = py.import("grundy._errors").and_then(|errors| errors.call_method1("from_core", fields));
        made.map_or_else(|error| error, PyErr::from_value)
    })
}

pub fn raised(error: Error) -> PyErr {
    exception(&error, None)
}

/// With a pointer into the text that was read.
pub fn in_text(text: &str) -> impl Fn(Error) -> PyErr {
    move |error| exception(&error, Some(text))
}

pub fn too_long() -> PyErr {
    let error = Error::new(ErrorKind::Memory, "the answer does not fit in the memory limit");
    raised(error.with_hint("ask for less"))
}

/// The text of a file, or else a `FileError`.
pub fn read_file(path: &str) -> PyResult<String> {
    let failed = |error| raised(Error::new(ErrorKind::Io, format!("cannot read {path}: {error}")));
    grundy_host::read_file(path).map_err(failed)
}
