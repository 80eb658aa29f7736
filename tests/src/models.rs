//! Fitting and predicting through the command line.

use std::sync::Mutex;

use serde_json::json;
use stabsel::dataset::{Column, Table};
use stabsel::resample::{Cancel, Progress, Stage};
use stabsel::{Error, Hooks};

use crate::shell::Shell;
use crate::support::try_run;

#[test]
fn a_dot_leaves_out_excluded_columns_that_another_formula_names() {
    let result =
        Shell::with_data().json("fit terms.csv --mu 'y ~ .' --sigma '~ x2' --columns x1,x3");
    assert_eq!(result["model"]["formulas"]["mu"], "y ~ x1 + x3");
}

#[test]
fn labels_that_are_one_number_stay_apart_from_fit_to_prediction() {
    let shell = Shell::new();
    shell.write(
        "data.csv",
        "y,v\n0.5,1.1\n1.5,1.1\n5.5,1.10\n6.5,1.10\n9.5,1.2\n8.5,1.2\n",
    );
    let fit = shell.run("fit data.csv --mu 'y ~ v' --categorical v --out model.json");
    assert!(fit.err.contains("differ only in spelling"), "{}", fit.err);
    shell.write(
        "new.csv",
        "v,unused\n1.10,1\n1.1,2\n1.2,3\n1.2,4\n1.2,oops\n",
    );
    let result = shell.json("predict model.json new.csv");
    for (row, mean) in [6.0, 1.0, 9.0].into_iter().enumerate() {
        assert!((result["predictions"]["rows"][row][0].as_f64().unwrap() - mean).abs() < 1e-6);
    }
}

#[test]
fn a_table_has_the_columns_of_all_its_rows() {
    let line =
        "tune terms.csv --response y --subsamples 4 --try engine=stepwise,lasso --try alpha=0.5,1";
    let csv = Shell::with_data().ok(&format!("{line} --table scores"));
    assert!(csv.lines().next().unwrap().contains("alpha"), "{csv}");
}

#[test]
fn predictions_line_up_with_a_file_that_has_empty_lines() {
    let shell = Shell::new();
    shell.write("data.csv", "y,x\n1,0\n-1,0\n11,5\n9,5\n");
    shell.run("fit data.csv --mu 'y ~ x' --out model.json");
    for new in ["x\n\n1\n\"\"\n3\n\n", "x,note\n,\n1,a\n\n3,b\n"] {
        shell.write("new.csv", new);
        let result = shell.json("predict model.json new.csv");
        let rows = result["predictions"]["rows"].as_array().unwrap().iter();
        let means: Vec<_> = rows.map(|row| row[0].as_f64().map(f64::round)).collect();
        assert_eq!(means, [None, Some(2.0), None, Some(6.0)], "{new}");
    }
}

#[test]
fn groups_and_strata_that_are_one_number_stay_apart() {
    let shell = Shell::new();
    let results = |label: fn(usize) -> String| {
        let row = |i: usize| format!("{},{},{}\n", i * i % 17 + i % 7, i % 7, label(i % 12));
        shell.write(
            "data.csv",
            &("y,x,g\n".to_owned() + &(0..96).map(row).collect::<String>()),
        );
        [
            shell.json("fit data.csv --mu 'y ~ x' --group g")["model"]["coefficients"].take(),
            shell.json("edges data.csv --group g")["frequencies"].take(),
            shell.json("select data.csv --response y --strata g --exclude g")["terms"].take(),
        ]
    };
    let expected = results(|group| format!("g{group}"));
    assert_eq!(results(|group| format!("1.{group}")), expected);
    assert_eq!(
        results(|group| format!("1000000000000000{group:02}")),
        expected
    );
}

#[test]
fn a_lone_fit_reports_its_steps_and_is_cancelled() {
    let table = Table::new(vec![Column::numeric("y", vec![3.0, 1.0, 4.0, 15.0])]).unwrap();
    let (cancel, last) = (Cancel::default(), Mutex::new(None));
    let stop_at_two = |progress: Progress| {
        *last.lock().unwrap() = Some((progress.stage, progress.done));
        if progress.done == 2 {
            cancel.cancel();
        }
    };
    let hooks = Hooks {
        progress: Some(&stop_at_two),
        cancel: cancel.clone(),
        ..Hooks::default()
    };
    let job = json!({"command": "fit", "family": "GA", "formulas": {"mu": "y ~ 1"}});
    assert_eq!(try_run(job, &table, &hooks), Err(Error::Cancelled));
    assert_eq!(*last.lock().unwrap(), Some((Stage::Fit, 2)));
}
