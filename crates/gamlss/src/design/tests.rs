use dataset::{Column, Factor, Table};

use super::*;
use crate::Family;

pub(crate) fn text(name: &str, cells: &[&str]) -> Column {
    let mut levels: Vec<String> = cells
        .iter()
        .filter(|cell| !cell.is_empty())
        .map(|&cell| cell.into())
        .collect();
    levels.sort();
    levels.dedup();
    let code = |cell| {
        levels
            .iter()
            .position(|level| level == cell)
            .map_or(Factor::MISSING, |at| at as u32)
    };
    let codes = cells.iter().map(code).collect();
    Column::categorical(name, Factor { levels, codes })
}

/// R's `expand.grid(a = c("p", "q"), b = c("u", "v", "w"), x = 1:2)`, with `z = 1:12`.
fn grid(extra: impl IntoIterator<Item = Column>) -> Table {
    let columns = [
        Column::numeric("y", (1..=12).map(|i| f64::from(i * i % 7 + 1)).collect()),
        text("a", &["p", "q"].repeat(6)),
        text("b", &["u", "u", "v", "v", "w", "w"].repeat(2)),
        Column::numeric("x", [[1.0; 6], [2.0; 6]].concat()),
        Column::numeric("z", (1..=12).map(f64::from).collect()),
    ];
    Table::new(columns.into_iter().chain(extra).collect()).unwrap()
}

fn design(mu: &str, scope: &str, table: &Table) -> Result<Design, Error> {
    let scope = Scope {
        formulas: BTreeMap::from([
            (Parameter::Mu, scope.parse()?),
            (Parameter::Sigma, scope.parse()?),
        ]),
        reserved: Vec::new(),
    };
    Design::new(&Spec::new(Family::default(), mu)?, &scope, table)
}

fn labels(predictor: &Predictor) -> Vec<&str> {
    predictor
        .terms
        .iter()
        .map(|term| term.label.as_str())
        .collect()
}

/// The expected names are those of `model.matrix` in R 4.3.3, less the intercept.
#[test]
fn columns_are_coded_and_named_as_in_r() {
    for (formula, expected) in [
        ("a*b", "aq|bv|bw|aq:bv|aq:bw"),
        ("a:b", "ap:bu|aq:bu|ap:bv|aq:bv|ap:bw|aq:bw"),
        ("0+a*b", "ap|aq|bv|bw|aq:bv|aq:bw"),
        ("b:a+a", "aq|bv:ap|bw:ap|bv:aq|bw:aq"),
        ("x+a:x", "x|x:aq"),
        ("a/x", "aq|ap:x|aq:x"),
        ("0+x+a+b", "x|ap|aq|bv|bw"),
        ("(a+b+x)^2-a:b", "aq|bv|bw|x|aq:x|bv:x|bw:x"),
        ("a*b*x-a:b:x-1", "ap|aq|bv|bw|x|aq:bv|aq:bw|aq:x|bv:x|bw:x"),
        ("a:x+b:x", "ap:x|aq:x|x:bv|x:bw"),
        ("(x+z):(a+b)", "x:ap|x:aq|x:bv|x:bw|z:ap|z:aq|z:bv|z:bw"),
        (
            "poly(z,2):a+a",
            "aq|poly(z, 2)1:ap|poly(z, 2)2:ap|poly(z, 2)1:aq|poly(z, 2)2:aq",
        ),
        ("I(z>3)+factor(x)", "I(z > 3)TRUE|factor(x)2"),
        (
            "relevel(b,ref='v')",
            r#"relevel(b, ref = "v")u|relevel(b, ref = "v")w"#,
        ),
        (
            "log(z+1)+I(x^2/2)+ns(z,df=2)",
            "log(z + 1)|I(x^2/2)|ns(z, df = 2)1|ns(z, df = 2)2",
        ),
    ] {
        let design = design(&format!("y ~ {formula}"), "~ 1", &grid([])).unwrap();
        let names: Vec<String> = design.predictors[0]
            .terms
            .iter()
            .flat_map(|term| term.coding.names())
            .collect();
        assert_eq!(names.join("|"), expected, "{formula}");
    }
}

#[test]
fn columns_hold_what_their_names_say() {
    type Cell = fn(f64, f64) -> f64;
    let cases: [(&str, Cell); 6] = [
        ("I(-z^2 + 2^-x * 3 - z / x / 2)", |x, z| {
            -z * z + 3.0 / x.exp2() - z / x / 2.0
        }),
        ("log(Z, base = 2):sqrt(x)", |x, z| z.log2() * x.sqrt()),
        ("I(z >= 3 & !(x == 2) | a == 'q')", |x, z| {
            f64::from(z >= 3.0 && x != 2.0 || z % 2.0 == 0.0)
        }),
        ("pmax(z - 4, 0)", |_, z| (z - 4.0).max(0.0)),
        ("factor(x, levels = c(2, 1))", |x, _| f64::from(x == 1.0)),
        ("z + z:a", |_, z| z * f64::from(z % 2.0 == 0.0)),
    ];
    for (formula, cell) in cases {
        let design = design(&format!("y ~ {formula}"), "~ 1", &grid([])).unwrap();
        let column = &design.columns[design.predictors[0].terms.last().unwrap().columns[0]];
        for (z, found) in (1..=12).zip(column) {
            let expected = cell(f64::from(1 + z / 7), f64::from(z));
            assert!((found - expected).abs() < 1e-12, "{formula} in row {z}");
        }
    }
}

