//! Nimbers, with xor and mex.

use std::fmt;
use std::ops::{BitXor, BitXorAssign};

use num_bigint::BigUint;
use num_traits::{PrimInt, ToPrimitive, Zero};

/// The value of a position in normal play: the size of the Nim heap that it equals. It may have any size.
///
/// ```
/// use grundy::Nimber;
///
/// let sum = Nimber::from(11) ^ Nimber::from(7) ^ Nimber::from(5);
/// assert_eq!(sum, Nimber::from(9));
/// assert_eq!(format!("{sum} is {sum:b} in binary"), "9 is 1001 in binary");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(pub(crate) BigUint);

impl Nimber {
    /// Whether this is the value of a P-position.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// The value as a machine integer, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// The value as a big integer.
    pub fn to_biguint(&self) -> BigUint {
        self.0.clone()
    }
}

/// The minimum excludant: the least nimber that is not among `values`.
///
/// ```
/// use grundy::{Nimber, mex};
///
/// assert_eq!(mex([0, 1, 4, 1]), Nimber::from(2));
/// assert_eq!(mex([Nimber::from(3)]), Nimber::from(0));
/// ```
pub fn mex(values: impl IntoIterator<Item = impl Into<Nimber>>) -> Nimber {
    small_mex(values.into_iter().filter_map(|value| value.into().to_u64())).into()
}

/// The same, for machine integers.
pub(crate) fn small_mex<T: PrimInt>(values: impl Iterator<Item = T>) -> T {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.into_iter().fold(T::zero(), |mex, value| if value == mex { mex + T::one() } else { mex })
}

impl From<u64> for Nimber {
    fn from(value: u64) -> Self {
        Self(value.into())
    }
}

impl From<BigUint> for Nimber {
    fn from(value: BigUint) -> Self {
        Self(value)
    }
}

impl BitXorAssign<&Nimber> for Nimber {
    fn bitxor_assign(&mut self, other: &Nimber) {
        self.0 ^= &other.0;
    }
}

impl BitXorAssign for Nimber {
    fn bitxor_assign(&mut self, other: Nimber) {
        self.0 ^= other.0;
    }
}

impl BitXor for Nimber {
    type Output = Nimber;

    fn bitxor(self, other: Nimber) -> Nimber {
        Nimber(self.0 ^ other.0)
    }
}

impl BitXor for &Nimber {
    type Output = Nimber;

    fn bitxor(self, other: &Nimber) -> Nimber {
        Nimber(&self.0 ^ &other.0)
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Binary for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Binary::fmt(&self.0, f)
    }
}
