use std::sync::atomic::{AtomicUsize, Ordering};

use dataset::{Column, Table};
use numerics::simd::{dot, sum};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::*;
use crate::design::tests::text;

mod awkward;
mod choice;
mod drawing;
mod faults;
mod formulas;
mod incomplete;
mod inference;
mod random;
mod smooths;
mod wide;

const ROWS: usize = 600;

fn normals(seed: u64) -> Vec<f64> {
    ChaCha8Rng::seed_from_u64(seed)
        .sample_iter(StandardNormal)
        .take(ROWS)
        .collect()
}

/// `x` and `z` are standard normal, `g` has three levels, and `y` follows from `x`, `z` and noise.
fn table(y: impl Fn(f64, f64, f64) -> f64) -> Table {
    let (x, z, noise) = (normals(1), normals(2), normals(3));
    let y = (0..ROWS).map(|row| y(x[row], z[row], noise[row])).collect();
    let g = text("g", &["a", "b", "c"].repeat(ROWS / 3));
    Table::new(vec![
        Column::numeric("y", y),
        Column::numeric("x", x),
        Column::numeric("z", z),
        g,
    ])
    .unwrap()
}

fn with(table: &Table, column: Column) -> Table {
    let others = table
        .columns()
        .iter()
        .filter(|other| other.name != column.name)
        .cloned();
    Table::new(others.chain([column.clone()]).collect()).unwrap()
}

fn numbers<'a>(table: &'a Table, name: &str) -> &'a [f64] {
    table.column(name).unwrap().numbers().unwrap()
}

fn spec(family: &str, mu: &str) -> Spec {
    Spec::new(family.parse().unwrap(), mu).unwrap()
}

fn estimate(model: &Model, place: usize) -> f64 {
    model.coefficients[place].estimate.unwrap()
}

fn error(model: &Model, place: usize) -> f64 {
    model.coefficients[place].std_error.unwrap().0
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-5 * expected.abs().max(1e-2),
        "{found} is not {expected}"
    );
}

/// The centred `x`, the least-squares slope of `y` on it, and the residuals.
fn least_squares(table: &Table) -> (Vec<f64>, f64, Vec<f64>) {
    let centred = |name| {
        let values = numbers(table, name);
        values
            .iter()
            .map(|value| value - sum(values) / ROWS as f64)
            .collect::<Vec<_>>()
    };
    let (x, y) = (centred("x"), centred("y"));
    let slope = dot(&x, &y) / dot(&x, &x);
    let residuals = x.iter().zip(&y).map(|(x, y)| y - slope * x).collect();
    (x, slope, residuals)
}

#[test]
fn a_normal_model_has_the_closed_forms_of_least_squares() {
    let table = table(|x, _, noise| 3.0 + 0.2 * x + 2.0 * noise);
    let model = fit(&spec("NO", "y ~ x"), &table).unwrap();
    let (x, slope, residuals) = least_squares(&table);
    let n = ROWS as f64;
    let variance = dot(&residuals, &residuals) / n;
    let deviance = n * ((std::f64::consts::TAU * variance).ln() + 1.0);
    let slope_error = (variance / dot(&x, &x)).sqrt();
    assert_close(estimate(&model, 1), slope);
    assert_close(error(&model, 1), slope_error);
    assert_close(error(&model, 2), (2.0 * n).sqrt().recip());
    assert_close(model.aic, deviance + 6.0);
    assert_close(model.bic, deviance + 3.0 * n.ln());
    // 1.963946 is the 97.5% point of t on 597 degrees of freedom.
    assert_close(
        model.coefficients[1].interval.unwrap()[1].0,
        slope + 1.963_946 * slope_error,
    );
    let normal_p = 2.0 * numerics::special::normal_tail((slope / slope_error).abs());
    assert!((model.coefficients[1].p_value.unwrap() - normal_p).abs() < 1e-3);
    assert_close(model.residuals.variance, 1.0);
    assert!(model.converged && model.warnings.is_empty() && model.residuals.filliben > 0.997);

    let effect = &model.effects().unwrap()[0];
    let lowest = crate::basis::range(&x)[0];
    assert_close(effect.estimates[0], slope * lowest);
    assert_close(effect.margins[0], NORMAL_95 * slope_error * lowest.abs());
}

