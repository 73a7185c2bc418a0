//! Questions on a rule.

use std::time::{Duration, Instant};

use grundy::{
    Antidiagonals, Assumption, BigUint, Bounds, Counting, Error, ErrorKind, FileLayout, Formula, Parser, Reference,
    Rule, Subject,
};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyList, PyMemoryView, PySlice, PyTuple};

use crate::error::{in_text, raised, read_file, too_long};
use crate::job::Job;
use crate::positions::{Position, parser, rule as parsed};

/// Items that are made between two looks at the limits.
const CHUNK: usize = 1 << 20;
/// What an integer in a Python list takes, with its way there, and what a tuple takes beside its integers.
const BYTES_IN_A_LIST: u64 = 48;
const BYTES_OF_A_TUPLE: u64 = 48;

/// A rule, and the text that says which of its positions a question is about.
#[pyclass(frozen, module = "grundy._core")]
#[derive(Clone)]
pub struct Scope {
    pub rule: Rule,
    pub parser: Parser,
    bounds: Bounds,
    filter: Option<Formula>,
    pub assumption: Option<Assumption>,
}

#[pymethods]
impl Scope {
    #[new]
    fn new(rule: &str, lets: Vec<String>, bounds: Vec<String>, filter: Option<&str>) -> PyResult<Self> {
        let (rule, parser) = (parsed(rule)?, parser(&lets)?);
        let mut read = Bounds::new(&rule).map_err(raised)?;
        for text in &bounds {
            read.read(text, &parser).map_err(in_text(text))?;
        }
        let filter = filter.map(|text| parser.formula(text, &rule).map_err(in_text(text))).transpose()?;
        Ok(Self { rule, parser, bounds: read, filter, assumption: None })
    }

    /// Whether some coordinate has no end.
    fn is_open(&self) -> bool {
        self.bounds.is_open()
    }

    fn usual_length(&self, for_sequence: u64) -> u64 {
        self.bounds.usual_length(for_sequence)
    }

    fn notes(&self) -> Vec<String> {
        self.filter.as_ref().map(|filter| filter.notes().to_vec()).unwrap_or_default()
    }
}

/// The first and the last number of the coordinates that have no range of their own.
pub type Ends = (u64, u64);

impl Scope {
    pub fn region(&self, (first, last): Ends) -> grundy::Region {
        let mut region = self.bounds.region(Some(first), Some(last), 0);
        if let Some(condition) = &self.filter {
            region = region.filtered(condition.clone());
        }
        match &self.assumption {
            Some(assumption) => region.assuming(assumption.clone()),
            None => region,
        }
    }

    fn formula(&self, text: &str) -> PyResult<Formula> {
        self.parser.formula(text, &self.rule).map_err(in_text(text))
    }
}

/// Keeps the limits while an answer is copied for Python. One that comes from a formula or a period is made only then.
struct Clock {
    started: Instant,
    limit: Option<Duration>,
}

impl Clock {
    fn start(job: &Job) -> Self {
        Self { started: Instant::now(), limit: job.time() }
    }

    fn check(&self, py: Python) -> PyResult<()> {
        match self.limit.filter(|&limit| self.started.elapsed() >= limit) {
            Some(limit) => Err(raised(Error::new(ErrorKind::Time, format!("the time limit of {limit:?} was reached")))),
            None => py.check_signals(),
        }
    }
}

fn fill<const WIDTH: usize>(bytes: &mut [u8], values: impl Iterator<Item = u64>, write: impl Fn(u64) -> [u8; WIDTH]) {
    bytes.as_chunks_mut().0.iter_mut().zip(values).for_each(|(bytes, value)| *bytes = write(value));
}

