//! The coin games by name, and how their rules are read.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::Coins;
use crate::base::error::{Error, Result};
use crate::engine::coins::Turning;
use crate::model::entry::CatalogEntry;
use crate::model::rule::Rule;
use crate::syntax::{self, Scanner};

const TYPED: &str = "as in `turn [n-d, n-2*d] for d in 1..n from TTHTH`";

/// The games that are just a name.
const NAMED: [Turning; 9] = [
    Turning::UpTo(2),
    Turning::UpTo(3),
    Turning::Ruler,
    Turning::Twins,
    Turning::Triplets,
    Turning::Turnips,
    Turning::Sym,
    Turning::Grunt,
    Turning::Motley,
];

/// Whether a coin game in round brackets comes next, as in `(turn [n-1]) by ruler`.
pub(crate) fn is_bracketed(scanner: &mut Scanner) -> bool {
    let start = scanner.at();
    let found = scanner.symbol("(") && {
        let name = letters(scanner.word());
        name == "turn" || name == "turnupto" || named(&name).is_some()
    };
    scanner.go_to(start);
    found
}

/// Reads such a game, with any `by` and second game.
pub(crate) fn read_bracketed(scanner: &mut Scanner) -> Result<Rule> {
    read(read_factor(scanner)?, scanner)
}

/// Reads any `by` and second game after the first.
fn read(along: Turning, scanner: &mut Scanner) -> Result<Rule> {
    let down = if scanner.keyword("by") { Some(read_factor(scanner)?) } else { None };
    let start = scanner.next_token();
    if down.is_some() && scanner.keyword("by") {
        return Err(Error::input(scanner.since(start), "a product is of two coin games, and no more"));
    }
    Ok(Rule::new(Coins { along, down, name: None }))
}

/// The product of a game with itself, under a name of its own.
fn square(name: &'static str, turning: Turning) -> Rule {
    Rule::new(Coins { along: turning.clone(), down: Some(turning), name: Some(name) })
}

/// Reads one game on a row, which may stand in round brackets.
fn read_factor(scanner: &mut Scanner) -> Result<Turning> {
    let is_bracketed = scanner.symbol("(");
    let start = scanner.next_token();
    let mut name = letters(scanner.word());
    // These two may be written with a space.
    if matches!(&*name, "turning" | "mock") {
        name += &letters(scanner.word());
    }
    let turning = match (&*name, named(&name)) {
        (_, Some(turning)) => turning,
        ("turn", _) => read_typed(scanner)?,
        ("turnupto", _) => read_most(scanner)?,
        _ => {
            let error = scanner.refuse(start, "a product is of two coin games");
            return Err(error.with_hint("as in `ruler by mock-turtles HTH/TTH`"));
        }
    };
    if is_bracketed && !scanner.symbol(")") {
        return Err(scanner
            .expected("`)`")
            .with_hint("as in `(turn [n-d, n-2*d] for d in 1..n) by ruler from TTH/TTH`"));
    }
    Ok(turning)
}

fn named(name: &str) -> Option<Turning> {
    NAMED.into_iter().find(|turning| letters(&turning.to_string()) == name)
}

