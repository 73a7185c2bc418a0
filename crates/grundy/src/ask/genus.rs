//! Conway's genus, and whether a game is tame.

use std::collections::HashMap;
use std::fmt;

use num_bigint::BigUint;

use crate::ask::solver::Solver;
use crate::base::error::{Error, Result};
use crate::base::job::Work;
use crate::base::nimber::{Nimber, small_mex};
use crate::base::words::joined;
use crate::engine::forest::{Forest, Sum, Tame};
use crate::model::engines::Engines;
use crate::model::position::Position;
use crate::model::rule::Rule;
use crate::sum::misere::Bouton;

/// The value in normal play, with the misère values of the game beside 0, 1, 2, … Nim heaps of 2.
///
/// It displays as in Winning Ways, where the last two of those repeat for ever.
///
/// ```
/// let genus = grundy::Solver::default().genus(&"kayles 5".parse()?)?;
/// assert_eq!((genus.to_string(), genus.tame), ("4^146".into(), false));
/// assert_eq!(genus.exponent(3), 4.into());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Genus {
    /// The value in normal play.
    pub value: Nimber,
    /// The misère values, until they repeat: the last two alternate for ever.
    pub exponents: Vec<Nimber>,
    /// Whether it plays like a position of Nim in every sum of tame games.
    pub tame: bool,
}

impl Genus {
    /// The misère value beside so many Nim heaps of 2. With none, it is 0 exactly in a P-position.
    pub fn exponent(&self, heaps: usize) -> Nimber {
        let start = self.exponents.len() - 2;
        self.exponents[if heaps < start { heaps } else { start + (heaps - start) % 2 }].clone()
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_wide = self.exponents.iter().any(|exponent| exponent.0 > 9u32.into());
        f.pad(&format!("{}^{}", self.value, joined(&self.exponents, if is_wide { "," } else { "" })))
    }
}

impl From<&Bouton> for Genus {
    fn from(sum: &Bouton) -> Self {
        let first = (sum.firm == 0).then(|| sum.misere());
        let beside_two = &sum.value ^ BigUint::from(2u32);
        let exponents = match first {
            Some(first) => vec![first, beside_two, sum.value.clone()],
            None => vec![sum.value.clone(), beside_two],
        };
        Self { value: Nimber(sum.value.clone()), exponents: exponents.into_iter().map(Nimber).collect(), tame: true }
    }
}

/// A genus, of which each exponent after the last is the one before it xor 2.
struct Small {
    value: u32,
    exponents: Vec<u32>,
    tame: Option<Tame>,
}

impl Small {
    fn exponent(&self, heaps: usize) -> u32 {
        let last = self.exponents.len() - 1;
        self.exponents[heaps.min(last)] ^ (heaps.saturating_sub(last) % 2 * 2) as u32
    }

    fn of_tame(tame: Tame) -> Self {
        Self { value: tame.value, exponents: vec![tame.misere(), tame.value ^ 2], tame: Some(tame) }
    }

    fn from_options(options: &[&Self]) -> Self {
        let longest = options.iter().map(|option| option.exponents.len()).max().unwrap_or(0);
        let mut exponents: Vec<u32> = Vec::new();
        // Past the longest of the options, three that alternate go on so.
        while exponents.len() < longest + 2 || !matches!(exponents[..], [.., a, b, c] if a == c && a ^ b == 2) {
            let in_twos = exponents.last().into_iter().flat_map(|&last| [last, last ^ 1]);
            exponents.push(small_mex(options.iter().map(|option| option.exponent(exponents.len())).chain(in_twos)));
        }
        while matches!(exponents[..], [.., a, b] if a ^ b == 2) {
            exponents.pop();
        }
        Self { value: small_mex(options.iter().map(|option| option.value)), exponents, tame: None }
    }
}

#[derive(Default)]
struct Genera(HashMap<Sum, Small>);

