//! Tables as people have them, through the command line.

use serde_json::{Value, json};

use crate::shell::Shell;

/// `text` with the cell in `column` of each row replaced by what `change` gives for it.
fn changed(text: &str, column: usize, change: impl Fn(usize, &str) -> String) -> String {
    let line = |(row, line): (usize, &str)| {
        let mut cells: Vec<String> = line.split(',').map(str::to_owned).collect();
        if row > 0 {
            cells[column] = change(row, &cells[column]);
        }
        cells.join(",") + "\n"
    };
    text.lines().enumerate().map(line).collect()
}

/// Writes `coded.csv`, which has `code` in two rows of `x1`, and `holed.csv`, which has NA there.
fn with_code(code: &str) -> Shell {
    let shell = Shell::with_data();
    let text = shell.read("terms.csv");
    let x1 = text
        .split([',', '\n'])
        .position(|name| name == "x1")
        .unwrap();
    for (name, code) in [("coded.csv", code), ("holed.csv", "NA")] {
        let cell = |row, cell: &str| if row == 3 || row == 8 { code } else { cell }.to_owned();
        shell.write(name, &changed(&text, x1, cell));
    }
    shell
}

#[test]
fn a_guessed_code_is_applied_named_and_recorded() {
    let shell = with_code("-999");
    for (command, answer) in [("stars", "graph"), ("select --response y", "terms")] {
        let coded = shell.json(&format!("{command} coded.csv"));
        assert_eq!(
            coded[answer],
            shell.json(&format!("{command} holed.csv"))[answer]
        );
        assert_eq!(coded["settings"]["missing_codes"], json!({"x1": ["-999"]}));
        assert!(coded["warnings"].to_string().contains("rows 3, 8 of `x1`"));
        shell.write("result.json", &coded.to_string());
        assert_eq!(shell.json("rerun result.json coded.csv"), coded);
        let kept = shell.json(&format!("{command} coded.csv --missing none"));
        assert_eq!(kept["settings"]["missing_codes"], json!({}));
    }
}

#[test]
fn a_selection_passes_over_a_code_in_the_response_and_an_identifier() {
    let shell = Shell::with_data();
    let text = shell.read("terms.csv");
    let kept = |text: &str| {
        shell.write("changed.csv", text);
        let result = shell.json("select changed.csv --response y");
        let terms = result["terms"].as_array().unwrap().iter();
        let terms =
            terms.map(|of| [&of["parameter"], &of["term"], &of["stable"]].map(Value::clone));
        (Vec::from_iter(terms), result["warnings"].to_string())
    };
    let clean = kept(&text).0;

    let code = |row, cell: &str| if row == 8 { "-999" } else { cell }.to_owned();
    let (terms, warnings) = kept(&changed(&text, 0, code));
    assert!(terms == clean && warnings.contains("row 8 of `y`"));

    let labelled = changed(&text, 0, |row, cell| format!("P{},{cell}", row.max(2)));
    assert_eq!(kept(&format!("who,{labelled}")).0, clean);
    let said = shell.run("select changed.csv --response y").err;
    assert!(said.contains("left out `who`"), "{said}");
}

#[test]
fn fit_only_names_a_code_and_predict_uses_the_models() {
    let shell = with_code("-999");
    let gaps = |command: &str| {
        shell.ok(&format!("{command} --out model.json"));
        let predicted = shell.json("predict model.json coded.csv");
        let rows = predicted["predictions"]["rows"].as_array().unwrap().iter();
        rows.filter(|row| row.as_array().unwrap().contains(&Value::Null))
            .count()
    };
    let fitted = shell.json("fit coded.csv --mu y~x1");
    assert_eq!(fitted["model"]["rows"], 300);
    assert!(fitted["warnings"].to_string().contains("--missing -999"));
    assert_eq!(gaps("fit coded.csv --mu y~x1"), 0);
    assert_eq!(gaps("fit coded.csv --mu y~x1 --missing -999"), 2);
    assert_eq!(gaps("select coded.csv --mu y~x1 --mu-scope ~x2"), 2);

    let shell = with_code("n.d.");
    assert!(
        shell
            .run("fit coded.csv --mu y~x1")
            .err
            .contains("--missing n.d.")
    );
    shell.ok("fit coded.csv --mu y~x1 --missing n.d. --out model.json");
    let predict = |file| shell.ok(&format!("predict model.json {file} --format csv"));
    assert_eq!(predict("coded.csv"), predict("holed.csv"));
}

