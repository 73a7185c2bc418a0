//! The working in misère play.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Step, StepKind, StepTable, abridged, allowance, code, normal_pieces, number, sum};
use crate::base::error::Result;
use crate::base::words::{plural, series, shortened};
use crate::model::answer::Answer;
use crate::model::engines::Engines;
use crate::model::position::Position;
use crate::sum::misere::{Bouton, JointQuotient, Method, Quotient};

/// At depth 1: the moves, or the heaps, in a table.
const ROWS: usize = 40;

pub(super) fn steps(engines: &mut Engines, answer: &Answer, depth: usize) -> Result<Vec<Step>> {
    let (position, rows) = (&answer.position, allowance(ROWS, depth));
    let method = engines.with_misere(|misere, engines| misere.method_of(answer, engines))?;
    let is_like_nim = position.summands().iter().all(|summand| summand.plays_like_nim());
    let first = match method {
        Some(Method::Bouton(bouton, _)) if is_like_nim => return by_bouton(engines, position, &bouton, depth),
        Some(Method::Quotient(quotient)) => return Ok(by_quotient(position, &quotient, rows)),
        Some(Method::JointQuotient(joint)) => return Ok(by_joint_quotient(position, &joint, rows)),
        Some(Method::Tall { heap, .. }) => {
            return Ok(vec![Step::new(StepKind::Theorem, "One large heap").says(format!(
                "Beside any game, just one size of Nim heap loses, since a larger heap can move to it. For the rest \
                 of this position that size is below ${}$, so that heap wins by falling to it. A search finds it.",
                number(&heap)
            ))]);
        }
        _ => Step::new(StepKind::Losing, "Every move, and who then wins").says(
            "In misère play a part cannot be replaced by its value, so whole positions are searched. One with no move is \
             an N-position. Any other is an N-position if some move leaves a P-position, and a P-position if every move \
             leaves an N-position.",
        ),
    };
    let (moves, more) = engines.moves(position, if depth == 0 { 0 } else { rows })?;
    let mut table = Vec::new();
    for made in &moves {
        let left = engines.answer(&made.play(), 0)?.outcome;
        table.push([abridged(made.describe(), 56), left.to_string()]);
    }
    Ok(vec![match (moves.is_empty(), more) {
        (true, false) => first.says("Here there is no move."),
        (true, true) => first,
        (false, _) => {
            let step = first.shows(StepTable::new(["Move", "Leaves"], table));
            if more { step.says("These are the first of the moves.") } else { step }
        }
    }])
}

fn by_bouton(engines: &mut Engines, position: &Position, bouton: &Bouton, depth: usize) -> Result<Vec<Step>> {
    let is_nim = position.summands().iter().all(|summand| summand.heaps().is_some_and(|heaps| heaps.rule().is_nim()));
    let (noun, by) = match is_nim {
        true => ("heap", ""),
        false if !position.summands().iter().all(|summand| summand.is_subtraction()) => {
            ("value", " Each piece here plays in the same way, with its normal value for the size of a heap.")
        }
        false => (
            "value",
            " By Ferguson's theorem, every subtraction game plays in the same way, with each heap's normal value for its size.",
        ),
    };
    let mut steps = vec![Step::new(StepKind::Theorem, "Bouton's rule").says(format!(
        "Misère Nim is played like normal Nim while some heap is above 1: the player to move loses when the xor is 0. Once \
         no heap is above 1, the player to move loses when the heaps of 1 are odd in number.{by}"
    ))];
    let pieces = normal_pieces(engines, position)?.unwrap_or_default();
    if !is_nim {
        steps.extend(super::mex::values(engines, &pieces, 0)?.into_iter().filter(|step| step.kind != StepKind::Losing));
    }
    steps.extend(sum::addition(position, &pieces, depth, "In normal play a").map(|(step, _)| step));
    let (value, ones) = (number(&bouton.value), pieces.iter().filter(|piece| !piece.value.is_zero()).count());
    let text = match (bouton.firm, bouton.misere() == BigUint::ZERO) {
        (0, loses) => {
            let parity = if loses { "odd" } else { "even" };
            format!("No {noun} is above 1, and the number of those that are 1 is {ones}, which is {parity}.")
        }
        (1, _) => format!(
            "Just one {noun} is above 1, so the xor is ${value}$, and not 0. One way to win is to bring that {noun} to 0 or to 1, \
             whichever leaves an odd number of ones."
        ),
        (firm, true) => format!("{} are above 1, and the xor is 0.", plural(firm, noun)),
        (firm, false) => format!(
            "{} are above 1, and the xor is ${value}$. To win, make it 0, as in normal play.",
            plural(firm, noun)
        ),
    };
    steps.push(Step::new(StepKind::Losing, "Apply the rule").says(text));
    Ok(steps)
}

