//! The lasso on a Gram matrix: minimise ½βᵀGβ − tᵀβ + λ‖β‖₁.
//!
//! Coordinate descent runs on a small working set, with a compact copy of its part of G. One pass
//! over the set's rows of G then checks the optimality (KKT) conditions of all other coefficients,
//! and those that violate them join the set.

use std::cmp::Reverse;

use ndarray::Array2;
use numerics::dense::Cholesky;
use numerics::{LANES, simd};

use super::kernels::{positions_beyond, soft_threshold, subtract};

/// Descent crawls on correlated columns, so after this many passes the support is solved exactly.
const PASSES_PER_JUMP: usize = 12;

const MOST_JUMPS: usize = 200;

/// However many coefficients violate the conditions, no more join a set than this, or than three
/// times its size.
const FIRST_ADMISSIONS: usize = 10;

/// A member of the working set.
#[derive(Debug, Clone, Copy)]
pub(super) struct Term {
    pub(super) index: usize,
    pub(super) value: f64,
    /// The multiple of λ that it pays.
    weight: f64,
}

impl Term {
    pub(super) fn unpenalised(index: usize) -> Self {
        Self {
            index,
            value: 0.0,
            weight: 0.0,
        }
    }
}

/// The regression of one column on the others.
pub(super) struct Problem<'a> {
    /// G: row i starts at `i * stride`, and is as long as the target.
    pub(super) gram: &'a [f64],
    pub(super) stride: usize,
    /// The value of every diagonal entry of G.
    pub(super) diagonal: f64,
    /// t.
    pub(super) target: &'a [f64],
    /// The response, which is no predictor.
    pub(super) own: usize,
    /// Whether a coefficient may be non-zero.
    pub(super) allows: &'a dyn Fn(usize) -> bool,
    pub(super) lambda: f64,
    /// A smaller λ that may follow. A search for violators serves every λ down to it.
    pub(super) lambda_ahead: f64,
    /// Descent ends when a pass changes the coefficients by this much in all. Times the diagonal,
    /// it bounds the error in their KKT conditions.
    pub(super) tolerance: f64,
}

impl Problem<'_> {
    #[inline(always)]
    fn row(&self, index: usize) -> &[f64] {
        &self.gram[index * self.stride..][..self.target.len()]
    }

    /// Sets `out` to t − Gβ for a few terms, in one pass.
    #[inline(always)]
    fn write_residual<const N: usize>(&self, terms: [Term; N], out: &mut [f64]) {
        let target = &self.target[..out.len()];
        let mut rows = [target; N];
        for k in 0..N {
            rows[k] = &self.row(terms[k].index)[..out.len()];
        }
        for i in 0..out.len() {
            let mut residual = target[i];
            for k in 0..N {
                residual -= terms[k].value * rows[k][i];
            }
            out[i] = residual;
        }
    }
}

/// The solver's buffers.
#[derive(Debug, Default)]
pub(super) struct Lasso {
    /// t − Gβ.
    residual: Vec<f64>,
    /// The working set's part of G, in rows that are padded so that loops have no scalar remainder.
    set_gram: Vec<f64>,
    /// The working set's part of the residual.
    set_residual: Vec<f64>,
    /// The terms that are not zero.
    support: Vec<Term>,
    violators: Vec<usize>,
    /// Where the residual exceeds `searched_to`.
    suspects: Vec<usize>,
    searched_to: f64,
    /// False throughout between calls.
    is_member: Vec<bool>,
}

impl Lasso {
    /// Moves `terms` to the solution, and drops those that end at zero.
    pub(super) fn solve(&mut self, problem: &Problem<'_>, terms: &mut Vec<Term>) {
        while self.improve(problem, terms) {}
    }

    /// One round of [`solve`](Self::solve), which reads only the rows of G that `terms` have at its
    /// start. It says whether another is needed.
    pub(super) fn improve(&mut self, problem: &Problem<'_>, terms: &mut Vec<Term>) -> bool {
        self.descend(problem, terms);
        self.update_residual(problem, terms);
        let has_grown = self.admit_violators(problem, terms);
        if !has_grown {
            terms.retain(|term| term.value != 0.0 || term.weight == 0.0);
        }
        has_grown
    }

    /// [`solve`](Self::solve), when only λ has changed since the last call. The residual still
    /// holds, and tells who joins the set.
    pub(super) fn resolve(&mut self, problem: &Problem<'_>, terms: &mut Vec<Term>) {
        if self.admit_violators(problem, terms) || !terms.is_empty() {
            self.solve(problem, terms);
        }
    }

    /// t − Gβ at the last solution.
    pub(super) fn residual(&self) -> &[f64] {
        &self.residual
    }

    /// Solves the problem on the working set.
    fn descend(&mut self, problem: &Problem<'_>, terms: &mut [Term]) {
        if terms.is_empty() {
            return;
        }
        self.gather(problem, terms);
        for _ in 0..MOST_JUMPS {
            let has_settled = simd::vectorized(
                #[inline(always)]
                || {
                    self.update_set_residual(problem, terms);
                    for _ in 0..PASSES_PER_JUMP {
                        if self.pass(problem, terms) <= problem.tolerance {
                            return true;
                        }
                    }
                    false
                },
            );
            if has_settled {
                return;
            }
            self.jump(problem, terms);
        }
    }

    fn gather(&mut self, problem: &Problem<'_>, terms: &[Term]) {
        let width = terms.len().next_multiple_of(LANES);
        self.set_residual.resize(width, 0.0);
        self.set_gram.clear();
        self.set_gram.resize(width * terms.len(), 0.0);
        for (copy, term) in self.set_gram.chunks_exact_mut(width).zip(terms) {
            let row = problem.row(term.index);
            for (copy, other) in copy.iter_mut().zip(terms) {
                *copy = row[other.index];
            }
        }
    }

