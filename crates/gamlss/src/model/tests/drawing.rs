//! What a model keeps of its rows so that it can be drawn.

use super::*;

#[test]
fn covariates_are_held_at_values_that_they_had() {
    let flag = (0..ROWS).map(|row| f64::from(row % 4 != 0)).collect();
    let table = with(
        &table(|x, _, noise| x + noise),
        Column::numeric("flag", flag),
    );
    let model = fit(&spec("NO", "y ~ x:g + flag + offset(z)"), &table).unwrap();
    let covariates = model.covariates();
    let of = |name: &str| covariates.iter().find(|of| of.name == name).unwrap();

    assert_eq!(of("flag").values, Axis::Numbers(vec![0.0, 1.0]));
    assert_eq!((of("flag").range, of("flag").usual), (None, 1));
    assert_eq!(of("g").values.points(), 3);
    for name in ["x", "z"] {
        let (Axis::Numbers(quartiles), all) = (&of(name).values, numbers(&table, name)) else {
            panic!("{name} is numeric");
        };
        let median = quartiles[of(name).usual];
        assert_eq!(all.iter().filter(|&&x| x <= median).count(), ROWS / 2);
    }
}

#[test]
fn the_rows_are_counted_for_each_group_of_the_chart() {
    let table = table(|x, _, noise| x + noise);
    let model = fit(&spec("NO", "y ~ pb(x, by = g)"), &table).unwrap();
    let (along, by) = model.chart_axes().unwrap();
    assert_eq!((&*along.name, &*by.unwrap().name), ("x", "g"));

    let Observed { x, y, counts } = model.observed.unwrap();
    let is_in = |value: f64, bins: Bins, bin: usize| {
        (0.0..bins.width).contains(&(value - bins.start - bins.width * bin as f64))
    };
    let (xs, ys) = (numbers(&table, "x"), numbers(&table, "y"));
    for (group, panel) in counts.iter().enumerate() {
        assert_eq!(panel.iter().flatten().sum::<u32>() as usize, ROWS / 3);
        for (i, column) in panel.iter().enumerate() {
            for (j, &count) in column.iter().enumerate() {
                let rows = (group..ROWS).step_by(3);
                let inside = rows.filter(|&row| is_in(xs[row], x, i) && is_in(ys[row], y, j));
                assert_eq!(inside.count(), count as usize);
            }
        }
    }
}

#[test]
fn the_worm_of_a_range_follows_its_sorted_residuals() {
    let table = table(|x, _, noise| 3.0 * x + noise * (0.5 * x).exp());
    let model = fit(&spec("NO", "y ~ x"), &table).unwrap();
    let scores = model.predict(&table, &[]).unwrap().z_scores.unwrap();
    for range in model.centile_check.unwrap().ranges {
        let rows = numbers(&table, "x").iter().zip(&scores);
        let own = rows.filter(|(x, _)| (range.from..=range.to).contains(x));
        let mut sorted = Vec::from_iter(own.map(|(_, &score)| score));
        sorted.sort_by(f64::total_cmp);
        assert!(range.worm.len() > 5);
        for point in range.worm {
            let rank = numerics::special::normal_cdf(point.expected) * sorted.len() as f64;
            assert!((point.expected + point.deviation - sorted[rank as usize]).abs() < 0.15);
        }
    }
}
