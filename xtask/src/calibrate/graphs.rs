//! How well StARS' default rule chooses, beside the published rules and no tuning at all.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use stabsel::dataset::{self, Table};
use stabsel::graph_core::{Constraints, Graph, NamedGraph};
use stabsel::learners::graph::sample::{GraphData, Transform};
use stabsel::learners::graph::{GraphLearner, LEARNERS};
use stabsel::learners::settings::Overrides;
use stabsel::resample::{Population, Runner};
use stabsel::stars::{self, Problem, RuleName};
use stabsel::{Edges, Stars};

use super::Options;
use super::graph_scenarios::{self as scenarios, Scenario};
use super::summary::{Mean, print_table};
use crate::verdict::Verdict;

const COLUMNS: [&str; 5] = ["best", "untuned", "agreement", "cutoff", "monotone"];
const RULES: [RuleName; 3] = [RuleName::Agreement, RuleName::Cutoff, RuleName::Monotone];
const BEST: usize = 0;
const UNTUNED: usize = 1;
const AGREEMENT: usize = 2;

/// The adjacency F1 of each of [`COLUMNS`] on one data set.
type Scores = Vec<f64>;

pub(super) fn run(options: &Options, verdict: &mut Verdict) -> Result<()> {
    let learners = LEARNERS.iter().copied();
    let learners: Vec<_> = learners
        .filter(|learner| options.wants("graphs", learner.name()))
        .collect();
    if learners.is_empty() {
        return Ok(());
    }
    tuning(&learners, options, verdict)?;
    large_graphs(&learners, options, verdict)?;
    noise(&learners, options, verdict)?;
    options
        .data
        .as_deref()
        .map_or(Ok(()), |folder| sachs(&learners, folder))
}

fn tuning(learners: &[&dyn GraphLearner], options: &Options, verdict: &mut Verdict) -> Result<()> {
    let (mut regrets, mut by_learner, mut all) = (Vec::new(), Vec::new(), Vec::new());
    for &learner in learners {
        let name = learner.name();
        let mut scenarios = scenarios::varied(options.choosing, options.graph_seed());
        scenarios.retain(|scenario| scenario.options.variables <= most_variables(name));
        let scores = score_all(learner, &scenarios, &RULES)?;
        let gap = |a: usize, b: usize| scores.iter().map(|f1| f1[a] - f1[b]).collect::<Mean>();
        let [ours, tetrads, papers] = [2, 3, 4].map(|rule| gap(BEST, rule));
        verdict.check(
            2.0 * ours.value <= tetrads.value.min(papers.value),
            format!(
                "{name}: regret {ours}, at most half of cutoff's {tetrads} and monotone's {papers}"
            ),
        );
        let gain = gap(AGREEMENT, UNTUNED);
        verdict.check(
            gain.value >= -0.01,
            format!("{name}: F1 over the untuned default's {gain}, at least −0.01"),
        );
        let means = [ours, tetrads, papers, gain].map(|mean| mean.to_string());
        regrets.push([&[name.to_owned()], &means[..]].concat());
        by_learner.push(row(name, scores.iter()));
        all.extend(scenarios.into_iter().zip(scores));
    }
    let gain: Mean = all
        .iter()
        .map(|(_, f1)| f1[AGREEMENT] - f1[UNTUNED])
        .collect();
    verdict.check(
        gain.value > 0.0,
        format!("all learners: F1 over the untuned default's {gain}, above 0"),
    );
    let headings = [
        "",
        "agreement",
        "cutoff",
        "monotone",
        "agreement's F1 less untuned",
    ];
    print_table("Mean regret", &headings, &regrets);
    print_f1("Mean adjacency F1, by learner", &by_learner);

    let slice = |name, holds: &dyn Fn(&Scenario) -> bool| {
        row(
            name,
            all.iter()
                .filter(|(scenario, _)| holds(scenario))
                .map(|(_, f1)| f1),
        )
    };
    let slices = [
        slice("all", &|_| true),
        slice("n ≤ 300", &|scenario| scenario.options.rows <= 300),
        slice("n ≥ 2,000", &|scenario| scenario.options.rows >= 2000),
        slice("p ≤ 12", &|scenario| scenario.options.variables <= 12),
        slice("mean degree 5", &|scenario| scenario.options.degree == 5.0),
        slice("weak edges", &Scenario::is_weak),
        slice("strong edges", &|scenario| !scenario.is_weak()),
        slice("categorical", &|scenario| {
            scenario.options.categorical_share > 0.0
        }),
    ];
    print_f1("Mean adjacency F1, by kind of data", &slices);
    Ok(())
}

