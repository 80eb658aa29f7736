use std::sync::atomic::{AtomicUsize, Ordering};

use numerics::simd::dot;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::groups::Group;
use super::von_mises_fisher::versine;
use super::*;
use crate::*;

fn stream(key: u64) -> Stream {
    Seed(7).stream(Purpose::Simulation, key, 0)
}

/// One column for each (factor, loading): the loading times that factor, plus noise.
fn loaded_columns(rows: usize, loadings: &[(u64, f64)]) -> Vec<Vec<f64>> {
    let normals = |key| stream(key).sample_iter::<f64, _>(StandardNormal).take(rows);
    let column = |(&(factor, loading), key): (&(u64, f64), u64)| {
        let mix = |(common, own)| loading * common + (1.0 - loading * loading).sqrt() * own;
        normals(factor).zip(normals(key)).map(mix).collect()
    };
    loadings.iter().zip(1000..).map(column).collect()
}

fn varied_columns() -> Vec<Vec<f64>> {
    let loadings: Vec<_> = (0..30).map(|j| (j % 4, (j as f64).cos().cbrt())).collect();
    loaded_columns(40, &loadings)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn covariance(a: &[f64], b: &[f64]) -> f64 {
    let (mean_a, mean_b) = (mean(a), mean(b));
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - mean_a) * (b - mean_b))
        .sum::<f64>()
        / a.len() as f64
}

fn pearson(a: &[f64], b: &[f64]) -> f64 {
    covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt()
}

fn groups(correlations: &Correlations, c0: f64, grouping: Grouping) -> Vec<Group> {
    let mut groups = Vec::new();
    let keep = |group| groups.push(group);
    correlations
        .for_each_group(c0, grouping, &Cancel::default(), keep)
        .unwrap();
    groups
}

/// Checks `found` against the `members` of each column's group, which are summed here.
fn assert_groups(found: &[Group], columns: &[Vec<f64>], members: impl Fn(usize) -> Vec<usize>) {
    let grouped = (0..columns.len()).filter(|&column| members(column).len() > 1);
    assert!(found.iter().map(|group| group.column).eq(grouped));
    for group in found {
        let members = members(group.column);
        assert_eq!(group.size, members.len());
        let mut left = group.resultant.clone();
        for x in members.iter().map(|&member| &columns[member]) {
            let length = (covariance(x, x) * x.len() as f64).sqrt();
            let (centre, sign) = (mean(x), pearson(x, &columns[group.column]).signum());
            (left.iter_mut().zip(x)).for_each(|(left, x)| *left -= sign * (x - centre) / length);
        }
        assert!(dot(&left, &left) < 1e-20);
    }
}

fn redraw(columns: &[Vec<f64>], c0: f64) -> Redrawn {
    let correlations = Correlations::new(columns, Correlation::Pearson);
    correlations
        .redraw(c0, Grouping::Neighbours, Seed(3), &Cancel::default())
        .unwrap()
}

/// Kolmogorov's test at the level 10⁻⁴, of values that should be uniform on [0, 1].
fn are_uniform(mut values: Vec<f64>) -> bool {
    values.sort_by(f64::total_cmp);
    let n = values.len() as f64;
    let gap = |(i, u): (usize, &f64)| (u - (i as f64 + 0.5) / n).abs();
    values
        .iter()
        .enumerate()
        .map(gap)
        .all(|gap| gap * n.sqrt() < 2.23)
}

/// The distribution function of the angle to μ, by quadrature of exp(κ cos θ)·sinᵈ⁻²θ.
fn angle_distribution(d: usize, kappa: f64) -> impl Fn(f64) -> f64 {
    const STEPS: usize = 40_000;
    let end = (12.0 * (d as f64 / kappa).sqrt()).min(std::f64::consts::PI);
    let step = end / STEPS as f64;
    let log_density =
        |angle: f64| (d - 2) as f64 * angle.sin().ln() - 2.0 * kappa * (angle / 2.0).sin().powi(2);
    let logs: Vec<f64> = (0..STEPS)
        .map(|i| log_density((i as f64 + 0.5) * step))
        .collect();
    let peak = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut below = vec![0.0];
    logs.iter()
        .for_each(|log| below.push(below[below.len() - 1] + (log - peak).exp()));
    move |angle| {
        let (i, part) = ((angle / step) as usize, (angle / step).fract());
        (below[i] + part * (below[i + 1] - below[i])) / below[STEPS]
    }
}

