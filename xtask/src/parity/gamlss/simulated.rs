//! Every family, and the formula language's features, fitted here and in R to simulated data.

use anyhow::{Context, Result};
use stabsel::dataset::{Column, Table};
use stabsel::gamlss::{Family, Link, Parameter, Spec};
use stabsel::resample::Seed;
use stabsel::simulate::regression::{Options, Simulated, generate};

use super::Case;
use super::peer::{self, CENTILE_ROWS, PERCENTS, Work};
use crate::verdict::Verdict;

/// The most that an estimate may differ from R's, in standard errors.
const ESTIMATE_SLACK: f64 = 0.05;

/// The most that a standard error may differ from R's, as a share of it.
const ERROR_SLACK: f64 = 0.02;

/// The most that a centile may differ from R's, as a share of the range from the 1st to the 99th.
const CENTILE_SLACK: f64 = 0.005;

/// The family, μ's link and μ's formula of further models. `x5` and `x6` are factors.
const FEATURES: [(&str, Link, &str); 8] = [
    ("NO", Link::Identity, "y ~ (x1 + x5 + x6)^2 + poly(x2, 3)"),
    (
        "NO",
        Link::Identity,
        "y ~ 0 + x5/x1 + ns(x2, df = 3) + I(x3 > 0)",
    ),
    (
        "GA",
        Link::Inverse,
        "y ~ x1 + bs(x2, df = 5) + relevel(x6, ref = 'b')",
    ),
    ("GA", Link::Identity, "y ~ x1 + x2"),
    ("PO", Link::Sqrt, "y ~ x1 + x4"),
    ("NBI", Link::Log, "y ~ x1 + x2 + offset(x3/10)"),
    ("BI", Link::Probit, "y ~ x1 * x4"),
    ("BB", Link::Cloglog, "cbind(y, failures) ~ x1 + x2"),
];

pub(super) fn check(verdict: &mut Verdict) -> Result<()> {
    let mut cases = Vec::new();
    for (seed, family) in (0..).zip(Family::all()) {
        let Simulated { spec, table, .. } = simulate(family, Seed(seed))?;
        cases.push(Case::fit("simulated", &spec, table)?);
    }
    for (seed, (family, link, mu)) in (100..).zip(FEATURES) {
        let mut spec = Spec::new(family.parse()?, mu)?;
        spec.links.insert(Parameter::Mu, link);
        let table = simulate(spec.family, Seed(seed))?.table;
        cases.push(Case::fit(
            &format!("simulated, {link} link,"),
            &spec,
            table,
        )?);
    }
    cases.push(weighted()?);

    for (case, answer) in cases.iter().zip(peer::ask(&cases, Work::DensityAndFit)?) {
        let theirs = answer.fit.as_ref().context("R returned no fit")?;
        let (holds, found) = case.agrees(theirs.deviance, theirs.df, &answer);
        let same_names = case
            .model
            .coefficients
            .iter()
            .map(|ours| &ours.name)
            .eq(&theirs.names);
        let (estimates, errors) = coefficient_gaps(case, theirs)?;
        let centiles = centile_gap(case, theirs)?;
        let close =
            estimates <= ESTIMATE_SLACK && errors <= ERROR_SLACK && centiles <= CENTILE_SLACK;
        let names = if same_names {
            ""
        } else {
            ", and the names differ"
        };
        verdict.check(
            holds && same_names && close,
            format!("{found}; gaps: estimates {estimates:.0e}, errors {errors:.0e}, centiles {centiles:.0e}{names}"),
        );
    }
    ["PE", "BCPE"]
        .into_iter()
        .try_for_each(|family| check_errors_at_cusps(family.parse()?, verdict))
}

/// Where a power exponential's power nears 1, R's numerical Hessian is no reference. So μ's
/// standard error is compared with the spread of its estimates over many data sets.
fn check_errors_at_cusps(family: Family, verdict: &mut Verdict) -> Result<()> {
    const DATA_SETS: u64 = 100;
    let (mut squares, mut least_error) = (0.0, f64::INFINITY);
    for seed in 0..DATA_SETS {
        let simulated = simulate_at(0.25, family, Seed(seed))?;
        let model = stabsel::gamlss::fit(&simulated.spec, &simulated.table)?;
        let slope = &model.coefficients[1];
        let (estimate, error) = slope
            .estimate
            .zip(slope.std_error)
            .context("an aliased column")?;
        squares += (estimate - simulated.truth[0].coefficient).powi(2);
        least_error = least_error.min(error.0);
    }
    let share = least_error / (squares / DATA_SETS as f64).sqrt();
    verdict.check(
        share >= 0.75,
        format!("simulated {family} with cusps: the least of {DATA_SETS} standard errors is {share:.2} of the true one"),
    );
    Ok(())
}

/// Data in which every parameter depends on a predictor, mildly enough for there to be no cusps.
fn simulate(family: Family, seed: Seed) -> Result<Simulated> {
    // BCPE's power is the least certain of all parameters, so the same strength moves it furthest.
    let strength = if family.name() == "BCPE" { 0.06 } else { 0.12 };
    simulate_at(strength, family, seed)
}

fn simulate_at(strength: f64, family: Family, seed: Seed) -> Result<Simulated> {
    let options = Options {
        family,
        rows: 1_000,
        candidates: 6,
        factors: 2,
        terms: [1; 4],
        strength,
        ..Options::default()
    };
    Ok(generate(&options, seed)?)
}

fn weighted() -> Result<Case> {
    let Simulated {
        mut spec, table, ..
    } = simulate("WEI".parse()?, Seed(200))?;
    let weights = (0..table.rows()).map(|row| (1 + row % 3) as f64).collect();
    let mut columns = table.into_columns();
    columns.push(Column::numeric("frequency", weights));
    spec.weights = Some("frequency".to_owned());
    Case::fit("simulated, weighted,", &spec, Table::new(columns)?)
}

/// The largest gap in an estimate, and in a standard error, both in R's standard errors.
fn coefficient_gaps(case: &Case, theirs: &peer::Fit) -> Result<(f64, f64)> {
    let (mut estimates, mut errors) = (Vec::new(), Vec::new());
    let pairs = theirs.estimates.iter().zip(&theirs.std_errors);
    for (ours, (estimate, error)) in case.model.coefficients.iter().zip(pairs) {
        let (our_estimate, our_error) = ours
            .estimate
            .zip(ours.std_error)
            .context("an aliased column")?;
        estimates.push((our_estimate - estimate) / error);
        errors.push(our_error.0 / error - 1.0);
    }
    Ok((largest(estimates), largest(errors)))
}

fn centile_gap(case: &Case, theirs: &peer::Fit) -> Result<f64> {
    let rows: Vec<u32> = (0..CENTILE_ROWS as u32).collect();
    let ours = case
        .model
        .predict(&case.table.take(&rows), &PERCENTS)?
        .centiles;
    let (lowest, highest) = (&ours[0].values, &ours[PERCENTS.len() - 1].values);
    let gaps = ours
        .iter()
        .zip(theirs.centiles.chunks(CENTILE_ROWS))
        .flat_map(|(ours, theirs)| {
            (0..CENTILE_ROWS)
                .map(|row| (ours.values[row] - theirs[row]) / (highest[row] - lowest[row]))
        });
    Ok(largest(gaps))
}

/// The largest size, or NaN if there is one.
pub(super) fn largest(gaps: impl IntoIterator<Item = f64>) -> f64 {
    gaps.into_iter()
        .map(f64::abs)
        .max_by(f64::total_cmp)
        .unwrap_or(f64::NAN)
}
