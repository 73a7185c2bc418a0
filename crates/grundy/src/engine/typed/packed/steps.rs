//! Carries out the steps of a plan. Each is one tight loop over its columns, so choosing it costs little beside that.

use super::lane::Lane;
use super::plan::{Branch, Compute, Reduction, Test};
use super::sequence::concat;
use crate::engine::typed::tree::Operator;
use crate::engine::typed::{Binary, Fault, Unary};

/// A range is written this many rows at a time, so each column has as many to spare.
pub(super) const SPARE_ROWS: usize = 8;

// These map a function over the rows, and return whether it was right in all. They do not stop early, since a loop
// without branches is faster.

#[inline(always)]
fn map1<W: Lane>(out: &mut [W], a: &[W], f: impl Fn(W) -> (W, bool)) -> bool {
    let mut all = true;
    for (out, &a) in out.iter_mut().zip(a) {
        let (value, is_right) = f(a);
        (*out, all) = (value, all & is_right);
    }
    all
}

#[inline(always)]
fn map2<W: Lane>(out: &mut [W], a: &[W], b: &[W], f: impl Fn(W, W) -> (W, bool)) -> bool {
    let mut all = true;
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        let (value, is_right) = f(a, b);
        (*out, all) = (value, all & is_right);
    }
    all
}

#[inline(always)]
fn map3<W: Lane>(out: &mut [W], [a, b, c]: [&[W]; 3], f: impl Fn(W, W, W) -> (W, bool)) -> bool {
    let mut all = true;
    for (((out, &a), &b), &c) in out.iter_mut().zip(a).zip(b).zip(c) {
        let (value, is_right) = f(a, b, c);
        (*out, all) = (value, all & is_right);
    }
    all
}

#[inline(always)]
fn numbers<W: Lane>(out: &mut [W], a: &[W], b: &[W], f: impl Fn(i64, i64) -> Result<i64, Fault>) -> bool {
    map2(
        out,
        a,
        b,
        #[inline(always)]
        |a, b| checked(f(a.number(), b.number())),
    )
}

#[inline(always)]
fn checked<W: Lane>(result: Result<i64, Fault>) -> (W, bool) {
    (W::of(result.unwrap_or(0)), result.is_ok())
}

#[inline(always)]
fn without_lowest<W: Lane>(bits: W) -> W {
    bits & bits.wrapping_sub(&W::ONE)
}

impl Test {
    #[inline(always)]
    fn holds<W: Lane>(self, a: W, b: W) -> bool {
        match self {
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::Less => a.number() < b.number(),
            Self::AtLeast => a.number() >= b.number(),
        }
    }
}

