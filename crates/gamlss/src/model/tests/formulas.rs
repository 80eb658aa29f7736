//! Functions in formulas, each against another way to write the same model.

use super::*;

fn names(model: &Model) -> Vec<&str> {
    let of_mu = model
        .coefficients
        .iter()
        .filter(|of| of.parameter == Parameter::Mu);
    of_mu.skip(1).map(|of| of.name.as_str()).collect()
}

fn mixed() -> Table {
    let table = table(|x, z, noise| x * z + x.abs() + noise);
    let table = with(
        &table,
        Column::numeric("k", (0..ROWS).map(|row| (row % 4 + 1) as f64).collect()),
    );
    let table = with(
        &table,
        text("flag", &["TRUE", "FALSE", "FALSE", "TRUE"].repeat(ROWS / 4)),
    );
    with(&table, Column::numeric("t", normals(5)))
}

#[test]
fn functions_give_the_models_that_they_give_in_r() {
    let table = mixed();
    for (written, meant) in [
        ("poly(x, 2, raw = T)", "x + I(x^2)"),
        ("sin(2 * pi * x)", "sin(6.283185307179586 * x)"),
        ("I(g %in% c('a', 'b'))", "I(g != 'c')"),
        ("k %in% 2:3", "I(k == 2 | k == 3)"),
        ("x %in% g", "x:g"),
        ("I(flag * x)", "ifelse(k %in% c(1, 4), x, 0)"),
        ("I(!flag)", "I(k == 2 | k == 3)"),
        ("factor(k, levels = 4:1)", "factor(k)"),
        (
            "factor(k, 1:4, c('low', 'low', 'high', 'high'))",
            "I(k > 2)",
        ),
        ("poly(x, z, degree = 2)", "x * z + I(x^2) + I(z^2)"),
        ("ifelse(x > 0, x, 0)", "pmax(x, 0)"),
        ("ifelse(x > 0, 'up', 'down')", "I(x > 0)"),
        ("cut(x, c(-Inf, 0, 1, Inf))", "I(x > 0) + I(x > 1)"),
        (
            "cut(k, seq(1, 4, 1), right = F, include.lowest = T)",
            "factor(pmin(k, 3))",
        ),
        ("cut(k, 2)", "I(k > 2)"),
        (
            "cut(x, quantile(x, 0:2/2), include.lowest = TRUE)",
            "I(x > median(x))",
        ),
        ("interaction(g, k %% 2)", "g * factor(k %% 2)"),
        ("I((x - mean(x))^2 / sd(x))", "I(x^2 - 2 * x * mean(x))"),
    ] {
        let [written, meant] =
            [written, meant].map(|terms| fitted("NO", &format!("y ~ {terms}"), &table));
        assert_close(written.deviance, meant.deviance);
        assert_eq!(written.df, meant.df, "{:?}", written.spec);
        let saved: Model = serde_json::from_str(&serde_json::to_string(&written).unwrap()).unwrap();
        assert_eq!(
            locations(&saved, &table.take(&[5])),
            [locations(&written, &table)[5]]
        );
        assert!(
            saved == written && written.effects().is_ok(),
            "{:?}",
            written.spec
        );
    }
}

#[test]
fn their_columns_are_named_and_ordered_as_in_r() {
    let table = mixed();
    for (term, suffixes) in [
        ("factor(k, levels = 4:1)", "3|2|1"),
        ("poly(x, z, degree = 2)", "1.0|2.0|0.1|1.1|0.2"),
        ("I(!flag)", "TRUE"),
        ("I(flag * x)", ""),
        ("cut(k, 3)", "(2,3]|(3,4]"),
        (
            "cut(1000 * k, c(0, 1000, 2500, Inf))",
            "(1e+03,2.5e+03]|(2.5e+03, Inf]",
        ),
        (
            "interaction(g, k > 2)",
            "b.FALSE|c.FALSE|a.TRUE|b.TRUE|c.TRUE",
        ),
    ] {
        let expected: Vec<String> = suffixes
            .split('|')
            .map(|suffix| format!("{term}{suffix}"))
            .collect();
        assert_eq!(
            names(&fitted("NO", &format!("y ~ {term}"), &table)),
            expected
        );
    }
}

#[test]
fn a_column_hides_the_constant_of_its_name() {
    let table = with(&mixed(), Column::numeric("pi", normals(6)));
    let [inside, bare] = ["y ~ I(2 * pi)", "y ~ pi"].map(|formula| fitted("NO", formula, &table));
    assert_close(inside.deviance, bare.deviance);
    assert!(inside.predict(&mixed(), &[]).is_err());
    assert_eq!(names(&fitted("NO", "y ~ T", &table)), ["t"]);
}
