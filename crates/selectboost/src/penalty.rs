//! The choice of a penalised engine's λ by StARS, on the terms' frequencies.

use learners::regression::{Replicate, Selector};
use resample::{Failure, Learner, Purpose, Round, Runner, Sampling, Stage, View};
use stars::{Candidates, Measure, Rule, Stability, beats_chance};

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
    let candidates = Candidates { all, free: all };
    let sound = counts.iter().take_while(|at| at.check_failures().is_ok());
    let path = sound.map(|at| Stability::of(at, candidates, Measure::Adjacency));
    let count = |replicate: &Replicate<'_>, lambda| {
        let selection = selector.fit(replicate, lambda, &mut runner.lone_context())?;
        Ok::<_, Failure>(selection.items().len())
    };
    let in_shuffle = |shuffle, lambda| {
        let stream = &mut runner.seed().stream(Purpose::Shuffle, shuffle, 0);
        let positions = plan.population().shuffled(|_| true, stream);
        let [rows, donors] =
            positions.map(|all| Vec::from_iter(all.iter().map(|&at| rows[at as usize])));
        count(&Replicate::shuffled(&study.data, &rows, &donors)?, lambda)
    };
    let whole = selector.prepare(View::new(rows))?;
    for position in rule.ranking(&Vec::from_iter(path)) {
        let lambda = &lambdas[position];
        if rule != Rule::Agreement
            || beats_chance(count(&whole, lambda)?, plan.population(), |k| {
                in_shuffle(k, lambda)
            })?
        {
            return Ok(*lambda);
        }
    }
    let advice = "raise the cutoff, or use the rule `agreement`";
    match rule {
        Rule::Agreement => Ok(lambdas[0]),
        _ => Err(Error::Fit(format!(
            "no penalty is stable enough for StARS; {advice}"
        ))),
    }
}
