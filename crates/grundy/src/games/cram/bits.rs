//! Small regions as bitboards, with the moves made eight at a time.
//!
//! Rows lie `stride` bits apart, with an empty column between them, so a cell's neighbours are 1 and `stride` bits away.
//! The bits alone then give the graph, wherever the region lies.

use fearless_simd::{prelude::*, u64x8};

/// So that a region and its stride make one key.
pub(super) const MOST_BITS: usize = 62;
pub(super) const WIDEST: usize = 8;
const LANES: usize = 8;
const MOST_MOVES: usize = 2 * 64;
/// Lone dominoes go first, so a region has three cells at least.
const MOST_REGIONS: usize = MOST_MOVES * (MOST_BITS / 3);

/// A connected region, as the least of its four mirror images: `| the cells after the first: 61 | stride - 2: 3 |`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Packed(pub u64);

/// Room to split boards in. The boards of each round follow those of the last, and become keys in place.
pub(super) struct Bench {
    boards: [u64; MOST_REGIONS + 2 * LANES],
    owners: [u32; MOST_REGIONS + 2 * LANES],
    heaps: [u32; MOST_MOVES + LANES],
}

/// What some boards come to: a Nim heap for each, and regions, each with the board that it is in.
pub(super) struct Split<'a> {
    pub heaps: &'a [u32],
    pub keys: &'a [u64],
    pub owners: &'a [u32],
}

/// The cells of one column, by the stride.
const COLUMNS: [u64; WIDEST + 2] = {
    let (mut columns, mut step) = ([0; WIDEST + 2], 0);
    while step < 64 * (WIDEST + 1) {
        let (stride, bit) = (step / 64 + 1, step % 64);
        columns[stride] |= ((bit % stride == 0) as u64) << bit;
        step += 1;
    }
    columns
};

impl Packed {
    pub const DOMINO: Self = Self(1 << 3 | 1);

    #[inline]
    fn cells(self) -> (u64, u32) {
        (self.0 >> 3 << 1 | 1, self.0 as u32 % 8 + 2)
    }

    #[inline]
    pub fn moves(self) -> u32 {
        let (cells, stride) = self.cells();
        (cells & cells >> 1).count_ones() + (cells & cells >> stride).count_ones()
    }
}

impl Bench {
    pub const EMPTY: Self = Self { boards: [0; _], owners: [0; _], heaps: [0; _] };

    /// What each move leaves.
    #[inline(always)]
    pub fn options<S: Simd>(&mut self, simd: S, packed: Packed, drops_mirrored: bool) -> Split<'_> {
        let (cells, stride) = packed.cells();
        let gap = COLUMNS[stride as usize] << (stride - 1);
        let (board, mut len) = (cells << (0..stride).find(|shift| cells << shift & gap == 0).unwrap_or(0), 0);
        for step in [1, stride] {
            let mut firsts = board & board >> step;
            while firsts != 0 {
                let first = firsts & firsts.wrapping_neg();
                (firsts, self.boards[len], len) = (firsts ^ first, board ^ first ^ first << step, len + 1);
            }
        }
        self.split(simd, len, stride, drops_mirrored)
    }

    #[inline(always)]
    pub fn one<S: Simd>(&mut self, simd: S, board: u64, stride: u32, drops_mirrored: bool) -> Split<'_> {
        self.boards[0] = board;
        self.split(simd, 1, stride, drops_mirrored)
    }

    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, count: usize, stride: u32, drops_mirrored: bool) -> Split<'_> {
        let Self { boards, owners, heaps } = self;
        for at in (0..count).step_by(LANES) {
            let (board, dominoes) = reduced(u64x8::from_slice(simd, &boards[at..at + LANES]), stride);
            board.store_slice(&mut boards[at..at + LANES]);
            let dominoes: [u64; LANES] = (dominoes.count_ones() >> 1 & 1).into();
            heaps[at..at + LANES].copy_from_slice(&dominoes.map(|heap| heap as u32));
            owners[at..at + LANES].copy_from_slice(&std::array::from_fn::<_, LANES, _>(|lane| (at + lane) as u32));
        }
        // Each board gives up its first region, and what remains joins the end of the queue.
        let (mut done, mut len) = (0, count);
        while done < len {
            let live = (len - done).min(2 * LANES);
            let mut both = [0; 2 * LANES];
            both.copy_from_slice(&boards[done..done + 2 * LANES]);
            let is_live = |first: u64| (u64x8::from_fn(simd, |lane| lane as u64) + first).simd_lt(live as u64);
            let halves = [
                is_live(0).select(u64x8::from_slice(simd, &both[..LANES]), u64x8::splat(simd, 0)),
                is_live(LANES as u64).select(u64x8::from_slice(simd, &both[LANES..]), u64x8::splat(simd, 0)),
            ];
            let regions = first_regions(halves, stride);
            for half in 0..2 {
                regions[half].store_slice(&mut boards[done + half * LANES..][..LANES]);
            }
            let mut kept = [0; 2 * LANES];
            kept.copy_from_slice(&boards[done..done + 2 * LANES]);
            for lane in 0..live {
                let rest = both[lane] ^ kept[lane];
                (boards[len], owners[len]) = (rest, owners[done + lane]);
                len += usize::from(rest != 0);
            }
            done += live;
        }
        let mut kept = 0;
        for at in (0..len).step_by(LANES) {
            let least = least_image(u64x8::from_slice(simd, &boards[at..at + LANES]), stride, drops_mirrored);
            let images: [u64; LANES] = least.into();
            for (lane, image) in images.into_iter().enumerate() {
                (boards[kept], owners[kept]) = (image >> 1 << 3 | u64::from(stride - 2), owners[at + lane]);
                kept += usize::from(image != 0 && at + lane < len);
            }
        }
        Split { heaps: &heaps[..count], keys: &boards[..kept], owners: &owners[..kept] }
    }
}