/// The values in the machine's own byte order, the bytes of each, and the shape of their array.
#[pyfunction]
pub fn values<'py>(
    py: Python<'py>,
    job: &Job,
    scope: &Scope,
    ends: Ends,
) -> PyResult<(Bound<'py, PyAny>, usize, Vec<u64>)> {
    let (clock, region) = (Clock::start(job), scope.region(ends));
    if region.filter().is_none() && matches!(region.shape()[..], [len] if len > job.memory() / 2) {
        return Err(too_long());
    }
    let grid = job.ask_saving(py, || Subject::rule(&scope.rule), |solver| solver.values_in(&scope.rule, &region))?;
    if let Some(stored) = grid.as_slice() {
        let copy = PyByteArray::new_with(py, size_of_val(stored), |bytes| {
            py.detach(|| fill(bytes, stored.iter().map(|&value| value.into()), |value| (value as u16).to_ne_bytes()));
            Ok(())
        });
        return Ok((copy?.into_any(), 2, grid.shape()));
    }
    let (largest, mut values) = (py.detach(|| grid.ceiling()), grid.iter());
    let width = [2, 4].into_iter().find(|width| largest >> (8 * width) == 0).unwrap_or(8);
    // NumPy leaves the memory untouched until it is written, so a list that meets a limit costs only what was made.
    let size = grid.count().checked_mul(width as u64).filter(|&size| size <= job.memory()).ok_or_else(too_long)?;
    let array = py.import("numpy")?.call_method1("empty", (size, "u1"))?;
    let view = PyMemoryView::from(&array)?;
    let mut chunk = vec![0; size.min((CHUNK * width) as u64) as usize];
    for start in (0..size as usize).step_by(CHUNK * width) {
        if start > 0 {
            clock.check(py)?;
        }
        chunk.truncate(size as usize - start);
        py.detach(|| match width {
            2 => fill(&mut chunk, &mut values, |value| (value as u16).to_ne_bytes()),
            4 => fill(&mut chunk, &mut values, |value| (value as u32).to_ne_bytes()),
            _ => fill(&mut chunk, &mut values, u64::to_ne_bytes),
        });
        view.set_item(PySlice::new(py, start as isize, (start + chunk.len()) as isize, 1), &chunk[..])?;
    }
    Ok((array, width, grid.shape()))
}

/// Integers, or tuples of them.
#[pyfunction]
pub fn losing<'py>(py: Python<'py>, job: &Job, scope: &Scope, ends: Ends) -> PyResult<Bound<'py, PyList>> {
    let (clock, region) = (Clock::start(job), scope.region(ends));
    let losing = job.ask(py, |solver| solver.losing_in(&scope.rule, &region).map_err(raised))?;
    let arity = region.names().len();
    let each = arity as u64 * BYTES_IN_A_LIST + if arity > 1 { BYTES_OF_A_TUPLE } else { 0 };
    if losing.count().saturating_mul(each) > job.memory() {
        return Err(too_long());
    }
    let (list, mut position) = (PyList::empty(py), Vec::new());
    for (made, coordinate) in (1usize..).zip(losing.coordinates()) {
        if made.is_multiple_of(CHUNK / 16) {
            clock.check(py)?;
        }
        if arity == 1 {
            list.append(coordinate)?;
            continue;
        }
        position.push(coordinate);
        if position.len() == arity {
            list.append(PyTuple::new(py, position.drain(..))?)?;
        }
    }
    Ok(list)
}

/// The sum, how many P-positions there are, and the notes on `term`.
#[pyfunction]
pub fn sum_over_losing(
    py: Python,
    job: &Job,
    scope: &Scope,
    ends: Ends,
    term: &str,
) -> PyResult<(i128, u64, Vec<String>)> {
    let (region, term) = (scope.region(ends), scope.formula(term)?);
    let total = job.ask(py, |solver| solver.sum_over_losing(&scope.rule, &region, &term).map_err(raised))?;
    Ok((total.sum, total.count, term.notes().to_vec()))
}

/// `text` is a judge's input, or the path of one.
#[pyfunction]
pub fn read_contest(py: Python, rule: &str, text: &str, is_path: bool) -> PyResult<Vec<Position>> {
    let (rule, text) = (parsed(rule)?, if is_path { read_file(text)? } else { text.into() });
    let positions = py.detach(|| rule.contest_positions(&text)).map_err(raised)?;
    Ok(positions.into_iter().map(|inner| Position { inner, reads_back: true }).collect())
}

