//! The machine word that holds one packed value.

use std::hash::Hash;

use num_traits::{PrimInt, WrappingAdd, WrappingMul, WrappingSub};

/// `u64` or `u128`. Shifts wrap, so that a value which is about to be thrown away cannot panic.
pub(crate) trait Lane:
    PrimInt + WrappingAdd + WrappingSub + WrappingMul + Hash + Default + Send + 'static
{
    const BITS: u32;
    const ZERO: Self;
    const ONE: Self;
    /// Set in a negative number, and in a list that holds one. No other value uses it.
    const TOP: Self;

    /// A number, with its sign extended.
    fn of(number: i64) -> Self;
    fn number(self) -> i64;
    fn narrow(wide: u128) -> Self;
    fn wide(self) -> u128;
    fn left(self, bits: u32) -> Self;
    fn right(self, bits: u32) -> Self;

    /// The lowest bits, set.
    #[inline(always)]
    fn below(bits: u32) -> Self {
        Self::ONE.left(bits).wrapping_sub(&Self::ONE)
    }

    #[inline(always)]
    fn of_bool(holds: bool) -> Self {
        Self::of(holds.into())
    }
}

macro_rules! lane {
    ($lane:ty) => {
        impl Lane for $lane {
            const BITS: u32 = <$lane>::BITS;
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const TOP: Self = 1 << (<$lane>::BITS - 1);

            #[inline(always)]
            fn of(number: i64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn number(self) -> i64 {
                self as i64
            }

            #[inline(always)]
            fn narrow(wide: u128) -> Self {
                wide as Self
            }

            #[inline(always)]
            fn wide(self) -> u128 {
                self as u128
            }

            #[inline(always)]
            fn left(self, bits: u32) -> Self {
                self.wrapping_shl(bits)
            }

            #[inline(always)]
            fn right(self, bits: u32) -> Self {
                self.wrapping_shr(bits)
            }
        }
    };
}

lane!(u64);
lane!(u128);
