//! The steps of an explanation, for a terminal and as JSON.

use anstyle::Style;
use grundy::Step;
use serde_json::{Value, json};

pub fn text(steps: &[Step], heading: Style) -> String {
    let sections = steps
        .iter()
        .zip(1..)
        .map(|(step, place)| format!("{heading}{place}. {}{heading:#}\n\n{}", step.title(), step.text()));
    sections.collect::<Vec<_>>().join("\n")
}

pub fn json(steps: &[Step]) -> Value {
    let each = steps.iter().map(|step| {
        json!({
            "kind": step.kind.to_string(),
            "title": step.title(),
            "text": step.text(),
            "position": step.position,
            "operands": step.operands.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "value": step.value.as_ref().map(ToString::to_string),
        })
    });
    each.collect()
}
