//! The kinds of regression data in the study.

use anyhow::Result;
use numerics::special::normal_cdf;
use serde_json::{Value, json};
use stabsel::dataset::{Column, Factor, Table};

use super::draw::{Data, Draw, Matrix, product, terms};
use crate::calibrate::Options;

pub(crate) struct Design {
    pub(crate) name: &'static str,
    /// Cheap designs have many data sets, and dear ones few.
    pub(super) count: usize,
    pub(crate) make: fn(&mut Draw) -> Result<Data>,
}

impl Design {
    pub(super) fn is_wanted(&self, options: &Options) -> bool {
        options.design.is_empty() || options.design.iter().any(|part| self.name.contains(part))
    }
}

const fn design(name: &'static str, count: usize, make: fn(&mut Draw) -> Result<Data>) -> Design {
    Design { name, count, make }
}

/// Designs in the manner of papers on IPSS, T-Rex and knockoffs, each with the strength at which
/// IPSS finds about half of its terms, if there is one.
pub(crate) const LITERATURE: [(Design, f64); 7] = [
    (
        design("200 × 1,000, 15 terms", 60, |draw| {
            wide(draw, [200, 1000, 15], 0.5, 0.5, 2.0)
        }),
        1.4,
    ),
    (
        design("300 × 1,000, 10 terms", 60, |draw| {
            wide(draw, [300, 1000, 10], 0.0, 1.0, 1.0)
        }),
        0.88,
    ),
    (
        design("100 × 2,000, 5 terms", 60, |draw| {
            wide(draw, [100, 2000, 5], 0.5, 0.5, 2.0)
        }),
        1.8,
    ),
    (
        design("500 × 50, 15 terms", 100, |draw| {
            let (x, size) = (draw.autoregressive(500, 50, 0.5), 3.5 / 500_f64.sqrt());
            let slopes = draw.sparse(50, 15, size, size);
            draw.normal_mean(x, slopes, None)
        }),
        1.5,
    ),
    (
        design("600 × 100, logistic, 50 terms", 40, |draw| {
            let slopes = [1.0, 0.0, -1.0, 0.0]
                .repeat(25)
                .into_iter()
                .map(|sign| sign * 10.0 / 600_f64.sqrt());
            let x = draw.autoregressive(600, 100, 0.5);
            draw.logistic(x, slopes.collect(), 0.0)
        }),
        2.0,
    ),
    (
        design("450 × 600, like gene expression", 40, |draw| {
            let (x, slopes) = (expression(draw, 450, 600), draw.sparse(600, 15, 0.5, 1.0));
            draw.normal_mean(x, slopes, Some(1.0))
        }),
        1.0,
    ),
    (
        design("500 × 100, mean and spread", 60, location_and_scale),
        2.0,
    ),
];

