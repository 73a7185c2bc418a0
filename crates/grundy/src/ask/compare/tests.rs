use proptest::prelude::*;

use crate::engine::heap::naive::seeded;
use crate::{Listing, Parser, Reference, Rule, Solver};

fn entries(text: &str) -> Vec<(u64, u64)> {
    text.parse::<Listing>().unwrap_or_else(|error| panic!("{text:?}: {error}")).entries().collect()
}

#[test]
fn tables_read_the_same_however_they_were_saved() {
    let saved = [
        "# A000000\n999 7\n1000 0\n1001 1200\n",
        "999\t7\r\n1000  0 # a loss\r\n\r\n1001 1200\x1a",
        "999 7\r1000 0\r1001 1200",
        "heap,value\n999,7\n1000,0\n1001,1200\n",
        "\u{feff}sep=;\nKayles, 2 pins;;\n;;\nn;G(n);\n999;7,0;\n1.000;0,00;\n1.001;1.200;\n;;\n",
        "\"Heap\",\"Nim-value\"\n\"999\",\"7\"\n\"1,000\",\"0\"\n\"1,001\",\"1,200\"\n",
        "n\tsg\n999\t7\n1 000\t0\n1\u{a0}001\t1\u{202f}200\n",
        ",heap,value\n0,999,7.0\n1,1000,0.0\n2,1001,1.2E+03\n",
        "value,note,heap\n1200,\"big, odd\",1001\n0,,1000\n7,x,999\n",
        ",,\n,Pile,Result\n,999,7\n,1000,0\n,1001,1200\n",
        "Haufen;Wert\n999;7\n1000;0\n1001;1200\n1001;1200\n",
        "```\n| n | G(n) |\n|--:|--:|\n| 999 | 7 |\n| 1000 | 0 |\n| 1001 | 1200 |\n```\n",
        "n,999,1000,1001\nG(n),7,0,1200\n",
        "(999, 7)\n(1000, 0)\n(1001, 1200)\n",
        "999: 7\n1000: 0\n1001: 1200\n",
    ];
    for text in saved {
        assert_eq!(entries(text), [(999, 7), (1000, 0), (1001, 1200)], "{text:?}");
    }
}

#[test]
fn bare_lists_start_at_zero() {
    let saved = [
        "0, 1, 2, 3, 1, 4, 3\n",
        "[0,1,2,3,1,4,3]",
        "0 1 2 3 1 4 3",
        "0;1;2;3;1;4;3;;",
        "0,1,2,\n3,1,4,\n3",
        "0 1 2 3\n1 4 3\n",
        "value\n0\n1\n2\n3\n1\n4\n3\n",
        "[\n 0,\n 1,\n 2,\n 3,\n 1,\n 4,\n 3\n]",
        "Kayles\n0,\n1,\n2,\n3,\n1,\n4,\n3,\n",
        "G 0 1 2 3 1 4 3",
    ];
    for text in saved {
        assert!(entries(text).into_iter().eq((0..).zip([0, 1, 2, 3, 1, 4, 3])), "{text:?}");
        assert!(text.parse::<Listing>().unwrap().is_bare());
    }
}

