//! Words that people write are read as they mean them, refused, or noted.

use proptest::prelude::*;
use proptest::sample::select;

use super::{assert_refused, assert_same};
use crate::engine::heap::naive::any_code;
use crate::syntax::count_checked;
use crate::{Parser, Rule, Solver, catalog};

#[test]
fn or_and_and_between_amounts_make_a_list() {
    assert_same(&[
        (
            "take 1,3,4 from 7",
            &[
                "take 1, 3 or 4 from 7",
                "take 1, 3, or 4 from 7",
                "take 1 or 3 or 4 from 7",
                "take 1, 3 and 4 from 7",
                "take 1 AND 3 OR 4 from 7",
                "take 1 3 or 4 from 7",
                "take (1, 3 or 4) from 7",
                "take {1 or 3-4} from 7",
                "take 1 or 3 to 4 from 7",
                "take 1 or 2^2-1 or 4 from 7",
            ],
        ),
        ("take all but 2,3 from 7", &["take all but 2 or 3 from 7", "take all except 2 and 3 from 7"]),
        ("take 2,1000000000000000000000000 from 7", &["take 10^24 or 2 from 7"]),
        ("take 1,n/2 from 4", &["take 1 or n/2 from 4", "take (1 or n/2) from 4", "take 1, or n/2 from 4"]),
        ("take n/2,n/3 from 9", &["take n/2 or n/3 from 9", "take n/2 and n/3 from 9"]),
        ("take n,1 from 9", &["take n or 1 from 9"]),
        ("take n/2,1,2 from 9", &["take n/2 or 1 or 2 from 9"]),
        (
            "take 1..3,n/2 from 9",
            &["take 1..3 or n/2 from 9", "take 1-3 or n/2 from 9", "take at most 3 or n/2 from 9"],
        ),
        ("take 1,3..n/2 from 9", &["take 1 or 3..n/2 from 9"]),
        ("take squares to 20,3 from 9", &["take squares to 20 or 3 from 9", "take squares up to 20 and 3 from 9"]),
        ("take 1,primes,divisors(n) from 9", &["take 1 or primes or divisors(n) from 9"]),
        ("n -> n-k for k in 2,5 from 9", &["n -> n-k for k in 2 or 5 from 9", "n -> n-k for k in {2 and 5} from 9"]),
        ("n -> k for k in 0,n/2 if n>0 from 9", &["n -> k for k in 0 or n/2 if n>0 from 9"]),
        // Here every operand has an effect, so the words are Python's.
        ("take n/2 or 1 from 9", &[]),
        ("take 1..n/2 or 1 from 9", &[]),
        ("take n-1000 or 1 from 9", &[]),
        ("take n>5 and 1 or 2 from 9", &[]),
        ("take n%2 and 1 or 2 from 9", &[]),
    ]);
    let bound = |text: &str| Parser::new().bind("A=2,B=5").unwrap().rule(text).unwrap().to_string();
    assert_eq!([bound("take A or B"), bound("take A>B and 1 or 3")], ["take 2,5", "take 3"]);
    assert_eq!(bound("take A<B and n/2"), "take (1 and n/2)+0");
}

#[test]
fn the_spellings_of_books_and_other_tools() {
    assert_same(&[
        (
            "take 1..6 from 31",
            &[
                "take 1 to 6 from 31",
                "Remove at most 6 from 31",
                "subtract up to 6 from 31",
                "take between 1 and 6 from 31",
            ],
        ),
        ("take 2..5 from 9", &["take 2 up to 5 from 9", "take at least 2 and at most 5 from 9"]),
        ("take 2..n/2 from 9", &["take 2 up to n/2 from 9"]),
        ("take 1..3,7 from 9", &["take 7 or up to 3 from 9"]),
        ("take 1..n/2 from 9", &["take up to n/2 from 9", "remove 1 to n/2 from 9", "take at most n/2 from 9"]),
        (
            "take 1,3 from 4",
            &[
                "S(1,3) from 4",
                "S({1,3}) from 4",
                "S = {1, 3} from 4",
                "S(\\{1,3\\}) from 4",
                "Subtraction([1,3]) from 4",
                "take \\{1,3\\} from 4",
                "\\{1,3\\} from 4",
            ],
        ),
        ("0.77 5", &["octal(0.77) 5", "TakeAndBreak(\"0.77\") 5", "Octal( '.77' ) 5", "octal 0.77 5"]),
        ("0.[3] 5", &["octal(0.(3)) 5"]),
        ("S.7 5", &[]),
        ("nim 2 + nim 1 + nim 1024", &["*2 + * + ∗2^10"]),
        ("nim 6 2", &["Nim({6, 2})", "nim([6 2])"]),
    ]);
}

