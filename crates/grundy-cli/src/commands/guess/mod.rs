//! `grundy guess`.

use grundy::Parser;

use crate::args::{Args, Guess};
use crate::failure::Failure;
use crate::output::Output;

pub fn run(_: &Guess, _: &Args, _: &Parser, _: &mut Output) -> Result<u8, Failure> {
    unimplemented!()
}