#[test]
fn grouped_rows_get_the_sandwich_of_least_squares() {
    let group = Column::numeric("id", (0..ROWS).map(|row| (row % 30) as f64).collect());
    let table = with(&table(|x, _, noise| x + x * noise), group);
    let mut spec = spec("NO", "y ~ . - z - g");
    spec.group = Some("id".into());
    let (x, _, residuals) = least_squares(&table);
    let score = |group| {
        (group..ROWS)
            .step_by(30)
            .map(|row| x[row] * residuals[row])
            .sum::<f64>()
    };
    let meat: f64 = (0..30).map(|group| score(group).powi(2)).sum();
    assert_close(
        error(&fit(&spec, &table).unwrap(), 1),
        (meat * 30.0 / 29.0).sqrt() / dot(&x, &x),
    );
}

#[test]
fn weights_count_like_repeated_rows() {
    let weights: Vec<f64> = (0..ROWS).map(|row| (row % 4) as f64).collect();
    let rows: Vec<u32> = (0..ROWS)
        .flat_map(|row| vec![row as u32; row % 4])
        .collect();
    let table = with(
        &table(|x, _, noise| (x + 0.3 * noise).exp()),
        Column::numeric("w", weights),
    );
    let mut spec = spec("GA", "y ~ x + g");
    let repeated = fit(&spec, &table.take(&rows)).unwrap();
    spec.weights = Some("w".into());
    let weighted = fit(&spec, &table).unwrap();
    assert_close(weighted.bic, repeated.bic);
    assert_close(error(&weighted, 2), error(&repeated, 2));
    assert_close(weighted.residuals.skewness, repeated.residuals.skewness);
    assert_eq!(
        weighted.held_out_deviance(&table).unwrap(),
        weighted.deviance
    );
}

#[test]
fn an_offset_turns_counts_into_a_rate() {
    let table = table(|_, z, noise| (5.0 * z.exp() + noise).round().max(0.0));
    let model = fit(&spec("PO", "y ~ offset(z)"), &table).unwrap();
    let exposure: f64 = numbers(&table, "z").iter().map(|z| z.exp()).sum();
    assert_close(
        estimate(&model, 0),
        (sum(numbers(&table, "y")) / exposure).ln(),
    );
    assert_close(
        sum(&model.predict(&table, &[]).unwrap().mean),
        sum(numbers(&table, "y")),
    );
}

#[test]
fn binomial_responses_may_be_numbers_text_comparisons_or_counts() {
    let table = table(|x, _, noise| f64::from(x + noise > 0.0));
    let answers: Vec<&str> = numbers(&table, "y")
        .iter()
        .map(|&y| ["no", "yes"][y as usize])
        .collect();
    let table = with(&table, text("answer", &answers));
    let slope = |response| {
        estimate(
            &fit(&spec("BI", &format!("{response} ~ x")), &table).unwrap(),
            1,
        )
    };
    for response in ["answer", "factor(y)", "y > 0.5", "cbind(2 * y, 2 - 2 * y)"] {
        assert_close(slope(response), slope("y"));
    }
    assert_close(slope("relevel(answer, 'yes')"), -slope("y"));
    assert_eq!(
        fit(&spec("BI", "answer ~ x"), &table)
            .unwrap()
            .success_level(),
        Some("yes")
    );
}

#[test]
fn standardising_rescales_coefficients_and_leaves_the_fit() {
    let table = table(|x, z, noise| x + x * z + noise);
    let x = Column::numeric(
        "x",
        numbers(&table, "x")
            .iter()
            .map(|x| 50.0 + 7.0 * x)
            .collect(),
    );
    let table = with(&table, x);
    for formula in [
        "y ~ x + g",
        "y ~ x * z",
        "y ~ x + x:z",
        "y ~ 0 + x",
        "y ~ x:g",
        "y ~ pb(x)",
    ] {
        let mut spec = spec("NO", formula);
        let plain = fit(&spec, &table).unwrap();
        spec.standardize = true;
        let standard = fit(&spec, &table).unwrap();
        assert_close(standard.held_out_deviance(&table).unwrap(), plain.deviance);
        if formula == "y ~ x + g" {
            let (x, ..) = least_squares(&table);
            let deviation = (dot(&x, &x) / (ROWS - 1) as f64).sqrt();
            assert_close(estimate(&standard, 1), estimate(&plain, 1) * deviation);
        }
    }
}