#[inline(always)]
fn around<S: Simd>(cells: u64x8<S>, stride: u32) -> u64x8<S> {
    cells << 1 | cells >> 1 | cells << stride | cells >> stride
}

/// Two reductions keep the value. A cell with several dead ends beside it needs only one. And a cell can go if all
/// its neighbours have dead ends and it has none, since a domino there could as well go in the dead end.
/// The lone dominoes that remain, each worth 1, are given apart.
#[inline(always)]
fn reduced<S: Simd>(board: u64x8<S>, stride: u32) -> (u64x8<S>, u64x8<S>) {
    let [left, right, up, down] = [board << 1, board >> 1, board << stride, board >> stride];
    let several = (left & right | up & down | (left | right) & (up | down)) & board;
    let ends = (left | right | up | down) & board ^ several;
    // The cells that hold a dead end on each side. Each keeps its first.
    let holders = [ends << 1 & board, ends >> 1 & board, ends << stride & board, ends >> stride & board];
    let (two, three) = (holders[0] | holders[1], holders[0] | holders[1] | holders[2]);
    let spare = (holders[1] & holders[0]) << 1 | (holders[2] & two) >> stride | (holders[3] & three) << stride;
    let holders = three | holders[3];
    let needless = several & !holders & !around(board & !holders, stride);
    let board = (several | ends) & !spare & !needless;
    let [left, right, up, down] = [board << 1, board >> 1, board << stride, board >> stride];
    let ends = board & !(left & right | up & down | (left | right) & (up | down));
    let dominoes = ends & around(ends, stride);
    (board ^ dominoes, dominoes)
}

/// Two vectors go together, since each step waits for the last.
#[inline(always)]
fn first_regions<S: Simd>([one, other]: [u64x8<S>; 2], stride: u32) -> [u64x8<S>; 2] {
    let mut regions = [one & !(one - 1), other & !(other - 1)];
    loop {
        for _ in 0..3 {
            regions = [grown(regions[0], one, stride), grown(regions[1], other, stride)];
        }
        let beside =
            around(regions[0], stride) & (one ^ regions[0]) | around(regions[1], stride) & (other ^ regions[1]);
        if beside.simd_eq(0).all_true() {
            return regions;
        }
    }
}

#[inline(always)]
fn grown<S: Simd>(region: u64x8<S>, board: u64x8<S>, stride: u32) -> u64x8<S> {
    // A carry runs along each row at once.
    let along = region | ((board + region) ^ board) & board;
    (along | along >> 1 | along << stride | along >> stride) & board
}

/// Moved down to bit 0. A region is mirrored if a half turn keeps it and no domino meets its image. Dropped, it is 0.
#[inline(always)]
fn least_image<S: Simd>(region: u64x8<S>, stride: u32, drops_mirrored: bool) -> u64x8<S> {
    let mut mirrored = region & COLUMNS[stride as usize];
    for column in 1..stride - 1 {
        mirrored = mirrored << 1 | region >> column & COLUMNS[stride as usize];
    }
    let (reversed, plain) = (region.reverse_bits(), lowered(region));
    let (turned, last) = (lowered(reversed), !(zeros(region) + zeros(reversed)) & 63);
    let below = last + u64::from(stride);
    let has_middle = (plain >> (last >> 1) | plain >> (below >> 1) & !below) & 1;
    let least = plain.min(turned).min(lowered(mirrored)).min(lowered(mirrored.reverse_bits()));
    (plain ^ turned | has_middle | u64::from(!drops_mirrored)).simd_eq(0).select(u64x8::splat(least.simd, 0), least)
}

#[inline(always)]
fn zeros<S: Simd>(cells: u64x8<S>) -> u64x8<S> {
    (!cells & (cells - 1)).count_ones() & 63
}

#[inline(always)]
fn lowered<S: Simd>(cells: u64x8<S>) -> u64x8<S> {
    cells >> zeros(cells)
}
