//! Questions on a rule.

use grundy::{BigUint, Counting, Reference};
use grundy_cli::limit_name;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::{in_text, of_command, raised, too_long};
use crate::job::Job;
use crate::positions::{parser, rule as parsed};

/// Items that are made between two looks for Ctrl-C.
const CHUNK: usize = 1 << 20;
/// What an integer in a Python list takes, with its way there.
const BYTES_IN_A_LIST: u64 = 48;

/// So many values in the machine's own byte order, and the bytes of each.
type Array<'py> = (Bound<'py, PyByteArray>, usize);

fn array<'py>(
    py: Python<'py>,
    job: &Job,
    len: u64,
    largest: u64,
    mut values: impl Iterator<Item = u64> + Send,
) -> PyResult<Array<'py>> {
    let width = [2, 4].into_iter().find(|width| largest >> (8 * width) == 0).unwrap_or(8);
    let size = len.checked_mul(width as u64).filter(|&size| size <= job.memory()).and_then(|size| size.try_into().ok());
    let bytes = PyByteArray::new_with(py, size.ok_or_else(too_long)?, |bytes| {
        bytes.chunks_mut(CHUNK * width).try_for_each(|chunk| {
            py.detach(|| match width {
                2 => fill(chunk, &mut values, |value| (value as u16).to_ne_bytes()),
                4 => fill(chunk, &mut values, |value| (value as u32).to_ne_bytes()),
                _ => fill(chunk, &mut values, u64::to_ne_bytes),
            });
            py.check_signals()
        })
    })?;
    Ok((bytes, width))
}

fn fill<const WIDTH: usize>(bytes: &mut [u8], values: impl Iterator<Item = u64>, write: impl Fn(u64) -> [u8; WIDTH]) {
    bytes.as_chunks_mut().0.iter_mut().zip(values).for_each(|(bytes, value)| *bytes = write(value));
}

#[pyfunction]
pub fn values<'py>(py: Python<'py>, job: &Job, rule: &str, last: u64) -> PyResult<Array<'py>> {
    let rule = parsed(rule)?;
    if rule.variables().len() > 1 {
        let grid = job.ask(py, |solver| solver.grid(&rule, last).map_err(raised))?;
        return array(py, job, grid.iter().count() as u64, grid.iter().max().unwrap_or(0), grid.iter());
    } else if last >= job.memory() / 2 {
        return Err(too_long());
    }
    let values = job.ask(py, |solver| solver.values(&rule, last).map_err(raised))?;
    let Some(stored) = values.as_slice() else {
        return array(py, job, last + 1, py.detach(|| values.summary().largest), values.iter());
    };
    let copy = |bytes: &mut [u8]| {
        bytes.as_chunks_mut().0.iter_mut().zip(stored).for_each(|(bytes, value)| *bytes = value.to_ne_bytes())
    };
    let bytes = PyByteArray::new_with(py, size_of_val(stored), |bytes| {
        py.detach(|| copy(bytes));
        Ok(())
    });
    Ok((bytes?, 2))
}

/// The coordinates of tuples come end to end.
#[pyfunction]
pub fn losing(py: Python<'_>, job: &Job, rule: &str, last: u64) -> PyResult<Vec<u64>> {
    let (rule, most) = (parsed(rule)?, job.memory() / BYTES_IN_A_LIST);
    job.ask(py, |solver| {
        if rule.variables().len() > 1 {
            let coordinates = solver.losing_tuples(&rule, last).map_err(raised)?.flatten();
            let found = Vec::from_iter(coordinates.zip(0..=most).map(|(coordinate, _)| coordinate));
            return if found.len() as u64 <= most { Ok(found) } else { Err(too_long()) };
        }
        let losing = solver.losing(&rule, last).map_err(raised)?;
        (losing.count() <= most).then(|| losing.heaps().collect()).ok_or_else(too_long)
    })
}

#[pyclass(frozen, module = "grundy._core")]
pub struct Period(grundy::Period);

#[derive(IntoPyObject)]
pub struct PeriodFields {
    status: String,
    preperiod: Option<BigUint>,
    period: Option<BigUint>,
    saltus: Option<BigUint>,
    computed_to: u64,
    theorem: Option<&'static str>,
    stopped_by: Option<&'static str>,
}

