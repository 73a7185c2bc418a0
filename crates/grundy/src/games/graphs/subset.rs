//! A set of a graph's vertices or edges, as bits.

/// Sets that meet in one operation must have been made for the same length.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Subset(Box<[u64]>);

impl Subset {
    /// With room for the members `0..len`.
    pub fn empty(len: usize) -> Self {
        Self(vec![0; len.div_ceil(64).max(1)].into())
    }

    pub fn full(len: usize) -> Self {
        let mut all = Self::empty(len);
        for member in 0..len as u32 {
            all.insert(member);
        }
        all
    }

    #[inline]
    pub fn contains(&self, member: u32) -> bool {
        self.0[member as usize / 64] >> (member % 64) & 1 == 1
    }

    /// Returns whether it is new.
    #[inline]
    pub fn insert(&mut self, member: u32) -> bool {
        let is_new = !self.contains(member);
        self.0[member as usize / 64] |= 1 << (member % 64);
        is_new
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// In rising order.
    pub fn members(&self) -> impl Iterator<Item = u32> {
        self.0.iter().zip(0..).flat_map(|(&word, place)| bits(word).map(move |bit| 64 * place + bit))
    }

    pub fn add(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word |= other;
        }
    }

    pub fn remove(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word &= !other;
        }
    }

    /// Moves the members that `other` has too onto the end of a list.
    pub fn move_common(&mut self, other: &Self, list: &mut Vec<u32>) {
        for ((word, other), place) in self.0.iter_mut().zip(&other.0).zip(0..) {
            list.extend(bits(*word & other).map(|bit| 64 * place + bit));
            *word &= !other;
        }
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(word, other)| word & !other == 0)
    }

    /// The set as one number, if it has room for at most 64 members.
    pub fn word(&self) -> Option<u64> {
        if let [word] = *self.0 { Some(word) } else { None }
    }

    /// With what the allocator adds.
    pub fn heap_bytes(&self) -> usize {
        16 + size_of_val(&*self.0)
    }
}

/// The places of the ones in a word.
fn bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(lowest)
    })
}