/// Fills `out`, and returns whether every row is right. `rows` has the size of each level.
#[inline(always)]
pub(super) fn compute<W: Lane>(
    compute: &Compute<W>,
    out: &mut [W],
    from: [&[W]; 3],
    rows: &[usize],
    lists: &[Vec<W>],
) -> bool {
    let [a, b, c] = from;
    match *compute {
        Compute::Fill => {
            out.fill(a[0]);
            true
        }
        Compute::Gather => map1(out, a, |row| (b[row.number() as usize], true)),
        Compute::Merge => {
            let mut taken = 0;
            for (row, (out, &condition)) in out.iter_mut().zip(a).enumerate() {
                *out = if condition != W::ZERO { b[taken] } else { c[row - taken] };
                taken += usize::from(condition != W::ZERO);
            }
            true
        }
        Compute::Reduce { over, how } => reduce(how, out, &a[..rows[over]], b),
        Compute::Escape(_) => unreachable!("the machine makes the calls to the interpreter"),

        Compute::Unary(Unary::Popcount) => map1(out, a, |a| checked(Unary::Popcount.apply(a.number()))),
        Compute::Unary(op) => map1(out, a, |a| checked(op.apply(a.number()))),
        Compute::Binary(Binary::Add) => map2(out, a, b, |a, b| {
            let (a, b) = (a.number(), b.number());
            let sum = a.wrapping_add(b);
            (W::of(sum), (sum ^ a) & (sum ^ b) >= 0)
        }),
        Compute::Binary(Binary::Subtract) => map2(out, a, b, |a, b| {
            let (a, b) = (a.number(), b.number());
            let difference = a.wrapping_sub(b);
            (W::of(difference), (a ^ b) & (a ^ difference) >= 0)
        }),
        Compute::Binary(Binary::Multiply) => numbers(out, a, b, |a, b| Binary::Multiply.apply(a, b)),
        Compute::Binary(op) => numbers(out, a, b, |a, b| op.apply(a, b)),
        Compute::Operator(Operator::ShiftRight) => numbers(out, a, b, |a, b| Operator::ShiftRight.apply(a, b)),
        Compute::Operator(op) => numbers(out, a, b, |a, b| op.apply(a, b)),
        Compute::BitLength => map1(out, a, |a| (W::of((64 - a.number().unsigned_abs().leading_zeros()).into()), true)),
        Compute::Test(test) => map2(out, a, b, |a, b| (W::of_bool(test.holds(a, b)), true)),

        Compute::And => map2(out, a, b, |a, b| (a & b, true)),
        Compute::Or => map2(out, a, b, |a, b| (a | b, true)),
        Compute::Xor => map2(out, a, b, |a, b| (a ^ b, true)),
        Compute::AndNot => map2(out, a, b, |a, b| (a & !b, true)),
        Compute::Count => map1(out, a, |a| (W::of(a.count_ones().into()), true)),
        Compute::Lowest => map1(out, a, |a| (W::of(a.trailing_zeros().into()), a != W::ZERO)),
        Compute::WithoutLowest => map1(out, a, |a| (without_lowest(a), true)),
        Compute::Singleton { universe: None, clips } => map1(out, a, |member| {
            let has_bit = member < W::of((W::BITS - 1).into());
            (W::of_bool(has_bit).left(member.number() as u32), has_bit | clips)
        }),
        Compute::Singleton { universe: Some(universe), clips } => map1(out, a, |member| {
            lists[universe].binary_search(&member).map_or((W::ZERO, clips), |rank| (W::ONE.left(rank as u32), true))
        }),
        Compute::Span { clips } => map2(out, a, b, |least, most| {
            let (least, most, end) = (least.number(), most.number(), i64::from(W::BITS - 1));
            let set = W::below(most.saturating_add(1).clamp(0, end) as u32) & !W::below(least.clamp(0, end) as u32);
            (set, clips || least > most || least >= 0 && most < end)
        }),
        Compute::LookUp(list) => map1(out, a, |place| (lists[list][place.number() as usize], true)),

        Compute::Len(width) => map1(out, a, |a| (width.len(a), true)),
        Compute::Get(width) => map2(out, a, b, |a, b| width.get(a, b)),
        Compute::Single(width) => map1(out, a, |a| width.single(a)),
        Compute::Slice(width) => map3(
            out,
            from,
            #[inline(always)]
            |a, b, c| (width.slice(a, b, c), true),
        ),
        Compute::Concat => map2(
            out,
            a,
            b,
            #[inline(always)]
            |a, b| concat(a, b),
        ),
        Compute::Put(width) => map3(
            out,
            from,
            #[inline(always)]
            |a, b, c| width.put(a, b, c),
        ),
        Compute::Replace(width) => map3(out, from, |a, b, c| width.replace(a, b, c)),
        Compute::Drop(width) => map2(
            out,
            a,
            b,
            #[inline(always)]
            |a, b| width.drop(a, b),
        ),
        Compute::AddHeap(width) => map2(
            out,
            a,
            b,
            #[inline(always)]
            |a, b| width.add_heap(a, b),
        ),
        Compute::Sorted { width, drops_zeros } => map1(
            out,
            a,
            #[inline(always)]
            |a| (width.sorted(a, drops_zeros), true),
        ),
        Compute::Reversed(width) => map1(out, a, |a| (width.reversed(a), true)),
        Compute::Find(width) => map2(
            out,
            a,
            b,
            #[inline(always)]
            |a, b| (width.find(a, b), true),
        ),
        Compute::Holds(width) => map2(out, a, b, |a, b| (W::of_bool(width.holds(a, b)), true)),

        Compute::Place(field) => map2(out, a, b, |key, coordinate| {
            let mark = coordinate & W::TOP;
            (key | coordinate.left(field.shift) | mark, (mark != W::ZERO) | (coordinate.right(field.bits) == W::ZERO))
        }),
    }
}

