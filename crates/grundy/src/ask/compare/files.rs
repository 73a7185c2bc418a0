//! Compares a rule with what a file says, and remarks on other ways to read the file.

use super::positions::{PositionList, ValueTable};
use super::{Comparison, FIRST_STAGE, Listing, Quantity, other_arity};
use crate::ask::region::{Region, written};
use crate::ask::solver::Solver;
use crate::base::error::{Error, Halt, Result};
use crate::base::words::joined;
use crate::model::rule::Rule;

/// Another reading of a file is suggested if at least this many values agree under it, and none of the first 200 differs.
const CONVINCING: u64 = 8;
const TRIED: u64 = 200;

impl Solver {
    pub(super) fn compare_listing(&mut self, rule: &Rule, listing: &Listing, region: &Region) -> Result<Comparison> {
        let axis = region.sequence_axis().ok_or_else(|| other_arity(region, 1))?;
        let mut found = self.compare_sequence(rule, listing, region, axis)?;
        let (start, end) = listing.heaps().into_inner();
        if (end + 1..u64::MAX).contains(region.ranges()[axis].end()) {
            found.notes.push(format!("the file ends at heap {end}"));
        }
        if listing.start_is_assumed() {
            found.notes.push("the file names no heaps, so it is taken to start at heap 0".into());
        }
        if found.difference.is_none() {
            return Ok(found);
        }
        // Published sequences often start a heap or two away from where the rule does.
        let mut agrees_from = |moved: Result<Listing>, first: u64| {
            let tried = region.clone().with_range(axis, first..=first + TRIED);
            let found = moved.and_then(|moved| self.compare_sequence(rule, &moved, &tried, axis));
            found.is_ok_and(|found| found.difference.is_none() && found.agreed >= CONVINCING)
        };
        let mut offsets = (start.saturating_sub(3)..=start + 3).filter(|&offset| offset != start && start < 100);
        if let Some(offset) = offsets.find(|&offset| agrees_from(listing.clone().starting_at(offset), offset)) {
            found.notes.push(format!("the file's first values agree with --offset {offset}"));
        } else if listing.start_is_assumed() && agrees_from(listing.without_first(), 0) {
            found
                .notes
                .push("the file agrees without its first number, which may be a header, as pandas writes".into());
        } else if listing.only_rises() {
            found.notes.push("the file's numbers only rise; if they are P-positions, add --losing".into());
        }
        Ok(found)
    }

    fn compare_sequence(&mut self, rule: &Rule, listing: &Listing, region: &Region, axis: usize) -> Result<Comparison> {
        let range = region.ranges()[axis].clone();
        let entries = || listing.entries().filter(|(heap, _)| range.contains(heap));
        let Some((last, _)) = entries().last() else { return Err(nothing_in(region)) };
        let mut found = Comparison::new(&region.clipped(axis, listing.heaps()), Quantity::Value);
        if region.arity() > 1 {
            let mut position = region.position(0);
            let tuples = entries().map(|(heap, value)| {
                position[axis] = heap;
                (position.clone(), value)
            });
            let compared = self.compare_entries(rule, &Vec::from_iter(tuples), region)?;
            return Ok(Comparison { ranges: found.ranges, ..compared });
        }
        // The heaps may be few and far apart, where a period reaches them.
        let (mut entries, mut end) = (entries().peekable(), last.min(FIRST_STAGE));
        loop {
            let known = |error: Error, found: &Comparison| error.knowing(format!("the first {} agree", found.agreed));
            let values = self.reach(rule, end).map_err(|error| known(error, &found))?;
            while let Some((heap, other)) = entries.next_if(|&(heap, _)| heap <= end) {
                if region.admits(&[heap], &mut self.engines.work)?
                    && found.record(&[heap], values.at(heap), other.into()).is_err()
                {
                    return Ok(found);
                }
            }
            if end == last {
                return if found.agreed > 0 { Ok(found) } else { Err(nothing_in(region)) };
            }
            end = last.min(2 * end);
        }
    }