#[test]
fn normalizing_keeps_its_digits_at_any_offset() {
    let column = loaded_columns(50, &[(0, 0.0)]).remove(0);
    let (centre, spread) = (mean(&column), covariance(&column, &column).sqrt());
    for offset in [0.0, 9.0, 1e4] {
        let mut shifted: Vec<f64> = column.iter().map(|x| x + offset).collect();
        standardize(&mut shifted);
        let mut pairs = shifted.iter().zip(&column);
        assert!(pairs.all(|(z, x)| (z - (x - centre) / spread).abs() < 1e-11));
    }
}

#[test]
fn angles_follow_the_density_at_every_dimension_and_concentration() {
    let mut rng = stream(1);
    for d in [2, 3, 10, 1000, 1_000_000] {
        for kappa in [0.0, 1e-3, 1.0, 30.0, 1e3, 1e6, 1e9, 1e12] {
            let distribution = angle_distribution(d, kappa);
            let angle = |_| 2.0 * (versine(d, kappa, &mut rng) / 2.0).sqrt().asin();
            assert!(
                are_uniform((0..5000).map(angle).map(distribution).collect()),
                "d {d}, κ {kappa}"
            );
        }
    }
}

#[test]
fn draws_have_the_mean_resultant_and_a_uniform_tangent() {
    // Four centred coordinates are a sphere with d = 3, where R̄ = coth κ − 1/κ.
    let distribution = VonMisesFisher::new(Sphere::Centred, vec![3.0, 3.0, 1.0, 1.0], 2.0).unwrap();
    let mut rng = stream(2);
    let draws: Vec<_> = (0..20_000).map(|_| distribution.draw(&mut rng)).collect();
    let cosines: Vec<_> = draws
        .iter()
        .map(|x| dot(x, &[0.5, 0.5, -0.5, -0.5]))
        .collect();
    assert!((mean(&cosines) - (1.0 / 2_f64.tanh() - 0.5)).abs() < 0.01);
    let turn = |x: &Vec<f64>| 0.5 + (x[0] - x[1]).atan2(x[2] - x[3]) / std::f64::consts::TAU;
    assert!(are_uniform(draws.iter().map(turn).collect()));
    assert!(
        draws
            .iter()
            .all(|x| (dot(x, x) - 1.0).abs() < 1e-12 && mean(x).abs() < 1e-12)
    );

    let circle = VonMisesFisher::new(Sphere::Whole, vec![1.0, 0.0], 1e12).unwrap();
    let offsets: Vec<_> = (0..20_000)
        .map(|_| 1e6 * circle.draw(&mut rng)[1])
        .collect();
    assert!(mean(&offsets).abs() < 0.03 && (covariance(&offsets, &offsets) - 1.0).abs() < 0.04);
}

#[test]
fn a_draw_is_right_in_a_million_dimensions() {
    let d = 1_000_000;
    let mut axis = vec![0.0; d];
    axis[0] = 1.0;
    for kappa in [0.0, 1e6, 1e12] {
        let x = VonMisesFisher::new(Sphere::Whole, axis.clone(), kappa)
            .unwrap()
            .draw(&mut stream(3));
        // In high dimensions, κ·sin²θ is close to d·cos θ.
        let tangent = dot(&x[1..], &x[1..]);
        assert!(
            (kappa * tangent / d as f64 - x[0]).abs() < 0.01,
            "κ {kappa}"
        );
        assert!((tangent + x[0] * x[0] - 1.0).abs() < 1e-12);
        let fourth: f64 = x[1..].iter().map(|x| x.powi(4)).sum();
        assert!((d as f64 * fourth / (tangent * tangent) - 3.0).abs() < 0.03);
    }
}

#[test]
fn the_fit_follows_the_formula_and_copes_with_extremes() {
    let fitted = VonMisesFisher::fit(Sphere::Whole, vec![0.0, 1.0, 0.0], 2).unwrap();
    assert_eq!(fitted.direction(), [0.0, 1.0, 0.0]);
    assert!((fitted.concentration() - 0.5 * 2.75 / 0.75).abs() < 1e-12);
    let point = VonMisesFisher::fit(Sphere::Whole, vec![2.0, 0.0], 2).unwrap();
    assert_eq!(point.draw(&mut stream(4)), [1.0, 0.0]);
    assert_eq!(
        VonMisesFisher::new(Sphere::Centred, vec![1.0, -1.0], 1.0),
        None
    );
    assert_eq!(VonMisesFisher::new(Sphere::Whole, vec![0.0; 3], 1.0), None);
    assert_eq!(
        VonMisesFisher::new(Sphere::Whole, vec![1.0; 3], f64::NAN),
        None
    );
}

