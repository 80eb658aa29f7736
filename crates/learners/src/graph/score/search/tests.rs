//! What both searches promise.

use std::collections::{BTreeMap, BTreeSet};

use dataset::{Column, Factor, Table};
use graph_core::Constraints;
use resample::View;
use simulate::graph::Options;

use super::*;
use crate::graph::score::testing::*;
use crate::graph::score::{Criterion, gain};

const SEARCHES: [ScoreSearch; 2] = [ScoreSearch::Boss, ScoreSearch::Fges];

fn learn(search: ScoreSearch, table: &Table, values: &[(&str, &str)]) -> Graph {
    let data = data(table, Constraints::default());
    let settings = settings(data.whole(), values);
    search
        .learn(data.whole(), &settings, &mut context())
        .unwrap()
}

fn adjacencies(graph: &Graph) -> BTreeSet<(usize, usize)> {
    let pairs = graph.edges().map(|e| (e.from.min(e.to), e.from.max(e.to)));
    pairs.collect()
}

fn f1(graph: &Graph, truth: &Graph) -> f64 {
    let (found, real) = (adjacencies(graph), adjacencies(truth));
    2.0 * found.intersection(&real).count() as f64 / (found.len() + real.len()) as f64
}

fn path(search: ScoreSearch, sample: &Sample, penalties: &[&str]) -> Vec<Graph> {
    let settings = |&penalty| settings(sample, &[("penalty", penalty)]);
    let (path, mut graphs) = (
        penalties.iter().map(settings).collect::<Vec<_>>(),
        Vec::new(),
    );
    search.learn_path(sample, &path, &mut context(), &mut |graph| {
        graphs.push(graph.unwrap())
    });
    graphs
}

/// The best score of any DAG, by dynamic programming over sets of nodes.
fn optimum(sample: &Sample, settings: &Settings) -> f64 {
    let mut score = Scores::of(sample).under(Criterion::of(sample, settings));
    let nodes = sample.variables();
    let members = |set: usize| (0..nodes).filter(move |v| set >> v & 1 == 1);
    // For each node and set, the best family within the set; and for each set, the best DAG on it.
    let mut within = vec![vec![0.0; 1 << nodes]; nodes];
    let mut best = vec![0.0; 1 << nodes];
    for set in 1..1 << nodes {
        for node in members(!set) {
            let whole = score.family(node, &members(set).collect::<Vec<_>>());
            let smaller = members(set).map(|v| within[node][set ^ 1 << v]);
            within[node][set] = smaller.fold(whole, f64::max);
        }
        let with_sink = |sink: usize| best[set ^ 1 << sink] + within[sink][set ^ 1 << sink];
        best[set] = members(set).map(with_sink).fold(0.0, f64::max);
    }
    best[(1 << nodes) - 1]
}

#[test]
fn boss_reaches_the_optimum_of_small_problems() {
    for seed in 0..30 {
        let data = data(
            &simulate(&options(500, 8), seed).table,
            Constraints::default(),
        );
        let (sample, settings) = (data.whole(), settings(data.whole(), &[]));
        let dag = ScoreSearch::Boss
            .run(sample, &settings, &mut context())
            .unwrap();
        let share = gain(sample, &settings, &dag) / optimum(sample, &settings);
        assert!((0.995..1.0 + 1e-6).contains(&share), "seed {seed}: {share}");
    }
}

/// Now and then effects all but cancel, so that another class outscores the true one.
#[test]
fn many_rows_give_the_true_cpdag() {
    let options = Options {
        degree: 2.0,
        ..options(20_000, 15)
    };
    let mut recovered = [0, 0];
    for seed in 0..12 {
        let simulated = simulate(&options, seed);
        let truth = Dag::from_graph(&simulated.truth).unwrap();
        let data = data(&simulated.table, Constraints::default());
        let (sample, settings) = (data.whole(), settings(data.whole(), &[]));
        let found = SEARCHES.map(|search| search.run(sample, &settings, &mut context()).unwrap());
        let [boss, true_gain] = [&found[0], &truth].map(|dag| gain(sample, &settings, dag));
        assert!(boss > true_gain - 1e-6, "seed {seed}");
        for (count, dag) in recovered.iter_mut().zip(found) {
            *count += usize::from(dag.cpdag() == truth.cpdag());
        }
    }
    assert!(recovered.iter().all(|&count| count >= 10), "{recovered:?}");
}

