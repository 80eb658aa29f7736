//! The parts that all engines share, and stepwise against its exhaustive twin.

use dataset::{Column, Table};
use gamlss::design::{Design, Scope};
use gamlss::fitter::Start;
use gamlss::{Parameter, Spec};
use numerics::special::{Tails, beta_tails, normal_quantile};
use resample::{Cancel, Context, Learner, Population, Redrawn, RowPlan, Scheme, Seed, View};
use simulate::regression::{Design as Correlated, Options, Shape, generate};

use super::fitted::Fitted;
use super::tester::Tester;
use super::{
    Criterion, Engine, Engines, GROUP_LASSO, LASSO, Replicate, Selector, Stepwise, TermData,
};
use crate::settings::{Overrides, Settings};

/// Simulated data, with `scope` as the candidates of μ and σ.
fn data(options: &Options, scope: &str) -> TermData {
    let table = generate(options, Seed(3)).unwrap().table;
    let mut spec = Spec::new(options.family, "y ~ 1").unwrap();
    spec.group = options.groups.map(|_| "group".to_owned());
    let parameters = options.family.parameters().iter().take(2);
    let scope = Scope {
        formulas: parameters.map(|&of| (of, scope.parse().unwrap())).collect(),
        ..Scope::default()
    };
    TermData::new(Design::new(&spec, &scope, &table).unwrap())
}

fn overrides(values: &[(&str, &str)]) -> Overrides {
    let each = values.iter();
    each.map(|&(name, value)| (name.to_owned(), value.into()))
        .collect()
}

fn all_rows(data: &TermData) -> Vec<u32> {
    (0..data.design().rows.len() as u32).collect()
}

fn stepwise<'a>(data: &'a TermData, values: &[(&str, &str)], cap: Option<usize>) -> Selector<'a> {
    selector(data, &Stepwise, values, cap)
}

fn selector<'a>(
    data: &'a TermData,
    engine: &'static dyn Engine,
    values: &[(&str, &str)],
    cap: Option<usize>,
) -> Selector<'a> {
    let engines = vec![engine; data.family().parameters().len()];
    let engines = Engines::new(&engines, &overrides(values)).unwrap();
    Selector::new(data, &engines, 0.7, cap).unwrap()
}

fn selected(selector: &Selector<'_>, rows: &[u32]) -> Vec<usize> {
    let replicate = selector.prepare(View::new(rows)).unwrap();
    let context = &mut Context::lone(Seed(1), Cancel::default());
    let selection = selector.fit(&replicate, &None, context).unwrap();
    let items = selection.items().iter();
    items.map(|&(term, _)| term as usize).collect()
}

fn fit<'a>(replicate: &'a Replicate<'a>, terms: &[usize]) -> Fitted<'a> {
    let terms = terms.iter().copied();
    Fitted::new(replicate, terms, Start::Cold, &Cancel::default()).unwrap()
}

#[test]
fn screening_picks_the_terms_of_the_exhaustive_search() {
    let base = |family: &str| Options {
        family: family.parse().unwrap(),
        rows: 250,
        candidates: 8,
        terms: [2, 1, 0, 0],
        strength: 0.3,
        ..Options::default()
    };
    let with = |family, change: fn(&mut Options)| {
        let mut options = base(family);
        change(&mut options);
        options
    };
    let smooths = "~ x1 + pb(x1) + pb(x3) + x5";
    let scenarios = [
        (base("NO"), "~ .", "auto", 60),
        (base("NO"), "~ .", "2", 40),
        (base("BI"), "~ .", "auto", 40),
        (base("BCTo"), "~ .", "auto", 20),
        (base("NO"), "~ (x1 + x3 + x6)^2", "auto", 30),
        (with("GA", |o| o.skewed = true), "~ .", "auto", 40),
        (with("NBI", |o| o.factors = 2), "~ .", "auto", 40),
        (with("NO", |o| o.groups = Some(50)), "~ .", "auto", 40),
        (
            with("NO", |o| o.design = Correlated::NearDuplicate),
            "~ .",
            "auto",
            40,
        ),
        (with("NO", |o| o.shape = Shape::Smooth), smooths, "auto", 20),
    ];
    let (mut replicates, mut differing, mut terms) = (0, Vec::new(), 0);
    for (scenario, (options, scope, k, subsamples)) in scenarios.into_iter().enumerate() {
        let data = data(&options, scope);
        let [screened, exhaustive] = ["screened", "all"].map(|refit| {
            stepwise(
                &data,
                &[("k", k), ("direction", "both"), ("refit", refit)],
                None,
            )
        });
        let plan = RowPlan::new(Population::of(250), Scheme::Subsample, 0.7, subsamples).unwrap();
        for draw in 0..subsamples {
            let rows = &plan.draw(Seed(1), draw)[0];
            let expected = selected(&exhaustive, rows);
            differing.extend((selected(&screened, rows) != expected).then_some(scenario));
            (replicates, terms) = (replicates + 1, terms + expected.len());
        }
    }
    assert!(terms > replicates, "too little was selected to tell");
    assert!(100 * differing.len() <= replicates, "{differing:?}");
}

