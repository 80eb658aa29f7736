//! PC's own tests, and the properties that it shares with FCI and GFCI.

use dataset::{Column, Factor, Table};
use graph_core::{Constraints, compare};
use rand::RngExt;
use resample::{Failure, Purpose, Seed};
use simulate::graph::Options;

use super::Pc;
use super::testing::*;
use crate::graph::{Fci, Gfci, GraphLearner};

const LEARNERS: [&dyn GraphLearner; 3] = [&Pc, &Fci, &Gfci];

fn none() -> Constraints {
    Constraints::default()
}

#[test]
fn results_are_valid_and_obey_any_knowledge() {
    for seed in 0..90 {
        let table = any_kind(seed, 150, 9).table;
        for constraints in [none(), arbitrary_knowledge(seed, 9)] {
            let data = data(&table, constraints.clone());
            for (learner, alpha) in LEARNERS.iter().flat_map(|&l| [(l, 0.01), (l, 0.4)]) {
                let graph = learn(learner, &data, &[("alpha", alpha)]);
                assert_eq!(
                    graph.validate(&constraints),
                    Ok(()),
                    "{} {seed}",
                    learner.name()
                );
            }
        }
    }
}

#[test]
fn adjacencies_do_not_depend_on_the_order_of_columns() {
    for seed in 0..60 {
        let table = any_kind(seed, 200, 13).table;
        let origin = |position: usize| (5 * position + 3) % 13;
        let shuffled = (0..13).map(|position| table.columns()[origin(position)].clone());
        let shuffled = Table::new(shuffled.collect()).unwrap();
        let [first, second] = [table, shuffled]
            .map(|table| adjacencies(&learn(&Pc, &data(&table, none()), &[("alpha", 0.1)])));
        assert_eq!(first, second.renumbered(13, origin), "seed {seed}");
    }
}

#[test]
fn most_edges_are_found_in_every_kind_of_data() {
    for seed in 0..6 {
        let simulated = any_kind(seed, 3000, 15);
        let data = data(&simulated.table, none());
        for learner in LEARNERS {
            let f1 = compare(&learn(learner, &data, &[]), &simulated.truth)
                .adjacencies
                .f1;
            assert!(f1 > 0.7, "{} {seed}: {f1}", learner.name());
        }
    }
}

#[test]
fn a_scan_starts_empty_and_its_path_equals_its_cold_fits() {
    for seed in 0..6 {
        let data = data(&any_kind(seed, 300, 10).table, none());
        let whole = data.whole();
        for learner in &LEARNERS[..2] {
            let parameters = learner.parameters(whole);
            let alphas = learner
                .scan(whole, &settings(&parameters, &[]))
                .unwrap()
                .values;
            assert!(alphas.is_sorted() && alphas.contains(&0.01) && alphas[0] > 0.0);
            assert_eq!(alphas.last(), Some(&0.52));

            let points = alphas.iter().map(|&alpha| [("alpha", alpha)]);
            let path: Vec<_> = points.clone().map(|p| settings(&parameters, &p)).collect();
            let mut graphs = Vec::new();
            learner.learn_path(whole, &path, &mut context(), &mut |g| {
                graphs.push(g.unwrap())
            });
            assert_eq!(
                graphs,
                Vec::from_iter(points.map(|p| learn(*learner, &data, &p)))
            );
            assert_eq!(graphs[0].edge_count(), 0);
        }
    }
}

#[test]
fn wide_data_with_constant_and_duplicate_columns_give_a_graph() {
    for (seed, rows) in [(0, 4), (0, 30), (4, 30)] {
        let mut columns = any_kind(seed, rows, 60).table.into_columns();
        let original = columns.iter().position(|c| c.numbers().is_some()).unwrap();
        columns.push(Column::numeric(
            "copy",
            columns[original].numbers().unwrap().to_vec(),
        ));
        columns.push(Column::numeric("constant", vec![1.0; rows]));
        let data = data(&Table::new(columns).unwrap(), none());
        for learner in LEARNERS {
            let graph = learn(learner, &data, &[("alpha", 0.05)]);
            assert_eq!(graph.validate(&none()), Ok(()));
            assert!(graph.edges().all(|edge| edge.from != 61 && edge.to != 61));
            assert!(
                rows == 4 || graph.edge(original, 60).is_some(),
                "{}",
                learner.name()
            );
        }
    }
}

#[test]
fn depth_bounds_the_conditioning() {
    let data = data(&any_kind(0, 1000, 20).table, none());
    let edges = |values: &[(&str, f64)]| learn(&Pc, &data, values).edge_count();
    assert!(edges(&[("depth", 0.0)]) > edges(&[("depth", 1.0)]));
    assert!(edges(&[("depth", 1.0)]) > edges(&[]));
}

