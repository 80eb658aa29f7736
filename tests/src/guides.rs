//! The guides' commands run as they are written.

use crate::shell::Shell;

fn follow(guide: &str) {
    let blocks = guide
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let script: String = blocks.collect();
    assert!(script.matches("stabsel ").count() > 5);
    let shell = Shell::new();
    let binary = shell.command("").get_program().to_owned();
    let mut sh = std::process::Command::new("sh");
    sh.args([
        "-ec",
        &format!("stabsel() {{ \"$STABSEL\" \"$@\"; }}\n{script}"),
    ]);
    let output = sh
        .env("STABSEL", binary)
        .current_dir(shell.path(""))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_guide_to_graphs_runs() {
    follow(include_str!("../../docs/guide-graphs.md"));
}

#[test]
fn the_guide_to_terms_runs() {
    follow(include_str!("../../docs/guide-terms.md"));
}

#[test]
fn the_guide_to_growth_charts_runs() {
    follow(include_str!("../../docs/guide-growth.md"));
}

#[test]
fn the_examples_of_reports_run() {
    let page = include_str!("../../docs/reports.md");
    follow(page.split_once("## Testing the page").unwrap().0);
}
