//! The flags of the commands that select terms.

use clap::Args;
use stabsel::confidence::C0Grid;
use stabsel::gamlss::Formula;
use stabsel::learners::regression::ENGINES;
use stabsel::selectboost::{BoostOptions, Metric, Options, TermSpec, TuneOptions};
use stabsel::stars::{self, RuleName};
use stabsel::{Error, Selection};

use super::resampling::{Bound, Draws, c0_grid};
use super::{Data, Model, Resampling, assignment, by_name, word};

// All that `select` takes, and `boost` and `tune` build on.
#[derive(Args)]
pub(crate) struct Select {
    #[command(flatten)]
    pub(crate) data: Data,
    #[command(flatten)]
    model: Model,
    #[command(flatten)]
    scopes: Scopes,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    pub(crate) resampling: Resampling,
}

#[derive(Args)]
#[command(next_help_heading = "Candidates")]
struct Scopes {
    /// The response; every other column is then a candidate for μ and σ, unless a scope is given
    #[arg(long, value_name = "COLUMN")]
    response: Option<String>,
    /// The candidates for μ, such as '~ x + pb(z)'; the terms of --mu are always in
    #[arg(long, value_name = "FORMULA")]
    mu_scope: Option<String>,
    /// The candidates for σ
    #[arg(long, value_name = "FORMULA")]
    sigma_scope: Option<String>,
    /// The candidates for ν
    #[arg(long, value_name = "FORMULA")]
    nu_scope: Option<String>,
    /// The candidates for τ
    #[arg(long, value_name = "FORMULA")]
    tau_scope: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Selection")]
struct Method {
    #[arg(long, default_value_t = Options::default().engine, help = engine_names())]
    engine: String,
    /// Another engine for μ
    #[arg(long, value_name = "ENGINE")]
    mu_engine: Option<String>,
    /// Another engine for σ
    #[arg(long, value_name = "ENGINE")]
    sigma_engine: Option<String>,
    /// Another engine for ν
    #[arg(long, value_name = "ENGINE")]
    nu_engine: Option<String>,
    /// Another engine for τ
    #[arg(long, value_name = "ENGINE")]
    tau_engine: Option<String>,
    /// Set one of the engine's parameters, such as k=2 or alpha=0.5; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// The proportion from which a term is stable [default: 0.6, or 0.75 with --max-false]
    #[arg(long, value_name = "SHARE")]
    threshold: Option<f64>,
    /// Redraw the candidates that have at least this |correlation| with another
    #[arg(long, value_name = "R")]
    c0: Option<f64>,
    #[command(flatten)]
    draws: Draws,
    /// The |correlation| from which candidates count as interchangeable
    #[arg(long, value_name = "R", default_value_t = Options::default().cluster)]
    cluster: f64,
    /// Draw 30 subsamples of 60% of the rows
    #[arg(long)]
    fast: bool,
    #[command(flatten)]
    bound: Bound,
    /// The rule of StARS, for an engine that leaves its penalty to it
    #[arg(long, value_parser = word::<RuleName>)]
    rule: Option<RuleName>,
    /// That rule's bound on the instability
    #[arg(long, value_name = "D")]
    cutoff: Option<f64>,
}

fn engine_names() -> String {
    let names: Vec<&str> = ENGINES.iter().map(|engine| engine.name()).collect();
    format!("One of {}", names.join(", "))
}

impl Select {
    /// The task, whose options are what `extend` makes of those of `select`.
    pub(crate) fn task<O>(
        &self,
        extend: impl FnOnce(Options) -> Result<O, Error>,
    ) -> Result<Selection<O>, Error> {
        let (scopes, method, rows) = (&self.scopes, &self.method, self.resampling.rows());
        let formula =
            |text: &Option<String>| text.as_deref().map(str::parse::<Formula>).transpose();
        let spec = TermSpec {
            base: self.model.spec(rows.group)?,
            response: scopes.response.clone(),
            mu_scope: formula(&scopes.mu_scope)?,
            sigma_scope: formula(&scopes.sigma_scope)?,
            nu_scope: formula(&scopes.nu_scope)?,
            tau_scope: formula(&scopes.tau_scope)?,
            strata: rows.strata,
        };
        let options = extend(Options {
            engine: method.engine.clone(),
            mu_engine: method.mu_engine.clone(),
            sigma_engine: method.sigma_engine.clone(),
            nu_engine: method.nu_engine.clone(),
            tau_engine: method.tau_engine.clone(),
            set: by_name(&method.set, |text| Ok(text.into()))?,
            threshold: method.threshold,
            c0: method.c0,
            perturbation: method.draws.perturbation(),
            cluster: method.cluster,
            fast: method.fast,
            max_false: method.bound.max_false,
            assumption: method.bound.assumption,
            rule: method.rule,
            cutoff: method.cutoff,
            sampling: self.resampling.sampling(),
        })?;
        Ok(Selection { spec, options })
    }
}

#[derive(Args)]
#[command(next_help_heading = "The grid of c0")]
pub(crate) struct Boost {
    /// The values of c0 [default: 0.1 to 0.9 by 0.1]
    #[arg(long, value_name = "V1,V2", value_parser = c0_grid)]
    c0_grid: Option<C0Grid>,
    /// Take the deciles of the candidates' |correlations| as the grid
    #[arg(long)]
    deciles: bool,
    /// Rank terms by the Wilson lower bounds of their proportions
    #[arg(long)]
    conservative: bool,
    /// How curves are integrated: trapezoid or left-step
    #[arg(long, default_value = "trapezoid", value_parser = word::<stabsel::confidence::Integration>)]
    integration: stabsel::confidence::Integration,
}

impl Boost {
    pub(crate) fn options(self, select: Options) -> BoostOptions {
        BoostOptions {
            select,
            c0_grid: self.c0_grid,
            deciles: self.deciles,
            conservative: self.conservative,
            integration: self.integration,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Tuning")]
pub(crate) struct Tune {
    /// Values to try for the family, an option or an engine's parameter; repeatable
    #[arg(long = "try", value_name = "NAME=V1,V2", value_parser = assignment)]
    tried: Vec<(String, String)>,
    /// stability or deviance [default: deviance if thresholds or families are tried]
    #[arg(long, value_parser = word::<Metric>)]
    metric: Option<Metric>,
    /// What the stability score charges for each stable term
    #[arg(long, value_name = "PRICE", default_value_t = TuneOptions::default().score_lambda)]
    score_lambda: f64,
    /// The number of folds of the deviance score
    #[arg(long, value_name = "K", default_value_t = TuneOptions::default().folds)]
    folds: usize,
    /// The number of subsamples of each configuration [default: 30]
    #[arg(long, value_name = "B")]
    trial_subsamples: Option<u32>,
}

impl Tune {
    pub(crate) fn options(self, select: Options) -> Result<TuneOptions, Error> {
        Ok(TuneOptions {
            select,
            tried: by_name(&self.tried, |text| Ok(stars::parse_axis(text)?))?,
            metric: self.metric,
            score_lambda: self.score_lambda,
            folds: self.folds,
            trial_subsamples: self.trial_subsamples,
        })
    }
}
