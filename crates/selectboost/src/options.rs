//! How to select.

use confidence::C0Grid;
use gamlss::{Family, Parameter};
use learners::regression::{self, ENGINES, Engine};
use learners::settings::Overrides;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stars::{RuleOptions, Voting};

use crate::Error;

/// How terms are selected and counted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// What selects terms in a subsample, for each parameter that is not given its own engine.
    #[schemars(extend("examples" = ENGINES.iter().map(|engine| engine.name()).collect::<Vec<_>>()))]
    pub engine: String,
    /// Another engine for μ.
    pub mu_engine: Option<String>,
    /// Another engine for σ.
    pub sigma_engine: Option<String>,
    /// Another engine for ν.
    pub nu_engine: Option<String>,
    /// Another engine for τ.
    pub tau_engine: Option<String>,
    /// A value for one of the engines' parameters, such as `k`, `alpha` or `lasso.alpha`.
    pub set: Overrides,
    /// Keep the terms whose q-value is at most this false discovery rate: by default 0.05, unless
    /// `threshold` or `max_false` asks for its own rule.
    #[schemars(title = "LEVEL")]
    pub fdr: Option<f64>,
    /// Redraw the candidates that have at least this |correlation| with another.
    pub c0: Option<f64>,
    /// The |correlation| from which candidates pool their votes under `threshold`.
    pub cluster: f64,
    /// Draw only 10 subsamples, or under `threshold` 30 of 60% of the rows.
    pub fast: bool,
    /// The rule of StARS, for an engine that leaves its penalty to it.
    #[serde(flatten)]
    pub choice: RuleOptions,
    /// The threshold, the draws, the bound, and departures from the method's subsamples.
    #[serde(flatten)]
    pub voting: Voting,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: ENGINES[0].name().to_owned(),
            mu_engine: None,
            sigma_engine: None,
            nu_engine: None,
            tau_engine: None,
            set: Overrides::new(),
            fdr: None,
            c0: None,
            cluster: 0.8,
            fast: false,
            choice: RuleOptions::default(),
            voting: Voting::default(),
        }
    }
}

impl Options {
    /// The engine of each parameter of `family`. A `custom` one is found by its name too.
    pub(crate) fn engines<'a>(
        &self,
        family: Family,
        custom: Option<&'a dyn Engine>,
    ) -> Result<Vec<&'a dyn Engine>, Error> {
        let by_name = |name: &str| match custom {
            Some(custom) if custom.name() == name => Ok(custom),
            _ => regression::by_name(name).map_err(Error::usage),
        };
        let own = [
            &self.mu_engine,
            &self.sigma_engine,
            &self.nu_engine,
            &self.tau_engine,
        ];
        let mut engines = Vec::new();
        for (parameter, own) in Parameter::ALL.into_iter().zip(own) {
            let name = own.as_ref().unwrap_or(&self.engine);
            match family.check_parameter(parameter) {
                Ok(()) => engines.push(by_name(name)?),
                Err(lacking) if own.is_some() => return Err(Error::usage(lacking)),
                Err(_) => {}
            }
        }
        Ok(engines)
    }

    /// Checks the options that are correlations.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(c0) = self.c0 {
            C0Grid::new(vec![c0]).map_err(Error::usage)?;
        }
        if !(self.cluster > 0.0 && self.cluster <= 1.0) {
            return Err(Error::Usage(format!(
                "`cluster` cannot be {}; give a number above 0 and at most 1",
                self.cluster
            )));
        }
        Ok(())
    }
}