#[test]
fn a_smooth_finds_a_u_with_or_without_its_line_beside_it() {
    let table = table(|x, _, noise| x * x + 0.3 * noise);
    let alone = fit(&spec("NO", "y ~ pb(x)"), &table).unwrap();
    let beside = fit(&spec("NO", "y ~ x + pb(x)"), &table).unwrap();
    assert_close(beside.deviance, alone.deviance);
    assert_close(alone.df, 3.0 + alone.smooths[0].df);
    assert!(beside.warnings.is_empty());

    let effect = &beside.effects().unwrap()[0];
    let Axis::Numbers(axis) = &effect.axis else {
        panic!("x is numeric")
    };
    let mean_square = dot(numbers(&table, "x"), numbers(&table, "x")) / ROWS as f64;
    for ((x, estimate), margin) in axis.iter().zip(&effect.estimates).zip(&effect.margins) {
        assert!(
            (estimate - (x * x - mean_square)).abs() < 2.0 * margin,
            "at {x}"
        );
    }
    let fixed = fit(&spec("NO", "y ~ pb(x, df = 3)"), &table).unwrap();
    assert!((fixed.df - 6.0).abs() < 1e-2);
}

fn rich_model() -> (Table, Model) {
    let table = table(|x, z, noise| (0.3 * x.sin() + 0.1 * z + 0.2 * noise).exp());
    let spec = spec(
        "BCTo",
        "y ~ pb(x) + poly(z, 2) * g + I(2 * x) + offset(z / 10) + (z | round(3 * x)) + pbc(x - mean(x), inter = 5, by = g) + poly(x, z, raw = T)",
    );
    let spec = spec
        .with(
            Parameter::Sigma,
            "~ bs(x, df = 4) + ns(z, df = 2) + scale(z)",
        )
        .unwrap();
    let model = fit(&spec, &table).unwrap();
    (table, model)
}

#[test]
fn a_saved_model_predicts_any_of_its_training_rows_exactly() {
    let (table, model) = rich_model();
    let saved: Model = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
    assert_eq!(saved, model);
    let all = saved.predict(&table, &[10.0]).unwrap();
    assert_eq!(all.deviance, Some(model.deviance));
    assert_close(
        sum(all.z_scores.as_ref().unwrap()) / ROWS as f64,
        model.residuals.mean,
    );
    let below = numbers(&table, "y")
        .iter()
        .zip(&all.centiles[0].values)
        .filter(|(y, c)| y < c);
    assert!((45..=75).contains(&below.count()));

    let few = saved.predict(&table.take(&[7, 4]), &[10.0]).unwrap();
    assert_eq!(
        few.centiles[0].values,
        [7, 4].map(|row| all.centiles[0].values[row])
    );
    assert_eq!(fit(&model.spec, &table).unwrap(), model);
}

#[test]
fn new_rows_may_be_incomplete_impossible_or_unseen() {
    let (table, model) = rich_model();
    let new = with(
        &table.take(&[0, 1, 2]),
        Column::numeric("x", vec![0.0, f64::NAN, 0.5]),
    );
    let new = with(&new, text("g", &["c", "c", ""]));
    let prediction = model.predict(&new, &[50.0]).unwrap();
    for values in [
        &prediction.parameters[3].1,
        &prediction.mean,
        &prediction.centiles[0].values,
    ] {
        assert_eq!(
            values
                .iter()
                .map(|value| value.is_nan())
                .collect::<Vec<_>>(),
            [false, true, true]
        );
    }
    assert_eq!(
        prediction.deviance,
        model.held_out_deviance(&new.take(&[0])).ok()
    );
    let said = |warning: &String| warning.starts_with("No prediction for 2 of 3 rows");
    assert!(prediction.warnings.iter().any(said));

    let impossible = with(&new, Column::numeric("y", vec![-1.0; 3]));
    assert_eq!(model.held_out_deviance(&impossible).unwrap(), f64::INFINITY);
    let unmeasured = Table::new(table.columns()[1..].to_vec()).unwrap();
    assert_eq!(model.predict(&unmeasured, &[]).unwrap().z_scores, None);
    assert_eq!(
        model
            .predict(&with(&new, text("g", &["a", "d", "b"])), &[])
            .unwrap_err()
            .to_string(),
        r#"`g` is "d" in row 2, a level that the model was not fitted to; use one of "a", "b", "c""#
    );
}

