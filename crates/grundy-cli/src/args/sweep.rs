//! The flags of `sweep`, and those of every command that takes a template.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use clap::ValueEnum;
use grundy::{Instances, Parser, Template};

use crate::failure::Failure;
use crate::lines::Lines;
use crate::watch;

const SWEEP_EXAMPLES: &str = "\
Examples:
  grundy sweep 'node-kayles grid 3x$n' --for n=1..12
  grundy sweep 'nim $n $(2*n) $(3*n)' --for n=1..1024 --tally
  nauty-geng -c 8 | grundy sweep 'node-kayles graph6 $g' --for g=- --tally

Here --time is the budget of each position, and --memory is shared by those that run at once.";

#[derive(clap::Args)]
#[command(after_help = SWEEP_EXAMPLES)]
pub struct Sweep {
    /// A position with $NAME or $(EXPR) in it, in single quotes
    #[arg(value_name = "TEMPLATE", required = true)]
    pub template: Vec<String>,
    #[command(flatten)]
    pub each: For,
    /// Keep only the values that meet a condition, such as 'a<=b'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub conditions: Vec<String>,
    /// Count how often each value occurs, in place of the list
    #[arg(long)]
    pub tally: bool,
    /// Keep the results in FILE, and skip those that it already has
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// How to write the results [default: a table; in a file, csv if it ends in .csv, or else json]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<SweepFormat>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SweepFormat {
    /// An OEIS b-file: an index and a value on each line
    #[value(alias = "b-file")]
    Bfile,
    /// With a header
    Csv,
    /// One object a line
    #[value(alias = "jsonl")]
    Json,
}

/// `--for`. Each command has its own `--where`, since some use it without a template too.
#[derive(clap::Args)]
pub struct For {
    /// Fill in $NAME and $(EXPR) for each number of a set, or each line of a file or of standard input: n=1..16, g=-
    #[arg(id = "for", long = "for", value_name = "NAME=SET|FILE|-")]
    pub definitions: Vec<String>,
}

impl For {
    pub fn is_given(&self) -> bool {
        !self.definitions.is_empty()
    }

    /// The instances of `text` that meet all the `conditions`, which came after `--where`.
    pub fn instances(&self, text: &str, conditions: &[String], parser: &Parser) -> Result<Instances, Failure> {
        if self.definitions.iter().filter(|each| each.replace(' ', "").ends_with("=-")).count() > 1 {
            return Err(Failure::input("only one --for can read standard input", "for two columns, write --for a,b=-"));
        }
        let mut template = Template::new(text, parser);
        for definition in &self.definitions {
            let added = match source(definition) {
                Some((names, path)) => template.each_line(names, lines(path)?),
                None => template.each(definition),
            };
            template = added.map_err(|error| Failure::in_text(&error, definition).after("--for"))?;
        }
        for condition in conditions {
            template =
                template.only(condition).map_err(|error| Failure::in_text(&error, condition).after("--where"))?;
        }
        template.instances().map_err(|error| Failure::in_text(&error, text))
    }
}

/// The names and the path, if a definition names a file. A number is never taken for one.
fn source(definition: &str) -> Option<(&str, &str)> {
    let (names, rest) = definition.split_once('=')?;
    let path = rest.trim();
    let has_ending = path.rsplit_once('.').is_some_and(|(stem, ending)| {
        !stem.ends_with('.') && ending.starts_with(char::is_alphabetic) && ending.chars().all(char::is_alphanumeric)
    });
    let exists = Path::new(path).exists() && grundy::parse_number(path).is_err();
    (path == "-" || has_ending || exists || path.starts_with('/') || path.starts_with("./")).then_some((names, path))
}

/// The lines that hold anything. A thread reads ahead a little, so that Ctrl-C can end a wait for the next.
fn lines(path: &str) -> Result<impl Iterator<Item = io::Result<String>> + Send + use<>, Failure> {
    let name = if path == "-" { "standard input" } else { path }.to_string();
    let unreadable = |error| Failure::from(error).doing(|| format!("read {name}"));
    let file = (path != "-").then(|| File::open(path)).transpose().map_err(unreadable)?;
    let (sender, receiver) = mpsc::sync_channel(1024);
    let read = move || {
        if let Err(error) = send_lines(file, &sender) {
            let _ = sender.send(Err(error));
        }
    };
    std::thread::Builder::new().spawn(read).map_err(unreadable)?;
    Ok(std::iter::from_fn(move || {
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                _ if watch::interrupted() => {
                    return Some(Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted")));
                }
                Ok(line) => {
                    return Some(line.map_err(|error| io::Error::other(format!("cannot read {name}: {error}"))));
                }
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }))
}

fn send_lines(file: Option<File>, sender: &SyncSender<io::Result<String>>) -> io::Result<()> {
    let mut lines = match file {
        Some(file) => Lines::new(BufReader::new(file))?,
        None => Lines::new(io::stdin().lock())?,
    };
    while let Some(line) = lines.next_as_typed(|| Ok(()))? {
        if let Some(value) = value_on(&line)
            && sender.send(Ok(value.into())).is_err()
        {
            break;
        }
    }
    Ok(())
}

/// A line without its padding, and without the quotes of a lone cell. `None` for an empty line or a comment.
fn value_on(line: &str) -> Option<&str> {
    // Separators at the start stay, since they keep the later cells in their columns.
    let line = line.trim_start_matches(' ').trim_end_matches(|c: char| c.is_whitespace() || ",;\x1a".contains(c));
    // Excel names its separator in such a line.
    if ["sep=", "sep=|"].contains(&line) {
        return None;
    }
    let comment = line.trim_start();
    // A board may begin with a blocked cell, and a spreadsheet's `#N/A` stands for a lost value.
    let is_comment = comment.starts_with("# ") || (comment.starts_with('#') && comment.contains(char::is_lowercase));
    let quoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|cell| !cell.contains('"'));
    Some(quoted.unwrap_or(line)).filter(|value| !value.is_empty() && !is_comment)
}