#[test]
fn candidates_know_their_marginals_and_share_their_columns() {
    let design = design("y ~ a", "~ . + pb(z) + a:z + z:x:a", &grid([])).unwrap();
    let [mu, sigma] = &design.predictors[..] else {
        panic!("two parameters")
    };
    assert_eq!(labels(mu), ["a", "b", "x", "z", "pb(z)", "a:z", "a:x:z"]);
    assert_eq!(
        [mu.terms[0].role, sigma.terms[0].role],
        [Role::Base, Role::Candidate]
    );
    let marginals: Vec<&[usize]> = mu.terms[3..]
        .iter()
        .map(|term| &term.marginals[..])
        .collect();
    assert_eq!(marginals, [&[][..], &[3], &[0, 3], &[0, 2, 3, 5]]);

    let (line, smooth) = (&mu.terms[3], &mu.terms[4]);
    assert!(smooth.columns.is_empty() && smooth.curve.is_some());
    assert_eq!([&smooth.inputs, &line.inputs], [&line.columns; 2]);
    for (in_mu, in_sigma) in mu.terms.iter().zip(&sigma.terms) {
        assert!(in_mu.all_columns().eq(in_sigma.all_columns()));
    }

    let spec = design.spec(|parameter, place| parameter == Parameter::Mu && place == 4);
    let formulas: Vec<String> = spec.formulas.values().map(Formula::to_string).collect();
    assert_eq!(formulas, ["y ~ a + pb(z)", "~ 1"]);
}

#[test]
fn a_base_smooth_keeps_its_line() {
    let design = design("y ~ pb(z)", "~ z + x", &grid([])).unwrap();
    let mu = &design.predictors[0];
    assert_eq!(labels(mu), ["pb(z)", "x"]);
    assert_eq!(mu.terms[0].columns, mu.terms[0].inputs);
}

#[test]
fn recoding_evaluates_the_stored_basis_at_other_values() {
    let design = design("y ~ 1", "~ ns(z, df = 3) + pb(z) + z:b", &grid([])).unwrap();
    // Rows 0 and 6 have the same `b`, so drawing each one's `z` for the other swaps them.
    let swapped = [7.0, 1.0];
    for term in &design.predictors[0].terms {
        let stored = term
            .all_columns()
            .map(|j| vec![design.columns[j][6], design.columns[j][0]]);
        let stored: Vec<Vec<f64>> = stored.collect();
        assert_eq!(design.recode(term, &[0, 6], |_| Some(&swapped)), stored);
        assert_eq!(design.recode(term, &[6, 0], |_| None), stored);
    }
}

#[test]
fn incomplete_rows_and_constant_candidates_are_left_out_once() {
    let mut gaps = vec![1.0; 12];
    (gaps[4], gaps[5], gaps[10], gaps[11]) = (f64::NAN, f64::NAN, f64::NAN, f64::NAN);
    let table = grid([
        text("t", &[&[""][..], &["s", "r"].repeat(5), &[""]].concat()),
        Column::numeric("flat", gaps),
    ]);
    let design = design("y ~ b", "~ t + flat + pb(flat) + flat:t", &table).unwrap();
    assert_eq!(design.rows, [1, 2, 3, 6, 7, 8, 9]);
    assert_eq!(labels(&design.predictors[0]), ["b", "t"]);
    assert_eq!(design.predictors[0].terms[0].coding.names(), ["bv"]);
    assert_eq!(
        design.warnings,
        [
            "Left out 5 of 12 rows for missing values: 4 in `flat`, 2 in `t`.",
            "Constant in the rows used, and so left out: `flat`, `pb(flat)`."
        ]
    );
    let model = design.refit(&table, |_, _| false, &|| false).unwrap();
    assert_eq!((model.rows, &model.missing), (7, &design.missing));
}

#[test]
fn twenty_thousand_candidates_are_stored_once() {
    let column = |j: usize| {
        Column::numeric(
            format!("v{j}"),
            (0..12).map(|i| ((i + j) % 5) as f64).collect(),
        )
    };
    let table = grid((0..20_000).map(column));
    let design = design("y ~ 1", "~ . - a - b", &table).unwrap();
    assert_eq!(design.predictors[1].terms.len(), 20_002);
    assert_eq!(design.columns.len(), 20_003);
}

#[test]
fn what_cannot_be_built_is_refused_by_name() {
    let table = grid([Column::numeric("empty", vec![f64::NAN; 12])]);
    let formulas = [
        "~ x",
        "y ~ w",
        "y ~ y + x",
        "y ~ empty",
        "b ~ x",
        "a ~ x",
        "cbind(y, z) ~ x",
        "y ~ Surv(z, x)",
        "y ~ re(b)",
        "y ~ lo(z)",
        "y ~ logg(z)",
        "y ~ Log(z)",
        "y ~ log(z - 1)",
        "y ~ log(b)",
        "y ~ log(poly(z, 2))",
        "y ~ poly(x, 2)",
        "y ~ poly(z, 2.5)",
        "y ~ bs(z, df = 2)",
        "y ~ ns(z, knots = c(3, 40))",
        "y ~ pb(z, order = 1)",
        "y ~ pb(z):a",
        "y ~ relevel(b, 'k')",
        "y ~ factor(b, levels = c('u', 'v'))",
        "y ~ bs(z, df = 200):ns(z, df = 200)",
    ];
    let refusal = |mu| format!("{mu}: {}", design(mu, "~ 1", &table).unwrap_err());
    insta::assert_snapshot!(formulas.map(refusal).join("\n"));
}
