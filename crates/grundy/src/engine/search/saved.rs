//! A search's table in a checkpoint. `docs/records.md` gives the format.

use std::io;

use super::table::Known;
use super::{Impartial, Searcher};
use crate::base::error::Result;
use crate::base::frames::{Reader, Writer, damaged};
use crate::base::job::Work;
use crate::engine::store::{Save, Store};

/// A game whose positions can be written down. Their numbers and keys are part of the format.
pub(crate) trait Saved: Impartial + Send + 'static {
    const NAME: &str;

    fn numbers(position: &Self::Position) -> Vec<u32>;

    fn position(numbers: &[u32]) -> Option<Self::Position>;
}

impl<G: Saved> Store for Searcher<G> {
    fn bytes(&self) -> u64 {
        self.table.bytes()
    }

    fn saved(&self) -> Option<&dyn Save> {
        Some(self)
    }
}

impl<G: Saved> Save for Searcher<G> {
    fn save(&self, out: &mut Writer) -> io::Result<()> {
        out.text(G::NAME)?;
        out.number(self.expansions)?;
        out.number(self.table.keyed().count() as u64)?;
        self.table.keyed().try_for_each(|(key, data)| out.number(key).and_then(|()| out.bytes(&data.to_le_bytes())))?;
        self.table.each_unkeyed(|position, known| {
            let code = known.value().map_or(2 * u64::from(known.ruled_out()), |value| 2 * u64::from(value) + 1);
            out.optional(Some(code)).and_then(|()| out.values(&G::numbers(position)))
        })?;
        out.optional(None)
    }
}

impl<G: Saved> Searcher<G> {
    /// In less memory than it was saved from, it keeps the heaviest entries.
    pub fn restore(game: G, input: &mut Reader, work: &mut Work) -> Result<Box<dyn Store>> {
        let mut searcher = Self::new(game);
        searcher.expansions = input.number()?;
        let (table, count) = (&mut searcher.table, input.number()?);
        table.make_room_for(count, work.room());
        for _ in 0..count {
            table.put_keyed(input.number()?, u16::from_le_bytes(input.bytes()?));
        }
        while let Some(code) = input.optional()? {
            let (numbers, bits) = (input.values(work)?, u32::try_from(code / 2).map_err(|_| damaged())?);
            let position = G::position(&Vec::from_iter((0..numbers.len()).map(|place| numbers.get(place))));
            let known = if code % 2 == 1 { Known::is(bits) } else { Known::is_not(bits as u16) };
            table.put(&searcher.game, &position.ok_or_else(damaged)?, known);
        }
        work.held += searcher.bytes();
        Ok(Box::new(searcher))
    }
}
