//! What a game keeps between questions, and its form in a checkpoint.

use std::any::Any;
use std::io;

use super::heap::Table;
use crate::base::error::Result;
use crate::base::frames::{Reader, Writer, damaged};
use crate::base::job::Work;

/// What one game keeps between questions, whatever its position.
pub(crate) trait Store: Any + Send {
    fn bytes(&self) -> u64;

    /// Its form in a checkpoint, if it has one.
    fn saved(&self) -> Option<&dyn Save> {
        None
    }
}

pub(crate) trait Save {
    /// Writes its game's name, and then what that game's `restore` reads.
    fn save(&self, out: &mut Writer) -> io::Result<()>;
}

impl Reader<'_> {
    /// Reads what [`Writer::values`] wrote.
    pub fn values(&mut self, work: &Work) -> Result<Table> {
        let (len, [width]) = (self.small::<usize>()?, self.bytes()?);
        work.afford((len as u64).saturating_mul(width.max(2).into()))?;
        Ok(match width {
            1 => Table::Narrow(self.items(len, |[byte]| byte.into())?),
            2 => Table::Narrow(self.items(len, u16::from_le_bytes)?),
            4 => Table::Wide(self.items(len, u32::from_le_bytes)?),
            _ => return Err(damaged()),
        })
    }

    pub fn narrow_values(&mut self, work: &Work) -> Result<Vec<u16>> {
        if let Table::Narrow(values) = self.values(work)? { Ok(values) } else { Err(damaged()) }
    }
}
