use graph_core::Dag;
use numerics::simd::dot;

use super::*;

/// For a chain a – b – c with weights of ±1, the absolute correlations of ab, bc and ac. If the
/// chain is directed, it starts at a.
fn chain(draw: fn(&Options, Seed) -> Result<Simulated, Error>, noise: Noise) -> [f64; 3] {
    let options = Options {
        rows: 40_000,
        variables: 3,
        structure: Structure::Chain,
        min_weight: 1.0,
        noise,
        ..Options::default()
    };
    let Simulated { table, truth } = draw(&options, Seed(1)).unwrap();
    let mut pairs = [(0, 1), (0, 2), (1, 2)].into_iter();
    let (a, c) = pairs.find(|&(a, c)| truth.edge(a, c).is_none()).unwrap();
    let b = 3 - a - c;
    let (a, c) = if truth.edge(a, b).unwrap().from == a {
        (a, c)
    } else {
        (c, a)
    };
    let column = |node: usize| table.columns()[node].numbers().unwrap();
    [(a, b), (b, c), (a, c)].map(|(x, y)| dot(column(x), column(y)).abs() / options.rows as f64)
}

#[track_caller]
fn assert_near(found: [f64; 3], expected: [f64; 3]) {
    let mut pairs = found.iter().zip(expected);
    assert!(pairs.all(|(x, y)| (x - y).abs() < 0.02), "{found:?}");
}

#[test]
fn a_dag_has_the_correlations_of_its_equations() {
    // The variances are 1, 2 and 3, and a covariance is the variance of the earlier node.
    let expected = [1.0 / 2.0, 2.0 / 3.0, 1.0 / 3.0].map(f64::sqrt);
    for noise in [Noise::Gaussian, Noise::Skewed, Noise::HeavyTailed] {
        assert_near(chain(dag, noise), expected);
    }
}

#[test]
fn a_graphical_model_has_its_stated_partial_correlations() {
    let partial = |r: f64, s: f64, t: f64| (r - s * t) / ((1.0 - s * s) * (1.0 - t * t)).sqrt();
    let [ab, bc, ac] = chain(ggm, Noise::Gaussian);
    let found = [
        partial(ab, bc, ac),
        partial(bc, ab, ac),
        partial(ac, ab, bc),
    ];
    let on_edge = 0.9 / 2.0_f64.sqrt();
    assert_near(found, [on_edge, on_edge, 0.0]);
}

#[test]
fn each_structure_is_acyclic_and_has_its_number_of_edges() {
    use Structure::*;
    for (structure, edges) in [(Random, 60), (ScaleFree, 60), (Hub, 27), (Chain, 29)] {
        let options = Options {
            rows: 5,
            variables: 30,
            latents: 2,
            structure,
            ..Options::default()
        };
        let truth = dag(&options, Seed(2)).unwrap().truth;
        assert!(Dag::from_graph(&truth).is_some(), "{structure:?}");
        assert_eq!(
            truth.edge_count(),
            edges + 2 * options.latents,
            "{structure:?}"
        );
    }
}
