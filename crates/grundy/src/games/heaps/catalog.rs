//! The named games on heaps, each of which is just a code.

use super::{named, of_pins, shared, subtraction, take_and_break};
use crate::base::error::Result;
use crate::games::typed;
use crate::model::entry::CatalogEntry;
use crate::model::rule::Rule;
use crate::syntax::{self, Scanner, Take};

fn read_take(scanner: &mut Scanner) -> Result<Rule> {
    Ok(match syntax::take_rule(scanner)? {
        Take::Constants(amounts) => subtraction(amounts),
        Take::Typed(program) => typed::rule(program),
    })
}

pub(crate) const ENTRIES: &[CatalogEntry] = &[
    CatalogEntry {
        name: "nim",
        title: "Nim",
        summary: "take any number from one heap",
        rules: "Take any positive number of tokens from one heap. A heap's value is its size, so the player to \
                move loses exactly when the sizes xor to 0.",
        examples: &["nim 11 7 5", "nim 27 18 4"],
        aliases: &[],
        read: |_| shared!(named("nim", "0.[3]")),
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
        read: read_take,
    },
    CatalogEntry {
        name: "dawsons-chess",
        title: "Dawson's Chess",
        summary: "take a token with its neighbours",
        rules: "Take one token from a row together with its neighbours, which may split the row in two. Its \
                code is 0.137.",
        examples: &["dawsons-chess 52"],
        aliases: &["dawsonchess"],
        read: |_| shared!(named("dawsons-chess", "0.137")),
    },
    CatalogEntry {
        name: "dawsons-kayles",
        title: "Dawson's Kayles",
        summary: "knock down two pins side by side",
        rules: "Knock down exactly two pins that stand side by side, which may split a row in two. Its code \
                is 0.07.",
        examples: &["dawsons-kayles 16"],
        aliases: &["dawsonkayles"],
        read: |_| shared!(of_pins("dawsons-kayles", "0.07")),
    },
    CatalogEntry {
        name: "officers",
        title: "Officers",
        summary: "take one token, and leave one or two heaps",
        rules: "Take one token from a heap, and leave the rest as one or two non-empty heaps. Its code is 0.6. \
                No period is known.",
        examples: &["officers 20 9"],
        aliases: &[],
        read: |_| shared!(named("officers", "0.6")),
    },
    CatalogEntry {
        name: "lasker",
        title: "Lasker's Nim",
        summary: "take any number, or split a heap in two",
        rules: "Take any positive number of tokens from one heap, or take none and split it into two non-empty \
                heaps. Its code is 4.[3].",
        examples: &["lasker 1 2 3"],
        aliases: &["laskers", "laskersnim", "laskernim"],
        read: |_| shared!(named("lasker", "4.[3]")),
    },
    CatalogEntry {
        name: "grundys-game",
        title: "Grundy's game",
        summary: "split a heap into two unequal heaps",
        rules: "Split one heap into two non-empty heaps of different sizes. Its code is 4!.0. No period is known.",
        examples: &["grundys-game 13"],
        aliases: &["grundy", "grundys", "grundygame"],
        read: |_| shared!(named("grundys-game", "4!.0")),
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
        read: |scanner| syntax::code(scanner).map(take_and_break),
    },
];
