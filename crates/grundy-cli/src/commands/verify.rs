//! `grundy verify`

use std::io::Write;

use grundy::Solver;

use crate::failure::Failure;
use crate::layout::{BOLD, capital, paragraph, printable};
use crate::output::Output;
use crate::{json, lines, watch};

pub fn run(path: &str, json: bool, solver: &mut Solver, out: &mut Output) -> Result<u8, Failure> {
    let text = lines::read_file(path).map_err(|error| Failure::from(error).doing(|| format!("read {path}")))?;
    let (verdict, bold) = (watch::finish(solver.verify(&text))?, out.style(BOLD));
    if json {
        json::line(out, |object| object.field("valid", verdict.valid).and(object.field("reason", &*verdict.reason)))?;
    } else {
        writeln!(out, "{bold}The certificate is {}.{bold:#}", if verdict.valid { "valid" } else { "refused" })?;
        paragraph(out, &format!("{}.", capital(&printable(&verdict.reason))))?;
    }
    Ok((!verdict.valid).into())
}
