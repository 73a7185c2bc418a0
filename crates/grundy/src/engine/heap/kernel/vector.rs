//! What the SIMD kernels share.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

/// A place at which a shuffle finds 0.
pub(super) const BLANK: u8 = 0x80;

/// The lanes of a byte shuffle at this level, or `None` where it would be emulated lane by lane.
#[inline(always)]
pub(super) fn shuffle_lanes(level: Level) -> Option<usize> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    level.as_sse4_2()?;
    (!level.is_fallback()).then(|| dispatch!(level, simd => byte_lanes(simd)))?
}

/// x86, Arm and WebAssembly all look up 0 for a blank. The library does not promise it, so it is tried.
#[inline(always)]
fn byte_lanes<S: Simd>(simd: S) -> Option<usize> {
    (look_up(simd, &[1; 16], S::u8s::splat(simd, black_box(BLANK)))[0] == 0).then_some(S::u8s::LEN)
}

/// The first vector of `bytes`.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bytes: &[u8]) -> S::u8s {
    S::u8s::from_slice(simd, &bytes[..S::u8s::LEN])
}

/// Looks up each lane of `places`, which must be below 16 or blank.
#[inline(always)]
pub(super) fn look_up<S: Simd>(simd: S, table: &[u8; 16], places: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(places)
}

/// Looks up a bit of a byte for 0 to 7, and nothing for 8 to 15.
pub(super) const LOW_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
/// Looks up nothing for 0 to 7, and a bit of a byte for 8 to 15.
pub(super) const HIGH_BITS: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128];
