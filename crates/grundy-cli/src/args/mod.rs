//! The commands and their flags.

mod values;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum};

pub use self::values::{count, count_or_all, name, near_number, number, optional_count, range, rule};
use self::values::{duration, shard, size};
use crate::failure::Failure;
use crate::lines;

const EXAMPLES: &str = "\
Examples:
  grundy solve nim 27 18 4
  grundy solve kayles 13 + nim 5 7 + take 1,3,4 from 20
  grundy solve kayles 5 --explain
  grundy play nim 3 4 5
  grundy values kayles --to 99
  grundy losing take 1..6 --to 31
  grundy period 0.16
  grundy solve 'take divisors(n) if k<n from 96'
  grundy count take squares --heaps 3 --in 0..29
  grundy compare 0.161 --with 0.36
  grundy solve kayles 1000 37 --misere
  grundy quotient 0.123
  grundy survey '0.??' --to 1e4
  grundy games";

/// Solves, explains and plays impartial games: who wins, every winning move, nim-values and proved periods.
#[derive(Parser)]
#[command(name = "grundy", version, after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object a line, and nothing else
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Play misère: whoever makes the last move loses
    #[arg(
        long,
        global = true,
        alias = "misère",
        alias = "mise\u{300}re",
        overrides_with = "misere",
        display_order = 98
    )]
    pub misere: bool,
    /// Give a name in a typed rule a value, such as K=2
    #[arg(long = "let", global = true, value_name = "NAME=VALUE", display_order = 99)]
    pub lets: Vec<String>,
    /// Use at most N threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Limits", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Keep tables within SIZE, such as 500M or 8G [default: half of the machine's]
    #[arg(long, global = true, value_name = "SIZE", help_heading = "Limits", value_parser = size)]
    pub memory: Option<u64>,
    /// Stop after DURATION, such as 30s or 2h [default: a minute, for work with no end in sight]
    #[arg(long, global = true, value_name = "DURATION", help_heading = "Limits", value_parser = duration)]
    pub time: Option<Duration>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say who wins a position, and name every winning move
    Solve(Solve),
    /// Play against the computer or a friend
    Play(Play),
    /// List the nim-values of heaps 0 to N
    Values(Values),
    /// List the heaps that lose for the player to move (the P-positions)
    Losing(Range),
    /// Find the least period of a rule's values, with a proof where there is one
    Period(Period),
    /// Count the losing and the winning positions of K heaps
    Count(Count),
    /// Find the first heap at which a rule differs from another, from a formula, or from a file
    Compare(Compare),
    /// Give the genus of a position, or of each heap, and say whether it is tame
    Genus(Genus),
    /// Find a rule's misère quotient, with a proof where there is one
    Quotient(Quotient),
    /// Look for the periods of a whole family of rules, on all cores
    Survey(Survey),
    /// Check a certificate of a period or a quotient
    Verify {
        /// The certificate, or `-` for standard input
        #[arg(value_hint = clap::ValueHint::FilePath)]
        file: String,
    },
    /// List the games, or give the rules of one
    Games {
        /// A game, such as kayles
        #[arg(id = "game", value_name = "NAME")]
        name: Vec<String>,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Args)]
pub struct Solve {
    /// A position, such as `nim 3 4 5`, or `-` to read one from each line of standard input
    #[arg(id = "game", value_name = "POSITION", required = true, allow_negative_numbers = true)]
    pub position: Vec<String>,
    /// List at most K winning moves, or `all`; 0 asks for the value alone
    #[arg(long, value_name = "K", default_value = "20", allow_negative_numbers = true)]
    pub moves: String,
    /// Let a position be bare heaps of this rule
    #[arg(long)]
    pub rule: Option<String>,
    /// Show the working
    #[arg(long)]
    pub explain: bool,
    /// Work out the values N moves deep, or `all` [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub depth: Option<String>,
    /// How to write the working [default: text]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<WorkingFormat>,
    /// Say whether MOVE wins, such as '27 to 22', and refute it if not
    #[arg(long = "try", value_name = "MOVE", allow_negative_numbers = true)]
    pub tried: Option<String>,
    #[command(flatten)]
    pub checkpoint: Checkpoint,
}

