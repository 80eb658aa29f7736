//! Censored and truncated responses.

use super::*;

/// Log-normal times `t` that depend on `x`, censored in several ways.
fn times() -> Table {
    let (x, noise) = (normals(1), normals(3));
    let t = |row: usize| (1.0 + 0.5 * x[row] + 0.6 * noise[row]).exp();
    let or_empty = |is_known: bool, end: f64| if is_known { end } else { f64::NAN };
    columns(
        ROWS,
        &[
            ("x", &|row| x[row]),
            ("t", &t),
            ("time", &|row| t(row).min(4.0)),
            ("dead", &|row| f64::from(t(row) < 4.0)),
            ("level", &|row| t(row).max(2.0)),
            ("low", &|row| {
                or_empty(t(row) > 1.0, t(row).floor().min(6.0))
            }),
            ("high", &|row| or_empty(t(row) < 6.0, t(row).ceil())),
        ],
    )
}

#[test]
fn an_exponential_rate_is_the_events_over_the_time_at_risk() {
    let table = times();
    let (events, exposure) = (sum(numbers(&table, "dead")), sum(numbers(&table, "time")));
    for response in [
        "Surv(time, dead)",
        "Surv(time, dead + 1)",
        "Surv(time, event = dead == 1)",
    ] {
        let model = fitted("EXP", &format!("{response} ~ 1"), &table);
        assert_near(estimate(&model, 0), (exposure / events).ln(), 1e-4);
        assert_near(error(&model, 0), events.sqrt().recip(), 1e-5);
        assert_eq!(model.censored, ROWS - events as usize);
    }
}

#[test]
fn each_kind_of_censoring_recovers_the_uncensored_fit() {
    let table = times();
    let whole = fitted("LOGNO", "t ~ x", &table);
    for response in [
        "Surv(time, dead)",
        "Surv(level, t > 2, type = 'left')",
        "Surv(low, high, type = 'interval2')",
    ] {
        let model = fitted("LOGNO", &format!("{response} ~ x"), &table);
        (0..3).for_each(|j| {
            assert_near(
                estimate(&model, j),
                estimate(&whole, j),
                1.5 * error(&model, j),
            )
        });
        assert!(
            model.rows == ROWS && model.warnings.is_empty(),
            "{response}"
        );
        assert_eq!(model.held_out_deviance(&table).unwrap(), model.deviance);
        // The generalised gamma holds the log-normal, and has no formula for its tails.
        let wider = fitted("GG", &format!("{response} ~ x"), &table);
        assert!(wider.converged && (0.0..6.0).contains(&(model.deviance - wider.deviance)));
    }
}

#[test]
fn truncation_recovers_the_whole_law() {
    let table = table(|x, _, noise| 0.5 * x + noise);
    let kept = (0..ROWS as u32).filter(|&row| numbers(&table, "y")[row as usize] > -0.5);
    let seen = table.take(&kept.collect::<Vec<_>>());
    let spec = Spec {
        truncate: "-0.5:".parse().ok(),
        ..spec("NO", "y ~ x")
    };
    let model = fit(&spec, &seen).unwrap();
    for (j, truth) in [0.0, 0.5, 0.0].into_iter().enumerate() {
        assert_near(estimate(&model, j), truth, 2.0 * error(&model, j));
    }
    let lowest = &model.predict(&seen, &[0.1]).unwrap().centiles[0].values;
    assert!(model.warnings.is_empty() && lowest.iter().all(|&y| y > -0.5));
    assert!(
        fit(&spec, &table)
            .unwrap_err()
            .to_string()
            .contains("truncation to -0.5: cuts off")
    );
}

#[test]
fn a_hurdle_is_a_truncated_count_beside_a_binomial() {
    let table = table(|x, _, noise| (2.0 + x + noise).round().max(0.0));
    let positive = (0..ROWS as u32).filter(|&row| numbers(&table, "y")[row as usize] > 0.0);
    let spec = Spec {
        truncate: "0:".parse().ok(),
        ..spec("PO", "y ~ x")
    };
    let counts = fit(&spec, &table.take(&positive.collect::<Vec<_>>())).unwrap();
    let hurdle = fitted("ZAP", "y ~ x", &table);
    assert_near(
        hurdle.deviance,
        counts.deviance + fitted("BI", "y > 0 ~ 1", &table).deviance,
        1e-4,
    );
    assert_near(error(&hurdle, 1), error(&counts, 1), 1e-5);
}

#[test]
fn a_censored_response_that_makes_no_sense_is_refused() {
    for (response, words) in [
        ("Surv(time, 3 * dead)", "the event is 3"),
        ("Surv(time, 0)", "every row is censored"),
        (
            "Surv(high, low, type = 'interval2')",
            "is above the upper end",
        ),
        ("Surv(level, time, dead)", "write Surv(time, event)"),
        ("Surv(time, factor(dead))", "say which one is the event"),
        ("Surv(time - 1, dead)", "needs positive numbers"),
    ] {
        let refusal = fit(&spec("WEI", &format!("{response} ~ x")), &times()).unwrap_err();
        assert!(refusal.to_string().contains(words), "{response}: {refusal}");
    }
}
