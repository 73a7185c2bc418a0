//! Nim in disguise.

use crate::model::entry::CatalogEntry;

pub(crate) const ENTRIES: &[CatalogEntry] = &[];
