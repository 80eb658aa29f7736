//! Written by `cargo xtask generate` from the options' declarations.

use super::options;

options! { [Learn, Stars, Edges] {
    /// The graph learner. One of boss, fges, pc, fci, gfci, dagma, glasso, mb. By default boss.
    learner: &str;
    /// A value for one of the learner's parameters, such as `penalty` or `alpha`.
    set[name]: impl serde::Serialize;
    /// A Tetrad knowledge file, with tiers and forbidden or required edges.
    knowledge: &str;
    /// What is done to numeric columns first. By default auto.
    transform: crate::Transform;
    /// Condition everything on these columns, such as batch, age or site. They are not nodes.
    adjust: &[&str];
    /// Add the values of this many earlier rows as nodes `x:1`, `x:2`, …, within each group. By default 0.
    lags: usize;
    /// Find smooth relations that are not monotone, too.
    nonlinear: bool;
    /// Draw together the rows that share a value of this column, such as a subject's visits.
    group: &str;
    /// Draw runs of this many neighbouring rows, as a series needs; or `copies` of a row together; or `off`. `auto` asks the data. By default auto.
    blocks: impl serde::Serialize;
}}

options! { [Learn, Stars, Edges, Fit, Predict, Select, Boost, Tune] {
    /// Use only these columns, in the file's order; `*` matches any text.
    columns: &[&str];
    /// Leave these columns out.
    exclude: &[&str];
    /// Read these columns, or `all`, as categories.
    categorical: &[&str];
    /// Read numeric columns with at most this many distinct values as categories.
    max_categories: usize;
    /// More codes for a missing cell, such as `n.d.` or `-99`; `none` stops the guessing of codes.
    missing: &[&str];
    /// A workbook's sheet, by name or by number from 1. The default is the first with any cells.
    sheet: &str;
    /// The decimal mark, where the numbers do not show it.
    decimal: crate::DecimalMark;
    /// The file's encoding, such as `windows-1250` or `macintosh`, where it cannot be told.
    encoding: &str;
    /// The file has a row for each variable, as a table of gene expression does.
    transpose: bool;
    /// The source of all randomness. By default 1.
    seed: u64;
}}

options! { [Stars] {
    /// The values to try for a parameter: a list, or `LOW:HIGH[:STEP]` (step 0.5). By default a pilot finds them.
    grid[name]: &[impl serde::Serialize];
    /// Read the grid's numbers as exponents of 10.
    log_scale: bool;
    /// What two fits must share to agree on an edge. By default adjacency.
    measure: crate::Measure;
    /// The share of the subsamples from which an edge, or its direction, is stable: by default 0.6.
    threshold: f64;
}}

options! { [Stars, Select, Boost, Tune] {
    /// How StARS chooses its point: by default `agreement`, or `cutoff` if a cutoff is given.
    rule: crate::RuleName;
    /// The bound on the instability under the rules `cutoff` and `monotone`: by default 0.05.
    cutoff: f64;
}}

options! { [Stars, Edges, Select, Boost, Tune] {
    /// The number of subsamples: by default 20 for stars, 100 for edges, and 20 for terms (10 in a large table; under `threshold` 100, or 60 for boost).
    subsamples: u32;
    /// The share of the rows or groups in each subsample: by default the rule's for stars, 0.5 for edges, and 0.9 for terms (0.7 under `threshold`).
    fraction: f64;
    /// Draw rows with replacement.
    replace: bool;
}}

options! { [Stars, Edges] {
    /// Keep the share of each value of this column in every subsample.
    strata: &str;
}}

options! { [Edges] {
    /// Which pairs the consensus keeps. By default threshold.
    ensemble: crate::Ensemble;
    /// Redraw the columns that have at least this |correlation| with another.
    c0: f64;
    /// Redraw them at each of these values of c0, for confidence curves.
    c0_grid: &[f64];
}}

options! { [Edges, Select, Boost, Tune] {
    /// The share of the subsamples from which an edge or a term is stable: by default 0.6 for edges. For terms it replaces the rule `fdr`.
    threshold: f64;
    /// What c0 is compared with. By default pearson.
    correlation: crate::Correlation;
    /// How correlated columns are grouped. By default neighbours.
    grouping: crate::Grouping;
    /// Count a selection under draws even if it is not also made without them, as R does.
    unpaired: bool;
    /// Keep the expected number of false selections at or below this.
    max_false: f64;
    /// What the bound on false selections assumes. By default unimodal.
    assumption: crate::Assumption;
}}

