//! Parity with Tetrad: each `reference/DATA.LEARNER.txt` against our graph of `data/DATA.*`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use stabsel::dataset::{self, Data};
use stabsel::graph_core::{Constraints, Graph, MarkedGraph};
use stabsel::learners::graph::sample::{GraphData, Transform};
use stabsel::learners::graph::{self, score};
use stabsel::learners::settings::Overrides;
use stabsel::{Blocks, GraphSpec, Hooks, Job, Rows, Task, stars};

use crate::verdict::Verdict;

/// The data sets whose reference graphs were learnt under their knowledge files.
const WITH_KNOWLEDGE: [&str; 2] = ["airfoil", "cites"];

/// The share of the reference graph's score gain that ours must reach.
const LEAST_GAIN: f64 = 0.995;

pub(super) fn run(folder: &Path, verdict: &mut Verdict) -> Result<()> {
    let mut files: Vec<_> = fs::read_dir(folder.join("reference"))?.collect::<Result<_, _>>()?;
    files.sort_by_key(fs::DirEntry::file_name);
    for file in files {
        if let [name, learner, "txt"] = file
            .file_name()
            .to_string_lossy()
            .split('.')
            .collect::<Vec<_>>()[..]
        {
            check(folder, name, learner, &file.path(), verdict)
                .with_context(|| format!("{name} with {learner}"))?;
        }
    }
    Ok(())
}

fn check(
    folder: &Path,
    name: &str,
    learner: &str,
    reference: &Path,
    verdict: &mut Verdict,
) -> Result<()> {
    let file = |ending: &str| folder.join(format!("data/{name}.{ending}"));
    let discrete = name.ends_with("-discrete");
    let scored = matches!(learner, "boss" | "fges");
    let knowledge = WITH_KNOWLEDGE
        .contains(&name)
        .then(|| stabsel::read_knowledge(&file("knowledge.txt")));
    let spec = GraphSpec {
        learner: learner.to_owned(),
        knowledge: knowledge.transpose()?,
        set: Overrides::from_iter(
            (discrete && scored).then(|| ("score".to_owned(), "bdeu".into())),
        ),
        transform: Transform::None,
        rows: Rows {
            blocks: Blocks::Off,
            group: None,
        },
        ..GraphSpec::default()
    };
    let mut job = Job::from(Task::Learn(spec.clone()));
    job.read
        .categorical
        .extend(discrete.then(|| "all".to_owned()));
    let path = ["txt", "csv", "cov.txt"]
        .map(file)
        .into_iter()
        .find(|path| path.exists());
    let loaded = dataset::read(path.context("there is no data file")?, &job.read_options())?;
    let data = loaded.data.clone();
    let ours = stabsel::run(&job, loaded, &Hooks::default())?
        .graph
        .context("no graph")?
        .to_named()?;

    let theirs = stabsel::read_graph(reference)?;
    let adjacencies = ours.compare(&theirs)?.adjacencies;
    let differing = adjacencies.false_positives + adjacencies.false_negatives;
    let mut text = format!(
        "{name} {learner}: {differing} of Tetrad's {} adjacencies differ",
        theirs.graph.edge_count()
    );
    let holds = if scored {
        let number = |node: usize| {
            ours.names
                .iter()
                .position(|name| *name == theirs.names[node])
        };
        let theirs = theirs.graph.renumbered(ours.names.len(), |node| {
            number(node).expect("compared by name")
        });
        let share = gain(&data, &spec, &ours.graph)? / gain(&data, &spec, &theirs)?;
        text += &format!(", {:.2}% of its score gain", 100.0 * share);
        share >= LEAST_GAIN
    } else {
        differing <= if learner == "pc" { 0 } else { 5 }
    };
    // Programs differ in how they test and score categories, so those are reported, not judged.
    let is_numeric = |table: &dataset::Table| {
        table
            .columns()
            .iter()
            .all(|column| column.numbers().is_some())
    };
    if data.table().map_or(true, is_numeric) {
        verdict.check(holds, text);
    } else {
        println!("     {text}");
    }
    Ok(())
}

/// The score of a member of `graph`'s class, less that of the empty graph.
fn gain(data: &Data, spec: &GraphSpec, graph: &Graph) -> Result<f64> {
    let free = Constraints::default();
    let data = match data {
        Data::Table(table) => GraphData::new(table, Transform::None, free),
        Data::Covariance(matrix) => GraphData::from_covariance(
            matrix.names().to_vec(),
            matrix.matrix(),
            matrix.rows(),
            free,
        ),
    }?;
    let problem = stars::Problem::new(graph::by_name(&spec.learner)?, &data, &spec.set)?;
    let dag = MarkedGraph::from(graph)
        .nearest_dag()
        .context("the graph has a cycle")?;
    Ok(score::gain(data.whole(), problem.settings(), &dag))
}
