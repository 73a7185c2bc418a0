//! The outcomes of any rule whose moves lead to earlier positions: each is asked for its options, until one loses.

use std::ops::Range;
use std::sync::Arc;

use super::{OutcomeTable, advance};
use crate::base::bits;
use crate::base::error::{Flow, Halt, Result};
use crate::base::job::Work;
use crate::engine::typed::{BLOCK, Machine, Program, Progression, Unrolled, Visitor};

/// So many positions are asked for all their options, so that a cycle or a fault in the rule shows as a rule.
const THOROUGH: u64 = 2000;
/// A shorter line is quicker to look along than to keep a direction for.
const SHORTEST_LINE: u64 = 16;
const MOST_DIRECTIONS: usize = 8;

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
    directions: Vec<Direction>,
    last_losing: Option<usize>,
    /// The place of the position that is being settled, and what its options have shown.
    place: usize,
    has_move: bool,
    is_won: bool,
    is_stuck: bool,
}

/// Says whether it could.
pub(super) fn fill(table: &mut OutcomeTable, program: &Arc<Program>, is_misere: bool, work: &mut Work) -> Result<bool> {
    let (mut machine, mut position) = (Machine::new(program), vec![0; table.sides.len()]);
    let (directions, last_losing, place, has_move, is_won, is_stuck) = Default::default();
    let mut pass = Pass { table, work, is_misere, directions, last_losing, place, has_move, is_won, is_stuck };
    let mut unrolled = Unrolled::new(program);
    loop {
        if let Some(unrolled) = &mut unrolled {
            while pass.block(unrolled, position[0] as usize)? {
                position[0] += BLOCK as i64;
            }
        }
        (pass.place, pass.has_move, pass.is_won) = (pass.table.place(&position).unwrap_or(0), false, false);
        pass.work.spend(50)?;
        let range = if let [heap] = position[..] { machine.only_range(heap) } else { None };
        match range.filter(|range| range.end <= position[0]) {
            Some(range) => pass.range(range.start as usize..range.end as usize)?,
            None => drop(Halt::was_enough(machine.options(&position, &mut pass))?),
        }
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
        let Some(targets) = is_block.then(|| unrolled.targets(first, self.work)).flatten() else { return Ok(false) };
        self.work.spend((4 * BLOCK * (1 + targets.len())) as u64)?;
        for turn in 0..BLOCK {
            let (mut has_move, mut is_won) = (false, false);
            for option in targets.iter().filter_map(|column| usize::try_from(column[turn]).ok()) {
                (has_move, is_won) = (true, is_won | bits::contains(&self.table.losing, option));
            }
            if !is_won && (has_move || !self.is_misere) {
                bits::insert(&mut self.table.losing, first + turn);
                self.last_losing = Some(first + turn);
            }
        }
        self.work.progress.done += BLOCK as u64;
        Ok(true)
    }

    /// Takes in a range of settled heaps, which are all the options.
    #[inline]
    fn range(&mut self, heaps: Range<usize>) -> Result<()> {
        self.has_move = !heaps.is_empty();
        self.is_won = match self.last_losing.filter(|&latest| latest >= heaps.start) {
            Some(latest) if latest >= heaps.end => {
                self.work.spend(heaps.len() as u64 / 32)?;
                self.has_move && bits::first_in(&self.table.losing, heaps).is_some()
            }
            latest => latest.is_some(),
        };
        Ok(())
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
        let mut end = [0; crate::engine::typed::MOST_VARIABLES];
        (0..arity).for_each(|axis| end[axis] = line.last(axis));
        let (first, last) =
            (self.settled(self.table.place(line.first))?, self.settled(self.table.place(&end[..arity]))?);
        let (low, high) = (first.min(last), first.max(last));
        let stride = ((high - low) / (line.count as usize - 1)).max(1);
        match self.last_losing.filter(|&latest| latest >= low) {
            None => return self.found(false),
            Some(latest) if stride == 1 && latest <= high => return self.found(true),
            _ => {}
        }
        if stride == 1 {
            self.work.spend(line.count / 32)?;
            return self.found(bits::first_in(&self.table.losing, low..high + 1).is_some());
        }
        let (sign, lowest) = if last < first { (1, &end[..arity]) } else { (-1, line.first) };
        if line.count >= SHORTEST_LINE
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
