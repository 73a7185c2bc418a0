//! Game trees for misère play. Equal components do not cancel here and a component is not its nimber, so only
//! changes that hold in every sum are made: `*1 + *1 = 0`, `*2k + *1 = *(2k+1)`, and Conway's reversible moves.

pub(crate) mod lone;
mod search;

use std::any::Any;
use std::collections::HashMap;

use crate::base::error::Result;
use crate::base::interner::Interner;
use crate::base::job::Work;
use crate::base::nimber::small_mex;

/// An atom below this is a Nim heap of that size. Any other is a numbered list of options.
pub(crate) const HEAPS: u32 = 1 << 24;

/// A numbered list of atoms, in rising order. Of Nim heaps it has even ones, and at most one of 1.
pub(crate) type Sum = u32;

/// A game that plays in sums of such games like a position of Nim. It is *fickle* if that has only heaps of 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tame {
    pub value: u32,
    pub is_firm: bool,
}

impl Tame {
    /// `None` unless these options give the values of a position of Nim, in normal and in misère play.
    pub fn of(options: &[Self]) -> Option<Self> {
        let normal = small_mex(options.iter().map(|option| option.value));
        let misere = small_mex(options.iter().map(|option| option.misere()));
        (normal == misere || normal | misere == 1).then_some(Self { value: normal, is_firm: normal == misere })
    }

    pub fn misere(self) -> u32 {
        self.value ^ u32::from(!self.is_firm)
    }
}

#[derive(Clone, Copy)]
struct Atom {
    /// Its longest play.
    height: u64,
    /// If it is tame, with all that it can become.
    tame: Option<Tame>,
}

#[derive(Default)]
pub(crate) struct Forest {
    pub(crate) sums: Interner,
    options: Interner,
    atoms: Vec<Atom>,
    /// For each sum that has been searched, whether it loses.
    pub(crate) outcomes: Vec<Option<bool>>,
    /// For each game by name, the sums of its positions.
    pub(crate) memos: HashMap<String, Box<dyn Any + Send>>,
    pub(crate) memo_bytes: u64,
    /// Whether the position whose tree is asked for stands alone, so that any game with its outcome will do.
    pub(crate) wants_only_outcome: bool,
}

/// Puts the atoms of a sum in their form.
pub(crate) fn tidy(atoms: &mut Vec<u32>) {
    let mut is_odd = false;
    atoms.retain_mut(|atom| {
        if *atom < HEAPS {
            (is_odd, *atom) = (is_odd ^ (*atom % 2 == 1), *atom & !1);
        }
        *atom > 0
    });
    atoms.extend(is_odd.then_some(1));
    atoms.sort_unstable();
}

impl Forest {
    pub fn bytes(&self) -> u64 {
        self.sums.bytes()
            + self.options.bytes()
            + self.memo_bytes
            + (24 * self.atoms.len() + self.outcomes.len()) as u64
    }

    /// Lends out what is kept under a name.
    pub(crate) fn with_memo<M: Any + Send + Default, T>(
        &mut self,
        name: &str,
        task: impl FnOnce(&mut M, &mut Self) -> T,
    ) -> T {
        let (name, memo) = self.memos.remove_entry(name).unwrap_or_else(|| (name.into(), Box::new(())));
        let mut memo = memo.downcast::<M>().unwrap_or_default();
        let result = task(&mut memo, self);
        self.memos.insert(name, memo);
        result
    }

    /// The simplest game with an outcome: one token loses, and none wins.
    pub(crate) fn with_outcome(&mut self, loses: bool) -> Result<Sum> {
        self.sum(&mut vec![loses.into()])
    }

    /// `more` bytes are held elsewhere. A table holds its old entries while it doubles.
    pub(crate) fn afford(&self, more: usize, work: &Work) -> Result<()> {
        work.afford(2 * (self.bytes() + more as u64))
    }

    pub(crate) fn sum(&mut self, atoms: &mut Vec<u32>) -> Result<Sum> {
        tidy(atoms);
        self.sums.add(atoms)
    }

    pub(crate) fn total(&mut self, sums: impl IntoIterator<Item = Sum>) -> Result<Sum> {
        let mut atoms = sums.into_iter().flat_map(|sum| self.sums.get(sum)).copied().collect();
        self.sum(&mut atoms)
    }

    fn atom_of(&self, atom: u32) -> Atom {
        let heap = Atom { height: atom.into(), tame: Some(Tame { value: atom, is_firm: atom > 1 }) };
        atom.checked_sub(HEAPS).map_or(heap, |number| self.atoms[number as usize])
    }

    pub(crate) fn height(&self, atoms: &[u32]) -> u64 {
        atoms.iter().fold(0, |height, &atom| self.atom_of(atom).height.saturating_add(height))
    }

