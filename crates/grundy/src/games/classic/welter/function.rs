//! Welter's function. Bit t of the value is that of the squares' xor, flipped once for each pair of squares that are
//! congruent modulo 2^t.
//!
//! A *class* is the coins whose squares agree in their lowest t bits. With the squares sorted by their bits from the
//! lowest up, every class is a slice, and a binary search splits it by the next bit.

use std::cmp::Ordering;

use itertools::Itertools;
use num_bigint::BigUint;

use crate::base::error::Result;
use crate::base::job::Work;

/// The squares, which all differ, in the order that makes each class a slice.
pub(super) struct Classes<'a>(Vec<&'a BigUint>);

fn from_the_lowest_bit(a: &BigUint, b: &BigUint) -> Ordering {
    let mut digits = a.iter_u64_digits().zip_longest(b.iter_u64_digits()).map(|pair| pair.or(0, 0));
    digits.find(|(a, b)| a != b).map_or(Ordering::Equal, |(a, b)| a.reverse_bits().cmp(&b.reverse_bits()))
}

/// The members of a class without `bit`, and those with it.
fn split<'a, 'b>(class: &'b [&'a BigUint], bit: u64) -> [&'b [&'a BigUint]; 2] {
    class.split_at(class.partition_point(|square| !square.bit(bit))).into()
}

impl<'a> Classes<'a> {
    pub fn new(squares: &'a [BigUint]) -> Self {
        Self(squares.iter().sorted_unstable_by(|a, b| from_the_lowest_bit(a, b)).collect())
    }

    pub fn xor_of_squares(&self) -> BigUint {
        self.0.iter().fold(BigUint::ZERO, |xor, square| xor ^ *square)
    }

    /// What the pairs add to the xor of the squares.
    pub fn xor_of_pairs(&self, work: &mut Work) -> Result<BigUint> {
        let (mut xor, mut classes) = (BigUint::ZERO, vec![(&self.0[..], 0)]);
        while let Some((class, bit)) = classes.pop() {
            work.spend(100)?;
            // A class of n has n(n - 1)/2 pairs.
            if class.len() % 4 >= 2 {
                xor.set_bit(bit, !xor.bit(bit));
            }
            classes.extend(split(class, bit).into_iter().filter(|half| half.len() > 1).map(|half| (half, bit + 1)));
        }
        Ok(xor)
    }

    pub fn value(&self, work: &mut Work) -> Result<BigUint> {
        Ok(self.xor_of_squares() ^ self.xor_of_pairs(work)?)
    }

    /// The only square to which the coin on `from` could go to change the value by `change`, which is not 0. It may
    /// be higher than `from`, or have a coin.
    pub fn square_for(&self, from: &BigUint, change: &BigUint, work: &mut Work) -> Result<BigUint> {
        // With no other coin the square would be this. Each pair that the move breaks or makes flips a bit.
        let mut square = from ^ change;
        let (mut old, mut new, mut agrees) = (&self.0[..], &self.0[..], true);
        for bit in 0.. {
            work.spend(60)?;
            // The moving coin is in its old class, and in the new one while the two squares agree.
            let others = old.len() - 1 + new.len() - usize::from(agrees);
            if others == 0 {
                break;
            }
            let is_set = square.bit(bit) ^ (others % 2 == 1);
            square.set_bit(bit, is_set);
            agrees &= is_set == from.bit(bit);
            (old, new) = (split(old, bit)[usize::from(from.bit(bit))], split(new, bit)[usize::from(is_set)]);
        }
        Ok(square)
    }
}
