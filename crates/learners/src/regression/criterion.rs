//! What a term must gain to be selected.

use std::sync::OnceLock;

use numerics::special::chi_squared_tail_quantile;

use crate::settings::{Domain, Parameter, Settings, Sparser, Value};

/// The chance that pure noise yields any stable term, which the automatic prices aim below.
const FALSE_ALARM: f64 = 0.05;

/// A true term that a search leaves out weakens every other test, so its prior odds count this many
/// times.
const BENEFIT_OF_DOUBT: f64 = 4.0 / 3.0;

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
/// it the same property, f·χ²_df(1 − 0.05/m) + (1 − f)(df − 1). A search that overshoots gives later
/// terms some relief.
#[derive(Debug, Clone)]
pub struct Criterion {
    /// The prices of 1, 2, … degrees of freedom; there are at least two. Automatic ones are filled
    /// in as they are needed.
    prices: Vec<OnceLock<f64>>,
    /// Bonferroni's level.
    level: f64,
    /// The number of each parameter's candidates, if later terms get relief.
    candidates: Option<[usize; 4]>,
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

    /// The `k` of `settings`, unless it is automatic.
    pub(super) fn given_k(settings: &Settings) -> Option<f64> {
        match settings.values().get("k")? {
            &Value::Number(k) => Some(k),
            Value::Word(_) => None,
        }
    }

    /// The criterion of `settings`, for each parameter's number of candidates and this share of the
    /// rows.
    pub fn new(settings: &Settings, candidates: [usize; 4], fraction: f64) -> Self {
        let robust = settings.values().get("robust") != Some(&"no".into());
        let automatic = Self::automatic(candidates, fraction, robust);
        match Self::given_k(settings) {
            None => automatic,
            Some(k) => Self {
                prices: vec![k.into(), (2.0 * k).into()],
                candidates: None,
                curve_weight: 1.0,
                rows_per_term: 1.0,
                ..automatic
            },
        }
    }

    pub(super) fn automatic(candidates: [usize; 4], fraction: f64, robust: bool) -> Self {
        let all = candidates.iter().sum::<usize>().max(1) as f64;
        Self {
            prices: vec![OnceLock::new(); TABULATED_DF],
            level: FALSE_ALARM / all,
            candidates: Some(candidates),
            fraction,
            curve_weight: CURVE_WEIGHT,
            rows_per_term: all.ln().max(1.0),
            robust,
        }
    }

    pub(super) fn withhold_relief(&mut self) {
        self.candidates = None;
    }

    /// The share of the rows that it was made for.
    pub(super) fn fraction(&self) -> f64 {
        self.fraction
    }

    /// How much less than its price the `count`-th term of a parameter has to gain, down to AIC's
    /// price. It follows the prior odds of one more term, if their share is unknown (Scott and
    /// Berger 2010). The more terms a parameter has, the less the others' candidates count against it.
    pub(super) fn relief(&self, parameter: gamlss::Parameter, count: usize, rows: usize) -> f64 {
        self.candidates.map_or(0.0, |candidates| {
            let (own, count, rows) = (
                candidates[parameter.index()] as f64,
                count as f64,
                rows as f64,
            );
            let others = candidates.iter().sum::<usize>() as f64 - own;
            let odds = count * (own + others) / (own + 1.0 - count + others / count);
            // A chance term takes 2·ln m of the rows' worth of residuals. Where candidates outnumber
            // rows, that gives the rest a new chance, so their best gain does not fall.
            let crowding = (count - 1.0) * 2.0 * own.ln() / rows * own / (own + rows);
            let relief = 2.0 * (BENEFIT_OF_DOUBT * odds / (1.0 + crowding)).ln();
            (self.fraction * relief).min(self.k() - 2.0 * self.fraction)
        })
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