    #[inline]
    pub(crate) fn tame(&self, atoms: &[u32]) -> Option<Tame> {
        atoms.iter().rev().try_fold(Tame::default(), |sum, &atom| {
            self.atom_of(atom)
                .tame
                .map(|tame| Tame { value: sum.value ^ tame.value, is_firm: sum.is_firm | tame.is_firm })
        })
    }

    /// Whether `test` holds for some option of a sum. They are made in `left`.
    #[inline]
    pub(crate) fn any_option(&self, atoms: &[u32], left: &mut Vec<u32>, mut test: impl FnMut(&[u32]) -> bool) -> bool {
        let mut places = (0..atoms.len()).rev().filter(|&place| atoms.get(place + 1) != Some(&atoms[place]));
        places.any(|place| {
            let mut leaving = |rest: &[u32]| {
                left.clear();
                left.extend(atoms[..place].iter().chain(&atoms[place + 1..]).chain(rest));
                tidy(left);
                test(left)
            };
            match atoms[place].checked_sub(HEAPS) {
                None => (0..atoms[place]).any(|heap| leaving(&[heap])),
                Some(number) => self.options.get(number).iter().any(|&option| leaving(self.sums.get(option))),
            }
        })
    }

    /// The different options of a sum.
    pub(crate) fn options(&mut self, sum: Sum, work: &mut Work) -> Result<Vec<Sum>> {
        let (mut lists, mut stopped) = (Vec::new(), Ok(()));
        self.any_option(self.sums.get(sum), &mut Vec::new(), |option| {
            lists.push(option.to_vec());
            stopped = work
                .spend(300 + 10 * option.len() as u64)
                .and(self.afford(lists.len() * (32 + 4 * option.len()), work));
            stopped.is_err()
        });
        stopped?;
        let mut options = lists.iter().map(|option| self.sums.add(option)).collect::<Result<Vec<Sum>>>()?;
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }

    /// The game that has these options.
    pub(crate) fn game(&mut self, mut options: Vec<Sum>, work: &mut Work) -> Result<Sum> {
        options.sort_unstable();
        options.dedup();
        work.spend(300 * options.len() as u64)?;
        let lists = || options.iter().map(|&option| self.sums.get(option));
        // The mex rule holds for Nim heaps if one of them is 0 or 1.
        let heaps: Option<Vec<u32>> =
            lists().map(|atoms| matches!(atoms, [] | [..HEAPS] | [1, ..HEAPS]).then(|| atoms.iter().sum())).collect();
        if let Some(heaps) = heaps.filter(|heaps| heaps.is_empty() || heaps.iter().any(|&heap| heap < 2)) {
            return self.sum(&mut vec![small_mex(heaps.into_iter())]);
        } else if let Some(number) = self.options.find(&options) {
            return self.sum(&mut vec![HEAPS + number]);
        } else if let Some(mut simpler) = self.reversal(&options)
            && (!simpler.is_empty() || self.has_losing(&options))
        {
            return self.sum(&mut simpler);
        }
        let lists = || options.iter().map(|&option| self.sums.get(option));
        let tame = lists().map(|atoms| self.tame(atoms)).collect::<Option<Vec<Tame>>>().and_then(|all| Tame::of(&all));
        let height = lists().map(|atoms| self.height(atoms).saturating_add(1)).max().unwrap_or(0);
        let number = self.options.add(&options)?;
        self.atoms.push(Atom { height, tame });
        self.sum(&mut vec![HEAPS + number])
    }

    /// Only what is plain counts, so that making a tree needs no search.
    fn has_losing(&self, options: &[Sum]) -> bool {
        options.iter().any(|&option| self.tame(self.sums.get(option)).is_some_and(|tame| tame.misere() == 0))
    }

    /// A game that has only some of these options, where each of the others has a move back to it. If it is empty,
    /// the two are equal only when one of the options loses.
    fn reversal(&self, options: &[Sum]) -> Option<Vec<u32>> {
        let highest = options.iter().map(|&option| self.sums.get(option)).max_by_key(|atoms| self.height(atoms))?;
        let (mut found, mut own, mut scratch) = (None, Vec::new(), Vec::new());
        self.any_option(highest, &mut Vec::new(), |simpler| {
            own.clear();
            let has_other = self.any_option(simpler, &mut scratch, |option| {
                let shared = self.sums.find(option).filter(|option| options.binary_search(option).is_ok());
                own.extend(shared);
                shared.is_none()
            });
            own.sort_unstable();
            let mut extra = options.iter().filter(|option| own.binary_search(option).is_err());
            let reverses = !has_other
                && extra.all(|&extra| self.any_option(self.sums.get(extra), &mut scratch, |back| back == simpler));
            found = reverses.then(|| simpler.to_vec());
            reverses
        });
        found
    }
}
