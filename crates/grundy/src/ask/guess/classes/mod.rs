//! The classes of law. Each proposes formulas from a corner of the table, and the [`Finder`] judges them.

mod bank;
mod conditions;
mod features;
mod formulas;
mod lattice;
mod pairs;
mod parts;
pub(super) mod periodic;
mod recurrences;
mod runs;

use super::finder::Finder;
use super::table::Tabulation;
use crate::base::error::Result;

/// The classes are tried a tier at a time, until one tier gives a law.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    /// Laws that can be read off the table.
    Direct,
    Short,
    Long,
    /// Laws that are put together from the laws of parts of the table.
    Composite,
}

impl Tier {
    pub const ALL: [Self; 4] = [Self::Direct, Self::Short, Self::Long, Self::Composite];
}

struct Class {
    /// For the list of what was tried.
    name: &'static str,
    tier: Tier,
    suits: fn(&Tabulation) -> bool,
    propose: fn(&mut Finder) -> Result<()>,
}

const fn class(
    name: &'static str,
    tier: Tier,
    suits: fn(&Tabulation) -> bool,
    propose: fn(&mut Finder) -> Result<()>,
) -> Class {
    Class { name, tier, suits, propose }
}

fn is_values(table: &Tabulation) -> bool {
    !table.is_outcomes
}

fn is_losing_pairs(table: &Tabulation) -> bool {
    table.is_outcomes && table.arity() == 2
}

const FORMULAS: &str = "formulas in bits, digits, Zeckendorf digits and prime factors";
const CONDITIONS: &str = "conditions on bits, digits, Zeckendorf digits and prime factors";

const CLASSES: [Class; 19] = [
    class("periods and quasi-linear sequences", Tier::Direct, |table| table.arity() == 1, periodic::propose),
    class("periods in each coordinate", Tier::Direct, |table| table.arity() > 1, lattice::constant),
    class("Beatty pairs", Tier::Direct, is_losing_pairs, pairs::beatty),
    class("numerations", Tier::Direct, is_losing_pairs, pairs::numerations),
    class("conics", Tier::Direct, is_losing_pairs, pairs::conics),
    class("recurrences by residue", Tier::Short, Tabulation::is_sequence, recurrences::by_residue),
    class("self-similar sequences", Tier::Short, |table| table.is_sequence() && is_values(table), recurrences::fractal),
    class("runs that grow by a rule", Tier::Short, Tabulation::is_sequence, runs::propose),
    class(FORMULAS, Tier::Short, is_values, formulas::short),
    class(CONDITIONS, Tier::Short, |table| table.is_outcomes, conditions::short),
    class(FORMULAS, Tier::Long, is_values, formulas::long),
    class(CONDITIONS, Tier::Long, |table| table.is_outcomes, conditions::long),
    class("periods in each coordinate", Tier::Long, |table| table.arity() > 1, lattice::propose),
    class("recurrences on digits", Tier::Long, |table| (2..=3).contains(&table.arity()), recurrences::on_digits),
    class("laws of blocks", Tier::Composite, |_| true, parts::blocks),
    class("a condition for each value", Tier::Composite, is_values, parts::by_value),
    class("a law for each residue", Tier::Composite, |_| true, parts::by_residue),
    class("a law for each digit of the value", Tier::Composite, is_values, parts::by_digit),
    class(FORMULAS, Tier::Composite, is_values, formulas::longest),
];

pub(super) fn try_tier(finder: &mut Finder, tier: Tier) -> Result<()> {
    for class in &CLASSES {
        // The dear classes are not worth running for a second law.
        let is_needed = tier == Tier::Short || finder.found.is_empty();
        if class.tier == tier && is_needed && (class.suits)(&finder.fitted) {
            (class.propose)(finder)?;
        }
    }
    Ok(())
}

/// The names of a tier's classes that suit a table.
pub(super) fn names(table: &Tabulation, tier: Tier) -> impl Iterator<Item = &'static str> + '_ {
    CLASSES.iter().filter(move |class| class.tier == tier && (class.suits)(table)).map(|class| class.name)
}