#[pyclass(frozen, module = "grundy._core")]
pub struct Period(grundy::Period);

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
    /// The verdict, as the JSON object that the command prints.
    fn verdict(&self) -> String {
        let region =
            self.0.region().map(|region| [region.json_fields(), vec![("region", region.to_string().into())]].concat());
        serde_json::Value::from_iter([self.0.json_fields(), region.unwrap_or_default()].concat()).to_string()
    }

    fn repeating_values(&self, py: Python<'_>, most: usize) -> PyResult<Vec<u64>> {
        listed(py, self.0.repeating_values().take(most))
    }

    fn exceptions(&self, py: Python<'_>) -> PyResult<Vec<(u64, u64)>> {
        let (mut early, mut found) = (self.0.early_heaps(), Vec::new());
        // Exceptions may be far apart, so it is the heaps that are counted between two looks for Ctrl-C.
        while py.detach(|| early.by_ref().take(CHUNK).inspect(|exception| found.extend(*exception)).count()) > 0 {
            py.check_signals()?;
            if found.len() > 100 * CHUNK {
                return Err(too_long());
            }
        }
        Ok(found)
    }

    fn certificate(&self) -> Option<String> {
        self.0.certificate()
    }
}

#[pyfunction]
pub fn period(py: Python<'_>, job: &Job, scope: &Scope, ends: Ends) -> PyResult<Period> {
    let region = scope.region(ends);
    if job.has_checkpoint() && !region.is_whole() {
        return Err(raised(Error::new(ErrorKind::Input, "a checkpoint holds the values of the heaps from 0")));
    }
    job.ask_saving(py, || Subject::rule(&scope.rule), |solver| solver.period_in(&scope.rule, &region).map(Period))
}

/// `kind` is whether the heaps are unordered, and whether they are distinct.
#[pyfunction]
pub fn count(
    py: Python<'_>,
    job: &Job,
    scope: &Scope,
    heaps: BigUint,
    kind: (bool, bool),
    modulus: Option<BigUint>,
) -> PyResult<(BigUint, BigUint)> {
    let (is_unordered, is_distinct) = kind;
    let mut counting = Counting::bounded(heaps, &scope.bounds, None, scope.filter.clone()).map_err(raised)?;
    if is_unordered {
        counting = counting.unordered();
    }
    if is_distinct {
        counting = counting.distinct();
    }
    if let Some(modulus) = modulus {
        counting = counting.modulo(modulus);
    }
    let count = job.ask(py, |solver| match &scope.assumption {
        Some(assumption) => solver.count_assuming(assumption, &counting).map_err(raised),
        None => solver.count(&scope.rule, &counting).map_err(raised),
    })?;
    Ok((count.losing, count.winning))
}

/// What a rule is compared with. `kind` says whether `text` is a `rule`, a `formula`, the `path` of a file, or its `text`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Other {
    kind: String,
    text: String,
    losing: bool,
    antidiagonals: Option<String>,
    offset: Option<u64>,
}

/// The JSON object that the command prints, and the notes.
#[pyfunction]
pub fn compare(py: Python<'_>, job: &Job, scope: &Scope, ends: Ends, other: Other) -> PyResult<(String, Vec<String>)> {
    let (rule, region) = (&scope.rule, scope.region(ends));
    let antidiagonals =
        other.antidiagonals.map(|way| if way == "up" { Antidiagonals::Up } else { Antidiagonals::Down });
    let layout = FileLayout { losing: other.losing, antidiagonals, offset: other.offset };
    let reference = match other.kind.as_str() {
        "rule" => Reference::Rule(parsed(&other.text)?),
        "formula" => Reference::from_formula(&other.text, rule, &scope.parser).map_err(in_text(&other.text))?,
        "path" => Reference::from_file(&read_file(&other.text)?, layout, &region).map_err(raised)?,
        _ => Reference::from_file(&other.text, layout, &region).map_err(raised)?,
    };
    let found = job.ask(py, |solver| match other.losing {
        true => solver.compare_losing(rule, &reference, &region).map_err(raised),
        false => solver.compare_in(rule, &reference, &region).map_err(raised),
    })?;
    Ok((serde_json::Value::from_iter(found.json_fields(&region)).to_string(), found.notes))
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
