//! The normal scores of ranks.

use crate::special::normal_quantile;

/// Replaces values by Φ⁻¹(rank/(m + 1)), with m the number of observed cells and tied values at
/// their mean rank. It keeps its buffers from column to column.
#[derive(Debug, Default)]
pub struct NormalScores {
    order: Vec<(i64, usize)>,
    /// The score of each half rank among the current m cells; NaN until it is needed.
    scores: Vec<f64>,
}

impl NormalScores {
    /// Missing cells stay missing.
    pub fn apply(&mut self, column: &mut [f64]) {
        // Integers in the same order sort faster. Adding zero turns −0 into 0.
        let key = |x: f64| {
            let bits = (x + 0.0).to_bits().cast_signed();
            bits ^ ((bits >> 63) & i64::MAX)
        };
        let cells = column.iter().zip(0..).filter(|(x, _)| !x.is_nan());
        self.order.clear();
        self.order.extend(cells.map(|(&x, row)| (key(x), row)));
        self.order.sort_unstable_by_key(|cell| cell.0);
        let half_ranks = 2 * (self.order.len() + 1);
        if self.scores.len() != half_ranks {
            self.scores = vec![f64::NAN; half_ranks];
        }
        let mut below = 0;
        for ties in self.order.chunk_by(|a, b| a.0 == b.0) {
            let half_rank = 2 * below + ties.len() + 1;
            let score = &mut self.scores[half_rank];
            if score.is_nan() {
                *score = normal_quantile(half_rank as f64 / half_ranks as f64);
            }
            for &(_, row) in ties {
                column[row] = *score;
            }
            below += ties.len();
        }
    }

    /// The runs of equal cells in the last column, from the least up, each cell as (key, row).
    pub fn ties(&self) -> impl Iterator<Item = &[(i64, usize)]> + Clone {
        self.order.chunk_by(|a, b| a.0 == b.0)
    }
}
