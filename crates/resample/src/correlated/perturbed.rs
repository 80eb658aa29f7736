//! Any learner, with c0 as its setting.

use std::cell::OnceCell;

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Correlation, Correlations, Grouping};
use crate::{Context, Failure, Fit, Learner, Redrawn, Seed, View};

/// When an item counts as selected under correlated draws.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Counting {
    /// When it is selected both with the draws and without. A draw mixes a true predictor into its
    /// null neighbours, which would otherwise look stable.
    #[default]
    Paired,
    /// When it is selected with the draws, as in R's SelectBoost.
    Unpaired,
}

/// How columns are grouped and selections are counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Perturbation {
    /// What c0 is compared with.
    pub correlation: Correlation,
    /// How correlated columns are grouped.
    pub grouping: Grouping,
    /// Count a selection under draws even if it is not also made without them, as R does.
    #[schemars(extend("flag" = "unpaired", "switch" = ["paired", "unpaired"]))]
    pub counting: Counting,
}

/// A learner at one fixed setting, fitted after its correlated columns are redrawn. The settings of
/// this learner are values of c0.
///
/// Groups and draws come from the view's own rows. Every inner fit starts from a clone of the
/// context, so the result at one c0 does not depend on the rest of the grid. An item's state is the
/// one that it has with the draws.
pub struct Perturbed<'a, L: Learner> {
    learner: &'a L,
    setting: &'a L::Setting,
    columns: Vec<(usize, &'a [f64])>,
    perturbation: Perturbation,
}

/// What all values of c0 share on one view.
pub struct PerturbedView {
    rows: Vec<u32>,
    correlations: Correlations,
    unperturbed: OnceCell<Fit>,
}

impl<'a, L: Learner> Perturbed<'a, L> {
    /// `columns` hold the values on all rows. The learner finds a column's draw in its view under
    /// the column's position in this list.
    pub fn new(
        learner: &'a L,
        setting: &'a L::Setting,
        columns: impl IntoIterator<Item = &'a [f64]>,
        perturbation: Perturbation,
    ) -> Self {
        Self::keyed(
            learner,
            setting,
            columns.into_iter().enumerate(),
            perturbation,
        )
    }

    /// Like [`Perturbed::new`], with the key under which the learner looks for each column's draw.
    pub fn keyed(
        learner: &'a L,
        setting: &'a L::Setting,
        columns: impl IntoIterator<Item = (usize, &'a [f64])>,
        perturbation: Perturbation,
    ) -> Self {
        let columns = columns.into_iter().collect();
        Self {
            learner,
            setting,
            columns,
            perturbation,
        }
    }

    fn draws(&self, view: &PerturbedView, c0: f64, context: &Context) -> Result<Redrawn, Failure> {
        let seed = Seed(context.stream.clone().random());
        let draws =
            view.correlations
                .redraw(c0, self.perturbation.grouping, seed, &context.cancel)?;
        let keyed = draws
            .into_iter()
            .map(|(position, draw)| (self.columns[position].0, draw));
        Ok(keyed.collect())
    }

    fn fit_inner(&self, view: View<'_>, context: &Context) -> Fit {
        let prepared = self.learner.prepare(view)?;
        self.learner
            .fit(&prepared, self.setting, &mut context.clone())
    }
}

impl<L: Learner> Learner for Perturbed<'_, L> {
    type Setting = f64;
    type Prepared = PerturbedView;

    fn prepare(&self, view: View<'_>) -> Result<PerturbedView, Failure> {
        let gathered = self.columns.iter().map(|&(key, source)| {
            let mut column = vec![0.0; view.rows().len()];
            view.gather(key, source, &mut column);
            column
        });
        Ok(PerturbedView {
            rows: view.rows().to_vec(),
            correlations: Correlations::new(gathered, self.perturbation.correlation),
            unperturbed: OnceCell::new(),
        })
    }

    fn fit(&self, prepared: &PerturbedView, &c0: &f64, context: &mut Context) -> Fit {
        let view = View::new(&prepared.rows);
        let unperturbed = || {
            prepared
                .unperturbed
                .get_or_init(|| self.fit_inner(view, context))
                .clone()
        };
        let partner = match self.perturbation.counting {
            Counting::Paired => Some(unperturbed()?),
            Counting::Unpaired => None,
        };
        if partner
            .as_ref()
            .is_some_and(|partner| partner.items().is_empty())
        {
            return unperturbed();
        }
        let draws = self.draws(prepared, c0, context)?;
        if draws.is_empty() {
            return unperturbed();
        }
        let selection = self.fit_inner(view.with_redrawn(&draws), context)?;
        let counts = |&(item, _): &_| {
            partner
                .as_ref()
                .is_none_or(|partner| partner.state(item).is_some())
        };
        Ok(selection.items().iter().copied().filter(counts).collect())
    }
}
