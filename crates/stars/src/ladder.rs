//! The settings along which an automatic grid may walk.

use learners::settings::{Parameter, Settings, Sparser, Value};
use numerics::float::round;

use crate::survey::Measured;
use crate::{Error, Problem};

/// The most points that are added beyond the sparse end of the learner's scan.
const MOST_EXTRAPOLATED: usize = 20;

/// The values of the learner's main parameter, sparsest first.
pub(crate) struct Ladder<'a> {
    pub(crate) parameter: &'a Parameter,
    /// The parameters that move with it.
    followers: Vec<&'a Parameter>,
    pub(crate) rungs: Vec<Settings>,
    /// The rung at which the learner expects the empty graph. The ones before are a reserve.
    pub(crate) start: usize,
    /// One past the last rung that is no denser than the learner's default.
    pub(crate) past_default: usize,
}

impl<'a> Ladder<'a> {
    pub(crate) fn of(problem: &'a Problem<'a>) -> Result<Self, Error> {
        let scan = problem
            .learner
            .scan(problem.data.whole(), problem.settings());
        let scan = scan.filter(|scan| !scan.values.is_empty());
        let scan = scan.ok_or_else(|| Error::NoGrid(problem.learner.name().to_owned()))?;
        let parameter = Parameter::find(&problem.parameters, &scan.parameter)?;
        let is_set = |parameter: &Parameter| {
            let names_it =
                |name: &String| Parameter::find(&problem.parameters, name) == Ok(parameter);
            problem.overrides.keys().any(names_it)
        };
        if is_set(parameter) {
            return Err(Error::TunedIsSet(parameter.name.clone()));
        }
        let moving = problem
            .learner
            .followers(problem.data.whole(), problem.settings());
        let mut followers: Vec<&Parameter> = problem.parameters.iter().collect();
        followers.retain(|follower| moving.contains_key(&follower.name) && !is_set(follower));
        let rung = |&value: &f64| rung(problem, parameter, &followers, value);

        // A small subsample can have edges where the whole data have none.
        let mut rungs = Vec::new();
        if let [first, second, ..] = scan.values[..] {
            let sparser = |k| rung(&round(first * (first / second).powi(k), 3)).ok();
            rungs.extend((1..).map_while(sparser).take(MOST_EXTRAPOLATED));
            rungs.reverse();
        }
        let start = rungs.len();
        for value in &scan.values {
            rungs.push(rung(value)?);
        }
        let default = problem.settings().number(&parameter.name);
        let no_denser = scan
            .values
            .iter()
            .take_while(|&&value| match parameter.sparser {
                Some(Sparser::Smaller) => value <= default,
                _ => value >= default,
            });
        Ok(Self {
            parameter,
            followers,
            past_default: start + no_denser.count().max(1),
            rungs,
            start,
        })
    }

    /// Where a `path` has the rung of the learner's default, or else the ladder's next sparser one.
    pub(crate) fn place_of_default(&self, path: &[Measured]) -> Option<usize> {
        let default = &self.rungs[self.past_default - 1];
        path.iter().position(|point| point.settings == *default)
    }

    /// The parameters that change from rung to rung, the main one first.
    pub(crate) fn tuned(&self) -> Vec<&'a Parameter> {
        [&[self.parameter], &self.followers[..]].concat()
    }
}

/// The settings at which `main` has `value`, and its `followers` have followed.
fn rung(
    problem: &Problem<'_>,
    main: &Parameter,
    followers: &[&Parameter],
    value: f64,
) -> Result<Settings, Error> {
    let mut given = problem.overrides.clone();
    given.insert(main.name.clone(), Value::Number(value));
    let alone = Settings::check(&problem.parameters, &given)?;
    let mut moved = problem.learner.followers(problem.data.whole(), &alone);
    given.extend(
        followers
            .iter()
            .filter_map(|follower| moved.remove_entry(&follower.name)),
    );
    Ok(Settings::check(&problem.parameters, &given)?)
}