options! { [Fit, Select, Boost, Tune] {
    /// The response's distribution, by its name in R's gamlss: NO, GA, PO, NBI, BI, BCTo, … In `fit`, `auto` tries all that suit the response, and keeps the one with the least AIC. By default NO.
    family: &str;
    /// The response and the terms of μ, as in R: `y ~ x + pb(z)`.
    mu: &str;
    /// The terms of σ, such as `~ x`. By default it is a constant.
    sigma: &str;
    /// The terms of ν.
    nu: &str;
    /// The terms of τ.
    tau: &str;
    /// Another link than the family's own for a parameter, such as `identity` for `sigma`.
    link[name]: &str;
    /// A column of weights. A fit counts them like repeated rows, but a subsample takes rows whole.
    weights: &str;
    /// A column whose equal values mark rows that belong together, such as a subject's visits. They are drawn together, and standard errors are robust to their correlation.
    group: &str;
    /// The range outside which no response could have been observed. Either end may be empty, and a count at an end is outside: `0:` leaves the counts from 1 up.
    truncate: &str;
    /// Give coefficients per standard deviation of their predictor. The fit is the same.
    standardize: bool;
}}

options! { [Predict] {
    /// The centiles to give, in percent.
    centiles: &[f64];
    /// Also give 95% intervals for each parameter and centile.
    intervals: bool;
    /// Rows with a response, from which to estimate the random effects of levels that the model has not seen. Without them, such a level is predicted at the population's value.
    calibrate: &str;
}}

options! { [Select, Boost, Tune] {
    /// The response. Every other column is then a candidate for μ, σ and the chance of a mass such as that at 0, unless a scope is given.
    response: &str;
    /// The candidates for μ, such as `~ x + pb(z)`. The terms of `mu` are always in.
    mu_scope: &str;
    /// The candidates for σ.
    sigma_scope: &str;
    /// The candidates for ν.
    nu_scope: &str;
    /// The candidates for τ.
    tau_scope: &str;
    /// Keep the share of each value of this column in every subsample and fold.
    strata: &str;
    /// Which rows are drawn together where no column names their groups: a number of neighbouring rows, `copies`, `off`, or `auto` for what the data call for. By default auto.
    blocks: impl serde::Serialize;
    /// What becomes of a row in which a candidate has no value. By default fill.
    holes: crate::Holes;
    /// What becomes of a cell that lies far beyond the rest of its column. By default bound.
    wild: crate::Wild;
    /// The candidates that are tried as their logarithms; `none`; or `all` that have long tails. Where every column is a candidate for μ, the default is those whose logarithm suits the response.
    logarithms: &[&str];
    /// What selects terms in a subsample, for each parameter that is not given its own engine. One of stepwise, lasso, group-lasso, sparse-group-lasso. By default stepwise.
    engine: &str;
    /// Another engine for μ.
    mu_engine: &str;
    /// Another engine for σ.
    sigma_engine: &str;
    /// Another engine for ν.
    nu_engine: &str;
    /// Another engine for τ.
    tau_engine: &str;
    /// A value for one of the engines' parameters, such as `k`, `alpha` or `lasso.alpha`.
    set[name]: impl serde::Serialize;
    /// Keep the terms whose q-value is at most this false discovery rate: by default 0.05, unless `threshold` or `max_false` asks for its own rule.
    fdr: f64;
    /// Redraw the candidates that have at least this |correlation| with another.
    c0: f64;
    /// The |correlation| from which candidates pool their votes under `threshold`. By default 0.8.
    cluster: f64;
    /// Draw only 10 subsamples, or under `threshold` 30 of 60% of the rows.
    fast: bool;
}}

options! { [Boost] {
    /// The values of c0: by default 0.1 to 0.9 by 0.1.
    c0_grid: &[f64];
    /// Take the deciles of the candidates' |correlations| as the grid.
    deciles: bool;
    /// Rank terms by the Wilson lower bounds of their proportions.
    conservative: bool;
    /// How curves are integrated. By default trapezoid.
    integration: crate::Integration;
}}

options! { [Tune] {
    /// The values to try for `family`, an option or an engine's parameter. Every combination is a configuration. The word `off` unsets an option such as `c0`.
    try_[name]: &[impl serde::Serialize];
    /// The score: by default `stability`, or `deviance` if rules or families are tried.
    metric: crate::Metric;
    /// What the stability score charges for each stable term. By default 0.
    score_lambda: f64;
    /// The number of folds of the deviance score. By default 3.
    folds: usize;
    /// The number of subsamples of each configuration: 20 (30 under `threshold`), or `subsamples` if that is fewer.
    trial_subsamples: u32;
}}
