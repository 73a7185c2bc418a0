use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::records::{Format, Record};
use super::*;

fn texts(pattern: &str, amounts: RangeInclusive<u64>) -> Vec<String> {
    let family = RuleFamily::of_pattern(pattern, Some(amounts)).unwrap();
    let total = family.total();
    let texts = Vec::from_iter(family);
    assert_eq!(texts.len() as u64, total, "{pattern}");
    texts
}

#[test]
fn a_hole_inside_a_formula_takes_every_amount() {
    for pattern in ["take 2,4*?", "take 2, 4 * ?", "take 1..?", "take 1?", "take 3,?+1", "take 2*(?)", "take 2^?,3"] {
        assert_eq!(texts(pattern, 1..=5).len(), 5, "{pattern}");
    }
    assert_eq!(texts("take 2..4,?", 1..=5), ["take 2..4,1", "take 2..4,5"]);
    assert_eq!(texts("take ?..?", 1..=2), ["take 1..1", "take 1..2", "take 2..2"]);
    assert_eq!(texts("take {? 2 ?}", 1..=3), ["take {1 2 3}"]);
    assert!(texts("take ?,?,?", 1..=2).is_empty());
}

/// Every way to fill the holes is a game of the family, or has an amount twice.
#[test]
fn no_pattern_loses_a_game() {
    const ITEMS: [&str; 9] = ["?", "?", "2", "3..4", "2*?", "?+1", "1..?", "?..?", "1?"];
    let (mut random, mut checked) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..60 {
        let items = Vec::from_iter((0..random.usize(1..=3)).map(|_| ITEMS[random.usize(..ITEMS.len())]));
        let pattern = format!("take {}", items.join(","));
        let holes = pattern.matches('?').count() as u32;
        if holes == 0 || holes > 4 {
            continue;
        }
        let found = BTreeSet::from_iter(texts(&pattern, 1..=4));
        let games = BTreeSet::from_iter(found.iter().map(|text| Parser::new().rule(text).unwrap().to_string()));
        for choice in 0..4u32.pow(holes) {
            let amount = |hole| (choice / 4u32.pow(hole) % 4 + 1).to_string();
            let text = (0..holes).fold(pattern.clone(), |text, hole| text.replacen('?', &amount(hole), 1));
            let filled = Vec::from_iter(text["take ".len()..].split(','));
            let repeats = |at: usize| {
                let is_same = |other: usize| match items[other] {
                    "3..4" => ["3", "4"].contains(&filled[at]),
                    "?" | "2" => filled[other] == filled[at],
                    _ => false,
                };
                items[at] == "?" && (0..items.len()).any(|other| other != at && is_same(other))
            };
            if let (Ok(rule), false) = (Parser::new().rule(&text), (0..items.len()).any(repeats)) {
                assert!(games.contains(&rule.to_string()), "{pattern} loses {text}");
                checked += 1;
            }
        }
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn rows_read_back_and_are_not_computed_again() {
    let family = || RuleFamily::of_list(["0.77", "0.6", "=1+1", "take 1..10^30"].map(String::from));
    let mut rows = Vec::new();
    Survey::new(family(), &Parser::new()).to(300).run(&Job::new().threads(3), |row| rows.push(row)).unwrap();
    for format in [Format::Csv, Format::Json] {
        let text = SurveyRow::header(format, &[]) + &String::from_iter(rows.iter().map(|row| row.line(format)));
        let mut earlier = Records::default();
        assert_eq!((earlier.read(&text), earlier.rows()), (Ok(Some(format)), &rows[..]));
        let mut computed = Vec::new();
        let resumed = Survey::new(family(), &Parser::new()).to(300).resume(&Job::new(), &earlier, &mut |event| {
            if let Event::Computed(row) = event {
                computed.push(row.rule.clone());
            }
            Ok::<(), Error>(())
        });
        assert_eq!((resumed, computed), (Ok(()), vec!["'=1+1".into()]));
    }
}
