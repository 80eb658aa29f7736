//! Which pairs of columns escape the penalty, and which may not be joined.

use super::Sample;

/// What knowledge and the embedding make of the penalty on each pair of columns.
pub(super) struct Exceptions<'a> {
    sample: &'a Sample,
    free: Vec<Vec<usize>>,
}

impl<'a> Exceptions<'a> {
    pub(super) fn of(sample: &'a Sample) -> Self {
        let mut free = vec![Vec::new(); sample.columns()];
        let required = sample.constraints().required();
        let own = (0..sample.variables()).map(|variable| (variable, variable));
        let past = sample
            .lagged()
            .flat_map(|a| sample.lagged().map(move |b| (a, b)));
        let given = own.chain(past.filter(|(a, b)| a != b));
        for (a, b) in required.flat_map(|(a, b)| [(a, b), (b, a)]).chain(given) {
            for column in sample.block(a) {
                free[column].extend(sample.block(b).filter(|&other| other != column));
            }
        }
        Self { sample, free }
    }

    /// The columns that `column` is joined to without penalty: its variable's other indicators,
    /// which depend on each other by construction, those of its required neighbours, and for an
    /// earlier value, all other earlier values.
    pub(super) fn free(&self, column: usize) -> &[usize] {
        &self.free[column]
    }

    /// Whether the two columns' variables may be adjacent.
    pub(super) fn allows(&self, a: usize, b: usize) -> bool {
        let (sample, constraints) = (self.sample, self.sample.constraints());
        constraints.is_empty()
            || !constraints.forbids_adjacency(sample.variable_of(a), sample.variable_of(b))
    }
}
