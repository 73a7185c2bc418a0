//! Errors as Python exceptions.

use grundy::Error;
use grundy_cli::{Fault, limit_name};
use pyo3::prelude::*;

fn exception(message: &str, kind: &str, hint: Option<&str>, pointer: Option<(&str, (usize, usize))>) -> PyErr {
    Python::attach(|py| {
        let (text, span) = pointer.unzip();
        let made = py
            .import("grundy._errors")
            .and_then(|errors| errors.call_method1("from_core", (message, kind, hint, text, span)));
        made.map_or_else(|error| error, PyErr::from_value)
    })
}

pub fn raised(error: Error) -> PyErr {
    exception(error.message(), limit_name(error.kind()), error.hint(), None)
}

/// With a pointer into the text that was read.
pub fn in_text(text: &str) -> impl Fn(Error) -> PyErr {
    move |error| {
        let place = |byte: usize| text.char_indices().take_while(|&(at, _)| at < byte).count();
        let pointer = error.span().map(|span| (text, (place(span.start), place(span.end))));
        exception(error.message(), limit_name(error.kind()), error.hint(), pointer)
    }
}

pub fn of_command(Fault { kind, message, hint }: Fault) -> PyErr {
    exception(&message, kind, hint.as_deref(), None)
}

pub fn too_long() -> PyErr {
    exception("the answer does not fit in the memory limit", "memory", Some("ask for a shorter range"), None)
}