/// A normal mean with `base` terms, and its twin that knows of no closed form.
fn normal_mean(base: &str, weights: Option<&str>) -> [TermData; 2] {
    let options = Options {
        rows: 250,
        candidates: 10,
        terms: [3, 0, 0, 0],
        strength: 0.25,
        factors: 2,
        design: Correlated::Autoregressive,
        ..Options::default()
    };
    let mut columns = generate(&options, Seed(4)).unwrap().table.into_columns();
    let w = (0..250).map(|row| f64::from(row % 4));
    columns.push(Column::numeric("w", w.collect()));
    let mut spec = Spec::new(options.family, base).unwrap();
    spec.weights = weights.map(str::to_owned);
    let scope = Scope {
        formulas: [(Parameter::Mu, "~ .".parse().unwrap())].into(),
        reserved: vec!["w".to_owned()],
    };
    let data = TermData::new(Design::new(&spec, &scope, &Table::new(columns).unwrap()).unwrap());
    let mut plain = data.clone();
    assert!(std::mem::take(&mut plain.is_gaussian));
    [data, plain]
}

const NORMAL_MEANS: [(&str, Option<&str>); 3] = [
    ("y ~ 1", None),
    ("y ~ x2 + offset(x3 / 9)", Some("w")),
    ("y ~ 0", None),
];

#[test]
fn least_squares_agrees_with_the_fitter() {
    for (base, weights) in NORMAL_MEANS {
        let [closed, searched] = normal_mean(base, weights).map(|data| {
            let replicate = Replicate::new(&data, View::new(&all_rows(&data))).unwrap();
            let model = fit(&replicate, data.candidates());
            let of_term = |&term: &usize| {
                let robust = 1e3 * model.design_effect(&[term]).discount(0.1);
                [model.wald(&[term]), robust]
            };
            let mut figures = vec![model.deviance(), model.df()];
            figures.extend(data.candidates().iter().flat_map(of_term));
            figures.extend(model.into_current().eta.concat());
            figures
        });
        assert_eq!(closed.len(), searched.len());
        for (a, b) in closed.into_iter().zip(searched) {
            assert!(
                (a - b).abs() < 3e-3 * (1.0 + b.abs().min(200.0)),
                "{base}: {a}, not {b}"
            );
        }
    }
}

#[test]
fn closed_forms_change_no_selection() {
    let ways: [(&dyn Engine, _); 5] = [
        (&Stepwise, ("k", "auto")),
        (&LASSO, ("k", "auto")),
        (&GROUP_LASSO, ("penalty", "mcp")),
        (&LASSO, ("lambda", "0.08")),
        (&GROUP_LASSO, ("choose", "cv")),
    ];
    let (mut replicates, mut differing, mut terms) = (0, 0, 0);
    for (base, weights) in NORMAL_MEANS {
        let twins = normal_mean(base, weights);
        let population = Population::of(all_rows(&twins[0]).len());
        let plan = RowPlan::new(population, Scheme::Subsample, 0.7, 20).unwrap();
        for (engine, setting) in ways {
            let both = twins
                .each_ref()
                .map(|data| selector(data, engine, &[setting], None));
            for draw in 0..20 {
                let rows = &plan.draw(Seed(1), draw)[0];
                let expected = selected(&both[1], rows);
                differing += usize::from(selected(&both[0], rows) != expected);
                (replicates, terms) = (replicates + 1, terms + expected.len());
            }
        }
    }
    assert!(terms > replicates, "too little was selected to tell");
    assert!(100 * differing <= replicates, "{differing}");
}

