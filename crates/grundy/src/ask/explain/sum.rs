//! The theorem on sums: the values in binary, their xor, and how one of them must change.

use super::{MOST_OPERANDS, Piece, Step, StepKind, StepTable, abridged, allowance, code, number, total};
use crate::base::error::Result;
use crate::base::nimber::Nimber;
use crate::base::words::series;
use crate::model::engines::Engines;
use crate::model::position::Position;
use crate::model::step::xor;
use crate::model::summand::Goal;

/// Up to this many bits each has a column of its own.
const MOST_COLUMNS: u64 = 10;
/// Of longer values, this many bits are shown.
const MOST_BITS: u64 = 32;

/// The step that adds two or more values, and the pieces that it shows. `opening` is its text up to "move".
pub(super) fn addition<'a>(
    position: &Position,
    pieces: &'a [Piece],
    depth: usize,
    opening: &str,
) -> Option<(Step, Vec<&'a Piece>)> {
    if pieces.len() < 2 {
        return None;
    }
    let sum = total(pieces);
    let leading = sum.0.bits().checked_sub(1);
    let has_bit = |piece: &Piece| leading.is_some_and(|bit| piece.value.0.bit(bit));
    // A long sum shows its first pieces, and the first that has the leading bit.
    let (most, first) = (allowance(MOST_OPERANDS, depth), pieces.iter().position(has_bit));
    let is_shown = |place: usize| pieces.len() <= most || place < most - 2 || Some(place) == first;
    let shown: Vec<&Piece> =
        pieces.iter().enumerate().filter(|&(place, _)| is_shown(place)).map(|(_, piece)| piece).collect();
    let mut rows: Vec<(String, Nimber)> =
        shown.iter().map(|piece| (name(piece, position), piece.value.clone())).collect();
    if shown.len() < pieces.len() {
        let others = shown.iter().fold(sum.clone(), |others, piece| &others ^ &piece.value);
        rows.push((format!("{} more pieces", pieces.len() - shown.len()), others));
    }
    let operands: Vec<Nimber> = rows.iter().map(|(_, value)| value.clone()).collect();
    rows.push(("xor".into(), sum.clone()));
    let (table, remark) = binary(&rows, leading);
    let step = Step::new(StepKind::Xor, "Add the values")
        .says(format!(
            "{opening} move changes just one of {} independent pieces. By the Sprague-Grundy theorem, the value of the whole is \
             the xor of their values: write them in binary, and add each column without carrying.{remark}",
            pieces.len()
        ))
        .shows(table)
        .says(format!("So the value is ${}$.", xor(operands.iter())))
        .finding(position.text(), operands, sum);
    Some((step, shown))
}

pub(super) fn steps(engines: &mut Engines, position: &Position, pieces: &[Piece], depth: usize) -> Result<Vec<Step>> {
    let Some((step, shown)) = addition(position, pieces, depth, "A") else { return Ok(Vec::new()) };
    let sum = total(pieces);
    let Some(leading) = sum.0.bits().checked_sub(1) else { return Ok(vec![step]) };
    let has_bit = |piece: &Piece| piece.value.0.bit(leading);
    let holders = pieces.iter().filter(|piece| has_bit(piece)).count();
    let named = shown.iter().filter(|piece| has_bit(piece)).map(|piece| piece.place.replace(',', ""));
    let named: Vec<String> = named.collect();
    let others = (holders > named.len()).then(|| format!("{} more", holders - named.len()));
    let holders = if holders == 1 {
        format!("only in {}", named[0])
    } else {
        format!("in {}", series(named.into_iter().chain(others), "and"))
    };
    let bit = if leading < 30 { (1u32 << leading).to_string() } else { format!("2^{leading}") };
    let (mut changes, mut raises) = (Vec::new(), false);
    for piece in shown {
        let Some(made) = engines.list(&piece.summand.clone().into(), Goal::Change(&sum), 1)?.0.pop() else { continue };
        raises |= !has_bit(piece);
        changes.push([
            piece.place.clone(),
            format!("${}$", xor([&piece.value, &sum].into_iter())),
            abridged(made.describe(), 56),
        ]);
    }
    let shown = number(&sum.0);
    let change = Step::new(StepKind::Change, "Make the xor 0")
        .says(format!(
            "To win, change one value $g$ to $g xor {shown}$. The leading bit of ${shown}$ is the ${bit}$, and it is set \
             {holders}. There the new value is smaller than $g$, and since $g$ is a mex, some move leaves it.{}",
            if raises { " A piece without that bit would have to rise in value, and here such a move exists too." } else { "" }
        ))
        .shows(StepTable::new(["Piece", "New value", "A move that leaves it"], changes));
    Ok(vec![step, change])
}

fn name(piece: &Piece, position: &Position) -> String {
    // A Nim heap's value says all that its text would.
    let is_plain = position.summands().len() == 1 && piece.summand.rule().to_string() == "nim";
    let text = abridged(piece.summand.text(), 40);
    let text = if text.len() <= 28 { text } else { abridged(piece.summand.start(), 24) };
    if is_plain { piece.place.clone() } else { format!("{}: {}", piece.place, code(text)) }
}

/// The rows with their values in binary, and any remark that they need.
fn binary(rows: &[(String, Nimber)], leading: Option<u64>) -> (StepTable, String) {
    let bits = rows.iter().map(|(_, value)| value.0.bits()).max().unwrap_or(0).max(1);
    let digit = |value: &Nimber, bit: u64| if value.0.bit(bit) { "1" } else { "0" };
    let high = bits.min(leading.map_or(bits, |leading| (leading + 4).max(MOST_BITS)));
    let low = high.saturating_sub(MOST_BITS);
    let cells = |value: &Nimber| match bits {
        ..=MOST_COLUMNS => (0..bits).rev().map(|bit| digit(value, bit).to_string()).collect(),
        _ => {
            let marked =
                |bit| if Some(bit) == leading { format!("[{}]", digit(value, bit)) } else { digit(value, bit).into() };
            let [before, after] = [high < bits, low > 0].map(|cut| if cut { "…" } else { "" });
            vec![format!("`{before}{}{after}`", (low..high).rev().map(marked).collect::<String>())]
        }
    };
    let head = match bits {
        ..=MOST_COLUMNS => (0..bits).rev().map(|bit| (1u32 << bit).to_string()).collect(),
        _ => vec!["Binary".to_string()],
    };
    let body =
        rows.iter().map(|(name, value)| [vec![name.clone(), format!("${}$", number(&value.0))], cells(value)].concat());
    let rows = std::iter::once([vec!["Piece".into(), "Value".into()], head].concat()).chain(body).collect();
    let window = (bits > MOST_BITS).then(|| format!(" The columns from $2^{}$ to $2^{low}$ are shown.", high - 1));
    let mark = (bits > MOST_COLUMNS && leading.is_some()).then(|| " Brackets mark the leading bit of the xor.".into());
    (StepTable { rows, first_number: 1, totals: true }, window.into_iter().chain(mark).collect())
}
