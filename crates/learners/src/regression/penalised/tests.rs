use std::collections::BTreeMap;
use std::rc::Rc;

use dataset::{Column, Table};
use gamlss::Parameter::{Mu, Nu, Sigma};
use gamlss::design::{Design, Scope};
use gamlss::family::{Detail, Evaluation};
use gamlss::fitter::Start;
use gamlss::{Parameter, Spec};
use numerics::simd::{dot, sum, weighted_dot};
use resample::{Cancel, Context, Failure, Learner, Seed, View};
use simulate::regression::{Options, generate};

use super::basis::Basis;
use super::path::{Path, Problem};
use super::penalty::{Penalty, length};
use super::{GROUP_LASSO, LASSO, SPARSE_GROUP_LASSO};
use crate::regression::fitted::Fitted;
use crate::regression::{Criterion, Engine, Engines, Replicate, Selector, Task, TermData};
use crate::settings::{Overrides, Settings};

const ENGINES: [&dyn Engine; 3] = [&LASSO, &GROUP_LASSO, &SPARSE_GROUP_LASSO];

const PENALTIES: [Penalty; 6] = [
    Penalty::ElasticNet { alpha: 1.0 },
    Penalty::ElasticNet { alpha: 0.5 },
    Penalty::SparseGroup { alpha: 0.6 },
    Penalty::Group,
    Penalty::GroupMcp { gamma: 3.0 },
    Penalty::GroupScad { gamma: 4.0 },
];

fn spec(family: &str, mu: &str) -> Spec {
    Spec::new(family.parse().unwrap(), mu).unwrap()
}

/// Offers `candidates` to each of `parameters`.
fn term_data(table: &Table, spec: &Spec, parameters: &[Parameter], candidates: &str) -> TermData {
    let offer = |&parameter| (parameter, candidates.parse().unwrap());
    let scope = Scope {
        formulas: parameters.iter().map(offer).collect(),
        ..Scope::default()
    };
    TermData::new(Design::new(spec, &scope, table).unwrap())
}

fn all_rows(data: &TermData) -> Vec<u32> {
    (0..data.design().rows.len() as u32).collect()
}

