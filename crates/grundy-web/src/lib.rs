//! What the page's workers call. Answers and errors are JSON, with the fields that `web/src/core.ts` lists.

// The page is the only caller, and nothing here is promised.
#![allow(missing_docs)]

mod fault;
mod game;
mod sequence;

use std::ops::ControlFlow;

use grundy::{CatalogEntry, Convention, Job, Progress, Rule, Solver};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use self::fault::Fault;

/// A phone refuses much more, and two workers may be at it.
const MEMORY: u64 = 1 << 30;

type Reply = Result<String, Fault>;

#[wasm_bindgen]
extern "C" {
    /// A global of the worker.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(done: f64, total: Option<f64>, searching: bool);
}

#[wasm_bindgen]
pub struct Core {
    solver: Solver,
    /// The game that was last asked about.
    game: Option<game::Game>,
}

impl Core {
    fn under(&mut self, misere: bool) -> &mut Solver {
        self.solver.set_convention(if misere { Convention::Misere } else { Convention::Normal });
        &mut self.solver
    }
}

#[wasm_bindgen]
impl Core {
    pub fn start() -> Self {
        let watcher = |progress: &Progress| {
            report_progress(progress.done as f64, progress.total.map(|total| total as f64), progress.searching);
            // A busy worker hears no message, so the page cancels by ending it.
            ControlFlow::Continue(())
        };
        Self { solver: Solver::new(Job::new().threads(1).memory(MEMORY).watch(watcher)), game: None }
    }

    pub fn catalog(&self) -> String {
        let entry = |game: &CatalogEntry| json!({ "name": game.name, "title": game.title, "summary": game.summary, "examples": game.examples });
        Value::from_iter(grundy::catalog().iter().map(entry)).to_string()
    }

    /// Reads the box, which may hold a position or a rule alone.
    pub fn read(&self, text: &str) -> Reply {
        let (is_position, rules, notes) = match (text.parse::<grundy::Position>(), text.parse::<Rule>()) {
            (Ok(position), _) => (true, position.rules(), position.notes().to_vec()),
            (_, Ok(rule)) => (false, vec![rule.clone()], rule.notes().to_vec()),
            (Err(error), _) => return Err(Fault::in_text(error, text)),
        };
        let rule = |rule: &Rule| {
            let name = rule.to_string();
            json!({ "name": name, "words": rule.describe(), "coordinates": rule.variables().len() })
        };
        Ok(json!({ "isPosition": is_position, "rules": Value::from_iter(rules.iter().map(rule)), "notes": notes })
            .to_string())
    }
}
