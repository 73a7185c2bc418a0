//! The flags of `survey`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::values::shard;

#[derive(clap::Args)]
#[command(after_help = "Here --time is the budget of each game, and --memory is shared by those that run at once.")]
pub struct Survey {
    /// Codes such as '0.???', sets such as 'take ?,?,?', a template such as 'take 1,$k', or `file PATH` with a rule on each line
    #[arg(value_name = "PATTERN", required = true)]
    pub pattern: Vec<String>,
    /// Compute no heap past N [default: 1e5, or no limit with --time]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub to: Option<String>,
    /// The amounts that a `?` in a set stands for, such as 1..20
    #[arg(long = "in", value_name = "A..B", allow_hyphen_values = true)]
    pub range: Option<String>,
    #[command(flatten)]
    pub each: super::For,
    /// Keep only the values of --for that meet a condition, such as 'a<b'
    #[arg(long = "where", value_name = "EXPR", requires = "for", allow_hyphen_values = true)]
    pub conditions: Vec<String>,
    /// Keep the results in FILE, and skip those that it already has
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// How to write the results [default: a table; in a file, csv if it ends in .csv, or else json]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<SurveyFormat>,
    /// Do only part I of N, such as 3/8
    #[arg(long, value_name = "I/N", value_parser = shard, allow_hyphen_values = true)]
    pub shard: Option<(u64, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SurveyFormat {
    /// With a header
    Csv,
    /// One object a line
    #[value(alias = "jsonl")]
    Json,
}
