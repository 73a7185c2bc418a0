mod fuzz;
mod wording;

use crate::{ErrorKind, Position, parse_number};

/// Each text is read as the position that prints as the first of its row.
fn assert_same(table: &[(&str, &[&str])]) {
    for (printed, spellings) in table {
        for spelling in spellings.iter().chain([printed]) {
            let read = spelling.parse::<Position>().map(|position| position.to_string());
            assert_eq!(read, Ok(printed.to_string()), "{spelling}");
        }
    }
}

/// Each text has its fault between « and », and then a piece of the message or the hint.
fn assert_refused(table: &[(&str, &str)]) {
    for &(marked, said) in table {
        let text = marked.replace(['«', '»'], "");
        let error = text.parse::<Position>().expect_err(marked);
        let span = error.span().unwrap();
        assert_eq!(format!("{}«{}»{}", &text[..span.start], &text[span.clone()], &text[span.end..]), marked);
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(said), "{marked}: {error}");
    }
}

#[test]
fn spellings_that_mean_the_same() {
    let table: &[(&str, &[&str])] = &[
        (
            "nim 11 7 5",
            &[
                "nim(11, 7, 5)",
                "Nim 11,7,5",
                "nim [11, 7, 5]",
                "nim 11;7;5",
                "NIM {11 7 5}",
                "nim from 11, 7, 5,",
                "\u{feff} nim\t11\u{a0}7 5\r\n",
                "ｎｉｍ　１１，７，５",
                "nim 11.0,7.0,5.0",
            ],
        ),
        (
            "nim 1000000",
            &[
                "nim 1e6",
                "nim 10^6",
                "nim 10**6",
                "nim 1_000_000",
                "nim 1E+06",
                "nim 0.1e7",
                "nim 10 ^ 6",
                "nim 10⁶",
                "nim 1000^2^1",
            ],
        ),
        ("nim 0", &["nim []", "nim 0^5", "nim 0e9"]),
        ("0.77 3", &[".77 3", "0·77 3", "0.770 3", "0.77[0] 3", "0.{0,1,2}7 (3)", "code 0.77 3"]),
        ("0.[3] 3", &["0.(3) 3", "0.33[33] 3"]),
        ("0.3[37] 3", &["0.337[37] 3", "0.33[73] 3"]),
        ("0.F6 3", &["0.f6 3"]),
        ("C!.{0,2+}? 3", &["{2,3}!.{0,2,3+}? 3"]),
        (
            "take 1,3,4 from 9",
            &[
                "take {1, 3, 4} from 9",
                "take [1,3,4] from 9",
                "take 1 3 4 from 9",
                "Take 4,3,3,1 FROM 9",
                "take 1,3..4 from(9)",
            ],
        ),
        ("take 1..6 from 9", &["take 1-6 from 9", "take 1–6 from 9", "take 1 .. 6 from 9", "take 1..4,3..6 from 9"]),
        ("take 1023 from 9", &["take 2^10-1 from 9"]),
        ("take 1..3,n/2 if k<=n-1 from 9", &["Take {1-3, n // 2} IF (k ≤ n − 1) from 9"]),
        ("n -> n-1 | [n/2, 3] if n>6 from 9 4", &["n→n-1|[n/2,1+2]if n>6 from [9, 4]"]),
        (
            "(a,b) -> (a-1,b) from (4,3) (1,2)",
            &["( a, b ) => (a-1, b) from [(4, 3), (1, 2)]", "(a,b)->(a-1,b) from (4,3),[1,2]"],
        ),
        ("(a,b) -> (a-1,b) from (4,3)", &["(a,b) -> (a-1,b) from 4 3"]),
        ("take all but 2,3,7 from 9", &["take all-but {2,3,7} from 9"]),
        (
            "dawsons-kayles 16",
            &["Dawson's Kayles 16", "Dawson’s Kayles(16)", "dawsons_kayles 16", "dawsons kayles from 16"],
        ),
        ("grundys-game 5 + lasker 2", &["Grundy's game 5+Lasker's Nim 2"]),
        ("kayles row 101", &["Kayles Row [1, 0, 1]", "kayles row 1 0 1", "kayles from row 101"]),
        ("treblecross row ...X.", &["treblecross row …x_"]),
        ("treblecross 4 + treblecross 5", &["treblecross 4 5"]),
    ];
    assert_same(table);
}