#[test]
fn a_pairs_draws_correlate_halfway_to_one_whatever_the_sign() {
    for sign in [1.0, -1.0] {
        let columns = loaded_columns(20_000, &[(0, 1.0), (0, 0.6 * sign), (1, 1.0)]);
        let draws = redraw(&columns, 0.5);
        assert!(draws.keys().eq(&[0, 1]));
        assert!((pearson(&draws[&0], &draws[&1]) - 0.8 * sign).abs() < 0.015);
    }
}

#[test]
fn a_draw_keeps_the_mean_the_spread_and_the_missing_values() {
    let mut columns = loaded_columns(50, &[(0, 0.9), (0, 0.9)]);
    columns[0].iter_mut().for_each(|x| *x = 1e3 + 20.0 * *x);
    (columns[1][0], columns[1][7]) = (f64::NAN, f64::NAN);
    let draws = redraw(&columns, 0.5);
    assert_eq!(draws.len(), 2);
    for (j, draw) in draws {
        assert!(
            draw.iter()
                .zip(&columns[j])
                .all(|(a, b)| a.is_nan() == b.is_nan() && a != b)
        );
        let observed = |x: &[f64]| {
            x.iter()
                .copied()
                .filter(|x| !x.is_nan())
                .collect::<Vec<_>>()
        };
        let (draw, column) = (observed(&draw), observed(&columns[j]));
        assert!((mean(&draw) - mean(&column)).abs() < 1e-9);
        assert!((covariance(&draw, &draw) - covariance(&column, &column)).abs() < 1e-9);
    }
}

#[test]
fn constant_columns_and_a_c0_of_one_are_left_alone() {
    let x = vec![1.0, 4.0, 2.0, 8.0, 5.0];
    let columns = [x.clone(), vec![0.1; 5], x, vec![f64::NAN; 5]];
    assert!(redraw(&columns, 0.0).keys().eq(&[0, 2]));
    assert!(redraw(&columns, 1.0).is_empty() && redraw(&[], 0.5).is_empty());
    assert!(redraw(&[vec![], vec![]], 0.5).is_empty());
    assert!(
        Correlations::new(&columns[..2], Correlation::Pearson)
            .deciles()
            .is_empty()
    );
}

#[test]
fn spearman_compares_mean_ranks() {
    assert_eq!(ranks(&[5.0, 1.0, 5.0, f64::NAN])[..3], [2.5, 1.0, 2.5]);
    let columns = [[1.0, 2.0, 3.0, 400.0], [0.1, 30.0, 2.0, 31.0]];
    let correlations = Correlations::new(columns, Correlation::Spearman);
    assert!(groups(&correlations, 0.81, Grouping::Neighbours).is_empty());
    assert_eq!(groups(&correlations, 0.79, Grouping::Neighbours).len(), 2);
}

#[test]
fn groups_and_deciles_agree_with_plain_loops_whole_or_in_bands() {
    let columns = varied_columns();
    let r = |a: usize, b: usize| pearson(&columns[a], &columns[b]);
    let mut sizes: Vec<f64> = (0..30)
        .flat_map(|a| (0..a).map(move |b| r(a, b).abs()))
        .collect();
    sizes.sort_by(f64::total_cmp);

    for most_held in [900, 210, 1] {
        let mut correlations = Correlations::new(&columns, Correlation::Pearson);
        correlations.most_held = most_held;
        let mut sparse = Vec::new();
        for c0 in [0.1, 0.85, 0.9, 0.7] {
            let found = groups(&correlations, c0, Grouping::Neighbours);
            let members = |a| (0..30).filter(|&b| r(a, b).abs() >= c0).collect();
            assert_groups(&found, &columns, members);
            assert!(!found.is_empty());
            sparse.push(correlations.holds_links(c0, &Cancel::default()).unwrap());
        }
        assert_eq!(sparse, [false, most_held > 1, most_held > 1, false]);
        let deciles = correlations.deciles();
        for tenths in 1..=9 {
            let position = 43.4 * tenths as f64;
            let i = position as usize;
            let exact = sizes[i] + position.fract() * (sizes[i + 1] - sizes[i]);
            assert!((0.0..2e-4).contains(&(exact - deciles[tenths - 1])));
        }
    }
}

