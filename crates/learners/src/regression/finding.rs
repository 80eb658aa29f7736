//! What the rows say of one candidate, and of those that could take its place.

/// A candidate's test, and its rivals.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// Its position in [`TermData::terms`](super::TermData::terms).
    pub term: usize,
    /// Whether it is in the model.
    pub is_held: bool,
    /// The normal score of its two-sided test, given the model's other terms, and scaled up from a
    /// subsample to all rows.
    pub z: f64,
    /// For a term of the model, the outsiders that could plausibly take its place, each with the
    /// likelihood ratio of that swap.
    pub rivals: Vec<(usize, f64)>,
    /// The sum of those ratios for its other rivals.
    pub(super) remote: f64,
}

impl Finding {
    pub(super) fn new(term: usize, is_held: bool, z: f64) -> Self {
        Self {
            term,
            is_held,
            z,
            rivals: Vec::new(),
            remote: 0.0,
        }
    }

    /// The chance that its place belongs to a rival.
    pub fn risk(&self) -> f64 {
        1.0 - self.all_odds().recip()
    }

    /// The chance that its place belongs to a rival that is not among the plausible ones.
    pub fn risk_of_set(&self) -> f64 {
        self.remote / self.all_odds()
    }

    fn all_odds(&self) -> f64 {
        1.0 + self.remote + self.rivals.iter().map(|rival| rival.1).sum::<f64>()
    }
}
