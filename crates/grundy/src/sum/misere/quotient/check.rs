//! The checker for quotients. It trusts only the rule's moves, and uses nothing of the finder.

use std::collections::{BTreeSet, HashSet};

use super::rules::Rules;
use crate::base::error::{Error, Result};
use crate::base::job::Work;
use crate::base::words::joined;

pub(super) const LARGEST_ORDER: usize = 4096;

/// Numbered from 0, which is the identity.
pub(super) type Element = u16;

/// A quotient, as a certificate states it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Claim {
    /// Each is a heap, and the product of that heap's element with every element.
    pub generators: Vec<(usize, Vec<Element>)>,
    pub is_losing: Vec<bool>,
    /// The element of each heap from 0.
    pub images: Vec<Element>,
    /// The preperiod and the period, if it is claimed for all heaps.
    pub period: Option<(usize, usize)>,
}

/// The whole table of products.
#[derive(Clone)]
pub(super) struct Monoid {
    pub order: usize,
    products: Vec<Element>,
}

impl Monoid {
    /// `None` unless the generators reach every element from the identity.
    pub fn new(order: usize, generators: &[&[Element]]) -> Option<Self> {
        let (mut rows, mut reached) = (vec![Vec::new(); order], vec![0]);
        rows[0] = Vec::from_iter(0..order as Element);
        for done in 0..order {
            let known: usize = *reached.get(done)?;
            for times in generators {
                if rows[usize::from(times[known])].is_empty() {
                    rows[usize::from(times[known])] = rows[known].iter().map(|&x| times[usize::from(x)]).collect();
                    reached.push(times[known].into());
                }
            }
        }
        Some(Self { order, products: rows.concat() })
    }

    #[inline]
    pub fn row(&self, x: Element) -> &[Element] {
        &self.products[usize::from(x) * self.order..][..self.order]
    }

    #[inline]
    pub fn times(&self, x: Element, y: Element) -> Element {
        self.row(x)[usize::from(y)]
    }

    /// The elements that the moves from a heap leave.
    pub fn options(
        &self,
        rules: &Rules,
        heap: usize,
        images: &[Element],
        work: &mut Work,
    ) -> Result<BTreeSet<Element>> {
        let mut options = BTreeSet::new();
        rules.options(heap, work, &mut |parts| {
            options.insert(parts.iter().fold(0, |product, &part| self.times(product, images[part])));
        })?;
        Ok(options)
    }
}

fn require(holds: bool, reason: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::illegal(reason())) }
}

/// An error of input is the reason why the claim is false.
pub(super) fn check(rules: &Rules, claim: &Claim, work: &mut Work) -> Result<Monoid> {
    let monoid = check_monoid(claim, work)?;
    let loses = |x: Element| claim.is_losing[usize::from(x)];
    require(claim.images[0] == 0 && !loses(0), || "the empty position must be the identity, and winning".into())?;
    let (mut kinds, mut seen) = (Vec::new(), HashSet::new());
    for (heap, &image) in claim.images.iter().enumerate() {
        let options = monoid.options(rules, heap, &claim.images, work)?;
        require(!options.is_empty() || image == 0, || format!("heap {heap} has no move, but is not the identity"))?;
        let has_single = rules.is_single(heap);
        if options.is_empty() || !seen.insert((image, has_single, options.clone())) {
            continue;
        }
        work.spend((4 * monoid.order * options.len()) as u64)?;
        let mut stuck = Set::new(monoid.order);
        for rest in 0..monoid.order as Element {
            let (is_lost, can_win) =
                (loses(monoid.times(image, rest)), options.iter().any(|&x| loses(monoid.times(x, rest))));
            require(!(is_lost && can_win), || {
                format!("beside element {rest}, heap {heap} has a move from losing to losing")
            })?;
            stuck.put(rest, !is_lost && !can_win);
        }
        kinds.push(Position { heaps: vec![heap], image, has_single, stuck });
    }
    check_wins(&monoid, &kinds, work)?;
    if let Some((preperiod, period)) = claim.period {
        let last = rules.needed(preperiod, period).filter(|_| period > 0);
        let last = last.ok_or_else(|| Error::illegal("the periodicity theorem does not apply to this rule"))?;
        require(last < claim.images.len(), || format!("a proof of this period needs the heaps up to {last}"))?;
        let fails =
            (preperiod..claim.images.len() - period).find(|&heap| claim.images[heap] != claim.images[heap + period]);
        require(fails.is_none(), || format!("the period fails at heap {}", fails.unwrap_or(0)))?;
    }
    Ok(monoid)
}

