//! The outcomes of any rule whose moves lead to earlier positions: each is asked for its options, until one loses.

use std::ops::Range;
use std::sync::Arc;

use super::limit::ends_in_limit;
use super::{OutcomeTable, advance};
use crate::base::bits;
use crate::base::error::{Flow, Halt, Result};
use crate::base::job::Work;
use crate::engine::typed::{BLOCK, Block, MOST_VARIABLES, Machine, Program, Progression, Unrolled, Visitor};

/// So many positions are asked for all their options, so that a cycle or a fault in the rule shows as a rule.
const THOROUGH: u64 = 2000;
/// A shorter line is quicker to look along than to keep a direction for.
const SHORTEST_LINE: u64 = 16;
const MOST_DIRECTIONS: usize = 8;
const MOST_WIDENINGS: usize = 3;

/// A step that long lines of options take.
struct Direction {
    /// It leads to an earlier position, `stride` places back.
    step: Vec<i64>,
    stride: usize,
    /// The settled positions that lose, or from which such steps lead to one that does.
    leading_to_loss: Vec<u64>,
}

impl Direction {
    /// Whether the step from a position stays in the box.
    #[inline]
    fn stays(&self, position: impl Iterator<Item = i64>, sides: &[usize]) -> bool {
        let mut after = position.zip(&self.step).zip(sides);
        after.all(|((coordinate, step), &side)| ((coordinate + step) as u64) < side as u64)
    }

    #[inline]
    fn take_in(&mut self, position: &[i64], place: usize, table: &OutcomeTable) {
        let goes_on = || self.stays(position.iter().copied(), &table.sides);
        if bits::contains(&table.losing, place)
            || (bits::contains(&self.leading_to_loss, place.wrapping_sub(self.stride)) && goes_on())
        {
            bits::insert(&mut self.leading_to_loss, place);
        }
    }
}

struct Pass<'a> {
    table: &'a mut OutcomeTable,
    work: &'a mut Work,
    is_misere: bool,
    /// The rest of a row is then skipped after its first win, so no directions are kept.
    ends_in_limit: bool,
    directions: Vec<Direction>,
    last_losing: Option<usize>,
    /// The place of the position that is being settled, and what its options have shown.
    place: usize,
    has_move: bool,
    is_won: bool,
    is_stuck: bool,
}

/// Raises each coordinate of `highest` to the most that an option has.
struct Highest<'a> {
    highest: Vec<i64>,
    work: &'a mut Work,
}

impl Visitor for Highest<'_> {
    fn work(&mut self) -> &mut Work {
        self.work
    }

    fn option(&mut self, option: &[i64]) -> Flow {
        self.highest.iter_mut().zip(option).for_each(|(most, &coordinate)| *most = coordinate.max(*most));
        Ok(())
    }

    fn line(&mut self, line: Progression) -> Flow {
        self.option(line.first)?;
        self.option(&Vec::from_iter((0..line.first.len()).map(|axis| line.last(axis))))
    }
}

/// A corner at or beyond this one whose own options are in its box, if one is near. Under Fibonacci Nim's rule
/// `(n,m) -> (n-k,2*k)`, play from (9,9) stays within (9,18).
pub(super) fn closed_corner(program: &Arc<Program>, corner: &[i64], work: &mut Work) -> Option<Vec<i64>> {
    let (mut machine, mut options) = (Machine::new(program), Highest { highest: corner.into(), work });
    for _ in 0..MOST_WIDENINGS {
        let tried = options.highest.clone();
        machine.options(&tried, &mut options).ok()?;
        if options.highest == tried {
            return Some(tried);
        }
    }
    None
}

/// Says whether it could.
pub(super) fn fill(table: &mut OutcomeTable, program: &Arc<Program>, is_misere: bool, work: &mut Work) -> Result<bool> {
    let (mut machine, mut position) = (Machine::new(program), vec![0; table.sides.len()]);
    let (directions, last_losing, place, has_move, is_won, is_stuck) = Default::default();
    let ends_in_limit = position.len() > 1 && ends_in_limit(program);
    let mut pass =
        Pass { table, work, is_misere, ends_in_limit, directions, last_losing, place, has_move, is_won, is_stuck };
    let mut unrolled = Unrolled::new(program);
    loop {
        if let Some(unrolled) = &mut unrolled {
            while pass.block(unrolled, position[0] as usize)? {
                position[0] += BLOCK as i64;
            }
        }
        (pass.place, pass.has_move, pass.is_won) = (pass.table.place(&position).unwrap_or(0), false, false);
        pass.work.spend(50)?;
        Halt::was_enough(machine.options(&position, &mut pass))?;
        if pass.is_stuck {
            return Ok(false);
        }
        if !pass.is_won && (pass.has_move || !is_misere) {
            bits::insert(&mut pass.table.losing, pass.place);
            pass.last_losing = Some(pass.place);
        }
        for direction in &mut pass.directions {
            direction.take_in(&position, pass.place, pass.table);
        }
        if ends_in_limit && pass.is_won && pass.work.progress.done >= THOROUGH {
            let (axis, end) = (position.len() - 1, pass.table.width() as i64 - 1);
            pass.work.progress.done += (end - position[axis]) as u64;
            position[axis] = end;
        }
        pass.work.progress.done += 1;
        if !advance(&mut position, &pass.table.sides) {
            return Ok(true);
        }
    }
}

