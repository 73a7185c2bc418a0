//! Finds the quotient of the heaps up to n, for one n after another.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::check::{Claim, Element, LARGEST_ORDER, Monoid};
use super::diagram::{Diagram, too_large};
use super::rules::Rules;
use crate::base::error::Result;
use crate::base::job::{Progress, Work};

/// The elements of a heap's options, and whether it is [single](Rules::single_above).
type Kind = (BTreeSet<Element>, bool);

pub(super) struct Finder {
    pub rules: Rules,
    diagram: Diagram,
    /// The level of each heap that the diagram has. Later heaps have so far fitted an old element.
    levels: Vec<u32>,
    /// The quotient as it last changed.
    pub claim: Claim,
    monoid: Monoid,
    /// For each kind of heap: its element, and the elements beside which it has a winning move.
    kinds: HashMap<Kind, (Element, Vec<bool>)>,
    /// The heaps at which a period is next looked for.
    next_look: usize,
}

impl Finder {
    pub fn new(rules: Rules) -> Result<Self> {
        let claim = Claim { generators: Vec::new(), is_losing: vec![false], images: vec![0], period: None };
        let monoid = Monoid::new(1, &[]).ok_or_else(too_large)?;
        Ok(Self {
            rules,
            diagram: Diagram::new()?,
            levels: vec![0],
            claim,
            monoid,
            kinds: HashMap::new(),
            next_look: 0,
        })
    }

    pub fn bytes(&self) -> u64 {
        let order = self.monoid.order as u64;
        self.diagram.bytes()
            + 2 * order * order
            + 12 * order * self.kinds.len() as u64
            + 8 * self.claim.images.len() as u64
    }

    pub fn into_claim(self) -> Claim {
        self.claim
    }

    pub fn last(&self) -> usize {
        self.claim.images.len() - 1
    }

    /// Goes on to the heap `last`, or to a proved period. If it fails, the claim holds as far as it goes.
    pub fn reach(&mut self, last: usize, work: &mut Work) -> Result<()> {
        while self.claim.period.is_none() && self.last() < last {
            work.progress = Progress { done: self.last() as u64, ..Progress::default() };
            work.afford(2 * self.bytes())?;
            match self.old_element(self.last() + 1, work)? {
                Some(image) => self.claim.images.push(image),
                None => self.rebuild(work)?,
            }
            if self.last() >= self.next_look.min(last) {
                (self.claim.period, self.next_look) = (self.period(), self.last() + self.last() / 256);
            }
        }
        Ok(())
    }

    fn wins_beside(&self, options: &BTreeSet<Element>) -> Vec<bool> {
        let wins =
            |rest| options.iter().any(|&option| self.claim.is_losing[usize::from(self.monoid.times(option, rest))]);
        (0..self.monoid.order as Element).map(wins).collect()
    }

    /// A heap is like an earlier one if it has a winning move wherever that one does, and none where that one loses.
    fn old_element(&mut self, heap: usize, work: &mut Work) -> Result<Option<Element>> {
        let kind = (self.monoid.options(&self.rules, heap, &self.claim.images, work)?, self.rules.is_single(heap));
        let (options, is_single) = &kind;
        if let Some(image) = self.kinds.get(&kind).map(|kind| kind.0).or(options.is_empty().then_some(0)) {
            return Ok(Some(image));
        }
        work.spend((self.monoid.order * (options.len() + self.kinds.len())) as u64)?;
        let wins = self.wins_beside(options);
        let is_like = |(image, old): &&(Element, Vec<bool>)| {
            let loses = self.monoid.row(*image).iter().map(|&product| self.claim.is_losing[usize::from(product)]);
            itertools::izip!(&wins, old, loses).all(|(&wins, &old, loses)| if wins { !loses } else { !old })
        };
        let image =
            self.kinds.iter().filter(|(old, _)| old.1 == *is_single).map(|(_, old)| old).find(is_like).map(|old| old.0);
        self.kinds.extend(image.map(|image| (kind, (image, wins))));
        Ok(image)
    }

    /// Takes the next heap, and reads the whole quotient from the diagram.
    fn rebuild(&mut self, work: &mut Work) -> Result<()> {
        for heap in self.levels.len()..=self.last() + 1 {
            let mut options = BTreeSet::new();
            self.rules.options(heap, work, &mut |parts| {
                let levels = parts.iter().map(|&part| self.levels[part]);
                options.insert(levels.filter(|&level| level > 0).sorted().collect());
            })?;
            self.levels.push(self.diagram.level_for(options.into_iter().collect(), self.rules.is_single(heap))?);
        }
        // Each heap that is no product of earlier ones is a generator, and every element is multiplied by each.
        let mut sets = vec![self.diagram.losing(work)?];
        let (mut numbers, mut images, mut generators) =
            (HashMap::from([(sets[0], 0)]), Vec::new(), Vec::<(usize, Vec<Element>)>::new());
        for (heap, &level) in self.levels.iter().enumerate() {
            let set = if level == 0 { sets[0] } else { self.diagram.shift(sets[0], level, work)? };
            generators.extend((!numbers.contains_key(&set)).then_some((heap, Vec::new())));
            while let Some((heap, times)) = generators.iter_mut().find(|(_, times)| times.len() < sets.len()) {
                let product = self.diagram.shift(sets[times.len()], self.levels[*heap], work)?;
                times.push(*numbers.entry(product).or_insert_with(|| {
                    sets.push(product);
                    (sets.len() - 1) as Element
                }));
                if sets.len() > LARGEST_ORDER {
                    return Err(too_large());
                }
            }
            images.push(numbers[&set]);
        }
        work.afford(self.diagram.bytes() + 6 * (sets.len() * sets.len()) as u64)?;
        let maps = Vec::from_iter(generators.iter().map(|(_, times)| &times[..]));
        let monoid = Monoid::new(sets.len(), &maps).ok_or_else(too_large)?;
        let options = (1..images.len()).map(|heap| monoid.options(&self.rules, heap, &images, work));
        let kinds = options.zip(1..).map(|(options, heap)| Ok((options?, self.rules.is_single(heap))));
        let kinds = kinds.collect::<Result<Vec<Kind>>>()?;
        let is_losing = sets.iter().map(|&set| self.diagram.has_empty(set)).collect();
        (self.claim, self.monoid) = (Claim { generators, is_losing, images, period: None }, monoid);
        let kinds = kinds.iter().zip(&self.claim.images[1..]).filter(|((options, _), _)| !options.is_empty()).unique();
        self.kinds = kinds.map(|(kind, &image)| (kind.clone(), (image, self.wins_beside(&kind.0)))).collect();
        Ok(())
    }

    /// The least period whose whole range is here, with its least preperiod.
    fn period(&self) -> Option<(usize, usize)> {
        let images = &self.claim.images;
        let fits = |preperiod, period| self.rules.needed(preperiod, period).is_some_and(|last| last < images.len());
        (self.rules.count()..images.len()).step_by(self.rules.count()).take_while(|&period| fits(0, period)).find_map(
            |period| {
                let fails = (0..images.len() - period).rfind(|&heap| images[heap] != images[heap + period]);
                Some((fails.map_or(0, |heap| heap + 1), period)).filter(|&(preperiod, _)| fits(preperiod, period))
            },
        )
    }
}