/// Maps that commute, and that reach every element from one, are the products of a commutative monoid.
fn check_monoid(claim: &Claim, work: &mut Work) -> Result<Monoid> {
    let (order, maps) = (claim.is_losing.len(), Vec::from_iter(claim.generators.iter().map(|(_, times)| &times[..])));
    let are_elements = |list: &[Element]| list.iter().all(|&x| usize::from(x) < order);
    require((1..=LARGEST_ORDER).contains(&order), || format!("the order must be from 1 to {LARGEST_ORDER}"))?;
    require(!claim.images.is_empty() && are_elements(&claim.images), || "a heap's element is missing".into())?;
    for (heap, times) in &claim.generators {
        require(times.len() == order && are_elements(times), || format!("heap {heap} lacks a product"))?;
        require(claim.images.get(*heap) == Some(&times[0]), || {
            format!("heap {heap} is not the generator that is stated")
        })?;
    }
    for ((one, f), (other, g)) in itertools::iproduct!(&claim.generators, &claim.generators) {
        work.spend(2 * order as u64)?;
        let commute = (0..order).all(|x| f[usize::from(g[x])] == g[usize::from(f[x])]);
        require(commute, || format!("the products of heaps {one} and {other} do not commute"))?;
    }
    work.afford(6 * (order * order) as u64)?;
    let monoid = Monoid::new(order, &maps).ok_or_else(|| Error::illegal("the heaps do not generate every element"))?;
    let mut outcomes = HashSet::new();
    for x in 0..order as Element {
        let is_new = outcomes.insert(Vec::from_iter(monoid.row(x).iter().map(|&y| claim.is_losing[usize::from(y)])));
        require(is_new, || format!("no multiplier tells element {x} from an earlier one"))?;
    }
    Ok(monoid)
}

#[derive(Clone)]
struct Set(Vec<u64>);

impl Set {
    fn new(order: usize) -> Self {
        Self(vec![0; order.div_ceil(64)])
    }

    fn put(&mut self, x: Element, is_in: bool) {
        self.0[usize::from(x) / 64] |= u64::from(is_in) << (x % 64);
    }

    fn has(&self, x: Element) -> bool {
        self.0[usize::from(x) / 64] >> (x % 64) & 1 == 1
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(one, other)| one & !other == 0)
    }
}

/// `stuck` holds each element beside which these heaps are said to be winning, with no winning move of their own.
#[derive(Clone)]
struct Position {
    heaps: Vec<usize>,
    image: Element,
    /// Whether it has a heap of which the claim allows only one.
    has_single: bool,
    stuck: Set,
}

impl Position {
    /// Whether whatever is built on this one is no worse than the same built on `other`, which has the same element.
    fn adds_nothing_to(&self, other: &Self) -> bool {
        self.stuck.is_within(&other.stuck) && (self.has_single || !other.has_single)
    }
}

/// Every winning position with a move must have one to a losing one: no position may be stuck beside the identity.
///
/// Positions are built from the largest heap down, so only products of smaller heaps can still be put beside one. Of
/// two with the same element, one that is stuck in fewer cases is dropped, and so there are finitely many.
fn check_wins(monoid: &Monoid, kinds: &[Position], work: &mut Work) -> Result<()> {
    let (mut products, mut is_product, mut counts) = (vec![0], Set::new(monoid.order), Vec::new());
    is_product.put(0, true);
    for kind in kinds {
        for done in 0.. {
            let Some(product) = products.get(done).map(|&x| monoid.times(x, kind.image)) else { break };
            products.extend((!is_product.has(product)).then_some(product));
            is_product.put(product, true);
        }
        counts.push(products.len());
    }
    let mut kept: Vec<Vec<Position>> = vec![Vec::new(); monoid.order];
    for (kind, &count) in kinds.iter().zip(&counts).rev() {
        let mut beside = Set::new(monoid.order);
        products[..count].iter().for_each(|&x| beside.put(x, true));
        let mut waiting = Vec::from_iter(kept.iter_mut().flat_map(std::mem::take).chain([kind.clone()]));
        let mut held = waiting.len();
        while let Some(mut position) = waiting.pop() {
            let stuck = || {
                format!(
                    "heaps {} are said to be winning, but have no move to a losing position",
                    joined(&position.heaps, " ")
                )
            };
            require(!position.stuck.has(0), stuck)?;
            position.stuck.0.iter_mut().zip(&beside.0).for_each(|(stuck, beside)| *stuck &= beside);
            let like = &mut kept[usize::from(position.image)];
            work.spend(200 + 10 * like.len() as u64)?;
            if position.stuck.0.iter().all(|&word| word == 0)
                || like.iter().any(|other| position.adds_nothing_to(other))
            {
                continue;
            }
            held += 1;
            work.spend(4 * count as u64).and(work.afford(held as u64 * (256 + monoid.order as u64 / 4)))?;
            let (mut stuck, with_kind, with_position) =
                (Set::new(monoid.order), monoid.row(kind.image), monoid.row(position.image));
            for &rest in &products[..count] {
                stuck.put(
                    rest,
                    position.stuck.has(with_kind[usize::from(rest)]) & kind.stuck.has(with_position[usize::from(rest)]),
                );
            }
            let (heaps, image) =
                ([&position.heaps[..], &kind.heaps].concat(), monoid.times(position.image, kind.image));
            if !(position.has_single && kind.has_single) {
                waiting.push(Position { heaps, image, has_single: position.has_single || kind.has_single, stuck });
            }
            like.retain(|other| !other.adds_nothing_to(&position));
            like.push(position);
        }
    }
    Ok(())
}