/// Runs `test` on the problem of selecting for `parameters` on all rows.
fn with_problem(
    data: &TermData,
    parameters: &[Parameter],
    penalty: Penalty,
    test: impl FnOnce(&Problem<'_>),
) {
    let replicate = Replicate::new(data, View::new(&all_rows(data))).unwrap();
    let settings = Settings::check(&LASSO.parameters(), []).unwrap();
    let task = Task {
        replicate: &replicate,
        parameters,
        candidates: data.candidates(),
        settings: &settings,
        criterion: &Criterion::new(&settings, [1, 0, 0, 0], 1.0),
        cap: usize::MAX,
    };
    let basis = |&parameter| Rc::new(Basis::new(&task, parameter, penalty, f64::sqrt));
    let bases = parameters.iter().map(basis).collect();
    test(&Problem {
        task,
        penalty,
        bases,
    });
}

fn exact_path<'a>(problem: &Problem<'a>, eta: &[Vec<f64>], held_out: &'a [u32]) -> Path<'a> {
    Path::new(problem, eta, held_out, 1e-14, &Cancel::default()).unwrap()
}

/// Columns of Park and Miller's generator, which R can repeat, centred on 0.
fn uniform_columns(rows: usize) -> impl FnMut() -> Vec<f64> {
    const MODULUS: u64 = 2_147_483_647;
    let mut state = 1;
    move || {
        let draw = |_| {
            state = state * 16807 % MODULUS;
            state as f64 / MODULUS as f64 - 0.5
        };
        (0..rows).map(draw).collect()
    }
}

/// 60 rows of five correlated predictors, and the `response` of each row's predictors and noise.
fn small_table(response: impl Fn([f64; 5], f64) -> f64) -> Table {
    let mut uniform = uniform_columns(60);
    let common = uniform();
    let x = [(); 5].map(|()| -> Vec<f64> {
        (uniform()
            .iter()
            .zip(&common)
            .map(|(own, common)| own + 0.6 * common))
        .collect()
    });
    let noise = uniform().into_iter().enumerate();
    let y = noise.map(|(row, noise)| response(x.each_ref().map(|x| x[row]), noise));
    let mut columns = vec![Column::numeric("y", y.collect())];
    columns.extend(
        (1..)
            .zip(x)
            .map(|(j, x)| Column::numeric(format!("x{j}"), x)),
    );
    Table::new(columns).unwrap()
}

fn curved([x1, x2, _, x4, _]: [f64; 5], noise: f64) -> f64 {
    2.0 * x1 - x2 + 3.0 * x2 * x2 + 0.5 * x4 + noise
}

/// `expected` holds R's first four fitted values at λ = 0.3, 0.1 and 0.03, for the standardised
/// response. With σ held at the response's standard deviation, our λ is R's.
fn assert_agrees_with_r(candidates: &str, penalty: Penalty, expected: [[f64; 4]; 3]) {
    let data = term_data(
        &small_table(curved),
        &spec("NO", "y ~ 1"),
        &[Mu],
        candidates,
    );
    let y = &data.design().response;
    let mean = sum(y) / 60.0;
    let deviation = (dot(y, y) / 60.0 - mean * mean).sqrt();
    with_problem(&data, &[Mu], penalty, |problem| {
        let mut path = exact_path(problem, &[vec![0.0], vec![deviation.ln()]], &[]);
        for (lambda, expected) in [0.3, 0.1, 0.03].into_iter().zip(expected) {
            path.descend(lambda).unwrap();
            for (row, theirs) in expected.into_iter().enumerate() {
                let ours = (path.eta()[0][row] - mean) / deviation;
                assert!(
                    (ours - theirs).abs() < 2e-6,
                    "{penalty:?} at {lambda}: {ours}, not {theirs}"
                );
            }
        }
    });
}

/// The numbers are from glmnet 4.1.10.
#[test]
fn the_elastic_net_agrees_with_glmnet() {
    let lasso = [
        [0.092078, -0.303704, 0.172165, -0.290425],
        [0.751461, -0.301279, 0.588241, -0.281528],
        [1.073663, -0.325729, 0.663761, -0.283982],
    ];
    let net = [
        [0.427353, -0.280258, 0.375550, -0.269185],
        [0.890814, -0.316040, 0.612313, -0.261871],
        [1.136227, -0.319657, 0.648286, -0.294176],
    ];
    assert_agrees_with_r("~ .", Penalty::ElasticNet { alpha: 1.0 }, lasso);
    assert_agrees_with_r("~ .", Penalty::SparseGroup { alpha: 0.3 }, lasso);
    assert_agrees_with_r("~ .", Penalty::ElasticNet { alpha: 0.5 }, net);
}

/// The numbers are from grpreg 3.5.0.
#[test]
fn the_group_penalties_agree_with_grpreg() {
    let lasso = [
        [0.489316, -0.203519, 0.216762, -0.381349],
        [1.690127, -0.130599, 0.539725, -0.615778],
        [2.143207, -0.104855, 0.696144, -0.649405],
    ];
    let mcp = [
        [0.918186, -0.266234, 0.368080, -0.619712],
        [2.324799, -0.085465, 0.754221, -0.681585],
        [2.338127, -0.092208, 0.767560, -0.660235],
    ];
    let scad = [
        [0.527485, -0.235629, 0.244111, -0.424396],
        [2.283192, -0.064413, 0.712576, -0.748236],
        [2.338127, -0.092208, 0.767560, -0.660235],
    ];
    let terms = "~ x1 + poly(x2, 2) + poly(x3, 3) + x4 + x5";
    assert_agrees_with_r(terms, Penalty::Group, lasso);
    assert_agrees_with_r(terms, Penalty::GroupMcp { gamma: 3.0 }, mcp);
    assert_agrees_with_r(terms, Penalty::GroupScad { gamma: 4.0 }, scad);
}

/// How far the log-likelihood's `gradient` is from the penalty's subdifferential at `b`.
fn violation(penalty: Penalty, gradient: &[f64], b: &[f64], lambda: f64) -> f64 {
    let (size, whole) = (length(b), lambda * (b.len() as f64).sqrt());
    let (on_each, on_length) = match penalty {
        Penalty::ElasticNet { alpha } => (alpha * lambda, (1.0 - alpha) * lambda * size),
        Penalty::SparseGroup { alpha } => (alpha * lambda, (1.0 - alpha) * whole),
        Penalty::Group => (0.0, whole),
        Penalty::GroupMcp { gamma } => (0.0, (whole - size / gamma).max(0.0)),
        Penalty::GroupScad { gamma } => (
            0.0,
            ((gamma * whole - size) / (gamma - 1.0)).clamp(0.0, whole),
        ),
    };
    let left = |(g, &b): (&f64, &f64)| match b == 0.0 {
        true => (g.abs() - on_each).max(0.0),
        false => g - on_each * b.signum() - on_length * b / size,
    };
    let left: Vec<f64> = gradient.iter().zip(b).map(left).collect();
    length(&left) - if size == 0.0 { on_length } else { 0.0 }
}

fn assert_optimal(problem: &Problem<'_>, path: &Path<'_>, held_out: &[u32]) {
    let (likelihood, mut evaluation) = (problem.task.replicate.likelihood(), Evaluation::default());
    likelihood.evaluate(&path.eta(), Detail::Working, &mut evaluation);
    let is_used = |row| f64::from(!held_out.contains(&row));
    let used: Vec<f64> = (0..likelihood.rows() as u32).map(is_used).collect();
    let mass = dot(&used, likelihood.response().weights.unwrap());
    let active: BTreeMap<_, _> = path.active().into_iter().collect();
    for basis in &problem.bases {
        let unit = (dot(&used, evaluation.weight(basis.parameter)) / mass).sqrt();
        let scores = evaluation.score(basis.parameter);
        let slope = |j: usize| weighted_dot(&used, &basis.columns[j], scores) / (mass * unit);
        assert!((0..basis.free).all(|j| slope(j).abs() < 1e-6));
        for group in &basis.groups {
            let gradient: Vec<f64> = group.columns.clone().map(slope).collect();
            let b = active
                .get(&group.term)
                .map(|b| b.iter().map(|b| unit * b).collect());
            let b = b.unwrap_or(vec![0.0; gradient.len()]);
            let off = violation(problem.penalty, &gradient, &b, path.lambda());
            assert!(
                off < 1e-6,
                "{:?}, term {}: {off}",
                problem.penalty,
                group.term
            );
        }
    }
}

fn simulated(family: &str, rows: usize, candidates: usize, terms: [usize; 4]) -> Options {
    let family = family.parse().unwrap();
    Options {
        family,
        rows,
        candidates,
        terms,
        ..Options::default()
    }
}

#[test]
fn every_penalty_meets_its_optimality_conditions() {
    let fold: Vec<u32> = (0..40).collect();
    let both = &[Mu, Sigma][..];
    for (family, open, held_out) in [
        ("NO", both, &[][..]),
        ("NO", &[Mu], &fold),
        ("GA", both, &fold),
        ("NBI", both, &[]),
    ] {
        let options = Options {
            factors: 2,
            ..simulated(family, 400, 10, [3, 2, 0, 0])
        };
        let mut columns = generate(&options, Seed(1))
            .unwrap()
            .table
            .columns()
            .to_vec();
        let weights = (0..400).map(|row| f64::from(1 + row % 3));
        columns.push(Column::numeric("w", weights.collect()));
        let mut spec = spec(family, "y ~ x2 + offset(w / 10)");
        spec.weights = Some("w".to_owned());
        let candidates = "~ x1 * x3 + poly(x4, 3) + pb(x5) + x6 + x7 + x8 + x9 + x10";
        let data = term_data(&Table::new(columns).unwrap(), &spec, open, candidates);
        for penalty in PENALTIES {
            with_problem(&data, &[Mu, Sigma], penalty, |problem| {
                let base = Fitted::new(problem.task.replicate, [], Start::Cold, &Cancel::default());
                let mut path = exact_path(problem, &base.unwrap().into_current().eta, held_out);
                let top = path.lambda();
                for share in [1.0, 0.99, 0.5, 0.15] {
                    path.descend(share * top).unwrap();
                    assert_eq!(path.active().is_empty(), share == 1.0);
                    assert_optimal(problem, &path, held_out);
                }
            });
        }
    }
}

fn selector<'a>(
    data: &'a TermData,
    engine: &'static dyn Engine,
    settings: &str,
    cap: Option<usize>,
) -> Result<Selector<'a>, String> {
    let pairs = settings.split(' ').filter_map(|pair| pair.split_once('='));
    let overrides: Overrides = pairs
        .map(|(name, value)| (name.to_owned(), value.into()))
        .collect();
    let engines = vec![engine; data.family().parameters().len()];
    Selector::new(data, &Engines::new(&engines, &overrides).unwrap(), 1.0, cap)
}

