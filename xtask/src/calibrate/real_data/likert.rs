//! Questionnaire items: the default `glasso` beside qgraph's `EBICglasso`.

use std::fs::File;

use anyhow::Result;
use serde_json::json;
use stabsel::graph_core::Accuracy;
use tempfile::TempDir;

use super::tables::Draft;
use super::{Study, f1, gain, mean, spoilt};
use crate::peers::R;
use crate::process::output;
use crate::verdict::Verdict;

pub(super) fn run(study: &Study, verdict: &mut Verdict) -> Result<()> {
    for rows in [250, 2500] {
        let drafts = spoilt(&study.drafts("glasso", &[rows], |_| {})?, |draft| {
            draft.cut(5)
        });
        let ours = f1(&drafts, ["stars", "glasso"], &json!({}))?;
        let theirs = qgraph(&drafts)?;
        verdict.check(
            gain(&ours, &theirs).value >= 0.0,
            format!(
                "glasso, five-point items in {rows} rows: F1 {}, at least EBICglasso's {}",
                mean(&ours),
                mean(&theirs)
            ),
        );
    }
    Ok(())
}

/// The F1 of `EBICglasso` on each draft.
fn qgraph(drafts: &[Draft]) -> Result<Vec<f64>> {
    let (folder, mut script) = (TempDir::new()?, R.script("ebic_glasso.R")?);
    for (number, draft) in drafts.iter().enumerate() {
        let path = folder.path().join(format!("{number}.csv"));
        draft.table()?.write_csv(File::create(&path)?)?;
        script.arg(path);
    }
    let graphs: Vec<Vec<(usize, usize)>> = serde_json::from_str(&output(&mut script)?)?;
    let f1 = |(draft, pairs): (&Draft, Vec<(usize, usize)>)| {
        let truth = &draft.truth.graph;
        let right = pairs.iter().filter(|&&(a, b)| truth.edge(a, b).is_some());
        Accuracy::new(right.count(), pairs.len(), truth.edge_count()).f1
    };
    Ok(drafts.iter().zip(graphs).map(f1).collect())
}