/// Designs that strain the control of false terms.
pub(super) const STRAINS: [Design; 25] = [
    design("autoregressive at 0.9", 100, |draw| {
        wide(draw, [300, 200, 10], 0.9, 0.5, 1.0)
    }),
    design("effects that cancel", 60, cancelling),
    design("pairs at 0.98", 100, |draw| {
        draw.simulated(
            json!({"design": "near-duplicate", "strength": 0.3}),
            json!({}),
        )
    }),
    design("80 × 5,000", 20, |draw| {
        let shape = json!({"rows": 80, "candidates": 5000, "terms": [2], "strength": 0.8});
        draw.simulated(shape, json!({}))
    }),
    design("40 rows", 100, |draw| {
        let shape = json!({"rows": 40, "candidates": 10, "terms": [3], "strength": 0.7});
        draw.simulated(shape, json!({}))
    }),
    design("rare events", 100, |draw| {
        let (x, slopes) = (
            draw.autoregressive(800, 30, 0.3),
            draw.sparse(30, 4, 0.4, 1.0),
        );
        draw.logistic(x, slopes, -3.5)
    }),
    design("GA as NO", 100, |draw| mistaken(draw, "GA", "NO")),
    design("TF as NO", 100, |draw| mistaken(draw, "TF", "NO")),
    design("LOGNO as GA", 100, |draw| mistaken(draw, "LOGNO", "GA")),
    design("NBI as PO", 100, |draw| mistaken(draw, "NBI", "PO")),
    design("log-normal columns", 100, |draw| log_normal(draw, false)),
    design("effects of their logarithms", 100, |draw| {
        log_normal(draw, true)
    }),
    design("factors", 100, |draw| {
        moderate(draw, json!({"shape": "factor", "factors": 10}), json!({}))
    }),
    design("rare levels, with long tails", 40, rare_levels),
    design("smooths", 30, |draw| {
        let scope = Vec::from_iter((1..=20).map(|j| format!("pb(x{j})"))).join(" + ");
        moderate(
            draw,
            json!({"shape": "smooth", "terms": [3]}),
            json!({"mu_scope": format!("~ {scope}")}),
        )
    }),
    design("50 groups", 100, |draw| {
        moderate(
            draw,
            json!({"groups": 50, "intraclass": 0.5, "strength": 0.4}),
            json!({}),
        )
    }),
    design("15 groups", 100, |draw| {
        moderate(
            draw,
            json!({"groups": 15, "intraclass": 0.5, "strength": 0.8}),
            json!({}),
        )
    }),
    design("30 random intercepts", 60, |draw| mixed(draw, "NO", 30)),
    design("5 random intercepts", 60, |draw| mixed(draw, "NO", 5)),
    design("random intercepts in PO", 60, |draw| mixed(draw, "PO", 30)),
    design("a series", 60, |draw| {
        let x = Vec::from_iter((0..20).map(|j| draw.series(500, [0.0, 0.5, 0.8, 0.95][j % 4])));
        let errors = draw.series(500, 0.8);
        dependent(draw, x, errors)
    }),
    design("visits, with no column that says so", 60, |draw| {
        let x = Vec::from_iter((0..20).map(|j| draw.visits(50, 10, [0.2, 0.5, 0.8, 0.95][j % 4])));
        let errors = draw.visits(50, 10, 0.6);
        dependent(draw, x, errors)
    }),
    design("a series of events", 60, |draw| {
        let x = Vec::from_iter((0..20).map(|j| draw.series(1000, [0.0, 0.5, 0.8, 0.95][j % 4])));
        let mut slopes = draw.sparse(20, 4, 0.4, 0.4);
        let rows = draw
            .predictor(&x, &mut slopes)
            .into_iter()
            .zip(draw.series(1000, 0.9));
        let y = rows.map(|(mean, e)| f64::from(mean + e > 0.0)).collect();
        Data::new(x, y, slopes, json!({"family": "BI"}))
    }),
    design("ν of BCCG", 60, |draw| shaped(draw, "BCCGo")),
    design("ν of ZAGA", 60, |draw| shaped(draw, "ZAGA")),
];

/// Autoregressive columns, with effects from `least` to 1 at a signal-to-noise `ratio`.
fn wide(
    draw: &mut Draw,
    [rows, columns, count]: [usize; 3],
    rho: f64,
    least: f64,
    ratio: f64,
) -> Result<Data> {
    let (x, slopes) = (
        draw.autoregressive(rows, columns, rho),
        draw.sparse(columns, count, least, 1.0),
    );
    draw.normal_mean(x, slopes, Some(ratio))
}

/// Columns that load on a few of 20 common factors, and of which every fifth has a close relative.
fn expression(draw: &mut Draw, rows: usize, columns: usize) -> Matrix {
    let (factors, mut x) = (draw.autoregressive(rows, 20, 0.3), Matrix::new());
    for j in 0..columns {
        let column = match j % 5 {
            4 => draw.near(&x[j - 1], 0.85),
            _ => {
                let common = product(&factors, &draw.sparse(20, 3, 0.2, 0.8));
                draw.near(&common, 0.7)
            }
        };
        x.push(column);
    }
    x
}

fn location_and_scale(draw: &mut Draw) -> Result<Data> {
    let (x, sizes) = (
        draw.autoregressive(500, 100, 0.5),
        [500_f64, 1000.0].map(|n| 4.0 / n.sqrt()),
    );
    let mut slopes = draw.sparse(100, 8, sizes[0], sizes[0]);
    let mut spreads = draw.sparse(100, 6, sizes[1], sizes[1]);
    let (mean, log_spread) = (
        draw.predictor(&x, &mut slopes),
        draw.predictor(&x, &mut spreads),
    );
    let rows = draw.normals(500).into_iter().zip(mean).zip(log_spread);
    let y = rows
        .map(|((e, mean), log_spread)| mean + log_spread.exp() * e)
        .collect();
    let mut data = Data::new(x, y, slopes, json!({}))?;
    data.truth.extend(terms("sigma", &spreads));
    Ok(data)
}

