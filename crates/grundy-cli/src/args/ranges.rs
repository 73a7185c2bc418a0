//! The flags of the commands on a range of positions.

use std::path::PathBuf;

use clap::ValueEnum;
use grundy::{BigUint, Bounds, Formula, Parser, Region, Rule};

use super::{Assume, Checkpoint, rule};
use crate::failure::Failure;

#[derive(clap::Args)]
pub struct RuleWords {
    /// A rule, such as `kayles`, `0.137`, `take squares` or 'n -> n-1 | n/2 if n>0'
    #[arg(id = "game", value_name = "RULE", required = true, allow_negative_numbers = true)]
    words: Vec<String>,
}

// The flags that say which positions a command is about.
#[derive(clap::Args)]
pub struct RegionFlags {
    /// The last heap, or the end of each coordinate that has no --in
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    to: Option<String>,
    /// The range of a coordinate, such as a=1..49, or its one number, such as p=1. Without a name, of every coordinate
    #[arg(long = "in", value_name = "NAME=A..B", allow_hyphen_values = true)]
    pub bounds: Vec<String>,
    /// Take only the positions that meet a condition, such as 'a<=b'. Play still passes through the others
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub filter: Option<String>,
}

// The flags that `values` and `losing` share.
#[derive(clap::Args)]
#[command(mut_arg("to", |arg| arg.help("The last heap or coordinate, such as 100 or 1e6 [default: 100, or less for tuples]")))]
pub struct List {
    #[command(flatten)]
    pub rule: RuleWords,
    /// The first heap or coordinate [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub from: Option<String>,
    #[command(flatten)]
    pub region: RegionFlags,
    /// How to write the list [default: by the ending of --output, or else table]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<Format>,
    /// Write to FILE, which appears only when it is whole
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Draw the values in FILE, which ends in .svg or .png
    #[arg(long, value_name = "FILE", conflicts_with = "assume")]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub assume: Assume,
}

#[derive(clap::Args)]
#[command(mut_arg("assume", |arg| arg.conflicts_with("checkpoint")))]
pub struct Values {
    #[command(flatten)]
    pub list: List,
    /// Give the largest value, the rare heaps, the histogram and a checksum, without the list
    #[arg(long, conflicts_with = "format")]
    pub summary: bool,
    #[command(flatten)]
    pub checkpoint: Checkpoint,
}

#[derive(clap::Args)]
pub struct Losing {
    #[command(flatten)]
    pub list: List,
    /// Add up an expression, such as a+b, over the P-positions, and count them, in place of the list
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with = "format")]
    pub sum: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people
    Table,
    /// One line, with commas
    List,
    /// An OEIS b-file: an index and a term on each line
    #[value(alias = "b-file")]
    Bfile,
    /// A header, and then a position on each line
    Csv,
    /// A NumPy array
    Npy,
}

#[derive(clap::Args)]
#[command(mut_arg("bounds", |arg| arg.value_name("A..B").required_unless_present("to").help("The sizes of a heap, such as 1..100, or of one coordinate, such as a=1..49")))]
pub struct Count {
    #[command(flatten)]
    pub rule: RuleWords,
    /// How many heaps a position has
    #[arg(long, value_name = "K", default_value = "1", allow_negative_numbers = true)]
    pub heaps: String,
    #[command(flatten)]
    pub region: RegionFlags,
    /// Positions that differ only in the order of their heaps count as one
    #[arg(long)]
    pub unordered: bool,
    /// No two heaps are the same
    #[arg(long)]
    pub distinct: bool,
    /// Give the counts modulo M, such as 1000000007 or 1e9+7
    #[arg(long = "mod", value_name = "M", allow_negative_numbers = true)]
    pub modulus: Option<String>,
    #[command(flatten)]
    pub assume: Assume,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("reference").args(["with", "formula"]).required(true))]
