//! What is known of each position. It is exact, shared by all threads, and forgets when it is full.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::FixedState;

use super::Impartial;

/// The fewest bits of a mixed key that its bucket stands for. The other 50 are stored.
const LEAST_INDEX: u32 = 14;
const DATA: u64 = (1 << LEAST_INDEX) - 1;
/// The table can rule out only values below this.
pub(super) const RULED: u32 = 10;
const EXACT: u64 = 1 << RULED;
/// A value from here up is kept with the positions that have no key.
const ELSEWHERE: u32 = EXACT as u32 - 1;
const BUCKET: u64 = size_of::<Bucket>() as u64;
/// From a gigabyte of buckets, light entries are not worth their memory: the table grows later, and less.
const LARGE: usize = 1 << 25;
const SHARDS: usize = 64;

/// A value, or else a bit for each value that is ruled out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Known {
    is_value: bool,
    bits: u32,
}

impl Known {
    pub fn is(value: u32) -> Self {
        Self { is_value: true, bits: value }
    }

    pub fn is_not(ruled_out: u16) -> Self {
        Self { is_value: false, bits: ruled_out.into() }
    }

    #[inline]
    pub fn value(self) -> Option<u32> {
        self.is_value.then_some(self.bits)
    }

    #[inline]
    pub fn value_or_zero(self) -> u32 {
        select_unpredictable(self.is_value, self.bits, 0)
    }

    /// It means nothing once the value is known.
    #[inline]
    pub fn ruled_out(self) -> u16 {
        self.bits as u16
    }

    fn and(self, other: Self) -> Self {
        [self, other].into_iter().find(|known| known.is_value).unwrap_or(Self { bits: self.bits | other.bits, ..self })
    }

    #[inline]
    fn of_entry(entry: u64) -> Self {
        Self { is_value: entry & EXACT != 0, bits: (entry % EXACT) as u32 }
    }
}

/// A full bucket forgets its lightest entry. An entry is one word, so that threads need no lock, and 0 is empty:
///
/// ```text
/// | rest of the mixed key: 50 | weight: 3 | exact: 1 | the value, or those ruled out: 10 |
/// ```
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

struct Shard<P> {
    known: HashMap<P, Known, FixedState>,
    bytes: u64,
}

pub(super) struct TranspositionTable<P> {
    buckets: Vec<Bucket>,
    /// Entries put in empty places.
    filled: AtomicU64,
    /// Past this many, the search should pause for the buckets to grow.
    crowded_at: u64,
    /// For positions without a key.
    shards: Vec<Mutex<Shard<P>>>,
    shard_room: u64,
}

impl<P> Default for TranspositionTable<P> {
    fn default() -> Self {
        let shards = (0..SHARDS).map(|_| Mutex::new(Shard { known: HashMap::default(), bytes: 0 })).collect();
        Self { buckets: Vec::new(), filled: AtomicU64::new(0), crowded_at: 0, shards, shard_room: 0 }
    }
}