/// The published rules walk far into dense graphs, where these learners take very long.
fn most_variables(learner: &str) -> usize {
    match learner {
        "dagma" => 24,
        "fci" | "gfci" | "pc" => 50,
        _ => 100,
    }
}

/// Only the default rule is run, since the others would fit graphs with tens of thousands of edges.
fn large_graphs(
    learners: &[&dyn GraphLearner],
    options: &Options,
    verdict: &mut Verdict,
) -> Result<()> {
    let mut rows = Vec::new();
    for &learner in learners.iter().filter(|learner| learner.name() != "dagma") {
        let scores = score_all(
            learner,
            &scenarios::large(options.graph_seed()),
            &RULES[..1],
        )?;
        let gain: Mean = scores
            .iter()
            .map(|f1| f1[AGREEMENT] - f1[UNTUNED])
            .collect();
        let text = format!(
            "{} among hundreds: F1 over the untuned default's {gain}, at least −0.01",
            learner.name()
        );
        verdict.check(gain.value >= -0.01, text);
        rows.push(row(learner.name(), scores.iter()));
    }
    print_f1("Mean adjacency F1 at p = 300 and 1,000", &rows);
    Ok(())
}

fn noise(learners: &[&dyn GraphLearner], options: &Options, verdict: &mut Verdict) -> Result<()> {
    let mut rows = Vec::new();
    for name in learners.iter().map(|learner| learner.name()) {
        let mut row = vec![name.to_owned()];
        for (kind, margin) in scenarios::MARGINS {
            let count = |scenario: &Scenario| {
                let table = scenarios::with_margin(scenario.simulate(name)?.table, margin)?;
                let tuned = Stars::new()
                    .learner(name)
                    .seed(scenario.seed.0)
                    .fit(table)?;
                Ok(tuned.graph().edges.len() as f64)
            };
            let mut scenarios = scenarios::noise(options.graph_seed(), margin.is_some());
            scenarios.retain(|scenario| scenario.options.variables <= 2 * most_variables(name));
            let counts: Vec<f64> = scenarios.par_iter().map(count).collect::<Result<_>>()?;
            let edges = Mean::from_iter(counts);
            verdict.check(
                edges.value <= 1.0,
                format!("{name} on noise, {kind}: {edges} edges, at most 1"),
            );
            row.push(edges.to_string());
        }
        let bounded = |scenario: &Scenario| {
            let edges = Edges::new()
                .learner(name)
                .max_false(1.0)
                .seed(scenario.seed.0);
            Ok(edges
                .fit(scenario.simulate(name)?.table)?
                .graph()
                .edges
                .len() as f64)
        };
        let mut scenarios = scenarios::noise(options.graph_seed(), false);
        scenarios.retain(|scenario| scenario.options.variables <= 2 * most_variables(name));
        let edges = Mean::from_iter(
            scenarios
                .par_iter()
                .map(bounded)
                .collect::<Result<Vec<_>>>()?,
        );
        verdict.check(
            edges.value <= 1.0,
            format!("{name} on noise: {edges} edges under a bound of 1"),
        );
        rows.push([row, vec![edges.to_string()]].concat());
    }
    let headings = [
        &[""],
        &scenarios::MARGINS.map(|margin| margin.0)[..],
        &["edges --max-false 1"],
    ];
    print_table("Mean edges on pure noise", &headings.concat(), &rows);
    Ok(())
}

fn sachs(learners: &[&dyn GraphLearner], folder: &Path) -> Result<()> {
    let table = dataset::read(folder.join("sachs.txt"), &Default::default())?
        .data
        .into_table()?;
    let truth = stabsel::read_graph(&folder.join("sachs.truth.txt"))?;
    let mut rows = Vec::new();
    for &learner in learners {
        let scores = score(learner, &table, &truth, Default::default(), &RULES)?;
        let scores = scores.iter().map(|f1| format!("{f1:.3}"));
        rows.push(
            [learner.name().to_owned()]
                .into_iter()
                .chain(scores)
                .collect(),
        );
    }
    print_table(
        "Adjacency F1 on Sachs et al.'s proteins",
        &[&[""], &COLUMNS[..]].concat(),
        &rows,
    );
    Ok(())
}

