//! What users stored with any release opens whole. The samples are never rewritten.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use stabsel::{Format, Outcome, Partial};

use crate::shell::Shell;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/format-1")
}

fn sample(name: &str) -> String {
    fs::read_to_string(folder().join(name)).unwrap()
}

/// Whether `read` has everything that `stored` has. Later releases may add fields.
fn holds(read: &Value, stored: &Value) -> bool {
    match (read, stored) {
        (Value::Object(read), Value::Object(stored)) => stored
            .iter()
            .all(|(key, stored)| read.get(key).is_some_and(|read| holds(read, stored))),
        (Value::Array(read), Value::Array(stored)) => {
            read.len() == stored.len()
                && read
                    .iter()
                    .zip(stored)
                    .all(|(read, stored)| holds(read, stored))
        }
        _ => read == stored,
    }
}

#[track_caller]
fn assert_whole(read: &str, name: &str) {
    let [read, stored] = [read, &sample(name)].map(|json| serde_json::from_str(json).unwrap());
    assert!(holds(&read, &stored), "{name}");
}

#[test]
fn results_open_whole_and_render() {
    for command in [
        "learn", "stars", "edges", "fit", "predict", "select", "boost", "tune",
    ] {
        let name = format!("{command}.json");
        let outcome = Outcome::from_json(&sample(&name)).unwrap();
        assert_whole(&outcome.to_json(), &name);
        assert!(outcome.to_string().lines().count() > 2 && outcome.to_html().contains("<table"));
        for table in outcome.table_names() {
            assert!(
                outcome
                    .render(Format::Csv, Some(table))
                    .unwrap()
                    .contains(','),
                "{command} {table}"
            );
        }
    }
}

#[test]
fn files_of_format_2_open_whole() {
    for entry in fs::read_dir(folder().with_file_name("format-2")).unwrap() {
        let stored = fs::read_to_string(entry.unwrap().path()).unwrap();
        let read = match Partial::from_json(&stored) {
            Ok(partial) => partial.to_json(),
            Err(_) => Outcome::from_json(&stored).unwrap().to_json(),
        };
        let [read, stored] = [read, stored].map(|json| serde_json::from_str(&json).unwrap());
        assert!(holds(&read, &stored), "{}", stored["command"]);
    }
}

#[test]
fn an_old_model_still_has_its_centiles_and_effects_drawn() {
    for name in ["fit.json", "predict.json", "select.json"] {
        let page = Outcome::from_json(&sample(name)).unwrap().to_html();
        for title in ["Centiles of y by", "Mean of y by x1", "Worm plot of all"] {
            assert!(page.contains(&format!("<h3>{title}")), "{name}: {title}");
        }
    }
}

#[test]
fn a_saved_result_is_run_again_and_converted() {
    let shell = Shell::with_data();
    for line in [
        "stars graph.csv --learner pc --seed 5",
        "edges graph.csv --c0 0.5 --unpaired --subsamples 10",
        "fit terms.csv --mu 'y ~ pb(x1)' --sigma '~ x2' --link Sigma=Log",
        "tune terms.csv --response y --try engine=stepwise,lasso --subsamples 10",
    ] {
        shell.ok(&format!("{line} --out saved.json"));
        let data = line.split(' ').nth(1).unwrap();
        assert_eq!(
            shell.ok(&format!("rerun saved.json {data} --format json")),
            shell.read("saved.json")
        );
        for format in ["text", "csv", "html"] {
            let [direct, converted] = [line, "report saved.json"]
                .map(|start| shell.ok(&format!("{start} --format {format}")));
            assert_eq!(direct, converted);
        }
    }
}

#[test]
fn old_settings_keep_their_meaning() {
    let shell = Shell::new();
    shell.ok(
        "simulate regression --family GA --rows 200 --candidates 4 --terms 1,1 --out terms.csv",
    );
    shell.write("tune.json", &sample("tune.json"));
    let again = shell.json("rerun tune.json terms.csv");
    assert_eq!(again["settings"]["threshold"], 0.6);
    assert!(again["warnings"].to_string().contains("not the data"));
}

#[test]
fn a_result_opens_as_windows_saves_it() {
    let shell = Shell::new();
    let marked = format!("\u{feff}{}", sample("fit.json").replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, marked.into_bytes()] {
        fs::write(shell.path("fit.json"), bytes).unwrap();
        assert_whole(
            &Outcome::load(&shell.path("fit.json")).unwrap().to_json(),
            "fit.json",
        );
    }
}

#[test]
fn checkpoints_and_shards_open_whole() {
    for name in ["checkpoint.json", "shard.json"] {
        assert_whole(&Partial::from_json(&sample(name)).unwrap().to_json(), name);
    }
}

#[test]
fn unfinished_runs_are_merged_and_resumed() {
    let shell = Shell::new();
    for entry in fs::read_dir(folder().join("unfinished")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(
            entry.path(),
            shell.path(entry.file_name().to_str().unwrap()),
        )
        .unwrap();
    }
    let then = |name| serde_json::from_str::<Value>(&shell.read(name)).unwrap();
    let merged = shell.json("merge data.csv edges-1.json edges-2.json");
    assert!(holds(&merged["graph"], &then("edges.json")["graph"]));

    let saved = shell.read("edges-checkpoint.json");
    let resuming = "edges data.csv --subsamples 10 --checkpoint edges-checkpoint.json";
    assert_eq!(shell.run(&format!("{resuming} --transform rank")).status, 1);
    assert_eq!(
        [shell.json(resuming), shell.json(resuming)],
        [merged.clone(), merged]
    );
    assert_eq!(shell.read("edges-checkpoint.json.format-1"), saved);

    let selected = shell.json("merge data.csv select-1.json select-2.json");
    let stable = |result: &Value| {
        let terms = result["terms"].as_array().unwrap().iter();
        Vec::from_iter(terms.map(|term| term["stable"].clone()))
    };
    assert_eq!(stable(&selected), stable(&then("select.json")));
    assert!(selected["warnings"].to_string().contains("fitted again"));
}

#[test]
fn graph_files_hold_their_results_graph() {
    let read = |name| stabsel::read_graph(&folder().join(name)).unwrap();
    for name in ["stars.tetrad", "stars.csv"] {
        let comparison = read(name).compare(&read("stars.json")).unwrap();
        assert!(
            comparison.shd == 0 && comparison.adjacencies.true_positives > 0,
            "{name}"
        );
    }
}

#[test]
fn a_stored_model_predicts_as_it_did() {
    let shell = Shell::new();
    shell.write("fit.json", &sample("fit.json"));
    shell.write("new.csv", &sample("new.csv"));
    let then: Value = serde_json::from_str(&sample("predict.json")).unwrap();
    let now = shell.json("predict fit.json new.csv --centiles 5,95");
    let [now, then] = [now, then].map(|result| result["predictions"].clone());
    let items = |list: &Value| list.as_array().unwrap().clone();
    assert!(items(&now["columns"]).starts_with(&items(&then["columns"])));
    assert_eq!(items(&now["rows"]).len(), items(&then["rows"]).len());
    for (now, then) in items(&now["rows"]).iter().zip(items(&then["rows"])) {
        for (now, then) in items(now).iter().zip(items(&then)) {
            assert!((now.as_f64().unwrap() - then.as_f64().unwrap()).abs() < 1e-9);
        }
    }
}
