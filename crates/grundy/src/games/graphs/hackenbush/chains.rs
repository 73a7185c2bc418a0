//! The value of every beginning of a chain of bridges, in one pass.
//!
//! A bridge under a piece of weight w turns a value x above it into f(x) = (x xor w) + 1. Beginning j is worth
//! f1(f2(…fj(0))). With g(j) for the whole composition from bridge j up, that is g(1) of the inverse of g(j+1) at 0.
//! Each bit of such a map depends only on lower bits, so the map is a binary tree of flips, and one step is one path.

/// Up to here it is quicker to work out each beginning alone.
const SHORT: usize = 24;

#[derive(Default)]
pub(super) struct Chains {
    /// For each run of low bits of the input, under a leading 1: whether the next bit is flipped.
    flips: Vec<bool>,
    flipped: Vec<u32>,
    mask: u32,
    bits: u32,
}

fn node(input: u32, bit: u32) -> usize {
    ((1 << bit) + input % (1 << bit)) as usize
}

impl Chains {
    /// The values of the first 0, 1, 2, … bridges, each under a piece of the weight given.
    pub fn values(&mut self, weights: Vec<u32>) -> Vec<u32> {
        if weights.len() <= SHORT {
            let value = |len| weights[..len].iter().rev().fold(0, |above, weight| (above ^ weight) + 1);
            return (0..=weights.len()).map(value).collect();
        }
        (self.mask, self.bits) = (0, weights.iter().map(|weight| weight + 1).sum::<u32>().ilog2() + 1);
        self.flips.resize(self.flips.len().max(1 << self.bits), false);
        let mut values = vec![0; weights.len() + 1];
        for (place, weight) in weights.iter().enumerate().rev() {
            self.mask ^= weight;
            // Adding 1 flips each bit that has only ones below it. That input then maps to 0.
            let mut input = 0;
            for bit in 0..self.bits {
                let flip = &mut self.flips[node(input, bit)];
                input |= (1 ^ u32::from(*flip) ^ self.mask >> bit & 1) << bit;
                *flip ^= true;
            }
            self.flipped.push(input);
            values[place] = input;
        }
        values.iter_mut().for_each(|value| *value = self.image(*value));
        for input in self.flipped.drain(..) {
            (0..self.bits).for_each(|bit| self.flips[node(input, bit)] = false);
        }
        values
    }

    fn image(&self, input: u32) -> u32 {
        let flip = |bit: u32| u32::from(self.flips[node(input, bit)]) << bit;
        (0..self.bits).fold(input ^ self.mask, |image, bit| image ^ flip(bit))
    }
}
