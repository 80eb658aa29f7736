//! The largest input that is accepted. Anything beyond is refused before memory is taken.

/// The most bytes in the text of one formula.
pub const FORMULA_BYTES: usize = 2_000_000;

/// The deepest nesting of brackets, calls and signs in a formula.
pub const FORMULA_DEPTH: usize = 32;

/// The most terms that one formula expands to.
pub const TERMS: usize = 50_000;

/// The most variables in one interaction.
pub const INTERACTION_ORDER: usize = 8;

/// The highest degree of `poly` and `bs`.
pub const DEGREE: usize = 20;

/// The most interior knots of a spline.
pub const KNOTS: usize = 200;

/// The most columns in one fitted model, over all its parameters.
pub const MODEL_COLUMNS: usize = 2_000;

/// The most distinct columns in a design, candidates included.
pub const DESIGN_COLUMNS: usize = 200_000;

/// The most numbers in a design: its rows times its distinct columns.
pub const DESIGN_CELLS: usize = 500_000_000;

/// The most columns in one random term: its intercept and its slopes.
pub const RANDOM_COLUMNS: usize = 8;

/// The most random effects in a model, apart from those of the grouping with the most levels.
pub const CROSSED_EFFECTS: usize = 5_000;

/// The most columns in a model that keeps the covariance which intervals for predictions need.
pub const INTERVAL_COLUMNS: usize = 500;
