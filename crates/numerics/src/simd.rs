//! Kernels over slices, dispatched at run time to AVX-512, AVX2 or NEON.

use ndarray::NdFloat;
use pulp::{Arch, Simd, WithSimd};

/// Runs `body` compiled for the widest instruction set of this CPU, so that its plain loops
/// vectorise.
///
/// Mark the closure, and whatever it calls in its loops, `#[inline(always)]`: code that is not
/// inlined keeps the baseline instruction set. The compiler does not reorder floating-point sums,
/// so leave reductions to [`sum`], [`dot`] and [`weighted_dot`].
#[inline(always)]
pub fn vectorized<R>(body: impl FnOnce() -> R) -> R {
    Arch::new().dispatch(body)
}

/// Σ aᵢ.
#[inline]
pub fn sum(a: &[f64]) -> f64 {
    Arch::new().dispatch(SumOfProducts([a]))
}

/// Whether `a` may hold a NaN. It asks their sum, which is far quicker than a search.
#[inline]
pub fn may_hold_nan(a: &[f64]) -> bool {
    sum(a).is_nan()
}

/// Σ aᵢbᵢ.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    Arch::new().dispatch(SumOfProducts([a, b]))
}

/// [`dot`] in single precision.
#[inline]
pub fn single_dot(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    Arch::new().dispatch(SingleDot(a, b))
}

/// Σ wᵢaᵢbᵢ.
#[inline]
pub fn weighted_dot(w: &[f64], a: &[f64], b: &[f64]) -> f64 {
    Arch::new().dispatch(SumOfProducts([w, a, b]))
}

/// y ← y + factor·x.
#[inline]
pub fn axpy<T: NdFloat>(factor: T, x: &[T], y: &mut [T]) {
    assert_eq!(x.len(), y.len());
    vectorized(
        #[inline(always)]
        || {
            for (y, &x) in y.iter_mut().zip(x) {
                *y += factor * x;
            }
        },
    );
}

/// y ← y − Σ factor·x over the `terms`, four at a time, which saves most loads and stores of y.
#[inline]
pub fn subtract_all<'a, T: NdFloat, Term: Copy>(
    terms: &[Term],
    of: impl Fn(Term) -> (T, &'a [T]),
    y: &mut [T],
) {
    let (fours, rest) = terms.as_chunks::<4>();
    for four in fours {
        let [(p, a), (q, b), (r, c), (s, d)] = four.map(&of);
        vectorized(
            #[inline(always)]
            || {
                for ((((y, &a), &b), &c), &d) in y.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                    *y -= (p * a + q * b) + (r * c + s * d);
                }
            },
        );
    }
    rest.iter()
        .copied()
        .map(of)
        .for_each(|(factor, x)| axpy(-factor, x, y));
}

/// The sum over positions of the product of `N` slices.
struct SumOfProducts<'a, const N: usize>([&'a [f64]; N]);

impl<const N: usize> WithSimd for SumOfProducts<'_, N> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        let slices = self.0;
        assert!(slices.iter().all(|slice| slice.len() == slices[0].len()));
        let mut blocks = [S::as_simd_f64s(slices[0]).0.as_chunks::<4>().0; N];
        for (blocks, slice) in blocks.iter_mut().zip(slices) {
            *blocks = S::as_simd_f64s(slice).0.as_chunks::<4>().0;
        }

        // Four running sums hide the latency of the addition.
        let mut sums = [simd.splat_f64s(0.0); 4];
        for block in 0..blocks[0].len() {
            for (lane, sum) in sums.iter_mut().enumerate() {
                let mut product = blocks[0][block][lane];
                for factor in &blocks[1..] {
                    product = simd.mul_f64s(product, factor[block][lane]);
                }
                *sum = simd.add_f64s(*sum, product);
            }
        }
        let mut total = simd.add_f64s(
            simd.add_f64s(sums[0], sums[1]),
            simd.add_f64s(sums[2], sums[3]),
        );
        let done = blocks[0].len() * 4 * S::F64_LANES;
        for start in (done..slices[0].len()).step_by(S::F64_LANES) {
            let mut product = simd.partial_load_f64s(&slices[0][start..]);
            for factor in &slices[1..] {
                product = simd.mul_f64s(product, simd.partial_load_f64s(&factor[start..]));
            }
            total = simd.add_f64s(total, product);
        }
        simd.reduce_sum_f64s(total)
    }
}

struct SingleDot<'a>(&'a [f32], &'a [f32]);

impl WithSimd for SingleDot<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let ((a, a_last), (b, b_last)) = (S::as_simd_f32s(self.0), S::as_simd_f32s(self.1));
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
        let mut sums = [simd.splat_f32s(0.0); 4];
        for (a, b) in a.iter().zip(b) {
            for lane in 0..4 {
                sums[lane] = simd.add_f32s(sums[lane], simd.mul_f32s(a[lane], b[lane]));
            }
        }
        let mut total = simd.mul_f32s(
            simd.partial_load_f32s(a_last),
            simd.partial_load_f32s(b_last),
        );
        for (&a, &b) in a_rest.iter().zip(b_rest) {
            total = simd.add_f32s(total, simd.mul_f32s(a, b));
        }
        let halves = [
            simd.add_f32s(sums[0], sums[1]),
            simd.add_f32s(sums[2], sums[3]),
        ];
        simd.reduce_sum_f32s(simd.add_f32s(total, simd.add_f32s(halves[0], halves[1])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_agree_with_plain_loops_at_every_length() {
        for n in 0..100 {
            let series = |step: f64| (0..n).map(|i| (step * i as f64).sin()).collect::<Vec<_>>();
            let (a, b, w) = (series(1.0), series(2.3), series(0.7));
            let plain = |term: &dyn Fn(usize) -> f64| (0..n).map(term).sum::<f64>();
            assert!((sum(&a) - plain(&|i| a[i])).abs() < 1e-12);
            assert!((dot(&a, &b) - plain(&|i| a[i] * b[i])).abs() < 1e-12);
            assert!((weighted_dot(&w, &a, &b) - plain(&|i| w[i] * a[i] * b[i])).abs() < 1e-12);
            let [c, d] = [&a, &b].map(|x| Vec::from_iter(x.iter().map(|&x| x as f32)));
            assert!((f64::from(single_dot(&c, &d)) - dot(&a, &b)).abs() < 1e-5);
            let mut y = b.clone();
            axpy(0.5, &a, &mut y);
            assert!((0..n).all(|i| y[i] == b[i] + 0.5 * a[i]));
        }
    }
}