fn context() -> Context {
    Context::lone(Seed(1), Cancel::default())
}

/// What is selected on all rows, as sorted labels such as `mu x1`.
fn selected(
    data: &TermData,
    engine: &'static dyn Engine,
    settings: &str,
    cap: Option<usize>,
) -> Vec<String> {
    let selector = selector(data, engine, settings, cap).unwrap();
    let replicate = selector.prepare(View::new(&all_rows(data))).unwrap();
    let selection = selector.fit(&replicate, &None, &mut context()).unwrap();
    let label = |&(item, _): &(u64, u8)| {
        let term = &data.terms()[item as usize];
        format!("{} {}", term.parameter, data.described(term).label)
    };
    let mut labels: Vec<String> = selection.items().iter().map(label).collect();
    labels.sort();
    labels
}

/// Simulated data with every column offered to `parameters`, and the true terms' labels.
fn with_truth(options: &Options, parameters: &[Parameter]) -> (TermData, Vec<String>) {
    let simulated = generate(options, Seed(2)).unwrap();
    let truth = simulated.truth.iter();
    let mut truth: Vec<_> = truth
        .map(|one| format!("{} {}", one.parameter, one.term))
        .collect();
    truth.sort();
    let spec = Spec::new(options.family, "y ~ 1").unwrap();
    (term_data(&simulated.table, &spec, parameters, "~ ."), truth)
}

