//! The choice of a penalised engine's λ by StARS, on the terms' frequencies.

use learners::regression::Selector;
use resample::{Round, Runner, Sampling, Stage, View};
use stars::{Candidates, Measure, Rule, Stability};

use crate::Error;
use crate::study::Study;

/// Runs a pilot round on subsamples of `rows` and returns the λ that `rule` chooses, unless no
/// engine leaves its penalty to StARS.
pub(crate) fn choose(
    study: &Study<'_>,
    selector: &Selector<'_>,
    rows: &[u32],
    rule: Rule,
    runner: &mut Runner<'_>,
) -> Result<Option<f64>, Error> {
    let lambdas = selector.lambdas(View::new(rows), &runner.lone_context())?;
    if lambdas.is_empty() {
        return Ok(None);
    }
    let lambdas: Vec<Option<f64>> = lambdas.into_iter().map(Some).collect();
    let plan = rule
        .plan(Sampling::default(), study.population(rows)?)?
        .within(rows);
    let round = Round {
        stage: Stage::Pilot,
        ..Round::main(&plan, &lambdas)
    };
    let counts = runner.run(selector, round)?;
    counts[0].check_failures()?;

    let all = study.data.candidates().len() as u64;
    let candidates = Candidates {
        all,
        free: all,
        shrunk: true,
    };
    let sound = counts.iter().take_while(|at| at.check_failures().is_ok());
    let path = sound.map(|at| Stability::of(at, candidates, Measure::Adjacency));
    let chosen = rule.choose(&path.collect::<Vec<_>>()).ok_or_else(|| {
        let advice = "raise the cutoff, or use the rule `agreement`";
        Error::Fit(format!("no penalty is stable enough for StARS; {advice}"))
    })?;
    Ok(lambdas[chosen])
}
