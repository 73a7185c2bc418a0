//! How values are packed into lanes, and positions into keys.
//!
//! | Value | In a lane |
//! |---|---|
//! | A number | Itself |
//! | A list | `| 1 | last | … | first |`, with equally many bits for each entry. The 1 marks the length. |
//! | A word | The same, with each letter's rank in the alphabet |
//! | A set | One bit for each member: that of its own number if all are small, and else that of its rank |
//!
//! A key is a position's lanes side by side, each cut to a *field*. The widths are fitted to the [`Extent`] of the
//! positions that have been met, and are fitted again when play outgrows them.

use std::collections::BTreeSet;

use crate::engine::typed::flat::{members, next};
use crate::engine::typed::tree::{Kind, Op, Tree, Type, Value};

/// The bits of a lane that a key leaves to the table that stores it.
pub(crate) const SPARE_BITS: u32 = 13;

fn bits_of(number: i64) -> u32 {
    64 - number.leading_zeros()
}

/// The least that a layout must hold.
#[derive(Clone, Default)]
pub(crate) struct Extent {
    /// For each variable: a number's bits, a sequence's length, or the largest member of a set of numbers.
    sizes: Vec<i64>,
    largest_entry: i64,
    letters: BTreeSet<i64>,
    members: BTreeSet<i64>,
    pairs: BTreeSet<Vec<i64>>,
}

impl Extent {
    /// It starts with the letters and the small graph that the rule itself names.
    pub fn new(tree: &Tree) -> Self {
        let mut extent = Self { sizes: vec![0; tree.variables.len()], ..Self::default() };
        tree.each_node(&mut |node| {
            if let Op::Constant(value) = &node.op {
                extent.add_letters(value);
            }
        });
        if let Some(graph) = tree.graph.as_ref().filter(|graph| graph.numbers().len() < 100) {
            extent.members.extend(graph.numbers());
            extent.largest_entry = if tree.variables.iter().any(|variable| variable.kind == Kind::List) {
                0
            } else {
                graph.numbers().last().map_or(0, |&last| last.min(1 << 20))
            };
        }
        extent
    }

    fn add_letters(&mut self, value: &Value) {
        match value {
            Value::Number(_) => {}
            Value::Word(letters) => self.letters.extend(letters.iter().map(|&letter| letter as i64)),
            Value::List(members) | Value::Set(members) => members.iter().for_each(|member| self.add_letters(member)),
        }
    }

    /// Grows to hold a flat position.
    pub fn add(&mut self, tree: &Tree, mut position: &[i64]) {
        for (place, variable) in tree.variables.iter().enumerate() {
            let size = match variable.kind {
                Kind::Number => bits_of(next(&mut position)).into(),
                Kind::List | Kind::Heaps => self.add_entries(members(&mut position)),
                Kind::Word => {
                    let letters = members(&mut position);
                    self.letters.extend(letters);
                    letters.len() as i64
                }
                Kind::Set => {
                    let set = members(&mut position);
                    self.members.extend(set);
                    set.last().copied().unwrap_or(0)
                }
                Kind::Pairs => {
                    for _ in 0..next(&mut position) {
                        let pair = members(&mut position);
                        self.add_entries(pair);
                        self.pairs.insert(pair.to_vec());
                    }
                    0
                }
            };
            self.sizes[place] = self.sizes[place].max(size);
        }
    }

    /// Returns their count.
    fn add_entries(&mut self, entries: &[i64]) -> i64 {
        self.largest_entry = entries.iter().fold(self.largest_entry, |largest, &entry| largest.max(entry));
        entries.len() as i64
    }

    /// The bits that each variable needs.
    fn needs(&self, tree: &Tree, entry_bits: u32, is_ranked: bool) -> Vec<u64> {
        let need = |(kind, size): (Kind, u64)| match kind {
            Kind::Number => size.max(1),
            Kind::List | Kind::Heaps => size * u64::from(entry_bits) + 1,
            Kind::Word => size * u64::from(self.letter_bits()) + 1,
            Kind::Set if is_ranked => self.members.len() as u64,
            Kind::Set => size.min(1000) + 1,
            Kind::Pairs => self.pairs.len() as u64,
        };
        tree.variables.iter().zip(&self.sizes).map(|(variable, &size)| need((variable.kind, size as u64))).collect()
    }

    fn letter_bits(&self) -> u32 {
        bits_of(self.letters.len().max(2) as i64 - 1)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub shift: u32,
    pub bits: u32,
}

#[derive(Clone)]
pub(crate) struct Layout {
    /// 64 or 128.
    pub lane_bits: u32,
    /// One for each variable.
    pub fields: Vec<Field>,
    pub entry_bits: u32,
    pub letter_bits: u32,
    alphabet: Vec<i64>,
    /// What the bits of a set of numbers stand for, in rising order, unless each stands for its own number.
    ranked: Option<Vec<u128>>,
    /// The same for a set of pairs, each packed as a list.
    pairs: Vec<u128>,
}

impl Layout {
    /// The narrowest one that holds an extent.
    pub fn fit(tree: &Tree, extent: &Extent) -> Option<Self> {
        let choices = [(64, false), (64, true), (128, false), (128, true)];
        choices.into_iter().find_map(|(lane_bits, is_ranked)| Self::of(tree, extent, lane_bits, is_ranked))
    }