#[test]
fn hints_lead_to_the_game_that_was_meant() {
    assert_refused(&[
        ("«misere» nim 2 2", "--misere"),
        ("«Misère» Nim 2 2", "--misere"),
        ("nim 2 2 «misere»", "--misere"),
        ("take a «square» number from 29", "`take squares`"),
        ("take «k»^2 from 29", "`take squares`"),
        ("take perfect «squares» from 29", "`take squares`"),
        ("take prime «numbers» from 29", "`take primes`"),
        ("take powers «of» 2 from 29", "`take powers(2)`"),
        ("take an «odd» number from 29", "k%2==1"),
        ("take 3 or «more» from 29", "`take 3..n`"),
        ("take 2 and «at most 5» from 29", "both its ends"),
        ("take 2, 4, «up to 10» from 29", "both its ends"),
        ("take 1 «through» 3 from 29", "`1..6`"),
        ("take «from» 1 to 3 from 29", "amounts come first"),
        ("take 1..6 «but» not 3 from 29", "k!=3"),
        ("take 1..n if k«|n» from 9", "`n%k==0`"),
        ("n -> n-d for d in 1..n if «d|n» from 9", "`n%d==0`"),
        ("take 1 or 2 «stones» from 29", "without a noun"),
        ("take 1,4,9,16,«...» from 29", "`take squares`"),
        ("take 2,3,5,7,«…» from 29", "`take primes`"),
        ("take 1,3,9,«...» from 29", "`take powers(3)`"),
        ("take 1,2,«...»,6 from 29", "`take 1..6`"),
        ("take 2,4,6,«...» from 29", "`take 2..n if k%2==0`"),
        ("take «1 & 3» from 9", "commas"),
        ("take 1 «|» 3 from 9", "commas"),
        ("take 1, 3 or «from» 9", "an amount"),
        ("S(1,3) «4»", "`from`"),
        ("n «-->» n-1 from 3", "one dash"),
        ("heaps h «from» 3", "an arrow"),
        ("n -> n-1«,» n-2 from 3", "`|` between moves"),
        ("n -> «{n-1, n-2}» from 3", "`|` between moves"),
        ("n -> «n-{1,2}» from 3", "for k in 1,2"),
        ("n -> n-1 if n>0 or «n-2 if» n>1 from 3", "`|` between moves"),
        ("(a,b) -> «(a-1,b) or (a,b-1)» from (3,3)", "`|` between moves"),
    ]);
}

#[test]
fn rules_that_may_have_been_meant_another_way_get_a_note() {
    let notes = |text: &str| text.parse::<Rule>().unwrap().notes().join("\n");
    for (text, said) in [
        ("n -> n-1 or n-2", "`n-1 | n-2`"),
        ("n -> n-1 and n-2", "`[n-1, n-2]`"),
        ("(a,b) -> (a-1 or a-2, b)", "`|`"),
        ("n -> n-(1 or 2)", "for k in 1, 2"),
        ("n -> (n-1 | n-2)", "bitwise"),
        ("n -> n-(1|2)", "bitwise"),
        ("set s -> s-{1} | {v+1} for v in s", "`(s-{1} | {v+1})`"),
        ("take n/2 or 1", "`n/2, 1`"),
        ("take n/2 or n/3", "as a list"),
        ("take 1..n if k==1 or 2", "`k==1 or k==2`"),
        ("take 1..n if k!=1 or 2", "`k!=1 and k!=2`"),
        ("take 1..n if k==1 or n/2", "`k==1 or k==n/2`"),
        ("take 1..n if k!=1 or k!=2", "always true"),
        ("take 1..n if k==1 and k==2", "never true"),
        ("(a,b) -> (a-1,b) if a or b>2", "`a>2 or b>2`"),
        ("take 1..n if k = 1 mod 3", "`k%3`"),
        ("take 1 mod 3", "k%3==1"),
        ("take n^2", "`take squares`"),
        ("take n*(n+1)/2", "`take triangular`"),
        ("take 2^n", "`take powers(2)`"),
        ("take 2*n-1", "k%2==1"),
        ("take 1-n", "`1..n`"),
        ("take n<=3", "after `if`"),
        ("take 1+2", "commas"),
        ("take 1..2/3*n", "`2*n/3`"),
        ("take 1..n*(2/3)", "`2*n/3`"),
        ("take 1..n^(1/2)", "isqrt"),
        ("take 1..n^1/2", "isqrt"),
        ("take [1,6]", "`1..6`"),
        ("take [1,n/2]", "`1..n/2`"),
        ("take 2,4..10", "`2..10 if k%2==0`"),
        ("take 2, up to n/2", "starts at 1"),
        ("take 1..6, all but 3", "k!=3"),
        ("take 1..n if (k|n)", "`n%k==0`"),
        ("n -> n-1 if 3|n-1", "`(n-1)%3==0`"),
        ("n -> [n-1, n-2]", "all at once"),
        ("n -> [n-k for k in 1..3]", "all at once"),
        ("(a,b) -> [(a-1,b), (a,b-1)]", "all at once"),
        ("n -> n-1 / n-2", "between moves"),
        ("n -> -1 | -2", "`n-2`"),
        ("take 1..6 31", "`31`"),
        ("take 1, 3 or 4 10 20", "`10 20`"),
    ] {
        assert!(notes(text).contains(said), "{text}: {}", notes(text));
    }
    for plain in [
        "take 1 3 4",
        "take 1, 3 or 4",
        "take 1..3 5..7",
        "take 2^10-1",
        "take [1, 6]",
        "take [1,2]",
        "take 1,3..5",
        "n -> [k, n-k] for k in 1..n-1",
        "(a,b) -> [(k,b), (a-k,b)] for k in 1..a-1",
        "n -> n/2 if n | n-1",
        "take 1..n if k==1 or k==4",
        "take 1..n if n%2 or k>2",
        "take 1..n if not k%2 and k<n",
        "take n>5 and 1 or 2",
        "take 10-n, n, n-1",
        "m -> ((m >> k) | (m & (2^(k-1) - 1))) for k in 1..bit_length(m)",
        "list h -> h[1:] if h and h[0]>0",
    ] {
        assert_eq!(notes(plain), "", "{plain}");
    }
}

