//! Greedy FCI (Ogarrio, Spirtes and Ramsey 2016).

use graph_core::{Constraints, Graph, MarkedGraph};
use numerics::float::round;
use numerics::special::chi_squared_tail;
use resample::{Context, Failure};

use crate::graph::independence::{self, IndependenceTest};
use crate::graph::pc::{self, Inquiry, Skeleton};
use crate::graph::score::{self, Criterion, ScoreSearch};
use crate::graph::{Boss, GraphLearner, Sample, Scan};
use crate::settings::{Domain, Overrides, Parameter, Settings};

/// The least that a scan charges for a coefficient. The tests then run at a level of about 0.3.
const LEAST_COST: f64 = 2.0;

/// A score search, whose edges tests then prune and FCI's rules orient. It returns a PAG.
#[derive(Debug, Clone, Copy)]
pub struct Gfci;

impl Gfci {
    /// The steps after the score search, with any test.
    ///
    /// Latent variables make a score search add edges, never lose them, and what its graph separates
    /// is still independent. So FCI can start from that graph instead of the complete one.
    ///
    /// # Panics
    /// If `cpdag` stands for no DAG.
    pub fn refine(
        cpdag: &Graph,
        test: &mut dyn IndependenceTest,
        constraints: &Constraints,
        settings: &Settings,
        context: &Context,
    ) -> Result<Graph, Failure> {
        let member = MarkedGraph::from(cpdag).extension();
        let member = member.expect("a CPDAG stands for some DAG");
        let mut inquiry = Inquiry::new(test, constraints, settings, context);
        let skeleton = Skeleton::learn_within(&member, &mut inquiry)?;
        super::finish(skeleton, &mut inquiry)
    }
}

fn score_search(settings: &Settings) -> ScoreSearch {
    match settings.word("search") {
        "fges" => ScoreSearch::Fges,
        _ => ScoreSearch::Boss,
    }
}

impl GraphLearner for Gfci {
    fn name(&self) -> &str {
        "gfci"
    }

    fn parameters(&self, whole: &Sample) -> Vec<Parameter> {
        let search = Parameter::new("search", Domain::Choice(&["boss", "fges"]), "boss");
        [Boss.parameters(whole), pc::parameters(whole), vec![search]].concat()
    }

    fn scan(&self, whole: &Sample, settings: &Settings) -> Option<Scan> {
        Some(score::scan_down_to(LEAST_COST, whole, settings))
    }

    /// At a fixed `alpha`, the tests would prune all that a lower penalty adds. So they ask half the
    /// χ² that the score does, once that is less than at their default.
    fn followers(&self, whole: &Sample, settings: &Settings) -> Overrides {
        let Criterion::Bic { penalty } = Criterion::of(whole, settings) else {
            return Overrides::new();
        };
        let chi_squared = score::coefficient_cost(penalty, whole.rows()) / 2.0;
        let alpha = round(chi_squared_tail(chi_squared, 1.0), 2).max(pc::DEFAULT_ALPHA);
        Overrides::from([("alpha".to_owned(), alpha.into())])
    }

    fn learn(
        &self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Graph, Failure> {
        let cpdag = score_search(settings).learn(sample, settings, context)?;
        let mut test = independence::for_sample(sample);
        Self::refine(&cpdag, &mut *test, sample.constraints(), settings, context)
    }

    fn learn_path(
        &self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        let mut test = independence::for_sample(sample);
        let of_tests = context.clone();
        for stretch in path.chunk_by(|a, b| score_search(a) == score_search(b)) {
            let mut points = stretch.iter();
            score_search(&stretch[0]).learn_path(sample, stretch, context, &mut |cpdag| {
                let settings = points.next().expect("one result for each point");
                let constraints = sample.constraints();
                emit(
                    cpdag.and_then(|g| {
                        Self::refine(&g, &mut *test, constraints, settings, &of_tests)
                    }),
                );
            });
        }
    }
}