fn by_quotient(position: &Position, quotient: &Quotient, rows: usize) -> Vec<Step> {
    let scope = match quotient.preperiod.zip(quotient.period) {
        Some((preperiod, period)) => format!(
            "From heap {preperiod} the elements repeat with period {period}, by the theorem of Plambeck and Siegel, checked to heap {}.",
            quotient.computed_to
        ),
        None => format!("This one is checked for heaps up to {}.", quotient.computed_to),
    };
    let theorem = Step::new(StepKind::Theorem, "The misère quotient").says(format!(
        "In place of a value, each heap has an element of a commutative monoid of order {}, and a position has the product \
         of its heaps' elements. The player to move loses exactly at {}. {scope}",
        quotient.elements().len(),
        shortened(series(quotient.losing().map(code).take(16).chain(quotient.losing().nth(16).map(|_| "others".into())), "and"), 600),
    ));
    let heaps =
        position.summands().iter().filter_map(|summand| summand.heaps()).flat_map(|heaps| heaps.sizes().into_owned());
    let heaps = heaps.filter(|heap| *heap != BigUint::ZERO).unique().take(rows);
    let table = heaps.map(|heap| [format!("${}$", number(&heap)), code(quotient.name_of(&heap).unwrap_or_default())]);
    let product = Step::new(StepKind::Losing, "Multiply the elements")
        .shows(StepTable::new(["Heap", "Element"], table))
        .says(format!(
            "The product over all the heaps is {}, which is {}a losing element.",
            code(quotient.name_of_all(position)),
            if quotient.loses(position) { "" } else { "not " }
        ));
    vec![theorem, product]
}

fn by_joint_quotient(position: &Position, joint: &JointQuotient, rows: usize) -> Vec<Step> {
    let theorem = Step::new(StepKind::Theorem, "The misère quotient").says(format!(
        "In place of a value, each heap has an element of a commutative monoid, and a position has the product of its \
         heaps' elements. That product tells who wins. For these games together the monoid has order {}.",
        joint.order()
    ));
    let mut table = Vec::new();
    for summand in position.summands() {
        let Some(heaps) = summand.heaps() else { continue };
        for heap in heaps.sizes().iter().filter(|heap| **heap != BigUint::ZERO).unique().take(rows - table.len()) {
            if let Some(element) = joint.name_of(heaps.rule(), heap) {
                table.push([code(summand.rule()), format!("${}$", number(heap)), code(element)]);
            }
        }
    }
    let product = code(joint.name_of_product(position));
    let verdict = match (joint.fall(position), joint.loses(position)) {
        (Some(fall), _) => format!(
            "The product over all the heaps but the largest of Nim is {product}. Beside any game just one Nim heap \
             loses, and here that is ${fall}$. So the largest wins by falling to it."
        ),
        (None, true) => format!("The product over all the heaps is {product}, which is a losing element."),
        (None, false) => format!("The product over all the heaps is {product}, which is not a losing element."),
    };
    let step = Step::new(StepKind::Losing, "Multiply the elements");
    vec![theorem, step.shows(StepTable::new(["Game", "Heap", "Element"], table)).says(verdict)]
}
