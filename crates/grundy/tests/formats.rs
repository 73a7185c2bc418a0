//! A sample of each released file format. These files never change.

use grundy::Solver;

const QUOTIENT_1: &str = include_str!("formats/quotient-1.json");

#[test]
fn a_certificate_of_version_1_is_valid_however_it_is_saved() {
    for text in
        [QUOTIENT_1.into(), format!("\u{feff}{}", QUOTIENT_1.replace('\n', "\r\n")), QUOTIENT_1.replace('\n', "")]
    {
        let verdict = Solver::default().verify(&text).unwrap();
        assert!(
            verdict.valid && verdict.reason.contains("order 8 and 2 losing elements, for all heaps"),
            "{verdict:?}"
        );
    }
}

#[test]
fn a_certificate_that_is_cut_or_has_a_digit_changed_is_refused() {
    let mut solver = Solver::default();
    for (at, c) in QUOTIENT_1.trim_end().char_indices() {
        assert!(!solver.verify(&QUOTIENT_1[..at]).unwrap().valid);
        if let Some(digit) = c.to_digit(10) {
            let changed = format!("{}{}{}", &QUOTIENT_1[..at], (digit + 1) % 10, &QUOTIENT_1[at + 1..]);
            assert!(!solver.verify(&changed).unwrap().valid, "{changed}");
        }
    }
}