impl Pass<'_> {
    /// Settles a block of heaps, if one starts at `first` and more heaps follow it. Says whether it did.
    fn block(&mut self, unrolled: &mut Unrolled, first: usize) -> Result<bool> {
        let is_block = first.is_multiple_of(BLOCK) && first + BLOCK < self.table.width() && self.directions.is_empty();
        let Some(block) = is_block.then(|| unrolled.block(first, self.work)).flatten() else { return Ok(false) };
        for turn in 0..BLOCK {
            let (has_move, is_won) = match &block {
                Block::Moves(moves) => {
                    let options = moves.iter().filter_map(|column| usize::try_from(column[turn]).ok());
                    options.fold((false, false), |(_, is_won), option| {
                        (true, is_won | bits::contains(&self.table.losing, option))
                    })
                }
                Block::Ranges(ranges) => (!ranges.at(turn).is_empty(), self.any_loses(ranges.at(turn))?),
            };
            if !is_won && (has_move || !self.is_misere) {
                bits::insert(&mut self.table.losing, first + turn);
                self.last_losing = Some(first + turn);
            }
        }
        self.work.progress.done += BLOCK as u64;
        self.work.spend(20 * BLOCK as u64).map(|()| true)
    }

    /// For a range of settled places.
    #[inline]
    fn any_loses(&mut self, places: Range<usize>) -> Result<bool> {
        match self.last_losing.filter(|&latest| latest >= places.start && !places.is_empty()) {
            Some(latest) if latest >= places.end => {
                self.work.spend(places.len() as u64 / 32)?;
                Ok(bits::first_in(&self.table.losing, places).is_some())
            }
            latest => Ok(latest.is_some()),
        }
    }

    /// The place of an option. The pass is stuck at one that is not settled.
    #[inline]
    fn settled(&mut self, place: Option<usize>) -> std::result::Result<usize, Halt> {
        let settled = place.filter(|&place| place < self.place);
        self.is_stuck |= settled.is_none();
        settled.ok_or(Halt::Enough)
    }

    #[inline]
    fn found(&mut self, loses: bool) -> Flow {
        (self.has_move, self.is_won) = (true, self.is_won | loses);
        if self.is_won && self.work.progress.done >= THOROUGH { Err(Halt::Enough) } else { Ok(()) }
    }

    /// The number of the direction of a line, which is kept from now on if there is room.
    fn direction(&mut self, steps: &[i64], sign: i64, stride: usize) -> Result<Option<usize>> {
        let step = || steps.iter().map(|step| step * sign);
        let known =
            self.directions.iter().position(|known| known.stride == stride && step().eq(known.step.iter().copied()));
        let bytes = self.table.bytes() * (self.directions.len() as u64 + 2);
        if known.is_some() || self.directions.len() == MOST_DIRECTIONS || bytes > self.work.room() {
            return Ok(known);
        }
        let leading_to_loss = bits::empty(64 * self.table.losing.len())?;
        let (mut direction, mut position) =
            (Direction { step: step().collect(), stride, leading_to_loss }, vec![0; steps.len()]);
        while let Some(place) = self.table.place(&position).filter(|&place| place < self.place) {
            self.work.spend(20)?;
            direction.take_in(&position, place, self.table);
            advance(&mut position, &self.table.sides);
        }
        self.directions.push(direction);
        Ok(Some(self.directions.len() - 1))
    }
}

impl Visitor for Pass<'_> {
    fn work(&mut self) -> &mut Work {
        self.work
    }

    #[inline]
    fn option(&mut self, option: &[i64]) -> Flow {
        if option.is_empty() {
            return self.found(!self.is_misere);
        }
        let place = self.settled(self.table.place(option))?;
        self.found(bits::contains(&self.table.losing, place))
    }

    fn line(&mut self, line: Progression) -> Flow {
        let arity = line.first.len();
        if arity == 0 || line.count == 1 {
            return self.option(line.first);
        }
        let mut end = [0; MOST_VARIABLES];
        (0..arity).for_each(|axis| end[axis] = line.last(axis));
        let (first, last) =
            (self.settled(self.table.place(line.first))?, self.settled(self.table.place(&end[..arity]))?);
        let (low, high) = (first.min(last), first.max(last));
        let step: i64 = line.steps.iter().zip(&self.table.strides).map(|(step, &stride)| step * stride as i64).sum();
        let stride = (step.unsigned_abs() as usize).max(1);
        if stride == 1 {
            let loses = self.any_loses(low..high + 1)?;
            return self.found(loses);
        } else if self.last_losing.is_none_or(|latest| latest < low) {
            return self.found(false);
        }
        let (sign, lowest) = if last < first { (1, &end[..arity]) } else { (-1, line.first) };
        if line.count >= SHORTEST_LINE
            && !self.ends_in_limit
            && let Some(number) = self.direction(line.steps, sign, stride)?
        {
            let direction = &self.directions[number];
            let is_on_line = bits::contains(&direction.leading_to_loss, high);
            let is_past_line = direction.stays(lowest.iter().copied(), &self.table.sides)
                && bits::contains(&direction.leading_to_loss, low - stride);
            if !is_on_line || !is_past_line {
                return self.found(is_on_line);
            }
        }
        self.work.spend(2 * line.count)?;
        self.found((low..high + 1).rev().step_by(stride).any(|place| bits::contains(&self.table.losing, place)))
    }
}
