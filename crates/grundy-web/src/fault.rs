//! Errors as the page gets them.

use grundy::{Error, ErrorKind};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

pub struct Fault(Value);

impl Fault {
    /// The span counts UTF-16 units, as the page's strings do.
    pub fn in_text(error: Error, text: &str) -> Self {
        let units = |end: usize| text.get(..end).map(|before| before.encode_utf16().count());
        let span = error.span().and_then(|span| Some([units(span.start)?, units(span.end)?]));
        let mut fault = Self::from(error);
        fault.0["span"] = json!(span);
        fault
    }

    /// Says which move of the game was refused, counted from 0.
    pub fn at_move(mut self, index: usize) -> Self {
        self.0["move"] = index.into();
        self
    }

    pub fn too_large(message: &str) -> Self {
        Self(json!({ "kind": ErrorKind::Size.name(), "message": message, "hint": FURTHER }))
    }
}

const FURTHER: &str = "the grundy command can go further";

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let can_be_raised = matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory);
        Self(if can_be_raised { error.with_hint(FURTHER) } else { error }.json(None))
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        fault.0.to_string().into()
    }
}