impl Genera {
    fn of(&mut self, root: Sum, forest: &mut Forest, work: &mut Work) -> Result<Genus> {
        let mut waiting = vec![(root, None)];
        while let Some((sum, options)) = waiting.pop() {
            forest.afford(100 * self.0.len() + 64 * waiting.len(), work)?;
            work.searched(self.0.len());
            match (options, forest.tame(forest.sums.get(sum))) {
                _ if self.0.contains_key(&sum) => {}
                (_, Some(tame)) => drop(self.0.insert(sum, Small::of_tame(tame))),
                (None, _) => {
                    let options = forest.options(sum, work)?;
                    let unknown = Vec::from_iter(
                        options.iter().filter(|option| !self.0.contains_key(option)).map(|&option| (option, None)),
                    );
                    waiting.extend(std::iter::once((sum, Some(options))).chain(unknown));
                }
                (Some(options), _) => {
                    let genus = Small::from_options(&Vec::from_iter(options.iter().map(|option| &self.0[option])));
                    let tame = self.tameness(&options, forest, work)?;
                    self.0.insert(sum, Small { tame, ..genus });
                }
            }
        }
        let small = &self.0[&root];
        let len = small.exponents.len() - usize::from(matches!(small.exponents[..], [a, b] if a ^ b == 2));
        let exponents = (0..=len).map(|heaps| u64::from(small.exponent(heaps)).into()).collect();
        Ok(Genus { value: u64::from(small.value).into(), exponents, tame: small.tame.is_some() })
    }

    /// The tame options alone must give the values of a position of Nim. From each wild one there must be a move to a
    /// tame game of that normal value, and a move to one of that misère value.
    fn tameness(&self, options: &[Sum], forest: &mut Forest, work: &mut Work) -> Result<Option<Tame>> {
        let tame_ones = |options: &[Sum]| Vec::from_iter(options.iter().filter_map(|option| self.0[option].tame));
        let Some(tame) = Tame::of(&tame_ones(options)) else { return Ok(None) };
        for &wild in options.iter().filter(|option| self.0[option].tame.is_none()) {
            let replies = tame_ones(&forest.options(wild, work)?);
            if !replies.iter().any(|reply| reply.value == tame.value)
                || !replies.iter().any(|reply| reply.misere() == tame.misere())
            {
                return Ok(None);
            }
        }
        Ok(Some(tame))
    }

    fn of_position(&mut self, position: &Position, forest: &mut Forest, engines: &mut Engines) -> Result<Genus> {
        position.allow_misere()?;
        if let Some((bouton, _)) = Bouton::of(position, forest, engines)? {
            return Ok((&bouton).into());
        }
        let trees =
            position.summands().iter().map(|summand| summand.tree(forest, engines)).collect::<Result<Vec<Sum>>>()?;
        self.of(forest.total(trees)?, forest, &mut engines.work)
    }
}

impl Solver {
    /// The genus of a position in which play must end. It is the same under either convention.
    pub fn genus(&mut self, position: &Position) -> Result<Genus> {
        self.begin().with_misere(|misere, engines| Genera::default().of_position(position, &mut misere.forest, engines))
    }

    /// The genus of each heap from 0 to `last`.
    pub fn genera(&mut self, rule: &Rule, last: u64) -> Result<Vec<Genus>> {
        rule.on_heaps("a list of genera")?;
        self.begin().with_misere(|misere, engines| {
            engines.work.afford(last.saturating_mul(200))?;
            let (mut genera, mut found) = (Genera::default(), Vec::<Genus>::new());
            for heap in 0..=last {
                let so_far = |error: Error| {
                    if heap > 0 { error.knowing(format!("heaps 0 to {} are in reach", heap - 1)) } else { error }
                };
                let genus = engines
                    .work
                    .spend(10_000)
                    .and_then(|()| genera.of_position(&rule.heap(heap)?, &mut misere.forest, engines));
                found.push(genus.map_err(so_far)?);
            }
            Ok(found)
        })
    }
}
