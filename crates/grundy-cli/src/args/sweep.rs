//! The flags of `sweep`.

#[derive(clap::Args)]
pub struct Sweep {}
