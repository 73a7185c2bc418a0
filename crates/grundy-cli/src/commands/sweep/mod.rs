//! `grundy sweep`.

use grundy::Parser;

use crate::args::{Args, Sweep};
use crate::failure::Failure;
use crate::output::Output;

pub fn run(_: &Sweep, _: &Args, _: &Parser, _: &mut Output) -> Result<u8, Failure> {
    unimplemented!()
}
