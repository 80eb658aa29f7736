//! What a term must gain to be selected.

use std::sync::OnceLock;

use numerics::special::chi_squared_tail_quantile;

use crate::settings::{Domain, Parameter, Settings, Sparser, Value};

/// The chance that pure noise yields any stable term, which the automatic prices aim below.
const FALSE_ALARM: f64 = 0.05;

/// Automatic prices are tabulated up to this many degrees of freedom, and straight beyond.
const TABULATED_DF: usize = 64;

/// A curve's smoothness is fitted to the noise too, so automatic prices count its degrees of freedom
/// this many times.
const CURVE_WEIGHT: f64 = 1.5;

/// A generalised Akaike criterion: the deviance plus a price for each term.
///
/// With a given `k`, a term costs k·df. Otherwise a term of one column costs
/// k = f·χ²₁(1 − 0.05/m), for subsample fraction f and m candidates: it is then selected in half
/// the subsamples when it just passes Bonferroni's test on all rows. A wider term costs what gives
/// it the same property, f·χ²_df(1 − 0.05/m) + (1 − f)(df − 1).
#[derive(Debug, Clone)]
pub struct Criterion {
    /// The prices of 1, 2, … degrees of freedom; there are at least two. Automatic ones are filled
    /// in as they are needed.
    prices: Vec<OnceLock<f64>>,
    /// Bonferroni's level.
    level: f64,
    fraction: f64,
    curve_weight: f64,
    rows_per_term: f64,
    robust: bool,
}

impl Criterion {
    /// The settings `k` and `robust`, for an engine to list among its own.
    pub fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::new("k", Domain::Positive, "auto").sparser(Sparser::Larger),
            Parameter::new("robust", Domain::Choice(&["yes", "no"]), "yes"),
        ]
    }

    /// The criterion of `settings`, for this many candidates in all and this share of the rows.
    pub fn new(settings: &Settings, candidates: usize, fraction: f64) -> Self {
        let (prices, curve_weight, rows_per_term) = match settings.values().get("k") {
            Some(&Value::Number(k)) => (vec![k.into(), (2.0 * k).into()], 1.0, 1.0),
            _ => (
                vec![OnceLock::new(); TABULATED_DF],
                CURVE_WEIGHT,
                (candidates as f64).ln().max(1.0),
            ),
        };
        let robust = settings.values().get("robust") != Some(&"no".into());
        Self {
            prices,
            level: FALSE_ALARM / candidates.max(1) as f64,
            fraction,
            curve_weight,
            rows_per_term,
            robust,
        }
    }

    /// The price of one degree of freedom.
    pub fn k(&self) -> f64 {
        self.tabulated(1)
    }

    fn tabulated(&self, df: usize) -> f64 {
        *self.prices[df - 1].get_or_init(|| {
            self.fraction * chi_squared_tail_quantile(self.level, df as f64)
                + (1.0 - self.fraction) * (df - 1) as f64
        })
    }

    /// The price of a term with these effective degrees of freedom. None is cheaper than a line.
    pub fn price(&self, df: f64) -> f64 {
        let df = df.max(1.0);
        let below = (df as u32 as usize).min(self.prices.len() - 1);
        let slope = self.tabulated(below + 1) - self.tabulated(below);
        self.tabulated(below) + slope * (df - below as f64)
    }

    /// The price of a smooth with `straight` unpenalised columns and a curve of `bent` effective
    /// degrees of freedom.
    pub fn price_of_smooth(&self, straight: f64, bent: f64) -> f64 {
        self.price(straight + self.curve_weight * bent)
    }

    /// The most candidates that a search should add on this many rows. Under automatic prices that
    /// is n/ln m: beyond it, some of m candidates will fit whatever is left, true or not.
    pub fn most_terms(&self, rows: usize) -> usize {
        (rows as f64 / self.rows_per_term) as usize
    }

    /// Whether a term's gain is first divided by its design effect, which allows for grouped rows,
    /// outliers and a wrong family.
    pub fn is_robust(&self) -> bool {
        self.robust
    }
}
