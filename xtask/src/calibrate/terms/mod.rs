//! How well `select` finds terms, keeps false ones out, and predicts.

mod designs;
mod draw;
mod power;
mod tables;
mod trial;

use anyhow::Result;
use serde_json::json;
use stabsel::gamlss::Parameter;
use stabsel::selectboost::Selected;

use super::Options;
use super::summary::{Mean, print_table};
use crate::verdict::Verdict;
pub(crate) use designs::LITERATURE;
use designs::STRAINS;
use draw::Data;
pub(crate) use draw::Draw;
use trial::{Batch, Kept, cell, mean};

const LEVELS: [f64; 2] = [0.05, 0.1];

type Part = fn(&Options, &mut Verdict) -> Result<()>;

pub(super) fn run(options: &Options, verdict: &mut Verdict) -> Result<()> {
    let parts: [(&str, Part); 5] = [
        ("power", power::run),
        ("strains", strains),
        ("noise", noise),
        ("intervals", intervals),
        ("tables", tables::run),
    ];
    let mut wanted = parts
        .into_iter()
        .filter(|part| options.wants("terms", part.0));
    wanted.try_for_each(|(_, run)| run(options, verdict))
}

/// The default at both levels and with its sets, and other ways on a third of the data sets.
fn strains(options: &Options, verdict: &mut Verdict) -> Result<()> {
    let others = [json!({"engine": "lasso"}), json!({"threshold": 0.6})];
    let (mut rows, mut shares) = (Vec::new(), [0.0; 2]);
    let designs = Vec::from_iter(STRAINS.iter().filter(|of| of.is_wanted(options)));
    for design in &designs {
        let mut batch = Batch::new(design, 1.0, options);
        let each = batch.each(|data, seed| {
            let selected = data.select(&json!({}), seed)?;
            let [strict, loose] = LEVELS.map(|level| data.kept_at(&selected, level));
            Ok((strict, loose, with_sets(&data, &selected)))
        })?;
        let (strict, loose, sets): (Vec<_>, Vec<_>, Vec<_>) = each.into_iter().collect();
        let mut row = vec![design.name.to_owned()];
        for (place, all) in [&strict, &loose, &sets].into_iter().enumerate() {
            let (level, wrong) = (LEVELS[place % 2], mean(all, Kept::false_share));
            let what = ["terms", "terms", "terms and sets"][place];
            let text = format!("{}, level {level}: false {what} {wrong}", design.name);
            verdict.check(wrong.value <= 2.0 * level, text);
            shares
                .get_mut(place)
                .into_iter()
                .for_each(|sum| *sum += wrong.value / designs.len() as f64);
            row.push(cell(all, Kept::false_share));
        }
        batch.count /= 3;
        for flags in &others {
            row.push(cell(&batch.stable(flags)?, Kept::false_share));
        }
        rows.push(row);
    }
    for (level, share) in LEVELS.into_iter().zip(shares) {
        verdict.check(
            share <= level,
            format!("all strains, level {level}: false {share:.3}"),
        );
    }
    let headings = [
        "",
        "0.05",
        "0.1",
        "0.05, with sets",
        "`--engine lasso`",
        "`--threshold 0.6`",
    ];
    print_table("True terms found / false share", &headings, &rows);
    Ok(())
}

/// The stable terms, and for each set with a stand-in a true member, if it has one.
fn with_sets(data: &Data, selected: &Selected) -> Kept {
    let mut kept = data.kept(selected, |term| term.stable);
    for set in selected.clusters.iter().filter(|set| set.stable) {
        let members = Vec::from_iter(
            set.members()
                .map(|(parameter, term)| format!("{parameter} {term}")),
        );
        if !members.iter().any(|member| kept.terms.contains(member)) {
            let right = members.iter().find(|&member| data.truth.contains(member));
            kept.terms.insert(right.unwrap_or(&members[0]).clone());
        }
    }
    kept
}

fn noise(options: &Options, verdict: &mut Verdict) -> Result<()> {
    let designs = LITERATURE.iter().map(|of| &of.0).chain(&STRAINS);
    let designs = designs.filter(|of| of.is_wanted(options));
    let ways = [
        ("default", json!({}), 1),
        ("`--engine lasso`", json!({"engine": "lasso"}), 3),
        ("`--threshold 0.6`", json!({"threshold": 0.6}), 3),
    ];
    for (name, flags, thinning) in ways {
        let mut alarms = Vec::new();
        for design in designs.clone() {
            let mut batch = Batch::new(design, 0.0, options);
            batch.count /= thinning;
            let own = batch.each(|data, seed| {
                let terms = data.select(&flags, seed)?.terms;
                Ok(f64::from(
                    terms
                        .iter()
                        .any(|term| !term.base && (term.stable || term.stand_in)),
                ))
            })?;
            if thinning == 1 {
                println!("     {}: {}", design.name, Mean::from_iter(own.clone()));
            }
            alarms.extend(own);
        }
        let (count, rate) = (alarms.len(), Mean::from_iter(alarms));
        verdict.check(
            rate.value <= LEVELS[0],
            format!("{name}: any term in {rate} of {count} noise data sets"),
        );
    }
    Ok(())
}

/// How often a kept true term's interval covers its slope, in designs of weak effects.
fn intervals(options: &Options, verdict: &mut Verdict) -> Result<()> {
    for (design, strength) in [
        (&LITERATURE[3].0, 0.6),
        (&LITERATURE[3].0, 1.0),
        (&LITERATURE[1].0, 0.6),
    ] {
        let covered = Batch::new(design, strength, options).each(|data, seed| {
            let selected = data.select(&json!({}), seed)?;
            let stable = data.kept(&selected, |term| term.stable).terms;
            let own = selected
                .model
                .coefficients
                .iter()
                .filter(|of| of.parameter == Parameter::Mu);
            let covers = own
                .filter(|of| stable.contains(&format!("mu {}", of.name)))
                .filter_map(|of| {
                    let slope = data.slopes[of.name[1..].parse::<usize>().ok()? - 1];
                    let [low, high] = of.interval?;
                    (slope != 0.0).then(|| f64::from((low.0..=high.0).contains(&slope)))
                });
            Ok(Vec::from_iter(covers))
        })?;
        let rate = Mean::from_iter(covered.concat());
        let text = format!(
            "{}, effects × {strength}: intervals cover in {rate}",
            design.name
        );
        verdict.check(rate.value >= 0.9, text);
    }
    Ok(())
}
