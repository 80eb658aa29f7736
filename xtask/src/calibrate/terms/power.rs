//! The terms that `select` finds in designs from the literature, beside IPSS.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufWriter;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::designs::LITERATURE;
use super::trial::{Batch, Kept, cell, mean};
use super::{LEVELS, Options};
use crate::calibrate::summary::print_table;
use crate::peers::IPSS;
use crate::process::output;
use crate::verdict::Verdict;

/// The share of the true terms to find at each level, over all designs.
const TARGETS: [f64; 2] = [0.63, 0.70];
const MAX_FALSE: f64 = 1.0;
/// IPSS takes seconds, so it sees only the first data sets of each design.
const SEEN_BY_IPSS: usize = 6;
const TITLE: &str = "True terms found / false share, or false count";
const HEADINGS: [&str; 8] = [
    "",
    "0.05",
    "IPSS",
    "0.1",
    "IPSS",
    "`--max-false 1`",
    "IPSS",
    "Stronger: missed",
];

/// What was kept in each data set: at each level, and then under the bound on false terms.
type Answers = [Vec<Kept>; 3];

#[derive(Deserialize)]
struct Scores {
    q: BTreeMap<String, f64>,
    expected_false: BTreeMap<String, f64>,
}

pub(super) fn run(options: &Options, verdict: &mut Verdict) -> Result<()> {
    let (mut rows, mut all) = (Vec::new(), Vec::new());
    for (design, stronger) in LITERATURE.iter().filter(|of| of.0.is_wanted(options)) {
        let (batch, name) = (Batch::new(design, 1.0, options), design.name);
        let (ours, theirs) = (ours(batch)?, ipss(batch)?);
        for (place, level) in LEVELS.into_iter().enumerate() {
            let found = mean(&ours[place][..SEEN_BY_IPSS], Kept::found);
            let rival = mean(&theirs[place], Kept::found);
            let text = format!("{name}, level {level}: found {found}, IPSS {rival}");
            verdict.check(found.value > rival.value, text);
            let wrong = mean(&ours[place], Kept::false_share);
            verdict.check(
                wrong.value <= 2.0 * level,
                format!("{name}, level {level}: false {wrong}"),
            );
        }
        let mut row = vec![name.to_owned()];
        for (place, wrong) in [Kept::false_share, Kept::false_share, Kept::false_count]
            .into_iter()
            .enumerate()
        {
            row.extend([&ours, &theirs].map(|answers| cell(&answers[place], wrong)));
        }

        let mut batch = Batch::new(design, *stronger, options);
        batch.count = SEEN_BY_IPSS;
        let rerun = (*stronger != 1.0).then(|| ipss(batch)).transpose()?;
        let strong = &rerun.as_ref().unwrap_or(&theirs)[0];
        let [missed, rival] =
            [&batch.stable(&json!({}))?, strong].map(|all| 1.0 - mean(all, Kept::found).value);
        let text = format!("{name}, effects × {stronger}: missed {missed:.2}, IPSS {rival:.2}");
        verdict.check(missed <= rival / 2.0, text);
        row.push(format!("{missed:.2} against {rival:.2}"));
        rows.push(row);
        all.push([ours, theirs]);
    }

    // The targets are for the mean over all designs.
    if all.len() < LITERATURE.len() {
        print_table(TITLE, &HEADINGS, &rows);
        return Ok(());
    }
    let overall = |method: usize, place: usize, measure| {
        let means = all
            .iter()
            .map(|both| mean(&both[method][place], measure).value);
        means.sum::<f64>() / all.len() as f64
    };
    let mut last = vec!["mean".to_owned()];
    for (place, wrong) in [Kept::false_share, Kept::false_share, Kept::false_count]
        .into_iter()
        .enumerate()
    {
        let both = [0, 1].map(|method| {
            (
                overall(method, place, Kept::found),
                overall(method, place, wrong),
            )
        });
        last.extend(both.map(|(found, wrong)| format!("{found:.2} / {wrong:.3}")));
        let [(found, wrong), (rival, _)] = both;
        let (least, most) = match LEVELS.get(place) {
            Some(&level) => (TARGETS[place], level),
            None => (rival, MAX_FALSE),
        };
        let text = format!(
            "all designs: found {found:.3}, at least {least:.2}; false {wrong:.3}, at most {most}"
        );
        verdict.check(found >= least && wrong <= most, text);
    }
    rows.push(last);
    print_table(TITLE, &HEADINGS, &rows);
    Ok(())
}

fn ours(batch: Batch<'_>) -> Result<Answers> {
    let levels = batch.each(|data, seed| {
        let selected = data.select(&json!({}), seed)?;
        Ok(LEVELS.map(|level| data.kept_at(&selected, level)).into())
    })?;
    let (strict, loose) = levels.into_iter().unzip();
    Ok([
        strict,
        loose,
        batch.stable(&json!({"max_false": MAX_FALSE}))?,
    ])
}

fn ipss(mut batch: Batch<'_>) -> Result<Answers> {
    batch.count = SEEN_BY_IPSS;
    // The first call installs it, which two threads must not do at once.
    IPSS.script("ipss_terms.py")?;
    let each = batch.each(|data, _| {
        let file = tempfile::NamedTempFile::new()?;
        data.table.write_csv(BufWriter::new(File::create(&file)?))?;
        let scores: Scores =
            serde_json::from_str(&output(IPSS.script("ipss_terms.py")?.arg(file.path()))?)?;
        let kept = |scores: &BTreeMap<String, f64>, most: f64| Kept {
            terms: scores
                .iter()
                .filter(|of| *of.1 <= most)
                .map(|of| of.0.clone())
                .collect(),
            truth: data.truth.clone(),
        };
        let [strict, loose] = LEVELS.map(|level| kept(&scores.q, level));
        Ok((strict, loose, kept(&scores.expected_false, MAX_FALSE)))
    })?;
    let answers: (Vec<_>, Vec<_>, Vec<_>) = each.into_iter().collect();
    Ok(answers.into())
}