#[test]
fn a_list_of_pins_is_told_from_lengths() {
    let notes = |text: &str| text.parse::<crate::Position>().unwrap().notes().concat();
    assert!(notes("kayles [1, 1, 0, 1]").contains("`row`"));
    assert_eq!(notes("kayles 1 1 1") + &notes("kayles 2 0 1"), "");
}

#[test]
fn the_words_of_a_rule_do_not_echo_a_meaning_that_it_lacks() {
    for (text, echo) in
        [("n -> n-1 or n-2", "n-1 or n-2"), ("take n/2 or 1", "n/2 or 1"), ("take 1..n if k==1 or 2", "or 2 (")]
    {
        let words = text.parse::<Rule>().unwrap().describe();
        assert!(!words.contains(echo) && !words.ends_with("or 2"), "{words}");
    }
}

fn any_rule() -> impl Strategy<Value = String> {
    let items = "1;2;3;4;7;12;1..3;4..9;n;n/2;n/3;n-1;n-2;1..n/2;n/2..n;squares;primes to 7;divisors(n);n%3;n&5";
    let set =
        || prop::collection::vec(select(Vec::from_iter(items.split(';'))), 1..4).prop_map(|items| items.join(","));
    let constants = prop::collection::vec(1..15u32, 1..6).prop_map(|amounts| format!("{amounts:?}"));
    let guard = select(vec!["", "", " if k<n", " if k==1 or k>3"]);
    let names = Vec::from_iter(catalog().iter().map(|game| game.name.to_owned()));
    prop_oneof![
        3 => (select(vec!["", "", "all but "]), constants).prop_map(|(but, set)| format!("take {but}{set}")),
        3 => (set(), guard).prop_map(|(set, guard)| format!("take {set}{guard}")),
        1 => (set(), set()).prop_map(|(first, second)| format!("take {first}, all but {second}")),
        2 => any_code().prop_map(|code| code.to_string()),
        1 => prop::collection::vec(select(vec!['0', '3']), 1..8).prop_map(|digits| format!("0.{}3", String::from_iter(digits))),
        1 => select(names),
    ]
}

/// The whole sentence, and each piece of it that someone might copy.
fn copies(words: &str) -> Vec<String> {
    let sentence = words.split(" (the same game").next().unwrap_or_default();
    let amounts = sentence.split_once("where k is ").map(|(_, amounts)| format!("take {amounts}"));
    [words.into(), sentence.into(), sentence.replace(" from one heap", "")].into_iter().chain(amounts).collect()
}

#[test]
fn a_rule_in_words_typed_back_is_the_same_game_or_is_refused() {
    let values = |rule: &Rule| Solver::default().values(rule, 40).map(|values| Vec::from_iter(values.iter()));
    let read_back = count_checked(1500, any_rule(), |text| {
        let Ok(rule) = text.parse::<Rule>() else { return false };
        let mut was_read = false;
        for (place, typed) in copies(&rule.describe()).into_iter().enumerate() {
            // In a piece such as `n/2 or 1`, Python's `or` is a fair reading, which the note points out.
            let Some(again) =
                typed.parse::<Rule>().ok().filter(|again| place < 3 || !again.notes().concat().contains("Python"))
            else {
                continue;
            };
            assert_eq!(values(&again), values(&rule), "`{rule}` typed back as `{typed}` is `{again}`");
            was_read = true;
        }
        was_read
    });
    assert!(read_back > 400, "{read_back}");
}