#[command(mut_arg("to", |arg| arg.help("The last heap or coordinate [default: 1000, less for tuples, or the file's last]")))]
pub struct Compare {
    #[command(flatten)]
    pub rule: RuleWords,
    /// Another rule, or a file: an OEIS b-file, CSV or a bare list (`-` for standard input)
    #[arg(long, value_name = "RULE|FILE", num_args = 1..)]
    pub with: Vec<String>,
    /// A formula in n, or in the rule's own variables, such as 'n%3'
    #[arg(long, allow_hyphen_values = true)]
    pub formula: Option<String>,
    /// Compare P-positions, not values: the file lists them, or the formula holds at them
    #[arg(long)]
    pub losing: bool,
    /// The file is a table of pairs by antidiagonals, as in the OEIS [default: down]
    #[arg(long, value_enum, value_name = "DIRECTION", num_args = 0..=1, require_equals = true, default_missing_value = "down", conflicts_with_all = ["formula", "losing"])]
    pub antidiagonals: Option<Direction>,
    /// The first heap or coordinate [default: 0, or the file's first]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub from: Option<String>,
    #[command(flatten)]
    pub region: RegionFlags,
    /// The heap of the file's first value [default: as the file says, or 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "formula")]
    pub offset: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Direction {
    /// (0,0), (0,1), (1,0), (0,2), ...
    Down,
    /// (0,0), (1,0), (0,1), (2,0), ...
    Up,
}

#[derive(clap::Args)]
#[command(mut_arg("to", |arg| arg.help("Compute no heap past N [default: go on for a minute]")))]
pub struct Period {
    #[command(flatten)]
    pub rule: RuleWords,
    #[command(flatten)]
    pub region: RegionFlags,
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

    pub fn parse(&self, parser: &Parser) -> Result<Rule, Failure> {
        let text = self.text();
        rule(&text, parser).map_err(|failure| match parser.position(&text) {
            Ok(_) => failure
                .with_hint("give the heaps with a flag such as --to N, or ask `grundy solve` about this position"),
            Err(_) => failure,
        })
    }
}

impl RegionFlags {
    /// The region in which coordinates without a range go from 0 to `usual_last`.
    pub fn parse(&self, rule: &Rule, parser: &Parser, usual_last: u64) -> Result<Region, Failure> {
        self.parse_from(rule, parser, &None, |_| usual_last)
    }

    /// The region in which such coordinates start at `--from`, and go as far as `length` says unless `--to` ends them.
    pub fn parse_from(
        &self,
        rule: &Rule,
        parser: &Parser,
        from: &Option<String>,
        length: impl FnOnce(&Bounds) -> u64,
    ) -> Result<Region, Failure> {
        let bounds = self.bounds(rule, parser)?;
        if from.is_some() && !bounds.has_unbounded() {
            return Err(Failure::input("--from and --in both give the start of the range", "leave one out"));
        }
        let (first, last) = (end("--from", from, parser)?.map(word), self.exact_last(parser)?.map(word));
        let region = bounds.region(first, last, length(&bounds));
        Ok(match self.filter(rule, parser)? {
            Some(condition) => region.filtered(condition),
            None => region,
        })
    }

    pub fn bounds(&self, rule: &Rule, parser: &Parser) -> Result<Bounds, Failure> {
        let mut bounds = Bounds::new(rule)?;
        for text in &self.bounds {
            bounds.read(text, parser).map_err(|error| Failure::in_text(&error, text).after("--in"))?;
        }
        if self.to.is_some() && bounds.has_unnamed() && !bounds.is_open() {
            return Err(Failure::input("--to and --in both give the end of the range", "leave one out"));
        }
        Ok(bounds)
    }

    pub fn filter(&self, rule: &Rule, parser: &Parser) -> Result<Option<Formula>, Failure> {
        self.filter.as_ref().map(|text| formula("--where", text, rule, parser)).transpose()
    }

    /// The number after `--to`.
    pub fn last(&self) -> Result<Option<u64>, Failure> {
        Ok(self.exact_last(&Parser::new())?.map(word))
    }

    pub fn exact_last(&self, parser: &Parser) -> Result<Option<BigUint>, Failure> {
        end("--to", &self.to, parser)
    }
}

impl List {
    pub fn parse(&self, parser: &Parser) -> Result<(Rule, Region), Failure> {
        let rule = self.rule.parse(parser)?;
        let region = self.region.parse_from(&rule, parser, &self.from, |bounds| bounds.usual_length(100))?;
        Ok((rule, region))
    }
}

pub fn formula(flag: &str, text: &str, rule: &Rule, parser: &Parser) -> Result<Formula, Failure> {
    parser.formula(text, rule).map_err(|error| Failure::in_text(&error, text).after(flag))
}

fn end(flag: &str, text: &Option<String>, parser: &Parser) -> Result<Option<BigUint>, Failure> {
    let Some(text) = text else { return Ok(None) };
    parser.whole_number(text).map(Some).map_err(|error| Failure::in_text(&error, text).after(flag))
}

/// One past 64 bits is beyond every limit, so it counts as one of the largest. The very largest means no end.
fn word(number: BigUint) -> u64 {
    u64::try_from(number).unwrap_or(u64::MAX).min(u64::MAX - 1)
}
