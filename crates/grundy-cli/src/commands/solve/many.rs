//! `grundy solve -`: many positions, from lines or from a judge's input.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};

use grundy::{ContestShape, Rule, Solver};

use super::{Question, Reply, write_json, write_line};
use crate::failure::Failure;
use crate::layout::{printable, rule_in_words};
use crate::lines::{self, Lines};
use crate::output::Output;
use crate::{json, watch};

/// Answers one position after another. A bad one loses no other.
struct Series<'a> {
    question: &'a Question<'a>,
    json: bool,
    /// The rules that have been put in words for a person who is watching, if there is one.
    echoed: Option<HashSet<String>>,
    exit_code: u8,
}

/// Answers each line of standard input as it arrives.
pub(super) fn each_line(question: &Question, solver: &mut Solver, json: bool, out: &mut Output) -> Result<u8, Failure> {
    let mut lines = Lines::new(io::stdin().lock()).map_err(Failure::reading)?;
    let (mut series, on_terminal) = (Series::new(question, json), out.is_terminal());
    let mut shape = question.rule.as_ref().map(ContestShape::new);
    while let Some(text) = lines.next(|| out.flush()).map_err(Failure::reading)? {
        if on_terminal {
            out.flush()?;
        }
        let mut noting = None;
        if let Some(watched) = &mut shape {
            watched.add(&text);
            // To wait for the end of the input would keep a program that waits for this answer waiting for ever.
            if watched.is_whole() && lines.is_drained() {
                (noting, shape) = (question.rule.as_ref().map(ContestShape::noting), None);
            }
        }
        series.answer(lines.number, &text, noting.as_ref().or(question.rule.as_ref()), solver, out)?;
    }
    if shape.is_some_and(|shape| shape.is_whole()) {
        out.flush()?;
        writeln!(io::stderr(), "note: {}", ContestShape::NOTE)?;
    }
    Ok(series.exit_code)
}

/// Answers each case of the judge's input that is in the file at `path`.
pub(super) fn each_case(
    path: &str,
    rule: &Rule,
    question: &Question,
    solver: &mut Solver,
    json: bool,
    out: &mut Output,
) -> Result<u8, Failure> {
    let name = if path == "-" { "standard input" } else { path };
    let text = lines::read_file(path).map_err(|error| Failure::from(error).doing(|| format!("read {name}")))?;
    let mut series = Series::new(question, json);
    for case in rule.contest(&text)? {
        watch::go_on()?;
        series.answer(case.line, &case.start, Some(rule), solver, out)?;
    }
    Ok(series.exit_code)
}

impl<'a> Series<'a> {
    fn new(question: &'a Question<'a>, json: bool) -> Self {
        Self { question, json, echoed: (!json && io::stderr().is_terminal()).then(HashSet::new), exit_code: 0 }
    }

    fn answer(
        &mut self,
        line: u64,
        text: &str,
        rule: Option<&Rule>,
        solver: &mut Solver,
        out: &mut Output,
    ) -> Result<(), Failure> {
        out.start_clock();
        match self.question.ask(text, rule, solver) {
            Ok(Reply::Solved(solved)) if self.json => {
                json::line(out, |object| object.field("line", line).and_then(|()| write_json(&solved, object)))?;
            }
            Ok(Reply::Solved(solved)) if solved.steps.is_none() => {
                let answer = &solved.answer;
                let mut remarks = Vec::new();
                if let Some(echoed) = &mut self.echoed {
                    let new = answer.parts.iter().filter(|part| echoed.insert(part.rule.to_string()));
                    remarks.extend(new.map(|part| rule_in_words(&part.rule)));
                }
                remarks.extend(
                    answer.position.notes().iter().map(|note| format!("note: line {line}: {}", printable(note))),
                );
                for remark in remarks {
                    out.flush()?;
                    writeln!(io::stderr(), "{remark}")?;
                }
                write_line(&solved, out)?;
            }
            Ok(reply) => self.question.write(&reply, out).and_then(|()| writeln!(out))?,
            Err(failure) if failure.exit_code() == watch::INTERRUPTED => return Err(failure.on_line(line)),
            Err(failure) => self.report(line, failure, out)?,
        }
        out.stop_clock();
        Ok(())
    }

    fn report(&mut self, line: u64, failure: Failure, out: &mut Output) -> io::Result<()> {
        // Bad input outranks a limit.
        if self.exit_code != 2 {
            self.exit_code = failure.exit_code();
        }
        if self.json {
            return json::line(out, |object| {
                object.field("line", line).and_then(|()| object.field("error", failure.to_json()))
            });
        }
        // The line on standard output keeps answers in step with questions.
        writeln!(out, "line {line}: no answer")?;
        out.flush()?;
        failure.on_line(line).report(false);
        Ok(())
    }
}
