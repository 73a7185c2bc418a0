//! The law of a family of positions, such as `nim $n $(2*n) $(3*n)`.

use super::source::numbers_in;
use super::table::{MOST_AXES, Point, Tabulation};
use super::{Guess, Guesser, Guessing};
use crate::ask::solver::Solver;
use crate::ask::template::{Instance, Instances};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::{brief, shortened};
use crate::model::answer::{Convention, Outcome};
use crate::syntax::Parser;

const MOST_POSITIONS: u64 = 1 << 17;
const EFFORT: u64 = 40_000_000_000;

impl Solver {
    /// The same as [`guess`](Self::guess), for the positions of a template, in its names. They are solved in order for
    /// as long as time allows, and `parser` reads them. Of `guessing`, only whether it is of P-positions applies.
    pub fn guess_family(&mut self, mut instances: Instances, parser: &Parser, guessing: &Guessing) -> Result<Guess> {
        let names = Vec::from_iter(instances.names().iter().map(ToString::to_string));
        if !(1..=MOST_AXES).contains(&names.len()) {
            return Err(Error::illegal(format!("a family needs from 1 to {MOST_AXES} names, such as `$n`")));
        }
        let is_losing = guessing.losing || self.convention() == Convention::Misere;
        let most = MOST_POSITIONS.min(self.engines.work.memory() / 256);
        self.as_one_question(&mut |solver| {
            let (mut cells, mut effort, mut stopped_by) = (Vec::new(), EFFORT, None);
            // The numbers that every position has are the template's own.
            let mut numbers: Option<Vec<i64>> = None;
            for instance in instances.by_ref().take(most as usize) {
                let instance = instance?;
                let own = numbers_in(instance.text()?);
                numbers.get_or_insert_with(|| own.clone()).retain(|number| own.contains(number));
                match solver.bounded(75, &mut effort, &mut |solver| solver.cell_of(&instance, parser, is_losing)) {
                    Ok(Some(cell)) => cells.push(cell),
                    Ok(None) => break,
                    Err(error)
                        if cells.is_empty()
                            || !matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory | ErrorKind::Size) =>
                    {
                        return Err(error.after(&format!("at {}: ", brief(&instance))));
                    }
                    Err(error) => {
                        stopped_by = Some(error.kind());
                        break;
                    }
                }
            }
            let table = tabulated(&cells, names.len(), is_losing, 8 * most)?;
            let mut guess = Guess::new(names.clone(), is_losing, None);
            (guess.first, guess.stopped_by) = (table.first.clone(), stopped_by);
            if table.count() < table.len() {
                guess
                    .notes
                    .push("the family leaves out some numbers, and the law says nothing of those like them".into());
            }
            let mut search = Guesser { solver, rule: None, numbers: numbers.unwrap_or_default(), guess, doubt: None };
            search.in_table(&table)?;
            search.finish(&table);
            Ok(search.guess)
        })
    }

    fn cell_of(&mut self, instance: &Instance, parser: &Parser, is_losing: bool) -> Result<(Point, i64)> {
        let mut point = Point::default();
        for (coordinate, (name, value)) in point.iter_mut().zip(instance.at()) {
            let number = value.parse().ok().filter(|number| (0..1 << 53).contains(number));
            *coordinate =
                number.ok_or_else(|| Error::illegal(format!("`{}` must be a number from 0 to 2^53", brief(name))))?;
        }
        let text = instance.text()?;
        self.engines.work.spend(5000 + 50 * text.len() as u64)?;
        // The span of an error would be in text that the caller never saw.
        let position = parser.position(text).map_err(|error| {
            let plain = Error::new(error.kind(), format!("in `{}`, {}", shortened(text, 60), error.message()));
            error.hint().map_or(plain.clone(), |hint| plain.with_hint(hint))
        })?;
        let answer = self.solve_listing(&position, 0)?;
        let value = answer.value.and_then(|value| value.to_u64()).filter(|&value| value < 1 << 53);
        match (answer.outcome, value) {
            (Outcome::D, _) => Err(Error::illegal("the position is a draw, and laws are of games that end")),
            (outcome, _) if is_losing => Ok((point, (outcome == Outcome::P).into())),
            (_, Some(value)) => Ok((point, value as i64)),
            _ => {
                Err(Error::illegal("the position has no known value below 2^53")
                    .with_hint("ask for the losing positions"))
            }
        }
    }
}

fn tabulated(cells: &[(Point, i64)], arity: usize, is_outcomes: bool, most: u64) -> Result<Tabulation> {
    let along = |axis: usize| cells.iter().map(move |(point, _)| point[axis]);
    let first = Vec::from_iter((0..arity).map(|axis| along(axis).min().unwrap_or(0)));
    let sides =
        Vec::from_iter((0..arity).map(|axis| along(axis).max().map_or(0, |last| last - first[axis] + 1) as u64));
    if sides.iter().fold(1u64, |volume, &side| volume.saturating_mul(side)) > most {
        return Err(Error::new(ErrorKind::Size, "the family's numbers are too far apart for a table")
            .with_hint("take numbers that follow one another, as in n=1..100"));
    }
    let mut table = Tabulation::empty(&first, &Vec::from_iter(sides.iter().map(|&side| side as usize)), is_outcomes);
    for (point, cell) in cells {
        table.set(*point, *cell);
    }
    Ok(table)
}
