//! What the command and the Python package both ask of the system. The `grundy` crate opens no file, so that it can
//! run in a browser. Nothing here is promised to anyone else.

#![allow(missing_docs, reason = "nothing here is public")]

mod memory;
mod text;

pub use memory::default_memory;
pub use text::{decode, read_file};
