//! The inner loops of coordinate descent.

use numerics::simd;

/// Moves `x` towards zero by `amount`, and no further.
#[inline(always)]
pub(in crate::graph) fn soft_threshold(x: f64, amount: f64) -> f64 {
    let capped = if x > amount { amount } else { x };
    x - if capped < -amount { -amount } else { capped }
}

/// out ← out − factor·row, without the dispatch of [`simd::axpy`], which short rows cannot afford.
#[inline(always)]
pub(in crate::graph) fn subtract(out: &mut [f64], factor: f64, row: &[f64]) {
    for (out, entry) in out.iter_mut().zip(row) {
        *out -= factor * entry;
    }
}

/// Lists the positions of the values whose size exceeds `bound`, of which there are few.
pub(super) fn positions_beyond(bound: f64, values: &[f64], positions: &mut Vec<usize>) {
    const BLOCK: usize = 32;
    positions.clear();
    let (blocks, rest) = values.as_chunks::<BLOCK>();
    simd::vectorized(
        #[inline(always)]
        || {
            for (block, values) in blocks.iter().enumerate() {
                // Signs are joined in whole lanes, where truth values would first be packed.
                let mut signs = 0;
                for value in values {
                    signs |= (bound - value.abs()).to_bits();
                }
                if signs.cast_signed() >= 0 {
                    continue;
                }
                let mut flags = 0_u32;
                for (bit, value) in values.iter().enumerate() {
                    flags |= u32::from(value.abs() > bound) << bit;
                }
                while flags != 0 {
                    positions.push(block * BLOCK + flags.trailing_zeros() as usize);
                    flags &= flags - 1;
                }
            }
        },
    );
    let last = values.len() - rest.len()..values.len();
    positions.extend(last.filter(|&position| values[position].abs() > bound));
}

/// Copies `new` over `old`, and returns the largest absolute difference, or infinity after a NaN.
pub(super) fn replace(old: &mut [f64], new: &[f64]) -> f64 {
    // The bits of non-negative numbers are in their order, and an integer maximum vectorises.
    let largest = simd::vectorized(
        #[inline(always)]
        || {
            let mut largest = 0;
            for (old, new) in old.iter_mut().zip(new) {
                largest = (new - *old).abs().to_bits().max(largest);
                *old = *new;
            }
            largest
        },
    );
    f64::from_bits(largest).min(f64::INFINITY)
}
