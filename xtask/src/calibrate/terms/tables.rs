//! How the default model predicts real tables, beside the cross-validated lasso of R's glmnet.

use std::fs::File;
use std::io::BufWriter;

use anyhow::{Context, Result};
use serde_json::json;
use stabsel::dataset::{self, ReadOptions};
use stabsel::resample::{Population, Purpose, Seed};
use stabsel::{Column, Table};

use super::Options;
use super::trial::select;
use crate::calibrate::summary::print_table;
use crate::peers::R;
use crate::process::output;
use crate::verdict::Verdict;

const FOLDS: usize = 10;
/// The folds of a table are drawn again until about this many rows have been held out.
const PREDICTIONS: usize = 400;

/// The file, its response and the columns to leave out.
const TABLES: [(&str, &str, &[&str]); 9] = [
    ("usair.csv", "y", &[]),
    ("diabetes.csv", "y", &[]),
    ("hitters.txt", "Salary", &[]),
    ("student.txt", "G3", &["G1", "G2"]),
    ("credit.txt", "credit_risk", &[]),
    ("rent.csv", "R", &[]),
    ("abalone.txt", "Rings", &[]),
    ("wine-red.txt", "quality", &[]),
    ("ultra.csv", "birthweight", &["parity"]),
];

pub(super) fn run(options: &Options, verdict: &mut Verdict) -> Result<()> {
    let Some(folder) = &options.tables else {
        return Ok(());
    };
    let (mut rows, mut shares) = (Vec::new(), 0.0);
    for (file, response, exclude) in TABLES {
        let read = ReadOptions {
            exclude: exclude.iter().map(|&name| name.to_owned()).collect(),
            ..ReadOptions::default()
        };
        let table = dataset::read(folder.join(file), &read)?.data.into_table()?;
        let is_whole = |&row: &u32| {
            table
                .columns()
                .iter()
                .all(|of| !of.is_missing(row as usize))
        };
        let table = table.take(&Vec::from_iter((0..table.rows() as u32).filter(is_whole)));
        let mut losses = [0.0; 3];
        for repeat in 0..PREDICTIONS.div_ceil(table.rows()) {
            let own = held_out(
                &table,
                response,
                Seed(options.first_seed() + 600 + repeat as u64),
            )?;
            losses = std::array::from_fn(|place| losses[place] + own[place]);
        }
        let [ours, theirs] = [1, 2].map(|place| 1.0 - losses[place] / losses[0]);
        verdict.check(
            ours >= 0.0,
            format!("{file}: gains {ours:.3} over the null model"),
        );
        shares += ours / theirs / TABLES.len() as f64;
        let figures = [ours, theirs, ours / theirs].map(|figure| format!("{figure:.2}"));
        rows.push([&[file.to_owned()], &figures[..]].concat());
    }
    verdict.check(
        shares >= 0.8,
        format!("all tables: {shares:.2} of glmnet's gain, at least 0.8"),
    );
    print_table(
        "Held-out loss that is removed",
        &["", "`select`", "`cv.glmnet`", "Ratio"],
        &rows,
    );
    Ok(())
}

/// The held-out squared error, or binomial deviance, of the null model, of ours and of glmnet's.
fn held_out(table: &Table, response: &str, seed: Seed) -> Result<[f64; 3]> {
    let y = table
        .column(response)?
        .numbers()
        .context("a numeric response")?;
    let is_binary = y.iter().all(|&y| y == 0.0 || y == 1.0);
    let (mut null, mut ours, mut numbers) = (y.to_vec(), y.to_vec(), y.to_vec());
    let folds = Population::of(y.len()).folds(FOLDS, &mut seed.stream(Purpose::Folds, 0, 0));
    for (number, fold) in (1..).zip(&folds) {
        let training = Vec::from_iter((0..y.len() as u32).filter(|row| !fold.contains(row)));
        let spec = json!({"response": response, "guess_family": true});
        let model = select(&table.take(&training), spec, &json!({}), seed)?.model;
        let predicted = model.predict(&table.take(fold), &[])?;
        let mean = training.iter().map(|&row| y[row as usize]).sum::<f64>() / training.len() as f64;
        for (row, &mu) in fold
            .iter()
            .map(|&row| row as usize)
            .zip(&predicted.parameters[0].1)
        {
            (null[row], ours[row], numbers[row]) = (mean, mu, f64::from(number));
        }
    }
    let file = tempfile::NamedTempFile::new()?;
    let columns = [table.columns(), &[Column::numeric("fold", numbers)]].concat();
    Table::new(columns)?.write_csv(BufWriter::new(File::create(&file)?))?;
    let theirs: Vec<f64> = serde_json::from_str(&output(
        R.script("cv_glmnet.R")?.arg(file.path()).arg(response),
    )?)?;
    let loss = |(&y, mu): (&f64, f64)| match is_binary {
        true => -2.0 * (y * mu + (1.0 - y) * (1.0 - mu)).ln(),
        false => (y - mu).powi(2),
    };
    Ok([null, ours, theirs].map(|predicted| y.iter().zip(predicted).map(loss).sum()))
}