#[test]
fn each_predictor_goes_to_its_own_parameter() {
    for (family, parameters) in [
        ("NO", &[Mu, Sigma][..]),
        ("GA", &[Mu, Sigma]),
        ("NBI", &[Mu, Sigma]),
        ("JSU", &[Mu, Sigma, Nu]),
    ] {
        let terms = [2, 1, parameters.len() - 2, 0];
        let (data, truth) = with_truth(&simulated(family, 1000, 8, terms), parameters);
        for engine in ENGINES {
            assert_eq!(selected(&data, engine, "", None), truth, "{family}");
        }
    }
}

#[test]
fn every_choice_finds_the_true_terms_and_keeps_to_the_cap() {
    let (data, truth) = with_truth(&Options::default(), &[Mu, Sigma]);
    for settings in ["", "choose=cv", "choose=cv-min", "lambda=0.15"] {
        let found = selected(&data, &LASSO, settings, None);
        assert!(
            truth.iter().all(|term| found.contains(term)),
            "{settings}: {found:?}"
        );
        assert!(found.len() < 25, "{settings}: {found:?}");
        let few = selected(&data, &LASSO, settings, Some(2));
        assert!(few.len() == 2 && few.iter().all(|term| truth.contains(term)));
    }
}

#[test]
fn a_warm_sweep_runs_from_nothing_to_many_terms_as_cold_fits_do() {
    let (data, _) = with_truth(&Options::default(), &[Mu, Sigma]);
    let (selector, rows) = (
        selector(&data, &LASSO, "choose=stars", None).unwrap(),
        all_rows(&data),
    );
    let lambdas = selector.lambdas(View::new(&rows), &context()).unwrap();
    let lambdas: Vec<_> = lambdas.into_iter().map(Some).collect();
    let replicate = selector.prepare(View::new(&rows)).unwrap();
    let warm = selector.fit_path(&replicate, &lambdas, &mut context());
    let cold = |lambda| selector.fit(&replicate, lambda, &mut context());
    assert_eq!(warm, lambdas.iter().map(cold).collect::<Vec<_>>());
    let size = |at: usize| warm[at].as_ref().unwrap().items().len();
    assert!(size(0) == 0 && size(warm.len() - 1) > 10);
}

