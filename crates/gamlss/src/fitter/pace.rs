//! Damping an iteration that may overshoot its fixed point.

/// The share of each proposed change that is made. It halves each time that the changes turn back.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pace {
    share: f64,
    last_change: f64,
}

impl Pace {
    pub(super) const FULL: Self = Self {
        share: 1.0,
        last_change: 0.0,
    };

    /// The share to make of this `change`.
    pub(super) fn of(&mut self, change: f64) -> f64 {
        self.share = match change * self.last_change < 0.0 {
            true => 0.5 * self.share,
            false => (1.2 * self.share).min(1.0),
        };
        self.last_change = change;
        self.share
    }
}