/// The elements of each row stand together, in the order of the rows.
#[inline(always)]
fn reduce<W: Lane>(how: Reduction<W>, out: &mut [W], origins: &[W], elements: &[W]) -> bool {
    let (mut all, mut start) = (true, 0);
    for (row, out) in out.iter_mut().enumerate() {
        let count = origins[start..].iter().take_while(|origin| origin.number() == row as i64).count();
        let own = &elements[start..start + count];
        start += count;
        match how {
            Reduction::Union => *out = own.iter().fold(W::ZERO, |set, &member| set | member),
            Reduction::Append(width) => {
                *out = W::ONE;
                for &element in own {
                    let (single, is_entry) = width.single(element);
                    let (list, fits) = concat(*out, single);
                    (*out, all) = (list, all & is_entry & fits);
                }
            }
            Reduction::Fold(fold) => {
                let mut total = fold.of_nothing();
                for element in own {
                    total = total.map_or(Ok(element.number()), |total| fold.apply(total, element.number())).ok();
                    all &= total.is_some();
                }
                (*out, all) = (W::of(total.unwrap_or(0)), all & total.is_some());
            }
        }
    }
    all
}

/// Why a level was not filled.
pub(super) enum Unfilled {
    /// It needs at least so many rows.
    Needs(usize),
    /// The interpreter must decide.
    Fault,
}

/// The two columns of a level that is being filled.
pub(super) struct Rows<'a, W> {
    pub parents: &'a mut [W],
    pub members: &'a mut [W],
    pub len: usize,
}