    pub(super) fn compare_table(&mut self, rule: &Rule, table: &ValueTable, region: &Region) -> Result<Comparison> {
        let mut found = self.compare_entries(rule, &table.entries, region)?;
        let Some(corner) = table.corner.filter(|_| found.difference.is_some()) else { return Ok(found) };
        // The OEIS has tables in both directions, and from both (0,0) and (1,1).
        for (other_corner, is_turned) in [(corner, true), (corner ^ 1, false), (corner ^ 1, true)] {
            let moved = table.entries.iter().take(TRIED as usize).map(|(pair, value)| {
                let [a, b] = [pair[0], pair[1]].map(|coordinate| coordinate - corner + other_corner);
                (if is_turned { vec![b, a] } else { vec![a, b] }, *value)
            });
            let other = self.compare_entries(rule, &Vec::from_iter(moved), region);
            if other.is_ok_and(|other| other.difference.is_none() && other.agreed >= CONVINCING) {
                let direction = if table.is_upward == is_turned { "down" } else { "up" };
                let flags = format!("--antidiagonals={direction} --offset {other_corner}");
                found.notes.push(format!("the file's first values agree with {flags}"));
                break;
            }
        }
        Ok(found)
    }

    /// Compares the entries that are in the region, in their own order.
    fn compare_entries(&mut self, rule: &Rule, entries: &[(Vec<u64>, u64)], region: &Region) -> Result<Comparison> {
        let mut kept = Vec::new();
        for (position, other) in entries {
            if region.is_in_box(position) && region.admits(position, &mut self.engines.work)? {
                kept.push((position, *other));
            }
        }
        if kept.is_empty() {
            return Err(nothing_in(region));
        }
        let mut covered = region.clone();
        for axis in 0..region.arity() {
            let coordinates = || kept.iter().map(|(position, _)| position[axis]);
            covered = covered.clipped(axis, coordinates().min().unwrap_or(0)..=coordinates().max().unwrap_or(0));
        }
        let (grid, mut found) = (self.stored_grid(rule, &covered)?, Comparison::new(&covered, Quantity::Value));
        let mut records = kept.iter().map(|(at, other)| found.record(at, grid.get(at).unwrap_or(0), (*other).into()));
        Halt::was_enough(records.try_for_each(|recorded| recorded))?;
        Ok(found)
    }

    pub(super) fn compare_positions(
        &mut self,
        rule: &Rule,
        list: &PositionList,
        region: &Region,
    ) -> Result<Comparison> {
        // A list of single numbers runs along the free coordinate of a sequence.
        let axes = match (list.arity(), region.sequence_axis()) {
            (theirs, _) if theirs == region.arity() => Vec::from_iter(0..theirs),
            (1, Some(axis)) => vec![axis],
            (theirs, _) => return Err(other_arity(region, theirs)),
        };
        let mut covered = region.clone();
        for (column, &axis) in axes.iter().enumerate() {
            let end = list.positions.iter().map(|position| position[column]).max().unwrap_or(0);
            covered = covered.clipped(axis, 0..=end);
        }
        if covered.volume() == Some(0) {
            return Err(nothing_in(region));
        }
        // Lists often leave out the position with no tokens, and give a symmetric game's tuples in one order only.
        let mut notes = Vec::new();
        let origin = vec![0; axes.len()];
        let skips_origin = !list.contains(&origin) && axes.iter().all(|&axis| covered.ranges()[axis].contains(&0));
        if skips_origin {
            notes.push(format!("the file does not list {}, so that is not compared", written(&origin)));
        }
        let order = list.order();
        if let Some(order) = order {
            let sign = if order.is_lt() { "<=" } else { ">=" };
            notes.push(format!(
                "the file lists only positions with {}, so no others are compared",
                joined(region.names(), sign)
            ));
        }
        let mut listed = origin.clone();
        let found = self.in_stages(Quantity::Loses, &covered, |solver, stage, found| {
            solver.each_outcome(rule, stage, &mut |position, loses, _| {
                for (coordinate, &axis) in listed.iter_mut().zip(&axes) {
                    *coordinate = position[axis];
                }
                let is_out_of_order =
                    order.is_some_and(|order| listed.windows(2).any(|pair| pair[1].cmp(&pair[0]) == order));
                if is_out_of_order || (skips_origin && listed == origin) {
                    return Ok(());
                }
                found.record(position, loses.into(), list.contains(&listed).into())
            })
        });
        let too_far = |error: Error| match covered.check_size() {
            Ok(()) => error,
            Err(_) => error.with_hint("the file goes further than a table can, so end the range with --to"),
        };
        Ok(Comparison { notes, ..found.map_err(too_far)? })
    }
}

fn nothing_in(region: &Region) -> Error {
    match region.ranges() {
        [range] if region.filter().is_none() && *range.end() < u64::MAX => {
            Error::illegal(format!("the file has no heap from {} to {}", range.start(), range.end()))
        }
        _ => Error::illegal("the file has no position in the range"),
    }
}
