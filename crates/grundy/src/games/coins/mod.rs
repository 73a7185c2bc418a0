//! Coin-turning games, and products of two. A position's value is the xor of those of its heads, each taken alone.
//! In a product a head is worth the nim-product of its column's value and its row's.

mod turning;

use std::fmt;

use num_traits::ToPrimitive;

pub(crate) use self::turning::Turning;
use crate::base::error::{Error, Flow, Result};
use crate::base::field::product_of_words;
use crate::base::ground::Ground;
use crate::base::nimber::Nimber;
use crate::base::words::{brief, joined, series};
use crate::engine::heap::TableRule;
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::{AnyRule, Rule};
use crate::model::step::{Step, StepKind, StepTable, Theory, xor_of};
use crate::model::term::{Component, GameValue, Goal, Term, TermMove, at_most};
use crate::syntax::{self, Phrase, Scanner};

const MOST_COLUMNS: usize = 14;

#[derive(Clone, Copy)]
struct Coins {
    along: Turning,
    /// In a product, the game down each column.
    down: Option<Turning>,
}

/// Reads what follows `turn-up-to`.
pub(crate) fn read_most(scanner: &mut Scanner) -> Result<Turning> {
    let start = scanner.next_token();
    let most = syntax::number(scanner, "the most coins in a move")?.to_u32().filter(|&most| most > 0);
    let none = || {
        Error::input(scanner.since(start), "the most coins in a move must be from 1 to 2^32 - 1")
            .with_hint("as in `turn-up-to 5 from HHTH`")
    };
    most.map(|most| Turning::UpTo(most as usize)).ok_or_else(none)
}

/// Reads any `by` and second game after the first.
pub(crate) fn read(along: Turning, scanner: &mut Scanner) -> Result<Rule> {
    if !scanner.keyword("by") {
        return Ok(Rule::new(Coins { along, down: None }));
    }
    let start = scanner.next_token();
    let down = match CatalogEntry::named(scanner.word()).map(|entry| entry.name) {
        Some("turning-turtles") => Turning::UpTo(2),
        Some("mock-turtles") => Turning::UpTo(3),
        Some("turn-up-to") => read_most(scanner)?,
        Some("ruler") => Turning::Ruler,
        _ => {
            return Err(scanner
                .refuse(start, "a product is of two coin games")
                .with_hint("as in `ruler by mock-turtles HTH/TTH`"));
        }
    };
    Ok(Rule::new(Coins { along, down: Some(down) }))
}

impl fmt::Display for Coins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.along)?;
        self.down.iter().try_for_each(|down| write!(f, " by {down}"))
    }
}

impl AnyRule for Coins {
    fn describe(&self) -> String {
        match self.down {
            None => format!("turn {}, the rightmost from heads to tails", self.along.describe()),
            Some(down) => format!(
                "choose columns as for {}, and rows as for {}, and turn the coins where they cross, the last from heads to tails",
                self.along.describe(),
                down.describe()
            ),
        }
    }

    fn table_rule(&self) -> Option<TableRule> {
        self.down.is_none().then_some(TableRule::Coins(self.along))
    }

    fn variables(&self) -> Vec<String> {
        Vec::from_iter(self.down.is_none().then(|| "n".into()))
    }

    fn heap(&self, size: u64) -> String {
        "T".repeat(size.saturating_sub(1) as usize) + if size == 0 { "T" } else { "H" }
    }

    fn needs_from(&self) -> bool {
        matches!(self.down.unwrap_or(self.along), Turning::UpTo(1 | 4..))
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Box<dyn Term>>> {
        let start = scanner.next_token();
        let coin = |c: char| {
            Some(c.to_ascii_uppercase()).filter(|&c| matches!(c, 'H' | 'T') || (c == '/' && self.down.is_some()))
        };
        let hint = if self.down.is_some() {
            "a coin is H or T, and / ends a row, as in HTH/TTH"
        } else {
            "a coin is H or T, as in HTTHH"
        };
        let coins = syntax::cells(scanner, coin, hint)?;
        let width = super::boards::width_of(&coins, scanner.since(start))?;
        let opening = format!("{rule} {}", if self.needs_from() { "from " } else { "" });
        Ok(vec![Box::new(Board {
            rule: rule.clone(),
            game: *self,
            width,
            first: opening.len(),
            text: opening + &coins,
        })])
    }
}

/// Rows of coins. A game that is no product has one, in which it is a product with turning one coin.
#[derive(Clone)]
struct Board {
    rule: Rule,
    game: Coins,
    width: usize,
    text: String,
    /// Where the coins are in the text.
    first: usize,
}

impl Board {
    fn coins(&self) -> &str {
        &self.text[self.first..]
    }

    fn height(&self) -> usize {
        self.coins().len().div_ceil(self.width + 1)
    }

    fn down(&self) -> Turning {
        self.game.down.unwrap_or(Turning::UpTo(1))
    }

    /// The column and the row of each head, counted from 1.
    fn heads(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.coins().match_indices('H').map(|(at, _)| (at % (self.width + 1) + 1, at / (self.width + 1) + 1))
    }

