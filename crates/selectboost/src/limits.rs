//! The sizes past which a run is refused, or its report is cut short.

/// The most configurations that one run of `tune` compares.
pub const CONFIGURATIONS: usize = 200;

/// The most folds of `tune`.
pub const FOLDS: usize = 20;

/// With more candidates than this, `boost` gives curves only for those that were ever selected.
pub const FLAT_CURVES: usize = 1_000;

/// Under a rule that tests, paired draws replace at most this many variables in a subsample.
pub const DRAWN: usize = 1_000;
