//! The notation, and questions on one position.

use grundy::{BigUint, Markup, Move, Nimber, Parser, Position, Rule};
use pyo3::prelude::*;

use crate::error::{in_text, raised};
use crate::job::Job;

/// A name, words for people, and the position that it leaves.
type NamedMove = (String, String, String);

fn named(made: &Move) -> NamedMove {
    (made.to_string(), made.describe().into(), made.to())
}

pub fn parser(lets: &[String]) -> PyResult<Parser> {
    let parser = Parser::new().files(grundy_host::read_file);
    lets.iter().try_fold(parser, |parser, text| parser.bind(text).map_err(in_text(text)))
}

pub fn rule(text: &str) -> PyResult<Rule> {
    text.parse().map_err(in_text(text))
}

fn parsed(text: &str) -> PyResult<Position> {
    text.parse().map_err(in_text(text))
}

/// A count that may be the largest, to mean all.
fn all_or(count: u64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}

#[pyfunction]
pub fn read_number(text: &str) -> PyResult<BigUint> {
    grundy::parse_number(text).map_err(in_text(text))
}

/// The position as it prints, and its notes. With a rule, the text is bare heaps.
#[pyfunction]
pub fn read_position(text: &str, lets: Vec<String>, rule: Option<&str>) -> PyResult<(String, Vec<String>)> {
    let position = match rule {
        Some(rule) => self::rule(rule)?.position(text),
        None => parser(&lets)?.position(text),
    };
    position.map(|position| (position.to_string(), position.notes().to_vec())).map_err(in_text(text))
}

/// The rule as it prints, its notes, its description and its variables.
#[pyfunction]
pub fn read_rule(text: &str, lets: Vec<String>) -> PyResult<(String, Vec<String>, String, Vec<String>)> {
    let rule = parser(&lets)?.rule(text).map_err(in_text(text))?;
    Ok((rule.to_string(), rule.notes().to_vec(), rule.describe(), rule.variables()))
}

#[pyfunction]
pub fn draw(position: &str) -> PyResult<String> {
    Ok(parsed(position)?.draw())
}

#[pyfunction]
pub fn svg(position: &str) -> PyResult<Option<String>> {
    Ok(parsed(position)?.svg())
}

#[derive(IntoPyObject)]
pub struct Answer {
    outcome: String,
    value: Option<BigUint>,
    winning_moves: Vec<NamedMove>,
    more_moves: bool,
    unknown_moves: bool,
    drawing_move: Option<NamedMove>,
}

#[pyfunction]
pub fn solve(py: Python<'_>, job: &Job, position: &str, most: u64) -> PyResult<Answer> {
    job.ask_kept(py, |solver| {
        let answer = solver.solve_listing(&parsed(position)?, all_or(most)).map_err(raised)?;
        Ok(Answer {
            outcome: answer.outcome.to_string(),
            value: answer.value.as_ref().map(Nimber::to_biguint),
            winning_moves: answer.winning_moves.iter().map(named).collect(),
            more_moves: answer.more_moves,
            unknown_moves: answer.unknown_moves,
            drawing_move: answer.drawing_move.as_ref().map(named),
        })
    })
}

/// The working as text, Markdown, LaTeX and HTML.
#[pyfunction]
pub fn explain(py: Python<'_>, job: &Job, position: &str, depth: u64) -> PyResult<[String; 4]> {
    job.ask_kept(py, |solver| {
        let steps = solver.solve(&parsed(position)?).and_then(|answer| solver.explain(&answer, all_or(depth)));
        let steps = steps.map_err(raised)?;
        Ok([Markup::Text, Markup::Markdown, Markup::Latex, Markup::Html].map(|markup| markup.document(&steps)))
    })
}

#[pyfunction]
pub fn moves(py: Python<'_>, job: &Job, position: &str, most: u64) -> PyResult<Vec<NamedMove>> {
    job.ask(py, |solver| {
        let moves = solver.moves(&parsed(position)?, all_or(most)).map_err(raised)?;
        // Each move writes out the whole position.
        let fits = (moves.len() as u64).saturating_mul(2 * position.len() as u64) <= job.memory();
        fits.then(|| moves.iter().map(named).collect()).ok_or_else(crate::error::too_long)
    })
}

#[pyfunction]
pub fn read_move(py: Python<'_>, job: &Job, position: &str, typed: &str) -> PyResult<NamedMove> {
    job.ask(py, |solver| {
        solver.read_move(&parsed(position)?, typed).as_ref().map(named).map_err(|error| in_text(typed)(error.clone()))
    })
}