fn score_all(
    learner: &dyn GraphLearner,
    scenarios: &[Scenario],
    rules: &[RuleName],
) -> Result<Vec<Scores>> {
    let one = |scenario: &Scenario| {
        let simulated = scenario.simulate(learner.name())?;
        let scores = score(
            learner,
            &simulated.table,
            &simulated.named_truth(),
            scenario.seed,
            rules,
        );
        scores.with_context(|| format!("{} on {:?}", learner.name(), scenario.options))
    };
    scenarios.par_iter().with_max_len(1).map(one).collect()
}

fn score(
    learner: &dyn GraphLearner,
    table: &Table,
    truth: &NamedGraph,
    seed: stabsel::resample::Seed,
    rules: &[RuleName],
) -> Result<Scores> {
    let f1 = |graph: Graph| {
        let names = table.names().map(str::to_owned).collect();
        anyhow::Ok(NamedGraph::new(names, graph).compare(truth)?.adjacencies)
    };
    with_problem(learner, table, |problem, data| {
        let learn = |problem: &Problem<'_>| {
            f1(problem.learn(problem.settings(), Runner::new(seed).lone_context())?)
        };
        let mut scores = vec![0.0, learn(problem)?.f1];
        for &rule in rules {
            let options = stars::Options {
                choice: stars::RuleOptions {
                    rule: Some(rule),
                    cutoff: None,
                },
                ..Default::default()
            };
            let tuned = stars::tune(
                problem,
                Population::of(table.rows()),
                &options,
                &mut Runner::new(seed),
            )?;
            scores.push(f1(tuned.graph)?.f1);
        }

        // The grid is twice as fine as the automatic one, and ends where precision is too low
        // for even perfect recall to match the best F1 so far.
        let mut best = scores.iter().copied().fold(0.0, f64::max);
        let scan = learner
            .scan(data.whole(), problem.settings())
            .context("no scan")?;
        let with_midpoints = scan
            .values
            .windows(2)
            .flat_map(|two| [two[0], (two[0].ln() / 2.0 + two[1].ln() / 2.0).exp()]);
        for value in with_midpoints.chain(scan.values.last().copied()) {
            let mut setting = Overrides::from([(scan.parameter.clone(), value.into())]);
            let alone = Problem::new(learner, data, &setting)?.settings().clone();
            setting.extend(learner.followers(data.whole(), &alone));
            let found = learn(&Problem::new(learner, data, &setting)?)?;
            best = best.max(found.f1);
            let (wrong, actual) = (
                found.false_positives as f64,
                (found.true_positives + found.false_negatives) as f64,
            );
            if 2.0 * actual / (2.0 * actual + wrong) < 0.95 * best {
                break;
            }
        }
        scores[BEST] = best;
        Ok(scores)
    })
}

fn with_problem<T>(
    learner: &dyn GraphLearner,
    table: &Table,
    work: impl FnOnce(&Problem<'_>, &GraphData) -> Result<T>,
) -> Result<T> {
    let data = GraphData::new(table, Transform::None, Constraints::default())?;
    work(&Problem::new(learner, &data, &Overrides::new())?, &data)
}

fn row<'a>(name: &str, scores: impl Iterator<Item = &'a Scores> + Clone) -> Vec<String> {
    let columns = scores.clone().next().map_or(0, Vec::len);
    let means = (0..columns).map(|column| {
        scores
            .clone()
            .map(|f1| f1[column])
            .collect::<Mean>()
            .to_string()
    });
    [name.to_owned(), scores.clone().count().to_string()]
        .into_iter()
        .chain(means)
        .collect()
}

fn print_f1(title: &str, rows: &[Vec<String>]) {
    let headings = [&["", "data sets"], &COLUMNS[..]].concat();
    print_table(title, &headings[..rows.first().map_or(0, Vec::len)], rows);
}