/// Two pairs at 0.9 among 20 columns. Each member has a |z| near 7 given the other.
fn cancelling(draw: &mut Draw) -> Result<Data> {
    let (mut x, mut slopes) = (draw.autoregressive(500, 20, 0.0), vec![0.0; 20]);
    for first in [0, 10] {
        x[first + 1] = draw.near(&x[first], 0.9);
        (slopes[first], slopes[first + 1]) = (0.72, -0.72);
    }
    draw.normal_mean(x, slopes, None)
}

/// 500 rows and 20 candidates, with three effects on μ and two on σ, each of a |z| near 4.5.
fn moderate(draw: &Draw, mut shape: Value, flags: Value) -> Result<Data> {
    if shape["strength"].is_null() {
        shape["strength"] = json!(0.2);
    }
    draw.simulated(shape, flags)
}

/// Skewed columns. Only μ has effects, and only it has candidates where a mean that varies would
/// move the fitted family's σ too.
fn mistaken(draw: &Draw, actual: &str, fitted: &str) -> Result<Data> {
    let mut flags = json!({"family": fitted});
    let mut data = moderate(
        draw,
        json!({"family": actual, "skewed": true, "terms": [3]}),
        flags.clone(),
    )?;
    if actual == "GA" && !data.truth.is_empty() {
        flags["sigma_scope"] = json!("~ 1");
        data.flags = flags;
    }
    Ok(data)
}

/// Three effects on the mean, of such columns or of their logarithms.
fn log_normal(draw: &mut Draw, of_logarithms: bool) -> Result<Data> {
    let (logs, mut slopes) = (
        draw.autoregressive(500, 20, 0.5),
        draw.sparse(20, 3, 0.2, 0.6),
    );
    // They have a variance near 1.
    let skew = |z: &Vec<f64>| z.iter().map(|z| (1.2 * z).exp() / 3.7).collect();
    let x = Vec::from_iter(logs.iter().map(skew));
    let mean = draw.predictor(if of_logarithms { &logs } else { &x }, &mut slopes);
    let rows = draw.normals(500).into_iter().zip(mean);
    Data::new(
        x,
        rows.map(|(e, mean)| mean + e).collect(),
        slopes,
        json!({}),
    )
}

/// Five factors of up to 20 levels, many of which have a row or two. Two shift a log-normal noise.
fn rare_levels(draw: &mut Draw) -> Result<Data> {
    let level = |z: &f64| (normal_cdf(*z) + 0.22).powi(-2).floor();
    let levels = draw.autoregressive(150, 5, 0.0).into_iter();
    let levels = Vec::from_iter(levels.map(|z| Vec::from_iter(z.iter().map(level))));
    let effect = |of: &Vec<f64>| of.iter().map(|level| (2.0 * level).sin()).collect();
    let mut slopes = draw.sparse(5, 2, 2.5, 2.5);
    let mean = draw.predictor(&levels.iter().map(effect).collect(), &mut slopes);
    let rows = draw.normals(150).into_iter().zip(mean);
    let y = rows.map(|(e, mean)| mean + e.exp()).collect();
    let mut data = Data::new(levels, y, slopes, json!({}))?;
    let mut columns = data.table.into_columns();
    for column in &mut columns[1..] {
        let factor = Factor::from_numbers(column.numbers().expect("levels"));
        *column = Column::categorical(&column.name, factor);
    }
    data.table = Table::new(columns)?;
    Ok(data)
}

/// Four effects on the mean, beside these `errors`.
fn dependent(draw: &mut Draw, x: Matrix, errors: Vec<f64>) -> Result<Data> {
    let mut slopes = draw.sparse(x.len(), 4, 0.3, 0.3);
    let rows = draw.predictor(&x, &mut slopes).into_iter().zip(errors);
    let y = rows.map(|(mean, e)| mean + e).collect();
    Data::new(x, y, slopes, json!({}))
}

/// The groups enter the base model as a random term.
fn mixed(draw: &Draw, family: &str, groups: usize) -> Result<Data> {
    let shape = json!({"family": family, "groups": groups, "terms": [3], "strength": 0.2});
    let mut data = draw.simulated(shape, json!({"formulas": {"mu": "~ random(group)"}}))?;
    data.flags["group"] = Value::Null;
    Ok(data)
}

fn shaped(draw: &Draw, family: &str) -> Result<Data> {
    let shape = json!({"family": family, "rows": 800, "candidates": 12, "terms": [2, 1, 2], "strength": 0.17});
    draw.simulated(shape, json!({"nu_scope": "~ ."}))
}
