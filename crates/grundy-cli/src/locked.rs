//! The locked file of a checkpoint, with the command's kind of failure.

use std::io::{self, Write};
use std::ops::Deref;
use std::path::Path;

use crate::failure::Failure;

pub struct Locked(grundy_host::Locked);

impl Locked {
    pub fn open(name: &Path, start: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<Self, Failure> {
        Ok(Self(grundy_host::Locked::open(name, start)?))
    }

    pub fn replace(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        Ok(self.0.replace(write)?)
    }
}

impl Deref for Locked {
    type Target = grundy_host::Locked;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