    /// The values of the columns and of the rows, up to the last with a head.
    fn values(&self, engines: &mut Engines) -> Result<[Vec<u64>; 2]> {
        let (column, row) = self.heads().fold((0, 0), |last, head| (last.0.max(head.0), last.1.max(head.1)));
        let mut up_to = |turning, last: usize| {
            engines
                .known_values(TableRule::Coins(turning), last)
                .map(|known_values| (0..=last as u64).map(|coin| known_values.at(coin)).collect())
        };
        Ok([up_to(self.game.along, column)?, up_to(self.down(), row)?])
    }

    fn head_values<'a>(&'a self, [along, down]: &'a [Vec<u64>; 2]) -> impl Iterator<Item = u64> + 'a {
        self.heads().map(|(column, row)| product_of_words(along[column], down[row]))
    }

    fn turning(&self, columns: &[usize], rows: &[usize]) -> TermMove {
        let at = |column: usize, row: usize| (row - 1) * (self.width + 1) + column - 1;
        let [mut columns, mut rows] = [columns, rows].map(Vec::from);
        columns.sort_unstable();
        rows.sort_unstable();
        let (start, end) = (at(columns[0], rows[0]), at(columns[columns.len() - 1], rows[rows.len() - 1]) + 1);
        let mut coins = self.coins().as_bytes()[start..end].to_vec();
        rows.iter().for_each(|&row| columns.iter().for_each(|&column| coins[at(column, row) - start] ^= b'H' ^ b'T'));
        let named = |noun: &str, numbers: &[usize]| {
            let noun = format!("{noun}{}", if numbers.len() == 1 { "" } else { "s" });
            (format!("{noun} {}", joined(numbers, " ")), format!("{noun} {}", series(numbers, "and")))
        };
        let (name, words) = match (self.game.down, named("column", &columns), named("row", &rows)) {
            (None, ..) => named("coin", &columns),
            (_, columns, rows) => (format!("{} {}", columns.0, rows.0), format!("{} in {}", columns.1, rows.1)),
        };
        let replacement = String::from_utf8_lossy(&coins).into();
        TermMove {
            heap: None,
            name,
            words: format!("turn {words}"),
            replaced: self.first + start..self.first + end,
            replacement,
            touch: Touch::Cells(
                rows.iter().flat_map(|row| columns.iter().map(move |column| [row - 1, column - 1])).collect(),
            ),
        }
    }
}

/// The coins of one direction that a move names, in rising order.
fn named_coins(mut numbers: Vec<num_bigint::BigUint>, noun: &str, last: usize, turning: Turning) -> Result<Vec<usize>> {
    numbers.sort_unstable();
    let coin = |number: &num_bigint::BigUint| {
        let missing =
            || Error::illegal(format!("there is no {noun} {}: they are numbered from 1 to {last}", brief(number)));
        number.to_usize().filter(|coin| (1..=last).contains(coin)).ok_or_else(missing)
    };
    match numbers.iter().map(coin).collect::<Result<Vec<usize>>>()? {
        coins if coins.is_empty() => Err(Error::illegal(format!("the move names no {noun}"))),
        coins if coins.windows(2).any(|pair| pair[0] == pair[1]) => {
            Err(Error::illegal(format!("a {noun} is named twice")))
        }
        coins if !turning.allows(&coins) => {
            Err(Error::illegal(format!("a move has {}", turning.describe().replace("coin", noun))))
        }
        coins => Ok(coins),
    }
}

impl Term for Board {
    fn rule(&self) -> Rule {
        self.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn game_value(&self, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        let values = self.values(engines)?;
        let value =
            self.head_values(&values).try_fold(0, |xor, value| engines.work.spend(200).map(|()| xor ^ value))?;
        let is_formula = [self.game.along, self.down()].iter().all(|turning| turning.by_formula(1).is_some());
        Ok((GameValue::Value(value.into()), if is_formula { Ground::Formula } else { Ground::Table }))
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let (wanted, each) = match goal {
            Goal::Any { each } => (None, each),
            Goal::Change(change) if change.to_u64().is_some() => (Some((self.values(engines)?, change)), usize::MAX),
            _ => return Ok(()),
        };
        self.heads().try_for_each(|(column, row)| {
            at_most(each, found, |found| {
                self.down().each_set(row, None, &mut engines.work, &mut |rows, work| {
                    // A move changes the value by the product of its columns' xor and its rows' xor.
                    let of_columns = wanted.as_ref().map(|([along, down], change)| {
                        let of_rows = Nimber::from(rows.iter().fold(0, |xor, &row| xor ^ down[row]));
                        (&along[..], of_rows.inverse().and_then(|inverse| (*change * &inverse).to_u64()).unwrap_or(0))
                    });
                    self.game.along.each_set(column, of_columns, work, &mut |columns, work| {
                        work.spend(2000 + 100 * (columns.len() * rows.len()) as u64)?;
                        found(self.turning(columns, rows))
                    })
                })
            })
        })
    }

    fn read_move(&self, typed: &str, _: &mut Engines) -> Result<Vec<TermMove>> {
        let labels: &[&[&str]] = &[&["column", "columns"], &["row", "rows"]];
        let phrase = Phrase::labelled(typed, self.how_to_move(), if self.game.down.is_some() { labels } else { &[] })?;
        let group = |label| {
            Vec::from_iter(phrase.groups.iter().filter(|group| group.0 == label).flat_map(|group| group.1.clone()))
        };
        let is_clear =
            phrase.heap.is_none() && phrase.noun.is_none() && (phrase.is_places() != self.game.down.is_some());
        let (columns, rows) = match self.game.down {
            _ if !is_clear => {
                return Err(
                    Error::illegal("a move here names its coins").with_hint(format!("type {}", self.how_to_move()))
                );
            }
            None => (
                named_coins(
                    phrase.numbers.iter().map(|typed| typed.number.clone()).collect(),
                    "coin",
                    self.width,
                    self.game.along,
                )?,
                vec![1],
            ),
            Some(down) => (
                named_coins(group(0), "column", self.width, self.game.along)?,
                named_coins(group(1), "row", self.height(), down)?,
            ),
        };
        if !self.heads().any(|head| head == (columns[columns.len() - 1], rows[rows.len() - 1])) {
            return Err(Error::illegal("the last coin that a move turns must be a head"));
        }
        Ok(vec![self.turning(&columns, &rows)])
    }

    fn how_to_move(&self) -> &'static str {
        match self.game.down {
            None => "the coins to turn, as in `coin 3` or `coins 4 5`",
            Some(_) => "the columns and the rows of the coins to turn, as in `columns 2 3 row 1`",
        }
    }

