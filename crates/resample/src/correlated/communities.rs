//! Disjoint groups of correlated columns.

use super::Correlations;
use crate::{Cancel, Failure};

/// Label propagation settles within a few sweeps; this only rules out a cycle.
const MOST_SWEEPS: usize = 20;

impl Correlations {
    /// A label for each column. In turn, each takes the label with the most weight among its
    /// neighbours, until none changes.
    pub(super) fn communities(&self, c0: f64, cancel: &Cancel) -> Result<Vec<usize>, Failure> {
        let mut labels: Vec<usize> = (0..self.columns()).collect();
        let (mut weights, mut met) = (vec![0.0; labels.len()], Vec::new());
        for _ in 0..MOST_SWEEPS {
            let before = labels.clone();
            self.for_each_neighbourhood(c0, cancel, |column, links| {
                for link in links {
                    let label = labels[link.other as usize];
                    met.extend((weights[label] == 0.0).then_some(label));
                    weights[label] += link.r.abs();
                }
                met.sort_unstable();
                let heavier = |best: usize, &label: &usize| match weights[label] > weights[best] {
                    true => label,
                    false => best,
                };
                labels[column] = met.iter().fold(labels[column], heavier);
                met.drain(..).for_each(|label| weights[label] = 0.0);
            })?;
            if labels == before {
                break;
            }
        }
        Ok(labels)
    }
}
