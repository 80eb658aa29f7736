//! How right the default graph's stable edges are on benchmark networks, and how little the graph of
//! a real table depends on the seed.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde_json::json;
use stabsel::graph_core::EdgeKind;
use stabsel::resample::Purpose;
use stabsel::{Input, Learn, Seed, Stars, dataset};

use super::Options;
use super::summary::{Mean, print_table};
use crate::verdict::Verdict;

/// The real tables of at least 100 rows, but for two whose columns are nearly collinear.
const TABLES: [&str; 19] = [
    "abalone.txt",
    "airfoil.txt",
    "amgut.csv",
    "bfi.csv",
    "bmi.csv",
    "contraceptive.txt",
    "credit.txt",
    "diabetes.csv",
    "hitters.txt",
    "mirna.csv.gz",
    "mvi.csv",
    "myocardial.txt",
    "rent.csv",
    "sachs.txt",
    "sachs-discrete.txt",
    "sim40.csv",
    "stocks.csv",
    "student.txt",
    "wine-red.txt",
];

const SEEDS: u64 = 8;

pub(super) fn run(options: &Options, verdict: &mut Verdict) -> Result<()> {
    let Some(folder) = &options.data else {
        return Ok(());
    };
    if options.wants("trust", "networks") {
        networks(&folder.join("networks"), options.graph_seed(), verdict)?;
    }
    let mut overlaps = Vec::new();
    for name in TABLES
        .into_iter()
        .filter(|name| options.wants("trust", name))
    {
        let overlap = overlap(&folder.join(name), options.graph_seed())?.value;
        verdict.check(
            overlap >= 0.85,
            format!("{name}: graphs overlap by {overlap:.3}, at least 0.85"),
        );
        overlaps.push(overlap);
    }
    if overlaps.len() > 1 {
        let mean = Mean::from_iter(overlaps);
        verdict.check(
            mean.value >= 0.93,
            format!("graphs overlap by {mean} on average, at least 0.93"),
        );
    }
    Ok(())
}

/// `tabu.csv` lists the samples, each with the scores of bnlearn's tabu search.
fn networks(folder: &Path, seed: u64, verdict: &mut Verdict) -> Result<()> {
    let (mut rows, mut edges, mut arrows, mut distances) =
        (Vec::new(), Vec::new(), Vec::new(), [0.0; 2]);
    let scores = dataset::read_text(folder.join("tabu.csv"))?;
    for line in scores.lines().skip(1) {
        let [name, size, tabu_f1, _, tabu_shd] = Vec::from_iter(line.split(','))[..] else {
            anyhow::bail!("tabu.csv has the line `{line}`");
        };
        let truth = stabsel::read_graph(&folder.join(format!("{name}.truth.txt")))?;
        let tuned = Stars::new()
            .seed(seed)
            .fit(&*folder.join(format!("{name}.{size}.csv.gz")))?;
        let node = |name| {
            truth
                .names
                .iter()
                .position(|node| node == name)
                .context("no such node")
        };
        for edge in &tuned.graph().edges {
            let from = node(&edge.from)?;
            let actual = truth.graph.edge(from, node(&edge.to)?);
            edges.extend((edge.stable == Some(true)).then_some(f64::from(actual.is_some())));
            if edge.direction_stable == Some(true) && edge.kind == EdgeKind::Directed {
                arrows.push(f64::from(actual.is_some_and(|actual| actual.from == from)));
            }
        }
        let found = tuned.graph().to_named()?.compare(&truth)?;
        let f1 = found.adjacencies.f1;
        verdict.check(
            f1 >= tabu_f1.parse::<f64>()? - 0.05,
            format!("{name}, {size} rows: F1 {f1:.3}, at most 0.05 below tabu's {tabu_f1}"),
        );
        distances = [
            distances[0] + found.shd as f64,
            distances[1] + tabu_shd.parse::<f64>()?,
        ];
        rows.push(
            [
                name,
                size,
                &format!("{f1:.3}"),
                tabu_f1,
                &found.shd.to_string(),
                tabu_shd,
            ]
            .map(str::to_owned)
            .into(),
        );
    }
    print_table(
        "Benchmark networks",
        &["", "rows", "F1", "tabu's", "SHD", "tabu's"],
        &rows,
    );
    let [ours, tabus] = distances;
    verdict.check(
        ours <= 0.53 * tabus,
        format!("total SHD {ours}, at most 0.53 of tabu's {tabus}"),
    );
    for (what, right, least) in [("edges", edges, 0.95), ("arrows", arrows, 0.9)] {
        let (count, right) = (right.len(), Mean::from_iter(right));
        verdict.check(
            right.value >= least,
            format!("{right} of {count} stable {what} are right, at least {least}"),
        );
    }
    Ok(())
}

/// The Jaccard index of two seeds' adjacencies. Each has the rows in its own order, unless blocks apply.
fn overlap(path: &Path, first_seed: u64) -> Result<Mean> {
    let table = path.load(&Default::default())?.data.into_table()?;
    let has_blocks = json!(Learn::new().fit(&table)?.settings)["blocks"].is_number();
    let adjacencies = |seed: u64| {
        let mut rows = Vec::from_iter(0..table.rows() as u32);
        if !has_blocks {
            rows.shuffle(&mut Seed(seed).stream(Purpose::Simulation, 0, 0));
        }
        let tuned = Stars::new().seed(seed).fit(table.take(&rows))?;
        let pairs = tuned
            .graph()
            .edges
            .iter()
            .map(|edge| BTreeSet::from([edge.from.clone(), edge.to.clone()]));
        Ok(BTreeSet::from_iter(pairs))
    };
    let graphs: Vec<_> = (first_seed..first_seed + SEEDS)
        .into_par_iter()
        .map(adjacencies)
        .collect::<Result<_>>()?;
    let pairs = graphs
        .iter()
        .enumerate()
        .flat_map(|(k, b)| graphs[..k].iter().map(move |a| (a, b)));
    Ok(pairs
        .map(|(a, b)| (a & b).len() as f64 / (a | b).len() as f64)
        .collect())
}
