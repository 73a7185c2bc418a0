//! Checks guesses: every rare value below a heap's guess must be one of its options.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::classes::Classes;
use super::cover::{BLOCK, Row, Tape};
use super::sample::{Find, Sample};
use super::scan::{Scan, ScanResult};
use crate::engine::heap::kernel::octal::Moves;
use crate::engine::heap::kernel::vector::load;

/// All that the check of a block reads. The tape must end where `values` do.
pub(super) struct Check<'a> {
    pub level: Level,
    pub moves: &'a Moves,
    pub classes: Classes,
    pub values: &'a [u16],
    pub kept: usize,
    pub tape: &'a Tape,
    pub sample: &'a Sample,
}

/// The first heap whose guess does not stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Miss {
    pub heap: usize,
    /// Its value, which is rare. `None` if only parts that are no longer kept could tell.
    pub value: Option<u16>,
}

#[derive(Default)]
pub(super) struct Report {
    pub miss: Option<Miss>,
    pub finds: Vec<Find>,
    /// Rough cycles of scanning.
    pub cycles: usize,
}

impl Report {
    /// Adds the report on the heaps that follow. It means nothing after a miss, since it rests on a wrong guess.
    pub fn then(mut self, later: Self) -> Self {
        self.cycles += later.cycles;
        if self.miss.is_none() {
            self.miss = later.miss;
            self.finds.extend(later.finds);
        }
        self
    }
}

/// For each heap of a block, the rare ranks to show: so many whole planes, and some bits of the next.
struct Needs {
    whole: [u8; BLOCK],
    part: [u8; BLOCK],
}

impl Needs {
    #[inline(always)]
    fn new(classes: Classes, values: &[u16]) -> Self {
        let mut needs = Self { whole: [0; BLOCK], part: [0; BLOCK] };
        for ((whole, part), &value) in needs.whole.iter_mut().zip(&mut needs.part).zip(values) {
            let count = classes.rare_below(value);
            (*whole, *part) = ((count / 8) as u8, !(u32::MAX << (count % 8)) as u8);
        }
        needs
    }

    #[inline(always)]
    fn at(&self, plane: u8, lane: usize) -> u8 {
        let (whole, part) = (self.whole[lane], self.part[lane]);
        u8::from(whole > plane).wrapping_neg() | u8::from(whole == plane).wrapping_neg() & part
    }

    /// For each heap, whether `marks` leave a rank unshown.
    #[inline(always)]
    fn unmet<S: Simd>(&self, simd: S, marks: &[Row]) -> [u8; BLOCK] {
        let (mut unmet, none) = ([0; BLOCK], S::u8s::splat(simd, 0));
        for lane in (0..BLOCK).step_by(S::u8s::LEN) {
            let (whole, part) = (load(simd, &self.whole[lane..]), load(simd, &self.part[lane..]));
            let mut unshown = none;
            for (plane, marks) in marks.as_flattened().iter().enumerate() {
                let needed = whole.simd_gt(plane as u8).select(!none, whole.simd_eq(plane as u8).select(part, none));
                unshown |= needed & !load(simd, &marks[lane..]);
            }
            unshown.store_slice(&mut unmet[lane..][..S::u8s::LEN]);
        }
        unmet
    }
}

impl Check<'_> {
    /// `heaps` are at most a block, and `marks` has the kernel's rows.
    pub fn block(&self, heaps: Range<usize>, marks: &mut [Row]) -> Report {
        marks.fill([[0; BLOCK]; 2]);
        self.tape.cover(self.level, heaps.start, &self.sample.probes, marks);
        let (needs, unmet) = dispatch!(self.level, simd => {
            let needs = Needs::new(self.classes, &self.values[heaps.clone()]);
            let unmet = needs.unmet(simd, marks);
            (needs, unmet)
        });
        let mut report = Report::default();
        for (eighth, unmet) in unmet.as_chunks::<8>().0.iter().enumerate().filter(|(_, unmet)| **unmet != [0; 8]) {
            for lane in (8 * eighth..).zip(unmet).filter(|(_, unmet)| **unmet != 0).map(|(lane, _)| lane) {
                report.miss = self.settle(heaps.start, lane, &needs, marks, &mut report);
                if report.miss.is_some() {
                    return report;
                }
            }
        }
        report
    }

    /// Scans for each value that one heap still needs, the least first.
    fn settle(&self, start: usize, lane: usize, needs: &Needs, marks: &mut [Row], report: &mut Report) -> Option<Miss> {
        let heap = start + lane;
        let scan = Scan { moves: self.moves, values: &self.values[..heap], kept: self.kept };
        for plane in 0..(2 * marks.len()).min(usize::from(needs.whole[lane]) + 1) {
            let (row, mut wanted) = (plane / 2, needs.at(plane as u8, lane));
            loop {
                wanted &= !marks[row][plane % 2][lane];
                if wanted == 0 {
                    break;
                }
                let value = self.classes.value(8 * plane as u16 + wanted.trailing_zeros() as u16, false, heap);
                wanted &= wanted - 1;
                let (found, cycles) = scan.find(self.level, value);
                report.cycles += cycles;
                let witness = match found {
                    ScanResult::Nowhere => return Some(Miss { heap, value: Some(value) }),
                    ScanResult::Untold => return Some(Miss { heap, value: None }),
                    ScanResult::Move { removed, part } => self.classes.witness(self.values, heap, removed, part),
                };
                if let Some(witness) = witness {
                    report.finds.push(Find { row, witness, cycles });
                    // It is likely to serve the next heaps too.
                    self.tape.cover_one(self.level, start, witness, row, marks);
                }
            }
        }
        None
    }
}