    fn of(tree: &Tree, extent: &Extent, lane_bits: u32, is_ranked: bool) -> Option<Self> {
        let room = u64::from(lane_bits - SPARE_BITS);
        // Entries get some bits to spare where there is room, since a move may pass through a larger one.
        let least = bits_of(extent.largest_entry).max(1);
        let fits = |&bits: &u32| extent.needs(tree, bits, is_ranked).iter().sum::<u64>() <= room && bits < 62;
        let entry_bits = (least..=(least + 2).max(5)).rev().find(fits)?;
        let needs = extent.needs(tree, entry_bits, is_ranked);
        let spare = (room - needs.iter().sum::<u64>()) / needs.len() as u64;
        let (mut fields, mut shift) = (Vec::new(), 0);
        for need in needs {
            fields.push(Field { shift, bits: (need + spare) as u32 });
            shift += (need + spare) as u32;
        }
        let mut layout = Self {
            lane_bits,
            fields,
            entry_bits,
            letter_bits: extent.letter_bits(),
            alphabet: extent.letters.iter().copied().collect(),
            ranked: is_ranked.then(|| extent.members.iter().map(|&member| member as u128).collect()),
            pairs: Vec::new(),
        };
        let pairs = extent.pairs.iter().map(|pair| layout.sequence(pair.iter().map(|&end| Some(end)), entry_bits));
        layout.pairs = pairs.collect::<Option<_>>()?;
        layout.pairs.sort_unstable();
        (!is_ranked || extent.members.len() < lane_bits as usize).then_some(layout)
    }

    /// Whether some values of a type can be packed.
    pub fn packs(ty: &Type) -> bool {
        match ty {
            Type::Number | Type::Word => true,
            Type::List(member) => **member == Type::Number,
            Type::Set(member) => matches!(**member, Type::Number | Type::List(_)) && Self::packs(member),
        }
    }

    /// What the bits of a set of this type stand for, unless each stands for its own number.
    pub fn universe(&self, set: &Type) -> Option<&[u128]> {
        if set.member() == Some(&Type::Number) { self.ranked.as_deref() } else { Some(&self.pairs) }
    }

    /// The bit of a set that stands for a packed member.
    pub fn bit(&self, set: &Type, member: u128) -> Option<u32> {
        match self.universe(set) {
            Some(universe) => universe.binary_search(&member).ok().map(|rank| rank as u32),
            None => (member < u128::from(self.lane_bits - 1)).then_some(member as u32),
        }
    }

    fn sequence(&self, entries: impl ExactSizeIterator<Item = Option<i64>>, bits: u32) -> Option<u128> {
        if entries.len() > ((self.lane_bits - 2) / bits) as usize {
            return None;
        }
        let (mut packed, mut shift) = (0, 0);
        for entry in entries {
            packed |= (entry.filter(|&entry| entry >> bits == 0)? as u128) << shift;
            shift += bits;
        }
        Some(packed | 1 << shift)
    }

    /// Takes one value off a flat form. If it `clips`, a set just loses the members that have no bit.
    pub fn pack(&self, ty: &Type, flat: &mut &[i64], clips: bool) -> Option<u128> {
        match ty {
            Type::Number => Some(next(flat) as u128),
            Type::List(_) => self.sequence(members(flat).iter().map(|&entry| Some(entry)), self.entry_bits),
            Type::Word => {
                let rank = |letter| self.alphabet.binary_search(letter).ok().map(|rank| rank as i64);
                self.sequence(members(flat).iter().map(rank), self.letter_bits)
            }
            Type::Set(member) => {
                let mut set = 0;
                for _ in 0..next(flat) {
                    match self.pack(member, flat, false).and_then(|member| self.bit(ty, member)) {
                        Some(bit) => set |= 1 << bit,
                        None if clips => {}
                        None => return None,
                    }
                }
                Some(set)
            }
        }
    }

    /// Appends the flat form of a packed value.
    pub fn unpack(&self, ty: &Type, mut packed: u128, flat: &mut Vec<i64>) {
        let start = flat.len();
        flat.push(packed as i64);
        match ty {
            Type::Number => {}
            Type::List(_) | Type::Word => {
                let bits = if *ty == Type::Word { self.letter_bits } else { self.entry_bits };
                while packed > 1 {
                    let entry = (packed & ((1 << bits) - 1)) as i64;
                    flat.push(if *ty == Type::Word { self.alphabet[entry as usize] } else { entry });
                    packed >>= bits;
                }
                flat[start] = (flat.len() - start - 1) as i64;
            }
            Type::Set(member) => {
                flat[start] = packed.count_ones().into();
                let (universe, mut pairs) = (self.universe(ty), Vec::new());
                while packed != 0 {
                    let bit = packed.trailing_zeros();
                    let each = universe.map_or(bit.into(), |universe| universe[bit as usize]);
                    if **member == Type::Number {
                        flat.push(each as i64);
                    } else {
                        let mut pair = Vec::new();
                        self.unpack(member, each, &mut pair);
                        pairs.push(pair);
                    }
                    packed &= packed - 1;
                }
                // Packed lists do not rise in dictionary order.
                pairs.sort_unstable_by(|a, b| a[1..].cmp(&b[1..]));
                flat.extend(pairs.into_iter().flatten());
            }
        }
    }

    /// The key of a flat position, if it fits.
    pub fn key(&self, tree: &Tree, mut position: &[i64]) -> Option<u128> {
        let mut key = 0;
        for (ty, field) in tree.types().iter().zip(&self.fields) {
            key |= self.pack(ty, &mut position, false).filter(|packed| packed >> field.bits == 0)? << field.shift;
        }
        Some(key)
    }

    /// Appends the flat position that has a key.
    pub fn position(&self, tree: &Tree, key: u128, flat: &mut Vec<i64>) {
        for (ty, field) in tree.types().iter().zip(&self.fields) {
            self.unpack(ty, key >> field.shift & ((1 << field.bits) - 1), flat);
        }
    }
}
