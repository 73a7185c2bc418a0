//! The stored values of heaps 0, 1, 2, ...

use crate::base::error::Result;
use crate::base::job::reserve;

/// Two bytes a heap, until a value needs four.
#[derive(Clone, Debug)]
pub(crate) enum Table {
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

/// Runs `$body` with `$values` bound to the table's vector, compiled once for each width.
macro_rules! each_width {
    ($table:expr, $values:ident => $body:expr) => {
        match $table {
            $crate::engine::heap::Table::Narrow($values) => $body,
            $crate::engine::heap::Table::Wide($values) => $body,
        }
    };
}
pub(crate) use each_width;

impl Default for Table {
    fn default() -> Self {
        Self::Narrow(Vec::new())
    }
}

impl Table {
    pub fn len(&self) -> usize {
        each_width!(self, values => values.len())
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u32 {
        match self {
            Self::Narrow(values) => values[heap].into(),
            Self::Wide(values) => values[heap],
        }
    }

    /// The largest value from heap `first` on, or 0.
    pub fn largest_from(&self, first: usize) -> u32 {
        match self {
            Self::Narrow(values) => values[first..].iter().copied().max().unwrap_or(0).into(),
            Self::Wide(values) => values[first..].iter().copied().max().unwrap_or(0),
        }
    }

    pub fn bytes_per_heap(&self) -> u64 {
        match self {
            Self::Narrow(_) => 2,
            Self::Wide(_) => 4,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.len() as u64 * self.bytes_per_heap()
    }

    pub fn reserve(&mut self, len: usize) -> Result<()> {
        each_width!(self, values => reserve(values, len))
    }

    #[inline]
    pub fn push(&mut self, value: u32) -> Result<()> {
        match (&mut *self, u16::try_from(value)) {
            (Self::Narrow(values), Ok(value)) => values.push(value),
            (Self::Wide(values), _) => values.push(value),
            (Self::Narrow(_), Err(_)) => return self.widen().and_then(|()| self.push(value)),
        }
        Ok(())
    }

    pub fn widen(&mut self) -> Result<()> {
        if let Self::Narrow(values) = self {
            let mut wide = Vec::new();
            reserve(&mut wide, values.capacity())?;
            wide.extend(values.iter().map(|&value| u32::from(value)));
            *self = Self::Wide(wide);
        }
        Ok(())
    }
}
