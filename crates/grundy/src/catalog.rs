//! Every game, once. The parser, the help and the tests all read this list.

use crate::Rule;
use crate::error::{Error, Result};
use crate::games::coins::{self, Turning};
use crate::games::graphs::{digraph, hackenbush, kayles as on_graphs};
use crate::games::{chomp, classic, cram, heaps, kayles, treblecross};
use crate::notation::{self, Scanner};
use crate::words::brief;

/// A game, or a family of games, that the notation knows.
#[derive(Debug)]
#[non_exhaustive]
pub struct CatalogEntry {
    /// The name to look it up by. It also begins a position, except for codes and arrow rules.
    pub name: &'static str,
    /// The name in books.
    pub title: &'static str,
    /// One line on what a move is.
    pub summary: &'static str,
    /// The rules and the notation, in a paragraph.
    pub rules: &'static str,
    /// Positions in the notation.
    pub examples: &'static [&'static str],
    /// Other names, with letters alone.
    aliases: &'static [&'static str],
    /// Reads what follows the name, up to the start.
    read: fn(&mut Scanner) -> Result<Rule>,
}

/// Every game.
///
/// ```
/// for example in grundy::catalog().iter().flat_map(|game| game.examples) {
///     assert_eq!(example.parse::<grundy::Position>()?.to_string(), *example);
/// }
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn catalog() -> &'static [CatalogEntry] {
    CATALOG
}