#[test]
fn a_word_among_numbers_matters_only_where_numbers_are_needed() {
    let shell = Shell::new();
    let row = |i: usize| {
        format!(
            "{},{},{}\n",
            i * i % 17,
            i * 7 % 11,
            ["0", "1", "2", "3+"][i % 4]
        )
    };
    shell.write(
        "births.csv",
        &format!("y,x,parity\n{}", String::from_iter((0..60).map(row))),
    );
    shell.ok("fit births.csv --mu y~x");
    shell.ok("select births.csv --response y --mu-scope ~x --sigma-scope ~x");
    assert!(
        shell
            .ok("fit births.csv --mu y~factor(parity)")
            .contains("factor(parity)3+")
    );
    for line in ["fit births.csv --mu y~parity", "fit births.csv --mu y~."] {
        assert!(shell.run(line).err.contains("line 5: `3+`"));
    }
}

#[test]
fn logical_values_count_as_numbers_and_the_success_is_rs() {
    let shell = Shell::new();
    let row = |i: usize| format!("{},{},{}\n", ["no", "Yes", "no"][i % 3], i % 7, i % 2);
    let text = format!("y,x,v\n{}", String::from_iter((0..60).map(row)));
    let spelt = |words: [&str; 2], cell: &str| words[usize::from(cell == "1")].to_owned();
    shell.write(
        "words.csv",
        &changed(&text, 2, |_, cell| spelt(["False", "True"], cell)),
    );
    shell.write(
        "numbers.csv",
        &text.replace("no,", "0,").replace("Yes,", "1,"),
    );
    let fit = |file| shell.json(&format!("fit {file} --family BI --mu 'y~I(v*x)+I(v==1)'"));
    let coefficients = |file| fit(file)["model"]["coefficients"].clone();
    assert_eq!(coefficients("words.csv"), coefficients("numbers.csv"));
}

#[test]
fn a_result_of_the_first_release_keeps_its_data_and_its_levels() {
    let shell = Shell::new();
    let row = |i: usize| {
        format!(
            "{},{},{}\n",
            ["no", "Yes", "no"][i % 3],
            ["True", "False"][i % 2],
            1001 + i
        )
    };
    shell.write(
        "data.csv",
        &format!("y,v,case\n{}", String::from_iter((0..30).map(row))),
    );
    shell.write(
        "old.json",
        include_str!("../stored/format-1/fit-levels.json"),
    );
    let (old, again) = (
        shell.json("report old.json"),
        shell.json("rerun old.json data.csv"),
    );
    assert_eq!(again["data"], old["data"]);
    let first = |result: &Value| {
        result["model"]["coefficients"][0]["estimate"]
            .as_f64()
            .unwrap()
    };
    assert!((first(&again) - first(&old)).abs() < 1e-6);
    let mu = &shell.json("predict old.json data.csv")["predictions"];
    let column = mu["columns"]
        .as_array()
        .unwrap()
        .iter()
        .position(|name| name == "mu");
    assert!((mu["rows"][0][column.unwrap()].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-4);
}

#[test]
fn knowledge_below_a_covariance_matrix_is_used() {
    let shell = Shell::new();
    shell.write(
        "matrix.txt",
        "164\na b\n1\n0.6 1\n\n/knowledge\naddtemporal\n1 b\n2 a\n",
    );
    assert!(
        shell
            .ok("learn matrix.txt --format tetrad")
            .contains("b --> a")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_beyond_the_memory_states_its_need() {
    let shell = Shell::new();
    for (name, rows, columns) in [("wide.csv", 4, 20_000), ("series.csv", 2000, 20)] {
        let line = |cell: &dyn Fn(usize) -> String| {
            Vec::from_iter((0..columns).map(cell)).join(",") + "\n"
        };
        let rows = (0..rows).map(|i| line(&|j| format!("{}.5", i * j % 7)));
        shell.write(
            name,
            &(line(&|j| format!("x{j}")) + &String::from_iter(rows)),
        );
    }
    for (line, need) in [
        ("learn wide.csv", "20000 variables would take about 4.8 GB"),
        ("learn series.csv --lags 799", "16000 variables would take"),
        (
            "simulate ggm --rows 1000000 --variables 100",
            "about 2.4 GB",
        ),
        ("simulate growth --rows 50000000", "about 3.2 GB"),
        (
            "simulate regression --rows 40000000 --candidates 4",
            "about 3.5 GB",
        ),
    ] {
        let capped = std::process::Command::new("sh")
            .arg("-c")
            .arg(format!(
                r#"ulimit -v 2000000 && exec "$0" {line} --threads 2"#
            ))
            .arg(env!("CARGO_BIN_EXE_stabsel-under-test"))
            .current_dir(shell.path(""))
            .output()
            .unwrap();
        let said = String::from_utf8(capped.stderr).unwrap();
        assert!(said.contains(need), "{line}: {said}");
    }
}