#[test]
fn few_sets_leave_more_edges_in_a_graph_too_small_to_screen() {
    let edges = |sets: f64| {
        let tables = (0..10).map(|seed| any_kind(6 * seed, 2000, 9).table);
        let graphs = tables.map(|table| learn(&Pc, &data(&table, none()), &[("sets", sets)]));
        graphs.map(|graph| graph.edge_count()).sum::<usize>()
    };
    assert!(edges(1.0) > edges(1000.0));
}

/// The false edges among 60 effects of three common causes, which no set of two can remove.
fn edges_among_effects(weight: f64, values: &[(&str, f64)]) -> usize {
    let options = Options {
        rows: 4000,
        variables: 63,
        degree: 0.0,
        ..Options::default()
    };
    let noise = simulate::graph::dag(&options, Seed(2)).unwrap().table;
    let numbers = |j: usize| noise.columns()[j].numbers().unwrap();
    let column = |j: usize| {
        let shared = |row: usize| {
            (60..63)
                .filter(|_| j < 60)
                .map(|f| numbers(f)[row])
                .sum::<f64>()
        };
        let cells = (0..4000).map(|row| numbers(j)[row] + weight * shared(row));
        Column::numeric(j.to_string(), cells.collect())
    };
    let data = data(&Table::new((0..63).map(column).collect()).unwrap(), none());
    let graph = learn(&Pc, &data, values);
    graph
        .edges()
        .filter(|edge| edge.from.max(edge.to) < 60)
        .count()
}

#[test]
fn common_causes_of_many_variables_are_found_in_full_or_from_a_shortlist() {
    assert!(edges_among_effects(0.6, &[("depth", 3.0)]) < 60);
    // With this weight a cause is more associated with an effect than the other effects are.
    assert!(edges_among_effects(0.35, &[("sets", 100.0), ("depth", 2.0)]) > 500);
    assert!(edges_among_effects(0.35, &[("sets", 100.0)]) < 60);
}

#[test]
fn a_screened_search_is_as_accurate_as_a_full_one() {
    let options = Options {
        rows: 2000,
        variables: 60,
        degree: 5.0,
        ..Options::default()
    };
    let simulated = simulate::graph::dag(&options, Seed(3)).unwrap();
    let data = data(&simulated.table, none());
    let [screened, full] = [500.0, 1e9].map(|sets| learn(&Pc, &data, &[("sets", sets)]));
    let f1 = |graph| compare(graph, &simulated.truth).adjacencies.f1;
    assert!(screened != full && f1(&screened) > f1(&full) - 0.02);
}

#[test]
fn a_category_keeps_its_edges_from_its_copy_and_its_summary() {
    let mut stream = Seed(5).stream(Purpose::Simulation, 0, 0);
    let town = Vec::from_iter((0..600).map(|_| stream.random_range(0..12_u32)));
    // Given the town, the table of two effects is too sparse for Pearson's test.
    let mut effect = |town: &u32| match stream.random_bool(0.7) {
        true => town / 2,
        false => stream.random_range(0..6),
    };
    let [first, second] = [(); 2].map(|()| Vec::from_iter(town.iter().map(&mut effect)));
    let region = Vec::from_iter(town.iter().map(|town| town / 4));
    let columns = [&region, &town, &town, &first, &second]
        .into_iter()
        .zip(0..);
    let column = |(codes, name): (&Vec<u32>, u32)| {
        let numbers = Vec::from_iter(codes.iter().copied().map(f64::from));
        Column::categorical(name.to_string(), Factor::from_numbers(&numbers))
    };
    let table = Table::new(columns.map(column).collect()).unwrap();
    let graph = learn(&Pc, &data(&table, none()), &[]);
    let pairs = graph.edges().map(|x| (x.from.min(x.to), x.from.max(x.to)));
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_unstable();
    assert_eq!(pairs, [(0, 1), (1, 2), (1, 3), (1, 4)]);
}

#[test]
fn threads_change_nothing_and_a_cancelled_fit_stops() {
    let options = Options {
        rows: 300,
        variables: 150,
        ..Options::default()
    };
    let data = data(
        &simulate::graph::dag(&options, Seed(1)).unwrap().table,
        none(),
    );
    for learner in &LEARNERS[..2] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| learn(*learner, &data, &[("alpha", 0.05)]))
        });
        assert_eq!(one, three);

        let mut context = context();
        context.cancel.cancel();
        let settings = settings(&learner.parameters(data.whole()), &[]);
        assert_eq!(
            learner.learn(data.whole(), &settings, &mut context),
            Err(Failure::Cancelled)
        );
    }
}
