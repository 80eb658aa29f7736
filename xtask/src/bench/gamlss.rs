//! GAMLSS fits against R's gamlss.

use anyhow::{Context, Result};
use serde::Deserialize;
use stabsel::simulate::regression::{self, Options, Shape};

use super::harness::{Accuracy, Bench, Theirs};
use crate::peers::R;

const LINES: &str = "x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9";

#[derive(Deserialize)]
struct Fitted {
    deviance: f64,
}

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    for family in ["NO", "GA", "NBI", "BCT"] {
        one_fit(bench, family, Shape::Linear)?;
    }
    one_fit(bench, "GA", Shape::Smooth)
}

/// 5,000 rows, with 10 columns for each parameter, or three smooths for μ and two for σ.
fn one_fit(bench: &mut Bench, family: &str, shape: Shape) -> Result<()> {
    let smooth = shape == Shape::Smooth;
    let row = format!("fit {family}{}", if smooth { " with pb" } else { "" });
    if !bench.wants(&row) {
        return Ok(());
    }
    let options = Options {
        family: family.parse()?,
        rows: 5000,
        candidates: 9,
        strength: 0.2,
        shape,
        ..Options::default()
    };
    let simulated = regression::generate(&options, bench.seed)?;
    let data = bench.write(&simulated.table)?;
    let parameters = options.family.parameters();
    let formulas: Vec<String> = if smooth {
        simulated
            .spec
            .formulas
            .values()
            .map(ToString::to_string)
            .collect()
    } else {
        let response = ["y ", "", "", ""].into_iter().take(parameters.len());
        response
            .map(|response| format!("{response}~ {LINES}"))
            .collect()
    };
    let flags = parameters.iter().zip(&formulas);
    let flags: Vec<String> = flags
        .map(|(parameter, formula)| format!("--{parameter}={formula}"))
        .collect();
    let mut arguments = vec!["fit", "--family", family];
    arguments.extend(flags.iter().map(String::as_str));

    let ours = bench.time(&arguments, &data)?;
    let mut script = R.script("gamlss_bench.R")?;
    let theirs = Theirs::<Fitted>::from(script.arg("fit").arg(&data).arg(family).args(&formulas))?;
    let deviance = ours.outcome.model.as_ref().context("no model")?.deviance;
    let accuracy = Accuracy {
        text: format!(
            "deviance {deviance:.2} against {:.2}",
            theirs.answer.deviance
        ),
        is_no_worse: deviance <= theirs.answer.deviance + if smooth { 2.0 } else { 0.02 },
    };
    // R fits a normal model in very few cycles.
    let target = if family == "NO" { 5.0 } else { 10.0 };
    bench.compare(&row, target, &ours, &theirs, accuracy);
    Ok(())
}
