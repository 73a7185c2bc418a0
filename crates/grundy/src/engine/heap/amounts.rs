//! Subtraction sets.

use std::fmt;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::base::words::joined;

/// The amounts from `least` to `most`, both included.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Run {
    pub least: BigUint,
    pub most: BigUint,
}

/// The amounts that a move may take: a finite set of positive numbers, or all but such a set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Amounts {
    /// Ascending, with a gap between any two.
    listed: Vec<Run>,
    all_but: bool,
}

impl Amounts {
    pub fn new(mut runs: Vec<Run>, all_but: bool) -> Self {
        runs.sort();
        let mut listed: Vec<Run> = Vec::new();
        for run in runs {
            match listed.last_mut() {
                Some(last) if run.least <= &last.most + 1u32 => last.most = run.most.max(last.most.clone()),
                _ => listed.push(run),
            }
        }
        Self { listed, all_but }
    }

    pub fn listed(&self) -> &[Run] {
        &self.listed
    }

    pub fn is_all_but(&self) -> bool {
        self.all_but
    }

    pub fn largest_listed(&self) -> BigUint {
        self.listed.last().map(|run| run.most.clone()).unwrap_or_default()
    }

    pub fn allows(&self, amount: &BigUint) -> bool {
        let listed = self.listed.iter().any(|run| run.least <= *amount && *amount <= run.most);
        listed != self.all_but && !amount.is_zero()
    }

    /// The amounts that may be taken from `heap`, in rising order.
    pub fn within(&self, heap: &BigUint) -> Vec<Run> {
        let mut runs = Vec::new();
        let mut next = BigUint::one();
        for run in self.listed.iter().take_while(|run| run.least <= *heap) {
            if !self.all_but {
                runs.push(Run { least: run.least.clone(), most: heap.min(&run.most).clone() });
            } else if next < run.least {
                runs.push(Run { least: next, most: &run.least - 1u32 });
            }
            next = &run.most + 1u32;
        }
        if self.all_but && next <= *heap {
            runs.push(Run { least: next, most: heap.clone() });
        }
        runs
    }

    /// The listed amounts, with a run of three or more as its ends around `through`.
    pub fn items(&self, through: &str) -> Vec<String> {
        let items = |Run { least, most }: &Run| match u8::try_from(most - least) {
            Ok(0) => vec![least.to_string()],
            Ok(1) => vec![least.to_string(), most.to_string()],
            _ => vec![format!("{least}{through}{most}")],
        };
        self.listed.iter().flat_map(items).collect()
    }
}

impl fmt::Display for Amounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.all_but { "all but " } else { "" }, joined(self.items(".."), ","))
    }
}
