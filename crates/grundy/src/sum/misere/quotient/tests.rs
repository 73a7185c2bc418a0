use std::collections::HashMap;

use itertools::Itertools;
use proptest::prelude::*;

use super::Quotient;
use super::check::{Claim, check};
use super::rules::Rules;
use crate::base::error::Halt;
use crate::base::job::Work;
use crate::base::words::joined;
use crate::engine::heap::naive::{any_code, seeded};
use crate::games::tests::options;
use crate::sum::misere::tests::{loses, solver};
use crate::{ErrorKind, Job, Position, Rule, Solver, Status};

fn quotient(rule: &str, last: Option<u64>) -> Quotient {
    solver().quotient(&rule.parse().unwrap(), last).unwrap()
}

fn winning(quotient: &Quotient, position: &Position) -> Vec<String> {
    let mut found = Vec::new();
    let listed = quotient.winning_moves(position, &mut Work::new(Job::new()), &mut |made| {
        found.push(made.to());
        Ok(())
    });
    assert_eq!(Halt::was_enough(listed), Ok(false));
    found.into_iter().sorted().collect()
}

/// From Plambeck and Siegel, "Misère quotients for impartial games", and their report on Dawson's game.
#[test]
fn published_quotients() {
    for (rule, order, losing, period) in
        [("0.75", 8, 2, 2), ("0.34", 12, 3, 8), ("0.123", 20, 5, 5), ("kayles", 40, 9, 12), ("0.15", 42, 12, 10)]
    {
        let found = quotient(rule, None);
        assert_eq!(
            (found.status, found.elements().len(), found.losing().count(), found.period),
            (Status::Proved, order, losing, Some(period))
        );
    }
    for (last, order, losing) in
        [(3, 2, 1), (9, 6, 2), (13, 12, 3), (24, 24, 5), (26, 144, 23), (30, 360, 65), (33, 638, 109)]
    {
        let found = quotient("0.07", Some(last));
        assert_eq!(
            (found.status, found.computed_to, found.elements().len(), found.losing().count()),
            (Status::Partial, last, order, losing)
        );
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// An infinite quotient stops at the limit of memory, and is then held to the search as far as it goes.
    #[test]
    fn quotients_agree_with_search(code in any_code(), seed: u64) {
        let (mut dice, known) = (fastrand::Rng::with_seed(seed), &mut HashMap::new());
        let rule: Rule = code.to_string().parse().unwrap();
        let mut solver = Solver::new(Job::new().memory(2 << 20));
        let found = (0..=8).rev().find_map(|last| solver.quotient(&rule, Some(last)).ok()).unwrap();
        let largest = if found.period.is_some() { 10 } else { found.computed_to };
        for count in [1, 2, 2, 3] {
            let text = rule.position(&joined((0..count).map(|_| dice.u64(..=largest.min(18 / count))), " ")).unwrap().to_string();
            let expected = options(&text).into_iter().filter(|option| loses(option, known)).sorted().collect_vec();
            let position = text.parse().unwrap();
            prop_assert_eq!((found.loses(&position), winning(&found, &position)), (loses(&text, known), expected), "{}", text);
        }
    }
}

#[test]
fn proved_quotients_hold_past_their_range() {
    let (mut dice, mut solver) = (fastrand::Rng::with_seed(1), solver());
    for (rule, largest) in [
        ("0.75", 50),
        ("0.123", 70),
        ("0.34", 60),
        ("0.71", 45),
        ("0.333A", 24),
        ("0.B", 40),
        ("4.0", 30),
        ("0.02", 30),
    ] {
        let Ok(found) = Solver::new(Job::new().memory(8 << 20)).quotient(&rule.parse().unwrap(), Some(200)) else {
            continue;
        };
        for _ in 0..20 * usize::from(found.period.is_some()) {
            // Beside an empty Nim heap, no quotient is used.
            let text = format!("{rule} {} {}", dice.u32(..largest), dice.u32(..8));
            let searched = solver.solve_listing(&format!("{text} + nim 0").parse().unwrap(), usize::MAX).unwrap();
            let expected =
                searched.winning_moves.iter().map(|made| made.to().replace(" + nim 0", "")).sorted().collect_vec();
            assert_eq!(winning(&found, &text.parse().unwrap()), expected, "{text}");
        }
    }
}

#[test]
fn the_checker_rejects_each_changed_entry() {
    for (rule, last) in [("0.75", None), ("0.123", None), ("0.07", Some(16)), ("take 1,3,4", None)] {
        let (found, mut changed) = (quotient(rule, last), Vec::<Claim>::new());
        let (claim, order) = (&found.claim, found.monoid.order);
        let mut change = |edit: &dyn Fn(&mut Claim)| {
            changed.push(claim.clone());
            changed.last_mut().into_iter().for_each(edit);
        };
        for (x, other) in (0..order).cartesian_product(0..=order as u16) {
            change(&|claim| claim.is_losing[x] ^= true);
            (0..claim.generators.len()).for_each(|generator| change(&|claim| claim.generators[generator].1[x] = other));
            (x..claim.images.len()).step_by(order).for_each(|heap| change(&|claim| claim.images[heap] = other));
        }
        let (start, period) = claim.period.unwrap_or((3, 1));
        for period in [(start.wrapping_sub(1), period), (start, period - 1), (start, period + 1), (start + 50, period)]
        {
            change(&|claim| claim.period = Some(period));
        }
        for changed in changed.iter().filter(|changed| *changed != claim) {
            let error = check(&Rules::one(&found.rule), changed, &mut Work::new(Job::new())).err();
            assert_eq!(error.map(|error| error.kind()), Some(ErrorKind::Input), "{rule}: {changed:?}");
        }
    }
}

/// Each passes all the checks but one.
#[test]
fn the_checker_rejects_near_misses() {
    let claim = |generators: &[(usize, &[u16])], is_losing: &[bool], images: &[u16]| Claim {
        generators: generators.iter().map(|(heap, times)| (*heap, times.to_vec())).collect(),
        is_losing: is_losing.into(),
        images: images.into(),
        period: None,
    };
    let claims = [
        (claim(&[(1, &[1, 0])], &[true, false], &[0, 1]), "the empty position"),
        (claim(&[(1, &[1, 2, 3, 0])], &[false, true, false, true], &[0, 1]), "no multiplier"),
        (claim(&[(1, &[1, 0, 2])], &[false, true, false], &[0, 1]), "do not generate"),
        (claim(&[(1, &[1, 2, 2])], &[false, true, false], &[0, 1]), "heaps 1 1 1 are said to be winning"),
        (claim(&[(1, &[1, 1])], &[false, true], &[0, 1]), "from losing to losing"),
    ];
    let nim = quotient("nim", Some(1)).rule;
    for (claim, reason) in claims {
        let error = check(&Rules::one(&nim), &claim, &mut Work::new(Job::new())).err().unwrap();
        assert!(error.message().contains(reason), "{error}");
    }
}

#[test]
fn the_relations_lead_each_product_to_its_name() {
    let powers = |word: &str| {
        let mut powers = [0; 26];
        for (at, letter) in word.char_indices().filter(|(_, c)| c.is_ascii_lowercase()) {
            let power = word[at + 1..]
                .strip_prefix('^')
                .map(|rest| rest.split(char::is_alphabetic).next().unwrap().parse().unwrap());
            powers[letter as usize - 'a' as usize] = power.unwrap_or(1);
        }
        powers
    };
    let found = quotient("kayles", None);
    for (x, y) in (0..40).cartesian_product(0..40) {
        let mut word: [i32; 26] = std::array::from_fn(|at| powers(found.name(x))[at] + powers(found.name(y))[at]);
        while let Some((left, right)) =
            found.relations().find(|(left, _)| powers(left).iter().zip(&word).all(|(left, own)| left <= own))
        {
            word = std::array::from_fn(|at| word[at] - powers(left)[at] + powers(right)[at]);
        }
        assert_eq!(word, powers(found.name(found.monoid.times(x, y))));
    }
}

#[test]
fn an_infinite_quotient_says_how_far_it_is_valid() {
    let (mut solver, rule) = (Solver::new(Job::new().memory(4 << 20)), "0.31011".parse().unwrap());
    let found = solver.quotient(&rule, None).unwrap();
    assert_eq!((found.status, found.computed_to, found.stopped_by), (Status::Partial, 4, Some(ErrorKind::Memory)));
    assert_eq!((found.element(5), solver.verify(&found.certificate()).unwrap().valid), (None, true));
    assert!(solver.quotient(&rule, Some(9)).unwrap_err().message().ends_with("valid to heap 4, with order 14"));
}
