//! `grundy.sweep`, and templates. A row is a line of JSON.

use std::path::PathBuf;

use grundy::records::{Event, Format, Record};
use grundy::{Convention, Error, Instances, Parser, RuleFamily, Sweep, SweepRow, Template};
use grundy_host::SweepFile;
use pyo3::prelude::*;

use crate::error::{in_text, raised};
use crate::job::Job;
use crate::positions::parser;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(sweep, module)?)?;
    module.add_function(wrap_pyfunction!(read_sweep, module)?)?;
    module.add_function(wrap_pyfunction!(template_family, module)?)
}

/// A template's text, its loops and its conditions. A loop is a definition such as `n=1..9`, or names with their lines.
pub type Parts = (String, Vec<(String, Option<Vec<String>>)>, Vec<String>);

pub fn instances((text, loops, conditions): Parts, parser: &Parser) -> PyResult<Instances> {
    let mut template = Template::new(&text, parser);
    for (definition, lines) in loops {
        let added = match lines {
            Some(lines) => template.each_line(&definition, lines.into_iter().map(Ok)),
            None => template.each(&definition),
        };
        template = added.map_err(in_text(&definition))?;
    }
    for condition in &conditions {
        template = template.only(condition).map_err(in_text(condition))?;
    }
    template.instances().map_err(in_text(&text))
}

#[pyfunction]
fn template_family(template: Parts, lets: Vec<String>) -> PyResult<Vec<String>> {
    Ok(RuleFamily::of_template(instances(template, &parser(&lets)?)?).map_err(raised)?.collect())
}

#[pyfunction]
fn sweep(
    py: Python<'_>,
    job: &Job,
    template: Parts,
    lets: Vec<String>,
    misere: bool,
    output: Option<PathBuf>,
) -> PyResult<Vec<String>> {
    let parser = parser(&lets)?;
    let instances = instances(template, &parser)?;
    let names = instances.names().to_vec();
    let mut sweep =
        Sweep::new(instances, &parser).convention(if misere { Convention::Misere } else { Convention::Normal });
    if let Some((text, error)) = sweep.fault_of_template() {
        return Err(in_text(&text)(error));
    }
    let run = |job: grundy::Job| {
        let mut file = output.map(|path| SweepFile::open(&path, None, &names)).transpose()?;
        let (earlier, mut lines) = (file.as_ref().map(SweepFile::earlier).unwrap_or_default(), Vec::new());
        sweep.resume::<Error>(&job, &earlier, &mut |event| {
            if let Event::Next { row, .. } = &event {
                lines.push(row.line(Format::Json));
            }
            file.as_mut().map_or(Ok(()), |file| file.take_in(&event))
        })?;
        file.map_or(Ok(()), SweepFile::finish).map(|()| lines)
    };
    job.with_job(py, |job| run(job).map_err(raised))
}

#[pyfunction]
fn read_sweep(paths: Vec<PathBuf>) -> PyResult<Vec<String>> {
    let records = grundy_host::read_results::<SweepRow>(&paths).map_err(raised)?;
    Ok(records.rows().iter().map(|row| row.line(Format::Json)).collect())
}
