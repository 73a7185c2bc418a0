//! The flags of `guess`, and `--assume`.

use clap::ValueEnum;

use super::{For, RegionFlags, RuleWords};

#[derive(clap::Args)]
#[command(mut_arg("game", |arg| arg.value_name("RULE|TEMPLATE").help("A rule such as 'take 1..n/3', or a family of positions such as 'nim $n $(2*n) $(3*n)'")))]
#[command(mut_arg("to", |arg| arg.help("Make the table go to heap or coordinate N [default: as far as is quick]")))]
pub struct Guess {
    #[command(flatten)]
    pub rule: RuleWords,
    /// Guess which positions lose, and not the values
    #[arg(long)]
    pub losing: bool,
    /// Apply the law at a position of any size, such as 1e18 or '(10^9,7)'. It may be repeated
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    pub at: Vec<String>,
    /// Write the law as a function, to paste into a program
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "at")]
    pub format: Option<Language>,
    #[command(flatten)]
    pub region: RegionFlags,
    #[command(flatten)]
    pub each: For,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "c++")]
    Cpp,
}

#[derive(clap::Args)]
pub struct Assume {
    /// Answer by a law, such as one from `grundy guess`, once it has passed a table. It is not proved
    #[arg(id = "assume", long = "assume", value_name = "LAW", allow_hyphen_values = true)]
    pub law: Option<String>,
}