#[test]
fn no_edit_of_a_saved_model_causes_a_panic() {
    fn paths(value: &serde_json::Value, path: String, all: &mut Vec<String>) {
        let items = value.as_array().into_iter().flatten().enumerate();
        let items = items
            .filter(|(at, item)| *at == 0 || !item.is_number())
            .map(|(at, item)| (at.to_string(), item));
        let fields = value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, field)| (key.clone(), field));
        items
            .chain(fields)
            .for_each(|(key, inner)| paths(inner, format!("{path}/{key}"), all));
        all.push(path);
    }
    let (table, mut model) = rich_model();
    (model.coefficients, model.residuals.worm) = (Vec::new(), Vec::new());
    let (json, rows) = (serde_json::to_value(&model).unwrap(), table.take(&[0, 1]));
    let mut all = Vec::new();
    paths(&json["predictors"], "/predictors".to_owned(), &mut all);
    let mut refused = 0;
    for path in all {
        let mut edited = json.clone();
        let part = edited.pointer_mut(&path).unwrap();
        *part = if part.is_array() {
            serde_json::json!([])
        } else {
            99.into()
        };
        if let Ok(model) = serde_json::from_value::<Model>(edited) {
            refused += usize::from(
                model.intervals(&rows, &[50.0]).is_err()
                    | model.effects().is_err()
                    | model.level_effects().is_err(),
            );
        }
    }
    assert!(refused > 10);
}

#[test]
fn trouble_is_reported_in_words() {
    let warning = |family, mu, y: fn(f64, f64, f64) -> f64| {
        fit(&spec(family, mu), &table(y))
            .unwrap()
            .warnings
            .join(" ")
    };
    let lines = [
        warning("NO", "y ~ x", |x, _, noise| x + (0.5 * noise).exp()),
        warning("NO", "y ~ 1", |_, _, noise| (0.5 * noise).exp()),
        warning("PO", "y ~ x", |_, _, noise| (2.0 + noise).exp().round()),
        warning("NO", "y ~ x + I(2 * x)", |x, _, noise| x + noise),
        warning("BI", "y ~ x", |x, _, _| f64::from(x > 0.0)),
    ];
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn a_wrong_family_is_refused_with_the_row_of_the_table() {
    let table = with(
        &table(|_, _, _| 1.0).take(&[0, 1, 2]),
        Column::numeric("y", vec![f64::NAN, 2.0, -1.0]),
    );
    let refusal = |spec| fit(&spec, &table).unwrap_err().to_string();
    assert!(refusal(spec("GA", "y ~ 1")).contains("row 3 is -1"));
    assert!(
        refusal(spec("PO", "y ~ 1").with(Parameter::Sigma, "~ x").unwrap())
            .contains("no parameter sigma")
    );
}

#[test]
fn a_fit_gives_up_at_the_step_at_which_it_is_cancelled() {
    let table = table(|x, z, noise| x + z.exp() * noise);
    let spec = spec("NO", "y ~ x").with(Parameter::Sigma, "~ z").unwrap();
    let asked = AtomicUsize::new(0);
    let result = fit_until(&spec, &table, Vec::new(), &|| {
        asked.fetch_add(1, Ordering::Relaxed) == 1
    });
    assert!(matches!(result, Err(Error::Cancelled)));
    assert_eq!(asked.into_inner(), 2);
}

/// A table of numeric columns, each given by a function of the row.
fn columns(rows: usize, each: &[(&str, &dyn Fn(usize) -> f64)]) -> Table {
    let column = |(name, cell): &(&str, &dyn Fn(usize) -> f64)| {
        Column::numeric(*name, (0..rows).map(cell).collect())
    };
    Table::new(each.iter().map(column).collect()).unwrap()
}

fn fitted(family: &str, mu: &str, table: &Table) -> Model {
    fit(&spec(family, mu), table).unwrap()
}

/// Each row's μ.
fn locations(model: &Model, table: &Table) -> Vec<f64> {
    model
        .predict(table, &[])
        .unwrap()
        .parameters
        .swap_remove(0)
        .1
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}
