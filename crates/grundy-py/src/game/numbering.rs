//! Gives each position of a Python game a number, so that the memo needs no Python.
//!
//! The commonest positions, small integers and short tuples of them, are packed into their numbers, which is several
//! times as fast as Python's hashing and comparing. A dictionary numbers the rest in the order of their coming.
//!
//! ```text
//! an integer     | 0 | its value: 63 |
//! a tuple        | 1 | 0 | length: 5 | entries, which share 57 bits equally |
//! anything else  | 1 | 1 | its place in the list: 62 |
//! ```

use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PyList, PyString, PyTuple};

/// The number of a position.
pub type Key = u64;

const TUPLE: Key = 0b10 << 62;
const LISTED: Key = 0b11 << 62;
const ENTRY_BITS: usize = 57;
const LONGEST_TUPLE: usize = 28;

/// A position with its number.
pub struct Part<'py> {
    pub key: Key,
    pub position: Bound<'py, PyAny>,
}

/// Equal positions may get two numbers, as `1` and `1.0` do, or one that two threads meet at once. That costs work,
/// and no value is wrong.
pub struct Numbering {
    places: Py<PyDict>,
    list: Py<PyList>,
    has_met_huge: AtomicBool,
}

impl Numbering {
    pub fn new(py: Python) -> Self {
        Self { places: PyDict::new(py).unbind(), list: PyList::empty(py).unbind(), has_met_huge: false.into() }
    }

    /// How many positions are kept as Python objects.
    pub fn objects(&self, py: Python) -> usize {
        self.list.bind(py).len()
    }

    /// Adds the parts of an option. A list is a split, and anything else is one position.
    #[inline]
    pub fn add_parts<'py>(&self, option: Bound<'py, PyAny>, parts: &mut Vec<Part<'py>>) -> PyResult<()> {
        if let Ok(split) = option.cast::<PyList>() {
            for place in 0..split.len() {
                parts.push(self.part(split.get_item(place)?)?);
            }
        } else {
            parts.push(self.part(option)?);
        }
        Ok(())
    }

    /// The parts of a sum of options.
    pub fn parts<'py>(&self, options: &Bound<'py, PyTuple>) -> PyResult<Vec<Part<'py>>> {
        let mut parts = Vec::new();
        for option in options {
            self.add_parts(option, &mut parts)?;
        }
        Ok(parts)
    }

    /// The first that came of the positions that equal this one. Equal sets may print in different orders.
    pub fn first_equal<'py>(&self, part: Part<'py>) -> PyResult<Bound<'py, PyAny>> {
        match part.key.checked_sub(LISTED) {
            Some(place) => self.list.bind(part.position.py()).get_item(place as usize),
            None => Ok(part.position),
        }
    }

    #[inline]
    fn part<'py>(&self, position: Bound<'py, PyAny>) -> PyResult<Part<'py>> {
        match self.packed(&position) {
            Some(key) => Ok(Part { key, position }),
            None => self.listed(position),
        }
    }

    #[inline]
    fn packed(&self, position: &Bound<PyAny>) -> Option<Key> {
        let Ok(tuple) = position.cast_exact::<PyTuple>() else { return self.small_integer(position) };
        let len = tuple.len();
        if len > LONGEST_TUPLE {
            return None;
        }
        let (bits, mut entries) = (ENTRY_BITS as u32 / len.max(1) as u32, 0);
        for place in 0..len {
            let entry = self.small_integer(&*tuple.get_borrowed_item(place).ok()?)?;
            if entry >> bits != 0 {
                return None;
            }
            entries = entries << bits | entry;
        }
        Some(TUPLE | (len as Key) << ENTRY_BITS | entries)
    }

    /// An `int` from 0 to 2^63 - 1.
    #[inline]
    fn small_integer(&self, number: &Bound<PyAny>) -> Option<u64> {
        if !number.is_exact_instance_of::<PyInt>() {
            return None;
        }
        // To convert a huge one raises an exception, which is slow. So a game that has had one compares first.
        if self.has_met_huge.load(Ordering::Relaxed) && number.gt(i64::MAX).ok()? {
            return None;
        }
        let Ok(number) = number.extract::<i64>() else {
            self.has_met_huge.store(true, Ordering::Relaxed);
            return None;
        };
        number.try_into().ok()
    }

    fn listed<'py>(&self, position: Bound<'py, PyAny>) -> PyResult<Part<'py>> {
        let py = position.py();
        let (places, list) = (self.places.bind(py), self.list.bind(py));
        let needs_check = match places.get_item(&position) {
            Ok(Some(place)) => return Ok(Part { key: LISTED | place.extract::<u64>()?, position }),
            Ok(None) => may_be_foreign_integer(&position)?,
            Err(error) if error.is_instance_of::<PyTypeError>(py) => true,
            Err(error) => return Err(error),
        };
        if needs_check {
            // This refuses what has no hash, and turns NumPy's integers into Python's.
            let checked = super::helper(py, "checked")?.call1((&position,))?;
            if !checked.is(&position) {
                return self.part(checked);
            }
        }
        let place = list.len();
        list.append(&position)?;
        places.set_item(&position, place)?;
        Ok(Part { key: LISTED | place as Key, position })
    }
}

fn may_be_foreign_integer(position: &Bound<PyAny>) -> PyResult<bool> {
    let is_usual = position.is_instance_of::<PyInt>()
        || position.is_exact_instance_of::<PyTuple>()
        || position.is_exact_instance_of::<PyString>()
        || position.is_exact_instance_of::<PyFrozenSet>();
    Ok(!is_usual && position.get_type().hasattr(pyo3::intern!(position.py(), "__index__"))?)
}