impl<W: Lane> Rows<'_, W> {
    #[inline(always)]
    pub fn reserve(&self, more: usize) -> Result<(), Unfilled> {
        let needed = self.len.saturating_add(more);
        if needed <= self.parents.len() - SPARE_ROWS { Ok(()) } else { Err(Unfilled::Needs(needed)) }
    }

    #[inline(always)]
    pub fn push(&mut self, parent: usize, member: W) {
        (self.parents[self.len], self.members[self.len]) = (W::of(parent as i64), member);
        self.len += 1;
    }

    #[inline(always)]
    fn keep(&mut self, a: &[W], b: &[W], test: Test) {
        let mut len = 0;
        for (row, (&a, &b)) in a.iter().zip(b).enumerate() {
            self.parents[len] = W::of(row as i64);
            len += usize::from(test.holds(a, b));
        }
        self.len = len;
    }

    /// Adds what `count` rows of the level before give.
    #[inline(always)]
    pub fn branch(
        &mut self,
        branch: &Branch<W>,
        count: usize,
        from: [&[W]; 3],
        lists: &[Vec<W>],
    ) -> Result<(), Unfilled> {
        let [a, b, _] = from;
        match *branch {
            Branch::Filter(test) => {
                self.reserve(count)?;
                // Each test gets a loop of its own.
                match test {
                    Test::Equal => self.keep(&a[..count], b, Test::Equal),
                    Test::Unequal => self.keep(&a[..count], b, Test::Unequal),
                    Test::Less => self.keep(&a[..count], b, Test::Less),
                    Test::AtLeast => self.keep(&a[..count], b, Test::AtLeast),
                }
            }
            Branch::Range => {
                for (row, (least, most)) in a[..count].iter().zip(b).enumerate() {
                    self.range(row, least.number(), most.number())?;
                }
            }
            Branch::Bits(width) => {
                for (row, mut bits) in a[..count].iter().copied().enumerate() {
                    self.reserve(bits.count_ones() as usize)?;
                    while bits != W::ZERO {
                        self.push(row, width.count(bits.trailing_zeros()));
                        bits = without_lowest(bits);
                    }
                }
            }
            Branch::Subsets => {
                for (row, &set) in a[..count].iter().enumerate() {
                    let (subsets, mut subset) = (1 << set.count_ones().min(30), W::ZERO);
                    self.reserve(subsets)?;
                    for _ in 0..subsets {
                        self.push(row, subset);
                        subset = subset.wrapping_sub(&set) & set;
                    }
                }
            }
            Branch::SubsetsOfSize => {
                for (row, (&set, size)) in a[..count].iter().zip(b).enumerate() {
                    if (0..=set.count_ones().into()).contains(&size.number()) {
                        self.subsets_of_size(row, set, size.number() as u32)?;
                    }
                }
            }
            Branch::Pieces(neighbours) => {
                for (row, &set) in a[..count].iter().enumerate() {
                    self.pieces(row, set, &lists[neighbours])?;
                }
            }
            Branch::Listed(list) => {
                for row in 0..count {
                    let added = self.len..self.len + lists[list].len();
                    self.reserve(added.len())?;
                    self.parents[added.clone()].fill(W::of(row as i64));
                    self.members[added.clone()].copy_from_slice(&lists[list]);
                    self.len = added.end;
                }
            }
            Branch::Escape(_) => unreachable!("the machine makes the calls to the interpreter"),
        }
        Ok(())
    }

    #[inline(always)]
    fn range(&mut self, row: usize, least: i64, most: i64) -> Result<(), Unfilled> {
        let count = (i128::from(most) - i128::from(least) + 1).clamp(0, i32::MAX.into()) as usize;
        self.reserve(count)?;
        let mut done = 0;
        loop {
            let rows = self.len + done..self.len + done + SPARE_ROWS;
            self.parents[rows.clone()].fill(W::of(row as i64));
            for (step, member) in self.members[rows].iter_mut().enumerate() {
                *member = W::of(least.wrapping_add((done + step) as i64));
            }
            done += SPARE_ROWS;
            if done >= count {
                self.len += count;
                return Ok(());
            }
        }
    }

    /// From each subset to the next, its lowest run of members is carried one place up, as in adding. What that
    /// loses is made up from the lowest members of the set.
    #[inline(always)]
    fn subsets_of_size(&mut self, row: usize, set: W, size: u32) -> Result<(), Unfilled> {
        let mut carried = W::ZERO;
        loop {
            let higher = (carried.count_ones()..size).fold(set, |rest, _| without_lowest(rest));
            let subset = carried | (set ^ higher);
            self.reserve(1)?;
            self.push(row, subset);
            carried = (subset | !set).wrapping_add(&(subset ^ without_lowest(subset))) & set;
            if carried == W::ZERO {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn pieces(&mut self, row: usize, mut rest: W, neighbours: &[W]) -> Result<(), Unfilled> {
        self.reserve(rest.count_ones() as usize)?;
        while rest != W::ZERO {
            let (mut piece, mut fresh, mut reached) = (W::ZERO, W::ONE.left(rest.trailing_zeros()), W::ZERO);
            while fresh != W::ZERO {
                let bit = fresh.trailing_zeros();
                (piece, reached) = (piece | W::ONE.left(bit), reached | neighbours[bit as usize]);
                fresh = reached & rest & !piece;
            }
            if reached & W::TOP != W::ZERO {
                return Err(Unfilled::Fault);
            }
            self.push(row, piece);
            rest = rest & !piece;
        }
        Ok(())
    }
}