    fn components(&self) -> Vec<Component> {
        vec![Component { place: String::new(), term: Box::new(self.clone()) }]
    }

    fn theory(&self, _: bool, engines: &mut Engines) -> Result<Theory> {
        let values = self.values(engines)?;
        let mut step = Step::new(StepKind::Theorem, "Each head is a game of its own").says(
            "Turning a coin twice changes nothing, just as two equal games cancel. So the value is the xor of the values that \
             the heads would have alone, and each of those is the mex over the moves from that head.",
        );
        let first = |noun, values: &[u64]| {
            StepTable::across(
                [noun, "Value"],
                (0..).zip(values).skip(1).take(MOST_COLUMNS).map(|(coin, &value)| [coin, value]),
            )
        };
        step = match self.game.down {
            _ if values[0].len() == 1 => step,
            None => step.shows(first("Coin", &values[0])),
            Some(_) => step
                .says("A head is worth the nim-product of its column's value and its row's.")
                .shows(first("Column", &values[0]))
                .shows(first("Row", &values[1])),
        };
        let step =
            step.says(format!("The xor over the heads is ${}$.", xor_of(self.head_values(&values).map(Into::into))));
        Ok(Theory { steps: vec![step], settles: true })
    }

    fn picture(&self) -> Picture<'_> {
        Picture::Coins(self.coins())
    }
}

pub(crate) const ENTRIES: &[CatalogEntry] = &[
    CatalogEntry {
        name: "turning-turtles",
        title: "Turning Turtles",
        summary: "turn one coin or two",
        rules: "Turn one coin, or two. Coins are H or T, counted from 1, and the rightmost one turned goes from \
                heads to tails. `by` and another coin game make their product, on rows of coins with / between them.",
        examples: &["turning-turtles HTTHH"],
        aliases: &[],
        read: |scanner| read(Turning::UpTo(2), scanner),
    },
    CatalogEntry {
        name: "mock-turtles",
        title: "Mock Turtles",
        summary: "turn up to three coins",
        rules: "Turn one, two or three coins. Coins are H or T, counted from 1, and the rightmost one turned goes \
                from heads to tails. `by` and another coin game make their product, on rows of coins with / between \
                them.",
        examples: &["mock-turtles HTH"],
        aliases: &[],
        read: |scanner| read(Turning::UpTo(3), scanner),
    },
    CatalogEntry {
        name: "turn-up-to",
        title: "Turning at most K coins",
        summary: "turn up to K coins",
        rules: "Turn at least one coin and at most K. `from` comes before the coins. Coins are H or T, counted from \
                1, and the rightmost one turned goes from heads to tails. `by` and another coin game make their \
                product, on rows of coins with / between them.",
        examples: &["turn-up-to 5 from HHTH"],
        aliases: &[],
        read: |scanner| read(read_most(scanner)?, scanner),
    },
    CatalogEntry {
        name: "ruler",
        title: "Ruler",
        summary: "turn any coins side by side",
        rules: "Turn any number of coins that lie side by side. Coins are H or T, counted from 1, and the rightmost \
                one turned goes from heads to tails. `by` and another coin game make their product, on rows of coins \
                with / between them.",
        examples: &["ruler HHTH", "ruler by mock-turtles HTH/TTH"],
        aliases: &[],
        read: |scanner| read(Turning::Ruler, scanner),
    },
];
