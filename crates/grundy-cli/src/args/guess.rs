//! The flags of `guess`.

#[derive(clap::Args)]
pub struct Guess {}