#[test]
fn no_single_step_improves_the_aic_of_the_result() {
    let options = Options {
        candidates: 8,
        strength: 0.1,
        ..Options::default()
    };
    let data = data(&options, "~ .");
    let rows = all_rows(&data);
    let replicate = Replicate::new(&data, View::new(&rows)).unwrap();
    let aic = |terms: &[usize]| fit(&replicate, terms).deviance() + 2.0 * terms.len() as f64;
    let chosen = selected(
        &stepwise(&data, &[("k", "2"), ("robust", "no")], None),
        &rows,
    );
    assert!(chosen.len() > 2);
    for &term in data.candidates() {
        let mut other = chosen.clone();
        other.retain(|&held| held != term);
        other.extend((other.len() == chosen.len()).then_some(term));
        assert!(aic(&other) > aic(&chosen) - 1e-2, "term {term}");
    }
}

#[test]
fn every_direction_keeps_to_the_cap() {
    let data = data(&Options::default(), "~ .");
    for direction in ["overshoot", "both", "forward", "backward"] {
        let with_cap = |cap| stepwise(&data, &[("direction", direction)], cap);
        let [free, capped] = [None, Some(2)].map(|cap| selected(&with_cap(cap), &all_rows(&data)));
        assert!(free.len() >= 5, "{direction}");
        assert!(capped.len() == 2 && capped.iter().all(|term| free.contains(term)));
    }
}

#[test]
fn the_design_effect_is_that_of_leaving_out_each_group() {
    let options = Options {
        rows: 600,
        groups: Some(60),
        ..Options::default()
    };
    let data = data(&options, "~ x1");
    let (design, rows) = (data.design(), all_rows(&data));
    let x = &design.columns[data.described(&data.terms()[0]).columns[0]];
    let slope = |without: Option<u32>| {
        let kept = |&row: &usize| Some(design.groups.as_ref().unwrap()[row]) != without;
        let mean = |f: &dyn Fn(f64, f64) -> f64| {
            let each = (0..600).filter(kept).map(|i| f(x[i], design.response[i]));
            each.sum::<f64>() / (0..600).filter(kept).count() as f64
        };
        let covariance = mean(&|x, y| x * y) - mean(&|x, _| x) * mean(&|_, y| y);
        covariance / (mean(&|x, _| x * x) - mean(&|x, _| x).powi(2))
    };
    let moves = (0..60).map(|group| (slope(Some(group)) - slope(None)).powi(2));
    let jackknife_wald = slope(None).powi(2) / moves.sum::<f64>();

    let replicate = Replicate::new(&data, View::new(&rows)).unwrap();
    let model = fit(&replicate, &[0]);
    let ratio = 1e-6 / model.design_effect(&[0]).discount(1e-6);
    assert!(ratio > 2.0);
    assert!((model.wald(&[0]) / ratio / jackknife_wald - 1.0).abs() < 0.1);
}

#[test]
fn prices_follow_k_or_the_chi_squared_tables() {
    let criterion = |values: &[(&str, &str)]| {
        let settings = Settings::check(&Criterion::parameters(), &overrides(values)).unwrap();
        Criterion::new(&settings, [25, 25, 0, 0], 0.5)
    };
    // The upper 0.001 points of χ² are 10.828 with one degree of freedom, and 20.515 with five.
    assert!((criterion(&[]).k() - 0.5 * 10.828).abs() < 1e-3);
    assert!((criterion(&[]).price(5.0) - (0.5 * 20.515 + 2.0)).abs() < 1e-3);
    assert_eq!(criterion(&[("k", "2")]).price_of_smooth(1.0, 2.5), 7.0);
}

