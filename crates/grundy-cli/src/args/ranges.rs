//! The flags of the commands on a range of positions.

use std::path::PathBuf;

use clap::ValueEnum;

use super::{Checkpoint, optional_count, rule};
use crate::failure::Failure;

#[derive(clap::Args)]
pub struct RuleWords {
    /// A rule, such as `kayles`, `0.137`, `take squares` or 'n -> n-1 | n/2 if n>0'
    #[arg(id = "game", value_name = "RULE", required = true, allow_negative_numbers = true)]
    words: Vec<String>,
}

#[derive(clap::Args)]
pub struct Range {
    #[command(flatten)]
    pub rule: RuleWords,
    /// The last heap or coordinate, such as 100 or 1e6 [default: 100, or less for tuples]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    to: Option<String>,
    /// Draw the values in FILE, which ends in .svg or .png
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Count {
    #[command(flatten)]
    pub rule: RuleWords,
    /// How many heaps a position has
    #[arg(long, value_name = "K", default_value = "1", allow_negative_numbers = true)]
    pub heaps: String,
    /// The sizes of a heap, or of each coordinate, such as 1..100
    #[arg(long = "in", value_name = "A..B", allow_hyphen_values = true)]
    pub range: String,
    /// Positions that differ only in the order of their heaps count as one
    #[arg(long)]
    pub unordered: bool,
    /// No two heaps are the same
    #[arg(long)]
    pub distinct: bool,
    /// Give the counts modulo M, such as 1000000007 or 1e9+7
    #[arg(long = "mod", value_name = "M", allow_negative_numbers = true)]
    pub modulus: Option<String>,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("reference").args(["with", "formula"]).required(true))]
pub struct Compare {
    #[command(flatten)]
    pub rule: RuleWords,
    /// Another rule, or a file of values: an OEIS b-file, CSV or a bare list (`-` for standard input)
    #[arg(long, value_name = "RULE|FILE", num_args = 1..)]
    pub with: Vec<String>,
    /// A formula in n, or in the rule's own variables, such as 'n%3'
    #[arg(long, allow_hyphen_values = true)]
    pub formula: Option<String>,
    /// The first heap [default: 0, or the file's first]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub from: Option<String>,
    /// The last heap [default: 1000, or the file's last]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub to: Option<String>,
    /// The heap of the file's first value [default: as the file says, or 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "formula")]
    pub offset: Option<String>,
}

#[derive(clap::Args)]
pub struct Values {
    #[command(flatten)]
    pub range: Range,
    /// How to write the values [default: by the ending of --output, or else table]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "summary")]
    pub format: Option<Format>,
    /// Give the largest value, the rare heaps, the histogram and a checksum, without the list
    #[arg(long)]
    pub summary: bool,
    /// Write to FILE, which appears only when it is whole
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub checkpoint: Checkpoint,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Ten values a row, for people
    Table,
    /// One line, with commas
    List,
    /// An OEIS b-file: a heap and its value on each line
    #[value(alias = "b-file")]
    Bfile,
    /// Columns `heap` and `value`
    Csv,
    /// A NumPy array
    Npy,
}

#[derive(clap::Args)]
pub struct Period {
    #[command(flatten)]
    pub rule: RuleWords,
    /// Compute no heap past N [default: go on for a minute]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub to: Option<String>,
    /// List every repeating value and every exception, however many
    #[arg(long)]
    pub all: bool,
    /// Save a proved period in FILE, for `grundy verify`
    #[arg(long, value_name = "FILE")]
    pub certificate: Option<PathBuf>,
    #[command(flatten)]
    pub checkpoint: Checkpoint,
}

impl RuleWords {
    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    pub fn parse(&self, parser: &grundy::Parser) -> Result<grundy::Rule, Failure> {
        let text = self.text();
        rule(&text, parser).map_err(|failure| match parser.position(&text) {
            Ok(_) => failure
                .with_hint("give the heaps with a flag such as --to N, or ask `grundy solve` about this position"),
            Err(_) => failure,
        })
    }
}

impl Range {
    /// The rule, and its last heap or coordinate.
    pub fn parse(&self, parser: &grundy::Parser) -> Result<(grundy::Rule, u64), Failure> {
        let rule = self.rule.parse(parser)?;
        let last = optional_count("--to", &self.to)?.unwrap_or_else(|| usual_last(&rule, 100));
        Ok((rule, last))
    }
}

/// For tuples, a range whose table fits a screen.
pub fn usual_last(rule: &grundy::Rule, for_heaps: u64) -> u64 {
    match rule.variables().len() {
        1 => for_heaps,
        2 => 20,
        3 => 5,
        _ => 1,
    }
}

pub type Losing = Range;
