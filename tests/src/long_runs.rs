//! Same seed, same bytes: across threads, shards, interruptions and repeats.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use rand::RngExt;
use rand::seq::SliceRandom;
use stabsel::resample::{Purpose, Seed};
use stabsel::{Hooks, Outcome, Partial};

use crate::shell::Shell;

/// A run of each command that draws subsamples.
const RESAMPLING: &[&str] = &[
    "stars graph.csv",
    "stars graph.csv --learner mb --rule monotone",
    "stars graph.csv --learner pc --grid alpha=-4:-1 --log-scale --cutoff 0.1",
    "edges graph.csv --subsamples 20 --c0-grid 0.4,0.8",
    "select terms.csv --response y --fast --c0 0.5",
    "boost terms.csv --response y --subsamples 10 --c0-grid 0.4,0.8",
    "tune terms.csv --response y --subsamples 10 --try threshold=0.5,0.9",
];

const OTHERS: &[&str] = &[
    "learn graph.csv",
    "fit terms.csv --mu 'y ~ x1 + pb(x2)' --sigma '~ x3'",
];

fn data_of(line: &str) -> &str {
    line.split(' ').nth(1).unwrap()
}

#[test]
fn the_json_is_the_same_at_any_number_of_threads() {
    let shell = Shell::with_data();
    for line in RESAMPLING.iter().chain(OTHERS) {
        let [one, two, seven] =
            [1, 2, 7].map(|threads| shell.ok(&format!("{line} --format json --threads {threads}")));
        assert!(one == two && one == seven, "{line}");
    }
    assert_ne!(
        shell.json("stars graph.csv")["path"],
        shell.json("stars graph.csv --seed 2")["path"]
    );
}

#[test]
fn a_result_reads_back_and_its_settings_repeat_it() {
    let shell = Shell::with_data();
    for line in RESAMPLING.iter().chain(OTHERS) {
        let json = shell.ok(&format!("{line} --format json"));
        let saved = Outcome::from_json(&json).unwrap();
        assert_eq!(saved.to_json(), json);
        let data =
            stabsel::dataset::read(shell.path(data_of(line)), &saved.settings.read_options());
        let again = stabsel::run(&saved.settings, data.unwrap(), &Hooks::default());
        assert_eq!(again.unwrap().to_json(), json, "{line}");
    }
}

#[test]
fn shards_merge_in_any_order_to_the_whole_run() {
    let shell = Shell::with_data();
    let stream = &mut Seed(1).stream(Purpose::Simulation, 0, 0);
    for line in RESAMPLING {
        let whole = shell.ok(&format!("{line} --format json"));
        for total in [1, 3, 7] {
            let mut names: Vec<String> = (1..=total).map(|index| format!("{index}.json")).collect();
            for (index, name) in (1..).zip(&names) {
                shell.ok(&format!("{line} --shard {index}/{total} --out {name}"));
            }
            names.shuffle(stream);
            let merge = format!("merge {} {} --format json", data_of(line), names.join(" "));
            assert!(shell.ok(&merge) == whole, "{line} in {total}");
        }
    }
}

#[test]
fn faulty_shards_and_checkpoints_are_named_and_kept() {
    let shell = Shell::with_data();
    shell.ok("simulate dag --rows 300 --variables 8 --seed 2 --out other.csv");
    for (name, flags) in [
        ("1", "1/3"),
        ("2", "2/3"),
        ("half", "2/2"),
        ("seeded", "3/3 --seed 5"),
    ] {
        shell.ok(&format!(
            "stars graph.csv --out {name}.json --shard {flags}"
        ));
    }
    shell.ok("stars graph.csv --checkpoint saved.json --out result.json");
    let mut old = Partial::load(&shell.path("2.json")).unwrap();
    old.header.version = "0.0.1".to_owned();
    shell.write("cut.json", &shell.read("2.json")[..500]);
    shell.write("old.json", &old.to_json());
    shell.write(
        "new.json",
        r#"{"format_version": 99, "version": "9.0.0", "command": "stars"}"#,
    );
    let before = [shell.read("saved.json"), shell.read("result.json")];
    insta::assert_snapshot!(shell.transcript(&[
        "merge graph.csv 1.json 2.json",
        "merge graph.csv 1.json 2.json 2.json",
        "merge graph.csv 1.json cut.json",
        "merge graph.csv 1.json half.json",
        "merge graph.csv 1.json seeded.json",
        "merge graph.csv 1.json old.json",
        "merge graph.csv 1.json new.json",
        "merge graph.csv 1.json saved.json",
        "merge other.csv 1.json 2.json",
        "stars graph.csv --checkpoint saved.json --learner pc",
        "stars other.csv --checkpoint saved.json",
        "stars graph.csv --checkpoint saved.json --shard 1/2",
        "stars graph.csv --checkpoint saved.json --out saved.json",
    ]));
    assert_eq!(
        shell.run("stars graph.csv --checkpoint result.json").status,
        1
    );
    assert_eq!(
        [shell.read("saved.json"), shell.read("result.json")],
        before
    );
}

#[test]
fn a_run_that_is_killed_twenty_times_ends_the_same() {
    let shell = Shell::new();
    shell.ok("simulate dag --rows 400 --variables 40 --out data.csv");
    let line = "stars data.csv --subsamples 200 --threads 2 --format json --quiet";
    let resuming = format!("{line} --checkpoint saved.json");
    let stream = &mut Seed(1).stream(Purpose::Simulation, 0, 0);
    for _ in 0..20 {
        let mut child = shell
            .command(&resuming)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        sleep(Duration::from_millis(stream.random_range(0..80)));
        child.kill().unwrap();
        child.wait().unwrap();
        if shell.path("saved.json").exists() {
            Partial::load(&shell.path("saved.json")).unwrap();
        }
    }
    assert!(shell.ok(&resuming) == shell.ok(line));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let shell = Shell::new();
    let mut command = shell.command("simulate dag --rows 5000");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
