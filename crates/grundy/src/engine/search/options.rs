//! The moves from one position, and what the table says of them.

use std::ops::Range;

use super::Impartial;
use super::table::{RULED, TranspositionTable};

/// The moves from a position, as [`Impartial::options`] lists them.
#[derive(Debug)]
pub struct Options<P> {
    /// The components of all the moves in any order, and the move that leaves each.
    parts: Vec<P>,
    owners: Vec<u32>,
    /// For each move, the xor of its known components, and how many others it has.
    xors: Vec<u32>,
    unknown: Vec<u32>,
    /// Those others, each with its place in `parts` and the values that are ruled out.
    pending: Vec<(u32, u16)>,
    pending_len: usize,
    grouped: Vec<(u32, u16)>,
    pub(super) open: Vec<Open>,
    /// Places in `open`, each under its rank, in the order to try them.
    pub(super) order: Vec<u64>,
}

/// A move whose value is not known.
#[derive(Clone, Debug)]
pub(super) struct Open {
    /// Its smaller components, to be solved outright.
    pub smaller: Range<u32>,
    pub largest: u32,
    /// The values that the largest does not have.
    pub ruled_out: u16,
    pub xor: u32,
}

pub(super) fn has(values: u16, value: u32) -> bool {
    value < RULED && values >> value & 1 == 1
}

pub(super) fn only(value: u32) -> u16 {
    if value < RULED { 1 << value } else { 0 }
}

impl<P> Options<P> {
    /// Adds a move, by the independent components that it leaves. There may be none.
    #[inline]
    pub fn add(&mut self, components: impl IntoIterator<Item = P>) {
        self.parts.extend(components);
        self.owners.resize(self.parts.len(), self.xors.len() as u32);
        self.xors.push(0);
    }

    /// Adds all the moves at once: a Nim heap for each, and components in any order, each with its move.
    #[inline]
    pub(crate) fn add_all(&mut self, heaps: &[u32], components: impl Iterator<Item = P>, owners: &[u32]) {
        self.xors.extend(heaps);
        self.parts.extend(components);
        self.owners.extend(owners);
    }

    /// The components, the move that leaves each, and a Nim heap for each move.
    pub(crate) fn listed(&self) -> (&[P], &[u32], &[u32]) {
        (&self.parts, &self.owners, &self.xors)
    }

    pub(crate) fn new() -> Self {
        let (parts, owners, xors, unknown, pending, grouped, open, order) = Default::default();
        Self { parts, owners, xors, unknown, pending, pending_len: 0, grouped, open, order }
    }

    pub(super) fn clear(&mut self) {
        self.parts.clear();
        self.owners.clear();
        self.xors.clear();
        self.open.clear();
        self.order.clear();
    }

    pub(crate) fn len(&self) -> usize {
        self.xors.len()
    }

    pub(super) fn part(&self, place: u32) -> &P {
        &self.parts[self.grouped[place as usize].0 as usize]
    }

    pub(super) fn known_xor(&self) -> u32 {
        self.xors[0]
    }

    /// Whether a move whose components are all known leaves this value.
    pub(super) fn is_left(&self, value: u32) -> bool {
        self.xors.iter().zip(&self.unknown).any(|(&xor, &unknown)| xor == value && unknown == 0)
    }
}

impl<P: Clone + Eq + std::hash::Hash> Options<P> {
    pub(super) fn bytes(&self, game: &impl Impartial<Position = P>) -> u64 {
        self.parts.iter().map(|part| (game.heap_bytes(part) + size_of::<P>() + 64) as u64).sum()
    }

    /// Looks up every component, and returns the values that this alone shows a move to leave. Most questions end
    /// here, so it does not branch on what it finds.
    #[inline]
    pub(super) fn look_up(&mut self, game: &impl Impartial<Position = P>, table: &TranspositionTable<P>) -> u16 {
        self.parts.iter().for_each(|part| table.touch(game, part));
        self.unknown.clear();
        self.unknown.resize(self.xors.len(), 0);
        self.pending.resize(self.pending.len().max(self.parts.len()), (0, 0));
        let (mut len, xors, pending) = (0, &mut self.xors[..], &mut self.pending[..]);
        let unknown = &mut self.unknown[..xors.len()];
        for ((part, &owner), place) in self.parts.iter().zip(&self.owners).zip(0..) {
            let known = table.get(game, part);
            xors[owner as usize] ^= known.value_or_zero();
            unknown[owner as usize] += u32::from(known.value().is_none());
            pending[len] = (place, known.ruled_out());
            len += usize::from(known.value().is_none());
        }
        self.pending_len = len;
        let left = |(&xor, &unknown): (&u32, &u32)| only(if unknown == 0 { xor } else { RULED });
        self.xors.iter().zip(&self.unknown).map(left).fold(0, |all, one| all | one)
    }

    /// Lists the moves that are still open, with equal components cancelled. Small ones come first, and so do those
    /// with fewer values left to have.
    pub(super) fn arrange(&mut self, game: &impl Impartial<Position = P>) {
        let mut end = 0;
        self.order.extend(self.unknown.iter().map(|&unknown| {
            end += unknown;
            u64::from(end)
        }));
        self.grouped.resize(self.pending_len, (0, 0));
        for &pending in &self.pending[..self.pending_len] {
            let next = &mut self.order[self.owners[pending.0 as usize] as usize];
            *next -= 1;
            self.grouped[*next as usize] = pending;
        }
        for owner in 0..self.xors.len() {
            let start = self.order[owner] as u32;
            let group = &mut self.grouped[start as usize..][..self.unknown[owner] as usize];
            if group.len() > 1 {
                self.unknown[owner] = cancel_and_sort(group, &self.parts, game);
            }
            let Some(smaller) = self.unknown[owner].checked_sub(1) else { continue };
            let (place, ruled_out) = group[smaller as usize];
            let rank = game.size(&self.parts[place as usize]).saturating_add(RULED) - ruled_out.count_ones();
            self.order[self.open.len()] = u64::from(rank) << 32 | self.open.len() as u64;
            let (largest, xor) = (start + smaller, self.xors[owner]);
            self.open.push(Open { smaller: start..largest, largest, ruled_out, xor });
        }
        self.order.truncate(self.open.len());
        self.order.sort_unstable();
    }

    /// How many different moves might yet leave this value.
    pub(super) fn doubts(&self, value: u32) -> usize {
        let doubtful =
            self.open.iter().filter(|open| !open.smaller.is_empty() || !has(open.ruled_out, value ^ open.xor));
        let mut hashes = Vec::from_iter(
            doubtful.map(|open| TranspositionTable::hash(self.part(open.largest)) ^ u64::from(open.xor)),
        );
        hashes.sort_unstable();
        hashes.dedup();
        hashes.len()
    }
}

/// Returns how many remain.
fn cancel_and_sort<G: Impartial>(group: &mut [(u32, u16)], parts: &[G::Position], game: &G) -> u32 {
    let (part, mut end) = (|(place, _): (u32, u16)| &parts[place as usize], 0);
    for place in 0..group.len() {
        // A sum may have very many components, and missing a twin costs only time.
        if let Some(twin) = (0..end).rev().take(64).find(|&twin| part(group[twin]) == part(group[place])) {
            end -= 1;
            group.swap(twin, end);
        } else {
            group.swap(end, place);
            end += 1;
        }
    }
    group[..end].sort_unstable_by_key(|&pending| game.size(part(pending)));
    end as u32
}