#[test]
fn errors_point_at_the_cause() {
    let table = [
        ("«»", "expected a game"),
        ("nim«»", "expected a heap"),
        ("nim 3 +«»", "expected a game"),
        ("nim 3 «x» 5", "expected a heap"),
        ("nim 3 «-5»", "negative"),
        ("nim «2.5»", "whole number"),
        ("nim «1.000»", "1_000"),
        ("nim 1,«000»", "1_000"),
        ("nim «10k»", "1e3"),
        ("nim 3,«,»5", "missing"),
        ("nim «1..5»", "range"),
        ("nim «(»3, 4", "not closed"),
        ("nim 3 «+ 5»", "nim 5"),
        ("nim 10^18«+1»", "cannot add"),
        ("nim «2^10-1»", "calculation"),
        ("nim «2*10^6»", "2e6"),
        ("nim 12«\u{202f}»345", "two ways"),
        ("nim 3 «kayles» 4", "`+`"),
        ("«kayls» 5", "`kayles`"),
        ("«77» 5", "0.77"),
        ("«4» 5", "4.0"),
        ("«0»,77 5", "0.77"),
        ("«2».5 3", "must split"),
        ("«1».0 3", "must split"),
        ("«0.» 3", "digit after"),
        ("0.7«Z» 3", "A-V"),
        ("0.33«...» 3", "brackets"),
        ("0.77«(11», 7)", "space before"),
        ("«{»1,3,4} 20", "take"),
        ("take «0»,1 from 5", "not a move"),
        ("take «6..1» from 5", "1..6"),
        ("take {1,2,4,«...»} from 9", "guessed"),
        ("take «1 - 6» from 9", "a range is `1..6`"),
        ("take «square» from 9", "`take squares`"),
        ("take 1..«k» from 9", "only `n`"),
        ("take 1..«N» from 9", "`n`"),
        ("take 1..2«n» from 9", "`2*n`"),
        ("take 1..«sqrt(n)» from 9", "`isqrt`"),
        ("take 1..n if k<2 «||» k>5 from 9", "`or`"),
        ("take 1..«min(n)» from 9", "two numbers"),
        ("take powers «from» 9", "powers(2)"),
        ("take squares «29»", "`from`"),
        ("n -> «m»-1 from 3", "no name"),
        ("n -> n-«k» | n-k for k in 1..2 from 3", "`for`"),
        ("n -> n-k for k in «squares» from 9", "`squares to n`"),
        ("n -> n-k for k in «all but» 2 from 9", "must end"),
        ("n -> n-1 for «n» in 1..2 from 9", "already"),
        ("n -> [k for «k» in 1..2] for k in 1..n from 9", "already"),
        ("n -> «(n-1, 2)» from 9", "square brackets"),
        ("n -> «(»n-1", "not closed"),
        ("n -> [n-1 «from» 3", "`]`"),
        ("n -> n-«from» 3", "a number or a name"),
        ("n -> n-1 if n>2 «else» 0 from 3", "own `if`"),
        ("n -> n-1 from «(4,3)»", "2 coordinates"),
        ("(a,b) -> «a-1» from (4,3)", "1 coordinate"),
        ("(a,b) -> (a-1,b) from (4,3) «(1,2,3)»", "3 coordinates"),
        ("(a,b) -> (a-1,b) from «4»", "(1,2)"),
        ("(a,«a») -> (a-1,a) from (4,3)", "already"),
        ("a«,»b -> (a-1,b) from (4,3)", "brackets"),
        ("«n -» from 3", "quotes"),
        ("«take 1..6 31»", "`from`"),
        ("take «from» 3", "an amount"),
        ("kayles row 10«2»11", "standing"),
        ("kayles row «11 101»", "one row or several"),
        ("kayles «0110»", "kayles row 0110"),
        ("treblecross row ..«O».", "a cross"),
    ];
    assert_refused(&table);
}

#[test]
fn doubtful_text_gets_a_note() {
    let notes = |text: &str| text.parse::<Position>().unwrap().notes().join("\n");
    assert!(notes("nim 12,345").contains("12_345"));
    assert!(notes("nim 1 200;5;9").contains("1_200"));
    assert!(notes("nim 3 4.0 5").contains("`+`"));
    assert!(notes("kayles 1011111111111").contains("kayles row 1011111111111"));
    for plain in ["nim 12, 345", "nim 12 345", "nim 3,4,500", "kayles 1000", "kayles 11", "take 1,100 from 5"] {
        assert_eq!(notes(plain), "", "{plain}");
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let long = [
        format!("nim {}", "9".repeat(100_001)),
        format!("nim {}", "2^300000 ".repeat(300)),
        format!("0.{} 1", "7".repeat(10_001)),
    ];
    for text in ["nim 10^10^10", "nim 1e100000", "nim 1e99999999999999999999", "{101}.0 3", "treblecross 1e9"]
        .into_iter()
        .chain(long.iter().map(String::as_str))
    {
        assert_eq!(text.parse::<Position>().unwrap_err().kind(), ErrorKind::Size, "{text:.30}");
    }
    for deep in [
        "(".repeat(100_000),
        "-".repeat(100_000),
        "n+".repeat(1000),
        "n^".repeat(100_000),
        "not ".repeat(100_000),
        "n-1 | ".repeat(100_000),
    ] {
        assert_eq!(
            format!("n -> {deep}n from 1").parse::<Position>().unwrap_err().kind(),
            ErrorKind::Size,
            "{deep:.30}"
        );
    }
    assert_eq!(parse_number("1e99999").unwrap().to_string().len(), 100_000);
    assert_eq!(parse_number(&format!("2{}", "^1".repeat(100_000))).unwrap(), 2u32.into());
}