#[test]
fn every_kind_of_data_gives_most_edges_even_with_missing_cells() {
    for (categorical_share, score) in [(0.0, "bic"), (0.3, "bic"), (1.0, "bic"), (1.0, "bdeu")] {
        for (missing_share, search) in [0.0, 0.1]
            .into_iter()
            .flat_map(|m| SEARCHES.map(|s| (m, s)))
        {
            let options = Options {
                categorical_share,
                missing_share,
                degree: 2.0,
                ..options(2000, 25)
            };
            let simulated = simulate(&options, 2);
            let graph = learn(search, &simulated.table, &[("score", score)]);
            let f1 = f1(&graph, &simulated.truth);
            assert!(f1 > 0.75, "{search:?}, {score}, {options:?}: {f1}");
        }
    }
}

#[test]
fn no_fit_breaks_random_knowledge() {
    for seed in 0..90 {
        let options = Options {
            categorical_share: [0.0, 0.0, 0.5, 1.0][seed as usize % 4],
            missing_share: if seed % 5 == 0 { 0.1 } else { 0.0 },
            ..options(300, 10)
        };
        let data = data(&simulate(&options, seed).table, knowledge(10, seed));
        let (sample, constraints) = (data.whole(), data.whole().constraints());
        for graph in SEARCHES
            .iter()
            .flat_map(|&s| path(s, sample, &["8", "2", "0.25", "4"]))
        {
            let dag = graph_core::MarkedGraph::from(&graph).extension().unwrap();
            assert!(obeys(&dag, constraints), "seed {seed}");
            assert_eq!(dag.cpdag_under(constraints), graph, "seed {seed}");
        }
    }
}

#[test]
fn parents_stay_well_below_the_rows() {
    for (categorical_share, search) in [0.0, 0.5, 1.0]
        .into_iter()
        .flat_map(|c| SEARCHES.map(|s| (c, s)))
    {
        let options = Options {
            categorical_share,
            ..options(20, 60)
        };
        let data = data(&simulate(&options, 3).table, Constraints::default());
        let settings = settings(data.whole(), &[("penalty", "0.25")]);
        let dag = search.run(data.whole(), &settings, &mut context()).unwrap();
        let most = (0..60).map(|node| dag.parents(node).len()).max().unwrap();
        assert!((1..=5).contains(&most), "{search:?}: {most}");
    }
}

#[test]
fn duplicate_collinear_and_constant_columns_are_harmless() {
    let mut columns = simulate(&options(400, 10), 4).table.into_columns();
    let [a, b, c] = [0, 1, 2].map(|v| columns[v].numbers().unwrap().to_vec());
    let sum = b.iter().zip(&c).map(|(b, c)| b - 2.0 * c).collect();
    columns.push(Column::numeric("copy", a));
    columns.push(Column::numeric("sum", sum));
    columns.push(Column::numeric("constant", vec![0.1; 400]));
    let table = Table::new(columns).unwrap();
    for search in SEARCHES {
        let found = adjacencies(&learn(search, &table, &[]));
        assert!(found.contains(&(0, 10)), "{search:?}");
        let tied = [(1, 2), (1, 11), (2, 11)].into_iter();
        assert!(
            tied.filter(|pair| found.contains(pair)).count() >= 2,
            "{search:?}"
        );
        assert!(found.iter().all(|pair| pair.1 != 12), "{search:?}");
        assert!(found.len() < 40, "{search:?}");
    }
}

#[test]
fn a_constant_category_has_no_edges() {
    let options = Options {
        categorical_share: 1.0,
        ..options(400, 6)
    };
    let mut columns = simulate(&options, 5).table.into_columns();
    let constant = Factor {
        levels: vec!["only".to_owned()],
        codes: vec![0; 400],
    };
    columns.push(Column::categorical("constant", constant));
    let table = Table::new(columns).unwrap();
    for (search, score) in SEARCHES.into_iter().flat_map(|s| [(s, "bic"), (s, "bdeu")]) {
        let found = adjacencies(&learn(search, &table, &[("score", score)]));
        assert!(!found.is_empty() && found.iter().all(|pair| pair.1 != 6));
    }
}