impl CatalogEntry {
    /// Looks up a game by any spelling of its name.
    pub fn find(name: &str) -> Result<&'static Self> {
        Self::named(name).ok_or_else(|| Self::unknown(name).at(0..name.len()))
    }

    /// Case, spaces and punctuation make no difference.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        CATALOG.iter().find(|entry| entry.names().any(|known| letters(known).eq(letters(name))))
    }

    pub(crate) fn unknown(name: &str) -> Error {
        let typed: String = letters(name).take(40).collect();
        let likeness = |known| strsim::jaro_winkler(&typed, &letters(known).collect::<String>());
        let scores = CATALOG.iter().flat_map(|entry| entry.names().map(move |known| (likeness(known), entry.name)));
        let hint = match scores.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((score, name)) if score > 0.75 => format!("did you mean `{name}`?"),
            _ => "a game is a name such as `nim` or `kayles`, a set such as `take 1,3,4`, or a code such as `0.137`"
                .into(),
        };
        Error::input(0..0, format!("there is no game named `{}`", brief(name))).with_hint(hint)
    }

    pub(crate) fn read(&self, scanner: &mut Scanner) -> Result<Rule> {
        (self.read)(scanner)
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> + '_ {
    name.chars().map(notation::plain).filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

const CATALOG: &[CatalogEntry] = &[
    CatalogEntry {
        name: "nim",
        title: "Nim",
        summary: "take any number from one heap",
        rules: "Take any positive number of tokens from one heap. A heap's value is its size, so the player to \
                move loses exactly when the sizes xor to 0.",
        examples: &["nim 11 7 5", "nim 27 18 4"],
        aliases: &[],
        read: |_| heaps::named("nim", "0.[3]"),
    },
    CatalogEntry {
        name: "take",
        title: "Subtraction games",
        summary: "take one of a set of amounts, or all but a set",
        rules: "Take one of the listed amounts from one heap. A range such as 1..6 includes both ends. After \
                `all but`, any positive amount that is not listed may be taken. `from` comes before the heaps. An \
                amount may be a formula in the heap n, or squares, cubes, primes, fibonacci, triangular, powers(b) \
                or divisors(e). After `if` comes a condition on n and the amount k.",
        examples: &[
            "take 1..6 from 31",
            "take 1,3,4 from 10 20",
            "take all but 2,3,7 from 50",
            "take squares from 29 17",
            "take divisors(n) if k<n from 96",
            "take 1..n/2 from 40",
        ],
        aliases: &["subtract", "subtraction"],
        read: notation::take,
    },
    CatalogEntry {
        name: "kayles",
        title: "Kayles",
        summary: "knock down one pin, or two side by side",
        rules: "Knock down one pin, or two that stand side by side, which may split a row in two. Give the \
                lengths of the rows, or after `row` the pins themselves: 1 for standing and 0 for down. Pins \
                are counted from 1. Its code is 0.77.",
        examples: &["kayles 1 11", "kayles row 1011111111111"],
        aliases: &[],
        read: |_| kayles::rule(),
    },
    CatalogEntry {
        name: "dawsons-chess",
        title: "Dawson's Chess",
        summary: "take a token with its neighbours",
        rules: "Take one token from a row together with its neighbours, which may split the row in two. Its \
                code is 0.137.",
        examples: &["dawsons-chess 52"],
        aliases: &["dawsonchess"],
        read: |_| heaps::named("dawsons-chess", "0.137"),
    },
    CatalogEntry {
        name: "dawsons-kayles",
        title: "Dawson's Kayles",
        summary: "knock down two pins side by side",
        rules: "Knock down exactly two pins that stand side by side, which may split a row in two. Its code \
                is 0.07.",
        examples: &["dawsons-kayles 16"],
        aliases: &["dawsonkayles"],
        read: |_| heaps::of_pins("dawsons-kayles", "0.07"),
    },
    CatalogEntry {
        name: "officers",
        title: "Officers",
        summary: "take one token, and leave one or two heaps",
        rules: "Take one token from a heap, and leave the rest as one or two non-empty heaps. Its code is 0.6. \
                No period is known.",
        examples: &["officers 20 9"],
        aliases: &[],
        read: |_| heaps::named("officers", "0.6"),
    },
    CatalogEntry {
        name: "lasker",
        title: "Lasker's Nim",
        summary: "take any number, or split a heap in two",
        rules: "Take any positive number of tokens from one heap, or take none and split it into two non-empty \
                heaps. Its code is 4.[3].",
        examples: &["lasker 1 2 3"],
        aliases: &["laskers", "laskersnim", "laskernim"],
        read: |_| heaps::named("lasker", "4.[3]"),
    },
    CatalogEntry {
        name: "grundys-game",
        title: "Grundy's game",
        summary: "split a heap into two unequal heaps",
        rules: "Split one heap into two non-empty heaps of different sizes. Its code is 4!.0. No period is known.",
        examples: &["grundys-game 13"],
        aliases: &["grundy", "grundys", "grundygame"],
        read: |_| heaps::named("grundys-game", "4!.0"),
    },
    CatalogEntry {
        name: "treblecross",
        title: "Treblecross",
        summary: "make three crosses in a row",
        rules: "Put a cross in an empty cell of a strip. Whoever makes three in a row wins the whole game, even \
                in a sum. Give the length of an empty strip, or after `row` the cells themselves: X for a cross \
                and . for empty. Cells are counted from 1. An empty strip of n >= 3 cells plays as heap n+2 of \
                0.007. A shorter one is just filled.",
        examples: &["treblecross 10", "treblecross row ..X...."],
        aliases: &[],
        read: |_| treblecross::rule(),
    },
    CatalogEntry {
        name: "wythoff",
        title: "Wythoff's game",
        summary: "take from one heap, or equally from both",
        rules: "There are two heaps. Take any number from one, or the same number from both. A theorem gives the \
                outcome and the winning moves at any size. The value takes a search.",
        examples: &["wythoff 10 6", "wythoff 10 7"],
        aliases: &["wythoffs", "wythoffsgame"],
        read: |_| classic::wythoff::rule(),
    },
    CatalogEntry {
        name: "fibonacci-nim",
        title: "Fibonacci Nim",
        summary: "take at most twice the last move",
        rules: "The first move takes any number from the heap but not all. Each later one takes at most twice as \
                many as the move before. `limit` gives the most that may be taken now. A theorem gives the outcome \
                and the winning moves at any size. The value takes a search.",
        examples: &["fibonacci-nim 48", "fibonacci-nim 40 limit 6"],
        aliases: &[],
        read: |_| classic::fibonacci::rule(),
    },
    CatalogEntry {
        name: "euclid",
        title: "Euclid",
        summary: "subtract a multiple, until a number is 0",
        rules: "There are two numbers. Take a positive multiple of the smaller from the larger. The game ends when \
                one is 0.",
        examples: &["euclid 25 7"],
        aliases: &["euclids", "euclidsgame"],
        read: |_| classic::euclid::rule(false),
    },
    CatalogEntry {
        name: "grossman",
        title: "Grossman's game",
        summary: "subtract a multiple, and stay positive",
        rules: "As in Euclid, take a positive multiple of the smaller number from the larger. Both must stay \
                positive, so the game ends when they are equal.",
        examples: &["grossman 25 7"],
        aliases: &["grossmans", "grossmansgame"],
        read: |_| classic::euclid::rule(true),
    },
    CatalogEntry {
        name: "staircase",
        title: "Staircase Nim",
        summary: "move coins down one stair",
        rules: "Move any number of coins from one stair to the one below. Give the coins on each stair, from the \
                lowest. Stair 1 is the floor, and coins there stay.",
        examples: &["staircase 0 2 1"],
        aliases: &["staircasenim"],
        read: |_| Ok(classic::staircase::rule()),
    },
    CatalogEntry {
        name: "moore",
        title: "Moore's Nim",
        summary: "take from at most K heaps",
        rules: "Take any positive numbers from at least one heap and at most K. `from` comes before the heaps. A \
                theorem gives the outcome and the winning moves at any size. The value takes a search.",
        examples: &["moore 2 from 3 5 7"],
        aliases: &["moores", "mooresnim", "moorenim"],
        read: classic::moore::read,
    },
    CatalogEntry {
        name: "welter",
        title: "Welter's game",
        summary: "move a coin to any lower free square",
        rules: "Coins lie on a strip of squares, counted from 0, with at most one on each. Move one to any lower \
                square that is free. It may pass other coins.",
        examples: &["welter 1 4 9"],
        aliases: &["welters", "weltersgame"],
        read: |_| Ok(classic::welter::rule()),
    },
    CatalogEntry {
        name: "silver-dollar",
        title: "The silver dollar game",
        summary: "slide a coin down, without passing another",
        rules: "Coins lie on a strip of squares, counted from 0, with at most one on each. Slide one to a lower \
                square, without reaching or passing another. This is the game without the dollar.",
        examples: &["silver-dollar 2 5 9"],
        aliases: &[],
        read: |_| Ok(classic::silver_dollar::rule()),
    },
    CatalogEntry {
        name: "turning-turtles",
        title: "Turning Turtles",
        summary: "turn one coin or two",
        rules: "Turn one coin, or two. Coins are H or T, counted from 1, and the rightmost one turned goes from \
                heads to tails. `by` and another coin game make their product, on rows of coins with / between them.",
        examples: &["turning-turtles HTTHH"],
        aliases: &[],
        read: |scanner| coins::read(Turning::UpTo(2), scanner),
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
        read: |scanner| coins::read(Turning::UpTo(3), scanner),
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
        read: |scanner| coins::read(coins::read_most(scanner)?, scanner),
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
        read: |scanner| coins::read(Turning::Ruler, scanner),
    },
    CatalogEntry {
        name: "cram",
        title: "Cram",
        summary: "put a domino on two free cells",
        rules: "Put a domino on two free cells that are side by side, either way round. Give a rectangle, or after \
                `board` its rows, with . for a free cell, # or x for a blocked one, and / between rows. A cell is \
                (row,column), counted from 1.",
        examples: &["cram 3x4", "cram board ..#/.../#.."],
        aliases: &[],
        read: |_| Ok(cram::rule()),
    },
    CatalogEntry {
        name: "chomp",
        title: "Chomp",
        summary: "eat a corner of a bar",
        rules: "Eat a cell, with all those below it and to its right. The top left cell is poisoned, and may not be \
                eaten. Give a rectangle, or after `rows` their lengths. A cell is (row,column), counted from 1.",
        examples: &["chomp 4x6", "chomp rows 3 1 1"],
        aliases: &[],
        read: |_| Ok(chomp::rule()),
    },
    CatalogEntry {
        name: "node-kayles",
        title: "Node Kayles",
        summary: "take a vertex with its neighbours",
        rules: "Take a vertex, with all its neighbours. A graph is `edges 1-2 2-3`, `file PATH`, `graph6 TEXT`, or \
                one of `path N`, `cycle N`, `complete N`, `star N`, `grid RxC`, `queens RxC` and `petersen`, \
                numbered from 0.",
        examples: &["node-kayles grid 3x3", "node-kayles edges a-b b-c c-a c-d e"],
        aliases: &[],
        read: |_| Ok(on_graphs::on_nodes()),
    },
    CatalogEntry {
        name: "arc-kayles",
        title: "Arc Kayles",
        summary: "take an edge with its ends",
        rules: "Take an edge, with both its ends and so with every edge at them. The graph is given as for Node \
                Kayles.",
        examples: &["arc-kayles petersen", "arc-kayles path 6"],
        aliases: &[],
        read: |_| Ok(on_graphs::on_arcs()),
    },
    CatalogEntry {
        name: "hackenbush",
        title: "Green Hackenbush",
        summary: "cut an edge, and what it held falls",
        rules: "Cut an edge. Whatever no longer reaches the ground falls away. The graph is given as for Node \
                Kayles, and may have loops and parallel edges. The ground is vertex 0, or the vertices named after \
                `ground`.",
        examples: &["hackenbush edges 1-2 2-3 2-4 4-5 ground 1", "hackenbush edges 0-1 1-2 2-0 2-3"],
        aliases: &["greenhackenbush"],
        read: |_| Ok(hackenbush::rule()),
    },
    CatalogEntry {
        name: "digraph",
        title: "Tokens on a directed graph",
        summary: "slide a token along an edge",
        rules: "Slide one token along an edge, from its first end to its second. Tokens do not block each other. The \
                graph is given as for Node Kayles, and `at` names the vertex of each token. With cycles, play may \
                never end, and that is a draw.",
        examples: &["digraph edges a-b b-c a-c c-d at a c", "digraph edges a-b b-a b-c a-c c-d at c d"],
        aliases: &[],
        read: |_| Ok(digraph::rule()),
    },
    CatalogEntry {
        name: "code",
        title: "Take-and-break codes",
        summary: "octal and hexadecimal games, such as 0.137",
        rules: "Digit j after the point governs removing j tokens from a heap. Its bit i says that the rest may \
                be left as exactly i non-empty heaps: 1 for none, 2 for one, 4 for two, 8 for three. The digit \
                before the point removes nothing. Digits run 0-9 and A-V, and those in brackets repeat for ever. \
                After a digit, ! asks that the parts all differ, ? that they are not all equal, and = that they \
                are equal. {2,3} lists numbers of parts, and {2+} means two or more.",
        examples: &["0.137 52", "0.3F 20", "0.3[37] 12", "4!.0 9", "{2+}=.0 12 15"],
        aliases: &["octal", "hexadecimal", "takeandbreak"],
        read: |scanner| notation::code(scanner).map(heaps::take_and_break),
    },
    CatalogEntry {
        name: "rule",
        title: "Rules that you type",
        summary: "any game on a number or a tuple",
        rules: "Name a number or a tuple, and after `->` list what it may become, with `|` between the moves. A move \
                may have loops, as in `for k in 1..n`, and then a condition after `if`. Square brackets hold \
                independent parts. A result with a negative number is no move. `rule FILE` reads a rule from a file, \
                and --let K=2 gives a name a value.",
        examples: &[
            "n -> n-1 | n/2 if n>0 from 20",
            "n -> [a, n-a] for a in 1..(n-1)/2 from 20",
            "(a,b) -> (a-k,b) for k in 1..a | (a,b-k) for k in 1..b | (a-k,b-k) for k in 1..a from (10,7)",
        ],
        aliases: &["arrow"],
        read: notation::rule_file,
    },
];