/// They may have to be computed again, which takes long.
fn listed<T: Send>(py: Python, mut items: impl Iterator<Item = T> + Send) -> PyResult<Vec<T>> {
    let mut list = Vec::new();
    while list.len() % CHUNK == 0 {
        let len = list.len();
        py.detach(|| list.extend(items.by_ref().take(CHUNK)));
        py.check_signals()?;
        if list.len() == len {
            break;
        } else if list.len() > 100 * CHUNK {
            return Err(too_long());
        }
    }
    Ok(list)
}

#[pymethods]
impl Period {
    fn fields(&self) -> PeriodFields {
        let grundy::Period { status, preperiod, period, saltus, computed_to, theorem, stopped_by, .. } = self.0.clone();
        let (status, stopped_by) = (status.to_string(), stopped_by.map(limit_name));
        PeriodFields { status, preperiod, period, saltus, computed_to, theorem, stopped_by }
    }

    fn repeating_values(&self, py: Python<'_>, most: usize) -> PyResult<Vec<u64>> {
        listed(py, self.0.repeating_values().take(most))
    }

    fn exceptions(&self, py: Python<'_>) -> PyResult<Vec<(u64, u64)>> {
        listed(py, self.0.exceptions())
    }

    fn certificate(&self) -> Option<String> {
        self.0.certificate()
    }
}

#[pyfunction]
pub fn period(py: Python<'_>, job: &Job, rule: &str, last: Option<u64>) -> PyResult<Period> {
    job.ask(py, |solver| solver.period(&parsed(rule)?, last).map(Period).map_err(raised))
}

/// `kind` is whether the heaps are unordered, and whether they are distinct.
#[pyfunction]
pub fn count(
    py: Python<'_>,
    job: &Job,
    rule: &str,
    heaps: BigUint,
    ends: (BigUint, BigUint),
    kind: (bool, bool),
    modulus: Option<BigUint>,
) -> PyResult<(BigUint, BigUint)> {
    let counting = modulus.into_iter().fold(Counting::new(heaps, ends.0..=ends.1), Counting::modulo);
    let counting = if kind.0 { counting.unordered() } else { counting };
    let counting = if kind.1 { counting.distinct() } else { counting };
    let count = job.ask(py, |solver| solver.count(&parsed(rule)?, &counting).map_err(raised))?;
    Ok((count.losing, count.winning))
}

/// How many positions agreed, and the first that did not, with its two values.
type Comparison = (u64, Option<(Vec<u64>, u64, i128)>);

/// `kind` says whether `other` is a rule, a formula or the path of a file.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    job: &Job,
    rule: &str,
    kind: &str,
    other: &str,
    lets: Vec<String>,
    ends: (u64, u64),
) -> PyResult<Comparison> {
    let rule = parsed(rule)?;
    let reference = match kind {
        "rule" => Reference::Rule(parsed(other)?),
        "formula" => Reference::Formula(parser(&lets)?.formula(other, &rule).map_err(in_text(other))?),
        _ => Reference::Listing(grundy_cli::read_text(other).map_err(of_command)?.parse().map_err(raised)?),
    };
    let found = job.ask(py, |solver| solver.compare(&rule, &reference, ends.0..=ends.1).map_err(raised))?;
    Ok((found.agreed, found.difference.map(|first| (first.position, first.value, first.other))))
}

#[derive(IntoPyObject)]
pub struct Quotient {
    status: String,
    valid_to: Option<u64>,
    preperiod: Option<u64>,
    period: Option<u64>,
    elements: Vec<String>,
    losing: Vec<String>,
    generators: Vec<(String, u64)>,
    relations: Vec<(String, String)>,
    certificate: String,
    _heaps: Vec<String>,
}

#[pyfunction]
pub fn quotient(py: Python<'_>, job: &Job, rule: &str, last: Option<u64>) -> PyResult<Quotient> {
    let found = job.ask(py, |solver| solver.quotient(&parsed(rule)?, last).map_err(raised))?;
    let end = found.preperiod.zip(found.period).map_or(found.computed_to + 1, |(start, period)| start + period);
    Ok(Quotient {
        status: found.status.to_string(),
        valid_to: found.period.is_none().then_some(found.computed_to),
        preperiod: found.preperiod,
        period: found.period,
        elements: found.elements().map(String::from).collect(),
        losing: found.losing().map(String::from).collect(),
        generators: found.generators().map(|(name, heap)| (name.into(), heap)).collect(),
        relations: found.relations().map(|(left, right)| (left.into(), right.into())).collect(),
        certificate: found.certificate(),
        _heaps: (0..end).filter_map(|heap| found.element(heap)).map(String::from).collect(),
    })
}

pub fn register(_module: &Bound<'_, PyModule>) -> PyResult<()> {
    Ok(())
}