/// Case and punctuation make no difference to a name.
fn letters(name: &str) -> String {
    name.chars().map(syntax::plain).filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

/// Reads what follows `turn-up-to`.
fn read_most(scanner: &mut Scanner) -> Result<Turning> {
    let start = scanner.next_token();
    match syntax::number(scanner, "the most coins in a move")?.to_u32() {
        Some(most @ 1..) => Ok(Turning::UpTo(most as usize)),
        _ => Err(Error::input(scanner.since(start), "the most coins in a move must be from 1 to 2^32 - 1")
            .with_hint("as in `turn-up-to 5 from HHTH`")),
    }
}

/// Reads what follows `turn`. Each move needs its brackets, since `turn 2` would seem to turn any two coins.
fn read_typed(scanner: &mut Scanner) -> Result<Turning> {
    if scanner.keyword("up") && scanner.keyword("to") {
        return read_most(scanner);
    }
    scanner.symbol("|");
    if !scanner.is_next("[") {
        let hint = format!("brackets list the coins that turn with coin n, {TYPED}; any K coins are `turn-up-to K`");
        return Err(scanner.expected("`[`").with_hint(hint));
    }
    let program = syntax::coin_moves(scanner)?;
    if scanner.is_next(",") || scanner.is_next("[") {
        return Err(scanner.expected("`|` or `from`").with_hint("write `|` between moves, as in `turn [] | [n-1]`"));
    }
    Ok(Turning::Typed(Arc::new(program)))
}

/// The rules of a game on a row, from the sentence that says what a move turns.
macro_rules! on_a_row {
    ($turned:literal) => {
        concat!(
            $turned,
            " Coins are H or T, counted from 1, and the rightmost one turned goes from heads to tails. `by` and \
             another coin game make their product, on rows of coins with / between them."
        )
    };
}

pub(crate) const ENTRIES: &[CatalogEntry] = &[
    CatalogEntry {
        name: "turning-turtles",
        title: "Turning Turtles",
        summary: "turn one coin or two",
        rules: on_a_row!("Turn one coin, or two."),
        examples: &["turning-turtles HTTHH"],
        aliases: &[],
        read: |scanner| read(Turning::UpTo(2), scanner),
    },
    CatalogEntry {
        name: "mock-turtles",
        title: "Mock Turtles",
        summary: "turn up to three coins",
        rules: on_a_row!("Turn one, two or three coins."),
        examples: &["mock-turtles HTH"],
        aliases: &[],
        read: |scanner| read(Turning::UpTo(3), scanner),
    },
    CatalogEntry {
        name: "turn-up-to",
        title: "Turning at most K coins",
        summary: "turn up to K coins",
        rules: on_a_row!("Turn at least one coin and at most K. `from` comes before the coins."),
        examples: &["turn-up-to 5 from HHTH"],
        aliases: &[],
        read: |scanner| read(read_most(scanner)?, scanner),
    },
    CatalogEntry {
        name: "ruler",
        title: "Ruler",
        summary: "turn any coins side by side",
        rules: on_a_row!("Turn any number of coins that lie side by side."),
        examples: &["ruler HHTH", "ruler by mock-turtles HTH/TTH"],
        aliases: &[],
        read: |scanner| read(Turning::Ruler, scanner),
    },
    CatalogEntry {
        name: "twins",
        title: "Twins",
        summary: "turn exactly two coins",
        rules: on_a_row!("Turn exactly two coins."),
        examples: &["twins THHTH"],
        aliases: &[],
        read: |scanner| read(Turning::Twins, scanner),
    },
    CatalogEntry {
        name: "triplets",
        title: "Triplets",
        summary: "turn exactly three coins",
        rules: on_a_row!("Turn exactly three coins."),
        examples: &["triplets HTHTHH"],
        aliases: &[],
        read: |scanner| read(Turning::Triplets, scanner),
    },
    CatalogEntry {
        name: "turnips",
        title: "Turnips",
        summary: "turn three equally spaced coins",
        rules: on_a_row!("Turn three coins that are equally spaced."),
        examples: &["turnips TTHTTTHTH"],
        aliases: &[],
        read: |scanner| read(Turning::Turnips, scanner),
    },
    CatalogEntry {
        name: "sym",
        title: "Sym",
        summary: "turn a symmetric set of coins",
        rules: on_a_row!("Turn any set of coins that is its own mirror image."),
        examples: &["sym HTHHTH"],
        aliases: &[],
        read: |scanner| read(Turning::Sym, scanner),
    },
    CatalogEntry {
        name: "grunt",
        title: "Grunt",
        summary: "turn four symmetric coins, with the first",
        rules: on_a_row!("Turn four coins that lie symmetrically, of which one is coin 1."),
        examples: &["grunt TTHTTTHTH"],
        aliases: &[],
        read: |scanner| read(Turning::Grunt, scanner),
    },
    CatalogEntry {
        name: "motley",
        title: "Motley",
        summary: "turn any coins",
        rules: on_a_row!("Turn any coins, and at least one."),
        examples: &["motley HTHH"],
        aliases: &[],
        read: |scanner| read(Turning::Motley, scanner),
    },
    CatalogEntry {
        name: "turning-corners",
        title: "Turning Corners",
        summary: "turn the corners of a rectangle",
        rules: "Turn the four corners of a rectangle, of which the bottom right one goes from heads to tails. Coins are \
                H or T, with / between the rows. It is `twins by twins`.",
        examples: &["turning-corners TTT/THT/TTH"],
        aliases: &[],
        read: |_| Ok(square("turning-corners", Turning::Twins)),
    },
    CatalogEntry {
        name: "rugs",
        title: "Rugs",
        summary: "turn a solid rectangle of coins",
        rules: "Turn all the coins of a rectangle, of which the bottom right one goes from heads to tails. Coins are H \
                or T, with / between the rows. It is `ruler by ruler`.",
        examples: &["rugs HTH/THH"],
        aliases: &[],
        read: |_| Ok(square("rugs", Turning::Ruler)),
    },
    CatalogEntry {
        name: "turn",
        title: "Coin rules that you type",
        summary: "any coin-turning game",
        rules: "Coin n, counted from 1, goes from heads to tails, and square brackets list the other coins that are \
                turned, all to its left. A move that names a coin below 1 is no move. Clauses and `|` are as in any \
                rule, and `from` comes before the coins. In a product with `by`, the rule stands in round brackets.",
        examples: &[
            "turn [n-d, n-2*d] for d in 1..n from TTHTTTHTH",
            "(turn [] | [n-k] for k in squares to n) by ruler from HTHT/TTHH",
        ],
        aliases: &[],
        read: |scanner| read(read_typed(scanner)?, scanner),
    },
];