#[test]
fn candidates_may_far_outnumber_rows() {
    let options = Options {
        strength: 2.0,
        ..simulated("NO", 80, 2000, [2, 0, 0, 0])
    };
    let (data, truth) = with_truth(&options, &[Mu, Sigma]);
    assert_eq!(selected(&data, &LASSO, "", None), truth);
    let saturated = selected(&data, &LASSO, "lambda=1e-6", None);
    assert!(saturated.len() < 80 && truth.iter().all(|term| saturated.contains(term)));
}

#[test]
fn units_change_nothing() {
    let selection = |scale: f64, candidates| {
        let table = small_table(|x, noise| scale * curved(x, noise));
        let data = term_data(&table, &spec("NO", "y ~ 1"), &[Mu, Sigma], candidates);
        let labels = selected(&data, &LASSO, "lambda=0.2", None).into_iter();
        labels
            .map(|label| label.replace("1000", "1"))
            .collect::<Vec<_>>()
    };
    let plain = selection(1.0, "~ I(x1 * 1) + x2 + x3 + x4");
    assert!(plain.len() > 1);
    assert_eq!(selection(1e-8, "~ I(x1 * 1000) + x2 + x3 + x4"), plain);
}

#[test]
fn interactions_and_curves_bring_their_marginals() {
    let product = small_table(|x, noise| 10.0 * x[0] * x[2] + noise);
    let product = term_data(&product, &spec("NO", "y ~ 1"), &[Mu], "~ (x1 + x2 + x3)^2");
    let bowl = small_table(|x, noise| 6.0 * x[1] * x[1] + noise);
    let bowl = term_data(
        &bowl,
        &spec("NO", "y ~ 1"),
        &[Mu],
        "~ x1 + x2 + pb(x1) + pb(x2)",
    );
    for engine in ENGINES {
        for settings in ["", "lambda=0.4"] {
            assert_eq!(
                selected(&product, engine, settings, None),
                ["mu x1", "mu x1:x3", "mu x3"]
            );
            assert_eq!(
                selected(&bowl, engine, settings, None),
                ["mu pb(x2)", "mu x2"]
            );
        }
    }
}

#[test]
fn a_separating_predictor_is_selected() {
    let table = small_table(|x, _| f64::from(x[2] > 0.0));
    let data = term_data(&table, &spec("BI", "y ~ 1"), &[Mu], "~ .");
    for settings in ["", "penalty=mcp", "penalty=mcp lambda=0.3", "lambda=0.3"] {
        assert_eq!(
            selected(&data, &GROUP_LASSO, settings, None),
            ["mu x3"],
            "{settings}"
        );
    }
    assert!(selected(&data, &LASSO, "choose=cv", None).contains(&"mu x3".to_owned()));
}

#[test]
fn a_path_can_be_cancelled() {
    let data = term_data(&small_table(curved), &spec("NO", "y ~ 1"), &[Mu], "~ .");
    with_problem(&data, &[Mu], Penalty::Group, |problem| {
        let cancel = Cancel::default();
        let mut path = Path::new(problem, &[vec![0.0], vec![0.0]], &[], 1e-4, &cancel).unwrap();
        cancel.cancel();
        assert_eq!(path.descend(0.1), Err(Failure::Cancelled));
    });
}

#[test]
fn settings_that_make_no_sense_are_refused_by_name() {
    let data = term_data(&small_table(curved), &spec("NO", "y ~ 1"), &[Mu], "~ .");
    for (engine, settings, name) in [
        (&LASSO, "alpha=0", "`alpha`"),
        (&LASSO, "lambda=0.1 choose=cv", "`choose`"),
        (&GROUP_LASSO, "gamma=3", "`gamma`"),
        (&GROUP_LASSO, "penalty=mcp gamma=1", "`gamma`"),
        (&GROUP_LASSO, "penalty=scad gamma=2", "`gamma`"),
    ] {
        assert!(selector(&data, engine, settings, None).is_err_and(|why| why.contains(name)));
    }
}