    #[inline(always)]
    fn update_set_residual(&mut self, problem: &Problem<'_>, terms: &[Term]) {
        for (residual, term) in self.set_residual.iter_mut().zip(terms) {
            *residual = problem.target[term.index];
        }
        let rows = self.set_gram.chunks_exact(self.set_residual.len());
        for (row, term) in rows.zip(terms) {
            subtract(&mut self.set_residual, term.value, row);
        }
    }

    /// Minimises over each coefficient in turn, and returns the sum of the changes.
    #[inline(always)]
    fn pass(&mut self, problem: &Problem<'_>, terms: &mut [Term]) -> f64 {
        let scale = problem.diagonal.recip();
        let width = self.set_residual.len();
        let mut residual = self.set_residual[0];
        let mut moved = 0.0;
        for (place, term) in terms.iter_mut().enumerate() {
            let row = &self.set_gram[place * width..][..width];
            let unpenalised = term.value + scale * residual;
            let value = soft_threshold(unpenalised, scale * problem.lambda * term.weight);
            let change = value - term.value;
            term.value = value;
            // The next coefficient's residual is updated apart, so that it need not wait for the row.
            if let Some(next) = self.set_residual.get(place + 1) {
                residual = next - change * row[place + 1];
            }
            subtract(&mut self.set_residual, change, row);
            moved += change.abs();
        }
        moved
    }

    /// Takes the Newton step on the support with its signs fixed, as far as the first zero.
    fn jump(&self, problem: &Problem<'_>, terms: &mut [Term]) {
        let support: Vec<usize> = (0..terms.len())
            .filter(|&i| terms[i].value != 0.0)
            .collect();
        let (gram, stride) = (&self.set_gram, self.set_residual.len());
        let entry = |(a, b): (usize, usize)| gram[support[a] * stride + support[b]];
        let among = Array2::from_shape_fn((support.len(), support.len()), entry);
        // With the ridge, a singular support gives a long step that ends at a zero.
        let Ok(factor) = Cholesky::with_ridge(among.view(), 1e-10) else {
            return;
        };
        let slope = |&i: &usize| {
            let penalty = (problem.lambda * terms[i].weight).copysign(terms[i].value);
            self.set_residual[i] - penalty
        };
        let mut steps: Vec<f64> = support.iter().map(slope).collect();
        factor.solve(&mut steps);
        let to_zero = |term: &Term, step: f64| {
            let shrinks = term.weight > 0.0 && term.value * step < 0.0;
            if shrinks {
                -term.value / step
            } else {
                f64::INFINITY
            }
        };
        let moves = support.iter().zip(&steps);
        let limits = moves.clone().map(|(&i, &step)| to_zero(&terms[i], step));
        let length = limits.fold(1.0, f64::min);
        for (&i, &step) in moves {
            let stays = to_zero(&terms[i], step) > length;
            terms[i].value = if stays {
                terms[i].value + length * step
            } else {
                0.0
            };
        }
    }

    fn update_residual(&mut self, problem: &Problem<'_>, terms: &[Term]) {
        self.residual.resize(problem.target.len(), 0.0);
        self.searched_to = f64::INFINITY;
        self.support.clear();
        let support = terms.iter().filter(|term| term.value != 0.0);
        self.support.extend(support);
        let (residual, terms) = (&mut self.residual[..], &self.support);
        let (first, fours) = terms.split_at(terms.len() % 4);
        simd::vectorized(
            #[inline(always)]
            || match *first {
                [a] => problem.write_residual([a], residual),
                [a, b] => problem.write_residual([a, b], residual),
                [a, b, c] => problem.write_residual([a, b, c], residual),
                _ => problem.write_residual([], residual),
            },
        );
        simd::subtract_all(
            fours,
            |term| (term.value, problem.row(term.index)),
            residual,
        );
    }

    /// Adds the worst violators of |tᵢ − (Gβ)ᵢ| ≤ λ to the set, and says whether there were any.
    fn admit_violators(&mut self, problem: &Problem<'_>, terms: &mut Vec<Term>) -> bool {
        let Self {
            residual,
            violators,
            suspects,
            is_member,
            ..
        } = self;
        if problem.lambda < self.searched_to {
            self.searched_to = problem.lambda.min(problem.lambda_ahead);
            positions_beyond(self.searched_to, residual, suspects);
        }
        is_member.resize(residual.len(), false);
        is_member[problem.own] = true;
        terms.iter().for_each(|term| is_member[term.index] = true);
        let violates = |&&i: &&usize| !is_member[i] && residual[i].abs() > problem.lambda;
        violators.clear();
        violators.extend(suspects.iter().filter(violates));
        is_member[problem.own] = false;
        terms.iter().for_each(|term| is_member[term.index] = false);
        if violators.is_empty() {
            return false;
        }
        violators.retain(|&index| (problem.allows)(index));
        // Descent then starts with the strongest, and gives a duplicate column nothing to do.
        let strongest_first = |&index: &usize| (Reverse(residual[index].abs().to_bits()), index);
        let most = (3 * terms.len()).max(FIRST_ADMISSIONS);
        if violators.len() > most {
            violators.select_nth_unstable_by_key(most, strongest_first);
            violators.truncate(most);
        }
        violators.sort_unstable_by_key(strongest_first);
        terms.extend(violators.iter().map(|&index| Term {
            index,
            value: 0.0,
            weight: 1.0,
        }));
        !violators.is_empty()
    }
}