#[test]
fn a_doubtful_file_gets_a_message_that_names_the_cause() {
    let table = [
        ("", "no line of numbers"),
        ("heap,value\n", "no line of numbers"),
        ("heap,value\n0,\n1,\n", "line 2: a value is missing"),
        ("PK\x03\x04", "not a text file"),
        ("0,0\n1,\n2,2\n", "line 2: a value is missing"),
        ("0,0\n,1\n2,2\n", "line 2: a heap is missing"),
        ("0,0\n1,#N/A\n2,2\n", "line 2: the value `#N/A` is not a number"),
        ("0\n#REF!\n2\n", "line 2"),
        ("NaN\n1\n2\n", "line 1"),
        ("x0,0\n1,1\n2,2\n", "line 1"),
        ("heap,value\nabout 0,0\n1,1\n", "line 2: `about 0`"),
        ("heap,value\n,0\n1,1\n", "line 2: a heap is missing"),
        ("value\nabout 0\n1\n", "line 2: `about`"),
        ("value\n#N/A\n1\n", "line 2: `#N/A`"),
        ("0, 1, x, 3", "`x` is not a number"),
        ("0 0\n1 -1\n", "negative"),
        ("0 0\n1 1.5\n", "not a whole number"),
        ("0 0\n1 1\nTotal 1\n", "line 3"),
        ("0 0\n1 1\n0 2\n", "heap 0 has two values, on lines 1 and 3"),
        ("1.000\n2.000\n", "thousands or decimals"),
        ("998,1\n999,2\n1,000,3\n", "line 3"),
        ("heap,value\n1,000,3\n1,001,3\n", "line 2"),
        ("0,5,1\n1,6,1\n2,7,0\n", "a table or one long list"),
        ("0 1 2 3\n0 1 0 1\n", "a table or one long list"),
        ("n,a,b\n0,5,1\n1,6,1\n", "which of `n`, `a` and `b`"),
        ("heap\n0\n7\n14\n", "column of values"),
    ];
    for (text, cause) in table {
        let error = text.parse::<Listing>().expect_err(text);
        assert!(error.message().contains(cause), "{text:?}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn any_text_is_a_listing_or_an_error(pieces in prop::collection::vec(prop::sample::select(&[
        "0", "1", "2", "000", "99999999999999999999", "\n", "\n", "\r", ",", ",", ";", " ", "\t", "\"", ".", "-", "#", "|", "[", "]", "n", "value", "é", "=", "'", ":",
    ][..]), 0..14)) {
        if let Ok(listing) = pieces.concat().parse::<Listing>() {
            prop_assert!(listing.entries().is_sorted_by(|a, b| a.0 < b.0) && !listing.heaps().is_empty());
        }
    }
}

fn first_difference(
    rule: &str,
    other: &str,
    range: std::ops::RangeInclusive<u64>,
) -> (u64, Option<(Vec<u64>, u64, i128)>) {
    let rule: Rule = rule.parse().unwrap();
    let reference = match other.split_once(": ") {
        Some(("formula", text)) => Reference::Formula(Parser::new().formula(text, &rule).unwrap()),
        Some((_, text)) => Reference::Listing(text.parse().unwrap()),
        None => Reference::Rule(other.parse().unwrap()),
    };
    let found = Solver::default().compare(&rule, &reference, range).unwrap();
    (found.agreed, found.difference.map(|found| (found.position, found.value, found.other)))
}

/// Tomek Czajka found that 0.161 and 0.36 first differ at heap 519.
#[test]
fn the_first_difference_has_both_values() {
    assert_eq!(first_difference("0.161", "0.36", 0..=10_000_000_000), (519, Some((vec![519], 2, 4))));
    assert_eq!(first_difference("kayles", "0.77", 0..=1000), (1001, None));
    assert_eq!(first_difference("x -> x-k for k in powers(2) to x", "formula: n%3", 500..=1000), (501, None));
    assert_eq!(first_difference("nim", "formula: n - 2*n*(n==700)", 0..=1000), (700, Some((vec![700], 700, -700))));
    assert_eq!(
        first_difference("kayles", "file: 5 4\n1000000000000 1\n1000000000001 7", 0..=u64::MAX),
        (2, Some((vec![1_000_000_000_001], 4, 7)))
    );
    let nim = "(a,b) -> (a-k,b) for k in 1..a | (a,b-k) for k in 1..b";
    assert_eq!(first_difference(nim, "formula: xor(a,b)", 2..=9), (64, None));
    assert_eq!(first_difference(nim, &format!("{nim} | (a-1,b-1)"), 0..=9), (11, Some((vec![1, 1], 0, 2))));
}