#[test]
fn clusters_agree_with_plain_agglomeration() {
    let columns = varied_columns();
    for bound in [0.05, 0.3, 0.6, 0.8] {
        let mut expected: Vec<Vec<usize>> = (0..30).map(|column| vec![column]).collect();
        loop {
            let weakest = |a: usize, b: usize| {
                let pairs = expected[a]
                    .iter()
                    .flat_map(|i| expected[b].iter().map(move |j| (i, j)));
                pairs
                    .map(|(&i, &j)| pearson(&columns[i], &columns[j]).abs())
                    .fold(1.0, f64::min)
            };
            let pairs =
                (0..expected.len()).flat_map(|b| (0..b).map(move |a| (weakest(a, b), a, b)));
            let best = pairs.max_by(|x, y| x.0.total_cmp(&y.0));
            let Some((_, a, b)) = best.filter(|best| best.0 >= bound) else {
                break;
            };
            let joining = expected.remove(b);
            expected[a].extend(joining);
            expected[a].sort_unstable();
        }
        assert_eq!(
            Correlations::new(&columns, Correlation::Pearson).clusters(bound),
            expected
        );
    }
}

#[test]
fn communities_split_blocks_that_one_column_joins() {
    let mut columns = loaded_columns(
        2000,
        &[
            (0, 0.98),
            (0, -0.98),
            (0, 0.98),
            (1, 0.98),
            (1, 0.98),
            (1, 0.98),
            (2, 1.0),
        ],
    );
    columns.push(
        columns[0]
            .iter()
            .zip(&columns[3])
            .map(|(a, b)| 1.2 * a + b)
            .collect(),
    );
    let correlations = Correlations::new(&columns, Correlation::Pearson);
    assert_eq!(groups(&correlations, 0.5, Grouping::Neighbours)[6].size, 7);
    let members = |column| match column {
        3..=5 => vec![3, 4, 5],
        6 => vec![6],
        _ => vec![0, 1, 2, 7],
    };
    let found = groups(&correlations, 0.5, Grouping::Communities);
    assert_groups(&found, &columns, members);
}

/// Selects the columns that correlate with column 0 beyond the setting. Column j has key 10 + j.
struct Screening {
    columns: Vec<Vec<f64>>,
    fits: AtomicUsize,
}

impl Learner for Screening {
    type Setting = f64;
    type Prepared = Vec<Vec<f64>>;

    fn prepare(&self, view: View<'_>) -> Result<Self::Prepared, Failure> {
        let mut seen = vec![vec![0.0; view.rows().len()]; self.columns.len()];
        for (j, out) in seen.iter_mut().enumerate() {
            view.gather(10 + j, &self.columns[j], out);
        }
        Ok(seen)
    }

    fn fit(&self, seen: &Self::Prepared, bound: &f64, context: &mut Context) -> Fit {
        self.fits.fetch_add(1, Ordering::Relaxed);
        let state = context.stream.random_range(0..4);
        let selected = (1..seen.len()).filter(|&j| pearson(&seen[0], &seen[j]) > *bound);
        Ok(selected.map(|j| (j as Item, state)).collect())
    }
}

/// The counts along `grid` and the number of fits, where column 1 is the response's only cause
/// and column 2 is its neighbour.
fn screen(counting: Counting, grid: &[f64]) -> (Vec<Counts>, usize) {
    let columns = loaded_columns(4000, &[(0, 0.95), (0, 1.0), (0, 0.6)]);
    let learner = Screening {
        columns,
        fits: 0.into(),
    };
    let candidates = (1..3).map(|j| (10 + j, learner.columns[j].as_slice()));
    let perturbation = Perturbation {
        counting,
        ..Perturbation::default()
    };
    let perturbed = Perturbed::keyed(&learner, &0.68, candidates, perturbation);
    let plan = RowPlan::new(Population::of(4000), Scheme::Subsample, 0.5, 10).unwrap();
    let counts = Runner::default()
        .run(&perturbed, Round::main(&plan, grid))
        .unwrap();
    (counts, learner.fits.load(Ordering::Relaxed))
}

#[test]
fn paired_counting_keeps_a_null_neighbour_out() {
    let counts = |counting| {
        let (counts, _) = screen(counting, &[0.4]);
        [counts[0].count(1), counts[0].count(2)]
    };
    assert_eq!(counts(Counting::Unpaired), [10, 10]);
    assert_eq!(counts(Counting::Paired), [10, 0]);
}

#[test]
fn a_c0_does_not_depend_on_its_grid_and_ungrouped_fits_are_shared() {
    for counting in [Counting::Paired, Counting::Unpaired] {
        let (counts, fits) = screen(counting, &[0.2, 0.4, 0.8, 0.9, 1.0]);
        assert_eq!(counts[1], screen(counting, &[0.4]).0[0]);
        assert_eq!(counts[2], counts[4]);
        assert_eq!(fits, 3 * 10);
    }
}