#[derive(clap::Args)]
pub struct Checkpoint {
    /// Save the work in FILE as it goes, and go on from there if FILE exists
    #[arg(id = "checkpoint", long, value_name = "FILE")]
    pub path: Option<PathBuf>,
    /// The time between two saves
    #[arg(long = "checkpoint-every", value_name = "DURATION", default_value = "1m", value_parser = duration, requires = "checkpoint")]
    pub every: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum WorkingFormat {
    /// For a terminal
    Text,
    /// With GitHub's tables
    #[value(alias = "md")]
    Markdown,
    /// A whole document
    #[value(alias = "tex")]
    Latex,
    /// The game graph of a small position, for Graphviz
    Dot,
}

#[derive(clap::Args)]
pub struct Play {
    /// A position, such as `nim 3 4 5` [default: ask, as in the classic stone game]
    #[arg(id = "game", value_name = "POSITION", allow_negative_numbers = true)]
    pub position: Vec<String>,
    /// Who you play against [default: computer]
    #[arg(long, value_enum, ignore_case = true)]
    pub opponent: Option<Opponent>,
    /// Who starts [default: 1]
    #[arg(long, value_name = "PLAYER", value_enum, ignore_case = true)]
    pub first: Option<First>,
    /// How well the computer plays
    #[arg(long, value_enum, ignore_case = true, default_value = "perfect")]
    pub level: Strength,
    /// Makes the computer's choices repeat [default: a new one for each game]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Opponent {
    Human,
    Computer,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum First {
    /// You (also `me` or `human`)
    #[value(name = "1", aliases = ["me", "you", "human"])]
    One,
    /// Your opponent (also `computer`)
    #[value(name = "2", aliases = ["computer", "opponent"])]
    Two,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Strength {
    /// Often misses a win
    #[value(alias = "easy")]
    Beginner,
    /// Wins every won position
    Perfect,
}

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

#[derive(clap::Args)]
#[command(after_help = "Here --time is the budget of each game, and --memory is shared by those that run at once.")]
pub struct Survey {
    /// Codes such as '0.???', sets such as 'take ?,?,?', or `file PATH` with a rule on each line
    #[arg(value_name = "PATTERN", required = true)]
    pub pattern: Vec<String>,
    /// Compute no heap past N [default: 1e5, or no limit with --time]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub to: Option<String>,
    /// The amounts that a `?` in a set stands for, such as 1..20
    #[arg(long = "in", value_name = "A..B", allow_hyphen_values = true)]
    pub range: Option<String>,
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

#[derive(clap::Args)]
#[command(mut_arg("game", |arg| arg.value_name("POSITION|RULE").help("A position such as `kayles 5 9`, or a rule such as `kayles`")))]
pub struct Genus {
    #[command(flatten)]
    pub words: RuleWords,
    /// The last heap, for a rule [default: 20]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub to: Option<String>,
}

#[derive(clap::Args)]
pub struct Quotient {
    #[command(flatten)]
    pub rule: RuleWords,
    /// Take no heap past N [default: go on for a minute]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub to: Option<String>,
    /// Save the quotient in FILE, for `grundy verify`
    #[arg(long, value_name = "FILE")]
    pub certificate: Option<PathBuf>,
    /// List every relation, losing element and heap, however many
    #[arg(long)]
    pub all: bool,
}

impl Args {
    pub fn parser(&self) -> Result<grundy::Parser, Failure> {
        let bind = |parser: grundy::Parser, text: &String| {
            parser.bind(text).map_err(|error| Failure::in_text(&error, text).after("--let"))
        };
        self.lets.iter().try_fold(grundy::Parser::new().files(lines::read_file), bind)
    }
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
