//! How far edges and arrows can be trusted, and how steady the choice of `stars` is.

use rand::RngExt;
use serde_json::json;
use stabsel::dataset::{Column, Factor, Table};
use stabsel::graph_core::EdgeKind;
use stabsel::resample::{Purpose, Stream};
use stabsel::{Format, Learn, Outcome, Seed, Stars};

use crate::shell::Shell;
use crate::support::{dag, graph_of, named_graph, numbers, run, with_column};

fn stream(seed: u64) -> Stream {
    Seed(seed).stream(Purpose::Simulation, 18, 0)
}

/// Categorical columns, from a function that draws one row.
fn categories<const N: usize>(
    names: [&str; N],
    rows: usize,
    row: impl FnMut(usize) -> [u32; N],
) -> Table {
    let rows = Vec::from_iter((0..rows).map(row));
    let column = |(k, name): (usize, &str)| {
        let cells = Vec::from_iter(rows.iter().map(|row| f64::from(row[k])));
        Column::categorical(name, Factor::from_numbers(&cells))
    };
    Table::new(names.into_iter().enumerate().map(column).collect()).unwrap()
}

/// `value`, or with this `chance` any of the `levels`.
fn noisy(value: u32, levels: u32, chance: f64, stream: &mut Stream) -> u32 {
    match stream.random_bool(chance) {
        true => stream.random_range(0..levels),
        false => value,
    }
}

fn overlap(a: &Outcome, b: &Outcome) -> f64 {
    let pairs = named_graph(a).compare(&named_graph(b)).unwrap().adjacencies;
    pairs.f1 / (2.0 - pairs.f1)
}

/// Subjects who are worse off come more often, so a shuffle among groups of one size keeps some edges.
#[test]
fn groups_whose_size_says_something_keep_their_graph() {
    let simulated = dag(600, 8, 2.0, 3);
    let sum = |row: usize| -> f64 {
        let columns = simulated
            .table
            .names()
            .map(|name| numbers(&simulated.table, name)[row]);
        columns.sum()
    };
    let visits = |row: u32| vec![row; if sum(row as usize) > 0.0 { 5 } else { 1 }];
    let rows = Vec::from_iter((0..600).flat_map(visits));
    let table = with_column(&simulated.table.take(&rows), "id", |row| rows[row].into());
    let found = named_graph(&run(json!({"command": "stars", "group": "id"}), &table));
    assert!(
        found
            .compare(&simulated.named_truth())
            .unwrap()
            .adjacencies
            .f1
            > 0.8
    );
}

#[test]
fn noise_gives_next_to_no_edges_whatever_its_margins() {
    let margins: [fn(f64) -> f64; 3] = [
        |x| x,
        |x| f64::from(x > 1.645),
        |x| (1.5 * x - 0.8).exp().floor(),
    ];
    for learner in ["boss", "pc", "mb"] {
        for margin in margins {
            let edges = |seed| {
                let normal = dag(200, 20, 0.0, seed).table;
                let column = |name| {
                    Column::numeric(
                        name,
                        numbers(&normal, name).iter().copied().map(margin).collect(),
                    )
                };
                let table = Table::new(normal.names().map(column).collect()).unwrap();
                Stars::new()
                    .learner(learner)
                    .fit(table)
                    .unwrap()
                    .graph()
                    .edges
                    .len()
            };
            assert!((0..6).map(edges).sum::<usize>() <= 3, "{learner}");
        }
    }
}

/// Chance edges swamp the default's graph, and each half is too small to find much.
#[test]
fn a_few_clear_edges_among_many_variables_are_kept() {
    let has_edges = |&seed: &u64| {
        let mut table = dag(80, 60, 0.0, seed).table;
        for pair in 0..4 {
            let [cause, effect] = [1, 2].map(|k| format!("X{}", 2 * pair + k));
            let value = |row| numbers(&table, &effect)[row] + 0.55 * numbers(&table, &cause)[row];
            table = with_column(&table, &effect, value);
        }
        graph_of(&run(json!({"command": "stars", "learner": "pc"}), &table)).edge_count() > 0
    };
    assert!((0..6).filter(has_edges).count() >= 5);
}