/// In least squares, each test and each swap has an exact twin in two refits.
#[test]
fn findings_agree_with_refits() {
    let [data, _] = normal_mean("y ~ 1", None);
    let replicate = Replicate::new(&data, View::new(&all_rows(&data))).unwrap();
    let criterion = Criterion::automatic(data.candidate_counts(), 1.0, false);
    let tester = Tester {
        criterion: &criterion,
        cancel: &Cancel::default(),
    };
    let held = [1, 4];
    let model = fit(&replicate, &held);
    let findings = tester.findings_at(&model).unwrap();
    assert_eq!(findings.len(), data.candidates().len());
    let mut swaps = 0;
    for finding in findings {
        let mut without = held.to_vec();
        without.retain(|&term| term != finding.term);
        let with = |term| fit(&replicate, &[&without[..], &[term]].concat());
        let (large, small) = (with(finding.term), fit(&replicate, &without));
        let df = large.df() - small.df();
        let f = ((small.deviance() - large.deviance()) / 250.0).exp_m1();
        let exact = beta_tails(
            Tails::from_upper(1.0 / (1.0 + f)),
            df / 2.0,
            (251.0 - large.df()) / 2.0,
        );
        assert!(
            (finding.z + normal_quantile(exact.upper / 2.0)).abs() < 0.01,
            "{finding:?}"
        );
        for (rival, odds) in finding.rivals {
            let gain = large.deviance() - with(rival).deviance();
            assert!(
                (2.0 * odds.ln() - gain).abs() < 0.05 * gain.abs(),
                "{rival}"
            );
            swaps += 1;
        }
    }
    assert!(swaps > 0);
}

#[test]
fn a_draw_reaches_every_parameter_and_basis() {
    let data = data(&Options::default(), "~ x1 + ns(x1, 3) + x1:x2");
    let (key, x1) = data.drawable()[0];
    let rows = all_rows(&data);
    let reversed: Vec<u32> = rows.iter().rev().copied().collect();
    let draws = Redrawn::from([(key, x1.iter().rev().copied().collect())]);
    let drawn = Replicate::new(&data, View::new(&rows).with_redrawn(&draws)).unwrap();
    let backwards = Replicate::new(&data, View::new(&reversed)).unwrap();
    for term in data.terms() {
        let is_same = |column| {
            let mut pairs = drawn.column(column).iter().zip(backwards.column(column));
            pairs.all(|(a, b)| (a - b).abs() < 1e-9)
        };
        let label = &data.described(term).label;
        assert_eq!(term.all_columns().all(is_same), label != "x1:x2", "{label}");
    }
    assert!(data.terms().iter().any(|t| t.parameter == Parameter::Sigma));
}

#[test]
fn a_setting_reaches_the_engines_that_it_names() {
    let mixed: [&dyn Engine; 2] = [&Stepwise, &LASSO];
    let given = overrides(&[("k", "3"), ("lasso.k", "4"), ("direction", "forward")]);
    let resolved = Engines::new(&mixed, &given).unwrap().resolved();
    assert_eq!(resolved["stepwise.k"], 3.0.into());
    assert_eq!(resolved["lasso.k"], 4.0.into());
    assert_eq!(
        Engines::new(&mixed, &resolved).unwrap().resolved(),
        resolved
    );
    for wrong in [("directon", "both"), ("group-lasso.k", "2"), ("k", "-1")] {
        assert!(Engines::new(&mixed, &overrides(&[wrong])).is_err());
    }
}

#[test]
fn sure_terms_that_have_no_fit_alone_are_passed_over_too() {
    let column = |name: &str, value: fn(f64) -> f64| {
        Column::numeric(name, (0..80).map(f64::from).map(value).collect())
    };
    // The rows that `tied` marks have no spread.
    let y = column("y", |row| 1.0 + row.sin() * f64::from(row >= 40.0));
    let tied = column("tied", |row| f64::from(row < 40.0));
    let table = Table::new(vec![y, column("x", f64::cos), tied]).unwrap();
    let scope = [(Parameter::Mu, "~ x"), (Parameter::Sigma, "~ tied")];
    let scope = Scope {
        formulas: scope.map(|(of, scope)| (of, scope.parse().unwrap())).into(),
        ..Scope::default()
    };
    let spec = Spec::new(Default::default(), "y ~ 1").unwrap();
    let data = TermData::new(Design::new(&spec, &scope, &table).unwrap());
    let whole = Replicate::whole(&data).unwrap();
    let model = fit(&whole, &[]).refit_what_can_be(&[1], &[0], &Cancel::default());
    assert!(model.unwrap().candidates().eq([0]));
}
