//! Fast causal inference (Spirtes, Glymour and Scheines 2000; Zhang 2008), which allows for latent
//! common causes.

mod gfci;
mod possible_d_sep;
#[cfg(test)]
mod tests;

use graph_core::{Constraints, Graph, Role};
use resample::{Context, Failure};

use super::independence::{self, IndependenceTest};
use super::pc::{self, Inquiry, Skeleton};
use super::{GraphLearner, Sample, Scan};
use crate::settings::{Parameter, Settings};
pub use gfci::Gfci;

/// PC's adjacency search, further tests for the edges that latent variables can fake, and Zhang's
/// orientation rules. It returns a PAG.
#[derive(Debug, Clone, Copy)]
pub struct Fci;

impl Fci {
    /// The search with any test, under settings that were checked against its parameters.
    pub fn search(
        test: &mut dyn IndependenceTest,
        constraints: &Constraints,
        settings: &Settings,
        context: &Context,
    ) -> Result<Graph, Failure> {
        let mut inquiry = Inquiry::new(test, constraints, settings, context);
        let skeleton = Skeleton::learn(&mut inquiry)?;
        finish(skeleton, &mut inquiry)
    }
}

/// The steps after the adjacency search.
fn finish(mut skeleton: Skeleton, inquiry: &mut Inquiry) -> Result<Graph, Failure> {
    possible_d_sep::prune(&mut skeleton, inquiry)?;
    let colliders = skeleton.colliders(inquiry)?;
    let constraints = inquiry.terms.constraints;
    let mut outcome = Ok(());
    let pag = skeleton
        .graph
        .orient_as_pag(constraints, &colliders, |[a, b, c]| {
            let separator = skeleton.separator(a, c, inquiry);
            let separator = separator.map_err(|failure| outcome = Err(failure)).ok()??;
            Some(if separator.set.contains(&b) {
                Role::NonCollider
            } else {
                Role::Collider
            })
        });
    outcome.map(|()| pag)
}

impl GraphLearner for Fci {
    fn name(&self) -> &str {
        "fci"
    }

    fn parameters(&self, whole: &Sample) -> Vec<Parameter> {
        pc::parameters(whole)
    }

    fn scan(&self, whole: &Sample, _: &Settings) -> Option<Scan> {
        Some(independence::scan(whole))
    }

    fn needs_fine_curves(&self) -> bool {
        true
    }

    fn learn(
        &self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Graph, Failure> {
        let mut test = independence::for_sample(sample);
        Self::search(&mut *test, sample.constraints(), settings, context)
    }

    fn learn_path(
        &self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        pc::search_along(Self::search, sample, path, context, emit);
    }
}