#[test]
fn a_tie_goes_to_the_default_and_keeps_a_collider() {
    let stream = &mut stream(1);
    let table = categories(["a", "b", "c", "d"], 2000, |_| {
        let [a, b, d] = [(); 3].map(|()| stream.random_range(0..2));
        [a, b, noisy(a | b, 2, 0.4, stream), d]
    });
    let tuned = Stars::new().fit(&table).unwrap();
    assert_eq!(
        graph_of(&tuned),
        graph_of(&Learn::new().fit(&table).unwrap())
    );
    let edges = &tuned.graph().edges;
    assert!(
        edges.len() == 2
            && edges
                .iter()
                .all(|edge| edge.kind == EdgeKind::Directed && edge.to == "c")
    );
    assert!(edges.iter().all(|edge| edge.direction_stable == Some(true)));
}

#[test]
fn fragile_edges_and_doubtful_arrows_are_marked_in_every_format() {
    let stars = Stars::new().grid("penalty", &[0.7]).threshold(0.7);
    let tuned = stars.fit(dag(120, 12, 3.0, 1).table).unwrap();
    let edges = &tuned.graph().edges;
    for edge in edges {
        let is_own =
            |ends: [&String; 2]| ends == [&edge.from, &edge.to] || ends == [&edge.to, &edge.from];
        let pair = tuned
            .frequencies()
            .iter()
            .find(|pair| is_own([&pair.from, &pair.to]));
        let symbol = match pair.is_some_and(|pair| pair.from != edge.from) {
            true => edge.kind.symbol().replace("-->", "<--"),
            false => edge.kind.symbol().to_owned(),
        };
        let alike = pair
            .iter()
            .flat_map(|pair| &pair.kinds)
            .filter(|share| share.kind == symbol);
        assert_eq!(
            edge.direction,
            Some(alike.map(|share| share.proportion).sum())
        );
        assert_eq!(edge.stable, Some(edge.frequency >= Some(0.7)));
        assert_eq!(edge.direction_stable, Some(edge.direction >= Some(0.7)));
    }
    let fragile = edges
        .iter()
        .filter(|edge| edge.stable == Some(false))
        .count();
    let arrows = edges.iter().filter(|edge| edge.kind == EdgeKind::Directed);
    let doubtful = arrows
        .filter(|edge| edge.direction_stable == Some(false))
        .count();
    assert!(fragile > 0 && doubtful > 0);

    let count = |format, text: &str| tuned.render(format, None).unwrap().matches(text).count();
    let headline = format!("{} stable and {fragile} fragile", edges.len() - fragile);
    assert_eq!(
        (count(Format::Text, &headline), count(Format::Text, "-?>")),
        (1, doubtful)
    );
    assert_eq!(
        (count(Format::Dot, "dotted"), count(Format::Dot, "onormal")),
        (fragile, doubtful)
    );
    assert_eq!(count(Format::Html, "<td>→?</td>"), doubtful);
    assert_eq!(count(Format::Tetrad, " stable=false"), fragile);
    assert_eq!(count(Format::Dagitty, ",stable=\"false\""), fragile);
    assert_eq!(
        count(
            Format::Csv,
            "required,stable,direction,direction_stable,coefficient"
        ),
        1
    );
    assert!(count(Format::GraphMl, r#""stable">false"#) >= fragile);
}

#[test]
fn a_coefficient_is_in_the_units_of_the_data() {
    let noise = dag(2000, 3, 0.0, 1).table;
    let [a, b, own] = ["X1", "X2", "X3"].map(|name| numbers(&noise, name).to_vec());
    let table = with_column(&noise, "X3", |row| {
        30.0 * a[row] - 20.0 * b[row] + 10.0 * own[row]
    });
    let table = with_column(&table, "X2", |row| b[row] / 100.0);
    for transform in ["auto", "rank"] {
        let graph = run(json!({"command": "learn", "transform": transform}), &table)
            .graph
            .unwrap();
        let into_head = graph.edges.iter().filter(|edge| edge.to == "X3");
        let slopes = Vec::from_iter(into_head.map(|edge| edge.coefficient.unwrap()));
        assert!(
            (slopes[0] - 30.0).abs() < 1.0 && (slopes[1] + 2000.0).abs() < 100.0,
            "{slopes:?}"
        );
    }
}

#[test]
fn dagitty_gets_every_node_and_its_own_marks() {
    let shell = Shell::with_data();
    shell.write(
        "odd.csv",
        &shell.read("graph.csv").replacen("X1", "\"a \"\"b\"\"\"", 1),
    );
    let [pattern, pag] = ["boss", "fci"].map(|learner| {
        shell.ok(&format!(
            "learn odd.csv --learner {learner} --format dagitty"
        ))
    });
    assert!(pattern.contains("dag {\n\"a \\\"b\\\"\"\n\"X2\"\n") && pattern.contains("\" -> \""));
    assert!(pag.starts_with("pag {") && pag.contains("\" @-"));
}

#[test]
fn the_seed_hardly_moves_the_graph_and_more_splits_are_drawn_only_if_allowed() {
    let options = stabsel::simulate::graph::Options {
        rows: 400,
        variables: 12,
        min_weight: 0.05,
        max_weight: 0.4,
        ..Default::default()
    };
    let table = stabsel::simulate::graph::dag(&options, Seed(1))
        .unwrap()
        .table;
    let runs = Vec::from_iter((1..=6).map(|seed| Stars::new().seed(seed).fit(&table).unwrap()));
    let overlaps = runs.windows(2).map(|pair| overlap(&pair[0], &pair[1]));
    assert!(overlaps.sum::<f64>() / 5.0 > 0.85);
    let most =
        |path: &[stabsel::stars::PathPoint]| path.iter().filter_map(|point| point.subsamples).max();
    assert!(runs.iter().any(|run| most(run.path()) > Some(20)));
    assert_eq!(
        most(Stars::new().subsamples(20).fit(&table).unwrap().path()),
        Some(20)
    );
}

/// A hub of many levels has an exact copy and a noisy one, either of which could take its children.
#[test]
fn categories_give_one_graph_for_every_seed() {
    let stream = &mut stream(2);
    let table = categories(
        ["blur", "hub", "a", "b", "c", "d", "e", "copy"],
        2000,
        |_| {
            let hub = stream.random_range(0..8);
            let [a, b, c, d, e] =
                [1, 2, 3, 5, 7].map(|step| noisy(hub * step / 2 % 4, 4, 0.5, stream));
            [noisy(hub, 8, 0.2, stream), hub, a, b, c, d, e, hub]
        },
    );
    for seed in 1..=4 {
        let learned = Learn::new()
            .seed(seed)
            .set("restarts", 2)
            .fit(&table)
            .unwrap();
        let edges = &learned.graph().edges;
        assert!(
            edges.len() == 7
                && edges
                    .iter()
                    .all(|edge| edge.from == "hub" || edge.to == "hub")
        );
        assert!(
            edges
                .iter()
                .all(|edge| edge.weight.is_none() && edge.strength.is_some())
        );
        assert_eq!(json!(learned.settings)["set"]["penalty"], 1.0);
    }
}

/// A rare cause makes two columns twins in some halves, so that the halves disagree at the default.
#[test]
fn halves_that_disagree_do_not_drive_the_choice_far_from_the_default() {
    for seed in 0..6 {
        let stream = &mut stream(seed);
        let table = categories(
            ["rare", "root", "left", "right", "union", "sign", "end"],
            500,
            |row| {
                let (rare, root) = (u32::from(row == 0), stream.random_range(0..2));
                let left = u32::from(stream.random_bool([0.02, 0.12][root as usize]));
                let (right, union) = (noisy(root, 2, 0.7, stream), rare | left);
                [
                    rare,
                    root,
                    left,
                    right,
                    union,
                    noisy(union, 2, 0.1, stream),
                    noisy(union | right, 2, 0.3, stream),
                ]
            },
        );
        let tuned = Stars::new().learner("fges").fit(&table).unwrap();
        assert!(
            overlap(&tuned, &Learn::new().learner("fges").fit(&table).unwrap()) >= 0.7,
            "{tuned}"
        );
    }
}

#[test]
fn the_advice_for_too_few_rows_works() {
    let shell = Shell::new();
    shell.ok("simulate dag --rows 6 --variables 4 --out six.csv");
    let refused = shell.run("stars six.csv");
    assert!(refused.err.contains("use `learn`") && !refused.err.contains("fraction"));
    shell.ok("learn six.csv");
}