/// Invertible, so that the bucket and the stored bits are the whole key.
fn mixed(key: u64) -> u64 {
    key.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn unmixed(mixed: u64) -> u64 {
    mixed.wrapping_mul(0xf1de_83e1_9937_733d)
}

/// The mixed key of an entry, from the top bits of its bucket's index.
fn whole_key(top: usize, entry: u64) -> u64 {
    (top as u64) << (64 - LEAST_INDEX) | entry >> LEAST_INDEX
}

fn locked<P>(shard: &Mutex<Shard<P>>) -> MutexGuard<'_, Shard<P>> {
    shard.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<P: Clone + Eq + Hash> TranspositionTable<P> {
    pub fn bytes(&self) -> u64 {
        BUCKET * self.buckets.len() as u64 + self.shards.iter().map(|shard| locked(shard).bytes).sum::<u64>()
    }

    pub fn is_crowded(&self) -> bool {
        self.filled.load(Relaxed) > self.crowded_at
    }

    pub fn count_filled(&self, count: u64) {
        self.filled.fetch_add(count, Relaxed);
    }

    /// Grows the buckets if they are crowded and `room` allows. The old and the new are held at once.
    pub fn make_room(&mut self, room: u64) {
        let (len, most) = (self.buckets.len(), 1usize << (room / 5 * 4 / BUCKET).max(1).ilog2());
        let wanted = if len == 0 { 1 << LEAST_INDEX } else { (if len < LARGE { 4 * len } else { 2 * len }).min(most) };
        // With too little room for the least table, keys go unused. The first choice stands, so that none is lost.
        let starts = len == 0 && self.shard_room == 0 && wanted <= most;
        let mut buckets = Vec::new();
        if (starts || (len > 0 && wanted > len && self.is_crowded())) && buckets.try_reserve_exact(wanted).is_ok() {
            buckets.resize_with(wanted, Bucket::default);
            let shift = len.max(1).ilog2().saturating_sub(LEAST_INDEX);
            for (index, bucket) in std::mem::replace(&mut self.buckets, buckets).into_iter().enumerate() {
                for entry in bucket.0.map(AtomicU64::into_inner).into_iter().filter(|&entry| entry != 0) {
                    let places = &self.bucket(whole_key(index >> shift, entry)).0;
                    places
                        .iter()
                        .find(|place| place.load(Relaxed) == 0)
                        .into_iter()
                        .for_each(|place| place.store(entry, Relaxed));
                }
            }
        }
        let can_grow = !self.buckets.is_empty() && self.buckets.len() < most;
        self.crowded_at = self.buckets.len() as u64 * if self.buckets.len() < LARGE { 4 } else { 7 } / 2;
        if !can_grow || self.is_crowded() {
            self.crowded_at = u64::MAX;
        }
        self.shard_room = (room.saturating_sub(BUCKET * self.buckets.len() as u64) / SHARDS as u64).max(1);
    }

    /// Makes a new table as large as it would have grown for `count` keys.
    pub fn make_room_for(&mut self, count: u64, room: u64) {
        self.filled = count.into();
        self.make_room(room);
        while !self.buckets.is_empty() && self.crowded_at == u64::MAX {
            let len = self.buckets.len();
            self.crowded_at = 0;
            self.make_room(room);
            if self.buckets.len() == len {
                break;
            }
        }
    }

    /// Each key, with the low bits of its entry.
    pub fn keyed(&self) -> impl Iterator<Item = (u64, u16)> + '_ {
        let shift = self.buckets.len().max(1).ilog2().saturating_sub(LEAST_INDEX);
        self.buckets.iter().enumerate().flat_map(move |(index, bucket)| {
            let entries = bucket.0.iter().map(|place| place.load(Relaxed)).filter(|&entry| entry != 0);
            entries.map(move |entry| (unmixed(whole_key(index >> shift, entry)), (entry & DATA) as u16))
        })
    }

    /// Takes in what `keyed` gave.
    pub fn put_keyed(&self, key: u64, data: u16) {
        let (mixed, data) = (mixed(key), u64::from(data) & DATA);
        if self.buckets.is_empty() || data % (2 * EXACT) == 0 {
            return;
        }
        let lightest = self.bucket(mixed).0.iter().min_by_key(|place| place.load(Relaxed) & DATA);
        if let Some(place) = lightest.filter(|place| place.load(Relaxed) & DATA < data) {
            place.store(mixed << LEAST_INDEX | data, Relaxed);
        }
    }

    pub fn each_unkeyed<E>(&self, mut each: impl FnMut(&P, Known) -> Result<(), E>) -> Result<(), E> {
        self.shards
            .iter()
            .try_for_each(|shard| locked(shard).known.iter().try_for_each(|(position, &known)| each(position, known)))
    }

    #[inline]
    fn bucket(&self, mixed: u64) -> &Bucket {
        &self.buckets[(mixed >> (64 - self.buckets.len().trailing_zeros())) as usize]
    }

    #[inline]
    fn mixed_key(&self, game: &impl Impartial<Position = P>, position: &P) -> Option<u64> {
        game.key(position).filter(|_| !self.buckets.is_empty()).map(mixed)
    }

    pub fn hash(position: &P) -> u64 {
        FixedState::with_seed(1).hash_one(position)
    }

    fn shard(&self, position: &P) -> MutexGuard<'_, Shard<P>> {
        locked(&self.shards[(Self::hash(position) >> 40) as usize % SHARDS])
    }

    /// Reads a position's bucket, so that many can be on their way from memory at once.
    #[inline]
    pub fn touch(&self, game: &impl Impartial<Position = P>, position: &P) {
        if let Some(mixed) = self.mixed_key(game, position) {
            self.bucket(mixed).0[0].load(Relaxed);
        }
    }

    #[inline(always)]
    pub fn get(&self, game: &impl Impartial<Position = P>, position: &P) -> Known {
        if let Some(value) = game.value(position) {
            return Known::is(value);
        }
        let Some(mixed) = self.mixed_key(game, position) else { return self.get_unkeyed(position) };
        // With no branch: the entry that has this key is the least above it.
        let above = |place: &AtomicU64| place.load(Relaxed).wrapping_sub(mixed << LEAST_INDEX | 1);
        let least = self.bucket(mixed).0.iter().map(above).fold(DATA, |a, b| select_unpredictable(a < b, a, b));
        if (least + 2) % (2 * EXACT) == 0 { self.get_unkeyed(position) } else { Known::of_entry(least + 1) }
    }

    #[cold]
    fn get_unkeyed(&self, position: &P) -> Known {
        self.shard(position).known.get(position).copied().unwrap_or_default()
    }

    /// Says whether an empty place was filled. A race between threads may lose a fact, but cannot make a false one.
    pub fn put(&self, game: &impl Impartial<Position = P>, position: &P, known: Known) -> bool {
        let mixed = self.mixed_key(game, position);
        if mixed.is_none() || known.value() >= Some(ELSEWHERE) {
            self.put_unkeyed(game, position, known);
        }
        let Some(mixed) = mixed else { return false };
        let (places, rest) = (&self.bucket(mixed).0, mixed << LEAST_INDEX);
        let entries = || places.iter().map(|place| (place, place.load(Relaxed)));
        let found = entries().find(|&(_, entry)| entry == 0 || entry ^ rest <= DATA);
        let known = found.map_or(known, |(_, entry)| Known::of_entry(entry).and(known));
        let data = known.value().map_or(known.ruled_out().into(), |value| EXACT | u64::from(value.min(ELSEWHERE)));
        if data == 0 {
            return false;
        }
        let lightest = || entries().min_by_key(|(_, entry)| (entry & DATA) / (2 * EXACT));
        let weight = u64::from((game.size(position) / 6).min(7)) * 2 * EXACT;
        found.or_else(lightest).is_some_and(|(place, old)| {
            place.store(rest | weight | data, Relaxed);
            old == 0
        })
    }

    fn put_unkeyed(&self, game: &impl Impartial<Position = P>, position: &P, known: Known) {
        // With room for the map to double, and for the allocator's own bytes.
        let bytes = |position: &P| (3 * (size_of::<(P, Known)>() + 1) + game.heap_bytes(position) + 16) as u64;
        let mut shard = self.shard(position);
        if let Some(old) = shard.known.get_mut(position) {
            *old = old.and(known);
            return;
        } else if shard.bytes > self.shard_room {
            // The smaller half goes, and of equal ones any.
            let mut entries: Vec<_> = std::mem::take(&mut shard.known).into_iter().collect();
            entries.sort_by_key(|(position, _)| game.size(position));
            shard.known.extend(entries.drain(entries.len() / 2..));
            shard.bytes = shard.known.keys().map(bytes).sum();
        }
        shard.bytes += bytes(position);
        shard.known.insert(position.clone(), known);
    }
}