#[test]
fn units_change_no_graph() {
    for seed in 0..20 {
        let table = simulate(&options(300, 30), seed).table;
        let converted = table.columns().iter().enumerate().map(|(v, column)| {
            let (scale, shift) = [(1e6, 0.0), (1.0, 1e9), (-1e-6, 0.0), (1.0, 0.0)][v % 4];
            let values = column.numbers().unwrap().iter().map(|x| x * scale + shift);
            Column::numeric(&column.name, values.collect())
        });
        let converted = Table::new(converted.collect()).unwrap();
        for search in SEARCHES {
            let is_same = learn(search, &table, &[]) == learn(search, &converted, &[]);
            assert!(is_same, "{search:?}, seed {seed}");
        }
    }
}

#[test]
fn extreme_parameters_give_graphs() {
    for categorical_share in [0.0, 1.0] {
        let options = Options {
            categorical_share,
            ..options(200, 6)
        };
        let table = simulate(&options, 6).table;
        for search in SEARCHES {
            let edges = |penalty| {
                learn(search, &table, &[("penalty", penalty)])
                    .edges()
                    .count()
            };
            assert_eq!(edges("1e308"), 0);
            assert!(edges("1e-308") >= 12);
        }
    }
}

/// Instability, Σ 2θ(1 − θ), is the mean number of pairs on which two subsamples differ.
#[test]
fn warm_paths_are_as_unstable_as_cold_fits() {
    const SUBSAMPLES: u64 = 16;
    let penalties = ["16", "8", "4", "2", "1"];
    let data = data(
        &simulate(&options(1000, 50), 7).table,
        Constraints::default(),
    );
    for search in SEARCHES {
        let mut shares = [BTreeMap::new(), BTreeMap::new()];
        for replicate in 0..SUBSAMPLES {
            let mut stream = resample::Seed(replicate).stream(resample::Purpose::Rows, 0, 0);
            let is_drawn = |_: &u32| rand::RngExt::random_bool(&mut stream, 0.5);
            let rows: Vec<u32> = (0..1000).filter(is_drawn).collect();
            let sample = data.sample(View::new(&rows)).unwrap();
            let cold = penalties
                .iter()
                .flat_map(|penalty| path(search, &sample, &[penalty]));
            let fits = [path(search, &sample, &penalties), cold.collect()];
            for (graphs, shares) in fits.iter().zip(&mut shares) {
                for (point, graph) in graphs.iter().enumerate() {
                    for pair in adjacencies(graph) {
                        *shares.entry((point, pair)).or_insert(0.0) += 1.0 / SUBSAMPLES as f64;
                    }
                }
            }
        }
        let instability = |share: f64| 2.0 * share * (1.0 - share);
        let [warm, cold] = shares.map(|shares| shares.into_values().map(instability).sum::<f64>());
        assert!(
            (warm / cold - 1.0).abs() < 0.1,
            "{search:?}: {warm} and {cold}"
        );
    }
}

#[test]
fn a_cancelled_search_says_so() {
    let data = data(
        &simulate(&options(100, 10), 8).table,
        Constraints::default(),
    );
    let mut context = context();
    context.cancel.cancel();
    for search in SEARCHES {
        let result = search.run(data.whole(), &settings(data.whole(), &[]), &mut context);
        assert_eq!(result, Err(Failure::Cancelled));
    }
}

#[test]
fn a_vote_among_hundreds_loses_little_by_its_shortlists() {
    for categorical_share in [0.0, 0.3, 1.0] {
        let options = Options {
            categorical_share,
            ..options(500, MOST_UNSCREENED + 20)
        };
        let simulated = simulate(&options, 4);
        let data = data(&simulated.table, Constraints::default());
        let settings = settings(data.whole(), &[]);
        for search in SEARCHES {
            let [vote, whole] = [false, true].map(|parallel| {
                let context = &mut Context {
                    parallel,
                    ..context()
                };
                let graph = search.learn(data.whole(), &settings, context).unwrap();
                f1(&graph, &simulated.truth)
            });
            let least = if categorical_share == 0.0 { 0.9 } else { 0.5 };
            assert!(
                vote > least && vote > whole - 0.02,
                "{search:?}, {categorical_share}: {vote}, {whole}"
            );
        }
    }
}
